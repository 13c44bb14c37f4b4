"""A change maps each id to (before, after), with None for absent. Every way of going back or catching up is one."""

from collections.abc import Mapping

from scenewright.core.node import Node

Change = dict[int, tuple[Node | None, Node | None]]


def invert(change: Change) -> Change:
    return {node_id: (after, before) for node_id, (before, after) in change.items()}


def merge(earlier: Change, later: Change) -> None:
    """Extend `earlier` in place by `later`. A node that ends as it began drops out."""
    if not earlier:
        earlier.update(later)
        return
    for node_id, step in later.items():
        if node_id not in earlier:
            earlier[node_id] = step
        elif (before := earlier[node_id][0]) == step[1]:
            del earlier[node_id]
        else:
            earlier[node_id] = (before, step[1])


def difference(before: Mapping[int, Node], after: Mapping[int, Node]) -> Change:
    """The change that turns one whole scene into another."""
    change: Change = {node_id: (node, None) for node_id, node in before.items() if node_id not in after}
    for node_id, node in after.items():
        old = before.get(node_id)
        if old is not node and old != node:
            change[node_id] = (old, node)
    return change
