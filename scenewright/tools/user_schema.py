"""Walks over any JSON Schema that a user wrote: its plain form for clients, and its defaults."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.tools.schema import Schema, flatten

_TYPES = {"boolean": bool, "integer": int, "number": float, "string": str, "array": list, "object": dict, "null": None}
_KEPT = {
    "description": str,
    "minimum": int | float,
    "maximum": int | float,
    "minItems": int,
    "maxItems": int,
    "maxLength": int,
}
_BOUNDS_IN_WORDS = {"exclusiveMinimum": "Above", "exclusiveMaximum": "Below"}
_FORMS: dict[str, tuple[type, str]] = {
    "properties": (dict, "an object"),
    "required": (list, "a list of names"),
    "enum": (list, "a list"),
    "allOf": (list, "a list"),
    "anyOf": (list, "a list"),
    "oneOf": (list, "a list"),
    "prefixItems": (list, "a list"),
}
_MOST_LEVELS = 8
_MOST_PUBLISHED = 100
"""Lists and objects that are spelled out. References can make a short schema stand for a huge one."""


def merged(schema: object, root: Schema, levels: int = _MOST_LEVELS) -> dict[str, Any]:
    """One level of a schema, with what its local `$ref` and its `allOf` say folded in."""
    if not isinstance(schema, Mapping) or not levels:
        return {}
    for key, (form, words) in _FORMS.items():
        if not isinstance(schema.get(key, form()), form):
            raise SceneError(f"{key} must be {words}, not {shown(schema[key])}.", "invalid_schema")
    own = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
    for part in (_target(schema.get("$ref"), root), *schema.get("allOf", ())):
        if other := merged(part, root, levels - 1):
            own = _joined(other, own)
    return own


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    both = first | second
    if "properties" in both:
        both["properties"] = first.get("properties", {}) | second.get("properties", {})
    if "required" in both:
        both["required"] = [*first.get("required", ()), *second.get("required", ())]
    return both


def _target(reference: object, root: Schema) -> object:
    if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
        return None
    found: Any = root
    for step in unquote(reference).split("/")[1:]:
        holder = dict(zip(map(str, range(len(found))), found, strict=True)) if isinstance(found, list) else found
        found = holder.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(holder, Mapping) else None
    return found


def allows_more(schema: Schema) -> bool:
    """Whether an object's schema asks for keys beyond its `properties`, rather than just not forbidding them."""
    more = ("additionalProperties", "unevaluatedProperties", "patternProperties", "dependentSchemas")
    undescribed = any(name not in schema.get("properties", ()) for name in schema.get("required", ()))
    return undescribed or any(schema.get(key, False) is not False for key in more)


def plain_form(root: Schema) -> dict[str, Any]:
    """A schema with one type a value and no references or unions. It is a guide: the whole schema is what counts."""
    plain = plain_value({"type": "object", **root}, root)
    if plain["type"] != "object":
        raise SceneError(f"type must be 'object' at the top, not {shown(plain['type'])}.", "invalid_schema")
    return flatten({"type": "object", "properties": plain.get("properties", {}), "required": plain.get("required")})


def plain_value(schema: Schema, root: Schema) -> dict[str, Any]:
    return _plain(schema, root, ("#",), iter(range(_MOST_PUBLISHED)))


