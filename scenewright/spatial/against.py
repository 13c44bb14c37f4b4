"""The relation that stands or hangs an object with its back to a wall, or to anything else."""

from itertools import chain

from scenewright.core.errors import SceneError
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import grown
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import CONTACT, PENETRATION
from scenewright.geometry.transform import Vec3, add, dot
from scenewright.spatial import bodies, roles, spots, walls
from scenewright.spatial.beside import at_gap
from scenewright.spatial.heading import Heading
from scenewright.spatial.move import Move
from scenewright.spatial.packing import Packing
from scenewright.spatial.rooms import Room
from scenewright.spatial.walls import Backing

_MOST_WINDOW_HIDDEN = 1 / 3


def against(move: Move) -> Vec3:
    """A room stands for the first of its walls that has space, and a window for its stretch of wall."""
    if bodies.WINDOW in move.store.nodes[move.target].tags and (wall := wall_behind(move)) is not None:
        return _at_stretch(move, wall)
    for backing in walls.backings(move):
        if found := _along(move, backing):
            return found
    raise move.no_room("Choose another wall, or make room.")


def wall_behind(move: Move) -> int | None:
    return move.once("wall behind", lambda: walls.wall_holding(move))


def hung_above(move: Move, neighbour: Assembly) -> Vec3 | None:
    """A picture over something that stands at a wall belongs on that wall. None for anything else."""
    size = extent(move.heading.box(move.own))
    is_for_a_wall = move.wish.usual_elevation or roles.is_panel(size) or bodies.HUNG in move.store.nodes[move.id].tags
    if not is_for_a_wall or move.wish.facing is not None or move.wish.align == "front":
        return None
    backing = move.once("wall at", lambda: walls.wall_at(move))
    if backing is None:
        return None
    axes, rotation = move.axes, move.rotation
    move.axes = backing.axes
    move.face(backing.axes.right if roles.is_panel(size) and size[0] < size[2] else backing.axes.front)
    width, _, depth = extent(move.box)
    x, _ = move.lined_up(move.axes.box(move.target_shape))
    z, bottom = backing.box[5] + depth / 2 + move.wish.offset[2], neighbour.bounds[4] + move.gap
    if move.wish.gap is None:
        bottom = max(bottom, backing.box[1] + _usual_elevation(move, backing.box[4] - backing.box[1]))
    asked = move.to(x, bottom, z)
    found = move.to(min(max(x, backing.box[0] + width / 2), backing.box[3] - width / 2), bottom, z)
    if bottom < backing.box[4] and move.fits(found):
        return move.instead_of(asked, found)
    if bottom < backing.box[4]:
        raise move.no_room("Make room, or change gap, align or offset.")
    move.axes = axes
    move.turn(rotation)
    return None


def hung_beside(move: Move, neighbour: Assembly, side: float) -> Vec3 | None:
    """A wall piece goes on the wall behind its neighbour, and level with one that hangs. `side` is -1 or 1 along X."""
    if (
        not (move.wish.usual_elevation and side)
        or move.wish.facing is not None
        or move.wish.align not in (None, "back")
    ):
        return None
    backing, floor = move.once("wall at", lambda: walls.wall_at(move)), move.standing_height(move.target)
    if backing is None or floor > backing.box[1] + move.step or dot(backing.axes.front, move.axes.front) < 0.7:
        return None
    move.axes = backing.axes
    move.face(backing.axes.front)
    width, _, depth = extent(move.box)
    left, bottom, _, right, _, _ = move.axes.box(neighbour)
    if bottom <= floor + PENETRATION:
        bottom = floor + _usual_elevation(move, backing.box[4] - floor)
    x = (right if side > 0 else left) + side * (move.gap + width / 2) + move.wish.offset[0]
    found = move.to(x, bottom, backing.box[5] + depth / 2 + move.wish.offset[2])
    if not (backing.box[0] < x < backing.box[3] and move.fits(found)):
        raise move.no_room("Make room on the wall, or change gap or offset.")
    return found


def _usual_elevation(move: Move, wall_height: float) -> float:
    return max(0.0, min(move.wish.usual_elevation, wall_height - extent(move.box)[1]))


def below(move: Move, wall: int) -> Vec3:
    """Under a target that is in or on `wall`."""
    found = _at_stretch(move, wall)
    _, bottom, _, _, top, _ = move.target_shape.bounds
    if move.own.bounds[4] + found[1] > bottom + _MOST_WINDOW_HIDDEN * (top - bottom) + PENETRATION:
        raise move.refusal("it is taller than the space there", "Make it lower, or use against to stand it in front.")
    return found


def _at_stretch(move: Move, wall: int) -> Vec3:
    found = _along(move, walls.backing(move, wall, move.target_shape), move.target_shape)
    if found is None:
        raise move.no_room("Make room, or place it against the wall itself.")
    return found


