"""The MCP server: the SDK's MCPServer, with tools listed and called through our dispatcher."""

import contextlib
import sys
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, InputRequiredResult
from mcp.types import Tool as ListedTool

from scenewright import __version__
from scenewright.serve.callers import Turns, current_caller, identify
from scenewright.serve.long_calls import Workers
from scenewright.serve.prompts import add_prompts
from scenewright.serve.resources import add_resources
from scenewright.serve.skills import skills_extension
from scenewright.serve.tool_changes import ToolChanges
from scenewright.serve.viewer import Viewer
from scenewright.serve.wire import describe, to_result
from scenewright.service import Service
from scenewright.tools.reply import Reply

NAME = "3d-world-server"

INSTRUCTIONS = (
    "Builds and edits one 3D scene, which is saved after every call. X is right, Y up and Z toward the viewer, in "
    "metres and degrees; the ground is y=0 and an object's front is +Z. Look with query_scene or render_scene before "
    "you answer or edit. Rather than work out coordinates, furnish rooms and lay out machines with arrange_room, also "
    "for a revision or another option, and place single things by relation (on, against, left_of). Put several steps "
    "in one run_batch, and act on the problems that an edit reports."
)


class SceneServer(MCPServer[Any]):
    """The SDK's own tool handling drops unknown arguments, lets NaN in and answers errors in plain text."""

    def __init__(self, service: Service) -> None:
        self.viewer = Viewer(service)
        changes = ToolChanges(service.registry)
        super().__init__(
            NAME,
            title="Scenewright",
            instructions=INSTRUCTIONS,
            version=__version__,
            log_level="WARNING",
            lifespan=_flush_prints,
            middleware=[identify, changes],
            subscriptions=changes,
            extensions=[self.viewer.extension, skills_extension(service.skills)],
        )
        self.service = service
        self._turns = Turns()
        self._workers = Workers()
        add_resources(self, service.scene)
        add_prompts(self)

    async def list_tools(self) -> list[ListedTool]:
        return [describe(tool) for tool in self.service.listed_tools(current_caller())]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        caller = current_caller()

        async def dispatch() -> Reply:
            call = partial(self.service.dispatcher.call, name, arguments, caller)
            return await self._workers.run(call, self._turns.take(), context.report_progress if context else None)

        twin = self.service.twin
        if twin and context and name == twin.tool.name:
            from scenewright.serve.approval import call_with_approval

            outcome = await call_with_approval(twin.approvals, context, caller, dispatch)
            return to_result(outcome) if isinstance(outcome, Reply) else outcome
        return to_result(await dispatch())

    async def run_stdio_async(self) -> None:
        self.viewer.meet_blender()
        try:
            await super().run_stdio_async()
        finally:
            sys.stdout = sys.stderr  # A script that never returned may still print.
            self.service.close()


@contextlib.asynccontextmanager
async def _flush_prints(server: MCPServer[Any]) -> AsyncIterator[None]:
    """While serving stdio, the SDK points stdout at stderr. A print left in the buffer would reach the wire at exit."""
    try:
        yield
    finally:
        if sys.stdout is not None:
            sys.stdout.flush()
