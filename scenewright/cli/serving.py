"""The command that runs the server."""

import click

from scenewright.cli.options import current_settings, settings_options


@click.command()
@settings_options
def serve() -> None:
    """Serve MCP on stdio."""
    from scenewright.serve.server import SceneServer
    from scenewright.service import Service

    SceneServer(Service(current_settings())).run()
