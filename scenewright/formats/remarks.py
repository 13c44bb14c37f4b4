"""The unit and up axis that an exporter names in a comment, in formats that have no field for them."""

import re
from collections.abc import Iterable

from scenewright.formats.conventions import Convention

_SPELLINGS = {
    1e-6: r"micro(?:met(?:er|re)|n)s?|[uµμ]m",
    0.001: r"millimet(?:er|re)s?|mm",
    0.01: r"centimet(?:er|re)s?|cm",
    0.1: r"decimet(?:er|re)s?|dm",
    1.0: r"met(?:er|re)s?|m",
    1000.0: r"kilomet(?:er|re)s?|km",
    0.0254: r"inch(?:es)?|in(?![ \t]*\w)",
    0.3048: r"feet|foot|ft",
    0.9144: r"yards?|yd",
}
_UNIT = rf"\b({'|'.join(_SPELLINGS.values())})\b"
_STATEMENTS = re.compile(
    rf"{_UNIT} as (?:the |its )?units?\b"
    rf"|(?<![a-z])units?(?: of (?:length|measure\w*))?(?: used)?(?: are| is)?(?: in)?"
    rf"[\s:=\"'(\[]+(?:1(?:\.0+)? ?)?{_UNIT}"
    rf"|\b(?:dimensions|coordinates|lengths|values|exported|measured|measurements|scale)(?: are| is)?(?: in|:) {_UNIT}",
    re.IGNORECASE,
)
_UP = re.compile(r"(?<![-\w])([yz])[- _]?up\b|\bup(?:[- _]?axis[\s:=]+|\s*[:=]\s*)\+?([yz])\b", re.IGNORECASE)


def stated_convention(comments: Iterable[str], usual: Convention) -> Convention:
    """The first comment to name one unit decides, and so for the axis. One that names two tells of a conversion."""
    unit = up = None
    for comment in comments:
        spaced = re.sub(r"(?<=\d)(?=[A-Za-z])", " ", comment[:300])
        units = {_metres("".join(groups)) for groups in _STATEMENTS.findall(spaced)}
        axes = {"".join(groups).lower() for groups in _UP.findall(spaced)}
        unit = unit or (units.pop() if len(units) == 1 else None)
        up = up or (axes.pop() if len(axes) == 1 else None)
    return Convention(unit or usual.unit, up or usual.up)


def _metres(word: str) -> float:
    return next(length for length, spelling in _SPELLINGS.items() if re.fullmatch(spelling, word, re.IGNORECASE))
