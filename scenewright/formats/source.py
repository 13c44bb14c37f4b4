"""What a reader is given: a file's bytes, a way to its neighbours, and a place for warnings."""

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from scenewright.core.errors import SceneError, shown
from scenewright.formats.limits import MAX_BYTES, check_limit
from scenewright.formats.lookup import Lookup
from scenewright.formats.requests import ImportRequest
from scenewright.formats.text import decode_as_told, decode_text, guess_encoding

Fetch = Callable[[str], bytes]
"""Reads a path with forward slashes, relative to a file's folder. Raises SceneError if it is missing or off limits."""

_MOST_WARNINGS = 20
_LONGEST_WARNING = 400
_NOT_ASCII = re.compile(r"\w{0,20}[^\0-\x7f]\w{0,20}")
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")  # One letter before a colon is a Windows drive.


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
class SourceFile:
    name: str
    data: bytes = field(repr=False)
    fetch: Fetch
    request: ImportRequest = field(default_factory=ImportRequest)
    warnings: Warnings = field(default_factory=Warnings)
    list_neighbours: Callable[[], list[str]] = list
    """The paths, as `fetch` takes them, of the files in and around its folder."""
    _fetched: dict[str, bytes] = field(default_factory=dict, repr=False)
    _fetched_bytes: int = 0
    _code_page: str | None = None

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

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.list_neighbours())

    def find(self, reference: str, *, guess: bool = False) -> str:
        """The path of the neighbour that is meant, even in another letter case or by a path on another computer.

        With `guess`, a file of that name in any subfolder, or a picture in another format, will do, with a warning.
        """
        try:
            self.neighbour(reference)
        except SceneError as error:
            match = None if error.code == "limit_exceeded" else self._lookup.best(reference)
            if match is None or not (match.is_sure or guess):
                raise
            if not match.is_sure:
                self.warn(f"{shown(reference, 120)} is missing, so {shown(match.path, 120)} was used in its place.")
            return match.path
        return reference.replace("\\", "/")

    def inner(
        self, name: str, data: bytes, fetch: Fetch, list_neighbours: Callable[[], list[str]] = list
    ) -> "SourceFile":
        """A file packed inside this one."""
        return SourceFile(name, data, fetch, self.request, self.warnings, list_neighbours)

    def damaged(self, cause: str) -> SceneError:
        return SceneError(f"{self.name} cannot be read: {cause}. Save it again from its source.", "bad_file")

    def warn(self, message: str) -> None:
        self.warnings.add(message)

    def text(self, data: bytes, label: str = "") -> str:
        """The text in this file's bytes, or in those of its neighbour `label`."""
        if self.request.encoding:
            return decode_as_told(data, self.request.encoding, label or self.name)
        encoding = guess_encoding(data)
        if not encoding.startswith("utf"):  # One guess for a model's files, or the names that link them would differ.
            encoding = self._code_page = self._code_page or encoding
        return decode_text(data, encoding)

    def warn_unless_unicode(self, texts: Iterable[str]) -> None:
        """Some bytes fit two encodings, so show how a word of the first text beyond ASCII was read."""
        told = self.request.encoding
        odd = next(filter(None, (_NOT_ASCII.search(text) for text in texts if not text.isascii())), None)
        if odd and not told and (self._code_page or "\ufffd" in odd[0]):
            self.warn(
                f"{self.name} is not UTF-8. If {shown(odd[0])} is misread, undo and import it again with encoding: "
                f"{self._code_page or 'utf-8'} was a guess."
            )
        elif odd and told and not told.startswith("utf") and guess_encoding(self.data) == "utf-8":
            self.warn(f"{self.name} looks like UTF-8. If {shown(odd[0])} is misread, undo and leave encoding out.")


def missing_extra(subject: str, extra: str, package: str) -> SceneError:
    return SceneError(
        f"{subject} needs Scenewright's {extra} extra. Install it with `pip install \".[{extra}]\"` in Scenewright's "
        f"folder, or `pip install {package}` in the server's environment, and restart the server.",
        "missing_extra",
    )
