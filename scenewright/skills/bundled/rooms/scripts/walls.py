"""The nodes of walls. A wall has a thin face for each room that sees it, so that each can be painted alone."""

import math
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from scenewright import progress
from scenewright.components.building import CORE, FACE, OTHER_FACE, Wall, linked_room, wall_parts
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core.material import Material
from scenewright.core.node import Node

from .lines import Line, Point, box_of, dot, middle_of, rounded, scaled
from .openings import Holes
from .plan import Plan, Stretch, without_slivers
from .sites import Site, axes_within
from .solids import Cut, Solid, raised, rings_in
from .spaces import Space
from .writer import Piece, Writer

PLASTER = Material("#ece6da", roughness=0.9)
OUTSIDE_ROLE = "outside"
_SKIN = 0.015
_GIVEN_NAME = re.compile(r"(.*)_wall_(back|front|left|right)(_\d+)*")


class _Seen(NamedTuple):
    """A wall from before the edit, as one room saw it."""

    node: Node
    other: int | None
    middle: Point
    inward: Point
    face: Material
    core: Material


def child_of(space: Space, name: str, axes: Line, y: float, *tags: str) -> Node:
    """A shapeless node in a room, with these axes in the plan."""
    x, z = rounded(space.axes.locate(axes.start), 7)
    yaw = Line(axes.start, space.axes.turn_in(axes.along)).yaw
    return Node(0, name, "model", space.id, position=(x, round(y, 7) + 0.0, z), rotation=(0.0, yaw, 0.0), tags=tags)


