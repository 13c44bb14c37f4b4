"""Pictures at 800 × 600, from the scene to the encoded image."""

import sys
import tempfile
import tracemalloc
from pathlib import Path

from benchmarks.harness import Row, at_most, interleaved, print_rows
from scenewright import SceneGraph
from scenewright.core.node import Node
from scenewright.geometry.primitives import primitive_mesh
from scenewright.render.encoding import for_reply
from scenewright.serve.client import launch

FURNITURE = {
    "bed": (-1.3, 0, -1.04),
    "nightstand": (-0.2, 0, -1.88),
    "lamp": (-0.2, 0.55, -1.88),
    "desk": (1, 0, -1.75),
    "cup": (1.3, 0.75, -1.7),
    "chair": (1, 0, -1),
    "shelf": (2.07, 0, -1.94),
    "plant": (-2.15, 0, 1.75),
    "sofa": (-0.3, 0, 1.2),
}
FINISHES = {"room_floor": "planks", "room_wall_back": "brick", "sofa": "fabric", "desk": "oak", "shelf": "walnut"}
LIGHTS = {"point": (0, 2.1, 0), "spot": (1, 2.4, -1.2), "area": (-1.3, 2.4, 0.5)}
"""With the lamp's, four."""


def furnished_room(more_calls=()):
    """From the bundled skills, with a door and two glazed windows."""
    walls = {"front": "door", "back": "window", "left": "window"}
    openings = [{"kind": kind, "wall": wall, "offset": 1} for wall, kind in walls.items()]
    calls = [("add_room", {"name": "room", "width": 5, "depth": 4.2, "openings": openings})]
    calls += [("add_furniture", {"kind": kind, "position": list(position)}) for kind, position in FURNITURE.items()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.json"
        with launch(path) as client:
            for tool, arguments in [*calls, *more_calls]:
                client.call(tool, **arguments)
        scene = SceneGraph()
        scene.import_file(path, mode="scene")
    return scene


def finished_room():
    calls = [("set_material", {"name": name, "finish": finish}) for name, finish in FINISHES.items()]
    calls += [
        ("add_object", {"kind": "light", "position": at, "parameters": {"type": kind}}) for kind, at in LIGHTS.items()
    ]
    return furnished_room(calls)


def yard(count):
    """Four kinds of shape in turn."""
    scene = SceneGraph()
    kinds = {"cube": "peru", "cylinder": "steelblue", "sphere": "tomato", "cone": "gold"}
    for index, (kind, color) in enumerate(kinds.items()):
        scene.add_primitive(kind, kind, (index % 2 * 1.5, 0.5, index // 2 * 1.5), color=color)
    across = 50 if count <= 10_000 else 125
    scene.duplicate("*", grid=(across, 1, count // 4 // across), spacing=(3, 0, 3))
    return scene


def dense_mesh():
    scene, mesh = SceneGraph(), primitive_mesh("torus", (1, 0.25, 1), 1000)
    with scene.transaction():
        scene.ledger.store.put([Node(1, "scan", "mesh", position=(0, 0.5, 0), dimensions=(4, 1, 4), mesh=mesh)])
    return scene


def peak_megabytes(job):
    """Of numpy's arrays, which are nearly all of it."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def run(quick):
    def job(scene, **options):
        return lambda: for_reply(scene.render(**options).image)

    room, finished = furnished_room(), finished_room()
    jobs = {
        "a furnished room": (job(room), 0.4),
        "the room from inside": (job(room, eye=(2.2, 1.6, 1.8), look_at=(-1, 0.6, -1)), None),
        "the room with finishes and 4 lights, by day": (job(finished, room="room", lighting="day"), 0.6),
        "that room at night": (job(finished, room="room", lighting="night"), 0.6),
        "the room as a sheet, with labels": (job(room, view="sheet", labels=True), None),
        "10,000 objects": (job(yard(10_000)), 1),
    }
    if not quick:
        jobs["100,000 objects"] = (job(yard(100_000)), 2)
        jobs["a mesh of 1,000,000 triangles"] = (job(dense_mesh()), None)
    seconds = interleaved({what: draw for what, (draw, _) in jobs.items()}, 3 if quick else 5)
    rows = [
        at_most(f"a picture of {what}", seconds[what], "s", limit)
        if limit
        else Row(f"a picture of {what}", seconds[what], "s")
        for what, (_, limit) in jobs.items()
    ]
    rows.append(Row("memory for the room's picture", peak_megabytes(job(room)), "MB"))
    if not quick:
        rows.append(Row("the same at 2048 × 2048", peak_megabytes(job(room, width=2048, height=2048)), "MB"))
    return rows


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
