"""The thinnest wall of a solid.

A wall is material between two faces that look away from each other. Faces that meet at an angle, as at an edge, a
chamfer or the tip of a cone, are no wall, however near each other they come.
"""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from scenewright import progress
from scenewright.geometry import triangles
from scenewright.geometry.boxes import Floats, Indices, box_distances
from scenewright.geometry.boxtree import BoxTree, walk

_OPPOSED = -math.cos(math.radians(19))
_PARALLEL = -math.cos(math.radians(5))
_RAYS_BY_FACE, _RAYS_BY_AREA = 16_000, 3_000
_NECK_SHARE = 0.9
"""A neck counts if it is this much of the thinnest wall, or less. Any nearer, and every pair along a wall would tie."""
_MOST_BOX_PAIRS = 1_500_000
_MOST_BATCHES = 60


class Wall(NamedTuple):
    thickness: float
    middle: Floats


def thinnest_wall(solid: Manifold, corners: Floats) -> Wall:
    """`corners` are its triangles, none without area, as `triangles` takes them."""
    size = float(np.linalg.norm(np.ptp(corners.reshape(3, -1), axis=1)))
    with progress.stage(0, 0.6):
        wall = _by_rays(solid, corners, size)
    progress.report(0.6, "Measuring walls")
    return _Necks(solid, corners, size, wall).thinnest()


def _by_rays(solid: Manifold, corners: Floats, size: float) -> Wall:
    """Straight in from the faces. A shape with no wall, such as a cone, gets the middle one of its rays."""
    normals = triangles.area_normals(corners)
    areas = np.sqrt(triangles.dots(normals, normals))
    chance = np.random.default_rng(0)
    by_area = chance.choice(len(areas), _RAYS_BY_AREA, p=areas / areas.sum())
    by_face = chance.permutation(len(areas))[:_RAYS_BY_FACE]
    weights = np.vstack([chance.dirichlet(np.ones(3), len(by_area)), np.full((len(by_face), 3), 1 / 3)])
    faces = np.concatenate([by_area, by_face])
    outward = (normals[:, faces] / areas[faces]).T
    lead = size * 1e-8  # So that a ray does not hit the face that it starts on.
    starts = np.einsum("icn,nc->ni", corners[:, :, faces], weights) - outward * lead

    reach, best, slanted = size, None, []
    rays = list(zip(starts.tolist(), outward.tolist(), strict=True))
    for ray, ((x, y, z), (nx, ny, nz)) in enumerate(progress.each(rays, "Measuring walls")):
        hits = solid.ray_cast((x, y, z), (x - nx * reach, y - ny * reach, z - nz * reach))
        if hits:
            (mx, my, mz), length = hits[0].normal, hits[0].distance * reach
            if nx * mx + ny * my + nz * mz > _OPPOSED:
                slanted.append((length, ray))
            elif length > 10 * lead:
                reach, best = length * (1 - 1e-9), (length, ray)
    length, ray = best or (sorted(slanted)[len(slanted) // 2] if slanted else (0.0, 0))
    return Wall(length + lead, starts[ray] - outward[ray] * length / 2)


class _Necks:
    """Finds what rays pass by: parallel faces that overlap by a sliver, or not at all, as where two corners join.

    The work is bounded, and the nearest pairs come first.
    """

    def __init__(self, solid: Manifold, corners: Floats, size: float, wall: Wall) -> None:
        self._solid, self._corners, self._wall = solid, corners, wall
        self._normals = triangles.normalised(triangles.area_normals(corners))
        self._noise = size * 1e-7
        self._box_pairs = 0

    def thinnest(self) -> Wall:
        # Each box also holds the least and greatest of its normals, so that faces which look alike part early.
        tree = BoxTree(np.vstack([triangles.boxes_around(self._corners), self._normals, -self._normals]))
        for first, second in islice(walk(tree, tree, self._score, self._cutoff), _MOST_BATCHES):
            progress.stop_if_cancelled()
            self._measure(first, second)
        return self._wall

    def _cutoff(self) -> float:
        return self._wall.thickness * _NECK_SHARE if self._box_pairs < _MOST_BOX_PAIRS else -1.0

    def _score(self, a: Floats, b: Floats) -> Floats:
        self._box_pairs += a.shape[1]
        lowest, highest = a[6:9], -a[9:]
        unlike = np.maximum(lowest + b[6:9], a[9:] + b[9:]).max(axis=0) > 0.1
        nearest, farthest = b[:3] - a[3:6], b[3:6] - a[:3]
        behind = np.minimum(
            np.minimum(nearest * lowest, nearest * highest), np.minimum(farthest * lowest, farthest * highest)
        )
        return np.where(unlike | (behind.sum(axis=0) > -self._noise), np.inf, box_distances(a, b))

    def _measure(self, first: Indices, second: Indices) -> None:
        parallel = triangles.dots(self._normals[:, first], self._normals[:, second]) < _PARALLEL
        first, second = first[parallel], second[parallel]
        if not len(first):
            return
        a, normals, pairs = self._corners[:, :, first], self._normals[:, first], np.arange(len(first))
        distances, points = triangles.nearest_points(a, self._corners[:, :, second])
        way = distances.argmin(axis=0)
        distances, ends = distances[way, pairs], points[:, way, pairs]
        depths = triangles.dots(a[:, 0] - ends, normals)
        # More across than along: the two ends of a step are near each other too, but no wall lies between them.
        found = np.flatnonzero((distances < self._cutoff()) & (depths > np.maximum(distances / 2, self._noise)))
        if not len(found):
            return
        specks = ends[:, None, found] + np.eye(3)[:, :, None] * self._noise
        lengths, feet = triangles.nearest_points(specks, a[:, :, found])
        middles = (feet[:, lengths.argmin(axis=0), np.arange(len(found))] + ends[:, found]).T / 2
        inside = np.flatnonzero(self._solid.winding_number(np.ascontiguousarray(middles)))
        if len(inside):
            least = inside[distances[found[inside]].argmin()]
            self._wall = Wall(float(distances[found[least]]), middles[least])
