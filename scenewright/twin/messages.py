"""What one message makes of a device's state."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from scenewright.core import limits, values
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import EMPTY, Live
from scenewright.geometry.transform import Vec3
from scenewright.twin.config import Axes, Kind
from scenewright.twin.rules import is_number, read_value

MAX_TOPIC_LENGTH = 1_000
_MILLISECONDS_FROM = 1e11  # As seconds this is in the year 5138, and as milliseconds in 1973.


class Message(NamedTuple):
    topic: str
    payload: bytes
    retained: bool
    deletes: bool = False
    """It takes back what its topic has said."""


class Reading(NamedTuple):
    live: Live
    time: float | None
    """When the device says that it measured, in seconds since 1970."""
    fields: Collection[str]
    """Those that the message spoke of."""


def read(kind: Kind, field: str | None, payload: bytes, before: Live | None) -> Reading:
    """Merge a message into what was known. A bad one raises SceneError."""
    fields = _fields(field, payload)
    live = live_from(kind, values.properties({**(before.state if before else EMPTY), **fields}, "state"))
    stamp = fields.get(kind.time_field) if kind.time_field else None
    return Reading(live, None if stamp is None else _seconds(stamp), fields.keys())


def live_from(kind: Kind, state: Mapping[str, Any]) -> Live:
    """`state` with the pose that it holds."""
    position = None if kind.position is None else _along(kind.position, state, kind.position_scale)
    rotation = None if kind.rotation is None else _along(kind.rotation, state, 1.0)
    return Live(
        state,
        None if position is None else values.point(position),
        None if rotation is None else _within_a_turn(rotation),
    )


def _fields(field: str | None, payload: bytes) -> dict[str, Any]:
    if len(payload) > limits.MAX_PROPERTY_BYTES:
        raise SceneError(f"The message has {len(payload):,} bytes; the most is {limits.MAX_PROPERTY_BYTES:,}.")
    try:
        text = payload.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise SceneError("The message is not UTF-8 text.") from None
    if not text:
        raise SceneError("The message is empty.")
    if field is not None and text[0] not in "{[":
        return {field: read_value(text)}
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise SceneError(f"The message is not valid JSON: {error.msg}.") from None
    if field is not None:
        return {field: value}
    if not isinstance(value, dict):
        raise SceneError("The message is not a JSON object. A topic of single values needs {field} in state_topic.")
    return value


def _along(axes: Axes, state: Mapping[str, Any], scale: float) -> Vec3 | None:
    """Three numbers from the state, or None until all have been reported. Constants are not scaled."""

    def number(value: Any, field: str) -> float:
        if not is_number(value):
            raise SceneError(f"{shown(field)} must hold numbers only.")
        return float(value) * scale

    if isinstance(axes, str):
        if (whole := state.get(axes)) is None:
            return None
        parts = [whole.get(axis) for axis in "xyz"] if isinstance(whole, dict) else whole
        if not isinstance(parts, list) or len(parts) != 3:
            raise SceneError(f"{shown(axes)} must be [x, y, z], or an object with x, y and z.")
        return (number(parts[0], axes), number(parts[1], axes), number(parts[2], axes))
    found = []
    for axis in axes:
        if not isinstance(axis, str):
            found.append(float(axis))
        elif (field := axis.removeprefix("-")) in state:
            found.append(number(state[field], field) * (1 if field == axis else -1))
    return (found[0], found[1], found[2]) if len(found) == 3 else None


def _within_a_turn(angles: Vec3) -> Vec3:
    """A shaft's angle grows without end."""
    return (angles[0] % 360, angles[1] % 360, angles[2] % 360)


def _seconds(stamp: Any) -> float:
    if is_number(stamp) and stamp >= 0:
        return float(stamp / 1000 if stamp >= _MILLISECONDS_FROM else stamp)
    try:
        moment = datetime.fromisoformat(stamp)
        if moment.tzinfo is not None:
            return moment.timestamp()
    except (TypeError, ValueError):
        pass
    raise SceneError("The time must be seconds or milliseconds since 1970, or ISO 8601 with a time zone.")
