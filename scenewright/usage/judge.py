"""Whether moving something would end a piece of advice and cause no other."""

from collections.abc import Sequence

from scenewright.geometry.bounds import Bounds
from scenewright.usage.advice import advice_near
from scenewright.usage.free_floor import FreeFloor, Suite, suites_of
from scenewright.usage.needs import rooms_near
from scenewright.usage.request import Advice, not_among
from scenewright.usage.site import Item, Site
from scenewright.usage.walkways import Walkways, unmet_goals

# Effort is counted, not timed, so that the same scene always gets the same answers.
_EFFORT_OF_A_LOOK = 10
_EFFORT_OF_ONE_CASE = 5_000
_EFFORT_OF_ALL_CASES = 60_000


class Judge:
    def __init__(self, walkway: float, reach: float) -> None:
        self._walkway, self._reach = walkway, reach
        self._unmet: dict[tuple[Site, Suite], set[int]] = {}
        self._spent, self._allowed = 0, _EFFORT_OF_ONE_CASE

    @property
    def is_spent(self) -> bool:
        return self._spent > self._allowed

    def next_case(self) -> None:
        self._allowed = min(self._spent + _EFFORT_OF_ONE_CASE, _EFFORT_OF_ALL_CASES)

    def approves(self, site: Site, moved: Sequence[Item], origin: Bounds, ending: Advice | None = None) -> bool:
        """`origin` is where the first of `moved` comes from."""
        self._spent += _EFFORT_OF_A_LOOK
        after, boxes = site.changed(moved), [origin, *(item.bounds for item in moved)]
        rooms = rooms_near(site.rooms, boxes)
        found = advice_near(after, boxes, rooms, self._reach)
        for one in found:
            is_the_same = ending and (one.kind, one.ids[0]) == (ending.kind, ending.ids[0])
            if is_the_same or (moved[0].id in one.ids and (ending is None or one.ids[0] in site.rooms.openings)):
                return False
        if found and not_among(found, advice_near(site, boxes, rooms, self._reach)):
            return False
        wanted = (
            () if ending is None else ending.details.get("to", ending.ids[:1] if ending.kind == "unreachable" else ())
        )
        for suite in suites_of(site, rooms):
            floor = FreeFloor(after, suite)
            self._spent += 50 + 2 * len(floor.barriers)
            if any(
                goal.id in wanted or goal.id not in self._unmet_in(site, suite)
                for goal in unmet_goals(Walkways(floor), self._walkway)
            ):
                return False
        return True

    def _unmet_in(self, site: Site, suite: Suite) -> set[int]:
        if (site, suite) not in self._unmet:
            self._unmet[site, suite] = {
                goal.id for goal in unmet_goals(Walkways(FreeFloor(site, suite)), self._walkway)
            }
        return self._unmet[site, suite]
