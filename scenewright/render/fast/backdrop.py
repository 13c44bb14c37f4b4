"""What lies behind the shapes: the ground with its grid and axes, or graph paper where the ground is seen edge-on."""

import numpy as np

from scenewright.core.color import to_linear
from scenewright.render.camera import Camera
from scenewright.render.scales import AXIS_COLORS, grid_cell
from scenewright.render.vectors import Array, smoothstep

_TOP, _BOTTOM, _LINE = "#f4f6f9", "#e3e7ed", "#7d8898"


def _linear(color: str) -> Array:
    return np.array(to_linear(color), np.float32)[:, None]


class Backdrop:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.has_ground = not camera.orthographic or abs(camera.ahead[1]) > 1e-3
        """Whether the grid lies on the ground."""
        self.is_below = self.has_ground and bool(camera.ahead[1] < 0 if camera.orthographic else camera.eye[1] > 0)
        """Whether the ground is seen from above."""
        self._normal = 1 if self.has_ground else int(np.argmax(np.abs(camera.ahead)))
        self._in_plane = [axis for axis in range(3) if axis != self._normal]
        depth = max(camera.subject, abs(float(camera.eye[1])))
        self._view = camera.coverage(depth)
        self.cell = grid_cell(camera)
        self._middle = camera.ahead * depth

    def depths(self, x: Array, y: Array) -> Array:
        """Where each pixel's ray meets the grid's plane; infinite where it does not."""
        camera = self._camera
        if not self.has_ground:
            return np.zeros_like(x)
        right, up, ahead = camera.axes[:, 1].tolist()
        rise: Array = ((x - camera.width / 2) * right + (camera.horizon - y) * up) / camera.zoom
        height = float(camera.eye[1])
        if camera.orthographic:
            return np.asarray((height + rise) / -ahead)
        rise += ahead
        meets = rise * height < -abs(height) * 1e-4
        depths: Array = np.divide(-height, rise, np.full_like(x, np.inf), where=meets)
        return depths

    def sky(self, y: Array) -> Array:
        color: Array = _linear(_TOP) + (_linear(_BOTTOM) - _linear(_TOP)) * (y / self._camera.height)
        return color

    def ruled(self, color: Array, points: Array, depths: Array) -> Array:
        """`color` with the lines that pass through these points of the grid's plane."""
        camera = self._camera
        fade: Array | float = 1.0
        if not camera.orthographic:
            away = np.hypot(*(points[axis] - float(self._middle[axis]) for axis in self._in_plane))
            fade = smoothstep(1.5 * self._view, 0.3 * self._view, away)
        for axis, other in (self._in_plane, self._in_plane[::-1]):
            pixel = self._metres_a_pixel(axis, points, depths)
            cells = (points[axis] + float(camera.eye[axis] % self.cell)) / self.cell
            spacing = self.cell / pixel
            line = np.maximum(1 - np.abs(cells - np.rint(cells)) * spacing, 0) * smoothstep(2, 14, spacing)
            color = color + (_linear(_LINE) - color) * (0.33 * line * fade)
            line = np.clip(1.3 - np.abs(points[axis] + float(camera.eye[axis])) / pixel, 0, 1)
            color += (_linear(AXIS_COLORS[other]) - color) * (0.75 * line * fade)
        return color

    def _metres_a_pixel(self, axis: int, points: Array, depths: Array) -> Array:
        """How fast a coordinate changes from pixel to pixel, over the plane."""
        camera = self._camera
        ray = camera.ahead if camera.orthographic else points
        slide = ray[axis] / ray[self._normal]
        across, down = (float(side[axis]) - float(side[self._normal]) * slide for side in camera.axes[:2])
        metres: Array = camera.pixel_size(depths) * np.sqrt(across * across + down * down).astype(np.float32)
        return metres
