"""Shading by the hour's light and the scene's own. It is worked out on coarse cells, and each sample finds its cell."""

import numpy as np

from scenewright.render import hours
from scenewright.render.camera import Camera
from scenewright.render.fast.backdrop import Backdrop
from scenewright.render.fast.cells import Cells
from scenewright.render.fast.fragments import Fragments, Model
from scenewright.render.fast.illumination import Illumination, Spots
from scenewright.render.fast.occlusion import Occlusion
from scenewright.render.fast.raster import AT_ONCE
from scenewright.render.fast.shadows import Shadows
from scenewright.render.fast.studio import highlight, surroundings
from scenewright.render.lights import Lighting
from scenewright.render.stage import Cast
from scenewright.render.vectors import Array, dots, smoothstep, unit

_MOST_SUNS = 3
_SUN_SPREAD = 0.02
_UP = np.array([[0], [1], [0]], np.float32)
_GROUND = np.array([[0.42], [0.42], [0.39]], np.float32)


class Ambience:
    def __init__(self, model: Model, camera: Camera, cast: Cast, cells: Cells, lighting: Lighting) -> None:
        self._camera, self._cells, self._lighting = camera, cells, lighting
        materials, size = model.materials, cells.keys.shape
        spots, self._shape = _spots(model, camera, cells)
        self._normal, seen = spots.normal, self._shape >= 0
        albedo = materials.mean_color[:, self._shape[seen][::7]].mean(axis=1) if seen.any() else _GROUND[:, 0]
        blocking = cast.standing & ~(materials.blended & (materials.opacity < 0.7))
        light = Illumination(lighting, spots, camera.eye, model.shapes, blocking, cast.casting, albedo)

        occlusion = Occlusion(camera, cells, spots.face.reshape(3, *size))
        # Pooling the share that is lit, and not the light, leaves the shading of small things sharp.
        noisy = np.stack([light.reaching, light.direct.sum(axis=0), light.uncovered])
        reaching, whole, uncovered = occlusion.pooled(noisy.reshape(3, *size)).reshape(3, -1)
        openness = occlusion.of_cells.reshape(-1)
        unshaded = reaching / np.maximum(whole, 1e-9) * (0.55 + 0.45 * openness)
        openness = openness * (1 - (1 - uncovered) * (0.45 + 0.2 * spots.face[1]))
        # What shuts the light out also bounces some back, so creases deepen in colour rather than turn grey.
        diffuse = light.ambient * (openness / (1 - 0.7 * albedo[:, None] * (1 - openness))) + light.direct * unshaded

        self._suns = []
        sunlight = np.zeros_like(diffuse)
        for sun in sorted(lighting.suns, key=lambda sun: -sun.lux.sum())[:_MOST_SUNS]:
            toward, lux = sun.toward.astype(np.float32)[:, None], sun.lux.astype(np.float32)[:, None]
            facing = np.maximum(dots(spots.normal, toward), 0)
            wanted = cells.nearby.reshape(-1) & ((seen & ~light.outdoors) | (not lighting.indoors))
            casters = cast.drawn & ~(materials.blended & (materials.opacity < 0.7))
            shadows = Shadows(
                model, casters, sun.toward, camera.eye, spots.position[:, wanted], cells.map_side * 2 // 3, _SUN_SPREAD
            )
            lit, turned = np.zeros_like(facing), np.flatnonzero(facing)
            lit[turned] = shadows.light(spots.position.take(turned, axis=1), spots.face.take(turned, axis=1))
            is_edge = _changes(lit.reshape(size), facing.reshape(size) > 0)
            if lighting.indoors:
                lit[light.outdoors] *= 0.3
            self._suns.append((toward, lux, shadows, lit, is_edge & ~(light.outdoors & lighting.indoors)))
            sunlight += lux * (lit * facing)

        sample = np.flatnonzero(seen & ~light.outdoors if lighting.indoors else seen)[::5]
        total = (
            (diffuse[:, sample] + sunlight[:, sample] * (0.15 if lighting.indoors else 1)) if len(sample) else diffuse
        )
        # Neither a bulb's hot spot nor a dark corner should set the exposure.
        mean = np.square(np.sqrt(total).mean(axis=1))
        self._white = hours.white_point(lighting.hour, mean, brightest=1.6 if lighting.indoors else 1.15)[:, None]
        self._diffuse, self._gloss = diffuse / self._white, light.gloss * unshaded / self._white
        self._mean = self._diffuse[:, ::11].mean(axis=1, keepdims=True)
        self._clear = float(np.clip(2 * np.mean(lighting.hour.sky) / self._white.mean(), 0.05, 1))
        """How bright clear glass is: as the sky, or a window would be a grey veil by day and a milky one by night."""
        self._glow = np.zeros((3, len(model.shapes)), np.float32)
        for lamp in lighting.lamps:
            if lamp.shade is not None and lamp.candela.any():
                bright = min(float(lamp.candela.max()) * 5 / float(self._white.mean()), 1.7)
                self._glow[:, lamp.shade] = bright * (lamp.candela / lamp.candela.max()) ** 1.15

    def _cell(self, x: Array, y: Array, shape: Array, normal: Array) -> Array:
        """The cell at each sample, or where that is on another surface, the most fitting one beside it."""
        (height, width), step = self._cells.keys.shape, self._cells.step
        column, row = (x / step).astype(np.intp), (y / step).astype(np.intp)
        cell: Array = row * width + column

        def fit(cells: Array, shapes: Array, normals: Array) -> Array:
            fitness: Array = dots(self._normal.take(cells, axis=1), normals) + 0.5 * (self._shape.take(cells) == shapes)
            return fitness

        odd = np.flatnonzero(fit(cell, shape, normal) < 1.47)
        down, across = (np.array([[0, 0, 1, 1, 0, -1, 1, -1, -1], [0, 1, 0, 1, -1, 0, -1, 1, -1]]))[..., None]
        beside = np.clip(row[odd] + down, 0, height - 1) * width + np.clip(column[odd] + across, 0, width - 1)
        best = fit(beside, shape[odd], normal.take(odd, axis=1)[:, None]).argmax(axis=0)
        cell[odd] = beside[best, np.arange(len(odd))]
        return cell

    def _sunlight(self, cell: Array, position: Array, face: Array, normal: Array) -> Array:
        """Only on the edge of a shadow is the map read again."""
        light = np.zeros(position.shape, np.float32)
        for toward, lux, shadows, lit, is_edge in self._suns:
            share, edge = lit.take(cell), np.flatnonzero(is_edge.take(cell))
            share[edge] = shadows.light(position.take(edge, axis=1), face.take(edge, axis=1))
            light += lux / self._white * (share * np.maximum(dots(normal, toward), 0))
        return light

    def shade(self, surface: Fragments, x: Array, y: Array, see_through: bool) -> tuple[Array, Array]:
        """The light that a surface scatters, and the light that it mirrors."""
        normal, color = surface.normal, surface.color
        if see_through:  # It has no cells, and clear glass scatters little of the light on it.
            diffuse = self._mean * (self._clear + (1 - self._clear) * surface.alpha)
            sunlight = gloss = np.zeros_like(diffuse)
        else:
            cell = self._cell(x, y, surface.shape, normal)
            diffuse, gloss = self._diffuse.take(cell, axis=1) * surface.openness, self._gloss.take(cell, axis=1)
            sunlight = self._sunlight(cell, surface.position, surface.face, normal)
        scattered = color * (1 - surface.metallic) * (diffuse + sunlight)
        if self._glow.any():
            glowing = np.flatnonzero(self._glow.any(axis=0).take(surface.shape))
            facing = np.abs(
                dots(normal[:, glowing], surface.to_eye if self._camera.orthographic else surface.to_eye[:, glowing])
            )
            scattered[:, glowing] += self._glow[:, surface.shape[glowing]] * color[:, glowing] * (0.55 + 0.6 * facing)

        mirrored = np.zeros_like(scattered)
        shiny = np.flatnonzero((surface.roughness < 0.62) | (surface.metallic > 0))
        normal, color, to_eye, diffuse, gloss, sunlight = (
            np.broadcast_to(each, scattered.shape).take(shiny, axis=1)
            for each in (normal, color, surface.to_eye, diffuse, gloss, sunlight)
        )
        roughness, metallic = np.maximum(surface.roughness[shiny], 0.04), surface.metallic[shiny]
        facing, toward = np.clip(dots(normal, to_eye), 0, 1), self._suns[0][0]
        seen = surroundings(2 * facing * normal - to_eye, roughness, toward, _UP) * diffuse
        seen *= np.maximum(metallic, 1 - 1.4 * roughness)
        seen += gloss * (1 + 3 * np.square(1 - facing) * (1 - metallic)) + sunlight * highlight(
            normal, unit(to_eye + toward), roughness
        )
        head_on = 0.04 + (color - 0.04) * metallic
        grazing = np.square(np.square(1 - facing)) * (1 - facing) * np.square(1 - roughness)
        mirrored[:, shiny] = seen * (head_on + (1 - head_on) * grazing)
        return scattered, mirrored

    def toned(self, light: Array) -> Array:
        return hours.toned(light)

    def behind(self, backdrop: Backdrop, x: Array, y: Array, ruled: bool) -> Array:
        """The colours where no shape is."""
        camera, indoors = self._camera, self._lighting.indoors
        directions = unit(camera.points(x, y, np.ones_like(x)))
        if camera.orthographic:
            directions = _UP * (0.4 * (1 - y / camera.height))
        colors = hours.sky_colors(self._lighting.hour, directions, landscape=indoors)
        if indoors or not backdrop.is_below:
            return colors
        depths = backdrop.depths(x, y)
        met = np.flatnonzero(np.isfinite(depths))
        x, y, depths = x[met], y[met], depths[met]
        points = camera.points(x, y, depths)
        upward = np.broadcast_to(_UP, points.shape)
        cell = self._cell(x, y, np.full(len(x), -1), upward)
        ground = hours.toned(
            _GROUND * (self._diffuse.take(cell, axis=1) + self._sunlight(cell, points, upward, upward))
        )
        if ruled:
            ground *= backdrop.ruled(np.ones_like(ground), points, depths)
        haze = 0 if camera.orthographic else smoothstep(-0.07, 0, directions[1, met])
        colors[:, met] = ground + (colors[:, met] - ground) * haze
        return colors


