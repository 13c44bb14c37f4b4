"""Lengths as a message gives them: in millimetres where they are small."""

from collections.abc import Iterable

_SMALL = 0.1
_SMALL_PART = 0.25


def length_text(metres: float, digits: int = 6) -> str:
    return f"{metres * 1000:.{digits}g} mm" if 0 < abs(metres) < _SMALL else f"{metres:.{digits}g} m"


def size_text(sides: Iterable[float]) -> str:
    """Such as `60 × 5 × 40 mm`."""
    metres = list(sides)
    factor, unit = (1000, "mm") if max(metres) < _SMALL_PART else (1, "m")
    return " × ".join(f"{round(side, 6) * factor:.6g}" for side in metres) + f" {unit}"


def solid_texts(volume: float | None, area: float) -> tuple[str, str]:
    factor, unit = (1000, "mm") if area < 2 * _SMALL_PART**2 else (1, "m")
    return f"{(volume or 0) * factor**3:.7g} {unit}³", f"{area * factor**2:.6g} {unit}²"
