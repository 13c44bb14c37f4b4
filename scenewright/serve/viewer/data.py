"""Answers what a page asks, the same over HTTP as through a chat client.

Its questions change nothing in the scene and come by the thousand, so they pass by the dispatcher's audit log.
"""

import hashlib
from typing import Annotated, Any, Literal

import anyio.to_thread

from scenewright.core import names
from scenewright.core.errors import SceneError
from scenewright.serve.viewer.devices import devices_of
from scenewright.serve.viewer.feed import Feed, Wanted
from scenewright.serve.viewer.history import History
from scenewright.service import Service
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply, plain
from scenewright.tools.selections import MAX_SELECTED
from scenewright.tools.tool import Call, Caller, Effect

WAIT_SECONDS = 15
"""How long a request for changes is held open: well within the patience of proxies and chat clients."""
MOST_PROBLEMS = 50

Question = Literal["changes", "assets", "record", "select", "problems", "devices", "history", "undoable", "claim"]


class PageData:
    def __init__(self, service: Service, feed: Feed) -> None:
        self._service = service
        self._feed = feed
        self._history = History(service.scene.ledger)
        snapshot = service.scene.ledger.snapshot
        self.source = hashlib.sha256(bytes(snapshot.path) if snapshot else b"").hexdigest()[:16]
        """Lets Blender tell a restarted server from one with another scene, without giving the path away."""

        @tool(Effect.READ, meta={"ui": {"visibility": ["app"]}})
        def viewer_data(
            call: Call,
            ask: Annotated[Question, doc("What the page wants.")] = "changes",
            cursor: Annotated[str, doc("changes: the previous answer's cursor.", max_length=40)] = "",
            wanted: Annotated[list[Wanted] | None, doc("assets: meshes and images.", max_length=500)] = None,
            ids: Annotated[list[int] | None, doc("record, select: the nodes.", max_length=MAX_SELECTED)] = None,
            page: Annotated[str, doc("select: the page's name for itself.", max_length=40)] = "",
            take_over: Annotated[bool, doc("select: also clear what another page selected.")] = False,
            revision: Annotated[int | None, doc("history: the newest. claim: the page's own.", ge=0, le=2**53)] = None,
        ) -> Reply:
            """Feeds the 3D viewer's page. Not for the model: use query_scene."""
            data: dict[str, Any] = {}
            if ask == "changes":
                data = feed.changes(cursor) | self._about(call.caller)
            elif ask == "assets":
                data = {"pieces": feed.assets(wanted or ())}
            elif ask == "problems":
                return self._problems(call.caller)
            elif ask == "devices":
                data = plain(devices_of(service.twin, self._may_edit(call.caller))) if service.twin else {}
            elif ask in ("history", "undoable", "claim"):
                data = plain(self._from_history(ask, call.caller, revision))
            else:
                with feed.reading() as store:
                    present = [node_id for node_id in ids or () if node_id in store.nodes]
                    if ask == "select":
                        service.selections.set(call.caller, page, present, take_over)
                    elif present:
                        data = {"record": plain(call.scene.get(names.format_id(present[0])))}
            return Reply("Sent to the page.", data)

        self.tool = viewer_data

    async def answer(self, given: dict[str, Any], caller: Caller) -> Reply:
        """The reply's `data` is for the page as it is: its envelope would be rounded and cut."""
        try:
            arguments = self.tool.validate(given)
            if arguments["ask"] == "changes":
                await self._feed.wait(arguments["cursor"], WAIT_SECONDS)
            call = Call(self._service.scene, caller, self._service.dispatcher)
            return await anyio.to_thread.run_sync(self.tool.run, call, arguments)
        except SceneError as error:
            return Reply.failure(error)

    def _may_edit(self, caller: Caller) -> bool:
        return not self._service.dispatcher.is_read_only(caller)

    def _about(self, caller: Caller) -> dict[str, Any]:
        snapshot = self._service.scene.ledger.snapshot
        return {
            "title": plain(snapshot.path.stem) if snapshot else "scene",
            "source": self.source,
            "read_only": not self._may_edit(caller),
            "has_twin": self._service.twin is not None,
        }

    def _problems(self, caller: Caller) -> Reply:
        """Not under the feed's lock, which would keep edits from pages for as long as the check takes."""
        self._feed.require_open()
        return self._service.dispatcher.step("check_scene", {"limit": MOST_PROBLEMS}, caller)

    def _from_history(self, ask: str, caller: Caller, revision: int | None) -> dict[str, Any]:
        self._feed.require_open()
        if ask == "history":
            return self._history.page(caller, revision)
        if ask == "undoable":
            return {"commit": self._history.next_to_undo(caller)}
        return {"commit": self._history.claim(caller, revision or 0) if self._may_edit(caller) else None}
