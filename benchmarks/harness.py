"""What the benchmarks share. Each module offers `run(quick) -> list[Row]`, and `python -m benchmarks` prints all."""

import statistics
import sys
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    value: float
    unit: str
    target: str = ""
    met: bool | None = None


def interleaved(jobs: Mapping[str, Callable[[], object]], runs: int = 5) -> dict[str, float]:
    """Each job's median seconds. The jobs take turns, so that a busy moment on the machine hits them all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times) for name, times in seconds.items()}


def peak_megabytes() -> float:
    """The most memory that this process has held so far."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def at_most(what: str, value: float, unit: str, limit: float) -> Row:
    return Row(what, value, unit, f"at most {limit:g}", value <= limit)


def at_least(what: str, value: float, unit: str, limit: float) -> Row:
    return Row(what, value, unit, f"at least {limit:g}", value >= limit)


def print_rows(rows: list[Row]) -> None:
    for row in rows:
        verdict = "" if row.met is None else "met" if row.met else "MISSED"
        value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
        print(f"| {row.what} | {value} {row.unit} | {row.target} | {verdict} |", flush=True)
