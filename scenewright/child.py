"""A process for a library that may abort, or that cannot be interrupted. The two sides exchange pickled messages."""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from scenewright import progress


class ChildDiedError(Exception):
    """It ended before it had answered."""


class Channel(NamedTuple):
    send: Callable[[Any], None]
    receive: Callable[[], Any]


class Child:
    """Runs `module`, from first use until `stop`."""

    def __init__(self, module: str, environment: Mapping[str, str]) -> None:
        self._module, self._environment = module, environment
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], tempfile.TemporaryDirectory[str]] | None = None
        atexit.register(self.stop)

    @contextmanager
    def conversation(self, keep: bool = True) -> Iterator[Channel]:
        """One at a time. Waiting can be cancelled, and any exception ends the child, which may be in mid-work."""
        while not self._lock.acquire(timeout=progress.POLL_SECONDS):
            progress.stop_if_cancelled()
        try:
            process = self._process()
            with ThreadPoolExecutor(1) as courier:  # Pipes have no timeout on Windows.

                def patiently(action: Callable[..., Any], *arguments: Any) -> Any:
                    outcome = courier.submit(action, *arguments)
                    while not wait([outcome], progress.POLL_SECONDS).done:
                        progress.stop_if_cancelled()
                    try:
                        return outcome.result()
                    except (EOFError, OSError, pickle.UnpicklingError):
                        raise ChildDiedError from None

                try:
                    yield Channel(
                        lambda message: patiently(_send, process.stdin, message),
                        lambda: patiently(pickle.load, process.stdout),
                    )
                except BaseException:
                    keep = False
                    process.kill()  # The courier may be waiting for it.
                    raise
        finally:
            if not keep:
                self.stop()
            self._lock.release()

    def _process(self) -> subprocess.Popen[bytes]:
        if self._running is None or self._running[0].poll() is not None:
            self.stop()
            scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # For what a crash leaves behind.
            search = os.pathsep.join([str(Path(__file__).parents[1]), *filter(None, sys.path)])
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", self._module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": search, "TMPDIR": scratch.name, **self._environment},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._running = (process, scratch)
        return self._running[0]

    def stop(self) -> None:
        if self._running is not None:
            (process, scratch), self._running = self._running, None
            with scratch, suppress(OSError), process:
                process.kill()


def serve_parent(answer: Callable[[Channel], None]) -> None:
    """The child's side: calls `answer` for each conversation, until the parent is gone."""
    replies = cast(IO[bytes], os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a library prints must not reach the parent.
    with suppress(EOFError, BrokenPipeError):
        while True:
            answer(Channel(lambda message: _send(replies, message), lambda: pickle.load(sys.stdin.buffer)))


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
