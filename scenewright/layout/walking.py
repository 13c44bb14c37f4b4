"""Whether a walkway still joins every door and every piece, as pieces are added one by one."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.layout import rects
from scenewright.layout.piece import Piece
from scenewright.layout.plot import Plot
from scenewright.usage.free_floor import PLAY, STEP, is_pulled_up
from scenewright.usage.needs import DRAPES, SEATS, TABLES
from scenewright.usage.projection import areas_of, merged
from scenewright.usage.walkways import is_used

_HEAD = 1.8
_OFF_A_DOOR = 0.06
_WHEELCHAIR, _TURNING_CIRCLE = 0.9, 1.525


class Ways(NamedTuple):
    reached: Any
    """Where the middle of someone as wide as the walkway can get to."""
    goals: tuple[Any, ...]
    reaches: tuple[float, ...]
    """How near to each goal that must come."""


class Walker:
    def __init__(self, plot: Plot, generous: bool) -> None:
        """If `generous`, one walks round pulled-up chairs, gets to every piece, and can turn a wheelchair."""
        self._plot, self._generous, self._radius = plot, generous, plot.walkway / 2 - PLAY / 2
        self._grown: dict[int, Floats] = {}
        self._used_from: dict[int, tuple[Any, float]] = {}
        tables = [piece.item for piece in plot.fixed if not piece.item.sorts.isdisjoint(TABLES)]
        standing = [piece for piece in plot.fixed if not is_pulled_up(piece.item, tables) and self._is_barrier(piece)]
        barriers = [piece.item.outline(plot.floor + STEP, plot.floor + _HEAD) for piece in standing]
        parts = areas_of(plot.surroundings.difference(merged(barriers)).buffer(-self._radius, quad_segs=4))
        goals = [(line, 0.02) for line in plot.open_sides]
        for opening, room in plot.openings:
            if opening.kind != "window":
                row = plot.rect_at(opening, room, 2 * self._radius)
                row[rects.HALF_WIDTH], row[rects.HALF_DEPTH] = max(opening.width / 2 - self._radius - 0.05, 0.01), 0.01
                goals.append((rects.polygon_of(np.array(row)), _OFF_A_DOOR))

        def merit(part: Any) -> tuple[bool, float]:
            return any(part.dwithin(*goal) for goal in goals), part.intersection(plot.shape).area

        reached = max(parts, key=merit, default=shapely.Polygon())
        goals += [self._goal(piece, piece.rect) for piece in standing if is_used(piece.item)]
        met = [goal for goal in goals if reached.dwithin(*goal)]
        self._must_turn = generous and plot.walkway >= _WHEELCHAIR and self._can_turn(reached)
        self.start = Ways(reached, tuple(shape for shape, _ in met), tuple(reach for _, reach in met))

    def _can_turn(self, reached: Any) -> bool:
        return not reached.buffer(min(self._radius - _TURNING_CIRCLE / 2, 0), quad_segs=4).is_empty

    def _is_barrier(self, piece: Piece) -> bool:
        floor = self._plot.floor
        return piece.high > floor + STEP and piece.low < floor + _HEAD and piece.item.sorts.isdisjoint(DRAPES)

    def _goal(self, piece: Piece, pose: Floats) -> tuple[Any, float]:
        if piece.index not in self._used_from:
            self._used_from[piece.index] = piece.used_from(self._plot.site)
        shape, arm = self._used_from[piece.index]
        return shapely.transform(shape, lambda points: rects.to_world(pose, points)), self._radius + arm - 0.005

    def past(self, ways: Ways, piece: Piece, pose: Floats, at_a_table: bool) -> Ways | None:
        """The ways once a piece stands there. None if it cuts something off, or cannot be reached itself."""
        is_pushed_in = at_a_table and not piece.item.sorts.isdisjoint(SEATS)
        if not self._is_barrier(piece) or (is_pushed_in and not self._generous):
            return ways
        if piece.index not in self._grown:
            box = rects.polygon_of(np.array(piece.at(0, 0)))
            self._grown[piece.index] = shapely.get_coordinates(box.buffer(self._radius + PLAY / 4, quad_segs=4))
        goals, reaches = ways.goals, ways.reaches
        if piece.low <= self._plot.floor + STEP and (self._generous or (is_used(piece.item) and not is_pushed_in)):
            goal, reach = self._goal(piece, pose)
            goals, reaches = (*goals, goal), (*reaches, reach)
        left = ways.reached.difference(shapely.polygons(rects.to_world(pose, self._grown[piece.index])))
        parts = [left] if left.geom_type == "Polygon" else sorted(areas_of(left), key=lambda part: -part.area)
        for part in parts:
            if not goals or (shapely.distance(part, np.array(goals)) <= reaches).all():
                return None if self._must_turn and not self._can_turn(part) else Ways(part, goals, reaches)
        return None
