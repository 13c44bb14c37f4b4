"""Flat outlines, as arrays of points shaped (N, 2)."""

import numpy as np
from manifold3d import CrossSection

from scenewright.geometry import boxtree
from scenewright.geometry.boxes import Floats, separations


def _turns(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def signed_area(points: Floats) -> float:
    """Positive for an outline that runs from the first axis toward the second."""
    centred = points - points[0]
    return float(_turns(centred, np.roll(centred, -1, axis=0)).sum() / 2)


def self_crossing(points: Floats) -> tuple[int, int] | None:
    """Two edges of a closed outline that meet though they are not neighbours, each by the point at which it starts."""
    count = len(points)
    ends = np.roll(points, -1, axis=0)
    level = np.zeros((1, count))
    table = np.concatenate([np.minimum(points, ends).T, level, np.maximum(points, ends).T, level])

    def straddles(i: np.ndarray, j: np.ndarray) -> np.ndarray:
        edge = ends[i] - points[i]
        return _turns(edge, points[j] - points[i]) * _turns(edge, ends[j] - points[i]) <= 0

    for i, j in boxtree.pairs(table, table, separations, lambda: 1e-300):
        met = np.flatnonzero((j - i > 1) & (j - i < count - 1) & straddles(i, j) & straddles(j, i))
        if len(met):
            return int(i[met[0]]), int(j[met[0]])
    return None


def hull(points: Floats, margin: float) -> Floats:
    """The corners of the convex hull, widened by `margin`, counter-clockwise. None at all if it has no area."""
    if margin:
        points = (points[:, None] + margin * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])).reshape(-1, 2)
    middle = points.mean(axis=0)
    outlines = CrossSection.hull_points(points - middle).to_polygons()
    return np.asarray(outlines[0] + middle) if outlines else np.empty((0, 2))


def hull_holds(points: Floats, point: tuple[float, float], margin: float) -> bool:
    """Whether `point` lies within `margin` of the convex hull."""
    corners = hull(points, max(margin, 1e-6))
    return bool((_turns(np.roll(corners, -1, axis=0) - corners, np.subtract(point, corners)) >= 0).all())
