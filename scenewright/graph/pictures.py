"""Pictures of the scene."""

from scenewright.graph.base import GraphBase


class PictureMethods(GraphBase):
    pass
