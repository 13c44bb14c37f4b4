"""Smooth lines, boxes and text over a picture. Text is in the font that Pillow ships, or else the system's."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scenewright import fonts

INK, FAINT_INK, PAPER = "#232a35", "#5f6a79", "#ffffffe6"

Point = tuple[float, float]
Box = tuple[float, float, float, float]
_Face = ImageFont.FreeTypeFont | ImageFont.ImageFont

_FINE = 4  # Pillow does not smooth shapes, so they are drawn this much larger and reduced.
_NO_SUCH_LETTER = "\uffff"


@lru_cache(maxsize=16)
def _font(size: int, path: Path | None = None) -> _Face:
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


@lru_cache(maxsize=4096)
def _glyph(character: str) -> bytes:
    image = Image.new("L", (24, 24))
    ImageDraw.Draw(image).text((2, 2), character, 255, _font(16))
    return image.tobytes()


def _is_basic(text: str) -> bool:
    return all(_glyph(character) != _glyph(_NO_SUCH_LETTER) for character in text)


def can_draw(text: str) -> bool:
    return min(text, default=" ") >= " " and (_is_basic(text) or bool(fonts.runs_of(text)))


def _runs(text: str, size: int) -> list[tuple[str, _Face]]:
    runs = None if _is_basic(text) else fonts.runs_of(text)
    return [(run, _font(size, font.path)) for run, font in runs] if runs else [(text, _font(size))]


def shortened(text: str, length: int) -> str:
    """Cut in the middle, since names often differ only in the number at their end."""
    return text if len(text) <= length else f"{text[: length - 9]}...{text[-6:]}"


def text_size(width: int, height: int) -> int:
    """In pixels, for a picture of this size."""
    return max(11, round(min(width, height * 4 / 3) / 62))


class Canvas:
    def __init__(self, image: Image.Image, em: int) -> None:
        self.image = image
        self.em = em
        """The size of text, and the unit that everything else is laid out in."""
        self.covered = np.zeros((image.height, image.width), bool)
        """The pixels that have been drawn over."""

    def width_of(self, text: str) -> float:
        return sum(font.getlength(run) for run, font in _runs(text, self.em))

    def text(self, at: Point, text: str, color: str = INK, anchor: str = "lm") -> None:
        draw, left = ImageDraw.Draw(self.image), at[0] - self.width_of(text) * "lmr".index(anchor[0]) / 2
        for run, font in _runs(text, self.em):
            place = (round(left), round(at[1]))
            draw.text(place, run, color, font, "l" + anchor[1])
            self.cover(draw.textbbox(place, run, font, "l" + anchor[1]))
            left += font.getlength(run)

    def box(self, box: Box, color: str, radius: float, outline: str | None = None) -> None:
        left, top, right, bottom = (round(side) for side in box)
        patch = Image.new("RGBA", ((right - left) * _FINE, (bottom - top) * _FINE))
        corners = (0, 0, patch.width - 1, patch.height - 1)
        ImageDraw.Draw(patch).rounded_rectangle(corners, radius * _FINE, color, outline, _FINE)
        self._paste(patch, left, top)
        self.cover((left, top, right, bottom))

    def line(self, start: Point, end: Point, color: str, width: float = 1) -> None:
        left, top = (int(min(a, b) - width - 1) for a, b in zip(start, end, strict=True))
        size = [int(abs(a - b) + 2 * width + 4) * _FINE for a, b in zip(start, end, strict=True)]
        patch = Image.new("RGBA", (size[0], size[1]))
        ends = [((x - left) * _FINE, (y - top) * _FINE) for x, y in (start, end)]
        ImageDraw.Draw(patch).line(ends, color, round(width * _FINE))
        self._paste(patch, left, top)

    def cover(self, box: Box) -> None:
        self.covered[region(box)] = True

    def is_free(self, box: Box) -> bool:
        within = min(box) >= 0 and box[2] <= self.image.width and box[3] <= self.image.height
        return within and not self.covered[region(box)].any()

    def _paste(self, patch: Image.Image, left: int, top: int) -> None:
        patch = patch.reduce(_FINE)
        self.image.paste(patch, (left, top), patch)


def region(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, round(side)) for side in box)
    return slice(top, bottom), slice(left, right)


class Captions:
    """Stands a number in for each text that no font can draw, and remembers which."""

    def __init__(self) -> None:
        self.numbers: dict[str, str] = {}

    def preview(self, text: str) -> str:
        """What `use` would give."""
        caption = shortened(text, 32)
        return caption if can_draw(caption) else self.numbers.get(text, f"#{len(self.numbers) + 1}")

    def use(self, text: str) -> str:
        caption = self.preview(text)
        if not can_draw(shortened(text, 32)):
            self.numbers[text] = caption
        return caption
