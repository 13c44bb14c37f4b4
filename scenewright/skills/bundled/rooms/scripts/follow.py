"""Tells the edits that concern a plan from all the others. Only for those is the rest of the package imported."""

from collections.abc import Iterator

from scenewright.components import Recipe
from scenewright.components.building import Fabric, Wall
from scenewright.core.change import NodeChange
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.maker import Maker

OPENING_KINDS = ("door", "sliding_door", "doorway", "window")
_KINDS = frozenset({"building", "room", "stairs", *OPENING_KINDS})


def follow(maker: Maker, change: NodeChange) -> None:
    store = maker.store
    edited = {one for node_id, pair in change.items() if (one := _concerned(store, node_id, *pair))}
    edited.update(_carried_stairs(store, change))
    if edited:
        from .revision import revise

        revise(maker, change, edited)


def kind_of(node: Node | None) -> str | None:
    """A building that was imported as one object has its rooms as parts, which no longer follow a plan."""
    return recipe.kind if node and node.components and not node.part and (recipe := node.get(Recipe)) else None


def _concerned(store: Store, node_id: int, before: Node | None, after: Node | None) -> int | None:
    """The building, room, opening, wall, floor, roof or stairs that this step of a change reshapes."""
    if not ((before and before.components) or (after and after.components)):
        return None
    is_reshaped = differ_in_space(before, after)
    for node in filter(None, (before, after)):
        if kind_of(node) in _KINDS:
            is_same = before and after and (before.name, before.get(Recipe)) == (after.name, after.get(Recipe))
            return node_id if is_reshaped or not is_same else None
        whole = store.nodes.get(node.parent or 0) if node.part and before else node
        if is_reshaped and whole and not whole.part and (whole.get(Wall) or whole.get(Fabric)):
            return whole.id
    return None


def _carried_stairs(store: Store, change: NodeChange) -> Iterator[int]:
    for stairs in objects_by_kind(store).get("stairs", ()):
        if any(above in change and differ_in_space(*change[above]) for above in store.ancestors(stairs)):
            yield stairs
