"""Everything on the plan of one level that does not depend on the scale."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright import progress
from scenewright.components import Access, Recipe
from scenewright.core.color import from_srgb, to_srgb
from scenewright.core.node import Node
from scenewright.core.record import main_material
from scenewright.core.store import Store
from scenewright.drawing import ground
from scenewright.drawing.level import CUT, Level, Member, Sort
from scenewright.drawing.marks import (
    CLEARANCES,
    DOORS,
    FURNITURE,
    GROUND,
    OVERHEAD,
    PAPER,
    ROOMS,
    STAIRS,
    WALLS,
    ZONES,
    Area,
    Array,
    Box,
    Lines,
    Mark,
    on_plan,
)
from scenewright.drawing.symbols import Symbol, Symbols, hangers, tree_sign
from scenewright.drawing.walls import Gap, closed, gaps_of, opening_marks, section
from scenewright.geometry.transform import transform_point
from scenewright.spatial.room import Room

_FLOOR, _WET_FLOOR, _WALL, _FOLIAGE, _LAND = "#f7f3ec", "#eaf1f4", "#3a3e45", "#d9e8cd", "#f1f4ea"
_WET = ("bath", "toilet", "wc", "shower", "laundry", "卫", "浴")
_PLAIN_BY_CUSTOM = frozenset(
    {"counter", "table", "coffee_table", "nightstand", "chair", "office_chair", "armchair", "stool", "rug"}
    | {"wardrobe", "tree", "rock", "plant"}
)
_SIGNS = frozenset(
    {"stove", "sink", "basin", "toilet", "shower", "bathtub", "wardrobe", "bed", "sofa", "armchair", "office_chair"}
    | {"lamp", "plant"}
)
"""Kinds that a reader knows by their symbols."""
SHORT_FORMS = {"dishwasher": "DW", "washing_machine": "WM"}
_FLAT = 0.04
_BUILT_OVER = 0.15
_MOST_COMPARED = 2000


class Figure(NamedTuple):
    """An object that shows on the plan."""

    id: int
    sort: Sort
    area: BaseGeometry
    hint: str = ""
    """What to write in it, since its shape says nothing."""
    lines: BaseGeometry | None = None
    """Its symbol, if that may give way to its label."""


class Flight(NamedTuple):
    ends: Array
    """Where its arrow starts and ends."""
    word: str


@dataclass
class Plan:
    level: Level
    rooms: list[tuple[Room, BaseGeometry]] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    walls: BaseGeometry = field(default_factory=shapely.Polygon)
    gaps: list[Gap] = field(default_factory=list)
    flights: list[Flight] = field(default_factory=list)
    contour_step: float = 0.0
    """0 where none is drawn."""
    floor_marks: int = 0
    """How many of the marks lie flat on the floor. What is painted on it comes next."""

    @cached_property
    def is_of_a_site(self) -> bool:
        """Whether land is its subject, and not a rim around one building."""
        if not (self.level.members[Sort.TERRAIN] and self.bounds):
            return False
        built = shapely.GeometryCollection([area for _, area in self.rooms]).convex_hull.area
        is_one = len({room.building for room, _ in self.rooms}) == 1
        return not is_one or built < _BUILT_OVER * shapely.box(*self.bounds).area

    @cached_property
    def bounds(self) -> Box | None:
        shapes = [mark.shape for mark in self.marks if isinstance(mark, Lines | Area) and not mark.shape.is_empty]
        return tuple(shapely.total_bounds(shapes).tolist()) if shapes else None


def plan_of(level: Level, colors: Mapping[int, str] | None = None) -> Plan:
    """`colors` fills objects and rooms, by id."""
    plan, symbols, colors = Plan(level), Symbols(level.store), colors or {}
    plan.gaps = gaps_of(level)
    _add_floors(plan, symbols, colors)
    sections = {member.id: section(level, member) for member in level.members[Sort.WALL]}
    low_walls = [one for one in level.members[Sort.WALL] if one.bounds[4] <= one.floor + CUT]
    _add_things(plan, symbols, [*level.members[Sort.THING], *level.members[Sort.STAIRS], *low_walls], colors)
    holes = shapely.union_all([gap.area(0.01) for gap in plan.gaps])
    plan.walls = closed(shapely.union_all(list(sections.values()))).difference(holes)
    plan.walls = plan.walls.buffer(-1e-4, join_style="mitre").buffer(1e-4, join_style="mitre", mitre_limit=20)
    plan.figures += [Figure(one, Sort.WALL, area) for one, area in sections.items() if not area.is_empty]
    for gap in plan.gaps:
        plan.marks += opening_marks(level, gap)
        plan.figures.append(Figure(gap.opening.id, Sort.OPENING, gap.area()))
    plan.marks += [Area(WALLS, plan.walls, _WALL), Lines(WALLS, plan.walls)]
    plan.marks += [
        Area(WALLS, area.intersection(plan.walls), colors[one]) for one, area in sections.items() if one in colors
    ]
    return plan


def tint(color: str, share: float) -> str:
    return from_srgb([1 - (1 - channel) * share for channel in to_srgb(color)])


def _add_floors(plan: Plan, symbols: Symbols, colors: Mapping[int, str]) -> None:
    level, store = plan.level, plan.level.store
    rises = [member.bounds[4] - member.bounds[1] for member in level.members[Sort.TERRAIN]]
    step = ground.round_step(max([*rises, 0.1]) / 10)
    for member in level.members[Sort.TERRAIN]:
        area, contours = ground.contours_of(store, member, step)
        plan.marks += [Area(GROUND, area, _LAND), Lines(GROUND, area), *(Lines(GROUND, one) for one in contours)]
        plan.figures.append(Figure(member.id, Sort.TERRAIN, area))
        plan.contour_step = step if contours else plan.contour_step
    plan.rooms = [(room, shapely.make_valid(shapely.Polygon([*map(on_plan, room.outline)]))) for room in level.rooms]
    owned, edges = {one: area for room, area in plan.rooms for one in (room.id, room.floor)}, []
    for member in level.members[Sort.FLOOR]:
        area = symbols.of(member.id, member.shapes).footprint
        if member.id in owned:  # Only its stair well, or what reaches beyond the walls, needs a line.
            edges.append(area)
        else:
            plan.marks += [Area(GROUND, area, tint(colors.get(member.id, "#d8d8d4"), 0.25)), Lines(GROUND, area)]
        plan.figures.append(Figure(member.id, Sort.FLOOR, area))
    plan.marks += [Area(DOORS, gap.area(0.005), _FLOOR) for gap in plan.gaps if gap.opening.rooms]
    for room, area in sorted(plan.rooms, key=lambda pair: -pair[1].area):
        is_wet = any(word in (room.use or room.name).lower() for word in _WET)
        plain = _WET_FLOOR if is_wet else _FLOOR
        plan.marks.append(Area(ROOMS, area, tint(colors[room.id], 0.5) if room.id in colors else plain))
        walled = [shapely.LineString([on_plan(face.start), on_plan(face.end)]) for face in room.faces]
        if sum(face.length for face in room.faces) < area.length - 0.05:
            plan.marks.append(Lines(ROOMS, area.boundary.difference(shapely.MultiLineString(walled).buffer(0.01))))
    if edges:
        plan.marks.append(Lines(GROUND, closed(shapely.union_all(edges))))


def _add_zones(plan: Plan, symbols: Symbols, colors: Mapping[int, str]) -> None:
    zones = [(member.id, symbols.of(member.id, member.shapes).footprint) for member in plan.level.members[Sort.ZONE]]
    zones = sorted((zone for zone in zones if zone[1].area), key=lambda zone: -zone[1].area)
    for node_id, area in zones:
        color = colors.get(node_id) or main_material(plan.level.store, node_id).color
        plan.marks.append(Area(ZONES, area, tint(color, 0.22)))
        plan.figures.append(Figure(node_id, Sort.ZONE, area))
    plan.floor_marks = len(plan.marks)
    plan.marks += (Lines(ZONES, area) for _, area in zones)


def _add_things(plan: Plan, symbols: Symbols, members: list[Member], colors: Mapping[int, str]) -> None:
    store, stairs = plan.level.store, {member.id for member in plan.level.members[Sort.STAIRS]}
    members = sorted(members, key=lambda member: member.bounds[4])
    drawn = [
        symbols.of(member.id, member.shapes, np.inf if member.id in stairs else member.floor + CUT)
        for member in progress.each(members, "Drawing")
    ]
    fills, lines = list[Mark](), list[Mark]()
    for member, symbol, shown in zip(members, drawn, _unhidden(members, drawn), strict=True):
        node = store.nodes[member.id]
        kind = recipe.kind if (recipe := node.get(Recipe)) else ""
        is_flat = member.bounds[4] <= member.floor + _FLAT
        color = _FOLIAGE if kind in ("plant", "tree") else PAPER
        if member.id in colors:
            color = tint(colors[member.id], 0.75)
        elif kind in ("rug", "road") or (is_flat and symbol.footprint.area > 0.5):
            color = tint(main_material(store, member.id).color, 0.22)
        if kind == "tree":  # By custom, its crown and its trunk, wherever the cut happens to pass.
            crown, trunk = tree_sign(symbol)
            if not any(area.intersects(crown) for _, area in plan.rooms):
                plan.marks.append(Area(FURNITURE, crown, color))
            lines += [Lines(FURNITURE, crown), Lines(FURNITURE, trunk)]
            plan.figures.append(Figure(member.id, Sort.THING, crown))
            continue
        if symbol.footprint:
            (plan.marks if is_flat else fills).append(Area(FURNITURE, symbol.footprint, color))
        if member.id in stairs and symbol.top is not None:
            lines += _stair_marks(plan, member, symbol, shown)
        elif shown:
            lines.append(Lines(FURNITURE, shown))
        if kind == "wardrobe" and symbol.is_plain:
            lines.append(Lines(FURNITURE, hangers(symbol)))
        if access := node.get(Access):
            lines.append(Lines(CLEARANCES, _with_clearance(store, member, access)))
        if symbol.overhead:
            lines.append(Lines(OVERHEAD._replace(color=colors.get(member.id, OVERHEAD.color)), symbol.overhead))
        if area := symbol.footprint or symbol.overhead or symbol.lines:
            hint = _hint(plan, node, kind, symbol) if shown or symbol.overhead else ""
            sort = Sort.STAIRS if member.id in stairs else Sort.THING
            is_a_sign = sort is Sort.STAIRS or kind in _SIGNS
            plan.figures.append(Figure(member.id, sort, area, hint, None if is_a_sign else shown))
    _add_zones(plan, symbols, colors)  # Over what lies flat, and under what stands.
    plan.marks += [*fills, *lines]


def _with_clearance(store: Store, member: Member, access: Access) -> BaseGeometry:
    """Its footprint with the free floor that a user has set for it, which is a cross where all four sides have some."""
    frame = store.world.frame(member.id)
    left, y, back, right, _, front = store.world.bounds_in(frame, member.shapes) or (0.0,) * 6
    cross = shapely.union(
        shapely.box(left - (access.left or 0), back, right + (access.right or 0), front),
        shapely.box(left, back - (access.back or 0), right, front + (access.front or 0)),
    )
    corners = (transform_point(frame, (x, y, z)) for x, z in shapely.get_coordinates(cross).tolist())
    return shapely.Polygon([on_plan(corner[::2]) for corner in corners])


def _hint(plan: Plan, node: Node, kind: str, symbol: Symbol) -> str:
    if kind in _PLAIN_BY_CUSTOM:
        return ""
    if not plan.rooms or not (kind or node.id in plan.level.store.parts):
        return node.name
    return (SHORT_FORMS.get(kind, kind.replace("_", " ")) or node.name) if symbol.is_plain else ""


def _stair_marks(plan: Plan, member: Member, symbol: Symbol, lines: BaseGeometry) -> list[Mark]:
    ends, upper = ground.climb(symbol, member)
    arrives = plan.level.arrives(member)
    plan.flights.append(Flight(ends[::-1], "DN") if arrives else Flight(ends, "UP"))
    if upper is None:
        return [Lines(STAIRS, lines)]
    break_line = upper.boundary.intersection(symbol.footprint)
    return [
        Lines(STAIRS, lines.difference(upper)),
        Lines(STAIRS, break_line),
        Lines(OVERHEAD, lines.intersection(upper)),
    ]


def _unhidden(members: list[Member], symbols: list[Symbol]) -> list[BaseGeometry]:
    """Each symbol's lines, less what lies under another: a chair's seat under a table, but not its back."""
    lines = [symbol.lines for symbol in symbols]
    if not symbols:
        return lines
    areas = np.array([symbol.footprint for symbol in symbols])
    tree, compared = shapely.STRtree(areas), 0
    for under in progress.each(range(len(symbols)), "Drawing"):
        low = members[under].bounds
        # Of a heap, a few of the highest hide nearly all that the rest would.
        for over in sorted(tree.query(lines[under]).tolist(), reverse=True)[:200]:
            high = members[over].bounds
            apart = min(high[3] - low[0], low[3] - high[0], high[5] - low[2], low[5] - high[2]) < 1e-4
            if over == under or apart or high[4] <= low[1]:
                continue
            if not lines[under].intersects(areas[over]):
                continue
            is_higher = over > under
            is_prism = len(members[over].shapes) == len(members[under].shapes) == 1
            if high[1] < low[4] - 1e-3 and not is_prism and compared < _MOST_COMPARED:
                compared += 1
                shared = areas[under].intersection(areas[over])
                if shared.area < 1e-6:
                    continue
                place = shapely.get_coordinates(shared.point_on_surface())[0]
                is_higher = (symbols[over].height_at(place), over) > (symbols[under].height_at(place), under)
            if is_higher:
                lines[under] = lines[under].difference(areas[over])
                if lines[under].is_empty:
                    break
    return lines
