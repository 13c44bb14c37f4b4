import random

import numpy as np
import pytest
from pytest import approx

from scenewright import SceneError
from scenewright.core import limits


@pytest.fixture
def table(scene):
    scene.add_primitive("table", position=(0, 0.95, 0), dimensions=(2, 0.1, 1), color="brown")
    for x in (-0.9, 0.9):
        scene.add_primitive("leg", position=(x, 0.45, 0), dimensions=(0.1, 0.9, 0.1), parent="table", part=True)
    scene.add_primitive("cup", "cylinder", (0.5, 1.05, 0), 0.1, "white", parent="table")
    return scene


def world(scene, name):
    store = scene.ledger.store
    return store.world.shape_matrix(store.require(name).id)


def test_parts_count_in_their_object_and_stay_out_of_listings(table):
    assert np.allclose(table.get("table").bounds, [(-1, 0, -0.5), (1, 1, 0.5)])
    assert table.get("table").color == "#a52a2a"
    assert [found.name for found in table.query()] == ["table", "cup"]
    assert len(table.query(parts=True)) == 4
    table.set_material("table", "red")
    assert (table.get("leg").color, table.get("cup").color) == ("#ff0000", "#ffffff")


def test_children_follow_a_turn(table):
    table.transform("table", rotate=(0, 90, 0))
    cup = table.get("cup")
    assert (cup.position, cup.rotation) == (approx((0, 1.05, -0.5)), (0, 90, 0))
    assert np.allclose(cup.bounds, [(-0.05, 1, -0.55), (0.05, 1.1, -0.45)])
    assert table.get("table").dimensions == approx((2, 1, 1))


def test_dimensions_reach_parts_and_scale_reaches_children(table):
    table.add_primitive("brace", position=(0, 0.5, 0), size=0.2, rotation=(0, 30, 20), parent="table", part=True)
    table.transform("table", rotation=(0, 40, 0))
    assert table.transform("table", dimensions=(1, 2, 3)).dimensions == approx((1, 2, 3))
    assert table.get("cup").dimensions == approx((0.1, 0.1, 0.1))
    table.transform("table", scale=2)
    assert table.get("cup").dimensions == approx((0.2, 0.2, 0.2))
    assert table.transform("cup", dimensions=(1, 1, 1)).dimensions == approx((1, 1, 1))


def test_a_group_covers_all_below_it(table):
    assert table.add_primitive("room", "group").bounds is None
    table.update("table", parent="room")
    table.move("cup", dy=1)
    assert table.get("room").bounds[1][1] == approx(2.1)


def test_a_match_below_another_is_moved_copied_and_deleted_once(table):
    table.move("*", dx=1)
    assert table.get("cup").position[0] == approx(1.5)
    assert table.duplicate("*", offset=(0, 0, 5)).names == ("table_2",)
    assert table.get("cup_2").parent == "table_2"
    table.delete("*")
    assert not table.nodes


def test_reparenting_keeps_the_world_pose(scene):
    rng = random.Random(3)
    names = [f"n{i}" for i in range(8)]
    for name in names:
        scene.add_primitive(name, position=[rng.uniform(-5, 5) for _ in "xyz"])
        size = rng.uniform(0.5, 2)
        scene.transform(
            name, rotation=[rng.uniform(-180, 180) for _ in "xyz"], scale=(rng.choice([-size, size]), size, size)
        )
    before = [world(scene, name) for name in names]
    for _ in range(100):
        try:
            scene.update(rng.choice(names), parent=rng.choice([*names, ""]))
        except SceneError as error:
            assert error.code == "cycle"
    assert any(scene.get(name).parent for name in names)
    assert np.allclose([world(scene, name) for name in names], before, atol=1e-7)


def test_world_values_are_read_back_under_a_turned_and_scaled_parent(scene):
    scene.add_primitive("parent", position=(1, 2, 3), rotation=(20, 30, 40))
    scene.transform("parent", scale=3)
    scene.add_primitive("child", position=(4, 5, 6), size=2, parent="parent")
    child = scene.transform("child", dx=1, rotation=(0, 120, 0))
    assert (child.position, child.dimensions) == (approx((5, 5, 6)), approx((2, 2, 2)))
    assert child.rotation == approx((0, 120, 0), abs=1e-6)


