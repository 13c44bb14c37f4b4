"""Laying parts out for a printer: each on its best side, on the bed, and apart from the others."""

from scenewright import progress
from scenewright.core import pose
from scenewright.core.errors import listed
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import extent
from scenewright.spatial import bodies
from scenewright.spatial.packing import in_rows
from scenewright.spatial.printing import best_turn, check_print, short_verdict

_GAP = 0.005
_MOST_CHECKED = 8


def printed_with(store: Store, shape: int) -> int:
    """The object that a slicer gets this shape as a piece of: the topmost above it that is not a mere group."""
    return next(one for one in reversed([shape, *store.ancestors(shape)]) if store.nodes[one].primitive != "group")


def lay_flat(store: Store) -> str:
    """Moves each object with what hangs on it, and each member of a group. Says so, and how they will print."""
    undrawn = store.undrawn()
    shapes = (node.id for node in store.nodes.values() if node.has_shape and node.id not in undrawn)
    parts = sorted({printed_with(store, shape) for shape in shapes})
    turned = []
    for part in progress.each(parts, "Laying parts flat", 0, 0.5):
        if turn := best_turn(store, part):
            matrix = transform.multiply(transform.rotation_matrix(turn), store.world.matrix(part))
            store.put([pose.posed(store, store.nodes[part], matrix)])
            turned.append(store.nodes[part].name)
    drawn = (
        [one for one in store.subtree(part) if store.nodes[one].has_shape and one not in undrawn] for part in parts
    )
    boxes = [bodies.assemble(store, shapes).bounds for shapes in drawn]
    corners = in_rows([(extent(box)[0] + _GAP, extent(box)[2] + _GAP) for box in boxes])
    moves = ((x - box[0], -box[1], -z - box[5]) for box, (x, z) in zip(boxes, corners, strict=True))
    store.put([pose.moved_by(store, store.nodes[part], move) for part, move in zip(parts, moves, strict=True)])
    how = f", {listed(turned)} turned to need less support" if turned else ""
    checked = progress.each(parts[:_MOST_CHECKED], "Checking the parts", 0.5)
    verdicts = [f"{store.nodes[part].name!r} {short_verdict(check_print(store, part))}" for part in checked]
    rest = [f"The other {len(parts) - _MOST_CHECKED:,} were not checked."] if len(parts) > _MOST_CHECKED else []
    return " ".join([f"In the file, the parts lie apart on the bed{how}. The scene is unchanged.", *verdicts, *rest])
