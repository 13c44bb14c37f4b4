"""Closed meshes as solids, on manifold3d."""

import contextvars
import threading
from collections.abc import Sequence

import numpy as np
from manifold3d import ExecutionContext, Manifold, ManifoldError, Mesh64, OpType

from scenewright import progress
from scenewright.geometry import transform, triangles
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece

FINE_SEGMENTS = 128
"""Steps around a round solid: a circle's area is then within 0.05 % of the true one."""

OPERATIONS = {"union": OpType.Add, "subtract": OpType.Subtract, "intersect": OpType.Intersect}

_SHARP_DEGREES = 25.0
# Faces meant to be flush must be so exactly, or a cut leaves a skin of no thickness.
_SNAP_DECIMALS = 10
# Simplifying cannot be cancelled and holds up every other thread, for about a second at this size.
_MOST_TRIANGLES_SIMPLIFIED = 800_000


def to_solid(piece: Piece, segments: int = FINE_SEGMENTS) -> Manifold | None:
    """The piece as a solid, or None if its surface does not close."""
    if not _surface(piece, segments).is_watertight:
        return None
    vertices, faces = _placed(piece, segments)
    try:
        solid = of_triangles(vertices, faces)
        if solid.volume() < 0:  # Inside out, which manifold3d accepts.
            solid = of_triangles(vertices, faces[:, ::-1])
    except ManifoldError:
        return None
    if solid.is_empty():
        return None
    # A model is often several closed shells pushed into each other.
    return solid if piece.mesh is None else combined("union", solid.decompose())


def side_by_side(pieces: Sequence[Piece], segments: int) -> Manifold:
    """Closed primitives that do not touch, as one solid. They need no boolean, which is several times faster."""
    placed = [_placed(piece, segments) for piece in progress.each(pieces, "Making solids")]
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in placed[:-1])])
    faces = np.vstack([faces + start for (_, faces), start in zip(placed, starts, strict=True)])
    return of_triangles(np.vstack([vertices for vertices, _ in placed]), faces)


def subdivided(solid: Manifold, edge_length: float) -> Manifold:
    """The same shape in smaller triangles."""
    mesh = solid.refine_to_length(edge_length).to_mesh64()
    return of_triangles(np.asarray(mesh.vert_properties), np.asarray(mesh.tri_verts))


def _surface(piece: Piece, segments: int) -> Mesh:
    """A large mesh is imported unchecked, so its inward faces are found here."""
    return piece.mesh.outward if piece.mesh else piece.shape(segments).welded


def _placed(piece: Piece, segments: int) -> tuple[np.ndarray, np.ndarray]:
    mesh, matrix = _surface(piece, segments), transform.to_array(piece.matrix)
    faces = mesh.faces if transform.determinant(piece.matrix) > 0 else mesh.faces[:, ::-1]
    return mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3], faces


def of_triangles(vertices: np.ndarray, faces: np.ndarray) -> Manifold:
    snapped = np.ascontiguousarray(vertices.round(_SNAP_DECIMALS))
    return Manifold(Mesh64(snapped, np.array(faces, dtype=np.uint64, order="C")))


def combined(operation: str, solids: Sequence[Manifold]) -> Manifold:
    """Worked out at once, in the one way that lets other threads run and that can be cancelled."""
    if len(solids) == 1:
        return solids[0]
    context, finished = ExecutionContext(), threading.Event()

    def follow() -> None:
        try:
            while not finished.wait(progress.POLL_SECONDS):
                progress.report(context.progress(), "Combining")
        except progress.Cancelled:
            context.cancel()

    result = Manifold.batch_boolean(list(solids), OPERATIONS[operation]).with_context(context)
    follower = threading.Thread(target=contextvars.copy_context().run, args=(follow,), daemon=True)
    follower.start()
    try:
        result.status()
    finally:
        finished.set()
        follower.join()
    progress.stop_if_cancelled()
    return result


def to_mesh(solid: Manifold) -> Mesh | None:
    """A mesh whose curves shade smooth and whose edges stay sharp, or None if the solid has no substance."""
    progress.report(0, "Making the mesh")
    solid = solid.as_original()
    if solid.num_tri() <= _MOST_TRIANGLES_SIMPLIFIED:
        solid = solid.simplify(10.0 ** (1 - _SNAP_DECIMALS))
    progress.report(0.7, "Making the mesh")
    if solid.is_empty() or solid.volume() <= solid.surface_area() * 10.0**-_SNAP_DECIMALS:
        return None
    result = solid.calculate_normals(_SHARP_DEGREES).to_mesh64()
    columns = np.asarray(result.vert_properties)
    return Mesh(columns[:, :3], result.tri_verts, columns[:, 3:6])


def bare_mesh(solid: Manifold) -> Mesh:
    """Without normals, so that neighbouring triangles share their vertices."""
    mesh = solid.to_mesh64()
    return Mesh(np.asarray(mesh.vert_properties)[:, :3], mesh.tri_verts)


def bodies_of(solid: Manifold) -> list[Manifold]:
    """Its separate pieces. The surface of a cavity is not one."""
    least = solid.surface_area() * 10.0**-_SNAP_DECIMALS
    return [body for body in solid.decompose() if body.volume() > least]


def slicer_warning(solid: Manifold) -> str | None:
    """What a closed solid can still have wrong for printing: it is in pieces, or hangs together by a mere edge."""
    bodies, is_pinched = len(bodies_of(solid)), has_bad_edge(solid)
    if bodies < 2 and not is_pinched:
        return None
    apart = f"{'two' if bodies == 2 else f'{bodies:,}'} separate bodies"
    if is_pinched:
        seen = f"{f'{apart} or ' if bodies > 1 else ''}a bad (non-manifold) edge, where it meets itself along a line"
    else:
        seen = f"{apart}, which are apart or touch only at a corner or an edge"
    return f"A slicer will see {seen}. To print it as one piece, let the parts overlap."


def has_bad_edge(solid: Manifold) -> bool:
    """manifold3d keeps touching vertices apart. A slicer merges them, and then finds four faces at one edge."""
    mesh = solid.to_mesh64()
    vertices = np.asarray(mesh.vert_properties)[:, :3].round(_SNAP_DECIMALS - 1)
    order = np.lexsort(vertices.T)
    is_new = np.r_[True, np.diff(vertices[order], axis=0).any(axis=1)]
    if is_new.all():
        return False
    merged = np.empty(len(order), np.int64)
    merged[order] = np.cumsum(is_new)
    starts = merged[np.asarray(mesh.tri_verts)]
    starts = starts[(starts != np.roll(starts, 1, axis=1)).all(axis=1)]
    edges = np.sort(starts * (len(order) + 1) + np.roll(starts, -1, axis=1), axis=None)
    return bool((edges[1:] == edges[:-1]).any())


def surface_area(piece: Piece) -> float:
    """The area of its triangles, whether or not they close."""
    normals = triangles.area_normals(piece._replace(mesh=piece.shape(FINE_SEGMENTS)).facets())
    return float(np.sqrt(triangles.dots(normals, normals)).sum() / 2)
