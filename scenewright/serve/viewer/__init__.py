"""The live 3D view: one page, served to a browser or shown inside a chat."""

import contextlib
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from scenewright.blender import meeting
from scenewright.core.errors import SceneError
from scenewright.formats import html
from scenewright.serve.guard import guarded
from scenewright.serve.viewer.chat_app import PAGE_URI, ChatApp
from scenewright.serve.viewer.data import PageData
from scenewright.serve.viewer.feed import Feed
from scenewright.serve.viewer.keys import Keys
from scenewright.serve.viewer.routes import PREFIX, Routes
from scenewright.service import Service
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Caller, Effect, Tool

if TYPE_CHECKING:
    from scenewright.serve.listener import Listener

__all__ = ["PREFIX", "Viewer"]


class Viewer:
    """Adds open_viewer to a service, and closes with it. Nothing listens until a viewer is opened."""

    def __init__(self, service: Service, port: int = 0) -> None:
        self.public_url: Callable[[Caller], str] | None = None
        """Set by a server that serves `app` itself, under PREFIX. Without it, the viewer listens on loopback."""
        self._scene = service.scene
        self._port = port
        self._listener: Listener | None = None
        self._starting = threading.Lock()
        self._feed = Feed(service.scene)
        self._selections = service.selections
        data = PageData(service, self._feed)
        self._source = data.source
        self._offer = contextlib.ExitStack()
        self.keys = Keys(service)
        # Whoever takes the port between two runs is sent the pages' keys, as it is the tokens. So keys last only where
        # the operator has chosen both.
        self.keys.outlast_restarts = bool(port and (service.settings.token or service.settings.read_token))
        self.app = Routes(service.dispatcher, data, self.keys).app
        opener = self._open_viewer()
        self.extension = ChatApp(data, opener.name)
        service.registry.change(add=[opener])
        service.resources.callback(self.close)

    def open(self, caller: Caller) -> str:
        """The address of a page that acts as `caller`. What would keep it from working raises SceneError here."""
        html.bundle()
        self._scene.refresh()
        base = self.public_url(caller) if self.public_url else self._listen().url
        return f"{base}{PREFIX}{self.keys.give(caller)}/"

    def meet_blender(self) -> None:
        """If this user's Blender has followed the scene, listen now, and leave it an address that can only read."""
        if meeting.is_asked_for(self._source):
            with contextlib.suppress(OSError, SceneError):  # The server is of use without Blender.
                key = self.keys.give(Caller("blender", read_only=True))
                self._offer.enter_context(meeting.offering(self._source, f"{self._listen().url}{PREFIX}{key}/"))

    def wait(self) -> None:
        """Block for as long as the viewer's own server runs."""
        self._listen().wait()

    def close(self) -> None:
        self._offer.close()
        self._feed.close()
        self._selections.close()
        if self._listener:
            self._listener.stop()

    def _listen(self) -> "Listener":
        from scenewright.serve.listener import Listener  # A server on stdio may never need its HTTP stack.

        with self._starting:
            self._listener = self._listener or Listener(guarded(self.app), port=self._port)
            return self._listener

    def _open_viewer(self) -> Tool:
        @tool(Effect.READ, batchable=False, meta={"ui": {"resourceUri": PAGE_URI}})
        def open_viewer(call: Call) -> Reply:
            """Show the user a live 3D view, in the chat or at the returned url, where they can look, select and edit.
            It follows edits: call it once. query_scene's `selected` then names what they mean by "this". To
            see the scene yourself, use render_scene."""
            url = self.open(call.caller)
            # Messages go in the audit log, and the address holds a key.
            return Reply("The viewer is ready. Give the user data.url, to open in a browser.", {"url": url})

        return open_viewer
