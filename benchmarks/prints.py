"""The print check and 3MF on 100,000 triangles, and solid text."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from manifold3d import Manifold, OpType

from benchmarks.harness import Row, at_most, print_rows
from scenewright import SceneGraph
from scenewright.formats.stl.layout import HEADER, RECORD
from scenewright.geometry.solids import bare_mesh
from scenewright.settings import tune_collector


def shapes() -> dict[str, Manifold]:
    """In millimetres, each of about 100,000 triangles."""
    hole = Manifold.cylinder(9, 1.5, 1.5, 64)
    holes = [hole.translate((5 + 5 * x, 5 + 5 * y, -1)) for x in range(20) for y in range(20)]
    return {
        "a ball": Manifold.sphere(30, 448),
        "a hollow ball": Manifold.sphere(30, 320) - Manifold.sphere(28, 320),
        "a plate with 400 holes": Manifold.batch_boolean([Manifold.cube((105, 105, 4)), *holes], OpType.Subtract),
        "a finely divided block": Manifold.cube((40, 30, 20)).refine(92),
    }


def stl_of(solid: Manifold) -> bytes:
    mesh = bare_mesh(solid)
    records = np.zeros(len(mesh.faces), RECORD)
    records["corners"] = mesh.vertices[mesh.faces]
    return HEADER.pack(b"", len(records)) + records.tobytes()


def seconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def run(quick: bool) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for what, solid in list(shapes().items())[: 2 if quick else None]:
            scene = SceneGraph(workspace=Path(folder))
            Path(folder, "part.stl").write_bytes(stl_of(solid))
            scene.import_file("part.stl")
            taken = seconds(partial(scene.measure_print, "part"))
            rows.append(at_most(f"print check of {what}, {solid.num_tri():,} triangles", taken, "s", 2))
        rows.append(at_most("export the last as 3MF", seconds(lambda: scene.export_scene("part.3mf")), "s", 2))
        rows.append(at_most("import that", seconds(lambda: scene.import_file("part.3mf")), "s", 2))
        words = {"text": "\n".join(["The quick brown fox, 0123456789"] * 4)}
        rows.append(at_most("text of 124 letters", seconds(lambda: scene.add_object("text", None, words)), "s", 1))
    return rows


if __name__ == "__main__":
    tune_collector()
    print_rows(run(quick="--quick" in sys.argv))
