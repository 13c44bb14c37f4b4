"""The five kinds of advice, for a site as it is or as it might be."""

from collections.abc import Iterable, Sequence

import shapely

from scenewright import progress
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import grown, separation
from scenewright.spatial.rooms import Opening, Room
from scenewright.usage import access
from scenewright.usage.free_floor import FreeFloor, Suite, suites_of
from scenewright.usage.needs import SEATS, rooms_near
from scenewright.usage.request import WALKWAY, Advice
from scenewright.usage.site import Item, Site
from scenewright.usage.walkways import Walkways, walk_advice

WINDOW_DEPTH = 0.5
"""What stands farther from a window than this leaves it its light."""

_MOST_WINDOW_HIDDEN = 1 / 3
_MOST_WINDOW_OVERLAP = 0.2
_LOWEST_TALL_PIECE = 1.15
AT_HOME_BY_WINDOWS = SEATS | {
    "plant",
    "tree",
    "lamp",
    "light",
    "radiator",
    "monitor",
    "shower",
    "sink",
    "basin",
    "vase",
}
_THROUGH_WALLS = frozenset({"pipe", "sweep", "conveyor", "duct", "cable", "fence", "road", "tree", "rock", "terrain"})
_MOST_OVERHANG = 0.03
_NARROWEST_DOORSTEP = 0.4


def lack_of_access(site: Site, item: Item) -> list[Advice]:
    found = access.obstructed(site, item)
    if not found:
        return []
    strip, worst = min(
        ((strip, one) for strip, within in found for one in within), key=lambda pair: pair[1].clear / pair[0].depth
    )
    details = {"side": strip.side, "clear": round(worst.clear, 3), "needed": strip.depth}
    return [Advice("no_access", (item.id, *_ids(one.item for _, within in found for one in within)), details)]


def sealed_door(site: Site, door: Opening) -> list[Advice]:
    for strip in access.doorsteps_of(site, door):
        others = [
            item
            for item in access.items_in(site, strip)
            if item.id not in (door.id, door.wall) and item.sorts.isdisjoint(("stairs", "ramp"))
        ]
        within = access.intrusions(strip, others)
        if within and access.longest_free(strip, within) < min(_NARROWEST_DOORSTEP, 0.6 * strip.length):
            across = [
                one
                for one in within
                if one.last - one.first > 0.1 * strip.length and one.item.id not in site.rooms.openings
            ]
            if across:
                details = {"clear": round(min(one.clear for one in across), 3), "needed": strip.depth}
                return [Advice("no_access", (door.id, *_ids(one.item for one in across)), details)]
    return []


def window_strips(site: Site, window: Opening) -> list[access.Strip]:
    """The space before the part of a window that should stay uncovered."""
    top = window.sill + window.height
    low = max(
        window.sill + _MOST_WINDOW_HIDDEN * window.height + 0.002,
        min(_LOWEST_TALL_PIECE, window.sill + window.height * 0.75),
    )
    return [access.strip_at(site, window, site.rooms.by_id[room], WINDOW_DEPTH, low, top) for room in window.rooms]


def covered_window(site: Site, window: Opening) -> list[Advice]:
    found = []
    for strip, room in zip(window_strips(site, window), window.rooms, strict=True):
        sill = site.rooms.by_id[room].floor_height + window.sill
        loose = [
            item
            for item in access.items_in(site, strip)
            if item.role == "loose" and item.sorts.isdisjoint(AT_HOME_BY_WINDOWS)
        ]
        for item, first, last, _ in access.intrusions(strip, loose):
            hidden = (min(item.bounds[4], strip.high) - max(item.bounds[1], sill)) / window.height
            if hidden > _MOST_WINDOW_HIDDEN and last - first >= min(_MOST_WINDOW_OVERLAP, window.width / 4):
                found.append(
                    Advice(
                        "covers_window",
                        (item.id, window.id),
                        {"share": round(hidden * (last - first) / window.width, 2)},
                    )
                )
    return found


