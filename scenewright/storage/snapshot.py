"""The readable scene file."""

import hashlib
import time
from pathlib import Path

Signature = tuple[int, int, int, int] | None

_PATIENCE_SECONDS = 30


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def signature_of(path: Path) -> Signature:
    """Changes whenever the file or its mode does. None if there is no file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode)


def is_being_written(signature: Signature) -> bool:
    """Whether the file has just been emptied, as an editor or `generator > scene.json` does before it writes."""
    return signature is not None and not signature[1] and abs(time.time() - signature[0] / 1e9) < _PATIENCE_SECONDS


class Snapshot:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._accepted: Signature | bool = False

    def signature(self) -> Signature:
        return signature_of(self.path)

    @property
    def was_read(self) -> bool:
        """Since the scene was opened."""
        return self._accepted is not False

    def may_have_changed(self) -> bool:
        return self.signature() != self._accepted

    def accept(self, signature: Signature) -> None:
        """Note that the file with this signature is accounted for in the log."""
        self._accepted = signature

    def forget(self) -> None:
        self._accepted = False

    def read(self) -> bytes | None:
        """None if the file is missing or blank: there is nothing in it to take in or to lose."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        return data if data.strip() else None
