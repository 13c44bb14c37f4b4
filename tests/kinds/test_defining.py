"""Kinds that the scene holds."""

import math

import pytest
import trimesh

from scenewright import SceneGraph
from tests.kinds.recipes import BENCH, PLATE, parts, step


def cubic_millimetres(tools, name):
    solid = tools.call("measure_scene", kind="solid", name=name)
    assert solid["watertight"]
    return solid["volume"] * 1e9


def test_a_plate_in_millimetres_changes_with_one_number(tools):
    assert tools.call("define_kind", **PLATE)["count"] == 0
    plate = tools.call("add_object", kind="plate")
    assert (plate["dimensions"], plate["parameters"]["width"]) == ([0.06, 0.005, 0.04], 60)
    for holes in (0, 1, 4):
        tools.call("update_object", name="plate", parameters={"width": 70, "holes": holes})
        assert cubic_millimetres(tools, "plate") == pytest.approx(5 * (2800 - holes * math.pi * 6.25), rel=1e-4)
    printed = trimesh.load(tools.call("export_scene", path="plate.stl")["path"])
    assert printed.is_watertight and printed.euler_number == 2 - 2 * 4
    assert tools.call("transform_object", name="plate", dimensions=[0.1, 0.005, 0.04])["parameters"]["width"] == 100


def test_python_needs_no_server():
    scene = SceneGraph()
    scene.define_kind(**PLATE)
    assert scene.add_object("plate", parameters={"width": 80}, on=scene.add_object("table").name).position[1] == 0.75
    assert scene.list_kinds("holes")[0]["name"] == "plate"


def test_redefining_remakes_all_in_one_commit_and_keeps_their_own_parameters(tools):
    tools.call("define_kind", **BENCH)
    tools.call("add_object", kind="bench", name="plain")
    tools.call("add_object", kind="bench", name="own", parameters={"width": 2, "height": 0.45}, position=[0, 0, 2])
    revision = tools.scene.revision
    remade = tools.call("define_kind", **BENCH | {"parameters": {"width": 1.5, "height": 0.6, "slats": 3}})
    assert (remade["count"], remade["revision"]) == (2, revision + 1)
    assert [bench.dimensions[:2] for bench in tools.scene.query()] == [(1.5, 0.6), (2, 0.45)]
    tools.call("undo_last")
    assert tools.call("list_kinds", name="bench")["parameters"]["width"]["default"] == 1.2
    assert tools.call("define_kind", name="bench", parameters={"slats": 5})["count"] == 2
    assert len(parts(tools, "own")) == 7


def test_if_one_object_cannot_be_remade_none_is(tools):
    tools.call("define_kind", **PLATE)
    tools.call("add_object", kind="plate")
    tools.call("add_object", kind="plate", name="long", parameters={"width": 250})
    narrower = PLATE["parameters"] | {"width": {"default": 50, "max": 100}}
    assert "'long' cannot be remade" in tools.fails("define_kind", **PLATE | {"parameters": narrower})["message"]
    assert tools.call("list_kinds", name="plate")["parameters"]["width"]["max"] == 300


def test_kinds_within_kinds_take_the_outer_unit_and_follow_a_redefinition(tools):
    tools.call("define_kind", **BENCH)
    steps = [
        step("add_object", kind="bench", parameters={"width": "=width", "slats": 2}),
        step("add_furniture", kind="cup", dimensions=[11, 20, 8]),
        step("place_object", name="cup", relation="on", target="bench"),
    ]
    tools.call("define_kind", name="stop", units="cm", parameters={"width": 200}, steps=steps)
    assert tools.call("add_object", kind="stop")["dimensions"] == [2, 0.65, 0.2]
    assert tools.call("define_kind", name="bench", parameters={"height": 0.5})["names"] == ["stop"]
    assert tools.scene.get("stop").dimensions == (2, 0.7, 0.2)


def test_steps_see_only_what_they_made(tools):
    tools.call("add_primitive", name="outside")
    steps = [step("add_primitive"), step("delete_object", name="outside")]
    assert "step 2 (delete_object): No object is named" in tools.fails("define_kind", name="k", steps=steps)["message"]


def test_any_object_becomes_a_kind_of_linked_copies(tools):
    tools.call(
        "add_primitive", name="crate", position=[5, 2, 1], dimensions=[1, 0.5, 2], rotation=[0, 40, 0], color="tan"
    )
    tools.call(
        "add_primitive",
        name="crate_knob",
        primitive="sphere",
        size=0.1,
        position=[5, 2.3, 1],
        parent="crate",
        part=True,
    )
    tools.call("define_kind", name="box", source="crate")
    first = tools.call("add_object", kind="box")
    assert first["bounds"] == {"min": [-0.5, 0, -1], "max": [0.5, 0.6, 1]}
    assert set(parts(tools, "box")) == {"box_body", "box_knob"}
    tools.call("add_object", kind="box", parameters={"width": 3}, position=[0, 0, 9])
    tools.call("set_material", name="crate", color="blue")
    assert tools.call("define_kind", name="box", source="crate")["count"] == 2
    assert [(box.color, box.dimensions[0]) for box in tools.scene.query("box*")] == [("#0000ff", 1), ("#0000ff", 3)]


