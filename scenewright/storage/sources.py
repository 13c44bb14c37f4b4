"""Finding and reading the files that imports ask for, within the folders that the workspace allows."""

import difflib
import os
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from scenewright.core.errors import SceneError, listed, shown
from scenewright.formats import catalog
from scenewright.formats.limits import MAX_BYTES, check_limit
from scenewright.formats.requests import ImportRequest
from scenewright.formats.source import SourceFile
from scenewright.storage.workspace import PathLike, Workspace

_MOST_ENTRIES_SEARCHED = 20_000
_MOST_FILES_SUGGESTED = 20


def is_folder(workspace: Workspace, path: PathLike) -> bool:
    return os.path.isdir(workspace.readable(path))  # noqa: PTH112  # Path.is_dir raises on too long a name.


def importable_files(workspace: Workspace, folder: PathLike) -> list[str]:
    """The importable files in and below a folder, as paths that an import takes. "." covers the asset folders too."""
    found = workspace.readable(folder)
    return sorted(_search(workspace, workspace.read_roots if Path(folder) == Path() else [found]))


def open_source(workspace: Workspace, path: PathLike, request: ImportRequest) -> SourceFile:
    file = workspace.readable(path)
    if not os.path.isfile(file):  # noqa: PTH113
        raise _not_found(workspace, path, file)
    catalog.format_of(file.name, "read")

    def fetch(reference: str) -> bytes:
        neighbour = workspace.readable(f"./{reference}" if reference.startswith("~") else reference, file.parent)
        if not os.path.isfile(neighbour):  # noqa: PTH113
            message = f"{file.name} needs {shown(reference, 200)}, which is missing. Put it in {neighbour.parent}."
            raise SceneError(message, "file_not_found")
        return _read(neighbour)

    return SourceFile(
        file.name, _read(file), fetch, request, list_neighbours=lambda: _neighbours(workspace, file.parent)
    )


def _neighbours(workspace: Workspace, folder: Path) -> list[str]:
    """The files below a folder, and those just around it: downloads often have textures beside the model's folder."""
    entries = list(islice(_entries(folder), _MOST_ENTRIES_SEARCHED))
    if workspace.may_read(folder.parent):
        around = takewhile(lambda entry: folder.parent in Path(entry.path).parents[:2], _entries(folder.parent))
        entries += islice(around, _MOST_ENTRIES_SEARCHED)
    return [os.path.relpath(entry.path, folder).replace(os.sep, "/") for entry in entries if entry.is_file()]


def read_file(workspace: Workspace, path: PathLike) -> bytes:
    """Any file in the allowed folders, such as an image or a font."""
    file = workspace.readable(path)
    if not os.path.isfile(file):  # noqa: PTH113
        raise SceneError(f"There is no file at {file}.", "file_not_found")
    return _read(file)


def _read(file: Path) -> bytes:
    try:
        check_limit(file.stat().st_size, MAX_BYTES, f"bytes in {file.name}")
        return file.read_bytes()
    except OSError as error:
        raise SceneError(f"{file} could not be read: {error.strerror or error}.", "storage_failed") from error


def _not_found(workspace: Workspace, path: PathLike, file: Path) -> SceneError:
    nearby = _search(workspace, [file.parent, *workspace.read_roots] if workspace.root else [file.parent])
    wanted = file.stem.casefold()[:100]

    def likeness(other: str) -> float:
        stem = Path(other).stem.casefold()
        return difflib.SequenceMatcher(a=stem, b=wanted).quick_ratio() + (wanted in stem)

    files = sorted(nearby, key=likeness, reverse=True)[:_MOST_FILES_SUGGESTED]
    folders = ", ".join(map(str, workspace.read_roots))
    hint = f"Importable files nearby: {listed(files, 10)}." if files else f"No importable file is in {folders}."
    return SceneError(f"There is no file {shown(os.fspath(path), 200)}. {hint}", "file_not_found", files=files)


def _search(workspace: Workspace, folders: Iterable[Path]) -> list[str]:
    endings = tuple(catalog.endings("read"))
    found: dict[str, None] = {}
    for folder in filter(workspace.may_read, folders):
        for entry in islice(_entries(folder), _MOST_ENTRIES_SEARCHED):
            if entry.name.lower().endswith(endings) and entry.is_file() and entry.path.isprintable():
                file = Path(entry.path)
                if workspace.may_read(file.resolve()) and not workspace.is_scene_file(file):
                    found[_shortest(workspace, file)] = None
    return list(found)


def _entries(top: Path) -> Iterator[os.DirEntry[str]]:
    """Shallow ones first, so that a search which is cut short has seen the nearest."""
    folders = [os.fspath(top)]
    for folder in folders:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(islice(listing, _MOST_ENTRIES_SEARCHED), key=lambda entry: entry.name)
        except OSError:
            continue
        shown_entries = [entry for entry in entries if not entry.name.startswith(".")]
        folders += [entry.path for entry in shown_entries if entry.is_dir(follow_symlinks=False)]
        yield from shown_entries


def _shortest(workspace: Workspace, file: Path) -> str:
    """A path relative to a read root, unless that would find another file in an earlier root."""
    roots = workspace.read_roots
    for place, root in enumerate(roots):
        if file.is_relative_to(root):
            relative = file.relative_to(root)
            if not any((earlier / relative).exists() for earlier in roots[:place]):
                return relative.as_posix()
    return file.as_posix()
