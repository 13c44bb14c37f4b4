"""What glTF and USD have no words for (primitives, parts, tags, locks), carried beside a node so that it comes back."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import dist
from typing import Any, NamedTuple

import numpy as np
import orjson

from scenewright.components import Camera, Copyright, Light, read_components
from scenewright.core import limits, values
from scenewright.core.change import Definition
from scenewright.core.component import Component
from scenewright.core.errors import SceneError
from scenewright.core.node import MESH_PRIMITIVES, Node
from scenewright.formats import scene_json
from scenewright.formats.assets import Assets
from scenewright.formats.finish_stamp import restored_finish, stamp_of_finish
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import PROPORTIONS, STAYING_ROUND, primitive_mesh
from scenewright.geometry.transform import ONE, Vec3

KEY = "scenewright"
GENERATOR = "Scenewright"
_LEAST_BARE = 2 * limits.MIN_SCALE


def stamp_of(node: Node, stretched: bool = True) -> dict[str, Any]:
    """`stretched` says that the file scales the node's mesh to its dimensions, rather than holding it at that size."""
    stamp: dict[str, Any] = {"primitive": node.primitive}
    if node.primitive in PROPORTIONS:
        stamp["dimensions"] = node.dimensions
    elif stretched and node.mesh is not None and node.stretch != ONE:
        stamp["stretch"] = node.stretch
    pitch, yaw, roll = node.rotation
    if not (-90.0 < pitch < 90.0 and -180.0 < yaw <= 180.0 and -180.0 < roll <= 180.0):  # Others give the same turn.
        stamp["rotation"] = node.rotation
    if node.material.tile_size and node.has_shape:
        stamp["finish"] = stamp_of_finish(node.material)
    if node.part:
        stamp["part"] = True
    if node.tags:
        stamp["tags"] = node.tags
    if not node.visible:
        stamp["visible"] = False
    if node.locked:
        stamp["locked"] = True
    if node.components:  # The formats have their own words for cameras and lights.
        stamp["details"] = {one.key: one.encoded for one in node.components if type(one) not in (Camera, Light)}
    return stamp


def stamp_of_file(definitions: Iterable[Definition]) -> dict[str, Any]:
    """The scene's own kinds. One taken from an object goes without its nodes, since its objects hold those."""
    return {"kinds": [{"id": one.id, "name": one.name, **orjson.loads(one.body)} for one in definitions]}


def definitions_in(stamp: object) -> list[Definition]:
    kinds = stamp.get("kinds") if isinstance(stamp, dict) else None
    return scene_json.read_definitions(kinds, Assets()) if isinstance(kinds, list) else []


class Stamped(NamedTuple):
    """A stamp as a file holds it, which may be anything, and what the file says of its node besides."""

    stamp: object
    has_children: bool
    stretch: Vec3 = ONE
    """A scaling that the node's mesh alone has in the file."""