def test_an_imported_model_becomes_a_kind(open_tools, shared):
    tools = open_tools(SCENE_ASSET_DIRS=str(shared))
    model = tools.call("import_file", path=str(shared / "samples" / "kaykit_gltf" / "armchair.gltf"))
    tools.call("define_kind", name="club_chair", source=model["name"])
    tools.call("delete_object", name="*")
    assert open_tools().call("add_object", kind="club_chair")["dimensions"] == pytest.approx(model["dimensions"])


def defined(*steps, **parameters):
    return {"name": "k", "steps": list(steps), "parameters": parameters}


@pytest.mark.parametrize(
    ("definition", "words"),
    [
        (defined(step("add_primitive"), step("add_primitive", size="=1/n"), n=0), ["step 2", "size", "zero", "n = 0"]),
        (defined(step("add_primitive", size="=w - 1"), w=1), ["step 1 (add_primitive)", "size must", "w = 1"]),
        (defined(step("add_primitive", x="=widht") | {"if": "0"}, width=1), ["step 1", "Did you mean 'width'"]),
        (defined(step("add_primitive", x="=9**9**9")), ["step 1", "too large"]),
        (defined(step("add_primitive", x="=__import__('os').getpid()")), ["step 1", "holds something else"]),
        (defined(step("add_object", kind="K")), ["contains itself", "k > k"]),
        (defined(step("add_object", kind="tabel")), ["Did you mean 'table'"]),
        (defined(step("export_scene")), ["step 1 (export_scene)", "cannot use"]),
        (defined(step("add_primitive"), step("duplicate_object", name="cube", grid=[200] * 3)), ["step 2", "10,000"]),
        (defined(step("add_primitive"), step("delete_object", name="cube")), ["leave nothing"]),
        (defined(step("add_primitive"), w={"default": 9, "max": 5}), ["parameters.w.default", "at most 5"]),
        (defined(step("add_primitive"), w={"min": 5}), ["parameters.w needs a default"]),
        (defined(step("add_primitive"), **{"a b": 1}), ["cannot name a parameter"]),
        (defined(*[step("add_primitive")] * 1001), ["1,001 steps"]),
        ({"name": "k"}, ["send steps"]),
    ],
)
def test_a_bad_definition_names_the_kind_the_step_and_the_parameter(tools, definition, words):
    message = tools.fails("define_kind", **definition)["message"]
    assert [word for word in ["Kind 'k'", *words] if word not in message] == [], message
    assert tools.scene.ledger.store.definitions == {}


def test_a_circle_of_kinds_and_a_tower_of_them_are_refused(tools):
    tools.call("define_kind", name="k0", steps=[step("add_primitive")])
    for level in range(1, 8):
        tools.call("define_kind", name=f"k{level}", steps=[step("add_object", kind=f"k{level - 1}")])
    assert "8 deep" in tools.fails("define_kind", name="k8", steps=[step("add_object", kind="k7")])["message"]
    assert (
        "k0 > k2 > k1 > k0" in tools.fails("define_kind", name="k0", steps=[step("add_object", kind="k2")])["message"]
    )


def test_kinds_that_multiply_are_refused(tools):
    many = [step("add_primitive"), step("duplicate_object", name="cube", count=999)]
    tools.call("define_kind", name="row", steps=many)
    steps = [step("add_object", kind="row"), step("duplicate_object", name="row", count=999)]
    assert tools.fails("define_kind", name="field", steps=steps)["data"]["error"] == "limit_exceeded"


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("couch", "sofa"),
        ("沙发", "sofa"),
        ("一张双人床", "bed"),
        ("shelves", "shelf"),
        ("bedside table", "nightstand"),
        ("wardrobes", "wardrobe"),
        ("wardrob", "wardrobe"),
    ],
)
def test_kinds_are_found_by_words_and_synonyms(tools, query, first):
    assert tools.call("list_kinds", query=query)["kinds"][0]["name"] == first


def test_one_kind_is_described_and_an_unknown_one_names_the_nearest(tools):
    width = tools.call("list_kinds", name="table")["parameters"]["width"]
    assert (width["type"], width["default"], width["unit"]) == ("number", 1.6, "m") and width["description"]
    for wrong in ("couch", "sofaa", "沙发"):
        assert "Did you mean 'sofa'" in tools.fails("add_object", kind=wrong)["message"]


def test_a_kind_may_stand_in_the_zone_that_it_keeps_clear(tools):
    zone = step("add_object", kind="zone", parameters={"keep_clear": True})
    tools.call("define_kind", name="cell", steps=[step("add_object", kind="machine"), zone])
    assert tools.call("add_object", kind="cell")["problems"] == []
    assert tools.call("add_object", kind="stool", position=[1.7, 0, 1.7])["problems"][0]["kind"] == "blocked"


def test_several_kinds_are_described_at_once_even_if_one_is_unknown(tools):
    envelope = tools.envelope("list_kinds", name="table, zeppelin,zone")
    assert [kind["name"] for kind in envelope["data"]["kinds"]] == ["table", "zone"]
    assert "zeppelin" in envelope["message"]
    assert "ask again from 'bed' on" in tools.envelope("list_kinds", name="cup," * 20 + "bed, sofa")["message"]