def test_shear_is_refused_with_the_reason(scene):
    scene.add_primitive("wide")
    scene.transform("wide", scale=(3, 1, 1))
    scene.add_primitive("turned", rotation=(0, 30, 0))
    with pytest.raises(SceneError, match="shear"):
        scene.update("turned", parent="wide")
    scene.transform("turned", rotation=(0, 90, 0))
    assert scene.update("turned", parent="wide").dimensions == approx((1, 1, 1))


@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: scene.move("cup", dx=1),
        lambda scene: scene.move("table", dx=1),
        lambda scene: scene.set_material("*", "red"),
        lambda scene: scene.update("cup", new_name="mug"),
        lambda scene: scene.delete("table"),
        lambda scene: scene.add_primitive("handle", parent="cup", part=True),
    ],
)
def test_a_locked_object_refuses_edits(table, edit):
    table.update("cup", locked=True)
    with pytest.raises(SceneError, match="'cup' is locked"):
        edit(table)
    table.update("cup", locked=False)
    edit(table)


def test_depth_has_a_limit(scene):
    scene.add_primitive("level_0")
    for level in range(1, limits.MAX_DEPTH):
        scene.add_primitive(f"level_{level}", parent=f"level_{level - 1}")
    scene.move("level_0", dx=1)
    assert scene.get(f"level_{limits.MAX_DEPTH - 1}").position == (1, 0, 0)
    with pytest.raises(SceneError, match="deep"):
        scene.add_primitive("one_more", parent=f"level_{limits.MAX_DEPTH - 1}")
    scene.add_primitive("top")
    with pytest.raises(SceneError, match="deep"):
        scene.update("level_0", parent="top")


def test_rows_grids_and_rings(scene):
    def positions(copies):
        return np.array([scene.get(name).position for name in copies.names])

    scene.add_primitive("rack_1", position=(2, 0, 0))
    row = scene.duplicate("rack_1", 2, (0, 0, 3))
    assert row.names == ("rack_2", "rack_3")
    assert np.allclose(positions(row), [(2, 0, 3), (2, 0, 6)])
    grid = scene.duplicate("rack_1", grid=(2, 1, 2), spacing=(1, 0, 5))
    assert np.allclose(positions(grid), [(3, 0, 0), (2, 0, 5), (3, 0, 5)])
    ring = scene.duplicate("rack_1", 3, center=(0, 0, 0))
    assert np.allclose(positions(ring), [(0, 0, -2), (-2, 0, 0), (0, 0, 2)])
    assert scene.get(ring.names[0]).rotation == (0, 90, 0)
    scene.add_primitive("bin_007")
    assert scene.duplicate("bin_007").names == ("bin_008",)


@pytest.mark.parametrize("axis", "xyz")
def test_a_mirror_image_is_exact_and_shares_meshes(scene, axis):
    scene.add_primitive("ramp", "wedge", (3, 1, 2), dimensions=(1, 2, 3), rotation=(10, 20, 30))
    scene.add_primitive(
        "hook", "prism", (4, 2, 1), outline=[(0, 0), (2, 0), (0, 1)], rotation=(0, 50, 0), parent="ramp"
    )
    scene.add_primitive("tip", "wedge", (5, 2, 0), rotation=(40, 0, 0), parent="hook")
    scene.duplicate("ramp", mirror=axis, center=(1, 1, 1))
    store = scene.ledger.store

    def corners(name):
        return store.require(name).shape().transformed(world(scene, name)).vertices

    for name in ("ramp", "hook", "tip"):
        expected = corners(name).copy()
        expected[:, "xyz".index(axis)] = 2 - expected[:, "xyz".index(axis)]
        distances = np.linalg.norm(expected[:, None] - corners(f"{name}_2"), axis=2)
        assert distances.min(axis=1).max() < 1e-7
    assert store.require("hook_2").mesh is store.require("hook").mesh


def test_too_many_copies_are_refused_before_any_is_made(scene):
    scene.add_primitive("a")
    with pytest.raises(SceneError, match="the most is 2,000,000"):
        scene.duplicate("a", grid=(100_000, 100_000, 100_000))
