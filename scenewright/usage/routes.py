"""The way from one thing to another, or what blocks it."""

import math
from collections.abc import Collection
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
from scenewright.usage.request import Route, Walker
from scenewright.usage.site import Site, is_passable, role_of

MOST_BODIES = 20_000
MOST_GOALS = 50
_LEAST_MARGIN = 8.0


def find_route(store: Store, kinds: KindRegistry, start: int, goal: int, walker: Walker) -> Route:
    """Looks near the two first, and farther afield only while a way, or a shorter one, may lie there."""
    if start == goal:
        raise SceneError("A route needs two different ends. Name another object, room or door as the target.")
    site = Site(store, kinds)
    ends = (end_of(site, start, walker), end_of(site, goal, walker))
    apart = math.dist(ends[0].middle, ends[1].middle)
    margin = max(_LEAST_MARGIN + 2 * walker.width, apart / 4)
    progress.report(0.0, "Looking for a way")
    while True:
        setting, is_whole = _setting(site, ends, margin, walker)
        attempt = Attempt(setting, walker)
        points, arrives = attempt.way
        length = _length(points)
        if (
            is_whole
            or (arrives and length <= 1.05 * math.hypot(apart, 2 * margin))
            or (not arrives and attempt.is_enclosed)
        ):
            break
        margin = max(math.sqrt(max(length**2 - apart**2, 0)) / 2, 1.5 * margin) if arrives else 4 * margin
    line = ways.simplified(points, walker.step) if len(points) else points
    if not arrives:
        progress.report(0.5, "Looking for what blocks it")
        return replace(blockers.explain(attempt), points=_as_tuples(line))
    gap = ways.narrowest_on(attempt.lanes, points, setting.window)
    is_room = ends[1].manner == "within" and not ends[1].own
    route = Route(_as_tuples(line), True, _length(line), turning=attempt.turning_circle() if is_room else None)
    return replace(route, narrowest=gap.width, gap=gap.sides, between=gap.between) if gap else route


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


def _setting(site: Site, ends: tuple[End, End], margin: float, walker: Walker) -> tuple[Setting, bool]:
    """What lies within `margin` of the ends, and whether that is everything."""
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
    return Setting(site, solids, (left, back, right, front), ends, grounds, not _share_a_ground(site, ends)), is_whole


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
