"""Furnishing a room. `arrange.py` is the way in; `habits.py` holds what a designer knows, and `search.py` the search.

Only `request` may be imported at start-up, since the rest needs shapely.
"""
