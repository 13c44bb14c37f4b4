"""What an edit asks of rooms and openings, by their parameters or by moving them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from scenewright import SceneError
from scenewright.components import Label
from scenewright.components.building import RoomPlan, WallOpening
from scenewright.core import names
from scenewright.core.errors import did_you_mean, listed, shown
from scenewright.core.node import Node
from scenewright.core.store import differ_in_space
from scenewright.geometry.transform import ZERO
from scenewright.kinds import parameters
from scenewright.kinds.maker import Maker

from .follow import OPENING_KINDS, kind_of
from .lines import EXACT, Point
from .openings import NEAR_WALL, Hole, Holes
from .plan import Plan
from .sites import SETTINGS, ByHand, Site, asked_of, axes_of, axes_within
from .spaces import Space

MAX_ROOMS, MAX_OPENINGS = 1_000, 5_000
_PLACING = frozenset({"room", "to", "wall", "at"})


class _Listed(NamedTuple):
    """An opening that is an item of a room's or a building's `openings`."""

    label: str
    kind: str
    name: str | None
    room: int | None
    asked: Mapping[str, Any]


class Wishes:
    def __init__(self, maker: Maker, site: Site, edited: set[int]) -> None:
        self._maker, self._site = maker, site
        self._by_name: dict[str, int] = {}
        self._listed: list[_Listed] = []
        nodes = [site.store.nodes[one] for one in sorted(edited) if one in site.store.nodes]
        self.rooms = {
            node.id: asked
            for node in nodes
            if node.id in site.rooms and ((asked := asked_of(site.before(node.id), node)) or not node.get(RoomPlan))
        }
        self.openings = {node.id: node for node in nodes if kind_of(node) in OPENING_KINDS and self._is_edited(node)}
        self._owners = {old.parent for one in edited if (old := site.before(one)) and old.get(WallOpening)}
        for room, asked in list(self.rooms.items()):
            self._list_openings(asked.get("openings", []), room)
        if site.building:
            before = site.before(site.building.id)
            asked = asked_of(before, site.building)
            self._add_rooms(asked.get("rooms", [] if before or site.rooms else [{"name": "room"}]))
            self._list_openings(asked.get("openings", []), None)

    def _is_edited(self, node: Node) -> bool:
        site, before = self._site, self._site.before(node.id)
        if node.parent not in site.rooms and not (site.building and node.parent == site.parent):
            return False
        if before is None:  # One that came with a copy of its room is as it was.
            return not node.get(WallOpening) or site.before(node.parent or 0) is not None
        return differ_in_space(before, node) or bool(asked_of(before, node)) or _settings(before) != _settings(node)

    def _checked(self, kind: str, given: object, label: str, own: tuple[str, ...]) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise SceneError(f"{label} must be an object, not {shown(given)}.")
        declared = self._maker.registry.require(self._site.store, kind).parameters
        try:
            return parameters.merged(declared, {}, {key: value for key, value in given.items() if key not in own})
        except SceneError as error:
            raise SceneError(f"{label}: {error}", error.code) from None

    def _add_rooms(self, items: list[Any]) -> None:
        site, store = self._site, self._site.store
        if len(items) + len(site.rooms) > MAX_ROOMS:
            raise SceneError(f"A building has at most {MAX_ROOMS:,} rooms.", "limit_exceeded")
        kind, centred = self._maker.registry.require(store, "room"), dict[int, str]()
        for index, item in enumerate(items):
            asked = self._checked("room", item, f"rooms[{index}]", ("name",))
            typed = item.get("name") or asked.get("use") or f"room_{index + 1}"
            name = names.new_name(typed, f"rooms[{index}].name")
            if item.get("name") and (name in self._by_name or store.ids_by_name.get(name) in site.earlier.spaces):
                raise SceneError(f"Two rooms are named {name!r}. Give each a name of its own.")
            if not {"outline", "beside"} & asked.keys() and centred.setdefault(asked.get("level", 0), name) != name:
                raise SceneError(
                    f"{name!r} and {centred[asked.get('level', 0)]!r} would overlap, both centred on position. Give "
                    f"{name!r} beside and side, or an outline."
                )
            is_plain = typed == name or not isinstance(typed, str) or not typed.isprintable()
            node = Node(store.new_ids(1)[0], store.claim_name(name), "group", site.parent, tags=kind.tags)
            store.put([node := node.carrying(self._maker.build(kind)[0], *([] if is_plain else [Label(typed[:200])]))])
            self._by_name.setdefault(name, node.id)
            site.rooms[node.id], self.rooms[node.id] = node, asked
            self._list_openings(asked.get("openings", []), node.id)

    def _list_openings(self, items: list[Any], room: int | None) -> None:
        if len(items) + len(self._listed) > MAX_OPENINGS:
            raise SceneError(f"One call adds at most {MAX_OPENINGS:,} openings.", "limit_exceeded")
        for index, item in enumerate(items):
            label, kind = f"openings[{index}]", item.get("kind") if isinstance(item, dict) else "door"
            if kind not in OPENING_KINDS:
                raise SceneError(f"{label}.kind must be one of {', '.join(OPENING_KINDS)}, not {shown(kind)}.")
            unused = ("hinge", "opens_into") if kind in ("doorway", "window") else ()
            asked = self._checked(kind, item, label, ("kind", "name", *unused))
            name = names.new_name(item["name"], f"{label}.name") if item.get("name") else None
            self._listed.append(_Listed(f"{label} ({name or kind})", kind, name, room, asked))

    def is_room(self, name: str) -> bool:
        found = self._site.store.find(name)
        return names.lookup_key(name) in self._by_name or (found is not None and found.id in self._site.rooms)

    def room_named(self, name: object, label: str) -> int:
        site, key = self._site, names.lookup_key(name, label)
        if key in self._by_name:
            return self._by_name[key]
        if (found := site.store.find(name)) and found.id in site.rooms:
            return found.id
        known = list(self._by_name) or [node.name for node in site.rooms.values()]
        where = f" in {site.building.name!r}" if site.building else ""
        advice = did_you_mean(key, known) or f" The rooms are {listed(known, 20)}."
        raise SceneError(f"{label}: no room{where} is named {shown(name)}.{advice}", "not_found")

    def rooms_touched(self, plan: Plan) -> set[int]:
        """The rooms that were sent parameters, and those whose walls may gain or lose a hole."""
        hosts = {*self._owners, *(node.parent for node in self.openings.values())}
        for item in self._listed:
            hosts |= set(self._hosts(item.label, item.room, item.asked, plan))
        for node in self.openings.values():
            hosts |= set(self._hosts(repr(node.name), None, self._wanted(node, plan)[0], plan))
        known = [room for room in hosts if room in plan.spaces and room is not None]
        return {*self.rooms, *known, *(one.other for room in known for one in plan.stretches(room) if one.other)}

    def _hosts(self, label: str, room: int | None, asked: Mapping[str, Any], plan: Plan) -> Iterator[int]:
        if "room" in asked or room is not None:
            yield self.room_named(asked["room"], f"{label}: room") if "room" in asked else room or 0
        elif "at" in asked:
            x, z = _point(asked["at"], label)
            yield from (space.id for space in plan.around((x - NEAR_WALL, z - NEAR_WALL, x + NEAR_WALL, z + NEAR_WALL)))
        elif len(plan.spaces) == 1:
            yield from plan.spaces

    def place_openings_of(self, room: int, plan: Plan) -> list[Hole]:
        """Those listed with a new room that stands in no building, before it is joined to any other."""
        holes = Holes(plan)
        for item in [one for one in self._listed if one.room == room and "to" not in one.asked]:
            holes.add(self._placed(holes, item))
            self._listed.remove(item)
        return holes.all

    def place_openings(self, holes: Holes) -> None:
        for node in self.openings.values():
            asked, room, old = self._wanted(node, holes.plan)
            hole = self._placed(holes, _Listed(repr(node.name), kind_of(node) or "", node.name, room, asked), old)
            holes.add(replace(hole, id=node.id))
        for item in self._listed:
            holes.add(self._placed(holes, item))

    def _placed(self, holes: Holes, item: _Listed, old: Hole | None = None) -> Hole:
        label, wanted, room = item.label, dict(item.asked), item.room
        if "room" in wanted:
            room = self.room_named(wanted["room"], f"{label}: room")
        if "at" in wanted:
            wanted["at"] = _point(wanted["at"], label)
        elif room is None and len(holes.plan.spaces) == 1:
            (room,) = holes.plan.spaces
        elif room is None:
            raise SceneError(f"{label} needs room, and then to (the room behind it), wall or at.")
        for key in {"to", "opens_into"} & wanted.keys():
            is_outside = names.normalise(wanted[key]) in ("outside", "") and not self.is_room("outside")
            wanted[key] = None if is_outside else self.room_named(wanted[key], f"{label}: {key}")
        settings = {key: wanted[key] for key in SETTINGS if key in wanted}
        return replace(holes.place(label, item.kind, room, wanted, old), name=item.name, settings=settings)

    def _wanted(self, node: Node, plan: Plan) -> tuple[dict[str, Any], int | None, Hole | None]:
        """The parameters that say what was done to an opening, its room, and where it was."""
        site, before = self._site, self._site.before(node.id)
        asked, space = dict(asked_of(before, node)), site.present.spaces.get(node.parent or 0)
        is_copy = before is None and node.get(WallOpening) is not None
        known = node if is_copy else before
        old = None
        if known and known.get(WallOpening) and known.parent in site.present.spaces:
            was = site.hole_of(known, site.present)
            old = Holes(plan).carried(was, joins_are_binding=False)
            kept = {"width": was.width, "height": was.height, "sill": was.sill, **_settings(node)}
            asked = kept | dict(was.settings) if is_copy else kept | asked
        point = (axes_within(space, node) if space else axes_of(node)).start
        room = space.id if space else old.space.id if old else None
        if (
            before
            and old
            and node.parent == before.parent
            and (node.rotation, node.scale) != (before.rotation, before.scale)
        ):
            raise ByHand(
                old.space.id, f"{node.name!r} cannot be turned or scaled. Its parameters set its size, and open a door."
            )
        if old and space and (is_copy or differ_in_space(before, node)):
            asked["sill"] = round(node.position[1] - asked["height"] / 2, 6)
            room, asked["at"] = _moved(plan, node, space, old, point)
        elif old is None and not _PLACING & asked.keys() and site.store.world.position(node.id) != ZERO:
            asked["at"] = point
        return asked, None if "at" in asked and old is None else room, old


def _moved(plan: Plan, node: Node, space: Space, old: Hole, point: Point) -> tuple[int, Point]:
    """The room and the place of an opening that was moved onto a wall, or else along its own."""
    line = old.stretch.line
    along, across = line.locate(point)
    walls = (one for near in plan.around((*point, *point), space.y) for one in plan.walled(near.id))
    nearest = min(
        walls, key=lambda one: (round(one.line.distance(point), 4), one.room != space.id), default=old.stretch
    )
    is_on_wall = nearest.line.distance(point) <= NEAR_WALL
    is_across = abs(across - (old.stretch.front - old.stretch.back) / 2) > EXACT and abs(along - old.along) < EXACT
    if is_across and (not is_on_wall or nearest is old.stretch):
        raise ByHand(space.id, f"{node.name!r} moves along its wall, or onto another. Move the wall, and it follows.")
    return (nearest.room, point) if is_on_wall else (space.id, line.at(along))


def _settings(node: Node) -> dict[str, Any]:
    given = asked_of(None, node)
    return {key: given[key] for key in SETTINGS if key in given}


def _point(given: Any, label: str) -> Point:
    if len(given) not in (2, 3) or isinstance(given[0], list):
        raise SceneError(f"{label}: at must be [x, z], not {shown(given)}.")
    return (given[0], given[-1])
