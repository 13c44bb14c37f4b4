"""Moving, turning, sizing and reparenting, all stated in world space."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scenewright.core import limits, names
from scenewright.core.component import unbound
from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.primitives import STAYING_ROUND
from scenewright.geometry.transform import ONE, ZERO, Matrix, Vec3

_AXES = ("width", "height", "depth")


def posed(store: Store, node: Node, world: Matrix) -> Node:
    """`node` with the pose, relative to its parent, that puts it at `world`."""
    local = transform.multiply(transform.invert(store.world.parent_matrix(node.parent)), world)
    if transform.is_sheared(local):
        raise SceneError(
            f"That pose of {node.name!r} would need shear: it is turned against a parent that is scaled unevenly. "
            "Turn it in steps of 90°, or give the parent one scale for all axes and size it with dimensions.",
            "shear",
        )
    position, rotation, scale = transform.decompose(local, node.scale)
    return replace(node, position=position, rotation=rotation, scale=scale)


def moved_to(store: Store, node: Node, position: Vec3) -> Node:
    if node.parent is not None:
        position = transform.transform_point(transform.invert(store.world.parent_matrix(node.parent)), position)
    return replace(node, position=transform.tidy(position))


def moved_by(store: Store, node: Node, offset: Vec3) -> Node:
    return node.placed(node.id, node.name, node.parent, position_after(store, node, offset), node.locked)


def position_after(store: Store, node: Node, offset: Vec3) -> Vec3:
    """The node's position relative to its parent, once it has moved by a world offset."""
    if node.parent is not None:
        offset = transform.transform_vector(transform.invert(store.world.parent_matrix(node.parent)), offset)
    return transform.tidy(transform.add(node.position, offset))


def turned_to(store: Store, node: Node, rotation: Vec3) -> Node:
    if transform.axes(store.world.parent_matrix(node.parent)) == transform.axes(transform.IDENTITY):
        return replace(node, rotation=rotation)
    back = transform.invert(transform.rotation_matrix(store.world.rotation(node.id)))
    return _turned(store, node, transform.multiply(transform.rotation_matrix(rotation), back))


def _turned(store: Store, node: Node, turn: Matrix) -> Node:
    world = transform.multiply(transform.about(store.world.position(node.id), turn), store.world.matrix(node.id))
    return replace(posed(store, node, world), position=node.position)


def transform_nodes(
    store: Store,
    ids: Sequence[int],
    *,
    offset: Vec3 = ZERO,
    position: Vec3 | None = None,
    rotation: Vec3 | None = None,
    rotate: Vec3 | None = None,
    scale: Vec3 | None = None,
) -> None:
    """Set the absolute values, then add the relative ones. A node below another of `ids` only follows that one."""
    tops = store.outermost(ids)
    carried = [member for top in tops for member in store.subtree(top)]
    store.check_unlocked(carried)
    nodes = store.nodes
    if scale is not None:
        store.put([replace(nodes[top], scale=scale) for top in tops])
    if rotation is not None:
        store.put([turned_to(store, nodes[top], rotation) for top in tops])
    if rotate is not None:
        store.put([_turned(store, nodes[top], transform.rotation_matrix(rotate)) for top in tops])
    if position is not None:
        store.put([moved_to(store, nodes[top], position) for top in tops])
    if offset != ZERO:
        store.put([moved_by(store, nodes[top], offset) for top in tops])
    check_in_range(store, carried)


