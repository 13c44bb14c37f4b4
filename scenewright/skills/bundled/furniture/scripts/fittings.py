"""Doors, drawers and taps, which many pieces share."""

from .kit import Kit, about, middle, span, split
from .looks import BRASS, CHROME, Look
from .shells import Range

FRONT_DEPTH = 0.035
"""How far a front with its handle stands out from the case."""


def drawers(kit: Kit, look: Look, x: Range, y: Range, face: float, count: int, handle: Look = BRASS) -> None:
    for level in split(y, count, 0.006):
        kit.add("drawer", look, x, level, (face, face + 0.015))
        grip = about(middle(x), min(max(span(x) * 0.3, 0.11), 0.3))
        kit.rod("handle", handle, grip, about(middle(level), 0.012), (face + 0.015, face + FRONT_DEPTH))


def doors(kit: Kit, look: Look, leaves: list[Range], y: Range, face: float, grip: Range, handle: Look) -> None:
    """They open in pairs. `grip` gives the heights of their handles."""
    for index, x in enumerate(leaves):
        kit.add("door", look, x, y, (face, face + 0.015))
        side = x[0] + 0.04 if index % 2 else x[1] - 0.04
        kit.rod("handle", handle, about(side, 0.012), grip, (face + 0.015, face + FRONT_DEPTH))


def mixer_tap(kit: Kit, x: float, z: float, rise: float, reach: float) -> None:
    """It stands on the piece's top, and so above its `height`."""
    foot, top = kit.height, kit.height + rise
    kit.add("tap", CHROME, about(x, 0.044), (foot, foot + 0.06), about(z, 0.044), "cylinder")
    kit.rod("tap_lever", CHROME, (x, x + 0.075), about(foot + 0.04, 0.012), about(z, 0.012))
    kit.rod("tap_riser", CHROME, about(x, 0.024), (foot + 0.03, top), about(z, 0.024))
    kit.rod("tap_spout", CHROME, about(x, 0.024), (top - 0.024, top), (z - 0.012, z + reach + 0.012))
    kit.add("tap_nozzle", CHROME, about(x, 0.022), (top - 0.04, top - 0.012), about(z + reach, 0.022), "cylinder")


def drain(kit: Kit, x: float, y: float, z: float, across: float = 0.05) -> None:
    kit.add("drain", CHROME, about(x, across), (y, y + 0.002), about(z, across), "cylinder")