class Restorer:
    """Reads the stamps of one file. What repeats in it, such as the parts of equal chairs, is worked out once."""

    def __init__(self) -> None:
        self._components: dict[bytes, tuple[Component, ...]] = {}
        self._stretch_between = cache(_stretch_between)
        self._is_unit_mesh: dict[tuple[str, str], bool] = {}

    def bare_primitive(self, found: Stamped, mesh: Mesh, scale: Vec3) -> tuple[str, Vec3] | None:
        """A shortcut for most nodes of a large scene: a unit shape, scaled to the dimensions that its stamp gives.

        Returns that primitive and those dimensions, or None to leave the stamp to `restore`.
        """
        stamp, has_children, stretch = found
        if has_children or stretch != ONE or type(stamp) is not dict or len(stamp) != 2:
            return None
        kind, given = stamp.get("primitive"), stamp.get("dimensions")
        if type(kind) is not str or type(given) is not list or len(given) != 3:
            return None
        x, y, z = given
        least, most = _LEAST_BARE, limits.MAX_SIZE
        if not (
            type(x) is type(y) is type(z) is float and least < x <= most and least < y <= most and least < z <= most
        ):
            return None
        if (is_unit := self._is_unit_mesh.get(key := (kind, mesh.digest))) is None:
            is_fixed = kind in PROPORTIONS and kind not in STAYING_ROUND
            is_unit = self._is_unit_mesh[key] = is_fixed and _stretch_between(primitive_mesh(kind, ONE), mesh) == ONE
        size = (x, y, z)
        return (kind, size) if is_unit and (scale == size or dist(scale, size) < 1e-12 * min(size)) else None

    def restore(self, fields: dict[str, Any], found: Stamped) -> None:
        """Amend the `fields` that were read from the file. A damaged stamp raises SceneError and changes nothing.

        Other programs carry a stamp along while they edit the node, so the file's geometry and pose overrule it.
        """
        stamp, has_children, stretch = found
        if not isinstance(stamp, dict):
            raise SceneError("it must be an object.")
        marks = self._marks(fields, stamp)
        fields |= marks | self._shape(fields | marks, stamp, stretch, has_children)

    def _marks(self, read: Mapping[str, Any], stamp: Mapping[str, Any]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if "rotation" in stamp:
            typed = values.angles(stamp["rotation"])
            pairs = zip(transform.rotation_matrix(typed), transform.rotation_matrix(read["rotation"]), strict=True)
            if all(abs(a - b) <= 1e-6 for a, b in pairs):
                fields["rotation"] = typed
        if stamp.get("part") is True and read["parent"] is not None:
            fields["part"] = True
        if isinstance(stamp.get("tags"), list):
            fields["tags"] = values.tags(stamp["tags"])
        if stamp.get("visible") is False:
            fields["visible"] = False
        if stamp.get("locked") is True:
            fields["locked"] = True
        carried = [Copyright(owner)] if isinstance(owner := stamp.get("copyright"), str) else []  # As 1.0 wrote it.
        if "details" in stamp or carried:
            stamped = self._components_in(stamp.get("details", {}))
            by_key = {one.key: one for one in (*carried, *stamped, *read.get("components", ()))}
            fields["components"] = tuple(by_key[key] for key in sorted(by_key))
        if "properties" in stamp:
            fields["properties"] = values.properties(
                {**values.properties(stamp["properties"]), **read.get("properties", {})}
            )
        if "finish" in stamp and "mesh" in read:
            fields |= restored_finish(stamp["finish"], read["mesh"], read["material"])
        return fields

    def _components_in(self, details: object) -> tuple[Component, ...]:
        try:
            text = memoryview(orjson.dumps(details)).tobytes()  # The copy is free of orjson's 4 KB buffer.
        except orjson.JSONEncodeError:
            raise SceneError("details nest too deeply.") from None
        if text not in self._components:
            self._components[text] = read_components(values.properties(details, "details", limits.MAX_COMPONENT_BYTES))
        return self._components[text]

    def _shape(
        self, read: Mapping[str, Any], stamp: Mapping[str, Any], stretch: Vec3, has_children: bool
    ) -> dict[str, Any]:
        kind = str(stamp.get("primitive"))
        if "mesh" not in read:
            return {"primitive": "model"} if kind == "model" and read["primitive"] == "group" else {}
        if kind in PROPORTIONS:
            dimensions = values.lengths(stamp.get("dimensions"))
            if not all(dimensions[::2] if kind == "plane" else dimensions):
                raise SceneError("dimensions must not be zero.")
            if components := read.get("components"):
                unit = Node(0, "", kind, dimensions=dimensions, components=components).shape()
            else:
                unit = primitive_mesh(kind, dimensions)
            baked = self._stretch_between(unit, read["mesh"])
            if baked is None:
                return {}
            found, wanted = transform.times(baked, stretch), (dimensions[0], dimensions[1] or 1.0, dimensions[2])
            fields = {"primitive": kind, "dimensions": dimensions, "mesh": None}
        elif kind in MESH_PRIMITIVES:
            found, wanted = stretch, values.factors(stamp.get("stretch", ONE), "stretch")
            fields = {"primitive": kind, "dimensions": transform.times(read["mesh"].extent, wanted)}
        else:
            return {}
        if not has_children and dist(transform.times(read["scale"], found), wanted) < 1e-12 * min(wanted):
            fields["scale"] = ONE
            return fields
        if all(abs(a / b - 1) < 1e-6 for a, b in zip(found, wanted, strict=True)):
            return fields
        if has_children:  # They inherit the scale, which therefore has to stay.
            return {}
        x, y, z = (float(f"{s * a / b:.10g}") for s, a, b in zip(read["scale"], found, wanted, strict=True))
        return fields | {"scale": (x, y, z)}


def _stretch_between(unit: Mesh, found: Mesh) -> Vec3 | None:
    """The scaling that makes a primitive's mesh the one found in a file, or None if they are different shapes."""
    if unit.faces.shape != found.faces.shape or found.uvs or found.colors is not None:
        return None
    x, y, z = (size / whole if whole else 1.0 for size, whole in zip(found.extent, unit.extent, strict=True))
    if not (x and y and z):
        return None
    if not np.allclose(found.vertices[found.faces] / (x, y, z), unit.vertices[unit.faces], rtol=0, atol=1e-5):
        return None
    return ONE if np.allclose((x, y, z), 1, rtol=0, atol=1e-6) else (x, y, z)
