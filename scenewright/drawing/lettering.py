"""Places for text. Two texts never meet, and each keeps off the drawing's lines as far as it can."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely.geometry.base import BaseGeometry

from scenewright.drawing.marks import (
    Array,
    Box,
    Layer,
    Lines,
    Mark,
    Text,
    as_point,
    direction,
    ems,
    paths_of,
    polygons_of,
)

_CELL_MM, _BUCKET_MM = 0.5, 15
_MOST_CELLS = 2000
_LEADING, _AIR_MM = 1.25, 2.0
_BARE_TOP = 1.02
_GAPS_MM = (1.0, 3.0, 5.0, 7.5, 10.0, 15.0)
_AROUND = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


class Block(NamedTuple):
    """Lines of text with their sizes, centred one under another."""

    layer: Layer
    rows: Sequence[tuple[str, float]]
    angle: float = 0.0
    """0 or 90."""

    @property
    def half(self) -> Array:
        width, height = max(ems(text) * size for text, size in self.rows), sum(size for _, size in self.rows) * _LEADING
        return np.array([height / 2, width / 2] if self.angle else [width / 2, height / 2])

    def at(self, middle: Array) -> list[Text]:
        above, texts = _LEADING * sum(size for _, size in self.rows) / 2, []
        for text, size in self.rows:
            place = middle + direction(self.angle + 90) * (above - _LEADING * size / 2)
            texts.append(Text(self.layer, text, as_point(place), size, self.angle))
            above -= _LEADING * size
        return texts


class Lettering:
    def __init__(self, frame: Box, mm: float, walls: BaseGeometry) -> None:
        self._frame, self._mm, self._walls = frame, mm, walls
        self._cell = max(_CELL_MM * mm, (frame[2] - frame[0]) / _MOST_CELLS, (frame[3] - frame[1]) / _MOST_CELLS)
        self._taken: dict[tuple[int, int], list[BaseGeometry]] = defaultdict(list)
        self._sums: Array = np.zeros((1, 1))
        shapely.prepare(walls)

    def avoid(self, lines: Iterable[BaseGeometry], areas: Iterable[BaseGeometry]) -> None:
        """Note what text had better not cover: lines above all, and less so the inside of furniture."""
        corner = np.array(self._frame[:2])
        columns, rows = np.ceil((self._frame[2:] - corner) / self._cell).astype(int) + 1
        draw = ImageDraw.Draw(image := Image.new("L", (columns, rows)))
        for area in areas:
            for polygon in polygons_of(area):
                draw.polygon(((shapely.get_coordinates(polygon.exterior) - corner) / self._cell).ravel().tolist(), 1)
        for path in (path for shape in lines for path in paths_of(shape)):
            draw.line(((path - corner) / self._cell).ravel().tolist(), 12)
        self._sums = np.pad(np.asarray(image).cumsum(0, np.int32).cumsum(1), ((1, 0), (1, 0)))

    def clutter(self, middles: Array, half: Array) -> Array:
        """Under boxes: 0 on bare floor, 1 on a bare table top, and more across lines."""
        last = np.array(self._sums.shape[::-1]) - 1
        (x0, y0), (x1, y1) = (
            np.clip(np.rint((middles + sign * half - self._frame[:2]) / self._cell).astype(int), 0, last).T
            for sign in (-1, 1)
        )
        total = self._sums[y1, x1] - self._sums[y0, x1] - self._sums[y1, x0] + self._sums[y0, x0]
        clutter: Array = total / np.maximum((x1 - x0) * (y1 - y0), 1)
        return clutter

    def _buckets(self, shape: BaseGeometry) -> Iterator[tuple[int, int]]:
        x0, y0, x1, y1 = (math.floor(side / (_BUCKET_MM * self._mm)) for side in shape.bounds)
        return product(range(x0, x1 + 1), range(y0, y1 + 1))

    def _is_free(self, shape: BaseGeometry) -> bool:
        near = [other for bucket in self._buckets(shape) for other in self._taken.get(bucket, ())]
        return not (near and shapely.intersects(shape, near).any())

    def reserve(self, shape: BaseGeometry) -> None:
        for bucket in self._buckets(shape):
            self._taken[bucket].append(shape)

    def has_room_for(self, shape: BaseGeometry) -> bool:
        return self._is_free(shape) and not self._walls.intersects(shape)

    def take(self, text: Text) -> bool:
        """Reserve a text's place, if that is free."""
        if is_free := self.has_room_for(outline := text.outline()):
            self.reserve(outline)
        return is_free

    def within(
        self, area: BaseGeometry, blocks: Sequence[Block], is_tight: bool = False, is_filled: bool = False
    ) -> list[Text]:
        """One of `blocks` inside an area, near its middle. A later one is used only for a clearly better place.

        A tight area is an object's own top, where the text is better left out than written across lines.
        A filled one was among the areas to `avoid`, and its fill does not count against its own text.
        """
        box, options = np.reshape(area.bounds, (2, 2)), []
        if not area.area:
            return []
        centre, reach = shapely.get_coordinates(area.centroid), np.linalg.norm(box[1] - box[0])
        least = min(block.half.prod() for block in blocks) or 1
        for rank, block in enumerate(blocks):
            half = block.half + 0.35 * self._mm
            low, high = np.maximum(box[0], self._frame[:2]) + half, np.minimum(box[1], self._frame[2:]) - half
            if (low > high).any():
                continue
            spacious = half + (0 if is_tight else _AIR_MM * self._mm)
            is_bare = not rank and self.clutter(centre, spacious)[0] <= is_filled
            if is_bare and (texts := self._put(block, centre[0], half, area)):
                return texts
            counts = np.minimum((high - low) / self._mm // 2 * 2 + 3, 25).astype(int)
            xs, ys = np.meshgrid(*map(np.linspace, low, high, counts))
            middles = np.c_[xs.ravel(), ys.ravel()]
            middles = middles[shapely.contains_xy(area, *middles.T)]
            clutter = self.clutter(middles, half)
            # Lines under a large text are worse than under a small one.
            costs = (
                np.maximum(clutter - is_filled, 0) * (1 + block.half.prod() / least)
                + 0.4 * self.clutter(middles, spacious)
                + 0.22 * rank
            )
            costs += 0.4 * np.linalg.norm(middles - centre, axis=1) / reach
            best = [
                index
                for index in np.argsort(costs)[: 8 if is_tight else 150]
                if clutter[index] <= _BARE_TOP or not is_tight
            ]
            options += [(costs[index], block, middles[index], half) for index in best]
        for _, block, middle, half in sorted(options, key=lambda option: option[0]):
            if texts := self._put(block, middle, half, area):
                return texts
        return []

    def over_lines(self, area: BaseGeometry, blocks: Sequence[Block]) -> list[Text]:
        """The first of `blocks` that fits in the middle of an area, whatever is drawn there."""
        if not area.area:
            return []
        middle = shapely.get_coordinates(area.centroid)[0]
        return next(filter(None, (self._put(one, middle, one.half + 0.4 * self._mm, area) for one in blocks)), [])

    def at_one_of(self, middles: Array, block: Block) -> list[Text]:
        order = np.argsort(self.clutter(middles, block.half), kind="stable")
        return next(filter(None, (self._put(block, middle, block.half) for middle in middles[order])), [])

    def _put(self, block: Block, middle: Array, half: Array, area: BaseGeometry | None = None) -> list[Text]:
        box = shapely.box(*(middle - half), *(middle + half))
        if (area is not None and not area.covers(box)) or not self.has_room_for(box):
            return []
        self.reserve(box)
        return block.at(middle)

    def beside(self, area: BaseGeometry, blocks: Sequence[Block]) -> list[Mark]:
        """One of `blocks` outside an area, with a line that leads to it."""
        box, options = np.reshape(area.bounds, (2, 2)), []
        gaps, ways = np.repeat(_GAPS_MM, len(_AROUND)), np.tile(_AROUND, (len(_GAPS_MM), 1))
        farness = 0.03 * gaps + np.tile(np.arange(len(_AROUND)) * 0.012, len(_GAPS_MM))
        for rank, block in enumerate(blocks):
            half = block.half + 0.35 * self._mm
            middles = box.mean(axis=0) + ways * ((box[1] - box[0]) / 2 + half + gaps[:, None] * self._mm)
            costs = 2 * self.clutter(middles, half) + farness + 0.1 * rank
            leaders = shapely.linestrings(np.stack(np.broadcast_arrays(middles, box.mean(axis=0)), axis=1))
            costs += 1.5 * shapely.intersects(self._walls, leaders)  # It would seem to name something in that room.
            inside = ((middles - half >= self._frame[:2]) & (middles + half <= self._frame[2:])).all(axis=1)
            options += [(costs[index], block, middles[index], half) for index in np.flatnonzero(inside)]
        target = area.buffer(-min(1.2 * self._mm, (box[1] - box[0]).min() / 3)) or area
        for _, block, middle, half in sorted(options, key=lambda option: option[0])[:32]:
            if not self._is_free(outline := shapely.box(*(middle - half), *(middle + half))):
                continue
            leader = shapely.shortest_line(outline.centroid, target).difference(outline)
            if not leader.is_empty and self._is_free(leader) and (texts := self._put(block, middle, half)):
                self.reserve(leader)
                return [*texts, Lines(block.layer, leader)]
        return []
