"""Checks arguments against the whole of a user's JSON Schema."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.tools import user_schema
from scenewright.tools.schema import Schema, expected, mend

if TYPE_CHECKING:
    from jsonschema.exceptions import ValidationError
    from jsonschema.protocols import Validator

    from scenewright.tools.registry import ToolRegistry

MAX_DEPTH = 32
_MOST_ERRORS = 20


class ToolValidator:
    """Takes a schema as JSON text or a mapping. Local `$ref`s are followed; remote ones are never fetched."""

    def __init__(self, schema: str | Schema | None = None) -> None:
        parsed = parse_json(schema or "{}", "input_schema") if isinstance(schema, str | None) else schema
        if not isinstance(parsed, Mapping):
            raise SceneError(f"input_schema must be a JSON object, not {shown(parsed)}.", "invalid_schema")
        self.schema: Schema = dict(parsed)
        self.published = user_schema.plain_form(self.schema)
        self._built_in: Callable[[dict[str, Any]], object] | None = None

    @classmethod
    def from_schema_json(cls, schema_json: str) -> Self:
        validator = cls(schema_json)
        validator.check_schema()
        return validator

    @classmethod
    def from_action_registry(cls, registry: "ToolRegistry", name: str, dcc_name: str | None = None) -> "ToolValidator":
        """The validator of a registered tool. An unknown one raises an error that is a KeyError and a ValueError."""
        tool = registry.require(name, dcc_name)
        if tool.declared is not None:
            return tool.declared
        validator = cls(tool.input_schema)
        validator._built_in = tool.validate  # It checks more than its published schema says.
        return validator

    def validate(self, json_text: str) -> tuple[bool, list[str]]:
        """Whether these arguments are right, and a sentence for each thing wrong with them."""
        try:
            errors = self._errors(parse_json(json_text))
        except SceneError as error:
            errors = [str(error)]
        return not errors, errors

    def checked(self, params: object) -> dict[str, Any]:
        """The arguments with their defaults filled in. Wrong ones raise SceneError."""
        if errors := self._errors(params):
            raise SceneError(" ".join(errors[:3]))
        return self._completed(params)

    def for_call(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A client's arguments as a Tool's `validate` gives them: `params`, and `dry_run` for the dispatcher.

        They are mended as a built-in tool's are, and a name that the schema lacks is a typing mistake.
        """
        known = self.published["properties"]
        dry_run = None if "dry_run" in known else arguments.get("dry_run")
        if dry_run not in (None, True, False, "true", "false"):
            raise SceneError(f"dry_run must be true or false, not {shown(dry_run)}.")
        params = {key: value for key, value in arguments.items() if key != "dry_run" or key in known}
        if (self._is_closed and not params.keys() <= known.keys()) or self._errors(params):
            guide = _opened(self.published)
            if self._is_closed:
                guide["properties"] = dict(guide["properties"])
            params = self.checked(mend(params, guide))
        else:
            params = self._completed(params)
        return {"params": params, "dry_run": dry_run in (True, "true")}

    def check_schema(self) -> None:
        """Raise SceneError unless this is a valid JSON Schema."""
        from jsonschema.exceptions import SchemaError

        try:
            self._validator.check_schema(dict(self.schema))
        except SchemaError as error:
            raise SceneError(f"{_label(error.path, 'the schema')}: {error.message[:200]}.", "invalid_schema") from None

    def check_references(self) -> None:
        """Raise SceneError if a `$ref` leads nowhere or out of the schema."""
        from referencing import Registry
        from referencing.exceptions import Unresolvable
        from referencing.jsonschema import DRAFT202012

        root = DRAFT202012.create_resource(self.schema)
        pending = [(root, Registry[Any]().resolver_with_root(root))]
        while pending:
            resource, resolver = pending.pop()
            pending += [(inner, resolver.in_subresource(inner)) for inner in resource.subresources() if inner.contents]
            if isinstance(resource.contents, Mapping) and (reference := resource.contents.get("$ref")):
                try:
                    resolver.lookup(reference)
                except Unresolvable:
                    raise _unresolved(reference) from None

    @cached_property
    def _is_closed(self) -> bool:
        top = user_schema.merged(self.schema, self.schema)
        return "properties" in top and not user_schema.allows_more(top)

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema.validators import Draft202012Validator, validator_for
        from referencing import Registry

        # Without a registry of our own, jsonschema would download a remote reference.
        return validator_for(self.schema, default=Draft202012Validator)(self.schema, registry=Registry())

    def _completed(self, params: object) -> dict[str, Any]:
        return dict(user_schema.completed(params, self.schema, self.schema, MAX_DEPTH))

    def _errors(self, params: object) -> list[str]:
        from referencing.exceptions import Unresolvable

        if not isinstance(params, dict):
            return [f"The arguments must be an object, not {shown(params)}."]
        if outside := next(_beyond_json(params, ()), None):
            return [outside]
        if self._built_in is not None:
            self._built_in(params)
            return []
        try:
            return [
                _sentence(error, self.schema) for error in islice(self._validator.iter_errors(params), _MOST_ERRORS)
            ]
        except Unresolvable as error:
            raise _unresolved(error.ref) from None
        except RecursionError:
            raise SceneError("The tool's schema refers to itself without end.", "invalid_schema") from None


def parse_json(text: str, label: str = "The arguments") -> object:
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError) as error:
        raise SceneError(f"{label} must be valid JSON text: {error}.") from error


class _AnyKeys(dict[str, Schema]):
    """Properties among which `mend` finds every key."""

    def __contains__(self, key: object) -> bool:
        return True

    def __missing__(self, key: str) -> Schema:
        return {}


def _opened(schema: Schema) -> dict[str, Any]:
    """A guide for `mend` that leaves unknown keys to the whole schema, which may well allow them."""
    guide = dict(schema)
    if "items" in guide:
        guide["items"] = _opened(guide["items"])
    if "properties" in guide:
        guide["properties"] = _AnyKeys({name: _opened(inner) for name, inner in guide["properties"].items()})
    return guide


def _unresolved(reference: str) -> SceneError:
    message = f"$ref {shown(reference, 200)} is not in the schema, and nothing is fetched. Put it under $defs."
    return SceneError(message, "invalid_schema")


def _beyond_json(value: object, path: tuple[str | int, ...]) -> Iterator[str]:
    """jsonschema takes NaN for a number within any bounds."""
    if isinstance(value, float) and not math.isfinite(value):
        yield f"{_label(path)} must be a finite number, not {value}."
    elif isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            yield f"{path[0]} may nest at most {MAX_DEPTH} levels."
            return
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _beyond_json(item, (*path, key))


def _label(path: Iterable[str | int], top: str = "The arguments") -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or top


def _sentence(error: "ValidationError", root: Schema) -> str:
    schema: Any = error.schema
    if error.validator == "required":
        name = next(name for name in schema["required"] if error.message.startswith(repr(name)))
        described = user_schema.merged(schema.get("properties", {}).get(name), root)
        form = f" Send {expected(user_schema.plain_value(described, root))}." if described else ""
        return f"{_label((*error.absolute_path, name))} is required, and missing.{form}"
    message = error.message.replace(repr(error.instance), shown(error.instance), 1)[:400]
    hint = ""
    if error.validator == "enum" and isinstance(error.instance, str):
        hint = did_you_mean(error.instance, map(str, schema["enum"]))
    elif error.validator == "additionalProperties":
        hint = f" The keys are: {', '.join(schema.get('properties', ())) or 'none'}."
    return f"{_label(error.absolute_path)}: {message}.{hint}"
