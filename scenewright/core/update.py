"""Edits that leave an object where it is: its material, name, place in the hierarchy, tags, properties and flags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from io import BytesIO
from typing import Any

from PIL import Image

from scenewright.core import names, values
from scenewright.core.color import parse_color, parse_translucent
from scenewright.core.errors import SceneError, shown
from scenewright.core.material import Material
from scenewright.core.node import EMPTY
from scenewright.core.store import Store


def material_fields(
    color: str | None = None,
    roughness: float | None = None,
    metallic: float | None = None,
    opacity: float | None = None,
    emissive: str | None = None,
) -> dict[str, Any]:
    """The given values, checked and in their stored form."""
    if color is not None and opacity is None:
        opacity = parse_translucent(color)[1]
    colors = {"color": color, "emissive": emissive}
    fractions = {"roughness": roughness, "metallic": metallic, "opacity": opacity}
    return {
        **{label: parse_color(value, label) for label, value in colors.items() if value is not None},
        **{label: values.fraction(value, label) for label, value in fractions.items() if value is not None},
    }


def painted(material: Material, fields: Mapping[str, Any]) -> Material:
    material = replace(material, **fields)
    if "opacity" in fields and material.opacity < 1:
        return replace(material, alpha_mode="blend")
    if "opacity" in fields and not _has_holes(material):
        return replace(material, alpha_mode="opaque")
    return material


def _has_holes(material: Material) -> bool:
    """Whether its texture has see-through areas of its own, as leaves do."""
    if (texture := material.texture("color")) is None:
        return False
    return Image.open(BytesIO(texture.image.data)).convert("RGBA").getchannel("A").getextrema() != (255, 255)


def reached_by_paint(store: Store, ids: Iterable[int]) -> list[int]:
    """Objects and their parts. A group without parts passes paint on to all below it."""
    reached: dict[int, None] = {}
    for node_id in ids:
        only_gathers = store.nodes[node_id].primitive == "group" and node_id not in store.parts
        reached.update(dict.fromkeys(store.subtree(node_id) if only_gathers else store.with_parts(node_id)))
    return list(reached)


def paint(store: Store, ids: Iterable[int], fields: Mapping[str, Any]) -> None:
    store.check_unlocked(reached := reached_by_paint(store, ids))
    repaint = cache(lambda material: painted(material, fields))  # So that nodes that shared a material still do.
    nodes = (store.nodes[node_id] for node_id in reached)
    store.put([replace(node, material=repaint(node.material)) for node in nodes])


def rename(store: Store, ids: Sequence[int], new_name: str) -> None:
    """Several objects get `new_name`, `new_name_2` and so on."""
    wanted = names.new_name(new_name, "new_name")
    for node_id in ids:
        if store.nodes[node_id].name != wanted:
            store.put([replace(store.nodes[node_id], name=store.claim_name(wanted))])


def set_part(store: Store, ids: Sequence[int], part: bool) -> None:
    nodes = [store.nodes[node_id] for node_id in ids]
    if part:
        if loose := next((node for node in nodes if node.parent is None), None):
            raise SceneError(f"part needs a parent: say which object {loose.name!r} is a part of.")
        store.check_unlocked({node.parent for node in nodes if node.parent is not None})
    store.put([replace(node, part=part) for node in nodes])


def retag(store: Store, ids: Sequence[int], add: Iterable[str], remove: Iterable[str]) -> None:
    added, removed = values.tags(add, "add_tags"), values.tags(remove, "remove_tags")
    combine = cache(lambda tags: values.tags([tag for tag in (*tags, *added) if tag not in removed]))
    store.put([replace(node := store.nodes[node_id], tags=combine(node.tags)) for node_id in ids])


def merge_properties(store: Store, ids: Sequence[int], properties: Mapping[str, Any]) -> None:
    """A value of None removes its key."""
    if not isinstance(properties, Mapping):
        raise SceneError(f"properties must be an object, not {shown(properties)}.")
    nodes = (store.nodes[node_id] for node_id in ids)
    store.put(
        [replace(node, properties=values.properties({**node.properties, **properties}) or EMPTY) for node in nodes]
    )


def set_flag(store: Store, ids: Sequence[int], flag: str, value: object) -> None:
    if not isinstance(value, bool):
        raise SceneError(f"{flag} must be true or false, not {shown(value)}.")
    change: dict[str, Any] = {flag: value}
    store.put([replace(store.nodes[node_id], **change) for node_id in ids])


def delete(store: Store, ids: Iterable[int]) -> None:
    doomed = [member for top in store.outermost(ids) for member in store.subtree(top)]
    store.check_unlocked(doomed)
    store.remove(doomed)
