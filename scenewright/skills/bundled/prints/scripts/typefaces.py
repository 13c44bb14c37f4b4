"""Chooses fonts, and reads the outlines and spacing of their letters."""

import io
import math
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from manifold3d import CrossSection

from scenewright import SceneError, fonts
from scenewright.core.errors import did_you_mean, listed, shown

Point = tuple[float, float]

_TOLERANCE = 0.001
"""How far a facet may stray from a curve, as a share of the height of a capital."""
_PAIR_ADJUSTMENT, _EXTENSION = 2, 9  # Types of GPOS lookup.


class Typeface:
    """Lengths are in heights of a capital."""

    def __init__(self, data: bytes) -> None:
        self._font = TTFont(io.BytesIO(data), fontNumber=0)
        self._glyph_of: dict[int, str] = self._font.getBestCmap() or {}
        self._glyphs = self._font.getGlyphSet()
        self._em: float = self._font["head"].unitsPerEm
        # The H itself, since many fonts state no height of capitals, or a wrong one.
        tops = [y for contour in self._contours("H") for _, y in contour] if not self.lacks("H") else []
        self._capital: float = max(tops, default=0) or 0.72 * self._em
        self._contours_once = cache(self._contours)  # A CrossSection that is kept until exit is reported as a leak.

    def lacks(self, text: str) -> list[str]:
        return [letter for letter in dict.fromkeys(text) if letter != " " and ord(letter) not in self._glyph_of]

    def advance(self, letter: str) -> float:
        glyph = self._glyph_of.get(ord(letter))
        return float(self._glyphs[glyph].width if glyph else self._em / 4) / self._capital

    def kerning(self, first: str, second: str) -> float:
        left, right = (self._glyph_of.get(ord(letter)) for letter in (first, second))
        if self._kerning_lookups:
            return sum(_adjustment(lookup, left, right) for lookup in self._kerning_lookups) / self._capital
        tables = self._font["kern"].kernTables if "kern" in self._font else ()
        return float(sum(getattr(table, "kernTable", {}).get((left, right), 0) for table in tables)) / self._capital

    @cached_property
    def _kerning_lookups(self) -> list[list[Any]]:
        table = self._font["GPOS"].table if "GPOS" in self._font else None
        if table is None or not table.FeatureList:
            return []
        features = [record.Feature for record in table.FeatureList.FeatureRecord if record.FeatureTag == "kern"]
        numbers = sorted({number for feature in features for number in feature.LookupListIndex})
        lookups = [table.LookupList.Lookup[number] for number in numbers]
        unwrapped = ([one.ExtSubTable if k.LookupType == _EXTENSION else one for one in k.SubTable] for k in lookups)
        return [[one for one in subtables if one.LookupType == _PAIR_ADJUSTMENT] for subtables in unwrapped]

    def _contours(self, letter: str) -> list[list[Point]]:
        pen = _FlatteningPen(self._glyphs, _TOLERANCE * 0.72 * self._em)
        if ord(letter) in self._glyph_of:
            self._glyphs[self._glyph_of[ord(letter)]].draw(pen)
        return [contour for contour in pen.contours if len(contour) > 2]

    def outline(self, letter: str) -> CrossSection:
        """The non-zero rule is the fonts' own: it keeps holes, joins overlaps, and suits either direction."""
        return CrossSection.non_zero([np.array(contour) / self._capital for contour in self._contours_once(letter)])


def _adjustment(subtables: list[Any], left: str | None, right: str | None) -> float:
    """The first subtable that knows the pair decides."""
    for table in subtables:
        if left not in table.Coverage.glyphs:
            continue
        if table.Format == 1:
            records = table.PairSet[table.Coverage.glyphs.index(left)].PairValueRecord
            record = next((one for one in records if one.SecondGlyph == right), None)
        else:
            row = table.Class1Record[table.ClassDef1.classDefs.get(left, 0)]
            record = row.Class2Record[table.ClassDef2.classDefs.get(right, 0)]
        if record is not None:
            return getattr(getattr(record, "Value1", None), "XAdvance", 0)
    return 0


