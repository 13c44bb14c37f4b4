"""The latest report of every device, between the thread that hears the broker and the one that holds the scene."""

import threading
import time
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from scenewright.core.errors import SceneError
from scenewright.core.node import Live
from scenewright.storage.replica import now
from scenewright.twin import messages
from scenewright.twin.devices import Device, Directory, Sender
from scenewright.twin.messages import Message

MAX_UNCLAIMED_BYTES = 16_000_000
_BYTES_AROUND_A_REPORT = 400


class Arrival(NamedTuple):
    time: float
    topic: str
    outages: int
    """How often the broker had been lost when it came. After a further loss, messages may have been missed."""

    @property
    def age(self) -> float:
        return round(max(0.0, time.time() - self.time), 1)


class Report(NamedTuple):
    live: Live
    spelling: str
    latest: Arrival
    arrivals: Mapping[str, Arrival]
    """For each field of the state, the message that last set it."""


class Reports:
    """A message replaces its device's report, so nothing queues up while the scene is busy. Thread-safe."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._lock = threading.Lock()
        self._reports: dict[Device, Report] = {}
        self._objects: dict[Device, set[int]] = {}
        self._changed: set[Device] = set()
        self._unclaimed: OrderedDict[Device, int] = OrderedDict()
        """The sizes of the reports that no object shows, oldest first. They wait for one to be made or brought back."""
        self._unclaimed_bytes = 0
        self._outages = 0
        self._heard = self._bad = self._ignored = 0
        self._last_bad: dict[str, str] | None = None

    def get(self, device: Device) -> Report | None:
        return self._reports.get(device)

    def is_stale(self, device: Device, arrival: Arrival) -> bool:
        limit = self._directory.kinds[device.kind].stale_after
        return arrival.outages != self._outages or (limit is not None and time.time() - arrival.time > limit)

    def hear(self, message: Message) -> None:
        with self._lock:
            self._heard += 1
            try:
                if len(message.topic) > messages.MAX_TOPIC_LENGTH:
                    raise SceneError(f"The topic has over {messages.MAX_TOPIC_LENGTH:,} characters.")
                if sender := self._directory.sender_of(message.topic):
                    (self._delete if message.deletes else self._update)(sender, message)
                else:
                    self._ignored += 1
            except SceneError as error:
                self._bad += 1
                self._last_bad = {"topic": message.topic[:200], "reason": str(error), "time": now()}

    def _update(self, sender: Sender, message: Message) -> None:
        device, before = sender.device, self._reports.get(sender.device)
        kind = self._directory.kinds[device.kind]
        live, measured, fields = messages.read(kind, sender.field, message.payload, before.live if before else None)
        earlier = before.arrivals if before else {}
        heard = time.time()
        is_replay = message.retained and any(
            field not in earlier or earlier[field].outages != self._outages for field in fields if field in live.state
        )
        if before and measured is None and is_replay and (live == before.live or kind.time_field):
            # The broker repeats this at each connection, even for a device that is long dead.
            heard = max((earlier[field].time for field in fields if field in earlier), default=before.latest.time)
        arrival = Arrival(heard if measured is None else min(measured, heard), message.topic, self._outages)
        arrivals = {field: arrival if field in fields else earlier.get(field, arrival) for field in live.state}
        latest = arrival
        if before and is_replay:  # Replays come in any order.
            latest = max([arrival, *arrivals.values()], key=lambda one: (one.outages, one.time))
        self._keep(device, Report(live, sender.spelling, latest, arrivals))

    def _delete(self, sender: Sender, message: Message) -> None:
        """What the device has said on its other topics stays."""
        device = sender.device
        if (before := self._reports.get(device)) is None:
            return
        if kept := {field: arrival for field, arrival in before.arrivals.items() if arrival.topic != message.topic}:
            state = {field: before.live.state[field] for field in kept}
            live = messages.live_from(self._directory.kinds[device.kind], state)
            self._keep(device, Report(live, before.spelling, max(kept.values()), kept))
            return
        del self._reports[device]
        self._unclaimed_bytes -= self._unclaimed.pop(device, 0)
        if device in self._objects:
            self._changed.add(device)

    def _keep(self, device: Device, report: Report) -> None:
        self._reports[device] = report
        if device in self._objects:
            self._changed.add(device)
        else:
            self._set_aside(device)

    def _set_aside(self, device: Device) -> None:
        size = len(orjson.dumps(self._reports[device].live.state)) + len(device.name) + _BYTES_AROUND_A_REPORT
        self._unclaimed_bytes += size - self._unclaimed.pop(device, 0)
        self._unclaimed[device] = size
        while self._unclaimed_bytes > MAX_UNCLAIMED_BYTES:
            oldest, size = self._unclaimed.popitem(last=False)
            self._unclaimed_bytes -= size
            del self._reports[oldest]

    def lose_broker(self) -> None:
        with self._lock:
            self._outages += 1
            self._changed.update(self._objects.keys() & self._reports.keys())

    def claim(self, device: Device, node_id: int) -> None:
        with self._lock:
            self._objects.setdefault(device, set()).add(node_id)
            self._unclaimed_bytes -= self._unclaimed.pop(device, 0)

    def release(self, device: Device, node_id: int) -> None:
        with self._lock:
            self._objects[device].remove(node_id)
            if not self._objects[device]:
                del self._objects[device]
                self._changed.discard(device)
                if device in self._reports:
                    self._set_aside(device)

    @property
    def has_changes(self) -> bool:
        return bool(self._changed)

    def take_changes(self) -> dict[int, Report | None]:
        """By node id, what has changed since this was last called."""
        with self._lock:
            changed, self._changed = self._changed, set()
            return {node_id: self._reports.get(device) for device in changed for node_id in self._objects[device]}

    def counts(self) -> dict[str, Any]:
        with self._lock:
            further = {
                "last_bad_message": self._last_bad,
                "ignored_messages": self._ignored,
                "devices_without_object": len(self._unclaimed),
            }
            return {"messages": self._heard, "bad_messages": self._bad} | {k: v for k, v in further.items() if v}
