"""Lengths as a message gives them: in millimetres where they are small."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

_SMALL = 0.1
_SMALL_PART = 0.25
_BENCH = 0.5

_unit: ContextVar[float] = ContextVar("unit", default=1.0)


@contextmanager
def counted_in(metres: float) -> Iterator[None]:
    """For the time that a recipe runs, lengths are in its unit."""
    token = _unit.set(metres)
    try:
        yield
    finally:
        _unit.reset(token)


def length_text(length: float, digits: int = 6) -> str:
    metres = length * _unit.get()
    return f"{metres * 1000:.{digits}g} mm" if 0 < abs(metres) < _SMALL else f"{metres:.{digits}g} m"


def size_text(sides: Iterable[float]) -> str:
    """Such as `60 × 5 × 40 mm`."""
    metres = [side * _unit.get() for side in sides]
    factor, unit = (1000, "mm") if max(metres) < _SMALL_PART else (1, "m")
    return " × ".join(f"{round(side, 6) * factor:.6g}" for side in metres) + f" {unit}"


def is_small(sides: Sequence[float]) -> bool:
    return 0 < max(sides) < _SMALL_PART


def position_text(position: Sequence[float], sides: Sequence[float]) -> str:
    """In millimetres for a small part near the origin. A cup in a room is still found by metres."""
    factor, unit = (1000, " mm") if is_small(sides) and 0 < max(map(abs, position)) < _BENCH else (1, "")
    return f"({', '.join(f'{round(value, 6) * factor + 0:.12g}' for value in position)}){unit}"


def solid_texts(volume: float | None, area: float) -> tuple[str, str]:
    factor, unit = (1000, "mm") if area < 2 * _SMALL_PART**2 else (1, "m")
    return f"{(volume or 0) * factor**3:.7g} {unit}³", f"{area * factor**2:.6g} {unit}²"
