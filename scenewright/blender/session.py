"""Whether this file follows a server, and the timer that brings the changes in."""

import secrets
import traceback
from typing import Any

import bpy

from .feed import Address, Feed, FeedError
from .follower import Follower, Update
from .library import MARK
from .mirror import Mirror

_IDLE_SECONDS, _BUSY_SECONDS = 0.05, 0.005
_SLICE_SECONDS = 0.03
"""How long the interface waits for one turn of work."""


def _followed_scene() -> Any:
    """Its mark holds `link`, `source` and `is_following`. The address is a password, and stays out of the file."""
    return next((scene for scene in bpy.data.scenes if MARK in scene and not scene.library), None)


class Session:
    def __init__(self) -> None:
        self.status = ""
        self.is_another_scene = False
        """The server has not the scene that this file was made from, so nothing has been changed."""
        self._follower: Follower | None = None
        self._mirror: Mirror | None = None
        self._mark: dict[str, Any] = {}
        self._title = ""

    @property
    def is_following(self) -> bool:
        return self._follower is not None

    def start(self, address: str, token: str, accept_another_scene: bool = False) -> None:
        """A failure is told in `status`."""
        self.leave()
        try:
            parsed = Address.parse(address)
            if not (parsed.is_on_this_machine or bpy.app.online_access):
                raise FeedError("To follow another machine, allow online access in Preferences > System.")
            self._follower = Follower(Feed(parsed, token))
        except FeedError as error:
            self.status = str(error)
            return
        scene = _followed_scene()
        self._mark = scene[MARK].to_dict() if scene else {"link": secrets.token_hex(8), "source": ""}
        self._note(is_following=True, **({"source": ""} if accept_another_scene else {}))

    def resume(self, address: str, token: str) -> None:
        """If the file was saved while it followed."""
        if address and (scene := _followed_scene()) and scene[MARK]["is_following"]:
            self.start(address, token)

    def stop(self) -> None:
        if self._follower:
            self._note(is_following=False)
        self.leave()

    def leave(self) -> None:
        """End the connection, and leave the file as it is."""
        if self._follower:
            self._follower.stop()
        self._follower = self._mirror = None
        self.status, self.is_another_scene = "", False

    def after_undo(self) -> None:
        if self._follower:
            self._note()
        if self._mirror:
            self._mirror.look_again()

    def tick(self) -> float:
        """One turn of work. Gives the seconds until the next."""
        if self._follower is None or _is_blender_busy():
            return _IDLE_SECONDS
        try:
            return self._work(self._follower)
        except Exception as error:  # Blender would drop the timer, and the panel would go on saying that all is well.
            traceback.print_exc()
            self.leave()
            self.status = f"Stopped by an error: {error}"
            return _IDLE_SECONDS

    def _work(self, follower: Follower) -> float:
        while not follower.updates.empty():
            update = follower.updates.get()
            if self._mark["source"] not in ("", update.source):
                self.leave()
                self.is_another_scene = True
                self.status = "The server has another scene file than the one that this file follows."
                return _IDLE_SECONDS
            self._take(update)
        if self._mirror is None:
            self.status = follower.trouble or "Connecting…"
            return _IDLE_SECONDS
        self._mirror.work(_followed_scene() or bpy.context.scene, _SLICE_SECONDS)
        backlog = self._mirror.backlog
        self.status = follower.trouble or (f"{backlog:,} objects to go" if backlog else f"Following {self._title}")
        return _BUSY_SECONDS if backlog else _IDLE_SECONDS

    def _take(self, update: Update) -> None:
        if update.is_whole:
            self._note(source=update.source)
        self._mirror = self._mirror or Mirror(self._mark["link"])
        self._mirror.take(update)
        self._title = update.title

    def _note(self, **values: object) -> None:
        self._mark |= values
        (_followed_scene() or bpy.context.scene)[MARK] = self._mark


def _is_blender_busy() -> bool:
    """A render, a bake and a drag all hold on to objects, and can crash if one goes."""
    running = (each.bl_idname for window in bpy.context.window_manager.windows for each in window.modal_operators)
    is_dragging = any(name.startswith("TRANSFORM_OT") for name in running)
    return is_dragging or any(map(bpy.app.is_job_running, ("RENDER", "OBJECT_BAKE")))
