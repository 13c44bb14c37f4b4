"""The height of a shape's top at many points at once, and the points at which another shape would meet it."""

import math
from functools import lru_cache

import numpy as np

from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.boxes import Floats, Indices
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece
from scenewright.geometry.transform import Vec3

_EDGE = 1e-7
_BATCH = 50_000
_LARGE_MESH = 4_000
_SAMPLE_SPACING = 0.5
_MOST_VERTEX_SAMPLES = 200
_MOST_FACE_SAMPLES = 3_000


def heights(shape: Assembly, x: Floats, z: Floats) -> Floats:
    """The highest surface at each point. Minus infinity where there is none."""
    found = np.full(x.size, -np.inf)
    xs, zs = x.ravel(), z.ravel()
    for piece in shape.pieces:
        mesh, (x0, y0, z0) = piece.shape(), transform.origin(piece.matrix)
        relief = (_large_relief if len(mesh.faces) > _LARGE_MESH else _small_relief)(mesh, transform.axes(piece.matrix))
        for start in range(0, len(xs), _BATCH):
            batch = slice(start, start + _BATCH)
            np.maximum(found[batch], relief.heights(xs[batch] - x0, zs[batch] - z0) + y0, out=found[batch])
    return found.reshape(x.shape)


class _Relief:
    """The triangles that face up, filed in a grid over the plan."""

    def __init__(self, mesh: Mesh, axes: tuple[Vec3, Vec3, Vec3]) -> None:
        linear = np.array(axes).T
        x, y, z = (row[mesh.faces.T] for row in linear @ mesh.vertices.T)
        areas = (z[1] - z[0]) * (x[2] - x[0]) - (x[1] - x[0]) * (z[2] - z[0])
        up = areas * np.sign(np.linalg.det(linear)) > 1e-14
        x, y, z, areas = x[:, up], y[:, up], z[:, up], areas[up]
        self._is_empty = not len(areas)
        if self._is_empty:
            return
        # For each triangle: a corner, the gradients of its two weights, and the rise toward the other corners.
        gradients = np.array([z[0] - z[2], x[2] - x[0], z[1] - z[0], x[0] - x[1]]) / areas
        self._table = np.vstack([x[0], z[0], y[0], gradients, y[1] - y[0], y[2] - y[0]]).T.copy()
        low, high = np.array([x.min(axis=0), z.min(axis=0)]), np.array([x.max(axis=0), z.max(axis=0)])
        self._low = low.min(axis=1, keepdims=True)
        size = high.max(axis=1, keepdims=True) - self._low
        self._cells = np.maximum(1, np.rint(size * math.sqrt(len(areas) / 2 / size.prod()))).astype(np.intp)
        while True:  # Long thin triangles would each be filed in too many cells.
            self._scale = self._cells / size
            first = self._cell((low - self._low) * self._scale + _EDGE)
            spans = np.maximum(self._cell((high - self._low) * self._scale - _EDGE) - first, 0) + 1
            if spans.prod(axis=0).sum() <= 16 * len(areas):
                break
            self._cells = (self._cells + 1) // 2
        triangle, number = _runs(spans.prod(axis=0))
        across, along = np.divmod(number, spans[1, triangle])
        cells = (first[0, triangle] + across) * self._cells[1] + first[1, triangle] + along
        self._filed = triangle[np.argsort(cells, kind="stable")]
        self._starts = np.append(0, np.bincount(cells, minlength=self._cells.prod()).cumsum())

    def _cell(self, places: Floats) -> Indices:
        return np.asarray(np.minimum(np.maximum(places, 0), self._cells - 1), np.intp)

    def heights(self, x: Floats, z: Floats) -> Floats:
        found = np.full(len(x), -np.inf)
        if self._is_empty:
            return found
        across, along = self._cell((np.array([x, z]) - self._low) * self._scale)
        cells = across * self._cells[1] + along
        starts = self._starts[cells]
        point, number = _runs(self._starts[cells + 1] - starts)
        x0, z0, y0, ux, uz, vx, vz, rise_u, rise_v = self._table[self._filed[starts[point] + number]].T
        dx, dz = x[point] - x0, z[point] - z0
        u, v = ux * dx + uz * dz, vx * dx + vz * dz
        within = np.minimum(np.minimum(u, v), 1 - u - v) >= -2 * _EDGE
        np.maximum.at(found, point[within], (y0 + u * rise_u + v * rise_v)[within])
        return found


_small_relief = lru_cache(maxsize=256)(_Relief)
_large_relief = lru_cache(maxsize=8)(_Relief)


def _runs(lengths: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths laid end to end: the run that each place is in, and its number within that."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) - (lengths.cumsum() - lengths)[owner]


def samples(piece: Piece) -> Floats:
    """Points spread over its surface, shaped (3, N). A copy that is moved or turned has the same ones."""
    x, y, z = (round(length, 6) for length in transform.axis_lengths(piece.matrix))
    matrix = np.array(piece.matrix).reshape(3, 4)
    return np.asarray(matrix[:, :3] @ _own_samples(piece.shape(), (x, y, z)) + matrix[:, 3:])


@lru_cache(maxsize=512)
def _own_samples(mesh: Mesh, lengths: Vec3) -> Floats:
    vertices = np.unique(mesh.vertices, axis=0) if len(mesh.vertices) < _LARGE_MESH else mesh.vertices
    if len(vertices) > _MOST_VERTEX_SAMPLES:
        half = _MOST_VERTEX_SAMPLES // 2
        ends = np.append(vertices.argmin(axis=0), vertices.argmax(axis=0))
        lowest = np.argpartition(vertices[:, 1], half)[:half]
        vertices = np.vstack([vertices[:: len(vertices) // half], vertices[lowest], vertices[ends]])
    found = [vertices]
    if len(mesh.faces) < _LARGE_MESH:
        corners = mesh.vertices[mesh.faces]
        longest = np.linalg.norm((corners - np.roll(corners, 1, axis=1)) * lengths, axis=2).max(axis=1)
        spacing = max(_SAMPLE_SPACING, math.sqrt((longest**2).sum() / 2 / _MOST_FACE_SAMPLES))
        steps = np.ceil(longest / spacing).astype(np.intp)
        for count in np.unique(steps[steps > 1]).tolist():
            weights = [(i, j, count - i - j) for i in range(count + 1) for j in range(count + 1 - i)]
            found.append((np.array(weights) / count @ corners[steps == count]).reshape(-1, 3))
    return np.ascontiguousarray(np.vstack(found).T)
