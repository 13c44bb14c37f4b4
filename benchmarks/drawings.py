"""Floor plans, from the scene to the encoded picture or the written file."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import Row, at_most, interleaved, print_rows
from benchmarks.pictures import yard
from scenewright.drawing import symbols
from scenewright.render.encoding import for_reply
from scenewright.service import Service
from scenewright.settings import Settings

FURNISHINGS = (
    ("sofa", "coffee_table", "armchair", "plant"),
    ("counter", "sink", "stove", "fridge"),
    ("bed", "nightstand", "wardrobe", "chair"),
    ("bathtub", "toilet", "basin", "washing_machine"),
)
CORNERS = ((-1, -0.9), (1.1, -1.2), (1.1, 1.2), (-1.1, 1.3))


def build_flat(service, columns, rows):
    """Rooms of 4.5 × 4 m in a grid, each with four pieces, a door and, on the outside, a window."""

    def call(tool, **arguments):
        envelope = service.dispatcher.call(tool, arguments).envelope
        assert envelope["ok"], envelope["message"]

    cells = [(column, row) for row in range(rows) for column in range(columns)]
    rooms, openings = [], []
    for column, row in cells:
        name, x, z = f"room_{column}_{row}", 4.5 * column, 4 * row
        rooms.append({"name": name, "outline": [[x, z], [x + 4.5, z], [x + 4.5, z + 4], [x, z + 4]]})
        openings.append({"kind": "door", "room": name, "wall": "left"})
        if row in (0, rows - 1):
            openings.append({"kind": "window", "room": name, "wall": "front" if row else "back"})
    call("add_building", name="flat", rooms=rooms, openings=openings)
    for number, (column, row) in enumerate(cells):
        for kind, (x, z) in zip(FURNISHINGS[number % 4], CORNERS, strict=True):
            service.scene.add_object(kind, position=(4.5 * column + 2.25 + x, 0, 4 * row + 2 + z))


def picture(scene):
    return for_reply(scene.render("plan").image)


def afresh(draw):
    symbols.forget()
    draw()


def measure(what, columns, rows, limit, runs):
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.from_env({"SCENE_FILE": str(Path(folder) / "scene.json")})
        with Service(settings) as service:
            build_flat(service, columns, rows)
            draw, export = partial(picture, service.scene), service.scene.export_scene
            jobs = {
                f"{what} as a picture, its symbols not yet known": partial(afresh, draw),
                f"{what} as a picture": draw,
            }
            jobs |= {f"{what} as {kind.upper()}": partial(export, f"plan.{kind}") for kind in ("svg", "pdf", "dxf")}
            jobs[f"{what} as a schedule"] = partial(export, "pieces.csv", schedule=True)
            seconds = interleaved(jobs, runs)
    return [at_most(name, time, "s", limit) if limit else Row(name, time, "s") for name, time in seconds.items()]


def run(quick):
    rows = measure("a furnished flat of 8 rooms", 4, 2, 0.5, 3 if quick else 5)
    if not quick:
        rows += measure("200 furnished rooms", 20, 10, None, 3)
    count = 1_000 if quick else 10_000
    seconds = interleaved({"yard": partial(picture, yard(count))}, 3)
    return [*rows, Row(f"a plan of {count:,} objects as a picture", seconds["yard"], "s")]


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
