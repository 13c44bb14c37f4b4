"""Our tools and replies as the protocol's types."""

import base64

from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent, ToolAnnotations
from mcp.types import Tool as ListedTool

from scenewright.tools.reply import Reply
from scenewright.tools.tool import Effect, Tool


def describe(tool: Tool) -> ListedTool:
    reads = tool.effect is Effect.READ
    hints = ToolAnnotations(read_only_hint=reads, open_world_hint=tool.open_world)
    if not reads:
        hints.destructive_hint, hints.idempotent_hint = tool.destructive, tool.idempotent
    listed = ListedTool(name=tool.name, description=tool.description, input_schema=dict(tool.input_schema))
    listed.annotations = hints
    if tool.meta:
        listed.meta = dict(tool.meta)
    return listed


def to_result(reply: Reply) -> CallToolResult:
    content: list[ContentBlock] = [TextContent(type="text", text=reply.text)]
    if reply.image is None:
        return CallToolResult(content=content, structured_content=reply.envelope, is_error=not reply.ok)
    # Some clients drop the image when there is structured content beside it.
    content.append(ImageContent(type="image", data=base64.b64encode(reply.image).decode(), mime_type=reply.image_type))
    return CallToolResult(content=content, is_error=not reply.ok)
