"""The folder of meshes and images beside the scene file."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from scenewright.formats.assets import Assets
from scenewright.storage import modes
from scenewright.storage.atomic import prepared, sync_folder
from scenewright.storage.snapshot import Signature, signature_of


def asset_folder(scene_file: Path) -> Path:
    return scene_file.with_name(f"{scene_file.name}.assets")


class AssetFolder(Assets):
    """No committed asset is ever removed, since the history, a checkpoint or an old git commit may name it."""

    def __init__(self, scene_file: Path) -> None:
        super().__init__(self._read)
        self.folder = asset_folder(scene_file)
        self._scene_file = scene_file
        self._present: set[str] = set()
        self._added: list[Path] = []
        self._tried: dict[str, Signature] = {}

    def _read(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except OSError:
            return None

    def _holds(self, name: str) -> bool:
        if name not in self._present and name not in self.missing and (self.folder / name).is_file():
            self._present.add(name)
        return name in self._present

    def _write(self, name: str, data: bytes) -> None:
        if not self.folder.is_dir():
            self.folder.mkdir(modes.mode_within(0o777, self._scene_file), parents=True, exist_ok=True)
            sync_folder(self.folder.parent)
        with prepared(self.folder / name, data, self._scene_file) as temporary:
            self._added.append(temporary.replace(self.folder / name))
        self._present.add(name)

    @contextlib.contextmanager
    def adding(self) -> Iterator[None]:
        self._present.clear()  # A file that was deleted since is written again from memory.
        self._added.clear()
        try:
            yield
        finally:
            for file in self._added:
                with contextlib.suppress(OSError):
                    file.unlink()

    def keep_added(self) -> None:
        if self._added:
            sync_folder(self.folder)
            self._added.clear()

    def _is_worth_trying(self, name: str) -> bool:
        try:
            signature = signature_of(self.folder / name)
        except OSError:
            return False
        is_new, self._tried[name] = signature != self._tried.get(name), signature
        return is_new

    def recover(self) -> bool:
        has_returned = super().recover()
        if has_returned:
            self._tried.clear()
        return has_returned

    def restrict(self) -> None:
        """Make the folder and its files no more open than the scene file."""
        if modes.restrict(self.folder, self._scene_file):
            for file in self.folder.iterdir():
                modes.restrict(file, self._scene_file)
