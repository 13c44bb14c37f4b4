"""How an object was made. Its parts are stored beside this, so a scene opens whole without the kind."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from scenewright.core.component import Component
from scenewright.core.record import copied
from scenewright.core.store import Store

MAIN_ROLE = "main"


@dataclass(frozen=True)
class Recipe(Component, key="recipe"):
    """On the top of an object that was made from a kind."""

    record_fields = ("kind", "parameters")
    built = True

    kind: str
    parameters: dict[str, Any]
    """All of them, in the kind's units."""
    own: tuple[str, ...] = ()
    """The parameters that were set for this object. The others follow the kind's defaults."""
    parts: int = 0
    """How many parts it was made with, which tells later whether any was deleted."""
    flipped: bool = False
    """Whether it is a mirror image."""
    look: str = ""
    """As in Made, for an object whose own node has a shape."""

    @property
    def own_parameters(self) -> dict[str, Any]:
        return {key: self.parameters[key] for key in self.own if key in self.parameters}

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        return {"kind": self.kind, "parameters": copied(self.parameters)}

    def mirrored(self) -> Self:
        return replace(self, flipped=not self.flipped)


@dataclass(frozen=True)
class Made(Component, key="made"):
    """On each part that a kind made. A part that no longer matches its two hashes was edited by hand."""

    record_fields = ("role",)
    bound = built = True

    part: str
    """Its name within the kind, which pairs it with its successor when the object is remade."""
    shape: str
    look: str
    role: str = MAIN_ROLE
    named: bool = False
    """Whether `part` is its whole name, without its object's in front."""

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        return {"role": self.role}

    @property
    def marks_main_part(self) -> bool:
        return self.role == MAIN_ROLE

    def name_within(self, owner: str) -> str | None:
        return None if self.named else f"{owner}_{self.part}"
