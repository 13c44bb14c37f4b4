"""How many solvable rooms arrange_room solves, how many rules it meets, and how long it takes."""

import statistics
import sys
import time

from benchmarks.harness import Row, at_least, at_most, print_rows
from benchmarks.layout_check import faults, holds
from benchmarks.layout_rooms import case, parameters
from scenewright import SceneError, SceneGraph
from scenewright.settings import tune_collector

BEDROOM = {
    "bed": 1,
    "nightstand": 2,
    "wardrobe": 2,
    "desk": 1,
    "chair": 1,
    "dresser": 1,
    "armchair": 1,
    "shelf": 2,
    "plant": 1,
}
OFFICE = {"desk": 24, "office_chair": 24, "shelf": 4, "cabinet": 4, "plant": 4}


def attempt(room):
    """The faults of the result, and the rules that it meets. A refusal is a fault, and meets none."""
    scene = room.empty_scene()
    add = [{"kind": thing.kind, "name": thing.name, "parameters": parameters(thing)} for thing in room.things]
    try:
        scene.arrange_room("room", add, rules=room.rules)
    except SceneError as error:
        return [str(error)], []
    things = {}
    for thing in room.things:
        placed = scene.nodes[thing.name]
        things[thing.name] = thing._replace(x=placed.position[0], z=placed.position[2], yaw=placed.rotation[1])
    checked = scene.check()
    found = [*faults(room.shell, list(things.values())), *checked["problems"], *checked["advice"]]
    targets = things | {one.name: one for one in (*room.shell.doors, *room.shell.windows)}
    return found, [
        one for one in room.rules if holds(one, things[one["name"]], targets.get(one.get("target")), room.shell)
    ]


def seeded_rooms(numbers):
    rooms, solved, met, seconds = [case(number) for number in numbers], 0, 0, []
    for room in rooms:
        started = time.process_time()
        found, kept = attempt(room)
        seconds.append(time.process_time() - started)
        solved, met = solved + (not found), met + len(kept)
    return [
        at_least(f"{len(rooms)} seeded rooms: solved, with no problem or advice", 100 * solved / len(rooms), "%", 95),
        at_least("their rules: met", 100 * met / sum(len(room.rules) for room in rooms), "%", 90),
        Row("their floor covered: least", 100 * min(room.covered for room in rooms), "%"),
        Row("their floor covered: most", 100 * max(room.covered for room in rooms), "%"),
        Row("CPU time a room: median", statistics.median(seconds), "s"),
        Row("CPU time a room: longest", max(seconds), "s"),
    ]


def seconds_to_furnish(size, counts, seed):
    scene = SceneGraph()
    openings = [{"kind": "door", "room": "room", "wall": "front"}, {"kind": "window", "room": "room", "wall": "back"}]
    scene.add_building(rooms=[{"name": "room", "size": size}], openings=openings)
    started = time.process_time()
    scene.arrange_room("room", [{"kind": kind, "count": count} for kind, count in counts.items()], seed=seed)
    return time.process_time() - started


def seconds_to_fill_a_hall(machines):
    scene, length = SceneGraph(), 8 * machines**0.5
    scene.add_building(rooms=[{"name": "hall", "size": [length, 0.7 * length]}], height=6)
    scene.add_object("zone", "aisle", {"width": length, "depth": 3, "keep_clear": True})
    sizes = [{"width": 1.5 + 0.4 * number, "depth": 1.2 + 0.2 * number} for number in range(5)]
    started = time.process_time()
    done = scene.arrange_room("hall", [{"kind": "machine", "count": machines // 5, "parameters": one} for one in sizes])
    assert not done.notes, done.notes
    return time.process_time() - started


def run(quick):
    tune_collector()
    seeds = range(1 if quick else 5)
    return [
        *seeded_rooms(range(0, 100, 7) if quick else range(100)),
        at_most("12 pieces, CPU time", max(seconds_to_furnish([5, 4.5], BEDROOM, seed) for seed in seeds), "s", 2),
        at_most(
            "an office of 60, CPU time", max(seconds_to_furnish([16, 11], OFFICE, seed) for seed in seeds), "s", 15
        ),
        *(
            Row(f"{count} machines in rows, CPU time", seconds_to_fill_a_hall(count), "s")
            for count in (30, 300)[: 2 - quick]
        ),
    ]


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
