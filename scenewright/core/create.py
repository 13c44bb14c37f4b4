"""Bringing new nodes into a scene."""

from collections.abc import Sequence
from dataclasses import replace

from scenewright.core import limits, names
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.node import Node
from scenewright.core.pose import check_depth, check_in_range, posed
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import PROPORTIONS
from scenewright.geometry.profiles import lathe_mesh, prism_mesh
from scenewright.geometry.transform import ZERO, Vec3

Points = Sequence[Sequence[float]]

PRIMITIVES = (*PROPORTIONS, "group", "prism", "lathe")
"""What add_primitive offers."""


def primitive_kind(value: object) -> str:
    kind = value.strip().lower() if isinstance(value, str) else ""
    if kind == "box":
        return "cube"
    if kind not in (*PRIMITIVES, "model"):
        hint = did_you_mean(kind, PRIMITIVES)
        raise SceneError(f"primitive {shown(value)} is unknown.{hint} Choose from {', '.join(PRIMITIVES)}.")
    return kind


def primitive_dimensions(kind: str, size: float, dimensions: Vec3 | None, least: float = limits.MIN_SIZE) -> Vec3:
    if kind not in PROPORTIONS:
        return ZERO
    width, height, depth = dimensions or transform.times(PROPORTIONS[kind], (size, size, size))
    if dimensions and min(width, depth if kind == "plane" else min(height, depth)) < least:
        raise SceneError(f"dimensions must each be at least {limits.MIN_SIZE:g} m; only a plane has no height.")
    return (width, 0.0 if kind == "plane" else height, depth)


def primitive_shape(
    kind: str, size: float, dimensions: Vec3 | None, outline: Points | None, profile: Points | None
) -> tuple[Mesh | None, Vec3]:
    """The mesh, for a kind that carries its own, and the dimensions of a new primitive."""
    for owner, label, points in (("prism", "outline", outline), ("lathe", "profile", profile)):
        if (kind == owner) != (points is not None):
            raise SceneError(f"primitive={owner!r} and {label} go together. Send both or neither.")
    if outline is None and profile is None:
        return None, primitive_dimensions(kind, size, dimensions)
    try:
        mesh = prism_mesh(outline, size) if outline is not None else lathe_mesh(profile or ())
    except (ValueError, TypeError) as error:
        raise SceneError(f"{'outline' if kind == 'prism' else 'profile'}: {str(error).rstrip('.')}.") from None
    return mesh, primitive_dimensions("cube", size, dimensions or mesh.extent)


def add_node(store: Store, draft: Node) -> int:
    """Add one node whose pose is given in world space. It gets its id here, and a number if its name is taken."""
    if draft.part and draft.parent is None:
        raise SceneError("part needs a parent: the object that this is a part of.")
    node = replace(draft, id=store.new_ids(1)[0], name=store.claim_name(draft.name))
    if node.parent is not None:
        if node.part:
            store.check_unlocked([node.parent])
        node = posed(store, node, transform.compose(node.position, node.rotation, node.scale))
    store.put([node])
    check_depth(store, node.id)
    check_in_range(store, [node.id])
    return node.id


def graft(store: Store, nodes: Sequence[Node]) -> dict[int, int]:
    """Add a forest that was built apart from the scene, and return the id that each of its ids became.

    The nodes' names must be valid, but may repeat. Those that are free in the scene keep them.
    """
    new_id = dict(zip((node.id for node in nodes), store.new_ids(len(nodes)), strict=True))
    reserved = {node.name for node in nodes}
    used: set[str] = set()
    last_number: dict[str, int] = {}
    added = []
    for node in nodes:
        name = node.name
        while name in store.ids_by_name or name in used or (name != node.name and name in reserved):
            last_number[node.name] = last_number.get(node.name, 1) + 1
            name = names.numbered(node.name, last_number[node.name])
        used.add(name)
        parent = None if node.parent is None else new_id[node.parent]
        fits = new_id[node.id] == node.id and name == node.name and parent == node.parent
        added.append(node if fits else node.placed(new_id[node.id], name, parent, node.position, node.locked))
    store.put(added)
    for node in added:
        if node.parent is None and node.id in store.children:
            check_depth(store, node.id)
    check_in_range(store, new_id.values())
    return new_id
