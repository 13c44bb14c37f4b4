"""Numbers as spreadsheets in different countries write them."""

import re
from collections import Counter
from collections.abc import Iterable

from scenewright.core.errors import SceneError, shown

_PLAIN_SIGNS = str.maketrans("０１２３４５６７８９．，＋－−–\u00a0\u202f\u2009’", "0123456789.,+---''''")
_EXPONENT = r"(?:[eE][-+]?[0-9]{1,3})?"
# Three groups of thousands would take in addresses such as 192.168.100.200.
_SPELLINGS = {
    ".": re.compile(rf"[-+]?(?:[1-9][0-9]{{0,2}}(?:[,' ][0-9]{{3}})+|[0-9]+|(?=\.[0-9]))(?:\.[0-9]+)?{_EXPONENT}"),
    ",": re.compile(
        rf"[-+]?(?:[1-9][0-9]{{0,2}}(?:(?:\.[0-9]{{3}}){{1,2}}|(?:[' ][0-9]{{3}})+)|[0-9]+)(?:,[0-9]+)?{_EXPONENT}"
    ),
}
_FOR_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
# As a number each would lose something: zeros in front, a plus, spaces, an E, or digits that a float cannot hold.
_CODE = re.compile(r"-?0[0-9].*|\+[0-9 ]+|[0-9]+(?: [0-9]+)+|[0-9]+[eE][0-9]+|-?[0-9]{16,}")


def readings(text: str) -> dict[str, float]:
    """What `text` is worth with each decimal mark under which it is a number."""
    text = text if text.isascii() else text.translate(_PLAIN_SIGNS)
    return {mark: float(text.translate(_FOR_PYTHON[mark])) for mark, form in _SPELLINGS.items() if form.fullmatch(text)}


def is_code(text: str) -> bool:
    """Whether something that reads as a number is more likely an id, a part number or a telephone number."""
    return _CODE.fullmatch(text) is not None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that most of the telling texts use. `1,5` tells; `12` and `1,500` do not."""
    votes = Counter(mark for text in texts if len(found := readings(text)) == 1 for mark in found)
    return votes.most_common(1)[0][0] if votes else None


def read_number(text: str, mark: str | None) -> float | None:
    """None if `text` is no number. `mark` settles what `1,500` and `1.500` mean."""
    found = readings(text)
    if len(set(found.values())) < 2:
        return next(iter(found.values()), None)
    if mark is None and "." not in text:
        raise SceneError(
            f"{shown(text)} could be {found['.']:g} or {found[',']:g}, and no other cell shows which. "
            "Write one of those."
        )
    return found[mark or "."]


def spell_number(value: float) -> str:
    """Without loss, and a whole number without its point."""
    return str(int(value)) if value == int(value) and abs(value) < 1e15 else repr(value)
