"""Finding packages in folders, and telling whether one has changed."""

import contextlib
import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from scenewright.skills.package import MANIFEST

MAX_LEVELS = 4
MAX_FILES = 512

_SKIPPED = frozenset({"__pycache__", "node_modules", "venv"})

Signature = tuple[tuple[str, int, int, int], ...]


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            kept = [entry for entry in found if entry.name[0] != "." and entry.name not in _SKIPPED]
    except OSError:  # Not there yet, or just removed.
        return []
    return sorted(kept, key=lambda entry: entry.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads back to itself.
        return False


def find_packages(roots: Iterable[Path]) -> list[Path]:
    """Each folder at or below `roots` that holds a SKILL.md, once and with links resolved."""
    found: dict[str, None] = {}
    seen: set[str] = set()

    def visit(folder: str, levels: int) -> None:
        if folder in seen:
            return
        seen.add(folder)
        if os.path.isfile(f"{folder}{os.sep}{MANIFEST}"):  # noqa: PTH113  This runs several times a second.
            found[folder] = None
            return
        for entry in _entries(folder) if levels else ():
            if _is_folder(entry):
                # On Windows a junction leads elsewhere too, and is not a symlink.
                visit(os.path.realpath(entry) if entry.is_symlink() or os.name == "nt" else entry.path, levels - 1)

    for root in roots:
        visit(os.path.realpath(root.parent if root.name == MANIFEST else root), MAX_LEVELS)
    return list(map(Path, found))


def package_files(folder: Path) -> Iterator[os.DirEntry[str]]:
    """Its files, nearest the top first, without hidden ones and caches."""
    pending: deque[tuple[str | Path, int]] = deque([(folder, MAX_LEVELS)])
    count = 0
    while pending:
        current, levels = pending.popleft()
        for entry in _entries(current):
            if not _is_folder(entry):
                yield entry
                if (count := count + 1) == MAX_FILES:
                    return
            elif levels:
                pending.append((entry.path, levels - 1))


def signature(folder: Path) -> Signature:
    """Differs after any file of the package is added, removed or saved."""
    stamps = []
    for entry in package_files(folder):
        with contextlib.suppress(OSError):
            status = entry.stat()
            stamps.append((entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return tuple(stamps)
