"""The tool that furnishes a room."""

from typing import Annotated, Any, Required

from pydantic import WithJsonSchema
from typing_extensions import TypedDict

from scenewright.core.errors import counted
from scenewright.layout.request import RULES
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Effect
from scenewright.usage.request import WALKWAY

_MOST_UNMET = 40


class NewPieces(TypedDict, total=False):
    kind: Required[Annotated[str, doc("E.g. 'bed'.")]]
    name: Annotated[str, doc("Several get _1, _2.")]
    count: Annotated[int, doc("Default 1.")]
    parameters: Annotated[dict[str, Any], doc("As in add_object.")]
    properties: Annotated[dict[str, Any], doc("E.g. price.")]
    label: Annotated[str, doc("For plans.")]


class LayoutRule(TypedDict, total=False):
    name: Required[Annotated[str, doc("Piece or glob.")]]
    rule: Required[Annotated[str, WithJsonSchema({"type": "string", "enum": list(RULES)}), doc("How it stands.")]]
    target: Annotated[str, doc("Piece, wall, door, window, zone.")]
    distance: Annotated[float, doc("Metres: at most; far_from at least.")]


@tool(Effect.EDIT)
def arrange_room(
    call: Call,
    room: Annotated[str, doc("A room, floor or zone.")],
    add: Annotated[list[NewPieces] | None, doc("New pieces.")] = None,
    names: Annotated[list[str] | None, doc("Existing objects that may move; '*' is all there.")] = None,
    rules: Annotated[list[LayoutRule] | None, doc("Only for what is unusual.")] = None,
    walkway: Annotated[float, doc("Metres. 0.9, for a wheelchair, keeps a turning circle.")] = WALKWAY,
    seed: Annotated[int, doc("Another gives an alternative.")] = 0,
) -> Reply:
    """Lay out a room; use it instead of coordinates. It makes kitchen runs, seating groups, beds with nightstands and
    lamps, and rows of machines by type along aisles and conveyors, with doors, walkways and (shared) clearances free.
    To revise, name only changed pieces and their neighbours. no_room says what to drop."""
    done = call.scene.arrange_room(room, add or (), names or (), rules or (), walkway=walkway, seed=seed)
    unmet = f" {counted(len(done.unmet), 'rule')} could not be met: see unmet." if done.unmet else ""
    data, notes = done.to_dict(), "".join(f" {note}" for note in done.notes)
    return Reply(
        f"Arranged {counted(len(done.placed), 'piece')}.{unmet}{notes}", data | {"unmet": data["unmet"][:_MOST_UNMET]}
    )


TOOLS = (arrange_room,)
