"""What always holds: inside the area, no overlap, doors and windows clear, and the floor that each piece needs."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from scenewright.geometry.boxes import Floats, Indices, Mask
from scenewright.layout import rects
from scenewright.layout.habit import MACHINE
from scenewright.layout.piece import CELLS, Piece, Strips
from scenewright.layout.plot import DAYLIGHT, EDGE, KEPT_CLEAR, PANE, SWING, WALL, Plot
from scenewright.layout.rects import HALF_WIDTH, X, Z
from scenewright.usage.access import is_companion
from scenewright.usage.advice import AT_HOME_BY_WINDOWS
from scenewright.usage.needs import DRAPES

_CRAMPED = 1.6
"""The cost of filling the whole of a strip that is only liked."""


class Layout(NamedTuple):
    """The pieces placed so far. Adding one makes a new layout, so that a search can keep many."""

    poses: Floats
    """A row for each piece and landmark, which is NaN until it is placed."""
    boxes: Floats
    owners: Indices
    strips: Strips
    strip_owners: Indices
    taken: Indices
    """For each strip, the bits of the cells in which something stands."""


class _Manners(NamedTuple):
    """How one piece gets on with each owner. The last two have a row for needed strips, and one for liked."""

    collides: Mask
    is_hindered_by: Mask
    hinders: Mask


@cache
def _tables() -> tuple[Indices, Floats]:
    """For each set of taken cells: the longest free run, and the share that is taken."""
    taken = np.arange(1 << CELLS)
    free, longest, count = ~taken & ((1 << CELLS) - 1), np.zeros_like(taken), np.zeros_like(taken)
    for bit in range(CELLS):
        longest += free > 0
        free = free & (free >> 1)
        count += taken >> bit & 1
    return longest, count / CELLS


class Board:
    def __init__(self, plot: Plot, pieces: Sequence[Piece], poses: Floats, slack: bool) -> None:
        """`pieces` are in the order of their `index`. With `slack`, strips are as short as advice lets them be."""
        self.plot, self.pieces, self._slack = plot, pieces, slack
        self._strips: dict[int, Strips] = {}
        self._manners: dict[Hashable, _Manners] = {}
        boxes, owners, hollow = plot.obstacles()
        self.inside = plot.shape.difference(hollow)
        shapely.prepare(self.inside)
        none = np.empty(0, np.int64)
        self.empty = Layout(poses, boxes, np.array(owners), Strips(rects.NO_RECTS, none, none), none, none)
        for piece in plot.fixed:
            if piece.item.role == "loose" and (piece.item.needs.sides or piece.habit.elbow_room):
                self.empty = self._with_strips(self.empty, piece, piece.rect)

    def strips_of(self, piece: Piece) -> Strips:
        if piece.index not in self._strips:
            self._strips[piece.index] = piece.strips(self.plot.site, self.plot.floor, self._slack)
        return self._strips[piece.index]

    def fits(self, layout: Layout, piece: Piece, poses: Floats) -> Mask:
        """Which poses are within the area and run into nothing."""
        free = np.asarray(shapely.contains_xy(self.inside, poses[:, X], poses[:, Z]))
        parts = piece.parts
        bodies = poses if len(parts) == 1 else rects.carried(poses, parts).reshape(-1, 8)
        free[rects.meeting(bodies, layout.boxes[self._manners_of(piece).collides[layout.owners]])[0] // len(parts)] = (
            False
        )
        return free

    def spares(self, layout: Layout, piece: Piece, poses: Floats) -> tuple[Mask, Floats]:
        """Which poses leave the others the floor that they need, and the cost of the floor that they only like."""
        allowed, cost, strips = np.ones(len(poses), bool), np.zeros(len(poses)), layout.strips
        strip, pose, cells = self._intrusions(layout, piece, poses)
        if len(strip):
            longest, share = _tables()
            before, needed = layout.taken[strip], strips.needed[strip]
            after = before | cells
            other = strip + strips.either[strip]
            has_another = (other != strip) & (longest[layout.taken[other]] >= strips.needed[other])
            allowed[pose[(longest[after] < needed) & ~has_another]] = False
            cost += np.bincount(pose, (share[after] - share[before]) * (needed == 0), len(poses)) * _CRAMPED
        return allowed, cost

    def serves(self, layout: Layout, piece: Piece, poses: Floats) -> tuple[Mask, Floats]:
        """Which poses give the piece the floor that it needs, and the cost of what it only likes."""
        strips, (longest, share) = self.strips_of(piece), _tables()
        taken = self._taken(layout, piece, poses)
        enough = longest[taken] >= strips.needed
        enough = enough | enough[:, np.arange(len(strips.either)) + strips.either]
        return np.asarray(enough.all(axis=1)), share[taken[:, strips.needed == 0]].sum(axis=1) * _CRAMPED

    def with_piece(self, layout: Layout, piece: Piece, pose: Floats) -> Layout:
        taken, poses = layout.taken.copy(), layout.poses.copy()
        strip, _, cells = self._intrusions(layout, piece, pose[None])
        taken[strip] |= cells
        poses[piece.index] = pose
        parts = rects.carried(pose[None], piece.parts)[0]
        layout = self._with_strips(layout._replace(taken=taken), piece, pose)
        owners = np.append(layout.owners, [piece.index] * len(parts))
        return layout._replace(poses=poses, boxes=np.vstack([layout.boxes, parts]), owners=owners)

    def _with_strips(self, layout: Layout, piece: Piece, pose: Floats) -> Layout:
        own, all_ = self.strips_of(piece), layout.strips
        if not len(own.needed):
            return layout
        return layout._replace(
            strips=Strips(
                np.vstack([all_.rects, rects.carried(pose[None], own.rects)[0]]),
                np.append(all_.needed, own.needed),
                np.append(all_.either, own.either),
            ),
            strip_owners=np.append(layout.strip_owners, [piece.index] * len(own.needed)),
            taken=np.append(layout.taken, self._taken(layout, piece, pose[None])[0]),
        )

    def _intrusions(self, layout: Layout, piece: Piece, poses: Floats) -> tuple[Indices, Indices, Indices]:
        """The strips and poses that meet, and the cells that each such pose takes."""
        strips = layout.strips
        minded = self._manners_of(piece).hinders[(strips.needed == 0) * 1, layout.strip_owners].nonzero()[0]
        strip, pose, first, last = rects.meeting(strips.rects[minded], poses)
        return minded[strip], pose, _cells(strips.rects[minded[strip], HALF_WIDTH], first, last)

    def _taken(self, layout: Layout, piece: Piece, poses: Floats) -> Indices:
        """For each pose and each of the piece's strips, the cells in which something stands."""
        own = self.strips_of(piece)
        taken = np.zeros(len(poses) * len(own.needed), np.int64)
        if len(taken):
            hindering = self._manners_of(piece).is_hindered_by[:, layout.owners] & (layout.owners != piece.index)
            minded = hindering.any(axis=0).nonzero()[0]
            laid = rects.carried(poses, own.rects).reshape(-1, 8)
            strip, box, first, last = rects.meeting(laid, layout.boxes[minded])
            counts = hindering[(own.needed[strip % len(own.needed)] == 0) * 1, minded[box]]
            np.bitwise_or.at(taken, strip, _cells(laid[strip, HALF_WIDTH], first, last) * counts)
        return taken.reshape(len(poses), len(own.needed))

    def _manners_of(self, piece: Piece) -> _Manners:
        key = (piece.signature, piece.item.sorts if piece.item.kind is None else None, piece.moves)
        if key not in self._manners:
            count = len(self.pieces) - WALL
            collides, (hindered, hinders) = np.zeros(count, bool), np.zeros((2, 2, count), bool)
            stance = piece.habit.stance
            for other in self.pieces:
                is_flat = other.habit.stance == "flat"
                collides[other.index] = is_flat == (stance == "flat") or other.item.role == "structure"
                hindered[:, other.index], hinders[:, other.index] = self._minds(piece, other), self._minds(other, piece)
            is_drape = not piece.item.sorts.isdisjoint(DRAPES)
            collides[[WALL, EDGE]] = hindered[:, WALL] = True
            collides[[KEPT_CLEAR, SWING]] = stance != "flat"
            hindered[1, SWING] = True
            hindered[0, KEPT_CLEAR] = piece.sort == MACHINE and not self._slack  # Nobody services one from an aisle.
            collides[DAYLIGHT] = not is_drape and (bool(piece.load) or piece.item.sorts.isdisjoint(AT_HOME_BY_WINDOWS))
            collides[PANE] = stance == "hung" and not is_drape
            self._manners[key] = _Manners(collides, hindered, hinders)
        return self._manners[key]

    def _minds(self, piece: Piece, other: Piece) -> tuple[bool, bool]:
        """Whether `other` is in the way in the floor that a piece needs, and in the floor that it likes."""
        if other.habit.stance == "flat" or not other.item.sorts.isdisjoint(DRAPES):
            return False, False
        height = other.high - piece.low
        needed = bool(piece.item.needs.sides) and not is_companion(piece.item, other.item, height)
        follows = any(tie.lead == piece.sort and tie.way != "view" for tie in other.habit.ties)
        is_a_stranger = bool(other.habit.ties) and not follows and not self._slack  # A dining chair at a counter.
        return needed or is_a_stranger, not follows or other.sort == piece.sort


def _cells(half: Floats, first: Floats, last: Floats) -> Indices:
    start = np.floor((first + half) / (2 * half) * CELLS + 1e-6).clip(0, CELLS - 1).astype(np.int64)
    end = np.ceil((last + half) / (2 * half) * CELLS - 1e-6).clip(start + 1, CELLS).astype(np.int64)
    return np.asarray((1 << end) - (1 << start))
