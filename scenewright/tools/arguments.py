"""Argument types that several tools share."""

from typing import Annotated, Any, Literal, Required

from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from scenewright.tools.schema import BRIEF


def doc(description: str, **limits: Any) -> Any:
    """Describes an argument, in `Annotated[type, doc("...", ge=0)]`."""
    return Field(description=description, **limits)


Triple = Annotated[list[float], Field(min_length=3, max_length=3)]
Six = Annotated[list[float], Field(min_length=6, max_length=6)]
Points = list[Annotated[list[float], Field(min_length=2, max_length=2)]]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Condition(TypedDict, total=False):
    key: Required[Annotated[str, doc("Property name.")]]
    op: Annotated[Literal["eq", "ne", "lt", "le", "gt", "ge"], doc("Default eq.")]
    value: Required[Annotated[Any, WithJsonSchema({"type": "string"}), doc("Text, a number, true or false.")]]


class Filters(TypedDict, total=False):
    color: Annotated[str, doc("A word matches its family ('red' finds #d01818); hex matches exactly.")]
    primitive: Annotated[str, doc("E.g. 'sphere', 'mesh', 'group'.")]
    kind: Annotated[str, doc("Made from this kind, e.g. 'chair'.")]
    tag: Annotated[str, doc("Has this tag.")]
    not_tag: Annotated[str, doc("Lacks this tag.")]
    under: Annotated[str, doc("Descends from this.")]
    property: Annotated[
        list[Condition], doc('Tests on properties or live state: [{"key":"temp","op":"gt","value":"30"}].')
    ]
    near: Annotated[str, doc("Its surface is at most `within` from this object's.")]
    within: Annotated[float, doc("Metres, for near or plane. Default 1.", ge=0)]
    on: Annotated[str, doc("Rests on this object.")]
    inside: Annotated[str, doc("Within this object's bounds.")]
    room: Annotated[str, doc("Stands in this room, or bounds it.")]
    box: Annotated[Six, doc("Wholly inside [x0,y0,z0,x1,y1,z1].")]
    plane: Annotated[Six, doc("At most `within` from the plane [px,py,pz,nx,ny,nz] (point, normal).")]


Target = Annotated[str | None, doc("Name, id or glob: 'chair*'.")]
Where = Annotated[Filters | None, doc("As in query_scene.", json_schema_extra={BRIEF: True})]
Carry = Annotated[bool, doc("Take along what rests on it.")]
Parts = Annotated[bool, doc("Match parts too.")]
