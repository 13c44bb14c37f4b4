"""What is asked of this layer and what it answers, in terms that need no geometry library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from scenewright.core import limits, values
from scenewright.core.errors import SceneError, shown
from scenewright.geometry.transform import Vec3

AdviceKind = Literal["unreachable", "narrow", "no_access", "covers_window", "outside"]
ADVICE_KINDS: tuple[AdviceKind, ...] = ("unreachable", "narrow", "no_access", "covers_window", "outside")
WALKWAY = 0.6
TURNING_CIRCLE = 1.5
"""The diameter that a wheelchair needs."""
WALKWAY_RANGE = (0.1, 10.0)

REASONS = {
    "narrow": "too narrow",
    "low": "too low",
    "step": "too high a step",
    "in_the_way": "standing in the way",
    "no_footing": "no room to stand",
    "no_stairs": "no stairs lead through it",
    "no_way": "no opening, or too steep",
}


@dataclass(frozen=True, order=True)
class Advice:
    """Two are equal if they are of one kind and about the same things."""

    kind: AdviceKind
    ids: tuple[int, ...]
    """The room, piece or door that suffers, and then what is in its way. For `narrow`, what forms the gap. For
    `covers_window` and `outside`, the piece and then the window or room."""
    details: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """Measures, and under `to` the ids of what lies beyond a narrow gap."""

    @property
    def rank(self) -> tuple[int, ...]:
        return (ADVICE_KINDS.index(self.kind), *self.ids)


def not_among(found: Iterable[Advice], older: Sequence[Advice]) -> list[Advice]:
    """Advice is old if it was given before, for the same causes or for more."""
    return [
        one
        for one in found
        if not any((old.kind, old.ids[0]) == (one.kind, one.ids[0]) and set(one.ids) <= set(old.ids) for old in older)
    ]


@dataclass(frozen=True)
class Walker:
    """Who a route is for: an upright cylinder that clears `step` metres and climbs `slope` degrees."""

    width: float = WALKWAY
    height: float = 1.9
    step: float = 0.2
    slope: float = 45.0

    def __post_init__(self) -> None:
        ranges = {"width": (0.01, 100), "height": (0.01, 100), "step": (0, 100), "slope": (0, 80)}
        for key, (least, most) in ranges.items():
            object.__setattr__(self, key, values.number(getattr(self, key), key, least, min(most, limits.MAX_SIZE)))

    @property
    def is_a_wheelchair(self) -> bool:
        return 0.7 <= self.width <= 1.2 and self.step <= 0.05 and self.height < 2  # A forklift's mast is higher.


@dataclass(frozen=True)
class Route:
    points: tuple[Vec3, ...] = ()
    """On the floor, from start to goal. Where there is no way, as far as one gets."""
    reachable: bool = False
    length: float | None = None
    narrowest: float | None = None
    """The least gap that it passes through. None in the open."""
    gap: tuple[Vec3, Vec3] | None = None
    """The two sides of that gap, or of the one that is too narrow."""
    between: tuple[int, ...] = ()
    blocked_by: tuple[int, ...] = ()
    reason: str = ""
    """One of `REASONS`, where there is no way."""
    stuck_at: int | None = None
    """Which of its ends, where there is no room to stand at one."""
    turning: float | None = None
    """The diameter of the largest free circle that one gets to, where the goal is a room."""
    turning_at: Vec3 | None = None
    steepest: float | None = None
    """In degrees, of the ground underfoot. None where all of it is level."""
    too_steep: tuple[int, ...] = ()
    """Those of `between` that are ground, and bound the gap by getting too steep."""


def route_request(given: object) -> tuple[str, str, Walker]:
    """From a map with the arguments of a route's measure."""
    keys = ("name", "target", "width", "height", "step", "slope")
    if not isinstance(given, Mapping) or not {"name", "target"} <= given.keys() <= set(keys):
        raise SceneError(f"route takes name and target, and if need be {', '.join(keys[2:])}, unlike {shown(given)}.")
    return given["name"], given["target"], Walker(**{key: given[key] for key in keys[2:] if key in given})
