"""What an edit of the snapshot, by hand or by git, means for the scene."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scenewright.core import names
from scenewright.core.change import Change, difference
from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.formats.scene_json import check_forest


def reconcile(current: Mapping[int, Node], unwritten: Change, in_file: Sequence[Node]) -> Change:
    """The change that takes in the file.

    `unwritten` is what was committed after the file was last written, which its editor cannot have seen. That is kept,
    except for nodes that the editor changed too. If the two cannot be one scene, the file wins.
    """
    edited = {node.id: node for node in in_file}
    merged = dict(edited)
    for node_id, (as_written, latest) in unwritten.items():
        if edited.get(node_id) == as_written:
            if latest is None:
                del merged[node_id]
            else:
                merged[node_id] = latest
    if unwritten:
        _settle_clashes(merged, [node_id for node_id in unwritten if merged.get(node_id) is not edited.get(node_id)])
        try:
            check_forest(merged.values())
        except SceneError:
            merged = edited
    return difference(current, merged)


def _settle_clashes(merged: dict[int, Node], kept: list[int]) -> None:
    """Of the nodes kept from the log, drop those whose parent the editor deleted, and number names that it took."""
    while orphans := [i for i in kept if i in merged and (parent := merged[i].parent) and parent not in merged]:
        for node_id in orphans:
            del merged[node_id]
    uses = Counter(node.name for node in merged.values())
    for node in [merged[node_id] for node_id in kept if node_id in merged]:
        if uses[node.name] > 1:
            name = next(free for n in itertools.count(2) if (free := names.numbered(node.name, n)) not in uses)
            uses[name] += 1
            merged[node.id] = replace(node, name=name)
