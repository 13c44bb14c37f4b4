"""Building scenes for pictures, and reading colours out of them."""

import io

import numpy as np
from PIL import Image as Pillow

from scenewright.core.material import Image, Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.mesh import Mesh
from scenewright.render import renderers
from scenewright.render.request import PictureRequest

SMALL = {"width": 144, "height": 112}
"""Too small for axes and captions, so every pixel is the scene's."""


def render(store, view="iso", **options):
    return renderers.render(store, PictureRequest(view, **options))


def pixel_of(picture, name):
    return next(seen.pixel for seen in picture.visible if seen.name == name)


def color_at(picture, pixel):
    return np.array(picture.image.getpixel(pixel))


def color_of(picture, name):
    return color_at(picture, pixel_of(picture, name))


def names(picture):
    return {seen.name for seen in picture.visible}


def hue(color):
    """'red', 'green' or 'blue' where one clearly leads, or None."""
    first, second = np.sort(color)[:0:-1]
    return ("red", "green", "blue")[np.argmax(color)] if first > second + 40 else None


def png(rows):
    file = io.BytesIO()
    Pillow.fromarray(np.array(rows, np.uint8)).save(file, "PNG")
    return Image(file.getvalue())


def square(**attributes):
    """Two metres across and facing +Z, with an image upright on it."""
    corners, uv = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1), (1, 1), (1, 0), (0, 0)]
    return Mesh(corners, [(0, 1, 2), (0, 2, 3)], **{"uvs": [uv], **attributes})


def mesh_node(node_id, name, mesh, color="#ffffff", position=(0, 2, 0), scale=(1, 1, 1), **material):
    look = Material(color, **material)
    return Node(node_id, name, "mesh", position=position, scale=scale, dimensions=mesh.extent, mesh=mesh, material=look)


def one_mesh(mesh, **options):
    return Store([mesh_node(1, "it", mesh, **options)])
