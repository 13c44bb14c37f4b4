"""From a cell to a typed value and back, so that text stays text in a spreadsheet and on the way home."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import orjson

from scenewright.core.errors import SceneError
from scenewright.formats.tables.numbers import is_code, read_number, readings, spell_number


class Verbatim(str):
    """Text that an apostrophe marked as such, so it is neither trimmed nor typed."""

    __slots__ = ()


Cell = str | float | bool
"""The empty text is an empty cell, unless it is Verbatim. Only a workbook has cells that are not text."""

UNCOMPUTED = "#UNCOMPUTED!"
"""Stands for a workbook's formula that was saved without its result."""

_FORMULA_STARTS = "=+-@＝＋－＠"
# A spreadsheet that expects another separator than the comma starts a new cell after these.
_INNER_FORMULA = re.compile(rf"(?<=[;\t\r\n])(?='*[{re.escape(_FORMULA_STARTS)}])")
_INNER_MARK = re.compile(rf"(?<=[;\t\r\n])'(?='*[{re.escape(_FORMULA_STARTS)}])")
_FLAGS = {"true": True, "false": False}
YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_ERRORS = frozenset(
    {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", UNCOMPUTED}
)
_PADDED = re.compile(r"0[0-9]+")
_NOT_JSON = object()


def tidy(raw: Cell) -> Cell:
    """A cell without its stray spaces and without the apostrophes that `spell_text` adds."""
    if not isinstance(raw, str):
        return raw
    if "'" in raw:
        raw = _INNER_MARK.sub("", raw)
        if _is_marked(raw):
            return Verbatim(raw[1:])
    return _trimmed(raw)


def spell_value(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    return spell_number(value) if type(value) is float else orjson.dumps(value).decode()


def check_computed(cell: Cell) -> None:
    if type(cell) is not str or cell not in _ERRORS:
        return
    if cell == UNCOMPUTED:
        raise SceneError("its formula was saved without its result. Open the file in a spreadsheet and save it again.")
    raise SceneError(f"it shows the spreadsheet error {cell}. Mend the formula, or empty the cell.")


def holds_codes(cells: Iterable[Any]) -> bool:
    """Whether a column has an id such as 007, which makes its 123 an id too."""
    return any(type(cell) is str and _PADDED.fullmatch(cell) for cell in cells)


def typed(cell: Cell, mark: str | None, commas_are_lists: bool = False) -> Any:
    """A property's value: a number, true or false, a list or map written as JSON, or else the text."""
    if isinstance(cell, float):
        return _plain_number(cell)
    if type(cell) is not str:
        return cell if isinstance(cell, bool) else str(cell)
    if cell.lower() in _FLAGS:
        return _FLAGS[cell.lower()]
    if (parsed := _json(cell)) is not _NOT_JSON:
        return parsed
    if is_code(cell) or (commas_are_lists and "." not in readings(cell)):
        return cell
    number = read_number(cell, mark)
    return cell if number is None or not math.isfinite(number) else _plain_number(number)


def spell_text(text: str, typed_on_import: bool = True) -> str:
    """With an apostrophe in front wherever a spreadsheet would run it or an import would change it."""
    marked = _is_unsafe(text) or _is_marked(text) or (typed_on_import and _looks_typed(text))
    return "'" * marked + _INNER_FORMULA.sub("'", text)


def spell_column(values: Iterable[Any]) -> list[str]:
    """A property's values as cells. None is an empty one."""
    values = list(values)
    has_numbers = any(type(value) in (int, float) for value in values)
    all_codes = not has_numbers and holds_codes(values)

    def spell(value: Any) -> str:
        if type(value) is not str:
            return "" if value is None else _spell_json(value)
        if value.isascii() and value.isdigit():
            return value if all_codes else f"'{value}"
        return spell_text(value)

    return list(map(spell, values))


def _spell_json(value: Any) -> str:
    """Escaped where an import would join letters and their accents."""
    text = spell_value(value)
    return _INNER_FORMULA.sub("'", text if text == _trimmed(text) else json.dumps(value))


def _trimmed(text: str) -> str:
    text = text.strip().strip("\0\u200b\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _is_unsafe(text: str) -> bool:
    return not text or text[0] in _FORMULA_STARTS or text in _ERRORS or text != _trimmed(text)


def _looks_typed(text: str) -> bool:
    return text.lower() in _FLAGS or bool(readings(text)) or _json(text) is not _NOT_JSON


def _is_marked(text: str) -> bool:
    """An apostrophe that nothing calls for, as in 's-Hertogenbosch, belongs to the text."""
    return text.startswith("'") and (_is_unsafe(bare := text.lstrip("'")) or _looks_typed(bare))


def _json(text: str) -> Any:
    if text.startswith(("[", "{")):
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:
            pass
    return _NOT_JSON


def _plain_number(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
