"""What follows from a set of rooms: their walls, inner outlines and floors. Each is worked out when first asked for."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from scenewright.components.building import ring_area

from .joints import Arm, cuts
from .lines import EXACT, Box, Line, Point, box_of, clipped, dot, edges_of, meet, rounded, scaled
from .spaces import Corner, Space, without_needless

_K = TypeVar("_K")
_T = TypeVar("_T")
_LONGEST_MITRE = 3
"""In wall thicknesses. A sharper corner is cut off."""


@dataclass(frozen=True, eq=False)
class Stretch:
    """As much of a room's edge as has one room, or the outside, behind it."""

    room: int
    edge: int
    line: Line
    other: int | None
    front: float
    """The wall's thickness on this room's side of the centre line."""
    back: float
    is_open: bool

    @property
    def rooms(self) -> tuple[int, ...]:
        return (self.room,) if self.other is None else (self.room, self.other)

    @property
    def is_owner(self) -> bool:
        """A wall between two rooms belongs to the older."""
        return self.other is None or self.room < self.other


def _kept(method: Callable[["Plan", _K], _T]) -> Callable[["Plan", _K], _T]:
    @wraps(method)
    def remembered(plan: "Plan", key: _K) -> _T:
        if (method, key) not in plan.results:
            plan.results[method, key] = method(plan, key)
        result: _T = plan.results[method, key]
        return result

    return remembered


