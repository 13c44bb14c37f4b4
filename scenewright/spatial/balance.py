"""Whether something that rests on others would stay there."""

from collections.abc import Sequence

import numpy as np

from scenewright.geometry import faceted, transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.boxes import Floats, covers
from scenewright.geometry.deck import lies_over_deck, stands_on_a_level
from scenewright.geometry.piece import Piece
from scenewright.geometry.polygon import hull_holds
from scenewright.geometry.primitives import TAPERING
from scenewright.geometry.tolerances import CONTACT, NOISE, PENETRATION, TOUCHING
from scenewright.spatial.heading import DOWN

# Lifted by this much, a thing is clear of any slope up to 65°, and still touches what is beside or above it.
_LIFT = 2.4 * CONTACT
_SAMPLED_TRIANGLES = 400


def rests_on(shape: Assembly, support: Assembly) -> bool:
    if abs(shape.bounds[1] - support.bounds[1]) <= shape.penetration(support) and shape.overlaps(support):
        return False  # Put down in the same place, which is far quicker to tell.
    return shape.travel(support, DOWN, 2 * _LIFT) <= _LIFT and shape.touches(support)


def touches_only_from_above(shape: Assembly, support: Assembly) -> bool:
    """For two that touch: whether lifting the first parts them."""
    return not shape.moved((0.0, _LIFT * shape.contact_gap(support) / CONTACT, 0.0)).touches(support)


def _is_upright(piece: Piece) -> bool:
    """Whether one of its own axes is vertical, and the other two are level."""
    x, y, z = sorted(map(abs, piece.matrix[4:7]))
    return x + y <= z * NOISE


def plainly_sits_on(shape: Assembly, support: Assembly) -> bool:
    """A quick test for the commonest case: something upright, well within a flat top."""
    carried = shape
    if shape.is_convex:
        if not _is_upright(shape.pieces[0]) or shape.pieces[0].kind in TAPERING:
            return False
        carried = Assembly([Piece.point(centre(shape.bounds))])
    bottom = shape.bounds[1]
    low, high = -shape.penetration(support), shape.contact_gap(support)
    if any(low <= bottom - top.bounds[4] <= high and _is_over(carried, top) for top in support.pieces):
        return True
    return _stands_within(shape, support)


def is_flush_on(shape: Assembly, seat: Assembly) -> bool:
    """For one that plainly sits on the other: whether there is no gap at all."""
    return any(abs(shape.bounds[1] - top.bounds[4]) <= NOISE for top in seat.pieces) or _stands_within(shape, seat)


def _stands_within(shape: Assembly, support: Assembly) -> bool:
    return any(
        covers(piece.bounds, shape.bounds) and stands_on_a_level(piece, shape.bounds) for piece in support.pieces
    )


def _is_over(shape: Assembly, top: Piece) -> bool:
    if top.fills_bounds:
        return covers(top.bounds, shape.bounds)
    if not (top.is_box and _is_upright(top)):
        return lies_over_deck(top, shape.bounds)
    level = [axis for axis in map(transform.unit, transform.axes(top.matrix)) if abs(axis[1]) < 0.5]
    spans = ((top.span(axis), shape.span(axis)) for axis in level)
    return all(low <= start and end <= high for (low, high), (start, end) in spans)


def has_level_footing(shape: Assembly, supports: Sequence[Assembly]) -> bool:
    """Whether there is a surface right under all four sides of it, which makes its place as good as the ground."""
    x, _, z = centre(shape.bounds)
    width, _, depth = extent(shape.bounds)
    start = shape.bounds[1] + CONTACT
    return all(
        any(
            (hit := support.ray_hit((x + u * width, start, z + v * depth), DOWN)) and hit[0] <= 2 * TOUCHING
            for support in supports
        )
        for u, v in ((0.45, 0), (-0.45, 0), (0, 0.45), (0, -0.45))
    )


def footing(shape: Assembly, supports: Sequence[Assembly], reach: float, most: int | None = None) -> Floats:
    """The [x, z] points at which the supports come within `reach` of it."""
    points = [np.empty((3, 0))]
    for support in {support.bounds: support for support in supports}.values():  # Copies in one spot count once.
        points += [faceted.points_near(a, b, reach, most) for a, b in shape.pairs(support, lambda: reach)]
    return np.concatenate(points, axis=1)[::2].T


def is_centred(shape: Assembly, supports: Sequence[Assembly], reach: float) -> bool:
    """Whether its centre lies over the area that those points span."""
    x, _, z = centre(shape.bounds)
    for most in (_SAMPLED_TRIANGLES, None):
        points = footing(shape, supports, reach, most)
        if len(points) and hull_holds(points, (x, z), min(PENETRATION, min(extent(shape.bounds)[::2]) / 20)):
            return True
    return not len(points)  # A large curve can touch where its facets do not, and then there is no telling.