def _along(move: Move, backing: Backing, fixture: Assembly | None = None) -> Vec3 | None:
    """Anywhere along the wall, or with its middle before a `fixture` of it."""
    wall, move.axes, face, room = backing
    move.face(move.axes.front)
    width, height, depth = extent(move.box)
    floor = room.floor_height if room else move.standing_height(wall)
    elevation = _usual_elevation(move, face[4] - floor) if move.wish.elevation is None else move.wish.elevation
    bottom = floor + elevation
    if elevation and bottom >= face[4]:
        raise move.refusal(f"elevation {elevation:g} is above its top, at y = {face[4]:.4g}", "Give a lower one.")
    z = face[5] + move.gap + depth / 2
    low = bottom + (0.0 if elevation else move.step) + PENETRATION
    strip = (face[0], low, z - depth / 2, face[3], max(low, bottom + height - PENETRATION), z + depth / 2)

    def attempt(x: float, z: float) -> Vec3 | None:
        offset = move.to(x, bottom, z)
        if room is None:  # Unlike a room's face, it may be round.
            offset = at_gap(move, offset, bodies.shape_of(move.store, wall), move.axes.front)
        offset = add(offset, scaled(move.axes.front, move.wish.offset[2]))
        if elevation:
            return offset if move.fits(offset) else None
        found = move.settled(offset)
        return found if found and move.would_stay(found) else None

    stretch = strip if fixture is None else move.axes.box(fixture)
    wanted = _wanted(move, stretch, room)
    doors, windows = _openings(move, face, strip)
    if fixture is not None:
        strip = (max(face[0], stretch[0] - width / 2), *strip[1:3], min(face[3], stretch[3] + width / 2), *strip[4:])
    spares_windows = windows and fixture is None and not any(move.wish.offset)
    for avoided in [doors | windows, doors] if spares_windows else [doors]:

        def taken(window: Bounds, avoided: dict[int, Bounds] = avoided) -> list[Bounds]:
            return [*move.taken(window, strip, bottom), *avoided.values()]

        search = spots.Search((wanted, z), strip, (width / 2, depth / 2), taken)
        first = [wanted] if face[0] <= wanted <= face[3] else []
        packing = move.once((face, move.axes, wanted, *avoided), lambda: Packing(0.0))
        xs = chain(first, (spot[0] for spot in chain(packing.spots(search), spots.candidates(search))))
        places = ((x, z) for x in xs if _hidden(avoided, x, width) is None)
        if found := move.first_that_works(packing, search, places, attempt):
            x = centre(move.axes.box(move.own.moved(found)))[0]
            asked = add(found, scaled(move.axes.right, wanted - x))
            return move.instead_of(asked, found, _hidden(avoided, wanted, width))
    return None


def _hidden(openings: dict[int, Bounds], x: float, width: float) -> int | None:
    """An opening that the object would stand before, with its middle at `x`."""
    reach = width / 2 - PENETRATION
    return next((opening for opening, box in openings.items() if box[0] - reach < x < box[3] + reach), None)


def _wanted(move: Move, strip: Bounds, room: Room | None) -> float:
    """`left` and `right` are as seen facing the wall. On a side wall, `front` and `back` are the room's."""
    align = move.wish.align
    if align not in ("front", "back"):
        return move.lined_up(strip)[0]
    parent = move.store.nodes[move.target].parent
    x, z = room.front if room else (0.0, 1.0) if parent is None else Heading.of(move.store, parent).front[::2]
    toward_front = move.axes.right[0] * x + move.axes.right[2] * z
    if abs(toward_front) < 0.5:
        raise SceneError("align runs along the wall: for this one it is left, right or center.")
    end = "right" if (toward_front > 0) == (align == "front") else "left"
    return move.lined_up(strip, end)[0]


def _openings(move: Move, face: Bounds, strip: Bounds) -> tuple[dict[int, Bounds], dict[int, Bounds]]:
    """The stretches of the strip that lie before doors, and before windows that the object would hide."""
    doors: dict[int, Bounds] = {}
    windows: dict[int, Bounds] = {}

    def set_in_it() -> list[int]:
        nearby = move.rest.solids(grown(move.axes.to_world_box(face), CONTACT))
        return [one for one in nearby if not {bodies.DOOR, bodies.WINDOW}.isdisjoint(move.store.nodes[one].tags)]

    for other in move.once(("openings", face, move.axes), set_in_it):
        tags = move.store.nodes[other].tags
        box = move.axes.box(move.rest.index.shape(other))
        hidden = min(box[4], strip[4]) - max(box[1], strip[1])
        opening = move.rooms.openings.get(other)
        runs_along = (
            abs(opening.along[0] * move.axes.cos - opening.along[1] * move.axes.sin) > 0.9
            if opening
            else extent(box)[0] > extent(box)[2]
        )
        in_this_wall = box[2] <= face[5] + CONTACT and runs_along
        if in_this_wall and hidden > (0 if bodies.DOOR in tags else _MOST_WINDOW_HIDDEN * extent(box)[1]):
            (doors if bodies.DOOR in tags else windows)[other] = (box[0], *strip[1:3], box[3], *strip[4:])
    for door in doors:
        move.blame(door)
    return doors, windows
