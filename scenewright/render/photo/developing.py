"""From traced light to a picture: exposure, what lies beyond the shapes, what glows, and the bloom around it."""

import math

import numpy as np
from PIL import Image

from scenewright.render import hours
from scenewright.render.camera import Camera
from scenewright.render.fast.studio import to_bytes
from scenewright.render.lights import Lighting
from scenewright.render.photo.guides import Guides
from scenewright.render.vectors import Array, smoothstep, unit

GROUND = 0.36
_BLOCK = 8
_DAYLIGHT = 1000  # Lumens from each m² of a window.
_BLOOM = 0.04
_KNEE, _DODGING = 1.1, 0.73  # Where strong light starts to be held back, and how firmly.
_CONTRAST = 0.3


class Darkroom:
    """`traced` is shaped (3, height, width). `ground` is the height of the plane that the scene stands on, if any."""

    def __init__(self, traced: Array, guides: Guides, lighting: Lighting, camera: Camera, ground: float | None) -> None:
        self._guides = guides
        sky, land = _beyond(lighting, camera, ground)
        on_ground = guides.beyond * land
        albedo = guides.albedo + GROUND * on_ground
        normal = guides.normal.copy()
        normal[1] += on_ground[1]
        self._white = _white_point(lighting, traced, guides.albedo, guides.painted[1] + guides.beyond[1])
        # The far ground fades into the sky, so that it has no edge.
        self._hidden = guides.beyond * (1 - land)
        light = traced * (math.pi / self._white) * (1 - self._hidden * (land > 0))
        if lighting.indoors:
            # The view is shown far dimmer than it is, so what the panes mirror must be too, or it would veil the view.
            dimming = min(float(self._white.mean()) / lighting.hour.window[1], 1)
            light *= 1 - (1 - dimming) * smoothstep(0.55, 0.75, self._hidden.max(axis=0))
        light += hours.untoned(self._hidden * sky)
        albedo = np.clip(albedo + self._hidden * sky, 0, 1)
        self.noisy = tuple(
            np.ascontiguousarray(each.transpose(1, 2, 0), np.float32) for each in (light, albedo, normal)
        )
        """The light, albedo and normals that the denoiser takes."""

    def print(self, denoised: Array) -> Image.Image:
        guides = self._guides
        brightest = np.maximum(guides.shades.max(axis=0), 1e-9)
        shades = guides.shades / brightest * np.minimum(brightest * 14 / self._white.mean(), 2.3 * guides.painted[1])
        light = self._dodged(denoised.transpose(2, 0, 1)) * (1 - guides.painted) + shades + guides.emission
        light += _BLOOM * _blurred(np.clip(light - 0.9, 0, 4) * (1 - self._hidden))
        shown = hours.toned(light)
        level = np.sqrt(shown.mean(axis=0))  # A gentle S-curve about a light grey, as any camera applies.
        shown *= 1 + _CONTRAST * 4 * (level - 0.62) * (1 - level) * (0.3 + level) * (1 - self._hidden)
        return Image.fromarray(np.ascontiguousarray(to_bytes(shown).transpose(1, 2, 0)))

    def _dodged(self, light: Array) -> Array:
        """Strong light is held back, as in a blend of exposures, so that what it falls on keeps its colour."""
        albedo = self.noisy[1].transpose(2, 0, 1) + 0.01
        lit = light.max(axis=0) / np.maximum(albedo.max(axis=0), 0.35)
        factor = (1 + (lit / _KNEE) ** 4) ** (-_DODGING / 4)
        # Glare bleaches a patch of sun, so the surface's own hue is put back.
        factor = factor * (albedo / albedo.max(axis=0)) ** (0.5 * smoothstep(3, 12, lit))
        dodged: Array = light * (factor + (1 - factor) * self._hidden)
        return dodged


def _beyond(lighting: Lighting, camera: Camera, ground: float | None) -> tuple[Array, Array]:
    """The sky's colour at each pixel, and how much of the ground shows before it."""
    y, x = np.indices((camera.height, camera.width), np.float32).reshape(2, -1) + 0.5
    directions, size = unit(camera.points(x, y, np.ones_like(x))), (camera.height, camera.width)
    land = smoothstep(0, -0.07, directions[1])
    if camera.orthographic:
        directions = np.array([[0], [0.4], [0]], np.float32) * (1 - y / camera.height)
        land = np.full_like(x, camera.ahead[1] < -1e-3)
    sky = hours.sky_colors(lighting.hour, directions, landscape=lighting.indoors)
    return sky.reshape(3, *size), land.reshape(size) * (ground is not None and not lighting.indoors)


def _white_point(lighting: Lighting, traced: Array, albedo: Array, unmeasured: Array) -> Array:
    """From the light on blocks of pixels, in which the noise has evened out."""
    measured = unmeasured < 0.05
    light, colors = (_blocks(each * measured) for each in (traced, albedo))
    counted = (colors.min(axis=0) > 0.02) & (colors.mean(axis=0) > 0.08)
    if counted.any():
        # Neither a bulb's hot spot nor a dark corner should set the exposure.
        lux = np.square(np.average(np.sqrt(math.pi * light[:, counted] / colors[:, counted]), 1, colors[2, counted]))
    else:
        lux = np.array(lighting.hour.sky) + sum(sun.lux for sun in lighting.suns) / 2
    # Lamps are left warm, but daylight is made white again after floors have tinted it.
    balance = 0.85 if lighting.hour.window[1] > _DAYLIGHT else 0.45
    choices = (balance, 1.0) if lighting.indoors else (0.3, 1.0)
    return hours.white_point(lighting.hour, lux, *choices)[:, None, None]


def _blocks(image: Array) -> Array:
    return np.array([Image.fromarray(channel.astype(np.float32)).reduce(_BLOCK) for channel in image])


def _blurred(image: Array) -> Array:
    _, height, width = image.shape
    total = np.zeros_like(image)
    for across in (100, 30):
        small = (across, max(1, across * height // width))
        for channel, blurred in zip(image, total, strict=True):
            shrunk = Image.fromarray(channel.astype(np.float32)).resize(small, Image.Resampling.BILINEAR)
            blurred += np.asarray(shrunk.resize((width, height), Image.Resampling.BICUBIC)).clip(0)
    return total
