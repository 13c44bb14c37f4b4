"""The command that shows the scene in a browser."""

import contextlib
import sys
import webbrowser

import click

from scenewright.cli.options import current_settings, settings_options
from scenewright.core.errors import SceneError


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1. Default: a free one.")
@click.option("--browser/--no-browser", default=None, help="Open the page. Default: only from a terminal.")
@settings_options
def view(port: int, browser: bool | None) -> None:
    """Print the address of a live 3D view of the scene, and serve it until Ctrl+C."""
    from scenewright.serve.viewer import Viewer
    from scenewright.service import Service
    from scenewright.tools.tool import Caller

    settings = current_settings()
    with Service(settings) as service, contextlib.suppress(KeyboardInterrupt):
        viewer = Viewer(service, port)
        try:
            url = viewer.open(Caller())
        except SceneError as error:
            raise click.ClickException(str(error)) from None
        viewer.meet_blender()
        click.echo(url)
        click.echo(f"Showing {settings.scene_file}. Press Ctrl+C to stop.", err=True)
        if sys.stdout.isatty() if browser is None else browser:
            webbrowser.open(url)
        viewer.wait()
