"""Triangles seen from above: the area that they cover, the edges that show, and their section at a height."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from manifold3d import CrossSection
from shapely.geometry.base import BaseGeometry

from scenewright.core.store import Store
from scenewright.drawing.marks import Array, strokes
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import Matrix

_CREASE = np.cos(np.radians(35))
_FLUSH = 2e-4  # of the whole size: an edge this far under a surface still shows
_FINEST = 5e-4  # of the whole size: finer detail is smoothed away
_MOST_EDGES, _MOST_PAIRS = 6000, 1_500_000
_MOST_FOLDS, _MOST_TANGLE, _CELLS = 30_000, 600, 300
_TO_PLAN = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


class PlanMesh:
    """Triangles that share their corners, which are (plan X, plan Y, height)."""

    def __init__(self, points: Array, faces: Array, solid: Array | None = None) -> None:
        self.points, self.faces = points, faces
        self.solid = np.zeros(len(faces), bool) if solid is None else solid
        """Which triangles belong to a closed mesh, and so cannot show from behind."""

    @classmethod
    def placed(cls, mesh: Mesh, matrix: Matrix | Array) -> "PlanMesh":
        mesh, rows = mesh.welded, _TO_PLAN @ np.reshape(matrix, (3, 4))
        faces = mesh.faces.astype(np.int64)[:, :: 1 if np.linalg.det(rows[:, :3]) > 0 else -1]
        return cls(mesh.vertices @ rows[:, :3].T + rows[:, 3], faces, np.full(len(faces), mesh.is_watertight))

    @classmethod
    def of(cls, store: Store, shape: int) -> "PlanMesh":
        """A node's own shape, where it stands."""
        return cls.placed(store.nodes[shape].shape(), store.world.shape_matrix(shape))

    @classmethod
    def joined(cls, surfaces: Sequence["PlanMesh"]) -> "PlanMesh":
        if len(surfaces) == 1:
            return surfaces[0]
        starts = np.cumsum([0, *(len(surface.points) for surface in surfaces[:-1])])
        columns = [(one.points, one.faces + start, one.solid) for one, start in zip(surfaces, starts, strict=True)]
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def below(self, height: float) -> "PlanMesh":
        """Without the triangles that lie wholly above a height."""
        return PlanMesh(self.points, self.faces[(self.points[self.faces, 2] < height).any(axis=1)])

    def top(self) -> "Top":
        return Top(self.points[self._lying])

    @cached_property
    def size(self) -> float:
        return float(np.ptp(self.points, axis=0).max())

    @cached_property
    def normals(self) -> Array:
        """Twice as long as their triangles are large."""
        a, b, c = self.points[self.faces.T]
        return np.cross(b - a, c - a)

    @cached_property
    def _lying(self) -> Array:
        """The triangles that can show from above, all turned counter-clockwise."""
        up = self.normals[:, 2]
        turned = np.where(up[:, None] < 0, self.faces[:, ::-1], self.faces)
        lying: Array = turned[np.where(self.solid, up, np.abs(up)) > 1e-4 * np.linalg.norm(self.normals, axis=1)]
        return lying

    @cached_property
    def _folds(self) -> Array:
        """The edges where the surface ends or turns back under itself, each with the surface on its left."""
        start, end = self._lying.ravel(), np.roll(self._lying, -1, axis=1).ravel()
        keys, edge = np.unique(self._keys(start, end), return_inverse=True)
        net = np.bincount(edge, np.where(start < end, 1, -1)).astype(int)
        pairs = np.stack(np.divmod(keys, len(self.points)), axis=1)
        return np.repeat(np.where(net[:, None] < 0, pairs[:, ::-1], pairs), np.abs(net), axis=0)

    def _keys(self, start: Array, end: Array) -> Array:
        keys: Array = np.minimum(start, end) * len(self.points) + np.maximum(start, end)
        return keys

    def footprint(self) -> BaseGeometry:
        """The folds wind around just what the triangles cover, and are far fewer to unite."""
        starts, ends = self.points[self._folds.T, :2]
        if len(starts) > _MOST_FOLDS or np.hypot(*(ends - starts).T).sum() > _MOST_TANGLE * self.size:
            return self._rough_footprint()
        onward = defaultdict(list)
        for start, end in self._folds.tolist():
            onward[start].append(end)
        loops, origin = [], self.points[0, :2]
        for first in list(onward):
            while onward[first]:
                loop = [first]
                while (following := onward[loop[-1]].pop()) != first:
                    loop.append(following)
                loops.append((self.points[loop, :2] - origin) / self.size)
        polygons = []
        for region in CrossSection(loops).simplify(1e-5).decompose():
            rings = [shapely.LinearRing(ring * self.size + origin) for ring in region.to_polygons()]
            outer, *holes = sorted(rings, key=lambda ring: -shapely.Polygon(ring).area)
            polygons.append(shapely.Polygon(outer, holes))
        return shapely.make_valid(shapely.MultiPolygon(polygons), method="structure", keep_collapsed=False)

    def _rough_footprint(self) -> BaseGeometry:
        """The cells of a grid around which the folds wind, for foliage and noisy scans."""
        origin, cell = self.points[:, :2].min(axis=0), np.ptp(self.points[:, :2], axis=0).max() / _CELLS
        (x0, y0), (x1, y1) = ((self.points[ends, :2] - origin).T / cell for ends in self._folds.T)
        runs = []
        for row in range(_CELLS):
            crossing = np.flatnonzero((y0 > row + 0.5) != (y1 > row + 0.5))
            left, rise = x0[crossing], y1[crossing] - y0[crossing]
            columns = np.rint(left + (x1[crossing] - left) * (row + 0.5 - y0[crossing]) / rise).astype(int)
            inside = np.bincount(columns.clip(0), -np.sign(rise), _CELLS + 2).cumsum() > 0
            changes = np.flatnonzero(np.diff(inside, prepend=False)).reshape(-1, 2)
            runs += [shapely.box(start, row, end, row + 1) for start, end in changes.tolist()]
        area = shapely.union_all(runs).buffer(1.5, quad_segs=2).buffer(-1.5, quad_segs=2).simplify(0.8)
        return shapely.transform(area, lambda points: points * cell + origin)

    def _creases(self) -> Array:
        keys = self._keys(self.faces.ravel(), np.roll(self.faces, -1, axis=1).ravel())
        order = np.argsort(keys, kind="stable")
        shared = np.flatnonzero(np.diff(keys[order]) == 0)
        unit = self.normals / np.maximum(np.linalg.norm(self.normals, axis=1, keepdims=True), 1e-300)
        bends = (unit[order[shared] // 3] * unit[order[shared + 1] // 3]).sum(axis=1)
        creases: Array = keys[order[shared[np.abs(bends) < _CREASE]]]
        return creases

    def visible_edges(self) -> BaseGeometry | None:
        """None where there are so many that they would only be noise, as on a scan or among leaves."""
        keys = np.union1d(self._keys(*self._folds.T), self._creases())
        edges = self.points[np.stack(np.divmod(keys, len(self.points)), axis=1)]
        edges = edges[np.abs(edges[:, 1, :2] - edges[:, 0, :2]).max(axis=1) > 1e-6 * self.size]
        if not 0 < len(edges) <= _MOST_EDGES:
            return None
        try:
            pieces = _split_at_crossings(edges)
            hidden = self.top().covers(pieces.mean(axis=1) + np.array([0, 0, _FLUSH * self.size]))
        except _TangledError:
            return None
        shown = pieces[~hidden, :, :2]
        merged = shapely.line_merge(strokes(shown.round(7)))
        lines = shapely.get_parts(shapely.simplify(merged, _FINEST * self.size, preserve_topology=False))
        return strokes(lines[shapely.length(lines) > 4 * _FINEST * self.size])

    def contour(self, height: float) -> Array:
        """The segments, shaped (N, 2, 2), along which a level plane cuts it."""
        above = (self.points[:, 2] > height)[self.faces]
        crossing = above != above[:, [1, 2, 0]]
        ends = np.stack([self.faces[crossing], self.faces[:, [1, 2, 0]][crossing]])
        a, b = self.points[np.sort(ends, axis=0)]  # In one order, so that neighbours get the very same point.
        points: Array = a[:, :2] + (b - a)[:, :2] * ((height - a[:, 2]) / (b - a)[:, 2])[:, None]
        return points.reshape(-1, 2, 2)


class Top:
    """Triangles as their corners, counter-clockwise, for asking what lies over a place."""

    def __init__(self, corners: Array) -> None:
        self._corners = corners
        a, b, c = corners.transpose(1, 0, 2)
        self._low, self._high = np.minimum(np.minimum(a, b), c) - 1e-7, np.maximum(np.maximum(a, b), c) + 1e-7

    def height_at(self, place: Array) -> float:
        """Minus infinity where there is no triangle."""
        near = ((self._low[:, :2] <= place) & (place <= self._high[:, :2])).all(axis=1)
        return float(self._heights(place[None], np.flatnonzero(near)).max(initial=-np.inf))

    def covers(self, points: Array) -> Array:
        """Which points have a triangle above them."""
        boxes = _segments(np.stack([self._low[:, :2], self._high[:, :2]], axis=1))
        triangle, point = _neighbours(boxes, np.asarray(shapely.points(points[:, :2])))
        higher = self._high[triangle, 2] > points[point, 2]
        triangle, point = triangle[higher], point[higher]
        covered = np.zeros(len(points), bool)
        covered[point[self._heights(points[point, :2], triangle) > points[point, 2]]] = True
        return covered

    def _heights(self, places: Array, triangles: Array) -> Array:
        corners = self._corners[triangles]
        a, b, c = (corners[:, index, :2] - places for index in range(3))
        weights = np.array([_cross(b, c), _cross(c, a), _cross(a, b)])
        weights /= np.maximum(weights.sum(axis=0), 1e-300)
        return np.where(weights.min(axis=0) >= -1e-4, (weights * corners[:, :, 2].T).sum(axis=0), -np.inf)


class _TangledError(Exception):
    """So much overlaps that the work would grow with the square of the mesh."""


def _neighbours(these: Array, those: Array) -> Array:
    """The pairs of indices whose boxes meet."""
    tree, pairs, count = shapely.STRtree(those), [], 0
    for start in range(0, len(these), 256):
        pairs.append(tree.query(these[start : start + 256]) + np.array([[start], [0]]))
        if (count := count + pairs[-1].shape[1]) > _MOST_PAIRS:
            raise _TangledError
    return np.concatenate(pairs, axis=1)


def _segments(ends: Array) -> Array:
    return np.asarray(shapely.linestrings(ends))


def _cross(a: Array, b: Array) -> Array:
    product: Array = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return product


def _split_at_crossings(edges: Array) -> Array:
    """An edge can only pass out of sight where another crosses it."""
    lines = _segments(edges[:, :, :2])
    one, other = _neighbours(lines, lines)
    start, run = edges[:, 0], edges[:, 1] - edges[:, 0]
    apart, turn = start[other] - start[one], _cross(run[one], run[other])
    with np.errstate(all="ignore"):
        here, there = _cross(apart, run[other]) / turn, _cross(apart, run[one]) / turn
    crossed = (np.abs(here - 0.5) < 0.5 - 1e-6) & (np.abs(there - 0.5) < 0.5 + 1e-6)
    every = np.arange(len(edges))
    owners = np.concatenate([one[crossed], every, every])
    shares = np.concatenate([here[crossed], np.zeros(len(edges)), np.ones(len(edges))])
    order = np.lexsort((shares, owners))
    owners, shares = owners[order], shares[order]
    points = start[owners] + run[owners] * shares[:, None]
    kept = np.flatnonzero(np.diff(shares) > 1e-6)
    return np.stack([points[kept], points[kept + 1]], axis=1)
