"""The columns that set something other than a property, and how each reads its cells."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from scenewright.components import Label
from scenewright.components.access import ACCESS_SIDES, MAX_ACCESS
from scenewright.core import create, limits, names, values
from scenewright.core.color import parse_color
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import ALL_PRIMITIVES
from scenewright.formats.conventions import SIDES
from scenewright.formats.tables.cells import YES_OR_NO, Cell, spell_value, typed
from scenewright.formats.tables.numbers import read_number
from scenewright.formats.tables.units import ANGLE_UNITS, read_angle, read_length, unit_at_end
from scenewright.geometry.transform import Vec3

POSITION = ("x", "y", "z")
FINISH = ("color", "roughness", "metallic", "opacity", "emissive")
REFERENCES = ("parent", "template", "on")
ACCESS = {
    "access": ACCESS_SIDES,
    "access.sides": ("left", "right"),
    **{f"access.{side}": (side,) for side in ACCESS_SIDES},
}
"""The sides whose free floor each of these fields sets."""
LENGTHS = (*ACCESS, *POSITION, "elevation", *SIDES, "size", "dimensions", "box_offset", "outline", "profile")
SINGLE_NUMBERS = (*ACCESS, *POSITION, "elevation", *SIDES, "size", "roughness", "metallic", "opacity")
PARAMETER = "parameters."
"""In front of the name of a kind's parameter, this makes a field."""
ONLY_IF_MAPPED = ("kind", "label", *ACCESS)
"""A column with such a title is a property."""

TAG_SEPARATORS = re.compile(r"[,;|\n，；、]")
_SIDE_LETTER = re.compile(r"([LWDH]) ?[:=]? ?(?P<after>[0-9].*)|(?P<before>.*[^A-Z ]) ?\(?([LWDH])\)?")
_SIDE_OF_LETTER = {"L": "length", "W": "width", "D": "depth", "H": "height"}


@dataclass(frozen=True)
class Notation:
    """How the numbers of one column are written."""

    field: str
    decimal_mark: str | None
    unit: float
    """In metres or, for a rotation, in degrees."""
    sides: tuple[str, ...] = SIDES
    """The order of three dimensions."""

    def number(self, cell: Cell, suffix: str = "") -> float:
        number = (
            cell
            if isinstance(cell, float)
            else read_number(spell_value(cell).removesuffix(suffix).strip(), self.decimal_mark)
        )
        if number is None:
            raise SceneError(f"{shown(cell)} is not a number. Write one such as -1.5, or leave the cell empty.")
        return number

    def length(self, cell: Cell) -> float:
        return self._measure(cell, read_length, "-1.5, 800 mm or 3' 6 1/2\"")

    def angle(self, cell: Cell) -> float:
        return self._measure(cell, read_angle, "-90")

    def _measure(self, cell: Cell, read: Callable[[str, str | None, float], float | None], examples: str) -> float:
        amount = cell * self.unit if isinstance(cell, float) else read(spell_value(cell), self.decimal_mark, self.unit)
        if amount is None:
            raise SceneError(f"{shown(cell)} is not a number. Write one such as {examples}, or leave the cell empty.")
        return round(amount, 12)

    def several(self, cell: Cell) -> list[Cell]:
        """The items of `[1, 2, 3]`, `1,2,3`, `1,5; 2; 3`, `1 2 3` or `1 x 2 x 3`."""
        if not isinstance(cell, str):
            return [cell]
        text = cell.strip("[]() ").replace("X", "x")
        if self.decimal_mark != "," and text.count(",") == 2 and not re.search("[;x×]", text):
            return [item.strip() for item in text.split(",")]
        items = re.split(r"[;x×*]|,\s" if re.search(r"[;x×*]|,\s", text) else r"\s+", text)
        return [item.strip() for item in (text.split(",") if len(items) == 1 and text.count(",") == 2 else items)]


class ParameterCell(NamedTuple):
    """It can be read only once the row's kind is known."""

    cell: Cell
    title: str
    decimal_mark: str | None
    unit: float | None
    or_property: bool
    """It stays a property where the kind has no such parameter."""


def _primitive(cell: Cell, notation: Notation) -> str:
    """An inventory also names the kinds that only a file can bring."""
    kind = unicodedata.normalize("NFKC", spell_value(cell)).lower()
    return kind if kind in ALL_PRIMITIVES else create.primitive_kind(kind)


def _coordinate(cell: Cell, notation: Notation) -> float:
    return values.number(notation.length(cell), notation.field, -limits.MAX_COORDINATE, limits.MAX_COORDINATE)


