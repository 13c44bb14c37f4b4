"""Finding spots for many objects in turn, at a cost for each that does not grow with their number."""

import heapq
import math
from collections.abc import Iterator, Sequence

import numpy as np

from scenewright.geometry.transform import Vec3
from scenewright.spatial.spots import Search, Spot

_FEW = 16
"""Up to this many, each gets the full search, which finds the very nearest spot."""
_SNUG = 1e-7
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Packing:
    """The sides of the objects placed so far that nothing has been tried against, nearest the wanted spot first."""

    def __init__(self, gap: float, across: int | None = None) -> None:
        """With `across`, 0 for x and 1 for z, a row is filled before a step is taken along that axis."""
        self._gap, self._across = gap, across
        self._sides: list[tuple[float, int, Spot, Spot, tuple[int, int]]] = []
        self._tried: set[tuple[float, ...]] = set()
        self._count = 0
        self.full_for: dict[Vec3, list[int]] = {}
        """The sizes for which a search found nothing, with what was in the way. It need not be repeated."""

    def add(self, search: Search, spot: Spot) -> None:
        self._count += 1
        self._tried.add(_key(spot, search.half))
        for side in _SIDES:
            there = self._next_to(spot, search.half, side, search.half)
            distance = math.dist(there, search.wanted)
            if self._across is not None:
                distance += 1e6 * abs(there[self._across] - search.wanted[self._across])
            heapq.heappush(self._sides, (round(distance, 7), self._count, spot, search.half, side))

    def spots(self, search: Search) -> Iterator[Spot]:
        """Centres beside an earlier object that are free by the boxes."""
        region, (u, v) = search.region, search.half
        while self._count >= _FEW and self._sides:
            _, _, spot, half, side = heapq.heappop(self._sides)
            x, z = self._next_to(spot, half, side, search.half)
            box = (x - u + _SNUG, region[1], z - v + _SNUG, x + u - _SNUG, region[4], z + v - _SNUG)
            axis = 0 if side[0] else 2
            key = _key((x, z), search.half)
            if key in self._tried or box[axis] < region[axis] or box[axis + 3] > region[axis + 3]:
                continue
            self._tried.add(key)
            across = 2 - axis
            sticks_out = box[across] < region[across] or box[across + 3] > region[across + 3]
            if sticks_out and search.half[across // 2] > half[across // 2]:
                continue
            if any(b[0] < box[3] and b[3] > box[0] and b[2] < box[5] and b[5] > box[2] for b in search.taken(box)):
                continue
            if search.allowed is None or search.allowed(np.array([(x, z)]))[0]:
                yield x, z

    def _next_to(self, spot: Spot, half: Spot, side: tuple[int, int], own: Spot) -> Spot:
        return (spot[0] + side[0] * (half[0] + own[0] + self._gap), spot[1] + side[1] * (half[1] + own[1] + self._gap))


def in_rows(sizes: Sequence[Spot], width: float | None = None) -> list[Spot]:
    """The low corners of rectangles set side by side, in order, in rows of `width`, or else in about a square."""
    width = width or 1.2 * math.sqrt(sum(across * deep for across, deep in sizes))
    corners, x, z, row_depth = [], 0.0, 0.0, 0.0
    for across, deep in sizes:
        if x and x + across > width:
            x, z, row_depth = 0.0, z + row_depth, 0.0
        corners.append((x, z))
        x, row_depth = x + across, max(row_depth, deep)
    return corners


def _key(spot: Spot, half: Spot) -> tuple[float, ...]:
    return tuple(round(value, 7) for value in (*spot, *half))
