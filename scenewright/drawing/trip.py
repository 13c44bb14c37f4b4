"""A route as plans and pictures show it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from scenewright import progress
from scenewright.core import names
from scenewright.core.errors import SceneError, listed, shown
from scenewright.core.store import Store
from scenewright.geometry.transform import Vec3
from scenewright.kinds.registry import KindRegistry
from scenewright.query.labels import label_or_name
from scenewright.query.select import matching
from scenewright.usage.request import REASONS, TURNING_CIRCLE, Route, route_request

if TYPE_CHECKING:  # It brings in shapely and reportlab, which would slow the start.
    from scenewright.drawing.level import Level


class Trip(NamedTuple):
    routes: list[Route]
    """From one start to each goal."""
    width: float
    """Of who or what makes it."""
    caption: str
    """For a legend."""
    sentence: str
    """For the reply."""
    circles: Sequence[Vec3] = ()
    """For a wheelchair, where it can turn in the rooms that it goes to."""
    is_met: bool = True
    """Whether every goal is reached, and a wheelchair can turn there."""

    def circles_on(self, level: "Level") -> list[tuple[float, float]]:
        return [middle for circle in self.circles for middle in level.stretch_of([circle])]


def trip_for(store: Store, kinds: KindRegistry, given: object) -> Trip:
    """`given` holds the arguments of a route's measure."""
    from scenewright.usage.routes import find_route, goals_among  # It brings in shapely, which would slow the start.

    name, target, walker = route_request(given)
    start = store.require(name, "route.name")
    if not names.is_pattern(target):
        goals = [store.require(target, "route.target").id]
    elif not (goals := goals_among(store, matching(store, target), start.id)):
        raise SceneError(f"route.target {shown(target)} matches no other room or object.", "not_found")
    routes = []
    for number, goal in enumerate(goals):
        with progress.stage(0.3 * number / len(goals), 0.3 * (number + 1) / len(goals)):
            routes.append(find_route(store, kinds, start.id, goal, walker))
    origin, wide = label_or_name(start), f"{walker.width:g} m wide"
    turns = (route for route in routes if walker.is_a_wheelchair and round(route.turning or 0, 2) >= TURNING_CIRCLE)
    circles = [route.turning_at for route in turns if route.turning_at]
    cramped = [
        f"{store.nodes[goal].name} ({route.turning:.2f} m)"
        for goal, route in zip(goals, routes, strict=True)
        if walker.is_a_wheelchair and route.turning and route.turning_at not in circles
    ]
    no_turning = f" No {TURNING_CIRCLE:g} m turning circle fits in {listed(cramped)}." if cramped else ""
    is_met = not cramped and all(route.reachable for route in routes)
    if len(routes) == 1:
        length = f"{routes[0].length:.1f} m long" if routes[0].reachable else "BLOCKED"
        caption = f"Route, {origin} to {label_or_name(store.nodes[goals[0]])}: {wide}, {length}"
        return Trip(routes, walker.width, caption, _sentence(store, routes[0]) + no_turning, circles, is_met)
    blocked = [store.nodes[goal].name for goal, route in zip(goals, routes, strict=True) if not route.reachable]
    reached = f"{len(goals) - len(blocked)} of {len(goals)}"
    sentence = f"The red routes reach {reached}." + (f" No way to {listed(blocked)}." if blocked else "")
    caption = f"Routes from {origin}: {wide}, {reached} get through"
    return Trip(routes, walker.width, caption, sentence + no_turning, circles, is_met)


def _sentence(store: Store, route: Route) -> str:
    if not route.reachable:
        blockers = ", ".join(repr(store.nodes[body].name) for body in route.blocked_by) or "nothing that has a name"
        return f"No way through: blocked by {blockers} ({REASONS[route.reason]}). The red line goes as far as one gets."
    gap = "" if route.narrowest is None else f", and its narrowest gap {route.narrowest:.2f} m"
    return f"The red route is {route.length:.2f} m long{gap}."
