"""The plan that an edit asks for. It is worked out, or refused, before any wall is written."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from scenewright import SceneError
from scenewright.components import Recipe
from scenewright.components.building import Fabric, RoomPlan, Wall, WallOpening
from scenewright.core.node import Node
from scenewright.core.store import differ_in_space
from scenewright.kinds.maker import Maker

from . import rooms
from .follow import OPENING_KINDS, kind_of
from .layout import Layout
from .lines import EXACT, Point, box_of, dot, metres, minus, scaled
from .openings import Hole, Holes, stretch_under
from .plan import Plan, Stretch
from .sites import ByHand, Site, asked_of, axes_within, is_upright
from .spaces import Space
from .wishes import Wishes

_MOST_TOLD = 6


class Draft:
    def __init__(self, maker: Maker, site: Site, edited: set[int]) -> None:
        self._maker, self._site, self._edited = maker, site, edited
        self._wishes = Wishes(maker, site, edited)
        self._known: dict[int, list[Hole]] = {}
        self._orphaned: dict[int, Hole] = {}
        self._arrived = [one for one in site.present.spaces if one not in site.earlier.spaces]
        self._is_copy = bool(site.building and not site.before(site.building.id) and not _is_flipped(site.building))
        self.settings = dict(site.settings)
        self.plan = site.present
        moves = self._read_fabric()
        self._place_rooms()
        self._move_walls(moves)
        layout = Layout(maker, site, self._wishes, self.plan, self._check)
        self.plan = layout.lay_out()
        self._join(layout.new_rooms)
        rooms.check_rooms(self.plan, sorted(changed := self._changed(self.plan)))
        self._tell_of_neighbours(changed)
        gone = site.earlier.spaces.keys() - self.plan.spaces.keys()
        self.reshaped = bool(changed or gone or asked_of(site.before(site.parent or 0), site.building or _NOTHING))
        self.affected = self._with_neighbours(self.plan, changed | gone) | self._wishes.rooms_touched(self.plan)

    def _read_fabric(self) -> list[tuple[Stretch, Point]]:
        """Take in the walls, floors and roofs that were deleted, and return the walls that were moved."""
        site, moves = self._site, []
        reworked = {old.parent for old, new in site.change.values() if old and old.part and differ_in_space(old, new)}
        for was in filter(None, map(site.before, sorted(self._edited))):
            component, room = type(was.get(Wall) or was.get(Fabric)), was.parent or 0
            is_roof = site.building is not None and room == site.parent
            if component not in (Wall, Fabric) or not (is_roof or room in self.plan.spaces):
                continue
            now = site.store.nodes.get(was.id)
            if now is not None and now.get(component):
                is_moved = component is Wall and not differ_in_space(replace(was, position=now.position), now)
                if not is_moved or was.id in reworked or abs(now.position[1] - was.position[1]) > 1e-6:
                    raise ByHand(room, _follows_the_plan(was))
                moves.append(self._move_of(was, now))
            elif is_roof:
                self.settings["roof"] = "none"
            elif component is Fabric:
                self.plan = self.plan.having([replace(self.plan.spaces[room], has_floor=False)])
            else:
                self._take_down(was)
        return moves

    def _stretch_of(self, wall: Node) -> Stretch:
        present = self._site.present
        axes = axes_within(present.spaces[wall.parent or 0], wall)
        return stretch_under(present, wall.parent or 0, axes.start, axes.inward)

    def _move_of(self, was: Node, now: Node) -> tuple[Stretch, Point]:
        stretch = self._stretch_of(was)
        space, inward = self.plan.spaces[stretch.room], stretch.line.inward
        across = dot(minus(axes_within(space, now).start, axes_within(space, was).start), inward)
        if abs(across) < 1e-6:
            axis = "dx" if abs(inward[0]) > abs(inward[1]) else "dz"
            raise ByHand(
                stretch.room,
                f"{was.name!r} moves only across itself (in an unturned building, by {axis}). To lengthen it, move a "
                "wall that it meets.",
            )
        return stretch, scaled(inward, across)

    def _take_down(self, wall: Node) -> None:
        stretch = self._stretch_of(wall)
        space = self.plan.spaces[stretch.room]
        if stretch.other is None:
            self.plan = self.plan.having([space.with_edge(stretch.edge, is_open=True)])
        else:
            other = self.plan.spaces[stretch.other]
            pairs = ((space, other), (other, space))
            self.plan = self.plan.having(replace(a, open_to=tuple(sorted({*a.open_to, b.key}))) for a, b in pairs)
            self._maker.note(f"{space.name!r} is now open to {other.name!r}.")

    def _place_rooms(self) -> None:
        """Take in the rooms that were moved or copied as a whole, and a building's new height."""
        site, placed = self._site, []
        for space in self.plan.spaces.values():
            node, was = site.rooms[space.id], site.earlier.spaces.get(space.id)
            if space is not was and not is_upright(node):
                raise ByHand(space.id, f"{node.name!r} cannot be tilted or scaled alone. Send it a size or an outline.")
            if site.building:
                storey = site.floor_height(1)
                level = space.level if self._is_copy or (was and was.y == space.y) else round(space.y / storey)
                if not self._is_copy and not (was and was.y == space.y) and abs(space.y - level * storey) > 1e-3:
                    raise SceneError(f"{node.name!r} must stay on a level, and those are {metres(storey)} m apart.")
                facts = (site.floor_height(level), site.settings["height"], level, False)
                if facts != (space.y, space.height, space.level, space.apart):
                    placed.append(replace(space, y=facts[0], height=facts[1], level=level, apart=False))
        self.plan = self.plan.having(placed) if placed else self.plan
        self._give_keys()

    def _give_keys(self) -> None:
        """A copy of a room needs a key of its own, and is open to the copies of what its original was open to."""
        spaces = self.plan.spaces
        taken = {space.key for space in spaces.values() if space.id not in self._arrived}
        copies = [spaces[one] for one in self._arrived if spaces[one].key in taken]
        keys = {space.id: self._site.free_key(space.id) for space in copies if self.plan.near(space.id)}
        renamed = []
        for space in (spaces[one] for one in keys):
            partners = (keys.get(one.id, one.key) for one in self.plan.near(space.id) if one.key in space.open_to)
            renamed.append(replace(space, key=keys[space.id], open_to=tuple(sorted(set(partners)))))
        self.plan = self.plan.having(renamed) if renamed else self.plan

    def _move_walls(self, moves: list[tuple[Stretch, Point]]) -> None:
        plan = self.plan
        offsets = {edge: offset for wall, offset in moves for edge in rooms.run_of(plan, [(wall.room, wall.edge)])}

        def attempt(share: float) -> Plan:
            moved = rooms.with_edges_moved(plan, {edge: scaled(offset, share) for edge, offset in offsets.items()})
            self._check(found := plan.having(moved))
            return found

        if not moves:
            return
        try:
            self.plan = attempt(1.0)
        except SceneError as error:
            length = max(math.hypot(*offset) for _, offset in moves)
            most = rooms.most_of(attempt, length)
            raise SceneError(
                f"The wall of {_names(plan, moves[0][0].rooms)} cannot move {metres(length)} m. {error} It can move "
                f"at most {most:g} m that way."
            ) from None

    def _join(self, new_rooms: Collection[int]) -> None:
        """Outside a building, rooms share the walls that are flush, and one that lies across others shares none."""
        site, plan = self._site, self.plan
        if site.building:
            return
        earlier = site.earlier.spaces
        moved = [
            one
            for one, space in site.present.spaces.items()
            if space is not earlier.get(one) and space != earlier.get(one)
        ]
        waiting = [
            one for one in (*moved, *new_rooms) if len(plan.around(plan.spaces[one].box, plan.spaces[one].y)) > 1
        ]
        alone = (replace(rooms.unlined(plan.spaces[one]), apart=one in waiting) for one in (*moved, *new_rooms))
        plan = plan.having(alone) if moved or new_rooms else plan
        for room in new_rooms:
            self._known[room] = self._wishes.place_openings_of(room, plan)
        for room in waiting:
            own = plan.spaces[room]
            space = rooms.joined(plan, replace(own, apart=False), may_shrink=room in new_rooms)
            try:
                self._check(trial := plan.having([space]), [room])
            except SceneError:
                continue
            plan = trial
            self._tell_of_joining(plan, own, space)
        left = self._with_neighbours(site.earlier, (earlier.keys() - plan.spaces.keys()) | (earlier.keys() & moved))
        shared = {one: {part.edge for part in plan.stretches(one) if part.other} for one in left & plan.spaces.keys()}
        self.plan = (
            plan.having(rooms.unlined(plan.spaces[one], edges) for one, edges in shared.items()) if left else plan
        )

    def _tell_of_joining(self, plan: Plan, own: Space, space: Space) -> None:
        if others := dict.fromkeys(one.other for one in plan.stretches(space.id) if one.other):
            self._maker.note(f"{space.name!r} shares a wall with {_names(plan, others)}.")
        if space.polygon.area < own.polygon.area - EXACT:
            self._maker.note(
                f"That wall takes some of its floor: for the full size, leave {plan.thickness:g} m between the rooms."
            )

    def _tell_of_neighbours(self, changed: set[int]) -> None:
        """The rooms whose size changed, though the edit did not name them."""
        earlier, plan, told = self._site.earlier, self.plan, []
        for room in sorted((changed & earlier.spaces.keys()) - self._wishes.rooms.keys()):
            space = plan.spaces[room]
            if abs(space.polygon.area - earlier.spaces[room].polygon.area) > 1e-4:
                was, now = earlier.free_floor(room).area, plan.free_floor(room).area
                x0, z0, x1, z1 = box_of(map(space.axes.locate, plan.inner(room)))
                told.append(
                    f"{space.name!r} {'gave way' if now < was else 'grew'}, from {was:.2f} to {now:.2f} m² "
                    f"({metres(x1 - x0)} × {metres(z1 - z0)} m)."
                )
        for sentence in told[:_MOST_TOLD]:
            self._maker.note(sentence)
        if len(told) > _MOST_TOLD:
            self._maker.note(f"{len(told) - _MOST_TOLD} more changed in size.")

    def _changed(self, plan: Plan) -> set[int]:
        site, changed = self._site, set()
        for room, space in plan.spaces.items():
            was, node = site.earlier.spaces.get(room), site.rooms[room]
            if (space is was or space == was) and plan.thickness == site.earlier.thickness:
                continue
            stored = node.get(RoomPlan)
            is_intact = stored and not _is_flipped(node) and space == site.present.spaces[room]
            is_alone = site.building is None and stored and not stored.neighbours and not plan.near(room)
            if not (is_intact and (self._is_copy or is_alone)):
                changed.add(room)
        return changed

    def _with_neighbours(self, plan: Plan, changed: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for room in changed:
            for space in filter(None, (self._site.earlier.spaces.get(room), plan.spaces.get(room))):
                found.update(one.id for one in plan.around(space.box, space.y) if one.id == room or not one.apart)
        return found

    def _check(self, plan: Plan, changed: Collection[int] | None = None) -> None:
        changed = self._changed(plan) if changed is None else changed
        rooms.check_rooms(plan, sorted(changed))
        self._carried(plan, self._with_neighbours(plan, changed))

    def _holes_of(self, room: int) -> list[Hole]:
        """The openings of a room that the edit did not touch."""
        site, present = self._site, self._site.present
        if room not in self._known:
            self._known[room] = []
            for node, _ in site.members(room, WallOpening) if room in present.spaces else ():
                if kind_of(node) in OPENING_KINDS and node.id not in self._wishes.openings:
                    hole = site.hole_of(node, present)
                    leads_nowhere = hole.joins and hole.stretch.other is None and room in site.earlier.spaces
                    if leads_nowhere and site.building and hole.kind != "window":
                        self._orphaned[node.id] = hole
                    else:
                        self._known[room].append(hole)
        return self._known[room]

    def _carried(self, plan: Plan, affected: Collection[int]) -> Holes:
        behind = {one.other for room in affected for one in plan.stretches(room) if one.other} - set(affected)
        found = [
            hole
            for room in sorted({*affected, *behind})
            for hole in self._holes_of(room)
            if room in affected or hole.stretch.other in affected
        ]
        holes = Holes(plan)
        holes.carry_over(found, joins_are_binding=self._site.building is not None)
        return holes

    def holes(self, affected: Collection[int]) -> Holes:
        """The openings in the walls of these rooms, which must include all that are `affected`."""
        holes = self._carried(self.plan, affected)
        holes.dropped += [(hole, "the room that it led to is no longer there") for hole in self._orphaned.values()]
        self._wishes.place_openings(holes)
        return holes


_NOTHING = Node(0, "", "group")


def _is_flipped(node: Node) -> bool:
    return bool((recipe := node.get(Recipe)) and recipe.flipped)


def _names(plan: Plan, ids: Iterable[int]) -> str:
    return " and ".join(repr(plan.spaces[one].name) for one in ids)


def _follows_the_plan(node: Node) -> str:
    if node.get(Wall):
        return (
            f"{node.name!r} follows the plan, so it can only be moved across itself, painted or deleted. Send its room "
            "a size or an outline, or its building a height or a wall_thickness, as parameters of update_object."
        )
    return f"{node.name!r} follows the plan. Move a wall, or send its room or building parameters with update_object."
