"""The viewer inside a chat, by MCP Apps. The page edits with the ordinary tools, and reads with one of its own."""

from collections.abc import Sequence
from typing import Any

from mcp.server import ExtensionMiddleware, MethodHandler, MethodMiddleware
from mcp.server.apps import APP_MIME_TYPE, Apps, client_supports_apps
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver.exceptions import ResourceError
from mcp.server.mcpserver.resources import FunctionResource
from mcp.types import CallToolRequestParams, ListToolsResult, PaginatedRequestParams
from mcp.types import Tool as ListedTool

from scenewright.core.errors import SceneError
from scenewright.formats import html
from scenewright.serve.callers import current_caller
from scenewright.serve.viewer.data import PageData
from scenewright.serve.wire import describe, to_result
from scenewright.tools.reply import Reply

PAGE_URI = "ui://scenewright/viewer.html"
DATA_KEY = "scenewright/data"


class ChatApp(Apps):
    def __init__(self, data: PageData, opener: str) -> None:
        """`opener` names the tool whose result shows the page."""
        super().__init__()
        self._data = data
        self._listing = _ListsToApps(describe(data.tool), opener)
        self.add_resource(
            FunctionResource(
                uri=PAGE_URI,
                name="scene_viewer",
                description="The live 3D view of the scene.",
                mime_type=APP_MIME_TYPE,
                meta={"ui": {"prefersBorder": True}},
                fn=_page,
            )
        )

    def middleware_layers(self) -> Sequence[ExtensionMiddleware]:
        return [self._listing]

    async def intercept_tool_call(
        self, params: CallToolRequestParams, ctx: ServerRequestContext[Any, Any], call_next: CallNext
    ) -> HandlerResult:
        """A request for changes waits for one, so it must not stand in the queue of the client's other calls."""
        if params.name != self._data.tool.name:
            return await call_next(ctx)
        reply = await self._data.answer(params.arguments or {}, current_caller())
        if not reply.ok:
            return to_result(reply)
        # In _meta the data is sent once, and stays out of the model's context and the limit on text.
        result = to_result(Reply(reply.message))
        result.meta = {DATA_KEY: reply.data}
        return result


class _ListsToApps(MethodMiddleware):
    """A client without Apps would offer the page's tool to its model."""

    def __init__(self, tool: ListedTool, opener: str) -> None:
        self._tool = tool
        self._opener = opener

    async def on_list_tools(
        self,
        ctx: ServerRequestContext[Any],
        params: PaginatedRequestParams,
        call_next: MethodHandler[PaginatedRequestParams, ListToolsResult],
    ) -> ListToolsResult:
        result = await call_next(ctx, params)
        if client_supports_apps(ctx) and any(tool.name == self._opener for tool in result.tools):
            result.tools.append(self._tool)
        return result


def _page() -> str:
    try:
        return html.bundle().decode()
    except SceneError as error:
        raise ResourceError(str(error)) from None
