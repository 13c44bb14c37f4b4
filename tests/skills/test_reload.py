"""Packages that change while the server runs."""

import shutil
import sys

import pytest

from tests.skills.packages import answering, errors, listed, write, write_package
from tests.support import eventually


def test_adding_editing_and_removing_show_by_themselves(open_tools, tmp_path):
    root = tmp_path / "made" / "later"
    tools = open_tools(SCENE_SKILL_PATHS=str(root))
    write_package(root, hello=answering(1))
    eventually(lambda: "hello" in listed(tools))
    write_package(root, hello={"code": answering(1), "description": "New."})
    eventually(lambda: listed(tools)["hello"].description == "New.")
    shutil.rmtree(root / "kit")
    eventually(lambda: "hello" not in listed(tools))
    assert tools.fails("hello")["data"]["error"] == "unknown_tool"


def test_the_very_next_call_runs_an_edited_script_or_helper(serve, root):
    code = "from helper import N\ndef main(): return [N, {}]"
    folder = write_package(root, scripts={"helper.py": "N = 0"}, hello=code.format(0))
    tools = serve()
    modules = []
    for number in range(1, 10):
        write(folder / "hello.py", code.format(number))
        assert tools.call("hello")["result"] == [number - 1, number]
        write(folder / "helper.py", f"N = {number}")
        assert tools.call("hello")["result"] == [number, number]
        modules.append(sum(name.startswith("_scenewright_skill") for name in list(sys.modules)))
    assert modules[-1] == modules[0]
    assert not list(folder.glob("__pycache__"))


def test_a_broken_manifest_keeps_the_last_good_version_until_it_is_mended(serve, root):
    folder = write_package(root, hello=answering(1))
    tools = serve()
    for broken in ("name: kit\ndescription: a: b", "name: kit\ntools: [{name: hello, input_schema: {minLength: x}}]"):
        write(folder / "SKILL.md", f"---\n{broken}\n---")
        assert [error["line"] for error in errors(tools)] == [3]
        assert "hello" in listed(tools)
        assert tools.call("hello")["answer"] == 1
    write_package(root, hello=answering(2))
    assert errors(tools) == []
    assert tools.call("hello")["answer"] == 2


@pytest.mark.parametrize(
    ("broken", "called_before"),
    [("def main(:", True), ("def main(:", False), ("def mian(): pass", False), ("missing\ndef main(): pass", True)],
)
def test_a_broken_script_keeps_the_last_good_version_and_says_so(serve, root, broken, called_before):
    folder = write_package(root, hello=answering(1))
    tools = serve()
    if called_before:
        tools.call("hello")
    write(folder / "hello.py", broken)
    for _ in range(2):  # Before the package is read again, and after.
        reply = tools.envelope("hello")
        assert reply["data"]["answer"] == 1
        assert "hello.py:1" in reply["message"]
        assert [error["file"] for error in errors(tools)] == [str(folder / "hello.py")]
    write(folder / "hello.py", answering(2))
    assert tools.envelope("hello") == {"ok": True, "message": "Ran hello.", "data": {"answer": 2}}
    assert errors(tools) == []


def test_a_script_that_drops_its_scene_is_at_once_kept_out_of_dry_runs(serve, root, tmp_path):
    folder = write_package(root, hello="def main(scene): pass")
    tools = serve()
    write(folder / "hello.py", f"def main(): open({str(tmp_path / 'ran')!r}, 'w').close()")
    tools.fails("hello", dry_run=True)
    assert not (tmp_path / "ran").exists()
