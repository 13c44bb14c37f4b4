"""Units and up axes, in which files differ from the scene's metres and Y."""

from typing import Literal, NamedTuple

from scenewright.core.errors import SceneError, shown
from scenewright.geometry import transform
from scenewright.geometry.transform import ZERO, Matrix
from scenewright.geometry.units import METRES as METRES
from scenewright.geometry.units import SIDES as SIDES
from scenewright.geometry.units import Units as Units

Up = Literal["y", "z"]


class Convention(NamedTuple):
    unit: float = 1.0
    """The length of one unit, in metres."""
    up: str = "y"

    def overridden(self, units: str | None, up: str | None) -> "Convention":
        if units is not None and units not in tuple(METRES):
            raise SceneError(f"units must be one of {', '.join(METRES)}, not {shown(units)}.")
        if up not in (None, "y", "z"):
            raise SceneError(f"up must be 'y' or 'z', not {shown(up)}.")
        return Convention(self.unit if units is None else METRES[units], up or self.up)

    @property
    def turn(self) -> Matrix:
        """From the file's axes to the scene's. A Z-up file's front is its -Y, as in Blender."""
        return transform.rotation_matrix((-90.0, 0.0, 0.0) if self.up == "z" else ZERO)

    @property
    def from_scene(self) -> Matrix:
        return transform.stretched(transform.invert(self.turn), (1 / self.unit,) * 3)

    @property
    def unit_name(self) -> str:
        return next((name for name, length in METRES.items() if length == self.unit), f"{self.unit:g} m")

    def __str__(self) -> str:
        return f"units {self.unit_name}, {self.up.upper()} up"


NATIVE = Convention()
