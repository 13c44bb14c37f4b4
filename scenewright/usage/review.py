"""The advice for a whole scene or for one edit. A scene with no rooms and no needs pays next to nothing for it."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from scenewright import progress
from scenewright.components import Access
from scenewright.core.change import Change, invert, of_nodes
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.boxes import grown
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial import bodies
from scenewright.spatial.fixes import Finding
from scenewright.spatial.index import body_index
from scenewright.spatial.rooms import rooms_of
from scenewright.usage.claimants import crowded_claimants, deepest_need
from scenewright.usage.needs import Catalog, rooms_near
from scenewright.usage.request import WALKWAY, Advice, AdviceKind, not_among

if TYPE_CHECKING:
    from scenewright.usage.site import Site

MOST_EDITED = 200
MOST_WALKED_IN_AN_EDIT = 300
_MOST_NEIGHBOURS = 400
_MOST_PREFERRED = 20
_MOST_ADVICE = 1_000


class Review(NamedTuple):
    advice: Sequence[Advice] = ()
    partial: str = ""
    edited: Collection[int] = ()


def _site(store: Store, kinds: KindRegistry) -> "Site":
    from scenewright.usage.site import Site

    return Site(store, kinds)


def review_scene(
    store: Store, kinds: KindRegistry, walkway: float = WALKWAY, ids: Iterable[int] | None = None
) -> Review:
    """All advice, or that which involves `ids` or what is in their groups and rooms."""
    catalog, rooms = Catalog(store, kinds), rooms_of(store)
    needy = crowded_claimants(store, catalog)
    if not needy and not rooms.by_id:
        return Review()
    from scenewright.usage.advice import advice_in, distinct, lack_of_access

    site, partial = _site(store, kinds), ""
    chosen, asked = None, list(rooms.by_id.values())
    if ids is not None:
        chosen = {bodies.body_of(store, member) for one in ids for member in store.subtree(one)}
        boxes = [site.index.boxes[one] for one in chosen if one in site.index.boxes]
        if len(boxes) <= MOST_EDITED and chosen.isdisjoint(rooms.by_id):
            reach, asked = deepest_need(store, catalog), rooms_near(rooms, boxes)
            needy &= {one for box in boxes for one in site.ids_near(grown(box, reach))}
    found = advice_in(site, asked, walkway)
    for body in progress.each(sorted(needy), "Checking access"):
        if len(found) >= _MOST_ADVICE:
            partial = f"Looking for advice stopped at {_MOST_ADVICE:,} pieces of it."
            break
        if item := site.item(body):
            found += lack_of_access(site, item)

    def is_asked(advice: Advice) -> bool:
        involved = (*advice.ids, *advice.details.get("to", ()))
        homes = (room.id for one in involved for room in rooms.about(one))
        return chosen is None or not chosen.isdisjoint(involved) or not chosen.isdisjoint(homes)

    return Review(list(filter(is_asked, distinct(site, found))), partial)


def review_edit(store: Store, kinds: KindRegistry, whole: Change) -> Review:
    """The advice that a change, just applied, has caused. The store is left as it is."""
    rooms, catalog = rooms_of(store), Catalog(store, kinds)
    reach = deepest_need(store, catalog)
    if not reach and not rooms.by_id:
        return Review()
    change, index = of_nodes(whole), body_index(store)
    altered = [one for one, (before, after) in change.items() if after and _matters(before, after)]
    edited = {bodies.body_of(store, member) for one in store.outermost(altered) for member in store.subtree(one)}
    boxes = [index.boxes[body] for body in edited if body in index.boxes and body not in index.volumes]
    if len(boxes) > MOST_EDITED:
        return Review(partial="This edit is too large to advise on; check_scene covers it.")
    gone = [before for before, after in change.values() if before and not after and not before.part]
    lost_a_way = any(not {bodies.DOOR, "stairs"}.isdisjoint(node.tags) for node in gone)
    near = list(rooms.by_id.values()) if lost_a_way else rooms_near(rooms, boxes)
    nearby = (body for box in boxes for body, _ in islice(index.meeting(grown(box, reach)), _MOST_NEIGHBOURS))
    if not near and not any(catalog.sides_of(store.nodes[body]) for body in nearby):
        return Review()
    room_ids = [room.id for room in near]
    found = _around(_site(store, kinds), boxes, room_ids, reach, None)
    added = {one for one in edited if one in change and change[one][0] is None}
    if doubtful := {one.kind for one in found if one.ids[0] not in added}:
        store.apply(invert(change))
        try:
            older = _around(_site(store, kinds), boxes, room_ids, reach, doubtful)
        finally:
            store.apply(change)
        found = not_among(found, older)
    return Review(found, edited=edited)


def _matters(before: Node | None, after: Node) -> bool:
    return (
        before is None
        or differ_in_space(before, after)
        or before.tags != after.tags
        or before.get(Access) != after.get(Access)
    )


def _around(
    site: "Site", boxes: Sequence[Bounds], room_ids: Iterable[int], reach: float, recalled: set[AdviceKind] | None
) -> list[Advice]:
    """After an edit, what may be new. Before it, all of the kinds that are `recalled`."""
    from scenewright.usage import advice, free_floor, walkways, witness

    rooms = [site.rooms.by_id[one] for one in room_ids if one in site.rooms.by_id]
    found = advice.advice_near(site, boxes, rooms, reach)
    for suite in free_floor.suites_of(site, rooms):
        present = dict(islice(site.index.meeting(suite.bounds), MOST_WALKED_IN_AN_EDIT))
        if len(present) == MOST_WALKED_IN_AN_EDIT:
            continue
        if recalled is None:
            found += witness.new_walk_advice(site, suite, present)
        elif recalled & {"unreachable", "narrow"}:
            found += walkways.walk_advice(walkways.Walkways(free_floor.FreeFloor(site, suite)), WALKWAY)
    return advice.distinct(site, found) if found and recalled is None else found


def with_fixes(
    store: Store, kinds: KindRegistry, review: Review, walkway: float, advice: Sequence[Advice]
) -> Iterable[tuple[Advice, Finding]]:
    if not advice:
        return ()
    from scenewright.usage.remedies import Adviser

    site = _site(store, kinds)
    adviser = Adviser(site, walkway, deepest_need(store, site.catalog), review.edited)
    return ((one, adviser.finding(one)) for one in advice)


def prefer_usable_spots(
    store: Store, kinds: KindRegistry, ids: Sequence[int], relation: str | None, target: int
) -> list[str]:
    """Shifts objects that were just placed at a wall or on a floor, if they cause advice there and need not."""
    rooms, relation = rooms_of(store), str(relation).strip().lower()
    is_free = relation in ("against", "inside", "on") and (target in rooms.by_id or rooms.bounded_by(target))
    if not is_free or target in rooms.openings or len(ids) > _MOST_PREFERRED:
        return []
    if any(islice(body_index(store).meeting(rooms.about(target)[0].bounds), MOST_WALKED_IN_AN_EDIT, None)):
        return []
    from scenewright.usage.preference import move_to_a_better_spot

    reach = deepest_need(store, Catalog(store, kinds))
    notes = (
        move_to_a_better_spot(store, kinds, body, relation, target, reach, ids[place + 1 :])
        for place, body in enumerate(ids)
    )
    return list(filter(None, notes))
