"""The relation that drops an object onto whatever is below."""

import math

from scenewright.geometry import transform
from scenewright.geometry.bounds import Bounds, centre
from scenewright.geometry.transform import Vec3, add
from scenewright.spatial import bodies, roles
from scenewright.spatial.heading import UP
from scenewright.spatial.lengths import length_text
from scenewright.spatial.move import Move
from scenewright.spatial.onto_terrain import down_to_terrain
from scenewright.spatial.slides import slide_to_rest
from scenewright.spatial.survey import Survey

_MOST_CLIMBED = 200


def ground(move: Move) -> Vec3:
    x, _, z = move.axes.to_world(move.wish.offset)
    if found := down_to_terrain(move, (x, 0.0, z)):
        return found
    box = move.whole.bounds
    in_a_cellar = box[4] <= 0 and move.dropped((x, 0.0, z))[1] is not None
    start = (x, 0.0 if in_a_cellar else max(-box[1], 0.0), z)
    if bodies.RUG in move.store.nodes[move.id].tags and (laid := _laid(move, x, z)):
        return laid
    stacks = move.once("stacks", dict[Bounds, float])  # Copies in one place need not each climb from the bottom.
    rise = stacks.get(box, 0.0)
    rise += move.rest.way_clear(move.whole.moved(add(start, (0.0, rise, 0.0))), UP, _MOST_CLIMBED, solid_only=True)
    if rise and roles.is_flat(move.store.nodes[move.id], box) and (laid := _laid(move, x, z)):
        return laid
    if rise == math.inf:
        move.fits(start)
        raise move.no_room("Move it out of the pile first.")
    stacks[box] = rise
    landed = move.dropped(add(start, (0.0, rise, 0.0)))[0]
    if not bodies.is_solid(move.store.nodes[move.id]):
        return landed
    survey, own = Survey(move.store), move.own.moved(landed)
    slide = slide_to_rest(survey, move.rest, own, move.whole.moved(landed)) or transform.ZERO
    move.room = move.rooms.at(centre(own.bounds))
    if any(slide) and move.stays_in_room(add(landed, slide)):
        return move.instead_of(landed, add(landed, slide), why="so as not to topple")
    if move.rest.seat(own) is None and (hollow := survey.hollow_under(move.rest, own)) and hollow.share:
        move.note = (
            f"stands on a slope: {hollow.share:.0%} of its underside is off the ground, "
            f"by up to {length_text(hollow.height, 2)}"
        )
    return landed


def _laid(move: Move, x: float, z: float) -> Vec3 | None:
    """A rug goes to the floor, under whatever stands there."""
    box = move.whole.moved((x, 0.0, z)).bounds
    offset = (x, move.rest.floor_below(box) - box[1], z)
    return move.on_rugs(offset) or (offset if move.fits(offset) else None)
