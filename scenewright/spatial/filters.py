"""The `where` filters that need geometry."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from scenewright import progress
from scenewright.core import limits, values
from scenewright.core.errors import SceneError, listed, shown
from scenewright.core.node import KEEP_CLEAR
from scenewright.core.store import Store
from scenewright.geometry.bounds import Bounds, centre, union
from scenewright.geometry.boxes import as_table, box_distances, encloses
from scenewright.geometry.tolerances import NOISE, PENETRATION, TOUCHING
from scenewright.geometry.transform import Vec3, dot, unit
from scenewright.query.select import targets_named
from scenewright.spatial import balance, bodies, terrain, zones
from scenewright.spatial.rooms import rooms_of

_DEFAULT_WITHIN = 1.0

Nearby = Callable[[Bounds, float], list[int]]
"""Gives the candidates whose bounds come within a distance of a box."""


def narrow(store: Store, ids: list[int], where: Mapping[str, Any]) -> list[int]:
    """Those of `ids` that pass `near`, `on`, `inside`, `room`, `box` and `plane`, in order. Other keys are ignored."""
    given = {key: value for key, value in where.items() if value is not None}
    within = values.number(given.get("within", _DEFAULT_WITHIN), "where.within", 0, limits.MAX_COORDINATE) + NOISE
    if "within" in given and "near" not in given and "plane" not in given:
        raise SceneError("where.within is a distance from something: give where.near or where.plane too.")
    if "box" in given:
        first, second = _two_triples(given["box"], "where.box", "[x0, y0, z0, x1, y1, z1]")
        (x0, x1), (y0, y1), (z0, z1) = map(sorted, zip(first, second, strict=True))
        ids = [one for one in ids if encloses((x0, y0, z0, x1, y1, z1), _bounds(store, one), 1e-6)]
    if "room" in given:
        ids = _of_rooms(store, ids, given["room"])
    if "inside" in given:
        ids = _for_any(store, ids, given["inside"], "where.inside", _inside)
    if "plane" in given:
        ids = _near_plane(store, ids, given["plane"], within)
    if "on" in given:
        ids = _for_any(store, ids, given["on"], "where.on", _on)
    if "near" in given:
        ids = _for_any(store, ids, given["near"], "where.near", partial(_near, within))
    return ids


def _of_rooms(store: Store, ids: list[int], name: object) -> list[int]:
    """What stands in one of these rooms, or bounds one."""
    rooms = rooms_of(store)
    wanted = rooms.by_id.keys() & targets_named(store, name, "where.room")
    if not wanted:
        known = listed([room.name for room in rooms.by_id.values()], 20) or "none yet"
        raise SceneError(f"where.room: {shown(name)} is not a room. The rooms are: {known}.")
    objects = (one for one in ids if one not in rooms.by_id and KEEP_CLEAR not in store.nodes[one].tags)
    holders = {above for room in wanted for above in store.ancestors(room)}
    return [one for one in objects if one not in holders and any(room.id in wanted for room in rooms.about(one))]


def _for_any(
    store: Store, ids: list[int], name: object, label: str, passing: Callable[[Store, int, Nearby], Iterable[int]]
) -> list[int]:
    """Those that pass for one of the objects that a name or pattern stands for."""
    targets = targets_named(store, name, label)
    table = as_table([_bounds(store, one) for one in ids])
    found: set[int] = set()
    for target in progress.each(targets, "Searching"):
        owner = store.owner(target)
        itself = {owner, *store.with_parts(target)}
        itself.update(above for above in store.ancestors(owner) if store.nodes[above].primitive == "group")

        def nearby(box: Bounds, reach: float, itself: set[int] = itself) -> list[int]:
            places = np.flatnonzero(box_distances(table, np.array(box)[:, None]) <= reach).tolist()
            return [one for place in places if (one := ids[place]) not in itself and one not in found]

        found.update(passing(store, target, nearby))
    return [one for one in ids if one in found]


def _inside(store: Store, target: int, nearby: Nearby) -> list[int]:
    if zone := zones.zone_as_room(store, target):
        return zones.standing_in(store, zone, nearby(zone.bounds, PENETRATION))
    outer, rooms = _bounds(store, target), rooms_of(store)
    room = rooms.by_id.get(target)
    if room is None:
        return [one for one in nearby(outer, PENETRATION) if encloses(outer, _bounds(store, one), PENETRATION)]
    outer = union([outer, room.bounds]) or outer
    enclosed = (one for one in nearby(outer, PENETRATION) if encloses(outer, _bounds(store, one), PENETRATION))
    own = set(store.subtree(target))
    return [one for one in enclosed if one in own or room.holds(centre(_bounds(store, one))[::2])]


def _on(store: Store, target: int, nearby: Nearby) -> list[int]:
    support = bodies.shape_of(store, target)
    objects = (one for one in nearby(support.bounds, TOUCHING) if _is_object(store, one))
    is_terrain = terrain.is_terrain(store.nodes[target])

    def rests(one: int) -> bool:
        shape = bodies.shape_of(store, one)
        stance = terrain.stance(store.nodes[one], shape, support) if is_terrain else None
        return stance.touches if stance else balance.rests_on(shape, support)

    return list(filter(rests, objects))


def _near(within: float, store: Store, target: int, nearby: Nearby) -> list[int]:
    shape = bodies.shape_of(store, target)
    objects = (one for one in nearby(shape.bounds, within) if not _only_gathers(store, one))
    return [one for one in objects if bodies.shape_of(store, one).is_within(within, shape)]


def _is_object(store: Store, node_id: int) -> bool:
    return KEEP_CLEAR not in store.nodes[node_id].tags and bool(bodies.body_shapes(store, node_id))


def _only_gathers(store: Store, node_id: int) -> bool:
    """A group's members are found themselves. Were it found too, an edit would reach its distant members."""
    return node_id in store.children and not bodies.body_shapes(store, node_id)


def _bounds(store: Store, node_id: int) -> Bounds:
    return store.world.bounds(node_id) or (*(position := store.world.position(node_id)), *position)


def _near_plane(store: Store, ids: list[int], plane: object, within: float) -> list[int]:
    point, normal = _two_triples(plane, "where.plane", "[px, py, pz, nx, ny, nz]")
    if math.hypot(*normal) < 1e-12:
        raise SceneError("where.plane: the normal, its last three numbers, must not be zero. [0, 1, 0] is level.")
    x, y, z = normal = unit(normal)
    offset = dot(point, normal)

    def passes(node_id: int) -> bool:
        x0, y0, z0, x1, y1, z1 = _bounds(store, node_id)
        middle = abs((x * (x0 + x1) + y * (y0 + y1) + z * (z0 + z1)) / 2 - offset)
        reach = (abs(x) * (x1 - x0) + abs(y) * (y1 - y0) + abs(z) * (z1 - z0)) / 2
        if middle - reach > within or middle + reach <= within:
            return middle <= within
        spans = (piece.span(normal) for piece in bodies.shape_of(store, node_id).pieces)
        return any(low - within <= offset <= high + within for low, high in spans)

    return list(filter(passes, ids))


def _two_triples(value: object, label: str, form: str) -> tuple[Vec3, Vec3]:
    if not isinstance(value, list | tuple) or len(value) != 6:
        raise SceneError(f"{label} must be six numbers, {form}, not {shown(value)}.")
    return values.point(value[:3], label), values.point(value[3:], label)
