"""One edit under way, and its result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scenewright.core.change import of_nodes
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.graph.results import SceneObject, Selection
from scenewright.kinds.maker import Maker
from scenewright.storage.ledger import Transaction


@dataclass
class Edit:
    """Asking for a result finishes it first, so that the result shows what kinds did in answer to the edit."""

    store: Store
    transaction: Transaction
    maker: Maker
    _finished: bool = False

    def finish(self) -> None:
        if not self._finished and self.transaction.change:
            self._finished = True
            self.maker.follow(dict(of_nodes(self.transaction.change)))

    def object(self, node_id: int) -> SceneObject:
        self.finish()
        if node_id not in self.store.nodes:
            raise SceneError(" ".join(["Nothing would be left of it.", *self.maker.notes]), "empty_result")
        found = SceneObject.of(self.store, node_id)
        return replace(found, notes=notes) if (notes := self.maker.notes) else found

    def selection(self, ids: Sequence[int]) -> Selection:
        self.finish()
        return replace(Selection.of(self.store, [i for i in ids if i in self.store.nodes]), notes=self.maker.notes)
