"""From triangles to outlines in plan. Triangles are shaped (N, 3, 3), and plan coordinates are [x, z]."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from scenewright.geometry.boxes import Floats, Indices, Mask

Geometries = NDArray[Any]

NOTHING = shapely.Polygon()
SLIVER = 0.0015
"""Half the thickness given to a sheet that is seen edge on, so that it still bars the way."""

_MANY_TRIANGLES = 300
_CELL = 0.15


def merged(shapes: Sequence[Geometry] | Geometries) -> Any:
    if len(shapes) <= 1:
        return shapes[0] if len(shapes) else NOTHING
    return shapely.union_all(shapes) if len(shapes) < 200 else shapely.disjoint_subset_union_all(shapes)


def mended(area: Any) -> Any:
    """For one that was just moved or turned. Rounding can make its edges cross, and overlays fail on that."""
    return area if area.is_valid else shapely.make_valid(area, method="structure", keep_collapsed=False)


def areas_of(shape: Geometry) -> Geometries:
    """Its polygons, without the lines and points that overlays leave where shapes touch."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return np.asarray(parts[shapely.area(parts) > 1e-9])


def edges_of(shape: Geometry) -> Floats:
    """Shaped (N, 2, 2), with the shape's inside on the side of `inward_of`."""
    rings = shapely.get_rings(shapely.orient_polygons(areas_of(shape)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    edges = np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]]
    return np.asarray(edges[lengths_of(edges) > 1e-7])


def lengths_of(edges: Floats) -> Floats:
    return np.asarray(np.hypot(*(edges[:, 1] - edges[:, 0]).T))


def inward_of(edges: Floats) -> Floats:
    return np.asarray((edges[:, 1] - edges[:, 0])[:, ::-1] * (-1, 1) / lengths_of(edges)[:, None])


def lines_of(edges: Floats) -> Geometries:
    return np.asarray(shapely.linestrings(edges)) if len(edges) else np.empty(0, object)


def crossing_shares(first: Floats, second: Floats) -> Floats:
    """For pairs of edges, how far along the first their lines cross. NaN where they are parallel."""
    (ux, uz), (vx, vz) = (first[:, 1] - first[:, 0]).T, (second[:, 1] - second[:, 0]).T
    wx, wz = (second[:, 0] - first[:, 0]).T
    turn = ux * vz - uz * vx
    return np.asarray((wx * vz - wz * vx) / np.where(np.abs(turn) > 1e-12, turn, np.nan))


