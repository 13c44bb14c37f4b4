"""Components from the JSON that files hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scenewright.core.component import Component


@dataclass(frozen=True)
class Unread(Component):
    """What a file holds under a key that is unknown, or in a form that is not valid. It is written back unchanged."""

    key: str  # type: ignore[misc]
    value: Any

    def to_json(self) -> Any:
        return self.value


def read_components(stored: Mapping[str, Any]) -> tuple[Component, ...]:
    return tuple(_read(key, stored[key]) for key in sorted(stored))


def _read(key: str, value: Any) -> Component:
    try:
        return Component.types[key].from_json(value)
    except (KeyError, ValueError, TypeError, AttributeError):
        return Unread(key, value)
