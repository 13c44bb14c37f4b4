"""The one model of a scene's rooms. It is derived from the store, and read again only where structure changed."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from scenewright.components.building import RoomPlan
from scenewright.components.exchange import STOREY, Element, Space
from scenewright.core.change import NodeChange
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.bounds import centre
from scenewright.geometry.boxes import between_heights, grown
from scenewright.geometry.boxgrid import BoxGrid
from scenewright.geometry.transform import Vec3
from scenewright.spatial import bodies, stated_rooms, tagged_rooms
from scenewright.spatial.room import SIDES, Face, Opening, Point, Room

__all__ = ["SIDES", "Face", "Opening", "Point", "Room", "Rooms", "rooms_of"]

_TAGS = bodies.STRUCTURE | {bodies.ROOM}
_OPENINGS = frozenset({bodies.DOOR, bodies.WINDOW})
_SIDE_NAME = re.compile(rf"(.+)_wall_({'|'.join(SIDES)})")
_THICKEST_WALL = 1.0
_SUNK = 0.05  # of a room's height: what is this far into the floor is still in the room


def rooms_of(store: Store) -> "Rooms":
    """The scene's rooms, current until the next edit."""
    rooms = store.derived(Rooms)
    rooms.catch_up()
    return rooms


def _read(store: Store, owner: int | None, members: list[int]) -> list[Room]:
    """The rooms that belong to one node, whose children tagged `room` or as structure are `members`.

    Every room enters the model here. It is asked again whenever `owner`, if tagged `room`, or a member changes.
    """
    if owner is not None and (plan := store.nodes[owner].get(RoomPlan)):
        return [] if store.nodes[owner].part else [stated_rooms.read_room(store, owner, plan)]
    # A wall may rise through several storeys, and a floor may be filed under the one below.
    building = [one for storey in _storeys_with(store, owner) for one in store.children.get(storey, ())] or members
    if any(store.nodes[one].get(Space) for one in building):
        from scenewright.spatial import spaces  # It needs shapely, which is slow to import.

        return spaces.read_rooms(store, [one for one in members if store.nodes[one].get(Space)], building)
    return tagged_rooms.read_rooms(store, owner, members)


def _storeys_with(store: Store, node_id: int | None) -> list[int]:
    """For a storey of an imported building, all of its storeys."""

    def is_storey(node: Node | None) -> bool:
        return bool(node and (element := node.get(Element)) and element.ifc_class == STOREY)

    if not is_storey(node := store.nodes.get(node_id or 0)) or node is None:
        return []
    siblings = [node.id] if node.parent is None else sorted(store.children[node.parent])
    return [one for one in siblings if is_storey(store.nodes[one])]


