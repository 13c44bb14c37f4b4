"""The light that lamps, windows and the sky bring to each cell of a coarse picture.

Light straight from a lamp has shadows. What bounces is not traced: each room gets its share by the law of an
integrating sphere, more of it near the lamps, and corners are darkened by occlusion.
"""

import math
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.geometry.bounds import centre, extent
from scenewright.render.fast.lamp_shadows import Blockers, lamplit
from scenewright.render.fast.studio import highlight
from scenewright.render.interiors import Space
from scenewright.render.lights import PAST_A_SHADE, THROUGH_A_SHADE, Lamp, Lighting
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array, dots, smoothstep, unit
from scenewright.spatial.room import Room

MOST_SHADOWED, MOST_LAMPS = 8, 64
_INTO_A_WALL = 0.095  # Less than a wall is thick, or the ground outside would get the room's light.
_OUTSIDE_A_WINDOW = 0.5  # Seen from indoors, what is outside is dimmed as a photographer would.


class Spots(NamedTuple):
    """Points on surfaces, relative to the eye. The last axis runs over them."""

    position: Array
    normal: Array
    face: Array
    to_eye: Array
    roughness: Array
    pattern: Array
    """The place of each in a tile of 4 by 4 cells."""

    def some(self, chosen: Array) -> "Spots":
        return Spots(*(values.take(chosen, axis=-1) for values in self))


