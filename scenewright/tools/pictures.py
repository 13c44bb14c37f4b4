"""The tools that make pictures."""

from typing import Annotated, Any

from scenewright.render.encoding import for_reply
from scenewright.render.request import MAX_SIDE, MIN_SIDE, LightingName, PictureRequest, Quality, View
from scenewright.tools.arguments import Triple, doc
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Arguments, Call, Effect, Tool


def _effect(arguments: Arguments) -> Effect:
    return Effect.READ if arguments["path"] is None else Effect.OUTSIDE


@tool(Effect.OUTSIDE, effect_of=_effect, idempotent=True, batchable=False, heavy=True)
def render_scene(
    call: Call,
    view: Annotated[
        View,
        doc(
            "iso: from above, front right. front (from +Z), back, left (from -X), right, top (-Z up), bottom: to "
            "scale. sheet: four in one. plan: a dimensioned floor plan."
        ),
    ] = "iso",
    focus: Annotated[str | None, doc("Name or glob to frame. Default: everything.")] = None,
    eye: Annotated[Triple | None, doc("Stand at [x,y,z] in metres. Overrides view.")] = None,
    look_at: Annotated[Triple | None, doc("[x,y,z] for the picture's centre. Default: the focus's middle.")] = None,
    camera: Annotated[str | None, doc("A camera object.")] = None,
    width: Annotated[int, doc("Pixels.", ge=MIN_SIDE, le=MAX_SIDE)] = 800,
    height: Annotated[int, doc("Pixels.", ge=MIN_SIDE, le=MAX_SIDE)] = 600,
    labels: Annotated[bool, doc("Write labels or names.")] = False,
    label_by: Annotated[str | None, doc("Write this property instead.")] = None,
    overlays: Annotated[bool, doc("false: no grid, captions or zones.")] = True,
    room: Annotated[str | None, doc("The best eye-level view of this room.")] = None,
    lighting: Annotated[
        LightingName | None, doc("The scene's lights count in all but studio, the default (day with room or photo).")
    ] = None,
    quality: Annotated[Quality, doc("photo: path traced, about 20 s.")] = "fast",
    level: Annotated[int | None, doc("Leave out the storeys above; 0 is the lowest.")] = None,
    compare: Annotated[str | None, doc("A checkpoint to show on the left.")] = None,
    route: Annotated[dict[str, Any] | None, doc("Draw this route: name, target, width etc. of measure_scene.")] = None,
    color_by: Annotated[str | None, doc("Paint by a property or live state key, or 'problems', with a legend.")] = None,
    cutaway: Annotated[bool, doc("Leave out walls and ceilings that hide a room's inside.")] = True,
    path: Annotated[str | None, doc("Also save as this .png or .jpg.")] = None,
    overwrite: Annotated[bool, doc("Replace a file that is not ours.")] = False,
) -> Reply:
    """See the scene, to check your work or show the user. It frames and lights itself; the grid is y=0.
    `visible` lists the largest objects, each with a pixel [x,y] from the top left."""
    picture = call.scene.draw(PictureRequest.among(locals()), path, overwrite)
    image, image_type = for_reply(picture.image)
    return Reply(str(picture), picture.to_dict(), image=image, image_type=image_type)


TOOLS: tuple[Tool, ...] = (render_scene,)