def sticking_out(site: Site, suite: Suite, item: Item) -> list[Advice]:
    if item.role != "loose" or suite.indoors.covers(item.hull) or not item.sorts.isdisjoint(_THROUGH_WALLS):
        return []
    room = max(suite.rooms, key=lambda room: suite.outlines[room.id].intersection(item.hull).area)
    if not room.floor_height - 0.05 <= item.bounds[1] <= room.floor_height + 0.3 or item.hull.area > room.area / 1.5:
        return []
    outline = item.outline(room.floor_height - 0.05, room.ceiling_height)
    outside = outline.difference(suite.indoors)
    if outside.is_empty or suite.outlines[room.id].intersection(outline).area < 0.1 * outline.area:
        return []
    depth = float(shapely.distance(shapely.points(shapely.get_coordinates(outside)), suite.outlines[room.id]).max())
    return [Advice("outside", (item.id, room.id), {"depth": round(depth, 3)})] if depth > _MOST_OVERHANG else []


def home_of(site: Site, item: Item) -> Room | None:
    """Its room, also if it is pushed so far into a wall that its middle is in none."""
    if room := site.room_of(item):
        return room
    suites = suites_of(site, rooms_near(site.rooms, [item.bounds]))
    return next((site.rooms.by_id[one.ids[1]] for suite in suites for one in sticking_out(site, suite, item)), None)


def advice_near(site: Site, boxes: Sequence[Bounds], rooms: Iterable[Room], reach: float) -> list[Advice]:
    """What can be told without walking, of all that something in one of `boxes` can bear on.

    `reach` is the deepest free floor that anything needs.
    """

    def meets(strips: Iterable[access.Strip]) -> bool:
        return any(separation(strip.bounds, box) < 0 for strip in strips for box in boxes)

    found: list[Advice] = []
    within = {item.id: item for box in boxes for item in site.near(grown(box, -0.001))}
    for body in sorted({body for box in boxes for body in site.ids_near(grown(box, reach))}):
        node = site.store.nodes.get(body)
        item = site.item(body) if node is None or site.catalog.sides_of(node) else None
        if item and (body in within or meets(access.strips_of(site, item))):
            found += lack_of_access(site, item)
    rooms = list(rooms)
    suites = suites_of(site, rooms)
    for opening in {opening.id: opening for room in rooms for opening in room.openings}.values():
        is_window, known = opening.kind == "window", suites[0].strips
        if opening.id not in known:
            known[opening.id] = window_strips(site, opening) if is_window else access.doorsteps_of(site, opening)
        if opening.id in within or meets(known[opening.id]):
            found += covered_window(site, opening) if is_window else sealed_door(site, opening)
    for item in within.values():
        found += [one for suite in suites for one in sticking_out(site, suite, item)][:1]
    return found


def advice_in(site: Site, rooms: Iterable[Room], walkway: float = WALKWAY) -> list[Advice]:
    """All advice for some rooms, and for those that they are joined to on their level."""
    found: list[Advice] = []
    for suite in progress.each(suites_of(site, rooms), "Walking through rooms"):
        found += advice_near(site, [room.bounds for room in suite.rooms], suite.rooms, 0.0)
        found += walk_advice(Walkways(FreeFloor(site, suite)), walkway)
    return distinct(site, found)


def distinct(site: Site, found: Iterable[Advice]) -> list[Advice]:
    """In a stable order. A sealed door goes unmentioned where a room that it cuts off is."""
    ordered = sorted(set(found), key=lambda advice: advice.rank)
    cutting = {body for advice in ordered if advice.kind == "unreachable" for body in advice.ids[1:]}
    doors = site.rooms.openings
    return [
        one
        for one in ordered
        if not (one.kind == "no_access" and one.ids[0] in doors and cutting.issuperset(one.ids[1:]))
    ]


def _ids(items: Iterable[Item]) -> list[int]:
    return [item.id for item in sorted(set(items), key=lambda item: (item.role != "loose", item.id))]
