"""Solids made by drawing a section along a centre line."""

import math
from collections.abc import Iterable

import numpy as np
from manifold3d import triangulate

from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.paths import CentreLine, unit
from scenewright.geometry.polygon import signed_area

MAX_VERTICES = 1_000_000
_UP = np.array((0.0, 1.0, 0.0))
_SMOOTH = math.cos(math.radians(35))
_STEEP = 0.95


def circle(diameter: float, sides: int) -> Floats:
    angles = np.arange(sides) * 2 * math.pi / sides
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]).round(15) * diameter / 2)


def rectangle(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], np.float64)


def swept(line: CentreLine, section: Floats, plumb: bool = False, rings_at: Floats | None = None) -> Mesh:
    """A closed solid. The section's points are [right, up], as seen by someone who travels along the line.

    With `plumb` the section stays vertical on a slope, as a wall's does, where a pipe's would lean. The vertices come
    ring by ring and then the two caps'. Rings are at the line's stations, or at the distances `rings_at`.
    """
    section = section if signed_area(section) > 0 else section[::-1]
    count, sides = len(line.points), len(section)
    if count * sides > MAX_VERTICES:
        raise ValueError(f"its mesh would be too large. Use at most {MAX_VERTICES // count:,} points in the profile")
    right, up = _frames(line, plumb)

    def placed(flat: Floats) -> Floats:
        return flat[None, :, :1] * right[:, None] + flat[None, :, 1:] * up[:, None]

    offsets, flares = placed(section), line.flares * ((1, 0, 1) if plumb else 1)
    if is_mitred := flares.any():
        offsets += (offsets * flares[:, None]).sum(axis=2, keepdims=True) * flares[:, None]
    rings = line.points[:, None] + offsets
    if line.is_loop:
        rings[-1] = rings[0]
    if rings_at is not None:
        place = np.interp(rings_at, line.distances, np.arange(count))
        before, count = np.minimum(place.astype(np.intp), count - 2), len(place)
        share = (place - before)[:, None, None]
        rings = rings[before] * (1 - share) + rings[before + 1] * share
    edges = unit(np.roll(section, -1, axis=0) - section)
    outward = unit(edges + np.roll(edges, 1, axis=0))[:, ::-1] * (1, -1)
    is_smooth = (edges * np.roll(edges, 1, axis=0)).sum(axis=1).min() > _SMOOTH
    is_round = is_smooth and not is_mitred and rings_at is None
    vertices, normals, faces = [rings.reshape(-1, 3)], [placed(outward).reshape(-1, 3)], [tube_faces(count, sides)]
    if not line.is_loop:
        cap = np.asarray(triangulate([section]), np.int64)
        vertices += [rings[0], rings[-1]]
        normals += [np.tile(-line.tangents[0], (sides, 1)), np.tile(line.tangents[-1], (sides, 1))]
        faces += [cap + count * sides, cap[:, ::-1] + (count + 1) * sides]
    return Mesh(np.vstack(vertices).round(12), np.vstack(faces), np.vstack(normals) if is_round else None)


def tube_faces(rings: int, sides: int) -> np.ndarray:
    """The walls between rings of points that run counter-clockwise as seen from the first."""
    here = np.arange((rings - 1) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    return np.stack([here, here + sides, beside, beside, here + sides, beside + sides], axis=2).reshape(-1, 3)


def joined(meshes: Iterable[Mesh]) -> Mesh:
    """One mesh of them all, shaded flat."""
    parts = list(meshes)
    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    faces = [part.faces + start for part, start in zip(parts, starts, strict=False)]
    return Mesh(np.vstack([part.vertices for part in parts]), np.vstack(faces))


def repeated(mesh: Mesh, positions: Floats, directions: Floats) -> Mesh:
    """A copy at each position, turned about Y so that its +Z points along the direction."""
    ahead = unit(directions * (1, 0, 1))
    axes = np.stack([np.cross(_UP, ahead), np.tile(_UP, (len(ahead), 1)), ahead], axis=1)
    starts = np.arange(len(positions))[:, None, None] * len(mesh.vertices)
    return Mesh(mesh.vertices @ axes + positions[:, None], mesh.faces + starts)


def _frames(line: CentreLine, plumb: bool) -> tuple[Floats, Floats]:
    tangents = line.tangents
    right = unit(np.cross(tangents, _UP))
    if plumb:
        return right, np.tile(_UP, (len(right), 1))
    directions = unit(np.diff(line.points, axis=0))
    if max(np.abs(tangents[:, 1]).max(), np.abs(directions[:, 1]).max()) > _STEEP or _tilts_at_a_corner(line):
        right = _carried(line, directions)
    return right, np.cross(right, tangents)


def _tilts_at_a_corner(line: CentreLine) -> bool:
    return bool(line.flares.any() and line.tangents[:, 1].any())


def _carried(line: CentreLine, directions: Floats) -> Floats:
    """The side of a line that has no steady "up", carried along it without twist."""
    # Every station and every run in turn. A reflection in the plane between two directions carries one to the next.
    ways = np.empty((2 * len(line.points) - 1, 3))
    ways[::2], ways[1::2] = line.tangents, directions
    x, y, z = start = _first_side(ways)
    sides = [start]
    for a, b, c in unit(ways[:-1] + ways[1:]).tolist():
        twice = 2 * (a * x + b * y + c * z)
        x, y, z = x - twice * a, y - twice * b, z - twice * c
        sides.append((x, y, z))
    right = np.array(sides[::2])
    if line.is_loop:  # What twist is left at the join is spread over the whole loop.
        up = np.cross(right, line.tangents)
        twist = math.atan2(right[0] @ up[-1], right[0] @ right[-1]) * line.distances[:, None] / line.distances[-1]
        right = right * np.cos(twist) + up * np.sin(twist)
    return right


def _first_side(ways: Floats) -> tuple[float, float, float]:
    """Level, and for a line that starts straight up or down, square to its first bend."""
    sides = np.cross(ways, _UP)
    usable = np.flatnonzero(np.linalg.norm(sides, axis=1) > 1e-6)
    x, y, z = unit(sides[usable[0]]).tolist() if len(usable) else (1.0, 0.0, 0.0)
    return (x, y, z)
