"""The add-on's preferences, its panel and buttons, and its hooks into Blender."""

import textwrap
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty, StringProperty

from .session import Session

session = Session()
_PIXELS_A_LETTER = 7.5


def _preferences() -> Any:
    return bpy.context.preferences.addons[__package__].preferences


def _on_new_address(preferences: Any, context: Any) -> None:
    context.preferences.is_dirty = True  # So that Blender saves them when it quits.
    if session.is_following:
        session.start(preferences.address, preferences.token)


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    address: StringProperty(
        name="Address",
        description="The viewer's address, or that of `scenewright serve --http`",
        update=_on_new_address,
    )
    token: StringProperty(
        name="Token",
        description="Only for a server that has one. SCENE_READ_TOKEN is enough",
        subtype="PASSWORD",
        update=_on_new_address,
    )

    def draw(self, context: Any) -> None:
        _draw(self.layout, context)


class Follow(bpy.types.Operator):
    """Bring in the server's scene, and keep it up to date"""

    bl_idname = "scenewright.follow"
    bl_label = "Follow"

    accept_another_scene: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def execute(self, context: Any) -> set[str]:
        session.start(_preferences().address, _preferences().token, self.accept_another_scene)
        if not session.is_following:
            self.report({"ERROR"}, session.status)
        return {"FINISHED" if session.is_following else "CANCELLED"}


class Stop(bpy.types.Operator):
    """Stop following. The objects stay"""

    bl_idname = "scenewright.stop"
    bl_label = "Stop"

    def execute(self, context: Any) -> set[str]:
        session.stop()
        return {"FINISHED"}


class Sidebar(bpy.types.Panel):
    bl_idname = "SCENEWRIGHT_PT_sidebar"
    bl_label = bl_category = "Scenewright"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        _draw(self.layout, context)


def _draw(layout: Any, context: Any) -> None:
    layout.prop(_preferences(), "address")
    layout.prop(_preferences(), "token")
    layout.operator((Stop if session.is_following else Follow).bl_idname)
    letters = context.region.width / context.preferences.system.ui_scale / _PIXELS_A_LETTER
    lines = layout.column(align=True)
    for line in textwrap.wrap(session.status, max(20, int(letters))):
        lines.label(text=line)
    if session.is_another_scene:
        layout.operator(Follow.bl_idname, text="Replace the objects with that scene").accept_another_scene = True


def tick() -> float:
    before = session.status
    pause = session.tick()
    if session.status != before:
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                if area.type in ("VIEW_3D", "PREFERENCES"):
                    area.tag_redraw()
    return pause


@persistent
def _leave(*_: object) -> None:
    session.leave()


@persistent
def _resume(*_: object) -> None:
    if not session.is_following:
        session.resume(_preferences().address, _preferences().token)


@persistent
def _after_undo(*_: object) -> None:
    session.after_undo()


_CLASSES = (Preferences, Follow, Stop, Sidebar)
_HANDLERS = {
    "load_pre": _leave,
    "load_post": _resume,
    "load_post_fail": _resume,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
}


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)
    bpy.app.timers.register(tick, persistent=True)
    bpy.app.timers.register(_resume)  # The open file cannot be read while an add-on is being registered.


def unregister() -> None:
    session.leave()
    for timer in filter(bpy.app.timers.is_registered, (tick, _resume)):
        bpy.app.timers.unregister(timer)
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