def _spots(model: Model, camera: Camera, cells: Cells) -> tuple[Spots, Array]:
    """What each cell sees, and the number of its shape, or -1 for the ground."""
    keys, x, y = cells.keys.reshape(-1), cells.x.reshape(-1), cells.y.reshape(-1)
    position = cells.points.reshape(3, -1)
    normal, face = np.tile(_UP, (2, 1, len(keys)))
    shape = np.full(len(keys), -1)
    seen = np.flatnonzero(keys)
    for start in range(0, len(seen), AT_ONCE):
        some = seen[start : start + AT_ONCE]
        surface = Fragments(model, camera, x[some], y[some], keys[some], textured=False)
        normal[:, some], face[:, some], shape[some] = surface.normal, surface.face, surface.shape
    to_eye = np.tile(-camera.ahead.astype(np.float32)[:, None], len(keys)) if camera.orthographic else -unit(position)
    rows, columns = np.indices(cells.keys.shape) % 4
    roughness = np.append(model.materials.roughness, np.float32(1)).take(shape)
    return Spots(position, normal, face, to_eye, roughness, (rows * 4 + columns).reshape(-1)), shape


def _changes(values: Array, counted: Array) -> Array:
    """Which cells differ from one beside them, flattened."""
    changes = np.zeros(values.shape, bool)
    for a, b in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        differs = np.abs(values[a] - values[b]) > 0.02
        changes[a] |= differs
        changes[b] |= differs
    return (changes & counted).reshape(-1)
