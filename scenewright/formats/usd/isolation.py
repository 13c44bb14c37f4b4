"""Reads USD in a process of its own, because usd-core aborts on some damaged files and cannot be interrupted."""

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
from typing import IO, Any, cast

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.formats import limits
from scenewright.formats.forest import Forest
from scenewright.formats.source import SourceFile, missing_extra

# The stack of each thread counts toward the worker's limit on memory.
_FEW_THREADS = {"PXR_WORK_THREAD_LIMIT": "4", "OPENBLAS_NUM_THREADS": "1"}

_SECONDS_BETWEEN_CHECKS = 0.1


class _Worker:
    """Started at first use and then kept, since usd-core takes a second to load."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], tempfile.TemporaryDirectory[str]] | None = None
        atexit.register(self.stop)

    def read(self, source: SourceFile) -> Forest:
        while not self._lock.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
            progress.stop_if_cancelled()
        try:
            outcome = self._outcome(source)
        finally:
            self._lock.release()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _outcome(self, source: SourceFile) -> Forest | Exception:
        process = self._process()
        with ThreadPoolExecutor(1) as listener:  # Pipes cannot be read with a timeout on Windows.

            def receive() -> Any:
                message = listener.submit(pickle.load, cast(IO[bytes], process.stdout))
                while not wait([message], _SECONDS_BETWEEN_CHECKS).done:
                    progress.stop_if_cancelled()
                return message.result()

            try:
                return _converse(source, cast(IO[bytes], process.stdin), receive)
            except BaseException as error:  # It is dead, or in the middle of this file.
                self.stop()
                if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    raise source.damaged("usd-core crashed or stalled on it, so it is damaged or too complex") from None
                raise

    def _process(self) -> subprocess.Popen[bytes]:
        if self._running is None or self._running[0].poll() is not None:
            self.stop()
            scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # For what a crash leaves behind.
            search = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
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


def _converse(source: SourceFile, requests: IO[bytes], receive: Callable[[], Any]) -> Forest | Exception:
    """Sends the file, then serves the worker's needs until it answers."""

    def send(message: Any) -> None:
        pickle.dump(message, requests)
        requests.flush()

    send((source.name, source.data, limits.USD_PATIENCE_SECONDS))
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


def read(source: SourceFile) -> Forest:
    if find_spec("pxr") is None:
        raise missing_extra(source.name, "usd", "usd-core")
    return _WORKER.read(source)
