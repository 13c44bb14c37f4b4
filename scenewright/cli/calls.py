"""Calling tools from a shell."""

import contextlib
import json
import sys
from typing import TYPE_CHECKING

import click

from scenewright.cli.options import current_settings, settings_options
from scenewright.core.errors import SceneError

if TYPE_CHECKING:
    from scenewright.tools.reply import Reply


_INTERRUPTED = 130
"""What a shell expects of a command that Ctrl+C stopped."""


def _exit_if_cancelled(reply: "Reply") -> None:
    if not reply.ok and reply.data.get("error") == "cancelled":
        sys.exit(_INTERRUPTED)


def _call_once(tool: str, arguments: object) -> "Reply":
    from scenewright.cli.bar import progress_bar
    from scenewright.service import Service
    from scenewright.tools.reply import Reply

    try:
        # What a skill's script prints must stay out of the envelope.
        with Service(current_settings()) as service, contextlib.redirect_stdout(sys.stderr), progress_bar():
            return service.dispatcher.call(tool, arguments)
    except SceneError as error:
        return Reply.failure(error)


@click.command()
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@settings_options
def call(tool: str, arguments: str) -> None:
    """Call one tool and print its reply. JSON holds the arguments; - reads them from stdin. Exits 1 if not ok."""
    from scenewright.tools.reply import Reply

    try:
        parsed = json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        reply = Reply.failure(SceneError(f'The arguments must be JSON, such as \'{{"name": "cube"}}\': {error}.'))
    else:
        reply = _call_once(tool, parsed)
    click.echo(reply.text)
    _exit_if_cancelled(reply)
    sys.exit(0 if reply.ok else 1)


@click.command()
@click.argument("pattern", default="*")
@click.option("--json", "as_json", is_flag=True, help="Print check_scene's reply instead.")
@click.option("--strict", is_flag=True, help="Exit 1 on advice too.")
@click.option("--walkway", type=float, help="The least width of a way, in metres. Default 0.6.")
@settings_options
def check(pattern: str, as_json: bool, strict: bool, walkway: float | None) -> None:
    """List what overlaps, floats, would tip over or blocks a door. Exits 1 on problems, 2 if it cannot check."""
    scene_file = current_settings().scene_file
    if not scene_file.parent.is_dir() or not any(
        path.name.startswith(scene_file.name) for path in scene_file.parent.iterdir()
    ):
        raise click.UsageError(f"There is no scene at {scene_file}.")
    reply = _call_once("check_scene", {"pattern": pattern} | ({} if walkway is None else {"walkway": walkway}))
    click.echo(reply.text if as_json else reply.message)
    data = reply.envelope["data"]
    for problem in () if as_json else (*data.get("problems", ()), *data.get("advice", ())):
        measures = "".join(
            f", {key} {problem[key]:g} m" for key in ("depth", "gap", "width", "clear") if problem.get(key) is not None
        )
        click.echo(f"  {problem['kind']}: {' and '.join(problem['objects'])}{measures}")
    _exit_if_cancelled(reply)
    sys.exit(2 if not reply.ok else 1 if data["total"] or (strict and data["advice_total"]) else 0)
