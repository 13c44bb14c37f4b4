"""The relations that set an object down on a surface: on, inside and under."""

import math
from itertools import chain

import numpy as np

from scenewright.components import Zone
from scenewright.core.errors import SceneError, counted
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import Floats, Mask, between_heights, covers, grown
from scenewright.geometry.convex import scaled
from scenewright.geometry.deck import lies_over_deck
from scenewright.geometry.tolerances import CONTACT, PENETRATION
from scenewright.geometry.transform import Vec3, add
from scenewright.spatial import bodies, roles, spots
from scenewright.spatial.against import below, wall_behind
from scenewright.spatial.footprints import first_spot, holds, is_shelf, room_box
from scenewright.spatial.heading import DOWN, Heading
from scenewright.spatial.lengths import size_text
from scenewright.spatial.move import Move
from scenewright.spatial.surfaces import UpwardSurface, main_surface, shelves, upward_surfaces

_STEEPEST_SLOPE = math.cos(math.radians(50))


def on(move: Move) -> Vec3:
    if move.store.nodes[move.target].get(Zone):
        return inside(move)
    carriers, shape = move.once("carriers", lambda: _carriers(move))
    _turn_with_target(move, carriers, shape)
    surfaces = move.once("surfaces", lambda: upward_surfaces(shape.transformed(move.axes.inward)))
    step = move.step if _is_floor(move, carriers) or abs(shape.bounds[4]) <= CONTACT else 0.0
    if move.wish.level is not None:
        found = _on_surface(move, _shelf(move, surfaces), carriers, step)
    else:
        surface = main_surface(surfaces) if surfaces else None
        found = _on_surface(move, surface, carriers, step) if surface and any(s.open_to_sky for s in surfaces) else None
        found = found or _from_above(move, shape, carriers)
    if found is None:
        if not move.in_the_way:
            raise move.no_room("To set it there anyway, use above.")
        others = len(shelves(surfaces)) > 1
        raise move.no_room(f"Make room, or choose another {'level or ' if others else ''}target.")
    return found


def inside(move: Move) -> Vec3:
    carriers, shape = move.once("carriers", lambda: _carriers(move))
    _turn_with_target(move, carriers, shape)
    outer = room_box(move) or move.axes.box(move.target_shape)
    if not covers(outer, _centred_in(outer, move.box), PENETRATION):
        raise move.refusal(f"it is {_plan(move.box)} and the target only {_plan(outer)}", "Turn it or make it smaller.")
    if not carriers and room_box(move) and (found := _on_floor(move, outer)):
        return found
    is_room = _is_floor(move, carriers)
    surfaces = move.once("surfaces", lambda: upward_surfaces(shape.transformed(move.axes.inward))) if carriers else []
    if not is_room:
        surfaces = [surface for surface in surfaces if surface.bounds[4] < outer[4] - extent(outer)[1] / 20]
    floors = shelves(surfaces) if move.wish.level is None else [_shelf(move, surfaces)]
    for floor in floors:
        if found := _on_surface(move, floor, carriers, move.step):
            return found
    if move.wish.level is None and not is_room:
        # A bowl's floor is smaller than what it holds, and a pen or a zone has none of its own.
        found = _from_above(move, shape, carriers) if floors else _on_floor(move, outer)
        if found and move.own.bounds[1] + found[1] < outer[4] - CONTACT:
            return found
    if move.in_the_way == [move.target]:
        raise move.refusal("the target is solid, or too small inside", "Use on, or hollow it with combine_objects.")
    raise move.no_room("Make room, or make it smaller.")


def under(move: Move) -> Vec3:
    target = move.target_shape
    if (wall := wall_behind(move)) is not None:
        return below(move, wall)
    if roles.is_flat(move.store.nodes[move.id], move.own.bounds):
        return _spread_under(move)
    outer = move.axes.box(target)
    found = _on_floor(move, outer)
    if found and move.own.bounds[4] + found[1] > outer[4] + PENETRATION:
        raise move.refusal("it is taller than the space there", "Make it lower, or raise the target.")
    found = found or _tucked_in(move, target, outer)
    if found is None:
        raise move.no_room("Make room, or make it smaller.")
    return found


