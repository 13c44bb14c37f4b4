"""What goes into an IFC export: as which class each object is written, on which storey, and in which wall."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from scenewright.components import Recipe
from scenewright.components.exchange import Hole
from scenewright.core.errors import SceneError, listed, shown
from scenewright.core.node import Node
from scenewright.drawing.walls import gap_of, kind_of
from scenewright.formats.ifc.vocabulary import FABRIC, FITTINGS, PROXY, Sort
from scenewright.formats.job import Job
from scenewright.geometry.boxes import grown
from scenewright.geometry.boxgrid import BoxGrid
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.spatial.room import Opening
from scenewright.spatial.rooms import rooms_of

_SLAB = 0.35
_ON_A_WALL = 0.1


class Member(NamedTuple):
    node: Node
    sort: Sort
    shapes: list[int]
    level: int


class Void(NamedTuple):
    """An opening through a wall. Its sill is a world y, and its centre is on the wall's centre line."""

    opening: Opening
    thickness: float


class Members:
    def __init__(self, job: Job) -> None:
        self._job, self._store, self._rooms = job, job.store, rooms_of(job.store)
        every, wanted = list(self._rooms.by_id.values()), job.request.level
        levels = sorted({room.storey for room in every})
        self.elevations = {n: median(room.floor_height for room in every if room.storey == n) for n in levels} or {
            0: 0.0
        }
        if wanted is not None and wanted not in self.elevations:
            choices = ", ".join(map(str, self.elevations))
            raise SceneError(f"No room is on level {shown(wanted)}. Choose from {choices}.", "not_found")
        self.rooms = [room for room in every if wanted in (None, room.storey) and room.id not in job.undrawn]
        self.objects = [member for member in self._objects() if wanted in (None, member.level)]
        if not self.objects and not self.rooms:
            raise SceneError("There is no visible shape or room to write, and IFC holds nothing else.", "empty_scene")
        if wanted is not None:
            self.elevations = {wanted: self.elevations[wanted]}
        self._walls = BoxGrid()
        for member in self.objects:
            if member.sort == FABRIC["wall"]:
                self._walls.add(member.node.id, bodies.assemble(self._store, member.shapes).bounds)
        self.voids = {one.node.id: self._void(one.node.id) for one in self.objects if _is_filling(one.sort)}
        if hidden := [node.name for node in job.nodes if node.has_shape and not job.store.is_visible(node.id)]:
            job.warn(f"Left out because they are hidden: {listed(hidden)}.")

    def _objects(self) -> Iterator[Member]:
        store, undrawn = self._store, self._job.undrawn
        taken: set[int] = set()
        for top in (node for node in self._job.nodes if node.parent is None):
            for node in (store.nodes[one] for one in store.subtree(top.id)):
                if node.part or node.id in taken or node.id in undrawn:
                    continue
                sort, shapes = _sort_of(node), store.shapes(node.id)
                if _is_filling(sort):  # A leaf or a frame may be a child.
                    taken.update(below := store.subtree(node.id))
                    shapes = [one for one in below if store.nodes[one].has_shape]
                shapes = sorted(one for one in shapes if one not in undrawn)
                if shapes or (_is_filling(sort) and (node.id in self._rooms.openings or node.get(Hole))):
                    yield Member(node, sort, shapes, self._level(node, sort, shapes))

    def _level(self, node: Node, sort: Sort, shapes: list[int]) -> int:
        if sort != FABRIC["stairs"] and (rooms := self._rooms.about(node.id)):
            return min(room.storey for room in rooms)
        world = self._store.world
        low = min((world.shape_bounds(one)[1] for one in shapes), default=world.position(node.id)[1])
        reach = low - _SLAB if sort in (FABRIC["roof"], FABRIC["ceiling"]) else low + _SLAB
        below = (level for level, height in self.elevations.items() if height <= reach)
        level = max(below, default=min(self.elevations))
        # A pitched roof starts near the floor of the attic that it covers.
        high = max((world.shape_bounds(one)[4] for one in shapes), default=low)
        above = self._rooms.at((world.position(node.id)[0], (low + high) / 2, world.position(node.id)[2]))
        return max(level, above.storey) if above and sort == FABRIC["roof"] else level

    def _void(self, node_id: int) -> Void:
        gap = gap_of(self._store, node_id)
        opening, thickness = gap.opening, gap.thickness
        sill = opening.sill + (self._rooms.by_id[opening.rooms[0]].floor_height if opening.rooms else 0.0)
        x, y, z = float(gap.centre[0]), sill + opening.height / 2, -float(gap.centre[1])
        wall = opening.wall
        if wall is None:
            wall, thickness = self._wall_at(opening, (x, y, z)) or (None, thickness)
        kind = kind_of(self._store, opening)
        return Void(replace(opening, kind=kind, centre=(x, z), sill=sill, wall=wall), thickness)

    def _wall_at(self, opening: Opening, point: tuple[float, float, float]) -> tuple[int, float] | None:
        """For a door that belongs to no room: its wall, and a depth about `point` that goes through that."""
        for wall, _ in sorted(self._walls.meeting(grown((*point, *point), _ON_A_WALL))):
            axes = Heading.of(self._store, opening.id)
            box = axes.box(bodies.shape_of(self._store, wall))
            across = 2 if box[3] - box[0] > box[5] - box[2] else 0
            depth = sum(a * b for a, b in zip(point, axes.front if across else axes.right, strict=True))
            along = axes.right if across else axes.front
            is_parallel = abs(along[0] * opening.along[0] + along[2] * opening.along[1]) > 0.9
            if (
                is_parallel
                and box[across + 3] - box[across] < 1
                and box[across] - _ON_A_WALL <= depth <= box[across + 3] + _ON_A_WALL
            ):
                return wall, 2 * max(depth - box[across], box[across + 3] - depth)
        return None


def _is_filling(sort: Sort) -> bool:
    return sort in (FABRIC["door"], FABRIC["window"])


def _sort_of(node: Node) -> Sort:
    recipe = node.get(Recipe)
    words = {*node.tags, recipe.kind} if recipe else set(node.tags)
    return next((sort for word, sort in (FABRIC | FITTINGS).items() if word in words), PROXY)
