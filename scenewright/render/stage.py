"""A scene made ready for the camera: what is drawn, what the picture is about, and what is taken out of the way."""

import numpy as np

from scenewright.core import names
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store
from scenewright.query.select import matching
from scenewright.render.camera import Camera
from scenewright.render.coloring import Coloring
from scenewright.render.cutaway import Cutaway
from scenewright.render.detail import Meshes
from scenewright.render.frame import Frame, Roles
from scenewright.render.framing import Framing
from scenewright.render.materials import Materials
from scenewright.render.shapes import Shapes
from scenewright.render.surface import Model
from scenewright.render.textures import Mipmaps
from scenewright.render.vectors import Array


class Stage:
    def __init__(
        self, store: Store, shapes: Shapes, focus: str | None, coloring: Coloring | None, cutaway: bool
    ) -> None:
        self._store, self.shapes, self._cutaway = store, shapes, cutaway
        self._materials = coloring.materials(shapes) if coloring else Materials([n.material for n in shapes.nodes])
        self.mipmaps = Mipmaps(texture for textures in self._materials.texture_sets for texture in textures)
        self._rooms = Cutaway(store)
        self.focus = [] if focus is None else _targets(store, focus)
        self.subject = self._shapes_of(self.focus) if self.focus else np.ones(len(shapes), bool)
        if self.focus and not self.subject.any():
            raise SceneError(
                f"focus {shown(focus)} has nothing to draw: it is hidden, tagged keep_clear, or has no shape. "
                "Name another object, or leave focus out."
            )
        self.cut_away: dict[int, None] = {}
        """The objects that some view has left out so far."""

    def _shapes_of(self, ids: list[int]) -> Array:
        nodes, parts, covered = self._store.nodes, self._store.parts, self._store.world.covered
        wholes = [each for each in ids if each in parts or nodes[each].primitive == "group"]
        return self.shapes.among([*ids, *(shape for whole in wholes for shape in covered(whole))])

    def framing(self, width: int, height: int) -> Framing:
        return Framing(self.shapes, self.subject, width, height)

    def shoot(self, camera: Camera) -> Frame:
        gone = self._in_the_way(camera) if self._cutaway else []
        self.cut_away.update(dict.fromkeys(gone))
        if self._cutaway and camera.orthographic and camera.ahead[1] < -0.999:
            gone += self._rooms.lintels()
        model = Model(self.shapes, Meshes(self.shapes, camera), self._materials, self.mipmaps)
        # A room's own fabric casts no shadow, or the inside would be dark.
        casting = ~self._shapes_of([*gone, *self._rooms.fabric])
        return Frame(model, camera, Roles(~self._shapes_of(gone), casting, self._rooms.floored(self.shapes.centres)))

    def _in_the_way(self, camera: Camera) -> list[int]:
        viewer = np.array([*-camera.ahead, 0] if camera.orthographic else [*camera.eye, 1])
        if not self.focus:
            return self._rooms.in_the_way(viewer, None)
        shapes = self.shapes
        box = np.array(shapes.extent(np.eye(3), self.subject))
        gone = self._rooms.in_the_way(viewer, box)
        upstairs = shapes.span(np.array([0, 1, 0]))[0] >= self._rooms.storey_above(viewer, box)
        upstairs &= ~np.isin(shapes.owner, shapes.owner[~upstairs | self.subject])  # Objects go whole, or stay.
        gone += shapes.objects[np.unique(shapes.owner[upstairs])].tolist()
        # The walls of a room in focus go as any others do, but a wall that is itself the focus stays.
        asked_for = {self._store.owner(each) for each in self.focus}
        return [each for each in gone if each not in asked_for] if asked_for <= self._rooms.fabric else gone


def _targets(store: Store, focus: str) -> list[int]:
    if not names.is_pattern(focus):
        return [store.require(focus, "focus").id]
    if ids := matching(store, focus):
        return ids
    raise SceneError(f"focus {shown(focus)} matches nothing.{store.nearest(names.normalise(focus))}", "not_found")
