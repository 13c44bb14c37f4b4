"""One node as one JSON object, as scene files and the commit log hold it. docs/storage.md describes the keys."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

import orjson

from scenewright.components import read_components
from scenewright.core import limits, names, values
from scenewright.core.component import Component
from scenewright.core.create import primitive_dimensions
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.material import DEFAULT_MATERIAL, Image, Material, Texture
from scenewright.core.node import ALL_PRIMITIVES, EMPTY, MESH_PRIMITIVES, SHAPELESS_PRIMITIVES, Node
from scenewright.core.update import material_fields
from scenewright.formats.assets import Assets
from scenewright.formats.quick_node import quick_node
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ONE, ZERO

Entry = dict[str, Any]

_PLAIN_MATERIAL = ("color", "roughness", "metallic", "opacity", "emissive")
_FURTHER_MATERIAL = tuple(spec.name for spec in fields(Material) if spec.name not in (*_PLAIN_MATERIAL, "textures"))
KEYS = frozenset({*(spec.name for spec in fields(Node)), *_PLAIN_MATERIAL, "size", "details"} - {"components"})
_MAX_ID = 2**53
_values_of = attrgetter(*(spec.name for spec in fields(Material)))


def encode(node: Node, assets: Assets) -> bytes:
    """Keys come in a fixed order and defaults are left out, so equal nodes give equal bytes."""
    entry: Entry = {"id": node.id, "name": node.name, "primitive": node.primitive}
    if node.parent is not None:
        entry["parent"] = node.parent
    if node.part:
        entry["part"] = True
    entry["position"] = node.position
    if node.rotation != ZERO:
        entry["rotation"] = node.rotation
    if node.scale != ONE:
        entry["scale"] = node.scale
    if node.primitive not in SHAPELESS_PRIMITIVES:
        entry["dimensions"] = node.dimensions
    if node.mesh is not None:
        entry["mesh"] = assets.save(node.mesh)
    material = node.material
    entry |= _material_entry(material, assets) if material.textures else _untextured_entry(_values_of(material))
    if node.tags:
        entry["tags"] = node.tags
    if node.properties:
        entry["properties"] = dict(node.properties)
    if not node.visible:
        entry["visible"] = False
    if node.locked:
        entry["locked"] = True
    if node.components:
        entry["details"] = {component.key: component.encoded for component in node.components}
    # orjson's result keeps its whole 4 KB buffer, which adds up over a large scene. The copy holds just the text.
    return memoryview(orjson.dumps(entry, option=orjson.OPT_SERIALIZE_NUMPY)).tobytes()


@lru_cache(maxsize=1024)
def _untextured_entry(given: tuple[Any, ...]) -> Entry:
    """Takes a material's values, which are hashed and compared twice as fast as the material."""
    return _material_entry(Material(*given))


def _material_entry(material: Material, assets: Assets | None = None) -> Entry:
    def unusual(keys: tuple[str, ...]) -> Entry:
        return {key: value for key in keys if (value := getattr(material, key)) != getattr(DEFAULT_MATERIAL, key)}

    further = unusual(_FURTHER_MATERIAL)
    if further.get("alpha_mode", "opaque") == _usual_alpha_mode(material.opacity):
        further.pop("alpha_mode", None)
    else:
        further["alpha_mode"] = material.alpha_mode
    if assets is not None:
        further["textures"] = [
            {spec.name: getattr(texture, spec.name) for spec in fields(Texture)} | {"image": assets.save(texture.image)}
            for texture in material.textures
        ]
    return {"color": material.color, **unusual(_PLAIN_MATERIAL), **({"material": further} if further else {})}


def _usual_alpha_mode(opacity: float) -> str:
    return "blend" if opacity < 1 else "opaque"


