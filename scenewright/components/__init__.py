"""The components that nodes can carry. A new one is a class in this package, imported here."""

from scenewright.components.access import Access
from scenewright.components.building import Building, RoomPlan, Wall, WallOpening
from scenewright.components.exchange import Element, Hole, Space
from scenewright.components.gear import Camera, Light
from scenewright.components.layout import Course, Zone
from scenewright.components.notes import Copyright, Label
from scenewright.components.recipe import Made, Recipe
from scenewright.components.rounded import Rounded
from scenewright.components.stored import Unread, read_components

__all__ = [
    "Access",
    "Building",
    "Camera",
    "Copyright",
    "Course",
    "Element",
    "Hole",
    "Label",
    "Light",
    "Made",
    "Recipe",
    "RoomPlan",
    "Rounded",
    "Space",
    "Unread",
    "Wall",
    "WallOpening",
    "Zone",
    "read_components",
]
