"""The `where` filters that need geometry."""

import math
from collections.abc import Mapping
from typing import Any

from scenewright.core import limits, values
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import KEEP_CLEAR
from scenewright.core.store import Store
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import box_distance, encloses
from scenewright.geometry.tolerances import NOISE, PENETRATION, TOUCHING
from scenewright.geometry.transform import Vec3, dot, unit
from scenewright.spatial import balance, bodies

_DEFAULT_WITHIN = 1.0


def narrow(store: Store, ids: list[int], where: Mapping[str, Any]) -> list[int]:
    """Those of `ids` that pass `near`, `on`, `inside`, `box` and `plane`, in order. Other keys are ignored."""
    given = {key: value for key, value in where.items() if value is not None}
    within = values.number(given.get("within", _DEFAULT_WITHIN), "where.within", 0, limits.MAX_COORDINATE) + NOISE
    if "within" in given and "near" not in given and "plane" not in given:
        raise SceneError("where.within is a distance from something: give where.near or where.plane too.")
    if "box" in given:
        first, second = _two_triples(given["box"], "where.box", "[x0, y0, z0, x1, y1, z1]")
        (x0, x1), (y0, y1), (z0, z1) = map(sorted, zip(first, second, strict=True))
        ids = [one for one in ids if encloses((x0, y0, z0, x1, y1, z1), _bounds(store, one), 1e-6)]
    if "inside" in given:
        target, ids = _target(store, ids, given["inside"], "where.inside")
        outer = _bounds(store, target)
        ids = [one for one in ids if encloses(outer, _bounds(store, one), PENETRATION)]
    if "plane" in given:
        ids = _near_plane(store, ids, given["plane"], within)
    if "on" in given:
        target, ids = _target(store, ids, given["on"], "where.on")
        support = bodies.shape_of(store, target)
        ids = _roughly_within(store, ids, support.bounds, TOUCHING)
        ids = [one for one in ids if _is_object(store, one) and balance.rests_on(bodies.shape_of(store, one), support)]
    if "near" in given:
        target, ids = _target(store, ids, given["near"], "where.near")
        shape = bodies.shape_of(store, target)
        ids = _roughly_within(store, ids, shape.bounds, within)
        ids = [one for one in ids if not _only_gathers(store, one)]
        ids = [one for one in ids if bodies.shape_of(store, one).is_within(within, shape)]
    return ids


def _target(store: Store, ids: list[int], name: object, label: str) -> tuple[int, list[int]]:
    """The object named, and `ids` without it, its parts, and what it is a part or a member of."""
    target = store.require(name, label).id
    owner = store.owner(target)
    itself = {owner, *store.with_parts(target)}
    itself.update(above for above in store.ancestors(owner) if store.nodes[above].primitive == "group")
    return target, [one for one in ids if one not in itself]


def _is_object(store: Store, node_id: int) -> bool:
    return KEEP_CLEAR not in store.nodes[node_id].tags and bool(bodies.body_shapes(store, node_id))


def _only_gathers(store: Store, node_id: int) -> bool:
    """A group's members are found themselves. Were it found too, an edit would reach its distant members."""
    return node_id in store.children and not bodies.body_shapes(store, node_id)


def _bounds(store: Store, node_id: int) -> Bounds:
    return store.world.bounds(node_id) or (*(position := store.world.position(node_id)), *position)


def _roughly_within(store: Store, ids: list[int], box: Bounds, reach: float) -> list[int]:
    return [one for one in ids if box_distance(box, _bounds(store, one)) <= reach]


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
