"""What each rule means. A measure gives the metres by which a pose misses it, and a taste among poses that do not.

The search and the report of unmet rules both ask these, and so cannot disagree.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from scenewright.geometry.boxes import Floats, Mask
from scenewright.layout.rects import COS, HALF_DEPTH, HALF_WIDTH, SIN, X, Z, agreement, gaps, seen_from

NEXT_TO, NEAR, FAR, IN_FRONT, FACING = 0.5, 1.5, 2.0, 1.5, 30.0
AT_A_WALL = 0.05

Verdict = tuple[Floats, Floats]
Measure = Callable[[Floats, Floats, float | None], Verdict]
"""From poses and targets, broadcast against each other, and the rule's distance."""

_LONG = 6.0
_SQUARE = math.cos(math.radians(2))


def _over(value: Floats, limit: float | Floats) -> Floats:
    return np.asarray(np.maximum(value - limit - 1e-6, 0))


def _or(distance: float | None, usual: float) -> float:
    return usual if distance is None else distance


def _is_long(target: Floats) -> Mask:
    return np.asarray(np.maximum(target[..., HALF_WIDTH], target[..., HALF_DEPTH]) > _LONG / 2)


def against(pose: Floats, wall: Floats, distance: float | None) -> Verdict:
    """With its back to a face of a wall."""
    x, z, _, depth = seen_from(wall, pose)
    gap = np.abs(z - depth - wall[..., HALF_DEPTH])
    beyond = _over(np.abs(x) + pose[..., HALF_WIDTH] * 0.6, wall[..., HALF_WIDTH])
    return _over(gap, _or(distance, AT_A_WALL)) + beyond + 2.0 * (agreement(pose, wall) < _SQUARE), np.minimum(gap, 0.2)


def alongside(pose: Floats, wall: Floats, distance: float | None) -> Verdict:
    """With one of its flanks to a face of a wall."""
    x, z, width, depth = seen_from(wall, pose)
    gap = np.abs(z - depth)
    is_across = np.abs(agreement(pose, wall)) < 0.6
    return _over(gap, _or(distance, 0.1)) + _over(
        np.abs(x), wall[..., HALF_WIDTH] + width / 2
    ) + 2.0 * ~is_across, gap * 0


def centred(pose: Floats, wall: Floats, distance: float | None) -> Verdict:
    miss = against(pose, wall, 0.2)[0]
    off = np.abs(seen_from(wall, pose)[0]) / np.maximum(wall[..., HALF_WIDTH], 0.1)
    return miss * 0, np.where(miss > 0, 1.0, np.minimum(off * 1.5, 1.0))


