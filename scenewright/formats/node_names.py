"""What nodes are called in a file that is exported with `labels`."""

import re
from collections import Counter
from collections.abc import Iterable

from scenewright.components import Label, Made
from scenewright.core.errors import counted
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.spatial import bodies

# The endings that Godot acts on only where the node itself holds a mesh.
_MESH_HINT = re.compile(r"[-$_](col|convcol|colonly|convcolonly|occ|occonly|navmesh|rigid)\Z", re.IGNORECASE)
_DOOR_LEAF = re.compile(r"leaf|handle|panel|glass")


def labelled_name(store: Store, node: Node) -> str:
    """Its label, or else its name. A hint such as `-col` on an object goes to the meshes that it is made of."""
    if label := node.get(Label):
        return label.text
    return node.name + _inherited_hint(store, node) if node.has_shape else node.name


def _inherited_hint(store: Store, node: Node) -> str:
    """From the nearest label that has one. A mesh passes it to its parts, but not to other objects that it carries."""
    owner = store.owner(node.id)
    for above in map(store.nodes.__getitem__, store.ancestors(node.id)):
        if hint := _own_hint(above):
            reaches = not above.has_shape or store.owner(above.id) == owner
            return hint if reaches and not _is_walked_through(store, node) else ""
    return ""


def _own_hint(node: Node) -> str:
    label = node.get(Label) if node.components else None
    return hint[0] if label and (hint := _MESH_HINT.search(label.text)) else ""


def _is_walked_through(store: Store, node: Node) -> bool:
    """A fixed collider on a door's leaf would lock the house, and one on a tree's crown would catch the player."""
    if not bodies.is_solid(store.nodes[bodies.body_of(store, node.id)]):
        return True
    made, tags = node.get(Made), store.nodes[store.owner(node.id)].tags
    if made is None:
        return False
    return bool(_DOOR_LEAF.match(made.part)) if bodies.DOOR in tags else "tree" in tags and made.part == "crown"


def hints_told(store: Store, drawn: Iterable[Node], labels: bool) -> str:
    """A sentence on what the engine will find, so that nobody has to open the file to see."""
    if not any(_own_hint(node) for node in store.nodes.values() if node.components):
        return ""
    if not labels:
        return "Some labels end in an engine's suffix, such as -col. Send labels=true to write them as node names."
    hints = Counter(_own_hint(node) if node.get(Label) else _inherited_hint(store, node) for node in drawn)
    told = ", ".join(f"{hint} is on {counted(count, 'mesh node')}" for hint, count in hints.items() if hint)
    return f"{told or 'No mesh has a suffix'}; a suffix reaches an object's parts, but not door leaves or tree crowns."


def flat_name(store: Store, node: Node) -> str:
    """For a format without hierarchy, where a part must stand for the object that has the label."""
    owner = store.nodes[store.owner(node.id)]
    label = node.get(Label) or owner.get(Label)
    return label.text if label else labelled_name(store, node)
