"""Where a relation leaves a choice of spots, one that causes no advice."""

import math
from collections.abc import Iterator, Sequence

from scenewright.core import pose
from scenewright.core.store import Store
from scenewright.geometry.boxes import grown
from scenewright.geometry.transform import subtract
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial.lengths import length_text
from scenewright.spatial.rooms import Room
from scenewright.spatial.survey import Survey
from scenewright.usage.judge import Judge
from scenewright.usage.request import WALKWAY
from scenewright.usage.shifts import Load, Shift, along
from scenewright.usage.site import Item, Site

_MOST_TRIES = 150
_FARTHEST = 4.0
_FLOOR_STEP = 0.2
_COST_OF_ANOTHER_WALL = 2.0


def move_to_a_better_spot(
    store: Store, kinds: KindRegistry, body: int, relation: str, target: int, reach: float, waiting: Sequence[int]
) -> str:
    """For an object that was just placed. Those `waiting` have not been judged yet. Returns a note if it moved."""
    site = Site(store, kinds)
    item = site.item(body)
    if item is None or item.role != "loose":
        return ""
    room = site.room_of(item)
    nearby = site.ids_near(room.bounds if room else grown(item.bounds, _FARTHEST))
    site = site.changed(
        without=[one for one in nearby if one != body and (one in waiting or one in store.outlook) and one != target]
    )
    load = Load(Survey(store), site, item, room, alone=True)
    bare, judge = site.changed(without=[one.id for one in load.items]), Judge(WALKWAY, reach)
    if judge.approves(bare, load.items, item.bounds):
        return ""
    for shift in load.fitting([site], sorted(_choices(site, item, room, relation, target)))[:_MOST_TRIES]:
        if judge.is_spent:
            break
        if judge.approves(bare, load.moved(shift), item.bounds) and load.is_safe(shift, store.outlook):
            for top, position, rotation in load.relocations(shift):
                node = store.nodes[top] if rotation is None else pose.turned_to(store, store.nodes[top], rotation)
                store.put([pose.moved_by(store, node, subtract(position, store.world.position(top)))])
            distance = length_text(round(math.hypot(shift.dx, shift.dz), 2))
            return f"{store.nodes[body].name!r} was shifted {distance} to leave the space usable."
    return ""


def _choices(site: Site, item: Item, room: Room | None, relation: str, target: int) -> Iterator[Shift]:
    if room is None:
        return
    if relation == "against":
        for face in room.faces:
            if target in (room.id, face.wall):
                for dx, dz, turn in along(face, item):
                    if not turn or target == room.id:
                        yield Shift(
                            round(math.hypot(dx, dz) + _COST_OF_ANOTHER_WALL * bool(turn), 4), dx, dz, turn, item.id
                        )
    elif target in (room.id, room.floor):
        count = round(_FARTHEST / _FLOOR_STEP)
        steps = [number * _FLOOR_STEP for number in range(-count, count + 1)]
        for dx, _, dz in (item.heading.to_world((u, 0.0, v)) for u in steps for v in steps):
            yield Shift(round(math.hypot(dx, dz), 4), dx, dz, 0.0, item.id)
