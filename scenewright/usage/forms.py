"""Bodies as they matter to someone on foot. Equal bodies share a `Form`, and with it the work done on it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.boxes import Floats, Indices, Mask
from scenewright.geometry.piece import Piece
from scenewright.geometry.transform import Matrix
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.spatial.room import Point
from scenewright.usage.doors import frame_of
from scenewright.usage.projection import NOTHING, Geometries, connected, covered_by, mended, normals_of, shadow

_MOST_KEPT = 1024
_MOST_DENSE_TRIANGLES = 400_000
_MOST_TESTED_FOR_CONVEXITY = 600
_MOST_SEARCHED_FOR_SHELLS = 60_000
_MOST_ROUNDS_OF_TESTS = 64
_LARGEST_DETAIL, _SEGMENTS_OF_A_DETAIL = 0.75, 16
_LEVEL = 0.001
"""Surfaces whose heights differ by less are one level."""
_LEAST_SLOPE_AREA = 0.04
_SLAT_GAP = 0.05
_NARROWEST_TREAD = 0.04
_DENSE, _SPRAWLING, _NEAR = 200, 5.0, 0.5  # Triangles, metres and metres.

_identity_of = attrgetter("primitive", "mesh", "dimensions", "position", "rotation", "scale")


class Form:
    """Triangles about an origin, upright and at their true size."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        triangles, shells = [np.empty((0, 3, 3))], [np.empty(0, np.int64)]
        first = 0
        for piece in pieces:
            is_detail = len(pieces) > 1 and piece.mesh is None and max(extent(piece.bounds)[::2]) < _LARGEST_DETAIL
            facets = piece._replace(mesh=piece.shape(_SEGMENTS_OF_A_DETAIL)).facets() if is_detail else piece.facets()
            own = np.ascontiguousarray(facets.transpose(2, 1, 0))
            shells.append(np.full(len(own), first) if piece.is_convex else _convex_shells(own, first))
            first += len(own)
            upward = normals_of(own)[:, 1]
            is_sheet_facing_down = upward.sum() < -0.5 * np.abs(upward).sum()
            triangles.append(own[:, ::-1] if is_sheet_facing_down else own)
        self.triangles: Floats = np.concatenate(triangles)
        self.shells: Indices = np.concatenate(shells)
        """For a triangle that bounds a convex solid, the first triangle of that solid. The others have -1."""
        self.is_convex = len(pieces) == 1 and pieces[0].is_convex
        self._outlines: dict[tuple[float, float], Any] = {}
        self._surfaces: dict[float, tuple[dict[float, Indices], list[Indices]]] = {}
        self._treads: dict[tuple[float, float, float], Any] = {}

    @cached_property
    def upward(self) -> Floats:
        """The y of each triangle's unit normal."""
        normals = normals_of(self.triangles)
        return np.asarray(normals[:, 1] / np.linalg.norm(normals, axis=1))

    @cached_property
    def _heights(self) -> list[float]:
        """Between two of these, its section does not change. For a form with slopes, only its bottom and top."""
        heights = np.unique(self.triangles[:, :, 1].round(7)).tolist() or [0.0]
        return heights if self._is_stepped else [heights[0], heights[-1]]

    @cached_property
    def _is_stepped(self) -> bool:
        return bool((np.minimum(np.abs(self.upward), 1 - np.abs(self.upward)) < 1e-9).all())

    @cached_property
    def hull(self) -> Any:
        points = self.triangles[:, :, ::2].reshape(-1, 2)
        return shapely.convex_hull(shapely.linestrings(points)) if len(points) else NOTHING

    @cached_property
    def plan_boxes(self) -> Floats:
        """Shaped (4, N): each triangle's least x and z, then its greatest. A shell counts as a whole."""
        plan, whole = self.triangles[:, :, ::2].transpose(1, 2, 0), np.flatnonzero(self.shells >= 0)
        boxes, shells = (
            np.concatenate([np.minimum.reduce(list(plan)), np.maximum.reduce(list(plan))]),
            self.shells[whole],
        )
        for side, outermost in zip(boxes, (np.minimum, np.minimum, np.maximum, np.maximum), strict=True):
            outermost.at(side, shells, side[whole])
            side[whole] = side[shells]
        return boxes

    @cached_property
    def corners(self) -> list[list[float]]:
        """Of its hull."""
        return list(shapely.get_coordinates(self.hull).tolist())

    def outline(self, low: float, high: float) -> Any:
        """The plan of what lies between two heights."""
        heights = self._heights
        if high <= heights[0] or low >= heights[-1] or low >= high:
            return NOTHING
        if self._is_stepped:
            key: tuple[float, float] = (
                max(bisect_right(heights, low), 1),
                min(bisect_left(heights, high), len(heights) - 1),
            )
        else:
            key = (round(max(low, heights[0] - 1e-3), 4), round(min(high, heights[-1] + 1e-3), 4))
        if key not in self._outlines:
            if len(self._outlines) > _MOST_KEPT:
                self._outlines.clear()
            self._outlines[key] = shadow(self.triangles, self.triangles[:, :, 1], self.shells, low, high)
        return self._outlines[key]

    def surfaces(self, slope: float) -> tuple[dict[float, Indices], list[Indices]]:
        """The triangles no steeper than `slope` degrees: the level ones by height, and each stretch that slopes."""
        if slope not in self._surfaces:
            walkable = np.flatnonzero(self.upward >= math.cos(math.radians(slope)) - 1e-6)
            slopes = []
            if len(walkable) and not self._is_stepped:
                stretches = [walkable[group] for group in connected(self.triangles[walkable])]
                is_level = [np.ptp(self.triangles[one, :, 1]) < _LEVEL for one in stretches]
                slopes = [one for one, level in zip(stretches, is_level, strict=True) if not level]
                slopes = [one for one in slopes if self._gives_footing(self.triangles[one])]
                walkable = np.concatenate(
                    [walkable[:0], *(one for one, level in zip(stretches, is_level, strict=True) if level)]
                )
            heights = self.triangles[walkable, :, 1].max(axis=1, initial=-np.inf).round(5)
            levels = {float(height): walkable[heights == height] for height in np.unique(heights)}
            self._surfaces[slope] = (levels, slopes)
        return self._surfaces[slope]

    def _gives_footing(self, slope: Floats) -> bool:
        """A speck does not, and nor does the rail of a fence, which would be no tread if it were level."""
        if normals_of(slope)[:, 1].sum() <= 2 * _LEAST_SLOPE_AREA:
            return False
        plan = slope[:, :, ::2]
        longest = np.linalg.norm(np.roll(plan, 1, axis=1) - plan, axis=2).max(axis=1)
        has_a_broad_triangle = (normals_of(slope)[:, 1] > 2 * _NARROWEST_TREAD * longest).any()
        return bool(self.is_convex or has_a_broad_triangle or _unless_narrow(covered_by(slope)) is not NOTHING)

    def tread(self, level: float, slope: float, headroom: float) -> Any:
        """What can be stood on at a level: slats count as one board, and ledges under its own parts do not count."""
        key = (level, slope, headroom)
        if key not in self._treads:
            tread = covered_by(self.triangles[self.surfaces(slope)[0][level]])
            if not self.is_convex:
                tread = _unless_narrow(_closed(tread))
                if tread is not NOTHING:
                    tread = _unless_narrow(
                        tread.difference(_closed(self._over(tread, level + 2 * _LEVEL, level + headroom)))
                    )
            self._treads[key] = tread
        return self._treads[key]

    def _over(self, shape: Any, low: float, high: float) -> Any:
        x0, z0, x1, z1 = shape.buffer(_SLAT_GAP, quad_segs=1).bounds
        left, back, right, front = self.plan_boxes
        near = (left <= x1) & (right >= x0) & (back <= z1) & (front >= z0)
        return shadow(self.triangles[near], self.triangles[near, :, 1], self.shells[near], low, high)


