"""The order in which pieces choose their places."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from scenewright.layout.habit import MACHINE
from scenewright.layout.piece import Piece
from scenewright.layout.wishes import Brief

_TIGHT_WAYS = frozenset({"flank", "seat", "bar", "around", "before", "across"})


def placing_order(brief: Brief, first: Sequence[Piece], random: np.random.Generator | None) -> list[Piece]:
    """By rank and size, each after what it refers to, and with its close followers right after it."""
    movers = brief.movers
    equal, seen = Counter(piece.signature for piece in movers), Counter[str]()
    awaited: dict[Piece, list[Piece]] = defaultdict(list)
    followers: dict[Piece, list[Piece]] = defaultdict(list)
    for wish in brief.wishes:
        if wish.leads and wish.piece.moves:
            leads = [movers[row] for row in wish.targets if row < len(movers)]
            awaited[wish.piece] += [] if wish.is_stated and wish.piece in brief.lead_of and len(leads) > 1 else leads
            if leads and wish.slots and wish.rule in _TIGHT_WAYS:
                followers[leads[0]].append(wish.piece)
    for group in followers.values():
        group.sort(key=lambda piece: piece.habit.rank)
    steered = {wish.piece for wish in brief.wishes if wish.is_stated and wish.rule in ("corner", "middle", "under")}
    keys = {}
    for piece in movers:
        habit, area = piece.habit, piece.half[0] * piece.half[1]
        rank = float(habit.rank) + (0 if random is None or habit.rank < 10 else random.uniform(-6, 6))
        if piece.sort == MACHINE:
            is_zoned = any(wish.rule == "on" for wish in brief.own[piece])
            rank = 1.5 if piece not in brief.in_machine_rows else 1.7 if is_zoned else 1.9
        elif habit.rows and equal[piece.signature] >= habit.fewest_in_rows:
            rank = 2 + habit.rank / 100
        elif piece in first:
            rank = 3 + first.index(piece) / 1000 if habit.stance in ("wall", "free") else min(rank, 16)
        elif habit.rank > 9 and any(wish.rule == "joined" and wish.weight >= 2 for wish in brief.own[piece]):
            rank = 8  # Part of a kitchen's run, which the fridge is to end.
        elif piece in steered and habit.stance != "flat":
            rank = min(rank, 10 + rank / 20)
        keys[piece] = (rank, seen[piece.sort] + 0.5 * habit.between_others, -round(area, 4), piece.index)
        seen[piece.sort] += not habit.rows
    order: dict[Piece, None] = {}
    begun: set[Piece] = set()

    def add(piece: Piece) -> None:
        if piece not in begun:
            begun.add(piece)
            for lead in awaited[piece]:
                if lead not in followers[piece]:
                    add(lead)
            order[piece] = None
            for follower in followers[piece]:
                add(follower)

    for piece in sorted(movers, key=lambda piece: keys[piece]):
        add(piece)
    return list(order)
