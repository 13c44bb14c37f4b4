"""What the child process is sent. Places are relative to the eye, so that single precision is enough."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scenewright.render.vectors import Array

Plugin = dict[str, Any]
"""A dictionary for Mitsuba's `load_dict`, but for its `to_world` and `bitmap`, which are numpy's arrays."""


class ShadedMesh(NamedTuple):
    bsdf: int
    """Its place in `Job.bsdfs`."""
    vertices: Array
    faces: Array
    normals: Array | None = None
    uvs: Array | None = None
    colors: Array | None = None
    copies: Array | None = None
    """The matrices of its instances. Without them it is in place already."""
    emitter: Plugin | None = None


class Job(NamedTuple):
    width: int
    height: int
    samples: int
    sensor: Plugin
    bsdfs: list[Plugin]
    surfaces: list[ShadedMesh]
    emitters: list[Plugin]
    seed: int


def rgb(color: ArrayLike) -> Plugin:
    return {"type": "rgb", "value": np.broadcast_to(color, 3).astype(float).tolist()}


def frame(x: ArrayLike, y: ArrayLike, z: ArrayLike, origin: ArrayLike = (0, 0, 0)) -> Array:
    return np.vstack([np.column_stack([x, y, z, origin]), (0, 0, 0, 1)])
