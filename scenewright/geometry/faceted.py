"""Contact between pieces by their triangles, which need not close, be convex or even be joined."""

import math
from itertools import islice

import numpy as np

from scenewright.geometry import boxtree, transform, triangles
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import Floats, Indices, axis_gaps, box_distances, ray_entries, separation, separations
from scenewright.geometry.piece import Piece
from scenewright.geometry.tolerances import NOISE, PENETRATION
from scenewright.geometry.transform import Vec3

_GRAZE = 1e-6
_HAIR = 1e-5
_GLANCE = 1  # batches of triangles
_PROBES = 24
# Nearly along the axes, but askew, so that they miss the edges of regular meshes.
_SIGHTS = ((1.0, 0.0137, 0.0291), (0.0219, 1.0, 0.0113), (0.0173, 0.0257, 1.0))


def distance(a: Piece, b: Piece, limit: float, enough: float) -> float:
    """The gap, 0 if they cross or one is buried in the other, or `limit` if it is more. The search ends at `enough`."""

    (from_a, boxes_a), (from_b, boxes_b) = _within_reach(a, b.bounds, limit), _within_reach(b, a.bounds, limit)

    def exact(i: Indices, j: Indices) -> Floats:
        first, second = a.facets(from_a[i]), b.facets(from_b[j])
        gaps = triangles.nearest_points(first, second)[0]
        return np.zeros(1) if gaps.min() > enough and triangles.any_crossing(first, second, 0.0) else gaps

    gap = boxtree.least(boxes_a, boxes_b, box_distances, exact, limit, enough)
    return 0.0 if gap > enough and (_reaches_into(a, b, 0.0, 0.0) or _reaches_into(b, a, 0.0, 0.0)) else gap


def _within_reach(piece: Piece, box: Bounds, reach: float) -> tuple[Indices, Floats]:
    """Its triangles and their boxes. Of a large mesh, only those near a box: one pass is cheaper than a search."""
    if piece.is_large and reach < math.inf:
        return piece.facets_near(box, reach + NOISE)
    boxes = piece.facet_boxes()
    return np.arange(boxes.shape[1]), boxes


