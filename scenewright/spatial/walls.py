"""Which wall a placement means, and which side of it."""

from typing import NamedTuple

from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import grown
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import CONTACT
from scenewright.geometry.transform import dot
from scenewright.spatial import bodies, roles
from scenewright.spatial.heading import Heading
from scenewright.spatial.move import Move
from scenewright.spatial.rooms import SIDES, Face, Room

_SLAB = 4
"""A target this many times longer than thick is a wall, tagged or not."""

_NEAR_A_WALL = 0.3
_ROUNDING = 1e-5


class Backing(NamedTuple):
    """What an object is set against. Its axes' front points away from it."""

    id: int
    axes: Heading
    box: Bounds
    """In those axes. Of a room's wall, only the stretch that is in the room."""
    room: Room | None = None


def facing_of(store: Store, face: Face) -> Heading:
    """The axes of one who stands with their back to a face. The wall's own are more exact, where they agree."""
    inward = (face.inward[0], 0.0, face.inward[1])
    ways = Heading.of(store, face.wall).ways
    return Heading.facing(next((way for way in ways if dot(way, inward) > 1 - _ROUNDING**2), inward))


def backings(move: Move) -> list[Backing]:
    """What the target of `against` stands for: a room for its walls from the back one on, or the nearest first."""
    room = move.rooms.by_id.get(move.target)
    if room is None or bodies.WALL in move.store.nodes[move.target].tags:
        return [backing(move, move.target)]
    faces = sorted(room.faces, key=lambda face: (SIDES.index(room.side_of(face)), -round(face.length, 6)))
    if move.wish.align == "keep":
        faces.sort(key=lambda face: face.distance(move.start[::2]))
    return [_of_face(move, room, face) for face in faces]


def backing(move: Move, wall: int, fixture: Assembly | None = None) -> Backing:
    """The side of a wall in the room that was named, that the target is in, or that the object is in."""
    rooms = move.rooms.bounded_by(wall) if bodies.WALL in move.store.nodes[wall].tags else []
    if not rooms:
        return _of_slab(move, wall, fixture)
    here, front = move.rooms.around(move.id), Heading.of(move.store, wall).front
    near = centre(fixture.bounds)[::2] if fixture else move.start[::2]

    def preference(choice: tuple[Room, Face]) -> tuple[float, ...]:
        room, face = choice
        along, out = face.locate(near)
        is_nearby = fixture is not None or (room is here and move.wish.align == "keep")
        return (
            room.id != move.wish.room,
            room is not move.room,
            is_nearby and not 0 <= along <= face.length,
            room is not here,
            face.length < 2 * face.thickness,
            (fixture is not None or room is here) and out < -face.thickness,
            round(face.distance(near), 6) if fixture is not None and out > 0 else 0.0,
            -round(face.inward[0] * front[0] + face.inward[1] * front[2], 6),
            -round(face.length, 6),
        )

    choices = [(room, face) for room in rooms for face in room.faces if face.wall == wall]
    return _of_face(move, *min(choices, key=preference)) if choices else _of_slab(move, wall, fixture)


def _of_slab(move: Move, wall: int, fixture: Assembly | None) -> Backing:
    axes = _plain_side(move, wall, fixture)
    return Backing(wall, axes, axes.box(bodies.shape_of(move.store, wall)))


def _of_face(move: Move, room: Room, face: Face) -> Backing:
    def work_out() -> Backing:
        axes = facing_of(move.store, face)
        (left, _, z), (right, _, _) = (axes.from_world((x, 0.0, z)) for x, z in (face.start, face.end))
        whole = axes.box(bodies.shape_of(move.store, face.wall))
        z = whole[5] if abs(whole[5] - z) < _ROUNDING else z
        return Backing(face.wall, axes, (left, room.floor_height, z - face.thickness, right, whole[4], z), room)

    return move.once(face, work_out)


def _plain_side(move: Move, wall: int, fixture: Assembly | None) -> Heading:
    """Its front. A plain slab has none to speak of, so the broad side that the fixture, or else the object, is on."""
    axes, shape = Heading.of(move.store, wall), bodies.shape_of(move.store, wall)
    width, _, depth = extent(axes.box(shape))
    if depth >= _SLAB * width:
        axes = Heading.facing(axes.right)
    elif width < _SLAB * depth or (bodies.WALL in move.store.nodes[wall].tags and fixture is None):
        return axes
    _, _, back, _, _, front = axes.box(shape)
    places = (centre(axes.box(one))[2] for one in (fixture, move.own) if one is not None)
    is_behind = next((z < back for z in places if not back <= z <= front), False)
    return Heading.facing(scaled(axes.front, -1)) if is_behind else axes


def wall_holding(move: Move) -> int | None:
    """The wall that the target hangs on or is set in. What stands on something has none, even if it touches one."""
    store, target = move.store, move.target_shape
    if (opening := move.rooms.openings.get(move.target)) and opening.kind == bodies.WINDOW and opening.wall:
        return opening.wall
    floor = move.standing_height(move.target)
    if target.bounds[1] <= floor + CONTACT and bodies.WINDOW not in store.nodes[move.target].tags:
        return None
    walls = []
    for other in move.rest.touched(target):
        axes = Heading.of(store, other)
        width, height, depth = extent(box := axes.box(move.rest.index.shape(other)))
        along, out = extent(axes.box(target))[:: 2 if width > depth else -2]
        is_slab = min(max(width, depth), height) >= _SLAB * min(width, depth) and box[1] <= floor + CONTACT
        if other != move.target and (bodies.WALL in store.nodes[other].tags or (is_slab and along >= out)):
            walls.append((along, other))
    return max(walls)[1] if walls else None  # In a corner, the one that it runs along.


def wall_at(move: Move) -> Backing | None:
    """The wall that the target stands at: the one at its back, or else the nearest."""
    target, index = move.target_shape, move.rest.index
    if not bodies.STRUCTURE.isdisjoint(move.store.nodes[move.target].tags):
        return None
    found = []
    for other in move.rest.solids(grown(target.bounds, _NEAR_A_WALL)):
        is_set_in_one = not {bodies.DOOR, bodies.WINDOW}.isdisjoint(move.store.nodes[other].tags)
        if other == move.target or is_set_in_one or not roles.is_wall(index, other):
            continue
        side = backing(move, other, target)
        own = side.axes.box(target)
        gap = own[2] - side.box[5]
        if -CONTACT <= gap <= _NEAR_A_WALL and side.box[0] < centre(own)[0] < side.box[3] and side.box[4] > own[4]:
            found.append((dot(side.axes.front, Heading.of(move.store, move.target).front) < 0.7, gap, other, side))
    return min(found)[3] if found else None
