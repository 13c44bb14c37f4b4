"""The parts that a piece is drawn with. X and Z run from its middle, and Y from the floor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Range = tuple[float, float]
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Finish:
    color: str
    roughness: float = 0.6
    metallic: float = 0.0
    emissive: str | None = None


OAK = Finish("#b98a56")
WALNUT = Finish("#7a5236")
PINE = Finish("#d3b583", 0.85)
PAINT = Finish("#f1eee7", 0.5)
LINEN = Finish("#f7f5f0", 0.95)
BRASS = Finish("#c9a85c", 0.35, 1.0)
IRON = Finish("#3a3d42", 0.45)


@dataclass(frozen=True)
class Part:
    name: str
    finish: Finish
    center: Triple
    dimensions: Triple
    primitive: str = "cube"
    more: dict[str, Any] = field(default_factory=dict)

    @property
    def surface(self) -> float:
        width, height, depth = self.dimensions
        return width * height + height * depth + depth * width


@dataclass
class Kit:
    """A piece is drawn at no less than its usual size on any axis, and then shrunk evenly by `scale`.

    So a drawing can give a leg its real thickness without asking whether it fits.
    """

    width: float
    height: float
    depth: float
    scale: float
    parts: list[Part] = field(default_factory=list)

    @property
    def across(self) -> Range:
        return about(0, self.width)

    @property
    def along(self) -> Range:
        return about(0, self.depth)

    def count(self, length: float, pitch: float, least: int = 1, most: int = 12) -> int:
        """How many of something that comes every `pitch` real metres."""
        return min(max(round(length * self.scale / pitch), least), most)

    def add(
        self, name: str, finish: Finish, x: Range, y: Range, z: Range, primitive: str = "cube", **more: Any
    ) -> None:
        """A shape that fills these ranges."""
        center = (sum(x) / 2, sum(y) / 2, sum(z) / 2)
        size = (abs(x[1] - x[0]), abs(y[1] - y[0]), abs(z[1] - z[0]))
        self.parts.append(Part(name, finish, center, size, primitive, more))

    def turned(self, name: str, finish: Finish, center: Triple, size: Triple, rotation: Triple, **more: Any) -> None:
        self.parts.append(
            Part(name, finish, center, size, more.pop("primitive", "cube"), {"rotation": rotation, **more})
        )

    def round(self, name: str, finish: Finish, share: float, y: Range, profile: Sequence[Range] | None = None) -> None:
        """A cylinder, or a turned `profile`, on the middle, over `share` of the footprint."""
        shape: dict[str, Any] = {"primitive": "lathe", "profile": profile} if profile else {"primitive": "cylinder"}
        self.add(name, finish, about(0, self.width * share), y, about(0, self.depth * share), **shape)

    def legs(self, finish: Finish, side: float, top: float, inset: float = 0.0, name: str = "leg") -> None:
        for x in ends(self.width - 2 * inset, side):
            for z in ends(self.depth - 2 * inset, side):
                self.add(name, finish, x, (0, top), z)


def about(middle: float, length: float) -> Range:
    return (middle - length / 2, middle + length / 2)


def ends(length: float, thickness: float) -> tuple[Range, Range]:
    """The two ends of a centred length, the lower first."""
    half = length / 2
    return (-half, thickness - half), (half - thickness, half)


def split(whole: Range, count: int, gap: float = 0.0) -> list[Range]:
    """Equal pieces from end to end, `gap` apart."""
    step = (whole[1] - whole[0] + gap) / count
    return [(whole[0] + index * step, whole[0] + (index + 1) * step - gap) for index in range(count)]


def spread(whole: Range, count: int, thickness: float) -> list[Range]:
    """Two or more pieces of one thickness, from end to end."""
    return split(whole, count, (whole[1] - whole[0] - count * thickness) / (count - 1))
