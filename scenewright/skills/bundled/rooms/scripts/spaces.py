"""A room as the plan holds it, and the changes to its outline."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import shapely

from scenewright import SceneError
from scenewright.components.building import ring_area

from .lines import EXACT, SIDES, Box, Line, Point, box_of, dot, edges_of, plus, rounded, spelled

SLAB = 0.1
"""The thickness of a floor."""

SNAP = 0.005
"""Typed corners and walls that are this close were meant to coincide."""

MAX_CORNERS = 200


class Corner(NamedTuple):
    """With what is known of the edge that starts there."""

    point: Point
    lining: float = 0.0
    is_open: bool = False


@dataclass(frozen=True)
class Space:
    """Its corners lie on the centre lines of its walls, in the plan's axes, and run from +X toward +Z."""

    id: int
    name: str = field(compare=False)
    key: int
    axes: Line
    """Those of its node."""
    corners: tuple[Corner, ...]
    y: float
    height: float
    level: int = 0
    use: str = ""
    open_to: tuple[int, ...] = ()
    has_floor: bool = True
    apart: bool = False

    @cached_property
    def points(self) -> tuple[Point, ...]:
        return tuple(corner.point for corner in self.corners)

    @cached_property
    def edges(self) -> list[Line]:
        return edges_of(self.points)

    @cached_property
    def box(self) -> Box:
        return box_of(self.points)

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.points)

    def side_of(self, edge: int) -> str:
        inward = self.axes.turn_in(self.edges[edge].inward)
        return min(SIDES, key=lambda side: round(dot(inward, SIDES[side]), 6))

    def edges_on(self, side: str) -> list[int]:
        """The longest first. A triangle lacks a side, and there the edge that faces it most stands in."""
        edges = sorted(range(len(self.edges)), key=lambda edge: -round(self.edges[edge].length, 6))
        facing = min(edges, key=lambda edge: dot(self.axes.turn_in(self.edges[edge].inward), SIDES[side]))
        return [edge for edge in edges if self.side_of(edge) == side] or [facing]

    def with_edges_on(self, lines: Mapping[int, Line]) -> "Space":
        """Some edges on other lines. Their ends slide along the edges that they meet, which keep their direction."""
        edges = [lines.get(index, edge) for index, edge in enumerate(self.edges)]
        corners = list(self.corners)
        for index in {*lines, *((edge + 1) % len(edges) for edge in lines)}:
            point = edges[index].crossing(edges[index - 1]) or edges[index].start
            corners[index] = corners[index]._replace(point=rounded(point, 9))
        return replace(self, corners=without_needless(corners, EXACT))

    def with_edge(self, edge: int, lining: float | None = None, is_open: bool | None = None) -> "Space":
        old = self.corners[edge]
        new = Corner(old.point, old.lining if lining is None else lining, old.is_open if is_open is None else is_open)
        return replace(self, corners=(*self.corners[:edge], new, *self.corners[edge + 1 :]))

    def shifted(self, offset: Point) -> "Space":
        corners = tuple(corner._replace(point=rounded(plus(corner.point, offset), 9)) for corner in self.corners)
        return replace(self, axes=self.axes.moved(offset), corners=corners)

    def successor_of(self, old: "Space", edge: int, point: Point) -> int | None:
        """The edge that an edge of this room's earlier state became. `point` is near it, in today's place."""
        was = [old.axes.turn_in(line.along) for line in old.edges]
        now = [self.axes.turn_in(line.along) for line in self.edges]
        if len(was) == len(now) and all(dot(a, b) > 1 - 1e-6 for a, b in zip(was, now, strict=True)):
            return edge
        alike = [index for index, along in enumerate(now) if dot(along, was[edge]) > math.cos(math.radians(40))]
        return min(alike, key=lambda index: self.edges[index].distance(point), default=None)


def without_needless(corners: Iterable[Corner], slack: float) -> tuple[Corner, ...]:
    """Without corners that repeat, or that lie on the line between their neighbours."""
    kept = list(corners)
    index = unchanged = 0
    while len(kept) > 2 and unchanged < len(kept):
        index %= len(kept)
        before, here, after = (kept[(index + step) % len(kept)].point for step in (-1, 0, 1))
        repeats = math.dist(here, after) <= slack
        if not repeats and math.dist(before, here) > slack:
            repeats = Line.between(before, after).distance(here) <= slack / 2
        if repeats:
            del kept[index]
        index, unchanged = (index, 0) if repeats else (index + 1, unchanged + 1)
    return tuple(kept)


def typed_corners(given: Sequence[Sequence[float]], room: str, others: Iterable[Space]) -> tuple[Corner, ...]:
    """An outline as people type it: closed or not, in either direction, and a few millimetres off."""
    if len(given) > MAX_CORNERS:
        raise SceneError(f"The outline of {room!r} has over {MAX_CORNERS} corners.", "limit_exceeded")
    if not all(isinstance(point, list | tuple) and len(point) == 2 for point in given):
        raise SceneError(f"The outline of {room!r} must be [x, z] corners, such as [[0, 0], [4, 0], [4, 3], [0, 3]].")
    known = [point for other in others for point in other.points]
    xs, zs = (_agreed([point[axis] for point in given], {point[axis] for point in known}) for axis in (0, 1))
    points = [(xs[x], zs[z]) for x, z in given]
    if len(points) > 2 and ring_area(tuple(points)) < 0:
        points.reverse()
    corners = without_needless(map(Corner, points), SNAP)
    if len(corners) < 3:
        raise SceneError(f"The outline of {room!r} needs at least three corners that are not in one line.")
    edges = edges_of([corner.point for corner in corners])
    if not shapely.is_simple(shapely.LinearRing([corner.point for corner in corners])):
        raise SceneError(
            f"The outline of {room!r} crosses itself{_where_it_crosses(edges)}. List its corners in their order."
        )
    first = min(range(len(corners)), key=lambda index: corners[index].point[::-1])
    return corners[first:] + corners[:first]


def _agreed(typed: list[float], known: set[float]) -> dict[float, float]:
    """For each coordinate, the one that it was meant to be: that of another room, or else the roundest."""
    agreed: dict[float, float] = {}
    settled = set(known)
    for value in sorted(set(typed), key=lambda value: (len(f"{value:.9f}".rstrip("0").partition(".")[2]), value)):
        nearest = min(settled, key=lambda other: abs(other - value), default=value)
        agreed[value] = float(nearest if abs(nearest - value) <= SNAP else value)
        settled.add(agreed[value])
    return agreed


def _where_it_crosses(edges: list[Line]) -> str:
    for index, edge in enumerate(edges):
        for other in edges[index + 2 : len(edges) - (index == 0)]:
            if (point := edge.crossing(other)) and max(edge.distance(point), other.distance(point)) <= EXACT:
                return f" at {spelled(point)}"
    return ""


def rectangle(axes: Line, width: float, depth: float) -> tuple[Corner, ...]:
    """Centred on the start of `axes`."""
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return tuple(Corner(rounded(axes.at(u * width / 2, v * depth / 2), 9)) for u, v in signs)
