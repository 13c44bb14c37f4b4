"""The add-on in real Blender: the first load, the delay of an edit, and its longest hold on the interface.

It runs only with --blender.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, at_most, print_rows
from scenewright.serve.client import launch
from tests.blender.rig import Blender

EDITS = 6
TIMED_TURNS = """
    import time
    turns, untimed = [], session.tick
    def timed():
        started = time.thread_time()
        pause = untimed()
        turns.append(time.thread_time() - started)
        return pause
    session.tick = timed
"""


def measure(count, folder):
    with launch(folder / "scene.json") as client, Blender(folder / "blender") as blender:
        client.call("add_primitive", name="crate")
        client.call("duplicate_object", name="crate", grid=[count // 100, 1, 100], spacing=[2, 0, 2])
        blender(TIMED_TURNS)
        started = time.perf_counter()
        blender.follow(client.call("open_viewer")["url"])
        load, delays = time.perf_counter() - started, {"an add": [], "a deletion": []}
        cpu = blender("time.process_time()"), blender("sum(turns)")
        for _ in range(EDITS // 2):
            for what, tool, test in (("an add", "add_primitive", "in"), ("a deletion", "delete_object", "not in")):
                started = time.perf_counter()
                client.call(tool, name="new")
                blender.until(f"'new' {test} objects")
                delays[what].append(time.perf_counter() - started)
        return [
            Row(f"first load, {count:,} objects", load, "s"),
            *(at_most(f"{what} among them", statistics.median(times), "s", 1) for what, times in delays.items()),
            Row("CPU an edit, in Blender as a whole", (blender("time.process_time()") - cpu[0]) / EDITS * 1000, "ms"),
            Row("CPU an edit, in the add-on's turns", (blender("sum(turns)") - cpu[1]) / EDITS * 1000, "ms"),
            Row("longest turn on Blender's thread, CPU", blender("max(turns)") * 1000, "ms"),
        ]


def run(quick):
    rows = []
    for count in (1000,) if quick else (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            rows += measure(count, Path(folder))
    return rows


if __name__ == "__main__" and "--blender" in sys.argv:
    print_rows(run("--quick" in sys.argv))
