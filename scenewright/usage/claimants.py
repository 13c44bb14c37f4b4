"""The objects that need free floor, so that neither an edit nor a check has to look through all the others."""

from scenewright.components import Access
from scenewright.core.change import NodeChange
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.boxes import grown
from scenewright.spatial import bodies
from scenewright.spatial.index import BodyIndex, body_index
from scenewright.usage.needs import Catalog

_MOST_FOLLOWED = 2_000


class _Claimants:
    def __init__(self, store: Store) -> None:
        self.ids = {node.id for node in store.nodes.values() if _may_claim(node)}
        self.fresh = set(self.ids)
        self.reach = 0.0
        self.alone: set[int] = set()
        """Those that had nothing in the floor that they need, before the nodes in `moved` moved."""
        self.moved: set[int] = set()
        store.watchers.append(self._notice)

    def _notice(self, change: NodeChange, moved: set[int]) -> None:
        if self.alone:
            self.moved.update(moved, change)
            if len(self.moved) > _MOST_FOLLOWED:
                self.alone, self.moved = set(), set()
        for node_id, (_, after) in change.items():
            if after is not None and _may_claim(after):
                self.ids.add(node_id)
                self.fresh.add(node_id)
            elif self.ids:
                self.ids.discard(node_id)


def _may_claim(node: Node) -> bool:
    return not node.part and bool(node.components or (node.tags and node.primitive == "model"))


def deepest_need(store: Store, catalog: Catalog) -> float:
    """No object of the scene needs free floor farther out than this. Zero if none needs any."""
    claimants = store.derived(_Claimants)
    for node_id in claimants.fresh & claimants.ids:
        claimants.reach = max(claimants.reach, *catalog.sides_of(store.nodes[node_id]).values(), 0.0)
    claimants.fresh = set()
    return 1.42 * claimants.reach  # At the corner of something that is turned.


def crowded_claimants(store: Store, catalog: Catalog) -> set[int]:
    """Those that may have something in the floor that they need."""
    claimants, index, reach = store.derived(_Claimants), body_index(store), deepest_need(store, catalog)
    for body in {bodies.body_of(store, one) for one in claimants.moved if one in store.nodes} & index.boxes.keys():
        claimants.alone.difference_update(other for other, _ in index.meeting(grown(index.boxes[body], reach)))
    claimants.moved = set()
    unknown = claimants.ids - claimants.alone
    crowded = {body for body in unknown if _has_neighbours(index, catalog, body)}
    claimants.alone |= unknown - crowded
    return crowded


def _has_neighbours(index: BodyIndex, catalog: Catalog, body: int) -> bool:
    """By bounds alone, whether anything is at a side that it needs. This settles most of a warehouse."""
    box, node = index.boxes.get(body), index.store.nodes[body]
    if box is None or not catalog.sides_of(node):
        return False
    a, _, c, _, _, _, _, _, g, _, i, _ = index.store.world.frame(body)
    if node.get(Access) or min(abs(a), abs(g)) > 1e-9:
        return True
    outward = {"front": (c, i), "back": (-c, -i), "right": (a, g), "left": (-a, -g)}
    for side, depth in catalog.sides_of(node).items():
        x, z = outward[side]
        axis, is_positive = (0, x > 0) if abs(x) > abs(z) else (2, z > 0)
        strip = list(grown(box, -0.002))
        strip[axis::3] = (
            (box[axis + 3] + 0.002, box[axis + 3] + depth) if is_positive else (box[axis] - depth, box[axis] - 0.002)
        )
        if any(index.meeting((strip[0], strip[1], strip[2], strip[3], strip[4], strip[5]))):
            return True
    return False
