"""An object's right and front, laid level: the axes in which relations are stated."""

import math
from typing import NamedTuple

from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds
from scenewright.geometry.transform import Matrix, Vec3

UP: Vec3 = (0.0, 1.0, 0.0)
DOWN: Vec3 = (0.0, -1.0, 0.0)


class Heading(NamedTuple):
    """A turn about the world's origin. Heights are the same in it as in the world."""

    sin: float = 0.0
    cos: float = 1.0

    @classmethod
    def of(cls, store: Store, node_id: int) -> "Heading":
        return cls.of_rotation(store.world.rotation(node_id))

    @classmethod
    def of_rotation(cls, rotation: Vec3) -> "Heading":
        right, _, front = transform.axes(transform.rotation_matrix(rotation))
        return cls.facing(front if math.hypot(front[0], front[2]) > 1e-6 else transform.cross(right, UP))

    @classmethod
    def facing(cls, front: Vec3) -> "Heading":
        length = math.hypot(front[0], front[2])
        return cls(front[0] / length, front[2] / length)

    @property
    def right(self) -> Vec3:
        return (self.cos, 0.0, -self.sin)

    @property
    def front(self) -> Vec3:
        return (self.sin, 0.0, self.cos)

    @property
    def ways(self) -> list[Vec3]:
        """Right, left, forward and back."""
        return [self.right, (-self.cos, 0.0, self.sin), self.front, (-self.sin, 0.0, -self.cos)]

    @property
    def yaw(self) -> float:
        return round(math.degrees(math.atan2(self.sin + 0.0, self.cos)), 9)

    @property
    def inward(self) -> Matrix:
        """From the world into these axes."""
        return (*self.right, 0.0, *UP, 0.0, *self.front, 0.0)

    def to_world(self, vector: Vec3) -> Vec3:
        x, y, z = vector
        return (x * self.cos + z * self.sin, y, z * self.cos - x * self.sin)

    def from_world(self, vector: Vec3) -> Vec3:
        x, y, z = vector
        return (x * self.cos - z * self.sin, y, z * self.cos + x * self.sin)

    def to_world_box(self, box: Bounds) -> Bounds:
        """The world's box around a box of these axes."""
        if self.cos == 1:
            return box
        xs, _, zs = zip(*(self.to_world((x, 0.0, z)) for x in box[0::3] for z in box[2::3]), strict=True)
        return (min(xs), box[1], min(zs), max(xs), box[4], max(zs))

    def box(self, shape: Assembly) -> Bounds:
        """The shape's bounds in these axes."""
        if self.cos == 1:
            return shape.bounds
        (x0, x1), (z0, z1) = shape.span(self.right), shape.span(self.front)
        return (x0, shape.bounds[1], z0, x1, shape.bounds[4], z1)
