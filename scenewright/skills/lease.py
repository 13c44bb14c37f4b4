"""Lends the scene to a script on another thread, for one call.

The calling thread holds the scene's lock and transaction, and a script that never returns cannot be allowed to take
them with it. So the script gets only a stand-in, whose every use is carried out by the calling thread. Once that
stops listening, nothing that the script holds leads to the scene.
"""

import contextlib
import contextvars
import ctypes
import functools
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.graph import SceneGraph
from scenewright.graph.results import SceneObject

_T = TypeVar("_T")

_WITHHELD = frozenset({"close", "kinds", "ledger", "subscribe", "workspace"})
"""Each of these would outlast the call."""


class OutOfTime(Exception):
    """Raised to the lender."""


class Interrupted(BaseException):
    """Raised in the script, past any `except Exception` of its own."""


class Lease:
    def __init__(self, scene: SceneGraph, before_first_use: Callable[[], None]) -> None:
        self.lent: SceneGraph = _LentScene(self, scene)
        self._prepare = functools.cache(before_first_use)
        self._lender = threading.get_ident()
        self._requests: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._transactions: list[ExitStack] = []
        self._over = False
        self._lock = threading.Lock()

    def run(self, job: Callable[[], _T], seconds: float) -> _T:
        """Serve `job`, on a thread of its own, until it ends, raises, is cancelled or runs out of time."""
        outcome: Future[_T] = Future()

        def work() -> None:
            with contextlib.suppress(Interrupted):  # Where the job ended just then.
                _settle(outcome, job, BaseException)
                self._requests.put(None)

        # The context carries the call's progress, which the script may report to.
        worker = threading.Thread(target=contextvars.copy_context().run, args=(work,), name="skill", daemon=True)
        deadline = time.monotonic() + seconds
        worker.start()
        try:
            while request := self._next(deadline):
                use, answer = request
                _settle(answer, functools.partial(self._serve, use), Exception)
        finally:
            self._end()
            if not outcome.done():
                _interrupt(worker)
        return outcome.result()

    def _serve(self, use: Callable[[], _T]) -> _T:
        self._prepare()
        with progress.stage(0, 0):  # One use is an unknown share of the script's work.
            return use()

    def _next(self, deadline: float) -> tuple[Callable[[], Any], Future[Any]] | None:
        while (left := deadline - time.monotonic()) > 0:
            progress.stop_if_cancelled()
            with contextlib.suppress(Empty):
                return self._requests.get(timeout=min(left, progress.POLL_SECONDS))
        raise OutOfTime

    def _end(self) -> None:
        with self._lock:
            self._over = True
        while not self._requests.empty():
            if request := self._requests.get():
                request[1].set_exception(_ended())
        while self._transactions:
            self._transactions.pop().__exit__(SceneError, _ended(), None)

    def ask(self, use: Callable[[], _T]) -> _T:
        """Have the lender do `use`, and wait for what it gives."""
        answer: Future[_T] = Future()
        with self._lock:
            if self._over:
                raise _ended()
            if is_other := threading.get_ident() != self._lender:
                self._requests.put((use, answer))
        return answer.result() if is_other else use()

    @contextlib.contextmanager
    def held(self, manager: AbstractContextManager[_T]) -> Iterator[_T]:
        """A `with` block whose two ends run on the lender's thread, which unwinds it if the script never does."""
        stack = ExitStack()

        def enter() -> _T:
            entered = stack.enter_context(manager)
            self._transactions.append(stack)
            return entered

        def leave(error: BaseException | None) -> None:
            self._transactions.remove(stack)
            stack.__exit__(None if error is None else type(error), error, None)

        entered = self.ask(enter)
        try:
            yield entered
        except BaseException as error:
            failure = error
            self.ask(lambda: leave(failure))
            raise
        self.ask(lambda: leave(None))


def in_time(job: Callable[[], _T], seconds: float) -> _T:
    """Run a job that needs no scene, with a time limit. Raises OutOfTime."""
    return Lease(SceneGraph(lazy=True), lambda: None).run(job, seconds)


def _settle(future: Future[_T], job: Callable[[], _T], caught: type[BaseException]) -> None:
    try:
        result = job()
    except caught as error:
        future.set_exception(error)
    except BaseException:
        future.set_exception(_ended())  # Or the script would wait for this answer for ever.
        raise
    else:
        future.set_result(result)


def _ended() -> SceneError:
    return SceneError("The call that was given this scene is over, so it can no longer be used.", "call_ended")


def _interrupt(thread: threading.Thread) -> None:
    """Ends a script that spins, which would slow the server for good. One that waits in C ends when it wakes."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Interrupted))


class _LentScene(SceneGraph):
    """Has whatever SceneGraph has, now or later, without naming any of it."""

    def __init__(self, lease: Lease, scene: SceneGraph) -> None:
        object.__setattr__(self, "_source", (lease, scene))

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__") and name != "__dict__":
            return object.__getattribute__(self, name)
        if name.startswith("_") or name in _WITHHELD:
            raise AttributeError(f"A skill's scene has no {name}, since it is lent for one call only.")
        lease, scene = object.__getattribute__(self, "_source")
        if name == "nodes":
            return _LentNodes(lease, scene.nodes)
        if not callable(getattr(SceneGraph, name, None)):
            return lease.ask(lambda: getattr(scene, name))

        def method(*arguments: Any, **keywords: Any) -> Any:
            # A generator is the script's code, and so must run on the script's thread.
            given = [list(item) if isinstance(item, Iterator) else item for item in arguments]
            named = {key: list(item) if isinstance(item, Iterator) else item for key, item in keywords.items()}
            result = lease.ask(lambda: getattr(scene, name)(*given, **named))
            return lease.held(result) if isinstance(result, AbstractContextManager) else result

        return method


class _LentNodes(Mapping[str, SceneObject]):
    def __init__(self, lease: Lease, nodes: Mapping[str, SceneObject]) -> None:
        self._ask = lease.ask
        self._nodes = nodes

    def __getitem__(self, name: str) -> SceneObject:
        return self._ask(lambda: self._nodes[name])

    def __iter__(self) -> Iterator[str]:
        return self._ask(lambda: iter(self._nodes))

    def __len__(self) -> int:
        return self._ask(lambda: len(self._nodes))
