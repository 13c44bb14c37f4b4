"""The nodes of a scene with their indexes by name and by parent, and the ways to walk them."""

from collections.abc import Iterable, Iterator

from scenewright.core import names
from scenewright.core.change import NodeChange
from scenewright.core.node import KEEP_CLEAR, Node


class Tree:
    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.ids_by_name: dict[str, int] = {}
        self.children: dict[int, set[int]] = {}
        """Only nodes that have children appear, parts included."""
        self.parts: dict[int, set[int]] = {}
        """The children that are parts."""
        # Below this number every name with that stem is taken, so the n-th "cube" does not count up from 2.
        self._first_free: dict[str, int] = {}

    def _index(self, change: NodeChange) -> None:
        # Two passes, or two nodes that swap names would lose one.
        for before, after in change.values():
            if before is not None:
                self._unlink(before, after)
        nodes, ids_by_name = self.nodes, self.ids_by_name
        for node_id, (_, after) in change.items():
            if after is None:
                del nodes[node_id]
                continue
            nodes[node_id] = after
            ids_by_name[after.name] = node_id
            if after.parent is not None:
                self.children.setdefault(after.parent, set()).add(node_id)
                if after.part:
                    self.parts.setdefault(after.parent, set()).add(node_id)

    def _unlink(self, before: Node, after: Node | None) -> None:
        if after is None or after.name != before.name:
            del self.ids_by_name[before.name]
            stem, digits = names.split_number(before.name)
            if digits and 2 <= int(digits) < self._first_free.get(stem, 0):
                self._first_free[stem] = int(digits)
        if before.parent is not None:
            for index in (self.children, self.parts) if before.part else (self.children,):
                index[before.parent].remove(before.id)
                if not index[before.parent]:
                    del index[before.parent]

    def free_name(self, wanted: str) -> str:
        """`wanted`, or if that is taken the first free of `wanted_2`, `wanted_3` and so on."""
        return names.numbered(wanted, self.first_free_number(wanted)) if wanted in self.ids_by_name else wanted

    def first_free_number(self, stem: str) -> int:
        number = self._first_free.get(stem, 2)
        while (name := names.numbered(stem, number)) in self.ids_by_name:
            number += 1
        if number > 2 and name.startswith(f"{stem}_"):  # Otherwise a freed name could not be traced to its stem.
            self._first_free[stem] = number
        return number

    def ancestors(self, node_id: int) -> Iterator[int]:
        """From the parent upward."""
        parent = self.nodes[node_id].parent
        while parent is not None:
            yield parent
            parent = self.nodes[parent].parent

    def subtree(self, node_id: int) -> list[int]:
        """The node and all below it. Parents come before their children, and siblings in order of id."""
        return self._walk(node_id, self.children)

    def with_parts(self, node_id: int) -> list[int]:
        """The node, its parts and their parts, parents first."""
        return self._walk(node_id, self.parts)

    @staticmethod
    def _walk(node_id: int, below: dict[int, set[int]]) -> list[int]:
        found = [node_id]
        for current in found:
            if current in below:
                found.extend(sorted(below[current]))
        return found

    def shapes(self, node_id: int) -> list[int]:
        """The nodes whose shapes make up this object."""
        return [member for member in self.with_parts(node_id) if self.nodes[member].has_shape]

    def owner(self, node_id: int) -> int:
        """The object that a part belongs to. An object owns itself."""
        node = self.nodes[node_id]
        while node.part and node.parent is not None:
            node = self.nodes[node.parent]
        return node.id

    def outermost(self, ids: Iterable[int]) -> list[int]:
        """`ids` without those that lie below another of them."""
        given = list(ids)
        parents = {node_id for node_id in given if node_id in self.children}
        if not parents:
            return given
        return [node_id for node_id in given if parents.isdisjoint(self.ancestors(node_id))]

    def undrawn(self) -> set[int]:
        """Hidden nodes with all below them, and keep_clear volumes with their parts."""
        found: set[int] = set()
        for node in self.nodes.values():
            if not node.visible and node.id not in found:
                found.update(self.subtree(node.id))
        clear = (node for node in self.nodes.values() if KEEP_CLEAR in node.tags)
        volumes = [node.id for node in clear if not any(one.always_drawn for one in node.components)]
        return found.union(*map(self.with_parts, volumes))

    def is_visible(self, node_id: int) -> bool:
        """Hiding a node hides all below it."""
        return self.nodes[node_id].visible and all(self.nodes[above].visible for above in self.ancestors(node_id))
