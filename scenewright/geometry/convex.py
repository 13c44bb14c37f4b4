"""Distance, depth and first contact of convex shapes, known only by their farthest point in a direction."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from manifold3d import Manifold

from scenewright.geometry import triangles
from scenewright.geometry.transform import ZERO, Vec3, add, cross, dot, subtract, unit

Support = Callable[[Vec3], Vec3]
"""Gives a shape's farthest point along a direction."""

_PRECISION = 1e-8
_MOST_STEPS = 64
_MOST_HULLS = 24


def scaled(vector: Vec3, factor: float) -> Vec3:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


def difference(a: Support, b: Support) -> Support:
    """The shape of all the moves of `a` that make it meet `b`. It holds the origin if they meet as they are."""
    return lambda direction: subtract(b(direction), a((-direction[0], -direction[1], -direction[2])))


def nearest_point(shape: Support, middle: Vec3, to: Vec3 = ZERO) -> Vec3:
    """From `to` to the nearest point of the shape, by Gilbert, Johnson and Keerthi's method. Zero from inside.

    The search starts on the line to the shape's rough `middle`, which for a ball is the answer.
    """
    nearest = subtract(shape(subtract(to, middle)), to)
    simplex = [nearest]
    for _ in range(_MOST_STEPS):
        squared = dot(nearest, nearest)
        if squared < 1e-20:
            break
        corner = subtract(shape(scaled(nearest, -1)), to)
        if squared - dot(nearest, corner) <= _PRECISION * math.sqrt(squared):
            break
        closer, simplex = _nearest_in_simplex(corner, simplex)
        if dot(closer, closer) >= squared:
            break
        nearest = closer
    return nearest


def _nearest_in_simplex(newest: Vec3, older: Sequence[Vec3]) -> tuple[Vec3, list[Vec3]]:
    """The point nearest the origin, and the corners that span it. These always include the newest."""
    edges = [subtract(corner, newest) for corner in older]
    if len(edges) == 3:
        u, v, w = edges
        volume = dot(u, cross(v, w))
        if abs(volume) > 1e-13 * math.hypot(*u) * math.hypot(*v) * math.hypot(*w):
            shares = [-dot(newest, cross(p, q)) / volume for p, q in ((v, w), (w, u), (u, v))]
            if min(shares) >= 0 and sum(shares) <= 1:
                return ZERO, [newest]
    options = [(newest, [newest])]
    for i, edge in enumerate(edges):
        along, length = -dot(newest, edge), dot(edge, edge)
        if 0 < along < length:
            options.append((add(newest, scaled(edge, along / length)), [newest, older[i]]))
        for j in range(i):
            normal = cross(edge, edges[j])
            area = dot(normal, normal)
            if area > 1e-26 * length * dot(edges[j], edges[j]):
                s, t = dot(cross(edges[j], newest), normal), dot(cross(newest, edge), normal)
                if s > 0 and t > 0 and s + t < area:
                    options.append((scaled(normal, dot(newest, normal) / area), [newest, older[i], older[j]]))
    return min(options, key=lambda option: dot(option[0], option[0]))


def depth(shape: Support, guesses: Sequence[Vec3], threshold: float | None = None) -> float:
    """How far it is from the origin to the outside of the shape.

    The hull of the points seen so far bounds the depth from below, and every direction tried bounds it from above.
    With a `threshold`, the search ends once it is known on which side of that the depth lies.
    """
    points: list[Vec3] = []
    best = math.inf
    for _ in range(_MOST_HULLS):
        for direction in guesses:
            points.append(shape(direction))
            best = min(best, dot(points[-1], direction))
        if best <= (threshold or 0.0):
            break
        hull = Manifold.hull_points(np.array(points)).to_mesh64()
        if not len(hull.tri_verts):
            break
        faces = np.asarray(hull.vert_properties)[hull.tri_verts].transpose(2, 1, 0)
        normals = triangles.normalised(triangles.area_normals(faces))
        depths = np.where(normals.any(axis=0), triangles.dots(normals, faces[:, 0]), np.inf)
        if depths.min() > min(best - 1e-7, math.inf if threshold is None else threshold):
            break
        guesses = [(x, y, z) for x, y, z in normals[:, np.argsort(depths)[:4]].T.tolist() if x or y or z]
    return best


def first_hit(shape: Support, middle: Vec3, direction: Vec3) -> tuple[float, Vec3] | None:
    """Where the line through the origin along a unit `direction` enters the shape, and the outward normal there."""
    normal = scaled(direction, -1)
    reached = dot(shape(normal), direction)
    for _ in range(_MOST_STEPS):
        toward = nearest_point(shape, middle, scaled(direction, reached))
        gap = math.hypot(*toward)
        if gap < 10 * _PRECISION:
            break
        closing = dot(unit(toward), direction)
        if closing < 1e-6:
            return None
        reached += gap / closing
        normal = scaled(toward, -1 / gap)
    return reached, normal
