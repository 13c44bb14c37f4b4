"""measure_scene and the spatial filters."""

import math

import pytest

from tests.spatial.shapes import add_sample, box, room, table


@pytest.mark.parametrize(
    ("x", "size", "verdict", "distance", "depth"),
    [
        (1.01, 1, "apart", 0.01, 0),
        (1, 1, "touching", 0, 0),
        (0.995, 1, "overlapping", 0, 0.005),
        (0.1, 0.2, "contained", 0, 0.5),
        (0, 1, "contained", 0, 1),
        (0.45, 0.2, "overlapping", 0, 0.15),
    ],
)
def test_the_four_verdicts(tools, x, size, verdict, distance, depth):
    tools.call("add_primitive", name="a")
    tools.call("add_primitive", name="b", x=x, size=size)
    for name, target in ("ab", "ba"):
        found = tools.call("measure_scene", kind="distance", name=name, target=target)
        assert found == {"verdict": verdict, "distance": distance, "depth": depth}


def test_round_primitives_are_measured_on_their_true_curves(tools):
    tools.call("add_primitive", name="a", primitive="sphere", size=20)
    tools.call("add_primitive", name="b", primitive="sphere", size=2, x=7, y=8, z=9)
    assert tools.call("measure_scene", name="a", target="b")["distance"] == pytest.approx(
        math.hypot(7, 8, 9) - 11, abs=1e-6
    )
    hit = tools.call("measure_scene", kind="ray", origin=[6, 30, 0], direction=[0, -5, 0])
    assert (hit["name"], hit["distance"], hit["clear"]) == ("a", pytest.approx(22), False)
    assert (hit["point"], hit["normal"]) == (pytest.approx([6, 8, 0]), pytest.approx([0.6, 0.8, 0], abs=1e-3))
    assert tools.call("measure_scene", kind="ray", origin=[0, 0, 0], direction=[1, 0, 0])["distance"] == pytest.approx(
        10
    )
    assert tools.call("measure_scene", kind="ray", origin=[0, 11, 0], direction=[0, 1, 0])["name"] is None
    tools.call("transform_object", name="b", position=[6, 6, 6])
    assert tools.call("measure_scene", name="a", target="b")["depth"] == pytest.approx(
        11 - math.hypot(6, 6, 6), abs=1e-5
    )


def test_a_sight_line_ignores_its_ends_and_what_is_not_solid_or_seen(tools):
    box(tools, "guard", (1, 2, 1), tags=["marker"])
    table(tools, "prize", at=(10, 0, 0))
    box(tools, "zone", (1, 2, 1), (2, 0, 0), tags=["keep_clear"])
    line = {"kind": "ray", "name": "guard", "target": "prize"}
    assert tools.call("measure_scene", **line)["clear"]
    box(tools, "beyond", (1, 2, 1), (12, 0, 0))
    box(tools, "pillar", (1, 2, 1), (5, 0, 0))
    found = tools.call("measure_scene", **line)
    assert (found["name"], found["clear"], found["normal"], found["point"][0]) == ("pillar", False, [-1, 0, 0], 4.5)
    tools.call("update_object", name="pillar", visible=False)
    assert tools.call("measure_scene", **line)["name"] is None


@pytest.mark.parametrize(
    ("primitive", "volume", "area"),
    [
        ("cube", 8, 24),
        ("sphere", 4 / 3 * math.pi, 4 * math.pi),
        ("cylinder", 2 * math.pi, 6 * math.pi),
        ("plane", None, 4),
    ],
)
def test_solid_gives_volume_and_area(tools, primitive, volume, area):
    tools.call("add_primitive", name="it", primitive=primitive, size=2, x=1000, rotation=[10, 20, 30])
    assert tools.call("measure_scene", kind="solid", name="it") == {
        "volume": volume and pytest.approx(volume, rel=1.1e-3),
        "area": pytest.approx(area, rel=1e-3),
        "watertight": volume is not None,
    }


def test_solid_counts_overlapping_parts_once_and_knows_open_samples(tools, shared):
    table(tools)
    assert tools.call("measure_scene", kind="solid", name="table")["volume"] == pytest.approx(0.072 + 4 * 0.0036 * 0.7)
    for sample, watertight in (("chair_A", False), ("armchair", True)):
        add_sample(tools.scene, shared, sample)
        assert tools.call("measure_scene", kind="solid", name=sample)["watertight"] is watertight


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"kind": "distance", "name": "cube"}, "target missing"),
        ({"kind": "distance", "name": "cube", "target": "cube"}, "two objects"),
        ({"kind": "ray", "origin": [0, 0, 0]}, "direction missing"),
        ({"kind": "ray", "origin": [0, 0, 0], "direction": [0, 0, 0]}, "must not be zero"),
        ({"kind": "solid"}, "name missing"),
    ],
)
def test_a_wrong_measure_says_what_to_send(tools, arguments, said):
    tools.call("add_primitive")
    assert said in tools.fails("measure_scene", **arguments)["message"]


@pytest.fixture
def furnished(tools):
    room(tools)
    table(tools)
    box(tools, "cup", (0.1, 0.1, 0.1), on="table")
    box(tools, "lid", (0.1, 0.01, 0.1), on="cup")
    box(tools, "crate", (0.3, 0.3, 0.3))
    box(tools, "post", (0.2, 1, 0.2), (0.9, 0, 0))
    box(tools, "plant", (0.4, 1.2, 0.4), (0, 0, -2), primitive="cylinder")
    box(tools, "tree", (2, 2, 2), (9, 0, 0), primitive="sphere")
    return tools


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"on": "table"}, ["cup"]),
        ({"on": "floor", "not_tag": "wall"}, ["door", "table", "crate", "post", "plant"]),
        ({"near": "window", "within": 0.5}, ["plant", "wall_back"]),
        ({"near": "table", "within": 0.2}, ["floor", "cup", "lid", "post"]),
        ({"near": "crate"}, ["floor", "table", "cup", "lid", "post"]),
        ({"inside": "table"}, ["crate"]),
        ({"box": [1, 0, 1, -1, 0.86, -1]}, ["table", "cup", "lid", "crate"]),
        (
            {"plane": [0, 0.855, 0, 0, 2, 0], "within": 0, "primitive": "cube"},
            ["wall_left", "wall_right", "door", "swing", "lid", "post"],
        ),
        ({"plane": [10, 2, 0, 1, 1, 0], "within": 0.4}, []),
        ({"plane": [10, 2, 0, 1, 1, 0], "within": 0.42}, ["tree"]),
    ],
)
def test_spatial_filters(furnished, where, found):
    assert sorted(node["name"] for node in furnished.call("query_scene", where=where)["objects"]) == sorted(found)


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ({"near": "tabel"}, "'table'"),
        ({"within": 2}, "where.near"),
        ({"plane": [0] * 6}, "normal"),
        ({"box": [1, 2]}, "six"),
    ],
)
def test_a_wrong_filter_is_explained(scene, where, said):
    scene.add_primitive("table")
    with pytest.raises(ValueError, match=said):
        scene.query(where=where)
