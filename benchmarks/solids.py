"""Booleans of many solids, each as one combine_objects call with its problem report and its commit."""

import math
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, at_most, print_rows
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector

_PITCH = 0.01


def seconds_to_combine(operation: str, primitive: str, count: int) -> float:
    """A plate on a bench, and rows of 50 pins through it. For `intersect` the pins are one group."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.from_env({"SCENE_FILE": str(Path(folder, "scene.json"))})
        with Service(settings) as service:
            scene, rows = service.scene, math.ceil(count / 50)
            middle = (24.5 * _PITCH, 1.0025, (rows - 1) / 2 * _PITCH)
            scene.add_primitive("bench", position=(0, 0.5, 0), dimensions=(2, 1, 2))
            scene.add_primitive("plate", position=middle, dimensions=(51 * _PITCH, 0.005, (rows + 1) * _PITCH))
            scene.add_primitive("pins", "group")
            scene.add_primitive("pin", primitive, (0, 1.01, 0), dimensions=(0.006, 0.02, 0.006), parent="pins")
            scene.duplicate("pin", grid=(50, 1, rows), spacing=(_PITCH, 0, _PITCH))
            names = ["plate", "pins"] if operation == "intersect" else ["plate", "pin", "pin_*"]
            started = time.perf_counter()
            reply = service.dispatcher.call("combine_objects", {"operation": operation, "names": names})
            assert reply.ok, reply.message
            return time.perf_counter() - started


def run(quick: bool) -> list[Row]:
    count, rows = 1_000 if quick else 3_000, []
    for operation in ("subtract", "union", "intersect"):
        for primitive in ("cylinder", "cube"):
            sizes = (count // 10, count)
            turns = [[seconds_to_combine(operation, primitive, n) for n in sizes] for _ in range(1 if quick else 5)]
            few, many = map(statistics.median, zip(*turns, strict=True))
            rows.append(at_most(f"{operation} a plate and {count:,} {primitive}s", many, "s", 5))
            rows.append(at_most("the same, over a tenth as many", many / few, "×", 12))
    return rows


if __name__ == "__main__":
    tune_collector()
    print_rows(run(quick="--quick" in sys.argv))
