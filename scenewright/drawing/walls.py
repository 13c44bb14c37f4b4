"""The cut walls as one area, and the doors and windows in them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright.core.store import Store
from scenewright.drawing.level import CUT, Level, Member, Sort
from scenewright.drawing.marks import (
    DOORS,
    PAPER,
    WINDOWS,
    Arc,
    Area,
    Array,
    Lines,
    Mark,
    angle_of,
    as_point,
    hull_of,
    left_of,
    on_plan,
    strokes,
)
from scenewright.drawing.projection import PlanMesh
from scenewright.geometry.bounds import centre
from scenewright.spatial.bodies import is_solid
from scenewright.spatial.room import Opening
from scenewright.spatial.rooms import rooms_of
from scenewright.spatial.tagged_rooms import read_opening

_SEAM = 0.002
_LEAF = 0.04
_WIDEST_LEAF = 1.3
_WIDEST_SWINGING = 2.6


class Gap(NamedTuple):
    """An opening, as a rectangle through its wall."""

    opening: Opening
    centre: Array
    along: Array
    thickness: float

    def at(self, along: float, across: float) -> Array:
        point: Array = self.centre + self.along * along + left_of(self.along) * across
        return point

    def rectangle(self, left: float, right: float, near: float, far: float) -> shapely.Polygon:
        return shapely.Polygon([self.at(left, near), self.at(right, near), self.at(right, far), self.at(left, far)])

    def area(self, margin: float = 0.0) -> shapely.Polygon:
        half, deep = self.opening.width / 2, self.thickness / 2 + margin
        return self.rectangle(-half, half, -deep, deep)


def closed(shape: BaseGeometry) -> BaseGeometry:
    """Without the cracks that rounding leaves between turned pieces."""
    mitred = shape.buffer(_SEAM, join_style="mitre", mitre_limit=20)
    return mitred.buffer(-_SEAM, join_style="mitre", mitre_limit=20).simplify(_SEAM / 20)


def section(level: Level, member: Member) -> BaseGeometry:
    """Empty for a wall that the cut passes over or under."""
    store, height, areas = level.store, member.floor + CUT, []
    for shape in member.shapes:
        box = store.world.shape_bounds(shape)
        if box[1] <= height < box[4] and len(segments := PlanMesh.of(store, shape).contour(height)):
            if store.nodes[shape].primitive == "cube":
                area = hull_of(segments.reshape(-1, 2))
            else:
                lines = shapely.union_all([strokes(segments)], grid_size=1e-6)
                area = shapely.build_area(lines) or lines
            areas.append(area if area.area else area.buffer(0.01, cap_style="flat"))
    return shapely.union_all(areas) if len(areas) != 1 else areas[0]


def gaps_of(level: Level) -> list[Gap]:
    """Every opening of the level, be it above the cut, as a bathroom's window often is."""
    ids = {member.id for member in level.members[Sort.OPENING]}
    ids.update(opening.id for room in level.rooms for opening in room.openings if level.store.is_visible(opening.id))
    gaps = (gap_of(level.store, node_id) for node_id in sorted(ids))
    return [gap for gap in gaps if gap.opening.rooms or gap.opening.height > 0.2]  # What lies flat is a hatch.


def gap_of(store: Store, node_id: int) -> Gap:
    model = rooms_of(store)
    opening = model.openings.get(node_id) or read_opening(store, node_id)
    room = model.by_id[opening.rooms[0]] if opening.rooms else None
    if face := room.face_of(opening.wall, opening.centre) if room and opening.wall is not None else None:
        into_wall = on_plan(face.inward) * (face.locate(opening.centre)[1] + face.thickness / 2)
        return Gap(opening, on_plan(opening.centre) - into_wall, on_plan(face.along), face.thickness)
    thickness = max(min(store.world.dimensions(node_id)[::2]), _LEAF)
    return Gap(opening, on_plan(opening.centre), on_plan(opening.along), thickness)


def opening_marks(level: Level, gap: Gap) -> Iterator[Mark]:
    kind, half, deep = gap.opening.kind, gap.opening.width / 2, gap.thickness / 2
    if kind == "window":
        yield Area(WINDOWS, gap.area(), PAPER)
        yield Area(WINDOWS, glass := gap.rectangle(-half, half, -deep / 3.5, deep / 3.5), "#cfe6f2")
        yield Lines(WINDOWS, gap.area())
        yield Lines(WINDOWS, glass)
    elif kind == "sliding_door" or (kind == "door" and gap.opening.width > _WIDEST_SWINGING):
        for sign in (1, -1):
            yield from _leaf(gap.rectangle(-sign * half, sign * half / 8, 0, sign * min(_LEAF, deep)))
        out, head = deep + 0.12, min(0.1, half / 4)
        way = [gap.at(-0.7 * half, out), gap.at(-0.1 * half, out), gap.at(-0.1 * half - head, out + head / 2)]
        yield Lines(DOORS, shapely.LineString(way))
    elif kind == "door" and (hung := _hanging(level, gap)):
        end, side = hung
        ends = (end,) if gap.opening.width <= _WIDEST_LEAF else (1, -1)
        for end in ends:
            reach, hinge = gap.opening.width / len(ends), gap.at(end * half, side * deep)
            yield from _leaf(gap.rectangle(end * half, end * (half - _LEAF), side * deep, side * (deep + reach)))
            start = angle_of(-end * gap.along) - (90 if end == side else 0)
            yield Arc(DOORS, as_point(hinge), reach, start, start + 90)


def kind_of(store: Store, opening: Opening) -> str:
    """What is tagged `door` and has nothing broad enough to be a leaf is a doorway."""
    shapes = [each for each in store.subtree(opening.id) if store.nodes[each].has_shape and is_solid(store.nodes[each])]
    breadths = (sorted(store.world.own_dimensions(shape))[1] for shape in shapes)
    has_leaf = any(breadth > 0.3 * min(opening.width, opening.height) for breadth in breadths)
    return "doorway" if opening.kind == "door" and not has_leaf else opening.kind


def _leaf(panel: BaseGeometry) -> tuple[Mark, Mark]:
    return Area(DOORS, panel, PAPER), Lines(DOORS, panel)


def _hanging(level: Level, gap: Gap) -> tuple[float, float] | None:
    """The signs, along and across the gap, of the hinge and the swing. None for a frame without a leaf."""
    store, opening = level.store, gap.opening

    def offset(world: tuple[float, ...]) -> tuple[float, float]:
        away = on_plan((world[0], world[-1])) - gap.centre
        return float(away @ gap.along), float(away @ left_of(gap.along))

    if opening.hinge and opening.swing:
        across = on_plan(opening.swing) @ left_of(gap.along)
        return math.copysign(1, offset(opening.hinge)[0]), math.copysign(1, across)
    if kind_of(store, opening) == "doorway":
        return None
    parts = [store.nodes[shape] for shape in store.shapes(opening.id)]
    volumes = [child for child in sorted(store.children.get(opening.id, ())) if not is_solid(store.nodes[child])]
    rooms = rooms_of(store).by_id
    boxes = [*map(store.world.bounds, volumes), *(rooms[room].bounds for room in opening.rooms)]
    side = next((offset(centre(box))[1] for box in boxes if box), 1.0)
    handles = [offset(store.world.position(part.id))[0] for part in parts if "handle" in part.name]
    return -math.copysign(1, float(np.mean(handles or [1]))), math.copysign(1, side)
