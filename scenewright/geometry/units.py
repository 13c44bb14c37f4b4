"""The units of length that files and kinds may use. The scene's is the metre."""

from typing import Literal

Units = Literal["m", "cm", "mm", "in", "ft"]

METRES: dict[str, float] = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
SIDES = ("width", "height", "depth")
