"""The kinds that a package offers under `kinds:`, each as steps or as a Python function."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from scenewright.core import limits, names, values
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.node import Node
from scenewright.kinds import definitions, parameters
from scenewright.kinds.kind import Builder, Kind, RunSteps
from scenewright.kinds.shapes import size_parameters
from scenewright.kinds.steps import StepRecipe
from scenewright.kinds.template import nodes_of_parts
from scenewright.skills.lease import OutOfTime, in_time
from scenewright.skills.manifest import Value
from scenewright.skills.package import DEFAULT_TIMEOUT, Script, Skill, entries_of, inside_package
from scenewright.skills.scripts import Function, Scripts, find_entry, problem_from

logger = logging.getLogger(__name__)

_T = TypeVar("_T")
_KEYS = (
    *("name", "description", "synonyms", "tags", "main", "units", "size", "parameters", "access", "elevation"),
    *("steps", "source_file", "function", "follow"),
)
_ACCESS_SIDES = ("front", "back", "left", "right")


def read_kinds(skill: Skill, scripts: Scripts, timed: bool) -> dict[str, Kind]:
    """Raises Problem. No script is read until its kind is built; if `timed`, that has a time limit."""
    kinds: dict[str, Kind] = {}
    for title, entry in _entries(skill):
        try:
            kind = _kind(title, entry, _Code(skill, scripts, entry, timed))
        except SceneError as error:
            raise entry.problem(f"The kind {shown(title)}: {error}") from None
        if kinds.setdefault(kind.name, kind) is not kind:
            raise entry.problem(f"Two kinds are named {kind.name}. Rename one.")
    return kinds


def _entries(skill: Skill) -> list[tuple[str, Value]]:
    """A list of kinds with a `name` each, or a mapping by name."""
    if skill.kinds is None:
        return []
    value = entries_of(skill.kinds, skill.folder, "kinds")
    if isinstance(value.content, dict):
        return list(value.content.items())
    named = ((entry.fields("Each kind").get("name"), entry) for entry in value.items("kinds"))
    return [(name.text("name") if name else "", entry) for name, entry in named]


def _kind(title: str, entry: Value, code: "_Code") -> Kind:
    fields = entry.fields("Each kind")
    for stray in fields.keys() - _KEYS:
        raise SceneError(f"it has an unknown key {shown(stray)}.{did_you_mean(stray, _KEYS)}")
    given = {key: value.data() for key, value in fields.items()}
    declared = size_parameters(values.lengths(given["size"], "size")) if "size" in given else {}
    declared |= parameters.declared(given.get("parameters", {}))
    if not isinstance(access := given.get("access", {}), dict) or not access.keys() <= set(_ACCESS_SIDES):
        raise SceneError(f"access gives metres for {', '.join(_ACCESS_SIDES)}, unlike {shown(access)}.")
    name = names.new_name(title)
    recipe = StepRecipe(given["steps"], declared) if "steps" in given else None
    kind = Kind(
        name,
        fields["description"].text("description") if "description" in fields else "",
        declared,
        recipe or code.builder(str(given.get("function", name))),
        definitions.checked_units(given.get("units", "m")),
        origin=code.skill.name,
        topics=tuple(code.skill.tags),
        contains=recipe.contains if recipe else (),
        synonyms=fields["synonyms"].texts("synonyms") if "synonyms" in fields else (),
        tags=values.tags(fields["tags"].texts("tags")) if "tags" in fields else (),
        main=fields["main"].texts("main") if "main" in fields else (),
        access={side: values.number(access[side], f"access.{side}", 0, limits.MAX_SIZE) for side in access},
        elevation=values.number(given.get("elevation", 0), "elevation", 0, limits.MAX_SIZE),
    )
    return replace(kind, follow=code.follower(str(given["follow"]))) if "follow" in given else kind


@dataclass(frozen=True)
class _Follower:
    """Equal for all the kinds that name one function, which is then called once."""

    identity: tuple[str, str, str]
    call: Callable[..., object] = field(compare=False)

    def __call__(self, *arguments: object) -> object:
        return self.call(*arguments)


class _Code:
    """The functions of one kind, imported at first use."""

    def __init__(self, skill: Skill, scripts: Scripts, entry: Value, timed: bool) -> None:
        self.skill, self._scripts, self._timed = skill, scripts, timed
        self._entry = entry
        self._function = cache(self._import)

    def _import(self, name: str) -> Function:
        file = self._entry.fields("Each kind").get("source_file")
        script = Script(name, inside_package(file, file.text("source_file")) if file else None, self._entry.place)
        return self._scripts.function(name, find_entry(self.skill, script))[0]

    def builder(self, name: str) -> Builder:
        def build(given: parameters.Values, run: RunSteps) -> Sequence[Node]:
            def work() -> list[Node]:
                return self._guarded(name, lambda function: nodes_of_parts(function(**given)))

            try:
                return in_time(work, DEFAULT_TIMEOUT) if self._timed else work()
            except OutOfTime:
                self._scripts.forget()
                raise SceneError(f"its function did not finish within {DEFAULT_TIMEOUT:g} s.", "timeout") from None

        return build

    def follower(self, name: str) -> Callable[..., object]:
        source = self._entry.fields("Each kind").get("source_file")
        identity = (self.skill.name, source.text("source_file") if source else "", name)
        return _Follower(identity, lambda *arguments: self._guarded(name, lambda function: function(*arguments)))

    def _guarded(self, name: str, use: Callable[[Any], _T]) -> _T:
        try:
            return use(self._function(name))
        except SceneError:
            raise
        except (Exception, SystemExit) as error:
            logger.warning("The function %s of %s failed", name, self.skill.name, exc_info=True)
            problem = problem_from(error, self._entry.place.file, self.skill.folder)
            raise SceneError(
                f"its function {name} failed. {problem}", "script_error", where=problem.to_dict()
            ) from None
