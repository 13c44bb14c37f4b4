"""Which triangle a camera sees at each sample: project the shapes, drop what cannot show, and keep the nearest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.geometry.triangles import crosses, dots
from scenewright.render.camera import Camera
from scenewright.render.fast import raster
from scenewright.render.fast.fragments import Fragments, Model
from scenewright.render.fast.raster import AT_ONCE, Grid, Triangles
from scenewright.render.vectors import Array, groups

_TRIANGLES_AT_ONCE = AT_ONCE // 2
_DEEP_PILE = 20
_MOST_PIXELS = 1e9  # Summed over all shapes, hidden or not.


@dataclass(frozen=True)
class Sight:
    model: Model
    camera: Camera
    grid: Grid
    two_sided: Array
    """For each shape, whether the backs of its triangles count."""

    def nearest(self, chosen: Array, between: tuple[Array, Array | None] | None = None) -> Array:
        """The keys of the `chosen` shapes. `between` keeps to what lies before one buffer and behind another."""
        buffer = self.grid.empty()
        flat = buffer.reshape(-1)
        chosen = self._affordable(chosen & self._in_view(), _MOST_PIXELS / (1 if between is None else 4))
        masked = self.model.materials.masked
        for members, has_holes in ((chosen & ~masked, False), (chosen & masked, True)):
            for triangles in _joined(self._projected(np.flatnonzero(members))):
                for samples, keys in raster.fragments(triangles, self.grid):
                    progress.stop_if_cancelled()
                    if between is not None:
                        back, front = between
                        kept = keys > back.take(samples)
                        if front is not None:
                            kept &= keys < front.take(samples)
                        samples, keys = samples[kept], keys[kept]
                    if has_holes:
                        samples, keys = self._solid(samples, keys, flat)
                    np.maximum.at(flat, samples, keys)
        return buffer

    def _solid(self, samples: Array, keys: Array, flat: Array) -> tuple[Array, Array]:
        """The fragments that an alpha mask leaves."""
        nearer = keys > flat[samples]
        samples, keys = samples[nearer], keys[nearer]
        surface = Fragments(self.model, self.camera, *self.grid.pixels(samples), keys)
        solid = surface.alpha >= self.model.materials.cutoff[surface.shape]
        return samples[solid], keys[solid]

    def _in_view(self) -> Array:
        shapes, camera = self.model.shapes, self.camera
        x, y, z, w = camera.projection
        inside = np.ones(len(shapes), bool)
        for side in (x, y, camera.width * w - x, camera.height * w - y, w - z):
            inside &= shapes.span(side[:3])[1] >= side[:3] @ camera.eye - side[3]
        return inside

    def _affordable(self, chosen: Array, most_pixels: float) -> Array:
        """Where shapes are piled deep, drop exact copies; refuse a pile that would still take too long to draw."""
        shapes, camera = self.model.shapes, self.camera
        whole = camera.width * camera.height
        x, y, z = shapes.half_axes.swapaxes(0, 1)
        areas = 4 * sum(np.abs(dots(camera.ahead, crosses(a, b))) for a, b in ((x, y), (y, z), (z, x)))
        depths = np.maximum(dots(camera.ahead, shapes.centres - camera.eye[:, None]), shapes.radii + 1e-30)
        pixels = np.minimum(areas / camera.pixel_size(depths) ** 2, whole)
        if pixels[chosen].sum() > _DEEP_PILE * whole:
            members = np.flatnonzero(chosen)[::-1]  # Of copies, the last is the one that would show.
            rows = np.vstack([shapes.matrices.reshape(12, -1), shapes.form]).T[members]
            chosen = np.zeros_like(chosen)
            chosen[members[np.unique(np.ascontiguousarray(rows).view("V104"), return_index=True)[1]]] = True
        if (drawn := pixels[chosen].sum()) > most_pixels:
            raise SceneError(
                f"Shapes lie about {drawn / whole:,.0f} deep over the whole picture, which is too many to draw. "
                "Send a smaller width and height, or spread out or hide some objects.",
                "limit_exceeded",
            )
        return chosen

    def _projected(self, members: Array) -> Iterator[Triangles]:
        """The triangles that face the camera, many copies of a mesh at a time or a dense mesh piece by piece."""
        shapes, meshes = self.model.shapes, self.model.meshes
        projection = self.camera.projection
        matrices = shapes.matrices.take(members, axis=2)
        matrices[:, 3] -= self.camera.eye[:, None]
        matrices = np.einsum("ij,jkn->ikn", projection[:, :3], matrices)
        matrices[:, 3] += projection[:, 3:]
        # The smaller of two shapes shows where they share a plane, as a rug does on a floor.
        precedence = np.clip(48 - 6 * np.log2(shapes.radii[members] + 1e-30), 0, 128).astype(np.int64)
        tags = raster.tag(meshes.first[members], precedence)
        outward, two_sided = np.where(shapes.mirrored[members], 1, -1), self.two_sided[members]
        for number, copies in groups(meshes.mesh[members]):
            mesh = meshes.meshes[number]
            at_once = max(1, _TRIANGLES_AT_ONCE // max(len(mesh.faces), len(mesh.vertices) // 3))
            for start in range(0, len(copies), at_once):
                some = copies[start : start + at_once]
                placed = matrices.take(some, axis=2)
                vertices = mesh.vertices @ placed[:, :3] + placed[:, 3:]
                for first in range(0, len(mesh.faces), _TRIANGLES_AT_ONCE):
                    corners = vertices.take(mesh.faces[first : first + _TRIANGLES_AT_ONCE].T, axis=1)
                    facing = raster.winding(corners) * outward[some]
                    kept = np.flatnonzero((facing > 0) | ((facing < 0) & two_sided[some]))
                    numbers = tags[some] + np.arange(first, first + corners.shape[2])[:, None]
                    yield Triangles(corners.reshape(4, 3, -1).take(kept, axis=2), numbers.take(kept))


def _joined(batches: Iterator[Triangles]) -> Iterator[Triangles]:
    """Small batches put together, so that a thousand different meshes cost little more than one."""
    waiting: list[Triangles] = []
    count = 0
    for batch in batches:
        waiting.append(batch)
        count += len(batch.tags)
        if count >= _TRIANGLES_AT_ONCE // 4:
            yield _as_one(waiting)
            waiting, count = [], 0
    if count:
        yield _as_one(waiting)


def _as_one(batches: list[Triangles]) -> Triangles:
    if len(batches) == 1:
        return batches[0]
    corners = np.concatenate([batch.corners for batch in batches], axis=2)
    return Triangles(corners, np.concatenate([batch.tags for batch in batches]))
