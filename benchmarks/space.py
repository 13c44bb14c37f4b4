"""Checks and placement: the cost of an edit's report, of a whole check, of a dense mesh and of a pile."""

import itertools
import math
import statistics
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import Row, at_most, interleaved, print_rows
from scenewright import SceneGraph
from scenewright.core.create import add_node
from scenewright.core.node import Node
from scenewright.geometry.mesh import Mesh
from scenewright.graph.problems import problems_caused
from scenewright.service import Service
from scenewright.settings import Settings
from scenewright.spatial.placement import RELATIONS

_EDITS = 100


def warehouse(count: int) -> SceneGraph:
    """Crates and drums on one raised floor, so that none is excused by touching the ground."""
    scene, side = SceneGraph(), math.isqrt(count // 2 - 1) + 1
    scene.add_primitive("floor", dimensions=(8 * side, 0.2, 8 * side), position=(0, 0.1, 0))
    for name, primitive, x in (("crate", "cube", 0), ("drum", "cylinder", 2)):
        scene.add_primitive(name, primitive, (x, 0.7, 0))
        scene.duplicate(name, grid=(side, 1, side), spacing=(4, 0, 2))
    return scene


def reported(scene: SceneGraph, edit: Callable[[], object]) -> Callable[[], None]:
    def job() -> None:
        for _ in range(_EDITS):
            with scene.transaction(dry_run=True) as transaction:
                edit()
                assert not problems_caused(scene.ledger.store, transaction.change)["problems"]

    return job


def edits(scene: SceneGraph) -> dict[str, Callable[[], None]]:
    colors = itertools.cycle(("red", "blue"))
    return {
        "add a box on a box": reported(scene, lambda: scene.add_primitive("box", position=(0, 1.7, 0))),
        "move a box on the floor": reported(scene, lambda: scene.move("crate", 0.1, 0, 0)),
        "recolour": reported(scene, lambda: scene.set_material("crate", next(colors))),
    }


def terrain(triangles: int) -> Mesh:
    side = math.isqrt(triangles // 2) + 2
    x, z = np.meshgrid(*[np.linspace(-5, 5, side)] * 2)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([corner + np.array((0, side, 1)), corner + np.array((1, side, side + 1))])
    return Mesh(np.stack([x, 0.05 * np.sin(x) * np.cos(z), z], axis=-1), faces)


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def place_on_terrain(yaw: float) -> float:
    """Each run is turned differently, so none finds the mesh's triangles already worked out."""
    scene, mesh = SceneGraph(), terrain(100_000)
    with scene.transaction():
        add_node(scene.ledger.store, Node(0, "land", "mesh", rotation=(0, yaw, 0), dimensions=mesh.extent, mesh=mesh))
    return seconds(lambda: scene.add_primitive("cup", "cylinder", size=0.1, on="land"))


def check_pile(count: int) -> float:
    scene = SceneGraph()
    scene.add_primitive("crate")
    scene.duplicate("crate", count=count - 1, offset=(0.1 / count, 0, 0))
    return seconds(scene.check)


def place_many(relation: str, count: int) -> float:
    """Small cubes, all added at one point, placed by one call with its report."""
    scene = SceneGraph()
    length = 120 if relation == "against" else 6
    scene.add_primitive("target", dimensions=(length, 0.5, 0.2 if relation == "against" else 6), position=(0, 0.25, 0))
    if relation == "under":
        scene.move("target", 0, 1, 0)
        scene.update("target", add_tags=["fixed"])
    elif relation == "inside":
        scene.add_primitive("hollow", dimensions=(5.8, 0.5, 5.8), position=(0, 0.35, 0))
        scene.combine("subtract", ["target", "hollow"])
    scene.add_primitive("cube", size=0.1, position=(0, 5, 200))
    scene.duplicate("cube", count=count - 1, offset=(0.2, 0, 0) if relation == "ground" else (0, 0, 0))

    def job() -> None:
        with scene.transaction() as transaction:
            scene.place("cube*", relation, None if relation == "ground" else "target")
            assert not problems_caused(scene.ledger.store, transaction.change)["problems"]

    return seconds(job)


def add_beside_a_union() -> float:
    """A plant is many round parts, and its union a dense mesh."""
    with TemporaryDirectory() as folder, Service(Settings.from_env({"SCENE_FILE": f"{folder}/scene.json"})) as service:
        call = service.dispatcher.call
        call("add_furniture", {"kind": "plant"})
        call("combine_objects", {"operation": "union", "names": ["plant"], "name": "solid"})
        return seconds(lambda: call("add_furniture", {"kind": "plant", "position": [0.3, 0, 0]}))


def run(quick: bool) -> list[Row]:
    count = 10_000 if quick else 100_000
    small, large = warehouse(1_000), warehouse(count)
    rows = [at_most(f"first check_scene, {count:,} objects on one floor", seconds(large.check), "s", 2)]
    rows.append(Row("the same again", interleaved({"check": large.check}, 3)["check"], "s"))
    for (what, in_small), in_large in zip(edits(small).items(), edits(large).values(), strict=True):
        times = interleaved({"small": in_small, "large": in_large})
        rows.append(Row(f"{what}, with its report, among {count:,}", times["large"] / _EDITS * 1e3, "ms"))
        rows.append(at_most("the same, over its time among 1,000", times["large"] / times["small"], "×", 1.5))
    placing = sorted(map(place_on_terrain, (10, 20, 30)))[1]
    rows.append(at_most("place a cup on a mesh of 100,000 triangles", placing, "s", 0.2))
    few, many = check_pile(2_000), check_pile(10_000)  # A few hundred take another path, which would skew the ratio.
    rows.append(Row("check_scene, 10,000 objects in one spot", many, "s"))
    rows.append(at_most("the same, over a fifth as many (quadratic is 25)", many / few, "×", 8))
    for relation in RELATIONS:
        turns = [(place_many(relation, 100), place_many(relation, 1_000)) for _ in range(1 if quick else 5)]
        few, many = map(statistics.median, zip(*turns, strict=True))
        rows.append(at_most(f"place 1,000 objects {relation}", many, "s", 2))
        rows.append(at_most("the same, over a tenth as many", many / few, "×", 12))
    rows.append(at_most("add a plant beside one that was unioned", add_beside_a_union(), "s", 0.5))
    return rows


if __name__ == "__main__":
    print_rows(run(quick=False))
