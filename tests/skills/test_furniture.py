import math
import random
import re
from itertools import pairwise

import PIL.Image
import pytest
import trimesh

from scenewright.components import Light
from scenewright.geometry.units import SIDES
from scenewright.skills.manifest import BUNDLED

MANUAL = (BUNDLED / "furniture" / "SKILL.md").read_text(encoding="utf-8")
SIZES = {
    kind: [float(length) for length in size.split("×")]
    for kind, size in re.findall(r"^\| (\w+) \| ([0-9. ×]+) \|", MANUAL, re.MULTILINE)
}
FIRST_KINDS = list(SIZES)[:14]
WITH_A_TAP = ("sink", "basin", "bathtub")


def assert_fills(piece, size, position):
    (width, height, depth), (x, y, z) = size, position
    assert piece["position"] == position
    assert piece["bounds"]["min"] == pytest.approx([x - width / 2, y, z - depth / 2], abs=1e-5)
    assert piece["bounds"]["max"] == pytest.approx([x + width / 2, y + height, z + depth / 2], abs=1e-5)


def test_the_manual_lists_every_kind(tools):
    assert tools.service.registry.tool("add_furniture").input_schema["properties"]["kind"]["enum"] == FIRST_KINDS
    kinds = (tools.scene.describe_kind(kind["name"]) for kind in tools.scene.list_kinds())
    sizes = {
        kind["name"]: [kind["parameters"][side]["default"] for side in SIDES]
        for kind in kinds
        if kind["origin"] == "furniture"
    }
    assert sizes == SIZES


@pytest.mark.parametrize("kind", FIRST_KINDS)
def test_a_piece_is_one_object_of_its_usual_size_that_stands_on_any_floor(tools, kind):
    tools.call("add_room", width=8, depth=8, position=[0, 3, 0])
    for position in ([20, 0, 0], [1, 3, -1]):
        piece = tools.call("add_furniture", kind=kind, position=position, color="red")
        assert (piece["primitive"], piece["color"], piece["tags"]) == ("model", "#ff0000", [kind])
        assert_fills(piece, SIZES[kind], position)
    assert [node.name for node in tools.scene.query(f"{kind}*")] == [kind, f"{kind}_2"]
    assert tools.call("check_scene")["problems"] == []


@pytest.mark.parametrize("kind", SIZES)
def test_a_piece_fills_any_dimensions_exactly(tools, kind):
    rng = random.Random(kind)
    for spread in (0.5, 1, 3):
        size = [round(length * 2 ** rng.uniform(-spread, spread), 3) for length in SIZES[kind]]
        parameters = dict(zip(SIDES, size, strict=True)) | ({"tap": False} if kind in WITH_A_TAP else {})
        piece = tools.call("add_object", kind=kind, parameters=parameters, position=[0, 0, 0], dry_run=True)
        assert_fills(piece, size, [0, 0, 0])
        assert piece["problems"] == []


@pytest.mark.parametrize(
    ("kind", "placing", "height"),
    [
        ("table", {}, 0.75),
        ("desk", {}, 0.75),
        ("chair", {}, 0.45),
        ("sofa", {}, 0.45),
        ("bed", {}, 0.55),
        ("nightstand", {}, 0.55),
        ("pallet", {}, 0.144),
        ("shelf", {"level": 1}, 0.082),
        ("shelf", {"level": 3}, 0.769),
        ("rack", {"level": 2}, 0.913),
        ("cup", {"relation": "inside"}, 0.007),
        ("armchair", {}, 0.45),
        ("office_chair", {}, 0.469),
        ("stool", {}, 0.45),
        ("coffee_table", {}, 0.42),
        ("dresser", {}, 0.8),
        ("cabinet", {}, 0.8),
        ("counter", {}, 0.9),
        ("dishwasher", {}, 0.9),
        ("stove", {}, 0.9),
        ("sink", {"relation": "inside"}, 0.712),
        ("basin", {"relation": "inside"}, 0.742),
        ("bathtub", {"relation": "inside"}, 0.141),
        ("shower", {"relation": "inside"}, 0.032),
        ("washing_machine", {}, 0.85),
        ("workbench", {}, 0.9),
    ],
)
def test_things_rest_on_its_real_surfaces(tools, kind, placing, height):
    tools.call("add_object", kind=kind)
    tools.call("add_primitive", name="die", size=0.04, x=9)
    die = tools.call("place_object", name="die", target=kind, **{"relation": "on"} | placing)
    assert (die["bounds"]["min"][1], die["problems"]) == (pytest.approx(height, abs=0.0015), [])


