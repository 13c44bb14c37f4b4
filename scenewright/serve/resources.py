"""The scene as MCP resources, which a person can attach to a chat."""

from typing import Any

import orjson
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError

from scenewright.core.errors import SceneError
from scenewright.graph import SceneGraph
from scenewright.tools.reply import plain


def add_resources(server: MCPServer[Any], scene: SceneGraph) -> None:
    @server.resource("scene://summary", name="scene_summary", mime_type="application/json")
    def summary() -> str:
        """The scene in brief: its revision, bounds, counts by kind and its first 50 objects."""
        try:
            with scene.ledger.reading():
                overview = scene.page(fields=["primitive", "position", "dimensions", "color"])
                return _json(overview | {"primitives": scene.page(group_by="primitive")["groups"]})
        except SceneError as error:
            raise ResourceError(str(error)) from None

    @server.resource("scene://object/{name}", name="scene_object", mime_type="application/json")
    def one_object(name: str) -> str:
        """One object's record, by name or id."""
        try:
            return _json(scene.get(name).to_dict())
        except SceneError as error:
            raise (ResourceNotFoundError if error.code == "not_found" else ResourceError)(str(error)) from None


def _json(data: dict[str, Any]) -> str:
    return orjson.dumps(plain(data)).decode()
