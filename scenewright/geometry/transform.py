"""Affine transforms as plain tuples: for one node at a time they beat numpy several times over."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vec3 = tuple[float, float, float]
Matrix = tuple[float, ...]
"""The top three rows of a 4 × 4 matrix, row by row: twelve numbers, with the translation at 3, 7 and 11."""

ZERO: Vec3 = (0.0, 0.0, 0.0)
ONE: Vec3 = (1.0, 1.0, 1.0)
IDENTITY: Matrix = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)

# Matrices from single-precision files are only this square.
_SHEAR_TOLERANCE = 1e-5
_QUARTER_TURNS = ((0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0))


class Pose(NamedTuple):
    position: Vec3
    rotation: Vec3
    scale: Vec3


def add(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def times(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vec3) -> Vec3:
    length = math.hypot(*a)
    return (a[0] / length, a[1] / length, a[2] / length)


def tidy(a: Vec3) -> Vec3:
    """Drop the last bits of arithmetic noise, so that three steps of 0.1 are stored as 0.3."""
    return (_tidy_number(a[0]), _tidy_number(a[1]), _tidy_number(a[2]))


@lru_cache(maxsize=4096)
def _tidy_number(number: float) -> float:
    """Rounding is slow, and the objects of a row or a grid then share their equal numbers."""
    return round(float(number), 12) + 0.0


def tidy_factors(a: Vec3) -> Vec3:
    """As `tidy`, by significant digits, for sizes and scales, which must not round to zero."""
    return (float(f"{a[0]:.12g}"), float(f"{a[1]:.12g}"), float(f"{a[2]:.12g}"))


def _sin_cos(degrees: float) -> tuple[float, float]:
    quarters, rest = divmod(degrees, 90)
    if rest == 0:  # Exact, so that a box turned by 90° still lies along the axes.
        return _QUARTER_TURNS[int(quarters) % 4]
    return math.sin(math.radians(degrees)), math.cos(math.radians(degrees))


@lru_cache(maxsize=4096)
def rotation_matrix(rotation: Vec3) -> Matrix:
    """Turn about Z, then X, then Y, in degrees."""
    if not rotation[0] and not rotation[2]:  # Most things stand upright.
        sy, cy = _sin_cos(rotation[1])
        return (cy, 0.0, sy, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0 - sy, 0.0, cy, 0.0)
    (sx, cx), (sy, cy), (sz, cz) = map(_sin_cos, rotation)
    return (
        *(cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx, 0.0),
        *(cx * sz, cx * cz, -sx, 0.0),
        *(cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx, 0.0),
    )


def compose(position: Vec3 = ZERO, rotation: Vec3 = ZERO, scale: Vec3 = ONE) -> Matrix:
    a, b, c, _, d, e, f, _, g, h, i, _ = rotation_matrix(rotation)
    x, y, z = position
    if scale == ONE:
        return (a, b, c, x, d, e, f, y, g, h, i, z)
    u, v, w = scale
    return (a * u, b * v, c * w, x, d * u, e * v, f * w, y, g * u, h * v, i * w, z)


def stretched(m: Matrix, factors: Vec3) -> Matrix:
    """`m` after a scaling along its own axes."""
    a, b, c, x, d, e, f, y, g, h, i, z = m
    u, v, w = factors
    return (a * u, b * v, c * w, x, d * u, e * v, f * w, y, g * u, h * v, i * w, z)


def multiply(outer: Matrix, inner: Matrix) -> Matrix:
    """The transform that applies `inner` first."""
    a, b, c, x, d, e, f, y, g, h, i, z = outer
    j, k, m, u, n, o, p, v, q, r, s, w = inner
    return (
        a * j + b * n + c * q, a * k + b * o + c * r, a * m + b * p + c * s, a * u + b * v + c * w + x,
        d * j + e * n + f * q, d * k + e * o + f * r, d * m + e * p + f * s, d * u + e * v + f * w + y,
        g * j + h * n + i * q, g * k + h * o + i * r, g * m + h * p + i * s, g * u + h * v + i * w + z,
    )  # fmt: skip


def about(pivot: Vec3, m: Matrix) -> Matrix:
    """`m` applied around `pivot` instead of the origin."""
    return multiply(compose(pivot), multiply(m, compose(subtract(ZERO, pivot))))


def axes(m: Matrix) -> tuple[Vec3, Vec3, Vec3]:
    return (m[0], m[4], m[8]), (m[1], m[5], m[9]), (m[2], m[6], m[10])


def axis_lengths(m: Matrix) -> Vec3:
    return (math.hypot(m[0], m[4], m[8]), math.hypot(m[1], m[5], m[9]), math.hypot(m[2], m[6], m[10]))


def origin(m: Matrix) -> Vec3:
    return (m[3], m[7], m[11])


def determinant(m: Matrix) -> float:
    x, y, z = axes(m)
    return dot(x, cross(y, z))


@lru_cache(maxsize=256)  # Siblings all ask for their parent's.
def invert(m: Matrix) -> Matrix:
    x, y, z = axes(m)
    volume = determinant(m)
    rows = [(a / volume, b / volume, c / volume) for a, b, c in (cross(y, z), cross(z, x), cross(x, y))]
    return tuple(value for row in rows for value in (*row, -dot(row, origin(m))))


def transform_vector(m: Matrix, vector: Vec3) -> Vec3:
    x, y, z = vector
    return (m[0] * x + m[1] * y + m[2] * z, m[4] * x + m[5] * y + m[6] * z, m[8] * x + m[9] * y + m[10] * z)


def transform_point(m: Matrix, point: Vec3) -> Vec3:
    return add(transform_vector(m, point), origin(m))


def is_sheared(m: Matrix) -> bool:
    x, y, z = map(unit, axes(m))
    return max(abs(dot(x, y)), abs(dot(y, z)), abs(dot(z, x))) > _SHEAR_TOLERANCE


def decompose(m: Matrix, signs: Vec3 = ONE) -> Pose:
    """Split `m` into a pose, exactly unless it is sheared.

    The scale takes its Y and Z signs from `signs`. A mirroring goes into X, which leaves up and front where they are.
    """
    _, up, front = axes(m)
    width, height, depth = axis_lengths(m)
    height, depth = math.copysign(height, signs[1]), math.copysign(depth, signs[2])
    z = (front[0] / depth, front[1] / depth, front[2] / depth)
    x = unit(cross((up[0] / height, up[1] / height, up[2] / height), z))
    y = cross(z, x)
    width = math.copysign(width, determinant(m) * height * depth)

    level = math.hypot(z[0], z[2])
    pitch = math.atan2(-z[1], level)
    if level > 1e-9:
        yaw, roll = math.atan2(z[0], z[2]), math.atan2(x[1], y[1])
    else:  # Looking straight up or down, yaw and roll are the same turn.
        yaw, roll = math.atan2(-x[2], x[0]), 0.0
    scale = tidy_factors((width, height, depth))
    return Pose(tidy(origin(m)), (_degrees(pitch), _degrees(yaw), _degrees(roll)), scale)


def _degrees(radians: float) -> float:
    degrees = round(math.degrees(radians), 9) + 0.0
    return 180.0 if degrees == -180 else degrees


def to_array(m: Matrix) -> NDArray[np.float64]:
    """The full 4 × 4 matrix."""
    return np.array((*m, 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)
