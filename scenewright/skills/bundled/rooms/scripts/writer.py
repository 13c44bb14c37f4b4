"""Puts what a plan makes into the scene. What is made again keeps its id, and all that its user gave it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scenewright.components import Made
from scenewright.components.building import wall_parts
from scenewright.core import names, pose
from scenewright.core.component import Component
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.geometry import transform
from scenewright.kinds.fitting import successor

from .solids import Solid


class Piece(NamedTuple):
    """One part of a wall, floor or roof."""

    key: str
    role: str
    solid: Solid | None
    material: Material


class Writer:
    """Collects nodes and writes them together, since walls may swap their names."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._nodes: dict[int, Node] = {}
        self._removed: set[int] = set()

    def put(self, old: Node | None, node: Node, *components: Component) -> Node:
        """`node` in the place of `old`. Its name is a wish, and its id is ignored."""
        if old is None:
            node = node.placed(self.store.new_ids(1)[0], node.name, node.parent, node.position, False)
        else:
            node = successor(old, node.placed(old.id, node.name, node.parent, node.position, old.locked))
        self._nodes[node.id] = node = node.carrying(*components) if components else node
        return node

    def put_pieces(self, old: Node | None, top: Node, pieces: Sequence[Piece], component: Component) -> Node:
        """An object of these pieces. One that has no key is the object's own shape, and must be centred on it."""
        parts = {key: self.store.nodes[part] for key, part in wall_parts(self.store, old.id).items()} if old else {}
        for piece in pieces:
            if piece.solid and not piece.key:
                top = replace(shaped(top, piece.solid, piece.material), position=top.position)
        top = self.put(old, top, component)
        for key, role, solid, material in pieces:
            if solid and key:
                part = shaped(Node(0, f"{top.name}_{key}", "", top.id, True), solid, material)
                self.put(parts.pop(key, None), part, Made(key, "", "", role))
        self._removed.update(part.id for part in parts.values())
        return top

    def remove(self, node_id: int) -> None:
        self._removed.add(node_id)

    def write(self) -> None:
        store = self.store
        doomed = {one for top in self._removed for one in _made_with(store, top)}
        store.check_unlocked(doomed)
        for node_id in sorted(doomed):  # What the user hung on it stays.
            if orphans := [child for child in store.children.get(node_id, ()) if child not in doomed]:
                pose.reparent(
                    store, orphans, next((one for one in store.ancestors(node_id) if one not in doomed), None)
                )
        if doomed:
            store.remove(doomed)
        nodes = self._named()
        store.check_unlocked(one.id for one in nodes if (was := store.nodes.get(one.id)) and differ_in_space(was, one))
        store.put(nodes)
        self._nodes, self._removed = {}, set()

    def _named(self) -> list[Node]:
        store = self.store
        renamed = {
            one.id for one in self._nodes.values() if one.id not in store.nodes or store.nodes[one.id].name != one.name
        }
        given: set[str] = set()
        nodes = []
        for node in self._nodes.values():
            if node.id in renamed:
                name, number = (wanted := names.shortened(node.name)), 1
                while name in given or store.ids_by_name.get(name, node.id) not in renamed:
                    name = names.numbered(wanted, number := number + 1)
                given.add(name)
                if node.id not in store.nodes:
                    store.outlook.note_claim(wanted, name)
                node = node if name == node.name else replace(node, name=name)
            nodes.append(node)
        return nodes


def _made_with(store: Store, top: int) -> list[int]:
    found = [top]
    for node_id in found:
        below = (store.nodes[child] for child in store.children.get(node_id, ()))
        found += [node.id for node in below if node.part or any(one.bound for one in node.components)]
    return found


def shaped(node: Node, solid: Solid, material: Material) -> Node:
    """`node` with this shape, whose position is added to its own."""
    position = transform.tidy_factors(transform.add(node.position, solid.position))
    primitive = "mesh" if solid.mesh else "cube"
    return replace(
        node, primitive=primitive, position=position, dimensions=solid.dimensions, mesh=solid.mesh, material=material
    )
