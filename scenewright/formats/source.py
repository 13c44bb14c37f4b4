"""What a reader is given: a file's bytes, a way to its neighbours, and a place for warnings."""

import codecs
import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scenewright.core.errors import SceneError, shown
from scenewright.formats.limits import MAX_BYTES, check_limit

Progress = Callable[[float, str], None]
"""Hears how much of a job is done, from 0 to 1, and what it is doing."""

Fetch = Callable[[str], bytes]
"""Reads a path with forward slashes, relative to a file's folder. Raises SceneError if it is missing or off limits."""

_MOST_WARNINGS = 20
_LONGEST_WARNING = 400
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_NOT_ASCII = re.compile(r"\w{0,20}[^\0-\x7f]\w{0,20}")
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")  # One letter before a colon is a Windows drive.


def no_progress(share: float, doing: str) -> None:
    """For callers that do not listen."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that is the part of a job from `start` to `end`."""
    return lambda share, doing: progress(start + share * (end - start), doing)


class Warnings:
    """Distinct messages in order, few and short enough for a reply."""

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}

    def add(self, message: str) -> None:
        self._messages[message if len(message) <= _LONGEST_WARNING else f"{message[:_LONGEST_WARNING]}…"] = None

    def extend(self, messages: Iterable[str]) -> None:
        for message in messages:
            self.add(message)

    def to_list(self) -> list[str]:
        messages = list(self._messages)
        rest = len(messages) - _MOST_WARNINGS
        return messages[:_MOST_WARNINGS] + ([f"{rest:,} more warnings are not shown."] if rest > 0 else [])


@dataclass
class Source:
    name: str
    data: bytes = field(repr=False)
    fetch: Fetch
    progress: Progress = no_progress
    warnings: Warnings = field(default_factory=Warnings)
    _fetched: dict[str, bytes] = field(default_factory=dict, repr=False)
    _fetched_bytes: int = 0

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def neighbour(self, reference: str) -> bytes:
        """The bytes of a file that this one refers to."""
        path = reference.replace("\\", "/")
        if _ADDRESS.match(path):
            raise SceneError(
                f"{self.name} refers to the address {shown(reference)}, and imports fetch nothing from the network. "
                "Put that file beside the model and refer to it by its name.",
                "outside_workspace",
            )
        path = posixpath.normpath(path)
        if path not in self._fetched:
            self._fetched[path] = self.fetch(path)
            self._fetched_bytes += len(self._fetched[path])
            check_limit(len(self.data) + self._fetched_bytes, MAX_BYTES, "bytes in a model's files")
        return self._fetched[path]

    def inner(self, name: str, data: bytes, fetch: Fetch) -> "Source":
        """A file packed inside this one."""
        return Source(name, data, fetch, self.progress, self.warnings)

    def damaged(self, cause: str) -> SceneError:
        return SceneError(f"{self.name} cannot be read: {cause}. Save it again from its source.", "bad_file")

    def warn(self, message: str) -> None:
        self.warnings.add(message)

    def warn_unless_unicode(self, texts: Iterable[str], save_as: str = "UTF-8") -> None:
        """Some bytes fit two encodings, so show how a word of the first text beyond ASCII was read."""
        if self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return
        text = next((text for text in texts if not text.isascii()), "")
        if text.encode() not in self.data and (odd := _NOT_ASCII.search(text)):
            self.warn(f"{self.name} is not UTF-8. If {shown(odd[0])} is misread, undo and save it as {save_as}.")


def as_text(data: bytes) -> str:
    """The text of a file in one of `_ENCODINGS`; empty if it is in none."""
    from charset_normalizer import from_bytes

    # These files hold too little prose to judge by language. So set, the library goes by which encoding decodes them.
    found = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    return str(found.best() or "")


def missing_extra(subject: str, extra: str, package: str) -> SceneError:
    return SceneError(
        f"{subject} needs Scenewright's {extra} extra. Install it with `pip install \".[{extra}]\"` in Scenewright's "
        f"folder, or `pip install {package}` in the server's environment, and restart the server.",
        "missing_extra",
    )
