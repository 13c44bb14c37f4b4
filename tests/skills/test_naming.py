"""Clashing names, versions, and more tools than a client can list."""

import json

from scenewright.skills.manifest import BUNDLED
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Effect, Tool
from tests.skills.packages import answering, errors, listed, write_package


def test_a_name_in_two_skills_runs_neither_and_both_are_reachable(serve, root):
    write_package(root, "red-kit", paint=answering("red"))
    write_package(root, "blue", paint=answering("blue"), wash=answering("wet"))
    tools = serve()
    assert {"paint", "red-kit__paint", "blue__paint", "wash"} - listed(tools).keys() == {"paint"}
    for name, answer in (("red-kit__paint", "red"), ("red_kit__paint", "red"), ("blue__wash", "wet")):
        assert tools.call(name)["answer"] == tools.call("run_skill", tool=name)["answer"] == answer
    for failure in (tools.fails("paint"), tools.fails("run_skill", tool="paint")):
        assert failure["data"]["error"] == "ambiguous_tool"
        assert "blue__paint or red-kit__paint" in failure["message"]
    assert errors(tools) == []


def test_built_in_and_bundled_tools_keep_their_names(serve, root):
    write_package(root, add_primitive=answering(1), add_room=answering(2), run_skill=answering(3))
    tools = serve()
    assert (tools.call("add_primitive")["name"], tools.call("add_room")["name"]) == ("cube", "room")
    assert [tools.call(f"kit__{name}")["answer"] for name in ("add_primitive", "add_room", "run_skill")] == [1, 2, 3]
    assert "kit__add_primitive" in tools.fails("run_skill", tool="add_primitive")["message"]


def test_run_skill_never_reaches_a_built_in_tool_even_one_added_later(serve, root):
    write_package(root, open_valve=answering("skill"))
    tools, opened = serve(), []
    valve = Tool("open_valve", "", {}, dict, lambda *_: opened.append(1) or Reply(""), Effect.OUTSIDE)
    tools.service.registry.change(add=[valve])
    for arguments in ({"tool": "open_valve"}, {"tool": "open_valve", "version": "*"}, {"tool": "undo_last"}):
        assert tools.fails("run_skill", **arguments)["data"]["error"] == "not_a_skill"
    assert not opened
    assert tools.call("kit__open_valve")["answer"] == "skill"


def test_skills_with_names_in_other_scripts_stay_apart(serve, root):
    for name in ("家具", "房间"):
        write_package(root, name, make=answering(name))
    tools = serve()
    names = [name for name in listed(tools) if name.endswith("__make")]
    assert all(name.isascii() for name in names)
    assert {tools.call(name)["answer"] for name in names} == {"家具", "房间"}


def test_version_picks_among_packages_of_one_name(serve, root):
    for version in ("1.2.0", "1.10.0", "2.0.0", "3.0.0-beta.1"):
        write_package(root, version=version, folder=f"kit-{version}", which=answering(version))
    tools = serve()
    assert tools.call("which")["answer"] == "2.0.0"
    for wanted, found in (("^1.0.0", "1.10.0"), ("~1.2", "1.2.0"), ("3.0.0-beta.1", "3.0.0-beta.1"), (2, "2.0.0")):
        assert tools.call("run_skill", tool="which", version=wanted)["answer"] == found
    assert "1.2.0, 1.10.0, 2.0.0" in tools.fails("run_skill", tool="which", version="^4")["message"]
    assert "^1.2.0" in tools.fails("run_skill", tool="which", version="newest")["message"]


def test_beyond_fifteen_tools_the_rest_are_found_and_run_through_the_two_tools(serve, root):
    for number in range(120):
        write_package(root, f"kit{number:03}", **{f"tool{number}": answering(number)})
    tools = serve()
    assert [name for name in listed(tools) if name.startswith("tool")] == [f"tool{number}" for number in range(15)]
    assert {"add_room", "add_furniture", "list_skills", "run_skill"} <= listed(tools).keys()
    first = tools.call("list_skills")
    rest = tools.call("list_skills", cursor=first["next_cursor"])
    total = 120 + len(list(BUNDLED.glob("*/SKILL.md")))
    assert (len(first["skills"] + rest["skills"]), first["total"], rest["next_cursor"]) == (total, total, None)
    assert [skill["name"] for skill in tools.call("list_skills", query="tool119")["skills"]] == ["kit119"]
    assert tools.call("run_skill", tool="tool119")["answer"] == 119
    assert "Did you mean 'tool119'" in tools.fails("run_skill", tool="toool119")["message"]
    assert "Did you mean 'kit119'" in tools.fails("list_skills", name="kitt119")["message"]


def test_the_four_tools_fit_their_share_of_the_list(tools):
    four = [listed(tools)[name] for name in ("list_skills", "run_skill", "add_room", "add_furniture")]
    assert len(json.dumps([(t.name, t.description, t.input_schema) for t in four], separators=(",", ":"))) <= 4500


def test_schemas_too_long_for_one_reply_come_tool_by_tool(serve, root):
    schema = {"properties": {"a": {"description": "x" * 9000}}}
    write_package(root, **{name: {"input_schema": schema} for name in ("one", "two", "three")})
    tools = serve()
    (skill,) = tools.call("list_skills", name="kit")["skills"]
    assert (len(skill["tools"]), "tool's name" in skill["note"]) == (3, True)
    (tool,) = tools.call("list_skills", name="two")["skills"][0]["tools"]
    assert (tool["name"], tool["input_schema"]) == ("two", schema)
