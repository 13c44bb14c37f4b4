"""A progress bar on stderr for a long call, which Ctrl+C cancels."""

import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from scenewright.tools.meter import LOOK_SECONDS, Meter, Reading

QUIET_SECONDS = 0.8
_SECONDS_BETWEEN_LINES = 2.0
_CELLS = 24


@contextmanager
def progress_bar() -> Iterator[None]:
    """Watches the work inside. A second Ctrl+C ends the process at once, which the commit log survives."""
    meter, finished = Meter(), threading.Event()

    def cancel(*_: object) -> None:
        meter.cancel()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    on_main_thread = threading.current_thread() is threading.main_thread()  # No other may handle signals.
    earlier = signal.signal(signal.SIGINT, cancel) if on_main_thread else None
    painter = threading.Thread(target=_paint, args=(meter, finished), name="scenewright-bar", daemon=True)
    painter.start()
    try:
        with meter.watching():
            yield
    finally:
        finished.set()
        painter.join()
        if earlier is not None:
            signal.signal(signal.SIGINT, earlier)


def _paint(meter: Meter, finished: threading.Event) -> None:
    """A terminal gets one line, redrawn and at last wiped. A log or a pipe gets a new line now and then."""
    started, in_place = time.monotonic(), sys.stderr.isatty()
    width = shutil.get_terminal_size().columns - 1
    pause, painted = QUIET_SECONDS, False
    while not finished.wait(pause):
        line = _line(meter.latest, time.monotonic() - started)
        print(f"\r{line:{width}.{width}}" if in_place else f"{line}\n", end="", file=sys.stderr, flush=True)
        pause, painted = LOOK_SECONDS if in_place else _SECONDS_BETWEEN_LINES, True
    if painted and in_place:
        print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


def _line(reading: Reading, seconds: float) -> str:
    filled = "#" * round(reading.percent / 100 * _CELLS)
    return f"[{filled:-<{_CELLS}}] {reading.percent:3.0f}% {seconds:3.0f} s  {reading.doing}"
