"""Routes across a flat, a hall and a village, and what advice adds to an edit."""

import itertools
import math
import random
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from benchmarks.harness import Row, at_most, interleaved, print_rows
from scenewright import SceneGraph
from scenewright.service import Service
from scenewright.settings import Settings

_EDITS = 50
_PIECES = (
    ("sofa", -1.3, -1.55, 0), ("coffee_table", -1.3, -0.4, 0), ("shelf", -2.35, 1.2, 90), ("table", 1.2, -1.1, 0),
    ("chair", 0.8, -1.7, 0), ("chair", 1.6, -1.7, 0), ("chair", 0.8, -0.5, 180), ("plant", 2.1, 1.6, 0),
    ("bed", 4.74, -0.95, 0), ("nightstand", 3.7, -1.8, 0), ("nightstand", 5.8, -1.8, 0), ("wardrobe", 4.7, 1.7, 180),
    ("desk", 8.4, -1.675, 0), ("office_chair", 8.3, -0.95, 180), ("dresser", 9.7, 0.4, -90),
    ("armchair", 8.5, 1.5, 180),
)  # fmt: skip


def flat(service: Service) -> None:
    """Three furnished rooms in a row."""

    def opening(kind: str, wall: str, offset: float = 0.0) -> dict[str, Any]:
        return {"kind": kind, "wall": wall, "offset": offset}

    rooms = (
        ("living", 5, 0.0, [opening("door", "front"), opening("door", "right", 0.7), opening("window", "back")]),
        (
            "bedroom",
            4,
            4.74,
            [opening("doorway", "left", 0.7), opening("door", "right", 0.7), opening("window", "back")],
        ),
        ("study", 3, 8.48, [opening("doorway", "left", 0.7), opening("window", "back")]),
    )
    for name, width, x, openings in rooms:
        arguments = {"name": name, "width": width, "position": [x, 0, 0], "openings": openings}
        assert service.dispatcher.call("add_room", arguments).ok
    for kind, x, z, turn in _PIECES:
        service.scene.add_object(kind, position=(x, 0, z), rotation=(0, turn, 0))
    service.scene.add_object("cup", position=(1.2, 0.75, -1.1))


