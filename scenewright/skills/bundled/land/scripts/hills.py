"""Terrain: a grid of heights, closed at the sides and below."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageOps

from scenewright import Part
from scenewright.core import limits, values
from scenewright.core.errors import SceneError, shown
from scenewright.finishes import finished
from scenewright.formats.images import READABLE
from scenewright.formats.limits import MAX_IMAGE_PIXELS
from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.paths import unit

MAX_FLATS = 200
_USUAL_CELLS = (64, 256)
_OCTAVES = 5
_BASE = 0.001  # Below the lowest point, so that even level land is a solid.
_BANK = 0.5  # The slope at which a pad meets the land, where there is room.


class _Flat(NamedTuple):
    x: float
    z: float
    radius: float
    height: float | None


def terrain(
    width: float,
    depth: float,
    height: float,
    seed: int,
    heightmap: bytes | None,
    flats: Sequence[Any],
    hill_size: float | None,
    cells: int | None,
) -> Iterator[Part]:
    pads, longer = _flats(flats, width, depth), max(width, depth)
    image = _grey(heightmap) if heightmap else None
    fewest, most = _USUAL_CELLS
    if cells is None and image is not None:  # On the pixels themselves, where that is fine enough for the pads.
        steps = max(image.shape) - 1 or 1
        cells = min(steps * math.ceil(fewest / steps), most)
    cells = cells or min(max(round(longer), fewest), most)
    xs, zs = (np.linspace(-side / 2, side / 2, max(1, round(cells * side / longer)) + 1) for side in (width, depth))
    if image is None:
        levels = _noise(xs, zs, hill_size or longer / 2, seed)
        levels = (levels - levels.min()) / (np.ptp(levels) or 1.0)
    else:
        levels = _resampled(_resampled(image, len(zs)).T, len(xs)).T
    mesh = _solid(xs, zs, _levelled(xs, zs, levels * height, pads))
    yield Part("", mesh=mesh, material=finished("grass"))


def _grey(data: bytes) -> Floats:
    """From 0 to 1, by rows."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(io.BytesIO(data), formats=READABLE) as opened:
            if opened.width * opened.height > MAX_IMAGE_PIXELS:
                raise PIL.Image.DecompressionBombError
            image = PIL.ImageOps.exif_transpose(opened)
            is_deep = image.mode[0] in "IF"
            grey = np.asarray(image if is_deep else image.convert("L"), np.float32)
    except PIL.Image.DecompressionBombError:
        raise SceneError(f"heightmap has over {MAX_IMAGE_PIXELS:,} pixels. Scale it down.", "limit_exceeded") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        raise SceneError(f"heightmap is damaged, or none of {', '.join(READABLE)}.", "bad_file") from None
    if image.mode != "F":
        return np.asarray(grey.clip(0, 65535) / (65535 if is_deep else 255))
    grey = np.nan_to_num(grey, posinf=0, neginf=0)  # Floats have no white, and often hold metres.
    return np.asarray(grey if grey.min() >= 0 and grey.max() <= 1 else (grey - grey.min()) / (np.ptp(grey) or 1.0))


def _resampled(rows: Floats, count: int) -> Floats:
    places = np.linspace(0, len(rows) - 1, count)
    lower = places.astype(np.intp)
    share = (places - lower)[:, None]
    return np.asarray(rows[lower] * (1 - share) + rows[np.minimum(lower + 1, len(rows) - 1)] * share)


def _noise(xs: Floats, zs: Floats, size: float, seed: int) -> Floats:
    """Gradient noise in octaves, each turned against the last so that no grid shows."""
    chance, total = np.random.default_rng(seed), np.zeros((len(zs), len(xs)))
    for octave in range(_OCTAVES):
        angles = chance.uniform(0, math.tau, (64, 64))
        cosines, sines = np.cos(angles), np.sin(angles)
        turned = (xs + 1j * zs[:, None]) * np.exp(1j * angles[0, 0]) * 2**octave / size + complex(*angles[1, :2])
        i, j = np.floor(turned.real).astype(np.intp), np.floor(turned.imag).astype(np.intp)
        u, v = turned.real - i, turned.imag - j
        eased_u, eased_v = (t * t * t * (t * (6 * t - 15) + 10) for t in (u, v))
        for du, dv in ((0, 0), (0, 1), (1, 0), (1, 1)):
            corner = ((i + du) & 63, (j + dv) & 63)
            weight = (eased_u if du else 1 - eased_u) * (eased_v if dv else 1 - eased_v)
            total += 0.33**octave * weight * (cosines[corner] * (u - du) + sines[corner] * (v - dv))
    return total


