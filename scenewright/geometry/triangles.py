"""Tests on many pairs of triangles at once. Triangles are arrays shaped (3 coordinates, 3 corners, N)."""

import numpy as np

from scenewright.geometry.boxes import Floats, Mask

_NEXT = [1, 2, 0]
_TINY = 1e-300


def dots(a: Floats, b: Floats) -> Floats:
    products: Floats = np.einsum("x...,x...->...", a, b)
    return products


def crosses(a: Floats, b: Floats) -> Floats:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def area_normals(triangles: Floats) -> Floats:
    """Outward normals, each twice as long as its triangle's area."""
    return crosses(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def normalised(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.sqrt(dots(vectors, vectors)), _TINY)
    return units


def boxes_around(triangles: Floats) -> Floats:
    a, b, c = triangles.transpose(1, 0, 2)
    return np.concatenate([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])


def _edges(triangles: Floats) -> Floats:
    return triangles.take(_NEXT, axis=1) - triangles  # Indexing would give an order in memory that slows all else.


def _face_axes(a: Floats, b: Floats) -> Floats:
    return normalised(np.stack([area_normals(a), area_normals(b)], axis=1))


def _edge_axes(a: Floats, b: Floats, faces: Floats) -> Floats:
    """With the two normals, every direction that can separate two triangles. Parallel edges give a normal again."""
    along_a, along_b = normalised(_edges(a)), normalised(_edges(b))
    across = crosses(along_a[:, :, None], along_b[:, None]).reshape(3, 9, -1)
    axes = np.concatenate([across, crosses(faces[:, :1], along_a), crosses(faces[:, 1:], along_b)], axis=1)
    return np.where(dots(axes, axes) > 1e-14, normalised(axes), faces[:, :1])


def _meeting_range(a: Floats, b: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """For each axis, the least and greatest shift of `a` along it at which the two shadows on it meet."""
    origin = a[:, :1]
    shadows = np.einsum("xcn,xan->can", np.concatenate([a, b], axis=1) - origin, axes)
    shadow_a, shadow_b = shadows[:3], shadows[3:]
    return shadow_b.min(axis=0) - shadow_a.max(axis=0), shadow_b.max(axis=0) - shadow_a.min(axis=0)


def any_crossing(a: Floats, b: Floats, depth: float) -> bool:
    """Whether some pair passes through each other so far that no move of `depth` parts it."""

    def caught(axes: Floats) -> Mask:
        low, high = _meeting_range(a, b, axes)
        return np.asarray(((low < -depth) & (high > depth)).all(axis=0))

    faces = _face_axes(a, b)
    straddling = caught(faces)
    if not straddling.any():
        return False
    a, b, faces = (each.compress(straddling, axis=2) for each in (a, b, faces))
    return bool(caught(_edge_axes(a, b, faces)).any())


def meeting_times(a: Floats, b: Floats, direction: Floats, graze: float) -> tuple[Floats, Floats]:
    """How far `a` moves along `direction` until it meets `b`, and until it leaves it. Infinity for a miss.

    Pairs that slide past each other, overlapping by no more than `graze`, miss.
    """
    faces = _face_axes(a, b)
    axes = np.concatenate([faces, _edge_axes(a, b, faces)], axis=1)
    low, high = _meeting_range(a, b, axes)
    speed = dots(axes, direction)
    still = np.abs(speed) < 1e-6
    speed[still] = 1.0
    first, second = low / speed, high / speed
    enter = np.where(still, -np.inf, np.minimum(first, second)).max(axis=0)
    leave = np.where(still, np.inf, np.maximum(first, second)).min(axis=0)
    miss = (still & ((low > -graze) | (high < graze))).any(axis=0) | (enter > leave + 1e-9)
    return np.where(miss, np.inf, enter), leave


def nearest_points(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Fifteen ways for each pair to come close, as distances (15, N) and the points on `b` (3, 15, N).

    The least is the pair's distance, unless the two cross.
    """
    from_a, feet = _corners_to_face(a, b)
    from_b, _ = _corners_to_face(b, a)
    between, on_edges = _edges_to_edges(a, b)
    return np.concatenate([from_a, from_b, between]), np.concatenate([feet, b, on_edges], axis=1)


def _corners_to_face(corners: Floats, faces: Floats) -> tuple[Floats, Floats]:
    normal = normalised(area_normals(faces))[:, None]
    height = dots(corners - faces[:, :1], normal)
    inward = normalised(crosses(normal, _edges(faces)))
    over = (dots(corners[:, :, None] - faces[:, None], inward[:, None]) >= -1e-12).all(axis=1)
    return np.where(over, np.abs(height), np.inf), corners - normal * height


def _edges_to_edges(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    u, v, offset = _edges(a)[:, :, None], _edges(b)[:, None], a[:, :, None] - b[:, None]
    uu, vv, uv, uo, vo = dots(u, u), dots(v, v), dots(u, v), dots(u, offset), dots(v, offset)
    skew = uu * vv - uv * uv
    s = np.clip((uv * vo - vv * uo) / np.where(skew > 1e-14 * uu * vv, skew, np.inf), 0, 1)
    t = np.clip((uv * s + vo) / vv, 0, 1)
    s = np.clip((uv * t - uo) / uu, 0, 1)
    apart = offset + u * s - v * t
    return np.sqrt(dots(apart, apart)).reshape(9, -1), (b[:, None] + v * t).reshape(3, 9, -1)


def line_hits(origins: Floats, direction: Floats, triangles: Floats) -> tuple[Floats, Floats]:
    """Where along a line it passes each triangle (infinity for a miss), and +1 if from behind, else -1."""
    first, second = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normal = crosses(first, second)
    facing = dots(normal, direction)
    edge_on = np.square(facing) <= 1e-24 * dots(normal, normal)
    facing = np.where(edge_on, 1.0, facing)
    offset = triangles[:, 0] - origins
    turn = crosses(offset, direction)
    u, v = dots(second, turn) / facing, -dots(first, turn) / facing
    through = ~edge_on & (u >= -1e-10) & (v >= -1e-10) & (u + v <= 1 + 1e-10)
    return np.where(through, dots(offset, normal) / facing, np.inf), np.sign(facing)