def test_other_dimensions_rebuild_it(tools):
    tools.call("add_furniture", kind="stairs", dimensions=[2, 0.9, 1.5])
    tops = [step.bounds[1][1:] for step in tools.scene.query("stairs_step_*", parts=True)]
    assert tops == [pytest.approx((0.18 * number, 1.05 - 0.3 * number)) for number in range(1, 6)]


def test_mistakes_are_named(tools):
    assert "kind is required, and missing. Send one of table, desk" in tools.fails("add_furniture")["message"]
    assert "Did you mean 'sofa'" in tools.fails("add_furniture", kind="sofas")["message"]
    assert "color" in tools.fails("add_furniture", kind="Sofa", color="#GGGGGG")["message"]
    assert "dimensions" in tools.fails("add_furniture", kind="sofa", dimensions=[1, 0, 1])["message"]


@pytest.mark.parametrize("kind", SIZES)
def test_every_part_is_a_closed_solid_and_color_paints_only_the_main_ones(tools, kind):
    assert tools.call("add_object", kind=kind, color="#123456")["color"] == "#123456"
    parts = [part for part in tools.scene.query(f"{kind}_*", parts=True) if part["primitive"] != "light"]
    assert all(trimesh.Trimesh(*tools.scene.mesh(part.name)).is_volume for part in parts)
    assert all((part["color"] == "#123456") == (part["role"] == "main") for part in parts)
    assert "main" in {part["role"] for part in parts}


def test_options_keep_the_size(tools):
    options = [("coffee_table", "round", True), ("mirror", "round", True), ("column", "round", True)]
    options += [("counter", "drawers", True), ("rug", "border", False), ("curtain", "open", 0), ("curtain", "open", 1)]
    options += [("shower", "screens", screens) for screens in ("left", "right", "front", "none")]
    options += [("shower", "accessible", True), ("counter", "accessible", True), ("stove", "accessible", True)]
    for kind, key, value in options:
        piece = tools.call("add_object", kind=kind, parameters={key: value}, position=[0, 0, 0], dry_run=True)
        assert_fills(piece, SIZES[kind], [0, 0, 0])


@pytest.mark.parametrize("kind", ["counter", "sink", "stove", "basin"])
def test_knees_go_under_an_accessible_unit(tools, kind):
    def room_for_knees():
        return (
            1 - tools.call("measure_scene", kind="ray", origin=[0, 0.67, 1], direction=[0, 0, -1])["distance"] < -0.05
        )

    tools.call("add_object", kind=kind)
    assert not room_for_knees()
    assert tools.call("update_object", name=kind, parameters={"accessible": True})["problems"] == []
    assert room_for_knees()


def test_a_wheelchair_turns_on_the_floor_of_an_accessible_shower(tools):
    rooms = [{"name": "bath", "size": [2.3, 2.4]}]
    tools.call(
        "add_building", rooms=rooms, openings=[{"kind": "doorway", "name": "door", "room": "bath", "width": 1.1}]
    )
    pieces = [{"kind": kind, "parameters": {"accessible": True}} for kind in ("toilet", "basin", "shower")]
    arranged = tools.envelope("arrange_room", room="bath", add=pieces, walkway=0.9)
    assert (arranged["message"], arranged["data"]["problems"]) == ("Arranged 3 pieces.", [])
    assert tools.scene.measure_route("door", "bath", width=0.9, height=1.4, step=0.02)["turning"] >= 1.5
    assert tools.scene.get("toilet")["dimensions"][0] == pytest.approx(0.72)


def test_green_bedding_leaves_the_frame_and_the_pillows_alone(tools):
    tools.call("add_object", kind="bed")
    tools.call("set_material", name="bed", role="bedding", color="#00ff00")
    assert [part.name for part in tools.scene.query("bed_*", parts=True) if part.color == "#00ff00"] == ["bed_duvet"]
    assert "frame, sheets, main, pillows, bedding" in tools.fails("set_material", name="bed", role="x", color="red")[
        "message"
    ].replace("'", "")


def test_base_units_make_one_run(tools):
    tools.call("add_room", width=6, depth=4)
    tools.call("add_object", kind="counter", parameters={"width": 2.2})
    tools.call("place_object", name="counter", relation="against", target="room_wall_back", align="left")
    run = ["counter", "sink", "dishwasher", "stove"]
    for before, kind in pairwise(run):
        tools.call("add_object", kind=kind)
        tools.call("place_object", name=kind, relation="right_of", target=before, gap=0)
    for part in ("worktop", "plinth"):
        for left, right in pairwise(tools.scene.get(f"{kind}_{part}") for kind in run):
            assert left.bounds[1][0] == pytest.approx(right.bounds[0][0], abs=1e-5)
            for end in (0, 1):
                assert left.bounds[end][1:] == pytest.approx(right.bounds[end][1:], abs=1e-5)
            assert left.color == right.color
    assert len(tools.scene.query("counter_door*", parts=True)) == 4
    assert tools.call("check_scene")["problems"] == []


