from unittest.mock import Mock

import numpy as np
import pytest
import trimesh

from scenewright.geometry import contact
from scenewright.spatial.check import find_problems
from scenewright.spatial.fixes import Fixer
from scenewright.spatial.survey import Survey
from tests.spatial.shapes import (
    add_mesh,
    add_random,
    add_sample,
    box,
    chair,
    kinds_and_names,
    room,
    run_fix,
    shelf,
    table,
)

CUP = {"primitive": "cylinder", "dimensions": (0.1, 0.1, 0.1)}


def whole(tools, **arguments):
    return kinds_and_names(tools.call("check_scene", limit=1000, **arguments))


def assert_fixed(tools, problem):
    assert run_fix(tools, problem)["problems"] == []
    assert whole(tools) == []


def test_the_first_cube_is_no_problem_and_the_second_overlaps_it(tools):
    assert tools.call("add_primitive")["problems"] == []
    (problem,) = tools.call("add_primitive")["problems"]
    assert (problem["kind"], problem["objects"], problem["depth"]) == ("overlap", ["cube_2", "cube"], 1)
    assert_fixed(tools, problem)


def test_a_box_sunk_in_a_table_is_lifted_by_its_fix(tools):
    table(tools)
    assert box(tools, "cup", at=(0.5, 0.75, 0), **CUP)["problems"] == []
    (problem,) = box(tools, "crate", (0.3, 0.3, 0.3), (0, 0.73, 0))["problems"]
    assert problem == {
        "kind": "overlap",
        "objects": ["crate", "table"],
        "depth": 0.02,
        "fix": {"tool": "transform_object", "arguments": {"name": "crate", "position": [0, 0.9, 0]}},
    }
    assert_fixed(tools, problem)


