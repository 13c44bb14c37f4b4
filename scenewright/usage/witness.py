"""Proof that an edit cut nothing off, at a tenth of the cost of walking through the rooms again.

A witness is floor that could be walked on when the rooms were last walked through. Each edit takes from it what it
covers, and gives nothing back. While what is left still leads everywhere, the real floor does too.
"""

from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

import shapely

from scenewright.core.node import Node
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import separation
from scenewright.usage.access import strips_of
from scenewright.usage.free_floor import PLAY, FreeFloor, Suite, is_barrier
from scenewright.usage.needs import SEATS, STAIRS, TABLES
from scenewright.usage.projection import areas_of, merged
from scenewright.usage.request import WALKWAY, Advice
from scenewright.usage.site import Item, Site
from scenewright.usage.walkways import Walkways, goal_of, goals_of, walk_advice

_RADIUS = WALKWAY / 2 - PLAY
_CRUMB = 0.02
"""The area of a corner that may be lost without a second look."""
_FARTHEST_ARM = 1.0

_witnesses: WeakKeyDictionary[Suite, "Witness"] = WeakKeyDictionary()


def new_walk_advice(site: Site, suite: Suite, present: Mapping[int, Bounds]) -> list[Advice]:
    """Nothing if all that could be reached still can, and else all walk advice. `present` is the suite's bodies."""
    if (witness := _witnesses.get(suite)) and witness.holds(site, suite, present):
        return []
    walkways = Walkways(FreeFloor(site, suite))
    found = walk_advice(walkways, WALKWAY)
    _witnesses[suite] = Witness(walkways, present, found)
    return found


class Witness:
    def __init__(self, walkways: Walkways, present: Mapping[int, Bounds], advice: list[Advice]) -> None:
        floor = walkways.floor
        nodes = floor.site.store.nodes
        self._seen: dict[int, tuple[Bounds, Node]] = {body: (box, nodes[body]) for body, box in present.items()}
        self._items = {item.id: item for item in floor.items}
        self._floor = merged(floor.reached(WALKWAY))
        self._entrances = [one for one in floor.entrances(WALKWAY) if one.intersects(self._floor)]
        self._unserved = {goal.id for goal in goals_of(floor) if not walkways.meets(goal, WALKWAY)}
        # What happens by a place that is cut off may open it, and then closing it again would be news.
        self._troubled = {body for one in advice for body in (*one.ids, *one.details.get("to", ()))}
        cut_off = [part for part in floor.walkable(WALKWAY) if not part.intersects(self._floor)] if advice else []
        self._cut_off = merged(cut_off)
        shapely.prepare(self._floor)

    def holds(self, site: Site, suite: Suite, present: Mapping[int, Bounds]) -> bool:
        """If not, it is spoilt."""
        nodes, seen = site.store.nodes, self._seen
        changed = [
            body
            for body, box in present.items()
            if body not in seen or seen[body][0] is not box or seen[body][1] is not nodes[body]
        ]
        changed += seen.keys() - present.keys()
        before = [self._items.pop(body) for body in changed if body in self._items]
        after = [item for body in changed if body in present and (item := site.item(body))]
        for body in changed:
            seen.pop(body, None)
        seen.update({body: (present[body], nodes[body]) for body in changed if body in present})
        self._items.update({item.id: item for item in after})
        self._unserved.difference_update(changed)
        touched = before + after
        if not self._troubled.isdisjoint(changed) or any(
            item.role == "ground" or not item.sorts.isdisjoint(STAIRS) for item in touched
        ):
            return False
        if not self._cut_off.is_empty and any(self._cut_off.dwithin(item.hull, WALKWAY) for item in touched):
            return False
        tables = [item for item in self._items.values() if not item.sorts.isdisjoint(TABLES)]
        if any(not item.sorts.isdisjoint(TABLES) for item in before):
            after += [item for item in self._items.values() if not item.sorts.isdisjoint(SEATS)]
        for item in after:
            bars = is_barrier(item, suite, tables)
            if bars and not self._survives(site, suite, item, tables):
                return False
            if not self._serves(site, suite, item, bars):
                return False
        return True

    def _survives(self, site: Site, suite: Suite, item: Item, tables: list[Item]) -> bool:
        if not self._floor.dwithin(item.hull, 0.97 * _RADIUS):
            return True
        is_compact = item.role == "loose" and item.hull.area < 0.5  # Its hull covers little more, and is far simpler.
        footprint = item.hull if is_compact else item.outline(suite.low, suite.high)
        if not self._floor.dwithin(footprint, 0.97 * _RADIUS):
            return True
        count = len(areas_of(self._floor))
        parts = areas_of(self._floor.difference(footprint.buffer(_RADIUS, quad_segs=4)))
        parts = parts[shapely.area(parts) > _CRUMB]
        if len(parts) != count or (count > 1 and not all(any(map(part.intersects, self._entrances)) for part in parts)):
            return False
        self._floor = parts[0] if count == 1 else shapely.multipolygons(parts)
        shapely.prepare(self._floor)
        nearby = (
            other
            for other in self._items.values()
            if other.role != "ground"
            and other is not item
            and other.id not in self._unserved
            and separation(other.bounds, item.bounds) < 2 * _FARTHEST_ARM
        )
        shapes: list[Any] = [
            *self._entrances,
            *(
                suite.outlines[room.id]
                for room in suite.rooms
                if room.id not in self._troubled and separation(room.bounds, item.bounds) < WALKWAY
            ),
        ]
        return all(map(self._floor.intersects, shapes)) and all(
            self._serves(site, suite, other, is_barrier(other, suite, tables)) for other in nearby
        )

    def _serves(self, site: Site, suite: Suite, item: Item, bars: bool) -> bool:
        """Whether the floor leads to an item, or need not."""
        for strip in strips_of(site, item):
            (x, z), (ax, az), (ox, oz), half, out = (
                strip.start,
                strip.along,
                strip.outward,
                strip.length / 2,
                strip.depth,
            )
            if shapely.contains_xy(self._floor, x + ax * half + ox * out, z + az * half + oz * out):
                return True
        goal = goal_of(site, suite, item, bars)
        if goal is None or self._floor.dwithin(goal.shape, WALKWAY / 2):  # So near, no wall can be between.
            return True
        within = self._floor.intersection(suite.outlines[goal.room.id])
        return bool(within.dwithin(goal.shape, WALKWAY / 2 + (goal.arm or 0.0)))
