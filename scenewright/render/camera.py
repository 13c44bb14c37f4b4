"""A point of view, and the way between the world and its pixels."""

from dataclasses import dataclass

import numpy as np

from scenewright.render.vectors import Array


@dataclass(frozen=True)
class Camera:
    """Pixels run right and down from the picture's corner. Depths are metres ahead of `eye`."""

    eye: Array
    axes: Array
    """Rows: right, up and ahead."""
    width: int
    height: int
    zoom: float
    """Pixels to a metre: at a depth of one metre, or everywhere if orthographic."""
    subject: float
    """The depth of what the picture is about."""
    near: float
    far: float | None = None
    """Only an orthographic camera has one."""
    drop: float = 0.0
    """How many pixels the picture is shifted down, as by a shift lens: `ahead` points that far above its middle."""

    @property
    def horizon(self) -> float:
        """The row that `ahead` points at."""
        return self.height / 2 - self.drop

    @property
    def orthographic(self) -> bool:
        return self.far is not None

    @property
    def ahead(self) -> Array:
        direction: Array = self.axes[2]
        return direction

    def coverage(self, depth: float) -> float:
        """How many metres the picture's shorter side spans at this depth."""
        return min(self.width, self.height) / self.zoom * (1 if self.orthographic else depth)

    @property
    def projection(self) -> Array:
        """From (point - eye, 1) to (X, Y, Z, W). The pixel is (X/W, Y/W), and Z/W, its closeness, is 1 at `near`."""
        right, up, ahead = np.hstack([self.axes, np.zeros((3, 1))])
        one = np.array([0.0, 0.0, 0.0, 1.0])
        if self.far is None:
            w, z = ahead, self.near * one
        else:
            w, z = one, (self.far * one - ahead) / (self.far - self.near)
        return np.stack([self.zoom * right + self.width / 2 * w, self.horizon * w - self.zoom * up, z, w])

    def depth(self, closeness: Array) -> Array:
        return self.near / closeness if self.far is None else self.far - closeness * (self.far - self.near)

    def pixel_size(self, depth: Array) -> Array:
        """In metres, at each depth."""
        return np.full_like(depth, 1 / self.zoom) if self.orthographic else depth / self.zoom

    def points(self, x: Array, y: Array, depth: Array) -> Array:
        """What lies at these pixels and depths, relative to `eye` so that single precision is enough."""
        size = self.pixel_size(depth)
        local = np.stack([(x - self.width / 2) * size, (self.horizon - y) * size, depth], dtype=np.float32)
        points: Array = np.einsum("ji,j...->i...", self.axes.astype(np.float32), local)
        return points


def looking(ahead: Array) -> Array:
    """The axes of a level camera. Looking straight down, the back of the scene is at the top."""
    ahead = ahead / np.linalg.norm(ahead)
    right = np.array([-ahead[2], 0.0, ahead[0]])
    length = np.linalg.norm(right)
    right = right / length if length > 1e-9 else np.array([1.0, 0.0, 0.0])
    return np.stack([right, np.cross(right, ahead), ahead])
