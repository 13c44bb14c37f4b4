"""The terms in which `habits` says how a sort of piece is placed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Stance = Literal["wall", "free", "hung", "flat"]
Way = Literal["flank", "end", "seat", "bar", "around", "before", "across", "view", "beneath", "above", "on"]

WINDOW, DOOR, AISLE = "window", "door", "aisle"
"""Sorts that are no pieces. An aisle is a zone that is kept clear."""
MACHINE = "machine"


class Tie(NamedTuple):
    """It goes with one piece of another sort, its lead, which takes up to `most` such followers."""

    way: Way
    lead: str
    most: int = 1
    weight: float = 4.0


class Liking(NamedTuple):
    """One of `measures.MEASURES`, toward whichever pieces are of these sorts. A weight of 1 is a mild one."""

    rule: str
    sorts: tuple[str, ...] = ()
    distance: float | None = None
    weight: float = 1.0
    unless: str = ""
    """A sort whose presence voids it."""


@dataclass(frozen=True)
class Habit:
    rank: int
    """Lower ranks choose their places first."""
    stance: Stance = "wall"
    ties: tuple[Tie, ...] = ()
    """The first that finds a lead holds."""
    likings: tuple[Liking, ...] = ()
    alone: tuple[Liking, ...] = ()
    """Further likings, for when it has no lead."""
    elbow_room: Mapping[str, float] = field(default_factory=dict)
    """Floor that it likes free at its sides, beyond the access that it needs."""
    wall_weight: float = 5.0
    rows: Literal["", "joined", "spaced"] = ""
    """How equal ones stand, once there are `fewest_in_rows`."""
    fewest_in_rows: int = 4
    module: float = 0.0
    """It likes to stand a multiple of this from a corner, so that its neighbours fill the gap."""
    between_others: bool = False
    """Whether it takes its turn between the pieces of its rank, as a stove does between counters."""
    has_backrest: bool = False
    """Whether its highest part tells the back of a model that was not made facing +Z."""
    like: str | None = None
    """The kind whose access and elevation it has, where its key is no kind."""
    words: tuple[str, ...] = ()
    """Names for it, besides the kind's synonyms."""


class Variant(NamedTuple):
    """A sort becomes another where one of its sides is within a range."""

    sort: str
    side: Literal["width", "height", "depth"]
    least: float
    most: float
    becomes: str
