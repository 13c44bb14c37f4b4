"""The print check on shapes whose answers are known. Sizes here are in millimetres."""

import math

import numpy as np
import pytest

MM = 0.001


@pytest.fixture
def check(scene):
    """Takes shapes as (primitive, centre, size) or with a rotation too. Those after "minus" are cut away."""

    def checked(*shapes):
        scene.add_primitive("part", "group")
        prefix = "solid"
        for shape in shapes:
            if shape == "minus":
                prefix = "void"
                continue
            primitive, centre, size, *turn = shape
            sizes = {"dimensions": np.multiply(size, MM).tolist(), "rotation": turn[0] if turn else (0, 0, 0)}
            scene.add_primitive(prefix, primitive, np.multiply(centre, MM).tolist(), parent="part", **sizes)
        if prefix == "void":
            scene.combine("subtract", ["solid", "void*"])
        return scene.measure_print("part")

    return checked


BLOCK = ("cube", (0, 10, 0), (20, 20, 20))


@pytest.mark.parametrize(
    ("shapes", "wall"),
    [
        ([("cube", (0, 0, 0), (60, 5, 40), (20, 30, 40))], 5),
        ([("cylinder", (0, 0, 0), (20, 30, 20)), "minus", ("cylinder", (0, 0, 0), (17, 40, 17))], 1.5),
        ([("cylinder", (0, 0, 0), (20, 30, 20)), "minus", ("cylinder", (1, 0, 0), (17, 40, 17))], 0.5),
        ([("sphere", (0, 0, 0), (12, 12, 12))], 12),
        ([BLOCK, ("cube", (3, 21, 0), (0.4, 4, 2))], 0.4),
        ([BLOCK, ("cylinder", (3, 21, 0), (1, 6, 1))], 1),
        ([BLOCK, "minus", ("cylinder", (7, 10, 0), (4, 30, 4))], 1),
        ([BLOCK, "minus", ("cube", (0, 10.5, 0), (16, 16, 16))], 1.5),
        ([BLOCK, "minus", ("cube", (10, 20, 0), (3, 3, 30), (0, 0, 45))], 20),
        ([("wedge", (0, 0, 0), (20, 20, 35))], 20),
        # Two pockets from opposite sides, whose floors pass each other by a sliver.
        ([BLOCK, "minus", ("cube", (-2, 15.2, -2), (4.1, 10, 4.1)), ("cube", (2, 4.8, 2), (4.1, 10, 4.1))], 0.4),
        ([BLOCK, ("cube", (19.7, 29.7, 0), (20, 20, 20))], 0.3 * math.sqrt(2)),
    ],
)
def test_the_thinnest_wall(check, shapes, wall):
    found = check(*shapes)
    assert (found["watertight"], found["bodies"], found["printable"]) == (True, 1, wall > 0.8)
    assert found["min_wall"] == pytest.approx(wall * MM, rel=0.02)


def test_a_cone_is_not_as_thin_as_its_tip(check):
    assert check(("cone", (0, 0, 0), (20, 20, 20)))["min_wall"] > 4 * MM


def test_the_thinnest_wall_is_located_in_the_world(check):
    x, y, z = check(("cube", (500, 10, 0), (20, 20, 20)), ("cube", (503, 21, 0), (0.4, 4, 2)))["min_wall_at"]
    assert (x, y, z) == (pytest.approx(0.503), pytest.approx(0.0215, abs=0.0015), pytest.approx(0, abs=0.001))


def test_the_wall_of_text_is_its_stroke(scene):
    letter = scene.add_object("text", parameters={"text": "I", "depth": 5 * MM})
    assert scene.measure_print("text")["min_wall"] == pytest.approx(letter.dimensions[0], rel=1e-4)
    scene.update("text", parameters={"text": "AVWKXZ4"})
    assert 1 * MM < scene.measure_print("text")["min_wall"] < letter.dimensions[0]


@pytest.mark.parametrize(
    ("shapes", "overhang", "support"),
    [
        ([("cube", (0, 500, 0), (20, 20, 20))], 0, 0),
        ([BLOCK, ("cube", (0, 21, 0), (40, 2, 20))], 400, 400),
        ([BLOCK, "minus", ("cube", (0, 10, 0), (8, 5, 30))], 160, 0),
        ([("cube", (0, 0, 0), (10, 10, 10), (0, 0, 45))], 0, 0),
        ([("cube", (0, 0, 0), (10, 10, 10), (0, 0, 40))], 100, 100),
    ],
)
def test_overhangs_leave_out_the_bed_and_bridges_need_no_support(check, shapes, overhang, support):
    found = check(*shapes)
    assert (found["overhang_area"] / MM**2, found["support_area"] / MM**2) == pytest.approx((overhang, support))


@pytest.mark.parametrize(
    ("centre", "bodies", "fault"),
    [((30, 10, 0), 2, None), ((0, 40, 0), 2, "in the air"), ((20, 10, 0), 1, None), ((20, 10, 20), None, "mere line")],
)
def test_separate_bodies(check, centre, bodies, fault):
    found = check(BLOCK, ("cube", centre, (20, 20, 20)))
    assert found["bodies"] == (bodies or found["bodies"])
    assert found["volume"] == pytest.approx(16000 * MM**3)
    assert fault in " ".join(found["faults"]) if fault else found["printable"]


def test_the_message_speaks_in_millimetres(tools):
    tools.call("add_object", kind="rounded_box", parameters={"wall": 0.5 * MM, "edges": "vertical"})
    message = tools.envelope("measure_scene", kind="print", name="rounded_box")["message"]
    assert message.startswith("It will not print well. A wall is too thin")
    assert "80 × 30 × 50 mm" in message and "thinnest wall is 0.5 mm" in message
    tools.call("add_primitive", name="sheet", primitive="plane")
    reply = tools.envelope("measure_scene", kind="print", name="sheet")
    assert "surface is open" in reply["message"] and reply["data"]["min_wall"] is None