def _spread_under(move: Move) -> Vec3:
    """A rug may be larger than what stands on it, and so gives way to walls and not to the target's outline."""
    move.turn_with(move.axes)
    outer = move.axes.box(move.target_shape)
    wanted = move.lined_up(outer)
    found = _on_floor(move, grown(outer, max(extent(move.box)) / 2), wanted)
    if found is None:
        raise move.no_room("Make room, or make it smaller.")
    return found


def _turn_with_target(move: Move, carriers: set[int], shape: Assembly) -> None:
    """Things stand square to furniture and rooms, and across a shelf. Open ground has no direction to speak of."""
    if room_box(move) is None and any(roles.is_ground(move.rest.index, body) for body in carriers):
        return
    width, _, depth = extent(move.axes.box(shape))
    own_width, _, own_depth = extent(move.heading.box(move.own))
    runs_along_z = is_shelf(depth, width) and 2 * own_width <= own_depth <= width
    move.turn_with(Heading.facing(move.axes.right) if runs_along_z else move.axes)


def _tucked_in(move: Move, target: Assembly, outer: Bounds) -> Vec3 | None:
    """Pushed in front first as far as it goes, as a chair is, if that brings its middle under the target."""
    x, z = move.lined_up(outer)
    forward = move.heading.front
    centred = move.to(x, move.standing_height(move.target), z)
    start = move.whole.moved(centred).clearance(target, scaled(forward, -1))
    short = start - move.whole.moved(add(centred, scaled(forward, -start))).travel(target, forward, start)
    found = move.settled(add(centred, scaled(forward, -short - move.gap)))
    return found if found and holds(outer, centre(move.axes.box(move.own.moved(found)))[::2]) else None


def _carriers(move: Move) -> tuple[set[int], Assembly]:
    """The solid bodies that the target stands for, and their shape. A room stands for its floor."""
    store = move.store
    if move.room and room_box(move):
        floor = move.room.floor
        if floor is not None and floor in move.rest.index.boxes:
            tiles = [
                one
                for one in bodies.shapes_meant(store, move.target)
                if bodies.FLOOR in store.nodes[bodies.body_of(store, one)].tags
            ]
            tiles = tiles or bodies.body_shapes(store, floor)
            return {bodies.body_of(store, one) for one in tiles}, bodies.assemble(store, tiles)
        if move.wish.relation == "inside" or store.nodes[move.target].get(Zone):
            return set(), move.target_shape
    shapes = [
        shape
        for shape in bodies.shapes_meant(store, move.target)
        if bodies.body_of(store, shape) not in move.rest.absent
    ]
    shapes = [shape for shape in shapes if bodies.is_solid(store.nodes[bodies.body_of(store, shape)])]
    floors = [shape for shape in shapes if bodies.FLOOR in store.nodes[bodies.body_of(store, shape)].tags]
    if not shapes and move.wish.relation == "on":
        raise move.refusal("the target has no solid shape", "Choose a solid object, or use above.")
    shape = bodies.assemble(store, floors or shapes) if shapes else bodies.shape_of(store, move.target)
    return {bodies.body_of(store, one) for one in floors or shapes}, shape


def _is_floor(move: Move, carriers: set[int]) -> bool:
    return any(bodies.FLOOR in move.store.nodes[body].tags for body in carriers)


def _shelf(move: Move, surfaces: list[UpwardSurface]) -> UpwardSurface:
    levels, level = shelves(surfaces), move.wish.level or 1
    if level > len(levels):
        heights = ", ".join(f"{surface.bounds[4]:.4g}" for surface in levels[:12])
        has = counted(len(levels), "level") + (f", at y = {heights}" if levels else "")
        raise SceneError(f"level {level} does not exist: {move.store.nodes[move.target].name!r} has {has}.")
    return levels[level - 1]


