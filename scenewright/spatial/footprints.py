"""The search for a free place on a surface, for the relations that set an object down."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.boxes import Floats, Mask, between_heights
from scenewright.geometry.tolerances import CONTACT, PENETRATION, fineness
from scenewright.geometry.transform import Vec3
from scenewright.spatial import spots
from scenewright.spatial.move import Move
from scenewright.spatial.packing import Packing

_DEEPEST_SHELF = 0.6


def first_spot(
    move: Move,
    region: Bounds,
    carriers: set[int],
    attempt: Callable[[float, float], Vec3 | None],
    allowed: Callable[[Floats], Mask] | None = None,
    wanted: spots.Spot | None = None,
) -> Vec3 | None:
    """The first spot that works, from the wanted one outward. The region's heights are those that it may stand at."""
    width, height, depth = extent(move.box)
    wanted = wanted or move.lined_up(region)
    margin = PENETRATION * fineness(move.own.bounds)
    space = between_heights(region, region[1] + margin, max(region[4] + height - margin, region[1] + margin))
    search = spots.Search(
        wanted,
        space,
        (width / 2, depth / 2),
        lambda window: move.taken(window, region, region[4], carriers),
        _within_room(move, allowed),
    )
    as_asked = holds(region, wanted) and (any(move.wish.offset) or allowed is None or allowed(np.array([wanted]))[0])
    as_asked = as_asked and (search.allowed is allowed or _fits_the_outline(move, wanted))
    packing = move.once((region[::2], region[4], wanted), lambda: Packing(move.gap, _across_shelf(region)))
    first = [wanted] if as_asked and not move.gap else []
    places = chain(first, packing.spots(search), _in_a_row(search), spots.candidates(search))
    found = move.first_that_works(packing, search, places, attempt)
    return found and move.instead_of(move.to(wanted[0], move.own.bounds[1] + found[1], wanted[1]), found)


def _in_a_row(search: spots.Search) -> Iterator[spots.Spot]:
    """On a shelf, the row through the wanted spot is filled before anything stands in front of it."""
    region, axis = list(search.region), _across_shelf(search.region)
    if axis is not None:
        low, high, half = region[2 * axis], region[2 * axis + 3], search.half[axis]
        if 2 * half < high - low:
            middle = min(max(search.wanted[axis], low + half), high - half)
            region[2 * axis], region[2 * axis + 3] = middle - half, middle + half
            x0, y0, z0, x1, y1, z1 = region
            yield from spots.free(search._replace(region=(x0, y0, z0, x1, y1, z1)))


def _across_shelf(region: Bounds) -> int | None:
    width, _, depth = extent(region)
    return 1 if is_shelf(width, depth) else 0 if is_shelf(depth, width) else None


def _within_room(move: Move, allowed: Callable[[Floats], Mask] | None) -> Callable[[Floats], Mask] | None:
    if not room_box(move):
        return allowed

    def within(centres: Floats) -> Mask:
        inside = np.array([_fits_the_outline(move, spot) for spot in centres.tolist()])
        return inside if allowed is None else inside & allowed(centres)

    return within


def _fits_the_outline(move: Move, spot: spots.Spot) -> bool:
    """Walls keep it in most of the way, but a room may be open to the next."""
    width, _, depth = extent(move.box)
    corners = ((spot[0] + u * width, 0.0, spot[1] + v * depth) for u in (-0.5, 0.5) for v in (-0.5, 0.5))
    return move.room is None or all(move.room.holds(move.axes.to_world(corner)[::2], CONTACT) for corner in corners)


def is_shelf(length: float, depth: float) -> bool:
    return depth <= _DEEPEST_SHELF and length >= 2 * depth


def room_box(move: Move) -> Bounds | None:
    """Around the outline, if the target is a room or its floor."""
    room = move.room
    if room is None or move.target not in (room.id, room.floor):
        return None
    xs, _, zs = zip(*(move.axes.from_world((x, 0.0, z)) for x, z in room.outline), strict=True)
    return (min(xs), room.floor_height, min(zs), max(xs), room.ceiling_height, max(zs))


def holds(region: Bounds, spot: spots.Spot) -> bool:
    return region[0] <= spot[0] <= region[3] and region[2] <= spot[1] <= region[5]
