"""The queue for pictures and exports."""

import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from scenewright import progress
from scenewright.tools.reply import Reply

MOST_AT_ONCE = 2

# Always the same threads, rather than a semaphore: malloc keeps what each thread has freed for that thread.
_threads = ThreadPoolExecutor(MOST_AT_ONCE, thread_name_prefix="scenewright-heavy")


def in_turn(run: Callable[[], Reply]) -> Reply:
    """First come, first served. A call that is cancelled while it waits never runs."""
    job = _threads.submit(contextvars.copy_context().run, run)
    try:
        while not wait([job], progress.POLL_SECONDS).done and not job.running():
            progress.report(0, "Waiting for other pictures and exports")
    except BaseException:
        if job.cancel():
            raise
    return job.result()
