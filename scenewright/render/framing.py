"""Choosing the camera: a named view fitted to some shapes, a given eye, or a camera in the scene."""

import math
from dataclasses import dataclass

import numpy as np

from scenewright import components
from scenewright.core.errors import SceneError, listed
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.transform import Vec3
from scenewright.render.camera import Camera, looking
from scenewright.render.shapes import Boxes
from scenewright.render.vectors import Array

DIRECTIONS: dict[str, Vec3] = {
    "iso": (-0.52, -0.5, -0.72),  # Off the diagonal, so that the corners of a box do not line up.
    "front": (0.0, 0.0, -1.0),
    "back": (0.0, 0.0, 1.0),
    "left": (1.0, 0.0, 0.0),
    "right": (-1.0, 0.0, 0.0),
    "top": (0.0, -1.0, 0.0),
    "bottom": (0.0, 1.0, 0.0),
}
"""Which way each named view looks."""

_ISO_DEGREES = 23.0
_EYE_DEGREES = 55.0
_FILL = 0.87
_NEAR_SHARE = 1e-3
_EMPTY_REACH = 2.0


@dataclass(frozen=True)
class Framing:
    """Makes cameras for a picture of this size that is about the `subject` shapes."""

    shapes: Boxes
    subject: Array
    width: int
    height: int

    def named(self, view: str, look_at: Vec3 | None = None) -> Camera:
        """The whole subject from one side, centred on `look_at` if there is one."""
        axes = looking(np.array(DIRECTIONS[view]))
        if look_at is None and not self.subject.any():
            look_at = transform.ZERO
        centre = None if look_at is None else axes @ look_at
        return self._perspective(axes, centre) if view == "iso" else self._orthographic(axes, centre)

    def from_eye(self, eye: Vec3, look_at: Vec3 | None) -> Camera:
        ahead = (np.mean(self._extent(np.eye(3)), axis=0) if look_at is None else np.array(look_at)) - eye
        if np.linalg.norm(ahead) < 1e-9:
            aim = "look_at" if look_at else "the middle of the scene, which is the default look_at"
            raise SceneError(f"eye is the same point as {aim}. Send a look_at that lies ahead of the eye.")
        return self._placed(np.array(eye), looking(ahead), self._zoom(_EYE_DEGREES))

    def from_node(self, store: Store, name: str) -> Camera:
        node = store.require(name, "camera")
        if node.primitive not in ("camera", "light"):
            cameras = [other.name for other in store.nodes.values() if other.primitive == "camera"]
            choice = (
                f"Choose from {listed(cameras)}" if cameras else "The scene has none: imported glTF files bring them"
            )
            raise SceneError(f"{node.name!r} is not a camera. {choice}. For any other viewpoint send eye and look_at.")
        frame = store.world.frame(node.id)
        eye, axes = np.array(transform.origin(frame)), np.array(transform.axes(frame)) * [[1], [1], [-1]]
        lens = node.get(components.Camera)
        if lens and (half_height := abs(lens.ymag or 0)):
            low, high = self._depths(axes, eye)
            far = max(high, half_height)
            return Camera(eye, axes, self.width, self.height, self.height / 2 / half_height, max(low, 0), 0, far)
        radians = (lens and lens.yfov) or math.radians(_EYE_DEGREES)
        return self._placed(eye, axes, self.height / 2 / math.tan(min(abs(radians), 3.0) / 2))

    def _zoom(self, degrees: float) -> float:
        return min(self.width, self.height) / 2 / math.tan(math.radians(degrees) / 2)

    def _extent(self, axes: Array) -> tuple[Array, Array]:
        if not self.subject.any():
            reach = np.hypot(axes[:, 0], axes[:, 2]) * _EMPTY_REACH
            return -reach, reach
        return self.shapes.extent(axes, self.subject)

    def _depths(self, axes: Array, eye: Array) -> tuple[float, float]:
        """A range of depths that holds every shape, with room to spare."""
        low, high = self.shapes.span(axes[2])
        start = float(axes[2] @ eye)
        first, last = float(low.min(initial=start)) - start, float(high.max(initial=start)) - start
        spare = 0.0137 * (last - first) + 1e-6
        return first - spare, last + spare

    def _placed(self, eye: Array, axes: Array, zoom: float) -> Camera:
        low, high = self._extent(np.eye(3))
        size = float(np.linalg.norm(high - low))
        subject = max(float(np.linalg.norm((low + high) / 2 - eye)), size / 4)
        # In a hall or a town, what stands right before the eye must still be drawn.
        near = max(min(subject * _NEAR_SHARE, 0.02), subject * _NEAR_SHARE**2)
        return Camera(eye, axes, self.width, self.height, zoom, subject, near)

    def _orthographic(self, axes: Array, centre: Array | None) -> Camera:
        low, high = self._extent(axes)
        if centre is None:
            centre = (low + high) / 2
        reach = np.maximum(high - centre, centre - low)
        metres_a_pixel = max(2 * reach[0] / self.width, 2 * reach[1] / self.height) or reach[2] / self.height
        eye = centre @ axes
        near, far = self._depths(axes, eye)
        return Camera(eye, axes, self.width, self.height, _FILL / float(metres_a_pixel or 1), 0, near, far)

    def _perspective(self, axes: Array, centre: Array | None) -> Camera:
        """Slide each side of the view's pyramid in until it touches the subject."""
        zoom = self._zoom(_ISO_DEGREES)
        slopes = np.array([self.width, self.height]) / 2 / zoom * _FILL
        leaning = slopes[:, None] * axes[2]
        (_, upper), (lower, _) = self._extent(axes[:2] - leaning), self._extent(axes[:2] + leaning)
        across = (upper + lower) / 2 if centre is None else centre[:2]
        along = float(np.min(np.minimum(across - upper, lower - across) / slopes))
        (first,), (last,) = self._extent(axes[2:])
        along = min(along, first - 0.1 * (last - first) - 1e-6)
        subject = float((first + last) / 2 - along)
        eye = np.array([*across, along]) @ axes
        return Camera(eye, axes, self.width, self.height, zoom, subject, subject * _NEAR_SHARE)
