"""The tools that make objects from kinds, and find and define kinds."""

import textwrap
from typing import Annotated, Any, Required

from pydantic import WithJsonSchema
from typing_extensions import TypedDict

from scenewright.core.errors import SceneError, counted, shown
from scenewright.geometry.units import Units
from scenewright.spatial.lengths import size_text
from scenewright.tools.arguments import Triple, doc
from scenewright.tools.define import tool
from scenewright.tools.objects import name_note, noted
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Effect

_PAGE = 120
_MOST_DESCRIBED = 20
_BRIEF_LENGTH = 130

RecipeStep = TypedDict(
    "RecipeStep",
    {
        "tool": Required[Annotated[str, doc("A tool's name.")]],
        "arguments": Annotated[dict[str, Any], doc("Its arguments.")],
        "if": Annotated[Any, WithJsonSchema({"type": "string"}), doc("Run it only if, e.g. '=holes > 0'.")],
    },
    total=False,
)


@tool(Effect.EDIT)
def add_object(
    call: Call,
    kind: Annotated[str, doc("From list_kinds, e.g. 'sofa', 'fridge', 'terrain', 'pipe', 'text', 'light'.")],
    name: Annotated[str | None, doc("Default: the kind.")] = None,
    parameters: Annotated[dict[str, Any] | None, doc('E.g. {"width": 2}. Default: its usual ones.')] = None,
    position: Annotated[Triple | None, doc("[x, y, z] metres of the middle of its underside.")] = None,
    rotation: Annotated[Triple | None, doc("[x, y, z] degrees. Its front is +Z.")] = None,
    on: Annotated[str | None, doc("Rest it on this object.")] = None,
    parent: Annotated[str | None, doc("It moves with this.")] = None,
    color: Annotated[str | None, doc("Of its main parts.")] = None,
    tags: Annotated[list[str] | None, doc("Tags.")] = None,
    properties: Annotated[dict[str, Any] | None, doc('E.g. {"price": 40}.')] = None,
    label: Annotated[str | None, doc("Shown in plans as typed.")] = None,
) -> Reply:
    """Add an object of a kind, at a real size. Unlike a primitive, it can be remade by update_object(parameters). To
    furnish a room, use arrange_room."""
    added = call.scene.add_object(
        kind,
        name,
        parameters,
        position,
        rotation=rotation or (0, 0, 0),
        on=on,
        parent=parent,
        color=color,
        tags=tags or (),
        properties=properties,
        label=label,
    )
    size = size_text(added.dimensions)
    message = f"Added {added['kind']} {added}, {size}.{name_note(name or added['kind'], added.name)}"
    return Reply(message + noted(added), added.to_dict())


@tool(Effect.READ)
def list_kinds(
    call: Call,
    query: Annotated[str | None, doc("Words, English or Chinese. Default: all.")] = None,
    name: Annotated[str | None, doc("Gives its parameters and roles; several with commas.")] = None,
    cursor: Annotated[str | None, doc("The previous next_cursor.", pattern=r"^[0-9]{1,9}$")] = None,
) -> Reply:
    """Find what add_object can make: furniture, kitchen, bath, factory, landscape, printed parts, and your own."""
    if name is not None and "," in name:
        asked = [one.strip() for one in name.split(",") if one.strip()]
        kinds, unknown = [], ""
        for one in asked[:_MOST_DESCRIBED]:
            try:
                kinds.append(call.scene.describe_kind(one))
            except SceneError as error:
                unknown += f" {error}"
        left = asked[_MOST_DESCRIBED:]
        rest = f" One reply holds {_MOST_DESCRIBED}; ask again from {shown(left[0])} on." if left else ""
        return Reply(f"Described {counted(len(kinds), 'kind')}.{unknown}{rest}", {"kinds": kinds})
    if name is not None:
        kind = call.scene.describe_kind(name)
        return Reply(f"{kind['name']} has {counted(len(kind['parameters']), 'parameter')}.", kind)
    found, first = call.scene.list_kinds(query or ""), int(cursor or 0)
    page = [kind | {"description": _brief(kind["description"])} for kind in found[first : first + _PAGE]]
    data = {"kinds": page, "total": len(found), "next_cursor": str(first + _PAGE) if found[first + _PAGE :] else None}
    advice = (
        "For their parameters send name, several with commas."
        if found
        else "Try other words, or make it with define_kind."
    )
    return Reply(f"Found {counted(len(found), 'kind')}. {advice}", data)


@tool(Effect.EDIT, destructive=True)
def define_kind(
    call: Call,
    name: Annotated[str, doc("Such as 'plate'.")],
    description: Annotated[str | None, doc("What it is.")] = None,
    parameters: Annotated[
        dict[str, Any] | None, doc('{"width": 60} or {"width": {"default": 60, "min": 10, "max": 200}}.')
    ] = None,
    steps: Annotated[list[RecipeStep] | None, doc("Calls that add, move, copy, paint, combine and delete.")] = None,
    units: Annotated[Units | None, doc("Of all lengths, nested kinds' too. Default m.")] = None,
    source: Annotated[str | None, doc("Instead of steps: an object to copy.")] = None,
) -> Reply:
    """Define a kind for add_object, for anything that will be revised or repeated. Steps run in an empty scene of
    their own; what is left becomes the object's parts. Any value in them may be an expression such as "=width/2 - 5"
    (+ - * / // % **, comparisons, a if c else b, min max abs round floor ceil sqrt sin cos tan). Defining it again
    remakes all its objects."""
    remade = call.scene.define_kind(name, description, parameters, steps, units=units, source=source)
    outcome = f"Remade {counted(remade.count, 'object')}." if remade.count else "Make one with add_object."
    return Reply(f"Defined the kind. {outcome}{noted(remade)}", remade.to_dict())


TOOLS = (add_object, list_kinds, define_kind)


def _brief(description: str) -> str:
    return textwrap.wrap(description, _BRIEF_LENGTH, max_lines=1, placeholder="…")[0] if description.strip() else ""
