"""A drawing's marks as pixels."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from scenewright import fonts, progress
from scenewright.drawing.marks import CAPITALS, Area, Array, Drawing, Text, is_western, paths_of, polygons_of
from scenewright.render.canvas import Captions, can_draw

_LIKE_HELVETICA = ("liberationsans-regular.ttf", "arial.ttf", "helvetica.ttc")
_THINNEST = 0.66  # pixels


def plot(drawing: Drawing, width: int, height: int, captions: Captions) -> Image.Image:
    """`drawing.bounds` are the picture's edges."""
    fine = 3 if width * height <= 2_000_000 else 2  # Pillow does not smooth shapes, so they are drawn larger.
    left, _, right, top = drawing.bounds
    zoom = width * fine / (right - left)
    image = Image.new("RGB", (width * fine, height * fine), "white")
    draw, window = ImageDraw.Draw(image), shapely.box(*drawing.bounds).buffer(drawing.mm, join_style="mitre")
    shapely.prepare(window)

    def pixels(points: Array) -> Array:
        placed: Array = (points - (left, top)) * (zoom, -zoom)
        return placed

    for mark in progress.each(list(drawing.flattened()), "Plotting"):
        if isinstance(mark, Text):
            _write(image, mark, pixels(np.array(mark.middle)), zoom, captions)
            continue
        shape = mark.shape
        if not window.covers(shape):  # Far outside, Pillow's whole numbers overflow.
            is_outline = not isinstance(mark, Area) and shape.area > 0
            shape = shapely.clip_by_rect(shapely.boundary(shape) if is_outline else shape, *window.bounds)
        if isinstance(mark, Area):
            for polygon in polygons_of(shape):
                _fill(image, [*map(pixels, paths_of(polygon))], mark.color)
            continue
        pen = round(max(mark.layer.pen_mm * drawing.mm * zoom, _THINNEST * fine))
        dashes = [length * drawing.mm * zoom for length in mark.layer.dashes_mm]
        for path in map(pixels, paths_of(shape)):
            for stroke in _dashed(path, *dashes) if dashes else [path]:
                draw.line(stroke.ravel().tolist(), mark.layer.color, pen)
    return image.reduce(fine)


def _fill(image: Image.Image, rings: list[Array], color: str) -> None:
    """The first ring less the others. Pillow knows no holes."""
    if len(rings) == 1:
        ImageDraw.Draw(image).polygon(rings[0].ravel().tolist(), color)
        return
    corner = np.floor(rings[0].min(axis=0))
    width, height = (rings[0].max(axis=0) - corner).astype(int) + 2
    draw = ImageDraw.Draw(mask := Image.new("1", (width, height)))
    for index, ring in enumerate(rings):
        draw.polygon((ring - corner).ravel().tolist(), int(index == 0))
    image.paste(color, (int(corner[0]), int(corner[1])), mask)


def _dashed(path: Array, dash: float, gap: float) -> Iterator[Array]:
    distances = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    starts = np.arange(0, distances[-1], dash + gap)
    stops = starts[:, None] + np.linspace(0, dash, 4)
    yield from np.stack([np.interp(stops, distances, path[:, axis]) for axis in (0, 1)], axis=2)


@cache
def _western_font() -> Path | None:
    return next((path for path in fonts.installed() if path.name.lower() in _LIKE_HELVETICA), None)


@lru_cache(maxsize=64)
def _face(path: Path | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


def _write(image: Image.Image, text: Text, middle: Array, zoom: float, captions: Captions) -> None:
    words = text.text if can_draw(text.text) else captions.use(text.text)
    runs: list[tuple[str, Path | None]] = [(words, _western_font())]
    if not (words.isascii() or (is_western(words) and _western_font())) and (found := fonts.runs_of(words)):
        runs = [(run, font.path) for run, font in found]
    size = max(round(text.size * zoom), 1)
    lengths = [_face(path, size).getlength(run) for run, path in runs]
    patch = Image.new("L", (math.ceil(sum(lengths)) + 4, 2 * size))
    for (run, path), x in zip(runs, np.cumsum([2, *lengths]), strict=False):
        ImageDraw.Draw(patch).text((x, size * (1 + CAPITALS / 2)), run, 255, _face(path, size), "ls")
    if (share := text.width * zoom / (sum(lengths) or 1)) < 0.98:
        patch = patch.resize((math.ceil(patch.width * share), patch.height))
    patch = patch.rotate(text.angle, Image.Resampling.BILINEAR, expand=True)
    image.paste(text.layer.color, (round(middle[0] - patch.width / 2), round(middle[1] - patch.height / 2)), patch)
