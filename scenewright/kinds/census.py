"""Which objects there are of each kind."""

from scenewright.components import Recipe
from scenewright.core.change import NodeChange
from scenewright.core.store import Store


def objects_by_kind(store: Store) -> dict[str, set[int]]:
    """Kept current at a cost that follows each edit. Only kinds that have objects appear."""
    return store.derived(_Census).ids


class _Census:
    def __init__(self, store: Store) -> None:
        self.ids: dict[str, set[int]] = {}
        self._notice({node.id: (None, node) for node in store.nodes.values() if node.components}, set())
        store.watchers.append(self._notice)

    def _notice(self, change: NodeChange, moved: set[int]) -> None:
        for node_id, (before, after) in change.items():
            if before and before.components and (recipe := before.get(Recipe)):
                self.ids[recipe.kind].remove(node_id)
                if not self.ids[recipe.kind]:
                    del self.ids[recipe.kind]
            if after and after.components and (recipe := after.get(Recipe)):
                self.ids.setdefault(recipe.kind, set()).add(node_id)
