"""The part of a scene that an export is asked for."""

from collections.abc import Sequence
from dataclasses import replace

from scenewright.core import names
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.formats.forest import unsheared
from scenewright.geometry import transform


def excerpt(store: Store, ids: Sequence[int]) -> Store:
    """A scene of these nodes and all below them, each where it stands in the world."""
    nodes = []
    spare_id = store.next_id
    for top in store.outermost(ids):
        node, *below = (store.nodes[member] for member in store.subtree(top))
        if node.parent is not None:
            matrix, parent = store.world.matrix(top), None
            if transform.is_sheared(matrix):
                outer, pose, _ = unsheared(matrix)
                name = store.free_name(names.usable_name(f"{node.name}_shear", "shear"))
                nodes.append(Node(spare_id, name, "group", **outer._asdict()))
                parent, spare_id = spare_id, spare_id + 1
            else:
                pose = transform.decompose(matrix, node.scale)
            node = replace(node, parent=parent, part=False, visible=store.is_visible(top), **pose._asdict())
        nodes += [node, *below]
    return Store(nodes, store.definitions.values())
