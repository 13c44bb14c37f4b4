"""What blocks a way. It is found by asking what would let the walker through: less width, a higher step, less height,
or the loose things gone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.usage import ways
from scenewright.usage.attempt import Attempt
from scenewright.usage.footing import Patch
from scenewright.usage.free_floor import PLAY
from scenewright.usage.needs import STAIRS
from scenewright.usage.request import Route, Walker
from scenewright.usage.site import role_of

_THINNEST = 0.15
_HALVINGS = 4
_MOST_NAMED = 8
_STAIR_STEP, _CLIMB = 0.25, 0.6


def explain(failed: Attempt) -> Route:
    walker, setting = failed.walker, failed.setting
    thin = replace(walker, width=min(_THINNEST, walker.width / 2))
    if (squeezed := Attempt(setting, thin, failed)).arrives and (
        route := _too_narrow(failed, _widest(squeezed, walker.width))
    ):
        is_built_in = not any(_is_loose(failed, body) for body in route.blocked_by)
        cleared = _cleared(failed, walker) if is_built_in and setting.site.rooms.by_id else None
        return cleared or route
    low = replace(walker, height=min(walker.height, max(walker.height / 4, walker.step + 0.1)))
    steps = [step for step in (_STAIR_STEP, _CLIMB) if walker.step < step < walker.height]
    others = [*(replace(walker, step=step) for step in steps[:-1]), low]
    for other in others:
        if (eased := Attempt(setting, other)).arrives and (route := _met_on(failed, eased)):
            return route
    if cleared := _cleared(failed, walker):
        return cleared
    for other in (
        *(replace(walker, step=step) for step in steps[-1:]),
        replace(thin, step=max(walker.step, _STAIR_STEP), height=max(low.height, 0.6)),
    ):
        if (eased := Attempt(setting, other)).arrives and (route := _met_on(failed, eased)):
            return route
    return _at_the_dead_end(failed)


def _widest(passing: Attempt, fails: float) -> Attempt:
    for _ in range(_HALVINGS if len(passing.setting.solids) < 500 else 1):
        middle = Attempt(passing.setting, replace(passing.walker, width=(passing.walker.width + fails) / 2), passing)
        passing, fails = (middle, fails) if middle.arrives else (passing, middle.walker.width)
    return passing


def _too_narrow(failed: Attempt, passing: Attempt) -> Route | None:
    gaps = _tight_gaps(failed, passing)
    if not gaps:
        return None
    return Route(
        narrowest=gaps[0].width,
        gap=gaps[0].sides,
        between=gaps[0].between,
        blocked_by=_culprits(failed, gaps),
        reason="narrow",
    )


def _tight_gaps(failed: Attempt, passing: Attempt) -> list[ways.Gap]:
    points = _blocked_stretch(failed, passing.way[0])
    return ways.gaps_on(passing.lanes, points, failed.setting.window, failed.walker.width - 2 * PLAY, 40)


def _culprits(failed: Attempt, gaps: Iterable[ways.Gap]) -> tuple[int, ...]:
    """Of a gap between a wardrobe and a wall, the wardrobe. Of one in a door, the door."""
    nodes = failed.setting.site.store.nodes
    named: list[int] = []
    for gap in gaps:
        loose = [body for body in gap.between if _is_loose(failed, body)]
        named += loose or [body for body in gap.between if "door" in nodes[body].tags] or gap.between
    if any("door" in nodes[body].tags or _is_loose(failed, body) for body in named):
        named = [body for body in named if "wall" not in nodes[body].tags]
    return tuple(dict.fromkeys(named))[:_MOST_NAMED]


def _is_loose(attempt: Attempt, body: int) -> bool:
    site = attempt.setting.site
    node = site.store.nodes[body]
    kind = site.catalog.kind_of(node)
    return (
        bool(kind and kind.access and kind.name != "stairs")
        or role_of(site.index, body, site.catalog.sorts_of(node)) == "loose"
    )


def _cleared(failed: Attempt, walker: Walker) -> Route | None:
    """What stands on the way that there would be without the loose things."""
    setting = failed.setting
    staying = {owner for region in failed.regions for patch in region for owner in patch.surface.owners}.union(
        *(end.own for end in setting.ends)
    )
    solids = [solid for solid in setting.solids if solid.id in staying or not _is_loose(failed, solid.id)]
    if len(solids) == len(setting.solids) or not (bare := Attempt(setting._replace(solids=solids), walker)).arrives:
        return None
    points, kept = _blocked_stretch(failed, bare.way[0]), {solid.id for solid in solids}
    struck = [body for body in _struck(failed, points, 0.0) if body not in kept]
    named = struck or [body for body in _struck(failed, points, failed.lanes.radius) if body not in kept]
    return Route(blocked_by=tuple(named[:_MOST_NAMED]), reason="in_the_way") if named else None


def _blocked_stretch(failed: Attempt, points: Floats) -> Floats:
    """Of another walker's way, the part after this one's reach from the start and before its reach from the goal."""
    start, goal = (np.flatnonzero(_within(region, points, failed.lanes.step)) for region in failed.regions)
    first = int(start.max(initial=0))
    return points[max(first - 1, 0) : int(goal[goal > first].min(initial=len(points))) + 2]


def _within(region: dict[Patch, Any], points: Floats, step: float) -> Any:
    found = np.zeros(len(points), bool)
    for patch, shape in region.items():
        on = shapely.intersects_xy(shape, points[:, ::2])
        found[on] |= np.abs(patch.heights(points[on, ::2]) - points[on, 1]) <= step + 0.01
    return found


def _struck(failed: Attempt, points: Floats, reach: float) -> Iterator[int]:
    """The bodies that the walker would run into along these points, each once."""
    footing, seen = failed.footing, set[int]().union(*(end.own for end in failed.setting.ends))
    uneven = {
        solid.id
        for solid in footing.solids
        if solid.id in failed.setting.grounds and solid.form.surfaces(failed.walker.slope)[1]
    }
    for first in range(0, len(points) - 1, 3):
        run = points[first : first + 4]
        line, (low, high) = shapely.linestrings(run[:, ::2]), footing.band
        for number in footing.tree.query(line, "dwithin", reach + 1e-3).tolist():
            solid = footing.solids[number]
            if (
                solid.id not in seen
                and solid.id not in uneven
                and solid.outline(run[:, 1].max() + low + 0.1, run[:, 1].min() + high).dwithin(line, reach)
            ):
                seen.add(solid.id)
                yield solid.id


def _met_on(failed: Attempt, eased: Attempt) -> Route | None:
    """What the walker could not pass on the way of one who is lower, thinner or steps higher."""
    walker, points = failed.walker, _blocked_stretch(failed, eased.way[0])
    found: dict[int | None, str] = {}
    if eased.walker.step > walker.step:
        close = np.hypot(*np.diff(points[:, ::2], axis=0).T)
        for leg in np.flatnonzero(np.abs(np.diff(points[:, 1])) > failed.lanes.step + 0.6 * close).tolist():
            found.setdefault(_underfoot(eased, max(points[leg : leg + 2].tolist(), key=lambda point: point[1])), "step")
    if eased.walker.height < walker.height:
        found |= dict.fromkeys((body for body in _struck(failed, points, 0.0) if body not in found), "low")
    if eased.walker.width < walker.width:
        found |= dict.fromkeys(
            (body for body in _culprits(failed, _tight_gaps(failed, eased)) if body not in found), "narrow"
        )
    found.pop(None, None)
    if not found:  # It is stepped over and not onto, as a pipe on the floor is, or it only leaves too little width.
        reason = "step" if eased.walker.step > walker.step else "low"
        struck = list(_struck(failed, points - (0, 0.1, 0), 0.0)) or list(_struck(failed, points, failed.lanes.radius))
        found = dict.fromkeys(struck, reason)
    return (
        Route(blocked_by=tuple(filter(None, found))[:_MOST_NAMED], reason=next(iter(found.values()))) if found else None
    )


def _underfoot(attempt: Attempt, point: list[float]) -> int | None:
    x, y, z = point
    spot = shapely.Point(x, z)
    for patch in attempt.footing.patches_near(spot, 0.01, y - 0.005, y + 0.005):
        return patch.surface.owners[int(shapely.distance(np.array(patch.surface.shapes, object), spot).argmin())]
    return None


def _at_the_dead_end(failed: Attempt) -> Route:
    """What bounds the smaller of the two ends' regions, where that comes nearest to the other end."""
    ends, regions = failed.setting.ends, failed.regions
    shut = min((0, 1), key=lambda side: sum(shape.area for shape in regions[side].values()))
    end, other = ends[shut], ends[1 - shut]
    footing, barriers = failed.footing, failed.lanes.barriers
    if not regions[shut]:
        nearby = (
            footing.solids[one]
            for one in sorted(footing.tree.query(end.shape, "dwithin", failed.walker.width).tolist())
        )
        gaps = {
            solid.id: solid.outline(end.level - 0.01, end.level + footing.band[1]).distance(end.shape)
            for solid in nearby
            if solid.id not in end.own and solid.bounds[4] > end.level - 0.01
        }
        named = sorted(
            (body for body, gap in gaps.items() if gap <= failed.walker.width),
            key=lambda body: (body in failed.setting.grounds, gaps[body]),
        )
        return Route(blocked_by=tuple(named[:3] or sorted(end.own)[:1]), reason="no_footing", stuck_at=end.id)
    upper = max(ends, key=lambda end: end.level)
    upstairs = failed.setting.site.rooms.at((float(upper.middle[0]), upper.level + 0.1, float(upper.middle[1])))
    if (
        upstairs
        and upstairs.storey
        and upstairs.floor
        and abs(end.level - other.level) > 1.5
        and not _has_stairs(failed)
    ):
        return Route(blocked_by=(upstairs.floor,), reason="no_stairs")
    bounding = np.concatenate(
        [failed.lanes.tree.query(shape, "dwithin", failed.lanes.radius + 0.01) for shape in regions[shut].values()]
    )
    bounding = bounding[[barriers.patches[one] in regions[shut] for one in barriers.patch_of[bounding].tolist()]]
    lines = shapely.shortest_line(failed.lanes.tree.geometries[bounding], shapely.Point(other.middle))
    costs = shapely.length(lines) + 2 * np.abs(barriers.heights[bounding] - other.level)
    for place in np.argsort(costs)[:50].tolist():
        owner = barriers.patches[barriers.patch_of[bounding[place]]].owner_at(
            shapely.get_coordinates(lines[place])[0].tolist()
        )
        if owner is not None and (owner not in end.own or end.manner == "within"):
            return Route(blocked_by=(owner,), reason="no_way")
    return Route(reason="no_way")


def _has_stairs(attempt: Attempt) -> bool:
    site = attempt.setting.site
    return any(
        not STAIRS.isdisjoint(site.catalog.sorts_of(site.store.nodes[solid.id])) for solid in attempt.setting.solids
    )
