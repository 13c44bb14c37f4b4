"""Finding the file that a model means, when the path in it was right only on its author's computer."""

import posixpath
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".tif", ".tiff", ".gif", ".dds", ".psd", ".exr")
_TEXTURE_FOLDERS = ("textures", "texture", "tex", "maps", "images")


class Match(NamedTuple):
    path: str
    is_sure: bool
    """Whether it is the path that was asked for, or the end of it, apart from spelling."""


class Lookup:
    """Over paths relative to a model's folder, with forward slashes."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_stem: dict[str, list[tuple[str, list[str]]]] = {}
        for path in paths:
            steps = _steps(path)
            self._by_stem.setdefault(posixpath.splitext(steps[-1])[0], []).append((path, steps))

    def best(self, reference: str) -> Match | None:
        wanted = _steps(reference)
        stem, ending = posixpath.splitext(wanted[-1])
        ranked = []
        for path, steps in self._by_stem.get(stem, ()):
            is_namesake = steps[-1] == wanted[-1]
            if not (is_namesake or (ending in _PICTURES and steps[-1].endswith(_PICTURES))):
                continue
            folders = [step for step in steps[:-1] if step != ".."]
            fits = folders == wanted[-1 - len(folders) : -1]
            is_usual = len(folders) == 1 and folders[0] in _TEXTURE_FOLDERS
            is_above = steps[0] == ".."
            if is_above and not (is_usual or (fits and (folders or wanted[0] == ".."))):
                continue  # Beside the model's folder lie other models.
            nearness = -len(folders) if fits else len(folders)
            is_sure = is_namesake and (fits or is_usual)
            ranked.append((not is_namesake, not is_sure, is_above, not fits, nearness, Match(path, is_sure)))
        return min(ranked)[-1] if ranked else None


def _steps(path: str) -> list[str]:
    """macOS stores accents apart from their letters, and Windows ignores case."""
    plain = unicodedata.normalize("NFC", unquote(path).replace("\\", "/")).casefold()
    return posixpath.normpath(plain).split("/")
