"""Plain JSON Schemas that every client accepts, and the mending of arguments that clients send a little wrong."""

import json
import re
from collections.abc import Mapping
from typing import Any

from scenewright.core.errors import SceneError, did_you_mean, shown

Schema = Mapping[str, Any]

BRIEF = "x-brief"
"""Marks an object whose properties are enforced but, to keep the tool list small, described elsewhere."""

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")
# What other 3D programs call our arguments. Spelling alone would offer "rotation" for "location".
_MEANT_BY = {
    **dict.fromkeys(("type", "shape", "kind", "geometry", "primitive"), ("primitive", "kind")),
    **dict.fromkeys(
        ("scale", "size", "dimensions", "width", "height", "depth", "length"), ("dimensions", "parameters")
    ),
    **dict.fromkeys(("location", "translation", "pos", "center", "position", "x", "y", "z"), ("position", "offset")),
    **dict.fromkeys(("radius", "diameter"), ("size", "dimensions", "parameters")),
    **dict.fromkeys(("params", "args"), ("parameters", "arguments")),
    **dict.fromkeys(("object", "id", "object_name"), ("name", "pattern")),
    **dict.fromkeys(("alpha", "transparency"), ("opacity",)),
    "material": ("finish", "color"),
    "name": ("pattern",),
}
_PUBLISHED = ("type", "description", "enum", "default", "minimum", "maximum", "minItems", "maxItems", "maxLength")


def flatten(schema: Schema, definitions: Schema | None = None) -> dict[str, Any]:
    """Pydantic's schema without the references, null unions and titles on which clients break."""
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    if "anyOf" in schema or "$ref" in schema:
        if "$ref" in schema:
            inner = definitions[schema["$ref"].rpartition("/")[2]]
        else:
            (inner,) = [option for option in schema["anyOf"] if option.get("type") != "null"]
        return flatten({**inner, **{k: v for k, v in schema.items() if k not in ("anyOf", "$ref")}}, definitions)
    flat = {key: schema[key] for key in (*_PUBLISHED, BRIEF) if schema.get(key) is not None}
    for key in ("default", "minimum", "maximum"):
        if isinstance(flat.get(key), float) and flat[key].is_integer():
            flat[key] = int(flat[key])
    if flat.get("default") is False:
        del flat["default"]
    if "items" in schema:
        flat["items"] = flatten(schema["items"], definitions)
    if "properties" in schema:
        flat["properties"] = {name: flatten(inner, definitions) for name, inner in schema["properties"].items()}
    if schema.get("required"):
        flat["required"] = schema["required"]
    return flat


def published(schema: Schema) -> dict[str, Any]:
    properties = {
        name: {"type": "object", "description": inner["description"]}
        if inner.get(BRIEF)
        else _without_far_limits(inner)
        for name, inner in schema["properties"].items()
    }
    return {**schema, "properties": properties}


def _without_far_limits(schema: Schema) -> dict[str, Any]:
    """Limits that no sensible call comes near are enforced all the same, and would only lengthen the tool list."""
    limits = (key for key in ("minimum", "maximum", "maxItems") if schema.get(key))
    far = {key for key in limits if not 1e-3 < abs(schema[key]) < 10_000}
    return {key: value for key, value in schema.items() if key not in far}


def mend(value: Any, schema: Schema, label: str = "") -> Any:
    """Undo what clients and models commonly do to arguments, and refuse unknown keys by name.

    Numbers, arrays and objects arrive as text, points as {"x", "y", "z"}, a single item without its list, and omitted
    arguments as null.
    """
    kind = schema.get("type")
    if kind in ("array", "object") and isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise SceneError(f"{label} must be {expected(schema)}; {shown(value)} is not valid JSON.") from None
    if kind in ("number", "integer") and isinstance(value, bool):
        raise SceneError(f"{label} must be {expected(schema)}, not {str(value).lower()}.")
    if kind in ("number", "integer") and isinstance(value, str) and _NUMBER.fullmatch(value):
        return json.loads(value)
    if kind == "string" and "enum" in schema and isinstance(value, str) and value not in schema["enum"]:
        spelled = value.strip().lower().replace(" ", "_").replace("-", "_")
        return spelled if spelled in schema["enum"] else value
    if kind == "string" and label.endswith(("color", "emissive")):
        return _color_text(value)
    if kind == "array":
        items = schema.get("items", {})
        if isinstance(value, dict) and value.keys() == {"x", "y", "z"}:
            value = [value["x"], value["y"], value["z"]]
        if not isinstance(value, list | tuple):
            value = [value] if schema.get("minItems", 0) <= 1 else value
        if isinstance(value, list | tuple) and len(value) <= schema.get("maxItems", len(value)):
            return [mend(item, items, label) for item in value]
    if kind == "object" and isinstance(value, dict) and "properties" in schema:
        return _mend_object(value, schema["properties"], label)
    return value


def _color_text(value: Any) -> Any:
    """A list or a number as the text that means it. 333333 is hex that lost its quotes, and 255 is 0x0000ff."""
    if type(value) is int:
        return f"0x{value:06x}" if value == 255 or len(str(value)) not in (3, 6) else str(value)
    return str(list(value)) if isinstance(value, list | tuple) else value


def _mend_object(value: dict[str, Any], known: Schema, label: str) -> dict[str, Any]:
    prefix = f"{label}." if label else ""
    for key in value:
        if key not in known:
            meant = [word for word in _MEANT_BY.get(str(key).lower(), ()) if word in known]
            hint = f" Send {meant[0]!r} instead." if meant else did_you_mean(str(key), known)
            raise SceneError(
                f"Unknown argument {shown(f'{prefix}{key}')}.{hint} The arguments are: {', '.join(known) or 'none'}."
            )
    return {key: mend(item, known[key], prefix + key) for key, item in value.items() if item is not None}


def expected(schema: Schema) -> str:
    """The right form of a value, in words."""
    kind = schema.get("type")
    if "enum" in schema:
        return f"one of {', '.join(map(str, schema['enum']))}"
    if kind in ("number", "integer"):
        noun = "a finite number" if kind == "number" else "a whole number"
        low, high = schema.get("minimum"), schema.get("maximum")
        if low is None:
            return noun
        return f"{noun} of at least {low:g}" if high is None else f"{noun} from {low:g} to {high:,}"
    if kind == "array":
        low, high, items = schema.get("minItems", 0), schema.get("maxItems"), schema.get("items", {})
        if low == high and items.get("type") in ("number", "integer"):
            count = {2: "two", 3: "three", 6: "six"}.get(low, low)
            noun = "numbers" if items["type"] == "number" else "whole numbers"
            return f"a list of {count} {noun}, such as {list(range(1, low + 1))}"
        length = f"{low} to {high:,}" if high else f"at least {low}" if low else "any number of"
        return f"a list of {length} items, each {expected(items)}"
    if kind == "object":
        return "an object" + (f" with {', '.join(schema['properties'])}" if schema.get("properties") else "")
    if kind == "boolean":
        return "true or false"
    return "text" + (f" of at most {schema['maxLength']:,} characters" if "maxLength" in schema else "")
