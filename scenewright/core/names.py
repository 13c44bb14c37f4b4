"""Names, ids and patterns. One normalisation serves creation, look-up and the literal pieces of a pattern."""

import fnmatch
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from scenewright.core.errors import SceneError, shown
from scenewright.core.limits import MAX_NAME_LENGTH

_ID = re.compile(r"node_([0-9]+)")
_ALREADY_NORMAL = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)*")
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9][a-z0-9]*(?:[ ._-][A-Za-z0-9][a-z0-9]*)*")  # As in "Rack 7" or "Cube.001".
_SEPARATORS = str.maketrans(" .-", "___")
_NUMBERED = re.compile(r"(.+)_([0-9]{1,12})")
# Read over character classes (Upper, lower, digit): "redCube", "HTTPServer" and "box2Top" split, "TVs" and "3D" do not.
_CAMEL_HUMP = re.compile(r"(?<=l)U|(?<=[Ud])U(?=ll)")
# Room for the "_2" that a taken name gets, so that a numbered name can always be looked up again.
_LONGEST_STORED = MAX_NAME_LENGTH + 40


def normalise(text: str, keep: str = "") -> str:
    """`Red Cube`, `RED-CUBE` and `RedCube` all give `red_cube`. Characters in `keep` pass through."""
    if _ALREADY_NORMAL.fullmatch(text):
        return text
    if not keep and _PLAIN_WORDS.fullmatch(text):
        return text.lower().translate(_SEPARATORS)
    text = unicodedata.normalize("NFKC", text)
    classes = "".join("U" if c.isupper() else "l" if c.islower() else "d" if c.isdigit() else " " for c in text)
    humps = {match.start() for match in _CAMEL_HUMP.finditer(classes)}
    split = "".join(f"_{c}" if i in humps else c for i, c in enumerate(text))
    folded = unicodedata.normalize("NFKC", split.casefold().lower())  # Cherokee alone folds to capitals.
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in keep else " " for c in folded)
    return "_".join(kept.split())


def _text(value: object, label: str, limit: int) -> str:
    if not isinstance(value, str):
        raise SceneError(f"{label} must be text, not {shown(value)}.")
    if len(value) > limit:
        raise SceneError(f"{label} has {len(value):,} characters; the most is {MAX_NAME_LENGTH}.", "limit_exceeded")
    return value


def lookup_key(text: object, label: str = "name") -> str:
    return normalise(_text(text, label, _LONGEST_STORED))


def new_name(text: object, label: str = "name", limit: int = MAX_NAME_LENGTH) -> str:
    """The normal form of a name that a caller wants to give."""
    name = _text(normalise(_text(text, label, limit)), label, _LONGEST_STORED)  # Normalising can lengthen it.
    if not name:
        raise SceneError(f"{label} needs at least one letter or digit, such as 'red_cube'; got {shown(text)}.")
    if parse_id(name) is not None:
        raise SceneError(f"{label} {name!r} looks like an id. Choose another, such as {name.replace('_', '')!r}.")
    return name


def stored_name(text: object) -> str:
    """The normal form of a name read from a scene file, which may have gained a number since it was given."""
    return new_name(text, limit=_LONGEST_STORED)


def usable_name(text: str, fallback: str) -> str:
    """A valid name for whatever a foreign file calls something."""
    name = normalise(text[: 4 * MAX_NAME_LENGTH])[:MAX_NAME_LENGTH].rstrip("_") or fallback
    return name if parse_id(name) is None else name.replace("_", "")


def shortened(name: str) -> str:
    """A name that was put together from others, cut to what a scene can store."""
    return name if len(name) <= _LONGEST_STORED else name[:_LONGEST_STORED].rstrip("_")


def numbered(stem: str, number: int, digits: int = 0) -> str:
    if stem == "node":  # "node_2" would be an id.
        return f"node{number:0{digits}}"
    return f"{stem[: _LONGEST_STORED - 13].rstrip('_')}_{number:0{digits}}"


@lru_cache(maxsize=1024)
def split_number(name: str) -> tuple[str, str]:
    """`rack_01` gives ("rack", "01"), and `rack` gives ("rack", "")."""
    match = _NUMBERED.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


def format_id(node_id: int) -> str:
    return f"node_{node_id}"


def parse_id(text: str) -> int | None:
    return int(match[1]) if text.startswith("node_") and (match := _ID.fullmatch(text)) else None


def is_pattern(text: object) -> bool:
    return isinstance(text, str) and any(wildcard in text for wildcard in "*?＊？")


@lru_cache(maxsize=256)
def matcher(pattern: str) -> Callable[[str], object]:
    """A test of whole names against a glob. Normalising removes brackets, so only `*` and `?` are special."""
    return re.compile(fnmatch.translate(normalise(_text(pattern, "pattern", _LONGEST_STORED), keep="*?"))).match
