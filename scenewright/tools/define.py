"""Makes a tool of a typed function: its docstring is the model's manual, and its signature is the schema."""

import inspect
from collections.abc import Callable
from types import CodeType
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.tools import schema
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Arguments, Effect, Tool

DRY_RUN = {"type": "boolean", "description": "Preview."}

_CONFIG = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)
# A nested function is defined anew for each service, and its model is slow to build.
_signatures: dict[tuple[CodeType, Effect], tuple[type[BaseModel], schema.Schema]] = {}


class _PlainSchema(GenerateJsonSchema):
    """Skips the work whose results `schema.flatten` would drop, since every start pays for it."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def encode_default(self, dft: Any) -> Any:
        return to_jsonable_python(dft)

    def sort(self, value: dict[str, Any], parent_key: str | None = None) -> dict[str, Any]:
        return value


def tool(effect: Effect, **traits: Any) -> Callable[[Callable[..., Reply]], Tool]:
    """Decorates `def name(call: Call, argument: Annotated[type, Field(description=...)], ...) -> Reply`.

    `traits` are further fields of Tool. A tool that can change the scene gets `dry_run`, which the dispatcher handles.
    """

    def define(function: Callable[..., Reply]) -> Tool:
        if (key := (function.__code__, effect)) not in _signatures:
            _signatures[key] = _signature(function, effect)
        model, enforced = _signatures[key]

        def validate(arguments: Arguments) -> Arguments:
            mended = schema.mend(arguments, enforced)
            try:
                return dict(vars(model.model_validate(mended)))
            except ValidationError as error:
                raise SceneError(_explain(error, mended, enforced)) from None

        return Tool(
            name=function.__name__,
            description=" ".join((function.__doc__ or "").split()),
            input_schema=schema.published(enforced),
            validate=validate,
            run=lambda call, arguments: function(call, **arguments),
            effect=effect,
            **traits,
        )

    return define


def _signature(function: Callable[..., Reply], effect: Effect) -> tuple[type[BaseModel], schema.Schema]:
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    fields: dict[str, Any] = {
        parameter.name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
        for parameter in parameters
    }
    if effect in (Effect.EDIT, Effect.HISTORY):
        fields["dry_run"] = (bool, False)
    model = create_model(function.__name__, __config__=_CONFIG, **fields)
    enforced = schema.flatten(model.model_json_schema(schema_generator=_PlainSchema))
    if "dry_run" in fields:
        enforced["properties"]["dry_run"] = DRY_RUN
    return model, enforced


def _explain(error: ValidationError, arguments: Arguments, root: schema.Schema) -> str:
    """One sentence for each of the first wrong arguments, naming it and its right form."""
    sentences: dict[str, str] = {}
    for detail in error.errors(include_url=False)[:20]:
        inner, label = root, ""
        given: Any = arguments
        for step in detail["loc"]:
            if step in inner.get("properties", ()):
                inner, label = inner["properties"][step], f"{label}.{step}".lstrip(".")
                given = given.get(step) if isinstance(given, dict) else None
            elif isinstance(step, int) and inner.get("items", {}).get("type") == "object":
                inner, label, given = inner["items"], f"{label}[{step}]", given[step]
            else:
                break
        if detail["type"] == "missing":
            sentences[label] = f"{label} is missing. Send {schema.expected(inner)}."
        else:
            hint = did_you_mean(given, inner["enum"]) if "enum" in inner and isinstance(given, str) else ""
            sentences[label] = f"{label} must be {schema.expected(inner)}, not {shown(given)}.{hint}"
    return " ".join(list(sentences.values())[:3])
