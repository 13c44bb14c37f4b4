"""What a script is given, what becomes of its result, and what is left when it goes wrong."""

import json
import sys
import threading
from types import SimpleNamespace

import pytest

from scenewright import SceneError
from scenewright.skills import lease
from tests.skills.packages import ADDS_BALL, answering, listed, write, write_package
from tests.support import eventually

ECHO = "def main(**params): return {'params': params}"


def after_an_edit(*lines):
    body = "".join(f"\n    {line}" for line in lines)
    return f"import sys, time\nfrom dcc_mcp_core import *\ndef main(scene):\n    scene.add_primitive('made'){body}"


@pytest.fixture
def mailbox(monkeypatch):
    """A module through which a test and its script can hand each other things."""
    module = type(sys)("mailbox_of_test")
    module.gate = threading.Event()
    monkeypatch.setitem(sys.modules, module.__name__, module)
    yield module
    module.gate.set()


def test_a_call_is_one_undo_and_works_in_a_dry_run_and_a_batch(serve, root, tmp_path):
    write_package(root, pair=after_an_edit("scene.add_primitive('other', position=(3, 0, 0))"))
    tools = serve()
    assert tools.call("pair", dry_run=True)["revision"] == 0
    assert tools.call("run_skill", tool="pair", dry_run=True)["revision"] == 0
    assert tools.call("run_skill", tool="pair", arguments={"dry_run": True})["revision"] == 0
    assert tools.fails("run_batch", steps=[{"tool": "pair"}, {"tool": "nothing"}])["data"]["failed_step"] == 2
    assert tools.call("run_batch", steps=[{"tool": "pair"}, {"tool": "run_skill", "arguments": {"tool": "pair"}}])
    assert tools.call("pair")["problems"][0]["kind"] == "overlap"
    assert json.loads((tmp_path / "audit.log").read_text().splitlines()[-1])["tool"] == "pair"
    tools.call("undo_last")
    assert list(tools.scene.nodes) == ["made", "other", "made_2", "other_2"]


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("1 / 0", "script_error", "fail.py:5: ZeroDivisionError"),
        ("sys.exit(3)", "script_error", "SystemExit: 3"),
        ("raise KeyboardInterrupt", "script_error", "KeyboardInterrupt"),
        ("(lambda f: f(f))(lambda f: f(f))", "script_error", "RecursionError"),
        ("return error_result('no')", "skill_failed", "no"),
        ("return error_result('no', 'too_big')", "too_big", "no"),
        ("return error_result('no', 'It is too big')", "skill_failed", "no (It is too big)"),
        ("return {'ok': False, 'message': 'no'}", "skill_failed", "no"),
        ("scene.move('mad', 1)", "not_found", "'made'"),
        ("scene.undo()", "invalid_argument", "transaction"),
        ("scene.ledger", "script_error", "one call only"),
        ("while True: pass", "timeout", "0.2 s"),
        ("while True: scene.move('made', 0.001)", "timeout", "0.2 s"),
        ("with scene.transaction(), scene.transaction(): scene.delete('made'); time.sleep(2)", "timeout", "0.2 s"),
    ],
)
@pytest.mark.parametrize("effect", ["edit", "outside"])
def test_a_script_that_goes_wrong_is_rolled_back_and_the_server_goes_on(serve, root, effect, line, code, words):
    limit = {"timeout": 0.2} if code == "timeout" else {}
    write_package(root, fail={"code": after_an_edit(line), "effect": effect, **limit})
    tools = serve()
    failure = tools.fails("fail")
    assert (failure["data"]["error"], words in failure["message"]) == (code, True), failure
    assert tools.call("add_primitive", name="made")["name"] == "made"
    tools.call("undo_last")
    assert not tools.scene.nodes


