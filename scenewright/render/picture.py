"""What a renderer returns: the image, and what it shows."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from scenewright.core.errors import counted, listed
from scenewright.fonts import INSTALL_ADVICE
from scenewright.geometry.transform import Vec3
from scenewright.render.coloring import Legend


@dataclass(frozen=True)
class Sighting:
    name: str
    pixel: tuple[int, int]
    """From the left and from the top: a pixel that shows the object."""
    label: str | None = None
    """What is written beside it, if anything."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    view: str
    """A named view, `eye`, `camera` or `room`."""
    visible: list[Sighting]
    """The focus first, then the largest in the picture."""
    total: int
    """How many objects show, listed or not."""
    cut_away: list[str] = field(default_factory=list)
    legend: Legend | None = None
    numbers: dict[str, str] = field(default_factory=dict)
    """The text that each number in the picture stands for, where no font could draw it."""
    warnings: list[str] = field(default_factory=list)
    path: Path | None = None
    """Where it was saved."""
    eye: Vec3 | None = None
    look_at: Vec3 | None = None
    """The viewpoint that was chosen for a room."""

    def __str__(self) -> str:
        sentences = [f"The {self.view} view shows {counted(self.total, 'object')}."]
        if self.cut_away:
            sentences.append(f"Cut away to show the inside: {listed(self.cut_away)}.")
        if self.numbers:
            meanings = listed([f"{number} is {text}" for number, text in self.numbers.items()], 10)
            sentences.append(f"Numbers stand for what no font here can draw: {meanings}. {INSTALL_ADVICE}")
        if self.path:
            sentences.append(f"Saved to {self.path}.")
        return " ".join(sentences + self.warnings)

    def to_dict(self) -> dict[str, Any]:
        described: dict[str, Any] = {
            "view": self.view,
            "width": self.image.width,
            "height": self.image.height,
            "visible": [{"name": seen.name, "pixel": list(seen.pixel)} for seen in self.visible],
            "total": self.total,
        }
        optional = {
            "cut_away": self.cut_away[:20],
            "legend": self.legend and {key: value for key, value in asdict(self.legend).items() if value},
            "numbers": self.numbers,
            "warnings": self.warnings,
            "eye": self.eye and list(self.eye),
            "look_at": self.look_at and list(self.look_at),
            "path": self.path and str(self.path),
        }
        return described | {key: value for key, value in optional.items() if value}
