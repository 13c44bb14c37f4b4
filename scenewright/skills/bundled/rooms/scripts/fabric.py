"""The nodes of rooms, with their floors and openings."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from scenewright import progress
from scenewright.components import Recipe
from scenewright.components.building import Fabric, RoomPlan, Wall, WallOpening, wall_parts
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core import pose
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.core.node import KEEP_CLEAR, Node
from scenewright.finishes import finished
from scenewright.geometry import transform
from scenewright.kinds.fitting import fit
from scenewright.kinds.maker import Maker
from scenewright.kinds.template import Template

from .lines import Line, box_of, middle_of, rounded
from .openings import Hole, Holes, forward
from .plan import Plan, polygons_of, without_slivers
from .roofs import CEILING, CEILING_THICKNESS
from .sites import Site
from .solids import raised, rings_in
from .spaces import SLAB, Space
from .walls import OUTSIDE_ROLE, PLASTER, Walls, child_of
from .writer import Piece, Writer, shaped

_CLEAR_FLOOR = 0.6
"""Before a door, on the side to which it does not open."""
_BOARDS = finished("planks", "#dccbb0", roughness=0.7)
_CONCRETE = finished("concrete")
_INDUSTRIAL_HEIGHT, _INDUSTRIAL_AREA = 4.5, 200.0
_LIVED_IN = ("living", "lounge", "dining", "bedroom", "office", "studio", "gallery", "library", "gym", "restaurant")
_OPEN_TO_A_KITCHEN = ("living", "lounge")
_FLOORS = {
    finished("tiles"): ("bath", "bathroom", "wc", "toilet", "shower", "ensuite", "kitchen", "laundry", "utility"),
    _CONCRETE: ("garage", "workshop", "factory", "warehouse", "production", "cellar", "basement", "dock"),
}
_PLANKS = finished("planks", "#c9a67c")


class Flight(NamedTuple):
    """Stairs, in the plan's axes."""

    footprint: BaseGeometry
    bottom: float
    top: float


def write_rooms(maker: Maker, site: Site, holes: Holes, rooms: Collection[int], stairs: Mapping[int, Flight]) -> None:
    """Bring these rooms, and all that belongs to them, into line with the plan that `holes` are in."""
    store, plan = site.store, holes.plan
    writer, walls = Writer(store), Walls(site, plan, rooms)
    spaces = {room: _centred(plan, room) for room in sorted(rooms)}
    for space in progress.each(list(spaces.values()), "Laying floors"):
        wells = stairwells(plan, space, stairs.values())
        _write_room(writer, plan, space, wells)
        _write_floor(writer, site, plan, space, wells)
    walls.write(writer, holes, spaces)
    for hole, reason in holes.dropped:
        maker.note(f"{hole.label} is left out, since {reason}.")
        if hole.id is not None:
            writer.remove(hole.id)
    openings = _Openings(maker, writer, site, plan)
    fitted = [openings.write(hole, spaces[hole.space.id]) for hole in holes.all if hole.space.id in spaces]
    writer.write()
    for node_id, template in progress.each(fitted, "Fitting doors and windows"):
        if template:
            fit(store, node_id, template)
    pose.check_in_range(store, (child for room in rooms for child in store.children.get(room, ())))


def stairwells(plan: Plan, space: Space, stairs: Iterable[Flight]) -> BaseGeometry | None:
    """Stairs cut the floors that they rise through, or end a step or two below."""
    cutting = [shape for shape, bottom, top in stairs if bottom < space.y - 0.5 and top > space.y - 0.45]
    wells = shapely.intersection(shapely.union_all(cutting), plan.free_floor(space.id)) if cutting else None
    return wells if wells and polygons_of(wells) else None


def _centred(plan: Plan, room: int) -> Space:
    """With its node in the middle of its floor."""
    space = plan.spaces[room]
    middle = rounded(middle_of(box_of(map(space.axes.locate, plan.inner(room)))))
    return replace(space, axes=Line(rounded(space.axes.at(*middle), 9), space.axes.along)) if any(middle) else space