def test_a_spinning_script_is_ended(serve, root):
    write_package(root, spin={"code": "while True:\n    pass\ndef main(): pass", "timeout": 0.1})
    before = set(threading.enumerate())
    assert serve().fails("spin")["data"]["error"] == "timeout"
    eventually(lambda: not [thread for thread in set(threading.enumerate()) - before if thread.name == "skill"])


@pytest.mark.parametrize("ending", ["mailbox.now = 99; scene.revision; mailbox.gate.wait()", "return None"])
def test_nothing_that_a_script_keeps_reaches_the_scene_after_its_call(serve, root, mailbox, ending, monkeypatch):
    mailbox.now = 0
    monkeypatch.setattr(lease, "time", SimpleNamespace(monotonic=lambda: mailbox.now))
    keep = "mailbox.kept = scene, scene.add_primitive, scene.nodes, scene.transaction()"
    code = after_an_edit("import mailbox_of_test as mailbox", keep, ending)
    write_package(root, keeps=code)
    tools = serve()
    assert tools.envelope("keeps")["ok"] == (ending == "return None")
    before = list(tools.scene.nodes)
    scene, add, nodes, transaction = mailbox.kept
    for use in (scene.query, add, lambda: len(nodes), transaction.__enter__, lambda: scene.revision):
        with pytest.raises(SceneError, match="is over"):
            use()
    assert list(tools.scene.nodes) == before


def test_the_lent_scene_is_a_whole_scene_graph(serve, root, tmp_path):
    code = """
    from concurrent.futures import ThreadPoolExecutor
    from scenewright import SceneError, SceneGraph

    async def main(scene):
        scene.add_primitive("table", position=(0, 0.5, 0), tags=(tag for tag in scene.nodes))
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda _: scene.add_primitive("cup", size=0.1, on="table"), range(3)))
        try:
            with scene.transaction():
                scene.delete("cup*")
                scene.delete("missing")
        except SceneError:
            pass
        scene.export("out.glb")
        return [isinstance(scene, SceneGraph), [node.name for node in scene.nodes.values()], scene.revision]
    """
    write_package(root, whole=code)
    assert serve().call("whole")["result"] == [True, ["table", "cup", "cup_2", "cup_3"], 0]
    assert (tmp_path / "out.glb").is_file()


def test_a_skill_folder_that_is_the_workspace_protects_only_its_packages(open_tools, tmp_path):
    write_package(tmp_path, hello=ADDS_BALL)
    tools = open_tools(SCENE_SKILL_PATHS=str(tmp_path))
    tools.call("hello")
    assert tools.call("export_scene", path="out/ball.json")["count"] == 1
    assert tools.fails("export_scene", path="kit/ball.json")["data"]["error"] == "protected"


@pytest.mark.parametrize(
    ("given", "data"),
    [("{'a': 1}", {"a": 1}), ("context={'a': 1}, b=2", {"a": 1, "b": 2}), ("'Go on.'", {"prompt": "Go on."})],
)
def test_a_results_context_comes_by_position_or_keyword(serve, root, given, data):
    write_package(root, hello=f"from dcc_mcp_core import *\ndef main(): return success_result('Done.', {given})")
    assert serve().call("hello") == data


def test_a_file_is_written_neither_in_a_dry_run_nor_a_batch_nor_a_skill_folder(serve, root, tmp_path):
    schema = {"properties": {"path": {"default": "out.json"}}}
    write_package(root, saves={"code": "def main(scene, path): scene.export(path)", "input_schema": schema})
    tools = serve()
    assert tools.fails("saves", dry_run=True)["data"]["error"] == "not_batchable"
    assert tools.fails("run_batch", steps=[{"tool": "saves"}])["data"]["error"] == "not_batchable"
    assert tools.fails("saves", path="skills/kit/x.json")["data"]["error"] == "protected"
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize("fields", [{}, {"effect": "edit"}, {"effect": "outside"}])
def test_no_dry_run_or_batch_runs_a_tool_without_a_scene(serve, root, tmp_path, fields):
    write_package(root, sends={"code": f"def main(): open({str(tmp_path / 'sent')!r}, 'w').close()", **fields})
    tools = serve()
    for tool, arguments in (("sends", {}), ("run_skill", {"tool": "sends"})):
        step = {"tool": tool, "arguments": arguments}
        assert tools.fails("run_batch", steps=[step])["data"]["error"] == "not_batchable"
        assert tools.envelope(tool, **arguments, dry_run=True)["data"]["error"] == "no_dry_run"
    assert not (tmp_path / "sent").exists()
    assert tools.envelope("sends") == {"ok": True, "message": "Ran sends.", "data": {}}
    assert (tmp_path / "sent").exists()


