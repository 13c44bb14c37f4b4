"""What SceneGraph's methods return: frozen views that later edits do not change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scenewright.core.errors import counted
from scenewright.core.record import OPTIONAL_FIELDS, copied, record
from scenewright.core.store import Store
from scenewright.geometry.transform import Vec3
from scenewright.storage.ledger import Ledger

NAMES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class SceneObject:
    """An object at one moment, in world space. Any field of its record can also be read as `obj["tags"]`."""

    id: str
    name: str
    primitive: str
    position: Vec3
    rotation: Vec3
    dimensions: Vec3
    size: float
    color: str
    roughness: float
    parent: str | None
    children: tuple[str, ...] = field(repr=False)
    _record: dict[str, Any] = field(repr=False, hash=False)
    notes: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """Sentences on what the edit that returned this did besides."""

    @classmethod
    def of(cls, store: Store, node_id: int) -> "SceneObject":
        fields = record(store, node_id)
        return cls(
            id=fields["id"],
            name=fields["name"],
            primitive=fields["primitive"],
            position=tuple(fields["position"]),
            rotation=tuple(fields["rotation"]),
            dimensions=tuple(fields["dimensions"]),
            size=fields["size"],
            color=fields["color"],
            roughness=fields["roughness"],
            parent=fields.get("parent"),
            children=tuple(store.nodes[child].name for child in sorted(store.children.get(node_id, ()))),
            _record=fields,
        )

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def bounds(self) -> tuple[Vec3, Vec3] | None:
        """The lowest corner and the highest, or None for something without a shape."""
        box = self._record["bounds"]
        return box and (tuple(box["min"]), tuple(box["max"]))

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self["tags"])

    @property
    def properties(self) -> dict[str, Any]:
        return dict(self["properties"])

    @property
    def kind(self) -> str | None:
        return self._record.get("kind")

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(copied(self._record.get("parameters", {})))

    def __getitem__(self, key: str) -> Any:
        return copied(self._record[key] if key in self._record else OPTIONAL_FIELDS[key])

    def to_dict(self) -> dict[str, Any]:
        """The record that the tools answer with."""
        return dict(copied(self._record))

    def __str__(self) -> str:
        return repr(self.name)


@dataclass(frozen=True, slots=True)
class Selection:
    """The objects that an edit aimed at a pattern or a filter has reached."""

    names: tuple[str, ...]
    notes: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @classmethod
    def of(cls, store: Store, ids: Sequence[int]) -> "Selection":
        return cls(tuple(store.nodes[node_id].name for node_id in ids))

    @property
    def count(self) -> int:
        return len(self.names)

    def to_dict(self) -> dict[str, Any]:
        return {"count": self.count, "names": list(self.names[:NAMES_SHOWN])}

    def __str__(self) -> str:
        return repr(self.names[0]) if self.count == 1 else counted(self.count, "object")


Edited = SceneObject | Selection
"""An edit aimed at one name gives that object, and any other gives a selection."""


class NodesByName(Mapping[str, SceneObject]):
    """A read-only view of every node, parts included, in the order of creation."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def __getitem__(self, name: str) -> SceneObject:
        with self._ledger.reading() as store:
            try:
                node = store.find(name)
            except ValueError:
                node = None
            if node is None:
                raise KeyError(name)
            return SceneObject.of(store, node.id)

    def __iter__(self) -> Iterator[str]:
        with self._ledger.reading() as store:
            return iter([store.nodes[node_id].name for node_id in sorted(store.nodes)])

    def __len__(self) -> int:
        with self._ledger.reading() as store:
            return len(store.nodes)
