"""What each piece wants, from its habit and from the caller's rules, and what a pose costs in those terms."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.layout import measures, rects
from scenewright.layout.habit import AISLE, DOOR, MACHINE, WINDOW, Liking, Tie
from scenewright.layout.measures import MEASURES, OF_ALL_TARGETS, Verdict
from scenewright.layout.piece import Piece
from scenewright.layout.plot import Plot
from scenewright.layout.slots import Pair, Slots, slots_for

STATED = 25.0
"""The weight of a caller's rule, which no sum of habits outweighs."""

_TASTE_OF_A_RULE = 4.0
_OFF_THE_WALL = 0.2
_HUNG_CLEAR = 0.06
_OUT_OF_LINE = 0.7
_ALONG_A_ROW = 30.0
_FEWEST_MACHINES = 3
_IN_ROWS = ("aligned", "far_from", "near", "next_to", "facing", "in_front_of", "on")
_MEASURE_OF = {"view": "view", "above": "over"}


@dataclass(eq=False)
class Wish:
    piece: Piece
    rule: str
    targets: list[int]
    """Rows of a layout's poses."""
    distance: float | None = None
    weight: float = 1.0
    slots: Slots | None = None
    """With these, it wants to be in one of them, and `rule` is the way of its tie."""
    leads: bool = False
    """Whether its targets are to be placed before it."""

    @property
    def is_stated(self) -> bool:
        return self.weight >= STATED


class Following(NamedTuple):
    """The room that a lead must leave for one sort of follower."""

    follower: Piece
    slots: Slots
    followers: int
    weight: float


