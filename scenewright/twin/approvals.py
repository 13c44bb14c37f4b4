"""A request's way from a caller, past a person, to the broker. No tool leads to `approve`."""

import os
import shlex
import subprocess
import time
from typing import Any

from scenewright.core.errors import SceneError
from scenewright.settings import Settings
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Caller
from scenewright.twin.commands import Command, is_still_allowed
from scenewright.twin.config import Config
from scenewright.twin.connection import BrokerError, Connection
from scenewright.twin.requests import Request, Requests, Status

_SETTLING_SECONDS = 2.0
_NO_MATCHING_SUBSCRIBERS = 0x10
_OUTCOMES = {
    Status.SENT: "was approved and sent. The device's state will show whether it obeyed.",
    Status.DECLINED: "was declined, and nothing was sent. Ask again only if the user wants that.",
    Status.EXPIRED: "has expired, and nothing was sent.",
    Status.REFUSED: "was approved, but the broker refused it. Its access rules must allow this topic.",
    Status.UNDELIVERED: "was approved, but nobody is subscribed to its topic, so no device got it. The device may be "
    "offline, or command_topic wrong.",
    Status.UNCONFIRMED: "was approved, but the broker has not confirmed it. It may have arrived, and is not sent "
    "again: look at the device before making a new request.",
}


class Approvals:
    """Thread-safe. `by` says how a person decided, for the audit log."""

    def __init__(self, settings: Settings, config: Config, dispatcher: Dispatcher) -> None:
        self.config = config
        self.requests = Requests(settings.scene_file)
        self._settings = settings
        self._dispatcher = dispatcher

    def close(self) -> None:
        self.requests.close()

    def ask(self, command: Command, object_name: str, caller: Caller) -> Request:
        return self.requests.add(command, object_name, caller.client, self.config.approval.expires_after)

    def approve(self, request_id: str, caller: Caller, by: str) -> Reply:
        """Send a pending request. Any other is only reported."""
        try:
            request = self._decidable(request_id, caller)
            if request.status is Status.PENDING and (sent := self._send(request, caller, by)):
                return sent
            return self.report(request_id)
        except SceneError as error:
            failure = Reply.failure(error)
            self._dispatcher.record("approve", {"request": request_id, "by": by}, caller, failure)
            return failure

    def decline(self, request_id: str, caller: Caller, by: str) -> Reply:
        try:
            request = self._decidable(request_id, caller)
            if self.requests.claim(request.id, Status.DECLINED):
                self._audit("decline", request, caller, Reply(f"Declined request {request.id}."), by)
        except SceneError as error:
            return Reply.failure(error)
        return self.report(request_id)

    def expire(self) -> None:
        """Note in the audit log the requests whose time is up. They are dead without this too."""
        if not self._settings.read_only:
            for request in self.requests.expire():
                self._audit("expire", request, Caller(request.client), Reply(f"Request {request.id} has expired."))

    def report(self, request_id: str) -> Reply:
        """Where a request stands now. One that somebody else is just sending gets a moment to arrive."""
        deadline = time.monotonic() + _SETTLING_SECONDS
        try:
            self.expire()
            while (
                request := self.requests.get(request_id)
            ).status is Status.UNCONFIRMED and time.monotonic() < deadline:
                time.sleep(0.02)
            return self.reply(request)
        except SceneError as error:
            return Reply.failure(error)

    def reply(self, request: Request) -> Reply:
        data = {"status": request.status.value, **_details(request)}
        if request.status is Status.PENDING:
            message = (
                f"Nothing is sent yet: request {request.id} needs a person's approval within "
                f"{request.seconds_left:.0f} s. Do not approve it yourself. Tell the user to run, in a terminal on the "
                f"server's machine: {self.command_line(request)} (or decline). query_scene then shows last_request."
            )
            return Reply(message, data | {"expires_in": round(request.seconds_left)})
        message = f"Request {request.id} {_OUTCOMES[request.status]}"
        if request.status in (Status.SENT, Status.DECLINED):
            return Reply(message, data)
        return Reply.failure(SceneError(message, f"request_{request.status}", **data))

    def _decidable(self, request_id: str, caller: Caller) -> Request:
        if self._dispatcher.is_read_only(caller):
            raise SceneError("Requests cannot be decided in read-only mode.", "read_only")
        return self.requests.get(request_id)

    def _send(self, request: Request, caller: Caller, by: str) -> Reply | None:
        """Connects before it claims, so that a broker that is down costs no request. None if another was first."""
        command, pending = request.command, {"status": Status.PENDING.value, "request": request.id}
        if not is_still_allowed(self.config, command):
            message = f"Request {request.id} was not sent: {self._settings.twin} does not allow it as it was made."
            raise SceneError(f"{message} Decline it, and make a new one.", "not_allowed", **pending)
        try:
            connection = Connection(self.config.broker)
        except BrokerError as error:
            message = f"Nothing was sent, since the broker {command.broker} is not connected: {error}."
            advice = f"Request {request.id} stays pending, and needs approving again."
            raise SceneError(f"{message} {advice}", "broker_unreachable", **pending) from None
        with connection:
            if not self.requests.claim(request.id, Status.UNCONFIRMED):
                return None
            self._audit("approve", request, caller, Reply(f"Approved request {request.id}."), by)
            status, reason = self._publish(connection, command)
        reply = self.reply(request._replace(status=status))
        try:
            self.requests.settle(request.id, status)
        except SceneError as error:  # The command has gone, and its caller must hear so whatever the disk does.
            reason = str(error)
        reply.message += f" ({reason})" if reason else ""
        self._audit("send", request, caller, reply)
        return reply

    def _publish(self, connection: Connection, command: Command) -> tuple[Status, str | None]:
        try:
            answer = connection.publish(command.topic, command.payload, self.config.approval.expires_after)
        except BrokerError as error:
            return Status.UNCONFIRMED, str(error)
        if answer.is_failure:
            return Status.REFUSED, str(answer)
        return Status.UNDELIVERED if answer.value == _NO_MATCHING_SUBSCRIBERS else Status.SENT, None

    def _audit(self, event: str, request: Request, caller: Caller, reply: Reply, by: str | None = None) -> None:
        details = _details(request) | {"broker": request.command.broker, "asked_by": request.client}
        self._dispatcher.record(event, details | ({"by": by} if by else {}), caller, reply)

    def command_line(self, request: Request) -> str:
        """With the paths, since a desktop client's settings are not in the person's shell."""
        settings = self._settings
        words = ["scenewright", "approve", request.id, "--scene-file", str(settings.scene_file)]
        words += ["--twin", str(settings.twin)]
        if settings.workspace != settings.scene_file.parent:
            words += ["--workspace", str(settings.workspace)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _details(request: Request) -> dict[str, Any]:
    command = request.command
    return {"request": request.id, "name": request.object, "topic": command.topic, "payload": command.payload}
