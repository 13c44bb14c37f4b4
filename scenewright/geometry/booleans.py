"""Booleans of thousands of pieces, at a cost that grows about as their number does."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from manifold3d import Manifold

from scenewright import progress
from scenewright.geometry import solids, transform
from scenewright.geometry.boxes import grown
from scenewright.geometry.boxgrid import BoxGrid
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.piece import Piece

TRIANGLE_BUDGET = 400_000
"""Round primitives get fewer sides where together they would have more triangles than this."""

_SEGMENT_CHOICES = (solids.FINE_SEGMENTS, 96, 64, 48, 32, 24, 16)
_CROWD = 32
_MOST_HOSTS = 16
_MOST_LAYERS = 4
_NEIGHBOURS_AN_EDGE = 3
_MOST_CELLS = 20_000
_APART = 1e-8


class OpenPiece(ValueError):
    """A piece's surface does not close."""


class Boolean:
    """One operation on operands that are each the union of some pieces.

    A host is a large piece that a crowd of others meet, such as a plate with its holes. Cutting a triangle costs the
    square of the holes in it, so a host is first divided into triangles that each meet only a few.
    """

    def __init__(self, operation: str, operands: Sequence[Sequence[Piece]], exact: bool = False) -> None:
        pieces = [piece for operand in operands for piece in operand]
        self._operation = operation
        grouped: dict[str, Sequence[Sequence[Piece]]] = {
            "union": [pieces],
            "subtract": [operands[0], pieces[len(operands[0]) :]],
            "intersect": operands,
        }
        self._operands = grouped[operation]
        self._spacing_on_host = _hosts(pieces)
        shapes = Counter(
            (piece.kind, piece.dimensions)
            for piece in pieces
            if piece.mesh is None and piece not in self._spacing_on_host
        )
        example = {(piece.kind, piece.dimensions): piece for piece in pieces if piece.mesh is None}

        def triangles(segments: int) -> int:
            return sum(count * len(example[shape].shape(segments).faces) for shape, count in shapes.items())

        budget = math.inf if exact else TRIANGLE_BUDGET
        fine, fewest = triangles(solids.FINE_SEGMENTS), _SEGMENT_CHOICES[-1]
        self.segments = next((choice for choice in _SEGMENT_CHOICES if triangles(choice) <= budget), fewest)
        """Steps around each round primitive that is not a host. With `exact`, always the most."""
        coarse = triangles(self.segments)
        if coarse == fine:
            self.segments = solids.FINE_SEGMENTS
        self.triangles = sum(len(piece.shape(solids.FINE_SEGMENTS).faces) for piece in pieces) - fine + coarse

    def solid(self) -> Manifold:
        """Raises OpenPiece."""
        united, done, total = [], 0, sum(map(len, self._operands))
        share = 1.0 if self._operation == "union" else 0.3
        for place, pieces in enumerate(self._operands):
            is_cutter = self._operation == "subtract" and place > 0
            with progress.stage(share * done / total, share * (done + len(pieces)) / total):
                united.append(self._union([self._full_size(piece) for piece in pieces] if is_cutter else pieces))
            done += len(pieces)
        with progress.stage(share, 1):
            return solids.combined(self._operation, united)

    def _full_size(self, cutter: Piece) -> Piece:
        """Fewer sides would leave a hole too small, so the cutter grows until it takes out the same volume."""
        if cutter.mesh or self.segments == solids.FINE_SEGMENTS or cutter in self._spacing_on_host:
            return cutter
        ratio = _volume(cutter.shape(solids.FINE_SEGMENTS)) / _volume(cutter.shape(self.segments))
        has_flat_ends = cutter.kind in ("cylinder", "cone")  # These must stay flush with what they were.
        growth = (math.sqrt(ratio), 1.0, math.sqrt(ratio)) if has_flat_ends else (math.cbrt(ratio),) * 3
        grown_cutter = cutter._replace(matrix=transform.stretched(cutter.matrix, growth))
        return grown_cutter.transformed(transform.IDENTITY)  # For its new bounds.

    def _union(self, pieces: Sequence[Piece]) -> Manifold:
        layers: list[tuple[BoxGrid, list[Piece]]] = [(BoxGrid(), []) for _ in range(_MOST_LAYERS)]
        closed = []
        with progress.stage(0, 0.2):
            for piece in progress.each(pieces, "Making solids"):
                if len(pieces) <= _CROWD or not self._joins_layer(piece, layers):
                    closed.append(self._solid_of(piece))
        with progress.stage(0.2, 0.3):
            closed += [solids.side_by_side(members, self.segments) for _, members in layers if members]
        with progress.stage(0.3, 1):
            return solids.combined("union", closed)

    def _joins_layer(self, piece: Piece, layers: list[tuple[BoxGrid, list[Piece]]]) -> bool:
        """The pieces of one layer do not touch each other."""
        if piece.mesh or piece in self._spacing_on_host or not piece.shape(self.segments).is_watertight:
            return False
        for grid, members in layers:
            if next(grid.meeting(grown(piece.bounds, _APART)), None) is None:
                grid.add(len(members), piece.bounds)
                members.append(piece)
                return True
        return False

    def _solid_of(self, piece: Piece) -> Manifold:
        spacing = self._spacing_on_host.get(piece)
        solid = solids.to_solid(piece, self.segments if spacing is None else solids.FINE_SEGMENTS)
        if solid is None:
            raise OpenPiece
        if spacing is None:
            return solid
        return solids.subdivided(
            solid, max(_NEIGHBOURS_AN_EDGE * spacing, math.sqrt(solid.surface_area() / _MOST_CELLS))
        )


def _hosts(pieces: Sequence[Piece]) -> dict[Piece, float]:
    """Each host, with the usual distance between the pieces that meet it."""
    if len(pieces) <= _CROWD:
        return {}
    boxes = np.array([piece.bounds for piece in pieces])
    low, high = boxes[:, :3], boxes[:, 3:]
    sides = np.sort(high - low, axis=1)
    areas = sides[:, 1] * sides[:, 2]
    hosts = {}
    for host in np.argsort(-areas)[:_MOST_HOSTS]:
        meets = (low <= high[host]).all(axis=1) & (high >= low[host]).all(axis=1) & (areas < areas[host] / 4)
        if (count := int(meets.sum())) >= _CROWD:
            centres = (np.maximum(low[meets], low[host]) + np.minimum(high[meets], high[host])) / 2
            _, width, length = np.sort(np.ptp(centres, axis=0))
            hosts[pieces[host]] = max(math.sqrt(width * length / count), length / count)
    return hosts


@lru_cache(maxsize=64)
def _volume(mesh: Mesh) -> float:
    return float(np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6) or 1.0
