"""Solids drawn from a flat line: prisms and turned shapes. A line that cannot make one raises ValueError."""

import math
from collections.abc import Sequence

import numpy as np
from manifold3d import triangulate

from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.polygon import self_crossing, signed_area
from scenewright.geometry.revolve import revolve
from scenewright.geometry.solids import FINE_SEGMENTS

MAX_POINTS = 2_000
_FARTHEST = 1e6
_SMOOTH_BELOW_DEGREES = 20.0


def closed_outline(given: object, label: str, pair: str) -> Floats:
    """The corners of a shape that does not cross itself, counter-clockwise. Messages name them by the other two."""
    points = _points(given, label, pair, "[[0, 0], [2, 0], [0, 1]]")
    if len(points) > 1 and (points[0] == points[-1]).all():
        points = points[:-1]
    if len(points) < 3:
        raise ValueError(f"{label} needs at least three different {pair} points")
    return _enclosing(points, label)


def prism_mesh(outline: Sequence[Sequence[float]], height: float) -> Mesh:
    """An outline of [x, z] points, in either direction, raised from -height / 2 to height / 2."""
    points = closed_outline(outline, "outline", "[x, z]")
    count = len(points)

    def ring(flat: Floats, y: float) -> Floats:
        return np.insert(flat, 1, y, axis=1)

    ends = np.roll(points, -1, axis=0)
    facing = (ends - points)[:, ::-1] * (1, -1) / np.linalg.norm(ends - points, axis=1, keepdims=True)
    at_start, at_end = (ring(_blended(facing, np.roll(facing, step, axis=0)), 0.0) for step in (1, -1))
    up = np.tile((0.0, 1.0, 0.0), (count, 1))
    low, high = -height / 2, height / 2
    rings = [ring(flat, y) for flat in (points, points, ends) for y in (low, high)]
    bottom = np.asarray(triangulate([points]), dtype=np.int64)
    edge = np.arange(count)[:, None]
    sides = [edge + count * np.array(corners) for corners in ((2, 3, 5), (2, 5, 4))]
    faces = np.vstack([bottom, bottom[:, ::-1] + count, *sides])
    return Mesh(np.vstack(rings), faces, np.vstack([-up, up, at_start, at_start, at_end, at_end]) + 0.0)


def lathe_mesh(profile: Sequence[Sequence[float]]) -> Mesh:
    """A line of [radius, y] points spun about Y, and centred. Its ends are joined to the axis, unless it is a loop."""
    points = _points(profile, "profile", "[radius, y]", "[[0.04, 0], [0.06, 0.1], [0.02, 0.2]]")
    if (points[:, 0] < 0).any():
        raise ValueError(f"profile has a negative radius, {points[:, 0].min():g}; each point is [radius, y]")
    if len(points) < 2:
        raise ValueError("profile needs at least two different [radius, y] points")
    if (points[0] == points[-1]).all():
        points = points[:-1]
    elif points[0, 1] != points[-1, 1]:  # Ends at one height would both run to the same point of the axis.
        points = _without_repeats(np.vstack([(0.0, points[0, 1]), points, (0.0, points[-1, 1])]))
    points = _enclosing(points, "profile")
    points = points - (0.0, (points[:, 1].min() + points[:, 1].max()) / 2)
    on_axis = (points[:, 0] == 0) & (np.roll(points[:, 0], 1) == 0)
    # An edge along the axis makes no surface, so the line starts after one.
    line = np.roll(points, -on_axis.argmax(), axis=0) if on_axis.any() else np.vstack([points, points[:1]])
    return revolve(line, FINE_SEGMENTS)


def _points(given: object, label: str, pair: str, example: str) -> Floats:
    rows = given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(rows, list | tuple) or not rows:
        raise ValueError(f"{label} must be a list of {pair} points, such as {example}")
    if len(rows) > MAX_POINTS:
        raise ValueError(f"{label} has {len(rows):,} points; the most is {MAX_POINTS:,}")
    for number, row in enumerate(rows, 1):
        if not (isinstance(row, list | tuple) and len(row) == 2 and all(map(_is_coordinate, row))):
            raise ValueError(f"{label}: point {number} must be two numbers, {pair}, each within {_FARTHEST:g} m")
    return _without_repeats(np.array(rows, dtype=np.float64).round(12) + 0.0)


def _is_coordinate(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= _FARTHEST


def _without_repeats(points: Floats) -> Floats:
    return points.compress(np.append(True, np.diff(points, axis=0).any(axis=1)), axis=0)


def _enclosing(points: Floats, label: str) -> Floats:
    """The same closed line, turned to run counter-clockwise."""
    centred = points - points[0]
    if np.linalg.matrix_rank(centred, tol=1e-9 * np.abs(centred).max()) < 2:
        raise ValueError(f"{label} encloses no area: its points lie on one line")
    if crossing := self_crossing(points):
        first, second = (
            " to ".join(f"[{u:g}, {v:g}]" for u, v in points[[start, (start + 1) % len(points)]]) for start in crossing
        )
        raise ValueError(
            f"{label} crosses itself: the edge from {first} meets the edge from {second}. "
            "List the points in order around the shape"
        )
    return points if signed_area(points) > 0 else points[::-1]


def _blended(normals: Floats, neighbours: Floats) -> Floats:
    gentle = (normals * neighbours).sum(axis=1, keepdims=True) > math.cos(math.radians(_SMOOTH_BELOW_DEGREES))
    blend = np.where(gentle, normals + neighbours, normals)
    units: Floats = blend / np.linalg.norm(blend, axis=1, keepdims=True)
    return units
