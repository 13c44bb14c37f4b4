"""Surfaces such as oak or brick. A scene holds only a finish's name and size; its image is generated when needed."""

from scenewright.finishes.catalog import FINISHES, finished
from scenewright.finishes.images import with_images
from scenewright.finishes.projection import Projection, projection_of, with_coordinates

__all__ = ["FINISHES", "Projection", "finished", "projection_of", "with_coordinates", "with_images"]
