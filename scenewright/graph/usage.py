"""Advice and routes as callers get them."""

from collections.abc import Collection, Iterable
from typing import Any

import orjson

from scenewright import progress
from scenewright.components import Zone
from scenewright.core import names
from scenewright.core.change import Change
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store
from scenewright.graph.base import GraphBase
from scenewright.graph.problems import worded
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial.index import body_index
from scenewright.usage.needs import Catalog
from scenewright.usage.request import WALKWAY, Route, Walker
from scenewright.usage.review import Review, review_edit, review_scene, with_fixes

_MOST_POINTS = 300
_MOST_IN_A_REPLY = 5
_MOST_BEYOND = 5
_REPLY_BYTES = 4_000


class UsageMethods(GraphBase):
    def measure_route(
        self,
        name: str,
        target: str,
        width: float = Walker.width,
        height: float = Walker.height,
        step: float = Walker.step,
        slope: float = Walker.slope,
    ) -> dict[str, Any]:
        """The shortest way between two objects, rooms or doors, for a body that clears `step` and climbs `slope`°.

        Gives `reachable`, `length`, `points`, the `narrowest` gap with `narrowest_at` and `narrowest_between`, and
        where there is no way `blocked_by` and a `reason`. A room also gives the diameter of its `turning` circle.
        A pattern as `target` gives `routes`, one for each room that it matches, or else for each object.
        """
        # These bring in shapely, which would slow the start.
        from scenewright.usage.routes import find_route, find_routes, goals_among

        walker = Walker(width, height, step, slope)
        with self.ledger.reading() as store:
            start = store.require(name).id
            if not names.is_pattern(target):
                return _described(
                    store, find_route(store, self.kinds, start, store.require(target, "target").id, walker)
                )
            if not (goals := goals_among(store, self._select(store, target), start)):
                raise SceneError(f"target {shown(target)} matches no other room or object.", "not_found")
            routes = [
                {"target": store.nodes[goal].name} | _described(store, route)
                for goal, route in zip(goals, find_routes(store, self.kinds, start, goals, walker), strict=True)
            ]
            for route in routes:
                del route["points"]
            return {"reachable": all(route["reachable"] for route in routes), "routes": routes}


def _described(store: Store, route: Route) -> dict[str, Any]:
    def rounded(point: Iterable[float]) -> list[float]:
        return [round(value, 3) + 0.0 for value in point]

    points = route.points
    if len(points) > _MOST_POINTS:
        points = tuple(points[round(n * (len(points) - 1) / (_MOST_POINTS - 1))] for n in range(_MOST_POINTS))
    return {
        "reachable": route.reachable,
        "length": None if route.length is None else round(route.length, 3),
        "narrowest": None if route.narrowest is None else round(route.narrowest, 3),
        "narrowest_at": rounded((a + b) / 2 for a, b in zip(*route.gap, strict=True)) if route.gap else None,
        "narrowest_between": [store.nodes[body].name for body in route.between],
        "points": [rounded(point) for point in points] if route.reachable else [],
        "blocked_by": [store.nodes[body].name for body in route.blocked_by],
        **({"reason": route.reason} if route.reason else {}),
        **({} if route.stuck_at is None else {"stuck_at": store.nodes[route.stuck_at].name}),
        **({} if route.turning is None else {"turning": round(route.turning, 2)}),
        **({} if route.steepest is None else {"steepest": round(route.steepest, 1)}),
        **({"too_steep": [store.nodes[body].name for body in route.too_steep]} if route.too_steep else {}),
    }


def advice_page(
    store: Store,
    kinds: KindRegistry,
    ids: Collection[int] | None,
    wanted: Collection[str],
    walkway: float,
    limit: int,
    room: int,
) -> dict[str, Any]:
    """The fields that a check adds, in about `room` bytes."""
    review = review_scene(store, kinds, walkway, ids) if wanted else Review()
    review = review._replace(advice=[advice for advice in review.advice if advice.kind in wanted])
    fields = {"advice": _listed(store, kinds, review, walkway, limit, room), "advice_total": len(review.advice)}
    if "no_access" in wanted:
        fields |= _on_aisles(store, kinds, None if ids is None else set(ids))
    return fields | ({"advice_partial": review.partial} if review.partial else {})


def advice_caused(store: Store, kinds: KindRegistry, change: Change) -> dict[str, Any]:
    """The reply fields for a change that has just been applied. There are none where no advice could arise."""
    review = review_edit(store, kinds, change)
    if not review.edited:
        return {"advice_partial": review.partial} if review.partial else {}
    listed = _listed(store, kinds, review, WALKWAY, _MOST_IN_A_REPLY, _REPLY_BYTES)
    fields = {"advice": listed} | ({"advice_total": len(review.advice)} if review.advice else {})
    catalog = Catalog(store, kinds)
    needy = {one for one in review.edited if catalog.sides_of(store.nodes[one])}
    return fields | (_on_aisles(store, kinds, needy) if needy else {})


def _on_aisles(store: Store, kinds: KindRegistry, ids: Collection[int] | None) -> dict[str, str]:
    if not any(store.nodes[one].get(Zone) for one in body_index(store).volumes):
        return {}
    from scenewright.usage.aisles import clearances_in_aisles  # These bring in shapely, which slows the start.
    from scenewright.usage.site import Site

    reaching = clearances_in_aisles(Site(store, kinds), ids)
    remedy = "arrange_room, with such a machine in names, moves it out if it can."
    return {"remark": f"{reaching} {remedy}"} if reaching else {}


def _listed(
    store: Store, kinds: KindRegistry, review: Review, walkway: float, limit: int, room: int
) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = []
    for advice, finding in with_fixes(store, kinds, review, walkway, review.advice[:limit]):
        progress.stop_if_cancelled()
        details = dict(advice.details)
        if "to" in details:
            details["to"] = [store.nodes[one].name for one in details["to"][:_MOST_BEYOND]]
        entry = worded(store, finding._replace(measures=details))
        room -= len(orjson.dumps(entry))
        if entries and room < 0:
            break
        entries.append(entry)
    return entries