def points_near(a: Piece, b: Piece, reach: float, most: int | None = None) -> Floats:
    """Points of `b`, shaped (3, N), that outline where it comes within `reach` of `a`.

    With `most`, no more than that many triangles of either are looked at, spread evenly.
    """

    def nearby(piece: Piece, other: Piece) -> tuple[Indices, Floats]:
        near, boxes = _within_reach(piece, other.bounds, reach)
        chosen = np.flatnonzero(box_distances(boxes, np.array(other.bounds)[:, None]) <= reach)
        chosen = chosen[:: len(chosen) // most + 1] if most else chosen
        return near[chosen], boxes[:, chosen]

    (from_a, boxes_a), (from_b, boxes_b) = nearby(a, b), nearby(b, a)
    found = [np.empty((3, 0))]
    for i, j in boxtree.pairs(boxes_a, boxes_b, box_distances, lambda: reach):
        gaps, points = triangles.nearest_points(a.facets(from_a[i]), b.facets(from_b[j]))
        found.append(points[:, gaps <= reach])
    return np.concatenate(found, axis=1)


def penetrates(a: Piece, b: Piece, tolerance: float) -> bool:
    """Whether they pass into each other by more than the tolerance.

    Unless that is plain at a glance, they must still meet with their skins pared off, which excuses a tight fit, and
    after a nudge in any likely direction, which excuses a sheet touched from behind.
    """
    if (
        _cross(a, b, 0.0, 0.0, tolerance + NOISE, _GLANCE)
        or _reaches_into(a, b, 0.0, 2 * tolerance)
        or _reaches_into(b, a, 0.0, 2 * tolerance)
    ):
        return True
    if not _meet(a, b, tolerance):
        return False
    nudges = [transform.times(way, (tolerance,) * 3) for way in likely_directions(a, b)]
    return all(_meet(a.moved(nudge), b, tolerance / 100) for nudge in nudges)


def likely_directions(a: Piece, b: Piece) -> list[Vec3]:
    """Both ways along the world's axes and the pieces' own, upward first."""
    axes = [(0.0, 1.0, 0.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1.0), *transform.axes(b.matrix), *transform.axes(a.matrix)]
    units = [transform.unit(axis) for axis in axes]
    both_ways = (way for x, y, z in units for way in ((x, y, z), (-x, -y, -z)))
    return list({transform.tidy(way): way for way in both_ways}.values())


def _meet(a: Piece, b: Piece, skin: float) -> bool:
    """Whether they meet once `skin` is pared off the two together. A thin piece leaves its share to the other."""
    most_a, most_b = a.thickness / 4, b.thickness / 4
    off_a = min(most_a, max(skin / 2, skin - most_b))
    off_b = min(most_b, skin - off_a)
    return _cross(a, b, off_a, off_b, NOISE) or _reaches_into(a, b, off_a, off_b) or _reaches_into(b, a, off_b, off_a)


def _pared(facets: Floats, skin: float) -> Floats:
    return facets - triangles.normalised(triangles.area_normals(facets))[:, None] * skin if skin else facets


def _cross(a: Piece, b: Piece, off_a: float, off_b: float, depth: float, batches: int | None = None) -> bool:
    reach = off_a + off_b - depth + 2 * NOISE
    (from_a, boxes_a), (from_b, boxes_b) = a.facets_near(b.bounds, reach), b.facets_near(a.bounds, reach)
    near = boxtree.pairs(boxes_a, boxes_b, separations, lambda: reach)
    return any(
        triangles.any_crossing(_pared(a.facets(from_a[i]), off_a), _pared(b.facets(from_b[j]), off_b), depth)
        for i, j in islice(near, batches)
    )


def _probes(piece: Piece, among: Indices, skin: float) -> Floats:
    """Points just under the surface, spread over these triangles."""
    chosen = among[:: -(-len(among) // _PROBES)]
    centres: Floats = _pared(piece.facets(chosen), skin).mean(axis=1)
    return centres


def _reaches_into(a: Piece, b: Piece, off_a: float, off_b: float) -> bool:
    """Whether one of a few points of `a` lies in the body of `b`. Where no surfaces cross, that settles it."""
    if separation(a.bounds, b.bounds) >= 0:
        return False
    (near, boxes), outer = a.facets_near(b.bounds, PENETRATION), np.array(b.bounds)[:, None]
    within = near[((boxes[:3] >= outer[:3] - PENETRATION) & (boxes[3:] <= outer[3:] + PENETRATION)).all(0)]
    return bool(len(within) and _inside(b, _probes(a, within, off_a), off_b).any())


def contains(outer: Piece, inner: Piece) -> bool:
    """Whether `inner`, whose bounds lie within those of `outer`, is wholly in its body."""
    probes = _probes(inner, np.arange(inner.facet_boxes().shape[1]), min(PENETRATION, inner.thickness / 4))
    return not _cross(inner, outer, 0.0, 0.0, _HAIR) and bool(_inside(outer, probes, 0.0).all())


def _inside(piece: Piece, points: Floats, skin: float) -> Indices:
    """1 for each point from which all six ways out leave through the back of the surface.

    A model with small holes thus has an inside, and a box without a lid has none.
    """
    inside = np.ones(points.shape[1], np.intp)
    for axis in (1, 0, 2):
        sight = np.array(_SIGHTS[axis])[:, None]
        length = piece.bounds[axis + 3] - piece.bounds[axis] + PENETRATION
        alive = np.flatnonzero(inside)
        if not len(alive):
            break
        lines = np.concatenate([points[:, alive] - sight * length, points[:, alive] + sight * length])
        ahead, behind = np.zeros((2, len(inside)))
        (x0, y0, z0), (x1, y1, z1) = lines[:3].min(axis=1), lines[3:].max(axis=1)
        near, boxes = piece.facets_near((x0, y0, z0, x1, y1, z1), NOISE)
        for i, j in boxtree.pairs(lines, boxes, separations, lambda: NOISE):
            along, side = triangles.line_hits(points[:, alive[i]], sight, piece.facets(near[j]))
            np.add.at(ahead, alive[i], side * (np.isfinite(along) & (along > skin + NOISE)))
            np.add.at(behind, alive[i], -side * (along < -skin - NOISE))
        inside &= (ahead > 0) & (behind > 0)
    return inside


def travel(a: Piece, b: Piece, direction: Vec3, limit: float, slack: float) -> float:
    """How far `a` can move along a unit `direction` before it meets `b`, or `limit`. As low as `-slack`."""
    axis = max(range(3), key=lambda index: abs(direction[index]))
    if abs(direction[axis]) < 1 - 1e-14:
        side = transform.unit(transform.cross(direction, (0.0, 1.0, 0.0) if axis != 1 else (1.0, 0.0, 0.0)))
        turn = (*direction, 0.0, *side, 0.0, *transform.cross(direction, side), 0.0)
        return travel(a.transformed(turn), b.transformed(turn), (1.0, 0.0, 0.0), limit, slack)
    others = [index for index in range(3) if index != axis]
    heading = np.array(direction)

    def earliest(moving: Floats, fixed: Floats) -> Floats:
        first, last = fixed[axis] - moving[axis + 3], fixed[axis + 3] - moving[axis]
        if direction[axis] < 0:
            first, last = -last, -first
        in_line = (axis_gaps(moving, fixed)[others].max(axis=0) < -_GRAZE / 2) & (last >= -NOISE)
        return np.where(in_line, np.maximum(first, -slack), np.inf)

    def in_line_with(piece: Piece, box: Bounds) -> tuple[Indices, Floats]:
        ends = list(box)
        ends[axis::3] = (-math.inf, math.inf)
        x0, y0, z0, x1, y1, z1 = ends
        return _within_reach(piece, (x0, y0, z0, x1, y1, z1), 0.0)

    (from_a, boxes_a), (from_b, boxes_b) = in_line_with(a, b.bounds), in_line_with(b, a.bounds)

    def exact(i: Indices, j: Indices) -> Floats:
        fixed = b.facets(from_b[j])
        enter, leave = triangles.meeting_times(a.facets(from_a[i]), fixed, heading, _GRAZE)
        # A face that is touched for just an instant stops the move only if it is turned against it.
        opposed = triangles.dots(triangles.area_normals(fixed), heading) < 0
        return np.where((enter >= -slack) & (leave > np.where(opposed, -NOISE, _GRAZE)), enter, np.inf)

    return boxtree.least(boxes_a, boxes_b, earliest, exact, limit, -math.inf)


def ray_hit(piece: Piece, origin: Vec3, direction: Vec3) -> tuple[float, Vec3] | None:
    """The distance to the first triangle on a ray, and its normal on the ray's side."""
    x0, y0, z0 = (start if way >= 0 else -math.inf for start, way in zip(origin, direction, strict=True))
    x1, y1, z1 = (start if way <= 0 else math.inf for start, way in zip(origin, direction, strict=True))
    ahead, boxes = _within_reach(piece, (x0, y0, z0, x1, y1, z1), _HAIR)
    facets = piece.facets(ahead[np.isfinite(ray_entries(boxes, origin, direction))])
    along, side = triangles.line_hits(np.array(origin)[:, None], np.array(direction), facets)
    along[along < np.where(side > 0, NOISE, -NOISE)] = np.inf  # A ray may start on a surface and leave it.
    if not np.isfinite(along).any():
        return None
    first = along.argmin()
    x, y, z = (triangles.normalised(triangles.area_normals(facets))[:, first] * -side[first]).tolist()
    return max(float(along[first]), 0.0), (x, y, z)
