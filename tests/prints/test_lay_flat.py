"""Advice on which way up to print, and the export that follows it."""

import itertools

import pytest
import trimesh

from scenewright.spatial.printing import short_verdict
from tests.prints.checks import strictly

TRAY = {"width": 0.06, "height": 0.03, "depth": 0.04, "wall": 0.002, "edges": "vertical"}


@pytest.mark.parametrize("rotation", [[180, 0, 0], [90, 0, 0], [-90, 0, 0], [0, 0, 90], [0, 0, -90]])
def test_the_advised_turn_ends_the_need_for_support(tools, rotation):
    tools.call("add_object", kind="rounded_box", name="tray", parameters=TRAY, rotation=rotation)
    reply = tools.envelope("measure_scene", kind="print", name="tray")
    assert "it needs no support" in reply["message"]
    tools.call("transform_object", name="tray", rotate=reply["data"]["better_turned"]["rotate"])
    turned = tools.call("measure_scene", kind="print", name="tray")
    assert turned["support_area"] == 0 and "better_turned" not in turned


def test_an_assembled_case_is_exported_as_parts_on_the_bed(tools, tmp_path):
    tools.call("add_object", kind="rounded_box", name="base", parameters=TRAY)
    tools.call(
        "add_object", kind="rounded_box", name="lid", parameters=TRAY, position=[0, 0.06, 0], rotation=[180, 0, 0]
    )
    before = tools.call("query_scene")
    reply = tools.envelope("export_scene", path="a.3mf", lay_flat=True)
    assert "lid turned" in reply["message"] and reply["data"]["warnings"] == []
    assert "'lid' passes the print check, without support" in reply["message"]
    assert list(strictly(tmp_path / "a.3mf")[1]) == ["base", "lid"]
    assert tools.call("query_scene") == before

    tools.call("export_scene", path="a.stl", lay_flat=True)
    parts = trimesh.load(tmp_path / "a.stl").split()
    assert [part.bounds[0, 2] for part in parts] == pytest.approx([0, 0], abs=1e-4)
    assert all(part.center_mass[2] < 15 for part in parts)  # Their floors are down.
    for a, b in itertools.combinations(parts, 2):
        assert max(*(a.bounds[0] - b.bounds[1]), *(b.bounds[0] - a.bounds[1])) == pytest.approx(5, abs=1e-3)


def test_a_part_that_will_not_print_is_named_in_the_exports_reply(tools):
    tools.call("add_object", kind="rounded_box", name="foil", parameters=TRAY | {"wall": 0.0003})
    assert (
        "'foil' fails the print check. A wall is too thin"
        in tools.envelope("export_scene", path="a.3mf", lay_flat=True)["message"]
    )


def test_it_says_where_support_is_needed_and_how_much(tools):
    tools.call("add_primitive", name="post", position=[1, 0.01, 0], dimensions=[0.01, 0.02, 0.01])
    tools.call("add_primitive", name="arm", position=[1.01, 0.018, 0], dimensions=[0.02, 0.004, 0.01])
    tools.call("combine_objects", operation="union", names=["post", "arm"], name="hook")
    reply = tools.envelope("measure_scene", kind="print", name="hook")
    x, y, _ = reply["data"]["support_at"]
    assert 1.005 < x < 1.02 and y == pytest.approx(0.016) and "needs support, as at (10" in reply["message"]
    assert "with 150.0 mm² of support" in short_verdict(reply["data"])
