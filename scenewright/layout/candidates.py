"""The poses worth trying for a piece: along walls, about the floor, and by what its wishes name."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats
from scenewright.layout import rects
from scenewright.layout.board import Board, Layout
from scenewright.layout.piece import Piece
from scenewright.layout.rects import COS, HALF_DEPTH, HALF_WIDTH, SIN, X, Z
from scenewright.layout.slots import VIEWING_DISTANCES
from scenewright.layout.wishes import Wish
from scenewright.usage.needs import DRAPES

_MOST_ALONG_WALLS = 220
_MOST_ON_THE_FLOOR = 330
_MOST_TARGETS = 12
_DEEPEST_FITTING = 0.2


class Candidates:
    def __init__(self, board: Board) -> None:
        self._board, self._plot = board, board.plot
        self._on_the_floor: dict[Hashable, Floats] = {}
        self._step = max(0.1, 2 * float(self._plot.backings[:, HALF_WIDTH].sum()) / _MOST_ALONG_WALLS)

    def along_walls(self, layout: Layout, piece: Piece, wishes: Sequence[Wish]) -> Floats:
        """At even steps, flush with all that is near the wall, and centred on its targets."""
        plot, (width, depth), hangs = self._plot, piece.half, piece.habit.stance == "hung"
        faces = plot.faces if hangs else plot.backings
        faces = faces[faces[:, HALF_WIDTH] >= width * 0.6]
        strips = layout.strips.rects[layout.strips.needed > 0]
        x, z, reach, ahead = rects.seen_from(faces[:, None], np.vstack([layout.boxes, strips]))
        targets = layout.poses[[row for wish in wishes for row in wish.targets[:_MOST_TARGETS]]]
        centres = rects.seen_from(faces[:, None], targets[~np.isnan(targets[:, 0])])[0]
        own = self._board.strips_of(piece)
        flanks = own.rects[own.rects[:, SIN] != 0]
        margins = np.unique([width, *(np.abs(flanks[:, X]) + flanks[:, HALF_DEPTH] + 0.001)])
        found = []
        for number, face in enumerate(faces):
            half, out = face[HALF_WIDTH], z[number] + ahead[number]
            close = (
                (z[number] - ahead[number] < 2 * depth)
                & (out > -0.001)
                & (np.abs(x[number]) < half + reach[number] + 0.1)
            )
            middles, spans = x[number, close], reach[number, close]
            steps = np.arange(-int(half / self._step), int(half / self._step) + 1) * self._step
            flush = [middles + side * (spans + margin) for side in (1, -1) for margin in margins]
            ends = half - width - np.arange(0, 2 * half, piece.habit.module or 4 * half)
            along = np.concatenate([steps, centres[number], ends, -ends, *flush])
            along = np.unique(along[np.abs(along) <= half - width * (0.999 if hangs else 0.6)].round(5))
            gaps = {0.0}
            if not hangs or not piece.item.sorts.isdisjoint(DRAPES):
                fittings = out[close & (np.abs(x[number]) < half)]
                gaps |= set(fittings[(fittings > 0.001) & (fittings <= _DEEPEST_FITTING)].round(5).tolist()[:4])
            local = np.tile(piece.at(0, 0), (len(gaps) * len(along), 1))
            local[:, X], local[:, Z] = np.tile(along, len(gaps)), np.repeat(sorted(gaps), len(along)) + depth
            found.append(rects.carried(face[None], local)[0])
        return np.vstack([rects.NO_RECTS, *found])

    def about_the_floor(self, piece: Piece) -> Floats:
        """On a grid through the middle, square to the longest wall, in each of four headings."""
        if piece.signature not in self._on_the_floor:
            plot = self._plot
            step = max(0.15, math.sqrt(plot.shape.area / _MOST_ON_THE_FLOOR))
            x, z, width, depth = rects.seen_from(plot.middle, plot.sides)
            lines = [
                np.arange(math.ceil((at - reach).min() / step), (at + reach).max() / step) * step
                for at, reach in ((x, width), (z, depth))
            ]
            points = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
            points = points[shapely.contains_xy(plot.shape, *rects.to_world(plot.middle, points).T)]
            local = np.repeat(rects.table([piece.at(0, 0, turn) for turn in (0, 90, 180, 270)]), len(points), axis=0)
            local[:, :2] = np.tile(points, (4, 1))
            poses = rects.carried(plot.middle[None], local)[0]
            self._on_the_floor[piece.signature] = poses[self._board.fits(self._board.empty, piece, poses)]
        return self._on_the_floor[piece.signature]

    def by_targets(self, layout: Layout, piece: Piece, wishes: Sequence[Wish], slots_only: bool = False) -> Floats:
        found = [rects.NO_RECTS]
        for wish in wishes:
            targets = layout.poses[wish.targets]
            targets = targets[~np.isnan(targets[:, 0])][-_MOST_TARGETS * (4 if wish.rule == "abreast" else 1) :]
            if wish.slots:
                found.append(rects.carried(targets, wish.slots.poses).reshape(-1, 8))
            elif not slots_only:
                for target in targets:
                    if spots := _spots(wish, piece, target):
                        found.append(rects.carried(target[None], rects.table([piece.at(*spot) for spot in spots]))[0])
        return np.vstack(found)

    @staticmethod
    def turned_toward(poses: Floats, target: Floats) -> Floats:
        """In steps of 15°, which look meant."""
        turned, step = poses.copy(), math.radians(15)
        angle = (np.arctan2(target[X] - poses[:, X], target[Z] - poses[:, Z]) / step).round() * step
        turned[:, SIN], turned[:, COS] = np.sin(angle).round(12), np.cos(angle).round(12)
        return turned


def _spots(wish: Wish, piece: Piece, target: Floats) -> list[tuple[float, float, float]]:
    """x, z and turn in the target's axes."""
    (own_width, own_depth), width, depth = piece.half, float(target[HALF_WIDTH]), float(target[HALF_DEPTH])
    rule, distance = wish.rule, wish.distance
    gaps: tuple[float, ...]
    if rule == "view":
        return [(x, depth + own_depth + gap, 180) for gap in VIEWING_DISTANCES for x in (0, -0.3, 0.3)]
    if rule == "lining":
        sides = {**piece.habit.elbow_room, **piece.item.needs.sides}
        pitch = 2 * own_width + max(sides.get("left", 0.0), sides.get("right", 0.0), 0.8) + 0.3
        steps = int((width - own_width) / pitch)
        return [(step * pitch, own_depth + sides.get("front", 0.5) + 0.05, 180) for step in range(-steps, steps + 1)]
    if rule == "stay":
        aside = [(x, z, 0.0) for x in np.arange(-60, 61) * 0.05 for z in np.arange(-5, 6) * 0.2]
        # Between an aisle and the row behind, only a few centimetres may hold both clearances.
        return aside + [(x, z, 0.0) for x in np.arange(-12, 13) * 0.25 for z in np.arange(-50, 51) * 0.02]
    if rule == "abreast":
        gaps = tuple(np.arange(0.6, distance or 4, 0.2))
        return [(side * (width + own_width + gap), depth - own_depth, 0) for side in (1, -1) for gap in gaps]
    if rule == "opposite":
        return [(x, depth + own_depth + gap, 180) for gap in (0.95, 1.1, 1.2) for x in (0, -width, width)]
    if rule in ("middle", "on", "under"):
        return [(0, 0, turn) for turn in (0, 90, 180, 270)]
    if not wish.is_stated and wish.piece.habit.wall_weight > 3:
        return []
    if rule in ("in_front_of", "facing"):
        gaps = (0.03, 0.42, 0.65, 0.95, 1.4, 2.2) if distance is None else (distance, distance * 0.8)
        return [(x, depth + own_depth + gap, turn) for gap in gaps for x in (0, -0.2, 0.2) for turn in (180, 0)]
    if rule in ("next_to", "joined", "aligned"):
        gaps = (0.0,) if rule == "joined" else (0.03, 0.65, 1.2, 2.0) if rule == "aligned" else (0.03, 0.25, 0.45)
        gaps = gaps if distance is None else (0.03, distance)
        lines = (0, own_depth - depth) if rule != "joined" else (own_depth - depth,)
        spots = [(side * (width + own_width + gap), z, 0.0) for side in (1, -1) for gap in gaps for z in lines]
        return spots + [
            (0, side * (depth + own_depth + gap), turn) for side in (1, -1) for gap in gaps for turn in (0, 180)
        ]
    return []
