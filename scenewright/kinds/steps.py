"""Recipes written as tool calls, whose arguments may be expressions."""

import contextlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenewright.core import limits, names
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.node import Node
from scenewright.geometry.units import SIDES
from scenewright.kinds.expressions import Expression, parsed
from scenewright.kinds.kind import RunSteps, Step
from scenewright.kinds.limits import MAX_STEPS
from scenewright.kinds.parameters import Values
from scenewright.kinds.template import nodes_as_parts

TOOLS = (
    "add_primitive",
    "add_object",
    "transform_object",
    "place_object",
    "duplicate_object",
    "set_material",
    "update_object",
    "combine_objects",
    "delete_object",
)


@dataclass(frozen=True)
class _Written:
    tool: str
    arguments: dict[str, Any]
    condition: Any


class StepRecipe:
    """A Builder. All of its expressions are checked at once, also those of steps that the defaults skip."""

    def __init__(self, steps: object, parameters: Mapping[str, object]) -> None:
        if not isinstance(steps, list | tuple) or not steps:
            raise SceneError('steps must be a list such as [{"tool": "add_primitive", "arguments": {...}}].')
        if len(steps) > MAX_STEPS:
            raise SceneError(f"it has {len(steps):,} steps; the most is {MAX_STEPS:,}.", "limit_exceeded")
        self._steps = []
        for number, given in enumerate(steps, 1):
            try:
                step = _written(given)
                _filled({"if": step.condition, **step.arguments}, lambda found: found.check_names(parameters))
            except SceneError as error:
                raise step_failure(number, given.get("tool") if isinstance(given, Mapping) else None, error) from None
            self._steps.append(step)

    @property
    def contains(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.arguments["kind"] for step in self._steps if step.tool == "add_object"))

    def __call__(self, parameters: Values, run: RunSteps) -> Sequence[Node]:
        def value(expression: Expression) -> Any:
            return expression.value(parameters)

        steps = []
        for number, step in enumerate(self._steps, 1):
            try:
                if _filled(step.condition, value, "if"):
                    steps.append(Step(number, step.tool, _filled(step.arguments, value)))
            except SceneError as error:
                raise step_failure(number, step.tool, error) from None
        try:
            store = run([step for step in steps if not _copies_nothing(step)])
        except SceneError as error:
            if "failed_step" in error.details:
                raise self._with_causes(error, parameters) from None
            raise
        tops = [node_id for node_id in sorted(store.nodes) if store.nodes[node_id].parent is None]
        if not tops:
            raise SceneError("its steps leave nothing to make an object of.", "empty_result")
        return nodes_as_parts(store, [member for top in tops for member in store.subtree(top)])

    def _with_causes(self, error: SceneError, parameters: Values) -> SceneError:
        """A tool speaks of its arguments, while the caller can only change the parameters that they came from."""
        used: list[str] = []
        _filled(self._steps[error.details["failed_step"] - 1].arguments, lambda found: used.extend(found.names))
        given = ", ".join(f"{name} = {shown(parameters[name])}" for name in dict.fromkeys(used) if name in parameters)
        return SceneError(f"{error} That step uses {given}.", error.code, **error.details) if given else error


def step_failure(number: int, tool: object, error: SceneError) -> SceneError:
    label = f" ({tool[:80]})" if isinstance(tool, str) else ""
    return SceneError(f"step {number}{label}: {error}", error.code, failed_step=number)


def _written(step: object) -> _Written:
    if not isinstance(step, Mapping) or not step.keys() <= {"tool", "arguments", "if"}:
        raise SceneError(f"a step is an object with tool, arguments and perhaps if, not {shown(step)}.")
    tool, arguments, condition = step.get("tool"), step.get("arguments") or {}, step.get("if")
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        raise SceneError(f"arguments must be an object, not {shown(arguments)}.")
    if tool == "add_furniture":
        size = arguments.get("dimensions") or ()
        arguments = {key: value for key, value in arguments.items() if key != "dimensions"}
        tool, arguments["parameters"] = "add_object", dict(zip(SIDES, size, strict=False))
    if tool not in TOOLS:
        raise SceneError(f"a kind cannot use this tool.{did_you_mean(str(tool), TOOLS)} It can use {', '.join(TOOLS)}.")
    if tool == "add_object":
        if not isinstance(kind := arguments.get("kind"), str) or kind.startswith("="):
            raise SceneError("kind must be a kind's name. To choose between kinds, give each its own step with if.")
        arguments = arguments | {"kind": names.lookup_key(kind, "kind")}
    if isinstance(condition, str):
        condition = {"true": True, "false": False}.get(condition.strip().lower(), f"={condition.removeprefix('=')}")
    return _Written(str(tool), arguments, True if condition is None else condition)


def _filled(value: Any, fill: Callable[[Expression], Any], label: str = "", depth: int = 0) -> Any:
    """`value` with each expression replaced. Two signs, as in "==5", stand for text that starts with one."""
    if depth > limits.MAX_PROPERTY_DEPTH:
        raise SceneError(f"{label} nests over {limits.MAX_PROPERTY_DEPTH} levels deep.", "limit_exceeded")
    if isinstance(value, dict):
        return {key: _filled(item, fill, f"{label}.{key}".lstrip("."), depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_filled(item, fill, label, depth + 1) for item in value]
    if not isinstance(value, str) or not value.startswith("="):
        return value
    try:
        return value[1:] if value.startswith("==") else fill(parsed(value))
    except SceneError as error:
        raise SceneError(f"{label[:100]} {error}", error.code) from None


def _copies_nothing(step: Step) -> bool:
    """A row of `holes - 1` copies is no mistake when there is one hole."""
    return step.tool == "duplicate_object" and (
        step.arguments.get("count") == 0 or step.arguments.get("grid") == [1] * 3
    )
