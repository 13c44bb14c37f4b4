"""Lays devices' reports over the objects that stand for them, and keeps that right as the scene changes."""

from collections.abc import Mapping

from scenewright.core.change import NodeChange
from scenewright.storage.ledger import Ledger
from scenewright.twin.devices import Device, Directory
from scenewright.twin.reports import Report, Reports


class Overlay:
    """A watcher, not a listener, so that dry runs, rollbacks and the steps of a batch see the right state too."""

    def __init__(self, ledger: Ledger, directory: Directory, reports: Reports) -> None:
        self.devices: dict[int, Device] = {}
        self.shown: dict[int, Report] = {}
        """Both are by node id, and are read with the scene locked."""
        self._ledger = ledger
        self._directory = directory
        self._reports = reports
        with ledger.lock:
            self._follow({node.id: (None, node) for node in ledger.store.nodes.values()}, set())
            ledger.store.watchers.append(self._follow)

    def refresh(self) -> None:
        """Bring the scene up to date with all messages so far, in one step."""
        if self._reports.has_changes:
            with self._ledger.lock:
                self._show(self._reports.take_changes())

    def _follow(self, change: NodeChange, moved: set[int]) -> None:
        updates: dict[int, Report | None] = {}
        for node_id, (before, after) in change.items():
            if before and after and before.name == after.name and before.properties is after.properties:
                continue
            old, new = self.devices.get(node_id), self._directory.device_of(after) if after else None
            if old == new:
                continue
            if old:
                self._reports.release(self.devices.pop(node_id), node_id)
            if new:
                self.devices[node_id] = new
                self._reports.claim(new, node_id)
            report = self._reports.get(new) if new else None
            if report or node_id in self.shown:
                updates[node_id] = report
        if updates:
            self._show(updates)

    def _show(self, updates: Mapping[int, Report | None]) -> None:
        for node_id, report in updates.items():
            if report is None:
                self.shown.pop(node_id, None)
            else:
                self.shown[node_id] = report
        self._ledger.store.set_live({node_id: report.live if report else None for node_id, report in updates.items()})
