"""Names such as `bedroom_wall_left`, which mean one room's side of a wall that it may share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scenewright.components.building import FACE, OTHER_FACE, RoomPlan, Wall, rooms_beside, wall_parts
from scenewright.core import names, update
from scenewright.core.store import Store
from scenewright.query.select import targets_named
from scenewright.spatial.rooms import Room, rooms_of


def walls_called(store: Store, name: str) -> list[int]:
    """The walls that a name or pattern means besides those that bear it."""
    return [wall for _, wall in _sides_called(store, name)]


def _sides_called(store: Store, name: str) -> Iterator[tuple[Room, int]]:
    if "wall" not in name.lower():
        return
    rooms = rooms_of(store)
    if not names.is_pattern(name):
        if side := rooms.named_side(names.lookup_key(name)):
            yield side[0], side[1].wall
        return
    matches = names.matcher(name)
    for room in (one for one in rooms.by_id.values() if one.stated):
        yield from ((room, face.wall) for face in room.faces if matches(f"{room.name}_wall_{room.side_of(face)}"))


def surfaces_meant(store: Store, ids: Sequence[int], name: str | None, where: Mapping[str, Any] | None) -> list[int]:
    """What paint reaches. Where a wall was chosen by way of a room, that is only the face which the room sees."""
    if not any(node.get(Wall) or node.get(RoomPlan) for node in map(store.nodes.__getitem__, ids)):
        return update.reached_by_paint(store, ids)
    rooms, seen_from = rooms_of(store), dict[int, set[int]]()
    whole = [one for one in ids if one in rooms.by_id and store.nodes[one].get(RoomPlan)]
    sides = [(room.id, wall) for room, wall in _sides_called(store, name or "")]
    if where and where.get("room") is not None:
        chosen = (rooms.by_id.get(one) for one in targets_named(store, where["room"], "where.room"))
        sides = [(room.id, wall) for room in filter(None, chosen) for wall in room.walls]
    borrowed = [(room, wall) for room in whole for wall in rooms.by_id[room].walls]
    for room, wall in (*sides, *borrowed):
        seen_from.setdefault(wall, set()).add(room)
    if name and not names.is_pattern(name) and "_wall_" in names.lookup_key(name):  # Such as hall_wall_left_2.
        seen_from = {one: {store.nodes[one].parent or 0} for one in ids} | seen_from
    reached = dict.fromkeys(update.reached_by_paint(store, [*ids, *(wall for _, wall in borrowed)]))
    for wall_id, viewers in seen_from.items():
        shared, parts = store.nodes[wall_id].get(Wall), wall_parts(store, wall_id)
        if shared and FACE in parts:
            faces = zip(rooms_beside(store, wall_id, shared.other), (FACE, OTHER_FACE), strict=False)
            for key in parts.keys() - {key for room, key in faces if room in viewers}:
                reached.pop(parts[key], None)
    return list(reached)
