"""Placing objects by their relation to another. The same scene and call always give the same result."""

import math
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from scenewright import progress
from scenewright.core import limits, pose, update, values
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre
from scenewright.geometry.convex import scaled
from scenewright.geometry.transform import ZERO, Vec3, add, dot, subtract, tidy, unit
from scenewright.spatial import bodies, resting, roles
from scenewright.spatial.against import against, hung_above, hung_beside
from scenewright.spatial.beside import SIDES, above, around, beside
from scenewright.spatial.ground import ground
from scenewright.spatial.index import body_index
from scenewright.spatial.move import ALIGNMENTS, Either, Move, Wish
from scenewright.spatial.onto_terrain import on_terrain
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Survey

RELATIONS = ("on", "ground", *SIDES, "against", "above", "under", "inside", "around")
MOST_PLACED = 1_000

_ONLY_WITH = {"elevation": ("against",), "level": ("on", "inside")}
_ON_A_WALL = ("against", "above", "under", "left_of", "right_of")
_MOST_TURNS = 6
_RING_TURNS = (0, 1 / 2, 1 / 4, -1 / 4, 1 / 8, -1 / 8, 3 / 8, -3 / 8)  # of the angle between neighbours


class Placed(NamedTuple):
    ids: list[int]
    notes: list[str]
    """Sentences on what was done otherwise than asked, or besides."""


class FoundPose(NamedTuple):
    """Where a search would put an object, in the world."""

    position: Vec3
    rotation: Vec3
    note: str
    """How that differs from what was asked, as the rest of a sentence about it."""


def find_pose(store: Store, node_id: int, wish: Wish, absent: Container[int] = ()) -> FoundPose:
    """Where one object would go, with nothing changed. Those `absent` are in nobody's way. Raises `no_room`."""
    move = Move(store, node_id, wish, Either(set(store.subtree(node_id)), absent), {})
    offset = _solve_facing(move, None if wish.target is None else move.target_shape, 0, 1)
    return FoundPose(tidy(add(store.world.position(node_id), offset)), move.rotation, move.note)


def place(
    store: Store,
    ids: Sequence[int],
    relation: str | None,
    target: int | None = None,
    *,
    gap: float | None = None,
    align: str | None = None,
    elevation: float | None = None,
    offset: values.Triple | None = None,
    facing: int | None = None,
    level: int | None = None,
    attach: bool = False,
    room: int | None = None,
    usual_elevation: Callable[[int], float] = lambda _: 0.0,
) -> Placed:
    """Place each in turn, with its children. If one cannot be, none is.

    With `facing` and no relation, they only turn. `usual_elevation` gives the height at which each hangs on a wall.
    """
    wish = Wish(
        _relation(relation, target, facing, attach),
        target,
        None if gap is None else values.number(gap, "gap", 0, limits.MAX_SIZE),
        None if align is None else _choice(align, "align", tuple(ALIGNMENTS)),
        None if elevation is None else values.number(elevation, "elevation", 0, limits.MAX_SIZE),
        ZERO if offset is None else values.point(offset, "offset"),
        None if level is None else values.whole(level, "level", 1, 1000),
        facing,
        room,
    )
    for argument, relations in _ONLY_WITH.items():
        if getattr(wish, argument) and wish.relation not in relations:
            raise SceneError(f"{argument} goes with {' or '.join(relations)}. Leave it out, or use offset.")
    if wish.align == "keep" and wish.relation == "around":
        raise SceneError("align keep cannot go with around, which chooses the places itself. Leave it out.")
    tops = _movers(store, ids, wish, facing)
    usual = {top: usual_elevation(top) for top in tops if wish.relation in _ON_A_WALL}
    refusals = []
    for share in _RING_TURNS if wish.relation == "around" else (0,):
        try:
            with store.recording():
                turned = replace(wish, turn=360 * share / max(len(tops), 1))
                return Placed(tops, _place_each(store, tops, turned, attach, usual))
        except SceneError as error:
            if error.code != "no_room":
                raise
            refusals.append(error)
    raise refusals[0]


