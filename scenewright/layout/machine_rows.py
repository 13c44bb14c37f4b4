"""Machines as a plant planner sets them: in straight rows that face an aisle, each type together and in name order."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.geometry.boxes import Floats
from scenewright.layout import rects
from scenewright.layout.bands import A_WALL, AN_AISLE, Band, Bound, Hall, Span
from scenewright.layout.board import Board, Layout
from scenewright.layout.piece import Piece
from scenewright.layout.wishes import Brief

_LEAST_GAP, _WIDEST_GAP, _GANGWAY = 0.6, 5.0, 1.0
_MARGIN = 0.06
_WIDEST_PITCH = 9.0
_STEP = 0.05
"""Spare floor is shared out in these, so that the plan's dimensions are figures that someone would set out."""
_ORDERS_TRIED, _BANDS_TRIED, _RULES_TRIED = 12, 3, 4
_SPLIT_TYPE = 1.0

Price = Callable[[Piece, Floats], Floats]
"""What the caller's rules for a piece make of some poses."""


class _Size(NamedTuple):
    """Of a machine or a row, and the floor that it needs at each side."""

    width: float
    depth: float
    front: float
    back: float
    left: float
    right: float


class _Row(NamedTuple):
    heading: int
    front: float
    """The Z of the line on which the fronts stand."""
    spans: list[Span]
    faced: Bound | None


def plan_machines(
    brief: Brief, board: Board, layout: Layout, first: Piece, price: Price, random: np.random.Generator, luck: float
) -> dict[Piece, Floats | None]:
    """Poses for `first` and the other machines of its zone, or None where rows cannot hold them."""

    def asked(piece: Piece, is_zone: bool) -> tuple[tuple[str, float | None, bytes], ...]:
        stated = (wish for wish in brief.own[piece] if wish.is_stated and (wish.rule == "on") == is_zone)
        known = ((wish, rows) for wish in stated if not np.isnan(rows := layout.poses[wish.targets]).all())
        return tuple((wish.rule, wish.distance, rows.tobytes()) for wish, rows in known)

    machines = [one for one in brief.in_machine_rows if asked(one, True) == asked(first, True)]
    shape, targets, numbers = brief.plot.shape, [rects.NO_RECTS], dict[Hashable, int]()
    for wish in (wish for one in machines for wish in brief.own[one] if wish.is_stated):
        if wish.rule not in ("on", "aligned", "far_from"):
            targets.append(layout.poses[wish.targets])
        elif wish.rule == "on" and wish.piece is first and not np.isnan(zone := layout.poses[wish.targets[0]]).any():
            shape = shape.intersection(rects.polygon_of(zone))
    if not shape.area:
        return dict.fromkeys(machines)
    rules = {one: numbers.setdefault(key, len(numbers)) for one in machines if (key := asked(one, False))}
    for with_lanes in (True, False):
        hall = Hall(board, layout, shape, np.vstack(targets), with_lanes)
        if poses := _Planner(hall, _types_of(machines), rules, price, brief.plot.walkway).best(random, luck):
            break
    return {one: poses.get(one) for one in machines}


def _types_of(machines: Sequence[Piece]) -> list[list[Piece]]:
    """By the first of their descriptions that puts most of them with others, and else by size."""
    machines = sorted(machines, key=lambda one: re.sub(r"\d+", lambda digits: digits[0].zfill(12), one.name))
    for keys in (*zip(*(one.type_names for one in machines), strict=True), [one.half for one in machines]):
        groups = defaultdict(list)
        for key, machine in zip(keys, machines, strict=True):
            groups[key].append(machine)
        if 1 < len(groups) <= 0.7 * len(machines):
            return list(groups.values())
    return [list(machines)]


