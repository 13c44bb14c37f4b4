"""Rows that say where an object's underside is, or leave it to the ground, instead of giving its middle."""

from scenewright.components import Recipe
from scenewright.core import pose
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.formats.tables.table import Row

_SAME_WITHIN = 6e-7
_CHANGES_HEIGHT = frozenset({"height", "size", "dimensions", "primitive", "rotation", "outline", "profile"})


def wanted_underside(store: Store, node_id: int | None, row: Row, up: str) -> float | None:
    """Asked before the row is applied; `node_id` is None for a new object. None leaves the height to the position."""
    fields = row.fields
    if "on" in fields or "y" in fields:
        return None
    if "elevation" in fields:
        return float(fields["elevation"])
    if up != "z":
        return None
    if node_id is None:
        return 0.0
    if store.nodes[node_id].get(Recipe):  # It stands on its position.
        return None
    box = None if _CHANGES_HEIGHT.isdisjoint(fields) else store.world.bounds(node_id)
    return box[1] if box else None


def stood(store: Store, node: Node, underside: float) -> Node:
    box = store.world.bounds(node.id)
    rise = underside - (box[1] if box else store.world.position(node.id)[1])
    return node if abs(rise) < _SAME_WITHIN else pose.moved_by(store, node, (0.0, rise, 0.0))


def is_half_buried(row: Row) -> bool:
    """Whether a new object, whose position is its middle, is put on a plan at height 0."""
    fields = row.fields
    is_placed = "x" in fields and ("z" in fields or not fields.keys().isdisjoint({"height", "dimensions"}))
    is_solid = fields.get("primitive") not in ("group", "plane") and "box_offset" not in fields
    if "y" in fields:
        return is_placed and is_solid and fields["y"] == 0 and "primitive" not in fields and "height" in fields
    return is_placed and is_solid and fields.keys().isdisjoint({"on", "elevation", "parent"})
