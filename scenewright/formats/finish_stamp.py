"""A finish is an ordinary texture in a file. Its stamp turns it back into a finish, unless a program has changed it."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from scenewright.core import values
from scenewright.core.color import parse_color
from scenewright.core.errors import SceneError
from scenewright.core.material import Material
from scenewright.finishes import FINISHES, with_images
from scenewright.finishes.catalog import MAX_TILE_SIZE, MIN_TILE_SIZE
from scenewright.geometry.mesh import Mesh


def stamp_of_finish(material: Material) -> dict[str, Any]:
    stamp = {"name": material.finish, "tile_size": material.tile_size, "color": material.color}
    return stamp | {"written": _fingerprint(with_images(material))}


def _fingerprint(material: Material) -> str:
    """The colour, and each image with how often it repeats in a metre."""
    return " ".join(
        [material.color, *(f"{each.image.digest[:8]}*{each.scale[0] * 1.000137:.4g}" for each in material.textures)]
    )


def restored_finish(stamp: object, mesh: Mesh, material: Material) -> dict[str, Any]:
    """The node's `material` and `mesh` as they were, from those that were read, or nothing."""
    if not isinstance(stamp, dict):
        raise SceneError("finish must be an object.")
    name = str(stamp.get("name"))
    if stamp.get("written") != _fingerprint(material) or (name and name not in FINISHES):
        return {}
    tile_size = values.number(stamp.get("tile_size"), "tile_size", MIN_TILE_SIZE / 1000, MAX_TILE_SIZE * 1000)
    material = _restored(material, name, tile_size, parse_color(stamp.get("color")))
    return {"material": material, "mesh": _without_coordinates(mesh)}


@lru_cache(maxsize=256)
def _restored(material: Material, name: str, tile_size: float, color: str) -> Material:
    def own(scale: tuple[float, float]) -> tuple[float, float]:
        return float(f"{scale[0] * tile_size:.6g}"), float(f"{scale[1] * tile_size:.6g}")

    textures = () if name else tuple(replace(each, scale=own(each.scale)) for each in material.textures)
    return replace(material, color=color, finish=name, tile_size=tile_size, textures=textures)


@lru_cache(maxsize=256)
def _without_coordinates(mesh: Mesh) -> Mesh:
    return Mesh(mesh.vertices, mesh.faces, mesh.normals, mesh.colors) if mesh.uvs else mesh
