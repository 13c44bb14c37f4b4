"""A picture's lighting as the path tracer's emitters. Radiance is in candelas for each m², so light is in lux."""

import math
from collections.abc import Iterator

import numpy as np

from scenewright.core.color import to_linear
from scenewright.geometry.bounds import centre
from scenewright.render.camera import looking
from scenewright.render.fast.fragments import Model
from scenewright.render.hours import Hour
from scenewright.render.lights import INSIDE_A_WINDOW, PAST_A_SHADE, THROUGH_A_SHADE, Lamp, Lighting, Sun
from scenewright.render.photo.bsdfs import diffuse
from scenewright.render.photo.job import Plugin, ShadedMesh, frame, rgb
from scenewright.render.vectors import Array, spiral, unit

MOST_LAMPS = 256
SHADE_BSDF = diffuse(rgb(0))
"""What a shade would scatter is part of its glow. Traced, it would only make sparks."""

CLEAR_BSDF = {"type": "null"}

_SUN_SPREAD, _STUDIO_SPREAD = 0.014, 0.25
_RAYS_OF_A_SUN = 12
_SUN_INDOORS = 3  # Or its patch would be lost in the light that a room bounces about.
_SLAT, _RECESS = 0.02, 0.047  # Metres: a slat's height, and how far it is behind the wall's face.
_TILT = math.radians(30)
_PAST_THE_FRAME = 0.72  # About the share of the slats' light that gets out of the opening.
_ELSEWHERE = 0.02  # How much a light in another room matters.
_STRAY_DAYLIGHT = 0.12  # The share of the sky's light that finds its way into any room.


