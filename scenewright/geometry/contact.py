"""Contact between two pieces, each question answered by the cheapest method that is exact for them.

Boxes along the axes need only their bounds, and so does anything over the face of a box. Other convex primitives
are taken as their true curves, and the rest as triangles.
"""

import math
from functools import lru_cache

from scenewright.geometry import convex, faceted, transform
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.boxes import between_heights, box_distance, covers, separation
from scenewright.geometry.deck import lies_over_deck, stands_on_a_level
from scenewright.geometry.piece import Piece
from scenewright.geometry.primitives import CURVED
from scenewright.geometry.tolerances import NOISE, PENETRATION
from scenewright.geometry.transform import Vec3, dot, subtract


def distance(a: Piece, b: Piece, limit: float = math.inf, enough: float = 0.0) -> float:
    """The gap between them, 0 if they meet. Over `limit` or under `enough`, it is only right about that."""
    if a.fills_bounds and b.fills_bounds:
        return box_distance(a.bounds, b.bounds)
    if (gap := _gap_over_a_face(a, b)) is not None:
        return max(gap, 0.0)
    if a.is_convex and b.is_convex:
        return math.hypot(*convex.nearest_point(convex.difference(a.farthest, b.farthest), _between(a, b)))
    return _faceted_distance(*_from_origin(a, b), limit, enough)


def overlaps(a: Piece, b: Piece, tolerance: float = PENETRATION) -> bool:
    deep = tolerance + NOISE
    if separation(a.bounds, b.bounds) >= -deep:
        return False
    if _is_beside_in_plan(a, b) or _is_beside_in_plan(b, a):
        return False
    known = depth(a, b, deep)
    return _faceted_overlap(*_from_origin(a, b), tolerance) if known is None else known > deep


def _is_beside_in_plan(piece: Piece, large: Piece) -> bool:
    """Whether no triangle of a large mesh is over or under the piece. A road's box holds much that is far from it."""
    return large.is_large and not len(large.facets_near(between_heights(piece.bounds, -math.inf, math.inf), 0.0)[0])


def _from_origin(a: Piece, b: Piece) -> tuple[Piece, Piece]:
    """The pair with `b` at the origin. Copies laid out in a grid then ask one question, which is answered once."""

    def rounded(piece: Piece) -> Piece:
        moved = piece.moved(convex.scaled(transform.origin(b.matrix), -1))
        matrix = tuple(round(value, 10) if place % 4 == 3 else value for place, value in enumerate(moved.matrix))
        x0, y0, z0, x1, y1, z1 = (round(value, 10) for value in moved.bounds)
        return moved._replace(matrix=matrix, bounds=(x0, y0, z0, x1, y1, z1))

    return rounded(a), rounded(b)


_faceted_distance = lru_cache(maxsize=1024)(faceted.distance)
_faceted_travel = lru_cache(maxsize=256)(faceted.travel)
_faceted_overlap = lru_cache(maxsize=1024)(faceted.penetrates)


def depth(a: Piece, b: Piece, threshold: float | None = None) -> float | None:
    """The shortest move that parts them, or None where only a search can tell."""
    if a.fills_bounds and b.fills_bounds:
        return -separation(a.bounds, b.bounds)
    if (gap := _gap_over_a_face(a, b)) is not None:
        return -gap
    if not (a.is_convex and b.is_convex):
        return None
    if (gap := _gap_to_a_ball(a, b)) is not None:
        return -gap
    guesses = faceted.likely_directions(a, b)
    if any(outward := _between(b, a)):
        guesses.append(transform.unit(outward))
    return convex.depth(convex.difference(a.farthest, b.farthest), guesses, threshold)


def _between(a: Piece, b: Piece) -> Vec3:
    return subtract(centre(b.bounds), centre(a.bounds))


def _gap_to_a_ball(a: Piece, b: Piece) -> float | None:
    """The gap, negative if sunk in, from a true sphere to a convex piece that its centre is not in."""
    for ball, other in ((a, b), (b, a)):
        if ball.kind == "sphere" and (radius := _radius(ball)):
            if other.kind == "sphere" and (other_radius := _radius(other)):
                return math.hypot(*_between(a, b)) - radius - other_radius
            to_centre = math.hypot(*convex.nearest_point(other.farthest, centre(other.bounds), centre(ball.bounds)))
            return to_centre - radius if to_centre > 1e-6 else None
    return None


