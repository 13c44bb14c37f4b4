"""A village on a terrain of 256 × 256 cells, and a long pipe."""

import math
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Row, at_most, print_rows
from benchmarks.scale import timed
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector

PADS = [(x, z) for x in (-60, -20, 20, 60) for z in (-22, 22)]


def opened(path):
    return Service(Settings.from_env({"SCENE_FILE": str(path)}))


def village(folder, trees):
    land = {"width": 256, "depth": 256, "height": 20, "flats": [{"center": pad, "radius": 8} for pad in PADS]}
    with opened(folder / "village.json") as service:
        made = timed(service, "add_object", kind="terrain", parameters=land | {"cells": 256})
        timed(service, "add_object", kind="road", parameters={"path": [[-128, -9], [-80, 0], [80, 0], [128, 30]]})
        for number, (x, z) in enumerate(PADS):
            room = f"hall_{number}"
            plan = {
                "rooms": [{"name": room, "size": [8, 6]}],
                "openings": [{"kind": "door", "room": room, "wall": "front"}],
            }
            timed(service, "add_building", name=f"house_{number}", roof="gable", position=[x, 0, z], **plan)
            timed(service, "place_object", name=f"house_{number}", relation="on", target="terrain")
        timed(service, "add_object", kind="tree", position=[0, 0, 50], on="terrain")
        scattered = timed(service, "duplicate_object", name="tree", count=trees, on="terrain", avoid=["road"], gap=0.5)
        checked = timed(service, "check_scene")
        raised = timed(service, "update_object", name="terrain", parameters={"height": 35})
        left = service.scene.check()["total"]
    return [
        at_most("a terrain of 256 × 256 cells", made, "s", 0.5),
        at_most(f"{trees:,} trees scattered on it", scattered, "s", 2),
        at_most("a check of that village", checked, "s", 0.5),
        Row("higher hills, with all that follows", raised, "s"),
        at_most("problems after that", left, "", 0),
    ]


def pipe(folder):
    """Every point is a right-angled bend."""
    path = [[math.ceil(number / 2), 1, number // 2 % 2] for number in range(1000)]
    with opened(folder / "pipe.json") as service:
        seconds = timed(service, "add_object", kind="pipe", parameters={"path": path})
    return [at_most("a pipe of 1,000 points", seconds, "s", 0.3)]


def run(quick):
    tune_collector()
    with tempfile.TemporaryDirectory() as name:
        return village(Path(name), 100 if quick else 1000) + pipe(Path(name))


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
