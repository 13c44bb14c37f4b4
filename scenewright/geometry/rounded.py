"""Boxes whose edges and corners are rounded."""

from functools import cache, lru_cache

import numpy as np

from scenewright.geometry.boxes import Floats, Indices
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ONE, Vec3


def rounded_box(size: Vec3, radius: float, steps: int = 4) -> Mesh:
    """A closed, smoothly shaded box about the origin, with `steps` facets to each quarter turn.

    Along a side shorter than twice the radius, the rounding is flattened to fit, as on a cushion.
    """
    return _rounded(size, radius, steps, ONE)


@lru_cache(maxsize=2048)
def unit_rounded_box(size: Vec3, radius: float, steps: int) -> Mesh:
    """The shared mesh in the unit box that is `rounded_box` once stretched to `size`."""
    return _rounded(size, radius, steps, size)


def _rounded(size: Vec3, radius: float, steps: int, unit: Vec3) -> Mesh:
    corners, directions, faces = _octants(steps)
    half = np.array(size) / 2
    radii = np.minimum(radius, half)
    flat = np.where(half - radii > 1e-9 * half, half - radii, 0.0)
    vertices = (corners * flat + directions * (half - flat)) / unit + 0.0
    normals = directions / radii * unit
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    if not flat.all():  # Roundings that meet share their vertices.
        vertices, firsts, merged = np.unique(vertices, axis=0, return_index=True, return_inverse=True)
        normals, faces = normals[firsts], _proper(merged.reshape(-1)[faces])
    return Mesh(vertices, faces, normals)


@cache
def _octants(steps: int) -> tuple[Floats, Floats, Indices]:
    """A sphere pulled apart into eight: for each vertex its corner of the box and its direction, and the triangles."""
    angles = np.linspace(0, np.pi / 2, steps + 1)
    quarter = list(zip(np.sin(angles).round(15), np.cos(angles).round(15), strict=True))
    around = [
        (x, z, x * sine, z * cosine)
        for x, z in ((1, 1), (1, -1), (-1, -1), (-1, 1))
        for sine, cosine in quarter[:: x * z]
    ]
    upward = [(y, y * sine, cosine) for y in (-1, 1) for sine, cosine in quarter[::y]]
    grid = [(x, y, z, dx * out, dy, dz * out) for y, dy, out in upward for x, z, dx, dz in around]
    rows, merged = np.unique(np.array(grid) + 0.0, axis=0, return_inverse=True)
    here = merged.reshape(len(upward), len(around))
    onward = np.roll(here, -1, axis=1)
    walls = np.stack([here[:-1], onward[:-1], onward[1:], here[1:]], axis=-1).reshape(-1, 4)
    quads = np.vstack([walls, here[0, :: steps + 1][::-1], here[-1, :: steps + 1]])
    return rows[:, :3], rows[:, 3:], _proper(np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]))


def _proper(faces: Indices) -> Indices:
    return faces.compress((faces != np.roll(faces, 1, axis=1)).all(axis=1), axis=0)
