"""Pieces that move as one, such as a table's top and legs."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from scenewright.geometry import boxtree, contact, faceted
from scenewright.geometry.bounds import Bounds, centre, union
from scenewright.geometry.boxes import Floats, as_table, box_distance, box_distances, encloses, ray_entries, separation
from scenewright.geometry.convex import scaled
from scenewright.geometry.piece import Piece
from scenewright.geometry.tolerances import CONTACT, NOISE, PENETRATION, fineness
from scenewright.geometry.transform import Matrix, Vec3, origin, subtract, unit

_FEW_PAIRS = 48
_FAR = 1e9
_ESCAPE_SHARES = (1 / 32, 1 / 8, 1 / 4, 1 / 2, 3 / 4)
_FEW_ESCAPE_SHARES = (1 / 16,)
_FEW_PIECES = 60
_DENSE = 4_000  # triangles
_VERY_DENSE = 20_000
_MOST_SEARCHES = 4


class Assembly:
    """At least one piece. The pieces may overlap one another."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        bounds = pieces[0].bounds if len(pieces) == 1 else union(piece.bounds for piece in pieces)
        assert bounds is not None
        self.bounds: Bounds = bounds

    @cached_property
    def table(self) -> Floats:
        return as_table([piece.bounds for piece in self.pieces])

    @property
    def is_convex(self) -> bool:
        """Whether it is a single convex primitive."""
        return len(self.pieces) == 1 and self.pieces[0].is_convex

    @property
    def fills_bounds(self) -> bool:
        return len(self.pieces) == 1 and self.pieces[0].fills_bounds

    def penetration(self, other: "Assembly") -> float:
        """How far these two may pass into each other without overlapping."""
        return PENETRATION * min(fineness(self.bounds), fineness(other.bounds))

    def contact_gap(self, other: "Assembly") -> float:
        """The widest gap at which these two touch."""
        return CONTACT * min(fineness(self.bounds), fineness(other.bounds)) + NOISE

    def moved(self, offset: Vec3) -> "Assembly":
        return Assembly([piece.moved(offset) for piece in self.pieces])

    def transformed(self, m: Matrix) -> "Assembly":
        return Assembly([piece.transformed(m) for piece in self.pieces])

    def span(self, direction: Vec3) -> tuple[float, float]:
        """The least and greatest product of a unit `direction` with one of its points."""
        if direction.count(0.0) == 2:
            axis = 0 if direction[0] else 1 if direction[1] else 2
            low, high = self.bounds[axis::3]
            return (low, high) if direction[axis] > 0 else (-high, -low)
        lows, highs = zip(*(piece.span(direction) for piece in self.pieces), strict=True)
        return min(lows), max(highs)

    def pairs(self, other: "Assembly", reach: Callable[[], float]) -> Iterator[tuple[Piece, Piece]]:
        """Pairs of pieces whose bounds are closer than `reach()`, near ones early."""
        own, others = self.pieces, other.pieces
        if len(own) * len(others) > _FEW_PAIRS and len(own) + len(others) <= _FEW_PIECES:
            limit = reach()  # Two pieces of furniture mostly meet with a few parts, which need no arrays.
            own = [a for a in own if box_distance(a.bounds, other.bounds) < limit]
            others = [b for b in others if box_distance(self.bounds, b.bounds) < limit] if own else []
        if len(own) * len(others) <= _FEW_PAIRS:
            batches: Iterator[list[tuple[Piece, Piece]]] = iter([[(a, b) for a in own for b in others]])
        else:
            batches = (
                [(self.pieces[a], other.pieces[b]) for a, b in zip(i.tolist(), j.tolist(), strict=True)]
                for i, j in boxtree.pairs(self.table, other.table, box_distances, reach)
            )
        for batch in batches:
            for gap, index in sorted((box_distance(a.bounds, b.bounds), index) for index, (a, b) in enumerate(batch)):
                if gap >= reach():
                    break
                yield batch[index]

    def distance(self, other: "Assembly", limit: float = math.inf, enough: float = 0.0) -> float:
        """The gap between them, or `limit` if it is more. The search ends on finding `enough` or less."""
        best = limit

        def reach() -> float:
            return best

        for a, b in self.pairs(other, reach):
            best = min(best, contact.distance(a, b, best, enough))
            if best <= enough:
                break
        return best

    def is_within(self, reach: float, other: "Assembly") -> bool:
        return self.distance(other, reach + 1e-6, reach) <= reach

    def touches(self, other: "Assembly") -> bool:
        return self.is_within(self.contact_gap(other), other)

    def _meeting(self, other: "Assembly") -> Iterator[tuple[Piece, Piece]]:
        if separation(self.bounds, other.bounds) < -self.penetration(other) - NOISE:
            yield from self.pairs(other, lambda: NOISE)

    def overlaps(self, other: "Assembly") -> bool:
        if separation(self.bounds, other.bounds) >= -NOISE:
            return False
        tolerance = self.penetration(other)
        if len(self.pieces) == len(other.pieces) == 1:
            return contact.overlaps(self.pieces[0], other.pieces[0], tolerance)
        return any(contact.overlaps(a, b, tolerance) for a, b in self._meeting(other))

    def is_plainly_beside(self, other: "Assembly") -> bool:
        """A quick test for two round meshes whose boxes meet at a corner: whether an upright plane parts them."""
        if self.pieces[0].is_convex or other.pieces[0].is_convex:
            return False
        x, _, z = subtract(centre(other.bounds), centre(self.bounds))
        if not x or not z:
            return False
        way = unit((x, 0.0, z))
        return self.span(way)[1] <= other.span(way)[0]

    def contains(self, other: "Assembly") -> bool:
        return all(
            any(encloses(outer.bounds, inner.bounds, 1e-6) and faceted.contains(outer, inner) for outer in self.pieces)
            for inner in other.pieces
        )

    def depth(self, other: "Assembly") -> float:
        """How far the deepest pair of pieces must move to part, or 0 if none overlap."""
        deepest, searches, most_searches = 0.0, 0, 1 if is_tangle(self, other) else _MOST_SEARCHES
        for a, b in sorted(self._meeting(other), key=lambda pair: separation(pair[0].bounds, pair[1].bounds)):
            if -separation(a.bounds, b.bounds) <= deepest or searches == most_searches:
                break
            if contact.overlaps(a, b, self.penetration(other)):
                known = contact.depth(a, b)
                searches += known is None
                deepest = max(deepest, _searched_depth(a, b) if known is None else known)
        return deepest

    def travel(self, other: "Assembly", direction: Vec3, limit: float = _FAR) -> float:
        """How far this can move along a unit `direction` before `other` stops it, or `limit`."""
        tolerance = self.penetration(other)
        if len(self.pieces) == len(other.pieces) == 1:
            return contact.travel(self.pieces[0], other.pieces[0], direction, limit, tolerance)
        heading = np.array([value or 1e-100 for value in direction])

        def earliest(moving: Floats, fixed: Floats) -> Floats:
            first, last = ((fixed[:3] - moving[3:]).T / heading).T, ((fixed[3:] - moving[:3]).T / heading).T
            enter, leave = np.minimum(first, last).max(axis=0), np.maximum(first, last).min(axis=0)
            return np.where((enter <= leave + NOISE) & (leave >= -NOISE), enter, np.inf)

        def cutoff() -> float:
            return limit - 1e-10

        for i, j in boxtree.pairs(self.table, other.table, earliest, cutoff):
            starts = earliest(self.table[:, i], other.table[:, j])
            for start, a, b in sorted(zip(starts.tolist(), i.tolist(), j.tolist(), strict=True)):
                if start >= cutoff():
                    break
                limit = contact.travel(self.pieces[a], other.pieces[b], direction, limit, tolerance)
        return limit

    def clearance(self, other: "Assembly", direction: Vec3) -> float:
        """The move along a unit `direction` that takes this wholly past `other`."""
        return other.span(direction)[1] - self.span(direction)[0]

    def ray_hit(self, start: Vec3, direction: Vec3) -> tuple[float, Vec3] | None:
        """The distance along a ray to the first surface, and the normal there."""
        entries = ray_entries(self.table, start, direction)
        best = None
        for index in np.argsort(entries).tolist():
            if entries[index] >= (best[0] if best else math.inf):
                break
            hit = contact.ray_hit(self.pieces[index], start, direction)
            if hit and (best is None or hit[0] < best[0]):
                best = hit
        return best

    def escape(self, other: "Assembly", direction: Vec3, limit: float = math.inf) -> float:
        """A short move along a unit `direction` that ends an overlap, or infinity if none is found within `limit`.

        It tries longer and longer jumps, and from the first that is free comes back as far as it can.
        """
        past = self.clearance(other, direction)
        if self.fills_bounds and other.fills_bounds and direction.count(0.0) == 2:
            return past if past <= limit else math.inf
        longest = min(past, limit)
        shares = _FEW_ESCAPE_SHARES if is_tangle(self, other) else _ESCAPE_SHARES
        for share in (1,) if self.is_convex and other.is_convex else (*shares, 1):
            jump = longest * share
            there = self.moved(scaled(direction, jump))
            if jump == past or not there.overlaps(other):
                back = there.travel(other, scaled(direction, -1), jump)
                return jump - back if back < jump - self.penetration(other) / 2 else jump
        return math.inf


def is_tangle(a: Assembly, b: Assembly) -> bool:
    """Whether a fine search would be slow: a very dense mesh, two dense ones, or two put down at one point."""
    sizes = [sum(len(piece.shape().faces) for piece in side.pieces if not piece.is_convex) for side in (a, b)]
    return max(sizes) > _VERY_DENSE or min(sizes) > (
        0 if origin(a.pieces[0].matrix) == origin(b.pieces[0].matrix) else _DENSE
    )


def _searched_depth(a: Piece, b: Piece) -> float:
    moving, fixed = Assembly([a]), Assembly([b])
    directions = sorted(faceted.likely_directions(a, b), key=lambda way: moving.clearance(fixed, way))
    best = math.inf
    for direction in directions[:2] if is_tangle(moving, fixed) else directions:
        best = min(best, moving.escape(fixed, direction, best))
    return best
