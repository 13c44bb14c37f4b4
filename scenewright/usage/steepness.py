"""How steep a way is, and where steep ground hems it in."""

import math

import numpy as np
import shapely

from scenewright.geometry.bounds import extent
from scenewright.geometry.boxes import Floats
from scenewright.usage.attempt import Attempt
from scenewright.usage.request import Route
from scenewright.usage.surfaces import Slope

_LEVEL = 0.5
_TOUCHING = 0.01
_SMALLEST_GROUND = 1.5
"""The foot of a lamp can be stepped on too, but nobody calls its rim a slope."""


def steepest_on(attempt: Attempt, points: Floats) -> float | None:
    """Of the ground underfoot, in degrees and whichever way it falls, as a walker's `slope` is. None if it is level."""
    steepest = 0.0
    for patch in attempt.lanes.borders:
        if isinstance(patch.surface, Slope):
            over = points[shapely.contains_xy(patch.outline, points[:, ::2])]
            on = over[np.abs(patch.heights(over[:, ::2]) - over[:, 1]) < 1e-6]
            steepest = max(steepest, patch.surface.degrees(on[:, ::2]).max(initial=0))
    return float(steepest) if steepest >= _LEVEL else None


def steep_sides(attempt: Attempt, route: Route) -> tuple[int, ...]:
    """The sides of its narrowest gap that are no obstacles, but the ground itself where it gets too steep."""
    walked_on = {owner for patch in attempt.lanes.borders for owner in patch.surface.owners}
    flattest = math.cos(math.radians(attempt.walker.slope)) - 1e-6
    found = []
    for solid in attempt.setting.solids:
        is_ground = solid.id in walked_on and max(extent(solid.bounds)[::2]) >= _SMALLEST_GROUND
        if route.gap and solid.id in route.between and is_ground:
            windows = [(x - _TOUCHING, z - _TOUCHING, x + _TOUCHING, z + _TOUCHING) for x, _, z in route.gap]
            near = solid.triangles_near(windows)
            steep = near[(solid.form.upward[near] > 1e-3) & (solid.form.upward[near] < flattest)]
            sides = shapely.multipoints(np.array(route.gap)[:, ::2])
            if shapely.dwithin(shapely.polygons(solid.triangles(steep)[:, :, ::2]), sides, _TOUCHING).any():
                found.append(solid.id)
    return tuple(found)
