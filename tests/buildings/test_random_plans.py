import random

import pytest
import shapely
from shapely.ops import split

from scenewright import SceneError, SceneGraph
from tests.buildings.plans import assert_sound, footprint


def random_rooms(rng):
    """A rectangle cut by straight and slanted lines, with a room taken out or two made one."""
    cells = [shapely.box(0, 0, rng.randint(9, 12), rng.randint(7, 10))]
    for _ in range(rng.randint(2, 4)):
        cell = max(cells, key=lambda one: one.area)
        x0, z0, x1, z1 = cell.bounds
        share, lean = rng.uniform(0.4, 0.6), rng.choice([0, 0, 0.6, -0.4])
        x, z = round(x0 + share * (x1 - x0), 1), round(z0 + share * (z1 - z0), 1)
        line = (
            [(x - lean, z0 - 1), (x + lean, z1 + 1)] if x1 - x0 > z1 - z0 else [(x0 - 1, z - lean), (x1 + 1, z + lean)]
        )
        cells = [one for one in cells if one is not cell] + list(split(cell, shapely.LineString(line)).geoms)
    rng.shuffle(cells)
    if len(cells) > 3 and (joined := cells[0].union(cells.pop(1), grid_size=1e-6)).geom_type == "Polygon":
        cells[0] = joined if joined.buffer(-0.3).geom_type == "Polygon" else cells[0]
    typed = [[[round(x, 3), round(z, 3)] for x, z in cell.exterior.coords] for cell in cells]
    return [{"name": f"r{number}", "outline": outline} for number, outline in enumerate(typed)]


def edit(rng, scene, number):
    room, wall = (rng.choice(scene.query(where={"tag": tag})) for tag in ("room", "wall"))
    side, step = rng.choice(["left", "right", "front", "back"]), rng.choice([0.05, -0.13, 0.4, -0.7, 5])
    choice = rng.randrange(7)
    if choice < 3:
        scene.move(wall.name, **{"dx" if 45 < abs(wall.rotation[1]) < 135 else "dz": step})
    elif choice == 3:
        scene.update(room.name, parameters={"width": room["parameters"]["size"][0] + step})
    elif choice == 4:
        scene.add_object("room", f"new{number}", {"size": [2, 2.5], "beside": room.name, "side": side}, parent="b")
    elif choice == 5:
        scene.add_object(rng.choice(["door", "window"]), None, {"room": room.name, "wall": side}, parent="b")
    elif len(scene.get("b")["rooms"]) > 2:
        scene.delete(room.name)


def walls_of(scene):
    walls = scene.query(where={"tag": "wall"})
    return sorted((sorted(wall["rooms"]), round(footprint(scene, wall).area, 3)) for wall in walls)


@pytest.mark.parametrize("seed", range(4))
def test_an_edited_plan_is_sound_and_equals_one_built_afresh(seed):
    rng, scene = random.Random(seed), SceneGraph()
    scene.add_building("b", random_rooms(rng))
    assert_sound(scene, "b")
    start = scene.revision
    for number in range(7):
        try:
            edit(rng, scene, number)
        except SceneError as error:
            assert error.code == "invalid_argument", error
    assert scene.revision > start
    assert_sound(scene, "b")
    assert scene.check()["problems"] == []

    fresh = SceneGraph()
    rooms = [{"name": one.name, "outline": one["parameters"]["outline"]} for one in scene.query(where={"tag": "room"})]
    for built, edited in zip(fresh.add_building("b", rooms)["rooms"], scene.get("b")["rooms"], strict=True):
        assert built == pytest.approx(edited, abs=1e-3)
    for (rooms, area), expected in zip(walls_of(fresh), walls_of(scene), strict=True):
        assert (rooms, pytest.approx(area, abs=2e-3)) == expected