def _write_room(writer: Writer, plan: Plan, space: Space, wells: BaseGeometry | None) -> None:
    store, axes = writer.store, space.axes
    old, linings = store.nodes[space.id], tuple(corner.lining for corner in space.corners)
    neighbours = (plan.spaces[one.other].key for one in plan.stretches(space.id) if one.other is not None)
    room = RoomPlan(
        space.key,
        tuple(rounded(axes.locate(point), 8) for point in space.points),
        space.height,
        tuple(rounded(axes.locate(point)) for point in plan.inner(space.id)),
        space.level,
        space.use,
        linings if any(linings) else (),
        tuple(index for index, corner in enumerate(space.corners) if corner.is_open),
        space.open_to,
        tuple(sorted(set(neighbours))),
        rings_in(axes, wells) if wells else (),
        space.has_floor,
        space.apart,
    )
    was = transform.compose(old.position, old.rotation)
    turn = (0.0, axes.yaw, 0.0)
    is_turned = max(abs(a - b) for a, b in zip(was, transform.compose(old.position, turn), strict=True)) > 1e-7
    node = replace(old, position=(axes.start[0], space.y, axes.start[1]), rotation=turn if is_turned else old.rotation)
    writer.put(old, node, room, Recipe("room", {}))
    if (node.position, node.rotation) != (old.position, old.rotation):  # Its user's own children stay where they are.
        back = transform.multiply(transform.invert(transform.compose(node.position, node.rotation)), was)
        for child in (store.nodes[one] for one in store.children.get(space.id, ())):
            if not any(map(child.get, (Wall, Fabric, WallOpening))):
                matrix = transform.multiply(back, transform.compose(child.position, child.rotation, child.scale))
                writer.put(child, replace(child, **transform.decompose(matrix, child.scale)._asdict()))


def _write_floor(writer: Writer, site: Site, plan: Plan, space: Space, wells: BaseGeometry | None) -> None:
    old = next((node for node, _ in site.members(space.id, Fabric)), None)
    if not space.has_floor:
        if old:
            writer.remove(old.id)
        return
    was = site.earlier.spaces.get(space.id, space)
    material = old.material if old and old.material != _flooring(site, was) else _flooring(site, space)
    whole = plan.floor(space.id)
    is_seen_from_below = site.building is not None and space.level > 0
    top = space.polygon if is_seen_from_below else whole
    rings = rings_in(space.axes, without_slivers(shapely.difference(top, wells)) if wells else top)
    if (slab := raised(rings, is_seen_from_below * CEILING_THICKNESS - SLAB, 0.0)) is None:
        if old:
            writer.remove(old.id)
        return
    pieces = [Piece("", MAIN_ROLE, slab, material)]
    if is_seen_from_below:
        store = site.store
        painted = {key: store.nodes[part].material for key, part in wall_parts(store, old.id).items()} if old else {}
        rim = rings_in(space.axes, without_slivers(shapely.difference(whole, top)))
        for key, role, solid, usual in (
            ("ceiling", "ceiling", raised(rings, -SLAB, CEILING_THICKNESS - SLAB), CEILING),
            ("edge", OUTSIDE_ROLE, raised(rim, -SLAB, 0.0), PLASTER),
        ):
            within = solid and solid._replace(position=transform.subtract(solid.position, slab.position))
            pieces.append(Piece(key, role, within, painted.get(key, usual)))
    name = old.name if old else f"{space.name}_floor"
    node = Node(0, name, "model", space.id, position=slab.position, tags=("floor", "fixed"))
    writer.put_pieces(old, node, pieces, Fabric(_suffix(site, space.name, name)))


def _flooring(site: Site, space: Space) -> Material:
    if site.building is None and not space.use:
        return _BOARDS
    words = set(re.split(r"[\W_]+", (space.use or space.name).lower()))
    is_industrial = space.height >= _INDUSTRIAL_HEIGHT or space.polygon.area >= _INDUSTRIAL_AREA
    usual = _CONCRETE if is_industrial and words.isdisjoint(_LIVED_IN) else _PLANKS
    if not words.isdisjoint(_OPEN_TO_A_KITCHEN) and "kitchen" in words:
        return _PLANKS
    return next((material for material, uses in _FLOORS.items() if words.intersection(uses)), usual)


def _suffix(site: Site, owner: str, name: str) -> str:
    return name.removeprefix(f"{owner}_") if site.building and name.startswith(f"{owner}_") else ""


