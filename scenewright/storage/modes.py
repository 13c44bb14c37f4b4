"""Keeps the files that hold a scene's content as private as the scene file."""

import contextlib
import stat
from pathlib import Path


def mode_within(mode: int, like: Path | None) -> int:
    """`mode` less what `like`, if it exists, denies to the group and to others. Who may read it may enter a folder."""
    if like is None or not like.exists():
        return mode
    allowed = like.stat().st_mode & 0o066
    return mode & (0o7700 | allowed | (allowed & 0o044) >> 2)


def restrict(path: Path, like: Path | None) -> bool:
    """Make `path` no more open than `like`, if it exists and is ours to change. Says whether that changed it."""
    with contextlib.suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if (narrower := mode_within(mode, like)) != mode:
            path.chmod(narrower)
            return True
    return False
