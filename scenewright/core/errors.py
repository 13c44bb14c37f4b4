"""The one exception that a caller's mistake raises."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any


class SceneError(ValueError):
    """A refused request. The message says what to send instead, and `code` is stable for programs to test."""

    def __init__(self, message: str, code: str = "invalid_argument", **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


def shown(value: object, limit: int = 60) -> str:
    """A caller's value as it appears in a message: quoted, and cut if long."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[:limit]}…"


def listed(names: Sequence[str], limit: int = 5) -> str:
    rest = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {rest} more" if rest > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choices, with a space before it, or nothing if none is near."""
    nearest = difflib.get_close_matches(word[:200], list(choices), n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
