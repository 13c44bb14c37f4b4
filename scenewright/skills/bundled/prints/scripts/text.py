"""Text as a solid."""

import unicodedata
from collections.abc import Iterator

from manifold3d import CrossSection, OpType

from scenewright import Part, SceneError, progress
from scenewright.geometry import solids

from .typefaces import Typeface, runs_in

MAX_LETTERS = 1000
_LINE_PITCH = 1.6
_SHARE_LEFT_OF_MIDDLE = {"left": 0.0, "center": 0.5, "right": 1.0}


def text(
    text: str,
    height: float,
    depth: float,
    font: str | bytes | None,
    anchor: str,
    align: str,
    spacing: float,
    max_width: float | None,
) -> Iterator[Part]:
    if len(text) > MAX_LETTERS:
        raise SceneError(f"text has {len(text):,} letters; the most is {MAX_LETTERS:,}. Split it.", "limit_exceeded")
    lines = [_plain(line) for line in text.strip().splitlines()]
    drawn = []
    for number, runs in enumerate(runs_in(lines, font)):
        line = _line(runs, spacing / height)
        if not line.is_empty():
            left, _, right, _ = line.bounds()
            drawn.append(line.translate((-left - (right - left) * _SHARE_LEFT_OF_MIDDLE[align], -number * _LINE_PITCH)))
    if not drawn:
        raise SceneError("text has nothing to draw. Give it at least one letter.")
    outline = CrossSection.batch_boolean(drawn, OpType.Add)
    left, bottom, right, top = outline.bounds()
    size = height if max_width is None else min(height, max_width / (right - left))
    level = {"bottom": bottom, "baseline": 0.0, "middle": (bottom + top) / 2}[anchor]
    solid = outline.extrude(1).translate((-(left + right) / 2, -level, -0.5)).scale((size, size, depth))
    yield Part("letters", mesh=solids.to_mesh(solid))


def _plain(line: str) -> str:
    """With accents joined to their letters, one sort of space, and none of the invisible marks that pasting brings."""
    letters = unicodedata.normalize("NFC", line.expandtabs(4))
    shown = (one for one in letters if unicodedata.category(one) != "Cf" and not "\ufe00" <= one <= "\ufe0f")
    return "".join(" " if letter.isspace() else letter for letter in shown)


def _line(runs: list[tuple[str, Typeface]], spacing: float) -> CrossSection:
    """In heights of a capital, on the baseline."""
    placed, pen = [], 0.0
    for letters, face in runs:
        for before, letter in zip((None, *letters), letters, strict=False):
            progress.stop_if_cancelled()
            pen += face.kerning(before, letter) if before else 0
            placed.append(face.outline(letter).translate((pen, 0)))
            pen += face.advance(letter) + spacing
    return CrossSection.batch_boolean(placed, OpType.Add)
