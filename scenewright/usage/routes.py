"""The way from one thing to another, or what blocks it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import shapely

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry.boxes import Floats
from scenewright.geometry.transform import Vec3
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial.rooms import rooms_of
from scenewright.usage import blockers, ways
from scenewright.usage.attempt import Attempt, Setting
from scenewright.usage.ends import End, end_of, grounds_under
from scenewright.usage.forms import solid_of
from scenewright.usage.groundwork import Groundwork, borrowed
from scenewright.usage.request import Route, Walker
from scenewright.usage.site import Site, is_passable, role_of
from scenewright.usage.steepness import steep_sides, steepest_on

MOST_BODIES = 20_000
MOST_GOALS = 50
_LEAST_MARGIN = 8.0
_ATTEMPTS_KEPT = 2


def find_route(store: Store, kinds: KindRegistry, start: int, goal: int, walker: Walker) -> Route:
    if start == goal:
        raise SceneError("A route needs two different ends. Name another object, room or door as the target.")
    site = Site(store, kinds)
    progress.report(0.0, "Looking for a way")
    ends = (end_of(site, start, walker), end_of(site, goal, walker))
    with borrowed() as groundwork:
        return _route(_attempt(site, groundwork, ends, walker))


def find_routes(store: Store, kinds: KindRegistry, start: int, goals: Sequence[int], walker: Walker) -> list[Route]:
    """The farthest comes first, since the ground that is worked out for it mostly serves the others too."""
    site = Site(store, kinds)
    origin, ends = end_of(site, start, walker), [end_of(site, goal, walker) for goal in goals]
    ends.sort(key=lambda end: -math.dist(origin.middle, end.middle))
    routes: dict[int, Route] = {}
    earlier: list[Attempt] = []
    with borrowed() as groundwork:
        for number, end in enumerate(ends):
            with progress.stage(number / len(ends), (number + 1) / len(ends)):
                progress.report(0.0, "Looking for the ways")
                if not (attempt := next(filter(None, (_reused(one, end) for one in earlier)), None)):
                    attempt = _attempt(site, groundwork, (origin, end), walker, ends[number + 1 :])
                    earlier = [attempt, *earlier[:_ATTEMPTS_KEPT]]
                routes[end.id] = _route(attempt)
    return [routes[goal] for goal in goals]


def _attempt(
    site: Site, groundwork: Groundwork, ends: tuple[End, End], walker: Walker, later: Sequence[End] = ()
) -> Attempt:
    """Looks near the two first, and farther afield only while a way, or a shorter one, may lie there."""
    apart = math.dist(ends[0].middle, ends[1].middle)
    margin = max(_LEAST_MARGIN + 2 * walker.width, apart / 4)
    while True:
        attempt = Attempt(_setting(site, groundwork, ends, margin, walker)._replace(later=later), walker)
        points, arrives = attempt.way
        if attempt.setting.is_whole or _is_short(attempt, margin) or (not arrives and attempt.is_enclosed):
            return attempt
        detour = math.sqrt(max(_length(points) ** 2 - apart**2, 0)) / 2
        margin = max(detour, 1.5 * margin) if arrives else 4 * margin


def _is_short(attempt: Attempt, margin: float) -> bool:
    """Whether it arrives, and no way that strays by over `margin` from the ends could be much shorter."""
    (points, arrives), (start, goal) = attempt.way, attempt.setting.ends
    return arrives and _length(points) <= 1.05 * math.hypot(math.dist(start.middle, goal.middle), 2 * margin)


def _reused(earlier: Attempt, goal: End) -> Attempt | None:
    """An attempt on the same ground, if that gives as good an answer as a new one."""
    setting = earlier.setting
    ends = (setting.ends[0], goal)
    if goal.is_small or setting.ends[1].is_small or setting.has_plane == _share_a_ground(setting.site, ends):
        return None
    if not all(patch in earlier.lanes.borders for patch in goal.patches(earlier.footing)):
        return None
    attempt = Attempt(setting._replace(ends=ends), earlier.walker, earlier)
    sides = shapely.total_bounds([end.shape for end in ends]) - setting.window
    margin = math.inf if setting.is_whole else float((sides * (1, 1, -1, -1)).min())
    return attempt if margin > 0 and _is_short(attempt, margin) else None


def _route(attempt: Attempt) -> Route:
    (points, arrives), setting = attempt.way, attempt.setting
    line = ways.simplified(points, attempt.walker.step) if len(points) else points
    if not arrives:
        progress.report(0.5, "Looking for what blocks it")
        route = blockers.explain(attempt)
        return replace(route, points=_as_tuples(line), too_steep=steep_sides(attempt, route))
    gap = ways.narrowest_on(attempt.lanes, points, setting.window)
    is_room = setting.ends[1].manner == "within" and not setting.ends[1].own
    turning, turning_at = attempt.turning_circle() if is_room else (None, None)
    route = Route(_as_tuples(line), True, _length(line), turning=turning, turning_at=turning_at)
    route = replace(route, narrowest=gap.width, gap=gap.sides, between=gap.between) if gap else route
    return replace(route, steepest=steepest_on(attempt, points), too_steep=steep_sides(attempt, route))


def goals_among(store: Store, ids: Collection[int], start: int) -> list[int]:
    """What a pattern's matches stand for: the rooms among them and in their buildings, or else the objects."""
    chosen = set(ids) - {start}
    rooms = [
        room.id for room in rooms_of(store).by_id.values() if room.id != start and chosen & {room.id, room.building}
    ]
    goals = sorted(rooms or chosen)
    if len(goals) > MOST_GOALS:
        message = f"That asks for {len(goals):,} routes, and one call finds {MOST_GOALS}. Narrow the target."
        raise SceneError(f"{message} check_scene(walkway) judges all rooms at once.", "limit_exceeded")
    return goals


