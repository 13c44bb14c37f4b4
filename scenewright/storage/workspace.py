"""Which files tools may read and write, and the rule that an export replaces only what we wrote."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from scenewright import progress
from scenewright.core.errors import SceneError, shown
from scenewright.storage import audit
from scenewright.storage.asset_folder import asset_folder
from scenewright.storage.atomic import prepared, sync_folder
from scenewright.storage.ledger import Ledger
from scenewright.storage.log import log_path
from scenewright.storage.snapshot import digest

PathLike = str | os.PathLike[str]


class Workspace:
    """Without a root, as in a Python program with its own scene, paths are free and start at the current folder."""

    def __init__(self, ledger: Ledger, root: Path | None, asset_dirs: Iterable[Path] = ()) -> None:
        self.root = root and root.resolve()
        self.asset_dirs = [folder.resolve() for folder in asset_dirs]
        self.protected: list[Path] = []
        """Files and folders that no tool may write, such as skills. They must be resolved."""
        self._ledger = ledger
        self._private = [self.root / audit.FILE_NAME] if self.root else []
        if ledger.snapshot:
            self._private.append(log_path(ledger.snapshot.path))
            self.protected += [ledger.snapshot.path, asset_folder(ledger.snapshot.path)]

    def _resolve(self, path: PathLike, base: Path | None = None) -> Path:
        text = os.fspath(path)
        try:
            if not text.strip() or not text.isprintable():
                raise ValueError
            # Models write Windows paths with either slash, whatever the server runs on.
            given = Path(text.replace("\\", "/") if self.root else text).expanduser()
            if self.root and given.drive.startswith("\\\\") and not any(map(given.is_relative_to, self.read_roots)):
                raise ValueError  # Resolving a network path would connect to that host.
            return ((base or self.root or Path.cwd()) / given).resolve()
        except (ValueError, OSError, RuntimeError):
            raise SceneError(f"path {shown(text)} is not a usable file name.", "invalid_path") from None

    @property
    def read_roots(self) -> list[Path]:
        return [self.root or Path.cwd(), *self.asset_dirs]

    def is_scene_file(self, path: PathLike) -> bool:
        return self._ledger.snapshot is not None and self._resolve(path) == self._ledger.snapshot.path

    def _is_private(self, path: Path) -> bool:
        """The audit log and the commit log, with their rotated and temporary files."""
        return any(_folded(path).startswith(_folded(private)) for private in self._private)

    def may_read(self, path: Path) -> bool:
        """`path` must be resolved."""
        return (not self.root or any(map(path.is_relative_to, self.read_roots))) and not self._is_private(path)

    def readable(self, path: PathLike, beside: Path | None = None) -> Path:
        """Where to read `path`, which may not exist. It is sought in the folder `beside`, or else in each read root."""
        candidates = [self._resolve(path, base) for base in ([beside] if beside else self.read_roots)]
        allowed = [candidate for candidate in candidates if self.may_read(candidate)]
        if not allowed:
            folders = ", ".join(map(str, self.read_roots))
            message = f"path {shown(os.fspath(path), 200)} may not be read. Files are read only from {folders}."
            raise SceneError(f"{message} The operator can add folders with SCENE_ASSET_DIRS.", "outside_workspace")
        return next((candidate for candidate in allowed if os.path.exists(candidate)), allowed[0])  # noqa: PTH110

    def writable(self, path: PathLike) -> Path:
        """Where to write `path`, with links followed."""
        if self._ledger.read_only:
            raise SceneError("The scene is open read-only, so no file can be written.", "read_only")
        target = self._resolve(path)
        if self.root and not target.is_relative_to(self.root):
            message = f"path {shown(os.fspath(path), 200)} leaves the workspace, {self.root}."
            raise SceneError(f"{message} Send a path inside it, such as 'out/{target.name}'.", "outside_workspace")
        if self.root and ":" in str(target.relative_to(self.root)):  # A drive, or a hidden stream, on Windows.
            raise SceneError(f"path {shown(os.fspath(path), 200)} must not contain a colon.", "invalid_path")
        is_protected = any(f"{_folded(target)}/".startswith(f"{_folded(kept)}/") for kept in self.protected)
        if is_protected or self._is_private(target):
            raise SceneError(f"{target} belongs to the server and cannot be written. Choose another path.", "protected")
        return target

    def write(self, files: Mapping[Path, bytes], overwrite: bool) -> None:
        """Write files that belong together. All are checked and on disk before the first gets its name."""
        targets = {self.writable(path): data for path, data in files.items()}
        try:
            for target, data in targets.items():
                if target.is_dir():
                    raise SceneError(f"{target} is a folder. Send the path of a file.", "invalid_path")
                if not overwrite and target.exists() and not self._is_replaceable(target, data):
                    message = f"{target} exists, and was not exported from this scene or has been changed since."
                    raise SceneError(f"{message} Send overwrite=true to replace it, or another path.", "file_exists")
            with contextlib.ExitStack() as stack:
                temporaries = {}
                for target, data in targets.items():
                    progress.stop_if_cancelled()
                    temporaries[target] = stack.enter_context(prepared(target, data))
                progress.stop_if_cancelled()
                for target, temporary in temporaries.items():
                    temporary.replace(target)
        except OSError as error:
            raise SceneError(f"{target} could not be written: {error.strerror or error}.", "storage_failed") from error
        for folder in {target.parent for target in targets}:
            sync_folder(folder)
        for target, data in targets.items():
            with contextlib.suppress(SceneError):  # The file is there. Unnoted, it will merely need `overwrite`.
                self._ledger.save_note(self._note_key(target), digest(data))

    def _is_replaceable(self, target: Path, data: bytes) -> bool:
        present = target.read_bytes()
        return present == data or digest(present) == self._ledger.note(self._note_key(target))

    def _note_key(self, target: Path) -> str:
        return f"export:{(target.relative_to(self.root) if self.root else target).as_posix()}"


def _folded(path: Path) -> str:
    """Windows and macOS ignore case in file names."""
    return path.as_posix().casefold()
