"""Every surface within a window of the scene, and the part of each that has room for one walker's height."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import Any

import numpy as np
import shapely

from scenewright import progress
from scenewright.geometry.bounds import extent
from scenewright.geometry.boxes import Floats, Indices, Mask
from scenewright.usage.forms import Solid, place_all
from scenewright.usage.groundwork import Groundwork
from scenewright.usage.projection import (
    NOTHING,
    Geometries,
    areas_of,
    edges_of,
    lines_of,
    meets,
    merged,
    shadow,
    subdivided,
)
from scenewright.usage.request import Walker
from scenewright.usage.surfaces import Surface, slopes_of

Window = tuple[float, float, float, float]
"""The least x and z, then the greatest."""

GIVE = 0.003
"""Added to a step and taken off a height, so that exactly so much passes."""
CRACK = 0.05
"""A gap between two surfaces that is walked over."""

_EVEN = 0.02
_LONGEST_OVER_TERRAIN = 2.5
_FEW_LEVELS = 32
_FEW_PARTS = 16


def _around(shape: Any, reach: float) -> Window:
    x0, z0, x1, z1 = shape.bounds
    return (x0 - reach, z0 - reach, x1 + reach, z1 + reach)


class Patch:
    """A surface less what stands on it or hangs too low over it."""

    def __init__(self, footing: "Footing", surface: Surface) -> None:
        self._footing, self.surface = footing, surface
        self.heights = surface.heights

    @cached_property
    def outline(self) -> Any:
        outline, window = self.surface.outline, shapely.box(*self._footing.window)
        outline = outline if window.covers(outline.envelope) else shapely.multipolygons(areas_of(outline & window))
        outline = NOTHING if outline is None else outline
        shapely.prepare(outline)
        return outline

    @cached_property
    def nearby(self) -> tuple[Indices, Floats, Floats]:
        """The solids over or beside it, with its least and greatest height at each."""
        footing = self._footing
        found = np.sort(footing.tree.query(self.outline, "dwithin", CRACK))
        shares = np.array([0, 0.5, 1] if not self.surface.is_level else [0])
        low, high = footing.boxes[found, None, 0:3:2], footing.boxes[found, None, 3::2]
        grid = np.stack(np.meshgrid(shares, shares), axis=2).reshape(-1, 2)
        heights = self.heights((low + (high - low) * grid).reshape(-1, 2)).reshape(len(found), len(grid))
        least, most = heights.min(axis=1), heights.max(axis=1)
        if not self.surface.is_plane:  # Under something wide, nine points tell little of a terrain.
            wide = (high - low).max(axis=(1, 2), initial=0) > 6 * _LONGEST_OVER_TERRAIN
            least[wide], most[wide] = self.surface.low, self.surface.high
        return found, least, most

    def neighbours(self, below: float, above: float) -> list["Patch"]:
        """At least the patches that come so near to its height, on it or beside it."""

        def matter(tops: Floats) -> Mask:
            near: Mask = meets(tops, _around(self.outline, 2 * CRACK))
            near[near] = shapely.dwithin(self.outline, shapely.polygons(tops[near, :, ::2]), 2 * CRACK)
            rises = self._over_it(tops[near])
            is_long = np.ptp(tops[near, :, ::2], axis=1).max(axis=1) > _LONGEST_OVER_TERRAIN
            near[near] = (is_long & (not self.surface.is_plane)) | (
                (rises.max(axis=1) >= -below - CRACK) & (rises.min(axis=1) <= above + CRACK)
            )
            return near

        footing, (numbers, least, most) = self._footing, self.nearby
        return [
            *footing.patches_of(numbers, least - below, most + above, matter),
            *footing.plane(self.surface.low - below, self.surface.high + above),
        ]

    def _over_it(self, triangles: Floats) -> Floats:
        """How high each corner is."""
        return triangles[:, :, 1] - self.heights(triangles[:, :, ::2].reshape(-1, 2)).reshape(-1, 3)

    @cached_property
    def cuts(self) -> tuple[list[int], Geometries]:
        """The bodies in the way, and the plan of each."""
        footing, (found, least, most) = self._footing, self.nearby
        low, high = footing.band
        within = (footing.boxes[found, 4] > least + low) & (footing.boxes[found, 1] < most + high)
        even: list[tuple[Solid, Any]] = []
        uneven: list[tuple[Solid, Any]] = []
        for number, bottom, top in zip(*(one[within].tolist() for one in (found, least, most)), strict=True):
            progress.stop_if_cancelled()
            solid = footing.solids[number]
            is_wide = (
                len(solid.form.triangles) > 2_000
                and shapely.box(*footing.boxes[number, [0, 2, 3, 5]]).area > 4 * self.outline.area
            )
            if top - bottom <= _EVEN and not is_wide and (self.surface.is_level or solid.id not in self.surface.owners):
                even.append((solid, solid.own_outline(top + low, bottom + high)))
            else:
                uneven.append((solid, self._kept_shadow(solid, top - bottom > _EVEN)))
        even, uneven = ([pair for pair in pairs if pair[1] is not NOTHING] for pairs in (even, uneven))
        shapes = np.concatenate([place_all(even), np.array([shape for _, shape in uneven], object)])
        return [solid.id for solid, _ in (*even, *uneven)], shapes

    def _kept_shadow(self, solid: Solid, is_uneven: bool) -> Any:
        footing, make = self._footing, partial(self._shadow, solid, is_uneven)
        if self.surface.is_level:  # It is put together anew for each route.
            return make()
        return footing.groundwork.get((self.surface, footing.window, footing.band, solid), make)

    @cached_property
    def _windows(self) -> list[Window]:
        """Round its parts, which may be far apart: a floor shares its level with whatever else is as high."""
        parts = areas_of(self.outline)
        return [_around(part, CRACK) for part in (parts if 0 < len(parts) <= _FEW_PARTS else [self.outline])]

    def _shadow(self, solid: Solid, is_uneven: bool) -> Any:
        if solid.form.is_convex and solid.id in self.surface.owners:
            return NOTHING
        window = _around(self.outline, CRACK)
        which = solid.triangles_near(self._windows)
        triangles, shells, upward = solid.triangles(which), solid.form.shells[which], solid.form.upward[which]
        if not self.surface.is_level and solid.id in self.surface.owners:
            # Of its own body, only what hangs over it or rises out of it is in the way.
            counts = (upward <= 1e-3) & (triangles[:, :, 1].max(axis=1) > self.surface.low)
            steep = (upward > 1e-3) & (upward < np.cos(np.radians(self._footing.walker.slope)) - 1e-6)
            counts[steep] = shapely.contains_xy(self.outline, triangles[steep, :, ::2].mean(axis=1))
            triangles, shells = triangles[counts], np.full(np.count_nonzero(counts), -1)
        else:
            high_enough = triangles[:, :, 1].max(axis=1) > self.surface.low
            triangles, shells = triangles[high_enough], shells[high_enough]
            if is_uneven and not self.surface.is_plane and max(extent(solid.bounds)[::2]) > 3 * _LONGEST_OVER_TERRAIN:
                triangles, shells = subdivided(triangles, shells, _LONGEST_OVER_TERRAIN, window)
        return shadow(triangles, self._over_it(triangles), shells, *self._footing.band)

    @cached_property
    def cut(self) -> Any:
        cut = merged(self.cuts[1])
        shapely.prepare(cut)
        return cut

    @cached_property
    def free(self) -> Any:
        free = self.outline if self.cut.is_empty else self.outline.difference(self.cut)
        shapely.prepare(free)
        return free

    @cached_property
    def edges(self) -> Floats:
        return edges_of(self.free)

    @cached_property
    def edge_tree(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(self.edges))

    def owner_at(self, point: Sequence[float]) -> int | None:
        """What ends it at a point of its edge: something in the way, or else the body whose top it is."""
        spot = shapely.Point(point)
        owners: Sequence[int | None]
        for owners, shapes in (self.cuts, (self.surface.owners, self.surface.shapes)):
            distances = shapely.distance(np.array(shapes, object), spot)
            if len(distances) and distances.min() < 0.01:
                return owners[int(distances.argmin())]
        return None


class Footing:
    def __init__(
        self,
        solids: Sequence[Solid],
        walker: Walker,
        window: Window,
        grounds: Collection[int],
        has_plane: bool,
        groundwork: Groundwork,
    ) -> None:
        """With `has_plane`, y = 0 is ground too, except where one of `grounds` lies lower or is uneven."""
        self.solids, self.walker, self.window, self.has_plane = solids, walker, window, has_plane
        self.band = (min(walker.step, 0.7 * walker.height) + GIVE, walker.height - GIVE)
        self.boxes = np.array([solid.bounds for solid in solids]).reshape(-1, 6)
        self.tree = shapely.STRtree(shapely.box(*self.boxes[:, [0, 2, 3, 5]].T))
        self._grounds, self.groundwork = grounds, groundwork
        self._levels: dict[int, list[tuple[Solid, float]]] = {}
        self._keys: list[list[int]] = []
        for solid in solids:
            levels = solid.form.surfaces(walker.slope)[0]
            self._keys.append([round((solid.base + solid.rise * level) * 1000) for level in levels])
            for key, level in zip(self._keys[-1], levels, strict=True):
                self._levels.setdefault(key, []).append((solid, level))
        self._level_patches: dict[int, Patch] = {}
        self._slope_patches: dict[tuple[int, int], list[Patch]] = {}

    def patches_of(
        self, numbers: Indices, lows: Floats, highs: Floats, matter: Callable[[Floats], Mask]
    ) -> list[Patch]:
        """Those that these solids have a share in, each between its own two heights.

        A fence over hills has a level for each picket. Of such a solid, only the triangles that `matter` count.
        """
        keys: set[int] = set()
        slopes: list[Patch] = []
        for number, low, high in zip(numbers.tolist(), lows.tolist(), highs.tolist(), strict=True):
            solid = self.solids[number]
            if solid.bounds[1] <= high and solid.bounds[4] >= low:
                levels, stretches = solid.form.surfaces(self.walker.slope)
                counts = [True] * (len(levels) + len(stretches))
                if len(levels) > _FEW_LEVELS:
                    groups = [*levels.values(), *stretches]
                    starts = np.cumsum([0, *map(len, groups[:-1])])
                    counts = np.logical_or.reduceat(matter(solid.triangles(np.concatenate(groups))), starts).tolist()
                keys.update(key for key in compress(self._keys[number], counts) if low <= key / 1000 <= high)
                for place, stretch in enumerate(stretches):
                    heights = solid.base + solid.form.triangles[stretch, :, 1]
                    if heights.min() <= high and heights.max() >= low and counts[len(levels) + place]:
                        slopes += self._slopes(solid, place, stretch)
        return [patch for patch in (*map(self.level, sorted(keys)), *slopes) if not patch.outline.is_empty]

    def patches_near(self, shape: Any, reach: float, low: float, high: float) -> list[Patch]:
        numbers = np.sort(self.tree.query(shape, "dwithin", reach))
        lows, highs = np.full(len(numbers), low), np.full(len(numbers), high)
        found = self.patches_of(numbers, lows, highs, lambda tops: meets(tops, _around(shape, reach + CRACK)))
        return [
            patch for patch in dict.fromkeys([*found, *self.plane(low, high)]) if patch.outline.dwithin(shape, reach)
        ]

    def plane(self, low: float, high: float) -> list[Patch]:
        return [self.level(0)] if self.has_plane and low <= 0 <= high else []

    def level(self, millimetres: int) -> Patch:
        if millimetres not in self._level_patches:
            slope, headroom = self.walker.slope, self.band[1]
            treads = [
                (solid, solid.form.tread(level, slope, headroom)) for solid, level in self._levels.get(millimetres, ())
            ]
            treads = [pair for pair in treads if pair[1] is not NOTHING]
            shapes = list(place_all(treads))
            owners: list[int | None] = [solid.id for solid, _ in treads]
            if millimetres == 0 and self.has_plane:
                shapes.append(shapely.box(*self.window).difference(merged(self._instead_of_the_plane())))
                owners.append(None)
            self._level_patches[millimetres] = Patch(
                self, Surface(shapes, owners, millimetres / 1000, millimetres / 1000)
            )
        return self._level_patches[millimetres]

    def _instead_of_the_plane(self) -> list[Any]:
        return [
            solid.place(solid.form.hull)
            for solid in self.solids
            if solid.id in self._grounds
            and (
                solid.bounds[4] < -GIVE
                or (solid.bounds[1] < -GIVE and not solid.form.is_convex and solid.form.surfaces(self.walker.slope)[1])
            )
        ]

    def _slopes(self, solid: Solid, place: int, stretch: Indices) -> list[Patch]:
        if (solid.id, place) not in self._slope_patches:
            found = self.groundwork.get(
                (solid, self.walker.slope, place), lambda: list(slopes_of(solid.triangles(stretch), solid.id))
            )
            self._slope_patches[solid.id, place] = [Patch(self, slope) for slope in found]
        return self._slope_patches[solid.id, place]
