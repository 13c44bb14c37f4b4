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
from scenewright.spatial.frame import Frame
from scenewright.spatial.move import Move

_SLAB = 4
"""A target this many times longer than thick is a wall, tagged or not."""

_MOST_WINDOW_HIDDEN = 1 / 3


def against(move: Move) -> Vec3:
    """A room stands for the first of its walls that has space."""
    nodes = move.store.nodes
    walls = [node_id for node_id in move.store.subtree(move.target) if bodies.WALL in nodes[node_id].tags]
    is_room = nodes[move.target].primitive == "group" and walls
    for wall in sorted(walls, key=lambda wall: -Frame.of(move.store, wall).cos) if is_room else [move.target]:
        if found := _along(move, wall):
            return found
    raise move.no_room("Choose another wall, or make room.")


def _along(move: Move, wall: int) -> Vec3 | None:
    shape = bodies.shape_of(move.store, wall)
    move.frame = _face_of(move, wall, shape)
    move.face(move.frame.front)
    face = move.frame.box(shape)
    width, height, depth = extent(move.box)
    elevation = move.request.elevation or 0.0
    bottom = move.standing_height(wall) + elevation
    if elevation and bottom >= face[4]:
        raise move.refusal(f"elevation {elevation:g} is above its top, at y = {face[4]:.4g}", "Give a lower one.")
    z = face[5] + move.gap + depth / 2
    low = bottom + (0.0 if elevation else move.step) + PENETRATION
    strip = (face[0], low, z - depth / 2, face[3], max(low, bottom + height - PENETRATION), z + depth / 2)

    def attempt(x: float) -> Vec3 | None:
        offset = at_gap(move, move.to(x, bottom, z), shape, move.frame.front)
        offset = add(offset, scaled(move.frame.front, move.request.offset[2]))
        if elevation:
            return offset if move.fits(offset) else None
        found = move.settled(offset)
        return found if found and move.would_stay(found) else None

    wanted = _wanted(move, strip)
    doors, windows = _openings(move, face, strip)
    for avoided in [doors + windows, doors] if windows and not any(move.request.offset) else [doors]:

        def taken(window: Bounds, avoided: list[Bounds] = avoided) -> list[Bounds]:
            return [*move.taken(window, strip), *avoided]

        search = spots.Search((wanted, z), strip, (width / 2, depth / 2), taken)
        first = [wanted] if face[0] <= wanted <= face[3] else []
        for x in dict.fromkeys(chain(first, (spot[0] for spot in spots.candidates(search)))):
            in_front = any(
                box[0] + PENETRATION < x + width / 2 and x - width / 2 < box[3] - PENETRATION for box in avoided
            )
            if not in_front and (found := attempt(x)):
                return found
    return None


def _face_of(move: Move, wall: int, shape: Assembly) -> Frame:
    """Its front. A plain slab has no front to speak of, so of its broad sides the one that the object is on."""
    frame = Frame.of(move.store, wall)
    width, _, depth = extent(frame.box(shape))
    if depth >= _SLAB * width:
        frame = Frame.facing(frame.right)
    elif width < _SLAB * depth or bodies.WALL in move.store.nodes[wall].tags:
        return frame
    is_behind = centre(frame.box(move.own))[2] < frame.box(shape)[2]
    return Frame.facing(scaled(frame.front, -1)) if is_behind else frame


def _wanted(move: Move, strip: Bounds) -> float:
    """`left` and `right` are as seen facing the wall. On a side wall, `front` and `back` are the room's."""
    align = move.request.align
    if align not in ("front", "back"):
        return move.lined_up(strip)[0]
    parent = move.store.nodes[move.target].parent
    room = Frame() if parent is None else Frame.of(move.store, parent)
    toward_front = move.frame.right[0] * room.sin + move.frame.right[2] * room.cos
    if abs(toward_front) < 0.5:
        raise SceneError("align runs along the wall: for this one it is left, right or center.")
    end = "right" if (toward_front > 0) == (align == "front") else "left"
    return move.lined_up(strip, end)[0]


def _openings(move: Move, face: Bounds, strip: Bounds) -> tuple[list[Bounds], list[Bounds]]:
    """The stretches of the strip that lie before doors, and before windows that the object would hide."""
    doors: list[Bounds] = []
    windows: list[Bounds] = []
    for other in move.rest.solids(grown(move.frame.to_world_box(face), CONTACT)):
        tags = move.store.nodes[other].tags
        if bodies.DOOR in tags or bodies.WINDOW in tags:
            box = move.frame.box(move.rest.index.shape(other))
            hidden = min(box[4], strip[4]) - max(box[1], strip[1])
            in_this_wall = box[2] <= face[5] + CONTACT and extent(box)[0] > extent(box)[2]
            if in_this_wall and hidden > (0 if bodies.DOOR in tags else _MOST_WINDOW_HIDDEN * extent(box)[1]):
                (doors if bodies.DOOR in tags else windows).append((box[0], *strip[1:3], box[3], *strip[4:]))
                move.in_the_way += [other] if bodies.DOOR in tags and other not in move.in_the_way else []
    return doors, windows
