"""Makes Blender's objects match their targets, a few at a time.

Each object's mark records what was last written to it. Only what differs from that is written again, so whatever the
person has changed stays until the server changes the same thing.
"""

import time
from collections import deque
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .follower import Update
from .library import MARK, Library, is_alive
from .targets import Target, key_of

COLLECTION = "Scenewright"
_EMPTY_SIZE = 0.1
_REMOVED_AT_ONCE = 500


class Mirror:
    """`link` is in the mark of each of its objects, which sets them apart from those appended from another file."""

    def __init__(self, link: str) -> None:
        self._link = link
        self._targets: dict[int, Target] = {}
        self._waiting: deque[int] = deque()
        self._postponed: set[int] = set()
        self._gone: set[int] = set()
        self._objects: dict[int, Any] = {}
        self._library: Library | None = None
        self._collection: Any = None
        self._has_let_go = False
        """Whether a mesh or a material may have lost its last user."""

    @property
    def backlog(self) -> int:
        return len(self._waiting) + len(self._gone)

    def take(self, update: Update) -> None:
        if update.is_whole:
            self._targets = {}
        for node_id, target in update.targets.items():
            if target:
                self._targets[node_id] = target
                self._gone.discard(node_id)
            elif self._targets.pop(node_id, None):
                self._gone.add(node_id)
        if update.is_whole:
            self.look_again()
        else:
            self._queue([target for target in update.targets.values() if target])

    def look_again(self) -> None:
        """Drop every reference to Blender's data, and compare it all anew. An undo leaves them dangling."""
        self._objects, self._library, self._collection = {}, None, None
        self._waiting.clear()
        self._queue(list(self._targets.values()))

    def work(self, scene: Any, seconds: float) -> None:
        """At least one step, and then no more than the time allows."""
        deadline = time.perf_counter() + seconds
        if self._library is None:
            self._library, self._objects = Library(), self._find_objects()
            self._gone = self._objects.keys() - self._targets.keys()
        if self._postponed and bpy.context.mode == "OBJECT":
            self._gone |= self._postponed - self._targets.keys()
            self._queue([self._targets[each] for each in self._postponed if each in self._targets])
            self._postponed = set()
        if self._gone:  # First, since a new object may want the name of an old one.
            self._remove([self._gone.pop() for _ in range(min(len(self._gone), _REMOVED_AT_ONCE))])
        while self._waiting and not self._gone:
            if target := self._targets.get(self._waiting.popleft()):
                self._apply(target, scene, self._library)
            if time.perf_counter() > deadline:
                return
        if self._has_let_go and not self.backlog:
            self._has_let_go = False
            self._library.sweep()

    def _queue(self, targets: list[Target]) -> None:
        self._waiting += (target.id for target in sorted(targets, key=lambda target: (target.depth, target.id)))

    def _is_marked(self, block: Any) -> bool:
        return MARK in block and block[MARK].get("link") == self._link and not block.library

    def _find_objects(self) -> dict[int, Any]:
        """A copy that the person made has its original's mark. It loses that here, and is theirs from then on."""
        found: dict[int, Any] = {}
        marked = [each for each in bpy.data.objects if self._is_marked(each)]
        for each in sorted(marked, key=lambda each: each[MARK]["named"] != each.name):
            if found.setdefault(int(each[MARK]["id"]), each) != each:
                del each[MARK]
        return found

    def _own_collection(self, scene: Any) -> Any:
        if not is_alive(self._collection):
            self._collection = next(filter(self._is_marked, bpy.data.collections), None)
        if self._collection is None:
            self._collection = bpy.data.collections.new(COLLECTION)
            self._collection[MARK] = {"link": self._link}
        if not self._collection.users:
            scene.collection.children.link(self._collection)
        return self._collection

    def _apply(self, target: Target, scene: Any, library: Library) -> None:
        item: Any = self._objects.get(target.id)
        if is_alive(item) and item.mode != "OBJECT":  # The mesh that is being edited must not be taken away.
            self._postponed.add(target.id)
            return
        if is_alive(item) and item.type != target.type:  # An object cannot change its type.
            self._remove([target.id], may_set_aside=False)
        if not is_alive(item):
            item = self._create(target, scene, library)
        mark = item[MARK]
        if mark.pop("is_set_aside", False):
            item.use_fake_user = False
            self._own_collection(scene).objects.link(item)
        if _is_news(mark, "name", target.name) and target.name not in bpy.data.objects:
            item.name = target.name
            mark["named"] = item.name
        self._place(item, target, mark)
        if _is_news(mark, "is_drawn", target.is_drawn):
            item.hide_viewport = item.hide_render = not target.is_drawn
        if target.geometry and target.surface:
            if _is_news(mark, "geometry", target.geometry.key):
                _replace_mesh(item, library.mesh(target.geometry, target.name))
                self._has_let_go = True
            if _is_news(mark, "surface", target.surface.key) and item.material_slots:
                item.material_slots[0].link = "OBJECT"
                item.material_slots[0].material = library.material(target.surface)
                self._has_let_go = True
            if _is_news(mark, "casts_shadow", target.casts_shadow):
                item.visible_shadow = target.casts_shadow
        for name, value in (target.settings or {}).items():
            if _is_news(mark, f"data.{name}", repr(value)):
                setattr(item.data, name, value)  # `data` is read each time, since `type` changes its class.

    def _place(self, item: Any, target: Target, mark: Any) -> None:
        """The parent's pose is cancelled out, so an object's own values are those in the world."""
        above = None if target.parent is None else self._targets.get(target.parent)
        parent = self._objects.get(above.id) if above else None
        if _is_news(mark, "parent", str(target.parent)) or (is_alive(parent) and item.parent is None):
            item.parent = parent if is_alive(parent) else None
            mark.pop("above", None)
        if (
            _is_news(mark, "above", _pose_key(above) if above else "")
            and above
            and is_alive(parent)
            and item.parent == parent
        ):
            item.matrix_parent_inverse = Matrix(np.linalg.inv(above.matrix).tolist())
        if _is_news(mark, "pose", _pose_key(target)):
            item.matrix_basis = Matrix(target.matrix.tolist())

    def _create(self, target: Target, scene: Any, library: Library) -> Any:
        data = None
        if target.geometry:
            data = library.mesh(target.geometry, target.name)
        elif target.type == "LIGHT":
            data = bpy.data.lights.new(target.name, "POINT")
        elif target.type == "CAMERA":
            data = bpy.data.cameras.new(target.name)
        item = self._objects[target.id] = bpy.data.objects.new(target.name, data)
        item[MARK] = {"link": self._link, "id": str(target.id), "name": target.name, "named": item.name}
        item.empty_display_size = _EMPTY_SIZE
        self._own_collection(scene).objects.link(item)
        return item

    def _remove(self, ids: list[int], may_set_aside: bool = True) -> None:
        self._objects = self._find_objects()  # Or a copy could be taken for its original, once that is gone.
        leaving = set()
        for node_id in ids:
            item = self._objects.get(node_id)
            if item is None or (may_set_aside and item[MARK].get("is_set_aside")):
                continue
            if item.mode != "OBJECT":
                self._postponed.add(node_id)
            else:
                leaving.add(item)
        if not leaving:
            return
        self._free_children(leaving)
        # With the person's work on it, it waits outside the scene for an undo on the server.
        kept = {item for item in leaving if may_set_aside and (item.modifiers or item.constraints)}
        for item in kept:
            _set_aside(item)
        removed = leaving - kept
        gear = [item.data for item in removed if item.type in ("LIGHT", "CAMERA") and item.data.users == 1]
        for item in removed:
            del self._objects[int(item[MARK]["id"])]
        bpy.data.batch_remove([*removed, *gear])
        self._has_let_go = True

    def _free_children(self, leaving: set[Any]) -> None:
        """What the person has parented to them stays where it is."""
        children = [each for each in bpy.data.objects if each.parent in leaving and not self._is_marked(each)]
        if children:
            bpy.context.view_layer.update()
        for child in children:
            pose = child.matrix_world.copy()
            child.parent = None
            child.matrix_world = pose


def _is_news(mark: Any, aspect: str, value: str | bool) -> bool:
    """Whether the value differs from the one last written. The caller must then write it."""
    if mark.get(aspect) == value:
        return False
    mark[aspect] = value
    return True


def _pose_key(target: Target) -> str:
    return key_of((target.matrix.round(9) + 0.0).tolist())


def _replace_mesh(item: Any, mesh: Any) -> None:
    """The object keeps its first material, also one that the person chose."""
    if item.data != mesh:
        material = item.material_slots[0].material if item.material_slots else None
        item.data = mesh
        if item.material_slots:
            item.material_slots[0].link, item.material_slots[0].material = "OBJECT", material


def _set_aside(item: Any) -> None:
    for collection in item.users_collection:
        collection.objects.unlink(item)
    item.use_fake_user, item.parent = True, None
    item.name = f"{item.name} (deleted)"
    item[MARK].update({"is_set_aside": True, "name": "", "named": item.name})
