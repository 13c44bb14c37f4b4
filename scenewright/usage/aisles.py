"""Service clearances that reach into an aisle. The floor there is free, so it is no advice, but a planner asks."""

from collections.abc import Collection

import shapely

from scenewright import progress
from scenewright.core.errors import listed
from scenewright.geometry.boxes import grown
from scenewright.spatial.room import Room
from scenewright.spatial.zones import zone_as_room
from scenewright.usage.access import strips_of
from scenewright.usage.site import Item, Site

_DEEPEST_CLEARANCE = 5.0
_A_GRAZE = 0.012


def clearances_in_aisles(site: Site, ids: Collection[int] | None = None) -> str:
    """A sentence that names the machines, of these or of all. Empty if there are none."""
    found: dict[int, str] = {}
    for aisle in filter(None, (zone_as_room(site.store, volume) for volume in site.index.volumes)):
        progress.stop_if_cancelled()
        for body in site.ids_near(grown(aisle.bounds, _DEEPEST_CLEARANCE)):
            node = site.store.nodes[body]
            item = site.item(body) if (ids is None or body in ids) and site.catalog.sides_of(node) else None
            if item and _is_a_machine(item) and _reaches(site, item, aisle):
                found[body] = repr(node.name)
    names = [found[body] for body in sorted(found)]
    return f"The service clearance of {listed(names)} reaches into an aisle." if names else ""


def _is_a_machine(item: Item) -> bool:
    """Racks and benches are meant to be served from an aisle."""
    return "machine" in item.sorts or (item.kind is None and item.needs.stated)


def _reaches(site: Site, item: Item, aisle: Room) -> bool:
    floor = shapely.Polygon(aisle.outline)
    level = (one for one in strips_of(site, item) if one.low < aisle.ceiling_height and one.high > aisle.floor_height)
    return any(floor.intersects(shapely.Polygon(strip.corners(_A_GRAZE, _A_GRAZE))) for strip in level)
