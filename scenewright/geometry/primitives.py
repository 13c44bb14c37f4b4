"""The built-in shapes. Each fills the unit box about the origin and is stretched to its dimensions."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scenewright.geometry.mesh import Mesh
from scenewright.geometry.revolve import revolve
from scenewright.geometry.transform import ONE, Vec3, compose

SEGMENTS = 48
"""Steps around a round shape. A multiple of four puts vertices on the faces of its box."""


class Shape(NamedTuple):
    proportions: Vec3
    """Its dimensions at size 1."""
    is_convex: bool = True
    is_curved: bool = False
    stays_round: bool = False
    """Whether some of it stays round when it is stretched, so that its mesh depends on its dimensions."""
    tapers: bool = False
    """Whether its top is smaller than its base."""


SHAPES = {
    "cube": Shape(ONE),
    "sphere": Shape(ONE, is_curved=True),
    "cylinder": Shape(ONE, is_curved=True),
    "cone": Shape(ONE, is_curved=True, tapers=True),
    "torus": Shape((1.0, 0.25, 1.0), is_convex=False, is_curved=True, stays_round=True),
    "capsule": Shape((0.5, 1.0, 0.5), is_curved=True, stays_round=True),
    "plane": Shape((1.0, 0.0, 1.0)),
    "wedge": Shape(ONE, tapers=True),
}
"""A new shape is a line here and a case in the functions below. Other modules ask for these traits, not for names."""

PROPORTIONS = {name: shape.proportions for name, shape in SHAPES.items()}
CONVEX = frozenset(name for name, shape in SHAPES.items() if shape.is_convex)
CURVED = frozenset(name for name, shape in SHAPES.items() if shape.is_curved)
STAYING_ROUND = frozenset(name for name, shape in SHAPES.items() if shape.stays_round)
TAPERING = frozenset(name for name, shape in SHAPES.items() if shape.tapers)

# Corner i of the unit box has +X where bit 0 is set, +Y for bit 1 and +Z for bit 2.
_CORNERS = np.array([[(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5] for i in range(8)])
_CUBE = ((1, 3, 7, 5), (0, 4, 6, 2), (2, 6, 7, 3), (0, 1, 5, 4), (4, 5, 7, 6), (0, 2, 3, 1))
# A ramp: full height at the back, down to nothing at the front.
_WEDGE = ((0, 1, 5, 4), (0, 2, 3, 1), (2, 4, 5, 3), (1, 3, 5), (0, 4, 2))
_WEDGE_PROFILE = ((-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5))  # y, z


def primitive_mesh(primitive: str, dimensions: Vec3, segments: int = SEGMENTS) -> Mesh:
    """The shared mesh of a shape in the unit box. Only a capsule's and a torus's depend on `dimensions`."""
    return _unit_mesh(primitive, rounding_share(primitive, dimensions), segments if primitive in CURVED else 0)


def primitive_span(primitive: str, dimensions: Vec3, x: float, y: float, z: float) -> tuple[float, float]:
    """The least and greatest product of (x, y, z) with a point of the true, unfaceted shape in the unit box."""
    if primitive == "cube":
        reach = (abs(x) + abs(y) + abs(z)) / 2
        return -reach, reach
    radial = math.hypot(x, z)
    if primitive == "sphere":
        reach = math.hypot(radial, y) / 2
    elif primitive == "cylinder":
        reach = (radial + abs(y)) / 2
    elif primitive == "cone":
        return min(y, -radial - y) / 2, max(y, radial - y) / 2
    elif primitive == "capsule":
        cap = rounding_share(primitive, dimensions)
        reach = (0.5 - cap) * abs(y) + math.hypot(radial / 2, cap * y)
    elif primitive == "torus":
        tube = rounding_share(primitive, dimensions)
        reach = (0.5 - tube) * radial + math.hypot(tube * radial, y / 2)
    else:
        return primitive_mesh(primitive, dimensions).span(x, y, z)
    return -reach, reach


def primitive_farthest(primitive: str, dimensions: Vec3, x: float, y: float, z: float) -> Vec3:
    """The point of a convex shape in the unit box that lies farthest along (x, y, z), on its true curve."""
    if primitive in ("cube", "plane"):
        return (math.copysign(0.5, x), math.copysign(0.5, y) if primitive == "cube" else 0.0, math.copysign(0.5, z))
    if primitive == "wedge":
        return (math.copysign(0.5, x), *max(_WEDGE_PROFILE, key=lambda corner: corner[0] * y + corner[1] * z))
    if primitive in ("sphere", "capsule"):
        cap = 0.5 if primitive == "sphere" else rounding_share(primitive, dimensions)
        length = math.hypot(x / 2, y * cap, z / 2) or 1.0
        return (x / 4 / length, y * cap * cap / length + math.copysign(0.5 - cap, y), z / 4 / length)
    radial = math.hypot(x, z)
    rim = 0.5 / radial if radial else 0.0
    if primitive == "cylinder":
        return (x * rim, math.copysign(0.5, y), z * rim)
    return (0.0, 0.5, 0.0) if 2 * y > radial else (x * rim, -0.5, z * rim)


def rounding_share(primitive: str, dimensions: Vec3) -> float:
    """The share of the unit box taken by a capsule's cap or a torus's tube radius, which stay round when stretched."""
    if primitive not in STAYING_ROUND:
        return 0.0
    width, height, depth = dimensions
    across = min(width, depth)
    share = min(across / height / 2, 0.5) if primitive == "capsule" else min(height / across / 2, 0.24)
    return float(f"{share:.6g}")


@lru_cache(maxsize=512)
def _unit_mesh(primitive: str, rounding: float, segments: int) -> Mesh:
    match primitive:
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
    height = 0.5 / rounding if primitive == "capsule" else 1.0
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
