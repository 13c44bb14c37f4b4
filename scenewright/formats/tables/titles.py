"""What one title says by itself: the field that it names, in whichever spelling, and its unit."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from scenewright.formats.tables.fields import LENGTHS, ONLY_IF_MAPPED, READERS
from scenewright.formats.tables.units import ANGLE_UNITS, LENGTH_UNITS, bare_unit, plain

_OWN_TITLES = {field: field for field in READERS if field not in ("elevation", *ONLY_IF_MAPPED)} | {"colour": "color"}
_AXIS_FORMS = (
    "pos_{0} {0}_pos position_{0} {0}_position {0}_coord {0}_coordinate coord_{0} plan_{0} location_{0} {0}坐标"
)
_TURN_FORMS = "r{0} rot_{0} rotation_{0} {0}_rotation rotation_about_{0} angle_{0}"
_SPELLINGS = {
    "length": "length len l lg long länge laenge longueur largo longitud lunghezza lengte 长 长度 長 長さ",
    "width": "w wd wide breadth b breite largeur ancho larghezza breedte 宽 宽度 寬 幅",
    "height": "h ht hgt high höhe hoehe hauteur alto altura altezza hoogte 高 高度 高さ",
    "depth": "d dp deep t tiefe profondeur profundidad profondità diepte 深 深度 奥行",
    "elevation": "elevation elev underside 标高",
    "rotation": "rot angle rotation_angle yaw drehung winkel 旋转 角度",
    **{axis: _AXIS_FORMS.format(axis) for axis in "xyz"},
    **{f"rotation_{axis}": _TURN_FORMS.format(axis) for axis in "yz"},
}
_OTHER_TITLES = {word: field for field, words in _SPELLINGS.items() for word in words.split()}
_UNIT_IN_BRACKETS = re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]")
_UNIT_AFTER = re.compile(r"(.+?)(?:[ _]in[ _]|[ _,/]+|(?=[\"'°]))([^\W\d_]+|[\"'°])")
_THREE_SIDES = re.compile(r"(?:(?:dimensions?|dims|size) ?)?[(\[]?(\w) ?[x×*] ?(\w) ?[x×*] ?(\w)[)\]]?")
_LONGEST_KNOWN = 60
_CLEARANCE = frozenset({"clearance", "clearances", "wartungsabstand", "freiraum"})
_SERVICE, _SPACE = frozenset({"service", "maintenance"}), frozenset({"space", "access", "gap", "distance"})
_CLEARANCE_SIDES = {
    "": "access",
    **dict.fromkeys(("front", "vorn", "vorne"), "access.front"),
    **dict.fromkeys(("back", "rear", "hinten"), "access.back"),
    **dict.fromkeys(("side", "sides", "left right", "seitlich"), "access.sides"),
    **dict.fromkeys(("left", "links"), "access.left"),
    **dict.fromkeys(("right", "rechts"), "access.right"),
}


class Meaning(NamedTuple):
    field: str | None = None
    """Also `length`, `rotation_y` and `rotation_z`, which the rest of the header has to settle."""
    unit: float | None = None
    """In metres or, for a rotation, in degrees."""
    is_guess: bool = True
    """The title is not the field's own, so it might be a property's."""
    sides: tuple[str, ...] = ()
    """For `dimensions`, the order that a title such as `L x W x H` gives."""


def folded(title: str) -> str:
    """Titles are the same whatever their case, and whether spaces, hyphens or underscores part their words."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", title).casefold().strip())


def units_of(field: str | None) -> dict[str, float]:
    if field and field.startswith("rotation"):
        return ANGLE_UNITS
    return LENGTH_UNITS if field in (*LENGTHS, "length") else {}


def split_unit(title: str) -> tuple[str, str]:
    """`width` and `mm` for `Width (mm)`, `width_mm` or `Width in mm`. The unit is empty where there is none."""
    text = plain(title).rstrip(".:")
    match = len(text) <= _LONGEST_KNOWN and (_UNIT_IN_BRACKETS.fullmatch(text) or _UNIT_AFTER.fullmatch(text))
    if match and (unit := bare_unit(match[2])) in LENGTH_UNITS | ANGLE_UNITS:
        return match[1].strip("_ "), unit
    return text, ""


def clearance_in(title: str) -> str | None:
    """The field for a title such as `Clearance rear (mm)`. Any other word, as in `Ground clearance`, rules that out."""
    words = re.findall(r"[^\W_]+", folded(split_unit(title)[0]))
    if _CLEARANCE.isdisjoint(words) and (_SERVICE.isdisjoint(words) or _SPACE.isdisjoint(words)):
        return None
    return _CLEARANCE_SIDES.get(" ".join(word for word in words if word not in _CLEARANCE | _SERVICE | _SPACE))


@lru_cache(maxsize=1024)
def meaning_of(title: str) -> Meaning:
    words, unit = split_unit(title)
    word = folded(words).rstrip(".")
    sides: tuple[str, ...] = ()
    if match := _THREE_SIDES.fullmatch(words):
        sides = tuple(_OTHER_TITLES.get(letter, "") for letter in match.groups())
        field = "dimensions" if len({*sides} - {""}) == 3 and "height" in sides else None
    else:
        short = word.removeprefix("overall_")
        field = _OWN_TITLES.get(word) or _OTHER_TITLES.get(short) or (short if short in _SPELLINGS else None)
    if field is None or (unit and unit not in units_of(field)):
        return Meaning()
    is_own = folded(title) in _OWN_TITLES or (word in _OWN_TITLES and plain(title).endswith((")", "]")))
    return Meaning(field, units_of(field).get(unit), not is_own, sides)
