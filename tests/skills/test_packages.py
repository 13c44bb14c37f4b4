"""The forms that a package may take, and how a broken one is reported."""

import pytest

from tests.skills.packages import answering, errors, listed, write, write_package
from tests.support import require

MANIFEST = """\
---
name: paint
description: 给物体上色的工具，也能用来画线
tools:
  - name: hello
---
Above.

---

Below.
"""


def test_the_outside_demo_package_runs_unchanged(open_tools, shared):
    tools = open_tools(DCC_MCP_SCENE_SKILL_PATHS=str(shared / "skills"))
    assert listed(tools)["create_ball"].description == "在地面上放一个球"
    made = tools.envelope("create_ball", radius=2)
    assert made["message"] == "made ball"
    assert made["data"] == {"object_name": "ball", "radius": 2, "problems": [], "revision": 1}
    assert "too big" in tools.fails("create_ball", radius=51)["message"]
    assert "radius" in tools.fails("create_ball", radius=0.01)["message"]
    assert not list(shared.glob("skills/**/__pycache__/create_ball*"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_manifest_loads_however_it_was_saved(serve, root, encoding, newline):
    write(root / "paint" / "hello.py", answering(1))
    (root / "paint" / "SKILL.md").write_bytes(MANIFEST.replace("\n", newline).encode(encoding))
    tools = serve()
    (skill,) = tools.call("list_skills", name="paint")["skills"]
    assert skill["description"] == "给物体上色的工具，也能用来画线"
    assert skill["instructions"] == "Above.\n\n---\n\nBelow."
    assert tools.call("hello")["answer"] == 1


def test_a_manifest_copied_from_a_web_page_keeps_its_tools(serve, root):
    write(root / "paint" / "hello.py", answering(1))
    write(root / "paint" / "SKILL.md", MANIFEST.replace(" ", "\xa0"))
    assert serve().call("hello")["answer"] == 1


def test_a_linked_package_loads_once_and_no_tool_writes_in_it(serve, root, tmp_path):
    real = write_package(tmp_path / "elsewhere", hello=answering(1))
    try:
        (root / "link").symlink_to(real, target_is_directory=True)
    except OSError:
        require(False, "links cannot be made here")
    (root / "again").symlink_to(real, target_is_directory=True)
    (root / "loop").symlink_to(root, target_is_directory=True)
    (root / "nowhere").symlink_to(root / "nowhere")
    tools = serve()
    assert tools.call("hello")["answer"] == 1
    assert len(tools.call("list_skills", name="kit")["skills"]) == 1
    for path in ("elsewhere/kit/x.json", "skills/x.json", "skills/link/x.json"):
        assert tools.fails("export_scene", path=path)["data"]["error"] == "protected"


def test_the_dcc_mcp_form_loads_whatever_its_dcc(serve, root):
    write(
        root / "team" / "maya-geo" / "SKILL.md",
        """
        ---
        name: maya-geo
        description: >-
          Makes things: in Maya.
        metadata:
          dcc-mcp:
            dcc: maya
            version: 1.10
            tags: "geo, create"
            tools: tools.yaml
        ---
        """,
    )
    write(
        root / "team" / "maya-geo" / "tools.yaml",
        """
        tools:
          - name: count
            source_file: scripts/counting.py
            annotations: {read_only_hint: true}
            input_schema:
              properties:
                on: &choice {enum: [yes, no], default: no}
                again: *choice
                step: {type: number, default: 1e-3}  # A comment.
        """,
    )
    write(root / "team" / "maya-geo" / "scripts" / "_common.py", "WORD = 'counted'")
    write(
        root / "team" / "maya-geo" / "scripts" / "counting.py",
        """
        from _common import WORD
        from dcc_mcp_core.skill import run_main, skill_entry, skill_error, skill_exception, skill_success

        @skill_entry
        def main(**params):
            return skill_success(WORD, prompt="Go on.", **params)

        if __name__ == "__main__":
            run_main(main)
        """,
    )
    tools = serve()
    (skill,) = tools.call("list_skills", query="MAYA geo")["skills"]
    assert (skill["version"], skill["dcc"], skill["tags"]) == ("1.10.0", "maya", ["geo", "create"])
    assert skill["tools"][0]["effect"] == "read"
    assert tools.envelope("count", on="yes") == {
        "ok": True,
        "message": "counted",
        "data": {"prompt": "Go on.", "on": "yes", "again": "no", "step": 0.001},
    }


def test_a_plain_agent_skill_has_instructions_and_no_tools(serve, root):
    write(
        root / "style" / "SKILL.md", "---\nname: style\ndescription: Ours.\nmetadata: {version: draft}\n---\nBe bold."
    )
    write(root / "style" / "scripts" / "lint.py", answering(1))
    found = serve().call("list_skills", name="style")
    assert [(skill["tools"], skill["instructions"]) for skill in found["skills"]] == [([], "Be bold.")]
    assert found["errors"] == []


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ("name: bad\ndescription: Use when: x", 3, "quote it"),
        ("name: bad\ndescription: paint it #ff0000", 3, "quote it"),
        ("name: bad\ndescription: paint\n  it # red", 4, "quote it"),
        (
            "name: bad\ntools:\n- name: t\n  input_schema:\n    properties:\n      c:\n        default: #f00",
            8,
            "quote it",
        ),
        ("name: bad\ntools:\n\t- name: t", 4, "tabs"),
        ("description: no name", 2, "name is missing"),
        ("name: bad\nname: worse", 3, "twice"),
        ("name: bad\nversion: newest", 3, "1.0.0"),
        ("name: bad\ntools: 5", 3, "must be a list"),
        ("name: bad\ntools: gone.yaml", 3, "not in the package"),
        ("name: bad\ntools:\n- name: two words", 4, "ASCII"),
        ("name: bad\ntools:\n- name: t\n- name: t", 5, "Two tools"),
        ("name: bad\ntools:\n- name: t\n  effect: history", 5, "read, edit, outside"),
        ("name: bad\ntools:\n- name: t\n  timeout: long", 5, "seconds"),
        ("name: bad\ntools:\n- name: t\n  source_file: ../good/fine.py", 5, "inside the package"),
        ("name: bad\ntools:\n- name: t\n  source_file: gone.py", 4, "gone.py"),
        ('name: bad\ntools:\n- name: t\n  input_schema: |\n    {\n    "type" "object"\n    }', 7, "not valid JSON"),
        ("name: bad\ntools:\n- name: t\n  input_schema: {properties: {a: {type: numbr}}}", 5, "'number'"),
        ("name: bad\ntools:\n- name: t\n  input_schema: {properties: {a: {minimum: low}}}", 5, "a.minimum"),
        ("name: bad\ntools:\n- name: t\n  input_schema: {properties: {a: {$ref: '#/$defs/x'}}}", 5, "$defs"),
        ("name: bad\ntools:\n- name: t\n  input_schema: {type: array}", 5, "'object'"),
        ("name: bad\ntags: " + "[" * 5000, 3, "nest"),
        (
            "name: bad\na0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(9)),
            8,
            "values",
        ),
        ("- a list", 2, "mapping"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_broken_package_is_reported_by_file_and_line_and_harms_no_other(serve, root, header, line, words):
    write_package(root, "good", fine=answering(1))
    write(root / "bad" / "SKILL.md", f"---\n{header}\n---\n")
    write(root / "bad" / "t.py", answering(2))
    tools = serve()
    (error,) = errors(tools)
    assert (error["file"], error["line"]) == (str(root / "bad" / "SKILL.md"), line)
    assert words in error["message"]
    assert "t" not in listed(tools)
    assert tools.call("fine")["answer"] == 1


@pytest.mark.parametrize("content", [b"", b"# No front matter", b"---\nname: open", bytes(range(256))])
def test_a_file_without_front_matter_says_so(serve, root, content):
    (root / "SKILL.md").write_bytes(content)
    assert "front matter" in errors(serve())[0]["message"]


def test_a_broken_script_leaves_the_packages_other_tools_working(serve, root):
    write_package(root, fine=answering(1), typo="x = 1\ndef main(:\n", nameless="def other(): pass")
    tools = serve()
    assert {"fine", "typo", "nameless"} & listed(tools).keys() == {"fine"}
    assert [(error["file"][-7:], error["line"]) for error in errors(tools)] == [("typo.py", 2), ("less.py", 1)]
    assert "typo.py:2" in tools.fails("typo")["message"]


def test_the_script_is_the_source_file_else_the_namesake_else_the_only_one(serve, root):
    write_package(
        root, "a", {"other.py": answering("source")}, first={"source_file": "other.py"}, second=answering("own")
    )
    write(root / "b" / "SKILL.md", "---\nname: b\ntools: [{name: third}, {name: fourth}]\n---")
    write(root / "b" / "scripts" / "all.py", "def third(): return 'named'\ndef main(): return 'main'")
    write(root / "b" / "scripts" / "_private.py", "")
    tools = serve()
    assert [tools.call(name)["answer"] for name in ("first", "second")] == ["source", "own"]
    assert [tools.envelope(name)["message"] for name in ("third", "fourth")] == ["named", "main"]


def test_a_script_is_imported_only_when_called(serve, root, tmp_path):
    marker = tmp_path / "imported"
    write_package(root, hello=f"open({str(marker)!r}, 'a').write('x')\n{answering(1)}")
    tools = serve()
    tools.call("list_skills", name="kit")
    assert not marker.exists()
    tools.call("hello")
    tools.call("hello")
    assert marker.read_text() == "x"


def test_packages_with_helpers_of_one_name_each_get_their_own(serve, root):
    uses = "import helpers\nfrom lib.deep import N\nfrom . import helpers as h\ndef main(): return [helpers.N, N, h.N]"
    for number in (1, 2):
        scripts = {"helpers.py": f"N = {number}", "lib/deep.py": f"N = {number}0"}
        write_package(root, f"kit{number}", scripts, **{f"tool{number}": uses})
    tools = serve()
    assert [tools.call(f"tool{number}")["result"] for number in (1, 2)] == [[1, 10, 1], [2, 20, 2]]


def test_a_missing_skill_folder_is_reported(open_tools, tmp_path):
    (error,) = errors(open_tools(SCENE_SKILL_PATHS=str(tmp_path / "typo")))
    assert (error["file"], error["message"]) == (str(tmp_path / "typo"), "This skill folder does not exist.")