class _FlatteningPen(BasePen):  # type: ignore[misc]
    def __init__(self, glyphs: Any, tolerance: float) -> None:
        super().__init__(glyphs)
        self.contours: list[list[Point]] = []
        self._tolerance = tolerance

    def _moveTo(self, point: Point) -> None:
        self.contours.append([point])

    def _lineTo(self, point: Point) -> None:
        self.contours[-1].append(point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        controls = np.array([self.contours[-1][-1], first, second, end])
        bend = np.linalg.norm(np.diff(controls, 2, axis=0), axis=1).max()
        t = np.linspace(0, 1, math.ceil(math.sqrt(0.75 * bend / self._tolerance)) + 1)[1:-1, None]
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        self.contours[-1] += [*map(tuple, weights @ controls), end]


def runs_in(lines: list[str], font: str | bytes | None) -> Iterator[list[tuple[str, Typeface]]]:
    """Each line in stretches of one typeface. `font` is a family's name, a file's bytes, or None for any."""
    letters = "".join(dict.fromkeys("".join(lines)))
    if joined := [letter for letter in letters if _needs_shaping(letter)]:
        raise SceneError(
            f"{_named(joined)} must be reordered or joined, which text cannot do. Latin, Greek, Cyrillic, Chinese, "
            "Japanese and Korean work. For other scripts, import the lettering as an STL."
        )
    face = _chosen(font) if font else _default()
    if lacking := face.lacks(letters):
        if nowhere := [letter for letter in lacking if not fonts.font_for(letter)]:
            raise SceneError(
                f"neither the font nor any installed one has {_named(nowhere)}. Leave that out of text, or give a "
                f"font file that has it as font. {fonts.INSTALL_ADVICE}"
            )
        whole = fonts.font_for(letters)
        if font:
            other = f"Use font {_names(whole.path)[0]!r}, or leave" if whole else "Leave"
            raise SceneError(f"the font has no {_named(lacking)}. {other} font out to have one chosen.")
        if whole is None:
            yield from ([(run, _opened(one.path)) for run, one in fonts.runs_of(line) or ()] for line in lines)
            return
        bold = _families().get(_key(f"{_names(whole.path)[0]} bold"))
        face = _opened(bold if bold and not _opened(bold).lacks(letters) else whole.path)
    yield from ([(line, face)] for line in lines)


def _needs_shaping(letter: str) -> bool:
    is_indic = "\u0900" <= letter <= "\u0dff" or "\u0f00" <= letter <= "\u109f" or "\u1780" <= letter <= "\u17ff"
    return is_indic or unicodedata.bidirectional(letter) in ("R", "AL")


def _named(letters: list[str]) -> str:
    return listed([f"{letter!r} (U+{ord(letter):04X})" for letter in letters])


@cache
def _default() -> Typeface:
    """Bitstream Vera comes with reportlab, so it is the same on every machine. Bold strokes print at small sizes."""
    return Typeface((files("reportlab") / "fonts" / "VeraBd.ttf").read_bytes())


@lru_cache(maxsize=8)
def _opened(path: Path) -> Typeface:
    return Typeface(path.read_bytes())


def _chosen(font: str | bytes) -> Typeface:
    if isinstance(font, bytes):
        try:
            return Typeface(font)
        except Exception:  # fontTools raises whatever its parsing ran into.
            raise SceneError("the font file is damaged, or is not TrueType or OpenType.", "bad_file") from None
    if path := _families().get(_key(font)):
        return _opened(path)
    known = list(dict.fromkeys(name for path in _families().values() for name in _names(path)[:1]))
    raise SceneError(
        f"no font named {shown(font)} is installed.{did_you_mean(font, known)} Leave font out, give the path of a "
        f".ttf or .otf file, or use one of: {listed(known, 12) or 'none'}.",
        "not_found",
    )


@cache
def _families() -> dict[str, Path]:
    """By family, by full name and by file name. The plainest face comes last, and so keeps its family's name."""
    paths = fonts.installed()
    by_family = {_key(name): path for path in reversed(paths) for name in _names(path)[:1]}
    exact = {_key(name): path for path in paths if _names(path) for name in (*_names(path)[1:], path.stem)}
    return dict(reversed(by_family.items())) | exact


@cache
def _names(path: Path) -> tuple[str, ...]:
    """Its family and its full name, or nothing for a damaged file."""
    try:
        with path.open("rb") as file:
            table = TTFont(file, fontNumber=0, lazy=True)["name"]
            return tuple(filter(None, (table.getBestFamilyName(), table.getBestFullName())))
    except Exception:
        return ()


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
