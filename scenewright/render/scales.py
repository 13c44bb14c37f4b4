"""What tells size and direction in a view: the axes, the grid's spacing, and coordinates along an axis view's edges."""

import math

import numpy as np

from scenewright.render.camera import Camera
from scenewright.render.canvas import FAINT_INK, PAPER, Canvas

AXIS_COLORS = ("#d9534f", "#4a9d4f", "#3f7fd9")

_LEAST_CELL_SHARE = 1 / 24  # Of the picture's shorter side.
_SMALLEST_PICTURE = 150  # In anything smaller they would hide what the picture is of.


def grid_cell(camera: Camera) -> float:
    """The side of a square of the grid, in metres."""
    view = camera.coverage(max(camera.subject, abs(float(camera.eye[1]))))
    least = max(view * _LEAST_CELL_SHARE, view * 14 / min(camera.width, camera.height))
    decade = 10.0 ** math.floor(math.log10(least))
    return next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= least)


def draw_caption(canvas: Canvas, caption: str) -> None:
    """In the upper right corner."""
    em = canvas.em
    right = canvas.image.width - 0.5 * em
    canvas.box((right - canvas.width_of(caption) - em, 0.5 * em, right, 2.1 * em), PAPER, 0.4 * em)
    canvas.text((right - 0.5 * em, 1.3 * em), caption, FAINT_INK, "rm")


def draw_scales(canvas: Canvas, camera: Camera, title: str | None, shows_grid: bool) -> None:
    if min(camera.width, camera.height) < _SMALLEST_PICTURE:
        return
    cell = grid_cell(camera)
    _draw_axes(canvas, camera)
    if caption := ",  ".join(filter(None, [title, f"grid {_length(cell)}" if shows_grid else None])):
        draw_caption(canvas, caption)
    if camera.orthographic and np.abs(camera.axes).max(axis=1).min() > 1 - 1e-9:
        _draw_coordinates(canvas, camera, cell)


def _length(metres: float) -> str:
    size, unit = next(
        each for each in ((1000, "km"), (1, "m"), (0.01, "cm"), (0.001, "mm")) if each[0] <= max(metres, 0.001)
    )
    return f"{metres / size:g} {unit}"


def _draw_axes(canvas: Canvas, camera: Camera) -> None:
    """On a card in the lower left corner, the furthest axis first."""
    em = canvas.em
    arms = {axis: camera.axes[:2, axis] * (1.4 * em, -1.4 * em) for axis in np.argsort(-camera.ahead).tolist()}
    letters = {axis: arm * (1 + 0.6 * em / length) for axis, arm in arms.items() if (length := np.hypot(*arm)) > em / 4}
    spots = np.array([(0, 0), *letters.values()])
    size = np.ptp(spots, axis=0) + 1.5 * em
    corner = np.array([0.5 * em, camera.height - 0.5 * em - size[1]])
    origin = corner + 0.75 * em - spots.min(axis=0)
    canvas.box((*corner, *corner + size), PAPER, 0.4 * em)
    for axis, letter in letters.items():
        canvas.line(tuple(origin), tuple(origin + arms[axis]), AXIS_COLORS[axis], em / 6)
        canvas.text(tuple(origin + letter), "XYZ"[axis], AXIS_COLORS[axis], "mm")


def _draw_coordinates(canvas: Canvas, camera: Camera, cell: float) -> None:
    """In metres, at as many of the grid's lines as there is room for."""
    em, decimals = canvas.em, max(0, -math.floor(math.log10(cell) + 1e-9))
    for upright, (direction, side) in enumerate(((camera.axes[0], camera.width), (-camera.axes[1], camera.height))):
        axis = int(np.argmax(np.abs(direction)))
        middle, reach = float(camera.eye[axis]), side / 2 / camera.zoom
        needed = 2.2 * em if upright else canvas.width_of(f"{-abs(middle) - reach:.{decimals}f}") + 1.2 * em
        step = cell * next((every for every in (1, 2, 5, 10) if every * cell * camera.zoom >= needed), 20)
        for number in range(math.ceil((middle - reach) / step), math.floor((middle + reach) / step) + 1):
            text = f"{round(number * step, decimals):.12g}"
            place = side / 2 + (number * step - middle) * camera.zoom * direction[axis]
            half = canvas.width_of(text) / 2
            x, y = (0.4 * em + half, place) if upright else (place, camera.height - 0.8 * em)
            if canvas.is_free((x - half - 2, y - 0.6 * em, x + half + 2, y + 0.6 * em)):
                canvas.text((x, y), text, FAINT_INK, "mm")