class Plan:
    """Never changed: an edit makes another. A wall is the Stretch of the room that it belongs to."""

    def __init__(self, spaces: Mapping[int, Space], thickness: float) -> None:
        self.spaces, self.thickness = spaces, thickness
        self.results: dict[object, Any] = {}

    def having(self, changed: Iterable[Space]) -> "Plan":
        return Plan({**self.spaces, **{space.id: space for space in changed}}, self.thickness)

    @cached_property
    def _table(self) -> Any:
        return np.array([(*space.box, space.y, space.id) for space in self.spaces.values()]).reshape(-1, 6).T

    def around(self, box: Box, y: float | None = None) -> list[Space]:
        """The rooms whose walls may reach a box, on one floor or on any."""
        x0, z0, x1, z1, floor, ids = self._table
        reach = (_LONGEST_MITRE + 1) * self.thickness
        found = (x0 < box[2] + reach) & (box[0] < x1 + reach) & (z0 < box[3] + reach) & (box[1] < z1 + reach)
        return [self.spaces[int(one)] for one in ids[found if y is None else found & (abs(floor - y) < 1e-3)]]

    @_kept
    def near(self, room: int) -> list[Space]:
        space = self.spaces[room]
        found = [] if space.apart else self.around(space.box, space.y)
        return [other for other in found if other.id != room and not other.apart]

    @_kept
    def stretches(self, room: int) -> list[Stretch]:
        space, half, found = self.spaces[room], self.thickness / 2, []
        for index, (edge, corner) in enumerate(zip(space.edges, space.corners, strict=True)):
            box, front, reached = box_of((edge.start, edge.end), EXACT), half + corner.lining, 0.0
            shared = sorted(
                (*span, other.id, their_corner.lining)
                for other in self.near(room)
                if meet(box, other.box)
                for theirs, their_corner in zip(other.edges, other.corners, strict=True)
                if dot(edge.along, theirs.along) < -0.99 and (span := edge.shares(theirs))
            )
            for low, high, other_id, lining in [*shared, (edge.length, edge.length, room, 0.0)]:
                if low - reached > EXACT:
                    found.append(Stretch(room, index, edge.part(reached, low), None, front, half, corner.is_open))
                if other_id != room:
                    other = self.spaces[other_id]
                    is_open = other.key in space.open_to or space.key in other.open_to
                    found.append(Stretch(room, index, edge.part(low, high), other_id, front, half + lining, is_open))
                reached = high
        return found

    def walled(self, room: int) -> list[Stretch]:
        return [stretch for stretch in self.stretches(room) if not stretch.is_open]

    @_kept
    def twin(self, stretch: Stretch) -> Stretch:
        """The same stretch, as the room behind it has it."""
        assert stretch.other is not None
        theirs = (one for one in self.stretches(stretch.other) if one.other == stretch.room)
        return min(theirs, key=lambda one: math.dist(one.line.middle, stretch.line.middle), default=stretch)

    def wall_of(self, stretch: Stretch) -> Stretch:
        return stretch if stretch.is_owner else self.twin(stretch)

    @_kept
    def walls(self, room: int) -> list[Stretch]:
        return [stretch for stretch in self.walled(room) if stretch.is_owner]

    @_kept
    def _walls_near(self, room: int) -> list[tuple[Stretch, Box]]:
        """With a box that holds each, whatever its joints are like."""
        reach = _LONGEST_MITRE * self.thickness
        box = box_of(self.spaces[room].points, reach)
        walls = (wall for one in (room, *(other.id for other in self.near(room))) for wall in self.walls(one))
        return [(wall, found) for wall in walls if meet(box, found := self._reach(wall))]

    @_kept
    def _reach(self, wall: Stretch) -> Box:
        return box_of((wall.line.start, wall.line.end), _LONGEST_MITRE * self.thickness)

    @_kept
    def _arms(self, wall: Stretch) -> list[tuple[Point, Arm]]:
        line, runs_across = wall.line, abs(dot(wall.line.along, self.spaces[wall.room].axes.along))
        rank = (wall.other is not None, -round(runs_across, 6), wall.room, *rounded(line.middle, 4))
        return [
            (line.start, Arm(line.along, wall.front, wall.back, rank)),
            (line.end, Arm(scaled(line.along, -1), wall.back, wall.front, rank)),
        ]

    @_kept
    def _claim(self, wall: Stretch) -> tuple[Polygon, Box] | None:
        """A wall with its ends cut to their joints. Where joints are very close, claims still overlap."""
        line, reach, box = wall.line, _LONGEST_MITRE * self.thickness, self._reach(wall)
        ends, sides = (-reach, line.length + reach), (-wall.back, wall.front)
        ring = [line.at(ends[u], sides[v]) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        nearby = [end for one, at in self._walls_near(wall.room) if meet(box, at) for end in self._arms(one)]
        for joint, arm in self._arms(wall):
            others = [other for point, other in nearby if other is not arm and math.dist(point, joint) <= EXACT]
            for point, normal in cuts(joint, arm, others):
                ring = clipped(ring, point, normal)
        if len(ring) < 3 or ring_area(tuple(ring)) < EXACT * self.thickness:
            return None
        return shapely.polygons([rounded(point, 9) for point in ring]), box_of(ring)

    def hides_its_ends(self, wall: Stretch, low: float, high: float) -> bool:
        """Whether a wall that reaches from `low` to `high` along its line ends against other walls at both ends."""
        nearby = [
            end for one, at in self._walls_near(wall.room) if meet(self._reach(wall), at) for end in self._arms(one)
        ]
        for (joint, arm), short in zip(self._arms(wall), (low, wall.line.length - high), strict=True):
            ahead = (other for point, other in nearby if math.dist(point, joint) <= EXACT)
            runs_on = any(dot(other.direction, arm.direction) < EXACT - 1 for other in ahead)
            if short < -EXACT or (short < EXACT and not runs_on):
                return False
        return True

    def claims_at(self, room: int, box: Box, margin: float = 0.0) -> Iterator[tuple[Stretch, Polygon]]:
        """The walls at a box that lies in or at a room."""
        for wall, reach in self._walls_near(room):
            if meet(box, reach, margin) and (claim := self._claim(wall)) and meet(box, claim[1], margin):
                yield wall, claim[0]

    @_kept
    def footprint(self, wall: Stretch) -> BaseGeometry | None:
        """None for a wall so short that its neighbours leave nothing of it."""
        if (claim := self._claim(wall)) is None:
            return None

        def seniority(one: Stretch) -> tuple[object, ...]:
            return (-round(one.line.length, 5), self._arms(one)[0][1].rank)

        shape: BaseGeometry = claim[0]
        for other, theirs in self.claims_at(wall.room, claim[1], -EXACT):
            if seniority(other) < seniority(wall) and shapely.intersection(shape, theirs).area > EXACT**2 * 100:
                shape = without_slivers(shapely.difference(shape, theirs))
        return None if shapely.is_empty(shape) else shape

    @_kept
    def free_floor(self, room: int) -> BaseGeometry:
        """Within the inner faces. It is in pieces, or empty, if the room is too narrow for its walls."""
        space = self.spaces[room]
        walls = shapely.union_all([claim for _, claim in self.claims_at(room, space.box)])
        return without_slivers(shapely.difference(space.polygon, walls))

    @_kept
    def inner(self, room: int) -> tuple[Point, ...]:
        """It starts at the back left."""
        ring = ring_of(max(polygons_of(self.free_floor(room)), key=lambda polygon: polygon.area).exterior)
        axes = self.spaces[room].axes
        first = min(range(len(ring)), key=lambda index: rounded(axes.locate(ring[index]), 5)[::-1])
        return ring[first:] + ring[:first]

    @_kept
    def _inner_edges(self, room: int) -> list[Line]:
        return edges_of(self.inner(room))

    @_kept
    def faces(self, stretch: Stretch) -> list[Line]:
        """What a room sees of one of its walls."""
        line, edge = stretch.line, self.spaces[stretch.room].edges[stretch.edge]
        reach = _LONGEST_MITRE * self.thickness  # At a corner that juts into the room, it outlasts the centre line.
        low = -reach if math.dist(line.start, edge.start) <= EXACT else 0.0
        high = line.length + (reach if math.dist(line.end, edge.end) <= EXACT else 0.0)
        face = Line(line.at(low, stretch.front), line.along, high - low)
        seen = (face.shares(one) for one in self._inner_edges(stretch.room) if dot(one.along, line.along) > 0.99)
        return [face.part(*span) for span in seen if span]

    @_kept
    def clear(self, stretch: Stretch) -> tuple[float, float]:
        """From where to where along it no other wall stands on either side, so that it can take an opening."""
        line, wall = stretch.line, self.wall_of(stretch)
        sides = shapely.multilinestrings(
            [[line.at(0, out), line.at(line.length, out)] for out in (stretch.front + 1e-5, -stretch.back - 1e-5)]
        )
        taken = [(line.length, line.length)]
        for other, claim in self.claims_at(stretch.room, self._reach(stretch)):
            if other is not wall and len(hit := shapely.get_coordinates(shapely.intersection(sides, claim))):
                along = [line.locate(point)[0] for point in hit.tolist()]
                taken.append((min(along), max(along)))
        gaps, reached = [], 0.0
        for low, high in sorted(taken):
            gaps.append((round(reached, 6), round(max(low, reached), 6)))
            reached = max(reached, high)
        return max(gaps, key=lambda gap: gap[1] - gap[0])

    @_kept
    def floor(self, room: int) -> BaseGeometry:
        """It reaches to the middle of shared walls, and to the outside of the others."""
        under = shapely.union_all([self.spaces[room].polygon, *filter(None, map(self.footprint, self.walls(room)))])
        return without_slivers(shapely.difference(under, shapely.union_all([one.polygon for one in self.near(room)])))


def without_slivers(shape: BaseGeometry) -> BaseGeometry:
    """Rounding leaves hairlines, of matter or of void, where two slanted edges should coincide."""
    for margin in (EXACT / 2, -EXACT, EXACT / 2):
        shape = shapely.buffer(shape, margin, join_style="mitre", mitre_limit=100)
    return shape


def polygons_of(shape: BaseGeometry) -> list[Polygon]:
    parts = [shape] if isinstance(shape, Polygon) else shapely.get_parts(shape).tolist()
    return [part for part in parts if isinstance(part, Polygon) and part.area > EXACT**2]


def ring_of(ring: BaseGeometry) -> tuple[Point, ...]:
    """Its corners, running from +X toward +Z."""
    corners = (Corner(rounded(point, 7)) for point in shapely.get_coordinates(ring)[:-1].tolist())
    points = tuple(corner.point for corner in without_needless(corners, EXACT / 10))
    return points if ring_area(points) > 0 else points[::-1]
