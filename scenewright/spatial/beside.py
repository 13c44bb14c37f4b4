"""The relations that keep a gap to the target: its four sides, above it, and around it."""

import math

from scenewright.core.errors import SceneError
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.convex import scaled
from scenewright.geometry.transform import ZERO, Vec3, add, dot, subtract
from scenewright.spatial import bodies
from scenewright.spatial.heading import UP, Heading
from scenewright.spatial.move import ALIGNMENTS, Move
from scenewright.spatial.walls import facing_of

SIDES: dict[str, Vec3] = {
    "left_of": (-1.0, 0.0, 0.0),
    "right_of": (1.0, 0.0, 0.0),
    "in_front_of": (0.0, 0.0, 1.0),
    "behind": (0.0, 0.0, -1.0),
}

_GAP_AROUND = 0.05
_HIGHEST_DROP = 0.1
_FAN = [(math.sin(math.radians(angle)), 0.0, math.cos(math.radians(angle))) for angle in range(0, 360, 5)]
_ADVICE = "Make room, or change gap, align or offset."


def beside(move: Move, neighbour: Assembly) -> Vec3:
    """`neighbour` is the target, or the one before it where several are set in a row."""
    side = SIDES[move.wish.relation]
    if move.wish.align and side[ALIGNMENTS[move.wish.align][0]]:
        choices = "front, back" if side[0] else "left, right"
        raise SceneError(f"align runs along the target's side: with {move.wish.relation} it is {choices} or center.")
    outward = move.axes.to_world(side)
    floor = move.standing_height(move.target)
    x, z = move.lined_up(move.axes.box(move.target_shape))
    offset = move.to(x, floor, z)
    offset = _out_of_walls(move, at_gap(move, offset, neighbour, outward), outward)
    offset = add(offset, scaled(outward, dot(side, move.wish.offset)))
    return _standing(move, offset, floor)


def above(move: Move, neighbour: Assembly) -> Vec3:
    x, z = move.lined_up(move.axes.box(move.target_shape))
    offset = _out_of_walls(move, at_gap(move, move.to(x, 0.0, z), neighbour, UP), UP)
    if not move.fits(offset):
        raise move.no_room(_ADVICE)
    return offset


def at_gap(move: Move, offset: Vec3, neighbour: Assembly, outward: Vec3) -> Vec3:
    """Shift an offset along `outward` until the real surfaces are `gap` apart.

    Where that would take it half way under or into the neighbour, as a stool passes under a table, it stops at the
    neighbour's outline instead.
    """
    outline = add(offset, scaled(outward, move.own.moved(offset).clearance(neighbour, outward) + move.gap))
    shape, inward = move.own.moved(outline), scaled(outward, -1)
    if shape.is_within(move.gap + 1e-7, neighbour):
        return outline
    low, high = shape.span(outward)
    limit = 1e9 if neighbour.is_convex else move.gap + (high - low) / 2
    far, near = 0.0, shape.travel(neighbour, inward, limit)
    if near >= limit and not shape.moved(scaled(inward, limit)).is_within(move.gap, neighbour):
        return outline
    while move.gap and near - far > 1e-6:
        middle = (far + near) / 2
        far, near = (
            (far, middle) if shape.moved(scaled(inward, middle)).is_within(move.gap, neighbour) else (middle, near)
        )
    return add(outline, scaled(inward, near))


def _out_of_walls(move: Move, offset: Vec3, outward: Vec3) -> Vec3:
    """A deep thing centred beside or above a shallow one at a wall would reach into the wall, so it comes forward."""
    wall = (
        None
        if move.wish.align not in (None, "keep")
        else move.rest.obstacle(shape := move.whole.moved(offset), solid_only=True)
    )
    if wall is None or bodies.WALL not in move.store.nodes[wall].tags:
        return offset
    face = move.room.face_of(wall, centre(move.target_shape.bounds)[::2]) if move.room else None
    into_room = facing_of(move.store, face).front if face else Heading.of(move.store, wall).front
    if abs(dot(into_room, outward)) > 0.01:
        return offset
    forward = scaled(into_room, shape.clearance(move.rest.index.shape(wall), into_room))
    return move.instead_of(offset, add(offset, forward))


def _standing(move: Move, offset: Vec3, floor: float) -> Vec3:
    found = move.settled(offset)
    if found is None:
        raise move.no_room(_ADVICE)
    if move.own.bounds[1] + found[1] < floor - _HIGHEST_DROP or not move.would_stay(found):
        move.in_the_way.clear()
        raise move.refusal("it would fall off what the target stands on", "Choose another side, or a smaller gap.")
    return found


def around(move: Move, place: int, count: int) -> Vec3:
    """At the `place`-th of `count` equal angles, just outside the target's outline."""
    target = move.target_shape
    outer = move.axes.box(target)
    width, _, depth = extent(outer)
    middle = move.axes.to_world(centre(outer))
    target = target.moved(scaled(middle, -1))
    in_rows = move.wish.align is not None  # Square to its sides, with one at the head of a long table.
    angle = 2 * math.pi * place / count + math.radians(move.wish.turn + (90 if in_rows and width > depth else 0))
    x, z = round(math.sin(angle), 12), round(math.cos(angle), 12)
    outward = move.axes.to_world((x, 0.0, z))
    seat_depth = extent(move.heading.box(move.own))[2]
    along_side = abs(x) * (depth + seat_depth) < abs(z) * (width + seat_depth)
    square = (0.0, 0.0, math.copysign(1, z)) if along_side else (math.copysign(1, x), 0.0, 0.0)
    move.face(scaled(move.axes.to_world(square) if in_rows else outward, -1))

    heading = move.heading
    seat = heading.box(move.own)
    to_origin = subtract(ZERO, heading.to_world((centre(seat)[0], seat[1], centre(seat)[2])))
    centred = move.own.moved(to_origin)
    gap = _GAP_AROUND if move.wish.gap is None else move.gap
    # Far enough out for all to stand side by side.
    radius = extent(seat)[0] / 2 / math.tan(math.pi / count) + seat_depth / 2 if count > 2 and not in_rows else 0.0
    if (straight := centred.clearance(target, outward) + gap) > radius:
        normals = (normal for normal in map(move.axes.to_world, _FAN) if dot(normal, outward) > 0.05)
        slanted = ((centred.clearance(target, normal) + gap) / dot(normal, outward) for normal in normals)
        radius = max(radius, min(straight, *slanted))
    floor = move.standing_height(move.target)
    shift = move.axes.to_world(move.wish.offset)
    spot = (middle[0] + outward[0] * radius + shift[0], floor, middle[2] + outward[2] * radius + shift[2])
    return _standing(move, add(to_origin, spot), floor)
