"""Carries one call's progress from the thread that works to whoever shows it, and a cancellation back."""

from collections import deque
from contextlib import AbstractContextManager
from typing import NamedTuple

from scenewright import progress

LOOK_SECONDS = 0.1
"""How often to ask a meter what is `due`."""
SECONDS_BETWEEN_READINGS = 0.25
HEARTBEAT_SECONDS = 0.75
_MOST_STEPS_NAMED = 8
_MOST_UNFINISHED = 99.0


class Reading(NamedTuple):
    percent: float
    doing: str


class Meter:
    """The work never waits for its audience: it leaves its latest report here, and another thread collects it.

    Each reading is above the last, as MCP demands. Where the work says nothing, as in a long native step, they creep.
    """

    def __init__(self, doing: str = "Working") -> None:
        self.latest = Reading(0.0, doing)
        self._cancelled = False
        self._named: set[str] = set()
        self._new_steps: deque[Reading] = deque()
        self._given: Reading = self.latest
        self._given_percent: float | None = None
        self._given_at = 0.0

    def watching(self) -> AbstractContextManager[None]:
        """To be entered on the thread that works."""
        return progress.watched(self.hear, self.is_cancelled)

    def cancel(self) -> None:
        self._cancelled = True

    def is_cancelled(self) -> bool:
        return self._cancelled

    def hear(self, share: float, doing: str) -> None:
        self.latest = Reading(max(self.latest.percent, min(100 * share, _MOST_UNFINISHED)), doing)
        if len(self._named) < _MOST_STEPS_NAMED and doing not in self._named:
            self._named.add(doing)
            self._new_steps.append(self.latest)

    def due(self, seconds: float) -> list[Reading]:
        """What to send now, so many `seconds` into the call. The first few steps are named however brief they were."""
        readings = self._take_new_steps()
        pause = HEARTBEAT_SECONDS if self.latest == self._given else SECONDS_BETWEEN_READINGS
        if not readings and seconds - self._given_at >= pause:
            readings = [self._rising(self.latest)]
        if readings:
            self._given_at = seconds
        return readings

    def closing(self, succeeded: bool) -> list[Reading]:
        """What is left to send before the reply. Nothing, for a quick call that reported nothing."""
        readings = self._take_new_steps()
        if not succeeded or self._given_percent is None:
            return readings
        return [*readings, Reading(100.0, "Done")]

    def _take_new_steps(self) -> list[Reading]:
        return [self._rising(self._new_steps.popleft()) for _ in range(len(self._new_steps))]

    def _rising(self, reading: Reading) -> Reading:
        last = self._given_percent
        self._given = reading
        self._given_percent = reading.percent if last is None else max(reading.percent, last + (100 - last) / 10_000)
        return Reading(self._given_percent, reading.doing)
