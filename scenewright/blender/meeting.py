"""Where the add-on finds a restarted server, which has a new port and new keys.

The add-on asks for a scene by making a folder that only this user can read. Each server of that scene that starts
later leaves a read-only address in it. The folder is in the home folder, since Blender's Flatpak and a server that a
chat client starts do not agree on any other.
"""

import contextlib
import hashlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

LASTING_SECONDS = 30 * 24 * 3600
_REQUEST = "followed"


def _root() -> Path:
    return Path(os.path.expanduser("~"), ".scenewright", "blender")  # noqa: PTH111 (Path.home() can raise)


def _digest(pasted: str) -> bytes:
    return hashlib.sha256(pasted.encode()).hexdigest().encode()


def ask_for(source: str, pasted: str) -> None:
    """For the add-on, once the address that the person pasted has led to the scene that `source` stands for."""
    if re.fullmatch(r"[0-9a-f]+", source):
        with contextlib.suppress(OSError):
            (_root() / source).mkdir(0o700, parents=True, exist_ok=True)
            (_root() / source / _REQUEST).write_bytes(_digest(pasted))


def offers(pasted: str) -> dict[Path, str]:
    """For the add-on: the addresses left by servers of the scene that `pasted` once led to, each with its file."""
    found: dict[Path, str] = {}
    for request in _root().glob(f"*/{_REQUEST}"):
        with contextlib.suppress(OSError, ValueError):
            if request.read_bytes() == _digest(pasted):
                found |= {file: file.read_text(encoding="utf-8") for file in request.parent.glob("*.url")}
    return found


def is_asked_for(source: str) -> bool:
    try:
        return time.time() - (_root() / source / _REQUEST).stat().st_mtime < LASTING_SECONDS
    except OSError:
        return False


@contextlib.contextmanager
def offering(source: str, address: str) -> Iterator[None]:
    """For a server that listens at `address`."""
    file = _root() / source / f"{os.getpid()}.url"
    draft = file.with_suffix(".tmp")
    draft.touch(0o600)
    draft.write_text(address, encoding="utf-8")
    draft.replace(file)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            file.unlink()
