"""A kind's parameters: how they are declared, and which values they take."""

import contextlib
import json
import keyword
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from scenewright.core import limits, names, values
from scenewright.core.color import parse_color
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.geometry.units import SIDES
from scenewright.kinds.limits import MAX_DESCRIPTION_LENGTH, MAX_PARAMETER_BYTES, MAX_PARAMETERS

Values = Mapping[str, Any]

# Each type of parameter, with the JSON type of its values.
_TYPES = {
    "number": "number",
    "length": "number",
    "degrees": "number",
    "integer": "integer",
    "boolean": "boolean",
    "string": "string",
    "color": "string",
    "file": "string",
    "font": "string",  # A family's name, or a file.
    "points": "array",
    "place": "array",  # A point, or the name of an object.
    "array": "array",
    "object": "object",
}
_TYPE_OF_DEFAULT = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
_LENGTH_WORDS = frozenset({*SIDES, "length", "radius", "diameter", "thickness"})
_SPEC_KEYS = ("default", "min", "max", "description", "type", "choices")
_FONT_ENDINGS = (".ttf", ".otf", ".ttc", ".woff")
_LARGEST = 1e15


@dataclass(frozen=True)
class Parameter:
    type: str
    default: Any = None
    description: str = ""
    min: float | None = None
    max: float | None = None
    choices: tuple[Any, ...] = ()

    @property
    def is_length(self) -> bool:
        return self.type in ("length", "points", "place")

    def names_file(self, value: Any) -> bool:
        is_font_file = self.type == "font" and str(value).lower().endswith(_FONT_ENDINGS)
        return bool(value) and (self.type == "file" or is_font_file)

    def checked(self, value: Any, label: str) -> Any:
        """The value in its stored form."""
        form = _TYPES[self.type]
        if isinstance(value, str) and form != "string":  # Clients and tables send numbers and lists as text.
            with contextlib.suppress(ValueError, RecursionError):
                value = json.loads(value.lower() if self.type in ("boolean", "degrees") else value)
        if self.type == "degrees" and isinstance(value, bool):
            value = 90 * value
        if self.type == "place":
            return _place(value, label)
        if form in ("number", "integer"):
            value = self._number(value, label)
        elif self.type == "color":
            value = parse_color(value, label)
        elif form == "string" and type(value) in (int, float):
            value = str(value)
        else:
            value = values.properties({label: value}, label, MAX_PARAMETER_BYTES).get(label)
            if _TYPE_OF_DEFAULT.get(type(value)) != form:
                wanted = {"boolean": "true or false", "string": "text", "array": "a list"}.get(form, "an object")
                raise SceneError(f"{label} must be {wanted}, not {shown(value)}.")
        if self.type == "points":
            value = _points(value, label)
        if self.choices and value not in self.choices:
            if (spelled := str(value).strip().lower().replace(" ", "_")) not in self.choices:
                raise SceneError(f"{label} must be one of {', '.join(map(str, self.choices))}, not {shown(value)}.")
            return spelled
        return value

    def _number(self, value: Any, label: str) -> float:
        low, high = -_LARGEST if self.min is None else self.min, _LARGEST if self.max is None else self.max
        try:
            number = values.number(value, label, low, high)
            if number.is_integer() or self.type != "integer":
                return int(number) if number.is_integer() else number
        except SceneError:
            pass
        noun = "a whole number" if self.type == "integer" else "a number"
        ends = [f"at {word} {end:g}" for word, end in (("least", self.min), ("most", self.max)) if end is not None]
        span = f" from {low:g} to {high:g}" if len(ends) == 2 else f" of {ends[0]}" if ends else ""
        raise SceneError(f"{label} must be {noun}{span}, not {shown(value)}.")

    def to_dict(self, units: str) -> dict[str, Any]:
        optional = {
            "unit": units if self.is_length else None,
            "format": self.type if self.type in ("color", "file", "font", "points", "place") else None,
            "min": self.min,
            "max": self.max,
            "choices": list(self.choices) or None,
        }
        described = {"type": _TYPES[self.type], "default": self.default, "description": self.description}
        return described | {key: value for key, value in optional.items() if value is not None}


