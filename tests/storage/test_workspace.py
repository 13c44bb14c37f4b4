import json

import pytest

from scenewright.storage import audit


@pytest.fixture
def tools(open_tools, tmp_path):
    tools = open_tools(
        SCENE_FILE=str(tmp_path / "work" / "scene.json"), SCENE_SKILL_PATHS=str(tmp_path / "work/skills")
    )
    tools.call("add_primitive", name="a")
    return tools


@pytest.mark.parametrize(
    "path",
    [
        "../x.json",
        "..\\x.json",
        "{outside}/x.json",
        "audit.log",
        "AUDIT.LOG",
        "audit.log.1/x.json",
        "scene.json.db",
        "scene.json.db-wal",
        "scene.json.assets/x.json",
        "skills/mine/x.json",
        "audit.log:x.json",
        "x\0.json",
        "",
    ],
)
def test_exports_stay_in_the_workspace_and_off_its_own_files(tools, tmp_path, path):
    tools.fails("export_scene", path=path.format(outside=tmp_path), overwrite=True)
    assert not list(tmp_path.rglob("*x.json"))
    assert tools.call("query_scene")["total"] == 1


def test_a_link_cannot_lead_an_export_out(tools, tmp_path):
    try:
        (tmp_path / "work" / "link").symlink_to(tmp_path, target_is_directory=True)
        (tmp_path / "work" / "log.json").symlink_to(tmp_path / "work" / "audit.log")
    except OSError:
        pytest.skip("this account cannot make links")
    assert tools.fails("export_scene", path="link/x.json")["data"]["error"] == "outside_workspace"
    assert tools.fails("export_scene", path="log.json", overwrite=True)["data"]["error"] == "protected"
    assert not (tmp_path / "x.json").exists()


def test_exporting_to_the_live_file_refreshes_the_snapshot(tools, tmp_path):
    assert tools.call("export_scene")["count"] == 1
    assert json.loads((tmp_path / "work" / "scene.json").read_bytes())["objects"][0]["name"] == "a"
    assert tools.scene.revision == 1


def test_only_our_own_unchanged_exports_are_replaced_without_asking(tools, tmp_path):
    target = tmp_path / "work" / "out" / "x.json"
    tools.call("export_scene", path="out/x.json")
    tools.call("add_primitive", name="b", x=3)
    assert tools.call("export_scene", path="out/x.json")["count"] == 2
    target.write_text("mine", encoding="utf-8")
    assert "overwrite" in tools.fails("export_scene", path="out/x.json")["message"]
    assert target.read_text(encoding="utf-8") == "mine"
    tools.call("export_scene", path="out/x.json", overwrite=True)
    assert len(json.loads(target.read_bytes())["objects"]) == 2


def test_every_call_is_audited_and_the_log_rotates(tools, tmp_path, monkeypatch):
    tools.fails("transform_object", name="b\nc", dx=float("nan"))
    tools.fails("no_such_tool")
    lines = [json.loads(line) for line in (tmp_path / "work" / "audit.log").read_bytes().splitlines()]
    assert [(line["tool"], line["result"]["ok"], line["revision"]) for line in lines] == [
        ("add_primitive", True, 1),
        ("transform_object", False, 1),
        ("no_such_tool", False, 1),
    ]
    assert lines[1]["arguments"] == {"name": "b\nc", "dx": "nan"}
    monkeypatch.setattr(audit, "MAX_BYTES", 300)
    for _ in range(30):
        tools.call("query_scene")
    assert len(list((tmp_path / "work").glob("audit.log.*"))) == audit.OLDER_FILES
