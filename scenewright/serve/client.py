"""A real MCP client on a server process of our own, for the demo, the smoke test and the examples."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import CallToolResult, TextContent

from scenewright.core.errors import SceneError

_TIMEOUT_SECONDS = 120


class Connection:
    """A blocking face on the SDK's client."""

    def __init__(self, portal: BlockingPortal, client: Client) -> None:
        self.portal = portal
        self.client = client
        self.calls = 0

    def tool_names(self) -> list[str]:
        return [tool.name for tool in self.portal.call(self.client.list_tools).tools]

    def result(self, tool: str, /, **arguments: Any) -> CallToolResult:
        self.calls += 1
        return self.portal.call(partial(self.client.call_tool, tool, arguments))

    def envelope(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        block = self.result(tool, **arguments).content[0]
        assert isinstance(block, TextContent)
        envelope: dict[str, Any] = json.loads(block.text)
        return envelope

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """The reply's data. A failure raises SceneError."""
        envelope = self.envelope(tool, **arguments)
        data: dict[str, Any] = envelope["data"]
        if not envelope["ok"]:
            raise SceneError(f"{tool}: {envelope['message']}", data["error"])
        return data


@contextmanager
def connect(client: Client) -> Iterator[Connection]:
    failure = None
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        try:
            yield Connection(portal, client)
        except Exception as error:  # Passed through the SDK's task groups it would come out wrapped in groups.
            failure = error
    if failure is not None:
        raise failure


@contextmanager
def launch(
    scene_file: Path, env: Mapping[str, str] | None = None, errors: TextIO | None = None, **options: Any
) -> Iterator[Connection]:
    """Start `scenewright` on stdio with this interpreter. `options` go to the SDK's Client."""
    # The package's folder as the current one lets a checkout that was never installed run too.
    parameters = StdioServerParameters(
        command=sys.executable,
        args=["-m", "scenewright"],
        env={"SCENE_FILE": str(scene_file.resolve()), **(env or {})},
        cwd=Path(__file__).parents[2],
    )
    transport = stdio_client(parameters, errlog=errors or sys.__stderr__ or sys.stderr)
    with connect(Client(transport, read_timeout_seconds=_TIMEOUT_SECONDS, **options)) as connection:
        yield connection
