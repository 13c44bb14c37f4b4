"""Export and import against trimesh, on the same scenes and files. Both sides go to and from the disk."""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.harness import Row, at_least, at_most, interleaved, print_rows
from scenewright import SceneGraph
from scenewright.settings import tune_collector

KINDS = ("cube", "sphere", "cylinder", "cone")
COLORS = ("red", "green", "blue", "orange", "gray")


def build(count: int) -> SceneGraph:
    """Objects of four shapes and five colours, each with a place, size and turn of its own."""
    rng = random.Random(4)
    scene = SceneGraph()
    with scene.transaction():
        for number in range(count):
            position = (rng.uniform(-99, 99), 1, rng.uniform(-99, 99))
            kind, color, turn = rng.choice(KINDS), rng.choice(COLORS), (0, rng.uniform(0, 180), 0)
            scene.add_primitive(f"item_{number}", kind, position, rng.uniform(0.5, 2), color, rotation=turn)
    return scene


def trimesh_import(path: Path) -> np.ndarray:
    """Our import answers with bounds, so trimesh is asked for them too."""
    return trimesh.load_scene(path).bounds


def compare_import(what: str, path: Path, runs: int) -> list[Row]:
    seconds = interleaved(
        {"ours": lambda: SceneGraph().import_file(path, mode="scene"), "trimesh": lambda: trimesh_import(path)}, runs
    )
    return [
        Row(f"import {what}", seconds["ours"] * 1000, "ms"),
        at_least(f"import {what}, against trimesh", seconds["trimesh"] / seconds["ours"], "× as fast", 1),
    ]


def run(quick: bool) -> list[Row]:
    tune_collector()  # As the server does.
    count, runs = (2_000, 3) if quick else (10_000, 5)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large, path = build(count), build(10 * count), folder / "scene.glb"
        small.export(path)
        theirs = trimesh.load_scene(path)
        seconds = interleaved(
            {
                "ours": lambda: small.export(path),
                "trimesh": lambda: theirs.export(folder / "theirs.glb"),
                "large": lambda: large.export(folder / "large.glb"),
            },
            runs,
        )
        rows = [
            Row(f"export {count:,} objects to GLB", seconds["ours"] * 1000, "ms"),
            at_least("the same, against trimesh", seconds["trimesh"] / seconds["ours"], "× as fast", 5),
            Row(f"export {10 * count:,} objects to GLB", seconds["large"] * 1000, "ms"),
            at_most(
                "its time an object, against the smaller scene's", seconds["large"] / seconds["ours"] / 10, "×", 1.5
            ),
            *compare_import(f"{count:,} objects from GLB", path, runs),
            *compare_import("them as trimesh writes them", folder / "theirs.glb", runs),
            *compare_import(f"{10 * count:,} objects from GLB", folder / "large.glb", 1 if quick else 3),
        ]
        ball = trimesh.creation.icosphere(6 if quick else 7)
        for ending in ("glb", "obj", "stl", "ply"):
            ball.export(path := folder / f"ball.{ending}")
            rows += compare_import(f"{len(ball.faces):,} triangles from {ending.upper()}", path, runs)
        return rows


if __name__ == "__main__":
    print_rows(run(quick="--quick" in sys.argv))
