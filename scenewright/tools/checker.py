"""The jsonschema library's verdicts, as sentences.

It is slow to import, so this module is loaded at first use. Only this module imports it: two threads that enter
it by different submodules can each find the other's half imported.
"""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.tools import user_schema
from scenewright.tools.schema import Schema, expected
from scenewright.tools.user_schema import label

_MOST_ERRORS = 20


class Checker:
    """A schema that is at fault raises SceneError."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        # Without a registry of our own, jsonschema would download a remote reference.
        self._validator = validator_for(schema, default=Draft202012Validator)(schema, registry=Registry())

    def check_schema(self) -> None:
        try:
            self._validator.check_schema(dict(self._schema))
        except SchemaError as error:
            raise SceneError(f"{label(error.path, 'the schema')}: {error.message[:200]}.", "invalid_schema") from None

    def check_references(self) -> None:
        root = DRAFT202012.create_resource(self._schema)
        pending = [(root, Registry[Any]().resolver_with_root(root))]
        while pending:
            resource, resolver = pending.pop()
            pending += [(inner, resolver.in_subresource(inner)) for inner in resource.subresources() if inner.contents]
            if isinstance(resource.contents, Mapping) and (reference := resource.contents.get("$ref")):
                try:
                    resolver.lookup(reference)
                except Unresolvable:
                    raise _unresolved(reference) from None

    def errors(self, params: dict[str, Any]) -> list[str]:
        try:
            found = islice(self._validator.iter_errors(params), _MOST_ERRORS)
            return [_sentence(error, self._schema) for error in found]
        except Unresolvable as error:
            raise _unresolved(error.ref) from None
        except RecursionError:
            raise SceneError("The tool's schema refers to itself without end.", "invalid_schema") from None


def _unresolved(reference: str) -> SceneError:
    message = f"$ref {shown(reference, 200)} is not in the schema, and nothing is fetched. Put it under $defs."
    return SceneError(message, "invalid_schema")


def _sentence(error: ValidationError, root: Schema) -> str:
    schema: Any = error.schema
    if error.validator == "required":
        name = next(name for name in schema["required"] if error.message.startswith(repr(name)))
        described = user_schema.merged(schema.get("properties", {}).get(name), root)
        form = f" Send {expected(user_schema.plain_value(described, root))}." if described else ""
        return f"{label((*error.absolute_path, name))} is required, and missing.{form}"
    message = error.message.replace(repr(error.instance), shown(error.instance), 1)[:400]
    hint = ""
    if error.validator == "enum" and isinstance(error.instance, str):
        hint = did_you_mean(error.instance, map(str, schema["enum"]))
    elif error.validator == "additionalProperties":
        hint = f" The keys are: {', '.join(schema.get('properties', ())) or 'none'}."
    return f"{label(error.absolute_path)}: {message}.{hint}"
