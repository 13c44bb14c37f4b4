"""How near is near enough, in metres. docs/placement.md states the same numbers."""

PENETRATION = 0.001
"""Shapes overlap when they pass into each other by more than this."""

CONTACT = 0.005
"""Shapes touch when they are this close or closer."""

NOISE = 1e-9
"""Rounding error: it keeps a gap of exactly a tolerance on the right side of it."""

OVERLAPPING = PENETRATION + NOISE
TOUCHING = CONTACT + NOISE
