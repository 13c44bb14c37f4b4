"""Hollow and curved solids, such as basins, skinned over level rings."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh

Range = tuple[float, float]

_STEPS = 6
_SMOOTH = math.cos(math.radians(50))
_ANGLES = np.concatenate([np.linspace(quarter, quarter + 1, _STEPS + 1) for quarter in range(4)]) * np.pi / 2
_OUTWARD = np.stack([np.sin(_ANGLES), np.cos(_ANGLES)], axis=1).round(15)
_CORNER = np.repeat([(1, 1), (1, -1), (-1, -1), (-1, 1)], _STEPS + 1, axis=0)


class Ring(NamedTuple):
    """A level rectangle with rounded corners. Where `radius` does not fit, they are parts of an ellipse."""

    x: Range
    y: float
    z: Range
    radius: float = 0.0

    def at(self, y: float, inset: float = 0.0) -> "Ring":
        (left, right), (back, front) = self.x, self.z
        radius = self.radius and max(self.radius - inset, self.radius / 2)
        return Ring((left + inset, right - inset), y, (back + inset, front - inset), radius)


def lip(outer: Ring, inner: Ring, edge: float) -> list[Ring]:
    """A flat rim at the height of these two rings, with both of its edges rounded."""
    low, bend = outer.y - edge, 0.3 * edge
    over = [outer.at(low), outer.at(outer.y - bend, bend), outer.at(outer.y, edge)]
    return [*over, inner.at(outer.y, -edge), inner.at(outer.y - bend, -bend), inner.at(low)]


def bowl(mouth: Ring, floor: float, slope: float, curve: float) -> list[Ring]:
    """The inside below a lip: walls that draw in by `slope`, and bend into a flat floor over `curve`."""
    bends = (math.radians(degrees) for degrees in (0, 30, 60, 90))
    return [mouth.at(floor + curve * (1 - math.sin(a)), slope + curve * (1 - math.cos(a))) for a in bends]


@lru_cache(maxsize=256)
def shell_mesh(rings: tuple[Ring, ...]) -> tuple[Mesh, Bounds]:
    """The closed mesh about the middle of its box, and where that box lies."""
    grid = np.array([_points(ring) for ring in rings])
    low, high = grid.min(axis=(0, 1)), grid.max(axis=(0, 1))
    is_loop = rings[0] == rings[-1]
    if not is_loop:  # Each end is closed by a ring shrunk to a point.
        first, last = (np.broadcast_to(ring.mean(axis=0), ring.shape)[None] for ring in (grid[0], grid[-1]))
        grid = np.concatenate([first, grid, last])
    grid = (grid - (low + high) / 2).round(9) + 0.0
    onward = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], axis=2)
    corners = np.concatenate([quads, _normals(quads)], axis=3).reshape(-1, 4, 6)
    triangles = corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 6)
    places = triangles[..., :3]
    rows = triangles[(places != np.roll(places, 1, axis=1)).any(axis=2).all(axis=1)].reshape(-1, 6)
    _, firsts, faces = np.unique(rows.view("V48")[:, 0], return_index=True, return_inverse=True)
    (x0, y0, z0), (x1, y1, z1) = low.tolist(), high.tolist()
    return Mesh(rows[firsts, :3], faces, rows[firsts, 3:]), (x0, y0, z0, x1, y1, z1)


def _points(ring: Ring) -> Floats:
    box = np.array([ring.x, ring.z])
    half = (box[:, 1] - box[:, 0]) / 2
    radii = np.minimum(ring.radius, half)
    plan: Floats = box.mean(axis=1) + _CORNER * (half - radii) + _OUTWARD * radii
    return np.insert(plan, 1, ring.y, axis=1)


def _normals(quads: Floats) -> Floats:
    """At each corner of each quad, the mean by area of the quads there that bend gently from it."""
    areas = np.cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1])
    own = _units(areas)
    padded = np.pad(areas, ((1, 1), (0, 0), (0, 0)))
    normals = []
    for up, right in (-1, -1), (-1, 1), (1, 1), (1, -1):
        beyond = padded[1 + up : len(padded) - 1 + up]
        others = (beyond, np.roll(areas, -right, axis=1), np.roll(beyond, -right, axis=1))
        gentle = (other * ((_units(other) * own).sum(axis=2, keepdims=True) > _SMOOTH) for other in others)
        normals.append(_units(areas + sum(gentle)))
    return np.stack(normals, axis=2).round(5) + 0.0


def _units(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)
    return units
