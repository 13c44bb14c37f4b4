"""A beam search that places one piece after another, tried again in other orders while something does not fit."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.geometry.boxes import Floats
from scenewright.layout import rects, turning
from scenewright.layout.board import Board, Layout
from scenewright.layout.candidates import Candidates
from scenewright.layout.machine_rows import plan_machines
from scenewright.layout.order import placing_order
from scenewright.layout.piece import Piece
from scenewright.layout.pricing import Pricer
from scenewright.layout.rects import COS, SIN, X, Z
from scenewright.layout.rows import plan_rows
from scenewright.layout.walking import Walker, Ways, is_barrier
from scenewright.layout.wishes import Brief, Wish, judged, over_targets
from scenewright.usage.needs import TABLES

_ROW_RULES = ("aligned", "far_from", "near", "facing", "on")
_TRIES_PER_KEPT = 8
_SAME_PLACE = 0.45
_ACCEPTABLE_ALTERNATIVE = 2.5
_NO_TURNING = 7.0
_WIDER_FOR_A_SCREEN = 3


class Draft(NamedTuple):
    layout: Layout
    ways: Ways
    cost: float = 0.0
    left_out: tuple[Piece, ...] = ()


class Attempt(NamedTuple):
    number: int
    width: int
    """How many drafts are kept at each step."""
    generous: bool
    """Whether clearances are kept in full, and not only as far as advice demands."""
    packing: float
    """From 0 to 1: how much a snug fit counts in place of taste."""
    first: tuple[Piece, ...] = ()
    """Those that found no place before, and now choose early."""


class Search:
    def __init__(self, brief: Brief, seed: int) -> None:
        self.brief, self.seed = brief, seed
        self.effort = 0.0
        """Counted and not timed, so that a seed gives the same layout on any machine."""
        self.out_of_rows: set[Piece] = set()
        """The machines that rows could not hold."""
        self._kits: dict[bool, tuple[Board, Walker, Candidates]] = {}
        self._walls = brief.poses[brief.walls]

    def run(self, attempt: Attempt) -> list[Draft]:
        """Finished drafts, best first."""
        self._prepare(attempt)
        beam = [Draft(self._board.empty, self._walker.start)]
        order = placing_order(self.brief, attempt.first, self._random if attempt.number > 2 else None)
        self._planned: dict[Piece, Floats | None] = {}
        for number, piece in enumerate(progress.each(order, "Arranging")):
            if piece not in self._planned and self._plan_rows(beam[0], piece, order[number:]):
                beam = beam[:1]
            is_main = all(one in self.brief.lead_of for one in order[:number]) and piece not in self.brief.lead_of
            is_hopeless = (
                any(one.signature == piece.signature for one in beam[0].left_out) and piece not in self.brief.lead_of
            )
            beam = ([] if is_hopeless else self._extend(beam, piece, is_main)) or [
                draft._replace(left_out=(*draft.left_out, piece)) for draft in beam[: max(attempt.width // 4, 1)]
            ]
        drafts = (draft._replace(cost=draft.cost - self._pricer.luck_in(draft.layout)) for draft in beam)
        return sorted(drafts, key=lambda draft: draft.cost)

    def lacks_turning(self, draft: Draft) -> bool:
        """Whether a wheelchair could turn before the pieces came, and no longer can."""
        return len(self._walker.start.turns) > 0 == len(draft.ways.turns)

    def _prepare(self, attempt: Attempt) -> None:
        brief, generous = self.brief, attempt.generous
        if generous not in self._kits:
            board = Board(brief.plot, brief.pieces, brief.poses, slack=not generous)
            self._kits[generous] = board, Walker(brief.plot, generous), Candidates(board)
        self._board, self._walker, self._candidates = self._kits[generous]
        self._attempt, self._random = attempt, np.random.default_rng([self.seed, attempt.number])
        self._pricer = Pricer(brief, self._board, attempt.number, attempt.packing, self._random)

    def _plan_rows(self, draft: Draft, piece: Piece, rest: Sequence[Piece]) -> bool:
        if piece in self.brief.in_machine_rows:
            price = partial(self._pricer.by_rules, draft.layout)
            luck = 2.0 if self.seed or self._attempt.number else 0.0
            if piece in self.out_of_rows:
                return False
            planned = plan_machines(self.brief, self._board, draft.layout, piece, price, self._random, luck)
            self.effort += 200
            self._planned |= planned
            self.out_of_rows.update(one for one, pose in planned.items() if pose is None)
            return True
        if not piece.habit.rows:
            return False
        placed_by_rule = {wish.piece for wish in self.brief.wishes if wish.is_stated and wish.rule not in _ROW_RULES}
        equal = [one for one in rest if one.signature == piece.signature and one not in placed_by_rule]
        if len(equal) < piece.habit.fewest_in_rows or piece not in equal:
            return False
        followings = self.brief.followings[piece.index]

        def is_walkable(poses: Floats) -> bool:
            ways: Ways | None = draft.ways
            for pose in poses:
                ways = ways and self._walker.past(ways, piece, pose, False)
            return ways is not None

        price = partial(self._pricer.priced_in_rows, draft.layout, piece)
        plans = plan_rows(self._board, piece, len(equal), followings, price, is_walkable, self._random)
        poses = plans[self._attempt.number // 2 % len(plans)] if plans else rects.NO_RECTS
        self._planned |= {one: poses[number] if number < len(poses) else None for number, one in enumerate(equal)}
        self.effort += 100
        return True

    def _extend(self, beam: list[Draft], piece: Piece, is_main: bool) -> list[Draft]:
        """First only where it belongs, which is quick, and then anywhere."""
        planned, width = self._planned.get(piece), self._attempt.width
        if any(wish.rule == "view" and wish.piece.moves for wish in self.brief.toward[piece.index]):
            width *= _WIDER_FOR_A_SCREEN  # Only the seat that comes next shows which place was good.
        if planned is not None:
            found = self._best(beam, piece, [self._priced(draft, piece, planned[None], False) for draft in beam], width)
        elif any(wish.slots for wish in self.brief.own[piece]):
            options = [
                self._priced(
                    draft, piece, self._candidates.by_targets(draft.layout, piece, self.brief.own[piece], True)
                )
                for draft in beam
            ]
            found = self._best(beam, piece, options, width)
            if found and any(wish.is_stated for wish in self.brief.own[piece]) and self.misses(found[0], piece):
                found = []
        else:
            found = []
        if found and (planned is not None or len(found[0].ways.turns) or not len(beam[0].ways.turns)):
            return found  # Unless its usual places take the last of the room to turn in.
        options = [self._priced(draft, piece, self._anywhere(draft.layout, piece, False)) for draft in beam]
        if is_main:
            options = [self._with_chosen_heading(*option) for option in options]
        found = self._best(beam, piece, options, width) or found
        if not found and piece.habit.stance == "wall" and piece.habit.wall_weight < 9:
            options = [self._priced(draft, piece, self._anywhere(draft.layout, piece, True)) for draft in beam]
            found = self._best(beam, piece, options, width)
        return found

    def _anywhere(self, layout: Layout, piece: Piece, or_the_floor: bool) -> Floats:
        wishes, habit, candidates = self.brief.own[piece], piece.habit, self._candidates
        found = [candidates.along_walls(layout, piece, [one for one in wishes if one.targets is not self.brief.walls])]
        if habit.stance == "hung":
            return found[0]
        found.append(candidates.by_targets(layout, piece, wishes))
        is_steered = any(wish.is_stated and wish.rule not in ("against_wall", "corner") for wish in wishes)
        if or_the_floor or habit.stance != "wall" or habit.wall_weight < 2 or (is_steered and habit.wall_weight < 9):
            grid = candidates.about_the_floor(piece)
            found.append(grid)
            for wish in wishes:
                if wish.is_stated and wish.rule == "facing" and not np.isnan(layout.poses[wish.targets[0], 0]):
                    found.append(candidates.turned_toward(grid[::4], layout.poses[wish.targets[0]]))
        return np.vstack(found)

    def _priced(self, draft: Draft, piece: Piece, poses: Floats, by_taste: bool = True) -> tuple[Floats, Floats]:
        self.effort += 1 + len(poses) / 500 + len(draft.layout.boxes) / 200
        poses, cost = self._pricer.priced(draft.layout, piece, poses, by_taste)
        if len(draft.ways.turns) and is_barrier(piece, self.brief.plot.floor):
            cost = cost + _NO_TURNING * turning.leaves_none(draft.ways.turns, poses)
        return poses, cost

    def _with_chosen_heading(self, poses: Floats, cost: Floats) -> tuple[Floats, Floats]:
        """Successive seeds turn the main piece to each of the walls that suit it, which makes a real alternative."""
        if not len(poses) or self._attempt.number > 1:
            return poses, cost
        headings = np.degrees(np.arctan2(poses[:, SIN], poses[:, COS])).round() % 360
        ranked = sorted((float(cost[headings == one].min()), one) for one in np.unique(headings))
        good = [one for least, one in ranked if least <= ranked[0][0] + _ACCEPTABLE_ALTERNATIVE]
        is_led = any(wish.is_stated or wish.rule == "elsewhere" for wish in self.brief.wishes)
        bonus = 0.0 if not self.seed else 0.7 if is_led else _ACCEPTABLE_ALTERNATIVE + 1
        return poses, cost - bonus * (headings == good[self.seed % len(good)])

    def _best(self, beam: list[Draft], piece: Piece, options: list[tuple[Floats, Floats]], width: int) -> list[Draft]:
        """The cheapest that keep the walkways. Those that differ from the ones before them go first."""
        poses = np.vstack([option[0] for option in options])
        costs = np.concatenate([draft.cost + option[1] for draft, option in zip(beam, options, strict=True)])
        parents = np.repeat(np.arange(len(beam)), [len(option[1]) for option in options])
        found: list[Draft] = []
        at_a_table = self._is_at_a_table(piece)
        ranking = costs.copy()
        for _ in range(_TRIES_PER_KEPT * max(width, 6)):
            if len(found) == width or not len(ranking) or not np.isfinite(ranking[best := int(ranking.argmin())]):
                break
            draft, pose = beam[parents[best]], poses[best]
            is_pulled_up = at_a_table and bool(rects.gaps(pose, draft.layout.poses[self.brief.lead_of[piece]]) < 0.3)
            self.effort += 0.15
            ways = self._walker.past(draft.ways, piece, pose, is_pulled_up)
            away = np.hypot(poses[:, X] - pose[X], poses[:, Z] - pose[Z]) + 1 - rects.agreement(poses, pose)
            is_sibling = parents == parents[best]
            if ways is None:
                ranking += 0.4 * (away < _SAME_PLACE) * (0.3 + is_sibling)
                ranking[is_sibling & (away < 0.04)] = np.inf
                continue
            found.append(Draft(self._board.with_piece(draft.layout, piece, pose), ways, costs[best], draft.left_out))
            ranking += 0.5 * is_sibling * (len(beam) > 1) + 0.25 * (away < 2 * _SAME_PLACE)
            ranking[is_sibling & (away < _SAME_PLACE * (1 - 0.5 * self._attempt.packing))] = np.inf
        return sorted(found, key=lambda draft: draft.cost)

    def _is_at_a_table(self, piece: Piece) -> bool:
        row, pieces = self.brief.lead_of.get(piece), self.brief.pieces
        return row is not None and row < len(pieces) and not pieces[row].item.sorts.isdisjoint(TABLES)

    def misses(self, draft: Draft, piece: Piece | None = None) -> list[Wish]:
        """The caller's rules that a draft does not meet, or without a piece also the strong habits."""
        wishes = self.brief.wishes if piece is None else [wish for wish in self.brief.own[piece] if wish.is_stated]
        return [wish for wish in wishes if (wish.weight >= 4 or wish.slots) and next(self._miss(draft, wish), 0.0) > 0]

    def _miss(self, draft: Draft, wish: Wish) -> Iterator[float]:
        pose, targets = draft.layout.poses[wish.piece.index], draft.layout.poses[wish.targets]
        if len(targets := targets[~np.isnan(targets[:, 0])]) and not np.isnan(pose[0]):
            yield float(over_targets(wish, judged(wish, pose[None], targets, self._walls)[0])[0])