def _place_each(store: Store, tops: list[int], wish: Wish, attach: bool, usual: Mapping[int, float]) -> list[str]:
    target, facing = wish.target, wish.facing
    absent = _Absent(store, tops, [one for one in (target, facing) if one is not None])
    store.check_unlocked(absent.waiting)
    notes = [f"The ring was turned {wish.turn:.3g}° to find room."] if wish.turn else []
    parts = [top for top in tops if store.nodes[top].part]
    update.set_part(store, parts, False)  # While it is placed, a part is a body of its own.
    neighbour = None if target is None else bodies.shape_of(store, target)
    index, memo = body_index(store), dict[Hashable, Any]()
    with index.without(set(absent.waiting) if len(tops) > 1 else set()):
        for number, top in enumerate(progress.each(tops, "Placing")):
            own_wish = replace(wish, usual_elevation=usual[top]) if usual.get(top) else wish
            move = Move(store, top, own_wish, absent, memo)
            found = _solve_facing(move, neighbour, number, len(tops))
            node = store.nodes[top]
            if move.rotation != store.world.rotation(top):
                node = pose.turned_to(store, node, move.rotation)
            store.put([pose.moved_by(store, node, found)])
            members = store.subtree(top)
            absent.arrive(members)
            index.mark(members)
            pose.check_in_range(store, members)
            neighbour = move.own.moved(found)
            notes += [f"{move.name!r} {move.note}."] if move.note else []
            if attach and target is not None:
                pose.reparent(store, [top], store.owner(target))
    update.set_part(store, parts, True)
    is_raised = wish.relation == "above" or wish.elevation or wish.offset[1] > 0
    if not is_raised and wish.relation != "facing":
        update.retag(store, [top for top in tops if bodies.HUNG in store.nodes[top].tags], [], [bodies.HUNG])
    if raised := [top for top in tops if is_raised or usual.get(top)]:
        notes[:0] = _anchor_hanging(store, raised)
    return notes


def _anchor_hanging(store: Store, tops: list[int]) -> list[str]:
    """What was asked to hang is meant to be there: `hung` if a wall holds it, and `fixed` in mid-air."""
    survey = Survey(store)
    index = survey.index
    standing = [top for top in tops if top in index.boxes and roles.is_standing_piece(index, top)]
    unheld = [top for top in standing if not survey.is_held(top)]
    at_a_wall = [top for top in unheld if any(Surroundings(index, top, {top}).touched(index.shape(top)))]
    update.retag(store, at_a_wall, [bodies.HUNG], [])
    survey = Survey(store)

    def hangs(top: int) -> bool:
        own = {bodies.body_of(store, shape) for shape in bodies.shapes_meant(store, top)} & survey.index.boxes.keys()
        return not store.nodes[top].part and any(map(survey.lack_of_support, own))

    hanging = list(filter(hangs, tops))
    update.retag(store, hanging, [bodies.FIXED], [])
    names = [repr(store.nodes[top].name) for top in hanging]
    return [f"Tagged {listed(names)} 'fixed', to hang there."] if hanging else []


class _Absent:
    """What is in nobody's way: the objects that this call, or a later step of its batch, has yet to place."""

    def __init__(self, store: Store, tops: Sequence[int], referred_to: Sequence[int]) -> None:
        self.waiting = {member for top in tops for member in store.subtree(top)}
        self._leaving = store.outlook
        self._staying: set[int] = set()
        for one in referred_to:
            # A room's contents may be leaving it. Those of a target that is itself leaving go with it, so they stay.
            self._staying.update(store.subtree(one) if one in self._leaving else (), store.ancestors(one))

    def arrive(self, ids: Sequence[int]) -> None:
        self.waiting.difference_update(ids)
        self._staying.update(ids)

    def __contains__(self, node_id: object) -> bool:
        return node_id in self.waiting or (node_id not in self._staying and node_id in self._leaving)


