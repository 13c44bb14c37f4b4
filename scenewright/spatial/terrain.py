"""How things stand on terrain. Ground gives a little, so they are judged by points and not triangle by triangle."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scenewright.components import Course, Recipe
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import relief, triangles
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.boxes import Floats, between_heights
from scenewright.geometry.tolerances import OVERLAPPING, PENETRATION, TOUCHING
from scenewright.spatial import bodies
from scenewright.spatial.index import Bodies
from scenewright.spatial.roles import SURELY_GROUND_AREA

_DEEPEST_ROOTS = 0.5
_DEEPEST_FOOTING = 0.3  # of a wall
_MOST_BURIED = 0.7  # of the height of something rooted, on its uphill side
_SURELY_CLEAR = 0.25
_DENSE = 4_000  # triangles
_GENTLE = math.cos(math.radians(35))
_EVERYWHERE = 1e7


class Stance(NamedTuple):
    """Of a shape that is not buried in the ground."""

    gap: float
    """The least between them. Negative if it is set in."""
    is_steady: bool

    @property
    def touches(self) -> bool:
        return self.gap <= TOUCHING

    @property
    def stands(self) -> bool:
        return self.touches and self.is_steady

    @property
    def is_clear(self) -> bool:
        """Too far above the ground for anything between the points to reach it."""
        return self.gap > _SURELY_CLEAR


def is_terrain(node: Node) -> bool:
    return bodies.TERRAIN in node.tags and node.primitive in ("mesh", "model")


def is_rooted(node: Node) -> bool:
    return bodies.ROOTED in node.tags


def is_draped(node: Node) -> bool:
    return bool(node.components and (course := node.get(Course)) and course.draped)


def may_join(first: Node, second: Node) -> bool:
    """Roads cross, fences meet, and a gate stands in both, without being in each other's way."""
    if not (is_rooted(first) and is_rooted(second)):
        return False
    if first.get(Course) and second.get(Course):
        return (bodies.ROAD in first.tags) == (bodies.ROAD in second.tags)
    return any("gate" in gate.tags and line.get(Course) for gate, line in ((first, second), (second, first)))


def whole_of(store: Store, body: int) -> int:
    """The outermost room or made object that it belongs to, or itself. Terrain does not own what is on it."""
    above = (store.nodes[one] for one in store.ancestors(body))
    wholes = [one.id for one in above if not one.has_shape and (one.get(Recipe) or bodies.ROOM in one.tags)]
    return wholes[-1] if wholes else body


def terrains_under(index: Bodies, box: Bounds) -> Iterator[int]:
    """Those that share some of its plan, at any height."""
    column = between_heights(box, -_EVERYWHERE, _EVERYWHERE)
    return (one for one, _ in index.meeting(column) if is_terrain(index.store.nodes[one]) and one not in index.volumes)


def sole(node: Node, shape: Assembly) -> Floats:
    """The points by which it meets the ground, shaped (3, N): for something rooted, only those of its very bottom."""
    width, _, depth = extent(shape.bounds)
    top = shape.bounds[1] + (PENETRATION if is_rooted(node) else max(width, depth))
    low = [relief.samples(piece) for piece in shape.pieces if piece.bounds[1] <= top]
    points = low[0] if len(low) == 1 else np.hstack(low)
    return points.compress(points[1] <= max(top, points[1].min()), axis=1)


def rise_to_stand(node: Node, height: float, gaps: Floats) -> Floats:
    """From the gaps under a sole, along the last axis. What is rooted sinks until no daylight shows under it."""
    resting = -gaps.min(axis=-1)
    if not is_rooted(node):
        return np.asarray(resting)
    deepest = np.where(np.isfinite(gaps), gaps, -np.inf).max(axis=-1)
    return np.asarray(np.maximum(-deepest, resting - _MOST_BURIED * height))


def gaps_under(points: Floats, ground: Assembly) -> Floats:
    """Infinite beyond the ground's edge."""
    return np.asarray(points[1] - relief.heights(ground, points[0], points[2]))


def stance(node: Node, shape: Assembly, ground: Assembly) -> Stance | None:
    """None if it seems buried or is beside the ground, which the exact tests must then settle."""
    if is_draped(node):
        return Stance(0.0, True)
    points = sole(node, shape)
    gaps = gaps_under(points, ground)
    least, (width, height, depth) = float(gaps.min()), extent(shape.bounds)
    if least == math.inf:
        return None
    if is_rooted(node):
        is_buried = gaps.max() < -min(_DEEPEST_ROOTS, height / 2)
        return None if is_buried else Stance(least, True)
    allowed = height if bodies.FLOOR in node.tags else _DEEPEST_FOOTING if bodies.WALL in node.tags else 0.0
    if least < -allowed - OVERLAPPING:
        return None
    levels = points[1] - gaps
    return Stance(least, bool(levels.max() - levels.min() <= math.hypot(width, depth)))


def lift_out(index: Bodies, body: int, ground: int) -> tuple[int, float] | None:
    """For a body that is buried in a made terrain: the whole that it belongs to, and how far that must rise."""
    store = index.store
    if not (is_terrain(store.nodes[ground]) and store.nodes[ground].get(Recipe)) or is_terrain(store.nodes[body]):
        return None
    whole = whole_of(store, body)
    if whole in store.ancestors(ground):
        return None
    node, shape = store.nodes[whole], bodies.assemble(store, bodies.solid_shapes_below(store, whole))
    gaps = gaps_under(sole(node, shape), index.shape(ground))
    return (whole, float(rise_to_stand(node, extent(shape.bounds)[1], gaps))) if gaps.min() < 0 else None


def stance_between(index: Bodies, body: int, shape: Assembly, other: int) -> Stance | None:
    """For a body with this shape, if `other` is terrain, a road on it, or open ground that plainly carries it."""
    node, under = index.store.nodes[body], index.store.nodes[other]
    is_road = bodies.ROAD in under.tags and is_draped(under)
    if (is_terrain(under) or (is_road and not is_rooted(node))) and not is_terrain(node) and body not in index.volumes:
        return stance(node, shape, index.shape(other))
    if may_be_ground(under) and body not in index.volumes and _is_open_ground(index.shape(other), shape.bounds):
        found = stance(node, shape, index.shape(other))
        return found if found and found.stands and found.gap >= -OVERLAPPING and not is_draped(node) else None
    return None


def may_be_ground(node: Node) -> bool:
    """A first look, which rules out nearly everything in a room."""
    is_dense = node.mesh is not None and len(node.mesh.faces) > _DENSE
    return is_dense or bodies.TERRAIN in node.tags or bodies.ROAD in node.tags


def _is_open_ground(ground: Assembly, box: Bounds) -> bool:
    """Whether an untagged mesh is wide, and all of it near a box slopes gently, so that points can tell."""
    width, _, depth = extent(ground.bounds)
    if len(ground.pieces) > 1 or width * depth < SURELY_GROUND_AREA:
        return False
    piece = ground.pieces[0]
    near = piece.facets_near(box, TOUCHING)[0]
    return bool(len(near) and triangles.normalised(triangles.area_normals(piece.facets(near)))[1].min() >= _GENTLE)