def _points(given: list[Any], label: str) -> list[Any]:
    """One point or a list of them, each of two or three coordinates."""

    def point(value: Any) -> list[float]:
        if isinstance(value, dict) and value.keys() <= set("xyz"):
            value = [value[axis] for axis in sorted(value)]
        if not isinstance(value, list) or len(value) not in (2, 3):
            raise SceneError(f"{label} must hold points of two or three numbers, not {shown(value)}.")
        return [values.number(one, label, -limits.MAX_COORDINATE, limits.MAX_COORDINATE) for one in value]

    return point(given) if given and not isinstance(given[0], list | dict) else list(map(point, given))


def _place(given: Any, label: str) -> str | list[float]:
    if isinstance(given, dict) and given.keys() == set("xyz"):
        given = [given[axis] for axis in "xyz"]
    return names.lookup_key(given) if isinstance(given, str) else list(values.point(given, label))


def declared(specs: object) -> dict[str, Parameter]:
    """From `{key: default}` or `{key: {default, min, max, description, type, choices}}`."""
    if not isinstance(specs, Mapping):
        raise SceneError(f'parameters must be an object, such as {{"width": 60}}, not {shown(specs)}.')
    if len(specs) > MAX_PARAMETERS:
        raise SceneError(f"A kind has at most {MAX_PARAMETERS} parameters.", "limit_exceeded")
    return {_key(key): _parameter(key, spec) for key, spec in specs.items()}


def _key(key: object) -> str:
    if (
        not isinstance(key, str)
        or not key.isidentifier()
        or keyword.iskeyword(key)
        or len(key) > 64
        or key != unicodedata.normalize("NFKC", key)
    ):
        raise SceneError(f"{shown(key)} cannot name a parameter. Use letters, digits and _, such as 'hole_size'.")
    return key


def _parameter(key: str, given: Any) -> Parameter:
    label = f"parameters.{key}"
    spec = {name: value for name, value in given.items() if value is not None} if isinstance(given, Mapping) else {}
    for stray in spec.keys() - _SPEC_KEYS:
        raise SceneError(f"{label} has an unknown key {shown(stray)}. Its keys are {', '.join(_SPEC_KEYS)}.")
    default = spec.get("default") if isinstance(given, Mapping) else given
    default = list(default) if isinstance(default, tuple) else default
    if default is None and "type" not in spec:
        raise SceneError(f"{label} needs a default.")
    kind = spec.get("type") or _TYPE_OF_DEFAULT.get(type(default))
    if kind not in list(_TYPES):
        raise SceneError(f"{label}.type must be one of {', '.join(_TYPES)}, not {shown(kind or default)}.")
    if kind == "number" and key.rpartition("_")[2] in _LENGTH_WORDS:
        kind = "length"
    low, high = (
        values.number(spec[end], f"{label}.{end}", -_LARGEST, _LARGEST) if end in spec else None
        for end in ("min", "max")
    )
    if not isinstance(choices := spec.get("choices", ()), list | tuple):
        raise SceneError(f"{label}.choices must be a list, not {shown(choices)}.")
    description = str(spec.get("description", ""))[:MAX_DESCRIPTION_LENGTH]
    parameter = Parameter(str(kind), None, description, low, high, tuple(choices))
    return parameter if default is None else replace(parameter, default=parameter.checked(default, f"{label}.default"))


def merged(parameters: Mapping[str, Parameter], own: Values, given: object) -> dict[str, Any]:
    """An object's `own` values with those `given` laid over them, all checked. None goes back to the default."""
    if not isinstance(given, Mapping):
        raise SceneError(f'parameters must be an object, such as {{"width": 2}}, not {shown(given)}.')
    for key in given.keys() - parameters.keys():
        known = f" The parameters are: {listed(list(parameters), 30) or 'none'}."
        raise SceneError(f"there is no parameter {shown(key)}.{did_you_mean(str(key), parameters)}{known}")
    wanted = {**own, **given}
    checked = {
        key: parameter.checked(wanted[key], f"parameter {key}")
        for key, parameter in parameters.items()
        if wanted.get(key) is not None
    }
    return values.properties(checked, "parameters", MAX_PARAMETER_BYTES)


def rescaled(value: Any, factor: float) -> Any:
    """A length, or points, in another unit."""
    if isinstance(value, list | tuple):
        return [rescaled(item, factor) for item in value]
    return float(f"{value * factor:.12g}") if type(value) in (int, float) else value
