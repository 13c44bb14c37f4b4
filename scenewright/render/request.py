"""What a picture is asked to be. A new option is a field here and an argument of `render_scene`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args

from scenewright.core import values
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.values import Triple

View = Literal["iso", "front", "back", "left", "right", "top", "bottom", "sheet", "plan"]
LightingName = Literal["studio", "day", "evening", "night"]
Quality = Literal["fast", "photo"]

MIN_SIDE, MAX_SIDE = 16, 2048


@dataclass(frozen=True)
class PictureRequest:
    """The fields are the arguments of `render_scene`. A request that exists is valid, but for the names in it."""

    view: View = "iso"
    focus: str | None = None
    eye: Triple | None = None
    look_at: Triple | None = None
    camera: str | None = None
    width: int = 800
    height: int = 600
    labels: bool = False
    color_by: str | None = None
    cutaway: bool = True
    lighting: LightingName | None = None
    """By default `day` for a `room` or a photo, and otherwise `studio`."""
    quality: Quality = "fast"
    room: str | None = None
    level: int | None = None
    label_by: str | None = None
    overlays: bool = True
    compare: str | int | None = None
    """A checkpoint or a revision."""
    route: Mapping[str, Any] | None = None
    """The arguments of `measure_route`."""

    def __post_init__(self) -> None:
        _check_choice("view", self.view, get_args(View))
        _check_choice("quality", self.quality, get_args(Quality))
        if self.lighting is not None:
            _check_choice("lighting", self.lighting, get_args(LightingName))
        if self.room is not None and (self.eye is not None or self.camera is not None):
            raise SceneError("room chooses the viewpoint, so it cannot go with eye or camera. Send one or the other.")
        if self.camera is not None and (self.eye is not None or self.look_at is not None):
            raise SceneError("camera fixes the viewpoint, so it cannot go with eye or look_at. Send one or the other.")
        for side in ("width", "height"):
            object.__setattr__(self, side, values.whole(getattr(self, side), side, MIN_SIDE, MAX_SIDE))

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From those of a function's arguments that are fields."""
        return cls(**{spec.name: arguments[spec.name] for spec in fields(cls) if spec.name in arguments})


def _check_choice(label: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        hint = did_you_mean(str(value), choices)
        raise SceneError(f"{label} {shown(value)} is unknown.{hint} Choose from {', '.join(choices)}.")
