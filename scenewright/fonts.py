"""Finds the system's fonts by the letters that they have, for pictures, drawings and solid text."""

import os
import sys
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

INSTALL_ADVICE = (
    "Install a font that has those letters, such as Noto Sans (on Debian or Ubuntu: "
    "apt install fonts-noto-core fonts-noto-cjk), and restart the server."
)

_SUFFIXES = (".ttf", ".ttc", ".otf")
# The starts of file names: plain sans-serif faces of Linux, Windows and macOS, for European scripts and then for CJK.
_PREFERRED = (
    *("dejavusans.", "notosans-regular", "liberationsans-regular", "segoeui.", "arial.", "helvetica."),
    *("notosanscjk", "sourcehansans", "wqy", "msyh.", "malgun.", "pingfang", "hiragino sans", "arial unicode"),
    "notosans",
)
_STYLED = ("bold", "italic", "oblique", "light", "thin", "black", "condensed", "narrow", "mono", "serif")


class Font(NamedTuple):
    """Of a collection (.ttc), the first face is meant."""

    path: Path
    letters: frozenset[int]
    is_truetype: bool
    """Whether its outlines are quadratic, which is all that some PDF writers can embed."""

    def has(self, text: str) -> bool:
        return self.letters.issuperset(map(ord, text))


@lru_cache(maxsize=1024)
def font_for(text: str, truetype_only: bool = False) -> Font | None:
    """The plainest font that has every letter of `text`."""
    fonts = filter(None, map(read_font, installed()))
    return next((font for font in fonts if font.has(text) and (font.is_truetype or not truetype_only)), None)


def runs_of(text: str, truetype_only: bool = False) -> list[tuple[str, Font]] | None:
    """`text` in stretches that one font each can draw, or None if some letter is in no font."""
    if font := font_for(text, truetype_only):
        return [(text, font)]
    runs: list[tuple[str, Font]] = []
    for letter in text:
        if runs and runs[-1][1].has(letter):
            runs[-1] = (runs[-1][0] + letter, runs[-1][1])
        elif font := font_for(letter, truetype_only):
            runs.append((letter, font))
        else:
            return None
    return runs


@cache
def installed() -> list[Path]:
    """Every font file, the plainest first."""

    def rank(path: Path) -> tuple[bool, int, str]:
        name = path.name.lower()
        place = next((place for place, start in enumerate(_PREFERRED) if name.startswith(start)), len(_PREFERRED))
        return any(style in name for style in _STYLED), place, name

    files = (path for folder in _folders() for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES)
    # macOS's LastResort claims every letter, and draws a box for each.
    return sorted((path for path in files if "lastresort" not in path.name.lower()), key=rank)


@cache
def read_font(path: Path) -> Font | None:
    """None for a file that is damaged, or that holds pictures and not outlines."""
    from fontTools.ttLib import TTFont

    try:
        with path.open("rb") as file:
            font = TTFont(file, fontNumber=0, lazy=True)
            if "CBDT" in font or "sbix" in font or not ("glyf" in font or "CFF " in font):
                return None
            # Numbers for names spare fontTools the reading of every glyph's name, which takes a second for CJK.
            font.setGlyphOrder(list(map(str, range(font["maxp"].numGlyphs))))
            return Font(path, frozenset(font.getBestCmap() or ()), "glyf" in font)
    except Exception:  # fontTools raises whatever its parsing ran into.
        return None


def _folders() -> list[Path]:
    home, windows = Path.home(), Path(os.environ.get("WINDIR", "C:/Windows"))
    folders = {
        "win32": [
            windows / "Fonts",
            home / "AppData/Local/Microsoft/Windows/Fonts",
        ],
        "darwin": [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"],
    }
    elsewhere = [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), home / ".local/share/fonts", home / ".fonts"]
    return folders.get(sys.platform, elsewhere)
