"""The frozen record that a scene is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from types import MappingProxyType
from typing import Any, TypeVar

import orjson

from scenewright.core.component import Component
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import PROPORTIONS, SEGMENTS, primitive_mesh
from scenewright.geometry.transform import ONE, ZERO, Vec3

MESH_PRIMITIVES = frozenset({"mesh", "prism", "lathe"})
"""Nodes with these primitives carry their own mesh."""

SHAPELESS_PRIMITIVES = frozenset({"group", "model", "camera", "light"})
"""A `model` is the top of an object made of parts alone. Unlike a group's, its bounds leave out its other children."""

ALL_PRIMITIVES = frozenset(PROPORTIONS) | MESH_PRIMITIVES | SHAPELESS_PRIMITIVES

KEEP_CLEAR = "keep_clear"
"""The tag of a volume that is neither solid nor drawn, and that others must stay out of."""

EMPTY: Mapping[str, Any] = MappingProxyType({})

_C = TypeVar("_C", bound=Component)


@dataclass(frozen=True, slots=True)
class Node:
    """One node. Its pose is relative to its parent, and nothing that it holds is ever changed in place."""

    id: int
    name: str
    primitive: str
    parent: int | None = None
    part: bool = False
    position: Vec3 = ZERO
    rotation: Vec3 = ZERO
    scale: Vec3 = ONE
    dimensions: Vec3 = ZERO
    """The box of its own shape before any scale. For a mesh at its natural size, `mesh.extent`."""
    mesh: Mesh | None = None
    material: Material = DEFAULT_MATERIAL
    tags: tuple[str, ...] = ()
    properties: Mapping[str, Any] = field(default_factory=lambda: EMPTY)
    visible: bool = True
    locked: bool = False
    components: tuple[Component, ...] = ()
    """All else that it carries, in order of key. A new sort of data is a component, and not a field here."""

    def __eq__(self, other: object) -> bool:
        """Field by field, except that the property true is not the property 1, as it is to Python."""
        if not isinstance(other, Node) or _fields_of(self) != _fields_of(other):
            return False
        return self.properties is other.properties or _as_json(self.properties) == _as_json(other.properties)

    def placed(self, node_id: int, name: str, parent: int | None, position: Vec3, locked: bool) -> "Node":
        """A copy elsewhere. For arrays and bulk moves, since `dataclasses.replace` takes three times as long."""
        return Node(
            node_id, name, self.primitive, parent, self.part, position, self.rotation, self.scale, self.dimensions,
            self.mesh, self.material, self.tags, self.properties, self.visible, locked, self.components,
        )  # fmt: skip

    def get(self, component_type: type[_C]) -> _C | None:
        for component in self.components:
            if type(component) is component_type:
                return component
        return None

    def carrying(self, *components: Component) -> "Node":
        """A copy with these components in place of those of their types."""
        by_key = {component.key: component for component in (*self.components, *components)}
        return replace(self, components=tuple(by_key[key] for key in sorted(by_key)))

    def without(self, component_type: type[Component]) -> "Node":
        return replace(self, components=tuple(one for one in self.components if one.key != component_type.key))

    @property
    def details(self) -> Mapping[str, Any]:
        """Its components as files hold them."""
        return {component.key: component.to_json() for component in self.components}

    @property
    def has_shape(self) -> bool:
        return self.primitive not in SHAPELESS_PRIMITIVES

    def shape(self, segments: int = SEGMENTS) -> Mesh:
        """The shared mesh that, scaled by `stretch`, is this node's own shape."""
        for component in () if self.mesh else self.components:
            if outer := component.outer_shape(self.primitive, self.dimensions, segments):
                return outer
        return self.mesh or primitive_mesh(self.primitive, self.dimensions, segments)

    @property
    def stretch(self) -> Vec3:
        """The scaling, never zero and not inherited, that brings `shape()` to `dimensions`."""
        width, height, depth = self.dimensions
        if self.mesh is None:
            return (width or 1.0, height or 1.0, depth or 1.0)
        x, y, z = self.mesh.extent
        return (
            width / x if x and width else 1.0,
            height / y if y and height else 1.0,
            depth / z if z and depth else 1.0,
        )


_fields_of = attrgetter(*(spec.name for spec in fields(Node)))


def _as_json(properties: Mapping[str, Any]) -> bytes:
    return orjson.dumps(dict(properties), option=orjson.OPT_SORT_KEYS)


@dataclass(frozen=True, slots=True)
class Live:
    """What a device reports about a node. It lies over the scene: never stored, and never part of the history."""

    state: Mapping[str, Any]
    position: Vec3 | None = None
    """A world position that replaces the node's own."""
    rotation: Vec3 | None = None
