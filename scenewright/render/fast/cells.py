"""A coarse picture of depths, from which light is worked out for the fine one."""

import math

import numpy as np

from scenewright.render.camera import Camera
from scenewright.render.fast import raster
from scenewright.render.fast.backdrop import Backdrop
from scenewright.render.fast.raster import Grid
from scenewright.render.vectors import Array

_MOST_CELLS = 125_000


class Cells:
    """One sample of every `step` pixels each way. Where no shape is, the ground counts, if the eye is above it."""

    def __init__(self, camera: Camera, grid: Grid, solid: Array, backdrop: Backdrop) -> None:
        self.step = step = math.ceil(math.sqrt(camera.width * camera.height / _MOST_CELLS))
        self.keys = keys = solid[::step, 1, ::step]
        y, x = np.mgrid[: camera.height : step, : camera.width : step].astype(np.float32)
        self.x, self.y = x + grid.offsets[1], y + 1.5 / len(grid.offsets)
        depths = np.where(keys > 0, camera.depth(raster.closeness_of(keys)), np.inf).astype(np.float32)
        self.sunken = np.zeros(keys.shape, bool)
        if backdrop.is_below:
            ground = backdrop.depths(self.x, self.y)
            self.sunken = (keys > 0) & (depths > ground + camera.pixel_size(depths))
            depths = np.where(keys > 0, depths, ground)
        view = camera.coverage(camera.subject)
        seen = np.isfinite(depths)
        self.depths = depths = np.minimum(depths, np.max(depths, where=seen, initial=camera.subject) + view)
        self.points = camera.points(self.x, self.y, depths)
        self.nearby = seen & ((keys > 0) | (depths < camera.subject + 3 * view) | camera.orthographic)
        """What a shadow map must cover. Ground that runs on to the horizon would spread it too thin."""
        self.map_side = min(max(int(1.25 * math.sqrt(camera.width * camera.height)), 256), 2048)