def _rotation(cell: Cell, notation: Notation) -> Vec3 | float:
    """One number is a turn about the upright axis."""
    items = notation.several(cell)
    is_with_unit = len(items) == 2 and spell_value(items[1]).lower() in ANGLE_UNITS  # As "90 deg" is.
    angles = [notation.angle(item) for item in ([cell] if is_with_unit else items)]
    if len(angles) == 1:
        return values.number(angles[0], "rotation", -limits.MAX_DEGREES, limits.MAX_DEGREES)
    return values.angles(angles)


def _dimensions(cell: Cell, notation: Notation) -> Vec3:
    items = notation.several(cell)
    sides = notation.sides
    lettered = [match for item in items if (match := _SIDE_LETTER.fullmatch(spell_value(item)))]
    named = along_and_across([_SIDE_OF_LETTER[match[1] or match[4]] for match in lettered])
    if sorted(named) == sorted(SIDES):  # As in 36"W x 24"D x 30"H.
        sides, items = named, [match["after"] or match["before"] for match in lettered]
    if unit := unit_at_end(spell_value(items[-1])):  # In "600 x 2000 x 800 mm" the unit is meant for all.
        notation = replace(notation, unit=unit)
    lengths = values.lengths([notation.length(item) for item in items])
    width, height, depth = (lengths[sides.index(side)] for side in SIDES)
    return (width, height, depth)


def along_and_across(sides: Sequence[str]) -> tuple[str, ...]:
    """A length runs along X, and so the width that goes with it runs across, as the scene's depth does."""
    renamed = {"length": "width", "width": "depth"} if "length" in sides else {}
    return tuple(renamed.get(side, side) for side in sides)


def _box_offset(cell: Cell, notation: Notation) -> Vec3:
    return values.point([notation.length(item) for item in notation.several(cell)], notation.field)


def _fraction(cell: Cell, notation: Notation) -> float:
    return values.fraction(notation.number(cell, "%") / (100 if spell_value(cell).endswith("%") else 1), notation.field)


def _color(cell: Cell, notation: Notation) -> str:
    # A spreadsheet makes the number 8000 of the hex 008000.
    return parse_color(spell_value(cell).zfill(6) if isinstance(cell, float) else spell_value(cell), notation.field)


def _flag(cell: Cell, notation: Notation) -> bool:
    if (word := spell_value(cell).lower()) not in YES_OR_NO:
        raise SceneError(
            f"part says whether this is a piece of its parent, so it must be true or false, not {shown(cell)}. "
            "For a part number, name the column part_number."
        )
    return YES_OR_NO[word]


def _tags(cell: Cell, notation: Notation) -> tuple[str, ...]:
    text = spell_value(cell)
    listed = typed(text, ".") if text.startswith("[") else None
    return values.tags(listed if isinstance(listed, list) else filter(str.strip, TAG_SEPARATORS.split(text)))


def _properties(cell: Cell, notation: Notation) -> dict[str, Any]:
    """Nulls are kept, since they remove a property."""
    given = typed(cell, ".")
    values.properties(given)
    return dict(given)


def _points(cell: Cell, notation: Notation) -> tuple[tuple[float, ...], ...]:
    points = typed(cell, ".")
    if not isinstance(points, list) or not all(isinstance(point, list) and len(point) == 2 for point in points):
        raise SceneError(f"{notation.field} must be pairs such as [[0, 0], [1, 0], [0, 1]], not {shown(cell)}.")
    far = limits.MAX_COORDINATE
    return tuple(tuple(values.number(n, notation.field, -far, far) * notation.unit for n in point) for point in points)


def _name(cell: Cell, notation: Notation) -> str:
    """An id passes here, since it can stand for an object that exists."""
    key = names.lookup_key(spell_value(cell), notation.field)
    return key if key else names.new_name(spell_value(cell), notation.field)


READERS: dict[str, Callable[[Cell, Notation], Any]] = {
    **dict.fromkeys(("name", *REFERENCES), _name),
    **dict.fromkeys((*POSITION, "elevation"), _coordinate),
    **dict.fromkeys(SIDES, lambda cell, how: values.number(how.length(cell), how.field, 0, limits.MAX_SIZE)),
    **dict.fromkeys(("color", "emissive"), _color),
    **dict.fromkeys(("roughness", "metallic", "opacity"), _fraction),
    **dict.fromkeys(("outline", "profile"), _points),
    **dict.fromkeys(ACCESS, lambda cell, how: values.number(how.length(cell), f"{how.field} in metres", 0, MAX_ACCESS)),
    "primitive": _primitive,
    "kind": lambda cell, notation: spell_value(cell),
    "label": lambda cell, notation: Label(spell_value(cell)),
    "size": lambda cell, notation: values.length(notation.length(cell)),
    "dimensions": _dimensions,
    "box_offset": _box_offset,
    "rotation": _rotation,
    "part": _flag,
    "tags": _tags,
    "properties": _properties,
}
