"""Building a floor plan, moving one of its walls, and drawing it."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import at_most, print_rows
from benchmarks.scale import timed
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector


def plan(count, seed):
    """Rows of rooms along corridors, each with a door and most with a window. Sizes differ, so few walls are alike."""
    rng, per_row = random.Random(seed), min(count - 1, 19)
    rooms, openings = [], []
    for row in range(count // (per_row + 1)):
        x, z, corridor = 0, 6 * row, f"corridor_{row}"
        for number in range(per_row):
            name, end = f"room_{row}_{number}", round(x + rng.uniform(3, 4.5), 2)
            rooms.append({"name": name, "outline": [[x, z], [end, z], [end, z + 4.5], [x, z + 4.5]]})
            openings.append({"kind": "door", "room": name, "to": corridor})
            openings += [{"kind": "window", "room": name, "wall": "back"}] if row == 0 else []
            x = end
        rooms.append({"name": corridor, "outline": [[0, z + 4.5], [x, z + 4.5], [x, z + 6], [0, z + 6]]})
        openings.append({"kind": "door", "room": corridor, "wall": "left"})
    return {"rooms": rooms, "openings": openings}


def measure(folder, count, runs):
    built, moved, drawn = [], [], []
    for seed in range(runs):
        with Service(Settings.from_env({"SCENE_FILE": str(folder / f"{count}_{seed}.json")})) as service:
            built.append(timed(service, "add_building", **plan(count, count + seed)))
            timed(service, "add_object", kind="wardrobe")
            timed(service, "place_object", name="wardrobe", relation="against", target="room_0_3_wall_left")
            moved += [timed(service, "transform_object", name="room_0_3_wall_left", dx=dx) for dx in (0.1, 0.2, -0.17)]
            drawn += [timed(service, "render_scene", view="plan")] if count < 20 else []
    return [statistics.median(seconds or [0]) for seconds in (built, moved, drawn)]


def run(quick):
    tune_collector()
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), 6, 1)  # The first building waits for imports.
        flat = measure(Path(folder), 8, 1 if quick else 5)
        large = measure(Path(folder), count := 40 if quick else 200, 1)
    return [
        at_most("building a flat of 8 rooms", flat[0], "s", 0.3),
        at_most("moving a wall in it", flat[1], "s", 0.1),
        at_most("drawing its plan", flat[2], "s", 0.5),
        at_most(f"building {count} rooms", large[0], "s", 5),
        at_most("moving a wall among them", large[1], "s", 0.5),
    ]


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
