"""list_skills and run_skill, which work however many skills there are and whether or not a client lists them."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, cast

import orjson

from scenewright.core.errors import SceneError, counted, did_you_mean, listed, shown
from scenewright.skills.library import SkillLibrary
from scenewright.skills.naming import no_such_version, qualified
from scenewright.skills.shelf import Package
from scenewright.storage.workspace import Workspace
from scenewright.tools import define
from scenewright.tools.arguments import doc
from scenewright.tools.registry import ToolRegistry
from scenewright.tools.reply import Reply, plain
from scenewright.tools.tool import Arguments, Call, Effect, Tool
from scenewright.tools.versions import VersionedRegistry

_PAGE_BYTES = 16_000  # Leaves room in a reply for the errors.
_ERRORS_SHOWN = 15
_KINDS_SHOWN = 50
_MOST_WORDS = 50
_BRIEF_LENGTH = 300


def add_skills(registry: ToolRegistry, roots: Iterable[Path], workspace: Workspace) -> closing[SkillLibrary]:
    """Add the two tools, the bundled skills and those in `roots`, which are watched until the context is left."""
    library = SkillLibrary(registry, roots, workspace)
    registry.change(add=[_list_skills(library), _run_skill(library)])
    return closing(library)


def _list_skills(library: SkillLibrary) -> Tool:
    @define.tool(Effect.READ)
    def list_skills(
        call: Call,
        query: Annotated[str | None, doc("Words to find.")] = None,
        name: Annotated[str | None, doc("A skill or tool: gives its instructions and schemas.")] = None,
        cursor: Annotated[str | None, doc("The previous reply's next_cursor.", pattern=r"^[0-9]{1,9}$")] = None,
    ) -> Reply:
        """Find this team's own instructions and tools, for run_skill; errors names broken packages. Ordinary jobs need
        none."""
        library.refresh()
        packages = _matching([package for package in library.packages if package.skill], query or "")
        found = {package: package.tools for package in packages} if name is None else _named(library, packages, name)
        first, size = int(cursor or 0), 0
        skills: list[dict[str, Any]] = []
        for package, tools in list(found.items())[first:]:
            described = _described(library, package, tools, in_full=name is not None)
            if (size := size + _size(described)) > _PAGE_BYTES and skills:
                break
            skills.append(described)
        problems, end = library.problems(), first + len(skills)
        broken = f" {counted(len(problems), 'error')} in packages: {problems[0]}" if problems else ""
        data = {
            "skills": skills,
            "errors": [problem.to_dict() for problem in problems[:_ERRORS_SHOWN]],
            "total": len(found),
            "next_cursor": str(end) if end < len(found) else None,
        }
        return Reply(f"Found {counted(len(found), 'skill')}.{broken}", data)

    return list_skills


def _matching(packages: list[Package], query: str) -> list[Package]:
    """Those with every word of the query or, if there are none, with the most of them."""
    words = query.casefold().split()[:_MOST_WORDS]

    def score(package: Package) -> int:
        skill = package.skill
        assert skill is not None
        tools = (f"{tool.name} {tool.description}" for tool in skill.tools)
        text = " ".join((skill.name, skill.description, skill.dcc, *skill.tags, *tools, *package.kinds)).casefold()
        return sum(word in text for word in words)

    scores = [score(package) for package in packages]
    best = max(scores, default=0)
    return [package for package, found in zip(packages, scores, strict=True) if found == best and (best or not words)]


def _named(library: SkillLibrary, packages: list[Package], name: str) -> dict[Package, list[Tool]]:
    """The skills of this name with all their tools, or else those that have a tool of this name, with that one."""

    def key(text: str) -> str:
        return text.strip().casefold().replace("_", "-")

    skills = {package: package.skill for package in packages if package.skill}
    meanings = library.names.meanings(name)
    found = {package: package.tools for package, skill in skills.items() if key(skill.name) == key(name)} or {
        package: tools
        for package, skill in skills.items()
        if (tools := [tool for tool in package.tools if qualified(skill.name, tool.name) in meanings])
    }
    if not found:
        known = [skill.name for skill in skills.values()]
        broken = "".join(f" {problem}" for problem in library.problems() if problem.place.file.parent.name == name)
        hint = broken or did_you_mean(name, known) or f" There are: {listed(known, 20)}."
        raise SceneError(f"No skill is named {shown(name)}.{hint}", "not_found")
    return found


def _size(value: object) -> int:
    return len(orjson.dumps(plain(value)))


def _described(library: SkillLibrary, package: Package, chosen: list[Tool], in_full: bool) -> dict[str, Any]:
    skill, length = package.skill, None if in_full else _BRIEF_LENGTH
    assert skill is not None
    schemas = [tool.declared and tool.declared.schema for tool in chosen] if in_full else []
    too_long = len(schemas) > 1 and _size([schemas, skill.instructions]) > _PAGE_BYTES
    tools = []
    for index, tool in enumerate(chosen):
        name = library.names.published.get(qualified(skill.name, tool.name), tool).name
        entry: dict[str, Any] = {"name": name, "description": tool.description[:length], "effect": tool.effect}
        tools.append(entry | ({"input_schema": schemas[index]} if in_full and not too_long else {}))
    return {
        "name": skill.name,
        "description": skill.description[:length],
        "version": skill.version,
        "dcc": skill.dcc,
        "tags": skill.tags,
        "tools": tools,
        **({"kinds": list(package.kinds)[:_KINDS_SHOWN]} if package.kinds else {}),
        **({"note": "The schemas are long. Send a tool's name as name to get its own."} if too_long else {}),
        **({"instructions": skill.instructions} if in_full else {}),
    }


@define.tool(Effect.EDIT, destructive=True, open_world=True)
def run_skill(
    call: Call,
    tool: Annotated[str, doc("From list_skills.")],
    arguments: Annotated[dict[str, Any] | None, doc("Its arguments.")] = None,
    version: Annotated[str | None, doc("A range such as '^1.2'. Default: the newest.")] = None,
) -> Reply:
    """Call a skill's tool, even one missing from your tool list. list_skills gives its arguments."""
    return cast(Tool, tool).run(call, arguments or {})


