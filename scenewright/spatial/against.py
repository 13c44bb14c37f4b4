"""The relation that stands or hangs an object with its back to a wall, or to anything else."""

from itertools import chain

from scenewright.core.errors import SceneError
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import grown
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import CONTACT, PENETRATION
from scenewright.geometry.transform import Vec3, add
from scenewright.spatial import bodies, spots
from scenewright.spatial.beside import at_gap
from scenewright.spatial.heading import Heading
from scenewright.spatial.move import Move

_SLAB = 4
"""A target this many times longer than thick is a wall, tagged or not."""

_MOST_WINDOW_HIDDEN = 1 / 3


def against(move: Move) -> Vec3:
    """A room stands for the first of its walls that has space, and a window for its stretch of wall."""
    nodes = move.store.nodes
    if bodies.WINDOW in nodes[move.target].tags and (wall := wall_behind(move)) is not None:
        return _at_stretch(move, wall)
    walls = [node_id for node_id in move.store.subtree(move.target) if bodies.WALL in nodes[node_id].tags]
    is_room = nodes[move.target].primitive == "group" and walls
    for wall in sorted(walls, key=lambda wall: -Heading.of(move.store, wall).cos) if is_room else [move.target]:
        if found := _along(move, wall):
            return found
    raise move.no_room("Choose another wall, or make room.")


def wall_behind(move: Move) -> int | None:
    """The wall that the target hangs on or is set in. What stands on something has none, even if it touches one."""
    store, target = move.store, bodies.shape_of(move.store, move.target)
    floor = move.standing_height(move.target)
    if target.bounds[1] <= floor + CONTACT and bodies.WINDOW not in store.nodes[move.target].tags:
        return None
    walls = []
    for other in move.rest.touched(target):
        frame = Heading.of(store, other)
        width, height, depth = extent(box := frame.box(move.rest.index.shape(other)))
        along, out = extent(frame.box(target))[:: 2 if width > depth else -2]
        is_slab = min(max(width, depth), height) >= _SLAB * min(width, depth) and box[1] <= floor + CONTACT
        if other != move.target and (bodies.WALL in store.nodes[other].tags or (is_slab and along >= out)):
            walls.append((along, other))
    return max(walls)[1] if walls else None  # In a corner, the one that it runs along.


def below(move: Move, wall: int) -> Vec3:
    """Under a target that is in or on `wall`."""
    found = _at_stretch(move, wall)
    _, bottom, _, _, top, _ = bodies.shape_of(move.store, move.target).bounds
    if move.own.bounds[4] + found[1] > bottom + _MOST_WINDOW_HIDDEN * (top - bottom) + PENETRATION:
        raise move.refusal("it is taller than the space there", "Make it lower, or use against to stand it in front.")
    return found


def _at_stretch(move: Move, wall: int) -> Vec3:
    found = _along(move, wall, bodies.shape_of(move.store, move.target))
    if found is None:
        raise move.no_room("Make room, or place it against the wall itself.")
    return found


