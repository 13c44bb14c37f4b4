"""What programs can depend on, as plain data: tools, prompts, resources, commands and Python signatures.

At a release, `python -m tests.released.surface <commit>` saves it. A saved surface is never written again.
"""

import dataclasses
import inspect
import json
import sys
import tempfile
from pathlib import Path

import anyio
import click

import scenewright
from scenewright.cli import main
from scenewright.formats.tables.table import TableImport
from scenewright.graph.files import Export, Import
from scenewright.render.picture import Picture
from scenewright.serve.server import SceneServer
from scenewright.service import Service
from scenewright.settings import Settings
from scenewright.twin import twin

FOLDER = Path(__file__).parent
RETURNED = (Export, Import, Picture, TableImport)
"""Not exported by name, but public methods return them."""


def without_words(schema):
    kept = {key: value for key, value in schema.items() if key != "description"}
    if "properties" in kept:
        kept["properties"] = {name: without_words(inner) for name, inner in kept["properties"].items()}
    if "items" in kept:
        kept["items"] = without_words(kept["items"])
    return kept


def protocol():
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.from_env({"SCENE_FILE": str(Path(folder, "scene.json"))})
        with Service(settings) as service:
            server = SceneServer(service)
            tools = [*service.dispatcher.listed(), twin._tool_of(None)]
            prompts = anyio.run(server.list_prompts)
            resources = [str(one.uri) for one in anyio.run(server.list_resources)]
            resources += [one.uri_template for one in anyio.run(server.list_resource_templates)]
    return {
        "tools": {tool.name: without_words(tool.input_schema) for tool in tools},
        "prompts": {one.name: {each.name: bool(each.required) for each in one.arguments or ()} for one in prompts},
        "resources": sorted(uri for uri in resources if uri.startswith("scene:")),
    }


def commands(command=main, path="scenewright"):
    def described(parameter):
        return {
            "required": parameter.required,
            "flag": getattr(parameter, "is_flag", False),
            "choices": list(getattr(parameter.type, "choices", ())),
        }

    found = {
        path: {
            "options": {
                flag: described(one)
                for one in command.params
                if isinstance(one, click.Option)
                for flag in (*one.opts, *one.secondary_opts)
            },
            "arguments": [described(one) for one in command.params if isinstance(one, click.Argument)],
        }
    }
    for name, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{path} {name}")
    return found


def signature(function):
    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return "callable" if callable(value) else repr(value)

    parameters = inspect.signature(function).parameters.values()
    return [[one.name, one.kind.name, default(one.default)] for one in parameters]


def python():
    """A list of parameters for each callable, and None for each attribute."""
    found = {}
    for value in (*(getattr(scenewright, name) for name in scenewright.__all__), *RETURNED):
        if value not in RETURNED:
            found[value.__name__] = signature(value)
        if not inspect.isclass(value):
            continue
        fields = [one.name for one in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        inherited = set(dir(ValueError) + dir(tuple))
        for name in sorted({*dir(value), *fields}):
            if not name.startswith("_") and (name not in inherited or name in vars(value)):
                member = getattr(value, name, None)
                found[f"{value.__name__}.{name}"] = signature(member) if inspect.isfunction(member) else None
    return found


def present():
    return json.loads(json.dumps({**protocol(), "commands": commands(), "python": python()}))


if __name__ == "__main__":
    with (FOLDER / f"{sys.argv[1]}.json").open("x", encoding="utf-8", newline="\n") as file:
        sections = (
            f'"{title}": ' + (
                "{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in section.items()) + "\n}"
                if isinstance(section, dict)
                else json.dumps(section)
            )
            for title, section in present().items()
        )  # fmt: skip
        file.write("{\n" + ",\n".join(sections) + "\n}\n")
