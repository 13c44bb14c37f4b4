"""Turning many matches into a small answer: sorting, pages, chosen fields and counts by value."""

import base64
import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import orjson

from scenewright.core.component import Component
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.record import (
    FIELDS,
    OPTIONAL_FIELDS,
    main_material,
    property_keys,
    property_reader,
    record,
    stored_key,
)
from scenewright.core.store import Store

_COORDINATES = ("x", "y", "z")
_SIDES = ("width", "height", "depth")
_MOST_GROUPS = 200
_PAGE_BYTES = 20_000  # Leaves room in a reply for the message and the totals.


def field_reader(store: Store, field: str, label: str) -> Callable[[int], Any]:
    """Reads a record's field, a coordinate, a side or a property by node id."""
    nodes, world = store.nodes, store.world
    if field in ("id", "name", "primitive", "tags", "tag"):
        attribute = "tags" if field == "tag" else field
        return lambda node_id: getattr(nodes[node_id], attribute)
    if field in ("color", "roughness", "metallic", "opacity", "emissive"):
        return lambda node_id: getattr(main_material(store, node_id), field)
    if field == "parent":
        return lambda node_id: None if (parent := nodes[node_id].parent) is None else nodes[parent].name
    if field == "size":
        return lambda node_id: round(max(world.dimensions(node_id)), 6)
    if field in FIELDS:
        return lambda node_id: record(store, node_id).get(field, OPTIONAL_FIELDS.get(field))
    if key := stored_key(store, field.removeprefix("properties.").removeprefix("state.")):
        return property_reader(store, key)
    carriers = [one for one in Component.types.values() if field.partition(".")[0] in one.record_fields]
    if carriers:
        return lambda node_id: _carried(store, node_id, carriers, field)
    if field in _COORDINATES:
        return lambda node_id: round(world.position(node_id)[_COORDINATES.index(field)], 6)
    if field in _SIDES:
        return lambda node_id: round(world.dimensions(node_id)[_SIDES.index(field)], 6)
    carried = dict.fromkeys(name for one in Component.types.values() for name in one.record_fields)
    known = [*FIELDS, *carried, *_COORDINATES, *_SIDES, *property_keys(store)[:1000]]
    hint = did_you_mean(field, known) or f" Choose from {', '.join(known[:60])}."
    raise SceneError(f"{label}: {shown(field)} is neither a field nor a property of any object.{hint}")


def _carried(store: Store, node_id: int, carriers: list[type[Component]], field: str) -> Any:
    """A field that a component gives, or a key within one, as in `parameters.width`."""
    name, _, key = field.partition(".")
    for component in filter(None, map(store.nodes[node_id].get, carriers)):
        if (value := component.describe(store, node_id).get(name)) is not None:
            return value.get(key) if key and isinstance(value, dict) else value
    return None


def groups(store: Store, ids: Sequence[int], field: str) -> dict[str, Any]:
    """How many objects have each value, commonest first. An object counts once for each of its tags."""
    values = map(field_reader(store, field, "group_by"), ids)
    if field in ("tag", "tags"):
        values = (tag for tags in values for tag in tags or (None,))  # type: ignore[assignment]
    counts = Counter("(none)" if value is None else _spelled(value) for value in values)
    return {"groups": dict(counts.most_common(_MOST_GROUPS)), "group_count": len(counts)}


def _spelled(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def page(
    store: Store, ids: Sequence[int], limit: int, cursor: str | None, sort_by: str | None, fields: Sequence[str] | None
) -> dict[str, Any]:
    """One page of records. A cursor holds the last sort key, not an offset, so edits between pages skip nothing."""
    after = _read_cursor(cursor, sort_by) if cursor else None
    if sort_by:
        keys = _sorted_keys(store, ids, sort_by, after)
        rest = [(abs(key[2]), key) for key in keys[: limit + 1]]
    else:
        start = bisect.bisect_right(ids, after[2]) if after else 0
        rest = [(node_id, (0, 0, node_id)) for node_id in ids[start : start + limit + 1]]
    describe = _describer(store, fields)
    objects: list[dict[str, Any]] = []
    room = _PAGE_BYTES
    for node_id, _ in rest[:limit]:
        described = describe(node_id)
        room -= len(orjson.dumps(described))
        if objects and room < 0:
            break
        objects.append(described)
    more = bool(objects) and len(objects) < len(rest)
    return {"objects": objects, "next_cursor": _write_cursor(rest[len(objects) - 1][1], sort_by) if more else None}


_Key = tuple[int, Any, int]


def _sorted_keys(store: Store, ids: Sequence[int], sort_by: str, after: _Key | None) -> list[_Key]:
    """Numbers, then text, then objects without the value. Ties go by id in both directions."""
    read = field_reader(store, sort_by.removeprefix("-"), "sort_by")
    sign = -1 if sort_by.startswith("-") else 1

    def key(node_id: int) -> _Key:
        value = read(node_id)
        if value is None:
            return (2 * sign, 0, node_id * sign)
        if isinstance(value, int | float):
            return (0, value, node_id * sign)
        return (sign, _spelled(value)[:200], node_id * sign)

    keys = [key(node_id) for node_id in ids]
    if after:
        keys = [key for key in keys if (key > after if sign > 0 else key < after)]
    return sorted(keys, reverse=sign < 0)


def _write_cursor(key: _Key, sort_by: str | None) -> str:
    return base64.urlsafe_b64encode(orjson.dumps([sort_by or "", *key])).decode().rstrip("=")


def _read_cursor(cursor: str, sort_by: str | None) -> _Key:
    try:
        order, rank, value, node_id = orjson.loads(base64.urlsafe_b64decode(cursor + "=="))
        if order == (sort_by or "") and isinstance(value, str if abs(rank) == 1 else int | float):
            return (int(rank), value, int(node_id))
    except (ValueError, TypeError):
        pass
    raise SceneError("cursor must be the next_cursor of the previous page, with the same sort_by. Omit it to start.")


def _describer(store: Store, fields: Sequence[str] | None) -> Callable[[int], dict[str, Any]]:
    if not fields:
        return lambda node_id: record(store, node_id)
    readers = {field: field_reader(store, field, "fields") for field in fields if field not in FIELDS}

    def describe(node_id: int) -> dict[str, Any]:
        whole = OPTIONAL_FIELDS | record(store, node_id)
        return {field: readers[field](node_id) if field in readers else whole[field] for field in ("name", *fields)}

    return describe
