"""A furnished building written as IFC, and read again."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.drawings import build_flat
from benchmarks.harness import Row, interleaved, print_rows
from scenewright.service import Service
from scenewright.settings import Settings


def measure(columns, rows, runs):
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.from_env({"SCENE_FILE": str(Path(folder) / "scene.json")})
        with Service(settings) as service:
            build_flat(service, columns, rows)
            scene, what = service.scene, f"{columns * rows} furnished rooms"

            def read():
                scene.import_file("flat.ifc", position=(500, 0, 0))
                scene.undo()

            scene.export_scene("flat.ifc")
            jobs = {f"{what} written as IFC": partial(scene.export_scene, "out.ifc"), f"{what} read from IFC": read}
            return [Row(name, seconds, "s") for name, seconds in interleaved(jobs, runs).items()]


def run(quick):
    return measure(4, 2, 1) if quick else [*measure(4, 2, 3), *measure(20, 10, 1)]


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
