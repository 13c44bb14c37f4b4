"""Scenewright beside trimesh and, with --blender, Blender. Each run is a fresh process, and they take turns."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.harness import Row, at_least, print_rows

WORK = Path(__file__).with_name("peer_work.py")
BLENDER_MOST = 10_000


def one_run(program, count):
    with tempfile.TemporaryDirectory() as folder:
        start = (
            ["uv", "run", "-q", "--script", WORK]
            if program == "Blender"
            else [sys.executable, "-m", "benchmarks.peer_work"]
        )
        process = psutil.Popen([*start, program, str(count), folder], stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:  # Sampled from outside, so that it means the same for every program.
            try:
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.05)
        return json.loads(Path(folder, "seconds.json").read_bytes()) | {"peak memory": peak / 1e6}


def run(quick):
    rows = []
    for count in (1000,) if quick else (1000, 10_000, 100_000):
        programs = [
            "Scenewright",
            "trimesh",
            *(["Blender"] if "--blender" in sys.argv and count <= BLENDER_MOST else []),
        ]
        rounds = [{program: one_run(program, count) for program in programs} for _ in range(1 if quick else 3)]
        for what in rounds[0]["Scenewright"]:
            for program in (program for program in programs if what in rounds[0][program]):
                median = statistics.median(figures[program][what] for figures in rounds)
                rows.append(Row(f"{what}, {count:,} cubes, {program}", median, "MB" if "memory" in what else "s"))
        if count >= 10_000:
            ratios = (figures["trimesh"]["GLB import"] / figures["Scenewright"]["GLB import"] for figures in rounds)
            rows.append(at_least(f"GLB import, {count:,}, against trimesh", statistics.median(ratios), "× as fast", 1))
    return rows


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