def _choice(value: object, label: str, choices: Sequence[str]) -> str:
    word = "_".join(value.lower().split()).replace("centre", "center") if isinstance(value, str) else ""
    if word not in choices:
        hint = did_you_mean(word, choices)
        raise SceneError(f"{label} {shown(value)} is unknown.{hint} Choose from {', '.join(choices)}.")
    return word


def _relation(value: str | None, target: int | None, facing: int | None, attach: bool) -> str:
    if value is None and (facing is None or target is not None):
        raise SceneError(f"relation is missing. Choose from {', '.join(RELATIONS)}; or give facing alone to turn it.")
    relation = "facing" if value is None else _choice(value, "relation", RELATIONS)
    if target is None and (attach or relation not in ("ground", "facing")):
        raise SceneError(f"target is missing: name the object that {'attach' if attach else relation!r} refers to.")
    if facing is not None and relation in ("against", "around"):
        raise SceneError(f"facing cannot go with {relation}, which turns the object itself. Leave it out.")
    return relation


def _movers(store: Store, ids: Sequence[int], wish: Wish, facing: int | None) -> list[int]:
    """A pattern may match the target as well, which then stays where it is."""
    staying = {one for one in (wish.target, facing) if one is not None}
    staying.update([above for one in staying for above in store.ancestors(one)])
    tops = store.outermost([node_id for node_id in ids if node_id not in staying])
    if ids and not tops:
        name = store.nodes[ids[0]].name
        raise SceneError(
            f"{name!r} cannot be placed by itself or by something that moves with it. Name another object."
        )
    if len(tops) > MOST_PLACED:
        raise SceneError(
            f"That would place {len(tops):,} objects; one call places {MOST_PLACED:,}. "
            "Narrow the name, or lay out copies with duplicate_object.",
            "limit_exceeded",
        )
    if wish.relation == "ground":  # From the bottom up, so that a stack lands as a stack.
        tops.sort(key=lambda top: bodies.shape_of(store, top).bounds[1])
    return tops


def _solve_facing(move: Move, neighbour: Assembly | None, number: int, count: int) -> Vec3:
    """Turning changes where it fits, and that changes the way to turn, so the two are repeated until they agree."""
    facing = move.wish.facing
    if facing is None:
        return _solve(move, neighbour, number, count)
    goal = centre(bodies.shape_of(move.store, facing).bounds)
    if facing == move.wish.target and move.wish.relation in SIDES:
        move.face(move.axes.to_world(scaled(SIDES[move.wish.relation], -1)))
    found = _solve(move, neighbour, number, count)
    for _ in range(_MOST_TURNS):
        heading = move.heading
        x, _, z = subtract(goal, add(heading.to_world(centre(heading.box(move.own))), found))
        if math.hypot(x, z) < 1e-6 or dot(unit((x, 0.0, z)), heading.front) > 1 - 1e-9:
            break
        move.face((x, 0.0, z))
        found = _solve(move, neighbour, number, count)
    if move.wish.relation == "facing" and not move.fits(found, solid_only=True):
        raise move.no_room("Give a relation as well, or turn it with transform_object.")
    return found


def _solve(move: Move, neighbour: Assembly | None, number: int, count: int) -> Vec3:
    move.in_the_way.clear()
    move.note = ""
    match move.wish.relation:
        case "facing":
            return ZERO
        case "ground":
            found = ground(move)
        case "on":
            found = on_terrain(move) or resting.on(move)
        case "inside":
            found = resting.inside(move)
        case "under":
            found = resting.under(move)
        case "against":
            found = against(move)
        case "around":
            found = around(move, number, count)
        case relation:
            assert neighbour is not None
            if relation == "above":
                found = hung_above(move, neighbour) or above(move, neighbour)
            else:
                found = hung_beside(move, neighbour, SIDES[relation][0]) or beside(move, neighbour)
    found = add(found, (0.0, move.wish.offset[1], 0.0))
    if move.wish.offset[1] and not move.fits(found):
        raise move.no_room("Change the offset's y.")
    return found
