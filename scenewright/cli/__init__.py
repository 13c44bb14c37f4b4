"""The `scenewright` command. Each command imports what it needs, so that the others start quickly."""

import io
import sys

import click

from scenewright import __version__
from scenewright.cli.approvals import approvals, approve, decline
from scenewright.cli.calls import call, check
from scenewright.cli.install import install
from scenewright.cli.options import settings_options
from scenewright.cli.serving import serve
from scenewright.cli.skills import skills
from scenewright.cli.trials import demo, smoke
from scenewright.cli.view import view
from scenewright.core.errors import SceneError
from scenewright.settings import tune_collector


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except SceneError as error:  # Its message says all, so a traceback would only hide it.
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    commands=[serve, call, check, view, demo, smoke, install, skills, approvals, approve, decline],
)
@settings_options
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Build and edit a 3D scene from an AI client. Without a command, serves MCP on stdio."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Names come in every script, whatever the locale is.
            stream.reconfigure(encoding="utf-8", errors="replace")
    tune_collector()
    if context.invoked_subcommand is None:
        context.invoke(serve)
