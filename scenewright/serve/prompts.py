"""The commonest workflows, as MCP prompts that a person can pick."""

from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from pydantic import Field


def add_prompts(server: MCPServer[Any]) -> None:
    @server.prompt(title="Furnish a room")
    def furnish_room(
        room: Annotated[str, Field(description="Such as 'a 4 by 5 m bedroom with a desk under the window'.")],
    ) -> str:
        """Build a room and furnish it by relation, without coordinates."""
        return (
            f"Build and furnish this room in the 3D scene: {room}\n\n"
            "1. Call query_scene to see what is there. Make the room with add_room, or several with add_building.\n"
            "2. Furnish it with arrange_room, from the kinds that list_kinds shows. Add rules only for what was asked "
            "for, and give no coordinates.\n"
            "3. Adjust single pieces with place_object, and run the fix of any problem or advice that a reply lists.\n"
            "4. Look with render_scene, improve what seems wrong, and show me the picture."
        )

    @server.prompt(title="Design a part for 3D printing")
    def design_part(
        part: Annotated[str, Field(description="Such as 'a 60 by 40 mm plate, 5 mm thick, with four 5 mm holes'.")],
    ) -> str:
        """Model one watertight solid and export it for a slicer."""
        return (
            f"Model this part in the 3D scene for printing: {part}\n\n"
            "1. The scene is in metres, so 5 mm is 0.005. Y is up, and the print bed is y=0.\n"
            "2. With define_kind and units='mm', make the body from the kinds rounded_box and text and from primitives "
            "(a prism for a flat outline, a lathe for a round one), add cutters that stick out of it on both sides, "
            "repeat them with duplicate_object, and finish with combine_objects. Then add_object it.\n"
            "3. Check it with measure_scene kind='print', and look with render_scene view='sheet'.\n"
            "4. export_scene to a .3mf or .stl, with pattern naming the part. The file is in millimetres, Z up."
        )

    @server.prompt(title="Review the scene")
    def review_scene() -> str:
        """Find and fix what overlaps, floats, would tip over or blocks a door."""
        return (
            "Review the 3D scene.\n\n"
            "1. Save a checkpoint with scene_history, so that I can go back.\n"
            "2. Call check_scene, and look at render_scene with color_by='problems'.\n"
            "3. Run each problem's fix. If a problem seems intended, ask me, or tag a hanging thing 'fixed'.\n"
            "4. Check again, and tell me what changed, from scene_history action='diff'."
        )
