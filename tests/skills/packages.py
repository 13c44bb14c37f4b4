"""Writes skill packages for tests."""

import json
import textwrap

ADDS_BALL = """
def main(scene, **params):
    return scene.add_primitive("ball", "sphere", (0, 0.5, 0))
"""


def write_package(root, name="kit", scripts=None, version="1.0.0", folder=None, **tools):
    """Each keyword is a tool: its script's source, or a dict of its fields with the source under `code`."""
    folder = root / (folder or name)
    folder.mkdir(parents=True, exist_ok=True)
    declared = []
    for tool, given in tools.items():
        fields = {"code": given} if isinstance(given, str) else dict(given)
        write(folder / f"{tool}.py", fields.pop("code", ADDS_BALL))
        declared.append({"name": tool, "description": f"The tool {tool}.", **fields})
    for path, code in (scripts or {}).items():
        write(folder / path, code)
    header = f"name: {name}\ndescription: A skill.\nversion: {version}\ntools: {json.dumps(declared)}"
    write(folder / "SKILL.md", f"---\n{header}\n---\nUse it well.\n")
    return folder


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")


def answering(value):
    return f"def main(**params):\n    return {{'answer': {value!r}}}\n"


def listed(tools):
    return {tool.name: tool for tool in tools.service.dispatcher.listed()}


def errors(tools):
    return tools.call("list_skills")["errors"]
