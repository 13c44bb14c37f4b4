"""A route as plans and pictures show it."""

from typing import NamedTuple

from scenewright.core.store import Store
from scenewright.kinds.registry import KindRegistry
from scenewright.query.labels import label_or_name
from scenewright.usage.request import REASONS, Route, route_request


class Trip(NamedTuple):
    route: Route
    width: float
    """Of who or what makes it."""
    caption: str
    """For a legend."""
    sentence: str
    """For the reply."""


def trip_for(store: Store, kinds: KindRegistry, given: object) -> Trip:
    """`given` holds the arguments of a route's measure."""
    from scenewright.usage.routes import find_route  # It brings in shapely, which would slow the start.

    name, target, walker = route_request(given)
    start, goal = store.require(name, "route.name"), store.require(target, "route.target")
    route = find_route(store, kinds, start.id, goal.id, walker)
    caption = f"Route, {label_or_name(start)} to {label_or_name(goal)}: {walker.width:g} m wide"
    if route.reachable:
        gap = "" if route.narrowest is None else f", and its narrowest gap {route.narrowest:.2f} m"
        sentence = f"The red route is {route.length:.2f} m long{gap}."
        return Trip(route, walker.width, f"{caption}, {route.length:.1f} m long", sentence)
    names = ", ".join(repr(store.nodes[body].name) for body in route.blocked_by) or "nothing that has a name"
    sentence = f"No way through: blocked by {names} ({REASONS[route.reason]}). The red line goes as far as one gets."
    return Trip(route, walker.width, f"{caption}, BLOCKED", sentence)
