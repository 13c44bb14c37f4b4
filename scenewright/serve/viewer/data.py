"""Answers what a page asks, the same over HTTP as through a chat client.

Its questions change nothing in the scene and come by the thousand, so they pass by the dispatcher and its audit log.
"""

from typing import Annotated, Any, Literal

import anyio.to_thread

from scenewright.core import names
from scenewright.core.errors import SceneError
from scenewright.serve.viewer.feed import Feed, Wanted
from scenewright.serve.viewer.selection import MAX_SELECTED, Selections
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.reply import Reply, plain
from scenewright.tools.tool import Call, Caller, Effect

WAIT_SECONDS = 15
"""How long a request for changes is held open: well within the patience of proxies and chat clients."""


class PageData:
    def __init__(self, dispatcher: Dispatcher, feed: Feed, selections: Selections) -> None:
        self._dispatcher = dispatcher
        self._feed = feed

        @tool(Effect.READ, meta={"ui": {"visibility": ["app"]}})
        def viewer_data(
            call: Call,
            ask: Annotated[Literal["changes", "assets", "record", "select"], doc("What the page wants.")] = "changes",
            cursor: Annotated[str, doc("changes: the previous answer's cursor.", max_length=40)] = "",
            wanted: Annotated[list[Wanted] | None, doc("assets: meshes and images.", max_length=500)] = None,
            ids: Annotated[list[int] | None, doc("record, select: the nodes.", max_length=MAX_SELECTED)] = None,
            page: Annotated[str, doc("select: the page's name for itself.", max_length=40)] = "",
        ) -> Reply:
            """Feeds the 3D viewer's page. Not for the model: use query_scene."""
            data: dict[str, Any] = {}
            if ask == "changes":
                snapshot = call.scene.ledger.snapshot
                data = feed.changes(cursor) | {
                    "title": plain(snapshot.path.stem) if snapshot else "scene",
                    "read_only": dispatcher.is_read_only(call.caller),
                }
            elif ask == "assets":
                data = {"pieces": feed.assets(wanted or ())}
            else:
                with feed.reading() as store:
                    present = [node_id for node_id in ids or () if node_id in store.nodes]
                    if ask == "select":
                        selections.set(call.caller, page, present)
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
            call = Call(self._dispatcher.scene, caller, self._dispatcher)
            return await anyio.to_thread.run_sync(self.tool.run, call, arguments)
        except SceneError as error:
            return Reply.failure(error)
