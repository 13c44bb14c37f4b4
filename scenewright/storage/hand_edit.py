"""What an edit of the snapshot, by hand or by git, means for the scene."""

from collections.abc import Mapping, Sequence

from scenewright.core.change import Change, difference
from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.formats.scene_json import check_forest


def reconcile(current: Mapping[int, Node], unwritten: Change, in_file: Sequence[Node]) -> Change:
    """The change that takes in the file.

    `unwritten` is what was committed after the file was last written, which its editor cannot have seen. That is kept,
    except for nodes that the editor changed too, and except where the two together would not be a valid scene.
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
        try:
            check_forest(merged.values())
        except SceneError:
            merged = edited
    return difference(current, merged)