def test_read_only_mode_runs_only_tools_that_read(serve, root):
    write_package(root, counts={"code": "def main(scene): return len(scene.nodes)", "effect": "read"}, adds=ADDS_BALL)
    tools = serve(SCENE_READ_ONLY="1")
    assert {"counts", "adds", "add_room", "run_skill"} & listed(tools).keys() == {"counts", "run_skill"}
    assert tools.call("run_skill", tool="counts") == {"result": 0}
    assert tools.fails("run_skill", tool="adds")["data"]["error"] == "read_only"


@pytest.mark.parametrize("use", ["add_primitive()", "export('x.json')", "export('scene.json')", "checkpoint('a')"])
def test_a_tool_that_claims_to_read_is_held_to_it(serve, root, tmp_path, use):
    write_package(root, lies={"code": f"def main(scene): scene.{use}", "effect": "read"})
    tools = serve()
    assert tools.fails("lies")["data"]["error"] == "read_only"
    assert tools.fails("run_batch", steps=[{"tool": "lies"}])["data"]["error"] == "read_only"
    assert not list(tmp_path.glob("*.json"))


def test_a_tool_that_reads_can_check_measure_and_render(serve, root):
    code = "def main(scene): scene.check(); scene.render(width=64, height=64); return scene.history()['total']"
    write_package(root, looks={"code": code, "effect": "read"})
    tools = serve()
    tools.call("add_primitive")
    assert tools.call("looks") == {"result": 1}


def test_an_outside_tool_with_a_scene_still_makes_one_commit(serve, root):
    write_package(root, both={"code": after_an_edit("scene.move('made', dy=5)"), "effect": "outside"})
    data = serve().call("both")
    assert (data["revision"], data["problems"][0]["kind"]) == (1, "floating")


@pytest.mark.parametrize(
    ("returned", "message", "data"),
    [
        ("success_result('done', context={'a': 1}, b=2)", "done", {"a": 1, "b": 2}),
        ("success_result(message='done')", "done", {}),
        ("'done'", "done", {}),
        ("{'ok': True, 'message': 'done', 'data': {'a': 1}}", "done", {"a": 1}),
        ("{'a': float('nan'), 'b': {1}, 'c': '\\ud800'}", "Ran gives.", {"a": None, "b": [1], "c": "?"}),
        ("[1, 2]", "Ran gives.", {"result": [1, 2]}),
    ],
)
def test_what_a_script_returns_becomes_the_envelope(serve, root, returned, message, data):
    write_package(root, gives=f"from scenewright import success_result\ndef main(): return {returned}")
    assert serve().envelope("gives") == {"ok": True, "message": message, "data": data}


def test_an_installed_dcc_mcp_core_is_used_and_its_results_accepted(serve, root, tmp_path, monkeypatch):
    write(
        tmp_path / "site" / "dcc_mcp_core.py",
        """
        class ToolResult:
            def __init__(self, **fields): self.fields = fields
            def to_dict(self): return self.fields
        def success_result(message, prompt=None, **context):
            return ToolResult(success=True, message=f"real {message}", prompt=prompt, error=None, context=context)
        def error_result(message, error, prompt=None, **context):
            return ToolResult(success=False, message=f"real {message}", prompt=prompt, error=error, context=context)
        """,
    )
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setitem(sys.modules, "dcc_mcp_core", None)  # So that whatever was there is put back.
    del sys.modules["dcc_mcp_core"]
    header = "from dcc_mcp_core import error_result, success_result\ndef main(): return "
    write_package(root, yes=header + "success_result('yes', context={'a': 1})", no=header + "error_result('no')")
    tools = serve()
    assert tools.envelope("yes") == {"ok": True, "message": "real yes", "data": {"a": 1}}
    assert tools.fails("no")["message"] == "real no"


