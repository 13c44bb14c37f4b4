import pytest

from scenewright.tools.tool import Caller


def step(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


@pytest.mark.parametrize("malformed", [{"tool": "add_primitive", "args": {}}, {}, 7, {"tool": "x", "arguments": [1]}])
def test_a_malformed_step_is_counted_too(tools, malformed):
    envelope = tools.fails("run_batch", steps=[step("add_primitive"), malformed])
    assert (envelope["data"]["failed_step"], "[0]" in envelope["message"]) == (2, False)


def test_a_wrong_step_applies_nothing(tools):
    steps = [step("add_primitive", name=f"box_{i}") for i in range(5)]
    steps[2] = step("add_primitive", colour="red")
    envelope = tools.fails("run_batch", steps=steps)
    assert envelope["data"]["failed_step"] == 3
    assert "'color'" in envelope["message"]


@pytest.mark.parametrize(
    "inner", [step("export_scene", path="x.json"), step("undo_last"), step("run_batch", steps=[step("add_primitive")])]
)
def test_what_cannot_be_rolled_back_cannot_be_batched(tools, tmp_path, inner):
    assert tools.fails("run_batch", steps=[step("add_primitive"), inner])["data"]["error"] == "not_batchable"
    assert not (tmp_path / "x.json").exists()


def test_later_steps_mean_what_the_batch_made(tools):
    tools.call("add_primitive", name="leg")
    tools.call("run_batch", steps=[step("add_primitive", name="leg"), step("transform_object", name="leg", dx=2)])
    tools.call("transform_object", name="leg", dz=1)
    assert [found.position for found in tools.scene.query()] == [(0, 0, 1), (2, 0, 0)]


def test_a_batch_that_spells_out_the_number_means_both(tools):
    add = step("add_primitive", name="chair")
    moves = [step("transform_object", name="chair", dx=-1), step("transform_object", name="chair_2", dx=1)]
    tools.call("run_batch", steps=[add, add, *moves])
    assert [found.position[0] for found in tools.scene.query()] == [-1, 1]


def test_five_thousand_steps_are_one_commit_and_one_undo(tools):
    data = tools.call("run_batch", steps=[step("add_primitive", x=2 * i, y=0.5) for i in range(5000)])
    assert (data["revision"], data["total"], data["problems"], len(tools.scene.nodes)) == (1, 5000, [], 5000)
    tools.call("undo_last")
    assert not tools.scene.nodes


def test_a_request_is_applied_once_even_across_a_restart(tools, open_tools):
    tools.call("add_primitive", name="a")
    request = {"steps": [step("transform_object", name="a", dx=1)], "request_id": "r1", "expect_revision": 1}
    tools.call("run_batch", **request, dry_run=True)
    first = tools.call("run_batch", **request)
    tools.service.close()
    again = open_tools()
    assert again.call("run_batch", **request) == first | {"replayed": True}
    assert again.scene.get("a").position == (1, 0, 0)
    assert (
        again.fails("run_batch", steps=[step("add_primitive")], request_id="r1")["data"]["error"] == "request_id_reused"
    )


def test_a_stale_revision_says_what_changed(tools, open_tools):
    seen = tools.call("add_primitive", name="a")["revision"]
    open_tools().call("add_primitive", name="intruder")
    envelope = tools.fails("run_batch", steps=[step("delete_object", name="*")], expect_revision=seen)
    assert "added intruder" in envelope["message"]


@pytest.mark.parametrize("edit", [step("set_material", name="*", color="blue"), step("delete_object", name="*")])
def test_one_undo_after_a_restart_brings_everything_back(tools, open_tools, edit):
    tools.call("add_primitive", name="all", primitive="group")
    tools.call("add_primitive", name="box", parent="all", properties={"n": 1})
    tools.call("duplicate_object", name="box", count=499)
    before = tools.scene.query()
    tools.call(edit["tool"], **edit["arguments"])
    tools.service.close()
    again = open_tools()
    again.call("undo_last")
    assert again.scene.query() == before


def test_checkpoints_diff_restore_and_redo(tools):
    tools.call("add_primitive", name="a")
    tools.call("add_primitive", name="b", x=2)
    tools.call("scene_history", action="checkpoint", name="Plan A")
    tools.call("set_material", name="a", color="red")
    tools.call("delete_object", name="b")
    tools.call("add_primitive", name="c", x=4)
    diff = tools.call("scene_history", action="diff", name="plan_a")
    assert (diff["added"], diff["removed"], diff["fields"]) == (["c"], ["b"], {"a": ["color"]})
    tools.call("scene_history", action="restore", name="plan_a", dry_run=True)
    assert list(tools.scene.nodes) == ["a", "c"]
    tools.call("scene_history", action="restore", name="plan_a")
    assert list(tools.scene.nodes) == ["a", "b"]
    tools.call("undo_last")
    assert list(tools.scene.nodes) == ["a", "c"]
    tools.call("scene_history", action="redo")
    assert tools.fails("scene_history", action="redo")["data"]["error"] == "nothing_to_redo"
    assert "'plan_a'" in tools.fails("scene_history", action="restore", name="plan_b")["message"]
    listing = tools.call("scene_history")
    assert [commit["tool"] for commit in listing["commits"][:4]] == ["redo", "undo", "restore", "add_primitive"]
    assert [checkpoint["name"] for checkpoint in listing["checkpoints"]] == ["plan_a"]


def test_another_clients_edit_is_undone_only_by_force(tools):
    tools.service.dispatcher.call("add_primitive", {}, Caller("colleague"))
    assert "colleague" in tools.fails("undo_last")["message"]
    tools.call("undo_last", force=True)
    assert not tools.scene.nodes


def test_a_brief_batch_says_only_what_is_news(tools):
    steps = [{"tool": "add_primitive", "arguments": {"name": f"post_{n}", "x": 2 * n, "y": 0.5}} for n in range(38)]
    steps.append({"tool": "add_primitive", "arguments": {"name": "post_0", "y": 5}})
    steps.append({"tool": "measure_scene", "arguments": {"name": "post_1", "target": "post_2"}})
    envelope = tools.envelope("run_batch", steps=steps, brief=True)
    data = envelope["data"]
    assert len(str(envelope)) < 1500
    assert (len(data["added"]), data["total"], data["problems"][0]["kind"]) == (39, 40, "floating")
    assert data["remarks"] == ["Step 39: The name 'post_0' was taken, so use 'post_0_2' from now on."]
    assert [(answer["step"], answer["data"]["distance"]) for answer in data["answers"]] == [(40, 1)]


def test_a_brief_batch_has_the_unmet_rules_that_it_speaks_of_and_no_parts(tools):
    tools.call("add_room", name="room", width=4, depth=4, openings=[{"kind": "door", "wall": "front"}])
    tools.call("add_object", kind="counter", position=[0, 0, -1.7], parameters={"accessible": True})
    rule = {"name": "chair", "rule": "far_from", "target": "counter", "distance": 9}
    steps = [
        {"tool": "update_object", "arguments": {"name": "counter", "parameters": {"accessible": False}}},
        {"tool": "arrange_room", "arguments": {"room": "room", "add": [{"kind": "chair"}], "rules": [rule]}},
    ]
    data = tools.call("run_batch", steps=steps, brief=True)
    assert [(one["step"], one["name"], one["rule"]) for one in data["unmet"]] == [(2, "chair", "far_from")]
    assert data["added"] == ["chair"]
