"""The one place where a file's bytes become text."""

import codecs
import re
from itertools import islice

from scenewright.core.errors import SceneError, shown

_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\s,;]*")
_WORD_START = re.compile(rb"[A-Za-z]*\Z")
_WORDS_JUDGED = 2000
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")
_EXAMPLES = "utf-8, utf-16, cp1252, cp1251, gbk, big5, shift_jis or cp949"


def _telling_part(data: bytes) -> bytes:
    """The words beyond ASCII, since a model's million numbers would drown its one name."""
    if b"\0" in data[:256]:  # UTF-16 cannot be cut into words byte by byte.
        return data
    found = () if data.isascii() else islice(_BEYOND_ASCII.finditer(data), _WORDS_JUDGED)
    return b"\n".join(_WORD_START.findall(data[max(end.start() - 20, 0) : end.start()])[0] + end[0] for end in found)


def guess_encoding(data: bytes) -> str:
    if not (sample := _telling_part(data)):
        return "utf-8"
    import chardet

    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    return codecs.lookup(found["encoding"] or "utf-8").name


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Bytes that the encoding has no letter for become U+FFFD, so that a stray one in a comment does no harm."""
    return data.decode(encoding or guess_encoding(data), "replace").removeprefix("\ufeff")


def known_encoding(name: str) -> str:
    """Python's own name for an encoding that a user names."""
    try:
        "a".encode(name)
        if (known := codecs.lookup(name).name) not in _NOT_FOR_FILES:
            return known
    except (LookupError, TypeError, ValueError):
        pass
    raise SceneError(f"encoding {shown(name)} is unknown. Send one such as {_EXAMPLES}, or leave it out.")


def decode_as_told(data: bytes, encoding: str, label: str) -> str:
    """The text of the file `label`, or an error if it cannot be in the `encoding` that a user named."""
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"line {line:,} has bytes that mean nothing in it"
    else:
        is_marked_otherwise = data.startswith(codecs.BOM_UTF8) and not encoding.startswith("utf-8")
        if not (is_marked_otherwise or "\0" in text or (b"\n" in data and "\n" not in text)):
            return text
        cause = "read that way it is not lines of text"
    guess = guess_encoding(data)
    advice = f"It looks like {guess}: send that, or" if guess != encoding else f"Send another, such as {_EXAMPLES}, or"
    raise SceneError(f"{label} is not in the encoding {encoding}: {cause}. {advice} leave encoding out.", "bad_file")
