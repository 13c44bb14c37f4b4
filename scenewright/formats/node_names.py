"""What nodes are called in a file that is exported with `labels`."""

import re

from scenewright.components import Label
from scenewright.core.node import Node
from scenewright.core.store import Store

# The endings that Godot acts on only where the node itself holds a mesh.
_MESH_HINT = re.compile(r"[-$_](col|convcol|colonly|convcolonly|occ|occonly|navmesh|rigid)\Z", re.IGNORECASE)


def labelled_name(store: Store, node: Node) -> str:
    """Its label, or else its name. A hint such as `-col` on an object without a mesh goes to the meshes below it."""
    if label := node.get(Label):
        return label.text
    above = (store.nodes[one] for one in store.ancestors(node.id)) if node.has_shape else ()
    owner = next((one for one in above if one.get(Label)), None)
    label = None if owner is None or owner.has_shape else owner.get(Label)
    return node.name + hint[0] if label and (hint := _MESH_HINT.search(label.text)) else node.name


def flat_name(store: Store, node: Node) -> str:
    """For a format without hierarchy, where a part must stand for the object that has the label."""
    owner = store.nodes[store.owner(node.id)]
    label = node.get(Label) or owner.get(Label)
    return label.text if label else labelled_name(store, node)
