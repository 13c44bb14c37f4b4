"""Whether a space can be used: its free floor, routes across it, and advice.

Most modules here import shapely, so the layers above import them at first use.
`claimants`, `needs`, `request` and `review` do not.
"""
