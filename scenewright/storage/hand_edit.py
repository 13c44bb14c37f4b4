"""What an edit of the snapshot, by hand or by git, means for the scene."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scenewright.core import names
from scenewright.core.change import Change, Stored, difference
from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.formats.scene_json import check_forest


def reconcile(current: Mapping[int, Stored], unwritten: Change, in_file: Sequence[Stored]) -> Change:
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
            check_forest(one for one in merged.values() if isinstance(one, Node))
        except SceneError:
            merged = edited
    return difference(current, merged)


def _settle_clashes(merged: dict[int, Stored], kept: list[int]) -> None:
    """Of the nodes kept from the log, drop those whose parent the editor deleted, and number names that it took."""

    def is_orphan(stored: Stored | None) -> bool:
        return isinstance(stored, Node) and stored.parent is not None and stored.parent not in merged

    while orphans := [stored_id for stored_id in kept if is_orphan(merged.get(stored_id))]:
        for node_id in orphans:
            del merged[node_id]
    uses = Counter((type(one), one.name) for one in merged.values())
    for node in [merged[node_id] for node_id in kept if node_id in merged]:
        if uses[type(node), node.name] > 1:
            candidates = (names.numbered(node.name, number) for number in itertools.count(2))
            name = next(free for free in candidates if (type(node), free) not in uses)
            uses[type(node), name] += 1
            merged[node.id] = replace(node, name=name)
