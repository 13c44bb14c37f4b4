"""The meshes, materials and images that followed objects share. Each is made once, and removed with its last user."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from . import shading
from .geometry import Geometry
from .replica import Asset
from .targets import Paint

MARK = "scenewright"
"""The custom property by which the add-on knows its own data, also in a file that is opened again."""


def is_alive(block: Any) -> bool:
    """The person can delete anything at any time."""
    try:
        return block is not None and bool(block.name)
    except ReferenceError:
        return False


class Library:
    """Not to be kept across an undo or the opening of a file, which leave its references dangling."""

    def __init__(self) -> None:
        shelves = (bpy.data.meshes, bpy.data.materials, bpy.data.images)
        # A copy that the person made has the mark too, but another name.
        marked = (block for shelf in shelves for block in shelf if MARK in block and not block.library)
        self._blocks = {block[MARK]["key"]: block for block in marked if block[MARK]["name"] == block.name}

    def mesh(self, geometry: Geometry, name: str) -> Any:
        return self._shared(geometry.key, lambda: _new_mesh(geometry, name))

    def material(self, surface: Paint) -> Any:
        def image(name: str, is_color: bool) -> Any:
            return self._shared(f"{name} {is_color}", lambda: _new_image(surface.images[name], is_color))

        return self._shared(surface.key, lambda: shading.new_material(surface, image))

    def sweep(self) -> None:
        for _ in ("materials", "the images that those held"):
            self._blocks = {key: block for key, block in self._blocks.items() if is_alive(block)}
            if not (unused := [block for block in self._blocks.values() if not block.users]):
                break
            bpy.data.batch_remove(unused)

    def _shared(self, key: str, make: Callable[[], Any]) -> Any:
        if not is_alive(block := self._blocks.get(key)):
            block = self._blocks[key] = make()
            block[MARK] = {"key": key, "name": block.name}
        return block


def _new_mesh(geometry: Geometry, name: str) -> Any:
    def flat(values: Any, dtype: type = np.float32) -> Any:
        return np.ascontiguousarray(values, dtype).ravel()

    mesh, corners = bpy.data.meshes.new(name), math.prod(geometry.faces.shape)
    mesh.vertices.add(len(geometry.vertices))
    mesh.loops.add(corners)
    mesh.polygons.add(len(geometry.faces))
    mesh.materials.append(None)  # Each object fills this slot for itself, so copies can differ in colour.
    if not corners:
        return mesh
    mesh.attributes["position"].data.foreach_set("vector", flat(geometry.vertices))
    mesh.attributes[".corner_vert"].data.foreach_set("value", flat(geometry.faces, np.int32))
    mesh.polygons.foreach_set("loop_start", np.arange(0, corners, 3, dtype=np.int32))
    for number, coordinates in enumerate(geometry.uv_sets):
        if layer := mesh.uv_layers.new(name=shading.uv_name(number), do_init=False):
            layer.uv.foreach_set("vector", flat(coordinates))
    if geometry.colors is not None:
        colors = mesh.color_attributes.new(shading.VERTEX_COLORS, "FLOAT_COLOR", "CORNER")
        colors.data.foreach_set("color", flat(geometry.colors))
    mesh.update(calc_edges=True)
    if geometry.normals is None:
        mesh.shade_flat()
    elif bpy.app.version >= (4, 5):  # Many times quicker than the older way.
        mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER").data.foreach_set(
            "vector", flat(geometry.normals)
        )
    else:
        mesh.normals_split_custom_set(geometry.normals.reshape(-1, 3))
    return mesh


def _new_image(asset: Asset, is_color: bool) -> Any:
    """Packed, so that the saved file needs no other."""
    image = bpy.data.images.new(asset.name[:8], 1, 1)
    image.pack(data=asset.data, data_len=len(asset.data))
    image.source = "FILE"
    image.colorspace_settings.is_data = not is_color
    return image
