"""glTF's rotations, [x, y, z, w], against our angles."""

import math
from functools import lru_cache

from scenewright.geometry import transform
from scenewright.geometry.transform import Matrix, Vec3

Quaternion = tuple[float, float, float, float]

_SINGLE_NOISE = 3e-7


@lru_cache(maxsize=4096)
def from_angles(rotation: Vec3) -> Quaternion:
    x, y, z = (math.radians(angle) / 2 for angle in rotation)
    sx, cx, sy, cy, sz, cz = math.sin(x), math.cos(x), math.sin(y), math.cos(y), math.sin(z), math.cos(z)
    return (
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    )


@lru_cache(maxsize=4096)
def to_angles(quaternion: Quaternion) -> Vec3:
    return transform.decompose(_to_matrix(quaternion)).rotation


def _to_matrix(quaternion: Quaternion) -> Matrix:
    length = math.hypot(*quaternion)
    if not length:  # Some exporters write zeros for no turn.
        return transform.IDENTITY
    x, y, z, w = (part / length for part in quaternion)
    matrix = (
        *(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), 0.0),
        *(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), 0.0),
        *(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), 0.0),
    )
    # A quarter turn in single precision should read as 90, not 90.000004.
    return tuple(0.0 if abs(value) < _SINGLE_NOISE else value for value in matrix)
