"""What a caller is told about an object: everything in world space, and only what is not the default."""

from collections.abc import Callable
from typing import Any

from scenewright.core import names
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.core.store import Store
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.transform import ONE, tidy

OPTIONAL_FIELDS: dict[str, Any] = {
    "scale": list(ONE),
    "metallic": DEFAULT_MATERIAL.metallic,
    "opacity": DEFAULT_MATERIAL.opacity,
    "emissive": DEFAULT_MATERIAL.emissive,
    "finish": "",
    "tile_size": 0.0,
    "parent": None,
    "part": False,
    "children": 0,
    "tags": [],
    "properties": {},
    "visible": True,
    "locked": False,
    "state": {},
    "missing_assets": [],
    "state_age": None,
    "state_stale": None,
    "state_ages": {},
    "stale_fields": [],
    "commands": {},
    "last_request": None,
}
"""The fields that a record leaves out while they have these values."""

FIELDS = (
    *("id", "name", "primitive", "position", "rotation", "dimensions", "size", "bounds", "color", "roughness"),
    *OPTIONAL_FIELDS,
)


def copied(value: Any) -> Any:
    """A deep copy of a JSON value, in a fraction of `copy.deepcopy`'s time."""
    if type(value) is dict:
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if type(value) is list else value


def main_material(store: Store, node_id: int) -> Material:
    """The material of an object's largest part, by the surface of its box. Parts marked as main come first."""
    if node_id not in store.parts:
        return store.nodes[node_id].material

    def surface(shape: int) -> float:
        width, height, depth = store.world.own_dimensions(shape)
        return width * height + height * depth + depth * width

    shapes = store.shapes(node_id)
    main = [shape for shape in shapes if any(one.marks_main_part for one in store.nodes[shape].components)]
    return store.nodes[max(main or shapes, key=surface, default=node_id)].material


def bounds_record(bounds: Bounds | None) -> dict[str, list[float]] | None:
    return None if bounds is None else {"min": list(tidy(bounds[:3])), "max": list(tidy(bounds[3:]))}


def record(store: Store, node_id: int) -> dict[str, Any]:
    node, world = store.nodes[node_id], store.world
    material = main_material(store, node_id)
    dimensions = tidy(world.dimensions(node_id))
    live = store.live.get(node_id)
    optional = {
        "scale": list(node.scale),
        "metallic": material.metallic,
        "opacity": material.opacity,
        "emissive": material.emissive,
        "finish": material.finish,
        "tile_size": material.tile_size,
        "parent": None if node.parent is None else store.nodes[node.parent].name,
        "part": node.part,
        "children": len(store.children.get(node_id, ())),
        "tags": list(node.tags),
        "properties": copied(dict(node.properties)),
        "visible": node.visible,
        "locked": node.locked,
        "state": copied(dict(live.state)) if live else {},
    }
    described = {
        "id": names.format_id(node_id),
        "name": node.name,
        "primitive": node.primitive,
        "position": list(tidy(world.position(node_id))),
        "rotation": list(world.rotation(node_id)),
        "dimensions": list(dimensions),
        "size": max(dimensions),
        "bounds": bounds_record(world.bounds(node_id)),
        "color": material.color,
        "roughness": material.roughness,
        **{field: value for field, value in optional.items() if value != OPTIONAL_FIELDS[field]},
    }
    for component in node.components:
        described.update(component.describe(store, node_id))
    for annotate in store.annotators:
        described.update(annotate(node))
    return described


def property_keys(store: Store) -> list[str]:
    """Every key that some object's properties or live state has."""
    holders = (*(node.properties for node in store.nodes.values()), *(live.state for live in store.live.values()))
    return sorted(set().union(*holders))


def stored_key(store: Store, key: str) -> str | None:
    """`key` as the scene spells it, perhaps in another case, or None if no object has it."""
    if any(key in node.properties for node in store.nodes.values()):
        return key
    keys = property_keys(store)
    return key if key in keys else next((known for known in keys if known.casefold() == key.casefold()), None)


def property_reader(store: Store, key: str) -> Callable[[int], Any]:
    """Reads one property, or None, by node id. Live state wins over what is stored."""
    nodes, live = store.nodes, store.live
    if not live:
        return lambda node_id: nodes[node_id].properties.get(key)

    def read(node_id: int) -> Any:
        if node_id in live and key in live[node_id].state:
            return live[node_id].state[key]
        return nodes[node_id].properties.get(key)

    return read
