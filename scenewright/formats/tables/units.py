"""Units as people write them in a title, a row of their own or a cell, and lengths in feet, inches and fractions."""

import math
import re
import unicodedata

from scenewright.formats.conventions import METRES
from scenewright.formats.tables.numbers import read_number

_LENGTH_SPELLINGS = {
    METRES["mm"]: "mm millimeter millimeters millimetre millimetres 毫米",
    METRES["cm"]: "cm centimeter centimeters centimetre centimetres 厘米",
    0.1: "dm",
    METRES["m"]: "m meter meters metre metres 米",
    METRES["in"]: 'in inch inches " zoll 英寸',
    METRES["ft"]: "ft foot feet ' ft-in ft_in ft/in feet-inches feet_inches 英尺",
    0.9144: "yd yard yards",
}
LENGTH_UNITS = {word: metres for metres, words in _LENGTH_SPELLINGS.items() for word in words.split()}
ANGLE_UNITS = {
    **dict.fromkeys(("°", "deg", "degree", "degrees", "grad", "度"), 1.0),
    **dict.fromkeys(("rad", "radian", "radians"), math.degrees(1)),
}
"""In degrees."""

_PLAIN_MARKS = str.maketrans("′’‘´`″”“º⁄−–\u2011", "'''''\"\"\"°/---")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_UNIT_AT_END = re.compile(r"(.*[0-9]) ?([^\W\d]+|['\"°])\.?")
_FEET_AND_INCHES = re.compile(r"([0-9]+) ?(?:'|ft\.?|feet|foot)[ ,-]*([0-9][0-9 ./-]*?) ?(?:\"|in\.?|inch|inches)?")
_FRACTION = re.compile(r"(?:([0-9]{1,9})[ -]+)?([0-9]{1,3})/([1-9][0-9]{0,2})")
_LONGEST_AMOUNT = 60


def plain(text: str) -> str:
    """In lower case, with typographic marks and fractions as a keyboard has them."""
    if not text.isascii():
        text = _FRACTION_SIGN.sub(r" \g<0>", text).translate(_PLAIN_MARKS)
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)
    return " ".join(text.casefold().replace("''", '"').split())


def bare_unit(text: str) -> str:
    """`mm` for `[mm]`, `(in mm)` or `MM.`."""
    return plain(text).strip("()[] .").removeprefix("in ")


def unit_at_end(text: str) -> float | None:
    """In metres."""
    match = _UNIT_AT_END.fullmatch(plain(text))
    return LENGTH_UNITS.get(match[2]) if match else None


def read_length(text: str, mark: str | None, unit: float) -> float | None:
    """In metres; None if `text` is no length. `unit` is that of a bare number, and `mark` its decimal mark."""
    if (number := read_number(text, mark)) is not None:
        return number * unit
    if len(text) > _LONGEST_AMOUNT:
        return None
    text = plain(text)
    sign, text = (-1, text[1:].lstrip()) if text.startswith("-") else (1, text)
    if match := _FEET_AND_INCHES.fullmatch(text):
        inches = _amount(match[2], ".")
        return None if inches is None else sign * (12 * int(match[1]) + inches) * METRES["in"]
    if (match := _UNIT_AT_END.fullmatch(text)) and match[2] in LENGTH_UNITS:
        text, unit = match[1], LENGTH_UNITS[match[2]]
    amount = _amount(text, mark)
    return None if amount is None or amount < 0 else sign * amount * unit


def read_angle(text: str, mark: str | None, unit: float) -> float | None:
    """In degrees, as `unit` is."""
    if len(text) <= _LONGEST_AMOUNT and (match := _UNIT_AT_END.fullmatch(plain(text))) and match[2] in ANGLE_UNITS:
        text, unit = match[1], ANGLE_UNITS[match[2]]
    number = read_number(text, mark)
    return None if number is None else number * unit


def _amount(text: str, mark: str | None) -> float | None:
    """A number such as `2.5`, `7/8` or `27 7/8`. `600/800` is a choice of two sizes, and no fraction."""
    if match := _FRACTION.fullmatch(text):
        above, below = int(match[2]), int(match[3])
        return int(match[1] or 0) + above / below if above < below <= 128 else None
    return read_number(text, mark)
