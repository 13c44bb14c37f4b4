"""Zip files, made with the same bytes every time and read without unpacking anything onto the disk."""

import io
import posixpath
import struct
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import PureWindowsPath

from scenewright.core.errors import SceneError, shown
from scenewright.formats.limits import MAX_BYTES, MAX_ZIP_ENTRIES, check_limit
from scenewright.formats.source import SourceFile

_LOCAL_HEADER_BYTES = 30
_PADDING = struct.Struct("<HH")  # An extra field's id, here the one that usd-core pads with, and its length.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def pack(files: Mapping[str, bytes], aligned: bool = False) -> bytes:
    """`aligned` stores the files uncompressed at multiples of 64 bytes, as USDZ demands."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            if aligned:
                gap = -(packed.tell() + _LOCAL_HEADER_BYTES + len(name.encode()) + _PADDING.size) % 64
                entry.extra = _PADDING.pack(0x1986, gap) + bytes(gap)
            archive.writestr(entry, data, zipfile.ZIP_STORED if aligned else zipfile.ZIP_DEFLATED)
    return packed.getvalue()


class Archive:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        except _DAMAGE:
            raise source.damaged("it is cut short, or is not a zip") from None
        entries = self._zip.infolist()
        check_limit(len(entries), MAX_ZIP_ENTRIES, "files in one zip")
        check_limit(sum(entry.file_size for entry in entries), MAX_BYTES, "bytes once unpacked")
        self._entries: dict[str, zipfile.ZipInfo] = {}
        for entry in entries:
            path = PureWindowsPath(entry.filename)
            if path.anchor or ".." in path.parts:
                raise SceneError(
                    f"{source.name} has the entry {shown(entry.filename)}, which leaves its folder. Pack it again.",
                    "bad_file",
                )
            if path.name and not entry.is_dir() and "__MACOSX" not in path.parts:
                self._entries[path.as_posix()] = entry

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def open(self, name: str) -> SourceFile:
        """The file `name`, whose neighbours are the others in the zip."""
        folder, bare = posixpath.split(name)
        return self._source.inner(
            bare,
            self._read(name),
            lambda path: self._read(posixpath.join(folder, path)),
            lambda: [posixpath.relpath(f"/{other}", f"/{folder}") for other in self._entries],
        )

    def _read(self, name: str) -> bytes:
        entry = self._entries.get(posixpath.normpath(name))
        if entry is None:
            raise SceneError(f"{shown(name, 200)} is missing from {self._source.name}.", "file_not_found")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without a bound.
            raise SceneError(f"{self._source.name} has an unusual compression. Pack it as a plain zip.", "unsupported")
        try:
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise self._source.damaged(f"its entry {shown(name)} is damaged or encrypted ({str(error)[:80]})") from None
