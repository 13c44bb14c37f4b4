"""One arrangement, from the request to the scene: cast, stack, search, and confirm with the ordinary checks."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from scenewright import progress
from scenewright.core import update
from scenewright.core.errors import SceneError, listed
from scenewright.kinds.maker import Maker
from scenewright.layout import cast, rects, refusal, remarks, steering
from scenewright.layout.habit import MACHINE
from scenewright.layout.piece import Piece, PieceReader
from scenewright.layout.plot import Plot, area_named
from scenewright.layout.request import Addition, Rule, check_count
from scenewright.layout.search import Attempt, Draft, Search
from scenewright.layout.stacking import Stacker, turn_by
from scenewright.layout.wishes import Brief
from scenewright.spatial import bodies, roles
from scenewright.spatial.check import find_problems
from scenewright.spatial.heading import Heading
from scenewright.spatial.index import body_index
from scenewright.spatial.room import Room
from scenewright.usage.advice import advice_in, lack_of_access
from scenewright.usage.needs import KITCHEN
from scenewright.usage.request import Advice
from scenewright.usage.site import Site

_MOST_ATTEMPTS = 16
_ATTEMPTS_FOR_TASTE = 3
_MOST_EFFORT = 3_500
_EFFORT_FOR_TASTE = 800
_MOST_CONFIRMED = 3
_MOST_REFUSALS = 4
_FEWEST_IN_A_PLANT = 4
_STANDS_BY_ITSELF = frozenset({"corner", "middle", "next_to", "around", "in_front_of", "under", "on"})


class Arranged(NamedTuple):
    ids: list[int]
    unmet: list[dict[str, Any]]


def arrange(
    maker: Maker,
    area_id: int,
    additions: Sequence[Addition],
    patterns: Sequence[str],
    rules: Sequence[Rule],
    walkway: float,
    seed: int,
) -> Arranged:
    """Raises `no_room` after it has edited the store, so it must run in a transaction."""
    store, kinds = maker.store, maker.registry
    site = Site(store, kinds)
    area = area_named(site, area_id)
    existing = cast.may_move(site, area, patterns)
    check_count(len(existing) + sum(addition.copies for addition in additions))
    loads = cast.loads_of(site, existing)
    with progress.stage(0, 0.1):
        added = cast.add_all(maker, area, additions)
    ids = [*existing, *(one for made in added.values() for one in made)]
    if not ids:
        raise SceneError(f"Nothing in {area.name!r} can move. Send add to furnish it, or name pieces to bring in.")
    lights = cast.spread_lights(store, area, ids[len(existing) :])
    placed, ids = ids, [one for one in ids if one not in lights]
    reader = PieceReader(Site(store, kinds))
    named = steering.resolve(reader.site, rules, added, set(ids))
    pieces = _stacked(reader, area, ids, loads, named)
    movers = [piece for piece in pieces.values() if piece.moves and piece.carrier is None]
    _recognise_machines(movers)
    moving = {one for piece in pieces.values() if piece.base.moves for one in store.subtree(piece.id)}
    reader = PieceReader(Site(store, kinds))
    plot = Plot(reader.site, area, reader, moving, walkway)
    brief = Brief(plot, movers)
    steer = steering.Steering(brief, reader, pieces)
    for one in named:
        steer.state(one)
    brief.add_habits(() if seed else existing)
    if seed:
        brief.ask_for_a_change(existing)
    refusal.check_sizes(plot, movers)
    with progress.stage(0.1, 1):
        draft = _Settler(maker, brief, pieces, moving).settle(search := Search(brief, seed))
    body_index(store)
    for remark in remarks.on(search, draft, Site(store, kinds)):
        maker.note(remark)
    return Arranged(placed, steer.unmet(draft.layout.poses))


def _stacked(
    reader: PieceReader, area: Room, ids: list[int], loads: dict[int, list[int]], named: list[steering.Named]
) -> dict[int, Piece]:
    """All that moves, by id. What rested on something stays on it, unless a rule gives it a place of its own."""
    site, floor = reader.site, area.floor_height
    steered = {one.piece for one in named if one.rule.rule in _STANDS_BY_ITSELF}.intersection(ids)
    riders = {rider: top for top, load in loads.items() for rider in load if rider not in steered}
    pieces = {one: reader.read(one, floor, True) for one in dict.fromkeys((*ids, *riders))}
    for rider, top in riders.items():
        if pieces[top].base is not pieces[rider]:
            pieces[top].take(pieces[rider])
    moving = {member for one in pieces for member in site.store.subtree(one)}
    staying = [item.id for item in site.near(area.bounds) if item.id not in moving and item.role == "loose"]
    others = {one: reader.read(one, floor, False) for one in staying if cast.is_within(site, area, one)}
    everything, stacker = [*pieces.values(), *others.values()], Stacker(reader, moving, area)
    for one in named:
        piece, rule = pieces.get(one.piece), one.rule.rule
        if piece and piece.carrier is None and rule in ("on", "under"):
            targets = [found for target in one.targets if (found := pieces.get(target) or others.get(target))]
            tops = [
                top for top in targets if rule == "under" and top.moves and not top.carrier and _may_rest(top, piece)
            ]
            if not (tops and stacker.onto_any(tops[0], [piece], everything)):
                carriers = [target for target in targets if steering.is_stacking(piece, rule, target)]
                stacker.onto_any(piece, carriers, everything, rule)
    for piece in sorted(pieces.values(), key=lambda piece: piece.habit.rank):
        if piece.carrier is None and piece.id not in steered and not piece.load:
            stacker.by_habit(piece, everything)
    return pieces


def _recognise_machines(movers: Sequence[Piece]) -> None:
    """Among several machines or other large things, what only its name or shape tells of is one too, even a washer."""
    if sum(piece.sort in (MACHINE, "large_thing") for piece in movers) >= _FEWEST_IN_A_PLANT:
        for piece in movers:
            if piece.is_foreign and piece.sort in ("large_thing", "tall_thing", "thing", *KITCHEN):
                piece.sort = MACHINE


def _may_rest(top: Piece, carrier: Piece) -> bool:
    return any(tie.way == "on" and tie.lead == carrier.sort for tie in top.habit.ties)


class _Settler:
    """Writes drafts into the scene until the ordinary checks pass one."""

    def __init__(self, maker: Maker, brief: Brief, pieces: dict[int, Piece], moving: set[int]) -> None:
        self._store, self._kinds, self._brief, self._moving = maker.store, maker.registry, brief, moving
        self._pieces = pieces
        self._before = [self._store.nodes[one] for one, piece in pieces.items() if piece.base.moves]
        plot = brief.plot
        with progress.stage(0, 0):
            self._known = set(advice_in(plot.site.changed(without=pieces.keys() | moving), plot.rooms, plot.walkway))

    def settle(self, search: Search) -> Draft:
        nearest, objections = None, []
        for drafts in itertools.islice(_rounds(search), _MOST_REFUSALS):
            nearest = min(filter(None, (nearest, drafts[0])), key=refusal.loss)
            for draft in [draft for draft in drafts if not draft.left_out][:_MOST_CONFIRMED]:
                self._write(draft)
                with progress.stage(0.95, 0.95):
                    objections = self._objections()
                if not objections:
                    return draft
                self._store.put(self._before)
                body_index(self._store)
        assert nearest is not None
        if nearest.left_out:
            raise refusal.no_room(search, nearest)
        culprits = list(dict.fromkeys(self._store.nodes[one].name for one in objections if one in self._moving))
        raise SceneError(
            f"No layout of {self._brief.plot.area.name!r} passes the checks. Drop or shrink {listed(culprits)}.",
            "no_room",
            drop=culprits,
        )

    def _write(self, draft: Draft) -> None:
        store = self._store
        for piece in self._pieces.values():
            base = piece.base
            if base.moves:
                pose = draft.layout.poses[base.index]
                x, y, z = store.world.position(piece.id)
                x, z = rects.to_world(pose, base.to_own((x, z))).tolist()
                y += float(pose[rects.LOW] - base.rect[rects.LOW])
                turn = Heading(pose[rects.SIN], pose[rects.COS]).yaw - base.item.heading.yaw
                turn_by(store, piece.id, turn, (round(x, 6) + 0.0, round(y, 6) + 0.0, round(z, 6) + 0.0))
        index = body_index(store)
        hung = [piece.id for piece in self._brief.movers if piece.habit.stance == "hung" and piece.id in index.boxes]
        update.retag(store, [one for one in hung if roles.is_standing_piece(index, one)], [bodies.HUNG], [])

    def _objections(self) -> list[int]:
        """The objects of the problems and advice that the arrangement has caused."""
        site, plot, moving = Site(self._store, self._kinds), self._brief.plot, self._moving
        moved = list(self._pieces)
        problems = [problem for problem in find_problems(self._store, moved).problems if self._is_new(problem.ids)]
        if problems:
            return [one for problem in problems for one in problem.ids]
        advice: list[Advice] = advice_in(site, plot.rooms, plot.walkway)
        if not plot.rooms:
            advice += [found for one in moved if (item := site.item(one)) for found in lack_of_access(site, item)]
        caused = [
            one
            for one in advice
            if one not in self._known and not moving.isdisjoint((*one.ids, *one.details.get("to", ())))
        ]
        return [one for found in caused for one in (*found.ids, *found.details.get("to", ()))]

    def _is_new(self, ids: Sequence[int]) -> bool:
        """A fault within one model, or one stack, came with it."""
        store = self._store
        owners = {
            next((self._pieces[top].base for top in (one, *store.ancestors(one)) if top in self._pieces), None)
            for one in ids
        }
        return len(owners) > 1 or (len(ids) == 1 and ids[0] in self._pieces)


def _rounds(search: Search) -> Iterator[list[Draft]]:
    """The best drafts so far, whenever they seem good enough. Asking for more says that the checks refused them."""
    count = len(search.brief.movers)
    first: tuple[Piece, ...] = ()
    held: list[Draft] = []
    complete = 0
    for number in range(_MOST_ATTEMPTS):
        width = max(min(8 + 2 * number, (160 + 25 * number) // max(count, 1)), 1)
        generous = number == 0 or (complete == number and number % 2 == 0)
        packing = 0.0 if complete or number < 2 else min(number / 5, 1.0)
        with progress.stage(0.95 * (1 - 0.5**number), 0.95 * (1 - 0.5 ** (number + 1))):
            drafts = search.run(Attempt(number, width, generous, packing, first))
        missed = search.misses(drafts[0])
        urgent = drafts[0].left_out or tuple(wish.piece for wish in missed if wish.is_stated and wish.piece.moves)
        if number or not drafts[0].left_out:
            first = tuple(dict.fromkeys((*urgent, *first)))[: max(len(urgent), 3)]
        held = sorted([*held, *drafts], key=lambda draft: (refusal.loss(draft), draft.cost))[: 2 * _MOST_CONFIRMED]
        is_last = number == _MOST_ATTEMPTS - 1 or search.effort > _MOST_EFFORT
        complete += not held[0].left_out
        is_flawless = not search.misses(held[0]) and not search.lacks_turning(held[0])
        is_content = is_flawless or complete >= _ATTEMPTS_FOR_TASTE or search.effort > _EFFORT_FOR_TASTE
        if is_last or (not held[0].left_out and is_content):
            yield held
            held = []
        if is_last:
            return
