"""Which objects belong on the plan of one level, what each is drawn as, and at what height it is cut."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.components import Course, Recipe
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.drawing.projection import PlanMesh
from scenewright.geometry.bounds import Bounds, centre, extent, union
from scenewright.geometry.transform import Vec3
from scenewright.spatial.rooms import rooms_of

CUT = 1.2
"""Above the floor."""
_SLAB = 0.35


class Sort(Enum):
    WALL = auto()
    OPENING = auto()
    FLOOR = auto()
    TERRAIN = auto()
    ZONE = auto()
    STAIRS = auto()
    ROOF = auto()
    THING = auto()


_BY_WORD = {
    **dict.fromkeys(("door", "window"), Sort.OPENING),
    **dict.fromkeys(("wall", "column"), Sort.WALL),
    **dict.fromkeys(("ceiling", "roof"), Sort.ROOF),
    "stairs": Sort.STAIRS,
    "zone": Sort.ZONE,
    "terrain": Sort.TERRAIN,
    "floor": Sort.FLOOR,
}
_WALL_NAMES = frozenset({"wall", "column", "pillar"})


class Member(NamedTuple):
    id: int
    shapes: list[int]
    bounds: Bounds
    floor: float
    """The height of what it is taken to stand on."""


def levels_of(store: Store) -> list[int]:
    """A scene without rooms has level 0 alone."""
    return sorted({room.storey for room in rooms_of(store).by_id.values()}) or [0]


def level_of(store: Store, node_id: int) -> int | None:
    return min((room.storey for room in rooms_of(store).about(node_id)), default=None)


class Level:
    def __init__(self, store: Store, number: int | None, left_out: Collection[int] = ()) -> None:
        self.store, self.levels, self._model = store, levels_of(store), rooms_of(store)
        self.number = self.levels[0] if number is None else number
        if self.number not in self.levels:
            choices = ", ".join(map(str, self.levels))
            raise SceneError(f"No room is on level {shown(number)}. Choose from {choices}.", "not_found")
        self.undrawn = store.undrawn()
        every = self._model.by_id.values()
        self.rooms = [room for room in every if room.storey == self.number and room.id not in self.undrawn]
        drawn = [(sort, member) for sort, member in self._drawn() if member.id not in left_out]
        floors = [room.floor_height for room in every if room.storey == self.number]
        self.floor = float(np.median(floors)) if floors else _ground(drawn)
        self._next_floor = min((room.floor_height for room in every if room.storey > self.number), default=math.inf)
        self._has_terrain = any(sort is Sort.TERRAIN for sort, _ in drawn)
        self.members: dict[Sort, list[Member]] = defaultdict(list)
        here = [
            (sort, one._replace(floor=floor)) for sort, one in drawn if (floor := self._floor_of(sort, one)) is not None
        ]
        whole = union(member.bounds for _, member in here)
        for sort, member in here:
            self.members[_slab_sort(member, whole) if sort is Sort.THING and whole else sort].append(member)

    def stretch_of(self, way: Sequence[Vec3]) -> list[tuple[float, float]]:
        """The [x, z] of a way, from the leg that comes to this level to the one that leaves it."""
        lowest = -math.inf if self.number == self.levels[0] else self.floor - _SLAB
        here = [place for place, (_, y, _) in enumerate(way) if lowest <= y < self._next_floor - _SLAB]
        return [(x, z) for x, _, z in way[max(here[0] - 1, 0) : here[-1] + 2]] if here else []

    def arrives(self, member: Member) -> bool:
        """Whether it comes up from the level below, as stairs do."""
        return self.number != self.levels[0] and member.bounds[1] < member.floor - CUT

    def _drawn(self) -> list[tuple[Sort, Member]]:
        store, found = self.store, []
        for node in progress.each([node for _, node in sorted(store.nodes.items()) if not node.part], "Drawing"):
            sort = stated_sort(node)
            shown_anyway = sort is Sort.ZONE and store.is_visible(node.id)  # A zone may be tagged keep_clear.
            shapes = [shape for shape in store.shapes(node.id) if shown_anyway or shape not in self.undrawn]
            if box := union(map(store.world.shape_bounds, shapes)):
                if node.id in self._model.by_id:
                    sort = sort or Sort.FLOOR
                found.append((sort or _guessed_sort(store, node, box), Member(node.id, shapes, box, 0.0)))
        return found

    def _floor_of(self, sort: Sort, member: Member) -> float | None:
        """None for what is on another level."""
        low, high = member.bounds[1], member.bounds[4]
        rooms = self._model.about(member.id)
        if here := [room.floor_height for room in rooms if room.storey == self.number]:
            return min(here)
        if sort is Sort.STAIRS and low < self.floor - _SLAB <= high:
            return self.floor
        if rooms:
            return self.floor if low < self.floor + CUT < high else None
        reaches = high > self.floor - (_SLAB if sort is Sort.FLOOR else 0) or self.number == self.levels[0]
        if not reaches or low >= self._next_floor - _SLAB:
            return None
        if not self._has_terrain:
            return self.floor
        course = self.store.nodes[member.id].get(Course)
        return high if course and course.draped else low  # A road over a hill is nowhere above the cut.


def stated_sort(node: Node) -> Sort | None:
    recipe = node.get(Recipe)
    words = (*node.tags, recipe.kind) if recipe else node.tags
    return next((sort for word, sort in _BY_WORD.items() if word in words), None) if words else None


def _guessed_sort(store: Store, node: Node, box: Bounds) -> Sort:
    """People leave tags off: a tall box may be a wall by its name, and an imported mesh land by its shape."""
    if node.get(Recipe):
        return Sort.THING
    width, height, depth = extent(box)
    if height >= 2 and node.has_shape and not _WALL_NAMES.isdisjoint(node.name.split("_")):
        thickness = min(store.world.dimensions(node.id)[::2])
        if thickness <= (0.5 if "wall" in node.name else 1.0):
            return Sort.WALL
    shapes = store.shapes(node.id)
    if min(width, depth) >= max(10, 2 * height) and len(shapes) == 1 and store.nodes[shapes[0]].mesh:
        normals = np.abs(PlanMesh.of(store, shapes[0]).normals)
        sloping = normals[:, :2].sum(axis=1) > 0.005 * normals[:, 2]
        if len(normals) > 100 and normals[sloping, 2].sum() / 2 > 0.4 * width * depth:
            return Sort.TERRAIN
    return Sort.THING


def _slab_sort(member: Member, whole: Bounds) -> Sort:
    """What lies under or over most of a building is its floor or roof, tagged or not."""
    (width, _, depth), (all_across, _, all_along) = extent(member.bounds), extent(whole)
    if len(member.shapes) > 1 or width * depth < max(0.6 * all_across * all_along, 20):
        return Sort.THING
    if member.bounds[4] <= member.floor + _SLAB:
        return Sort.FLOOR
    return Sort.ROOF if member.floor + 2 <= member.bounds[1] and whole[1] < member.floor + CUT else Sort.THING


def _ground(drawn: list[tuple[Sort, Member]]) -> float:
    """The floor of a scene that has no rooms: y=0, unless nothing comes near that."""
    if floors := [member.bounds[4] for sort, member in drawn if sort is Sort.FLOOR]:
        return min(floors)
    if any(member.bounds[1] < CUT and centre(member.bounds)[1] > -CUT for _, member in drawn):
        return 0.0
    return min((member.bounds[1] for _, member in drawn), default=0.0)
