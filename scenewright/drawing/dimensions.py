"""Dimension chains around each building, along its own axes: openings, then rooms, then the whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from scenewright.drawing.lettering import Lettering
from scenewright.drawing.marks import (
    DIMENSION_TEXT_MM,
    DIMENSIONS,
    Arc,
    Array,
    Dimension,
    Text,
    angle_of,
    as_point,
    direction,
    left_of,
    on_plan,
    polygons_of,
)
from scenewright.drawing.plan import Plan
from scenewright.drawing.walls import closed

_FIRST_MM, _ROW_MM = 6.5, 5.5
_SAME = 0.004
_ALIGNED = 0.99999
_THICKEST_WALL = 0.7


class Side(NamedTuple):
    """Chains that lie beside one another, the nearest first."""

    outward: Array
    reach: float
    """How far along `outward` the drawing extends here."""
    chains: list[list[Array]]

    def outer_edge(self, mm: float) -> float:
        return self.reach + (_FIRST_MM + _ROW_MM * (len(self.chains) - 1) + 2.5) * mm


def sides_of(plan: Plan, with_openings: bool = True) -> list[Side]:
    pieces = [plan.walls, *(gap.area() for gap in plan.gaps), *(area for _, area in plan.rooms)]
    outlines = [shapely.Polygon(one.exterior) for one in polygons_of(closed(shapely.union_all(pieces)))]
    tree = shapely.STRtree(outlines)
    inner = {one for outer, one in tree.query(outlines, "contains").T if outer != one} if outlines else set()
    rooms = shapely.STRtree([area for _, area in plan.rooms])
    buildings = [
        one for index, one in enumerate(outlines) if index not in inner and len(rooms.query(one, "intersects"))
    ]
    if not buildings and plan.bounds:
        hall = plan.walls.minimum_rotated_rectangle
        if not isinstance(hall, shapely.Polygon) or hall.area < 0.35 * shapely.box(*plan.bounds).area:
            hall = shapely.box(*plan.bounds)
        buildings = [hall] if hall.area else []
    swings = shapely.STRtree([mark.flattened().shape for mark in plan.marks if isinstance(mark, Arc)])
    return [side for outline in buildings for side in _around(plan, outline, swings, with_openings)]


def _around(plan: Plan, outline: shapely.Polygon, swings: shapely.STRtree, with_openings: bool) -> Iterator[Side]:
    corners = shapely.get_coordinates(shapely.orient_polygons(outline.simplify(min(_SAME, outline.length / 1000))))
    edges = [(a, b, -left_of(b - a) / np.linalg.norm(b - a)) for a, b in pairwise(corners)]
    lengths: Counter[float] = Counter()
    turns = {}
    for a, b, _ in edges:
        turn = (angle_of(b - a) + 45) % 90 - 45
        turns[round(turn, 1)] = turn
        lengths[round(turn, 1)] += round(1000 * np.linalg.norm(b - a))
    outside = shapely.get_coordinates(swings.geometries[swings.query(outline, "dwithin", 0.1)])
    extent, measured, earlier = np.concatenate([corners, outside]), set(), list[list[float]]()
    for quarter in (90, 180, 270, 0):
        outward = direction(turns[lengths.most_common(1)[0][0]] + quarter)
        along = left_of(outward)
        facing = [
            index
            for index, (a, b, normal) in enumerate(edges)
            if normal @ outward > _ALIGNED and _sees_out(outline, (a + b) / 2, outward)
        ]
        measured.update(facing)
        ends = [point for index in facing for point in edges[index][:2]]
        jambs = [point for index in facing for point in _jambs(plan, *edges[index])] if with_openings else []
        faces = [point for index in facing for point in _room_corners(plan, *edges[index])]
        overall = [
            max(corners, key=lambda point: (round(sign * point @ along, 3), point @ outward)) for sign in (1, -1)
        ]
        chains, details = [], () if plan.is_of_a_site else ([*ends, *jambs] if jambs else [], faces or ends)
        for points in (*details, overall if quarter in (90, 180) else []):
            chain = _in_order(points, along)
            places = sorted(round(float(point @ along) * (1 if quarter in (90, 180) else -1), 3) for point in chain)
            is_whole = len(chain) == 2 and np.ptp(places) > np.ptp(corners @ along) - _SAME
            if len(chain) > 1 and (points is overall or not (is_whole or [quarter % 180, *places] in earlier)):
                chains.append(chain)
                earlier.append([quarter % 180, *places])
        yield Side(outward, float((extent @ outward).max()), chains)
    for index, (a, b, outward) in enumerate(edges):
        if index not in measured and not plan.is_of_a_site and np.linalg.norm(b - a) >= 1:
            jambs = _jambs(plan, a, b, outward) if with_openings else []
            chains = [_in_order([a, b, *jambs], left_of(outward))] if jambs else []
            yield Side(outward, float(a @ outward), [*chains, [a, b]])


def _sees_out(outline: shapely.Polygon, start: Array, outward: Array) -> bool:
    return not outline.intersects(shapely.LineString([start + outward * 0.01, start + outward * outline.length]))


def _is_behind(point: Array, a: Array, b: Array, outward: Array) -> bool:
    """Whether a point is in the outer wall from `a` to `b`, or on its inner face."""
    along = left_of(outward)
    return bool(
        -_SAME <= (a - point) @ outward <= _THICKEST_WALL
        and a @ along <= point @ along + _SAME
        and point @ along <= b @ along + _SAME
    )


def _jambs(plan: Plan, a: Array, b: Array, outward: Array) -> list[Array]:
    gaps = [gap for gap in plan.gaps if abs(gap.along @ outward) < 0.01 and _is_behind(gap.centre, a, b, outward)]
    return [gap.at(end * gap.opening.width / 2, 0) + outward * gap.thickness / 2 for gap in gaps for end in (1, -1)]


def _room_corners(plan: Plan, a: Array, b: Array, outward: Array) -> list[Array]:
    near = shapely.dwithin([area for _, area in plan.rooms], shapely.LineString([a, b]), _THICKEST_WALL)
    found = []
    for index in np.flatnonzero(near):
        for edge in plan.rooms[index][0].edges():
            start, end = map(on_plan, edge)
            if abs((end - start) @ outward) < _SAME and _is_behind((start + end) / 2, a, b, outward):
                found += [start, end]
    return found


def _in_order(points: list[Array], along: Array) -> list[Array]:
    ordered = sorted(points, key=lambda point: float(point @ along))
    return ordered[:1] + [point for before, point in pairwise(ordered) if (point - before) @ along > _SAME]


def reading_angle(along: Array) -> float:
    """Figures are read from below or from the right."""
    return 100 - (100 - round(angle_of(along), 6)) % 180


def dimension_marks(sides: Sequence[Side], mm: float, lettering: Lettering) -> Iterator[Dimension]:
    """A stretch too short for its figure, as a wall's thickness often is, has it above the ticks, or none."""
    size = DIMENSION_TEXT_MM * mm
    for outward, reach, chains in sides:
        angle = reading_angle(left_of(outward))
        along, up, row = direction(angle), direction(angle + 90), 0
        for chain in chains:
            distance, found = reach + (_FIRST_MM + _ROW_MM * row) * mm, []
            for start, end in sorted(pairwise(chain), key=lambda pair: -abs((pair[1] - pair[0]) @ along)):
                length, middle = abs((end - start) @ along), (start + end) / 2
                through = middle + outward * (distance - middle @ outward)
                figure = Text(
                    DIMENSIONS, f"{length * 1000:.0f}" if length > 0.1 else f"{length * 1000:.3g}", (0, 0), size, angle
                )
                fits = figure.width + mm < length
                if not fits and (len(chain) == 2 or length < 0.9 * mm):
                    continue
                figure = figure._replace(middle=as_point(through + up * size * (0.62 if fits else 1.05)))
                if lettering.take(figure):
                    found.append(Dimension(as_point(start), as_point(end), as_point(through), figure))
            row += bool(found)
            yield from found