class Illumination:
    """Lux for each primary, shaped (3, N). `albedo` is the mean colour of what is seen."""

    def __init__(
        self,
        lighting: Lighting,
        spots: Spots,
        eye: Array,
        shapes: Shapes,
        casters: Array,
        furniture: Array,
        albedo: Array,
    ) -> None:
        self._spots, self._eye, self._shapes = spots, eye, shapes
        self.direct, self.gloss, self.ambient = np.zeros((3, *spots.position.shape), np.float32)
        """The first two are as if nothing cast a shadow."""
        self.reaching = np.zeros(spots.position.shape[1], np.float32)
        """The part of the sum of `direct` that is not in shadow. It is noisy until pooled over the pattern."""
        lamps = [*lighting.windows, *lighting.lamps]
        places = np.array([lamp.position for lamp in lamps], float).reshape(-1, 3).T
        home, lamp_home = _homes(lighting.spaces, spots, eye), _space_of(lighting.spaces, places)
        self.outdoors = home < 0
        windows = lamp_home[: len(lighting.windows)]
        self._add_sky(lighting, albedo, ~np.isin(home, windows))

        reflectance = np.clip(0.53 + 0.25 * (albedo - 0.45) + 0.1 * (albedo - albedo.mean()), 0.38, 0.65)
        members = {each: np.flatnonzero(home == each) for each in np.unique(lamp_home).tolist()}
        sampled = spots.position[:, :: max(1, len(home) // 500)]
        strength = [
            lamp.lumens.sum() * (0.1 + len(members[each]) / len(home)) * np.mean(1 / (1 + self._squared(lamp, sampled)))
            for lamp, each in zip(lamps, lamp_home.tolist(), strict=True)
        ]
        blockers = Blockers(shapes, casters, eye) if lamps else None
        self.uncovered = np.ones_like(self.reaching)
        """Whether furniture leaves a spot open to the ceiling, as noisy as `reaching`."""
        if blockers and lighting.room:
            self._find_cover(blockers, furniture, lighting.room)
        for rank, number in enumerate(progress.each(np.argsort(strength)[::-1].tolist(), "Lighting")):
            lamp, own = lamps[number], members[lamp_home[number]]
            if lamp_home[number] >= 0 and len(own):
                surface = lighting.spaces[lamp_home[number]].surface
                lux = (lamp.lumens * reflectance / (1 - reflectance) / surface).astype(np.float32)
                self._add_bounce(lamp if rank < MOST_LAMPS else None, own, lux, surface)
            if rank < MOST_SHADOWED and (len(own) or number >= len(lighting.windows)):
                self._add_direct(lamp, None, blockers)
            elif rank < MOST_LAMPS:
                self._add_direct(lamp, own, None)  # Without shadows, only its room can keep its light in.

    def _find_cover(self, blockers: Blockers, furniture: Array, room: Room) -> None:
        """The ceiling's light is taken as that of one broad lamp above it, which only furniture shades."""
        spots, (x, _, z) = self._spots, centre(room.bounds)
        above = max(1.5, 0.25 * max(extent(room.bounds)))
        place = (np.array([x, room.ceiling_height + above, z]) - self._eye).astype(np.float32)[:, None]
        standing = furniture & (self._shapes.centres[1] < room.ceiling_height - 0.5)
        corners = blockers.corners.compress(standing[blockers.shape], axis=2) - place[:, None]
        self.uncovered = lamplit(corners, spots.position - place, spots.face, 2.2 * above, spots.pattern)

    def _squared(self, lamp: Lamp, position: Array) -> Array:
        rays = position - (lamp.position - self._eye).astype(np.float32)[:, None]
        return dots(rays, rays)

    def _add_sky(self, lighting: Lighting, albedo: Array, windowless: Array) -> None:
        sky, upward = np.array(lighting.hour.sky, np.float32)[:, None], self._spots.normal[1]
        sunlight = sum(sun.lux * max(sun.toward[1], 0) for sun in lighting.suns) + sky[:, 0]
        ground = (sunlight * (0.2 + 0.25 * albedo)).astype(np.float32)[:, None]
        if lighting.indoors:
            # Some daylight finds its way into any room, through doors that are not followed here.
            # One that has no window would have its lights on.
            stray = np.where(windowless, 0.36 + 0.1 * upward + 0.06 * self._spots.normal[0], 0.11 - 0.04 * upward)
            self.ambient += np.where(self.outdoors, sky * _OUTSIDE_A_WINDOW, ground * stray)
        else:
            self.ambient += (sky + ground) / 2 + (sky - ground) / 2 * upward

    def _add_bounce(self, lamp: Lamp | None, own: Array, lux: Array, surface: float) -> None:
        share: Array | float = 1.0
        if lamp is not None:
            middle = lamp.position + (lamp.axis * min(lamp.size, 1) if lamp.is_panel or lamp.cone else 0) - self._eye
            rays = self._spots.position - middle.astype(np.float32)[:, None]
            squared, wide = dots(rays, rays), surface / 22
            facing = dots(rays, self._spots.normal) / np.sqrt(squared + 0.1)
            share = (0.35 + 1.6 * wide / (wide + squared)) * (0.88 - 0.22 * facing)
        weights = np.zeros(self.ambient.shape[1], np.float32)
        weights[own] = 1
        self.ambient += lux[:, None] * (weights * share)

    def _add_direct(self, lamp: Lamp, own: Array | None, blockers: Blockers | None) -> None:
        spots, middle = self._spots, (lamp.position - self._eye).astype(np.float32)[:, None]
        rays = spots.position - middle
        squared = dots(rays, rays)
        way = rays / np.sqrt(squared + 1e-9)
        # A large light still shows over the horizon of a surface that its middle has sunk below.
        wrap = lamp.size / 3 / np.sqrt(squared + lamp.size**2)
        share = np.maximum(wrap - dots(way, spots.normal), 0) / (1 + wrap) * self._beam(lamp, way)
        share /= squared + max(lamp.size**2 / 2, 0.04)
        if lamp.range:
            share *= np.clip(1 - np.square(squared / lamp.range**2), 0, 1)
        if own is not None:
            share[np.bincount(own, minlength=len(share)) == 0] = 0
        candela = lamp.candela.astype(np.float32)[:, None]
        self.direct += candela * share
        glossy = np.flatnonzero((share > 0) & (spots.roughness < 0.62))
        halfway = unit(spots.to_eye.take(glossy, axis=1) - way.take(glossy, axis=1))
        blur = np.sqrt(np.square(spots.roughness[glossy]) + 0.45 * wrap[glossy])
        sheen = np.zeros_like(share)
        sheen[glossy] = highlight(spots.normal.take(glossy, axis=1), halfway, blur) * share[glossy]
        self.gloss += candela * sheen
        if blockers is not None:
            lit = np.flatnonzero(share > 0)
            corners = blockers.corners.compress(~np.isin(blockers.shape, lamp.fitting), axis=2) - middle[:, None]
            share[lit] *= lamplit(corners, rays.take(lit, 1), spots.face.take(lit, 1), lamp.size, spots.pattern[lit])
        self.reaching += share * candela.sum()

    def _beam(self, lamp: Lamp, way: Array) -> Array | float:
        """The share of the lamp's intensity that leaves it each way."""
        if lamp.is_panel or lamp.cone:
            ahead = dots(way, lamp.axis.astype(np.float32)[:, None])
            if lamp.cone is None:
                return np.maximum(ahead, 0)
            inner, outer = map(math.cos, lamp.cone)
            return np.square(np.clip((ahead - outer) / max(inner - outer, 1e-3), 0, 1))
        if lamp.shade is None or self._shapes.nodes[lamp.shade].primitive == "sphere":
            return 1.0
        # A shade is taken to be open at both ends, which throws the familiar cones on a wall.
        across, up, _ = np.linalg.norm(self._shapes.half_axes[..., lamp.shade], axis=0)
        rim = float(up / (math.hypot(across, up) + 1e-9))
        return THROUGH_A_SHADE + (PAST_A_SHADE - THROUGH_A_SHADE) * smoothstep(rim - 0.07, rim + 0.1, np.abs(way[1]))


def _space_of(spaces: list[Space], points: Array) -> Array:
    """The number of the space that holds each point, or -1."""
    numbers = np.full(points.shape[1], -1)
    low, high = points.min(axis=1, initial=np.inf), points.max(axis=1, initial=-np.inf)
    for number, space in enumerate(spaces):
        if any((low - 0.1 < room.bounds[3:]).all() and (high + 0.1 > room.bounds[:3]).all() for room in space.rooms):
            numbers[space.holds(points)] = number
    return numbers


def _homes(spaces: list[Space], spots: Spots, eye: Array) -> Array:
    """A surface is judged by the air before it. Doors, sills and thresholds lie within walls, so they look further."""
    air = spots.position + 0.03 * spots.face + eye[:, None]
    homes = _space_of(spaces, air)
    present = set(np.flatnonzero(np.bincount(homes + 1)) - 1)
    rest = np.flatnonzero(homes < 0) if spaces else homes[:0]
    air, face = air[:, rest], spots.face[:, rest]
    found = np.maximum(_space_of(spaces, air + 0.2 * face), _space_of(spaces, air - 0.04 * face))
    for step in np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)])[..., None]:
        beside = np.where(dots(face, step) > -0.3, _space_of(spaces, air + _INTO_A_WALL * step), -1)
        found = np.where(found < 0, beside, found)
    for number, space in enumerate(spaces if len(rest) else ()):
        if number in present:
            found[(found < 0) & space.holds_in_openings(air, face)] = number
    homes[rest] = found
    return homes