def _run_skill(library: SkillLibrary) -> Tool:
    def validate(given: Arguments) -> Arguments:
        """Puts the tool itself in place of its name, so that the one that was judged is the one that runs."""
        own = run_skill.validate(given)
        target = _find(library, own["tool"], own["version"])
        inner = target.validate(own["arguments"] or {})
        return {"tool": target, "arguments": inner, "dry_run": inner.pop("dry_run") or own["dry_run"]}

    return replace(run_skill, validate=validate, effect_of=lambda validated: validated["tool"].effect)


def _find(library: SkillLibrary, name: str, version: str | None) -> Tool:
    """Only what a skill or a program added: a built-in tool may be guarded by its name, as with an approval."""
    tool = library.registry.tool(name)
    if tool is None or version:  # The package may have been saved a moment ago.
        library.refresh()
        tool = library.registry.tool(name)
    if version and library.names.meanings(name) and not _is_built_in(library, name):
        return library.names.resolve(name, version)
    if tool is None:
        known = [tool.name for tool in library.registry.tools() if tool.declared]
        hint = did_you_mean(name, known) or " list_skills shows them, and what is wrong with broken packages."
        raise SceneError(f"No skill has a tool named {shown(name)}.{hint}", "unknown_tool")
    if _is_built_in(library, name):
        others = "".join(f" A skill's tool of that name is {full}." for full in library.names.meanings(name))
        raise SceneError(f"{name} is a built-in tool: call it directly.{others}", "not_a_skill")
    if version:  # A program's tool has just the one.
        only = VersionedRegistry()
        only.register_versioned(name, version=tool.version)
        if only.resolve(name, range=version) is None:
            raise no_such_version(name, version, [tool.version])
    return tool


def _is_built_in(library: SkillLibrary, name: str) -> bool:
    return name in library.registry and library.registry.require(name).declared is None
