"""Checks on the values that callers pass in. Each returns the value in its stored form or names the argument."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import orjson

from scenewright.core import limits
from scenewright.core.errors import SceneError, shown
from scenewright.geometry.transform import Vec3

Triple = Sequence[float]
"""Three numbers in any sequence."""


def number(value: object, label: str, low: float, high: float) -> float:
    is_number = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    if not is_number or not low <= value <= high:  # type: ignore[operator]  # NaN fails the comparison too.
        raise SceneError(f"{label} must be a number from {low:g} to {high:g}, not {shown(value)}.")
    return float(value)  # type: ignore[arg-type]


def whole(value: object, label: str, low: int, high: int) -> int:
    if not isinstance(value, int | np.integer) or isinstance(value, bool) or not low <= value <= high:
        raise SceneError(f"{label} must be a whole number from {low} to {high:,}, not {shown(value)}.")
    return int(value)


def three(value: object, label: str, low: float, high: float) -> Vec3:
    if not isinstance(value, (list, tuple, np.ndarray)) or len(value) != 3:
        raise SceneError(f"{label} must be three numbers, such as [1, 2, 3], not {shown(value)}.")
    return (number(value[0], label, low, high), number(value[1], label, low, high), number(value[2], label, low, high))


def point(value: object, label: str = "position") -> Vec3:
    return three(value, label, -limits.MAX_COORDINATE, limits.MAX_COORDINATE)


def angles(value: object, label: str = "rotation") -> Vec3:
    return three(value, label, -limits.MAX_DEGREES, limits.MAX_DEGREES)


def length(value: object, label: str = "size") -> float:
    return number(value, label, limits.MIN_SIZE, limits.MAX_SIZE)


def lengths(value: object, label: str = "dimensions") -> Vec3:
    """Three lengths, of which some may be zero: whether that is allowed depends on the shape."""
    return three(value, label, 0, limits.MAX_SIZE)


def fraction(value: object, label: str) -> float:
    return number(value, label, 0, 1)


def factors(value: object, label: str = "scale") -> Vec3:
    """One factor for all axes, or three. A negative one mirrors."""
    if isinstance(value, Real):
        value = [value]
    if isinstance(value, list | tuple) and len(value) == 1:
        value = [value[0]] * 3
    scale = three(value, label, -limits.MAX_SCALE, limits.MAX_SCALE)
    if min(map(abs, scale)) < limits.MIN_SCALE:
        raise SceneError(f"{label} must not be zero, or closer to it than {limits.MIN_SCALE:g}. 1 is unscaled.")
    return scale


def tags(value: Iterable[str], label: str = "tags") -> tuple[str, ...]:
    given = [value] if isinstance(value, str) else list(value)
    for tag in given:
        if not isinstance(tag, str) or not 0 < len(tag.strip()) <= limits.MAX_TAG_LENGTH or not _encodable(tag):
            raise SceneError(f"{label} must be texts of 1 to {limits.MAX_TAG_LENGTH} characters, not {shown(tag)}.")
    distinct = tuple(dict.fromkeys(tag.strip() for tag in given))
    if len(distinct) > limits.MAX_TAGS:
        raise SceneError(f"{label}: an object holds at most {limits.MAX_TAGS} tags.", "limit_exceeded")
    return distinct


def _encodable(text: str) -> bool:
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


def properties(value: object, label: str = "properties", most: int = limits.MAX_PROPERTY_BYTES) -> dict[str, Any]:
    """A private copy of a JSON object, without the keys whose value is null."""
    if not isinstance(value, Mapping):
        raise SceneError(f'{label} must be an object, such as {{"weight": 12}}, not {shown(value)}.')
    kept = {key: item for key, item in value.items() if item is not None}
    _check_nested(kept, label, limits.MAX_PROPERTY_DEPTH)
    try:
        encoded = orjson.dumps(kept, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError as error:
        raise SceneError(f"{label} must hold plain JSON values: {error}.") from None
    if len(encoded) > most:
        raise SceneError(f"{label} may take at most {most:,} bytes as JSON.", "limit_exceeded")
    copy: dict[str, Any] = orjson.loads(encoded)
    return copy


def _check_nested(value: object, label: str, levels: int) -> None:
    if isinstance(value, (float, np.floating)):
        if not np.isfinite(value):  # It would be stored as null.
            raise SceneError(f"{label} must not hold NaN or infinity.")
    elif isinstance(value, (dict, list, tuple)):
        if not levels:
            raise SceneError(f"{label} may nest at most {limits.MAX_PROPERTY_DEPTH} levels.", "limit_exceeded")
        for item in value.values() if isinstance(value, dict) else value:
            _check_nested(item, label, levels - 1)