def _on_surface(move: Move, surface: UpwardSurface, carriers: set[int], step: float) -> Vec3 | None:
    low, high = surface.bounds[1], surface.bounds[4]
    bottom = move.own.bounds[1]

    def attempt(x: float, z: float) -> Vec3 | None:
        if step and (on_a_rug := move.on_rugs(move.to(x, high, z))):
            return on_a_rug
        for height in dict.fromkeys((high, high + step)):
            if move.fits(start := move.to(x, height, z)):
                landed, landing = move.dropped(start)
                on_it = height > high or landing in carriers or move.touches(landed, carriers)
                on_it &= bottom + landed[1] >= low - CONTACT
                return landed if on_it and (landed == start or move.fits(landed)) and move.would_stay(landed) else None
        return None

    def carries(centres: Floats) -> Mask:
        width, _, depth = extent(move.box)
        if len(centres) == 1 and not surface.is_rectangle:
            x, z = centres[0]
            there = move.axes.to_world_box((x - width / 2, high, z - depth / 2, x + width / 2, high, z + depth / 2))
            pieces = (piece for body in carriers for piece in move.rest.index.shape(body).pieces)
            if any(abs(piece.bounds[4] - high) < PENETRATION and lies_over_deck(piece, there) for piece in pieces):
                return np.ones(1, bool)
        # A side over a gap between slats has more of the surface beyond it; one over an edge has not.
        return surface.carries(centres, (width / 2, depth / 2)) | surface.carries(centres, (width, depth))

    region = between_heights(surface.bounds, low + step, high)
    if room := room_box(move):  # A floor reaches under the walls, and may serve other rooms too.
        (x0, z0), (x1, z1) = map(max, region[0:3:2], room[0:3:2]), map(min, region[3::2], room[3::2])
        region = (x0, region[1], z0, x1, region[4], z1)
    found = first_spot(move, region, carriers, attempt, carries)
    if found or not carriers.issuperset(move.in_the_way):
        return found
    # Nowhere is it carried all round, as on a ring or a rail, but it may still balance.
    wanted = move.lined_up(region)
    samples = sorted(map(tuple, surface.samples.tolist()), key=lambda sample: math.dist(sample, wanted))
    return next(filter(None, (attempt(*spot) for spot in (wanted, *samples) if holds(region, spot))), None)


def _on_floor(move: Move, outer: Bounds, wanted: spots.Spot | None = None) -> Vec3 | None:
    """Within the target's outline, on what it stands on."""
    floor = outer[1] if room_box(move) else move.standing_height(move.target)

    def attempt(x: float, z: float) -> Vec3 | None:
        found = move.settled(move.to(x, floor, z))
        return found if found and move.would_stay(found) else None

    return first_spot(move, between_heights(outer, floor + move.step, floor), {move.target}, attempt, wanted=wanted)


def _from_above(move: Move, shape: Assembly, carriers: set[int]) -> Vec3 | None:
    """Let down over the target's middle: for what is too large for any one surface, and for slopes."""
    outer = move.axes.box(shape)
    x, z = move.lined_up(outer)

    def attempt() -> Vec3 | None:
        start = move.to(x, outer[4] + move.own.bounds[1] - move.whole.bounds[1], z)
        if not move.fits(start):
            return None
        landed, landing = move.dropped(start)
        if move.touches(landed, carriers):
            return landed if move.fits(landed) and move.would_stay(landed) else None
        move.blame(landing)
        return None

    if found := attempt():
        return found
    hit = shape.ray_hit(move.axes.to_world((x, outer[4] + 1, z)), DOWN)
    if hit is None or not _STEEPEST_SLOPE < hit[1][1] < 1 - 1e-6:
        return None
    move.turn(_leaning(move.heading, hit[1]))
    return attempt()


def _leaning(heading: Heading, up: Vec3) -> Vec3:
    """The rotation that lays an object on a slope and keeps its heading."""
    right = transform.unit(transform.cross(up, heading.front))
    rows = zip(right, up, transform.cross(right, up), transform.ZERO, strict=True)
    return transform.decompose(tuple(chain.from_iterable(rows))).rotation


def _centred_in(outer: Bounds, box: Bounds) -> Bounds:
    (x, _, z), (width, _, depth) = centre(outer), extent(box)
    return (x - width / 2, 0.0, z - depth / 2, x + width / 2, 0.0, z + depth / 2)


def _plan(box: Bounds) -> str:
    return size_text(extent(box)[::2])
