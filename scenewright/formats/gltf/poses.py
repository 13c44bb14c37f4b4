"""glTF's quaternions and matrices against our poses. Reading does a whole file at once, as `decompose` does one."""

import math

import numpy as np

from scenewright.core.limits import MIN_SCALE
from scenewright.formats.arrays import Array
from scenewright.geometry.transform import ONE, ZERO, Pose, Vec3

_HALF_RADIANS = math.pi / 360
_SINGLE_NOISE = 3e-7
_SINGLE_NOISE_DEGREES = 2e-5
_SQUARE_ENOUGH = 1e-6


def quaternion(rotation: Vec3) -> tuple[float, float, float, float]:
    x, y, z = rotation
    y *= _HALF_RADIANS
    if not x and not z:  # Most things stand upright.
        return (0.0, math.sin(y), 0.0, math.cos(y))
    x, z = x * _HALF_RADIANS, z * _HALF_RADIANS
    sx, cx, sy, cy, sz, cz = math.sin(x), math.cos(x), math.sin(y), math.cos(y), math.sin(z), math.cos(z)
    return (
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    )


def from_parts(translations: Array, quaternions: Array, scales: Array) -> list[Pose]:
    lengths = np.linalg.norm(quaternions, axis=1, keepdims=True)
    x, y, z, w = (quaternions / np.where(lengths > 0, lengths, 1)).T  # Some exporters write zeros for no turn.
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return _poses(translations, np.array(rows).transpose(2, 0, 1), scales)


def from_matrices(columns: Array) -> list[Pose | None]:
    """For rows of sixteen numbers. None stands for a matrix that is no pose, such as one that shears."""
    matrices = columns.reshape(-1, 4, 4).transpose(0, 2, 1)
    linear = matrices[:, :3, :3]
    scales = np.linalg.norm(linear, axis=1).clip(MIN_SCALE)
    scales[np.linalg.det(linear) < 0, 0] *= -1
    turns = linear / scales[:, None, :]
    is_pose = np.abs(turns.transpose(0, 2, 1) @ turns - np.eye(3)).max(axis=(1, 2)) < _SQUARE_ENOUGH
    is_pose &= (matrices[:, 3] == (0, 0, 0, 1)).all(axis=1)
    scales = np.where(np.abs(np.abs(scales) - 1) < _SINGLE_NOISE, np.sign(scales), scales)
    poses = _poses(matrices[:, :3, 3], turns, scales)
    return [pose if usable else None for pose, usable in zip(poses, is_pose.tolist(), strict=True)]


def _poses(translations: Array, turns: Array, scales: Array) -> list[Pose]:
    """Single precision is looked past, so that a quarter turn reads as 90 and not as 90.000004."""
    (a, _, c), (d, e, f), (g, _, i) = np.where(np.abs(turns) < _SINGLE_NOISE, 0.0, turns).transpose(1, 2, 0)
    level = np.hypot(c, i)
    yaw = np.where(level > 0, np.arctan2(c, i), np.arctan2(-g, a))  # Looking straight up or down, yaw takes the roll.
    angles = np.degrees(np.column_stack([np.arctan2(-f, level), yaw, np.where(level > 0, np.arctan2(d, e), 0)]))
    angles = np.where(np.abs(angles - angles.round()) < _SINGLE_NOISE_DEGREES, angles.round(), angles.round(9))
    angles[angles == -180] = 180
    return list(map(Pose, _triples(translations, ZERO), _triples(angles, ZERO), _triples(scales, ONE)))


def _triples(rows: Array, usual: Vec3) -> list[Vec3]:
    """Rows with the usual value share it, which saves time and memory."""
    differs = (rows != usual).any(axis=1)
    others = zip(*(rows[differs] + 0.0).T.tolist(), strict=True)
    return [next(others) if is_other else usual for is_other in differs.tolist()]
