"""Meshes and matrices as Blender wants them: Z up, vertices joined, and the size in the mesh for modifiers to see."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
"""Turns Scenewright's axes into Blender's, as Blender's glTF importer does."""

_HEADER = struct.Struct("<8s5I")
_LEVEL_SLOPE, _STEEP = 0.26, 0.72


@dataclass(frozen=True, eq=False)
class Geometry:
    key: str
    """Equal for equal content."""
    vertices: Array
    faces: Array
    normals: Array | None
    """These, the colours and the coordinates are given for each corner of each face. None is flat shading."""
    colors: Array | None
    uv_sets: list[Array]


def split(linear: Array) -> tuple[Array, Array]:
    """A rotation, and the stretch, shear and mirroring that come before it."""
    rotation, stretch = np.linalg.qr(linear)
    signs = np.where(np.diag(stretch) < 0, -1.0, 1.0)
    if np.linalg.det(rotation * signs) < 0:
        signs[0] *= -1
    # Rounded, so that copies which are turned differently still get one mesh.
    largest = float(np.abs(stretch).max()) or 1.0
    return rotation * signs, np.round(stretch * signs[:, None], 6 - int(np.floor(np.log10(largest * 1.5)))) + 0.0


def geometry_of(key: str, stored: bytes, stretch: Array, projection: Sequence[float] | None) -> Geometry:
    """`stored` is what Mesh.to_bytes writes."""
    _, count, face_count, has_normals, has_colors, uv_count = _HEADER.unpack_from(stored)
    offset = _HEADER.size

    def take(dtype: str, rows: int, width: int) -> Array:
        nonlocal offset
        values = np.frombuffer(stored, dtype, rows * width, offset)
        offset += values.nbytes
        return values.reshape(rows, width)

    faces, points = take("<i4", face_count, 3), take("<f8", count, 3)
    normals = take("<f4", count, 3)[faces] if has_normals else None
    colors = take("<f4", count, 4)[faces] if has_colors else None
    uv_sets = [take("<f4", count, 2)[faces] for _ in range(uv_count if count else 0)]
    if projection:
        uv_sets = [laid_flat(points[faces] * np.linalg.norm(stretch, axis=0), projection)]

    places = np.ascontiguousarray(points @ (Z_UP @ stretch).T, np.float32) + np.float32(0)
    _, firsts, joined = np.unique(places.view("V12")[:, 0], return_index=True, return_inverse=True)
    order = np.argsort(firsts)  # So that a vertex keeps its number, and its groups, when the size changes.
    vertices, faces = places[firsts[order]], np.argsort(order)[joined][faces]
    is_triangle = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    winding = slice(None, None, -1 if np.linalg.det(stretch) < 0 else 1)

    def corners(values: Array) -> Array:
        return np.compress(is_triangle, values, axis=0)[:, winding]

    faces = corners(faces)
    if normals is not None:
        normals = _unit(corners(normals) @ np.linalg.pinv(Z_UP @ stretch))
        if ((normals * _face_normals(vertices[faces])[:, None]).sum(axis=2) > 0.9999).all():
            normals = None
    colors = None if colors is None else corners(colors)
    uv_sets = [corners(uv) * (1, -1) + (0, 1) for uv in uv_sets]  # Blender's v runs upward.
    return Geometry(key, vertices, faces, normals, colors, uv_sets)


def laid_flat(triangles: Array, projection: Sequence[float]) -> Array:
    """A finish's coordinates in metres, for each corner. They must equal those of scenewright.finishes.projection."""
    offset, is_turned, radius = projection[:3], np.array(projection[3:6], bool), projection[6]
    across, up, toward = _face_normals(triangles).T[..., None]
    x, y, z = np.moveaxis(triangles + offset, 2, 0)
    lean = np.hypot(across, toward)
    is_level, is_side = lean < _LEVEL_SLOPE, np.abs(across) > np.abs(toward) + 1e-9
    axis = np.where(is_level, 1, np.where(is_side, 0, 2))
    facing = np.where(np.choose(axis, (across, up, toward)) < 0, -1, 1)
    u = np.where(axis == 0, -z, x) * facing
    on_a_roof = np.where(is_side, x, z) * facing * np.sign(up) / np.maximum(np.abs(up), 0.5)
    v = np.select([is_level, np.abs(up) > _STEEP], [z, on_a_roof], -y / np.maximum(lean, 0.5))
    if radius:
        own_x, own_z = triangles[..., 0], triangles[..., 2]
        middle = np.arctan2(own_x.sum(axis=1), own_z.sum(axis=1))[:, None]
        around = middle + (np.arctan2(own_x, own_z) - middle + np.pi) % (2 * np.pi) - np.pi
        u, v = np.where(np.abs(up) <= _STEEP, (around * radius, -y), (u, v))
    return np.stack(list(np.where(is_turned[axis], (v, u), (u, v))), axis=2)


def _face_normals(triangles: Array) -> Array:
    return _unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]).astype(float))


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)
    return scaled
