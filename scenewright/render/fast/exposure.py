"""One camera's picture: find what each sample sees, light it once for each triangle in a pixel, and lay it together."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from PIL import Image

from scenewright import progress
from scenewright.core.errors import counted
from scenewright.render.camera import Camera
from scenewright.render.fast import raster
from scenewright.render.fast.ambience import Ambience
from scenewright.render.fast.backdrop import Backdrop
from scenewright.render.fast.cells import Cells
from scenewright.render.fast.detail import Meshes
from scenewright.render.fast.fragments import Fragments, Model
from scenewright.render.fast.materials import Materials
from scenewright.render.fast.raster import AT_ONCE, Grid
from scenewright.render.fast.studio import Studio, to_bytes
from scenewright.render.fast.textures import Mipmaps
from scenewright.render.fast.visibility import Sight
from scenewright.render.lights import Lighting
from scenewright.render.stage import Cast, Shot, Stage
from scenewright.render.vectors import Array, smoothstep

MAX_LAYERS = 8
"""How many see-through surfaces show one behind another."""

# A turned grid of samples smooths nearly level and nearly upright edges in four steps, where a square one has two.
_FOUR_SAMPLES, _TWO_SAMPLES = (0.375, 0.875, 0.125, 0.625), (0.25, 0.75)
_MOST_PIXELS_WITH_FOUR = 2_100_000
_VEIL = 0.2  # How much the ground covers what lies below it.
_OUTLINE = 0.2
_CLOSE_UP, _STEP_LINE = 0.6, 0.5  # The most metres that such a picture spans, and how dark its lines are.
_STEEPEST = 8  # The depth, in pixels, that one surface may gain from a pixel to the next.


def shoot(stage: Stage, camera: Camera) -> Shot:
    model = model_of(stage, camera)
    exposure = Exposure(model, camera, stage.cast(camera), stage.lighting(camera), stage.request.overlays)
    return Shot(exposure.image, exposure.owners, exposure.shows_grid, texture_warnings(model))


def model_of(stage: Stage, camera: Camera) -> Model:
    materials = Materials(stage.materials, vertex_colors=stage.coloring is None)
    mipmaps = Mipmaps(chain.from_iterable(materials.texture_sets), materials.generated)
    return Model(stage.shapes, Meshes(stage.shapes, camera), materials, mipmaps)


def texture_warnings(model: Model) -> list[str]:
    unreadable = model.mipmaps.unreadable
    return [f"{counted(unreadable, 'texture')} could not be read and went undrawn."] if unreadable else []


def grid_of(camera: Camera) -> Grid:
    offsets = _TWO_SAMPLES if camera.width * camera.height > _MOST_PIXELS_WITH_FOUR else _FOUR_SAMPLES
    return Grid(camera.width, camera.height, offsets)


class Exposure:
    def __init__(self, model: Model, camera: Camera, cast: Cast, lighting: Lighting | None, overlays: bool) -> None:
        self._model, self._camera, self._backdrop = model, camera, Backdrop(camera)
        self._grid = grid_of(camera)
        materials = model.materials
        planes = np.array([node.primitive == "plane" for node in model.shapes.forms], bool)[model.shapes.form]
        sight = Sight(model, camera, self._grid, materials.double_sided | planes)
        progress.report(0, "Finding what is seen")
        solid = sight.nearest(cast.drawn & ~materials.blended)
        layers = peeled(sight, cast.drawn & materials.blended & (materials.opacity > 0), solid)
        front = next(layers, None)
        self.owners = [self._owners(keys) for keys in (front, solid) if keys is not None]
        """`Shapes.owner` at each sample, or -1: on the nearest glass if there is any, then on what is solid."""

        progress.report(0.25, "Lighting")
        cells = Cells(camera, self._grid, solid, self._backdrop)
        with progress.stage(0.3, 0.6):
            self._rig = (
                Ambience(model, camera, cast, cells, lighting) if lighting else Studio(model, camera, cast, cells)
            )
        self._veils = lighting is None and self._backdrop.is_below

        progress.report(0.6, "Shading")
        image = self._painted(solid, see_through=False)
        if front is not None:
            glass = self._painted(front, see_through=True)
            for keys in layers:
                glass = Image.alpha_composite(self._painted(keys, see_through=True), glass)
            image = Image.alpha_composite(image, glass)
        image = image.reduce((1, len(self._grid.offsets)))
        showing = np.asarray(image.getchannel("A")) < 255
        self.shows_grid = overlays and not (lighting and lighting.indoors) and bool(showing.mean() > 0.02)
        self.image = Image.alpha_composite(self._background(showing, overlays), image).convert("RGB")
        if lighting is None and camera.coverage(camera.subject) < _CLOSE_UP:
            _line_steps(self.image, camera, solid, self.owners[-1])
        if overlays and lighting is None:
            are_joined = partial(self._are_joined, solid, cast.seamless) if cast.seamless.any() else None
            _outline(self.image, self.owners[-1], are_joined)

    def _bands(self) -> Iterator[slice]:
        rows = max(1, AT_ONCE // self._camera.width)
        for top in range(0, self._camera.height, rows):
            progress.stop_if_cancelled()
            yield slice(top, top + rows)

    def _owners(self, keys: Array) -> Array:
        owners = np.append(self._model.shapes.owner, -1).astype(np.int32)
        found = np.empty(keys.shape, np.int32)
        for band in self._bands():
            found[band] = owners.take(self._model.meshes.shape_of(raster.triangle_of(keys[band])))
        return found

    def _are_joined(self, keys: Array, seamless: Array, first: Array, second: Array) -> Array:
        """Which pairs of samples lie on one stretch of a building, though on two of its walls or floors."""
        pair = keys.take([first, second])
        built = np.append(seamless, False)[self._model.meshes.shape_of(raster.triangle_of(pair))]
        joined: Array = built[0] & built[1]
        near, far = self._camera.depth(raster.closeness_of(pair[:, joined]))
        joined[joined.copy()] = np.abs(near - far) < _STEEPEST * self._camera.pixel_size(near)
        return joined

    def _painted(self, keys: Array, see_through: bool) -> Image.Image:
        """An RGBA image with one pixel for each sample."""
        height, count, width = keys.shape
        colors = np.zeros(keys.shape, np.uint32)
        for band in self._bands():
            triangles, painted = raster.triangle_of(keys[band]), colors[band]
            alike = {(a, b): triangles[:, a] == triangles[:, b] for a in range(count) for b in range(a)}
            wanted = triangles >= 0
            for (later, _), same in alike.items():
                wanted[:, later] &= ~same
            samples = np.flatnonzero(wanted) + band.start * count * width
            if len(samples):
                colors.put(samples, self._shaded(samples, keys.take(samples), see_through))
                for (later, earlier), same in alike.items():
                    np.copyto(painted[:, later], painted[:, earlier], where=same)
        return Image.frombuffer("RGBA", (width, height * count), colors, "raw", "RGBA", 0, 1)

    def _shaded(self, samples: Array, keys: Array, see_through: bool) -> Array:
        x, y = self._grid.pixels(samples)
        surface = Fragments(self._model, self._camera, x, y, keys)
        scattered, mirrored = self._rig.shade(surface, x, y, see_through)
        alpha = np.ones_like(x)
        if see_through:  # Glass mirrors as much however clear it is.
            alpha = np.clip(surface.alpha + (1 - surface.alpha) * mirrored.max(axis=0) * (surface.alpha > 0.01), 0, 1)
            scattered *= surface.alpha / np.maximum(alpha, 1e-3)
            mirrored /= np.maximum(alpha, 1e-3)
        light = self._rig.toned(scattered + mirrored + surface.emission)
        np.copyto(light, surface.color, where=self._model.materials.unlit.take(surface.shape))
        if self._veils:
            sunk = -(surface.position[1] + float(self._camera.eye[1])) / surface.pixel_size
            alpha *= 1 - _VEIL * smoothstep(0.3, 1.3, sunk)
        return _packed(light, alpha)

    def _background(self, showing: Array, ruled: bool) -> Image.Image:
        camera = self._camera
        colors = np.zeros(showing.shape, np.uint32)
        for band in self._bands():
            rows, columns = np.nonzero(showing[band])
            x, y = columns.astype(np.float32) + 0.5, rows.astype(np.float32) + (band.start + 0.5)
            colors[band][rows, columns] = _packed(self._rig.behind(self._backdrop, x, y, ruled))
        return Image.frombuffer("RGBA", (camera.width, camera.height), colors, "raw", "RGBA", 0, 1)


def peeled(sight: Sight, chosen: Array, solid: Array) -> Iterator[Array]:
    """The keys of the see-through surfaces before `solid`, nearest first."""
    keys = None
    for _ in range(MAX_LAYERS if chosen.any() else 0):
        keys = sight.nearest(chosen, (solid, keys))
        if not keys.any():
            return
        yield keys


def _outline(image: Image.Image, owners: Array, are_joined: Callable[[Array, Array], Array] | None) -> None:
    """Faintly darken where one object ends, or a white wall would be lost on the backdrop and two like boxes be one."""
    edges = np.zeros(owners.shape, bool)
    for a, b, stride in ((np.s_[1:], np.s_[:-1], owners[0].size), (np.s_[..., 1:], np.s_[..., :-1], 1)):
        differs = np.zeros(owners.shape, bool)
        np.not_equal(owners[a], owners[b], out=differs[b])
        first = np.flatnonzero(differs)
        if are_joined:
            first = first[~are_joined(first, first + stride)]
        edges.put(first + stride * (owners.take(first + stride) > owners.take(first)), True)
    # Among objects of a few pixels each, outlines would only darken everything.
    crowding = np.count_nonzero(edges) / (np.count_nonzero(owners >= 0) + 1)
    step = int(255 * _OUTLINE * max(0.0, 1 - 2 * float(crowding)) / owners.shape[1])
    image.paste("#10141c", mask=Image.fromarray(edges.sum(axis=1, dtype=np.uint8) * np.uint8(step)))


def _line_steps(image: Image.Image, camera: Camera, keys: Array, owners: Array) -> None:
    """Darken where one object's surface steps back, since light hardly shows lettering that is cut into a part."""
    steps = np.zeros(owners.shape[::2], np.uint8)
    for sample in range(count := 2):  # More would cost time and hardly smooth the lines.
        owner = owners[:, sample]
        depth = camera.depth(np.where(owner >= 0, raster.closeness_of(keys[:, sample]), 1))
        least, found = camera.pixel_size(depth), np.zeros(owner.shape, bool)
        for a, b, c in (np.s_[:-2, 1:-1, 2:], [(..., one) for one in np.s_[:-2, 1:-1, 2:]]):
            is_inside = (owner[a] == owner[b]) & (owner[b] == owner[c]) & (owner[b] >= 0)
            found[b] |= is_inside & (2 * depth[b] - depth[a] - depth[c] > least[b])
        steps += found
    image.paste("#10141c", mask=Image.fromarray(steps * np.uint8(255 * _STEP_LINE / count)))


def _packed(light: Array, alpha: Array | float = 1.0) -> Array:
    pixels = np.empty((light.shape[1], 4), np.uint8)
    pixels[:, 0], pixels[:, 1], pixels[:, 2] = to_bytes(light)
    pixels[:, 3] = alpha * 255 + 0.5
    return pixels.view(np.uint32)[:, 0]
