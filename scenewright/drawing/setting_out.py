"""Where machines, conveyors and aisles go in their room, for those who install them.

All is worked out along the room's own axes. A machine is measured toward the left and the back, to the first wall,
aisle or machine there, so every figure is short, is a gap that can be checked, and leads back to one corner.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright import progress
from scenewright.components import Access, Recipe, Zone
from scenewright.core.node import Node
from scenewright.drawing.dimensions import reading_angle
from scenewright.drawing.lettering import Lettering
from scenewright.drawing.level import Sort
from scenewright.drawing.marks import (
    DIMENSION_TEXT_MM,
    DIMENSIONS,
    Array,
    Dimension,
    Text,
    angle_of,
    as_point,
    direction,
)
from scenewright.drawing.plan import Plan
from scenewright.usage.projection import mended

_SAME = 0.002
_FIRST_REACH = 6.0
_ACROSS_A_MACHINE = np.array([0.5, 0.25, 0.75, 0.08, 0.92])
_ALONG_AN_EDGE = np.linspace(0.01, 0.99, 50)


def setting_out(plan: Plan, mm: float, lettering: Lettering) -> Iterator[Dimension]:
    nodes = plan.level.store.nodes
    things = [(nodes[figure.id], figure) for figure in plan.figures if figure.area.area]
    machines = [figure.area for node, figure in things if figure.sort is Sort.THING and is_a_machine(node)]
    if not machines:
        return
    aisles = [figure.area for node, figure in things if (zone := node.get(Zone)) and zone.keep_clear]
    conveyors = [figure.area for node, figure in things if _kind(node) == "conveyor"]
    trees = [shapely.STRtree(shapes) for shapes in (machines, aisles, conveyors)]
    for _, floor in plan.rooms:
        inner = floor.buffer(-0.05)  # What only touches it belongs next door.
        here = [tree.geometries[np.sort(tree.query(inner, "intersects"))].tolist() for tree in trees]
        if here[0]:
            yield from _Room(floor, mm, lettering).dimensions(*here)


def _kind(node: Node) -> str:
    return recipe.kind if (recipe := node.get(Recipe)) else ""


def is_a_machine(node: Node) -> bool:
    return "machine" in (_kind(node), *node.tags) or (not _kind(node) and node.get(Access) is not None)


def axes_of(floor: BaseGeometry) -> Array:
    """The directions in plan to a room's right and to its front."""
    first, second = shapely.get_coordinates(floor.minimum_rotated_rectangle)[:2]
    turn = (angle_of(second - first) + 45) % 90 - 45
    return np.array([direction(turn), direction(turn - 90)])


class _Span(NamedTuple):
    start: Array
    end: Array


