"""Where new objects wait when their rows give them no place."""

from collections.abc import Sequence

from scenewright.components import Access, Recipe
from scenewright.core import pose
from scenewright.core.store import Store
from scenewright.formats.tables.matching import Match
from scenewright.geometry.bounds import extent
from scenewright.kinds.maker import Maker
from scenewright.spatial.packing import in_rows

_PLACING = frozenset({"x", "z", "on", "parent"})


def set_out(maker: Maker, matches: Sequence[Match]) -> list[str]:
    """In rows in front of the rest of the scene, or about the origin of an empty one. Returns their names."""
    store = maker.store
    unplaced = (match.id or 0 for match in matches if match.is_new and _PLACING.isdisjoint(match.row.fields))
    boxes = {one: box for one in unplaced if _stands_alone(store, one) and (box := store.world.bounds(one))}
    others = (node.id for node in store.nodes.values() if node.parent is None and node.id not in boxes)
    if not boxes or (len(boxes) == 1 and not store.nodes[min(boxes)].get(Recipe)):
        return []
    rest = store.world.bounds_of(others)
    if rest is None and len(boxes) == 1:
        return []
    gap = max(_clearance(maker, one) or min(max(extent(box)) / 4, 1.0) for one, box in boxes.items())
    sizes = [(extent(box)[0] + gap, extent(box)[2] + gap) for box in boxes.values()]
    corners = in_rows(sizes)
    width, depth = (
        max(at[axis] + size[axis] for at, size in zip(corners, sizes, strict=True)) - gap for axis in (0, 1)
    )
    left, back = (rest[0], rest[5] + 2 * gap) if rest else (-width / 2, -depth / 2)
    moves = ((left + x - box[0], 0.0, back + z - box[2]) for box, (x, z) in zip(boxes.values(), corners, strict=True))
    store.put([pose.moved_by(store, store.nodes[one], move) for one, move in zip(boxes, moves, strict=True)])
    pose.check_in_range(store, boxes)
    return [store.nodes[one].name for one in boxes]


def _stands_alone(store: Store, node_id: int) -> bool:
    """Not so the parent of other rows, which have places of their own, nor a kind whose path or outline places it."""
    node = store.nodes[node_id]
    if recipe := node.get(Recipe):
        return {"path", "outline"}.isdisjoint(recipe.own) and "terrain" not in node.tags
    return (
        node.parent is None
        and node.primitive != "group"
        and (node.primitive == "model" or node_id not in store.children)
    )


def _clearance(maker: Maker, node_id: int) -> float:
    kind, stated = maker.kind_of(node_id), maker.store.nodes[node_id].get(Access)
    sides = {**(kind.access if kind else {}), **(stated.sides if stated else {})}
    return max(sides.values(), default=0.0) and max(*sides.values(), 0.8)  # Wide enough to walk between them.