class Rooms:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.by_id: Mapping[int, Room] = {}
        self.openings: Mapping[int, Opening] = {}
        """Those that belong to a room."""
        self._grid = BoxGrid()
        self._bounded: dict[int, list[Room]] = {}
        self._members: dict[int | None, set[int]] = {}
        self._parents: dict[int, int | None] = {}
        self._read: dict[int | None, list[Room]] = {}
        self._tagged_openings: dict[int, Opening] = {}
        self._stale = {node.id for node in store.nodes.values() if node.tags and _is_fabric(node)}
        store.watchers.append(self._notice)

    @property
    def fabric(self) -> Collection[int]:
        """All that is tagged `room` or as structure, whether or not it makes a room."""
        return self._parents.keys()

    def at(self, point: Vec3) -> Room | None:
        """The room that a point is in. Of rooms within rooms, the smallest."""
        x, y, z = point
        nearby = (self.by_id[one] for one, _ in self._grid.meeting((x, y, z, x, y, z)))
        found = [room for room in nearby if room.holds((x, z))]
        return min(found, key=lambda room: (y < room.floor_height, room.area, room.id), default=None)

    def around(self, node_id: int) -> Room | None:
        """The room that an object stands or hangs in, by the middle of its bounds. Structure is in none."""
        if not self.by_id or self._store.owner(node_id) in self._parents:
            return None
        box = self._store.world.bounds(node_id)
        if box is None:
            return self.at(self._store.world.position(node_id))
        x, y, z = centre(box)
        return self.at((x, y, z)) or self.at((x, box[1], z))  # It may be taller than the room.

    def bounded_by(self, node_id: int) -> list[Room]:
        """The rooms that a wall, floor or opening belongs to."""
        return self._bounded.get(node_id, [])

    def about(self, node_id: int) -> list[Room]:
        """The rooms that naming a node refers to: itself, those that it bounds, or the one that it is in."""
        if node_id in self.by_id:
            return [self.by_id[node_id]]
        room = self.around(node_id)
        return [room] if room else self.bounded_by(self._store.owner(node_id))

    def named_side(self, name: str) -> tuple[Room, Face] | None:
        """What a name of the form `<room>_wall_left` stands for. The name is in its stored spelling."""
        match = _SIDE_NAME.fullmatch(name)
        node = self._store.find(match[1]) if match else None
        room = self.by_id.get(node.id) if node else None
        face = room.face_on(match[2]) if room and match else None
        return (room, face) if room and face else None

    def _notice(self, change: NodeChange, moved: set[int]) -> None:
        known, nodes = self._parents, self._store.nodes
        if known:
            self._stale |= known.keys() & moved
        for node_id, (before, after) in change.items():
            if node_id in known or (after is not None and after.tags and _is_fabric(after)):
                self._stale.add(node_id)
            elif node_id in self._members:  # A room may go by the name of any parent.
                self._stale |= self._members[node_id]
            elif known and node_id in moved:
                for node in (before, after):
                    while node is not None and node.part and node.parent is not None and node.id not in known:
                        node = nodes.get(node.parent)
                    if node is not None and node.id in known:
                        self._stale.add(node.id)

    def catch_up(self) -> None:
        if not self._stale:
            return
        store, stale, self._stale = self._store, self._stale, set()
        owners: set[int | None] = set(stale)
        for node_id in stale:
            self._tagged_openings.pop(node_id, None)
            if node_id in self._parents:
                owners.add(parent := self._parents.pop(node_id))
                self._members[parent].remove(node_id)
                if not self._members[parent]:
                    del self._members[parent]
            if (node := store.nodes.get(node_id)) and _is_fabric(node):
                owners.add(node.parent)
                self._parents[node_id] = node.parent
                self._members.setdefault(node.parent, set()).add(node_id)
        owners.update([other for owner in owners for other in stated_rooms.neighbours(store, owner)])
        owners.update([other for owner in owners for other in _storeys_with(store, owner)])
        bounded = (store.nodes.get(room.id) for node_id in stale for room in self.bounded_by(node_id))
        owners.update(node.parent for node in bounded if node and node.get(Space))  # A whole storey may have gone.
        for owner in owners:
            self._read.pop(owner, None)
            is_room = owner in self._parents and bodies.ROOM in store.nodes[owner].tags
            if (is_room or owner in self._members) and (
                rooms := _read(store, owner, sorted(self._members.get(owner, ())))
            ):
                self._read[owner] = rooms
        self._join()

    def _join(self) -> None:
        """Work out what depends on several rooms."""
        found = sorted((room for rooms in self._read.values() for room in rooms), key=lambda room: room.stated)
        rooms = dict(sorted({room.id: room for room in found}.items()))
        self._grid = BoxGrid()
        for room in rooms.values():
            sunk = _SUNK * (room.ceiling_height - room.floor_height)
            self._grid.add(room.id, between_heights(room.bounds, room.floor_height - sunk, room.ceiling_height))
        self._number_storeys(rooms)
        openings = {opening.id: opening for room in rooms.values() for opening in room.openings}
        for node_id in sorted(self._parents.keys() - openings.keys()):
            if not _OPENINGS.isdisjoint(self._store.nodes[node_id].tags) and (opening := self._fitted(node_id, rooms)):
                openings[node_id] = opening
                for one in opening.rooms:
                    rooms[one] = replace(rooms[one], openings=(*rooms[one].openings, opening))
        self.by_id, self.openings, self._bounded = rooms, openings, {}
        for room in rooms.values():
            for member in (*room.walls, *(opening.id for opening in room.openings), *filter(None, [room.floor])):
                self._bounded.setdefault(member, []).append(room)

    def _number_storeys(self, rooms: dict[int, Room]) -> None:
        """A room in no building is one storey above the highest under it, or on the storey of one that it adjoins."""
        lowest = min((room.floor_height for room in rooms.values()), default=0.0)
        for room in sorted(rooms.values(), key=lambda room: room.floor_height):
            if room.building is None and room.floor_height > lowest:
                column = between_heights(grown(room.bounds, _THICKEST_WALL), lowest, room.floor_height)
                storey = max(
                    other.storey + (centre(other.bounds)[1] < room.floor_height)
                    for other in (rooms[one] for one, _ in self._grid.meeting(column))
                )
                rooms[room.id] = replace(room, storey=storey)

    def _fitted(self, node_id: int, rooms: Mapping[int, Room]) -> Opening | None:
        if node_id not in self._tagged_openings:
            self._tagged_openings[node_id] = tagged_rooms.read_opening(self._store, node_id)
        opening = self._tagged_openings[node_id]
        (x, z), y = opening.centre, opening.sill + opening.height / 2
        nearby = sorted(one for one, _ in self._grid.meeting(grown((x, y, z, x, y, z), _THICKEST_WALL)))
        faces = {one: face for one in nearby if (face := tagged_rooms.face_with(rooms[one], opening))}
        if not faces:
            return None
        first, *_ = joined = tuple(faces)[:2]
        sill = round(opening.sill - rooms[first].floor_height, 9) + 0.0
        return replace(opening, rooms=joined, sill=sill, wall=faces[first].wall)


def _is_fabric(node: Node) -> bool:
    return not _TAGS.isdisjoint(node.tags)
