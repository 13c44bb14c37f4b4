"""An object's plan symbol is what shows of it from above, so every kind and every imported model has one."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.drawing.marks import Array, direction, hull_of, left_of, strokes
from scenewright.drawing.projection import PlanMesh, Top
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.usage.projection import mended

NOTHING = shapely.Polygon()

_BARE = frozenset({"cube", "cylinder", "sphere", "capsule", "cone", "plane", "wedge"})
# Parts above the cut are an object's top, and hang over nothing, if they rise little or cover this share of it.
_FITTING, _LID = 0.4, 0.6
_OVERHANG = 1.7
_WALK_IN = 3.0
_MOST_TRIANGLES, _MOST_KEPT_TRIANGLES = 60_000, 15_000


@dataclass(frozen=True)
class Symbol:
    footprint: BaseGeometry
    """Of what is drawn in full lines."""
    lines: BaseGeometry
    overhead: BaseGeometry = NOTHING
    """The area of what hangs above the cut."""
    top: Top | None = None
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    angle: float = 0.0
    """With `origin`, where `top` stands."""
    is_plain: bool = False
    """Whether it is little more than an outline."""

    def placed(self, origin: tuple[float, float, float], angle: float) -> "Symbol":
        axes = np.array([along := direction(angle), left_of(along)])
        shapes = np.array([self.footprint, self.lines, self.overhead])
        footprint, lines, overhead = shapely.transform(shapes, lambda points: points @ axes + origin[:2])
        return Symbol(mended(footprint), lines, overhead, self.top, origin, angle, self.is_plain)

    def height_at(self, place: Array) -> float:
        assert self.top is not None
        axes = np.array([along := direction(self.angle), left_of(along)])
        return self.top.height_at(axes @ (place - self.origin[:2])) + self.origin[2]


class Symbols:
    """Objects of one shape share the work, wherever they stand and however they are turned about the vertical."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[object, Symbol] = {}

    def of(self, node_id: int, shapes: list[int], cut: float = math.inf) -> Symbol:
        store, world = self._store, self._store.world
        a, _, _, x, _, _, _, y, g, _, _, z = world.matrix(node_id)
        angle = math.degrees(math.atan2(-g, a))
        inward = transform.invert(transform.compose((x, y, z), (0, angle, 0)))
        matrices = [transform.multiply(inward, world.shape_matrix(shape)) for shape in shapes]
        if all(world.shape_bounds(shape)[4] <= cut for shape in shapes):
            cut = math.inf
        meshes = tuple(_mesh(store.nodes[shape]) for shape in shapes)
        is_bare = len(shapes) == 1 and store.nodes[shapes[0]].primitive in _BARE
        key = (meshes, (np.array(matrices).round(7) + 0.0).tobytes(), round(cut - y, 3), is_bare)
        if key not in self._known:
            is_worth_keeping = not is_bare and sum(len(mesh.faces) for mesh in meshes) <= _MOST_KEPT_TRIANGLES
            self._known[key] = (_kept if is_worth_keeping else _worked_out)(*key)
        return self._known[key].placed((x, -z, y), angle)


def _mesh(node: Node) -> Mesh:
    """Small balls, as leaves and knobs are, would otherwise be most of a symbol's triangles."""
    is_small_ball = node.part and node.primitive in ("sphere", "capsule", "torus") and max(node.dimensions) < 0.6
    return node.shape(20) if is_small_ball else node.shape()


def _worked_out(meshes: tuple[Mesh, ...], matrices: bytes, cut: float, is_bare: bool) -> Symbol:
    parts = list(map(PlanMesh.placed, meshes, np.frombuffer(matrices).reshape(-1, 12)))
    return _bare(parts[0], cut) if is_bare else _symbol(parts, cut)


_kept = lru_cache(maxsize=128)(_worked_out)
"""From one plan to the next."""
forget = _kept.cache_clear


