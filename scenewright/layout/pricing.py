"""What a pose costs: the wishes that it misses, the room that it takes from others, and a little luck."""

from collections.abc import Hashable, Sequence

import numpy as np

from scenewright.geometry.boxes import Floats, Indices
from scenewright.layout import measures, rects
from scenewright.layout.board import Board, Layout
from scenewright.layout.piece import Piece
from scenewright.layout.rects import COS, SIN
from scenewright.layout.slots import SECOND_BEST
from scenewright.layout.wishes import Brief, Wish, cost_of, judged, over_targets

_HIGHEST_SEEN_OVER = 0.6
_MOST_PRICED = 160
_MODULE_COST = 0.35


class Pricer:
    def __init__(self, brief: Brief, board: Board, attempt: int, packing: float, random: np.random.Generator) -> None:
        self.brief, self._board, self._attempt, self._packing, self._random = brief, board, attempt, packing, random
        self._walls = brief.poses[brief.walls]
        self._views = [wish for wish in brief.wishes if wish.rule == "view"]
        self._luck: dict[Hashable, Floats] = {}

    def priced_in_rows(self, layout: Layout, piece: Piece, poses: Floats) -> Floats:
        """Only the caller's rules count here, since habits would break the rows. Infinite where it cannot stand."""
        stated = [wish for wish in self.brief.own[piece] if wish.is_stated and wish.rule != "aligned"]
        kept, cost = self._allowed(layout, piece, poses)
        prices = np.full(len(poses), np.inf)
        off_the_wall = measures.against(poses[kept, None], self._walls, 0.0)[0].min(axis=1)
        cost = cost * 0.5 + 0.4 * ((off_the_wall > 0.02) & (off_the_wall < 0.6))
        prices[kept] = (
            cost + self._wished(layout, stated, poses[kept]) + self._room_for_followers(layout, piece, poses[kept])
        )
        return prices

    def by_rules(self, layout: Layout, piece: Piece, poses: Floats) -> Floats:
        """The cost of the caller's rules that these poses miss."""
        cost = np.zeros(len(poses))
        for wish in (wish for wish in self.brief.own[piece] if wish.is_stated):
            targets = layout.poses[wish.targets]
            if len(targets := targets[~np.isnan(targets[:, 0])]):
                miss = judged(wish, poses, targets, self._walls)[0]
                cost += over_targets(wish, cost_of(wish, (miss, miss * 0)))
        return cost

    def _allowed(self, layout: Layout, piece: Piece, poses: Floats) -> tuple[Indices, Floats]:
        """The numbers of the poses that break nothing, and how cramped each is."""
        board = self._board
        kept = board.fits(layout, piece, poses).nonzero()[0]
        spares, cost = board.spares(layout, piece, poses[kept])
        kept, cost = kept[spares], cost[spares]
        serves, more = board.serves(layout, piece, poses[kept])
        return kept[serves], (cost + more)[serves]

    def priced(self, layout: Layout, piece: Piece, poses: Floats, by_taste: bool = True) -> tuple[Floats, Floats]:
        packing = self._packing
        kept, cost = self._allowed(layout, piece, poses)
        poses = poses[kept]
        if not len(poses) or not by_taste:
            return poses, cost
        cost = (
            cost * (1 - 0.7 * packing)
            + self._wished(layout, self.brief.own[piece], poses)
            + self._luck_of(piece, poses)
        )
        for wish in self.brief.toward[piece.index]:
            cost += self._wished_of(layout, wish, piece, poses)
        cost += self._view_spoiled(layout, piece, poses)
        if piece.habit.stance == "wall":
            cost += self._waste(layout, piece, poses)
        if len(poses) > _MOST_PRICED and self.brief.followings[piece.index]:
            best = np.argsort(cost, kind="stable")[: _MOST_PRICED * (3 if packing else 2)]
            poses, cost = poses[best], cost[best]
        is_askew = np.abs(rects.agreement(poses[:, None], self.brief.plot.sides)).max(axis=1) < 0.9999
        return poses, cost + self._room_for_followers(layout, piece, poses) + 1.0 * is_askew

    def _wished(self, layout: Layout, wishes: Sequence[Wish], poses: Floats) -> Floats:
        cost = np.zeros(len(poses))
        for wish in wishes:
            targets = layout.poses[wish.targets]
            if len(targets := targets[~np.isnan(targets[:, 0])]):
                part = over_targets(wish, cost_of(wish, judged(wish, poses, targets, self._walls)))
                cost += part * (1 if wish.weight >= 3 else 1 - 0.6 * self._packing)
        return cost

    def _wished_of(self, layout: Layout, wish: Wish, piece: Piece, poses: Floats) -> Floats | float:
        """What a piece that is already there wants of this one."""
        owner = layout.poses[wish.piece.index]
        if np.isnan(owner[0]) or (wish.rule != "far_from" and not np.isnan(layout.poses[wish.targets, 0]).all()):
            return 0.0
        return np.asarray(cost_of(wish, judged(wish, owner[None], poses, self._walls))[0])

    def _view_spoiled(self, layout: Layout, piece: Piece, poses: Floats) -> Floats:
        """The cost of standing between a seat and the screen that it faces."""
        cost = np.zeros(len(poses))
        for wish in self._views if piece.high > self.brief.plot.floor + _HIGHEST_SEEN_OVER else ():
            seat, screen = layout.poses[[wish.piece.index, wish.targets[0]], :2].tolist()
            if not np.isnan([seat, screen]).any() and seat != screen:
                line = rects.along_edge(seat, screen, -0.6, 0.6, piece.low, piece.high)
                cost[rects.meeting(poses, rects.table([line]))[0]] += 4
        return cost

    def _room_for_followers(self, layout: Layout, piece: Piece, poses: Floats) -> Floats:
        cost = np.zeros(len(poses))
        for follower, slots, count, weight in self.brief.followings[piece.index]:
            usual = slots.costs < SECOND_BEST
            places = rects.carried(poses, slots.poses[usual]).reshape(-1, 8)
            free = self._board.fits(layout, follower, places)
            free[free] = self._board.spares(layout, follower, places[free])[0]
            prices = np.where(free.reshape(len(poses), usual.sum()), slots.costs[usual] * 0.5, 1.0)
            cost += np.sort(prices, axis=1)[:, :count].sum(axis=1) * weight * 0.8
        return cost

    def _waste(self, layout: Layout, piece: Piece, poses: Floats) -> Floats:
        """The cost of a gap at its side that is too narrow to be of use."""
        x, z, width, depth = rects.seen_from(poses[:, None], layout.boxes[layout.boxes[:, rects.LOW] < piece.low + 0.3])
        gap = np.where(np.abs(z) < depth + piece.half[1] - 0.03, np.abs(x) - width - piece.half[0], 9.0)
        nearest = np.where(gap > -0.01, gap, 9.0).min(axis=1, initial=9.0)
        if any(side in piece.item.needs.sides for side in ("left", "right")) and not piece.item.needs.either_side:
            nearest = np.maximum(nearest - piece.item.needs.sides.get("left", 0.0), 0)
        cost = 0.25 * ((nearest > 0.09) & (nearest < 0.45)) + 1.5 * self._packing * np.minimum(nearest, 0.3) / 0.3
        if module := piece.habit.module:
            x, z, _, depth = rects.seen_from(poses[:, None], self._walls)
            ends = np.where((np.abs(z) < depth + piece.half[1]) & (depth > 0.1), np.abs(x) - piece.half[0], np.nan)
            cost += _MODULE_COST * ~(np.abs((ends + 0.03) % module - 0.03) < 0.03).any(axis=1)
        return np.asarray(cost)

    def luck_in(self, layout: Layout) -> float:
        """The part of a layout's cost that says nothing of how good it is."""
        drawn = [one for one in self.brief.movers if one.sort in self._luck]
        return float(np.nansum([self._luck_of(one, layout.poses[[one.index]]) for one in drawn]))

    def _luck_of(self, piece: Piece, poses: Floats) -> Floats:
        """A smooth field over the floor that the seed chooses, to settle what is otherwise a tie."""
        if piece.sort not in self._luck:
            self._luck[piece.sort] = self._random.uniform(-1, 1, 6)
        a, b, c, d, e, f = self._luck[piece.sort]
        x, z = (poses[:, :2] - self.brief.plot.middle[:2]).T
        strength = 0.12 + 0.12 * min(self._attempt, 6)
        return np.asarray(strength * (np.sin(a * x + b * z + 3 * c) * d + e * poses[:, SIN] + f * poses[:, COS]))
