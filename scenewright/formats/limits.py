"""What a file may hold. docs/files.md states the same numbers."""

from scenewright.core.errors import SceneError

MAX_BYTES = 512 * 2**20
"""A file together with all that it refers to; for a zip, unpacked."""
MAX_TRIANGLES = 10_000_000
"""Distinct triangles in an import, and all triangles in an export to a format that cannot share meshes."""
MAX_VERTICES = 3 * MAX_TRIANGLES
MAX_PLACED_TRIANGLES = 200_000_000
"""Triangles in an import when every use of a shared mesh counts."""
MAX_NODES = 500_000
MAX_IMAGE_PIXELS = 8192 * 8192
MAX_POLYGON_CORNERS = 100_000
MAX_ZIP_ENTRIES = 100_000
MAX_LAYER_DEPTH = 32
USD_PATIENCE_SECONDS = 10.0
"""How long usd-core may go without progress. Each megabyte of the files adds a fifth."""
STEP_PATIENCE_SECONDS = 60.0
"""The same for OpenCASCADE, which meshes a whole file without a word."""
IFC_PATIENCE_SECONDS = 60.0
"""The same for ifcopenshell, which reports after each element."""


def check_limit(count: int, limit: int, noun: str, advice: str = "Simplify or split the model first.") -> None:
    if count > limit:
        raise SceneError(f"That is at least {count:,} {noun}; the most is {limit:,}. {advice}", "limit_exceeded")
