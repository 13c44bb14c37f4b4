"""Texture coordinates in metres for any shape: each triangle is laid flat along the axis that it faces most."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.finishes.catalog import FINISHES
from scenewright.finishes.images import with_images
from scenewright.finishes.noise import Field
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ZERO, Vec3
from scenewright.geometry.triangles import crosses

_ROUND = ("cylinder", "capsule", "lathe")
_FACE_PLANES = ((2, 1), (0, 2), (0, 1))  # The axes that u and v follow on a face across X, Y and Z.
_ROOF_SLOPE = 0.26  # The sine of 15°.


class Projection(NamedTuple):
    """It holds nothing of where an object is, so equal objects get equal coordinates."""

    scale: Vec3
    """From the mesh's units to metres."""
    offset: Vec3
    """A part's place within its object, so that a pattern runs on from one part to the next."""
    turned: tuple[bool, ...]
    """For the faces across each axis, whether u and v change places, to lay the grain the longer way."""
    radius: float
    """Of an upright round shape, about which the pattern is wrapped. Otherwise zero."""

    def row(self) -> tuple[float, ...]:
        return (*self.scale, *self.offset, *self.turned, self.radius)


def _anchor(store: Store, node: Node) -> int:
    """Where a pattern starts: at the object, but for walls and floors at their building, so that no joint shows."""
    owner = store.owner(node.id)
    if {"wall", "floor"}.isdisjoint(store.nodes[owner].tags):
        return owner
    return next((above for above in store.ancestors(owner) if "building" in store.nodes[above].tags), owner)


def projection_of(store: Store, node: Node) -> Projection:
    matrix = store.world.shape_matrix(node.id)
    scale, offset = transform.axis_lengths(matrix), ZERO
    finish = FINISHES.get(node.material.finish)
    # Wood and cloth need not run on across parts, and without an offset four equal legs are one mesh in a file.
    if (node.part or "floor" in node.tags) and not (finish and (finish.has_grain or finish.is_dyed)):
        away = transform.subtract(transform.origin(matrix), store.world.position(_anchor(store, node)))
        x, y, z = (transform.dot(away, axis) / size for axis, size in zip(transform.axes(matrix), scale, strict=True))
        offset = (round(x, 4) + 0.0, round(y, 4) + 0.0, round(z, 4) + 0.0)
    scale = transform.tidy_factors(scale)
    sizes = transform.times(scale, node.mesh.extent) if node.mesh else scale
    turned = tuple(bool(finish and finish.has_grain and sizes[v] > 1.001 * sizes[u]) for u, v in _FACE_PLANES)
    return Projection(scale, offset, turned, (sizes[0] + sizes[2]) / 4 if node.primitive in _ROUND else 0.0)


def coordinates(corners: Field, rows: Field) -> Field:
    """`corners` are shaped (3 axes, 3 corners, N) and `rows` (10, N), each a `Projection.row`. Gives (2, 3, N).

    Seen from outside, u runs to the right and v down, as in an image.
    """
    scale, offset, turned, radius = rows[:3, None], rows[3:6, None], rows[6:9] > 0, rows[9]
    own = corners * scale
    normal = crosses(own[:, 1] - own[:, 0], own[:, 2] - own[:, 0])
    normal /= np.maximum(np.linalg.norm(normal, axis=0), 1e-300)
    # On a slope, rows of tiles must lie level, as they do on a wall.
    is_level = np.hypot(normal[0], normal[2]) < _ROOF_SLOPE
    axis = np.where(is_level, 1, np.where(np.abs(normal[0]) > np.abs(normal[2]) + 1e-9, 0, 2))
    facing = np.where(np.take_along_axis(normal, axis[None], 0)[0] < 0, -1, 1)
    x, y, z = own + offset
    u = np.where(axis == 0, -z, x) * facing
    # Down a gentle slope the distance in plan changes more than the height does.
    downhill = np.where(axis == 0, x, z) * facing * np.sign(normal[1]) / np.maximum(np.abs(normal[1]), 0.5)
    upright = -y / np.maximum(np.hypot(normal[0], normal[2]), 0.5)
    v = np.where(is_level, z, np.where(np.abs(normal[1]) > 0.72, downhill, upright))
    if (wrapped := (radius > 0) & (np.abs(normal[1]) <= 0.72)).any():
        middle = np.arctan2(own[0].sum(axis=0), own[2].sum(axis=0))
        angle = middle + (np.arctan2(own[0], own[2]) - middle + np.pi) % (2 * np.pi) - np.pi
        u, v = np.where(wrapped, angle * radius, u), np.where(wrapped, -y, v)
    return np.where(np.take_along_axis(turned, axis[None], 0), np.stack([v, u]), np.stack([u, v]))


@lru_cache(maxsize=256)
def projected(mesh: Mesh, projection: Projection) -> Mesh:
    """The same surface, with coordinates in metres in place of any that it had."""
    corners = mesh.vertices[mesh.faces].transpose(2, 1, 0)
    uv = coordinates(corners, np.repeat(np.array(projection.row())[:, None], len(mesh.faces), 1)).T.reshape(-1, 2)
    keys = np.column_stack([mesh.faces.reshape(-1), np.round(uv, 6) + 0.0])
    _, firsts, faces = np.unique(np.ascontiguousarray(keys).view("V24")[:, 0], return_index=True, return_inverse=True)
    order = np.argsort(firsts)  # So that only the coordinates differ between two sizes of one shape.
    firsts, faces = firsts[order], np.argsort(order)[faces]
    used = mesh.faces.reshape(-1)[firsts]
    normals, colors = (None if values is None else values[used] for values in (mesh.normals, mesh.colors))
    return Mesh(mesh.vertices[used], faces, normals, colors, [uv[firsts]])


def with_coordinates(store: Store, node: Node) -> tuple[Mesh, Material]:
    """A node's shape and material for a program that knows only textures and their coordinates."""
    mesh, material = node.shape(), with_images(node.material)
    if material.tile_size and material.textures:
        mesh = projected(mesh, projection_of(store, node))
    return mesh, material
