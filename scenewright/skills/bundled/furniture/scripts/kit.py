"""The parts that a piece is drawn with. X and Z run from its middle, and Y from the floor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scenewright import Part
from scenewright.components import Rounded
from scenewright.geometry.bounds import centre

from .looks import Look
from .shells import Range, Ring, shell_mesh

Triple = tuple[float, float, float]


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

    def add(self, name: str, look: Look, x: Range, y: Range, z: Range, primitive: str = "cube", **more: Any) -> None:
        """A shape that fills these ranges."""
        self.turned(name, look, (middle(x), middle(y), middle(z)), (span(x), span(y), span(z)), primitive, **more)

    def turned(self, name: str, look: Look, center: Triple, size: Triple, primitive: str = "cube", **more: Any) -> None:
        """A shape about its centre, which may be given a `rotation`."""
        position = [round(self.scale * step, 9) + 0.0 for step in center]
        dimensions = [max(round(self.scale * length, 9), 1e-6) for length in size]
        if look.edge and primitive == "cube":
            more["components"] = (Rounded(look.edge * self.scale),)
        self.parts.append(Part(name, primitive, position, dimensions, material=look.material, role=look.role, **more))

    def round(self, name: str, look: Look, share: float, y: Range, profile: Sequence[Range] | None = None) -> None:
        """A cylinder, or a turned `profile`, on the middle, over `share` of the footprint."""
        shape: dict[str, Any] = {"primitive": "lathe", "profile": profile} if profile else {"primitive": "cylinder"}
        self.add(name, look, about(0, self.width * share), y, about(0, self.depth * share), **shape)

    def dial(self, name: str, look: Look, x: Range, y: Range, z: Range, primitive: str = "cylinder") -> None:
        """A round shape that faces the front."""
        center, size = (middle(x), middle(y), middle(z)), (span(x), span(z), span(y))
        self.turned(name, look, center, size, primitive, rotation=(90, 0, 0))

    def rod(self, name: str, look: Look, x: Range, y: Range, z: Range) -> None:
        """A bar along any axis, fully rounded."""
        self.add(name, look.soft(min(span(x), span(y), span(z)) / 2), x, y, z)

    def shell(self, name: str, look: Look, *rings: Ring) -> None:
        """A skin over rings that climb the outside and go down the inside. Ending on the first leaves a hole."""
        mesh, box = shell_mesh(rings)
        self.turned(name, look, centre(box), mesh.extent, "mesh", mesh=mesh)

    def legs(
        self, look: Look, side: float, top: float, inset: float = 0.0, name: str = "leg", primitive: str = "cube"
    ) -> None:
        for x in ends(self.width - 2 * inset, side):
            for z in ends(self.depth - 2 * inset, side):
                self.add(name, look, x, (0, top), z, primitive)

    def frame(self, name: str, look: Look, x: Range, y: Range, z: Range, bar: float) -> None:
        """Four bars around an upright rectangle."""
        for level in (y[0], y[0] + bar), (y[1] - bar, y[1]):
            self.add(name, look, x, level, z)
        for side in (x[0], x[0] + bar), (x[1] - bar, x[1]):
            self.add(name, look, side, within(y, bar), z)


def piece(*least: float) -> Callable[[Callable[..., None]], Callable[..., list[Part]]]:
    """Makes a kind's function of a drawing, which needs at least this width, height and depth."""

    def of(draw: Callable[..., None]) -> Callable[..., list[Part]]:
        def build(width: float, height: float, depth: float, **options: Any) -> list[Part]:
            scale = min(1.0, width / least[0], height / least[1], depth / least[2])
            kit = Kit(width / scale, height / scale, depth / scale, scale)
            draw(kit, **options)
            return kit.parts

        return build

    return of


def middle(whole: Range) -> float:
    return (whole[0] + whole[1]) / 2


def span(whole: Range) -> float:
    return abs(whole[1] - whole[0])


def within(whole: Range, margin: float) -> Range:
    return (whole[0] + margin, whole[1] - margin)


def about(center: float, length: float) -> Range:
    return (center - length / 2, center + length / 2)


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
