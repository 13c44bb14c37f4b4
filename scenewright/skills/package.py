"""What a package declares, in any of three forms: inline `tools`, dcc-mcp's tools.yaml, or a plain Agent Skill."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scenewright.core.errors import SceneError, shown
from scenewright.skills.manifest import Value, read_front_matter, read_yaml
from scenewright.skills.problem import Place, Problem
from scenewright.tools.tool import TOOL_NAME, Effect
from scenewright.tools.validator import ToolValidator
from scenewright.tools.versions import normal_version

MANIFEST = "SKILL.md"
DEFAULT_TIMEOUT = 20.0
MAX_TIMEOUT = 3600

_EFFECTS = (Effect.READ, Effect.EDIT, Effect.OUTSIDE)
_Fields = dict[str, Value]


@dataclass(frozen=True)
class Script:
    """Where to look for the function of a tool or a kind."""

    name: str
    source_file: str | None
    place: Place


@dataclass(frozen=True)
class Declaration(Script):
    """One tool, as its package describes it."""

    description: str
    validator: ToolValidator
    effect: Effect | None
    timeout: float
    destructive: bool
    idempotent: bool
    schema_place: Place


@dataclass(frozen=True)
class Skill:
    folder: Path
    name: str
    description: str
    version: str
    dcc: str
    tags: tuple[str, ...]
    instructions: str
    scripts: tuple[str, ...]
    tools: tuple[Declaration, ...]
    kinds: Value | None
    """Read at first use, since start-up does not need them."""

    def check_schemas(self) -> None:
        """The part of reading a package that is too slow for start-up."""
        for tool in self.tools:
            try:
                tool.validator.check_schema()
                tool.validator.check_references()
            except SceneError as error:
                raise Problem(tool.schema_place, f"input_schema of {tool.name}: {error}") from None


def read_skill(folder: Path) -> Skill:
    """Raises Problem. No script is read."""
    front_matter, instructions = read_front_matter(folder / MANIFEST)
    top = front_matter.fields("The front matter")
    metadata = top["metadata"].fields("metadata") if "metadata" in top else {}
    dcc_mcp = _dcc_mcp_fields(metadata)
    fields = dcc_mcp | top
    tools = fields.get("tools")
    if tools is None and "dcc_mcp" in metadata and (folder / "tools.yaml").is_file():
        tools = Value("tools.yaml", front_matter.place)
    if not _text(top, "name"):
        raise front_matter.problem(f"name is missing. Add a line such as `name: {folder.name}`.")
    return Skill(
        folder=folder,
        name=_text(top, "name"),
        description=_text(top, "description"),
        version=_version(top.get("version"), (metadata | dcc_mcp).get("version")),
        dcc=_text(fields, "dcc") or "scene",
        tags=fields["tags"].texts("tags") if "tags" in fields else (),
        instructions=instructions,
        scripts=tuple(inside_package(fields["scripts"], path) for path in fields["scripts"].texts("scripts"))
        if "scripts" in fields
        else (),
        tools=() if tools is None else _tools(tools, folder),
        kinds=fields.get("kinds"),
    )


def _dcc_mcp_fields(metadata: _Fields) -> _Fields:
    """Those under `dcc-mcp`, and those that older packages spell `dcc-mcp.version`."""
    dotted = {key.removeprefix("dcc_mcp."): value for key, value in metadata.items() if key.startswith("dcc_mcp.")}
    return dotted | (metadata["dcc_mcp"].fields("metadata.dcc-mcp") if "dcc_mcp" in metadata else {})


def _text(fields: _Fields, key: str) -> str:
    return fields[key].text(key) if key in fields else ""


def _version(stated: Value | None, in_metadata: Value | None) -> str:
    """Other programs take `metadata` as free text, so a version there that is not one does no harm."""
    value = stated or in_metadata
    try:
        return normal_version(value.text("version")) if value else "1.0.0"
    except SceneError as error:
        if stated is None:
            return "1.0.0"
        raise stated.problem(str(error)) from None


def inside_package(value: Value, path: str) -> str:
    """Only the package's own folder is watched, and protected from tools that write."""
    normal = Path(os.path.normpath(path.replace("\\", "/")))
    if normal.anchor or ".." in normal.parts:
        raise value.problem(f"{shown(path)} must be a path inside the package, such as scripts/{normal.name}.")
    return normal.as_posix()