def hall(count: int) -> SceneGraph:
    """Rows of racks with cross aisles, and crates turned any way at one end."""
    scene, chance, rows = SceneGraph(), random.Random(1), math.isqrt(count // 2)
    scene.add_primitive(
        "floor", dimensions=(6 * rows + 10, 0.2, 3.5 * rows + 10), position=(3 * rows, -0.1, 1.75 * rows)
    )
    with scene.transaction():
        for number in range(count):
            column, row = divmod(number, rows)
            if column < rows:
                scene.add_object("rack", position=(2 * column + 3 * (column // 4), 0, 3.5 * row))
            else:
                size = (chance.uniform(0.5, 1.3), 1, chance.uniform(0.5, 1.3))
                position = (0.3 * rows + 2.7 * column, 0.5, 3.5 * row + chance.uniform(-0.8, 0.8))
                scene.add_primitive("crate", "cube", position, dimensions=size, rotation=(0, chance.uniform(0, 90), 0))
    scene.add_primitive("start", "cube", (-3, 0.1, -3), dimensions=(0.2, 0.2, 0.2))
    scene.add_primitive("goal", "cube", (6 * rows + 3, 0.1, 3.5 * rows + 3), dimensions=(0.2, 0.2, 0.2))
    return scene


def village(size: float, trees: int) -> SceneGraph:
    scene, reach = SceneGraph(), 0.4 * size
    flats = [{"center": [side * reach, side * reach], "radius": 8} for side in (-1, 1)]
    scene.add_object("terrain", parameters={"width": size, "depth": size, "height": size / 12, "flats": flats})
    for name, side in (("start", -1), ("goal", 1)):
        scene.add_primitive(name, "cube", (side * reach, size, side * reach), dimensions=(0.3, 0.3, 0.3))
        scene.place(name, "ground")
    for kind, count in (("tree", trees), ("rock", trees // 5)):
        scene.add_object(kind, on="terrain")
        scene.duplicate(kind, count=count, on="terrain", seed=1)
    return scene


def level(service: Service, trees: int) -> None:
    """A game level: a road over hills from a gate to the last of eight houses, in a picket fence among trees."""
    scene = service.scene
    plots = [(side * 15, 36 - 11.5 * row) for row, side in enumerate((-1, 1) * 4)]
    flats = [{"center": list(plot), "radius": 6.5} for plot in (*plots, (0, 52))]
    land = {"width": 180, "depth": 180, "height": 22, "hill_size": 80, "seed": 3, "flats": flats}
    scene.add_object("terrain", parameters=land)
    scene.add_object("road", parameters={"width": 4, "path": [[0, 88], [0, 44], [2, 32], [-3, 14], [2, -4], [0, -44]]})
    scene.add_object("gate", position=(0, 0, 52), on="terrain", parameters={"width": 5.6, "height": 4.2})
    around = [[22, 50], [34, 30], [35, -25], [24, -58], [-8, -60], [-28, -35], [-32, 20], [-25, 48]]
    fence = {"style": "pickets", "height": 1.6, "path": [[2.8, 52], *around, [-2.8, 52]]}
    scene.add_object("fence", parameters=fence)
    for number, (x, z) in enumerate(plots):
        y = scene.measure_ray((x, 99, z), (0, -1, 0))["point"][1]
        door = {"kind": "doorway", "wall": "right" if x < 0 else "left", "width": 1.4}
        room = {"name": f"house_{number + 1}", "width": 6, "depth": 6, "position": [x, y + 0.1, z], "openings": [door]}
        assert service.dispatcher.call("add_room", room).ok
    scene.add_object("tree", on="terrain", position=(-45, 0, 30))
    scene.duplicate("tree", count=trees - 1, on="terrain", avoid=["road", "house_*", "gate", "fence"], gap=1.2, seed=1)


def level_costs(scene: SceneGraph) -> list[Row]:
    """Each slope is timed once as a new question, and then as one that was asked before an edit."""
    rows = []
    for slope in (45, 30):
        seconds = []
        for _ in range(2):
            began = time.perf_counter()
            assert scene.measure_route("gate", "house_8", 1, 2, 0.15, slope)["reachable"]
            seconds.append(time.perf_counter() - began)
            scene.delete(scene.add_primitive("crate").name)
        name = f"a route of at most {slope}° through a fenced level of 180 m"
        rows += [Row(name, seconds[0], "s"), Row(f"{name}, again after an edit", seconds[1], "s")]
    return rows


def crossing(scene: SceneGraph, start: str, goal: str, width: float = 0.6) -> float:
    def job() -> None:
        assert scene.measure_route(start, goal, width)["reachable"]

    return interleaved({"route": job}, 3)["route"]


def edit_costs(service: Service) -> list[Row]:
    """Against the same calls with advice left out."""

    def moving(name: str, *places: tuple[float, float, float]) -> Callable[[], None]:
        def job() -> None:
            for place in itertools.islice(itertools.cycle(places), _EDITS):
                reply = service.dispatcher.call("transform_object", {"name": name, "position": list(place)})
                assert reply.ok
                assert not reply.data["problems"]
                assert not reply.data.get("advice")

        return job

    def unadvised(job: Callable[[], None]) -> Callable[[], None]:
        def plain() -> None:
            with patch("scenewright.tools.dispatcher.advice_caused", lambda *_: {}):
                job()

        return plain

    jobs = {
        "a cup": moving("cup", (1.3, 0.75, -1.1), (1.2, 0.75, -1.1)),
        "a plant": moving("plant", (1.2, 0, 1.6), (2.1, 0, 1.6)),
        "a sofa": moving("sofa", (-1.4, 0, -1.55), (-1.3, 0, -1.55)),
        "a wardrobe": moving("wardrobe", (4.9, 0, 1.7), (4.7, 0, 1.7)),
    }
    seconds = interleaved(jobs | {f"{name} plain": unadvised(job) for name, job in jobs.items()})
    return [
        at_most(
            f"moving {name} in a flat, with advice over without", seconds[name] / seconds[f"{name} plain"], "×", 1.5
        )
        for name in jobs
    ]


def run(quick: bool) -> list[Row]:
    with TemporaryDirectory() as folder, Service(Settings.from_env({"SCENE_FILE": f"{folder}/flat.json"})) as service:
        flat(service)
        assert service.scene.check()["advice"] == []
        rows = [
            at_most("a route across a flat", crossing(service.scene, "living_door_1", "desk"), "s", 0.2),
            Row("checking the flat", 1000 * interleaved({"check": service.scene.check})["check"], "ms"),
            *edit_costs(service),
        ]
    with TemporaryDirectory() as folder, Service(Settings.from_env({"SCENE_FILE": f"{folder}/level.json"})) as service:
        level(service, 35 if quick else 350)
        rows += level_costs(service.scene)
    count, size, trees = (200, 60, 40) if quick else (2_000, 200, 500)
    return [
        *rows,
        at_most(f"a forklift's route across a hall of {count:,}", crossing(hall(count), "start", "goal", 1.2), "s", 2),
        Row(
            f"a route over {size} m of terrain with {trees} trees", crossing(village(size, trees), "start", "goal"), "s"
        ),
    ]


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
