"""What a careful person would do about a piece of advice: slide or turn one loose thing, the least way that helps."""

import math
from collections.abc import Container, Iterator, Sequence

from scenewright import progress
from scenewright.geometry.bounds import extent
from scenewright.spatial.fixes import Finding, Fix, Fixer
from scenewright.spatial.rooms import Room
from scenewright.spatial.survey import Survey
from scenewright.usage.advice import home_of
from scenewright.usage.judge import Judge
from scenewright.usage.request import Advice
from scenewright.usage.shifts import Load, Shift, along
from scenewright.usage.site import Item, Site

_DISTANCES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0, 2.5, 3.0)
_ARM = 0.5
_AT_A_WALL = 0.15
_COST_OF_A_TURN = 0.25
_COST_OF_LEAVING_A_WALL = 1.5
_COST_OF_MOVING_THE_OTHER = 0.5


class Adviser:
    """Fixes for one state of the scene. Each holds by itself, and after those that were offered before it."""

    def __init__(self, site: Site, walkway: float, reach: float, edited: Container[int] = ()) -> None:
        self._site = self._offered = site
        self._walkway, self._edited = walkway, edited
        self._judge, self._fixer = Judge(walkway, reach), Fixer(Survey(site.store), edited)
        self._plans: dict[int, tuple[Fix, list[Item]]] = {}

    def finding(self, advice: Advice) -> Finding:
        return Finding(advice.kind, advice.ids, self._fix(advice) or Fix(question=self._question(advice)), {})

    def _fix(self, advice: Advice) -> Fix | None:
        site, judge = self._site, self._judge
        judge.next_case()
        suspects = advice.ids[:1] if advice.kind in ("covers_window", "outside") else advice.ids
        items = [
            item
            for item in filter(None, map(site.item, suspects))
            if item.role == "loose" and self._fixer.may_move(item.id)
        ]
        for item in items:
            if item.id in self._plans and judge.approves(site, self._plans[item.id][1], item.bounds, advice):
                return self._plans[item.id][0]
        movers = {item.id: item for item in items if item.id not in self._plans}
        order = () if judge.is_spent else self._fixer.in_order_of_yielding(list(movers))[:3]
        loads = {body: Load(self._fixer.survey, site, movers[body], home_of(site, movers[body])) for body in order}
        reluctance = _COST_OF_MOVING_THE_OTHER * (3 if order and order[0] in self._edited else 1)
        shifts = [
            shift._replace(cost=shift.cost + reluctance * place)
            for place, body in enumerate(order)
            for shift in self._shifts(loads[body], advice)
        ]
        for shift in sorted(shifts):
            progress.stop_if_cancelled()
            if judge.is_spent:
                break
            load = loads[shift.body]
            moved = load.moved(shift)
            states = dict.fromkeys([site, self._offered])
            if all(judge.approves(state, moved, load.item.bounds, advice) for state in states) and load.is_safe(shift):
                fix = Fix(load.relocations(shift))
                self._plans |= dict.fromkeys((item.id for item in moved), (fix, moved))
                self._offered = self._offered.changed(moved)
                return fix
        return None

    def _shifts(self, load: Load, advice: Advice) -> list[Shift]:
        site, item = self._site, load.item
        others = [other for other in filter(None, map(site.item, advice.ids)) if other.id != item.id]
        sizes = (max(extent(one.bounds)[::2]) for one in others if one.role == "loose" or one.id in site.rooms.openings)
        reach = max(extent(item.bounds)[::2]) + max(sizes, default=0.0) / 2
        reach += max(_ARM, self._walkway, advice.details.get("needed", 0.0))
        near = (one for one in self._candidates(item, others, load.room, advice) if math.hypot(one.dx, one.dz) <= reach)
        return load.fitting([site, self._offered], list(dict.fromkeys(near)))

    def _candidates(self, item: Item, others: Sequence[Item], room: Room | None, advice: Advice) -> Iterator[Shift]:
        left, back, right, front = item.box
        middle = item.to_world((left + right) / 2, (back + front) / 2)
        faces = room.faces if room else ()
        behind = next(
            (face for face in faces if face.distance(item.to_world((left + right) / 2, back)) <= _AT_A_WALL), None
        )
        short = advice.details.get("needed", self._walkway) - advice.details.get(
            "clear", advice.details.get("width", 0.0)
        )
        exact = (
            advice.details["depth"] + 0.006 if advice.kind == "outside" else short + 0.006 * (advice.kind == "narrow")
        )
        distances = [exact, *(one for one in _DISTANCES if one > exact or advice.kind != "narrow")]
        ways = [(round(x, 9), round(z, 9)) for one in (item, *others[:1]) for x, _, z in one.heading.ways]
        ways += [face.inward for face in faces if advice.kind == "outside"]

        def shift(dx: float, dz: float, turn: float = 0.0, at_a_wall: bool = False) -> Shift:
            leaves = behind is not None and not at_a_wall and dx * behind.inward[0] + dz * behind.inward[1] > _AT_A_WALL
            cost = math.hypot(dx, dz) + _COST_OF_A_TURN * bool(turn) + _COST_OF_LEAVING_A_WALL * leaves
            return Shift(round(cost, 4), round(dx, 6), round(dz, 6), turn, item.id)

        for x, z in dict.fromkeys(ways):
            yield from (shift(x * distance, z * distance) for distance in distances)
        coarse = [sign * one for one in (0.2, 0.4, 0.7, 1.0, 1.5) for sign in (1, -1)]
        for dx, _, dz in (item.heading.to_world((u, 0.0, v)) for u in coarse for v in coarse):
            yield shift(dx, dz)._replace(cost=shift(dx, dz).cost + _ARM)
        if any(self._site.store.world.rotation(item.id)[::2]):
            return
        if advice.kind == "no_access" and item.id == advice.ids[0]:
            x, z = middle[0] - item.position[0], middle[1] - item.position[1]
            for turn, dx, dz in ((180.0, 2 * x, 2 * z), (90.0, x - z, z + x), (-90.0, x + z, z - x)):
                one = shift(dx, dz, turn)
                yield one._replace(cost=min(one.cost, _COST_OF_A_TURN * (0.1 if turn == 180 and behind is None else 3)))
        if behind or (item.needs.sides and "back" not in item.needs.sides):
            yield from (shift(*found, at_a_wall=True) for face in faces for found in along(face, item))

    def _question(self, advice: Advice) -> str:
        first, *others = (repr(self._site.store.nodes[one].name) for one in advice.ids)
        causes = " and ".join(others[:3])
        if advice.kind == "unreachable" and not others:
            return (
                f"Nobody can walk to {first}: decide where a door or stairs should lead to it, or what to clear away."
            )
        fault = {
            "unreachable": f"Nobody can walk to {first}, because of {causes}",
            "narrow": f"The way at {' and '.join([first, *others[:2]])} is {advice.details.get('width')} m wide",
            "no_access": f"{first} lacks free floor, because of {causes}",
            "covers_window": f"{first} covers {causes}",
            "outside": f"{first} sticks out of {causes}",
        }[advice.kind]
        return f"{fault}. No small move settles it: decide what to move, resize or delete."