def entries_of(value: Value, folder: Path, key: str) -> Value:
    """What stands under `tools` or `kinds`, there or in the YAML file that it names."""
    if isinstance(value.content, str) and value.content.endswith((".yaml", ".yml")):
        file = folder / inside_package(value, value.content)
        if not file.is_file():
            raise value.problem(f"{key} names {value.content}, which is not in the package.")
        value = read_yaml(file)
        if isinstance(value.content, dict):
            value = value.fields("The file").get(key, value)
    return value


def _tools(value: Value, folder: Path) -> tuple[Declaration, ...]:
    tools: dict[str, Declaration] = {}
    for entry in entries_of(value, folder, "tools").items("tools"):
        tool = _declaration(entry)
        if tools.setdefault(tool.name, tool) is not tool:
            raise entry.problem(f"Two tools are named {tool.name}. Rename one.")
    return tuple(tools.values())


def _declaration(entry: Value) -> Declaration:
    fields = entry.fields("Each tool")
    name = _text(fields, "name")
    if not TOOL_NAME.fullmatch(name):
        message = f"A tool needs a name of 1 to 64 ASCII letters, digits, _ and -, not {shown(name)}."
        raise fields.get("name", entry).problem(message)
    hints = fields["annotations"].fields("annotations") if "annotations" in fields else {}

    def flag(key: str, default: bool = False) -> bool:
        value = fields.get(key) or hints.get(f"{key}_hint")
        return default if value is None else value.data() is True

    schema = fields.get("input_schema")
    return Declaration(
        name=name,
        description=_text(fields, "description"),
        validator=_validator(schema, name) if schema else ToolValidator(),
        source_file=inside_package(fields["source_file"], _text(fields, "source_file"))
        if "source_file" in fields
        else None,
        effect=_effect(fields["effect"]) if "effect" in fields else Effect.READ if flag("read_only") else None,
        timeout=_timeout(fields.get("timeout"), fields.get("timeout_hint_secs")),
        destructive=flag("destructive", default=True),
        idempotent=flag("idempotent"),
        place=entry.place,
        schema_place=(schema or entry).place,
    )


def _validator(schema: Value, tool: str) -> ToolValidator:
    given: Any = schema.content if isinstance(schema.content, str) else schema.data()
    try:
        return ToolValidator(given)
    except SceneError as error:
        if isinstance(cause := error.__cause__, json.JSONDecodeError):
            line = schema.place.line + (cause.lineno if "\n" in given else 0)  # A `|` block starts a line lower.
            message = f"input_schema of {tool} is not valid JSON: {cause.msg}."
            raise Problem(schema.place._replace(line=line), message) from None
        raise schema.problem(f"input_schema of {tool}: {error}") from None


def _effect(value: Value) -> Effect:
    if (word := value.text("effect").lower()) not in _EFFECTS:
        raise value.problem(f"effect must be one of {', '.join(_EFFECTS)}, not {shown(word)}.")
    return Effect(word)


def _timeout(limit: Value | None, hint: Value | None) -> float:
    """dcc-mcp's hint says how long a call may well take, so it only ever lengthens the limit."""
    value = limit or hint
    if value is None:
        return DEFAULT_TIMEOUT
    seconds = value.data()
    if type(seconds) not in (int, float) or seconds <= 0 or (limit and seconds > MAX_TIMEOUT):
        raise value.problem(f"timeout must be seconds, above 0 and up to {MAX_TIMEOUT}, not {shown(seconds)}.")
    return float(seconds if limit else min(max(seconds, DEFAULT_TIMEOUT), MAX_TIMEOUT))