def _along(move: Move, wall: int, fixture: Assembly | None = None) -> Vec3 | None:
    """Anywhere along the wall, or with its middle before a `fixture` of it."""
    shape = bodies.shape_of(move.store, wall)
    move.axes = _face_of(move, wall, shape, fixture)
    move.face(move.axes.front)
    face = move.axes.box(shape)
    width, height, depth = extent(move.box)
    elevation = move.wish.elevation or 0.0
    bottom = move.standing_height(wall) + elevation
    if elevation and bottom >= face[4]:
        raise move.refusal(f"elevation {elevation:g} is above its top, at y = {face[4]:.4g}", "Give a lower one.")
    z = face[5] + move.gap + depth / 2
    low = bottom + (0.0 if elevation else move.step) + PENETRATION
    strip = (face[0], low, z - depth / 2, face[3], max(low, bottom + height - PENETRATION), z + depth / 2)

    def attempt(x: float) -> Vec3 | None:
        offset = at_gap(move, move.to(x, bottom, z), shape, move.axes.front)
        offset = add(offset, scaled(move.axes.front, move.wish.offset[2]))
        if elevation:
            return offset if move.fits(offset) else None
        found = move.settled(offset)
        return found if found and move.would_stay(found) else None

    stretch = strip if fixture is None else move.axes.box(fixture)
    wanted = _wanted(move, stretch)
    doors, windows = _openings(move, face, strip)
    if fixture is not None:
        strip = (max(face[0], stretch[0] - width / 2), *strip[1:3], min(face[3], stretch[3] + width / 2), *strip[4:])
    spares_windows = windows and fixture is None and not any(move.wish.offset)
    for avoided in [doors | windows, doors] if spares_windows else [doors]:

        def taken(window: Bounds, avoided: dict[int, Bounds] = avoided) -> list[Bounds]:
            return [*move.taken(window, strip), *avoided.values()]

        search = spots.Search((wanted, z), strip, (width / 2, depth / 2), taken)
        first = [wanted] if face[0] <= wanted <= face[3] else []
        for x in dict.fromkeys(chain(first, (spot[0] for spot in spots.candidates(search)))):
            if _hidden(avoided, x, width) is None and (found := attempt(x)):
                asked = add(found, scaled(move.axes.right, wanted - x))
                return move.instead_of(asked, found, _hidden(avoided, wanted, width))
    return None


def _hidden(openings: dict[int, Bounds], x: float, width: float) -> int | None:
    """An opening that the object would stand before, with its middle at `x`."""
    reach = width / 2 - PENETRATION
    return next((opening for opening, box in openings.items() if box[0] - reach < x < box[3] + reach), None)


def _face_of(move: Move, wall: int, shape: Assembly, fixture: Assembly | None) -> Heading:
    """Its front. A plain slab has none to speak of, so the broad side that the fixture, or else the object, is on."""
    frame = Heading.of(move.store, wall)
    width, _, depth = extent(frame.box(shape))
    if depth >= _SLAB * width:
        frame = Heading.facing(frame.right)
    elif width < _SLAB * depth or bodies.WALL in move.store.nodes[wall].tags:
        return frame
    _, _, back, _, _, front = frame.box(shape)
    places = (centre(frame.box(one))[2] for one in (fixture, move.own) if one is not None)
    is_behind = next((z < back for z in places if not back <= z <= front), False)
    return Heading.facing(scaled(frame.front, -1)) if is_behind else frame


def _wanted(move: Move, strip: Bounds) -> float:
    """`left` and `right` are as seen facing the wall. On a side wall, `front` and `back` are the room's."""
    align = move.wish.align
    if align not in ("front", "back"):
        return move.lined_up(strip)[0]
    parent = move.store.nodes[move.target].parent
    room = Heading() if parent is None else Heading.of(move.store, parent)
    toward_front = move.axes.right[0] * room.sin + move.axes.right[2] * room.cos
    if abs(toward_front) < 0.5:
        raise SceneError("align runs along the wall: for this one it is left, right or center.")
    end = "right" if (toward_front > 0) == (align == "front") else "left"
    return move.lined_up(strip, end)[0]


def _openings(move: Move, face: Bounds, strip: Bounds) -> tuple[dict[int, Bounds], dict[int, Bounds]]:
    """The stretches of the strip that lie before doors, and before windows that the object would hide."""
    doors: dict[int, Bounds] = {}
    windows: dict[int, Bounds] = {}
    for other in move.rest.solids(grown(move.axes.to_world_box(face), CONTACT)):
        tags = move.store.nodes[other].tags
        if bodies.DOOR in tags or bodies.WINDOW in tags:
            box = move.axes.box(move.rest.index.shape(other))
            hidden = min(box[4], strip[4]) - max(box[1], strip[1])
            in_this_wall = box[2] <= face[5] + CONTACT and extent(box)[0] > extent(box)[2]
            if in_this_wall and hidden > (0 if bodies.DOOR in tags else _MOST_WINDOW_HIDDEN * extent(box)[1]):
                (doors if bodies.DOOR in tags else windows)[other] = (box[0], *strip[1:3], box[3], *strip[4:])
    for door in doors:
        move.blame(door)
    return doors, windows
