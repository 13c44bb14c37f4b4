"""What stands in for a mesh whose file cannot be had."""

import hashlib
from functools import cached_property

import numpy as np

from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import primitive_mesh
from scenewright.geometry.transform import ONE, Vec3

_MAGENTA = (1.0, 0.0, 1.0, 1.0)


class MissingMesh(Mesh):
    """A magenta box, which its node stretches to the size that the real mesh had."""

    def __init__(self, name: str, dimensions: Vec3) -> None:
        box = primitive_mesh("cube", ONE)
        vertices = box.vertices * (np.array(dimensions) > 0)  # Stretching never flattens.
        super().__init__(vertices, box.faces, box.normals, [_MAGENTA] * len(vertices))
        self.name = name
        """That of the real mesh's file."""

    @cached_property
    def digest(self) -> str:
        """Neither the real mesh's nor another stand-in's, since caches and changes tell meshes apart by it."""
        return hashlib.sha256(self.name.encode()).hexdigest()[:32]