def _radius(sphere: Piece) -> float | None:
    lengths = transform.axis_lengths(sphere.matrix)
    is_round = max(lengths) - min(lengths) <= NOISE and not transform.is_sheared(sphere.matrix)
    return lengths[0] / 2 if is_round else None


def _gap_over_a_face(a: Piece, b: Piece) -> float | None:
    """The gap, negative if sunk in, where one lies wholly over a face of a box or over any flat top."""
    for box, other in ((a, b), (b, a)):
        if not box.is_box:
            continue
        if box.fills_bounds:
            spans = [(box.bounds[axis::3], other.bounds[axis::3]) for axis in range(3)]
        elif not transform.is_sheared(box.matrix):
            spans = [(box.span(axis), other.span(axis)) for axis in map(transform.unit, transform.axes(box.matrix))]
        else:
            continue
        gaps = [max(low - end, start - high) for (low, high), (start, end) in spans]
        face = gaps.index(max(gaps))
        low, high = spans.pop(face)[0]
        within = all(low - NOISE <= start and end <= high + NOISE for (low, high), (start, end) in spans)
        if within and (other.is_convex or -gaps[face] <= high - low):
            return gaps[face]
    lower, upper = (a, b) if a.bounds[4] < b.bounds[4] else (b, a)
    gap = upper.bounds[1] - lower.bounds[4]
    if gap >= -PENETRATION and covers(lower.bounds, upper.bounds) and lies_over_deck(lower, upper.bounds):
        return gap
    is_held = any(
        covers(outer.bounds, inner.bounds) and stands_on_a_level(outer, inner.bounds)
        for outer, inner in ((a, b), (b, a))
    )
    return 0.0 if is_held else None


def travel(a: Piece, b: Piece, direction: Vec3, limit: float, tolerance: float = PENETRATION) -> float:
    """How far `a` can move along a unit `direction` before `b` stops it, or `limit`. Sliding past does not stop it."""
    slack = 2 * tolerance  # A move backs out of a piece that it starts this little way into.
    graze = tolerance / 4
    if a.fills_bounds and b.fills_bounds and direction.count(0.0) == 2:
        axis = next(index for index in range(3) if direction[index])
        for index in range(3):
            shared = min(a.bounds[index + 3] - b.bounds[index], b.bounds[index + 3] - a.bounds[index])
            if index != axis and shared <= min(graze, extent(a.bounds)[index] / 4, extent(b.bounds)[index] / 4):
                return limit
        reach = b.bounds[axis] - a.bounds[axis + 3] if direction[axis] > 0 else a.bounds[axis] - b.bounds[axis + 3]
    elif a.is_convex and b.is_convex:
        hit = convex.first_hit(
            convex.difference(_shrunk(a, graze).farthest, _shrunk(b, graze).farthest), _between(a, b), direction
        )
        if hit is None:
            return limit
        normal = hit[1]
        reach = (b.span(normal)[1] - a.span(normal)[0]) / dot(normal, direction)
        if reach < -slack <= hit[0]:  # So glancing a contact that it only counts once the shrunk shapes make it.
            reach = hit[0]
    else:
        return _faceted_travel(*_from_origin(a, b), direction, limit, slack)
    return min(reach, limit) if reach >= -slack else limit


def _shrunk(piece: Piece, graze: float) -> Piece:
    x, y, z = (max(0.5, 1 - graze / length) for length in transform.axis_lengths(piece.matrix))
    return piece._replace(matrix=transform.stretched(piece.matrix, (x, y, z)))


def ray_hit(piece: Piece, origin: Vec3, direction: Vec3) -> tuple[float, Vec3] | None:
    """The distance along a ray to the piece's surface, and the normal there on the ray's side."""
    if piece.kind not in CURVED or not piece.is_convex:
        return faceted.ray_hit(piece, origin, direction)
    seen = piece.moved(convex.scaled(origin, -1))
    entry = convex.first_hit(seen.farthest, centre(seen.bounds), direction)
    if entry is None or entry[0] >= -NOISE:
        return entry
    leaving = convex.first_hit(seen.farthest, centre(seen.bounds), convex.scaled(direction, -1))
    return (-leaving[0], convex.scaled(leaving[1], -1)) if leaving and leaving[0] < -1e-6 else None
