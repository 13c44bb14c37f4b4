"""The functions that kinds.yaml names."""

from typing import Any

from scenewright import Part

from .fittings import door, doorway, sliding_door, window
from .follow import follow

__all__ = ["door", "doorway", "follow", "group", "sliding_door", "window"]


def group(**_: Any) -> list[Part]:
    """Buildings and rooms get what is in them from the plan."""
    return [Part("", "group")]
