"""Booleans of crowds, and what a slicer makes of a result."""

import math

import pytest
import trimesh

from scenewright.geometry import booleans

PLATE = 0.11 * 0.005 * 0.11


def plate_and_pins(scene, primitive, length, turn=0):
    scene.add_primitive("plate", position=(0.045, 0, 0.045), dimensions=(0.11, 0.005, 0.11))
    scene.add_primitive("pins", "group")
    scene.add_primitive("pin", primitive, (0, 0, 0), dimensions=(0.006, length, 0.006), parent="pins")
    scene.duplicate("pin", grid=(10, 1, 10), spacing=(0.01, 0, 0.01))
    scene.add_primitive("all", "group")
    for name in ("plate", "pins"):
        scene.update(name, parent="all")
    scene.transform("all", rotate=(turn, 2 * turn, 0))


@pytest.mark.parametrize(("length", "turn"), [(0.02, 0), (0.005, 0), (0.005, 17)])
def test_a_plate_with_a_hundred_holes_is_one_closed_body(scene, length, turn):
    plate_and_pins(scene, "cube", length, turn)
    notes = []
    scene.combine("subtract", ["plate", "pins"], notes=notes)
    mesh = trimesh.Trimesh(*scene.mesh("plate"))
    assert (notes, mesh.is_watertight, mesh.euler_number) == ([], True, 2 - 2 * 100)
    assert mesh.volume == pytest.approx(PLATE - 100 * 0.006**2 * 0.005)


@pytest.mark.parametrize(
    ("operation", "volume"), [("union", PLATE + 100 * 0.006**2 * 0.015), ("intersect", 100 * 0.006**2 * 0.005)]
)
def test_a_crowd_unites_and_intersects(scene, operation, volume):
    plate_and_pins(scene, "cube", 0.02)
    scene.combine(operation, ["plate", "pins"])
    assert scene.measure_solid("plate")["volume"] == pytest.approx(volume)


def test_cutters_that_overlap_each_other_count_once(scene):
    scene.add_primitive("bar", dimensions=(4, 1, 1))
    scene.add_primitive("cut", position=(-1, 0.5, 0), dimensions=(0.2, 0.2, 0.2))
    scene.duplicate("cut", 100, (0.02, 0, 0))
    scene.combine("subtract", ["bar", "cut*"])
    assert scene.measure_solid("bar")["volume"] == pytest.approx(4 - 2.2 * 0.1 * 0.2)


def test_very_many_round_holes_get_fewer_sides_and_keep_their_volume(tools, monkeypatch):
    monkeypatch.setattr(booleans, "TRIANGLE_BUDGET", 13_000)
    plate_and_pins(tools.scene, "cylinder", 0.005)
    assert "32 sides" in tools.envelope("combine_objects", operation="subtract", names=["plate", "pins"])["message"]
    removed = PLATE - tools.scene.measure_solid("plate")["volume"]
    assert removed == pytest.approx(100 * math.pi * 0.003**2 * 0.005, rel=0.0005)


@pytest.mark.parametrize(
    ("position", "said"),
    [
        ((1, 0, 1), "two separate bodies or a bad"),
        ((0, 1, 1), "two separate bodies or a bad"),
        ((1, 0.3, 1), "two separate bodies"),
        ((1, 1, 1), "two separate bodies"),
        ((3, 0, 0), "two separate bodies"),
        ((1, 0, 0), None),
        ((1, 0.5, 0.5), None),
        ((0.5, 0.5, 0.5), None),
    ],
)
def test_a_union_says_what_a_slicer_will_see(tools, position, said):
    tools.call("add_primitive", name="a")
    tools.scene.add_primitive("b", position=position)
    made = tools.envelope("combine_objects", operation="union", names=["a", "b"])
    for reply in (made, tools.envelope("measure_scene", kind="solid", name="a")):
        assert said in reply["message"] if said else "slicer" not in reply["message"]
        assert ("warnings" in reply["data"]) == bool(said)


def test_a_cavity_is_no_second_body_but_two_cuts_that_meet_at_an_edge_leave_a_bad_one(tools):
    tools.call("add_primitive", name="block", size=6)
    tools.call("add_primitive", name="hollow")
    assert "warnings" not in tools.call("combine_objects", operation="subtract", names=["block", "hollow"])
    tools.scene.add_primitive("hollow", position=(1, 0, 1))
    assert "bad" in tools.call("combine_objects", operation="subtract", names=["block", "hollow"])["warnings"][0]