def resize(store: Store, node_id: int, dimensions: Vec3) -> None:
    """Stretch an object and its parts about its position. A flat direction stays flat."""
    node = store.nodes[node_id]
    if not node.has_shape and not store.shapes(node_id):
        raise SceneError(f"{node.name!r} has no shape or parts to give dimensions to. Use scale to resize a group.")
    current = store.world.dimensions(node_id)
    for axis, now, wanted in zip(_AXES, current, dimensions, strict=True):
        if now and wanted < limits.MIN_SIZE:
            raise SceneError(f"dimensions: the {axis} of {node.name!r} must be at least {limits.MIN_SIZE:g} m.")
    x, y, z = (wanted / now if now else 1.0 for now, wanted in zip(current, dimensions, strict=True))
    stretch = transform.compose(scale=(x, y, z))
    updated = [_grown(node, (x, y, z))]
    slanted = []
    for part in (store.nodes[part_id] for part_id in sorted(store.parts.get(node_id, ()))):
        local = transform.multiply(stretch, transform.compose(part.position, part.rotation, part.scale))
        if transform.is_sheared(local):
            slanted.append(part)
            continue
        position, turn, scale = transform.decompose(local, part.scale)
        if part.has_shape and part.id not in store.children and part.primitive not in STAYING_ROUND:
            grown = (scale[0] / part.scale[0], scale[1] / part.scale[1], scale[2] / part.scale[2])
            updated.append(replace(_grown(part, grown), position=position, rotation=turn))
        else:
            updated.append(replace(part, position=position, rotation=turn, scale=scale))
    if slanted:  # No pose of their own can shear these, but a scaled node above them does.
        name = store.free_name(names.usable_name(f"{node.name}_slanted", "slanted"))
        holder = Node(store.new_ids(1)[0], name, "model", parent=node_id, part=True, scale=(x, y, z))
        updated += [holder, *(replace(part, parent=holder.id) for part in slanted)]
    store.put(updated)
    if slanted:
        check_depth(store, node_id)


def _grown(node: Node, factors: Vec3) -> Node:
    dimensions = transform.tidy_factors(transform.times(node.dimensions, factors))
    return replace(node, dimensions=dimensions, mesh=node.mesh and node.mesh.with_flat_sides_scaled(factors))


def reparent(store: Store, ids: Sequence[int], parent: int | None) -> None:
    """Hang nodes below `parent`, or at the top, where they stay as they are in the world."""
    above = set() if parent is None else {parent, *store.ancestors(parent)}
    adopted = []
    for node in (store.nodes[top] for top in store.outermost(ids)):
        if parent is not None and node.id in above:
            relation = "itself" if parent == node.id else f"{store.nodes[parent].name!r}, which lies below it"
            raise SceneError(f"{node.name!r} cannot be a child of {relation}: that would make a cycle.", "cycle")
        if parent != node.parent:
            is_part = node.part and parent is not None
            child = replace(node, parent=parent, part=is_part, components=unbound(node.components))
            adopted.append(posed(store, child, store.world.matrix(node.id)))
    store.put(adopted)
    store.check_unlocked(node.id for node in adopted)  # A part must not join a locked object.
    check_in_range(store, (node.id for node in adopted))
    for node in adopted:
        check_depth(store, node.id)


def check_depth(store: Store, node_id: int) -> None:
    """Refuse a scene in which something at or below this node lies too deep."""
    depth = sum(1 for _ in store.ancestors(node_id))
    level = [node_id]
    while level:
        depth += 1
        level = [child for parent in level for child in store.children.get(parent, ())]
    if depth > limits.MAX_DEPTH:
        raise SceneError(f"That nests objects {depth} deep; the most is {limits.MAX_DEPTH}.", "limit_exceeded")


def check_in_range(store: Store, ids: Iterable[int]) -> None:
    """Refuse results beyond the limits: values that are each in range can still add or multiply to one that is not."""
    far = limits.MAX_COORDINATE
    for node_id in ids:
        node = store.nodes[node_id]
        if node.parent is None and node.scale == ONE:
            (x, y, z), size = node.position, node.dimensions
        else:
            matrix = store.world.matrix(node_id)
            (x, y, z), scale = transform.origin(matrix), transform.axis_lengths(matrix)
            size = transform.times(node.dimensions, scale)
            if not all(limits.MIN_SCALE <= abs(factor) <= limits.MAX_SCALE for factor in (*scale, *node.scale)):
                span = f"{limits.MIN_SCALE:g} to {limits.MAX_SCALE:g}"
                raise SceneError(f"The scale of {node.name!r} in the world would leave {span}.", "limit_exceeded")
        if not (-far <= x <= far and -far <= y <= far and -far <= z <= far):
            raise SceneError(
                f"The position of {node.name!r} would be over {far:g} m from the origin.", "limit_exceeded"
            )
        if not max(size) <= limits.MAX_SIZE:
            raise SceneError(f"The size of {node.name!r} would be over {limits.MAX_SIZE:g} m.", "limit_exceeded")