def _flats(given: Sequence[Any], width: float, depth: float) -> list[_Flat]:
    if len(given) > MAX_FLATS:
        raise SceneError(f"flats has {len(given):,} pads, and the most is {MAX_FLATS}.", "limit_exceeded")
    flats = []
    for number, flat in enumerate(given, 1):
        label = f"flat {number}"
        fields = {key.replace("centre", "center"): value for key, value in flat.items()} if type(flat) is dict else {}
        center = fields.get("center")
        is_known = {"center", "radius"} <= fields.keys() <= {"center", "radius", "height"}
        if not is_known or not isinstance(center, list) or len(center) not in (2, 3):
            example = '{"center": [10, -5], "radius": 8}'
            raise SceneError(f"{label} must be such as {example}, with an optional height, not {shown(flat)}.")
        radius = values.number(fields["radius"], f"the radius of {label}", 0.001, limits.MAX_SIZE)
        x, z = (values.number(one, f"the center of {label}", -1e6, 1e6) for one in (center[0], center[-1]))
        if abs(x) > width / 2 + radius or abs(z) > depth / 2 + radius:
            raise SceneError(
                f"{label}, at [{x:g}, {z:g}], is off the terrain. Its center is relative to the terrain's position: "
                f"x from {-width / 2:g} to {width / 2:g}, and z from {-depth / 2:g} to {depth / 2:g}."
            )
        level = fields.get("height")
        level = None if level is None else values.number(level, f"the height of {label}", 0, limits.MAX_SIZE)
        flats.append(_Flat(x, z, radius, level))
    return flats


def _levelled(xs: Floats, zs: Floats, levels: Floats, flats: Sequence[_Flat]) -> Floats:
    """Each pad is level out to its radius, whatever the cells, and a bank joins it to the land."""
    margin = math.hypot(xs[1] - xs[0], zs[1] - zs[0])
    pull, pulled_to, exact = np.zeros(levels.shape), np.zeros(levels.shape), np.full(levels.shape, np.nan)
    for group in _touching(flats, margin):
        beyond = np.full(levels.shape, np.inf)
        for flat in group:
            np.minimum(
                beyond, np.sqrt((xs - flat.x) ** 2 + (zs[:, None] - flat.z) ** 2) - flat.radius - margin, out=beyond
            )
        pad = beyond <= max(0.0, beyond.min())
        stated = [flat.height for flat in group if flat.height is not None]
        level = exact[pad] = round(float(stated[0] if stated else levels[pad].mean()), 3)
        bank = max(float(np.abs(levels[pad] - level).max()) / _BANK, group[0].radius / 2) + 2 * margin
        share = (beyond / bank).clip(1e-3, 1)
        eased = share * share * (3 - 2 * share)
        pull += (weight := (1 - eased) / eased)
        pulled_to += weight * level
    return np.where(np.isnan(exact), (levels + pulled_to) / (1 + pull), exact)


def _touching(flats: Sequence[_Flat], margin: float) -> list[list[_Flat]]:
    """Pads that run into one another make one level."""
    groups: list[list[_Flat]] = []
    for flat in flats:
        met = [
            group
            for group in groups
            if any(math.dist(flat[:2], other[:2]) <= flat.radius + other.radius + 2 * margin for other in group)
        ]
        groups = [group for group in groups if group not in met] + [[*(one for group in met for one in group), flat]]
    for group in groups:
        if len(stated := {flat.height: flat for flat in group if flat.height is not None}) > 1:
            first, second = (f"[{flat.x:g}, {flat.z:g}]" for flat in list(stated.values())[:2])
            raise SceneError(
                f"the flats at {first} and {second} run into each other but differ in height. "
                f"Leave over {math.ceil(200 * margin) / 100:g} m between their edges, or give them one height."
            )
    return groups


def _solid(xs: Floats, zs: Floats, levels: Floats) -> Mesh:
    top = np.stack([*np.broadcast_arrays(xs, levels, zs[:, None])], axis=2).reshape(-1, 3)
    along, across = np.gradient(levels, zs, xs)
    normals = unit(np.stack([-across, np.ones(levels.shape), -along], axis=2)).reshape(-1, 3)
    grid = np.arange(levels.size).reshape(levels.shape)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    vertices, facing, faces = [top], [normals], [np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)]

    def add(points: Floats, normal: Sequence[float], triangles: Sequence[np.ndarray]) -> None:
        faces.append(np.stack(triangles, axis=1).reshape(-1, 3) + sum(map(len, vertices)))
        vertices.append(points)
        facing.append(np.tile(normal, (len(points), 1)))

    sides = (grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0])
    feet = [top[side] * (1, 0, 1) - (0, _BASE, 0) for side in sides]
    for side, foot, normal in zip(sides, feet, ((0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0)), strict=True):
        i, low = np.arange(len(side) - 1), len(side)
        add(np.vstack([top[side], foot]), normal, [i, i + 1, i + low, i + 1, i + 1 + low, i + low])
    rim = np.vstack([foot[:-1] for foot in feet])
    i = np.arange(len(rim))
    add(np.vstack([rim, (0, -_BASE, 0)]), (0, -1, 0), [i, np.roll(i, -1), np.full(len(i), len(i))])
    return Mesh(np.vstack(vertices), np.vstack(faces), np.vstack(facing))
