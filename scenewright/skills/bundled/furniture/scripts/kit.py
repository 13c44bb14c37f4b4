"""The parts that a piece is drawn with. X and Z run from its middle, and Y from the floor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scenewright import Part
from scenewright.core.material import Material

Range = tuple[float, float]
Triple = tuple[float, float, float]

OAK = Material("#b98a56", 0.6)
WALNUT = Material("#7a5236", 0.6)
PINE = Material("#d3b583", 0.85)
PAINT = Material("#f1eee7", 0.5)
LINEN = Material("#f7f5f0", 0.95)
BRASS = Material("#c9a85c", 0.35, 1.0)
IRON = Material("#3a3d42", 0.45)


@dataclass
class Kit:
    """A piece is drawn at no less than its least size on any axis, and then shrunk evenly by `scale`.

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
        self, name: str, material: Material, x: Range, y: Range, z: Range, primitive: str = "cube", **more: Any
    ) -> None:
        """A shape that fills these ranges."""
        center = (sum(x) / 2, sum(y) / 2, sum(z) / 2)
        size = (abs(x[1] - x[0]), abs(y[1] - y[0]), abs(z[1] - z[0]))
        self.turned(name, material, center, size, (0, 0, 0), primitive=primitive, **more)

    def turned(
        self, name: str, material: Material, center: Triple, size: Triple, rotation: Triple, **more: Any
    ) -> None:
        position = [round(self.scale * step, 9) + 0.0 for step in center]
        dimensions = [max(round(self.scale * length, 9), 1e-6) for length in size]
        self.parts.append(
            Part(name, position=position, dimensions=dimensions, rotation=rotation, material=material, **more)
        )

    def round(
        self, name: str, material: Material, share: float, y: Range, profile: Sequence[Range] | None = None
    ) -> None:
        """A cylinder, or a turned `profile`, on the middle, over `share` of the footprint."""
        shape: dict[str, Any] = {"primitive": "lathe", "profile": profile} if profile else {"primitive": "cylinder"}
        self.add(name, material, about(0, self.width * share), y, about(0, self.depth * share), **shape)

    def legs(self, material: Material, side: float, top: float, inset: float = 0.0, name: str = "leg") -> None:
        for x in ends(self.width - 2 * inset, side):
            for z in ends(self.depth - 2 * inset, side):
                self.add(name, material, x, (0, top), z)


def piece(*least: float) -> Callable[[Callable[[Kit], None]], Callable[..., list[Part]]]:
    """Makes a kind's function of a drawing, which needs at least this width, height and depth."""

    def of(draw: Callable[[Kit], None]) -> Callable[..., list[Part]]:
        def build(width: float, height: float, depth: float) -> list[Part]:
            scale = min(1.0, width / least[0], height / least[1], depth / least[2])
            kit = Kit(width / scale, height / scale, depth / scale, scale)
            draw(kit)
            return kit.parts

        return build

    return of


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
