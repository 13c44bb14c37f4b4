"""The studio that lights a picture by default: a key light that casts shadows, a fill light, and a sky.

It turns with the camera, so no view is ever against the light. A matt surface that faces up shows its own colour.
"""

import numpy as np

from scenewright.geometry.triangles import dots
from scenewright.render.camera import Camera
from scenewright.render.fast.backdrop import Backdrop
from scenewright.render.fast.cells import Cells
from scenewright.render.fast.fragments import Fragments, Model
from scenewright.render.fast.materials import LINEAR
from scenewright.render.fast.occlusion import Occlusion
from scenewright.render.fast.shadows import Shadows
from scenewright.render.stage import Cast
from scenewright.render.vectors import Array, smoothstep, unit


def _color(red: float, green: float, blue: float) -> Array:
    return np.array([[red], [green], [blue]], np.float32)


_KEY = _color(0.60, 0.565, 0.51)
_FILL = _color(0.18, 0.175, 0.17)
_SKY = _color(0.48, 0.50, 0.54)
_BOUNCE = _color(0.47, 0.45, 0.425)
_UP = np.array([[0], [1], [0]], np.float32)

_STEPS = 4095
_SHOULDER = 0.88
_SRGB = np.searchsorted((LINEAR[1:] + LINEAR[:-1]) / 2, np.linspace(0, 1, _STEPS + 1)).astype(np.uint8)


class Studio:
    def __init__(self, model: Model, camera: Camera, cast: Cast, cells: Cells) -> None:
        self._camera, self._occlusion = camera, Occlusion(camera, cells)
        is_underneath = camera.ahead[1] > 0.5 and not Backdrop(camera).is_below
        up = np.array([0.0, -1.0 if is_underneath else 1.0, 0.0])
        right = camera.axes[0] * (1, 0, 1) if abs(camera.axes[0, 1]) < 0.99 else camera.axes[1] * (1, 0, 1)
        right = unit(right)
        back = np.cross(right, up)
        # Seen level, most of what shows is upright, and a lower light does it more justice.
        level = 1 - min(abs(float(camera.ahead[1])) * 2, 1)
        to_key = unit((1.15 - 0.3 * level) * up - (0.72 - 0.2 * level) * right + (0.36 + 0.45 * level) * back)
        self._key: Array = to_key.astype(np.float32)[:, None]
        self._fill: Array = unit(0.15 * up + 0.55 * right + 0.8 * back).astype(np.float32)[:, None]

        def shadows(casters: Array, falling_on: Array) -> Shadows:
            return Shadows(model, casters, to_key, camera.eye, cells.points[:, falling_on], cells.map_side)

        if cast.indoors.any():
            self._shadows = shadows(cast.casting, cells.keys > 0)
            self._ground_shadows = shadows(cast.casting & ~cast.indoors, cells.nearby)
        else:
            self._shadows = self._ground_shadows = shadows(cast.casting, cells.nearby)

    def shade(self, surface: Fragments, x: Array, y: Array, see_through: bool) -> tuple[Array, Array]:
        """The light that a surface scatters, and the light that it mirrors."""
        normal, metallic, openness = surface.normal, surface.metallic, surface.openness
        if not see_through:
            openness = openness * self._occlusion.openness(x, y, surface.depth, surface.pixel_size, surface.face)
        sunlit = self._shadows.light(surface.position, surface.face)
        key = np.maximum(dots(normal, self._key), 0) * sunlit
        fill = np.maximum(dots(normal, self._fill), 0) * openness
        scattered = surface.color * (1 - metallic) * _irradiance(key, fill, normal[1], openness)
        # What shuts the light out also bounces some back, so creases deepen in colour rather than turn grey.
        scattered /= 1 - 0.45 * surface.color * (1 - openness)

        roughness = np.maximum(surface.roughness, 0.04)
        facing = np.clip(dots(normal, surface.to_eye), 0, 1)
        head_on = 0.04 + (surface.color - 0.04) * metallic
        grazing = np.square(np.square(1 - facing)) * (1 - facing) * (1 - roughness) ** 2
        mirrored = surroundings(2 * facing * normal - surface.to_eye, roughness, self._key, self._fill)
        # A matt finish would only be greyed by the sky that it mirrors.
        mirrored *= openness * np.maximum(metallic, 1 - 1.4 * roughness)
        mirrored += _KEY * (highlight(normal, unit(surface.to_eye + self._key), roughness) * key)
        mirrored *= head_on + (1 - head_on) * grazing
        return scattered, mirrored

    def toned(self, light: Array) -> Array:
        """Bright colours ease toward white and keep their hue, where clipping would not."""
        peak = np.maximum(light.max(axis=0), _SHOULDER)
        limited = 1 - (1 - _SHOULDER) ** 2 / (peak + 1 - 2 * _SHOULDER)
        whiteness = 1 - 1 / (0.12 * (peak - limited) + 1)
        result: Array = light * (limited / peak * (1 - whiteness)) + limited * whiteness
        return result

    def behind(self, backdrop: Backdrop, x: Array, y: Array, ruled: bool) -> Array:
        """The colours where no shape is."""
        colors, depths = backdrop.sky(y), backdrop.depths(x, y)
        met = np.isfinite(depths)
        x, y, depths = x[met], y[met], depths[met]
        points, ground = self._camera.points(x, y, depths), backdrop.sky(y)
        if ruled:
            ground = backdrop.ruled(ground, points, depths)
        if backdrop.is_below:
            upward = np.broadcast_to(_UP, points.shape)
            openness = self._occlusion.openness(x, y, depths, self._camera.pixel_size(depths), upward)
            ground *= self._dimming(self._ground_shadows.light(points, upward), openness)
        if met.all():
            return ground
        colors[:, met] = ground
        return colors

    def _dimming(self, sunlit: Array, openness: Array) -> Array:
        """How much of its light the ground keeps."""
        key, fill, one = self._key[1], self._fill[1], np.ones(1, np.float32)
        share: Array = _irradiance(key * sunlit, fill * openness, one, openness) / _irradiance(key, fill, one, one)
        return share


