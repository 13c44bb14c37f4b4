"""Placing, checking, measuring and combining objects by their real shapes."""

from scenewright.graph.base import GraphBase


class SpaceMethods(GraphBase):
    pass
