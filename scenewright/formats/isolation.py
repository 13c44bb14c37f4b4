"""Reads USD and STEP in a process of their own: their libraries abort on some damaged files, and cannot be stopped."""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.formats import limits
from scenewright.formats.forest import Forest
from scenewright.formats.source import SourceFile, missing_extra

# The stack of each thread counts toward the worker's limit on memory.
_FEW_THREADS = {"PXR_WORK_THREAD_LIMIT": "4", "OPENBLAS_NUM_THREADS": "1"}

_SECONDS_BETWEEN_CHECKS = 0.1


class _Reader(NamedTuple):
    function: str
    """As the catalog names one."""
    library: str
    patience: float
    """The seconds that it may go without progress. Each megabyte of the files adds a fifth."""


class _Worker:
    """Started at first use and then kept, since the libraries take a second to load."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], tempfile.TemporaryDirectory[str]] | None = None
        atexit.register(self.stop)

    def read(self, source: SourceFile, reader: _Reader) -> Forest:
        while not self._lock.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
            progress.stop_if_cancelled()
        try:
            outcome = self._outcome(source, reader)
        finally:
            self._lock.release()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _outcome(self, source: SourceFile, reader: _Reader) -> Forest | Exception:
        process = self._process()
        with ThreadPoolExecutor(1) as listener:  # Pipes cannot be read with a timeout on Windows.

            def receive() -> Any:
                message = listener.submit(pickle.load, cast(IO[bytes], process.stdout))
                while not wait([message], _SECONDS_BETWEEN_CHECKS).done:
                    progress.stop_if_cancelled()
                return message.result()

            try:
                return _converse(source, reader, cast(IO[bytes], process.stdin), receive)
            except BaseException as error:  # It is dead, or in the middle of this file.
                self.stop()
                if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    cause = f"{reader.library} crashed or stalled on it, so it is damaged or too complex"
                    raise source.damaged(cause) from None
                raise

    def _process(self) -> subprocess.Popen[bytes]:
        if self._running is None or self._running[0].poll() is not None:
            self.stop()
            scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # For what a crash leaves behind.
            search = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": search, "TMPDIR": scratch.name, **_FEW_THREADS},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._running = (process, scratch)
        return self._running[0]

    def stop(self) -> None:
        if self._running is not None:
            (process, scratch), self._running = self._running, None
            with scratch, suppress(OSError), process:
                process.kill()


def _converse(
    source: SourceFile, reader: _Reader, requests: IO[bytes], receive: Callable[[], Any]
) -> Forest | Exception:
    """Sends the file, then serves the worker's needs until it answers."""

    def send(message: Any) -> None:
        pickle.dump(message, requests)
        requests.flush()

    send((source.name, source.data, reader.function, reader.patience))
    while True:
        match receive():
            case ("fetch", path):
                try:
                    send(source.fetch(path))
                except SceneError as error:
                    send(error)
            case ("list",):
                send(source.list_neighbours())
            case ("progress", share, doing):
                progress.report(share, doing)
            case ("failed", Exception() as failure):
                return failure
            case ("read", fields, warnings):
                forest = Forest(source)
                vars(forest).update(fields)
                source.warnings.extend(warnings)
                return forest


_WORKER = _Worker()


def read_usd(source: SourceFile) -> Forest:
    if find_spec("pxr") is None:
        raise missing_extra(source.name, "usd", "usd-core")
    return _WORKER.read(source, _Reader("usd.read:read", "usd-core", limits.USD_PATIENCE_SECONDS))


def read_step(source: SourceFile) -> Forest:
    if find_spec("cascadio") is None:
        raise missing_extra(source.name, "step", "cascadio")
    return _WORKER.read(source, _Reader("step:read", "OpenCASCADE", limits.STEP_PATIENCE_SECONDS))