class Walls:
    """Reads the walls that there are. Make it before any node is written."""

    def __init__(self, site: Site, plan: Plan, rooms: Collection[int]) -> None:
        self._site, self._plan, self._rooms = site, plan, rooms
        self._seen: dict[int, list[_Seen]] = {}
        self._zones: dict[int, BaseGeometry] = {}
        self._old = {node.id: node for room in rooms for node, _ in site.members(room, Wall)}
        for node in self._old.values():
            self._remember(node, site.present.spaces[node.parent or 0], self._materials(node))
        gone = {old.id: old for old, new in site.change.values() if old and not new}
        for node in (one for one in gone.values() if one.get(Wall) and one.parent in site.earlier.spaces):
            parts = [part for part in gone.values() if part.parent == node.id]
            by_key = {key: part.material for part in parts for key in (CORE, OTHER_FACE) if part.name.endswith(key)}
            self._remember(node, site.earlier.spaces[node.parent or 0], by_key)

    def _materials(self, node: Node) -> dict[str, Material]:
        store = self._site.store
        return {key: store.nodes[part].material for key, part in wall_parts(store, node.id).items()}

    def _remember(self, node: Node, space: Space, materials: dict[str, Material]) -> None:
        wall, axes, site = node.get(Wall), axes_within(space, node), self._site
        assert wall is not None
        whole = node.material if node.has_shape else PLASTER
        core, other = materials.get(CORE, whole), None
        if wall.other is not None and space.id in site.rooms:
            other = linked_room(site.store, space.id, wall.other)
        elif wall.other is not None:
            other = next((one.id for one in site.earlier.spaces.values() if one.key == wall.other), None)
        seen = _Seen(node, other, axes.start, axes.inward, materials.get(FACE, whole), core)
        self._seen.setdefault(space.id, []).append(seen)
        if other is not None:
            face = materials.get(OTHER_FACE, whole)
            self._seen.setdefault(other, []).append(
                _Seen(node, space.id, axes.start, scaled(axes.inward, -1), face, core)
            )

    def _forerunners(self, stretch: Stretch) -> Iterator[tuple[tuple[bool, float], _Seen]]:
        for seen in self._seen.get(stretch.room, ()):
            if dot(seen.inward, stretch.line.inward) > 0.7:
                yield (seen.other != stretch.other, round(math.dist(seen.middle, stretch.line.middle), 5)), seen

    def _paint_of(self, stretch: Stretch) -> Material:
        """That of the wall that was there, or else what the whole room had."""
        if found := min(self._forerunners(stretch), key=lambda pair: pair[0], default=None):
            return found[1].face
        faces = {seen.face for seen in self._seen.get(stretch.room, ())}
        return faces.pop() if len(faces) == 1 else PLASTER

    def _core_of(self, wall: Stretch) -> Material:
        """A new outer wall looks like the nearest that there was."""
        if wall.other is not None:
            same = [pair for pair in self._forerunners(wall) if pair[1].other is not None]
            return min(same, key=lambda pair: pair[0])[1].core if same else PLASTER
        outer = (seen for room in self._seen.values() for seen in room if seen.other is None)
        own = [seen for _, seen in self._forerunners(wall) if seen.other is None]
        nearest = min(own or outer, key=lambda seen: math.dist(seen.middle, wall.line.middle), default=None)
        return nearest.core if nearest else PLASTER

    def write(self, writer: Writer, plan_holes: Holes, spaces: dict[int, Space]) -> None:
        """`spaces` have the axes that the rooms' nodes are getting."""
        plan = self._plan
        walls = [wall for room in sorted(self._rooms) for wall in plan.walls(room) if plan.footprint(wall)]
        pairs = [
            ((seen.node.id not in self._site.change, *cost) if cost[0] else (False, *cost), number, seen.node.id)
            for number, wall in enumerate(walls)
            for side in ([wall] if wall.other is None else [wall, plan.twin(wall)])
            for cost, seen in self._forerunners(side)
        ]
        unused, successors = dict(self._old), dict[int, Node]()
        for _, number, node_id in sorted(pairs):
            if number not in successors and node_id in unused:
                successors[number] = unused.pop(node_id)
        for number, wall in enumerate(progress.each(walls, "Building walls")):
            self._write(writer, wall, spaces[wall.room], successors.get(number), plan_holes)
        for node_id in unused:
            writer.remove(node_id)

    def _write(self, writer: Writer, wall: Stretch, space: Space, old: Node | None, holes: Holes) -> None:
        plan, footprint = self._plan, self._plan.footprint(wall)
        assert footprint is not None
        box = box_of(map(wall.line.locate, shapely.get_coordinates(footprint).tolist()))
        axes = Line(wall.line.at(*middle_of(box)), wall.line.along)
        half = max(plan.spaces[room].height for room in wall.rooms) / 2
        cuts = [
            (*one.span_on(axes), one.sill - half, one.sill + one.height - half) for one in holes.by_wall.get(wall, ())
        ]
        sides = [wall] if wall.other is None else [wall, plan.twin(wall)]

        is_box = abs(footprint.area - (box[2] - box[0]) * (wall.front + wall.back)) < 1e-7

        def piece(key: str, role: str, shape: BaseGeometry, material: Material) -> Piece:
            return Piece(key, role, raised(rings_in(axes, shape), -half, half, cuts), material)

        if self._site.building is None and wall.other is None:
            pieces = [piece(CORE if cuts else "", MAIN_ROLE, footprint, self._paint_of(wall))]
        elif is_box and plan.hides_its_ends(wall, box[0], box[2]):
            pieces = list(self._layers(sides, (box[2] - box[0]) / 2, half, cuts))
        else:
            pieces = []
            for key, side in zip((FACE, OTHER_FACE), sides, strict=False):
                zone = self._zone(side.room)
                pieces.append(piece(key, MAIN_ROLE, shapely.intersection(footprint, zone), self._paint_of(side)))
                footprint = shapely.difference(footprint, zone)
            role = OUTSIDE_ROLE if wall.other is None else CORE
            pieces.append(piece(CORE, role, without_slivers(footprint), self._core_of(wall)))
        faces = [
            tuple((rounded(axes.locate(face.start)), rounded(axes.locate(face.end))) for face in plan.faces(side))
            for side in sides
        ]
        suffix = self._suffix(wall)
        name = self._name(old, space, suffix)
        follows_room = self._site.building is not None and name.endswith(suffix)
        other = None if wall.other is None else plan.spaces[wall.other].key
        thickness = round(wall.front + wall.back, 9)
        component = Wall(suffix if follows_room else "", thickness, faces[0], faces[1] if faces[1:] else (), other)
        writer.put_pieces(old, child_of(space, name, axes, half, "wall"), pieces, component)

    def _name(self, old: Node | None, space: Space, suffix: str) -> str:
        """Outside a building, a room's walls do not take its new name, neither at once nor at a later edit."""
        if old is None:
            return f"{space.name}_{suffix}"
        if (given := _GIVEN_NAME.fullmatch(old.name)) is None:
            return old.name
        stays = self._site.building is None and old.parent == space.id
        return f"{given[1] if stays else space.name}_{suffix}"

    def _layers(self, sides: list[Stretch], reach: float, half: float, cuts: list[Cut]) -> Iterator[Piece]:
        """The commonest wall is plain slabs, which need no clipping, and without openings no meshes."""
        wall, skin = sides[0], min(_SKIN, self._plan.thickness / 4)
        out = (wall.front + wall.back) / 2

        def slab(back: float, front: float) -> Solid | None:
            corners = ((-reach, back), (reach, back), (reach, front), (-reach, front))
            return raised((tuple(map(rounded, corners)),), -half, half, cuts)

        yield Piece(FACE, MAIN_ROLE, slab(out - skin, out), self._paint_of(wall))
        if wall.other is None:
            yield Piece(CORE, OUTSIDE_ROLE, slab(-out, out - skin), self._core_of(wall))
        else:
            yield Piece(OTHER_FACE, MAIN_ROLE, slab(-out, skin - out), self._paint_of(sides[1]))
            yield Piece(CORE, CORE, slab(skin - out, out - skin), self._core_of(wall))

    def _zone(self, room: int) -> BaseGeometry:
        if room not in self._zones:
            depth = min(_SKIN, self._plan.thickness / 4)
            self._zones[room] = shapely.buffer(self._plan.free_floor(room), depth, join_style="mitre", mitre_limit=20)
        return self._zones[room]

    def _suffix(self, wall: Stretch) -> str:
        """The longest wall on a side has the plain name, also where that wall belongs to the neighbour."""
        plan, space = self._plan, self._plan.spaces[wall.room]
        side = space.side_of(wall.edge)
        alike = [one for one in plan.walled(wall.room) if space.side_of(one.edge) == side]
        alike.sort(key=lambda one: -round(max((face.length for face in plan.faces(one)), default=0.0), 5))
        rank = alike.index(wall)
        return f"wall_{side}_{rank + 1}" if rank else f"wall_{side}"
