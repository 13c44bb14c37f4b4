"""What was asked of an import or an export. Readers find it as `source.request`, and writers as `job.request`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from scenewright.core import values
from scenewright.core.errors import SceneError, shown
from scenewright.drawing.trip import Trip
from scenewright.formats.conventions import NATIVE, Units, Up
from scenewright.formats.text import known_encoding
from scenewright.geometry.transform import ZERO, Vec3

MAX_SCALE = 1_000_000

ImportMode = Literal["object", "scene"]
ImportOrigin = Literal["file", "base"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportRequest:
    units: Units | None = None
    up: Up | None = None
    encoding: str | None = None
    name: str | None = None
    position: Vec3 = ZERO
    fit: Mapping[str, float] = field(default_factory=dict)
    """The lengths, by `width`, `height` and `depth`, that the model is scaled to fit within."""
    mode: ImportMode = "object"
    origin: ImportOrigin = "file"

    def __post_init__(self) -> None:
        if self.mode not in ("object", "scene"):
            raise SceneError(f"mode must be 'object' or 'scene', not {shown(self.mode)}.")
        if self.origin not in ("file", "base"):
            raise SceneError(f"origin must be 'file' or 'base', not {shown(self.origin)}.")
        NATIVE.overridden(self.units, self.up)  # Refuses unknown ones before a large file is read.
        if self.encoding is not None:
            object.__setattr__(self, "encoding", known_encoding(self.encoding))


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportRequest:
    units: Units | None = None
    up: Up | None = None
    pattern: str = "*"
    overwrite: bool = True
    archived: tuple[str, ...] = ()
    """For a zip, the endings of the exports that go into it."""
    level: int | None = None
    labels: bool = False
    label_by: str | None = None
    scale: int | None = None
    """Of a plan: 50 is 1:50."""
    title: str | None = None
    trip: Trip | None = None
    """A route to draw on a plan."""
    schedule: bool = False
    lay_flat: bool = False
    identity: str = ""
    """Of the scene, for a format whose ids must differ from those of every other scene."""

    def __post_init__(self) -> None:
        if not isinstance(self.title, str | None):
            raise SceneError(f"title must be text, not {shown(self.title)}.")
        if self.scale is not None:
            object.__setattr__(self, "scale", values.whole(self.scale, "scale", 1, MAX_SCALE))
