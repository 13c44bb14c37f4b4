"""Rows that make an object from a kind, or change the parameters of one that was."""

from dataclasses import replace
from typing import Any

from scenewright.components import Made, Recipe
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core import create, pose, update, values
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.node import Node
from scenewright.formats.tables import cells
from scenewright.formats.tables.fields import Notation, ParameterCell
from scenewright.formats.tables.table import Row
from scenewright.geometry.units import METRES, SIDES
from scenewright.kinds.fitting import made_parts
from scenewright.kinds.kind import Kind
from scenewright.kinds.maker import Maker
from scenewright.kinds.parameters import Parameter, rescaled


def speaks_of_a_kind(row: Row) -> bool:
    return "kind" in row.fields or "parameters" in row.fields


def add(maker: Maker, name: str, row: Row) -> int:
    """A new object at the origin, or at the height where its kind hangs. The cells used here leave the row."""
    kind = _named_kind(maker, row)
    given, color = _take_parameters(kind, row), row.fields.pop("color", None)
    object_id = maker.add(kind, Node(0, name, "model", position=(0.0, kind.elevation, 0.0)), given, color)
    _stretch(maker, object_id, row)
    return object_id


def revise(maker: Maker, node_id: int, row: Row) -> None:
    """Remake an object in place if its row differs from it. The cells used here leave the row."""
    kind = _named_kind(maker, row) if "kind" in row.fields else maker.kind_of(node_id)
    if kind is None:
        check_without_kind(row)
        return
    recipe = maker.store.nodes[node_id].get(Recipe)
    given = _take_parameters(kind, row)
    if recipe is None or recipe.kind != kind.name:
        _change_kind(maker, node_id, kind, row)
        maker.set_parameters([node_id], given)
    elif maker.build(kind, given, recipe.own_parameters)[0].parameters != recipe.parameters:
        maker.set_parameters([node_id], given)
    _stretch(maker, node_id, row)
    if color := row.fields.pop("color", None):
        _paint_main_parts(maker, node_id, color)


def check_without_kind(row: Row) -> None:
    for key, cell in row.fields.get("parameters", {}).items():
        if not cell.or_property:
            message = f"the object has no kind, so it has no parameter {key!r}. Give the row a kind, or empty the cell."
            raise SceneError(message, column=cell.title)


def _named_kind(maker: Maker, row: Row) -> Kind:
    try:
        return maker.registry.require(maker.store, row.fields["kind"])
    except SceneError as error:
        advice = "If the column only describes them, leave it a property, and send one kind for all, such as 'machine'."
        raise SceneError(f"{error} {advice}", error.code, column="kind") from None


def _take_parameters(kind: Kind, row: Row) -> dict[str, Any]:
    """In the kind's units. Sides that it has no parameter for stay in the row."""
    fields = row.fields
    fields.pop("primitive", None)
    if "elevation" in fields:  # An object of a kind stands on its position.
        fields.setdefault("y", fields.pop("elevation"))
    if "tags" in fields:
        fields["tags"] = values.tags((*kind.tags, *fields["tags"]))
    for side, length in zip(SIDES, fields.pop("dimensions", ()), strict=False):
        fields.setdefault(side, length)
    given: dict[str, Any] = {}
    for key in (*SIDES, "color"):
        if key in fields and key in kind.parameters:
            value = rescaled(fields.pop(key), 1 / METRES[kind.units])
            given[key] = _checked(kind, key, value, key)
    for key, cell in fields.get("parameters", {}).items():
        if key in kind.parameters:
            if cell.or_property:
                row.properties.pop(key, None)
            given[key] = _checked(kind, key, cell, cell.title)
        elif not cell.or_property:
            hint = did_you_mean(key, kind.parameters) or f" It has {listed(list(kind.parameters), 30) or 'none'}."
            raise SceneError(f"the kind {kind.name!r} has no parameter {shown(key)}.{hint}", column=cell.title)
    return given


def _checked(kind: Kind, key: str, value: Any, column: str) -> Any:
    parameter = kind.parameters[key]
    try:
        value = _read(parameter, value, METRES[kind.units]) if isinstance(value, ParameterCell) else value
        unit = f" (in {kind.units})" if parameter.is_length else ""
        return parameter.checked(value, f"the {key} of a {kind.name}{unit}")
    except SceneError as error:
        raise SceneError(str(error), error.code, column=column) from None


def _read(parameter: Parameter, given: ParameterCell, kind_unit: float) -> Any:
    """A length for which the table names no unit is in the kind's, as in add_object."""
    notation = Notation(given.title, given.decimal_mark, given.unit or kind_unit)
    if parameter.type == "length" or (parameter.type == "number" and given.unit):
        return rescaled(notation.length(given.cell), 1 / kind_unit)
    if parameter.type == "points":
        return rescaled(cells.typed(given.cell, "."), notation.unit / kind_unit)
    if parameter.type in ("number", "integer"):
        return notation.number(given.cell)
    text = cells.spell_value(given.cell)
    return cells.YES_OR_NO.get(text.lower(), text) if parameter.type == "boolean" else text


def _change_kind(maker: Maker, node_id: int, kind: Kind, row: Row) -> None:
    """Give it a blank recipe, for remaking to fill."""
    store = maker.store
    node, former = store.nodes[node_id], maker.kind_of(node_id)
    store.check_unlocked([node_id])
    recipe = node.get(Recipe)
    if recipe is None:
        if node_id in store.parts or node.get(Made) or node.primitive not in create.PRIMITIVES:
            message = f"{node.name!r} is no plain shape, and cannot become a {kind.name}. Delete it first."
            raise SceneError(message, column="kind")
        if box := store.world.bounds(node_id):  # Its position was its middle.
            row.fields.setdefault("y", box[1])
    tags = values.tags((*kind.tags, *(tag for tag in node.tags if not former or tag not in former.tags)))
    blank = Recipe(kind.name, {}, parts=recipe.parts if recipe else 0, look=recipe.look if recipe else "")
    store.put([replace(node, tags=tags).carrying(blank)])


def _stretch(maker: Maker, node_id: int, row: Row) -> None:
    """To the sides that the kind has no parameter for."""
    store = maker.store
    sides = {side: row.fields.pop(side) for side in SIDES if side in row.fields}
    present = store.world.dimensions(node_id) if sides else (0.0, 0.0, 0.0)
    width, height, depth = wanted = tuple(map(sides.get, SIDES, present))
    if any(abs(one - other) > 1e-6 for one, other in zip(wanted, present, strict=True)):
        store.check_unlocked(store.with_parts(node_id))
        pose.resize(store, node_id, (width, height, depth))


def _paint_main_parts(maker: Maker, node_id: int, color: str) -> None:
    store = maker.store
    main = [node for node, made in made_parts(store, node_id).values() if made.role == MAIN_ROLE]
    if others := [node.id for node in main or [store.nodes[node_id]] if node.material.color != color]:
        update.paint(store, others, update.material_fields(color))
