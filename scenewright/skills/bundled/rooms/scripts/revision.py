"""Makes the plans true again after an edit: reads what it asked of them, and writes what follows."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from scenewright.components import Label, Recipe
from scenewright.components.building import Building, Fabric, RoomPlan, Wall, WallOpening, linked_room
from scenewright.core import names, pose
from scenewright.core.change import NodeChange
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.geometry import transform
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.maker import Maker
from scenewright.spatial import bodies
from scenewright.spatial.rooms import rooms_of

from . import contents, dressings
from .draft import Draft
from .fabric import Flight, stairwells, write_rooms
from .follow import OPENING_KINDS, kind_of
from .plan import Plan
from .roofs import write_roofs
from .sites import ByHand, Site, asked_of
from .solids import rings_in
from .writer import Writer


def revise(maker: Maker, change: NodeChange, edited: set[int]) -> None:
    store = maker.store
    sites: dict[int | None, set[int]] = {}
    for node_id in sorted(edited):
        _adopt(store, change, node_id)
        for parent in _sites_of(store, change, node_id):
            sites.setdefault(parent, set()).add(node_id)
    members: dict[int | None, set[int]] = {}
    for room in objects_by_kind(store).get("room", ()):
        members.setdefault(store.nodes[room].parent, set()).add(room)
    for parent, ids in sites.items():
        rooms = members.get(parent, set())
        while parent is None or parent in store.nodes:
            site = Site(store, change, parent, rooms)
            try:
                _revise(maker, site, ids)
                break
            except ByHand as error:
                if site.building:
                    raise
                rooms -= _dissolve(maker, error.room)


def _adopt(store: Store, change: NodeChange, node_id: int) -> None:
    """A new room or opening that names a room belongs where that room does, whatever parent it was given."""
    before, node = change.get(node_id, (None, None))
    if node is None or kind_of(node) not in ("room", *OPENING_KINDS) or node.get(RoomPlan):
        return
    if node.get(WallOpening):
        if kind_of(store.nodes.get(node.parent or 0)) not in ("room", "building"):
            store.put([node.without(WallOpening)])
        return
    is_room = kind_of(node) == "room"
    named = asked_of(before, node).get("beside" if is_room else "room")
    if (
        named
        and kind_of(store.nodes.get(node.parent or 0)) != "building"
        and kind_of(room := store.require(named)) == "room"
    ):
        pose.reparent(store, [node_id], room.parent if is_room else room.id)
        change[node_id] = (before, store.nodes[node_id])


def _sites_of(store: Store, change: NodeChange, node_id: int) -> Iterator[int | None]:
    for node in filter(None, change.get(node_id) or [store.nodes[node_id]]):
        above = store.nodes.get(node.parent or 0)
        if kind_of(node) == "stairs":
            yield from {store.nodes[room].parent for room in objects_by_kind(store).get("room", ())}
        elif kind_of(node) == "building":
            yield node.id
        elif kind_of(node) == "room" or kind_of(above) == "building":
            yield node.parent
        elif above and kind_of(above) == "room":
            yield above.parent


def _revise(maker: Maker, site: Site, edited: set[int]) -> None:
    store = site.store
    _rename_members(site, edited)
    _carry_contents(maker, site)
    draft = Draft(maker, site, edited)
    plan, rooms = draft.plan, draft.affected
    tell_of_turning = contents.watch_turning(maker, site, plan, rooms)
    dressed = dressings.at_windows(site, rooms)
    contents.move(maker, contents.follow_rooms(site, plan, rooms), "the plan")
    tell_of_turning()
    flights = _flights(site)
    holes = draft.holes(rooms := rooms | _with_other_stairwells(site, plan, flights))
    for hole in holes.slid:
        maker.note(f"{hole.label} slid along its wall, to fit.")
    contents.move(maker, dressings.follow_windows(site, dressed, holes.all), "the window")
    if rooms:
        write_rooms(maker, site, holes, rooms, flights)
    if site.building and (draft.reshaped or draft.settings != site.settings):
        write_roofs(writer := Writer(store), site, plan, draft.settings["roof"])
        writer.write()
    if site.building:
        recipe = Recipe("building", draft.settings, tuple(draft.settings))
        store.put([store.nodes[site.building.id].carrying(recipe, Building())])
    for stairs in sorted(edited & flights.keys()):
        _advise_on(maker, plan, stairs, flights[stairs])


def _rename_members(site: Site, edited: set[int]) -> None:
    """In a building, what is named after a room or after the building takes its new name."""
    store = site.store
    for node_id in sorted(edited) if site.building else ():
        before, after = site.change.get(node_id, (None, None))
        if not (before and after) or before.name == after.name or kind_of(after) not in ("room", "building"):
            continue
        if (label := after.get(Label)) and names.normalise(label.text) == before.name:
            store.put([after.without(Label)])
        made = [node.id for kind in (Wall, Fabric, WallOpening) for node, _ in site.members(node_id, kind)]
        for node in (store.nodes[one] for top in made for one in store.subtree(top)):
            if node.name.startswith(f"{before.name}_"):
                name = names.shortened(after.name + node.name.removeprefix(before.name))
                store.put([replace(node, name=store.free_name(name))])


def _carry_contents(maker: Maker, site: Site) -> None:
    """What stands in a building moves and turns with it."""
    store, building = site.store, site.building
    was = building and site.before(building.id)
    if not (building and was and differ_in_space(was, building)) or (was.parent, was.scale) != (
        building.parent,
        building.scale,
    ):
        return
    old = transform.multiply(
        store.world.parent_matrix(was.parent), transform.compose(was.position, was.rotation, was.scale)
    )
    carry = transform.multiply(store.world.matrix(building.id), transform.invert(old))
    things = [one for space in site.earlier.spaces.values() for one in contents.standing_in(site, old, space)]
    rooms = rooms_of(store)  # It may have been put down across another building, whose furniture stays.
    own = [one for one in things if (room := rooms.around(one)) is None or room.id in site.rooms]
    contents.move(maker, {one: transform.multiply(carry, store.world.matrix(one)) for one in own}, "the building")


def _flights(site: Site) -> dict[int, Flight]:
    store, found = site.store, {}
    inward = transform.invert(store.world.parent_matrix(site.parent))
    for stairs in sorted(objects_by_kind(store).get("stairs", ())):
        frame = store.world.frame(stairs)
        if box := store.world.bounds_in(frame, bodies.body_shapes(store, stairs)):
            matrix = transform.multiply(inward, frame)
            corners = [
                transform.transform_point(matrix, (x, y, z)) for x in box[::3] for y in box[1::3] for z in box[2::3]
            ]
            heights = [corner[1] for corner in corners]
            footprint = shapely.MultiPoint([corner[::2] for corner in corners]).convex_hull
            found[stairs] = Flight(footprint, min(heights), max(heights))
    return found


def _with_other_stairwells(site: Site, plan: Plan, flights: dict[int, Flight]) -> set[int]:
    """The rooms whose floors are not cut as these stairs need."""
    cut = {one: old.stairwells for one, node in site.rooms.items() if (old := node.get(RoomPlan)) and old.stairwells}
    reached = {space.id for flight in flights.values() for space in plan.around(flight.footprint.bounds)}
    found = set()
    for room in reached | (cut.keys() & plan.spaces.keys()):
        wells = stairwells(plan, plan.spaces[room], flights.values())
        if (rings_in(plan.spaces[room].axes, wells) if wells else ()) != cut.get(room, ()):
            found.add(room)
    return found


def _advise_on(maker: Maker, plan: Plan, stairs: int, flight: Flight) -> None:
    above = [
        space
        for space in plan.around(flight.footprint.bounds)
        if space.y > flight.bottom + 0.5 and shapely.intersection(space.polygon, flight.footprint).area > 0.01
    ]
    if (next_up := min(above, key=lambda space: abs(space.y - flight.top), default=None)) and abs(
        next_up.y - flight.top
    ) > 0.02:
        maker.note(
            f"To end level with the floor of {next_up.name!r}, {maker.store.nodes[stairs].name!r} needs a height of "
            f"{round(next_up.y - flight.bottom, 3):g} m."
        )


def _dissolve(maker: Maker, first: int) -> set[int]:
    """Make a room that stands in no building, and those that share walls with it, plain groups of tagged objects."""
    store, rooms = maker.store, [first]
    for room in rooms:
        plan = store.nodes[room].get(RoomPlan)
        linked = (linked_room(store, room, key) for key in (plan.neighbours if plan else ()))
        rooms += [one for one in dict.fromkeys(linked) if one and one not in rooms]
    plain: list[Node] = []
    for node in (store.nodes[one] for room in rooms for one in store.subtree(room)):
        bare = node.without(Wall).without(Fabric).without(WallOpening)
        plain.append(bare.without(RoomPlan).without(Recipe) if node.id in rooms else bare)
    store.put(plain)
    maker.note(
        f"{store.nodes[first].name!r} is now a plain group: its walls, floor and openings no longer follow one another."
    )
    return set(rooms)