def normals_of(triangles: Floats) -> Floats:
    """As long as twice the area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def corner_numbers(triangles: Floats) -> Indices:
    """Shaped (N, 3): one number for all corners that lie at one point."""
    keys = np.rint(triangles.reshape(-1, 3) * 1e5)
    order = np.lexsort(keys.T)
    numbers = np.zeros(len(keys), np.intp)
    numbers[order[1:]] = np.cumsum(np.diff(keys[order], axis=0).any(axis=1))
    return numbers.reshape(-1, 3)


def connected(triangles: Floats) -> list[Indices]:
    """The groups of triangles that hang together by their corners."""
    corners = corner_numbers(triangles)
    root = np.arange(corners.max() + 1)
    while not ((roots := root[corners]) == roots[:, :1]).all():
        np.minimum.at(root, roots.ravel(), np.repeat(roots.min(axis=1), 3))
        while not ((above := root[root]) == root).all():
            root = above
    order = np.argsort(roots[:, 0], kind="stable")
    return np.split(order, np.flatnonzero(np.diff(roots[order, 0])) + 1)


def covered_by(triangles: Floats) -> Any:
    """What triangles that all face up cover in plan."""
    plan = triangles[:, :, ::2]
    if len(triangles) > 2:
        corners = corner_numbers(triangles)
        following = np.roll(corners, -1, axis=1)
        keys = np.minimum(corners, following) * (corners.max() + 1) + np.maximum(corners, following)
        _, first, count = np.unique(keys, return_index=True, return_counts=True)
        points = np.empty((corners.max() + 1, 2))
        points[corners] = plan
        rim = first[count == 1]
        edges = points[np.stack([corners.ravel()[rim], following.ravel()[rim]], axis=1)]
        faces = shapely.get_parts(shapely.polygonize(lines_of(edges)))
        within = shapely.STRtree(np.asarray(shapely.points(plan[rim // 3].mean(axis=1))))
        outline = merged(faces[np.unique(within.query(faces, "contains")[0])]) if len(faces) else NOTHING
        area = np.abs(normals_of(triangles)[:, 1]).sum() / 2
        if abs(outline.area - area) <= 1e-4 * area:
            return outline.simplify(1e-6)
    return merged(np.asarray(shapely.polygons(plan))).simplify(1e-6)


def shadow(triangles: Floats, heights: Floats, shells: Indices, low: float, high: float) -> Any:
    """The plan of what lies between two heights. `heights` are those of the corners, over any floor.

    Triangles with one number in `shells` bound a convex solid, whose shadow is a hull. The others have -1.
    """
    within = (heights.max(axis=1) > low) & (heights.min(axis=1) < high)
    if not within.any():
        return NOTHING
    plan, heights, shells = triangles[within][:, :, ::2], heights[within], shells[within]
    groups = _groups(plan, shells)
    order = np.argsort(groups, kind="stable")
    points, real = _cut(plan[order], heights[order], low, high)
    numbers = np.broadcast_to(groups[order, None], real.shape)[real]
    hulls: Any = shapely.convex_hull(shapely.linestrings(points[real], indices=numbers))
    thin = shapely.area(hulls) < SLIVER * shapely.length(hulls)
    hulls[thin] = shapely.buffer(hulls[thin], SLIVER, cap_style="square", join_style="bevel")
    return merged(hulls).simplify(SLIVER / 5)


def _groups(plan: Floats, shells: Indices) -> Indices:
    """Which triangles share a hull. Those of a dense mesh do so by small cells, since uniting each is slow."""
    loose = shells < 0
    groups = np.where(loose, -1 - np.arange(len(shells)), shells)
    if np.count_nonzero(loose) > _MANY_TRIANGLES:
        small = loose & (np.ptp(plan, axis=1).max(axis=1) < _CELL)
        cells = np.floor((plan[small, 0] - plan.min(axis=(0, 1))) / _CELL).astype(np.int64)
        groups[small] = (cells[:, 0] + 1 << 32) + cells[:, 1]
    return np.unique(groups, return_inverse=True)[1]


def _cut(plan: Floats, heights: Floats, low: float, high: float) -> tuple[Floats, Mask]:
    """Nine points for each triangle, and which of them are corners of its part between the heights."""
    points, real = [plan], [(heights >= low) & (heights <= high)]
    run, rise = np.roll(plan, -1, axis=1) - plan, np.roll(heights, -1, axis=1) - heights
    for level in (low, high):
        share = (level - heights) / np.where(rise == 0, np.nan, rise)
        real.append((share > 0) & (share < 1))
        points.append(plan + run * np.where(real[-1], share, 0)[:, :, None])
    return np.concatenate(points, axis=1), np.concatenate(real, axis=1)


def meets(triangles: Floats, window: Sequence[float]) -> Any:
    """By their bounds. The window is the least x and z, then the greatest."""
    plan = triangles[:, :, ::2]
    return ((plan.max(axis=1) >= window[:2]) & (plan.min(axis=1) <= window[2:])).all(axis=1)


def subdivided(triangles: Floats, shells: Indices, longest: float, window: Sequence[float]) -> tuple[Floats, Indices]:
    """Halved until no edge is longer in plan, so that heights over uneven ground can be taken at the corners."""
    for _ in range(24):
        near = (shells >= 0) | meets(triangles, window)
        triangles, shells = triangles[near], shells[near]
        spans = np.hypot(*np.moveaxis((np.roll(triangles, -1, axis=1) - triangles)[:, :, ::2], 2, 0))
        long = spans.max(axis=1, initial=0) > longest
        if not long.any() or len(triangles) > 20_000:
            break
        turned = (spans[long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.moveaxis(np.take_along_axis(triangles[long], turned[:, :, None], axis=1), 1, 0)
        halves = [np.stack([a, (a + b) / 2, c], axis=1), np.stack([(a + b) / 2, b, c], axis=1)]
        triangles = np.concatenate([triangles[~long], *halves])
        shells = np.concatenate([shells[~long], shells[long], shells[long]])
    return triangles, shells


def split(edges: Floats, which: Indices, shares: Floats) -> tuple[Floats, Indices]:
    """Edges cut at these shares of their length, and for each piece the edge that it is from."""
    inner = (shares > 0) & (shares < 1)
    every = np.arange(len(edges))
    which = np.concatenate([every, every, which[inner]])
    shares = np.concatenate([np.zeros(len(edges)), np.ones(len(edges)), shares[inner]])
    order = np.lexsort((shares, which))
    which, shares = which[order], shares[order]
    points = edges[which, 0] + (edges[which, 1] - edges[which, 0]) * shares[:, None]
    pieces = np.stack([points[:-1], points[1:]], axis=1)
    real = (which[:-1] == which[1:]) & (lengths_of(pieces) > 1e-7)
    return pieces[real], which[:-1][real]


def even_shares(edges: Floats, longest: Floats | float) -> tuple[Indices, Floats]:
    """What `split` needs to leave no piece longer than `longest`."""
    counts = np.maximum(np.ceil(lengths_of(edges) / longest), 1).astype(np.intp)
    which = np.repeat(np.arange(len(edges)), counts)
    return which, (np.arange(len(which)) - (np.cumsum(counts) - counts)[which]) / counts[which]