def _irradiance(key: Array, fill: Array, upward: Array, openness: Array) -> Array:
    ambient = (_SKY + _BOUNCE) / 2 + (_SKY - _BOUNCE) / 2 * upward
    light: Array = ambient * openness + _KEY * (key * (0.4 + 0.6 * openness)) + _FILL * fill
    return light


def highlight(normal: Array, halfway: Array, roughness: Array) -> Array:
    """The GGX lobe, widened by the size of the light."""
    spread = np.square(np.square(roughness) + 0.03)
    lobe: Array = spread / np.square(np.square(dots(normal, halfway)) * (spread - 1) + 1) / 4
    return lobe


def surroundings(direction: Array, roughness: Array, key: Array, fill: Array) -> Array:
    """What a mirror would show: a floor, a dark horizon, a sky and two soft boxes, the rougher the more blurred."""
    blur = 0.03 + 1.1 * roughness * roughness
    height = direction[1]
    floor = 0.2 + 0.36 * smoothstep(0.1 + blur, -0.8 - blur, height)
    sky = 0.95 - 0.3 * np.abs(height)
    light = floor + (sky - floor) * smoothstep(-blur, blur, height)
    for toward, size, power in ((key, 0.86, 1.3), (fill, 0.9, 0.7)):
        light += power / (1 + 4 * blur) * smoothstep(size - blur, size + blur / 2, dots(direction, toward))
    tinted: Array = light * _color(0.97, 0.99, 1.03)
    return tinted


def to_bytes(light: Array) -> Array:
    """Linear light as sRGB."""
    levels: Array = _SRGB.take((light * _STEPS + 0.5).astype(np.intp), mode="clip")
    return levels
