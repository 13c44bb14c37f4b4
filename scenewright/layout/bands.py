"""A hall as bands of floor between its aisles, conveyors and walls, and where rows can run in those."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.layout import rects
from scenewright.layout.board import Board, Layout
from scenewright.layout.plot import PANE, Plot
from scenewright.layout.rects import COS, HALF_DEPTH, HALF_WIDTH, HIGH, LOW, SIN
from scenewright.spatial.room import Opening, Room
from scenewright.usage.projection import areas_of, mended, merged

A_WALL, A_CONVEYOR, AN_AISLE, ASKED_FOR = range(4)
"""What bounds a band. Rows turn to the greater."""

_NARROWEST_GATE = 2.2
_BEFORE_A_DOOR = 1.5
_SHORTEST_GUIDE = 0.3  # As a share of the hall's length.
_FAR = 1e4

Span = tuple[float, float]


class Bound(NamedTuple):
    z: float
    appeal: int = A_WALL
    span: Span = (-_FAR, _FAR)


class Band(NamedTuple):
    low: Bound
    high: Bound

    @property
    def depth(self) -> float:
        return self.high.z - self.low.z

    def headings(self, rows: int) -> list[int]:
        """For each row from the low side, 1 if it faces +Z and else -1."""
        if self.low.appeal == self.high.appeal == A_WALL:  # Pairs face each other across a gangway.
            return [1 if row % 2 == 0 else -1 for row in range(rows)]
        to_low = (rows + (self.low.appeal >= self.high.appeal)) // 2
        lesser, greater = sorted((self.low.appeal, self.high.appeal))
        if lesser == A_WALL or (lesser, greater) == (A_CONVEYOR, ASKED_FOR):
            to_low = rows * (self.low.appeal == greater)
        return [-1] * to_low + [1] * (rows - to_low)


class Hall:
    """All lengths are in the axes of `frame`, whose X runs along the rows."""

    def __init__(self, board: Board, layout: Layout, shape: Any, targets: Floats, with_lanes: bool) -> None:
        """`targets` are what the caller's rules name."""
        plot = board.plot
        doors = _doors_off_aisles(plot)
        lanes = list(_lanes(plot, doors)) if with_lanes else []
        guides = [(edge, AN_AISLE) for edge in (*plot.aisles, *(one for lane in lanes for one in _flanks(lane)))]
        guides += [(edge, A_CONVEYOR) for edges in plot.conveyors.values() for edge in edges]
        guides = [(edge, ASKED_FOR if _is_among(edge, targets) else appeal) for edge, appeal in guides]
        longest = max(guides, key=lambda one: (one[1], one[0][HALF_WIDTH]))[0] if guides else plot.middle
        square = plot.sides[np.abs(rects.agreement(plot.sides, longest)) > 0.9999]  # A mesh is never quite true.
        longest = square[0] if len(square) else longest
        way = 1 if longest[COS] - longest[SIN] * 1.001 > 0 else -1  # So that rows read as the plan does.
        self.frame = np.array([*plot.middle[:2], 0, 0, way * longest[SIN], way * longest[COS], 0, 0])

        steps = [plot.rect_at(door, room, max(_BEFORE_A_DOOR, door.width), 0.3) for door, room in doors]
        boxes = layout.boxes[(layout.owners != PANE) & (layout.boxes[:, HIGH] > plot.floor + 0.06)]
        boxes = np.vstack([boxes, layout.strips.rects[layout.strips.needed > 0], rects.table([*steps, *lanes])])
        taken = merged([rects.polygon_of(box) for box in boxes[boxes[:, LOW] < plot.floor + 2.5]])
        self._left, back, self._right, front = self._local(shape).bounds
        free = self._local(board.inside.intersection(shape).difference(taken))
        self._blocked = shapely.box(self._left, back - 1, self._right, front + 1).difference(free)
        self.bands = self._bands(guides, back, front)

    def _local(self, shape: Any) -> Any:
        sin, cos = self.frame[SIN], self.frame[COS]
        return mended(shapely.transform(shape, lambda points: (points - self.frame[:2]) @ [[cos, sin], [-sin, cos]]))

    def _bands(self, guides: Sequence[tuple[Floats, int]], back: float, front: float) -> list[Band]:
        lows, highs = [Bound(back)], [Bound(front)]
        for edge, appeal in guides:
            x, z, reach, _ = map(float, rects.seen_from(self.frame, edge))
            turn = float(rects.agreement(edge, self.frame))
            length = min(x + reach, self._right) - max(x - reach, self._left)
            if abs(turn) > 0.999 and (appeal == ASKED_FOR or length >= _SHORTEST_GUIDE * (self._right - self._left)):
                (lows if turn > 0 else highs).append(Bound(min(max(z, back), front), appeal, (x - reach, x + reach)))
        found = {}
        for low in sorted(lows):  # Of several that look toward one bound, the nearest holds.
            if ahead := [high for high in highs if high.z > low.z]:
                found[min(ahead, key=lambda high: (high.z, -high.appeal))] = low
        return [Band(low, high) for high, low in found.items()]

    def free_spans(self, low: float, high: float) -> list[Span]:
        """The stretches in which nothing stands between two lines."""
        met = self._blocked.intersection(shapely.box(self._left, low, self._right, high))
        spans, start = [], self._left
        for x0, _, x1, _ in [*sorted(part.bounds for part in areas_of(met)), (self._right, 0, self._right, 0)]:
            spans += [(start, x0)] if x0 > start + 1 else []
            start = max(start, x1)
        return spans

    def to_world(self, poses: Floats) -> Floats:
        return np.asarray(rects.carried(self.frame[None], poses)[0])


def _is_among(edge: Floats, targets: Floats) -> bool:
    middle = edge * [1, 1, 0, 0, 1, 1, 1, 1]
    return bool((rects.gaps(middle, targets) < 0.05).any())


def _doors_off_aisles(plot: Plot) -> list[tuple[Opening, Room]]:
    return [
        (door, room)
        for door, room in plot.openings
        if door.kind != "window"
        and not shapely.dwithin(shapely.Point(door.centre), plot.kept_clear, _BEFORE_A_DOOR).any()
    ]


def _lanes(plot: Plot, doors: Sequence[tuple[Opening, Room]]) -> Iterator[Floats]:
    """The way in from each gate: straight on to an aisle, or else across the hall."""
    for door, room in doors:
        if door.width >= _NARROWEST_GATE:
            gate, ray = shapely.Point(door.centre), rects.polygon_of(np.array(plot.rect_at(door, room, _FAR)))
            ends = [gate.distance(ray.intersection(aisle)) for aisle in plot.kept_clear if ray.intersects(aisle)]
            across = gate.hausdorff_distance(ray.intersection(plot.shape))
            yield np.array(plot.rect_at(door, room, min(ends, default=across)))


def _flanks(lane: Floats) -> Floats:
    sides = [rects.rect(side * lane[HALF_WIDTH], 0, (lane[HALF_DEPTH], 0), 90 * side, 0, 0) for side in (1, -1)]
    return np.asarray(rects.carried(lane[None], rects.table(sides))[0])
