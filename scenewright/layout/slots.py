"""The usual places of a follower by its lead, in the lead's own axes."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from scenewright.geometry.boxes import Floats
from scenewright.layout import rects
from scenewright.layout.piece import Piece

SECOND_BEST = 0.5
"""Slots that cost less are the usual ones, and a lead looks for a place where enough of those are free."""

VIEWING_DISTANCES = (1.6, 2.0, 2.4, 2.8)

_HAND = 0.03
_ELBOWS = 0.1
_LEGROOM = 0.42

Spot = tuple[float, float, float, float]
"""x, z, degrees of turn, and a cost."""


class Slots(NamedTuple):
    poses: Floats
    costs: Floats


class Pair(NamedTuple):
    lead: Piece
    follower: Piece
    followers: int
    gap: float | None


def slots_for(way: str, pair: Pair) -> Slots | None:
    """None for a way that a measure describes instead."""
    if way not in _WAYS:
        return None
    spots = list(_WAYS[way](pair))
    return Slots(rects.table([pair.follower.at(*spot[:3]) for spot in spots]), np.array([spot[3] for spot in spots]))


def _flank(pair: Pair) -> Iterator[Spot]:
    (width, depth), (own_width, own_depth) = pair.lead.half, pair.follower.half
    for side in (1, -1):
        yield side * (width + own_width + _HAND), own_depth - depth, 0, 0
        yield side * (width + own_width + 0.002), own_depth - depth, 0, SECOND_BEST
        yield side * (width + own_width + _HAND), own_depth - depth + 0.15, 0, SECOND_BEST + 0.2


def _end(pair: Pair) -> Iterator[Spot]:
    (width, depth), (own_width, own_depth) = pair.lead.half, pair.follower.half
    for side in (1, -1):
        yield side * (width + own_width + 0.08), own_depth - depth + 0.03, 0, 0
        yield side * (width + own_width + 0.08), 0, 0, SECOND_BEST


def _seat(pair: Pair) -> Iterator[Spot]:
    (width, depth), (own_width, own_depth) = pair.lead.half, pair.follower.half
    for number, x in enumerate(_spread(width, min(pair.followers, _fitting(width, own_width)))):
        yield x, depth + own_depth + _HAND, 180, number / 100
    for x in (-0.2, 0.2):
        yield x, depth + own_depth + _HAND, 180, SECOND_BEST + 0.3


def _bar(pair: Pair) -> Iterator[Spot]:
    """Behind an island, away from the cook."""
    return ((x, -z, 0, cost) for x, z, _, cost in _seat(pair))


def _around(pair: Pair) -> Iterator[Spot]:
    (width, depth), (own_width, own_depth), count = pair.lead.half, pair.follower.half, pair.followers
    out = own_depth + (_HAND if pair.gap is None else pair.gap)
    if pair.lead.is_round and count > 4:
        for angle in np.arange(count) * math.tau / count:
            sin, cos = math.sin(angle), math.cos(angle)
            reach = width * abs(sin) + depth * abs(cos) + out  # Clear of its box, which is all that the search knows.
            yield reach * sin, reach * cos, math.degrees(angle) + 180, 0
        return
    is_turned = depth > width + 0.01
    long, short = (depth, width) if is_turned else (width, depth)
    a_side, an_end = _fitting(long, own_width), _fitting(short, own_width)
    at_ends = min(max(count - 2 * a_side, 0), 2 * an_end)
    at_sides = min(count - at_ends, 2 * a_side)
    spots = [(x, short + out, 180.0, 0.0) for x in _spread(long, (at_sides + 1) // 2)]
    spots += [(x, -short - out, 0, 0) for x in _spread(long, max(at_sides // 2, 1))]
    for side in (1, -1):
        ends = _spread(short, max((at_ends + 1) // 2, 1))
        spots += [(side * (long + out), z, -90 * side, 0 if at_ends else SECOND_BEST - 0.01) for z in ends]
    for seats in range(1, a_side + 1):
        spots += [(x, side * (short + out), 90 + 90 * side, 0.9) for side in (1, -1) for x in _spread(long, seats)]
    yield from ((z, -x, turn + 90, cost) if is_turned else (x, z, turn, cost) for x, z, turn, cost in spots)


def _fitting(half_side: float, half_seat: float) -> int:
    return max(int((2 * half_side + 0.01) / (2 * half_seat + _ELBOWS)), 1)


def _spread(half_side: float, seats: int) -> list[float]:
    pitch = 2 * half_side / max(seats, 1) if half_side > 0.4 * seats else min(2 * half_side / max(seats, 1), 0.7)
    return [(number - (seats - 1) / 2) * pitch for number in range(seats)]


def _before(pair: Pair) -> Iterator[Spot]:
    depth, own_depth = pair.lead.half[1], pair.follower.half[1]
    gap = _LEGROOM if pair.lead.habit.stance == "free" or pair.lead.item.needs.sides.get("front") else _HAND
    yield 0, depth + own_depth + gap, 0, 0
    for x, scale in ((0, 0.75), (0, 1.45), (0.25, 1), (-0.25, 1), (0.25, 0.75), (-0.25, 0.75), (0.5, 1), (-0.5, 1)):
        yield x, depth + own_depth + gap * scale, 0, SECOND_BEST + abs(x)


def _across(pair: Pair) -> Iterator[Spot]:
    """Round the coffee table: at right angles to a sofa, or else opposite it."""
    (width, depth), (own_width, own_depth) = pair.lead.half, pair.follower.half
    ahead = depth + max(own_width + 0.12, _LEGROOM + 0.3)
    for side in (1, -1):
        for out, further, cost in ((0.1, 0, 0), (-0.1, 0.1, 0.5), (0.35, 0, 0.6), (0.6, 0.1, 0.8), (0.1, 0.4, 0.7)):
            yield side * (width + own_depth + out), ahead + further, -90 * side, cost
    far = depth + 2 * _LEGROOM + 0.6 + own_depth
    for x in (0.0,) if own_width > 0.6 else (-own_width - 0.1, own_width + 0.1):
        yield x, far, 180, SECOND_BEST - 0.05


def _view(pair: Pair) -> Iterator[Spot]:
    for gap in VIEWING_DISTANCES:
        for x in (0, -0.3, 0.3):
            yield x, pair.lead.half[1] + pair.follower.half[1] + gap, 180, SECOND_BEST * (x != 0)


def _beneath(pair: Pair) -> Iterator[Spot]:
    (width, depth), (own_width, own_depth) = pair.lead.half, pair.follower.half
    turn = 0 if (own_width >= own_depth) == (width >= depth or bool(pair.lead.item.needs.sides)) else 90
    reach = own_width if turn else own_depth
    ahead = 0.0
    if pair.lead.item.needs.sides:  # A sofa or a bed, whose rug is for the feet.
        ahead = depth + reach - 0.2 if "front" in pair.lead.item.needs.sides else max(depth + 0.5 - reach, 0)
    yield 0, ahead, turn, 0
    for x, z in ((0, 0.15), (0, -0.15), (0.2, 0), (-0.2, 0), (0, -0.35), (0.4, 0), (-0.4, 0), (0, -0.55)):
        yield x, ahead + z, turn, SECOND_BEST + abs(x) + abs(z)


_WAYS: Mapping[str, Callable[[Pair], Iterator[Spot]]] = {
    way.__name__.lstrip("_"): way for way in (_flank, _end, _seat, _bar, _around, _before, _across, _view, _beneath)
}