def _setting(site: Site, groundwork: Groundwork, ends: tuple[End, End], margin: float, walker: Walker) -> Setting:
    """What lies within `margin` of the ends."""
    store, index = site.store, site.index
    x0, z0, x1, z1 = shapely.total_bounds([end.shape for end in ends]).tolist()
    found = sorted(index.meeting((x0 - margin, -1e7, z0 - margin, x1 + margin, 1e7, z1 + margin)))
    if len(found) > MOST_BODIES:
        message = f"A route can be found among {MOST_BODIES:,} objects, and {len(found):,} lie around this one."
        raise SceneError(f"{message} Measure it in shorter legs.", "limit_exceeded")
    absent = index.volumes.union(*(end.own for end in ends if end.is_small))
    kept = (one for one in found if one[0] not in absent and not is_passable(store, store.nodes[one[0]]))
    solids = [solid for body, box in kept if len((solid := solid_of(store, body, box)).form.triangles)]
    boxes = np.array([(x0, 0, z0, x1, 0, z1), *(solid.bounds for solid in solids)])
    outside = walker.width + 2
    everything = np.concatenate([boxes[:, 0:3:2].min(axis=0) - outside, boxes[:, 3::2].max(axis=0) + outside])
    asked = np.array([x0 - margin, z0 - margin, x1 + margin, z1 + margin])
    left, back, right, front = np.concatenate(
        [np.maximum(everything, asked)[:2], np.minimum(everything, asked)[2:]]
    ).tolist()
    is_whole = len(found) == len(index.boxes) and [left, back, right, front] == everything.tolist()
    wide = (
        solid.id for solid in solids if (solid.bounds[3] - solid.bounds[0]) * (solid.bounds[5] - solid.bounds[2]) >= 2
    )
    grounds = {body for body in wide if role_of(index, body, frozenset()) == "ground"}
    window, has_plane = (left, back, right, front), not _share_a_ground(site, ends)
    return Setting(site, groundwork, solids, window, ends, grounds, has_plane, is_whole)


def _share_a_ground(site: Site, ends: tuple[End, End]) -> bool:
    """Whether one floor or terrain lies under both. Then it is the world, and no way leads round its edge."""
    under = []
    for end in ends:
        x, z = end.middle.tolist()
        under.append(grounds_under(site, (x, end.level, z, x, end.level, z), frozenset()))
    return any(
        item.role == "ground"
        and not site.rooms.bounded_by(body)
        and (item.bounds[4] <= 0.25 or not item.solid.form.is_convex)
        for body in under[0].keys() & under[1].keys()
        if (item := site.item(body))
    )


def _length(points: Floats) -> float:
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())


def _as_tuples(points: Floats) -> tuple[Vec3, ...]:
    return tuple((x, y, z) for x, y, z in points.tolist())
