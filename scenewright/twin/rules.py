"""The values that a command may have: one of a list, or a number in a range. Never free text."""

import math
from dataclasses import dataclass
from typing import Any

import orjson

from scenewright.core.errors import SceneError, did_you_mean, shown

Value = bool | int | float | str


def spell_value(value: Value) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def is_number(value: object) -> bool:
    return (type(value) is int and abs(value) < 2**63) or (type(value) is float and math.isfinite(value))


def read_value(text: str) -> Any:
    """What `text` means as JSON, or else the text itself, so that 21.5 is a number and ON and 007 are words."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return text


@dataclass(frozen=True)
class Choices:
    values: tuple[Value, ...]

    def accept(self, given: object) -> Value | None:
        """The choice as the operator spelled it. Models send "true" for true and "Running" for "running"."""
        if isinstance(given, str):
            alike = [value for value in self.values if spell_value(value).casefold() == given.strip().casefold()]
            return given if given in alike else alike[0] if len(alike) == 1 else None
        if isinstance(given, bool):
            return given if any(value is given for value in self.values) else None
        return next((value for value in self.values if is_number(value) and value == given), None)

    def describe(self) -> list[Value]:
        return list(self.values)

    def __str__(self) -> str:
        return f"one of {', '.join(orjson.dumps(value).decode() for value in self.values)}"


@dataclass(frozen=True)
class Range:
    min: float
    max: float
    integer: bool = False
    unit: str = ""

    def accept(self, given: object) -> Value | None:
        number: Any = read_value(given) if isinstance(given, str) else given
        if not is_number(number) or not self.min <= number <= self.max or (self.integer and number % 1):
            return None
        return int(number) if number % 1 == 0 and abs(number) <= 2**53 else number

    def describe(self) -> dict[str, Value]:
        further: dict[str, Value] = {"integer": self.integer, "unit": self.unit}
        return {"min": self.min, "max": self.max} | {key: value for key, value in further.items() if value}

    def __str__(self) -> str:
        return f"a {'whole ' if self.integer else ''}number from {self.min} to {self.max} {self.unit}".rstrip()


Rule = Choices | Range


def read_rule(written: object) -> Rule:
    """A rule from its form in the twin's file."""
    if isinstance(written, list) and written and all(is_number(v) or isinstance(v, bool | str) for v in written):
        return Choices(tuple(written))
    if not isinstance(written, dict):
        raise SceneError('must be a list of values, such as ["on", "off"], or a range, such as { min = 0, max = 100 }')
    known = ("min", "max", "integer", "unit")
    for key in written:
        if key not in known:
            raise SceneError(f"has no key {shown(key)}.{did_you_mean(key, known)} The keys are {', '.join(known)}")
    if not is_number(written.get("min")) or not is_number(written.get("max")) or written["min"] > written["max"]:
        raise SceneError("needs the numbers min and max, with min no greater than max")
    rule = Range(**written)
    if not isinstance(rule.integer, bool) or not isinstance(rule.unit, str):
        raise SceneError("takes true or false for integer, and text for unit")
    return rule