class _Openings:
    def __init__(self, maker: Maker, writer: Writer, site: Site, plan: Plan) -> None:
        self._maker, self._writer, self._site, self._plan = maker, writer, site, plan
        self._named: set[str] = set()

    def write(self, hole: Hole, space: Space) -> tuple[int, Template | None]:
        """Its id, and its parts if they differ from those that it has."""
        store, plan, stretch = self._site.store, self._plan, hole.stretch
        old = None if hole.id is None else store.nodes[hole.id]
        kind = self._maker.registry.require(store, hole.kind)
        sizes = {"width": hole.width, "height": hole.height, "depth": round(stretch.front + stretch.back, 6)}
        given = {**hole.settings, "mount": "outward" if hole.opens_out else "inward"}
        recipe, template = self._maker.build(kind, sizes | given)
        recipe = replace(recipe, parameters={key: one for key, one in recipe.parameters.items() if one is not None})
        axes = Line(stretch.line.at(hole.along, (stretch.front - stretch.back) / 2), stretch.line.along)
        name = hole.name or self._free_name(space, hole.kind)
        opening = WallOpening(
            _suffix(self._site, space.name, name),
            hole.kind,
            hole.width,
            hole.height,
            round((hole.along - sum(plan.clear(stretch)) / 2) * forward(space, stretch), 6) + 0.0,
            None if stretch.other is None else plan.spaces[stretch.other].key,
            {"left": -1, "right": 1}.get(recipe.parameters.get("hinge", ""), 0),
            hole.opens_out,
            hole.joins and stretch.other is not None,
        )
        node = child_of(space, name, axes, hole.sill + hole.height / 2, *kind.tags)
        node = self._writer.put(old, node, recipe, opening)
        if hole.kind != "window":
            self._keep_clear(hole, axes, node, old)
        return node.id, None if old and old.get(Recipe) == recipe else template

    def _free_name(self, space: Space, kind: str) -> str:
        number = 1
        while (name := f"{space.name}_{kind}_{number}") in self._site.store.ids_by_name or name in self._named:
            number += 1
        self._named.add(name)
        return name

    def _keep_clear(self, hole: Hole, axes: Line, door: Node, old: Node | None) -> None:
        volumes = {one.suffix: node for node, one in self._site.members(door.id, Fabric)}
        if old and old.get(WallOpening) and not volumes:
            return  # Its user wants to put things there.
        for suffix, shape in self._clear_floor(hole, axes):
            if solid := raised(rings_in(axes, shape), -hole.height / 2, hole.height / 2):
                was = volumes.pop(suffix, None)
                node = Node(0, was.name if was else f"{door.name}_{suffix}", "", door.id, tags=(KEEP_CLEAR,))
                self._writer.put(was, shaped(node, solid, DEFAULT_MATERIAL), Fabric(suffix))
        for node in volumes.values():
            self._writer.remove(node.id)

    def _clear_floor(self, hole: Hole, axes: Line) -> Iterator[tuple[str, BaseGeometry]]:
        stretch, plan = hole.stretch, self._plan
        swings = hole.kind == "door" or self._site.building is None
        sides = [(stretch.room, 1), (stretch.other, -1)][:: -1 if hole.opens_out else 1]
        depths = {"swing": hole.width if swings else _CLEAR_FLOOR, "approach": _CLEAR_FLOOR}
        for (room, sign), (suffix, depth) in zip(sides, depths.items(), strict=True):
            near, x = (stretch.front + stretch.back) / 2, hole.width / 2
            corners = ((-x, near), (x, near), (x, near + depth), (-x, near + depth))
            area = shapely.Polygon([axes.at(u, sign * v) for u, v in corners])
            if room is not None:
                pieces = polygons_of(shapely.intersection(area, plan.free_floor(room)))
                threshold = shapely.Point(axes.start)
                yield from ((suffix, one) for one in sorted(pieces, key=threshold.distance)[:1])
            elif suffix == "swing":
                walls = [claim for _, claim in plan.claims_at(stretch.room, area.bounds)]
                yield suffix, without_slivers(shapely.difference(area, shapely.union_all(walls)))