@pytest.mark.parametrize("mesh", [False, True])
@pytest.mark.parametrize("yaw", [0, 25])
@pytest.mark.parametrize("size", [0.01, 1, 100])
@pytest.mark.parametrize(
    ("gap", "kinds"), [(-0.0015, ["overlap"]), (-0.0009, []), (0, []), (0.005, []), (0.006, ["floating"])]
)
def test_tolerances_are_absolute_except_for_small_parts(tools, size, gap, kinds, yaw, mesh):
    gap *= min(1, size / 0.1)
    square = [[u * size / 2, v * size / 2] for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    form = {"primitive": "prism", "outline": square} if mesh else {}
    tools.call("add_primitive", size=size, y=size / 2, **form)
    added = tools.call("add_primitive", size=size, y=1.5 * size + gap, rotation=[0, yaw, 0], **form)
    assert [problem["kind"] for problem in added["problems"]] == kinds


@pytest.mark.parametrize("shift", [0, 0.5])
@pytest.mark.parametrize("primitive", ["prism", "lathe", "torus"])
def test_meshes_whose_faces_coincide_still_overlap(tools, primitive, shift):
    form = {"prism": {"outline": [[0, 0], [1, 0], [1, 1], [0, 1]]}, "lathe": {"profile": [[1, 0], [1, 1]]}, "torus": {}}
    tools.call("add_primitive", primitive=primitive, **form[primitive])
    (problem,) = tools.call("add_primitive", primitive=primitive, x=shift, **form[primitive])["problems"]
    assert problem["kind"] == "overlap"
    assert run_fix(tools, problem)["problems"] == []


def test_taking_the_table_away_leaves_all_that_was_on_it_floating(tools):
    table(tools)
    box(tools, "plate", (0.3, 0.02, 0.3), on="table")
    box(tools, "cup", on="plate", **CUP)
    moved = tools.call("transform_object", name="table", dx=5, dry_run=True)
    deleted = tools.call("delete_object", name="table")
    assert kinds_and_names(moved) == kinds_and_names(deleted) == [("floating", "cup"), ("floating", "plate")]
    assert deleted["problems"][0]["gap"] == 0.75
    assert_fixed(tools, deleted["problems"][1])
    assert kinds_and_names(tools.call("undo_last")) == kinds_and_names(deleted)


def test_a_lifted_group_comes_down_as_one_and_a_long_row_one_by_one(tools):
    tools.call("add_primitive", name="stack", primitive="group")
    for y in range(3):
        box(tools, "crate", (1, 1, 1), (0, y, 0), parent="stack")
    lifted = tools.call("transform_object", name="stack", dy=3)["problems"][0]
    assert lifted["fix"] == {"tool": "transform_object", "arguments": {"name": "stack", "position": [0, 0, 0]}}
    assert_fixed(tools, lifted)
    box(tools, "book", (0.1, 0.3, 0.2), (9, 1, 0))
    first = tools.call("duplicate_object", name="book", count=30, offset=[0.1, 0, 0])["problems"][0]
    assert first["fix"] == {"tool": "place_object", "arguments": {"name": "book_2", "relation": "ground"}}


def test_removing_a_part_or_a_tag_is_noticed(tools):
    shelf(tools)
    box(tools, "cup", at=(0, 0.6, 0), **CUP)
    assert kinds_and_names(tools.call("delete_object", name="shelf_board_2")) == [("floating", "cup")]
    assert tools.call("update_object", name="cup", add_tags=["fixed"])["problems"] == []
    assert box(tools, "lid", at=(0, 0.7, 0), **CUP)["problems"] == []
    untagged = tools.call("update_object", name="cup", remove_tags=["fixed"])
    assert kinds_and_names(untagged) == [("floating", "cup"), ("floating", "lid")]
    assert ("overlap", "shelf", "shelf_side") in kinds_and_names(
        tools.call("update_object", name="shelf_side", part=False)
    )


def test_an_edit_reports_only_what_it_caused(tools):
    box(tools, "balloon", (1, 1, 1), (0, 3, 0))
    assert box(tools, "crate", (1, 1, 1), (5, 0, 0))["problems"] == []
    assert tools.call("set_material", name="balloon", color="red")["problems"] == []
    moved = tools.call("transform_object", name="balloon", dx=1)
    assert (moved["problems"], moved["problems_older"]) == ([], 1)


def test_a_batch_reports_its_end_state(tools):
    steps = [
        {"tool": "add_primitive", "arguments": {"name": "top", "y": 1.5}},
        {"tool": "add_primitive", "arguments": {"name": "bottom", "y": 0.5}},
    ]
    assert tools.call("run_batch", steps=steps)["problems"] == []


def test_ordinary_arrangements_raise_no_alarm(tools):
    room(tools)
    table(tools)
    chair(tools, at=(0, 0, -0.4))
    for x in range(4):
        box(tools, "book", (0.04, 0.25, 0.2), (0.04 * x, 0.75, 0))
    box(tools, "ledge", (0.25, 0.02, 1), (-1.875, 1.5, 0))
    box(tools, "vase", at=(-1.9, 1.52, 0), **CUP)
    box(tools, "rug", (1, 0, 1), (0, 0, 1), primitive="plane")
    box(tools, "spawn", (1, 1, 1), (0, 0.6, 0), tags=["marker"])
    box(tools, "lamp", (0.3, 0.3, 0.3), (0, 2, 0), tags=["fixed"])
    box(tools, "ceiling", (4.2, 0, 5.2), (0, 2.5, 0), primitive="plane")
    box(tools, "speaker", (0.3, 0.3, 0.3), (1, 2.2, 0), primitive="prism", outline=[[0, 0], [1, 0], [0, 1]])
    assert whole(tools) == []


def test_a_peg_in_its_hole_is_no_overlap(tools):
    box(tools, "plate", (1, 0.1, 1))
    box(tools, "peg", (0.4, 0.3, 0.4), primitive="cylinder", rotation=[0, 11, 0])
    box(tools, "drill", (0.4, 0.3, 0.4), (0, -0.1, 0), primitive="cylinder")
    assert tools.call("combine_objects", operation="subtract", names=["plate", "drill"])["problems"] == []
    assert whole(tools) == []
    assert kinds_and_names(tools.call("transform_object", name="peg", dx=0.003)) == [("overlap", "peg", "plate")]


def test_a_tucked_in_sample_chair_is_no_problem_until_it_is_pushed_too_far(tools, shared):
    add_sample(tools.scene, shared, "table_medium")
    add_sample(tools.scene, shared, "chair_A", position=(0, 0, -1))
    assert whole(tools) == []
    assert tools.call("measure_scene", name="chair_a", target="table_medium")["distance"] == pytest.approx(
        0.1, abs=2e-3
    )
    (problem,) = tools.call("transform_object", name="chair_a", dz=0.3)["problems"]
    assert problem["fix"]["arguments"] == {
        "name": "chair_a",
        "position": pytest.approx([0, 0, -0.7 - problem["depth"]]),
    }
    assert_fixed(tools, problem)


def test_something_buried_in_an_open_mesh_overlaps_it(tools, shared):
    add_sample(tools.scene, shared, "bed_double_A")
    (problem,) = box(tools, "pea", (0.02, 0.02, 0.02), (0.2, 0.35, 0))["problems"][:1]
    assert (problem["kind"], problem["objects"]) == ("overlap", ["pea", "bed_double_a"])
    assert_fixed(tools, problem)


@pytest.mark.parametrize("primitive", ["cube", "cylinder"])
@pytest.mark.parametrize(("x", "unstable"), [(0.75, False), (0.85, True)])
def test_a_centre_past_the_edge_is_unstable(tools, primitive, x, unstable):
    table(tools)
    problems = box(tools, "crate", (0.4, 0.4, 0.4), (x, 0.75, 0), primitive=primitive)["problems"]
    assert [problem["kind"] for problem in problems] == ["unstable"] * unstable
    for problem in problems:
        assert_fixed(tools, problem)


def test_a_bridge_is_steady_until_a_pier_goes(tools):
    for x in (-1, 1):
        box(tools, "pier", (0.2, 1, 0.2), (x, 0, 0))
    assert box(tools, "deck", (2.4, 0.1, 0.5), (0, 1, 0))["problems"] == []
    (problem,) = tools.call("delete_object", name="pier")["problems"]
    assert (problem["kind"], problem["objects"]) == ("unstable", ["deck"])
    assert_fixed(tools, problem)


def test_a_wardrobe_blocks_a_door_on_its_own_floor_only(tools):
    room(tools)
    (problem,) = box(tools, "wardrobe", (1.2, 2, 0.6), (0, 0, 2))["problems"]
    assert (problem["kind"], problem["objects"]) == ("blocked", ["wardrobe", "swing"])
    assert box(tools, "upstairs", (1.2, 2, 0.6), (0, 3, 2), tags=["fixed"])["problems"] == []
    assert_fixed(tools, problem)


def test_a_keep_clear_part_is_not_solid(tools):
    box(tools, "oven", (1, 1, 1))
    box(tools, "front", (1, 1, 1.2), (0, 0, 0.9), parent="oven", part=True, tags=["keep_clear"])
    assert kinds_and_names(box(tools, "bin", at=(0, 0, 1), **CUP)) == [("blocked", "bin", "front")]


def test_fixes_respect_locks_and_parents(tools):
    box(tools, "crate", (1, 1, 1))
    box(tools, "inner", (2, 0.5, 2), parent="crate")
    tools.call("update_object", name="*", locked=True)
    (problem,) = tools.call("check_scene")["problems"]
    assert_fixed(tools, problem)
    assert all(node["locked"] for node in tools.scene.query())


def test_check_scene_filters_counts_and_pages_while_things_are_fixed(tools):
    box(tools, "cloud", (1, 1, 1), (0, 3, 0))
    tools.call("duplicate_object", name="cloud", count=11, offset=[2, 0, 0])
    for _ in range(2):
        box(tools, "rock", (1, 1, 1), (0, 0, 5))
    assert tools.call("check_scene", limit=0)["counts"] == {"overlap": 1, "floating": 12}
    assert whole(tools, kinds=["overlap"]) == whole(tools, pattern="rock_2") == [("overlap", "rock", "rock_2")]
    assert "'rock'" in tools.fails("check_scene", pattern="rok")["message"]
    assert "cursor" in tools.fails("check_scene", cursor="x")["message"]
    seen, page = [], {"next_cursor": None}
    while not seen or page["next_cursor"]:
        page = tools.call("check_scene", limit=5, cursor=page["next_cursor"])
        seen += page["problems"]
        run_fix(tools, page["problems"][0])
    assert len(seen) == len({str(problem["objects"]) for problem in seen}) == 13


def test_many_problems_are_cut_and_a_huge_edit_says_that_it_was_partly_checked(tools):
    box(tools, "cloud", (1, 1, 1), (0, 3, 0))
    some = tools.call("duplicate_object", name="cloud", count=30, offset=[2, 0, 0])
    assert (len(some["problems"]), some["problems_total"]) == (10, 30)
    assert "problems_partial" not in some
    box(tools, "tile", (1, 1, 1))
    assert (
        "check_scene"
        in tools.call("duplicate_object", name="tile", grid=[80, 1, 80], spacing=[2, 0, 2])["problems_partial"]
    )


def test_a_pile_gives_a_problem_for_each_object_not_for_each_pair(tools):
    box(tools, "crate", (1, 1, 1))
    assert "pile" in tools.call("duplicate_object", name="crate", count=999, offset=[0.0001, 0, 0])["problems_partial"]
    found = tools.call("check_scene", limit=2)
    assert 999 <= found["total"] < 3000
    assert "pile" in found["partial"]


def test_a_tall_tower_is_held_until_its_foot_goes(tools):
    box(tools, "brick", (1, 0.1, 1))
    assert tools.call("duplicate_object", name="brick", count=400, offset=[0, 0.1, 0])["problems"] == []
    assert box(tools, "flag", at=(0, 40.1, 0), **CUP)["problems"] == []
    assert tools.call("delete_object", name="brick_2")["problems_total"] == 400


def test_the_whole_scene_check_agrees_with_asking_body_by_body(scene):
    rng = np.random.default_rng(0)
    scene.add_primitive("deck", dimensions=(12, 1, 12), position=(0, 0.5, 0))
    for _ in range(300):
        x, z = rng.uniform(-7, 7, 2)
        y = 0.2 + rng.choice([0, 0.99, 1, 1, 1.004, 1.1, 1.4])
        scene.add_primitive(
            None, str(rng.choice(["cube", "sphere"])), (x, y, z), 0.4, rotation=(0, rng.uniform(0, 90), 0)
        )
    store = scene.ledger.store
    survey = Survey(store.copy())
    expected = {
        problem for body in store.nodes for problem in (*survey.collisions(body), *survey.lack_of_support(body))
    }
    assert set(find_problems(store).problems) == expected
    assert {problem.kind for problem in expected} == {"overlap", "floating", "unstable"}


@pytest.mark.parametrize("seed", range(4))
def test_an_edits_report_is_the_difference_between_two_fresh_checks(tools, monkeypatch, seed):
    monkeypatch.setattr(Fixer, "move", lambda *_, **__: None)  # Searching for fixes would take most of the time.
    rng = np.random.default_rng(seed)
    store = tools.scene.ledger.store

    def named(problems):
        present = (problem for problem in problems if store.nodes.keys() >= set(problem.ids))
        return {(kind, *sorted(store.nodes[body].name for body in ids)) for kind, ids in present}

    def fresh():
        return set(find_problems(store.copy()).problems)

    for _ in range(70):
        names = list(tools.scene.nodes)
        name, other = (str(rng.choice(names or ["none"])) for _ in range(2))
        x, y, z = (rng.integers(0, 3, 3) * (0.6, 1, 0.6)).tolist()
        tag = [str(rng.choice(["fixed", "marker", "keep_clear"]))]
        options = [
            *[("add_primitive", {"x": x, "y": y + 0.5, "z": z})] * 3,
            ("transform_object", {"name": name, "position": [x, y + 0.5, z]}),
            ("delete_object", {"name": name}),
            ("update_object", {"name": name, "parent": other, "part": bool(x)}),
            ("update_object", {"name": name, "add_tags" if z else "remove_tags": tag}),
            ("undo_last", {}),
        ]
        tool, arguments = options[rng.integers(len(options))]
        before = fresh()
        tools.envelope(tool, **arguments, dry_run=True)
        reply = tools.envelope(tool, **arguments)
        assert reply["data"].get("error") != "internal_error"
        # What floated and is now held badly is no worse off, and is only sure to be reported if the edit touches it.
        excused = {problem._replace(kind="unstable") for problem in before if problem.kind == "floating"}
        caused, excused = (named(problems) for problems in (fresh() - before, excused))
        if reply["ok"] and len(caused) <= 10:
            assert caused - excused <= set(kinds_and_names(reply["data"])) <= caused, (tool, arguments)


@pytest.mark.parametrize("seed", range(4))
def test_running_any_fix_removes_its_problem(tools, seed):
    rng = np.random.default_rng(seed)
    table(tools)
    box(tools, "aisle", (1, 2, 1), (1, 0, 0), tags=["keep_clear"])
    for number in range(7):
        add_random(tools.scene, rng, f"thing_{number}", 0.9, tilted=seed % 2, lift=1.1)
    problems = tools.call("check_scene")["problems"]
    assert problems
    settled = [problem for problem in problems if not problem.get("manual")]
    assert len(settled) > len(problems) / 2
    for problem in settled:
        assert run_fix(tools, problem)["problems"] == []
        remaining = find_problems(tools.scene.ledger.store).problems
        ids = {tools.scene.ledger.store.ids_by_name[name] for name in problem["objects"]}
        assert not any(other.kind == problem["kind"] and set(other.ids) == ids for other in remaining), problem
        tools.scene.undo()


def test_fixes_can_all_be_run_in_turn_and_twice(tools):
    table(tools)
    for x in range(6):
        box(tools, "book", (0.04, 0.25, 0.2), (0.04 * x, 1.2, 0))
    box(tools, "crate", (0.2, 0.2, 0.2), (-0.5, 0.73, 0))
    problems = tools.call("check_scene")["problems"]
    assert len(problems) == 7
    for problem in problems * 2:
        run_fix(tools, problem)
    assert {node.bounds[0][1] for node in tools.scene.query("*") if node.name != "table"} == {0.75}
    assert whole(tools) == []


def test_models_added_at_one_point_are_each_offered_a_place_of_their_own(tools, shared):
    for sample in ("table_medium", "chair_A", "armchair", "bed_double_A", "lamp_table"):
        add_sample(tools.scene, shared, sample)
    problems = tools.call("check_scene")["problems"]
    assert len({str(problem["fix"]) for problem in problems}) == 4 < len(problems)
    for problem in problems:
        run_fix(tools, problem)
    assert whole(tools) == []
    assert {node.position[1] for node in tools.scene.query()} == {0}


def test_two_dense_meshes_in_one_place_cost_few_triangle_tests(tools, monkeypatch):
    ball = trimesh.creation.icosphere(4)
    for name in ("first", "second"):
        add_mesh(tools.scene, name, ball.vertices, ball.faces, (0, 1, 0))
    monkeypatch.setattr(contact, "_faceted_overlap", counter := Mock(wraps=contact._faceted_overlap))
    (problem,) = tools.call("check_scene")["problems"]
    assert problem["depth"] == pytest.approx(2, abs=0.01)
    assert counter.call_count < 8
    assert_fixed(tools, problem)


def test_a_pile_of_meshes_gets_fixes_and_can_be_stood_on(tools):
    tools.call("add_primitive", name="ring", primitive="torus")
    problem = tools.call("duplicate_object", name="ring", count=100, offset=[0, 0, 0])["problems"][0]
    assert tools.call("query_scene", where={"on": "ring"})["total"] == 0
    assert tools.call("add_primitive", size=0.2, on="ring")["problems"] == []
    run_fix(tools, problem)
    assert tools.call("measure_scene", name=problem["objects"][0], target=problem["objects"][1])["depth"] == 0
