"""Ambient occlusion: corners and contacts darken, judged from a coarse picture of depths."""

from typing import Any

import numpy as np

from scenewright.geometry.triangles import crosses, dots
from scenewright.render.camera import Camera
from scenewright.render.fast.cells import Cells
from scenewright.render.vectors import Array, neighbours, spiral, unit

_TILE = 4
_TAPS = 16
_REACH_SHARE = 0.11  # Of the picture's shorter side.
_STRENGTH = 2.5
_UNSEEN = 0.008  # A difference in openness that is less than one level of the image.


class Occlusion:
    """Without the cells' own `normals`, they are judged from the depths. What is below the ground stays open."""

    def __init__(self, camera: Camera, cells: Cells, normals: Array | None = None) -> None:
        self._step, depths, points = cells.step, cells.depths, cells.points
        sizes = camera.pixel_size(depths) * cells.step
        if normals is None:
            normals = unit(crosses(_tangents(points, depths, 0) / sizes, _tangents(points, depths, 1) / sizes))
        reach = max(2.0, _REACH_SHARE * min(depths.shape))
        self._links = _links(points, normals, sizes)
        shade = self.pooled(_shade(points, normals, sizes, reach) * ~cells.sunken)
        self.of_cells: Array = np.clip(1 - _STRENGTH * shade, 0.12, 1)
        self._open = np.pad(self.of_cells, 1, "edge")
        self._depths = np.pad(depths, 1, "edge")
        self._normals = np.pad(normals, ((0, 0), (1, 1), (1, 1)), "edge").reshape(3, -1)
        squares = np.stack([np.roll(self._open, (-down, -across), (0, 1)) for down, across in np.ndindex(2, 2)])
        self._mean, self._uneven = squares.mean(axis=0), np.ptp(squares, axis=0) > _UNSEEN

    def pooled(self, values: Array) -> Array:
        """The mean over a tile's width, of the cells that lie in the same plane."""
        for links, weights in self._links * 2:
            total = values.copy()
            for a, b, weight in links:
                total[a] += weight * values[b]
                total[b] += weight * values[a]
            values = total / weights
        return values

    def openness(self, x: Array, y: Array, depth: Array, pixel_size: Array, faces: Array) -> Array:
        """From 0 to 1, at points on surfaces with the normals in `faces`.

        Of the four nearest estimates, those of a like depth and facing count, so that outlines and creases stay sharp.
        """
        column, row = (x - 0.5) / self._step + 1, (y - 0.5) / self._step + 1
        left, top = np.floor(column), np.floor(row)
        width = self._open.shape[1]
        first = top.astype(np.intp) * width + left.astype(np.intp)
        result: Array = self._mean.take(first)
        mixed = np.flatnonzero(self._uneven.take(first))
        first, depth, faces = first[mixed], depth[mixed], faces[:, mixed]
        across, down = (column - left)[mixed], (row - top)[mixed]
        tolerance = np.broadcast_to(pixel_size, x.shape)[mixed] * (2 * self._step)
        total, weights = np.zeros((2, len(mixed)), np.float32)
        for below, share in ((0, 1 - down), (width, down)):
            for beside, part in ((0, 1 - across), (1, across)):
                index = first + (below + beside)
                alike = np.square(np.square(np.maximum(dots(self._normals.take(index, axis=1), faces), 0.1)))
                weight = (share * part + 0.01) * alike / (1 + np.abs(self._depths.take(index) - depth) / tolerance)
                total += weight * self._open.take(index)
                weights += weight
        result[mixed] = total / weights
        return result


def _tangents(points: Array, depths: Array, axis: int) -> Array:
    """The step to the next point along `axis`, from the side on which the surface runs on more smoothly."""
    count = depths.shape[axis]
    bends = np.abs(np.diff(depths, 2, axis))
    bends = np.pad(bends, [(2, 2) if each == axis else (0, 0) for each in (0, 1)], constant_values=np.inf)
    steps = np.diff(points, axis=axis + 1)
    index = np.arange(count)
    before, after = (steps.take(index + shift, axis + 1, mode="clip") for shift in (-1, 0))
    return np.where(bends.take(index, axis) < bends.take(index + 2, axis), before, after)


def _shade(points: Array, normals: Array, sizes: Array, reach: float) -> Array:
    """Each cell of a small tile looks at its own few neighbours; blurring over the tile then pools them."""
    height, width = sizes.shape
    edge = int(reach) + 1
    padded = np.pad(points, ((0, 0), (edge, edge), (edge, edge)), "edge")
    disc = spiral(_TILE * _TILE * _TAPS)
    disc *= np.hypot(*disc.T)[:, None]  # Nearer neighbours matter more.
    offsets = np.rint(disc * reach).astype(np.intp) @ (1, width + 2 * edge)
    offsets = offsets.reshape(_TAPS, -1)
    offsets = np.stack([np.roll(ring, 5 * turn) for turn, ring in enumerate(offsets)]).reshape(_TAPS, _TILE, _TILE)
    shade = np.zeros_like(sizes)
    flat = padded.reshape(3, -1)
    for row, column in np.ndindex(_TILE, _TILE):
        cells = np.s_[..., row::_TILE, column::_TILE]
        here = (np.arange(row, height, _TILE)[:, None] + edge) * (width + 2 * edge)
        here = here + np.arange(column, width, _TILE) + edge
        toward = flat.take(here + offsets[:, row, column, None, None], axis=1)
        toward -= np.ascontiguousarray(points[cells])[:, None]
        toward /= sizes[cells] * reach
        squared = dots(toward, toward)
        rise = (dots(toward, np.ascontiguousarray(normals[cells])) - 0.15 / reach) / np.sqrt(squared + 1e-6)
        shade[cells] = (np.maximum(rise - 0.08, 0) / (1 + 0.6 * squared * np.sqrt(squared))).mean(axis=0)
    return shade


def _links(points: Array, normals: Array, sizes: Array) -> list[tuple[list[tuple[Any, Any, Array]], Array]]:
    """Down and then across: how much each cell counts for those near it, and the sum of that for each."""
    passes = []
    for upright in (True, False):
        links, weights = [], np.ones_like(sizes, np.float32)
        for shift, share in ((1, 1.0), (2, 0.5)):
            a, b = neighbours(shift, upright)
            apart = np.abs(dots(points[a] - points[b], normals[a]))
            weight = ((apart < sizes[a] * shift) & (dots(normals[a], normals[b]) > 0.7)) * np.float32(share)
            links.append((a, b, weight))
            weights[a] += weight
            weights[b] += weight
        passes.append((links, weights))
    return passes
