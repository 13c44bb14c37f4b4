"""The `scenewright` command. Each command imports what it needs, so that the others start quickly."""

import io
import sys

import click

from scenewright import __version__
from scenewright.cli.calls import call, check
from scenewright.cli.install import install
from scenewright.cli.options import settings_options
from scenewright.cli.serving import serve
from scenewright.cli.trials import demo, smoke


@click.group(invoke_without_command=True, commands=[serve, call, check, demo, smoke, install])
@settings_options
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Build and edit a 3D scene from an AI client. Without a command, serves MCP on stdio."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Names come in every script, whatever the locale is.
            stream.reconfigure(encoding="utf-8", errors="replace")
    if context.invoked_subcommand is None:
        context.invoke(serve)