class _Planner:
    def __init__(
        self, hall: Hall, groups: list[list[Piece]], rules: dict[Piece, int], price: Price, walkway: float
    ) -> None:
        """`rules` numbers the machines that the caller steers, with one number for those steered alike."""
        self._hall, self._groups, self._rules, self._price, self._walkway = hall, groups, rules, price, walkway
        self._sizes = {one: _size_of(one) for group in groups for one in group}
        self._group_of = {one: number for number, group in enumerate(groups) for one in group}

    def best(self, random: np.random.Generator, luck: float) -> dict[Piece, Floats]:
        """Empty if they do not fit in rows."""
        orders, least, found = list(self._orders(random)), math.inf, dict[Piece, Floats]()
        usual = self._size_of_row(list(self._sizes), lambda lengths: float(np.percentile(lengths, 25)))
        for counts in self._row_counts(usual):
            progress.stop_if_cancelled()
            rows, _ = self._stack(counts, [usual] * sum(counts))
            lengths = [sum(end - start for start, end in row.spans) for row in rows]
            prices = self._prices(rows)
            for order in orders:
                if (shares := self._shared_out(order, lengths, prices)) and all(shares):
                    cost, poses = self._plan(counts, shares)
                    if (cost := cost + luck * random.random()) < least - 1e-6:
                        least, found = cost, poses
        return found

    def _orders(self, random: np.random.Generator) -> Iterator[list[Piece]]:
        groups = self._groups
        tried = [range(len(groups)), *(random.permutation(len(groups)) for _ in range(_ORDERS_TRIED))]
        for order in dict.fromkeys(map(tuple, tried)):
            yield [one for number in order for one in groups[number]]
        for rule in list(dict.fromkeys(self._rules.values()))[:_RULES_TRIED]:  # Those steered alike, as one block.
            block = [one for group in groups for one in group if self._rules.get(one) == rule]
            others = [rest for group in groups if (rest := [one for one in group if one not in block])]
            for place in range(0, len(others) + 1, len(others) // _ORDERS_TRIED + 1):
                yield [*itertools.chain(*others[:place]), *block, *itertools.chain(*others[place:])]

    def _row_counts(self, usual: _Size) -> Iterator[list[int]]:
        """For each band, with one row more each time: along aisles and conveyors first, then in the emptiest."""
        bands = self._hall.bands
        counts = [0] * len(bands)

        def appeal(number: int) -> tuple[int, float]:
            band, count = bands[number], counts[number]
            return sorted((band.low.appeal, band.high.appeal, A_WALL))[max(2 - count, 0)], band.depth / (count + 1)

        while roomy := [n for n, band in enumerate(bands) if self._fronts(band, [usual] * (counts[n] + 1))[0]]:
            roomy.sort(key=appeal, reverse=True)
            for number in roomy[:_BANDS_TRIED]:
                yield [count + (band == number) for band, count in enumerate(counts)]
            counts[roomy[0]] += 1
            if sum(counts) == len(self._sizes):
                return

    def _fronts(self, band: Band, sizes: Sequence[_Size]) -> tuple[list[float], float]:
        """Where the rows of a band stand, if they fit, and what it costs that they are cramped or leave floor bare."""
        headings, passage = band.headings(len(sizes)), self._walkway + _MARGIN
        needs = [(one.back, one.front)[::heading] for one, heading in zip(sizes, headings, strict=True)]
        pairs = [(before[1], after[0]) for before, after in itertools.pairwise(needs)]
        gaps, weights = [max(*pair, passage) for pair in pairs], [1.0] * len(pairs)
        for at, bound, need, is_faced in (
            (0, band.low, needs[0][0], headings[0] < 0),
            (len(sizes), band.high, needs[-1][1], headings[-1] > 0),
        ):
            gaps.insert(at, max(need, passage) if is_faced and bound.appeal != AN_AISLE else need)
            weights.insert(at, 0.6 if not is_faced else 1.0 if bound.appeal == A_WALL else 0.0)
        spare = band.depth - sum(one.depth for one in sizes) - sum(gaps) - _MARGIN * len(gaps)
        if spare < 0:
            return [], math.inf
        shares = [_in_steps(spare * weight / sum(weights)) for weight in weights]
        shares[int(np.argmax(weights))] += spare - sum(shares)
        gaps = [gap + _MARGIN + share for gap, share in zip(gaps, shares, strict=True)]
        ends = band.low.z + np.cumsum([gap + one.depth for gap, one in zip(gaps, sizes, strict=False)])
        cramped = sum(max(sum(pair) + _GANGWAY - gap, 0) for pair, gap in zip(pairs, gaps[1:], strict=False))
        fronts = [end - one.depth * (way < 0) for end, one, way in zip(ends.tolist(), sizes, headings, strict=True)]
        return fronts, 1.5 * cramped + 0.15 * max(spare - 2.0 * len(sizes), 0)

    def _stack(self, counts: Sequence[int], sizes: Sequence[_Size]) -> tuple[list[_Row], float]:
        rows, total = list[_Row](), 0.0
        for band, count in zip(self._hall.bands, counts, strict=True):
            own = sizes[len(rows) : len(rows) + count]
            fronts, cost = self._fronts(band, own) if count else ([], 0.15 * band.depth)
            if count and not fronts:
                return [], cost
            total += cost
            for number, (size, front, way) in enumerate(zip(own, fronts, band.headings(count), strict=True)):
                faced = band.low if (number, way) == (0, -1) else band.high if (number, way) == (count - 1, 1) else None
                reach = sorted((front + way * size.front, front - way * (size.depth + size.back)))
                rows.append(_Row(way, front, self._hall.free_spans(*reach), faced))
        return rows, total

    def _prices(self, rows: Sequence[_Row]) -> dict[int, Floats]:
        """For each set of rules, what it makes of the best place in each row."""
        found = {}
        for rule, piece in {rule: piece for piece, rule in self._rules.items()}.items():
            places = [[x for span in row.spans or [(0.0, 0.0)] for x in np.linspace(*span, 7)[1:-1]] for row in rows]
            poses = [rects.table([_pose(piece, x, row) for x in xs]) for xs, row in zip(places, rows, strict=True)]
            found[rule] = np.array([self._price(piece, self._hall.to_world(one)).min() for one in poses])
        return found

    def _shared_out(self, order: list[Piece], lengths: Sequence[float], prices: dict[int, Floats]) -> list[list[Piece]]:
        """The order cut into a run for each length, so that these fill evenly and few types are split."""
        sizes, count = [self._sizes[one] for one in order], len(order)
        taken = np.cumsum([0, *(one.width + max(one.left, one.right, _LEAST_GAP) for one in sizes)])
        if taken[-1] > sum(lengths):
            return []
        # A column holds the runs that end before its machine, from the longest that any length takes to the empty one.
        ends = np.arange(count + 1)
        most = int((ends - np.searchsorted(taken, taken - max(lengths))).max())
        starts = np.maximum(ends - np.arange(most, -1, -1)[:, None], 0)
        runs = taken - taken[starts]
        splits = np.array([0, *(self._group_of[a] == self._group_of[b] for a, b in itertools.pairwise(order)), 0])
        bulk, split = 4 * runs * runs / np.mean(lengths), _SPLIT_TYPE * splits * (runs > 0)
        needed = runs + 0.6 * (runs > 0)
        least, choices = np.array([0.0] + [math.inf] * count), []
        for number, length in enumerate(lengths):
            costs = bulk / max(length, 0.1) + split + least[starts]
            if prices:
                ruled = np.cumsum(
                    [0, *(prices[self._rules[one]][number] if one in self._rules else 0 for one in order)]
                )
                costs += ruled - ruled[starts]
            costs[needed > length] = math.inf
            best = costs.argmin(axis=0)
            least = costs[best, ends]
            choices.append(starts[best, ends])
        if not math.isfinite(least[-1]):
            return []
        cuts = list(itertools.accumulate(reversed(choices), lambda end, choice: int(choice[end]), initial=count))[::-1]
        return [order[start:end] for start, end in itertools.pairwise(cuts)]

    def _plan(self, counts: Sequence[int], shares: list[list[Piece]]) -> tuple[float, dict[Piece, Floats]]:
        rows, cost = self._stack(counts, [self._size_of_row(share, max) for share in shares])
        local: dict[Piece, list[float]] = {}
        for row, share in zip(rows, shares, strict=False):
            is_steered = row.faced is not None and any(one in self._rules for one in share)
            start, end = row.faced.span if row.faced and is_steered else (-math.inf, math.inf)
            beside = [(max(a, start), min(b, end)) for a, b in row.spans if min(b, end) > max(a, start)]
            for spans in (beside, row.spans):
                if runs := self._shared_out(share, [b - a for a, b in spans], {}):
                    break
            else:
                return math.inf, {}
            for span, run in zip(spans, runs, strict=True):
                places, more = self._placed(run, span, row) if run else ([], 0.0)
                local |= {one: _pose(one, x, row) for one, x in zip(run, places, strict=False)}
                cost += more
        if len(local) < len(self._sizes):
            return math.inf, {}
        cost += _SPLIT_TYPE * (sum(len({self._group_of[one] for one in share}) for share in shares) - len(self._groups))
        poses = dict(zip(local, self._hall.to_world(rects.table(list(local.values()))), strict=True))
        for rule, piece in {rule: piece for piece, rule in self._rules.items()}.items():
            cost += self._price(piece, rects.table([poses[one] for one in poses if self._rules.get(one) == rule])).sum()
        return cost, poses

    def _placed(self, run: Sequence[Piece], span: Span, row: _Row) -> tuple[list[float], float]:
        """Spread over the span, unless a rule is met only when each type closes up, or all keep to one end."""
        even, cost = self._spread(run, span, row.heading)
        if not even or not (missed := self._missed(run, even, row)):
            return even, cost
        options = [(missed, even)]
        options += [(self._missed(run, places, row), places) for places in self._closed_up(run, span, row.heading)]
        return min(options, key=lambda option: option[0])[1], cost

    def _missed(self, run: Sequence[Piece], places: Sequence[float], row: _Row) -> float:
        poses: dict[int, list[list[float]]] = defaultdict(list)
        for one, x in zip(run, places, strict=True):
            if one in self._rules:
                poses[self._rules[one]].append(_pose(one, x, row))
        steered = {self._rules[one]: one for one in run if one in self._rules}
        prices = (self._price(steered[rule], self._hall.to_world(rects.table(own))) for rule, own in poses.items())
        return sum(float(price.sum()) for price in prices)

    def _closed_up(self, run: Sequence[Piece], span: Span, heading: int) -> Iterator[list[float]]:
        """Their middles, with all the spare length at one place: an end, or between two types."""
        widths, needs = np.array([self._sizes[one].width for one in run]), self._needs_between(run, heading)
        gaps = np.maximum(needs.sum(axis=1), _GANGWAY) + _MARGIN
        if (spare := span[1] - span[0] - widths.sum() - gaps.sum()) > 0:
            changes = [n for n in range(1, len(run)) if self._group_of[run[n - 1]] != self._group_of[run[n]]]
            for place in (*changes[:_ORDERS_TRIED], len(run), 0):
                widened = gaps + spare * (np.arange(len(gaps)) == place)
                yield (span[0] + np.cumsum(widened[:-1] + widths) - widths / 2).round(3).tolist()

    def _needs_between(self, run: Sequence[Piece], heading: int) -> Floats:
        """For each gap, with the two at the ends, what is needed from either side."""
        sides = ((self._sizes[one].left, self._sizes[one].right)[::heading] for one in run)
        needs = [(0.0, 0.0), *sides, (0.0, 0.0)]
        return np.array([(before[1], after[0]) for before, after in itertools.pairwise(needs)])

    def _spread(self, run: Sequence[Piece], span: Span, heading: int) -> tuple[list[float], float]:
        """Their middles at even steps, or else at even gaps that widen between types, and the cost of that."""
        sizes, pairs = [self._sizes[one] for one in run], self._needs_between(run, heading)
        least = pairs.max(axis=1) + 0.01
        changes = [1 + 0.4 * (self._group_of[a] != self._group_of[b]) for a, b in itertools.pairwise(run)]
        widths, weights = np.array([one.width for one in sizes]), np.array([0.8, *changes, 0.8])
        spare = span[1] - span[0] - widths.sum()
        if spare < least.sum():
            return [], math.inf
        roomy = np.maximum(pairs.sum(axis=1), 1.0) + 0.6
        pitch = 2 * _in_steps(min((span[1] - span[0]) / len(run), _WIDEST_PITCH) / 2)
        if (pitch - (widths[:-1] + widths[1:]) / 2 >= roomy[1:-1]).all() and pitch >= widths.max() + 2 * least.max():
            first = span[0] + _in_steps((span[1] - span[0] - (len(run) - 1) * pitch) / 2)
            middles = first + np.arange(len(run)) * pitch  # So that rows form columns.
            return middles.round(3).tolist(), max(1 - 3 * widths.sum() / (span[1] - span[0]), 0) / 2
        tried = np.arange(0, _WIDEST_GAP, 0.05)
        options = np.maximum(least, tried[:, None] * weights)
        gaps = options[options.sum(axis=1) <= spare][-1]
        middles = span[0] + _in_steps((spare - gaps.sum()) / 2) + np.cumsum(gaps[:-1] + widths) - widths / 2
        cramped = np.maximum(roomy - gaps, 0)[1:-1].sum()
        return middles.round(3).tolist(), float(0.3 * cramped + (spare - gaps.sum()) / (span[1] - span[0]))

    def _size_of_row(self, share: Sequence[Piece], pick: Callable[[Sequence[float]], float]) -> _Size:
        width, depth, front, back, left, right = zip(*(self._sizes[one] for one in share), strict=True)
        behind = pick([a + b for a, b in zip(depth, back, strict=True)]) - pick(depth)
        return _Size(pick(width), pick(depth), pick(front), behind, pick(left), pick(right))


def _in_steps(length: float) -> float:
    return math.floor(length / _STEP + 1e-6) * _STEP


def _size_of(piece: Piece) -> _Size:
    sides = piece.item.needs.sides
    return _Size(2 * piece.half[0], 2 * piece.half[1], *(sides.get(side, 0.0) for side in _Size._fields[2:]))


def _pose(piece: Piece, x: float, row: _Row) -> list[float]:
    return piece.at(x, row.front - row.heading * piece.half[1], 0 if row.heading > 0 else 180)
