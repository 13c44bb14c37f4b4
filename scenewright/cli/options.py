"""The flags that override the environment's settings, before or after a command's name."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from scenewright.settings import Settings

_Command = TypeVar("_Command", bound=Callable[..., Any])

_FLAGS: tuple[tuple[tuple[str, ...], str, dict[str, Any]], ...] = (
    (("--scene-file",), "SCENE_FILE", {"metavar": "FILE", "help": "The autosaved scene."}),
    (("--workspace",), "SCENE_WORKSPACE", {"metavar": "DIR", "help": "The only folder that tools write in."}),
    (("--tools",), "SCENE_TOOLS", {"type": click.Choice(["all", "core"]), "help": "core lists only the first six."}),
    (("--debug",), "MCP_DEBUG", {"is_flag": True, "help": "Print every call and reply to stderr."}),
    (("--read-only",), "SCENE_READ_ONLY", {"is_flag": True, "help": "Hide and refuse tools that change anything."}),
    (("--asset-dirs",), "SCENE_ASSET_DIRS", {"multiple": True, "metavar": "DIR", "help": "Imports may read here."}),
    (("--skill-paths",), "SCENE_SKILL_PATHS", {"multiple": True, "metavar": "DIR", "help": "Load skills from here."}),
    (("--token",), "SCENE_TOKEN", {"help": "The bearer token for HTTP."}),
    (("--read-token",), "SCENE_READ_TOKEN", {"help": "A bearer token that can only read."}),
    (("--twin",), "SCENE_TWIN", {"metavar": "FILE", "help": "The digital twin's TOML file."}),
)


def settings_options(command: _Command) -> _Command:
    for names, variable, details in reversed(_FLAGS):

        def remember(context: click.Context, _: click.Parameter, value: Any, variable: str = variable) -> None:
            if value:
                text = os.pathsep.join(value) if isinstance(value, tuple) else "1" if value is True else value
                context.meta.setdefault(__name__, {})[variable] = text

        described = details | {"help": f"{details['help']} [{variable}]"}
        command = click.option(*names, expose_value=False, callback=remember, **described)(command)
    return command


def overrides() -> dict[str, str]:
    """The variables that this command line's flags stand for."""
    return dict(click.get_current_context().meta.get(__name__, {}))


def current_settings() -> Settings:
    try:
        return Settings.from_env({**os.environ, **overrides()})
    except ValueError as error:
        raise click.UsageError(str(error)) from None
