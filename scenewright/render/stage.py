"""A scene made ready for any renderer: what is drawn, what the picture is about, and what is taken out of the way."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from scenewright.core import names, values
from scenewright.core.errors import SceneError, shown
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.drawing.trip import Trip, trip_for
from scenewright.geometry.bounds import extent
from scenewright.geometry.transform import Vec3
from scenewright.kinds.registry import KindRegistry
from scenewright.query.select import matching
from scenewright.render.camera import Camera
from scenewright.render.coloring import Coloring, coloring_by
from scenewright.render.cutaway import Cutaway
from scenewright.render.framing import Framing
from scenewright.render.hours import HOURS
from scenewright.render.interiors import missing_ceilings, room_named
from scenewright.render.lights import Lighting, lighting_of
from scenewright.render.request import PictureRequest
from scenewright.render.sections import lower_halves
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array
from scenewright.render.viewpoint import eye_level
from scenewright.spatial.room import Room
from scenewright.spatial.rooms import rooms_of

_ZONE = "zone"


class Cast(NamedTuple):
    """What each shape does before one camera. Every array says yes or no of every shape."""

    drawn: Array
    standing: Array
    """Whether it stops a lamp's light: what is drawn, and the walls that were cut away."""
    casting: Array
    """Whether it casts a shadow in the studio."""
    indoors: Array
    """Such a shape's shadow must not reach the ground through its room's walls."""
    seamless: Array
    """Walls, floors and roofs, which look like one thing where they meet."""


class Shot(NamedTuple):
    """What a renderer makes of a stage through one camera, before anything is written on it."""

    image: Image.Image
    owners: Sequence[Array]
    """`Shapes.owner` or -1, shaped (height, samples, width): on the nearest glass if any, then on what is solid."""
    shows_grid: bool = False
    warnings: Sequence[str] = ()


