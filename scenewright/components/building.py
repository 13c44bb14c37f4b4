"""A floor plan, spread over the rooms, walls and openings that it makes. Points are [x, z] in their node's own axes.

A room is a group, and its floor, walls and openings are its children. What two rooms share belongs to one of them,
and names the other by its `key`, since ids and names change when a building is copied or imported.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

from scenewright.components.recipe import Made, Recipe
from scenewright.core.change import NodeChange
from scenewright.core.component import Component
from scenewright.core.record import copied
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.transform import Matrix

Point = tuple[float, float]
Ring = tuple[Point, ...]

FACE, OTHER_FACE, CORE = "face", "other_face", "core"
"""A wall's parts: what its own room sees, what the other room sees, and the rest."""


@dataclass(frozen=True)
class Building(Component, key="building"):
    """On the group whose children are the rooms of one plan."""

    record_fields = ("rooms",)

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        rooms = []
        for node in (store.nodes[child] for child in sorted(store.children.get(node_id, ()))):
            if plan := node.get(RoomPlan):
                area = ring_area(placed_ring(store.world.matrix(node.id), plan.inner))
                rooms.append({"name": node.name, "area": round(area, 4)})
        return {"rooms": rooms}


@dataclass(frozen=True)
class RoomPlan(Component, key="room"):
    record_fields = ("use", "area", "outline", "level")

    key_number: int
    corners: Ring
    """On the centre lines of its walls, running from +X toward +Z. An edge goes by the corner at which it starts."""
    height: float
    inner: Ring
    level: int = 0
    use: str = ""
    linings: tuple[float, ...] = ()
    """For each edge, how much thicker than usual its wall is on this room's side."""
    open_edges: tuple[int, ...] = ()
    """Those with no wall to the outside."""
    open_to: tuple[int, ...] = ()
    neighbours: tuple[int, ...] = ()
    stairwells: tuple[Ring, ...] = ()
    has_floor: bool = True
    apart: bool = False
    """Whether it was put down across other rooms, and so shares nothing with them."""

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        node = store.nodes[node_id]
        outline = placed_ring(store.world.matrix(node_id), self.inner)
        fields = {"use": self.use or None, "area": round(ring_area(outline), 4)}
        fields |= {"level": self.level} if node.parent and store.nodes[node.parent].get(Building) else {}
        if not node.get(Recipe):
            return fields | {"outline": list(map(list, outline))}
        open_to = (linked_room(store, node_id, key) for key in self.open_to)
        parameters = {
            "size": [round(max(values) - min(values), 6) for values in zip(*self.inner, strict=True)],
            "outline": list(map(list, placed_ring(transform.compose(node.position, node.rotation), self.corners))),
            "height": self.height,
            "level": self.level,
            "use": self.use,
            "open_to": [store.nodes[room].name for room in open_to if room],
        }
        return fields | {"outline": list(map(list, outline)), "parameters": parameters}

    def scaled(self, factor: float) -> Self:
        corners, inner, *stairwells = (_scaled(ring, factor) for ring in (self.corners, self.inner, *self.stairwells))
        lengths: dict[str, Any] = {"height": self.height * factor, "linings": tuple(x * factor for x in self.linings)}
        return replace(self, corners=corners, inner=inner, stairwells=tuple(stairwells), **lengths)

    def mirrored(self) -> Self:
        corners, inner, *stairwells = (
            tuple((-x + 0.0, z) for x, z in (ring[0], *ring[:0:-1]))
            for ring in (self.corners, self.inner, *self.stairwells)
        )
        edges: dict[str, Any] = {
            "linings": self.linings[::-1],
            "open_edges": tuple(len(corners) - 1 - edge for edge in self.open_edges),
        }
        return replace(self, corners=corners, inner=inner, stairwells=tuple(stairwells), **edges)


@dataclass(frozen=True)
class Member(Component):
    """Something that a plan made, and named after the room or building that it belongs to."""

    suffix: str
    """Empty for one that has a name of its own."""

    def name_within(self, owner: str) -> str | None:
        return f"{owner}_{self.suffix}" if self.suffix else None


@dataclass(frozen=True)
class Fabric(Member, key="fabric"):
    """A floor, a roof, or the space that a door keeps clear."""

    bound = True


