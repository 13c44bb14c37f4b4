"""Between a table's axes and the scene's. Width, height and depth mean the same in both."""

from typing import Any

from scenewright.formats.conventions import Convention
from scenewright.geometry import transform
from scenewright.geometry.transform import Matrix, Vec3

_FROM_Z_UP = Convention(up="z").turn
_TO_Z_UP = transform.invert(_FROM_Z_UP)


def row_to_scene(fields: dict[str, Any], up: str) -> None:
    """In place. Each coordinate is moved by itself, since any of them may be missing."""
    rotation = fields.get("rotation")
    if isinstance(rotation, float):
        fields["rotation"] = (0.0, rotation, 0.0)
    elif rotation and up == "z":
        fields["rotation"] = _seen_from(_FROM_Z_UP, rotation)
    if up == "z":
        north, height = fields.pop("y", None), fields.pop("z", None)
        if height is not None:
            fields["y"] = height
        if north is not None:
            fields["z"] = -north


def pose_to_table(position: Vec3, rotation: Vec3, up: str) -> tuple[Vec3, Vec3]:
    if up != "z":
        return position, rotation
    return transform.transform_point(_TO_Z_UP, position), _seen_from(_TO_Z_UP, rotation)


def _seen_from(change: Matrix, rotation: Vec3) -> Vec3:
    turned = transform.multiply(transform.rotation_matrix(rotation), transform.invert(change))
    return transform.decompose(transform.multiply(change, turned)).rotation
