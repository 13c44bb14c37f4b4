"""The built-in shapes. Each fills the unit box about the origin and is stretched to its dimensions."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from scenewright.geometry.mesh import Mesh
from scenewright.geometry.revolve import revolve
from scenewright.geometry.transform import Vec3, compose

SEGMENTS = 48
"""Steps around a round shape. A multiple of four puts vertices on the faces of its box."""

PROPORTIONS: dict[str, Vec3] = {
    "cube": (1.0, 1.0, 1.0),
    "sphere": (1.0, 1.0, 1.0),
    "cylinder": (1.0, 1.0, 1.0),
    "cone": (1.0, 1.0, 1.0),
    "torus": (1.0, 0.25, 1.0),
    "capsule": (0.5, 1.0, 0.5),
    "plane": (1.0, 0.0, 1.0),
    "wedge": (1.0, 1.0, 1.0),
}
"""The dimensions of each shape at size 1."""

# Corner i of the unit box has +X where bit 0 is set, +Y for bit 1 and +Z for bit 2.
_CORNERS = np.array([[(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5] for i in range(8)])
_CUBE = ((1, 3, 7, 5), (0, 4, 6, 2), (2, 6, 7, 3), (0, 1, 5, 4), (4, 5, 7, 6), (0, 2, 3, 1))
# A ramp: full height at the back, down to nothing at the front.
_WEDGE = ((0, 1, 5, 4), (0, 2, 3, 1), (2, 4, 5, 3), (1, 3, 5), (0, 4, 2))


def primitive_mesh(kind: str, dimensions: Vec3, segments: int = SEGMENTS) -> Mesh:
    """The shared mesh of a shape in the unit box. Only a capsule's and a torus's depend on `dimensions`."""
    return _unit_mesh(kind, rounding_share(kind, dimensions), segments if kind not in ("cube", "wedge", "plane") else 0)


def primitive_span(kind: str, dimensions: Vec3, x: float, y: float, z: float) -> tuple[float, float]:
    """The least and greatest product of (x, y, z) with a point of the true, unfaceted shape in the unit box."""
    if kind == "cube":
        reach = (abs(x) + abs(y) + abs(z)) / 2
        return -reach, reach
    radial = math.hypot(x, z)
    if kind == "sphere":
        reach = math.hypot(radial, y) / 2
    elif kind == "cylinder":
        reach = (radial + abs(y)) / 2
    elif kind == "cone":
        return min(y, -radial - y) / 2, max(y, radial - y) / 2
    elif kind == "capsule":
        cap = rounding_share(kind, dimensions)
        reach = (0.5 - cap) * abs(y) + math.hypot(radial / 2, cap * y)
    elif kind == "torus":
        tube = rounding_share(kind, dimensions)
        reach = (0.5 - tube) * radial + math.hypot(tube * radial, y / 2)
    else:
        return primitive_mesh(kind, dimensions).span(x, y, z)
    return -reach, reach


def rounding_share(kind: str, dimensions: Vec3) -> float:
    """The share of the unit box taken by a capsule's cap or a torus's tube radius, which stay round when stretched."""
    if kind not in ("capsule", "torus"):
        return 0.0
    width, height, depth = dimensions
    across = min(width, depth)
    share = min(across / height / 2, 0.5) if kind == "capsule" else min(height / across / 2, 0.24)
    return float(f"{share:.6g}")


@lru_cache(maxsize=512)
def _unit_mesh(kind: str, rounding: float, segments: int) -> Mesh:
    match kind:
        case "cube":
            return _faceted([_CORNERS[list(face)] for face in _CUBE])
        case "wedge":
            return _faceted([_CORNERS[list(face)] for face in _WEDGE])
        case "plane":
            return _faceted([_CORNERS[list(_CUBE[2])] * (1, 0, 1)])
        case "cylinder":
            return revolve([(0, -0.5), (0.5, -0.5), (0.5, 0.5), (0, 0.5)], segments)
        case "cone":
            return revolve([(0, -0.5), (0.5, -0.5), (0, 0.5)], segments)
        case "torus":
            steps = max(4, segments // 8 * 4)
            loop = _arc(0, 360, steps) * rounding + (0.5 - rounding, 0)
            return revolve(loop, segments, 100).transformed(compose(scale=(1, 0.5 / rounding, 1)))
    # A sphere is a capsule with no straight part.
    height = 0.5 / rounding if kind == "capsule" else 1.0
    shift = (0, (height - 1) / 2)
    steps = max(1, segments // 4)
    bottom, top = _arc(-90, 0, steps) / 2 - shift, _arc(0, 90, steps) / 2 + shift
    profile = np.vstack([bottom, top[1:] if height == 1 else top])
    return revolve(profile, segments, 100).transformed(compose(scale=(1, 1 / height, 1)))


def _arc(start: float, end: float, steps: int) -> np.ndarray:
    angles = np.radians(np.linspace(start, end, steps + 1))
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).round(15)


def _faceted(polygons: Sequence[np.ndarray]) -> Mesh:
    faces: list[tuple[int, int, int]] = []
    normals: list[np.ndarray] = []
    for corners in polygons:
        first = len(normals)
        faces += [(first, first + i, first + i + 1) for i in range(1, len(corners) - 1)]
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        normals += [normal / np.linalg.norm(normal) + 0.0] * len(corners)
    return Mesh(np.vstack(polygons) + 0.0, faces, normals)
