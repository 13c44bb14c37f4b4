"""The tools that write and read files."""

from typing import Annotated

from scenewright.core.errors import counted
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.registry import Call, Effect, Tool
from scenewright.tools.reply import Reply


@tool(Effect.OUTSIDE, destructive=True, idempotent=True)
def export_scene(
    call: Call,
    path: Annotated[str, doc("Relative to the workspace. The ending picks the format.")] = "scene.json",
    overwrite: Annotated[bool, doc("Replace a file that this server did not export.")] = False,
) -> Reply:
    """Write the scene to a file for the user. Edits are saved by themselves, so this is not needed to keep them."""
    count = call.scene.export(path, overwrite=overwrite)
    return Reply(f"Exported {counted(count, 'object')} to {path}.", {"path": path, "count": count, "warnings": []})


TOOLS: tuple[Tool, ...] = (export_scene,)
