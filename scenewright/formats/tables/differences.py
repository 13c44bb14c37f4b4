"""The old and new values of what a table changed."""

from typing import Any

from scenewright.components import Access, Label, Recipe
from scenewright.core.node import Node
from scenewright.formats.conventions import SIDES

Differences = dict[str, list[Any]]
"""[old, new] by column, in metres and degrees. None is an empty cell."""


def differences(before: Node, after: Node) -> Differences:
    old, new = _cells(before), _cells(after)
    return {key: [old.get(key), new.get(key)] for key in old | new if old.get(key) != new.get(key)}


def _cells(node: Node) -> dict[str, Any]:
    cells: dict[str, Any] = {"name": node.name, "tags": list(node.tags)}
    if node.parent is None:  # A child's own pose is not the one that its row gives.
        cells |= dict(zip("xyz", (round(value, 6) for value in node.position), strict=True))
        cells["rotation"] = [round(angle, 6) for angle in node.rotation]
    if recipe := node.get(Recipe):
        cells |= {"kind": recipe.kind, **recipe.parameters}
    elif node.has_shape:
        cells |= dict(zip(SIDES, (round(side, 6) for side in node.dimensions), strict=True))
        cells |= {"primitive": node.primitive, "color": node.material.color}
    if label := node.get(Label):
        cells["label"] = label.text
    if access := node.get(Access):
        cells |= {f"access.{side}": depth for side, depth in access.sides.items()}
    return cells | {f"properties.{key}" if key in cells else key: value for key, value in node.properties.items()}
