"""The command that runs the server."""

import contextlib
import signal
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from scenewright.cli.options import current_settings, settings_options
from scenewright.core.errors import SceneError
from scenewright.settings import starting_up

if TYPE_CHECKING:
    from scenewright.serve.server import SceneServer


@click.command()
@click.option(
    "--http", is_flag=True, help="Serve streamable HTTP at /mcp, SSE at /sse and the viewer, to many clients."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but a loopback address needs a token.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option(
    "--allowed-hosts",
    metavar="NAMES",
    multiple=True,
    envvar="SCENE_ALLOWED_HOSTS",
    help="Other names that clients reach it by, such as a reverse proxy's, with commas between. [SCENE_ALLOWED_HOSTS]",
)
@settings_options
@click.pass_context
def serve(context: click.Context, http: bool, host: str, port: int, allowed_hosts: tuple[str, ...]) -> None:
    """Serve MCP on stdio, or with --http over the network."""
    for option in () if http else ("host", "port", "allowed_hosts"):
        if context.get_parameter_source(option) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{option.replace('_', '-')} goes with --http.")
    with starting_up():
        from scenewright.serve.server import SceneServer
        from scenewright.service import Service

    try:
        with Service(current_settings()) as service:
            if http:
                _serve_http(SceneServer(service), host, port, " ".join(allowed_hosts or ()).replace(",", " ").split())
            else:
                SceneServer(service).run()
    except SceneError as error:
        raise click.ClickException(str(error)) from None


def _serve_http(server: "SceneServer", host: str, port: int, allowed_hosts: list[str]) -> None:
    from scenewright.serve.http import HttpServer

    # A service manager's stop is then as clean as Ctrl+C, which a script's background job would otherwise ignore.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    settings = server.service.settings
    with HttpServer(server, host, port, allowed_hosts) as http, contextlib.suppress(KeyboardInterrupt):
        lines = [f"Streamable HTTP  {http.url}", f"SSE              {http.sse_url}"]
        if not (settings.token or settings.read_token):
            who = "whoever reaches the allowed hosts" if allowed_hosts else "every program on this machine"
            lines.append(f"SCENE_TOKEN is not set, so {who} can use it.")
        click.echo("\n  ".join([f"Serving {settings.scene_file} on {host}. Ctrl+C stops.", *lines]), err=True)
        http.wait()
