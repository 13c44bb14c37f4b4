"""Declaring tools from a program, and describing and searching them."""

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from scenewright.core.errors import SceneError, shown
from scenewright.tools.catalog import ToolCatalog, UnknownTool
from scenewright.tools.reply import Reply
from scenewright.tools.results import to_reply
from scenewright.tools.tool import TOOL_NAME, Arguments, Call, Effect, Tool
from scenewright.tools.validator import ToolValidator

Handler = Callable[[Arguments], Any]
Tags = Iterable[str] | None


class ToolRegistry(ToolCatalog):
    """The catalog, with what a program needs to add tools of its own and to search them all."""

    def __init__(self) -> None:
        super().__init__()
        self.handlers: dict[str, Handler] = {}

    def register(
        self,
        name: str,
        description: str = "",
        category: str = "",
        tags: Tags = (),
        dcc: str = "scene",
        version: str = "1.0.0",
        input_schema: str | Mapping[str, Any] | None = None,
    ) -> None:
        """Declare a tool, or declare it anew. It runs the handler that ToolDispatcher.register_handler gives it."""
        if not TOOL_NAME.fullmatch(name):
            raise SceneError(f"name must be 1 to 64 ASCII letters, digits, _ and -, not {shown(name)}.")
        self.check_free(name)
        validator = ToolValidator(input_schema)
        validator.check_schema()

        def run(call: Call, arguments: Arguments) -> Reply:
            return to_reply(name, self.handler(name)(arguments["params"]))

        tool = Tool(
            name=name,
            description=description,
            input_schema=validator.published,
            validate=validator.for_call,
            run=run,
            effect=Effect.OUTSIDE,
            destructive=True,
            open_world=True,
            category=category,
            tags=as_tags(tags),
            dcc=dcc,
            version=version,
            declared=validator,
            handled=True,
        )
        self.change(add=[tool])

    def check_free(self, name: str) -> None:
        """Refuse a name that would put a program's handler in the place of a built-in tool or a skill's."""
        if name in self._tools and not self._tools[name].handled:
            raise SceneError(f"{name} is the name of a built-in tool or a skill's. Choose another.", "name_taken")

    def handler(self, name: str) -> Handler:
        if (handler := self.handlers.get(name)) is None:
            self.require(name)
            raise UnknownTool(f"{name} has no handler yet. The program gives it one with register_handler.")
        return handler

    def validator(self, name: str, dcc_name: str | None = None) -> ToolValidator:
        tool = self.require(name, dcc_name)
        return tool.declared or ToolValidator.of_built_in(tool.input_schema, tool.validate)

    def unregister(self, name: str, dcc_name: str | None = None) -> bool:
        """Remove what `register` declared, and say whether there was any."""
        found = [tool for tool in self._search(dcc_name=dcc_name) if tool.name == name and tool.handled]
        self.change(remove=found)
        if name not in self._tools:
            self.handlers.pop(name, None)
        return bool(found)

    def get_action(self, name: str, dcc_name: str | None = None) -> dict[str, Any] | None:
        tool = self.tool(name, dcc_name)
        return None if tool is None else _described(tool)

    def list_actions(self, dcc_name: str | None = None) -> list[dict[str, Any]]:
        return self.search_actions(dcc_name=dcc_name)

    def search_actions(
        self, category: str | None = None, tags: Tags = (), dcc_name: str | None = None
    ) -> list[dict[str, Any]]:
        """The tools that meet every condition given, and have all of `tags`."""
        return [_described(tool) for tool in self._search(category, tags, dcc_name)]

    def _search(self, category: str | None = None, tags: Tags = (), dcc_name: str | None = None) -> list[Tool]:
        wanted = set(as_tags(tags))
        return [
            tool
            for tool in self._entries.values()
            if category in (None, tool.category) and dcc_name in (None, tool.dcc) and wanted.issubset(tool.tags)
        ]


def as_tags(tags: Tags) -> tuple[str, ...]:
    """One text is one tag, not its letters."""
    return (tags,) if isinstance(tags, str) else tuple(tags or ())


def _described(tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "description": tool.description,
        "category": tool.category,
        "tags": list(tool.tags),
        "dcc": tool.dcc,
        "version": tool.version,
        "input_schema": copy.deepcopy(dict(tool.declared.schema if tool.declared else tool.input_schema)),
    }
