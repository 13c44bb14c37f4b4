"""Soft shadows from one distant light: a depth map, read over a disc that widens with the distance to the blocker."""

import numpy as np

from scenewright.render.camera import Camera, looking
from scenewright.render.fast import raster
from scenewright.render.fast.fragments import Model
from scenewright.render.fast.raster import AT_ONCE, Grid
from scenewright.render.fast.visibility import Sight
from scenewright.render.vectors import Array, spiral

_SEARCH = np.pad(spiral(16).T, ((0, 0), (1, 0)))  # The point itself first, which finds the thinnest blockers.
_FILTER = spiral(40).T
_SPREAD = 0.075  # The tangent of the light's angular radius.
_WIDEST_SHARE = 1 / 85  # Of the map's side.
_NARROWEST = 1.6  # texels
_STEEPEST = 6.0
_GLASS_TAKES = 0.35


class Shadows:
    """Covers the `seen` points, which like all points here are relative to `origin`. `side` is in texels."""

    def __init__(
        self,
        model: Model,
        casters: Array,
        to_light: Array,
        origin: Array,
        seen: Array,
        side: int,
        spread: float = _SPREAD,
    ) -> None:
        opacity = np.where(model.materials.blended, model.materials.opacity, 1)
        self._solid = _Map(model, casters & (opacity >= 0.7), to_light, origin, seen, side, spread)
        self._glass = _Map(
            model, casters & (opacity < 0.7) & (opacity > 0.05), to_light, origin, seen, side // 4, spread
        )

    def light(self, points: Array, faces: Array) -> Array:
        """The share of the light that reaches each point, on a surface with the normal in `faces`."""
        lit: Array = self._solid.light(points, faces) * (1 - _GLASS_TAKES * (1 - self._glass.light(points, faces)))
        return lit


class _Map:
    def __init__(
        self, model: Model, casters: Array, to_light: Array, origin: Array, seen: Array, side: int, spread: float
    ) -> None:
        self._spread = spread
        axes = looking(-to_light)
        self._axes = (axes * [[1], [-1], [1]]).astype(np.float32)  # Along the map's rows, down it, and into it.
        self._depths: Array | None = None
        if not casters.any() or not seen.size:
            return
        low, high = (end - axes @ origin for end in model.shapes.extent(axes, casters))
        places = np.einsum("ij,jn->in", axes[:2], seen)
        start, end = np.maximum(low[:2], places.min(axis=1)), np.minimum(high[:2], places.max(axis=1))
        if (end <= start).any():
            return
        self._widest = max(side * _WIDEST_SHARE * (spread / _SPREAD) ** 0.5, _NARROWEST)
        self._margin = int(self._widest) + 2
        self._zoom = side / float(np.sqrt((end - start).prod()).clip(min=(end - start).max() / 2))
        width, height = (int(length * self._zoom) + 6 * self._margin for length in end - start)
        centre = np.array([*(start + end) / 2, low[2]])
        spare = 0.01 * (high[2] - low[2]) + 1 / self._zoom
        camera = Camera(origin + centre @ axes, axes, width, height, self._zoom, 0, -spare, high[2] - low[2] + spare)
        # Seen from the light a solid's far side adds nothing, but an open mesh may have no other.
        sheets = np.array([node.mesh is not None or node.primitive == "plane" for node in model.shapes.forms])
        keys = Sight(model, camera, Grid(width, height, (0.5,)), sheets[model.shapes.form]).nearest(casters)[:, 0]
        self._depths = (camera.depth(raster.closeness_of(keys)) * self._zoom).astype(np.float32)
        self._depths[keys == 0] = 1e30
        self._corner = (centre * (1, -1, 1) * self._zoom - (width / 2, height / 2, 0)).astype(np.float32)[:, None]

    def light(self, points: Array, faces: Array) -> Array:
        lit = np.ones(points.shape[1], np.float32)
        if self._depths is None:
            return lit
        height, width = self._depths.shape
        normals = np.einsum("ij,jn->in", self._axes, faces)
        # Lifted off its surface, a point is not shadowed by the coarseness of that surface's own texels.
        places = np.einsum("ij,jn->in", self._axes, points) * self._zoom - self._corner + 1.2 * normals
        x, y, _ = places
        edge = self._margin
        mapped = np.flatnonzero((x > edge) & (x < width - edge) & (y > edge) & (y < height - edge))
        if not len(mapped):
            return lit
        places, normals = places.take(mapped, axis=1), normals.take(mapped, axis=1)
        slopes = np.clip(normals[:2] / np.maximum(-normals[2], 1e-3), -_STEEPEST, _STEEPEST)
        places[2] -= 0.5 + 0.3 * np.abs(slopes).sum(axis=0)

        blockers, distance = np.zeros((2, len(mapped)), np.float32)
        for taps in _batches(_SEARCH, len(mapped)):
            gaps = _gaps(self._depths, places, slopes, taps * self._widest)
            blockers += (gaps > 0).sum(axis=0, dtype=np.uint8)
            distance += np.maximum(gaps, 0).sum(axis=0)
        lit[mapped[blockers > 0]] = 0
        partly = np.flatnonzero((blockers > 0) & (blockers < _SEARCH.shape[1]))
        places, slopes = places.take(partly, axis=1), slopes.take(partly, axis=1)
        radius = np.clip(distance[partly] / blockers[partly] * self._spread, _NARROWEST, self._widest)
        clear = np.zeros(len(partly), np.float32)
        for taps in _batches(_FILTER, len(partly)):
            clear += (_gaps(self._depths, places, slopes, taps * radius) <= 0).sum(axis=0, dtype=np.uint8)
        lit[mapped[partly]] = clear / _FILTER.shape[1]
        return lit


def _batches(taps: Array, points: int) -> list[Array]:
    at_once = max(1, 2 * AT_ONCE // max(points, 1))
    return [taps[:, start : start + at_once, None] for start in range(0, taps.shape[1], at_once)]


def _gaps(depths: Array, places: Array, slopes: Array, offsets: Array) -> Array:
    """How far before each point's own plane, in texels, the map holds something at each offset from the point."""
    across, down = offsets
    texels = (places[1] + down).astype(np.int32) * depths.shape[1] + (places[0] + across).astype(np.int32)
    gaps: Array = places[2] + slopes[0] * across + slopes[1] * down - depths.take(texels)
    return gaps
