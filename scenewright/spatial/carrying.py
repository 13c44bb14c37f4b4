"""Taking along what rests on an object when that is moved."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from scenewright import progress
from scenewright.core import pose
from scenewright.core.store import Store
from scenewright.geometry.boxes import grown
from scenewright.geometry.tolerances import NOISE, TOUCHING
from scenewright.spatial import balance
from scenewright.spatial.index import body_index
from scenewright.spatial.roles import plan_area
from scenewright.spatial.terrain import is_terrain


def resting_on(store: Store, body: int, seen: set[int]) -> Iterator[int]:
    """The bodies that lie directly on this one, apart from those `seen`, to which they are added."""
    index = body_index(store)
    if (box := index.boxes.get(body)) is None or body in index.volumes:
        return
    for other, bounds in sorted(index.grid.meeting(grown(box, TOUCHING))):
        is_candidate = other not in seen and other not in index.volumes and bounds[1] > box[1] + NOISE
        # Land seems to rest on whatever pokes up into it.
        is_land_around = is_terrain(store.nodes[other]) and plan_area(bounds) > plan_area(box)
        if is_candidate and not is_land_around and balance.rests_on(index.shape(other), index.shape(body)):
            seen.add(other)
            yield other


def loads_on(store: Store, ids: Sequence[int]) -> dict[int, list[int]]:
    """For each object, the stack on it that would not follow by itself. What is locked stays, with all on it."""
    tops = store.outermost(ids)
    seen = {one for top in tops for one in (*store.subtree(top), *store.ancestors(top))}
    loads = {}
    for top in progress.each(tops, "Finding what rests on it"):
        carriers = list(store.subtree(top))
        load: list[int] = []
        for carrier in carriers:
            for rider in resting_on(store, carrier, seen):
                family = store.subtree(rider)
                if not any(store.nodes[one].locked for one in family):
                    load.append(rider)
                    carriers += family
                    seen.update(family)
        if load:
            loads[top] = store.outermost(load)
    return loads


@contextmanager
def carried(store: Store, loads: Mapping[int, Sequence[int]]) -> Iterator[None]:
    """Meanwhile each load is its carrier's child, so that it turns with it and a placement finds room for both."""
    riders = [store.nodes[one] for load in loads.values() for one in load]
    for carrier, load in loads.items():
        pose.reparent(store, load, carrier)
    yield
    store.put([pose.posed(store, rider, store.world.matrix(rider.id)) for rider in riders])
