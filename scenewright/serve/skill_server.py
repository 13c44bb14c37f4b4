"""A server that a program starts in one line, and adds tools to while it runs."""

from contextlib import ExitStack
from typing import Self

from scenewright.settings import Settings
from scenewright.tools.handlers import ToolDispatcher


class SkillServer:
    def __init__(self, settings: Settings, port: int) -> None:
        # Importing this module's one function from `scenewright` must not import mcp.
        from scenewright.serve.http import HttpServer
        from scenewright.serve.server import SceneServer
        from scenewright.service import Service

        with ExitStack() as opened:
            service = opened.enter_context(Service(settings))
            self.url: str = opened.enter_context(HttpServer(SceneServer(service), port=port)).url
            """The streamable HTTP endpoint."""
            self._opened = opened.pop_all()
        self.scene = service.scene
        self.registry = service.registry
        self.dispatcher = ToolDispatcher(service.registry, service.dispatcher)

    def stop(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def create_skill_server(app: str = "scene", *, port: int = 0) -> SkillServer:
    """Serve the scene's tools and the skills in DCC_MCP_<APP>_SKILL_PATHS on loopback, from a background thread.

    The other settings come from the environment too. By default the port is any free one.
    """
    return SkillServer(Settings.from_env(app=app), port)