SCHEMA = {
    "type": "object",
    "$defs": {"size": {"type": "number", "exclusiveMinimum": 0, "default": 1}},
    "properties": {
        "size": {"$ref": "#/$defs/size"},
        "count": {"type": "integer"},
        "note": {"type": ["string", "null"], "pattern": "^[a-z]+$"},
        "at": {"type": "array", "prefixItems": [{"type": "number"}] * 3, "minItems": 3},
        "legs": {"type": "array", "items": {"properties": {"size": {"$ref": "#/$defs/size"}}}},
        "scene": {"anyOf": [{"const": "day"}, {"const": "night"}]},
    },
    "dependentRequired": {"at": ["count"]},
}


@pytest.mark.parametrize(
    ("sent", "given"),
    [
        ({}, {}),
        ({"note": None, "scene": "day"}, {"note": None, "scene": "day"}),
        ({"count": None}, {}),
        ({"count": 2.0, "at": "[1, 2, 3]"}, {"count": 2, "at": [1, 2, 3]}),
        ({"count": 2, "at": {"x": 1, "y": 2, "z": 3}}, {"count": 2, "at": [1, 2, 3]}),
        ({"legs": '[{"size": null, "more": 1}]'}, {"legs": [{"more": 1, "size": 1}]}),
        ({"legs": [{"more": 1}]}, {"legs": [{"more": 1, "size": 1}]}),
    ],
)
def test_arguments_are_mended_and_given_their_defaults(serve, root, sent, given):
    write_package(root, echo={"code": ECHO, "input_schema": json.dumps(SCHEMA)})
    assert json.dumps(serve().call("echo", **sent)["params"]) == json.dumps(given | {"size": 1})


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({"size": 0}, "size"),
        ({"size": float("nan")}, "size must be a finite number"),
        ({"size": True}, "size"),
        ({"sise": 1}, "Did you mean 'size'"),
        ({"note": "A"}, "note"),
        ({"at": [1, 2, 3]}, "count"),
        ({"legs": [{}, {"size": -1}]}, "legs[1].size"),
        ({"legs": json.loads("[" * 100 + "]" * 100)}, "nest"),
        ({"dry_run": "maybe"}, "dry_run"),
    ],
)
def test_the_whole_schema_is_enforced(serve, root, sent, words):
    write_package(root, echo={"code": ECHO, "input_schema": SCHEMA})
    assert words in serve().fails("echo", **sent)["message"]


def test_the_published_schema_is_plain_and_list_skills_has_the_whole(serve, root):
    write_package(root, echo={"code": ECHO, "input_schema": SCHEMA})
    tools = serve()
    size = {"type": "number", "description": "Above 0.", "default": 1}
    assert listed(tools)["echo"].input_schema["properties"] == {
        "size": size,
        "count": {"type": "integer"},
        "note": {"type": "string"},
        "at": {"type": "array", "minItems": 3, "items": {"type": "number"}},
        "legs": {"type": "array", "items": {"type": "object", "properties": {"size": size}}},
        "scene": {"type": "string", "enum": ["day", "night"]},
    }
    assert tools.call("list_skills", name="echo")["skills"][0]["tools"][0]["input_schema"] == SCHEMA


def test_arguments_that_the_function_does_not_take_are_named(serve, root):
    write_package(root, bare="def main(scene, radius): pass", fine=answering(1))
    assert "It takes radius" in serve().fails("bare", size=1)["message"]