def _bare(surface: PlanMesh, cut: float) -> Symbol:
    hull = hull_of(surface.points[:, :2])
    if surface.points[:, 2].min() >= cut:
        return Symbol(NOTHING, NOTHING, hull)
    return Symbol(hull, hull.boundary, top=surface.top(), is_plain=True) if hull.area else Symbol(NOTHING, hull)


def _symbol(parts: list[PlanMesh], cut: float) -> Symbol:
    low = [part for part in parts if part.points[:, 2].min() < cut]
    high = [part for part in parts if part.points[:, 2].min() >= cut]
    overhead = PlanMesh.joined(high).footprint() if high else NOTHING
    if not low:
        return Symbol(NOTHING, NOTHING, overhead)
    whole, lower = PlanMesh.joined(parts), PlanMesh.joined(low)
    if np.ptp(lower.points[:, :2], axis=0).min() >= _WALK_IN and whole.points[:, 2].max() > cut + 0.8:
        return _cut_open(whole, cut)
    footprint = lower.footprint()
    rise = whole.points[:, 2].max() - lower.points[:, 2].max()
    if high and (rise < _FITTING or overhead.intersection(footprint).area >= _LID * footprint.area):
        both = footprint.union(overhead)
        if both.area <= _OVERHANG * footprint.area:
            return _from_above(whole, both)
    return replace(_from_above(lower, footprint), overhead=overhead)


def _from_above(surface: PlanMesh, footprint: BaseGeometry) -> Symbol:
    if footprint.is_empty:  # All of it is edge-on, as a poster is.
        return Symbol(NOTHING, hull_of(surface.points[:, :2]))
    edges = surface.visible_edges() if len(surface.faces) <= _MOST_TRIANGLES else None
    lines = footprint.simplify(surface.size / 1000).boundary if edges is None else edges
    inner = footprint.convex_hull.buffer(-0.2 * float(np.ptp(surface.points[:, :2], axis=0).min()))
    return Symbol(footprint, lines, top=surface.top(), is_plain=not inner.intersects(lines))


def _cut_open(whole: PlanMesh, cut: float) -> Symbol:
    """Something large enough to walk into, such as a house in one mesh, is drawn without its roof."""
    lower = whole.below(cut)
    symbol = _from_above(lower, lower.footprint())
    section = shapely.line_merge(strokes(whole.contour(cut).round(7))).simplify(1e-4)
    lines = shapely.multilinestrings([*shapely.get_parts(section), *shapely.get_parts(symbol.lines)])
    overhead = whole.footprint()
    return replace(symbol, lines=lines, overhead=overhead if overhead.area > 1.2 * symbol.footprint.area else NOTHING)


def tree_sign(symbol: Symbol) -> tuple[BaseGeometry, BaseGeometry]:
    """Circles for its crown and its trunk."""
    radius = math.sqrt(shapely.GeometryCollection([symbol.footprint, symbol.overhead]).convex_hull.area / math.pi)
    middle = shapely.Point(symbol.origin[:2])
    return middle.buffer(max(radius, 0.01), quad_segs=8), middle.buffer(radius / 10, quad_segs=3)


def hangers(symbol: Symbol) -> BaseGeometry:
    """A rail with clothes hangers: the sign for a wardrobe, which from above is only a box."""
    axes = np.array([along := direction(symbol.angle), left_of(along)])
    corners = shapely.get_coordinates(symbol.footprint) @ axes.T
    (left, front), (right, back) = corners.min(axis=0), corners.max(axis=0)
    middle, reach = (front + back) / 2, 0.33 * (back - front)
    lines = [[(left, middle), (right, middle)]]
    for number, x in enumerate(np.linspace(left, right, min(int((right - left) / 0.14), 60) + 2)[1:-1]):
        lean = 0.1 * reach * (-1) ** (number // 2)
        lines.append([(x - lean, middle - reach), (x + lean, middle + reach)])
    return strokes(np.array(lines) @ axes)