class Emitters:
    """Each is picked as often as it matters to what is seen, which is most of what keeps a photo's noise low."""

    def __init__(self, lighting: Lighting, model: Model, eye: Array, subject: Array, in_studio: bool) -> None:
        self._lighting, self._model, self._eye, self._subject = lighting, model, eye, subject
        self._here = next((space for space in lighting.spaces if lighting.room in space.rooms), None)
        self._daylit = [each for each in lighting.windows if self._is_here(each)]
        self._sunniness = 0.04 if self._daylit else 0.002
        self.plugins = [self._sky(), *(ray for sun in lighting.suns for ray in self._sun(sun, in_studio))]
        self.windows: list[ShadedMesh] = []
        self.shades: dict[int, ShadedMesh] = {}
        """By the shapes that they stand for."""
        lamps = sorted([*lighting.windows, *self._fill(in_studio), *lighting.lamps], key=self._weight, reverse=True)
        self.left_out = max(len(lamps) - MOST_LAMPS, 0)
        for lamp in lamps[:MOST_LAMPS]:
            if lamp.candela.any():
                self._add(lamp)

    def _is_here(self, lamp: Lamp) -> bool:
        return self._here is not None and bool(self._here.holds(lamp.position[:, None])[0])

    def _weight(self, lamp: Lamp) -> float:
        """About the lux that it brings to what is seen."""
        lumens = float(lamp.lumens.mean())
        if self._here is not None:
            near = 1 if self._is_here(lamp) else _ELSEWHERE
            near *= 1 if lamp.is_panel else 2  # Its light is less even.
            return near * lumens / (40 + 2 * float(np.square(lamp.position - self._subject).sum()))
        return lumens / (40 + float(np.square(self._eye - self._subject).sum()))

    def _sky(self) -> Plugin:
        hour = self._lighting.hour
        weight = float(np.mean(hour.sky)) * (0.01 if self._lighting.indoors else 0.5)
        return {"type": "envmap", "bitmap": _dome(hour), "sampling_weight": weight}

    def _sun(self, sun: Sun, in_studio: bool) -> Iterator[Plugin]:
        """Several directions, since one would cast a shadow with no soft edge."""
        across = looking(sun.toward)[:2] * (_STUDIO_SPREAD if in_studio else _SUN_SPREAD)
        lux = sun.lux / _RAYS_OF_A_SUN * (_SUN_INDOORS if self._lighting.indoors else 1)
        weight = float(lux.mean()) * (self._sunniness if self._lighting.indoors else 1) + 1e-9
        for offset in spiral(_RAYS_OF_A_SUN) @ across:
            direction = (-unit(sun.toward + offset)).tolist()
            yield {"type": "directional", "direction": direction, "irradiance": rgb(lux), "sampling_weight": weight}

    def _fill(self, in_studio: bool) -> Iterator[Lamp]:
        """A dim globe in the middle of a room that has no window, where a photographer would use a flash."""
        lux = np.array(self._lighting.hour.sky) * (0.5 if in_studio else _STRAY_DAYLIGHT)
        for room in self._here.rooms if self._here and not self._daylit else ():
            x, _, z = centre(room.bounds)
            height = room.ceiling_height - room.floor_height
            lumens = lux * room.area * 2
            place = np.array([x, room.floor_height + 0.62 * height, z])
            yield Lamp(place, np.array([0.0, -1, 0]), lumens / (4 * math.pi), 0.45 * height)

    def _add(self, lamp: Lamp) -> None:
        place, weight = lamp.position - self._eye, self._weight(lamp)
        if lamp.sides:
            self._add_window(lamp, *lamp.sides, weight)
        elif lamp.is_panel:
            self._add_panel(place, lamp.axis, lamp.size, lamp.size, lamp.candela, weight)
        elif lamp.cone:
            right, up, ahead = looking(lamp.axis)
            inner, outer = map(math.degrees, lamp.cone)
            cone = {"beam_width": min(inner, 0.99 * outer), "cutoff_angle": outer}
            beam = {"intensity": rgb(lamp.candela), "to_world": frame(-right, up, ahead, place)}
            self.plugins.append({"type": "spot", **cone, **beam, "sampling_weight": 2 * weight})
        elif lamp.shade is None:
            self._add_bulb(place, lamp.size / 2, lamp.candela, weight)
        else:
            self._add_shaded(lamp, lamp.shade, weight)

    def _add_window(self, lamp: Lamp, width: float, height: float, weight: float) -> None:
        """As slats that are tilted down, since the sky lights a floor more than a ceiling.

        They are narrow, so that none reaches into a curtain. They lie within the opening, so that the sill shades
        the foot of the wall, where they would otherwise light a strip of floor.
        """
        right, up, _ = looking(lamp.axis * math.cos(_TILT) - (0, math.sin(_TILT), 0))
        count = math.ceil(height / _SLAT)
        slat = height / count / math.cos(_TILT)
        corners = np.array([(1, -1), (-1, -1), (-1, 1), (1, 1)]) @ [right * width / 2, up * slat / 2]
        rises = ((np.arange(count) + 0.5) / count - 0.5)[:, None, None] * (0, height, 0)
        middle = lamp.position - lamp.axis * (INSIDE_A_WINDOW + _RECESS) - self._eye
        vertices = (middle + rises + corners).reshape(-1, 3)
        faces = (4 * np.arange(count)[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
        glow = _glow(lamp.candela / _PAST_THE_FRAME / (width * slat * count), weight)
        self.windows.append(ShadedMesh(-1, vertices.astype(np.float32), faces.astype(np.uint32), emitter=glow))

    def _add_panel(self, place: Array, axis: Array, width: float, height: float, candela: Array, weight: float) -> None:
        right, up, ahead = looking(axis)
        to_world = frame(-right * width / 2, up * height / 2, ahead, place)
        glow = _glow(candela / (width * height), weight)
        self.plugins.append({"type": "rectangle", "to_world": to_world, "bsdf": CLEAR_BSDF, "emitter": glow})

    def _add_bulb(self, place: Array, radius: float, candela: Array, weight: float) -> None:
        glow = _glow(candela / (math.pi * radius**2), weight)
        self.plugins.append(
            {"type": "sphere", "center": place.tolist(), "radius": radius, "bsdf": CLEAR_BSDF, "emitter": glow}
        )

    def _add_shaded(self, lamp: Lamp, shade: int, weight: float) -> None:
        """The shade glows outward. Unless it is a globe, its ends are opened, and the bulb shines out of them."""
        shapes, meshes = self._model.shapes, self._model.meshes
        mesh, matrix = meshes.meshes[meshes.mesh[shade]], shapes.matrices[..., shade]
        vertices = mesh.vertices @ matrix[:, :3].T + matrix[:, 3] - self._eye
        corners, place = vertices[mesh.faces], lamp.position - self._eye
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
        areas = np.linalg.norm(normals, axis=1)
        is_globe = shapes.nodes[shade].primitive == "sphere"
        outward = (normals * (corners[:, 0] - place)).sum(axis=1) * (-1 if shapes.mirrored[shade] else 1) > 0
        kept = outward & (is_globe | (np.abs(normals[:, 1]) < 0.9 * areas))
        lumens = lamp.lumens * (1 if is_globe else THROUGH_A_SHADE * 0.7)
        if self._model.materials.blended[shade] or not kept.any():
            self._add_bulb(place, lamp.size / 4, lamp.candela, weight)
            return
        if not is_globe:
            self._add_bulb(place, lamp.size / 6, lamp.candela * PAST_A_SHADE, weight)
        faces = mesh.faces[kept][:, :: -1 if shapes.mirrored[shade] else 1]
        radiance = lumens / (math.pi * areas[kept].sum())
        if other := self.shades.get(shade):
            assert other.emitter is not None
            radiance, weight = radiance + other.emitter["radiance"]["value"], weight + other.emitter["sampling_weight"]
        self.shades[shade] = ShadedMesh(
            -1, vertices.astype(np.float32), faces.astype(np.uint32), emitter=_glow(radiance, 1.3 * weight)
        )


def _glow(radiance: Array, weight: float) -> Plugin:
    return {"type": "area", "radiance": rgb(radiance), "sampling_weight": weight}


def _dome(hour: Hour) -> Array:
    """Rows from the zenith down. It is paler toward the horizon, and brings the hour's lux to open ground."""
    rise = np.cos(np.linspace(0, math.pi, 33))[:, None]
    zenith, horizon = (np.array(to_linear(color)) ** 0.5 for color in (hour.zenith, hour.horizon))
    colors = horizon + (zenith - horizon) * np.clip(rise / 0.5, 0, 1)
    share = np.maximum(rise, 0) * np.sqrt(1 - rise**2)
    colors *= np.array(hour.sky) / math.pi / ((colors * share).sum(axis=0) / share.sum())
    return np.repeat(colors[:, None], 8, axis=1)