def middle(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    away = np.hypot(pose[..., X] - target[..., X], pose[..., Z] - target[..., Z])
    return _over(away, _or(distance, 0.5)), np.minimum(away, 0.5) * 0.6


def next_to(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    gap = gaps(pose, target)
    _, z, _, depth = seen_from(target, pose)
    is_before = np.abs(z) > target[..., HALF_DEPTH] + depth * 0.9
    return _over(gap, _or(distance, NEXT_TO) + 0.001), np.minimum(gap, 0.5) * 0.4 + 0.15 * is_before


def near(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    gap, limit = gaps(pose, target), _or(distance, NEAR)
    return _over(gap, limit * 0.97), np.minimum(gap / max(limit, 0.1), 1) * 0.1


def far_from(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    gap = gaps(pose, target)
    return _over(-gap, -_or(distance, FAR)), 1 / (1 + gap / 2) if distance is None else gap * 0


def facing(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Toward its middle, or squarely at some part of it that is close, as a chair at a long table is."""
    x, z, width, _ = seen_from(pose, target)
    angle, gap = np.degrees(np.abs(np.arctan2(x, z))), gaps(pose, target)
    is_square_on = (z > 0) & (np.abs(x) < width) & ((gap < NEXT_TO) | (target[..., HALF_DEPTH] == 0) | _is_long(target))
    miss = np.where(is_square_on, 0, _over(angle, FACING - 1) / 45)
    return miss + _over(gap, _or(distance, math.inf) + 0.05), np.minimum(angle, FACING) / 100


def in_front_of(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    x, z, width, depth = seen_from(target, pose)
    gap = z - depth - target[..., HALF_DEPTH]
    aside = _over(np.abs(x), np.maximum(target[..., HALF_WIDTH], width))
    farthest = math.inf if distance is None else distance + 0.05
    off = np.minimum(np.abs(gap - distance), 1) if distance is not None else np.minimum(_over(gap, IN_FRONT), 3) / 5
    return aside + _over(-gap, 0.3 * depth) + _over(gap, farthest), np.minimum(np.abs(x), 1) * 0.3 + off * 4


def around(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    return _over(gaps(pose, target), _or(distance, NEXT_TO) + 0.05) + facing(pose, target, None)[0], pose[..., X] * 0


def on(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Within it in plan, as on a rug or in a zone."""
    x, z, width, depth = seen_from(target, pose)
    miss = _over(np.abs(x), target[..., HALF_WIDTH]) + _over(np.abs(z), target[..., HALF_DEPTH])
    overhang = _over(np.abs(x) + width, target[..., HALF_WIDTH]) + _over(np.abs(z) + depth, target[..., HALF_DEPTH])
    return miss, np.minimum(overhang, 1) * 0.5


def under(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Beneath it in plan: a rug under a table, or a desk at the wall under a window."""
    x, z, width, depth = seen_from(target, pose)
    aside = _over(np.abs(x), np.maximum(target[..., HALF_WIDTH], width) * 0.8)
    ahead = _over(np.abs(z), np.maximum(target[..., HALF_DEPTH], depth) + _or(distance, 0.2))
    return aside + ahead, np.minimum(np.abs(x), 1) * 0.4


def over(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """On the wall behind it."""
    miss, taste = under(target, pose, 0.3)
    miss = miss + (agreement(pose, target) < _SQUARE)
    return np.minimum(miss, 0.3), np.where(miss > 0, 0.4, taste)  # If it cannot be over it, near is no better.


def beyond(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Not over it, or not before that window."""
    x, z, width, depth = seen_from(target, pose)
    is_level = np.abs(z) < np.maximum(target[..., HALF_DEPTH], 0.3) + depth
    return _over(target[..., HALF_WIDTH] + width - 0.02, np.abs(x)) * is_level, x * 0


def aligned(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Square to it, with their middles, backs or fronts on one line. Beside an aisle or conveyor, square is enough."""
    x, z, _, depth = seen_from(target, pose)
    turn = np.abs(agreement(pose, target))
    middles = np.minimum(np.abs(x), np.abs(z))
    edges = np.abs(np.abs(z) - np.abs(depth - target[..., HALF_DEPTH]))
    miss = _over(np.minimum(middles, edges), 0.03) * ~_is_long(target) + 1.0 * ((turn < _SQUARE) & (turn > 0.035))
    taste = 0.2 * (middles > 0.03) + 0.2 * (agreement(pose, target) < _SQUARE) + np.minimum(gaps(pose, target), 5) / 40
    return miss + _over(gaps(pose, target), _or(distance, math.inf) + 0.05), taste


def joined(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Flush with it in a run, which may turn a corner. Failing that, across the aisle from it."""
    gap, turn = gaps(pose, target), agreement(pose, target)
    x, z, width, depth = seen_from(target, pose)
    shared = np.maximum(width + target[..., HALF_WIDTH] - np.abs(x), depth + target[..., HALF_DEPTH] - np.abs(z))
    is_in_line = (turn > _SQUARE) & (np.abs(z - depth + target[..., HALF_DEPTH]) < 0.16)
    turns_a_corner = np.abs(turn) < 0.6
    is_across = (turn < -_SQUARE) & (z > 0) & (gap < 1.8)
    is_joined = (gap < 0.025) & (is_in_line | turns_a_corner)
    miss = np.where(is_joined | is_across, 0, 0.05 + gap)
    at_a_corner = 0.05 + 0.4 * (shared < 0.15)  # Two that meet only at an edge leave a hole behind them.
    return miss, np.where(is_across, 0.5 + gap / 10, np.minimum(gap, 0.03) * 4 + at_a_corner * turns_a_corner)


def opposite(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """Before it and turned toward it."""
    x, z, _, _ = seen_from(target, pose)
    miss = _over(np.abs(x), target[..., HALF_WIDTH] + 0.3) + 1.0 * ((z < 0) | (agreement(pose, target) > -0.85))
    return miss + _over(gaps(pose, target), _or(distance, math.inf)), np.minimum(np.abs(x), 1) * 0.3


def lining(pose: Floats, edge: Floats, distance: float | None) -> Verdict:
    """Along the edge of an aisle, and turned toward it."""
    x, z, _, depth = seen_from(edge, pose)
    miss = (
        _over(np.abs(x), edge[..., HALF_WIDTH]) + _over(z - depth, 2.5) + ((z < 0) | (agreement(pose, edge) > -_SQUARE))
    )
    return miss, np.abs(x) / np.maximum(edge[..., HALF_WIDTH], 1) / 8


def abreast(pose: Floats, target: Floats, distance: float | None) -> Verdict:
    """In its row, with their fronts on one line."""
    _, z, _, depth = seen_from(target, pose)
    miss = _over(np.abs(z + depth - target[..., HALF_DEPTH]), 0.02) + (agreement(pose, target) < _SQUARE)
    return miss, np.minimum(gaps(pose, target), 6) / 60


def stay(pose: Floats, home: Floats, distance: float | None) -> Verdict:
    away = np.hypot(pose[..., X] - home[..., X], pose[..., Z] - home[..., Z])
    return away * 0, 1.5 * np.sqrt(away) + (agreement(pose, home) < _SQUARE)


def elsewhere(pose: Floats, before: Floats, distance: float | None) -> Verdict:
    """Turned another way, or failing that well away from where it was."""
    away = np.hypot(pose[..., X] - before[..., X], pose[..., Z] - before[..., Z])
    is_unturned = agreement(pose, before) > 0.9
    return np.where(is_unturned & (away < 1.5), 0.1, 0.0), np.where(is_unturned, 0.3, 0.0)


def off_corners(pose: Floats, wall: Floats, distance: float | None) -> Verdict:
    miss, taste = alongside(pose, wall, _or(distance, 0.25))
    return 0.1 * (miss == 0), taste


def view(pose: Floats, screen: Floats, distance: float | None) -> Verdict:
    """Each faces the other, from a distance at which one can watch."""
    gap = gaps(pose, screen)
    miss = facing(pose, screen, None)[0] + facing(screen, pose, None)[0] + _over(-gap, -1.1) + _over(gap, 4.2)
    aside = np.abs(seen_from(screen, pose)[0])
    askew = pose[..., SIN] * screen[..., SIN] + pose[..., COS] * screen[..., COS] > -_SQUARE
    taste = np.minimum(aside, 1) * 0.7 + np.minimum(_over(gap, 3.0), 1) * 0.4 + np.minimum(_over(-gap, -1.8), 1) * 0.6
    return miss + _over(aside, pose[..., HALF_WIDTH] * 0.7), taste + 0.3 * askew


MEASURES: Mapping[str, Measure] = {
    measure.__name__: measure
    for measure in (
        *(centred, middle, next_to, near, far_from, facing, in_front_of, around, on, under, aligned),
        *(over, beyond, joined, opposite, lining, abreast, stay, elsewhere, off_corners, view),
    )
} | {"against_wall": against, "corner": against}

OF_ALL_TARGETS = frozenset({"far_from", "beyond", "off_corners"})
"""These must hold for every target. Any one target meets the others."""
