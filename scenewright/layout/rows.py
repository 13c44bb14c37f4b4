"""Many equal pieces in rows with aisles between, which placing them one by one would never arrive at."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.geometry.boxes import Floats
from scenewright.layout import rects
from scenewright.layout.board import Board
from scenewright.layout.piece import Piece
from scenewright.layout.rects import HALF_WIDTH, X, Z
from scenewright.layout.slots import SECOND_BEST
from scenewright.layout.wishes import Following

_MOST_CELLS = 4000
_ENOUGH_PLANS = 6
_LONGEST_RUN = 8.0
_SHIFTS = (0.0, 0.25, 0.5, 0.75)


class Pattern(NamedTuple):
    turn: int
    paired: bool
    """Whether two rows stand back to back."""
    run: int
    """How many stand side by side between two cross aisles."""
    aisle: float
    cost: float


def plan_rows(
    board: Board,
    piece: Piece,
    count: int,
    followings: list[Following],
    price: Callable[[Floats], Floats],
    is_walkable: Callable[[Floats], bool],
    random: np.random.Generator,
) -> list[Floats]:
    """Sets of poses for up to `count` pieces like this one, best first. `price` is infinite where none can stand."""
    plot, found = board.plot, list[tuple[float, Floats]]()
    own = board.strips_of(piece)
    seats = [one.slots.poses[one.slots.costs < SECOND_BEST - 0.15] for one in followings]
    body, needed = rects.table([piece.at(0, 0)]), own.rects[own.needed > 0]
    filled, used = _reach(np.vstack([body, *seats])), _reach(np.vstack([body, needed, *seats]))
    frame = plot.middle.copy()
    luck = {turn: random.random() * 0.5 for turn in (0, 90, 180, 270)}
    can_pair = used[1] <= piece.half[1] + 1e-6 and piece.habit.rows == "joined"
    patterns = _patterns(piece, count, plot.walkway, can_pair)
    for pattern in sorted(patterns, key=lambda pattern: pattern.cost + luck[pattern.turn]):
        if sum(len(poses) == count for _, poses in found) >= _ENOUGH_PLANS:
            break
        progress.stop_if_cancelled()
        axes = rects.carried(frame[None], rects.table([rects.rect(0, 0, (0, 0), pattern.turn, 0, 0)]))[0, 0]
        best = None
        for local in _lattices(piece, pattern, filled, used, axes, plot.sides, count):
            poses = rects.carried(axes[None], local)[0]
            costs = price(poses) if len(poses) else np.empty(0)
            usable = np.isfinite(costs).nonzero()[0]
            # Whole rows are filled from one end, so that what is left over is one free area.
            order = usable[np.argsort(costs[usable].round(0) * 1e3 + np.arange(len(usable)), kind="stable")][:count]
            if len(order):
                order.sort()
                off_centre = float(np.hypot(*(poses[order, :2].mean(axis=0) - frame[:2]))) / math.sqrt(plot.shape.area)
                total = 100 * (count - len(order)) + float(costs[order].mean()) + pattern.cost + luck[pattern.turn]
                lines = [len(np.unique(local[order, axis].round(3))) for axis in (X, Z)]
                total += off_centre + 3 * (1 - len(order) / math.prod(lines))  # Gaps in the pattern look careless.
                if best is None or total < best[0]:
                    best = (total, poses[order])
        found += [best] if best and is_walkable(best[1]) else []
    return [poses for _, poses in sorted(found, key=lambda pair: pair[0])]


def _reach(boxes: Floats) -> tuple[float, float, float]:
    """How far they reach to a side, to the back and to the front."""
    x, z, width, depth = rects.seen_from(np.array(rects.rect(0, 0, (0, 0), 0, 0, 0)), boxes)
    return float((np.abs(x) + width).max()), float((depth - z).max()), float((z + depth).max())


def _patterns(piece: Piece, count: int, walkway: float, can_pair: bool) -> Iterator[Pattern]:
    longest = max(int(_LONGEST_RUN / (2 * piece.half[0])), 1)
    runs = sorted({min(run, longest, count) for run in (2, 3, 4, 6)}) if piece.habit.rows == "joined" else [1]
    roomy = max(piece.habit.elbow_room.values(), default=0.0)
    aisles = ((max(walkway, roomy, 0.9) + 0.3, 0.0), (max(walkway, 0.9) + 0.02, 0.4), (walkway + 0.02, 1.0))
    for paired, run, (aisle, cost) in itertools.product((True, False) if can_pair else (False,), runs, aisles):
        ragged = 0.5 * (count % (run * (1 + paired)) != 0)
        for turn in (0, 90) if paired else (0, 90, 180, 270):
            yield Pattern(turn, paired, run, aisle, cost + ragged + 0.3 * (not paired) + 0.3 / run)


def _lattices(
    piece: Piece,
    pattern: Pattern,
    filled: tuple[float, float, float],
    used: tuple[float, float, float],
    axes: Floats,
    sides: Floats,
    count: int,
) -> Iterator[Floats]:
    """The pattern over the area's extent: centred with just enough rows, and then shifted from a corner."""
    (width, depth), aisle = piece.half, pattern.aisle
    x, z, reach, ahead = rects.seen_from(axes, sides)
    left, right, back, front = (x - reach).min(), (x + reach).max(), (z - ahead).min(), (z + ahead).max()
    pitch = max(2 * filled[0], used[0] + width)
    block = pitch * (pattern.run - 1) + 2 * filled[0]
    if pattern.run > 2 and block + 2 * aisle > right - left:
        return
    across = max(block + aisle, pitch * pattern.run)
    behind = depth + filled[2] + depth if pattern.paired else filled[1]
    strip = used[2] - filled[2]
    down = behind + filled[2] + max(aisle, strip + 0.01, used[1] - filled[1] + 0.01)
    per_block = pattern.run * (1 + pattern.paired)
    columns, lines = max(int((right - left - aisle) / across), 1), max(int((front - back) / down), 1)
    if (columns + 2) * (lines + 2) * per_block > _MOST_CELLS:
        columns = min(columns, math.ceil(math.sqrt(_MOST_CELLS / per_block)) // 2)
        lines = min(lines, columns)
    columns = min(
        columns,
        max(
            math.ceil(count / per_block / lines),
            round(math.sqrt(count / per_block * down / across * (right - left) / (front - back))),
            1,
        ),
    )
    lines_needed = min(lines, math.ceil(count / per_block / columns))
    middle = (
        (left + right - (columns - 1) * across - block) / 2,
        (back + front - (lines_needed - 1) * down - behind - filled[2]) / 2,
    )
    wide, deep = (
        min(int((right - left) / across) + 2, 2 * columns + 4),
        min(int((front - back) / down) + 2, 2 * lines + 4),
    )
    starts = [(*middle, columns, lines_needed)]
    starts += [(left + dx * aisle, back - shift * down, wide, deep) for shift in _SHIFTS for dx in (0, 1)]
    starts += [(middle[0], back + depth - behind, columns, deep)]
    for x0, z0, columns, lines in starts:
        cells = [
            (x0 + filled[0] + column * across + place * pitch, z0 + behind + line * down - 2 * depth * second, second)
            for line in range(lines)
            for column in range(columns)
            for place in range(pattern.run)
            for second in range(1 + pattern.paired)
        ]
        table = np.array(cells)
        local = rects.table([piece.at(0, 0), piece.at(0, 0, 180)])[table[:, 2].astype(int)]
        local[:, [X, Z]] = table[:, :2]
        yield local[(local[:, X] + local[:, HALF_WIDTH] <= right + 1e-6) & (local[:, Z] > back) & (local[:, Z] < front)]
