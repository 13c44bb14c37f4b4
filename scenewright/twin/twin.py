"""Joins a scene to a broker: live state in its records, and the tool that asks for commands."""

import contextlib
import logging
import threading
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

from scenewright.core import names
from scenewright.core.errors import SceneError, counted, listed, shown
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.settings import Settings
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.dispatcher import Dispatcher
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Caller, Effect, Tool
from scenewright.twin import commands, config
from scenewright.twin.approvals import Approvals
from scenewright.twin.devices import Device, Directory
from scenewright.twin.feed import Feed
from scenewright.twin.overlay import Overlay
from scenewright.twin.reports import Report, Reports

logger = logging.getLogger(__name__)

REFRESH_SECONDS = 0.05
_EXPIRY_SECONDS = 1.0
_START_SECONDS = 2.0
_STALE_NAMED = 20
_TOOLS_THAT_USE_STATE = ("render_scene", "check_scene", "measure_scene")


class Twin:
    """Making one connects, and waits briefly for retained state so that the first query has it.

    A bad file or missing credentials raise SceneError. A broker that is down does not.
    """

    def __init__(self, settings: Settings, dispatcher: Dispatcher) -> None:
        assert settings.twin is not None
        self.config = config.load(settings.twin)
        self.config.broker.credentials()
        self.approvals = Approvals(settings, self.config, dispatcher)
        self.tool = _tool_of(self)
        self._scene = scene = dispatcher.scene
        directory = Directory(self.config)
        self._reports = Reports(directory)
        self._overlay = Overlay(scene.ledger, directory, self._reports)
        scene.workspace.protected += self.config.broker.files
        scene.ledger.store.annotators.append(self._annotate)
        dispatcher.query_extras.append(self._query_extra)
        dispatcher.caveats.append(self._caveat)
        dispatcher.registry.change(add=[self.tool])
        with contextlib.suppress(SceneError):  # The first call reports a damaged scene.
            scene.refresh()
        self._feed = Feed(self.config, self._reports)
        self._feed.settled.wait(_START_SECONDS)
        self._overlay.refresh()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._tend, name="scenewright-twin", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        self._feed.stop()
        self._thread.join()
        self.approvals.close()

    def status(self) -> dict[str, Any]:
        return {"broker": self.config.broker.url, **self._feed.status, **self._reports.counts(), **self._doubtful()}

    def stale_ids(self) -> list[int]:
        """The objects whose state is stale. From copies, so as not to wait for the scene."""
        devices, reports = self._overlay.devices.copy(), self._overlay.shown.copy()
        return sorted(i for i in reports.keys() & devices if self._reports.is_stale(devices[i], reports[i].latest))

    def _doubtful(self) -> dict[str, Any]:
        """The objects whose state is stale, and how many have none."""
        nodes, stale = self._scene.ledger.store.nodes, self.stale_ids()
        found = {
            "stale_devices": [node.name for node in map(nodes.get, stale[:_STALE_NAMED]) if node],
            "stale_total": len(stale),
            "devices_without_state": len(self._overlay.devices.copy().keys() - self._overlay.shown.copy()),
        }
        return {key: value for key, value in found.items() if value}

    def ask(self, name: str, state: Mapping[str, Any], caller: Caller) -> Reply:
        """Make a pending request. Sending is for `approvals`, once a person has decided."""
        ledger = self._scene.ledger
        with ledger.reading() as store:
            if ledger.current is not None:
                raise SceneError("A command cannot be part of a transaction, which must be undoable.", "not_batchable")
            node, device = self._find_device(store, name)
        report = self._reports.get(device)
        command = commands.compose(self.config, device, report.spelling if report else device.name, state)
        reply = self.approvals.reply(self.approvals.ask(command, node.name, caller))
        if not self._feed.status["connected"]:
            reply.message += " The broker is not connected at present."
        return reply

    def _find_device(self, store: Store, name: str) -> tuple[Node, Device]:
        if names.is_pattern(name):
            raise SceneError(f"name must be one device, not the pattern {shown(name)}. Make a call for each.")
        node, devices = store.require(name), self._overlay.devices
        if node.id not in devices:
            able = [store.nodes[i].name for i in sorted(devices) if self.config.devices[devices[i].kind].commands]
            hint = f"Those that take commands: {listed(able)}." if able else "No object takes commands."
            raise SceneError(f"{node.name!r} is not a device in the twin's file. {hint}", "not_a_device")
        return node, devices[node.id]

    def _query_extra(self, caller: Caller) -> dict[str, Any]:
        status = self.status()
        return {"twin": status} | ({"note": warning} if (warning := _warning(status)) else {})

    def _caveat(self, tool_name: str) -> str:
        return _warning(self.status()) if tool_name in _TOOLS_THAT_USE_STATE else ""

    def _annotate(self, node: Node) -> dict[str, Any]:
        device = self._overlay.devices.get(node.id)
        if device is None:
            return {}
        fields: dict[str, Any] = {}
        if report := self._overlay.shown.get(node.id):
            fields |= self._freshness(device, report)
        if rules := self.config.devices[device.kind].commands:
            fields["commands"] = {field: rule.describe() for field, rule in rules.items()}
            fields["last_request"] = self._last_request(device)
        return fields

    def _freshness(self, device: Device, report: Report) -> dict[str, Any]:
        """A value gets a word of its own only where it came with another message than the latest."""
        is_stale = self._reports.is_stale(device, report.latest)
        fields: dict[str, Any] = {"state_age": report.latest.age, "state_stale": is_stale}
        if any(arrival is not report.latest for arrival in report.arrivals.values()):
            fields["state_ages"] = {field: arrival.age for field, arrival in report.arrivals.items()}
            if stale := [field for field, came in report.arrivals.items() if self._reports.is_stale(device, came)]:
                fields["stale_fields"] = stale
        return fields

    def _last_request(self, device: Device) -> dict[str, Any] | None:
        try:
            request = self.approvals.requests.last_for(device)
        except SceneError as error:  # The rest of the scene must stay readable.
            return {"error": str(error)}
        if request is None:
            return None
        made = datetime.fromtimestamp(request.created, UTC).isoformat(timespec="seconds")
        return {"request": request.id, "status": request.status.value, "state": request.command.state, "time": made}

    def _tend(self) -> None:
        expired_at = 0.0
        while not self._stopped.wait(REFRESH_SECONDS):
            try:
                self._overlay.refresh()
            except Exception:
                logger.exception("A watcher of the scene failed on live state")
            if time.monotonic() - expired_at >= _EXPIRY_SECONDS:
                expired_at = time.monotonic()
                with contextlib.suppress(SceneError):  # Every use of the requests reports the cause.
                    self.approvals.expire()


def _warning(status: Mapping[str, Any]) -> str:
    if not status["connected"]:
        return "The broker is not connected, so the state of devices is only the last known."
    if total := status.get("stale_total"):
        examples = ", ".join(status["stale_devices"][:3]) + (" and more" if total > 3 else "")
        return f"The state of {counted(total, 'device')} is stale, so only the last known: {examples}."
    return ""


def _tool_of(twin: Twin) -> Tool:
    @tool(Effect.OUTSIDE, destructive=True, open_world=True, batchable=False)
    def set_device_state(
        call: Call,
        name: Annotated[str, doc("One device's object, e.g. 'pump_3'.")],
        state: Annotated[dict[str, Any], doc('Values from its record\'s `commands`, e.g. {"mode":"running"}.')],
    ) -> Reply:
        """Ask to command a REAL device ("set pump 3 to running"), only when the user wants that. A person must approve;
        you cannot. status is sent, declined, or pending: then tell the user how to approve, and later read the device's
        last_request and state with query_scene. It cannot be undone or batched."""
        return twin.ask(name, state, call.caller)

    return set_device_state
