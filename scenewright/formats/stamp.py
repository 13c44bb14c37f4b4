"""What glTF and USD have no words for (primitives, parts, tags, locks), carried beside a node so that it comes back."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from scenewright.core import values
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import MESH_KINDS, Node
from scenewright.formats.forest import Forest
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import PROPORTIONS, primitive_mesh
from scenewright.geometry.transform import ONE, Vec3

KEY = "scenewright"
GENERATOR = "Scenewright"


def stamp_of(node: Node, stretched: bool = True) -> dict[str, Any]:
    """`stretched` says that the file scales the node's mesh to its dimensions, rather than holding it at that size."""
    stamp: dict[str, Any] = {"primitive": node.primitive}
    if node.primitive in PROPORTIONS:
        stamp["dimensions"] = node.dimensions
    elif stretched and node.mesh is not None and node.stretch != ONE:
        stamp["stretch"] = node.stretch
    pitch, yaw, roll = node.rotation
    if not (-90 < pitch < 90 and -180 < yaw <= 180 and -180 < roll <= 180):  # Other angles give the same turn.
        stamp["rotation"] = node.rotation
    if node.part:
        stamp["part"] = True
    if node.tags:
        stamp["tags"] = node.tags
    if not node.visible:
        stamp["visible"] = False
    if node.locked:
        stamp["locked"] = True
    if node.details and "copyright" in node.details:
        stamp["copyright"] = node.details["copyright"]
    return stamp


def restore(forest: Forest, node: Node, stamp: object, stretch: Vec3 = ONE, has_children: bool = False) -> None:
    """Make `node`, as read from a file, what its stamp says. `stretch` is a scaling that its mesh alone has there.

    Other programs carry a stamp along while they edit the node, so the file's geometry and pose overrule it.
    """
    if not isinstance(stamp, dict):
        return
    try:
        fields = _shape(node, stamp, stretch, has_children) | _marks(node, stamp)
    except SceneError as error:
        forest.source.warn(f"The Scenewright data of {shown(node.name)} is damaged and was ignored: {error}")
        fields = {"dimensions": transform.times(node.dimensions, stretch)}
    forest.update(node, **fields)


def _marks(node: Node, stamp: Mapping[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if "rotation" in stamp:
        typed = values.angles(stamp["rotation"])
        if np.allclose(transform.rotation_matrix(typed), transform.rotation_matrix(node.rotation), rtol=0, atol=1e-6):
            fields["rotation"] = typed
    if stamp.get("part") is True and node.parent is not None:
        fields["part"] = True
    if isinstance(stamp.get("tags"), list):
        fields["tags"] = values.tags(stamp["tags"])
    if stamp.get("visible") is False:
        fields["visible"] = False
    if stamp.get("locked") is True:
        fields["locked"] = True
    if isinstance(stamp.get("copyright"), str):
        fields["details"] = {**node.details, "copyright": stamp["copyright"]}
    if "properties" in stamp:
        fields["properties"] = values.properties({**values.properties(stamp["properties"]), **node.properties})
    return fields


def _shape(node: Node, stamp: Mapping[str, Any], stretch: Vec3, has_children: bool) -> dict[str, Any]:
    kind = str(stamp.get("primitive"))
    if node.mesh is None:
        return {"primitive": "model"} if kind == "model" and node.primitive == "group" else {}
    as_read: dict[str, Any] = {"dimensions": transform.times(node.dimensions, stretch)}
    if kind in PROPORTIONS:
        dimensions = values.lengths(stamp.get("dimensions"))
        if not all(dimensions[::2] if kind == "plane" else dimensions):
            raise SceneError("dimensions must not be zero.")
        baked = _stretch_between(primitive_mesh(kind, dimensions), node.mesh)
        if baked is None:
            return as_read
        found, wanted = transform.times(baked, stretch), (dimensions[0], dimensions[1] or 1.0, dimensions[2])
        fields = {"primitive": kind, "dimensions": dimensions, "mesh": None}
    elif kind in MESH_KINDS:
        found, wanted = stretch, values.factors(stamp.get("stretch", ONE), "stretch")
        fields = {"primitive": kind, "dimensions": transform.times(node.dimensions, wanted)}
    else:
        return as_read
    if found == wanted or all(abs(a / b - 1) < 1e-6 for a, b in zip(found, wanted, strict=True)):
        return fields
    if has_children:  # They inherit the scale, which therefore has to stay.
        return as_read
    if transform.times(node.scale, found) == wanted:
        return fields | {"scale": ONE}
    x, y, z = (float(f"{s * a / b:.12g}") for s, a, b in zip(node.scale, found, wanted, strict=True))
    return fields | {"scale": (x, y, z)}


@lru_cache(maxsize=64)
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
