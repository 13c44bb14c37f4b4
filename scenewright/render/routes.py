"""A route drawn over a picture. It lies on top of everything, so that it can be followed behind walls."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from scenewright.drawing.trip import Trip
from scenewright.geometry.transform import Vec3
from scenewright.render.camera import Camera
from scenewright.render.canvas import Canvas
from scenewright.render.vectors import Array

_WAY, _GAP, _RIM = "#d23c2a", "#1f6fd6", "white"
_BAND = "#d23c2a48"
_FINE = 2


def draw_route(canvas: Canvas, camera: Camera, trip: Trip) -> None:
    layer = Image.new("RGBA", (camera.width * _FINE, camera.height * _FINE))
    draw, width = ImageDraw.Draw(layer), canvas.em * _FINE / 4
    for patch in (patch for route in trip.routes for patch in _swept(camera, route.points, trip.width)):
        draw.polygon((patch * _FINE).ravel().tolist(), _BAND)
    lines: list[tuple[Sequence[Vec3], str, float]] = [(route.gap or (), _GAP, 0.7 * width) for route in trip.routes]
    lines += [(route.points, _WAY, width) for route in trip.routes]
    for extra in (width * 0.7, 0.0):
        for points, own_color, thickness in lines:
            legs, color = _legs(camera, points) * _FINE, _RIM if extra else own_color
            for leg in legs.tolist():
                draw.line(leg, color, round(thickness + extra))
            for number, (x, y) in enumerate(legs.reshape(-1, 2).tolist()):
                radius = (thickness * (2.6 if number in (0, 2 * len(legs) - 1) else 1) + extra) / 2
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), color)
    layer = layer.reduce(_FINE)
    canvas.image.paste(layer, (0, 0), layer)


def _swept(camera: Camera, way: Sequence[Vec3], width: float) -> Iterator[Array]:
    """The floor that it sweeps, as polygons in pixels: a strip along each leg, and a disc at each point."""
    points, turns = np.reshape(way, (-1, 3)), np.linspace(0, 2 * np.pi, 24)
    patches = [point + np.c_[np.cos(turns), 0 * turns, np.sin(turns)] * width / 2 for point in points]
    for start, end in pairwise(points):
        x, _, z = end - start
        side = np.array([-z, 0, x]) * width / 2 / (np.hypot(x, z) or 1)
        patches.append(np.array([start - side, start + side, end + side, end - side, start - side]))
    for patch in patches:
        if len(legs := _legs(camera, patch.tolist())) > 1:
            yield legs


def _legs(camera: Camera, points: Sequence[Vec3]) -> Array:
    """In pixels, four numbers each, and cut to what is before the camera and not far off the picture."""
    legs = []
    for start, end in pairwise(camera.projection @ np.append(np.subtract(point, camera.eye), 1.0) for point in points):
        size = 2 * max(camera.width, camera.height)
        sides = np.array([[1, 0, 0, size], [-1, 0, 0, size], [0, 1, 0, size], [0, -1, 0, size], [0, 0, 0, 1]])
        first, last = 0.0, 1.0
        for a, b in zip(sides @ start - 1e-6, sides @ end - 1e-6, strict=True):
            if min(a, b) < 0:
                share = a / (a - b) if max(a, b) >= 0 else 2.0 if a < 0 else -1.0
                first, last = (max(first, share), last) if a < 0 else (first, min(last, share))
        if first < last:
            legs.append(
                [
                    value / one[3]
                    for one in (start + (end - start) * share for share in (first, last))
                    for value in one[:2]
                ]
            )
    return np.array(legs).reshape(-1, 4)
