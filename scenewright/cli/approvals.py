"""The commands with which a person decides what may be sent to devices."""

import contextlib
import getpass
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from scenewright.cli.options import current_settings, settings_options
from scenewright.core.errors import SceneError

if TYPE_CHECKING:
    from scenewright.tools.reply import Reply
    from scenewright.twin.approvals import Approvals
    from scenewright.twin.requests import Request

_LISTED = 100


@contextlib.contextmanager
def _opened() -> Iterator["Approvals"]:
    """The scene's requests, without a subscription to the broker."""
    from scenewright.service import Service
    from scenewright.twin import config
    from scenewright.twin.approvals import Approvals

    settings = current_settings()
    if settings.twin is None:
        raise click.UsageError("No twin is configured. Give the server's SCENE_TWIN and SCENE_FILE, or their flags.")
    try:
        with (
            Service(replace(settings, twin=None, skill_paths=())) as service,
            contextlib.closing(Approvals(settings, config.load(settings.twin), service.dispatcher)) as opened,
        ):
            if opened.requests.path.exists():
                with contextlib.suppress(SceneError):  # Only for the revision in the audit log.
                    service.scene.refresh()
            opened.expire()
            yield opened
    except SceneError as error:
        raise click.ClickException(str(error)) from None


def _pending(opened: "Approvals", request_id: str) -> "Request":
    request = opened.requests.get(request_id)
    if request.status != "pending":
        raise click.ClickException(f"Request {request.id} is no longer pending: it is {request.status}.")
    return request


def _person() -> str:
    try:
        return f"terminal:{getpass.getuser()}"
    except (OSError, KeyError):  # A container's user may have no name.
        return "terminal"


def _finish(reply: "Reply", wanted: str) -> None:
    if reply.data.get("status") != wanted:
        raise click.ClickException(reply.message)
    click.echo(f"Request {reply.data['request']} is {wanted}.")


@click.command()
@click.option("--all", "with_decided", is_flag=True, help=f"List the last {_LISTED}, decided or not.")
@settings_options
def approvals(with_decided: bool) -> None:
    """List the commands to devices that wait for approval."""
    from scenewright.twin.wording import summary

    with _opened() as opened:
        requests = opened.requests.latest(_LISTED) if with_decided else opened.requests.pending()
        click.echo("\n".join(map(summary, requests)) or f"No requests wait in {opened.requests.path}.")


@click.command()
@click.argument("request_id", metavar="ID")
@settings_options
def approve(request_id: str) -> None:
    """Show a pending command and, if you confirm at the terminal, send it to the device."""
    from scenewright.tools.tool import Caller
    from scenewright.twin.wording import question

    with _opened() as opened:
        request = _pending(opened, request_id)
        click.echo(question(request))
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise click.ClickException("Nothing was sent: approve must be run by a person, at a terminal.")
        if not click.confirm("Send it?"):
            raise click.ClickException("Nothing was sent. The request stays pending until it is declined or expires.")
        _finish(opened.approve(request.id, Caller(), _person()), "sent")


@click.command()
@click.argument("request_id", metavar="ID")
@settings_options
def decline(request_id: str) -> None:
    """Turn down a pending command."""
    from scenewright.tools.tool import Caller

    with _opened() as opened:
        _finish(opened.decline(_pending(opened, request_id).id, Caller(), _person()), "declined")
