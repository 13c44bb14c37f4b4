"""Replacing files so that a crash or a power cut leaves either the old one or the new."""

import contextlib
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from scenewright.storage.modes import mode_within


def write_atomically(path: Path, data: bytes, like: Path | None = None) -> None:
    """The file keeps its mode. A new one is no more open than `like`."""
    with prepared(path, data, like) as temporary:
        temporary.replace(path)
    sync_folder(path.parent)


@contextlib.contextmanager
def prepared(path: Path, data: bytes, like: Path | None = None) -> Iterator[Path]:
    """A file beside `path` with `data` safely in it, for the caller to rename. Otherwise it is removed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}.tmp")
    replaced = path.stat() if path.exists() else None
    mode = 0o600 if replaced else mode_within(0o666, like)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if replaced and sys.platform != "win32":
                with contextlib.suppress(OSError):  # We may not be in that group.
                    os.fchown(file.fileno(), -1, replaced.st_gid)
                with contextlib.suppress(OSError):  # Some file systems have no modes.
                    os.fchmod(file.fileno(), stat.S_IMODE(replaced.st_mode))
            file.write(data)
            file.flush()
            _sync(file.fileno())
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """A rename lasts only once its folder is synced. Windows and some network drives cannot do that."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # There fsync leaves the data in the drive's cache.
        import fcntl

        with contextlib.suppress(OSError):  # Network drives refuse it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