def _unless_narrow(tread: Any) -> Any:
    return NOTHING if tread.buffer(-_NARROWEST_TREAD / 2).is_empty else tread


def _closed(shape: Any) -> Any:
    if shape.geom_type == "Polygon" and not shape.interiors:
        return shape
    return shape.buffer(_SLAT_GAP / 2, join_style="mitre").buffer(-_SLAT_GAP / 2, join_style="mitre")


def _convex_shells(triangles: Floats, first: int) -> Indices:
    """`Form.shells` for the triangles of one mesh, which are numbered from `first`."""
    shells = np.full(len(triangles), -1)
    by_size: dict[int, list[Indices]] = {}
    for group in connected(triangles) if 0 < len(triangles) <= _MOST_SEARCHED_FOR_SHELLS else ():
        by_size.setdefault(len(group), []).append(group)
    tested = 0
    for size, alike in sorted(by_size.items()):
        if not 4 <= size <= _MOST_TESTED_FOR_CONVEXITY:
            continue
        at_once = (_MOST_TESTED_FOR_CONVEXITY // size) ** 2
        for start in range(0, len(alike), at_once):
            groups = np.array(alike[start : start + at_once])
            groups = groups[_are_convex(triangles[groups])]
            shells[groups] = first + groups[:, :1]
            if (tested := tested + 1) >= _MOST_ROUNDS_OF_TESTS:
                return shells
    return shells


def _are_convex(meshes: Floats) -> Mask:
    """`meshes` is shaped (M, N, 3, 3)."""
    meshes = meshes - meshes[:, :1, :1]
    normals = normals_of(meshes.reshape(-1, 3, 3)).reshape(len(meshes), -1, 3)
    is_closed = np.abs(normals.sum(axis=1)).max(axis=1) <= 1e-6 * np.abs(normals).sum(axis=(1, 2))
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    farthest = (meshes.reshape(len(meshes), -1, 3) @ normals.transpose(0, 2, 1)).max(axis=1)
    ahead = farthest - (meshes[:, :, 0] * normals).sum(axis=2)
    # A tube with no ends passes both tests, but has no face that looks up.
    return np.asarray(is_closed & (ahead.max(axis=1) <= 1e-4) & (normals[:, :, 1].max(axis=1) > 0.1))


class Solid(NamedTuple):
    """A form where it stands."""

    id: int
    form: Form
    plan: tuple[float, float, float, float, float, float]
    """x and z in the world from the form's own: (a, b, c, d, e, f) gives a·x + b·z + c and d·x + e·z + f."""
    base: float
    rise: float
    """The world's y is `base` + `rise` times the form's."""
    bounds: Bounds

    def own_outline(self, low: float, high: float) -> Any:
        return self.form.outline((low - self.base) / self.rise, (high - self.base) / self.rise)

    def outline(self, low: float, high: float) -> Any:
        """The plan of what lies between two world heights."""
        return self.place(self.own_outline(low, high))

    def place(self, shape: Any) -> Any:
        if shape is NOTHING:
            return shape
        a, b, c, d, e, f = self.plan
        points = shapely.get_coordinates(shape) @ np.array(((a, d), (b, e))) + (c, f)
        return mended(shapely.set_coordinates(shape, points))

    def box_along(self, heading: Heading, about: Point) -> tuple[float, float, float, float]:
        """Its left, back, right and front along a heading's axes, from a point."""
        (a, b, c, d, e, f), (sin, cos) = self.plan, heading
        points = [(a * u + b * v + c - about[0], d * u + e * v + f - about[1]) for u, v in self.form.corners]
        xs, zs = [x * cos - z * sin for x, z in points], [x * sin + z * cos for x, z in points]
        return min(xs), min(zs), max(xs), max(zs)

    def triangles_near(self, windows: Sequence[Sequence[float]]) -> Indices:
        """At least those that meet one of these windows of the world: its least x and z, then its greatest."""
        return np.flatnonzero(np.any([self._may_meet(window) for window in windows], axis=0))

    def passes_by(self, box: Bounds) -> bool:
        """Whether it is a sprawling thing, such as a fence around a village, with nothing near the box in plan."""
        if len(self.form.triangles) < _DENSE or max(extent(self.bounds)[::2]) < _SPRAWLING:
            return False
        return not self._may_meet((box[0] - _NEAR, box[2] - _NEAR, box[3] + _NEAR, box[5] + _NEAR)).any()

    def _may_meet(self, window: Sequence[float]) -> Mask:
        a, b, c, d, e, f = self.plan
        world = np.array([(x - c, z - f) for x in window[::2] for z in window[1::2]])
        corners = np.linalg.solve([[a, b], [d, e]], world.T)
        (x0, z0), (x1, z1), (left, back, right, front) = corners.min(axis=1), corners.max(axis=1), self.form.plan_boxes
        return np.asarray((left <= x1) & (right >= x0) & (back <= z1) & (front >= z0))

    def triangles(self, which: Indices | slice = slice(None)) -> Floats:
        a, b, c, d, e, f = self.plan
        return np.asarray(self.form.triangles[which] @ [[a, 0, d], [0, self.rise, 0], [b, 0, e]] + (c, self.base, f))


def place_all(pairs: Sequence[tuple[Solid, Any]]) -> Geometries:
    """`Solid.place` for many at once."""
    shapes = np.empty(len(pairs), object)
    shapes[:] = [shape for _, shape in pairs]
    if not pairs:
        return shapes
    points, which = shapely.get_coordinates(shapes, return_index=True)
    plans = np.array([solid.plan for solid, _ in pairs]).reshape(-1, 2, 3)[which]
    placed = shapely.set_coordinates(shapes, (plans[:, :, :2] @ points[:, :, None])[:, :, 0] + plans[:, :, 2])
    shapes[:] = [mended(shape) for shape in placed]
    return shapes


_forms: dict[Hashable, Form] = {}
_dense_forms: dict[Hashable, Form] = {}  # Kept apart, so that memory stays bounded.


def solid_of(store: Store, body: int, bounds: Bounds) -> Solid:
    """Of a door only the frame is left, since a leaf can be opened."""
    nodes, world = store.nodes, store.world
    node, shapes = nodes[body], bodies.body_shapes(store, body)
    if bodies.DOOR in node.tags:
        shapes = frame_of(store, body, shapes)
    matrix = world.shape_matrix(body) if shapes == [body] else world.matrix(body)
    a, b, c, x, d, e, f, y, g, h, i, z = matrix
    is_upright = e > 0 and abs(b) + abs(d) + abs(f) + abs(h) < 1e-9
    across, deep = math.hypot(a, g), math.hypot(c, i)
    if is_upright and shapes == [body] and node.primitive in ("cube", "cylinder") and min(across, deep) > 0.01:
        return Solid(body, _unit_form(node.primitive), (a, c, x, g, i, z), y, e, bounds)
    cos, sin = (a / across, -g / across) if is_upright else (1.0, 0.0)
    inward = transform.invert((cos, 0.0, sin, x, 0.0, 1.0, 0.0, y, -sin, 0.0, cos, z))
    if all(shape == body or nodes[shape].parent == body for shape in shapes):
        linear = (
            cos * a - sin * g,
            cos * b - sin * h,
            cos * c - sin * i,
            d,
            e,
            f,
            sin * a + cos * g,
            sin * b + cos * h,
            sin * c + cos * i,
        )
        own = (node.primitive, node.mesh, node.dimensions) if body in shapes else None
        key: Hashable = (own, *(round(v, 9) for v in linear), *(_identity_of(nodes[s]) for s in shapes if s != body))
    else:
        key = tuple(
            (nodes[shape].primitive, nodes[shape].mesh, nodes[shape].dimensions, world.shape_matrix(shape))
            for shape in shapes
        )
    form = _forms.get(key) or _dense_forms.get(key)
    if form is None:
        form = Form([bodies.piece_of(store, shape).transformed(inward) for shape in shapes])
        kept, most = (_dense_forms, 4) if len(form.triangles) > 5_000 else (_forms, _MOST_KEPT)
        if len(kept) >= most and (kept is _forms or _triangles_in(kept) > _MOST_DENSE_TRIANGLES):
            kept.clear()
        kept[key] = form
    return Solid(body, form, (cos, sin, x, -sin, cos, z), y, 1.0, bounds)


def _triangles_in(forms: dict[Hashable, Form]) -> int:
    return sum(len(form.triangles) for form in list(forms.values()))  # Another thread may add one meanwhile.


def _unit_form(primitive: str) -> Form:
    if (form := _forms.get(primitive)) is None:
        identity: Matrix = transform.compose()
        form = _forms[primitive] = Form(
            [Piece(primitive, (1, 1, 1), None, identity, (-0.5, -0.5, -0.5, 0.5, 0.5, 0.5))]
        )
    return form