def decoder(assets: Assets) -> Callable[[Entry], Node]:
    """Builds nodes from entries that `encode` wrote or `checked` passed. Equal values are shared, to save memory."""
    materials: dict[tuple[Any, ...], Material] = {}
    shared: dict[Any, Any] = {}
    carried: dict[bytes, tuple[Component, ...]] = {}

    def share(items: Any) -> Any:
        frozen = tuple(items)
        return shared.setdefault(frozen, frozen)

    def components(details: Entry) -> tuple[Component, ...]:
        if (text := memoryview(orjson.dumps(details)).tobytes()) not in carried:
            carried[text] = read_components(details)
        return carried[text]

    def decode(entry: Entry) -> Node:
        get = entry.get
        key = (*map(get, _PLAIN_MATERIAL), "material" in entry and orjson.dumps(entry["material"]))
        if key not in materials:
            materials[key] = _material(entry, assets)
        mesh = assets.load(entry["mesh"], Mesh, get("dimensions", ONE)) if "mesh" in entry else None
        return quick_node(
            entry["id"],
            entry["name"],
            shared.setdefault(entry["primitive"], entry["primitive"]),
            get("parent"),
            get("part", False),
            tuple(entry["position"]),
            share(entry["rotation"]) if "rotation" in entry else ZERO,
            share(entry["scale"]) if "scale" in entry else ONE,
            share(entry["dimensions"]) if "dimensions" in entry else mesh.extent if mesh else ZERO,
            mesh,
            materials[key],
            share(entry["tags"]) if "tags" in entry else (),
            get("properties") or EMPTY,
            get("visible", True),
            get("locked", False),
            components(entry["details"]) if "details" in entry else (),
        )

    return decode


def _material(entry: Entry, assets: Assets) -> Material:
    given = {"alpha_mode": _usual_alpha_mode(entry.get("opacity", 1)), **entry.get("material", {})}
    given |= {key: entry[key] for key in _PLAIN_MATERIAL if key in entry}
    if "material" not in entry:
        return Material(**given)
    textures = [{**texture, "image": assets.load(texture["image"], Image)} for texture in given.pop("textures", ())]
    return _material_validator()({**given, "textures": textures})


@cache
def _material_validator() -> Callable[[Entry], Material]:
    from pydantic import ConfigDict, TypeAdapter  # Slow to import, and only imported models need it.

    adapter = TypeAdapter(list[Material], config=ConfigDict(extra="forbid", allow_inf_nan=False))
    return lambda given: adapter.validate_python([given])[0]


def checked(entry: Entry) -> Entry:
    """An entry that a person may have written, in the form that `encode` gives. Raises SceneError."""
    for key in entry.keys() - KEYS:
        raise SceneError(f"it has an unknown key {shown(key)}.{did_you_mean(key, KEYS)}")
    entry = {key: value for key, value in entry.items() if value is not None}
    kind = str(entry.get("primitive", "cube")).strip().lower()
    entry["primitive"] = kind = "cube" if kind == "box" else kind
    if kind not in ALL_PRIMITIVES:
        raise SceneError(f"its primitive {shown(kind)} is unknown. Choose from {', '.join(sorted(ALL_PRIMITIVES))}.")
    if (kind in MESH_PRIMITIVES) != isinstance(entry.get("mesh"), str):
        raise SceneError(f"a {kind} {'needs a' if kind in MESH_PRIMITIVES else 'takes no'} mesh.")
    entry["name"] = names.stored_name(entry.get("name", kind))
    # The limits are on world values, and below a small scale the stored ones are larger.
    room = 1 / limits.MIN_SCALE if "parent" in entry or "scale" in entry else 1
    far = limits.MAX_COORDINATE * (2 * room if "parent" in entry else 1)
    entry["position"] = values.three(entry.get("position", ZERO), "position", -far, far)
    if "dimensions" in entry:
        entry["dimensions"] = values.three(entry["dimensions"], "dimensions", 0, limits.MAX_SIZE * room)
    for key, value in entry.items():
        if key in _CHECKS:
            entry[key] = _CHECKS[key](value, key)
    if kind not in MESH_PRIMITIVES:
        entry["dimensions"] = primitive_dimensions(kind, entry.get("size", 1.0), entry.get("dimensions"), 1e-30)
    return entry | material_fields(*map(entry.get, _PLAIN_MATERIAL))


def _of_type(kind: type, description: str) -> Callable[[Any, str], Any]:
    def check(value: Any, label: str) -> Any:
        if not isinstance(value, kind):
            raise SceneError(f"{label} must be {description}, not {shown(value)}.")
        return value

    return check


_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("id", "parent"), lambda value, label: values.whole(value, label, 1, _MAX_ID)),
    **dict.fromkeys(("part", "visible", "locked"), _of_type(bool, "true or false")),
    "properties": values.properties,
    "details": lambda value, label: values.properties(value, label, limits.MAX_COMPONENT_BYTES),
    "material": _of_type(dict, "an object"),
    "rotation": values.angles,
    "scale": values.factors,
    "size": values.length,
    "tags": lambda value, label: values.tags(_of_type(list, "a list")(value, label)),
}
