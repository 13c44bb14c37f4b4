"""Text that goes with an object."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from scenewright.core.component import Component
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store

MAX_LABEL_LENGTH = 200


@dataclass(frozen=True)
class _Note(Component):
    text: str

    def to_json(self) -> str:
        return self.text

    @classmethod
    def from_json(cls, value: Any) -> Self:
        return super().from_json({"text": value})


@dataclass(frozen=True)
class Copyright(_Note, key="copyright"):
    """Whose model this is, as its file said."""


@dataclass(frozen=True)
class Label(_Note, key="label"):
    """What people call it, kept as they typed it, where a name is normalised and unique."""

    record_fields = ("label",)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not 0 < len(self.text) <= MAX_LABEL_LENGTH:
            raise SceneError(f"label must be text of at most {MAX_LABEL_LENGTH} characters, not {shown(self.text)}.")
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in self.text):
            raise SceneError(f"label must be one line, without control characters, not {shown(self.text)}.")

    @classmethod
    def for_object(cls, text: str, name: str) -> Self:
        """`{name}` stands for the object's name, so that one call can give many objects a prefix or a suffix."""
        return cls(cls(text).text.replace("{name}", name))

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        return {"label": self.text}
