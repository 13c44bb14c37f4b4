"""The free floor that an object needs around it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from scenewright.core import values
from scenewright.core.component import Component
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.node import Node
from scenewright.core.store import Store

ACCESS_SIDES = ("front", "back", "left", "right")
MAX_ACCESS = 50.0


@dataclass(frozen=True)
class Access(Component, key="access"):
    """Metres at each of its own sides, as a user set them. None leaves a side to the object's kind."""

    record_fields = ("access",)

    front: float | None = None
    back: float | None = None
    left: float | None = None
    right: float | None = None

    def __post_init__(self) -> None:
        for side, depth in self.sides.items():
            object.__setattr__(self, side, values.number(depth, f"access.{side}", 0, MAX_ACCESS))

    @property
    def sides(self) -> dict[str, float]:
        return {side: depth for side in ACCESS_SIDES if (depth := getattr(self, side)) is not None}

    def describe(self, store: Store, node_id: int) -> Mapping[str, Any]:
        return {"access": self.sides}

    def mirrored(self) -> Self:
        return replace(self, left=self.right, right=self.left)


def with_access(node: Node, given: object) -> Node:
    """Merges `given` into what the node has. None takes a side back to its kind's value, and an empty map all."""
    if not isinstance(given, Mapping):
        raise SceneError(f"access gives metres for each side, such as {{'front': 0.8}}, unlike {shown(given)}.")
    for side in given.keys() - set(ACCESS_SIDES):
        hint = did_you_mean(str(side), ACCESS_SIDES)
        raise SceneError(f"access: {shown(side)} is no side.{hint} Choose from {', '.join(ACCESS_SIDES)}.")
    access = replace(node.get(Access) or Access(), **given)
    return node.carrying(access) if given and access.sides else node.without(Access)
