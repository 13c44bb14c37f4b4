"""Upright boxes, turned about Y, as rows of an array, so that thousands of poses are judged at once.

A row holds the middle in plan, half the width and depth, the heading of the front, and the heights of both ends.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats, Indices
from scenewright.spatial.rooms import Point

X, Z, HALF_WIDTH, HALF_DEPTH, SIN, COS, LOW, HIGH = range(8)
NO_RECTS: Floats = np.empty((0, 8))

_TOUCH = 1e-4
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def rect(x: float, z: float, half: Sequence[float], turn: float, low: float, high: float) -> list[float]:
    """`turn` is in degrees, as a rotation about Y."""
    angle = math.radians(turn)
    return [x, z, half[0], half[1], round(math.sin(angle), 12), round(math.cos(angle), 12), low, high]


def table(rows: Sequence[Sequence[float] | Floats]) -> Floats:
    return np.array(rows, float).reshape(-1, 8)


def along_edge(start: Point, end: Point, near: float, far: float, low: float, high: float) -> list[float]:
    """From `near` to `far` on the inner side of an outline's edge, and facing that way."""
    length = math.dist(start, end)
    cos, sin = (end[0] - start[0]) / length, (start[1] - end[1]) / length
    out = (near + far) / 2
    x, z = (start[0] + end[0]) / 2 + sin * out, (start[1] + end[1]) / 2 + cos * out
    return [x, z, length / 2, (far - near) / 2, sin, cos, low, high]


def carried(parents: Floats, local: Floats) -> Floats:
    """Each of `local`, given in a parent's own axes, for each parent: an array of parents × local × 8."""
    x, z, sin, cos = (parents[:, column, None] for column in (X, Z, SIN, COS))
    found = np.empty((len(parents), len(local), 8))
    found[:] = local
    found[..., X] = x + local[:, X] * cos + local[:, Z] * sin
    found[..., Z] = z + local[:, Z] * cos - local[:, X] * sin
    found[..., SIN] = sin * local[:, COS] + cos * local[:, SIN]
    found[..., COS] = cos * local[:, COS] - sin * local[:, SIN]
    return found


def seen_from(frame: Floats, other: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The middle of `other` in the axes of `frame`, and how far it reaches along each. The two are broadcast."""
    dx, dz, sin, cos = other[..., X] - frame[..., X], other[..., Z] - frame[..., Z], frame[..., SIN], frame[..., COS]
    same, cross = np.abs(agreement(frame, other)), np.abs(other[..., SIN] * cos - other[..., COS] * sin)
    width, depth = other[..., HALF_WIDTH], other[..., HALF_DEPTH]
    return dx * cos - dz * sin, dx * sin + dz * cos, width * same + depth * cross, width * cross + depth * same


def agreement(first: Floats, second: Floats) -> Floats:
    """The cosine of the angle between their fronts."""
    return np.asarray(first[..., SIN] * second[..., SIN] + first[..., COS] * second[..., COS])


def gaps(first: Floats, second: Floats) -> Floats:
    """Their distance in plan. It is exact where they are square to each other, and else a little short."""

    def one_way(frame: Floats, other: Floats) -> Floats:
        x, z, width, depth = seen_from(frame, other)
        across, ahead = np.abs(x) - width - frame[..., HALF_WIDTH], np.abs(z) - depth - frame[..., HALF_DEPTH]
        return np.asarray(np.hypot(np.maximum(across, 0), np.maximum(ahead, 0)))

    return np.asarray(np.maximum(one_way(first, second), one_way(second, first)))


def meeting(first: Floats, second: Floats) -> tuple[Indices, Indices, Floats, Floats]:
    """The pairs that overlap, and for each where the second begins and ends along the width of the first."""
    (width, depth), (other_width, other_depth) = _extents(first), _extents(second)
    near = np.abs(first[:, X, None] - second[:, X]) < width[:, None] + (other_width - _TOUCH)
    near &= np.abs(first[:, Z, None] - second[:, Z]) < depth[:, None] + (other_depth - _TOUCH)
    i, j = near.nonzero()
    a, b = first[i], second[j]
    x, z, reach, ahead = seen_from(a, b)
    hit = (np.abs(x) < reach + a[:, HALF_WIDTH] - _TOUCH) & (np.abs(z) < ahead + a[:, HALF_DEPTH] - _TOUCH)
    hit &= (a[:, LOW] < b[:, HIGH] - _TOUCH) & (b[:, LOW] < a[:, HIGH] - _TOUCH)
    if (b[:, SIN] * b[:, COS]).any():  # For the others, the bounds above were this very test.
        u, v, back_reach, back_ahead = seen_from(b, a)
        hit &= np.abs(u) < back_reach + b[:, HALF_WIDTH] - _TOUCH
        hit &= np.abs(v) < back_ahead + b[:, HALF_DEPTH] - _TOUCH
    return i[hit], j[hit], (x - reach)[hit], (x + reach)[hit]


def _extents(rects: Floats) -> tuple[Floats, Floats]:
    sin, cos, width, depth = np.abs(rects[:, SIN]), np.abs(rects[:, COS]), rects[:, HALF_WIDTH], rects[:, HALF_DEPTH]
    return width * cos + depth * sin, width * sin + depth * cos


def to_world(frame: Floats, points: Floats) -> Floats:
    sin, cos = frame[SIN], frame[COS]
    return np.asarray(points @ np.array([[cos, -sin], [sin, cos]]) + frame[:2])


def polygon_of(row: Floats) -> Any:
    return shapely.polygons(to_world(row, _CORNERS * row[HALF_WIDTH : HALF_DEPTH + 1]))