class Stage:
    """Everything is worked out when first asked for, so a renderer pays only for what it uses."""

    def __init__(
        self, store: Store, request: PictureRequest, past: Store | None = None, kinds: KindRegistry | None = None
    ) -> None:
        self.store, self.request = store, request
        self._kinds = kinds or KindRegistry(lambda path: b"")
        self.focus = [] if request.focus is None else _targets(store, request.focus)
        self.room = self._room_of_eye()
        """The room that the eye is in."""
        self.hour = HOURS.get(request.lighting or ("day" if request.room or request.quality == "photo" else "studio"))
        """None in the studio."""
        self.past = None
        """The stage of the scene that the request compares this one with."""
        if past is not None:
            self.past = Stage(
                past,
                replace(request, focus=None, room=None, camera=None, level=None, compare=None, route=None),
                kinds=kinds,
            )
            self.past.room, self.past.hour, self.past._top = self.room, self.hour, self._top
        self.cut_away: dict[int, None] = {}
        """The objects that some view has left out so far."""

    def _room_of_eye(self) -> Room | None:
        store, request = self.store, self.request
        if request.camera is not None:
            return rooms_of(store).at(store.world.position(store.require(request.camera, "camera").id))
        if request.eye is not None:
            return rooms_of(store).at(values.point(request.eye, "eye"))
        return None if request.room is None else room_named(store, request.room)

    @cached_property
    def shapes(self) -> Shapes:
        has_ceilings = self.room and (self.hour or self.request.room)
        added = [*(missing_ceilings(self.store) if has_ceilings else ()), *self._halves()]
        return Shapes(self.store, added, self.zones_left_out)

    @cached_property
    def zones_left_out(self) -> set[int]:
        """Zones are notes for the planner, which nobody who stands in a room would see. With their parts."""
        if self.request.overlays and (not self.room or self.request.view == "plan"):
            return set()
        zones = {node.id for node in self.store.nodes.values() if _ZONE in node.tags}.difference(self.focus)
        return set().union(*map(self.store.with_parts, zones))

    def _halves(self) -> list[Node]:
        """What a view from above draws in place of walls with openings."""
        request = self.request
        is_from_above = request.view in ("top", "sheet") and request.eye is None and not request.camera
        return list(lower_halves(self.store)) if request.cutaway and is_from_above else []

    @cached_property
    def coloring(self) -> Coloring | None:
        key = self.request.color_by
        return None if key is None else coloring_by(self.store, self._kinds, self.shapes.objects.tolist(), key)

    @cached_property
    def trip(self) -> Trip | None:
        return None if self.request.route is None else trip_for(self.store, self._kinds, self.request.route)

    @cached_property
    def materials(self) -> list[Material]:
        """One for each shape."""
        return self.coloring.materials(self.shapes) if self.coloring else [node.material for node in self.shapes.nodes]

    @cached_property
    def subject(self) -> Array:
        """Which shapes the picture is about."""
        if not self.focus:
            return ~self._upstairs
        subject = self._shapes_of(self.focus)
        if not subject.any():
            raise SceneError(
                f"focus {shown(self.request.focus)} has nothing to draw: it is hidden, tagged keep_clear, or has no "
                "shape. Name another object, or leave focus out."
            )
        return subject

    @cached_property
    def _cutaway(self) -> Cutaway:
        return Cutaway(self.store, self._kinds, self.request.level)

    @cached_property
    def _top(self) -> float | None:
        """The height above which the request's level ends. Indoors, the ceiling hides all that already."""
        top = None if self.request.level is None else self._cutaway.top_of(self.request.level)
        return None if self.room else top

    @cached_property
    def _upstairs(self) -> Array:
        none = np.zeros(len(self.shapes), bool)
        return none if self._top is None else self._above(self._top, none)

    def _above(self, height: float, spared: Array) -> Array:
        """The shapes of the objects that lie wholly above a height."""
        shapes = self.shapes
        above = shapes.span(np.array([0, 1, 0]))[0] >= height
        whole: Array = above & ~np.isin(shapes.owner, shapes.owner[~above | spared])
        return whole

    def _shapes_of(self, ids: list[int]) -> Array:
        nodes, parts, covered = self.store.nodes, self.store.parts, self.store.world.covered
        wholes = [each for each in ids if each in parts or nodes[each].primitive == "group"]
        return self.shapes.among([*ids, *(shape for whole in wholes for shape in covered(whole))])

    def framing(self, width: int, height: int) -> Framing:
        """What is compared is framed too, unless there is a focus."""
        if self.past is None:
            return Framing(self.shapes, self.subject, width, height)
        subject = np.append(self.subject, self.past.subject & (not self.focus))
        return Framing(self.shapes.joined(self.past.shapes), subject, width, height)

    def eye_level(self, width: int, height: int, look_at: Vec3 | None) -> Camera:
        """A good view of the room that the request names."""
        assert self.room is not None
        furniture = ~self._shapes_of([*self._cutaway.fabric]) & (self.shapes.ids > 0)
        focus = self.subject if self.focus else None
        doors = self._shapes_of([one.id for one in self.room.openings if one.kind == "door"])
        return eye_level(self.store, self.room, self.shapes, furniture, doors, focus, look_at, (width, height))

    def lighting(self, camera: Camera) -> Lighting | None:
        """None in the studio."""
        if self.hour is None:
            return None
        lighting = lighting_of(self.store, self.shapes, self.hour, camera, self.room)
        if self._top is None:
            return lighting
        return lighting._replace(lamps=[lamp for lamp in lighting.lamps if lamp.position[1] < self._top + 0.1])

    def cast(self, camera: Camera) -> Cast:
        cutaway = self._cutaway
        gone = self._in_the_way(camera) if self.request.cutaway and self.request.room is None else []
        self.cut_away.update(dict.fromkeys(gone))
        halves = np.diff(self.shapes.ids, prepend=0) == 0  # Each follows the shape whose id it has.
        drawn = standing = ~self._upstairs & ~halves
        if self.request.cutaway and camera.orthographic and camera.ahead[1] < -0.999:
            gone += cutaway.lintels()
            drawn = ~self._upstairs & ~np.roll(halves, -1)
        drawn = drawn & ~self._shapes_of(gone)
        # A room's own fabric casts no shadow, or the inside would be dark.
        casting = drawn & ~self._shapes_of([*cutaway.fabric])
        seamless = self._shapes_of([*cutaway.fabric.difference(cutaway.openings)])
        return Cast(drawn, standing, casting, cutaway.floored(self.shapes.centres), seamless)

    def _in_the_way(self, camera: Camera) -> list[int]:
        viewer, cutaway = np.array([*-camera.ahead, 0] if camera.orthographic else [*camera.eye, 1]), self._cutaway
        buildings = {room.building for room in rooms_of(self.store).by_id.values()}
        if buildings.issuperset(self.focus):  # A whole building keeps its partitions.
            return cutaway.in_the_way(viewer, None)
        shapes = self.shapes
        box = np.array(shapes.extent(np.eye(3), self.subject))
        if not any(map(self._is_indoors, self.focus)):  # Opening a house would not show more of a fence or a tree.
            return [each for each in cutaway.in_the_way(viewer, box, opens_houses=False) if each not in self.focus]
        gone = cutaway.in_the_way(viewer, box)
        upstairs = self._above(cutaway.storey_above(viewer, box), self.subject)
        gone += shapes.objects[np.unique(shapes.owner[upstairs & (shapes.ids > 0)])].tolist()
        # The walls of a room in focus go as any others do, but a wall that is itself the focus stays.
        asked_for = {self.store.owner(each) for each in self.focus}
        spared = asked_for if asked_for <= cutaway.fabric else asked_for - cutaway.fabric
        return [each for each in gone if each not in spared]

    def _is_indoors(self, node_id: int) -> bool:
        """Whether it is in a room or part of one. A fence or a road may merely have its middle in a house."""
        rooms, box = rooms_of(self.store), self.store.world.bounds(node_id)
        if node_id in rooms.by_id or self.store.owner(node_id) in self._cutaway.fabric or not rooms.by_id:
            return True
        about = rooms.about(node_id)
        return box is None or any(max(extent(box)[::2]) < 2 * max(extent(room.bounds)[::2]) for room in about)


def _targets(store: Store, focus: str) -> list[int]:
    if not names.is_pattern(focus):
        return [store.require(focus, "focus").id]
    if ids := matching(store, focus):
        return ids
    raise SceneError(f"focus {shown(focus)} matches nothing.{store.nearest(names.normalise(focus))}", "not_found")
