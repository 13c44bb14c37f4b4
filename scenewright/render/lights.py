"""The lights of a picture, for any renderer: the sun, the windows, and the scene's own. All are in world space."""

import math
from typing import NamedTuple

import numpy as np

from scenewright.components import Light
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.render.camera import Camera
from scenewright.render.hours import Hour
from scenewright.render.interiors import Space, inward_from, spaces_of
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array, unit
from scenewright.spatial.room import Opening, Room
from scenewright.spatial.rooms import rooms_of

THROUGH_A_SHADE, PAST_A_SHADE = 0.45, 1.55
"""The shares of a bulb's intensity that leave by the side of its shade, and by its open ends."""

INSIDE_A_WINDOW = 0.04
"""How far into the room the panel of a window's light lies."""

_BULB = 0.12
_LARGEST_SHADE = 0.8  # From its middle to a corner. Anything larger around a light is a room or a cupboard.
_NONE = np.zeros(0, np.int64)


class Sun(NamedTuple):
    toward: Array
    lux: Array


class Lamp(NamedTuple):
    position: Array
    axis: Array
    candela: Array
    """For each primary, along `axis`."""
    size: float = _BULB
    """How wide the glowing part is."""
    cone: tuple[float, float] | None = None
    """The half angles between which a spot light fades."""
    is_panel: bool = False
    """Whether it is flat, and so dims toward its sides."""
    range: float | None = None
    fitting: Array = _NONE
    """The shapes that hold it, which must not shut its light in."""
    around: Array = _NONE
    """Those of them that lie around it, from the smallest."""
    sides: tuple[float, float] | None = None
    """The width and height of a window."""

    @property
    def shade(self) -> int | None:
        """The shape that glows."""
        return int(self.around[-1]) if len(self.around) else None

    @property
    def lumens(self) -> Array:
        if self.is_panel:
            return self.candela * math.pi
        return self.candela * (4 * math.pi if self.cone is None else 2 * math.pi * (1 - math.cos(sum(self.cone) / 2)))


class Lighting(NamedTuple):
    hour: Hour
    suns: list[Sun]
    lamps: list[Lamp]
    windows: list[Lamp]
    """The sky's light, as a panel just inside each window. There are none for an eye that is outside."""
    spaces: list[Space]
    room: Room | None
    """Where the eye is."""

    @property
    def indoors(self) -> bool:
        return self.room is not None


def lighting_of(
    store: Store, shapes: Shapes, hour: Hour, camera: Camera, room: Room | None, own_lights: bool = True
) -> Lighting:
    """`room` is where the eye is. A sun of the scene's own takes the place of the hour's."""
    suns, lamps = [], []
    hidden = store.undrawn()
    for node in store.nodes.values() if own_lights else ():
        if node.components and (light := node.get(Light)) and light.intensity > 0 and node.id not in hidden:
            frame = store.world.frame(node.id)
            back, color = np.array(transform.axes(frame)[2]), np.multiply(light.color, light.intensity)
            if light.type == "directional":
                suns.append(Sun(back, color))
                continue
            position = np.array(transform.origin(frame))
            cone = (light.inner_cone, light.outer_cone) if light.type == "spot" and not light.size else None
            fitting, around = _fitting(shapes, position, store.owner(node.id))
            lamps.append(
                Lamp(position, -back, color, light.size or _BULB, cone, bool(light.size), light.range, fitting, around)
            )
    rooms = list(rooms_of(store).by_id.values())
    windows = [_window(each, opening, hour) for each in rooms for opening in _windows(each)] if room else []
    suns = suns or [Sun(_toward_sun(hour, camera, room), np.array(hour.sun))]
    return Lighting(hour, suns, lamps, windows, spaces_of(rooms), room)


def _fitting(shapes: Shapes, position: Array, owner: int) -> tuple[Array, Array]:
    offsets = position[:, None] - shapes.centres
    near = np.flatnonzero(
        (np.square(offsets).sum(axis=0) < np.square(shapes.radii + 0.3)) & (shapes.radii < _LARGEST_SHADE)
    )
    axes = shapes.half_axes[..., near]
    around = near[
        (np.abs((axes * offsets[:, None, near]).sum(axis=0)) <= np.square(axes).sum(axis=0) * 1.01).all(axis=0)
    ]
    own = near[shapes.objects[shapes.owner[near]] == owner]
    return np.union1d(around, own), around[np.argsort(shapes.radii[around])]


def _windows(room: Room) -> list[Opening]:
    return [each for each in room.openings if len(each.rooms) == 1 and each.kind in ("window", "sliding_door")]


def _window(room: Room, opening: Opening, hour: Hour) -> Lamp:
    inward, depth = inward_from(room, opening)
    middle = np.array([opening.centre[0], room.floor_height + opening.sill + opening.height / 2, opening.centre[1]])
    area = opening.width * opening.height
    candela, sides = np.array(hour.window) * area / math.pi, (opening.width, opening.height)
    position = middle + inward * (depth + INSIDE_A_WINDOW)
    return Lamp(position, inward, candela, math.sqrt(area), is_panel=True, sides=sides)


def _toward_sun(hour: Hour, camera: Camera, room: Room | None) -> Array:
    """Through the window whose patch of sun shows best, or else from over the viewer's left shoulder."""
    right = unit(camera.axes[0] * (1, 0, 1) + (1e-9, 0, 0))
    best, level = -math.inf, unit(0.55 * np.cross(right, (0, 1, 0)) - 0.83 * right)
    height = math.radians(hour.sun_height)
    for opening in _windows(room) if room else ():
        assert room is not None
        inward, _ = inward_from(room, opening)
        throw = min((opening.sill + opening.height / 2) / math.tan(height), 3)
        for slant in (-0.55, 0.55):
            way = unit(inward + slant * np.cross(inward, (0, 1, 0)))
            patch = np.array([opening.centre[0], camera.eye[1], opening.centre[1]]) + way * throw
            score = unit(patch - camera.eye) @ camera.ahead + 0.04 * opening.width * opening.height
            if (score := score + 0.2 * room.holds((patch[0], patch[2]))) > best:
                best, level = score, -way
    toward: Array = level * math.cos(height) + (0, math.sin(height), 0)
    return toward
