"""Whether a walkway still joins every door and every piece, as pieces are added one by one."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.layout import rects, turning
from scenewright.layout.piece import Piece
from scenewright.layout.plot import Plot
from scenewright.usage.free_floor import PLAY, STEP, is_pulled_up
from scenewright.usage.needs import DRAPES, SEATS, TABLES
from scenewright.usage.projection import areas_of, merged
from scenewright.usage.walkways import is_used

_HEAD = 1.8
_OFF_A_DOOR = 0.06


class Ways(NamedTuple):
    reached: Any
    """Where the middle of someone as wide as the walkway can get to."""
    goals: tuple[Any, ...]
    reaches: tuple[float, ...]
    """How near to each goal that must come."""
    turns: Floats
    """The places at which a wheelchair can still turn, where that is asked for."""


def is_barrier(piece: Piece, floor: float) -> bool:
    return piece.high > floor + STEP and piece.low < floor + _HEAD and piece.item.sorts.isdisjoint(DRAPES)


def free_floor(plot: Plot) -> Any:
    """What the pieces that stay put leave of the area and its surroundings."""
    standing = [piece.item for piece in plot.fixed if is_barrier(piece, plot.floor)]
    return plot.surroundings.difference(
        merged([one.outline(plot.floor + STEP, plot.floor + _HEAD) for one in standing])
    )


def _within(centres: Floats, reached: Any) -> Floats:
    return np.asarray(centres[shapely.contains_xy(reached, centres[:, 0], centres[:, 1])])


class Walker:
    def __init__(self, plot: Plot, generous: bool) -> None:
        """If `generous`, one walks round pulled-up chairs and gets to every other piece."""
        self._plot, self._generous, self._radius = plot, generous, plot.walkway / 2 - PLAY / 2
        self._grown: dict[int, Floats] = {}
        self._used_from: dict[int, tuple[Any, float]] = {}
        self._pushes_chairs = plot.walkway < turning.WHEELCHAIR  # A wheelchair's route is measured round them.
        tables = [piece.item for piece in plot.fixed if not piece.item.sorts.isdisjoint(TABLES)]
        pulled_up = {piece for piece in plot.fixed if is_pulled_up(piece.item, tables)}
        standing = [
            piece
            for piece in plot.fixed
            if not (self._pushes_chairs and piece in pulled_up) and is_barrier(piece, self._plot.floor)
        ]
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
        goals += [self._goal(piece, piece.rect) for piece in standing if is_used(piece.item) and piece not in pulled_up]
        met = [goal for goal in goals if reached.dwithin(*goal)]
        turns = turning.NO_CENTRES
        if plot.walkway >= turning.WHEELCHAIR:
            turns = _within(turning.centres_in(free_floor(plot), plot.shape), reached)
        self.start = Ways(reached, tuple(shape for shape, _ in met), tuple(reach for _, reach in met), turns)

    def _goal(self, piece: Piece, pose: Floats) -> tuple[Any, float]:
        if piece.index not in self._used_from:
            self._used_from[piece.index] = piece.used_from(self._plot.site)
        shape, arm = self._used_from[piece.index]
        return shapely.transform(shape, lambda points: rects.to_world(pose, points)), self._radius + arm - 0.005

    def past(self, ways: Ways, piece: Piece, pose: Floats, at_a_table: bool) -> Ways | None:
        """The ways once a piece stands there. None if it cuts something off, or cannot be reached itself."""
        is_pushed_in = at_a_table and not piece.item.sorts.isdisjoint(SEATS)
        if not is_barrier(piece, self._plot.floor):
            return ways
        turns = ways.turns[~turning.is_spoiled(ways.turns, pose)] if len(ways.turns) else ways.turns
        if is_pushed_in and self._pushes_chairs and not self._generous:
            return ways._replace(turns=turns)
        if piece.index not in self._grown:
            box = rects.polygon_of(np.array(piece.at(0, 0)))
            self._grown[piece.index] = shapely.get_coordinates(box.buffer(self._radius + PLAY / 4, quad_segs=4))
        goals, reaches = ways.goals, ways.reaches
        if piece.low <= self._plot.floor + STEP and not is_pushed_in and (self._generous or is_used(piece.item)):
            goal, reach = self._goal(piece, pose)
            goals, reaches = (*goals, goal), (*reaches, reach)
        left = ways.reached.difference(shapely.polygons(rects.to_world(pose, self._grown[piece.index])))
        parts = [left] if left.geom_type == "Polygon" else sorted(areas_of(left), key=lambda part: -part.area)
        for part in parts:
            if not goals or (shapely.distance(part, np.array(goals)) <= reaches).all():
                return Ways(part, goals, reaches, turns if len(parts) == 1 else _within(turns, part))
        return None