@pytest.mark.parametrize(
    ("kind", "height"),
    [("wall_cabinet", 1.45), ("picture", 1.25), ("mirror", 1.1), ("tv", 0.9), ("radiator", 0.15), ("curtain", 0.02)],
)
def test_a_wall_piece_hangs_at_its_usual_height(tools, kind, height):
    tools.call("add_room", position=[0, 3, 0])
    assert tools.call("add_object", kind=kind)["position"] == [0, height, 0]
    for given, expected in ({}, height), ({"elevation": 0.25}, 0.25), ({"elevation": 0}, 0), ({}, height):
        hung = tools.call("place_object", name=kind, relation="against", target="room_wall_left", **given)
        assert hung["position"][1] == pytest.approx(3 + expected)
        assert tools.call("check_scene")["problems"] == []


def test_wall_pieces_hang_above_under_and_beside_other_things(tools):
    def hang(kind, relation, target, **parameters):
        name = tools.call("add_object", kind=kind, parameters=parameters)["name"]
        return tools.call("place_object", name=name, relation=relation, target=target)["position"]

    tools.call("add_room", width=5, depth=4, openings=[{"kind": "window", "wall": "left"}])
    hang("counter", "against", "room_wall_back")
    assert hang("wall_cabinet", "above", "counter") == pytest.approx([0, 1.45, -1.825])
    assert hang("wall_cabinet", "left_of", "wall_cabinet") == pytest.approx([-0.6, 1.45, -1.825])
    assert hang("picture", "right_of", "counter") == pytest.approx([0.7, 1.25, -1.985])
    assert hang("radiator", "under", "room_window_1")[1:] == pytest.approx([0.15, 0])
    assert hang("curtain", "against", "room_window_1")[1:] == pytest.approx([0.02, 0])
    assert hang("mirror", "against", "room_wall_right", height=2)[1] == pytest.approx(0.6)
    assert tools.call("check_scene")["problems"] == []


def test_a_lamp_gives_light_until_it_is_switched_off(tools):
    tools.call("add_furniture", kind="lamp")
    tools.call("update_object", name="lamp", parameters={"lumens": 1000})
    light = tools.scene.ledger.store.require("lamp_light").get(Light)
    assert light.intensity * 4 * math.pi == pytest.approx(1000)
    low, high = tools.scene.get("lamp_shade").bounds
    assert low[1] < tools.scene.get("lamp_light").position[1] < high[1]
    tools.call("update_object", name="lamp", parameters={"lumens": 0})
    assert not tools.scene.query("lamp_light", parts=True)


def test_a_picture_shows_an_image_upright_and_unstretched(tools, tmp_path):
    image = PIL.Image.new("RGB", (400, 100), "#00ff00")
    image.paste("#ff0000", (120, 0, 200, 50))
    image.paste("#0000ff", (0, 0, 100, 100))
    image.save(tmp_path / "art.png")
    tools.call("add_object", kind="picture", parameters={"image": str(tmp_path / "art.png")})
    shown = tools.scene.render(view="front", width=200, height=150, overlays=False).image.convert("RGB")
    strongest = [max(range(3), key=shown.getpixel(at).__getitem__) for at in ((75, 55), (125, 55), (75, 95))]
    assert strongest == [0, 1, 1]
    (tmp_path / "bad.png").write_bytes(b"not an image")
    failure = tools.fails("add_object", kind="picture", parameters={"image": str(tmp_path / "bad.png")})
    assert "cannot be used" in failure["message"]


@pytest.mark.parametrize("suffix", ["glb", "usda"])
def test_soft_edges_are_exported_and_come_back_as_cubes(tools, suffix):
    tools.call("add_object", kind="sofa")
    tools.call("export_scene", path=f"sofa.{suffix}")
    before = tools.scene.get("sofa_seat_1").bounds
    tools.call("delete_object", name="sofa")
    tools.call("import_file", path=f"sofa.{suffix}")
    seat = tools.scene.get("sofa_seat_1")
    assert (seat["primitive"], seat.bounds) == ("cube", before)
    solid = trimesh.Trimesh(*tools.scene.mesh("sofa_seat_1"))
    assert 0.9 < solid.volume / math.prod(seat.dimensions) < 0.99