def _plain(given: object, root: Schema, trail: tuple[object, ...], budget: Iterator[int]) -> dict[str, Any]:
    """`trail` has the reference, if any, that was followed at each level above."""
    schema = _without_unions(merged(given, root), root)
    choices = [schema["const"]] if "const" in schema else [item for item in schema.get("enum", ()) if item is not None]
    kind = _one_type(schema, choices)
    plain = {"type": kind} | {key: schema[key] for key, form in _KEPT.items() if isinstance(schema.get(key), form)}
    for key, word in _BOUNDS_IN_WORDS.items():
        if type(schema.get(key)) in (int, float):
            plain["description"] = f"{plain.get('description', '')} {word} {schema[key]:g}.".strip()
    if choices and all(_fits(choice, kind) for choice in choices):
        plain["enum"] = choices
    if _fits(schema.get("default"), kind):
        plain["default"] = schema["default"]
    if kind not in ("array", "object"):
        return plain
    reference = given.get("$ref") if isinstance(given, Mapping) else None
    goes_on = not (reference and reference in trail) and len(trail) <= _MOST_LEVELS and next(budget, None) is not None
    trail = (*trail, reference)
    if kind == "array":
        items = next(iter(schema.get("prefixItems", ())), schema.get("items"))
        items = next(iter(items), None) if isinstance(items, list) else items
        plain["items"] = _plain(items, root, trail, budget) if goes_on else {"type": "object"}
    if kind == "object" and goes_on and schema.get("properties"):
        plain["properties"] = {name: _plain(inner, root, trail, budget) for name, inner in schema["properties"].items()}
        plain["required"] = [name for name in plain["properties"] if name in schema.get("required", ())]
    return plain


def _without_unions(schema: dict[str, Any], root: Schema) -> dict[str, Any]:
    """The first choice that is not null, with the properties and the constants of all the choices."""
    options = [merged(option, root) for option in (*schema.get("anyOf", ()), *schema.get("oneOf", ()))]
    options = [option for option in options if option.get("type") != "null"]
    conditional = [merged(schema[key], root) for key in ("then", "else") if key in schema]
    properties = {name: inner for o in (*options, *conditional) for name, inner in o.get("properties", {}).items()}
    chosen = dict(options[0]) if options else {}
    if len(options) > 1:
        chosen = {key: value for key, value in chosen.items() if key not in ("required", "const", "enum")}
        if all("const" in option for option in options):
            chosen["enum"] = [option["const"] for option in options]
    return _joined(chosen | ({"properties": properties} if properties else {}), schema)


def _one_type(schema: Schema, choices: list[Any]) -> str:
    stated = schema.get("type", [])
    kinds = stated if isinstance(stated, list) else [stated]
    for kind in kinds:
        if not isinstance(kind, str) or kind not in _TYPES:
            hint = did_you_mean(str(kind), _TYPES)
            raise SceneError(f"type {shown(kind)} is none of {', '.join(_TYPES)}.{hint}", "invalid_schema")
    sample = choices[0] if choices else schema.get("default")
    implied = {"object": "properties" in schema, "array": "items" in schema or "prefixItems" in schema}
    guesses = [kind for kind in _TYPES if kind != "integer" and (implied.get(kind) or _fits(sample, kind))]
    return next((kind for kind in (*kinds, *guesses) if kind != "null"), "string")


def _fits(value: object, kind: str) -> bool:
    return type(value) is _TYPES[kind] or (kind == "number" and type(value) is int)


def completed(value: Any, given: object, root: Schema, levels: int) -> Any:
    """A valid value with its defaults filled in at every depth, and 3.0 as 3 where the schema says integer."""
    if not levels or not isinstance(value, dict | list | float):
        return value
    schema = merged(given, root)
    if isinstance(value, float):
        return int(value) if schema.get("type") == "integer" else value
    if isinstance(value, list):
        first, rest = schema.get("prefixItems", ()), schema.get("items")
        return [completed(item, first[i] if i < len(first) else rest, root, levels - 1) for i, item in enumerate(value)]
    properties = {name: merged(inner, root) for name, inner in schema.get("properties", {}).items()}
    defaults = {
        name: copy.deepcopy(inner["default"])
        for name, inner in properties.items()
        if "default" in inner and name not in value
    }
    return {name: completed(item, properties.get(name), root, levels - 1) for name, item in (value | defaults).items()}


def label(path: Iterable[str | int], top: str = "The arguments") -> str:
    """A place in a value, such as `legs[2].height`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or top