class Brief:
    """All wishes, and the table of poses that they refer to: a row for each piece, and then the landmarks."""

    def __init__(self, plot: Plot, movers: Sequence[Piece]) -> None:
        self.plot, self.movers = plot, list(movers)
        self.pieces = [*movers, *plot.fixed]
        for index, piece in enumerate(self.pieces):
            piece.index = index
        self._rows = [np.full(8, np.nan) if piece.moves else piece.rect for piece in self.pieces]
        self.walls = [self.landmark(face) for face in plot.backings]
        self._middle = self.landmark(plot.middle)
        self.openings = {one.id: self.landmark(np.array(plot.rect_at(one, room))) for one, room in plot.openings}
        self._by_sort: dict[str, list[int]] = defaultdict(list)
        for opening, _ in plot.openings:
            self._by_sort[WINDOW if opening.kind == "window" else DOOR].append(self.openings[opening.id])
        self._by_sort[AISLE] = [self.landmark(edge) for edge in plot.aisles]
        for piece in self.pieces:
            if piece.moves or plot.shape.intersects(piece.item.hull.centroid):
                self._by_sort[piece.sort].append(piece.index)
        self.wishes: list[Wish] = []
        self.lead_of: dict[Piece, int] = {}
        self.homes: dict[Piece, int] = {}
        """For those that are to stay where they are if they can, the landmark of that place."""
        self.followings: dict[int, list[Following]] = defaultdict(list)
        self._ties: dict[Piece, tuple[Tie, float | None]] = {}
        self._tied: Counter[tuple[int, str]] = Counter()

    def landmark(self, row: Floats) -> int:
        self._rows.append(row)
        return len(self._rows) - 1

    @property
    def poses(self) -> Floats:
        return rects.table(self._rows)

    def is_on_a_wall(self, row: int) -> bool:
        return bool(self._rows[row][rects.HALF_DEPTH] == 0)

    @cached_property
    def own(self) -> dict[Piece, list[Wish]]:
        """Each piece's wishes. Ask once all are added."""
        found = defaultdict(list)
        for wish in self.wishes:
            found[wish.piece].append(wish)
        return found

    @cached_property
    def toward(self) -> dict[int, list[Wish]]:
        """For each row, the wishes of others that it can decide by being placed after them."""
        found = defaultdict(list)
        for wish in self.wishes:
            for row in wish.targets if wish.rule == "far_from" or len(wish.targets) == 1 or wish.is_stated else ():
                found[row].append(wish)
        return found

    @cached_property
    def in_machine_rows(self) -> list[Piece]:
        """The machines whose rules leave them free to stand in rows, if there are enough."""
        free = [
            piece
            for piece in self.movers
            if piece.sort == MACHINE
            and all(wish.rule in _IN_ROWS if wish.is_stated else wish.rule != "abreast" for wish in self.own[piece])
            and not any(row < len(self.movers) for wish in self.own[piece] if wish.leads for row in wish.targets)
        ]
        return free if len(free) >= _FEWEST_MACHINES else []

    def targets_for(self, rule: str) -> list[int]:
        """What a rule without a target refers to."""
        return [self._middle] if rule == "middle" else self.walls

    def state(self, piece: Piece, rule: str, targets: list[int], distance: float | None) -> None:
        """Add a caller's rule. Where it names what the piece goes with, that becomes its lead."""
        self.wishes.append(Wish(piece, rule, targets, distance, STATED, leads=rule not in ("aligned", "far_from")))
        leads = [self.pieces[row] for row in targets if row < len(self.pieces)]
        if not piece.moves or piece in self.lead_of or not leads or rule in ("far_from", "aligned", "on"):
            return
        if rule == "around" and piece.habit.stance != "hung":
            tie = Tie("around", "", 100, _TASTE_OF_A_RULE)
            self._tie(piece, tie, min(leads, key=lambda lead: self._tied[lead.index, tie.way]).index, distance)
        elif not self._find_lead(piece, targets) and rule == "under" and piece.habit.stance == "flat":
            self._tie(piece, Tie("beneath", ""), leads[0].index)

    def add_habits(self, settled: Collection[int]) -> None:
        """After the caller's rules, which come first. The `settled` have had a place, by id."""
        joining = self._join_rows(settled)
        for piece in sorted(self.movers, key=lambda piece: (piece.habit.rank, -piece.half[0] * piece.half[1])):
            is_told = any(wish.piece is piece and wish.rule in ("corner", "middle") for wish in self.wishes)
            if piece not in self.lead_of and not is_told:
                self._find_lead(piece)
        for piece in (one for one in self.movers if one not in joining):
            habit, tie = piece.habit, self._ties.get(piece)
            slots = self._follow(piece, *tie) if tie else None
            likings = [*habit.likings, *(() if tie else habit.alone)]
            if habit.stance == "wall":
                likings.append(Liking("against_wall", (), _OFF_THE_WALL, 0.2 if slots else habit.wall_weight))
            for rule, sorts, distance, weight, unless in likings:
                rows = [row for sort in sorts for row in self._by_sort[sort] if row != piece.index]
                if (targets := rows if sorts else self.targets_for(rule)) and not self._by_sort[unless]:
                    self.wishes.append(Wish(piece, rule, targets, distance, weight))
        self._watch_from_fixed_seats()

    def ask_for_a_change(self, settled: Collection[int]) -> None:
        """An alternative turns the largest piece and its screen another way, and moves the others if it can."""
        present = [one for one in self.movers if one.id in settled and one.habit.stance in ("wall", "free")]
        present = [one for one in present if one.sort != MACHINE and self.plot.shape.intersects(one.item.hull)]
        main = max(present, key=lambda one: (one.habit.has_backrest, one.half[0] * one.half[1]), default=None)
        if main is not None and main in self.lead_of and self._ties[main][0].way != "view":
            main = max(present, key=lambda one: one.half[0] * one.half[1])
        for piece in self.movers:
            is_screen = main is not None and self.lead_of.get(main) == piece.index and piece.id in settled
            if (
                is_screen
                or piece is main
                or (piece in present and piece not in self.lead_of and piece.habit.rank >= 10)
            ):
                weight = 7.0 if piece is main else 3.9 if is_screen else 0.6
                self.wishes.append(Wish(piece, "elsewhere", [self.landmark(piece.rect.copy())], weight=weight))

    def _join_rows(self, settled: Collection[int]) -> set[Piece]:
        """A few machines among more that stay put keep their places if they can, and else join a row by their like."""
        rows = [row for row in self._by_sort[MACHINE] if not self.pieces[row].moves]
        machines = [one for one in self.movers if one.sort == MACHINE]
        if len(machines) > len(rows):
            return set()
        joining = [one for one in machines if all(wish.rule in _IN_ROWS for wish in self.wishes if wish.piece is one)]
        steered = {wish.piece for wish in self.wishes}
        for piece in joining:
            others = rects.table([self._rows[row] for row in rows])
            order = np.argsort(-rects.gaps(piece.rect, others), kind="stable")
            ranked = sorted((rows[one] for one in order), key=lambda row: _likeness(piece, self.pieces[row]))
            if piece in steered:  # It goes as far along a row as its rule needs.
                self.wishes.append(Wish(piece, "abreast", ranked, _ALONG_A_ROW, weight=10))
                if piece.id in settled:
                    self.homes[piece] = self.landmark(piece.rect.copy())
                    self.wishes.append(Wish(piece, "stay", [self.homes[piece]]))
                continue
            self.wishes.append(Wish(piece, "abreast", ranked, weight=3))
            if piece.id in settled and (home := self._home(piece, others[order[::-1]])) is not None:
                self.homes[piece] = self.landmark(home)
                self.wishes.append(Wish(piece, "stay", [self.homes[piece]], weight=3))
            elif likeness := _likeness(piece, self.pieces[ranked[-1]]):
                alike = [row for row in ranked if _likeness(piece, self.pieces[row]) == likeness]
                self.wishes.append(Wish(piece, "near", alike, 3.0, 2))
        return set(joining)

    def _home(self, piece: Piece, others: Floats) -> Floats | None:
        """Where it is, with its front back in line with the nearest of its row. None if it stands in no row."""
        _, z, _, depth = rects.seen_from(piece.rect, others)
        off = (z + depth - piece.half[1])[rects.agreement(piece.rect, others) > 0.999]
        centre = shapely.Point(piece.rect[:2])
        if not self.plot.shape.contains(centre) or any(aisle.contains(centre) for aisle in self.plot.kept_clear):
            return None
        shift = next((float(one) for one in off if abs(one) < _OUT_OF_LINE), 0.0)
        return np.asarray(rects.carried(piece.rect[None], rects.table([piece.at(0, shift)]))[0, 0])

    def _watch_from_fixed_seats(self) -> None:
        """A screen that moves comes to face a sofa that does not."""
        for seat in (piece for piece in self.plot.fixed if piece.index in self._by_sort[piece.sort]):
            views = [(tie, row) for tie in seat.habit.ties if tie.way == "view" for row in self._by_sort[tie.lead]]
            for tie, row in [view for view in views if self.pieces[view[1]].moves][:1]:
                self.wishes.append(Wish(seat, "view", [row], None, tie.weight))

    def _find_lead(self, piece: Piece, among: Iterable[int] | None = None) -> bool:
        for tie in piece.habit.ties:
            rows = [row for row in self._by_sort[tie.lead] if among is None or row in among]
            free = [row for row in rows if self._may_lead(row, piece, tie)]
            if free and tie.way != "on":
                self._tie(piece, tie, min(free, key=lambda row: self._followers(row, piece, tie)))
                return True
        return False

    def _may_lead(self, row: int, piece: Piece, tie: Tie) -> bool:
        if row < len(self.pieces):
            lead = self.pieces[row]
            is_screened = tie.way == "above" and lead.high > self.plot.floor + 1.3
            if is_screened or (lead.sort == piece.sort and lead.moves and lead.index >= piece.index):
                return False
        return self._followers(row, piece, tie) < tie.most

    def _followers(self, row: int, piece: Piece, tie: Tie) -> int:
        """Those tied to a lead, and those that stay put by it."""
        pose = self._rows[row]
        staying = [one.rect for one in self.plot.fixed if one.sort == piece.sort] if not np.isnan(pose[0]) else []
        present = int((rects.gaps(pose, rects.table(staying)) < 0.25).sum()) if staying else 0
        return self._tied[row, tie.way if row < len(self.pieces) else piece.sort] + present

    def _tie(self, piece: Piece, tie: Tie, row: int, gap: float | None = None) -> None:
        self.lead_of[piece], self._ties[piece] = row, (tie, gap)
        self._tied[row, tie.way if row < len(self.pieces) else piece.sort] += 1

    def _follow(self, piece: Piece, tie: Tie, gap: float | None) -> Slots | None:
        row, slots = self.lead_of[piece], None
        if row < len(self.pieces):
            lead = self.pieces[row]
            slots = slots_for(tie.way, Pair(lead, piece, self._followers(row, piece, tie), gap))
            if tie.way == "above":
                piece.low = min(max(piece.low, lead.high + _HUNG_CLEAR), self.plot.ceiling - (piece.high - piece.low))
            if slots and all(known.follower.signature != piece.signature for known in self.followings[row]):
                self.followings[row].append(Following(piece, slots, self._tied[row, tie.way], tie.weight))
        slots = None if tie.way in _MEASURE_OF else slots
        self.wishes.append(Wish(piece, _MEASURE_OF.get(tie.way, tie.way), [row], None, tie.weight, slots, True))
        return slots


