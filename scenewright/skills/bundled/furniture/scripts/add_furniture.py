"""add_furniture: add_object for the first fourteen kinds, with their size as `dimensions`."""

from collections.abc import Mapping, Sequence
from typing import Any

from scenewright import SceneGraph, success_result
from scenewright.geometry.units import SIDES
from scenewright.tools.objects import name_note


def add_furniture(
    scene: SceneGraph,
    kind: str,
    position: Sequence[float],
    name: str | None = None,
    dimensions: Sequence[float] | None = None,
    color: str | None = None,
) -> Mapping[str, Any]:
    piece = scene.add_object(kind, name, dict(zip(SIDES, dimensions or (), strict=False)), position, color=color)
    width, height, depth = piece.dimensions
    message = f"Added {kind} {piece}, {width:g} × {height:g} × {depth:g} m.{name_note(name or kind, piece.name)}"
    return success_result(message, context=piece.to_dict())
