"""Setting an object down on terrain, upright and where it is."""

import math
from collections.abc import Iterator

from scenewright.components import Course, Recipe
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre, extent, union
from scenewright.geometry.transform import ZERO, Vec3, subtract
from scenewright.spatial import bodies, terrain
from scenewright.spatial.lengths import length_text
from scenewright.spatial.move import Move

_RINGS = 12


def on_terrain(move: Move) -> Vec3 | None:
    """Where it is, unless told otherwise, or else as near as is free. None unless the target is a made terrain."""
    target, node = move.store.nodes[move.target], move.store.nodes[move.id]
    if not (terrain.is_terrain(target) and target.get(Recipe)) or move.wish.level is not None:
        return None
    if node.get(Course) and terrain.is_rooted(node):  # It is draped over the ground, wherever it is.
        return move.axes.to_world((move.wish.offset[0], 0.0, move.wish.offset[2]))
    ground, area = move.target_shape, move.axes.box(move.target_shape)
    x, _, z = move.axes.from_world(move.start)
    stays = area[0] <= x <= area[3] and area[2] <= z <= area[5] and not any(move.wish.offset[::2])
    wanted = move.lined_up(area, move.wish.align or ("keep" if stays else "center"))
    asked = move.to(wanted[0], move.own.bounds[1], wanted[1])
    for dx, dz in _outward(max(extent(move.whole.bounds)[::2]) / 2 + move.gap):
        found = _seated(move, (asked[0] + dx, 0.0, asked[2] + dz), ground)
        if found and move.fits(found):
            return move.instead_of((asked[0], found[1], asked[2]), found)
    raise move.no_room("Make room, or set it down elsewhere.")


def down_to_terrain(move: Move, offset: Vec3) -> Vec3 | None:
    """Straight up or down onto a made terrain. None if there is none, or if something else might catch it."""
    index = move.rest.index
    box = move.whole.moved(offset).bounds
    below = [one for one in terrain.terrains_under(index, box) if move.store.nodes[one].get(Recipe)]
    if not below or any(one in move.rest.absent for one in below):
        return None
    found = _seated(move, offset, Assembly([piece for one in below for piece in index.shape(one).pieces]))
    way = found and union([box, move.whole.moved(found).bounds])
    if not found or not way:
        return None
    nodes = move.store.nodes
    met = (
        one for one in move.rest.solids(way) if one not in below and not terrain.may_join(nodes[move.id], nodes[one])
    )
    others = map(index.shape, met)
    fall, there = subtract(ZERO, found)[1], move.whole.moved(offset)
    is_caught = fall > 0 and any(there.travel(other, (0.0, -1.0, 0.0), fall) < fall for other in others)
    return found if not is_caught and move.fits(found, solid_only=True) else None


def _seated(move: Move, offset: Vec3, ground: Assembly) -> Vec3 | None:
    node, shape = move.store.nodes[move.id], move.whole.moved(offset)
    if terrain.is_draped(node):
        return offset
    x, _, z = centre(shape.bounds)
    points = terrain.sole(node, shape)
    gaps = terrain.gaps_under(points, ground)
    if gaps.min() == math.inf or ground.ray_hit((x, ground.bounds[4] + 1, z), (0.0, -1.0, 0.0)) is None:
        return None
    hollow = float(gaps[points[1] <= points[1].min() + 1e-6].max() - gaps.min())
    is_noted = 0.05 < hollow < math.inf and not terrain.is_rooted(node) and bodies.is_solid(node)
    move.note = f"stands on a slope: it is off the ground by up to {length_text(hollow, 2)}" if is_noted else ""
    if is_noted:
        (width, _, depth), (middle_x, _, middle_z) = extent(shape.bounds), centre(ground.bounds)
        pad = f'"center": [{x - middle_x:.1f}, {z - middle_z:.1f}], "radius": {math.ceil(math.hypot(width, depth) / 2)}'
        move.note += f". To level the ground there, add {{{pad}}} to the terrain's flats"
    return (offset[0], float(terrain.rise_to_stand(node, extent(shape.bounds)[1], gaps)), offset[2])


def _outward(step: float) -> Iterator[tuple[float, float]]:
    for ring in range(_RINGS):
        for number in range(count := min(6 * ring, 24) or 1):
            angle = math.tau * number / count
            yield ring * step * math.cos(angle), ring * step * math.sin(angle)