@dataclass(frozen=True)
class Wall(Member, key="wall"):
    """It runs along its X axis, and +Z points into the room that it belongs to."""

    record_fields = ("rooms",)
    bound = True

    thickness: float
    faces: tuple[tuple[Point, Point], ...] = ()
    other_faces: tuple[tuple[Point, Point], ...] = ()
    other: int | None = None

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        rooms = rooms_beside(store, node_id, self.other)
        fields: dict[str, Any] = {"rooms": [store.nodes[room].name for room in rooms]}
        parts = wall_parts(store, node_id)
        if FACE in parts:  # Its largest part is the core, which nobody in the room sees.
            fields["color"] = store.nodes[parts[FACE]].material.color
            sides = zip(fields["rooms"], (FACE, OTHER_FACE), strict=False)
            colors = {room: store.nodes[parts[side]].material.color for room, side in sides if side in parts}
            fields |= {"face_colors": colors} if len(set(colors.values())) > 1 else {}
        return fields

    def scaled(self, factor: float) -> Self:
        faces: dict[str, Any] = {
            side: tuple(_scaled(face, factor) for face in getattr(self, side)) for side in ("faces", "other_faces")
        }
        return replace(self, thickness=self.thickness * factor, **faces)


@dataclass(frozen=True)
class WallOpening(Member, key="wall_opening"):
    """A door or window, with its wall's axes and its origin in the middle of the hole."""

    record_fields = ("rooms",)

    kind: str
    width: float
    height: float
    offset: float
    other: int | None = None
    hinge: int = 0
    """-1 or 1 for the end of its X axis where the hinges are, and 0 without any."""
    opens_out: bool = False
    """Whether it opens away from the room that it belongs to."""
    joins: bool = False
    """Whether it was made to lead to the other room, and goes when that does."""

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        node = store.nodes[node_id]
        rooms = [store.nodes[room].name for room in rooms_beside(store, node_id, self.other)]
        if not rooms or not (recipe := node.get(Recipe)):
            return {"rooms": rooms}
        place = {"room": rooms[0], "offset": self.offset, "sill": round(node.position[1] - self.height / 2, 6) + 0.0}
        place |= {"to": rooms[1]} if rooms[1:] else {}
        place |= {"opens_into": [*rooms, "outside"][self.opens_out]} if self.hinge else {}
        return {"rooms": rooms, "parameters": copied(recipe.parameters) | place}

    def scaled(self, factor: float) -> Self:
        return replace(self, width=self.width * factor, height=self.height * factor, offset=self.offset * factor)

    def mirrored(self) -> Self:
        return replace(self, hinge=-self.hinge)


def wall_parts(store: Store, wall_id: int) -> dict[str, int]:
    return {made.part: part for part in store.parts.get(wall_id, ()) if (made := store.nodes[part].get(Made))}


def rooms_beside(store: Store, node_id: int, other: int | None) -> list[int]:
    """The room that a wall or an opening belongs to, and then the one behind it."""
    owner = store.nodes[node_id].parent
    if owner is None or not store.nodes[owner].get(RoomPlan):
        return []
    return [owner, *filter(None, [None if other is None else linked_room(store, owner, other)])]


def linked_room(store: Store, room_id: int, key: int) -> int | None:
    """The room beside this one that has `key`. A file that was imported twice repeats keys, so the nearest counts."""
    nodes, room = store.nodes, store.nodes[room_id]
    found = store.derived(_Keys).rooms.get((room.parent, key), set()) - {room_id}
    return min(found, key=lambda one: (math.dist(nodes[one].position, room.position), abs(one - room_id)), default=None)


class _Keys:
    def __init__(self, store: Store) -> None:
        self.rooms: dict[tuple[int | None, int], set[int]] = {}
        self._notice({node.id: (None, node) for node in store.nodes.values() if node.components}, set())
        store.watchers.insert(0, self._notice)

    def _notice(self, change: NodeChange, moved: set[int]) -> None:
        for node_id, (before, after) in change.items():
            if before and before.components and (plan := before.get(RoomPlan)):
                self.rooms[before.parent, plan.key_number].remove(node_id)
            if after and after.components and (plan := after.get(RoomPlan)):
                self.rooms.setdefault((after.parent, plan.key_number), set()).add(node_id)


def placed_point(matrix: Matrix, point: Point) -> Point:
    x, _, z = transform.transform_point(matrix, (point[0], 0.0, point[1]))
    return (round(x, 6) + 0.0, round(z, 6) + 0.0)


def placed_ring(matrix: Matrix, ring: Ring) -> Ring:
    """It still runs from +X toward +Z, also where the matrix mirrors it."""
    placed = tuple(placed_point(matrix, point) for point in ring)
    return placed if ring_area(placed) >= 0 else placed[::-1]


def ring_area(ring: Ring) -> float:
    """Negative for one that runs from +Z toward +X."""
    (x, z), edges = ring[0], pairwise(ring)
    return sum((a[0] - x) * (b[1] - z) - (b[0] - x) * (a[1] - z) for a, b in edges) / 2


def _scaled(ring: Ring, factor: float) -> Ring:
    return tuple((x * factor, z * factor) for x, z in ring)
