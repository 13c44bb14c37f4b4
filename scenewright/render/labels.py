"""Labels beside their objects, each in a free place or not at all."""

import math
from collections.abc import Iterator, Mapping

from scenewright.render.canvas import INK, PAPER, Box, Canvas, Captions, Point, region
from scenewright.render.vectors import Array

_TURNS = [math.radians(degrees) for degrees in (90, 270, 45, 135, 0, 180, 315, 225, 68, 112, 22, 158, 292, 248)]
_DISTANCES = (0.9, 2.2, 3.8, 5.6, 8.0)  # ems
_COST_OF_AN_EM = 0.045
_CLEAR = 3  # Pixels about each object's own, which a caller may look at and so must show the object.


def write_labels(
    canvas: Canvas, pixels: Mapping[str, tuple[int, int]], texts: Mapping[str, str], worth: Array, captions: Captions
) -> dict[str, str]:
    """Label what there is room for, the first names first, and return what was written for each.

    A name that `texts` lacks gets no label. `worth` is what is lost by hiding each pixel, where 1 is a whole object.
    """
    for x, y in pixels.values():
        canvas.cover((x - _CLEAR, y - _CLEAR, x + _CLEAR + 1, y + _CLEAR + 1))
    points = {name: (x + 0.5, y + 0.5) for name, (x, y) in pixels.items() if name in texts}
    placed: dict[str, tuple[Box, str]] = {}
    for name, point in points.items():
        size = (canvas.width_of(captions.preview(texts[name])) + 0.8 * canvas.em, 1.45 * canvas.em)
        costs = {box: far * _COST_OF_AN_EM + worth[region(box)].sum() for far, box in _places(point, size, canvas.em)}
        for box in sorted(costs, key=costs.__getitem__):
            way = _way(point, _nearest(box, point))
            spaced = (box[0] - 2, box[1] - 2, box[2] + 2, box[3] + 2)
            if canvas.is_free(spaced) and all(map(canvas.is_free, way)):
                for taken in (box, *way):
                    canvas.cover(taken)
                placed[name] = (box, captions.use(texts[name]))
                break
    for name, (box, caption) in placed.items():
        start, end = points[name], _nearest(box, points[name])
        start = _along(start, end, 2.5)
        canvas.line(start, end, "#ffffff99", canvas.em / 4.5)
        canvas.line(start, end, INK, canvas.em / 11)
        canvas.box(box, PAPER, 0.35 * canvas.em, "#8b95a3e6")
        canvas.text(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), caption, anchor="mm")
    return {name: caption for name, (_, caption) in placed.items()}


def _places(point: Point, size: Point, em: int) -> Iterator[tuple[float, Box]]:
    for distance in _DISTANCES:
        for turn in _TURNS:
            across, down = math.cos(turn), -math.sin(turn)
            x = point[0] + across * (distance * em + size[0] / 2)
            y = point[1] + down * (distance * em + size[1] / 2)
            yield distance, (x - size[0] / 2, y - size[1] / 2, x + size[0] / 2, y + size[1] / 2)


def _nearest(box: Box, point: Point) -> Point:
    return min(max(point[0], box[0] + 2), box[2] - 2), min(max(point[1], box[1] + 1), box[3] - 1)


def _along(start: Point, end: Point, distance: float) -> Point:
    share = distance / max(math.dist(start, end), distance)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _way(start: Point, end: Point) -> list[Box]:
    """Small boxes along a leader line, from where it leaves the clear space about its own point."""
    steps = (_along(start, end, distance) for distance in range(2 * _CLEAR + 1, int(math.dist(start, end)), 2))
    return [(x - 1, y - 1, x + 1, y + 1) for x, y in steps]
