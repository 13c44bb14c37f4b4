"""What a node may carry besides its pose and shape. The core knows that components exist, and not what they mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import orjson

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from scenewright.core.store import Store
    from scenewright.geometry.mesh import Mesh
    from scenewright.geometry.transform import Vec3


@dataclass(frozen=True)
class Component:
    """A frozen dataclass, declared as `class Label(Component, key="label")`. A node has at most one of each.

    That declaration is all: storage, history, copies, records, and glTF and USD round trips follow from it.
    """

    types: ClassVar[dict[str, type["Component"]]] = {}
    key: ClassVar[str]
    record_fields: ClassVar[tuple[str, ...]] = ()
    """The names that `describe` can give."""
    bound: ClassVar[bool] = False
    """Whether it tells the node's place within its object, and so goes when the node is copied or taken out alone."""
    built: ClassVar[bool] = False
    """Whether kinds give it, so that remaking an object replaces it. Other components are the user's, and stay."""
    always_drawn: ClassVar[bool] = False
    """Whether its node is drawn even when it is tagged keep_clear."""

    def __init_subclass__(cls, key: str = "") -> None:
        if key:
            cls.key = key
            Component.types[key] = cls

    def describe(self, store: "Store", node_id: int) -> Mapping[str, Any]:
        """Further fields for the node's record."""
        return {}

    def outer_shape(self, primitive: str, dimensions: "Vec3", segments: int) -> "Mesh | None":
        """A mesh in the unit box that is drawn and exported in place of a primitive's own."""
        return None

    @property
    def marks_main_part(self) -> bool:
        """Whether its node is one of the parts that give their object its colour."""
        return False

    def to_json(self) -> Any:
        return {spec.name: value for spec in fields(self) if (value := getattr(self, spec.name)) != spec.default}

    @classmethod
    def from_json(cls, value: Any) -> Self:
        """Raises ValueError."""
        component: Self = _adapter(list[cls]).validate_python([value])[0]  # type: ignore[valid-type]
        return component

    @cached_property
    def encoded(self) -> orjson.Fragment:
        return orjson.Fragment(memoryview(orjson.dumps(self.to_json())).tobytes())

    def scaled(self, factor: float) -> Self:
        """As it is when its file is read in another unit."""
        return self

    def mirrored(self) -> Self:
        """As it is in a mirror image that swaps the node's own left and right."""
        return self

    def name_within(self, owner: str) -> str | None:
        """For a bound component: what its node is called in an object named `owner`."""
        return None


def unbound(components: Iterable[Component]) -> tuple[Component, ...]:
    return tuple(component for component in components if not component.bound)


@cache
def _adapter(list_type: Any) -> "TypeAdapter[Any]":
    from pydantic import ConfigDict, TypeAdapter  # Slow to import, and a plain scene has no components.

    return TypeAdapter(list_type, config=ConfigDict(extra="forbid", allow_inf_nan=False))
