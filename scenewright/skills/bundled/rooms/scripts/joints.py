"""Where walls end. Walls in one line meet square, others butt against them, and slanted corners are mitred."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from .lines import Point, cross, dot, minus, plus, scaled

_STRAIGHT = 1e-5


class Arm(NamedTuple):
    """A wall, as seen from a joint."""

    direction: Point
    left: float
    """Its thickness on the side to which +X turns toward +Z."""
    right: float
    rank: tuple[float, ...]
    """The wall with the lowest passes through the joint."""

    def toward(self, other: "Arm") -> float:
        """Its thickness on the side where `other` is."""
        return self.left if cross(self.direction, other.direction) > 0 else self.right


def cuts(joint: Point, arm: Arm, others: Sequence[Arm]) -> Iterator[tuple[Point, Point]]:
    """The lines that end a wall, each as a point and a normal toward the part that stays."""
    arms = [arm, *others]
    straight = [
        (a, b)
        for a, b in combinations(arms, 2)
        if dot(a.direction, b.direction) < 0 and abs(cross(a.direction, b.direction)) < _STRAIGHT
    ]
    through = min(straight, key=lambda pair: sorted(one.rank for one in pair), default=None)
    if not others or (through and any(one is arm for one in through)):
        yield joint, arm.direction
    elif through:
        (x, z), side = through[0].direction, cross(through[0].direction, arm.direction)
        normal = (-z, x) if side > 0 else (z, -x)
        yield plus(joint, normal, min(one.toward(arm) for one in through)), normal
        same_side = (one for one in others if dot(one.direction, normal) > _STRAIGHT)
        yield from ((joint, minus(arm.direction, other.direction)) for other in same_side)
    elif len(others) == 1 and abs(dot(arm.direction, others[0].direction)) < _STRAIGHT:
        (other,) = others
        inner = other.toward(arm)
        reach = inner - other.left - other.right if arm.rank < other.rank else inner
        yield plus(joint, scaled(arm.direction, reach)), arm.direction
    else:
        yield from ((joint, minus(arm.direction, other.direction)) for other in others)
