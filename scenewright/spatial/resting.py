"""The relations that set an object down on a surface: ground, on, inside and under."""

import math
from collections.abc import Callable
from itertools import chain

import numpy as np

from scenewright.core.errors import SceneError, counted
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import Floats, Mask, between_heights, covers
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import CONTACT, PENETRATION
from scenewright.geometry.transform import Vec3, add
from scenewright.spatial import bodies, spots
from scenewright.spatial.against import below, wall_behind
from scenewright.spatial.heading import DOWN, UP, Heading
from scenewright.spatial.move import Move
from scenewright.spatial.slides import slide_to_rest
from scenewright.spatial.surfaces import UpwardSurface, main_surface, shelves, upward_surfaces
from scenewright.spatial.survey import Survey

_MOST_CLIMBED = 200
_STEEPEST_SLOPE = math.cos(math.radians(50))


def ground(move: Move) -> Vec3:
    x, _, z = move.axes.to_world(move.wish.offset)
    box = move.whole.bounds
    in_a_cellar = box[4] <= 0 and move.dropped((x, 0.0, z))[1] is not None
    start = (x, 0.0 if in_a_cellar else max(-box[1], 0.0), z)
    rise = move.rest.way_clear(move.whole.moved(start), UP, _MOST_CLIMBED, solid_only=True)
    if rise == math.inf:
        move.fits(start)
        raise move.no_room("Move it out of the pile first.")
    landed = move.dropped(add(start, (0.0, rise, 0.0)))[0]
    if not bodies.is_solid(move.store.nodes[move.id]):
        return landed
    slide = slide_to_rest(Survey(move.store), move.rest, move.own.moved(landed), move.whole.moved(landed))
    return move.instead_of(landed, add(landed, slide or transform.ZERO), why="so as not to topple")


def on(move: Move) -> Vec3:
    carriers, shape = _carriers(move)
    surfaces = upward_surfaces(shape.transformed(move.axes.inward))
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
    carriers, shape = _carriers(move)
    outer = move.axes.box(bodies.shape_of(move.store, move.target))
    if not covers(outer, _centred_in(outer, move.box), PENETRATION):
        raise move.refusal(f"it is {_plan(move.box)} and the target only {_plan(outer)}", "Turn it or make it smaller.")
    is_room = _is_floor(move, carriers)
    surfaces = upward_surfaces(shape.transformed(move.axes.inward)) if carriers else []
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
    target = bodies.shape_of(move.store, move.target)
    if (wall := wall_behind(move)) is not None:
        return below(move, wall)
    outer = move.axes.box(target)
    found = _on_floor(move, outer)
    if found and move.own.bounds[4] + found[1] > outer[4] + PENETRATION:
        raise move.refusal("it is taller than the space there", "Make it lower, or raise the target.")
    found = found or _tucked_in(move, target, outer)
    if found is None:
        width, height, depth = extent(move.box)
        is_rug = height < min(width, depth) / 20
        raise move.no_room("Lay it first, and the furniture on it." if is_rug else "Make room, or make it smaller.")
    return found


def _tucked_in(move: Move, target: Assembly, outer: Bounds) -> Vec3 | None:
    """Pushed in front first as far as it goes, as a chair is, if that brings its middle under the target."""
    x, z = move.lined_up(outer)
    forward = Heading.of(move.store, move.id).front
    centred = move.to(x, move.standing_height(move.target), z)
    start = move.whole.moved(centred).clearance(target, scaled(forward, -1))
    short = start - move.whole.moved(add(centred, scaled(forward, -start))).travel(target, forward, start)
    found = move.settled(add(centred, scaled(forward, -short - move.gap)))
    return found if found and _holds(outer, centre(move.axes.box(move.own.moved(found)))[::2]) else None


def _carriers(move: Move) -> tuple[set[int], Assembly]:
    """The solid bodies that the target stands for, and their shape. A room stands for its floor."""
    store = move.store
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
        for height in dict.fromkeys((high, high + step)):
            if move.fits(start := move.to(x, height, z)):
                landed = move.dropped(start)[0]
                on_it = bottom + landed[1] >= low - CONTACT and (height > high or move.touches(landed, carriers))
                return landed if on_it and move.fits(landed) and move.would_stay(landed) else None
        return None

    def carries(centres: Floats) -> Mask:
        width, _, depth = extent(move.box)
        # A side over a gap between slats has more of the surface beyond it; one over an edge has not.
        return surface.carries(centres, (width / 2, depth / 2)) | surface.carries(centres, (width, depth))

    region = between_heights(surface.bounds, low + step, high)
    found = _search(move, region, carriers, attempt, carries)
    if found or not carriers.issuperset(move.in_the_way):
        return found
    # Nowhere is it carried all round, as on a ring or a rail, but it may still balance.
    wanted = move.lined_up(region)
    samples = sorted(map(tuple, surface.samples.tolist()), key=lambda sample: math.dist(sample, wanted))
    return next(filter(None, (attempt(*spot) for spot in (wanted, *samples) if _holds(region, spot))), None)


def _on_floor(move: Move, outer: Bounds) -> Vec3 | None:
    """Within the target's outline, on what it stands on."""
    floor = move.standing_height(move.target)

    def attempt(x: float, z: float) -> Vec3 | None:
        found = move.settled(move.to(x, floor, z))
        return found if found and move.would_stay(found) else None

    return _search(move, between_heights(outer, floor + move.step, floor), {move.target}, attempt)


def _search(
    move: Move,
    region: Bounds,
    carriers: set[int],
    attempt: Callable[[float, float], Vec3 | None],
    allowed: Callable[[Floats], Mask] | None = None,
) -> Vec3 | None:
    """The first spot that works, from the wanted one outward. The region's heights are those that it may stand at."""
    width, height, depth = extent(move.box)
    wanted = move.lined_up(region)
    space = between_heights(
        region, region[1] + PENETRATION, max(region[4] + height - PENETRATION, region[1] + PENETRATION)
    )
    search = spots.Search(
        wanted, space, (width / 2, depth / 2), lambda window: move.taken(window, region, carriers), allowed
    )
    tried = set()
    as_asked = _holds(region, wanted) and (any(move.wish.offset) or allowed is None or allowed(np.array([wanted]))[0])
    for spot in chain([wanted] if as_asked and not move.gap else [], spots.candidates(search)):
        if spot not in tried and (found := attempt(*spot)):
            return move.instead_of(move.to(wanted[0], move.own.bounds[1] + found[1], wanted[1]), found)
        tried.add(spot)
    return None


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
    move.turn(_leaning(Heading.of(move.store, move.id), hit[1]))
    return attempt()


def _leaning(heading: Heading, up: Vec3) -> Vec3:
    """The rotation that lays an object on a slope and keeps its heading."""
    right = transform.unit(transform.cross(up, heading.front))
    rows = zip(right, up, transform.cross(right, up), transform.ZERO, strict=True)
    return transform.decompose(tuple(chain.from_iterable(rows))).rotation


def _holds(region: Bounds, spot: spots.Spot) -> bool:
    return region[0] <= spot[0] <= region[3] and region[2] <= spot[1] <= region[5]


def _centred_in(outer: Bounds, box: Bounds) -> Bounds:
    (x, _, z), (width, _, depth) = centre(outer), extent(box)
    return (x - width / 2, 0.0, z - depth / 2, x + width / 2, 0.0, z + depth / 2)


def _plan(box: Bounds) -> str:
    return f"{extent(box)[0]:.4g} × {extent(box)[2]:.4g} m"
