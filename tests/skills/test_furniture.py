import random
import re

import pytest

from scenewright.skills.library import BUNDLED

MANUAL = (BUNDLED / "furniture" / "SKILL.md").read_text(encoding="utf-8")
SIZES = {
    kind: [float(length) for length in size.split("×")]
    for kind, size in re.findall(r"^\| (\w+) \| ([0-9. ×]+) \|", MANUAL, re.MULTILINE)
}


def assert_fills(piece, size, position):
    (width, height, depth), (x, y, z) = size, position
    assert piece["position"] == position
    assert piece["bounds"]["min"] == pytest.approx([x - width / 2, y, z - depth / 2], abs=1e-5)
    assert piece["bounds"]["max"] == pytest.approx([x + width / 2, y + height, z + depth / 2], abs=1e-5)


def test_the_manual_lists_every_kind(tools):
    assert tools.service.registry.tool("add_furniture").input_schema["properties"]["kind"]["enum"] == list(SIZES)
    assert len(SIZES) == 14


@pytest.mark.parametrize("kind", SIZES)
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
    for spread in (0.5, 0.5, 1, 1, 3):
        size = [round(length * 2 ** rng.uniform(-spread, spread), 3) for length in SIZES[kind]]
        piece = tools.call("add_furniture", kind=kind, dimensions=size, color="red", dry_run=True)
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
    ],
)
def test_things_rest_on_its_real_surfaces(tools, kind, placing, height):
    tools.call("add_furniture", kind=kind)
    tools.call("add_primitive", name="die", size=0.04, x=9)
    die = tools.call("place_object", name="die", target=kind, **{"relation": "on"} | placing)
    assert (die["bounds"]["min"][1], die["problems"]) == (pytest.approx(height, abs=0.001), [])


def test_other_dimensions_rebuild_it(tools):
    tools.call("add_furniture", kind="stairs", dimensions=[2, 0.9, 1.5])
    tops = [step.bounds[1][1:] for step in tools.scene.query("stairs_step_*", parts=True)]
    assert tops == [pytest.approx((0.18 * number, 1.05 - 0.3 * number)) for number in range(1, 6)]


def test_mistakes_are_named(tools):
    assert "kind is required, and missing. Send one of table, desk" in tools.fails("add_furniture")["message"]
    assert "Did you mean 'sofa'" in tools.fails("add_furniture", kind="sofas")["message"]
    assert "color" in tools.fails("add_furniture", kind="Sofa", color="#GGGGGG")["message"]
    assert "dimensions" in tools.fails("add_furniture", kind="sofa", dimensions=[1, 0, 1])["message"]
