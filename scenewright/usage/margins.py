"""The floor that is too near to barriers for the middle of a walker."""

import math
from typing import Any

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats, Indices
from scenewright.usage.projection import NOTHING, merged

_ARC_ERROR = 0.005
_BRIDGE_ERROR = 0.0025
_STRAIGHT = 1e-4
_MOST_ROUNDS = 8
_EDGES_AT_ONCE = 24


def margin_of(edges: Floats, radius: float) -> Any:
    """`edges` follow one another where they can, and have the free floor on the side of `inward_of`."""
    if not len(edges):
        return NOTHING
    begins = np.concatenate([[True], np.abs(edges[1:, 0] - edges[:-1, 1]).max(axis=1) >= 1e-9])
    wanted = np.stack([begins, np.ones(len(edges), bool)], axis=1)
    points, runs = _straightened(edges[wanted], np.repeat(np.cumsum(begins) - 1, 1 + begins))
    # A disc sinks into a notch of this width by `_BRIDGE_ERROR`.
    widest = min(math.sqrt(8 * radius * _BRIDGE_ERROR), radius)
    points, runs = _in_short_runs(*_straightened(*_bridged(points, runs, widest)))
    segments = math.ceil(math.pi / 4 / math.acos(1 - min(_ARC_ERROR / radius, 0.5)) - 0.4)
    lines = shapely.linestrings(points, indices=runs)
    return merged(np.asarray(shapely.buffer(lines, radius, quad_segs=min(max(segments, 2), 12))))


def _straightened(points: Floats, runs: Indices) -> tuple[Floats, Indices]:
    lines = shapely.simplify(shapely.linestrings(points, indices=runs), _STRAIGHT, preserve_topology=False)
    points, runs = shapely.get_coordinates(lines, return_index=True)
    return points, runs


def _bridged(points: Floats, runs: Indices, widest: float) -> tuple[Floats, Indices]:
    """Without narrow notches, such as those between pickets. They cost a hundred times what a straight line does."""
    for _ in range(_MOST_ROUNDS):
        side, chord = points[1:-1] - points[:-2], points[2:] - points[:-2]
        is_hollow = side[:, 0] * chord[:, 1] - side[:, 1] * chord[:, 0] >= 0
        dropped = is_hollow & (runs[:-2] == runs[2:]) & (np.hypot(*chord.T) <= widest)
        if not dropped.any():
            break
        # Of two neighbours only one goes in a round, since the chord of each ends at the other.
        beside = np.pad(dropped, 1)
        dropped[1::2] &= ~(beside[:-2] | beside[2:])[1::2]
        kept = ~np.pad(dropped, 1)
        points, runs = points[kept], runs[kept]
    return points, runs


def _in_short_runs(points: Floats, runs: Indices) -> tuple[Floats, Indices]:
    """The time to widen a jagged line grows much faster than its length."""
    place = np.arange(len(runs)) - np.searchsorted(runs, runs)
    is_joint = (place > 0) & (place % _EDGES_AT_ONCE == 0) & (np.diff(runs, append=-1) == 0)
    which = np.repeat(np.arange(len(runs)), 1 + is_joint)
    begins = (np.diff(which, prepend=-1) == 0) | (place[which] == 0)
    return points[which], np.cumsum(begins) - 1