class _Room:
    def __init__(self, floor: BaseGeometry, mm: float, lettering: Lettering) -> None:
        self._axes = axes_of(floor)
        self._floor = self._turned(floor)
        self._mm, self._lettering = mm, lettering

    def _turned(self, shape: BaseGeometry) -> BaseGeometry:
        turned: BaseGeometry = mended(shapely.transform(shape, lambda points: points @ self._axes.T))
        return turned

    def dimensions(
        self, machines: Sequence[BaseGeometry], aisles: Sequence[BaseGeometry], conveyors: Sequence[BaseGeometry]
    ) -> Iterator[Dimension]:
        lanes = [self._turned(aisle).intersection(self._floor) for aisle in aisles]
        boxes = [_box_of(self._turned(machine)) for machine in machines]
        yield from self._gaps(boxes, lanes)
        for lane in lanes:
            yield from self._best(_widths(lane))
        walls, in_the_way = shapely.STRtree([self._floor.boundary]), shapely.STRtree(boxes)
        for shape in (*lanes, *(self._turned(one).intersection(self._floor) for one in conveyors)):
            for axis in (0, 1):
                sides = [self._spans(_on_edge(shape, axis, sign), axis, sign, walls) for sign in (-1, 1)]
                spans = min(sides, key=lambda spans: min(map(_length, spans)))
                clear = [one for one in spans if not len(in_the_way.query(shapely.LineString(one), "dwithin", 0.2))]
                yield from self._best(clear) or self._best(spans)

    def _gaps(self, boxes: Sequence[BaseGeometry], lanes: Sequence[BaseGeometry]) -> Iterator[Dimension]:
        stops = shapely.STRtree([self._floor.boundary, *lanes, *boxes])
        lines = [min(len({_edge(box, axis + side) for box in boxes}) for side in (0, 2)) for axis in (0, 1)]
        across = int(lines[1] <= lines[0])
        for axis in (1 - across, across):
            measured: set[tuple[int, int]] = set()
            for box in progress.each(sorted(boxes, key=lambda box: box.bounds[1 - axis]), "Measuring machines"):
                edges = {_edge(box, axis), _edge(box, axis + 2)}
                if axis != across or measured.isdisjoint(edges):  # One figure places a whole row.
                    spans = self._spans(_on_edge(box, axis, -1, _ACROSS_A_MACHINE), axis, -1, stops)
                    nearest = min(map(_length, spans))
                    spans = [span for span in spans if _length(span) < nearest + _SAME]
                    found = self._best(spans, 0.4) or self._beside(spans[0], box, 1 - axis)
                    yield from found
                    if not found and nearest > _SAME:
                        continue
                measured |= edges

    def _spans(self, points: Array, axis: int, sign: int, stops: shapely.STRtree) -> list[_Span]:
        """From each point to the first thing that it meets."""
        way = np.eye(2)[axis] * sign
        lengths, reach = np.full(len(points), np.inf), _FIRST_REACH
        while np.isinf(lengths).any() and reach < 4 * self._floor.length:  # A long ray would meet a whole row.
            rays = np.asarray(shapely.linestrings(np.stack([points + way * 1e-6, points + way * reach], axis=1)))
            ray, stop = stops.query(rays, "intersects")
            met = shapely.intersection(rays[ray], stops.geometries[stop])
            np.fmin.at(lengths, ray, shapely.distance(shapely.points(points[ray]), met))
            reach *= 4
        lengths[np.isinf(lengths)] = 0  # It starts on the wall.
        return [_Span(point + way * length, point) for point, length in zip(points, lengths, strict=True)]

    def _best(self, spans: Sequence[_Span], later: float = 0.002) -> list[Dimension]:
        """The one with the least drawn under it that has room for its figure. `later` favours the first ones."""
        size, lettering, options = DIMENSION_TEXT_MM * self._mm, self._lettering, []
        for rank, span in enumerate(spans):
            start, end = np.array(span) @ self._axes
            if (length := _length(span)) < size:
                continue
            figure = Text(DIMENSIONS, f"{length * 1000:.0f}", (0, 0), size, reading_angle(end - start))
            if figure.width + self._mm > length:
                continue
            along, middle = np.abs(end - start) / length, (start + end) / 2
            under_line = lettering.clutter(middle[None], along * length / 2 + 0.5 * self._mm)[0]
            half = (along * figure.width + along[::-1] * size) / 2
            for share in (0.5, 0.25, 0.75) if length > 2.2 * figure.width else (0.5,):
                place = start + (end - start) * share + direction(figure.angle + 90) * size * 0.62
                cost = lettering.clutter(place[None], half)[0] + under_line + abs(share - 0.5) + later * rank
                written = figure._replace(middle=as_point(place))
                options.append((cost, Dimension(as_point(start), as_point(end), as_point(middle), written)))
        for _, dimension in sorted(options, key=lambda option: option[0]):
            if lettering.take(dimension.figure):
                lettering.reserve(shapely.LineString([dimension.start, dimension.end]))
                return [dimension]
        return []

    def _beside(self, span: _Span, box: BaseGeometry, across: int) -> list[Dimension]:
        """For a gap that is narrower than its figure: past a corner of the machine, where there is floor."""
        size, length, options = DIMENSION_TEXT_MM * self._mm, _length(span), []
        for sign in (-1, 1) if length > _SAME else ():
            ends = np.array(span)
            ends[:, across] = box.bounds[across + sign + 1]
            (start, end), outward = ends @ self._axes, self._axes[across] * sign
            figure = Text(DIMENSIONS, f"{length * 1000:.0f}", (0, 0), size, reading_angle(end - start))
            through, along = (start + end) / 2 + outward * 2 * self._mm, (end - start) / length
            for aside in (0, max(figure.width + self._mm - length, 0) / 2):  # The second keeps it off a wall.
                place = through + outward * size * 1.05 + along * aside
                cost = self._lettering.clutter(place[None], np.full(2, figure.width / 2))[0] + bool(aside)
                written = figure._replace(middle=as_point(place))
                options.append((cost, Dimension(as_point(start), as_point(end), as_point(through), written)))
        ranked = (dimension for _, dimension in sorted(options, key=lambda option: option[0]))
        return next(([one] for one in ranked if self._lettering.take(one.figure)), [])


def _edge(box: BaseGeometry, side: int) -> tuple[int, int]:
    """The same for boxes that are in line on that side."""
    return side, round(box.bounds[side] / _SAME)


def _length(span: _Span) -> float:
    return float(np.linalg.norm(span.end - span.start))


def _box_of(shape: BaseGeometry) -> BaseGeometry:
    """A list gives sizes over all, so a handle or a panel that juts out counts."""
    tightest = shape.minimum_rotated_rectangle
    return shape.envelope if shape.envelope.area < 1.05 * tightest.area else tightest


def _on_edge(shape: BaseGeometry, axis: int, sign: int, shares: Array = _ALONG_AN_EDGE) -> Array:
    """Points along its outermost edge on one side, or the corner that is outermost."""
    corners = shapely.get_coordinates(shape)
    outer = corners[sign * corners[:, axis] > (sign * corners[:, axis]).max() - _SAME / 4]
    low, high = outer.min(axis=0), outer.max(axis=0)
    points: Array = low + (high - low) * shares[:, None]
    points[:, axis] = (low if sign < 0 else high)[axis]
    touching = shapely.dwithin(shape, shapely.points(points), _SAME)
    return points[touching] if touching.any() else outer[:1]


def _widths(lane: BaseGeometry) -> list[_Span]:
    """Across a straight aisle."""
    rectangle = lane.minimum_rotated_rectangle
    if lane.area < 0.99 * rectangle.area:
        return []
    corner, after, _, before = shapely.get_coordinates(rectangle)[:4]
    across, along = sorted((after - corner, before - corner), key=lambda side: float(side @ side))
    return [_Span(corner + along * share, corner + along * share + across) for share in _ALONG_AN_EDGE[5:-5]]
