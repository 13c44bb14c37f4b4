"""The add-on that makes Blender follow a running server. `scenewright install blender` copies this folder.

It runs in Blender's Python, so it imports nothing from the rest of Scenewright. `feed`, `meeting`, `replica`,
`geometry`, `targets` and `follower` need no `bpy` either, and run on a thread of their own.
"""

bl_info = {
    "name": "Scenewright",
    "description": "Follows the scene of a running Scenewright server",
    "blender": (4, 2, 0),
    "location": "3D Viewport > Sidebar > Scenewright",
    "category": "Import-Export",
}


def register() -> None:
    from . import panel

    panel.register()


def unregister() -> None:
    from . import panel

    panel.unregister()
