"""Checks arguments against the whole of a user's JSON Schema."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, Self

from scenewright.core.errors import SceneError, shown
from scenewright.tools import user_schema
from scenewright.tools.schema import Schema, mend

if TYPE_CHECKING:
    from scenewright.tools.checker import Checker

MAX_DEPTH = 32


class _Registry(Protocol):
    """ToolRegistry, which is built on this module and so cannot be imported by it."""

    def validator(self, name: str, dcc_name: str | None = None) -> "ToolValidator": ...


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
    def from_action_registry(cls, registry: _Registry, name: str, dcc_name: str | None = None) -> "ToolValidator":
        """The validator of a registered tool. An unknown one raises an error that is a KeyError and a ValueError."""
        return registry.validator(name, dcc_name)

    @classmethod
    def of_built_in(cls, published: Schema, validate: Callable[[dict[str, Any]], object]) -> Self:
        """A built-in tool's own `validate` checks more than its published schema says."""
        validator = cls(published)
        validator._built_in = validate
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
        self._checker.check_schema()

    def check_references(self) -> None:
        """Raise SceneError if a `$ref` leads nowhere or out of the schema."""
        self._checker.check_references()

    @cached_property
    def _is_closed(self) -> bool:
        top = user_schema.merged(self.schema, self.schema)
        return "properties" in top and not user_schema.allows_more(top)

    @cached_property
    def _checker(self) -> "Checker":
        from scenewright.tools.checker import Checker

        return Checker(self.schema)

    def _completed(self, params: object) -> dict[str, Any]:
        return dict(user_schema.completed(params, self.schema, self.schema, MAX_DEPTH))

    def _errors(self, params: object) -> list[str]:
        if not isinstance(params, dict):
            return [f"The arguments must be an object, not {shown(params)}."]
        if outside := next(_beyond_json(params, ()), None):
            return [outside]
        if self._built_in is not None:
            self._built_in(params)
            return []
        return self._checker.errors(params)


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


def _beyond_json(value: object, path: tuple[str | int, ...]) -> Iterator[str]:
    """jsonschema takes NaN for a number within any bounds."""
    if isinstance(value, float) and not math.isfinite(value):
        yield f"{user_schema.label(path)} must be a finite number, not {value}."
    elif isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            yield f"{path[0]} may nest at most {MAX_DEPTH} levels."
            return
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _beyond_json(item, (*path, key))
