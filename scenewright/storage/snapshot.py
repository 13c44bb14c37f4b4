"""The readable scene file and the asset folder beside it."""

import hashlib
import time
from pathlib import Path

from scenewright.formats.assets import Assets
from scenewright.storage.atomic import write_atomically

Signature = tuple[int, int, int] | None

_PATIENCE_SECONDS = 30


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def asset_folder(scene_file: Path) -> Path:
    return scene_file.with_name(f"{scene_file.name}.assets")


class AssetFolder(Assets):
    """Assets as files. None is ever removed, since the history, a checkpoint or an old git commit may name it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(lambda name: (folder / name).read_bytes() if (folder / name).is_file() else None)
        self._folder = folder
        self._written: set[str] = set()

    def _holds(self, name: str) -> bool:
        if name not in self._written and (self._folder / name).is_file():
            self._written.add(name)
        return name in self._written

    def _write(self, name: str, data: bytes) -> None:
        write_atomically(self._folder / name, data)


class Snapshot:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._accepted: Signature | bool = False

    def signature(self) -> Signature:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return (status.st_mtime_ns, status.st_size, status.st_ino)

    def may_have_changed(self) -> bool:
        return self.signature() != self._accepted

    def is_being_written(self) -> bool:
        """Whether the file has just been emptied, as `generator > scene.json` does well before it writes."""
        signature = self.signature()
        return signature is not None and not signature[1] and abs(time.time() - signature[0] / 1e9) < _PATIENCE_SECONDS

    def accept(self, signature: Signature) -> None:
        """Note that the file with this signature is accounted for in the log."""
        self._accepted = signature

    def read(self) -> bytes | None:
        """None if the file is missing or blank: there is nothing in it to take in or to lose."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        return data if data.strip() else None
