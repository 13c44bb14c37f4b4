"""Kinds that skill packages offer."""

import pytest

from scenewright.skills import kinds
from tests.support import eventually

MANIFEST = """---
name: catalogue
kinds:
  - name: crate
    description: A shipping crate.
    synonyms: [箱子]
    units: cm
    parameters: {width: 50}
    steps:
      - {tool: add_primitive, arguments: {y: 25, dimensions: ["=width", 50, 50]}}
  - name: post
    size: [0.1, 1, 0.1]
    parameters:
      cap: {default: round, choices: [round, none]}
---
"""
POST = """from scenewright import Part

def post(width, height, depth, cap):
    yield Part("shaft", "cylinder", (0, height / 2, 0), (width, height, depth), color="gray")
    if cap == "round":
        yield Part("cap", "sphere", (0, height, 0), (width, 0.1, depth), role="cap")
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "skills" / "catalogue"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(MANIFEST, encoding="utf-8")
    (folder / "post.py").write_text(POST, encoding="utf-8")
    return folder


@pytest.fixture
def tools(open_tools, package):
    return open_tools(SCENE_SKILL_PATHS=str(package.parent))


def test_steps_and_functions_cost_no_tool(tools, open_tools):
    assert len(tools.service.dispatcher.listed()) == len(open_tools().service.dispatcher.listed())
    assert tools.call("add_object", kind="crate", parameters={"width": 80})["dimensions"] == [0.8, 0.5, 0.5]
    assert tools.call("add_object", kind="post", position=[2, 0, 0])["dimensions"] == [0.1, 1.05, 0.1]
    assert tools.call("transform_object", name="post", dimensions=[0.1, 2, 0.1])["parameters"]["height"] == 1.95
    assert "one of round, none" in tools.fails("add_object", kind="post", parameters={"cap": "flat"})["message"]
    assert tools.call("list_kinds", query="箱子")["kinds"][0] == {"name": "crate", "description": "A shipping crate."}
    assert tools.call("list_kinds", name="post")["roles"] == ["main", "cap"]
    assert tools.call("list_skills", query="crate")["skills"][0]["kinds"] == ["crate", "post"]


def test_they_reload_live_and_nothing_is_remade_until_it_is_edited(tools, package):
    tools.call("add_object", kind="post")
    (package / "post.py").write_text(POST.replace("gray", "yellow"), encoding="utf-8")
    eventually(lambda: tools.call("add_object", kind="post", dry_run=True)["color"] == "#ffff00")
    assert tools.scene.get("post").color == "#808080"
    assert tools.call("update_object", name="post", parameters={})["color"] == "#ffff00"


def test_a_broken_edit_is_reported_and_the_last_good_kinds_stay(tools, package):
    tools.call("add_object", kind="crate")
    (package / "SKILL.md").write_text(MANIFEST.replace("=width", "=wdth"), encoding="utf-8")
    (error,) = tools.call("list_skills")["errors"]
    assert error["line"] == 4 and "Did you mean 'width'" in error["message"]
    tools.call("add_object", kind="crate")


def test_without_its_package_an_object_opens_whole(tools, open_tools):
    before = tools.call("add_object", kind="post")
    bare = open_tools()
    assert bare.scene.get("post").to_dict().items() <= before.items()
    assert "No kind is named 'post'" in bare.fails("update_object", name="post", parameters={"height": 2})["message"]
    assert bare.call("transform_object", name="post", dimensions=[1, 1, 1])["dimensions"] == [1, 1, 1]


@pytest.mark.parametrize(
    ("body", "words"),
    [("1 / 0", "post.py:4"), ("while True: pass", "did not finish"), ("while True: yield Part('a')", "10,000 parts")],
)
def test_a_function_that_fails_or_never_ends_changes_nothing(tools, package, monkeypatch, body, words):
    monkeypatch.setattr(kinds, "DEFAULT_TIMEOUT", 0.2 if "pass" in body else 60)
    (package / "post.py").write_text(POST.partition("    yield")[0] + f"    {body}\n", encoding="utf-8")
    message = tools.fails("add_object", kind="post")["message"]
    assert "Kind 'post'" in message and words in message
