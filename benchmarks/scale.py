"""Large scenes, through the same call path as a client's. Each size runs in a fresh process, for its peak memory."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, at_most, peak_megabytes, print_rows
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector

FILTER = {"color": "red", "property": [{"key": "load", "op": "gt", "value": 50}]}


def timed(service, tool, **arguments):
    started = time.perf_counter()
    reply = service.dispatcher.call(tool, arguments)
    assert reply.ok and reply.text, reply.message
    return time.perf_counter() - started


def make(service, count):
    timed(service, "add_primitive", name="box", y=0.5, color="red", properties={"load": 1})
    seconds = timed(service, "duplicate_object", name="box", grid=[100, 1, count // 100], spacing=[2, 0, 2])
    return {"make": seconds, "peak memory while making": peak_megabytes()}


def reopen(service, count):
    figures = {"reopen": timed(service, "query_scene", pattern="box")}
    timed(service, "update_object", name="box_*7", properties={"load": 90})
    figures["filtered query"] = statistics.median(timed(service, "query_scene", where=FILTER) for _ in range(7))
    return figures | {"peak memory after reopening": peak_megabytes()}


def measure(count):
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for stage in ("make", "reopen"):
            command = [sys.executable, "-m", "benchmarks.scale", stage, str(count), folder]
            figures |= json.loads(subprocess.check_output(command))
    return figures


def run(quick):
    sizes = (1000, 10_000) if quick else (1000, 10_000, 100_000)
    rounds = [{count: measure(count) for count in sizes} for _ in range(1 if quick else 3)]
    medians = {
        count: {key: statistics.median(r[count][key] for r in rounds) for key in rounds[0][count]} for count in sizes
    }
    if not quick:
        medians[1_000_000] = measure(1_000_000)
    targets = {
        100_000: {"make": 3, "reopen": 2, "filtered query": 0.05, "peak memory while making": 400},
        1_000_000: {"peak memory while making": 1500},
    }
    rows = []
    for key in medians[1000]:
        unit = "MB" if "memory" in key else "s"
        for count, figures in medians.items():
            what = f"{key}, {count:,} objects"
            target = targets.get(count, {}).get(key)
            rows.append(at_most(what, figures[key], unit, target) if target else Row(what, figures[key], unit))
        if not quick:
            rows.append(
                at_most(f"{key}, 1,000,000 over 100,000", medians[1_000_000][key] / medians[100_000][key], "×", 12)
            )
    return rows


if __name__ == "__main__":
    if len(sys.argv) == 4:
        tune_collector()
        with Service(Settings.from_env({"SCENE_FILE": str(Path(sys.argv[3], "scene.json"))})) as opened:
            print(json.dumps({"make": make, "reopen": reopen}[sys.argv[1]](opened, int(sys.argv[2]))))
    else:
        print_rows(run("--quick" in sys.argv))
