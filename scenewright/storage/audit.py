"""A line of JSON for every call."""

import contextlib
import logging
import threading
from pathlib import Path

from scenewright.storage import modes

logger = logging.getLogger(__name__)

FILE_NAME = "audit.log"
MAX_BYTES = 10_000_000
OLDER_FILES = 5


class AuditLog:
    """Opens the file for each line. logging's rotating handler holds it open, which fails when processes share it."""

    def __init__(self, folder: Path, scene_file: Path | None = None) -> None:
        """Calls hold the scene's content, so the file is made no more open than `scene_file`."""
        self._scene_file = scene_file
        self._is_restricted = False
        self.path = folder / FILE_NAME
        self._lock = threading.Lock()
        self._failing = False

    def write(self, line: bytes) -> None:
        """Never raises: by now the call has happened, and its caller must hear so."""
        with self._lock:
            try:
                try:
                    size = self._append(line)
                except FileNotFoundError:
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    size = self._append(line)
                self._failing = False
            except OSError as error:
                if not self._failing:
                    logger.warning("The audit log cannot be written: %s", error)
                self._failing = True
                return
            if size > MAX_BYTES:
                self._rotate()

    def _append(self, line: bytes) -> int:
        with self.path.open("ab", buffering=0) as file:
            if not (self._is_restricted and file.tell()):
                modes.restrict(self.path, self._scene_file)
                self._is_restricted = True
            file.write(line + b"\n")
            return file.tell()

    def _rotate(self) -> None:
        files = [self.path, *(self.path.with_name(f"{FILE_NAME}.{age}") for age in range(1, OLDER_FILES + 1))]
        for age in reversed(range(OLDER_FILES)):
            with contextlib.suppress(OSError):  # Not there yet, or another process is rotating too.
                files[age].replace(files[age + 1])
