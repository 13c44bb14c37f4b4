"""Making one solid out of several."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from manifold3d import Manifold

from scenewright import progress
from scenewright.core import names, pose, update
from scenewright.core.create import add_node
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.node import Node
from scenewright.core.record import main_material
from scenewright.core.store import Store
from scenewright.geometry import solids, transform
from scenewright.geometry.booleans import Boolean, OpenPiece
from scenewright.geometry.bounds import centre
from scenewright.geometry.convex import scaled
from scenewright.geometry.missing import MissingMesh
from scenewright.geometry.transform import Matrix
from scenewright.spatial import bodies

MOST_TRIANGLES = 3_000_000

_EMPTY_BECAUSE = {
    "union": "they have no volume",
    "subtract": "the others cover all of the first",
    "intersect": "they have no volume in common",
}


def combine(
    store: Store, operation: str, ids: Sequence[int], name: str | None, keep: bool, warn: Callable[[str], object]
) -> int:
    """Add the result as a mesh, and unless `keep` remove the operands.

    It takes the first one's axes, material, parent, tags and properties, and if that goes, by default its name.
    """
    if not isinstance(operation, str) or operation not in solids.OPERATIONS:
        hint = did_you_mean(str(operation), solids.OPERATIONS)
        raise SceneError(f"operation {shown(operation)} is unknown.{hint} Choose from {', '.join(solids.OPERATIONS)}.")
    ids = list(dict.fromkeys(ids))
    if len(ids) < 2 and not (ids and operation == "union" and len(bodies.shapes_meant(store, ids[0])) > 1):
        raise SceneError("names must match at least two objects, such as ['plate', 'hole_*'].")
    first = store.nodes[ids[0]]
    wanted = names.new_name(name) if name is not None else f"{first.name}_{operation}" if keep else first.name
    frame = store.world.frame(first.id)
    shapes = _shapes(store, ids)
    with progress.stage(0, 0.7):
        result = _solid(store, operation, shapes, transform.invert(frame), warn)
    with progress.stage(0.7, 0.9):
        mesh = solids.to_mesh(result)
    if mesh is None:
        raise SceneError(
            f"The result would be empty: {_EMPTY_BECAUSE[operation]}. Check their positions with measure_scene.",
            "empty_result",
        )
    progress.report(0.9, "Making the mesh")
    if warning := solids.slicer_warning(result):
        warn(warning)
    middle = centre(mesh.bounds)
    mesh = mesh.transformed(transform.compose(scaled(middle, -1)))
    draft = Node(
        0,
        wanted,
        "mesh",
        position=transform.tidy(transform.transform_point(frame, middle)),
        rotation=store.world.rotation(first.id),
        dimensions=mesh.extent,
        mesh=mesh,
        material=replace(main_material(store, shapes[0][0] if first.id not in store.parts else first.id), textures=()),
        tags=first.tags,
        properties=first.properties,
    )
    with store.recording():
        used = set() if keep else _used_up(store, ids, shapes)
        parent = next((above for above in store.ancestors(first.id) if above not in used), None)
        orphans = sorted({child for one in used for child in store.children.get(one, ())} - used)
        pose.reparent(store, orphans, None)
        update.delete(store, sorted(used))
        node_id = add_node(store, replace(draft, parent=parent, part=first.part and parent == first.parent))
        above = set(store.ancestors(node_id))
        pose.reparent(store, [orphan for orphan in orphans if orphan not in above], node_id)
    return node_id


def _shapes(store: Store, ids: Sequence[int]) -> list[list[int]]:
    """Each operand's shapes. One that lies within another operand counts only for itself."""
    meant = [bodies.shapes_meant(store, node_id) for node_id in ids]
    owner = {shape: place for place in sorted(range(len(ids)), key=lambda p: -len(meant[p])) for shape in meant[place]}
    shapes = [[shape for shape in own if owner[shape] == place] for place, own in enumerate(meant)]
    if bare := [repr(store.nodes[node_id].name) for node_id, own in zip(ids, shapes, strict=True) if not own]:
        raise SceneError(f"{listed(bare)} has no shape of its own to combine. Leave it out of names.")
    if lost := [repr(store.nodes[shape].name) for shape in owner if isinstance(store.nodes[shape].mesh, MissingMesh)]:
        message = f"The mesh file of {listed(lost)} is missing or damaged. Put it back in the scene's .assets folder."
        raise SceneError(message, "missing_asset")
    return shapes


def _solid(
    store: Store, operation: str, shapes: Sequence[Sequence[int]], inward: Matrix, warn: Callable[[str], object]
) -> Manifold:
    pieces = {shape: bodies.piece_of(store, shape).transformed(inward) for own in shapes for shape in own}
    boolean = Boolean(operation, [[pieces[shape] for shape in own] for own in shapes])
    if boolean.triangles > MOST_TRIANGLES:
        raise SceneError(
            f"These have {boolean.triangles:,} triangles; one call combines {MOST_TRIANGLES:,}. Combine fewer.",
            "limit_exceeded",
        )
    if boolean.segments < solids.FINE_SEGMENTS:
        warn(
            f"There are so many round shapes that each got {boolean.segments} sides, not {solids.FINE_SEGMENTS}. "
            "For smoother ones, combine fewer in a call."
        )
    try:
        return boolean.solid()
    except OpenPiece:
        shape = next(shape for shape, piece in pieces.items() if solids.to_solid(piece, boolean.segments) is None)
        raise SceneError(
            f"{store.nodes[shape].name!r} is an open mesh: it is not watertight, so it has no inside. "
            "Combine closed solids, such as cubes, cylinders, prisms or a repaired file.",
            "not_watertight",
        ) from None


def _used_up(store: Store, ids: Sequence[int], shapes: Sequence[Sequence[int]]) -> set[int]:
    """The operands and what went into the result. Their other children live on."""
    tops = (*ids, *(shape for own in shapes for shape in own))
    return {member for top in tops for member in store.with_parts(top)}
