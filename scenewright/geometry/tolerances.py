"""How near is near enough, in metres. docs/placement.md states the same numbers."""

from scenewright.geometry.bounds import Bounds

PENETRATION = 0.001
"""Shapes overlap when they pass into each other by more than this."""

CONTACT = 0.005
"""Shapes touch when they are this close or closer."""

NOISE = 1e-9
"""Rounding error: it keeps a gap of exactly a tolerance on the right side of it."""

OVERLAPPING = PENETRATION + NOISE
TOUCHING = CONTACT + NOISE

FULL_SIZE = 0.1
"""Below this length a shape is small, and both tolerances shrink with it."""

FINEST = 0.01


def fineness(box: Bounds) -> float:
    """The share of the tolerances that holds for a shape. Of two shapes, the finer decides. A point has no size."""
    size = max(box[3] - box[0], box[4] - box[1], box[5] - box[2])
    return max(size / FULL_SIZE, FINEST) if 0 < size < FULL_SIZE - NOISE else 1.0


def is_grounded(box: Bounds) -> bool:
    """Whether it touches y = 0, or reaches below."""
    return box[1] <= NOISE or (box[1] <= TOUCHING and box[1] <= CONTACT * fineness(box) + NOISE)
