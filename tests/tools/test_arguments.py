import json
import sys

import pytest

from scenewright.tools.define import tool
from scenewright.tools.reply import MAX_BYTES, Reply
from scenewright.tools.tool import Call, Effect


@pytest.mark.parametrize("given", ["[2,1,1]", {"x": 2, "y": 1, "z": 1}, '{"x":2,"y":1,"z":1}', ["2", 1, 1.0]])
def test_the_ways_in_which_clients_send_three_numbers(tools, given):
    assert tools.call("add_primitive", dimensions=given, parent=None)["dimensions"] == [2, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"colour": "red"}, "'color'"),
        ({"dimensions": "[1,2]"}, "three numbers"),
        ({"dimensions": "[1,2"}, "three numbers"),
        ({"dimensions": [1, True, 1]}, "dimensions"),
        ({"x": "NaN"}, "x must"),
        ({"x": True}, "x must"),
        ({"x": 10**400}, "x must"),
        ({"size": 0}, "size must"),
        ({"roughness": 7}, "roughness must be a finite number from 0 to 1"),
        ({"primitive": "teapot"}, "primitive"),
        ({"color": "#GGGGGG"}, "color"),
        ({"name": "a" * 5000}, "name"),
        ({"name": "\ud800"}, "name"),
        ({"properties": "[" * 100_000}, "properties"),
    ],
)
def test_a_bad_argument_is_named(tools, arguments, said):
    envelope = tools.fails("add_primitive", **arguments)
    assert said in envelope["message"]
    assert len(envelope["message"]) < 600


def test_near_misses_are_offered(tools):
    tools.call("add_primitive", name="table")
    assert "'table'" in tools.fails("transform_object", name="tabel", dx=1)["message"]
    assert "'position'" in tools.fails("transform_object", name="table", postion=[1, 0, 0])["message"]
    assert "'color'" in tools.fails("delete_object", where={"colour": "red"})["message"]
    assert "query_scene" in tools.fails("query_scenes")["message"]
    assert "at least one of" in tools.fails("set_material", name="table")["message"]


@pytest.mark.parametrize(
    "arguments", [{}, {"where": {}}, {"where": {"tag": None}}, {"where": {"property": []}}, {"name": ""}]
)
def test_an_edit_without_a_target_does_not_reach_everything(tools, arguments):
    tools.call("add_primitive")
    tools.fails("delete_object", **arguments)


def test_numbers_are_rounded_by_their_kind(tools):
    data = tools.call("add_primitive", x=1234.56789012, size=0.004, roughness=1 / 3, rotation=[0, 123.4567891, 0])
    assert (data["position"][0], data["dimensions"]) == (1234.56789, [0.004] * 3)
    assert (data["roughness"], data["rotation"][1]) == (0.333333, 123.457)


def test_a_dry_run_gives_the_same_answer_and_uses_up_nothing(tools):
    tools.call("add_primitive", name="a")
    preview = tools.call("add_primitive", name="a", dry_run=True)
    assert (preview.pop("revision"), len(tools.scene.nodes)) == (1, 1)
    real = tools.envelope("add_primitive", name="a")
    assert real["data"] == preview | {"revision": 2}
    assert "'a' was taken" in real["message"]


@pytest.mark.parametrize("crash", [lambda: 1 / 0, lambda: sys.exit(3)])
def test_a_crash_is_an_envelope_and_is_rolled_back(tools, crash):
    @tool(Effect.EDIT)
    def faulty(call: Call) -> Reply:
        call.scene.add_primitive()
        return crash()

    tools.service.registry.change(add=[faulty])
    assert tools.envelope("faulty")["data"] == {"error": "internal_error"}
    assert not tools.scene.nodes


@pytest.mark.parametrize(
    "data",
    [
        {"items": list(range(100_000))},
        {"text": "桌" * 100_000},
        {str(key): key for key in range(20_000)},
        {"a": {"b": [{"c": ["x" * 50_000] * 3}]}},
        {"k" * 50_000: 1},
        {str(key): ["x" * 3000] * 3 for key in range(100)},
    ],
)
def test_any_reply_is_cut_to_fit(data):
    text = Reply("m" * 100_000, data).text
    assert len(text.encode()) <= MAX_BYTES
    assert json.loads(text)["data"]["truncated"]


def test_half_a_surrogate_pair_cannot_break_a_reply():
    assert json.loads(Reply("a\ud800", {"\ud800": ["\udfff"]}).text) == {
        "ok": True,
        "message": "a?",
        "data": {"?": ["?"]},
    }


def test_read_only_mode_hides_and_refuses_what_changes_anything(tools, open_tools):
    tools.call("add_primitive", name="a")
    reader = open_tools(SCENE_READ_ONLY="1")
    listed = {tool.name for tool in reader.service.dispatcher.listed()}
    assert "query_scene" in listed
    for name in ("add_primitive", "delete_object", "export_scene", "run_batch", "undo_last"):
        assert name not in listed
        assert reader.fails(name)["data"]["error"] == "read_only"
    assert reader.call("scene_history", action="list")["total"] == 1
    assert reader.fails("scene_history", action="restore", revision=0)["data"]["error"] == "read_only"
