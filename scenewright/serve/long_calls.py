"""Runs a call on a thread, while the event loop sends its progress and listens for its cancellation."""

import contextlib
import time
from collections.abc import Awaitable, Callable

import anyio
import anyio.to_thread

from scenewright.tools.meter import LOOK_SECONDS, Meter, Reading
from scenewright.tools.reply import Reply

SendProgress = Callable[[float, float, str], Awaitable[None]]

_MOST_THREADS = 512


class Workers:
    def __init__(self) -> None:
        # Calls that wait for the scene or for their turn to draw would use up anyio's 40 threads, and block reads.
        self._threads = anyio.CapacityLimiter(_MOST_THREADS)

    async def run(
        self, call: Callable[[], Reply], turn: contextlib.AbstractAsyncContextManager[None], send: SendProgress | None
    ) -> Reply:
        """A cancelled call keeps its turn until it has rolled back, so the client's next one sees none of it."""
        meter = Meter("Waiting for earlier calls")

        def work() -> Reply:
            meter.latest = meter.latest._replace(doing="Working")
            with meter.watching():
                return call()

        async def pass_on(readings: list[Reading]) -> None:
            for percent, doing in readings:
                if send is not None:
                    with contextlib.suppress(Exception):  # A client that has gone must not fail the work.
                        await send(percent, 100, doing)

        async def attend() -> None:
            """The wait for a thread cannot be cancelled, so it is this task that learns of a cancellation."""
            started = time.monotonic()
            try:
                while True:
                    await anyio.sleep(LOOK_SECONDS)
                    await pass_on(meter.due(time.monotonic() - started))
            finally:
                meter.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(attend)
            # Threads start in any order, so calls sent without waiting must queue here, on the event loop.
            async with turn:
                reply = await anyio.to_thread.run_sync(work, limiter=self._threads)
            tasks.cancel_scope.cancel()
        await pass_on(meter.closing(reply.ok))
        return reply
