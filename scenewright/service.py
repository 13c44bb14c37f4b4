"""Puts a scene, its tools and their dispatcher together from the settings."""

from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Self

from scenewright.graph import SceneGraph
from scenewright.settings import Settings
from scenewright.skills.tools import add_skills
from scenewright.storage.audit import AuditLog
from scenewright.tools import builtin
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.registry import ToolRegistry
from scenewright.tools.selections import Selections
from scenewright.tools.tool import Caller, Tool

if TYPE_CHECKING:
    from scenewright.twin.twin import Twin


class Service:
    """Everything behind a transport. The scene is opened at first use, so a damaged one is reported in a reply."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = ExitStack()
        self.scene = self.resources.enter_context(
            SceneGraph(
                settings.scene_file,
                workspace=settings.workspace,
                asset_dirs=settings.asset_dirs,
                read_only=settings.read_only,
                lazy=True,
            )
        )
        self.scene.workspace.protected += [settings.twin] if settings.twin else []
        self.registry = ToolRegistry()
        self.registry.change(add=(*builtin.CORE, *builtin.FURTHER))
        self.dispatcher = Dispatcher(
            self.scene, self.registry, AuditLog(settings.workspace, settings.scene_file), settings.debug
        )
        self.selections = Selections(self.scene.ledger)
        self.dispatcher.query_extras.append(self.selections.query_extra)
        self.twin: Twin | None = None
        try:
            if settings.twin:
                from scenewright.twin import twin  # The MQTT client is slow to import.

                self.twin = self.resources.enter_context(closing(twin.Twin(settings, self.dispatcher)))
            skills = add_skills(self.registry, settings.skill_paths, self.scene.workspace)
            self.skills = self.resources.enter_context(skills)
            self.scene.kinds.offered = self.skills.kinds
        except BaseException:
            self.close()
            raise

    def listed_tools(self, caller: Caller) -> list[Tool]:
        tools = self.dispatcher.listed(caller)
        if self.settings.core_tools_only:
            core = {tool.name for tool in builtin.CORE}
            return [tool for tool in tools if tool.name in core]
        return tools

    def close(self) -> None:
        self.resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
