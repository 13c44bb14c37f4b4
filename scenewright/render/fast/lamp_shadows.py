"""Soft shadows from a nearby light: depth maps on the six faces of a cube around it."""

from functools import lru_cache

import numpy as np

from scenewright import progress
from scenewright.geometry.mesh import Mesh
from scenewright.render.fast import raster
from scenewright.render.fast.detail import clustered
from scenewright.render.fast.raster import Grid, Triangles
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array, groups, spiral

_SIDE, _MARGIN = 176, 24  # Texels. Each face sees past its own quarter, so that a filter need not cross to the next.
_ZOOM = _SIDE / 2 - _MARGIN
_NEAR = 0.02
_MOST_TRIANGLES = 80_000
_DISC = spiral(16)[[0, 10, 5, 15, 13, 7, 8, 2, 6, 12, 3, 9, 11, 1, 14, 4]].T


class Blockers:
    """Coarse triangles of the `chosen` shapes, relative to `origin`. Of too many, those that look largest from it."""

    def __init__(self, shapes: Shapes, chosen: Array, origin: Array) -> None:
        members = np.flatnonzero(chosen)
        meshes = {form: _coarse(shapes.forms[form].shape(12)) for form in np.unique(shapes.form[members]).tolist()}
        away = np.linalg.norm(shapes.centres[:, members] - origin[:, None], axis=0)
        members = members[np.argsort(away / (shapes.radii[members] + 1e-9))]
        counts = np.array([len(meshes[form].faces) for form in shapes.form[members].tolist()], np.int64)
        members = members[np.cumsum(counts) <= _MOST_TRIANGLES]
        corners, owners = [np.zeros((3, 3, 0))], [np.zeros(0, np.int64)]
        for form, copies in groups(shapes.form[members]):
            mesh, placed = meshes[form], shapes.matrices[..., members[copies]]
            vertices = mesh.vertices @ placed[:, :3] + (placed[:, 3:] - origin[:, None, None])
            corners.append(vertices.take(mesh.faces.T, axis=1).reshape(3, 3, -1))
            owners.append(np.tile(members[copies], len(mesh.faces)))
        self.corners: Array = np.concatenate(corners, axis=2).astype(np.float32)
        self.shape: Array = np.concatenate(owners)


@lru_cache(maxsize=256)
def _coarse(mesh: Mesh) -> Mesh:
    return mesh if len(mesh.faces) < 100 else clustered(mesh, 16)


def lamplit(corners: Array, rays: Array, faces: Array, size: float, pattern: Array) -> Array:
    """Whether one ray from a lamp of this `size` reaches each point. `corners` and `rays` start at the lamp.

    `pattern` is each point's place in a tile of 16, over which the answers must be pooled.
    """
    lit = np.ones(rays.shape[1], np.float32)
    lengths = np.abs(rays)
    reach = lengths.max(axis=0)
    rays = rays + faces * (0.01 + reach * (0.6 / _ZOOM))  # Off the surface, so that its own texels do not shade it.
    for axis, sign in np.ndindex(3, 2):
        points = np.flatnonzero((lengths[axis] == reach) & ((rays[axis] < 0) == sign))
        if len(points):
            progress.stop_if_cancelled()
            order, flip = [(axis + 1) % 3, (axis + 2) % 3, axis], np.array([1, 1, 1 - 2 * sign], np.float32)
            closeness = _map(corners[order] * flip[:, None, None])
            local = (each.take(points, axis=1)[order] * flip[:, None] for each in (rays, faces))
            lit[points] = _read(closeness, *local, size=size, tap=_DISC.take(pattern[points], axis=1))
    return lit


def _map(corners: Array) -> Array:
    """One over the depth of the nearest triangle, seen along +Z."""
    x, y, z = corners
    edge = z * (_SIDE / 2 / _ZOOM)
    outside = (z < _NEAR).all(axis=0)
    for beyond in (x > edge, x < -edge, y > edge, y < -edge):
        outside |= beyond.all(axis=0)
    x, y, z = corners.take(np.flatnonzero(~outside), axis=2).astype(np.float64)
    projected = np.stack([x * _ZOOM + z * (_SIDE / 2), y * _ZOOM + z * (_SIDE / 2), np.full_like(z, _NEAR), z])
    projected = projected.take(np.flatnonzero(np.abs(raster.winding(projected)) > 1e-9), axis=2)
    keys = np.zeros(_SIDE * _SIDE, np.int64)
    triangles = Triangles(projected, np.zeros(projected.shape[2], np.int64))
    for samples, offered in raster.fragments(triangles, Grid(_SIDE, _SIDE, (0.5,))):
        np.maximum.at(keys, samples, offered)
    return (raster.closeness_of(keys) / _NEAR).astype(np.float32)


def _read(closeness: Array, rays: Array, faces: Array, *, size: float, tap: Array) -> Array:
    """A first look finds how far off a blocker is, which says how wide its penumbra is for the second."""
    own = 1 / np.maximum(rays[2], _NEAR)
    place = rays[:2] * (own * _ZOOM) + _SIDE / 2
    slope = (faces[:2] * tap).sum(axis=0) / (np.minimum((faces * rays).sum(axis=0), -0.05 * rays[2] - 1e-6) * _ZOOM)

    def gap(radius: Array | float) -> Array:
        x, y = np.clip(place + tap * radius, 0, _SIDE - 1).astype(np.int32)
        nearer: Array = closeness.take(y * _SIDE + x) - np.maximum(own + slope * radius, own) * 1.006
        return nearer

    spread = 0.4 * size * _ZOOM
    found = np.maximum(gap(np.minimum(0.5 * spread * own + 1, _MARGIN)), gap(0))
    reached: Array = gap(np.clip(found * spread, 1.1, _MARGIN)) <= 0
    return reached