def _likeness(piece: Piece, other: Piece) -> int:
    return sum(a == b != "" for a, b in zip(piece.type_names, other.type_names, strict=False))


def judged(wish: Wish, poses: Floats, targets: Floats, walls: Floats) -> Verdict:
    """For poses × targets, of which one is a single row: how far it is from being met, and its taste."""
    if wish.slots:
        slots = rects.carried(targets, wish.slots.poses)
        away = np.hypot(*(poses[:, None, None, axis] - slots[..., axis] for axis in (rects.X, rects.Z)))
        away += 1 - rects.agreement(poses[:, None, None], slots)
        taste = np.where(away < 0.005, wish.slots.costs, np.inf).min(axis=2)
        is_in_one = np.isfinite(taste)
        return np.where(is_in_one, 0, 0.01 + away.min(axis=2)), np.where(is_in_one, taste * 0.5, 0)
    pose = poses[:, None]
    if wish.rule == "against_wall" and wish.piece.habit.stance == "free":
        back, flank = measures.against(pose, targets, wish.distance), measures.alongside(pose, targets, wish.distance)
        return np.minimum(back[0], flank[0] + (0 if wish.is_stated else 1)), back[1]
    miss, taste = MEASURES[wish.rule](pose, targets, wish.distance)
    if wish.rule == "corner":
        beside = max(wish.piece.item.needs.sides.get(side, 0.0) for side in ("left", "right"))
        reach = max(wish.distance or 0.1, beside + 0.08 if beside < 0.3 else 0.0)
        miss = miss + measures.alongside(pose, walls, reach)[0].min(axis=1, initial=9.0)[:, None]
    return miss, taste + miss * 0


def cost_of(wish: Wish, verdict: Verdict) -> Floats:
    miss, taste = verdict
    return np.asarray(
        wish.weight * (miss > 0) * (0.7 + 0.3 * np.minimum(miss, 4)) + min(wish.weight, _TASTE_OF_A_RULE) * taste
    )


def over_targets(wish: Wish, values: Floats) -> Floats:
    return np.asarray(values.max(axis=1) if wish.rule in OF_ALL_TARGETS else values.min(axis=1))
