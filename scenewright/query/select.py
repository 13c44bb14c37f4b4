"""Choosing objects by pattern and by the `where` filters that need no geometry."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from scenewright.components import Recipe
from scenewright.core import color, names
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.node import ALL_PRIMITIVES
from scenewright.core.record import main_material, property_keys, property_reader, stored_key
from scenewright.core.store import Store

Where = Mapping[str, Any]

FILTERS = (
    "color",
    "primitive",
    "kind",
    "tag",
    "not_tag",
    "under",
    "property",
    "near",
    "within",
    "on",
    "inside",
    "room",
    "box",
    "plane",
)
_OPERATORS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def matching(store: Store, pattern: str, parts: bool = False) -> list[int]:
    """The ids, in order, that a pattern, name or id stands for. Parts count only with `parts` or by id."""
    nodes = store.nodes
    if not names.is_pattern(pattern):
        node = store.find(pattern, "pattern")
        by_id = names.parse_id(names.lookup_key(pattern)) is not None
        return [node.id] if node and (parts or by_id or not node.part) else []
    if pattern == "*":
        ids = sorted(nodes)
    else:
        matches = names.matcher(pattern)
        ids = [node_id for name, node_id in store.ids_by_name.items() if matches(name)]
        ids = sorted({*ids, *others} if (others := Store.also_called(store, pattern)) else ids)
    return ids if parts or not store.parts else [node_id for node_id in ids if not nodes[node_id].part]


def targets_named(store: Store, name: object, label: str) -> list[int]:
    """What a filter's name or pattern stands for. Nothing is an error, or a mistyped name would just find nothing."""
    if not (isinstance(name, str) and names.is_pattern(name)):
        return [store.require(name, label).id]
    ids = matching(store, name) or matching(store, name, parts=True)
    if not ids:
        raise SceneError(
            f"Nothing matches {shown(name)} ({label}).{store.nearest(names.lookup_key(name))}", "not_found"
        )
    return ids


def filtered(store: Store, ids: list[int], where: Where) -> list[int]:
    """Those of `ids` that pass. The spatial filters are left to `spatial.filters`."""
    for key in where:
        if key not in FILTERS:
            hint = did_you_mean(str(key), FILTERS) or f" The filters are {', '.join(FILTERS)}."
            raise SceneError(f"where has no filter {shown(key)}.{hint}")
    nodes = store.nodes
    if (tag := where.get("tag")) is not None:
        ids = [node_id for node_id in ids if tag in nodes[node_id].tags]
    if (tag := where.get("not_tag")) is not None:
        ids = [node_id for node_id in ids if tag not in nodes[node_id].tags]
    if where.get("primitive") is not None:
        primitive = _primitive(where["primitive"])
        ids = [node_id for node_id in ids if nodes[node_id].primitive == primitive]
    if where.get("kind") is not None:
        text = where["kind"]
        is_kind = names.matcher(text) if names.is_pattern(text) else names.lookup_key(text, "where.kind").__eq__
        ids = [node_id for node_id in ids if (recipe := nodes[node_id].get(Recipe)) and is_kind(recipe.kind)]
    if where.get("under") is not None:
        tops = store.outermost(targets_named(store, where["under"], "where.under"))
        below = {member for top in tops for member in store.subtree(top)[1:]}
        ids = [node_id for node_id in ids if node_id in below]
    for condition in where.get("property") or ():
        passes = _comparison(condition)
        read = property_reader(store, stored_key(store, condition["key"]) or condition["key"])
        ids = [node_id for node_id in ids if (value := read(node_id)) is not None and passes(value)]
    if where.get("color") is not None:
        ids = _colored(store, ids, where["color"])
    return ids


def unknown_property(store: Store, where: Where) -> str:
    """A sentence about a property in `where` that no object has, so that an empty answer is not taken for a no."""
    for condition in where.get("property") or ():
        if stored_key(store, key := condition["key"]) is None:
            keys = property_keys(store)
            hint = did_you_mean(key, keys[:1000]) or f" The properties are: {listed(keys, 20) or 'none yet'}."
            return f" No object has the property {shown(key)}.{hint}"
    return ""


def _primitive(value: object) -> str:
    kind = str(value).strip().lower()
    if kind != "box" and kind not in ALL_PRIMITIVES:
        raise SceneError(f"where.primitive {shown(value)} is unknown. Choose from {', '.join(sorted(ALL_PRIMITIVES))}.")
    return "cube" if kind == "box" else kind


def _colored(store: Store, ids: list[int], value: str) -> list[int]:
    wanted = color.parse_color(value, "where.color")
    key: Callable[[str], str] = color.family if color.is_color_word(value) else str
    wanted, nodes, parts = key(wanted), store.nodes, store.parts
    return [
        node_id
        for node_id in ids
        if (
            key(main_material(store, node_id).color) == wanted
            if node_id in parts
            else key((node := nodes[node_id]).material.color) == wanted and node.has_shape
        )
    ]


def _comparison(condition: object) -> Callable[[Any], bool]:
    """A test of a stored value. Clients send the wanted value as text, so it is read as whatever the stored one is."""
    if not isinstance(condition, Mapping) or not isinstance(condition.get("key"), str) or "value" not in condition:
        raise SceneError('where.property must be a list such as [{"key": "temp", "op": "gt", "value": 30}].')
    op, wanted = condition.get("op", "eq"), condition["value"]
    if op not in _OPERATORS:
        raise SceneError(f"where.property: op {shown(op)} is unknown. Choose from {', '.join(_OPERATORS)}.")
    compare, ordering = _OPERATORS[op], op not in ("eq", "ne")
    wanted_text = str(wanted).lower() if isinstance(wanted, bool) else str(wanted)
    as_number = _number(wanted_text)

    def passes(value: Any) -> bool:
        kind = type(value)
        if kind is float or kind is int:
            return op == "ne" if as_number is None else compare(value, as_number)  # type: ignore[no-any-return]
        if kind is str:
            if ordering and as_number is not None:
                return (stored := _number(value)) is not None and compare(stored, as_number)
            return bool(compare(value, wanted_text))
        if kind is bool:
            return not ordering and compare(str(value).lower(), wanted_text.lower())
        return not ordering and compare(value, wanted)

    return passes


def _number(text: str) -> float | None:
    for parse in (int, float):  # A long serial number would lose digits as a float.
        try:
            return parse(text)
        except ValueError:
            continue
    return None
