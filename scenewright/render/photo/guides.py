"""What the rasteriser knows of each pixel without any noise: what is there, its colour, and what glows."""

import numpy as np

from scenewright import progress
from scenewright.core.material import Material
from scenewright.render.camera import Camera
from scenewright.render.fast import raster
from scenewright.render.fast.exposure import grid_of, peeled
from scenewright.render.fast.fragments import Fragments, Model
from scenewright.render.fast.raster import AT_ONCE
from scenewright.render.fast.visibility import Sight
from scenewright.render.photo.bsdfs import is_glass, through_glass
from scenewright.render.vectors import Array, dots

_NOT_MIRRORED = 0.96


class Guides:
    """Images are shaped (3, height, width). `glow` is how brightly each shape shines as a lamp's shade."""

    def __init__(self, model: Model, materials: list[Material], camera: Camera, drawn: Array, glow: Array) -> None:
        self._model, self._camera, self._glow = model, camera, glow
        self._grid = grid_of(camera)
        blended = model.materials.blended
        self._tints = np.full((3, len(drawn)), np.nan, np.float32)
        for shape in np.flatnonzero(blended).tolist():
            if is_glass(materials[shape]):
                self._tints[:, shape] = through_glass(materials[shape]) * _NOT_MIRRORED

        sight = Sight(model, camera, self._grid, np.ones_like(drawn))  # A ray meets the backs of triangles too.
        solid = sight.nearest(drawn & ~blended)
        layers = [*peeled(sight, drawn & blended & (model.materials.opacity > 0), solid), solid]
        owners = np.append(model.shapes.owner, -1).astype(np.int32)
        seen = layers[:1] + layers[1:][-1:]
        self.owners = [owners.take(model.meshes.shape_of(raster.triangle_of(keys))) for keys in seen]

        images = np.zeros((6, 3, camera.height, camera.width), np.float32)
        rows = max(1, AT_ONCE // camera.width // 2)
        for top in range(0, camera.height, rows):
            progress.stop_if_cancelled()
            images[:, :, top : top + rows] = self._band([keys[top : top + rows] for keys in layers], top)
        self.albedo, self.normal, self.emission, self.shades, self.painted, self.beyond = images
        """`painted` is the share of a pixel that only glows, and `beyond` the share of it that shows no shape."""

    def _band(self, layers: list[Array], top: int) -> Array:
        height, count, width = layers[0].shape
        sums = np.zeros((6, 3, layers[0].size), np.float32)
        albedo, normal, emission, shades, painted, beyond = sums
        beyond += 1
        for keys in layers:
            places, which = _once_for_each_triangle(keys)
            if not len(places):
                continue
            hit = np.flatnonzero(keys)
            x, y = self._grid.pixels(places + top * count * width)
            surface = Fragments(self._model, self._camera, x, y, keys.take(places))
            tints = self._tints[:, surface.shape]
            cover = np.where(np.isnan(tints[0]), 1 if keys is layers[-1] else surface.alpha, 0).astype(np.float32)
            glow, unlit = self._glow[:, surface.shape], self._model.materials.unlit[surface.shape]
            facing = np.abs(dots(surface.normal, surface.to_eye))
            values = (
                (albedo, surface.color),
                (normal, surface.normal),
                (emission, np.where(unlit, surface.color, surface.emission)),
                (shades, glow * surface.color * (0.55 + 0.6 * facing)),
                (painted, (unlit | glow.any(axis=0))[None]),
            )
            share = beyond.take(hit, axis=1) * cover.take(which)
            for total, value in values:
                if value.any():
                    _add(total, hit, share * value.take(which, axis=1))
            passed = np.where(np.isnan(tints), 1 - cover, tints).take(which, axis=1)
            _add(beyond, hit, beyond.take(hit, axis=1) * (passed - 1))
        means: Array = sums.reshape(6, 3, height, count, width).mean(axis=3)
        return means


def _add(total: Array, places: Array, values: Array) -> None:
    if len(places) == total.shape[1]:
        total += values
    else:
        total[:, places] += values


def _once_for_each_triangle(keys: Array) -> tuple[Array, Array]:
    """The first sample of each triangle in each pixel, and for every sample that shows one, which of those it is."""
    triangles = raster.triangle_of(keys)
    own = np.arange(keys.size).reshape(keys.shape)
    first = own.copy()
    for later in range(1, keys.shape[1]):
        for earlier in range(later):
            np.copyto(first[:, later], first[:, earlier], where=triangles[:, later] == triangles[:, earlier])
    is_first = ((first == own) & (triangles >= 0)).ravel()
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1).take(first[triangles >= 0])
