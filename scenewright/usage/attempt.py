"""One search for a way, by one walker among one set of bodies."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.geometry.transform import Vec3
from scenewright.usage import ways
from scenewright.usage.borders import flood
from scenewright.usage.ends import End
from scenewright.usage.footing import Footing, Patch, Window
from scenewright.usage.forms import Solid
from scenewright.usage.groundwork import Groundwork
from scenewright.usage.lanes import Lanes, Spots
from scenewright.usage.projection import Geometries, areas_of, merged
from scenewright.usage.request import Walker
from scenewright.usage.search import Search
from scenewright.usage.site import Site

_DETOUR = 3.0
_SEAM = 0.002


class Setting(NamedTuple):
    site: Site
    groundwork: Groundwork
    solids: Sequence[Solid]
    window: Window
    ends: tuple[End, End]
    grounds: Collection[int]
    has_plane: bool
    is_whole: bool
    """Whether the window holds all of the scene."""
    later: Sequence[End] = ()
    """Goals that other attempts may seek on the same patches."""


class Attempt:
    def __init__(self, setting: Setting, walker: Walker, like: "Attempt | None" = None) -> None:
        """`like` is an attempt that differs only in the walker's width or the goal, and so has the same patches."""
        self.setting, self.walker = setting, walker
        self.footing: Footing = (
            like.footing
            if like
            else Footing(setting.solids, walker, setting.window, setting.grounds, setting.has_plane, setting.groundwork)
        )
        borders = (
            like.lanes.borders
            if like
            else flood(
                self.footing, (patch for end in (*setting.ends, *setting.later) for patch in end.patches(self.footing))
            )
        )
        self.lanes: Lanes = (
            like.lanes if like and like.walker == walker else Lanes(borders, self.footing.band[0], walker.width)
        )

    @cached_property
    def spots(self) -> list[list[Spots]]:
        """At the start, and at the goal."""
        return [
            [spots for spots in end.spots(self.footing, self.lanes) if spots.patch in self.lanes.borders]
            for end in self.setting.ends
        ]

    @cached_property
    def way(self) -> tuple[Floats, bool]:
        """Close points, and whether they get to the goal."""
        stops, arrives = Search(self.lanes, self.spots[0], self.spots[1], self.setting.ends[1].middle).shortest()
        return (ways.draped(self.lanes, ways.pulled_taut(self.lanes, stops)) if stops else np.empty((0, 3))), arrives

    @cached_property
    def regions(self) -> list[dict[Patch, Any]]:
        """All that can be walked to from the start, and from the goal."""
        return [self._region(spots) for spots in self.spots]

    @cached_property
    def arrives(self) -> bool:
        """Without the cost of finding the way."""
        region = self._region(self.spots[0])
        return any(
            spots.patch in region and shapely.intersects_xy(region[spots.patch], spots.points).any()
            for spots in self.spots[1]
        )

    def turning_circle(self) -> tuple[float, Vec3]:
        """The diameter and middle of the largest circle of free floor at the goal, as far as one can get there."""
        goal = self.setting.ends[1]
        around = goal.shape.buffer(_DETOUR, quad_segs=1)  # The way to its other side may lead through the next room.
        parts = [
            part
            for patch in goal.patches(self.footing)
            if patch in self.lanes.borders
            for part in areas_of(self.lanes.area(patch).intersection(around))
        ]
        # A rug and the floor round it are patches of their own, with a seam between them.
        middles = areas_of(merged(parts).buffer(_SEAM))
        arrival = shapely.Point(self.way[0][-1, ::2])
        reached = merged(areas_of(min(middles, key=arrival.distance).intersection(goal.shape.buffer(_SEAM))))
        radius = shapely.maximum_inscribed_circle(reached, 1e-3)
        x, z = radius.coords[0]
        return float(2 * (radius.length - _SEAM + self.lanes.radius)), (x, float(self.way[0][-1, 1]), z)

    @property
    def is_enclosed(self) -> bool:
        """Whether one end is shut in within the window, so that a wider one would not help."""
        inner = shapely.box(*self.setting.window).buffer(-self.walker.width / 2 - 0.01)
        return any(all(inner.covers(shape.envelope) for shape in region.values()) for region in self.regions)

    def _region(self, seeds: Sequence[Spots]) -> dict[Patch, Any]:
        parts: dict[Patch, tuple[Geometries, shapely.STRtree, set[int]]] = {}
        pending = [(spots.patch, spots.points) for spots in seeds]
        for patch, points in pending:
            if patch not in parts:
                areas = areas_of(self.lanes.area(patch))
                shapely.prepare(areas)
                parts[patch] = (areas, shapely.STRtree(areas), set())
            areas, tree, known = parts[patch]
            edges, strides, onto = self.lanes.thresholds(patch)
            for part in sorted(set(tree.query(shapely.points(points))[1].tolist()) - known):
                if shapely.intersects_xy(areas[part], points).any():
                    known.add(part)
                    leaving = np.flatnonzero(shapely.intersects_xy(areas[part], edges.mean(axis=1))).tolist()
                    for other in dict.fromkeys(onto[one] for one in leaving):
                        chosen = [one for one in leaving if onto[one] is other]
                        pending.append((other, edges[chosen].mean(axis=1) + strides[chosen]))
        found: dict[Patch, Any] = {
            patch: shapely.multipolygons(areas[sorted(known)]) for patch, (areas, _, known) in parts.items() if known
        }
        shapely.prepare(list(found.values()))
        return found
