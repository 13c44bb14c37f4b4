import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import tomlkit
from click.testing import CliRunner

from scenewright.cli import main
from scenewright.cli.install import CLIENTS, _config_of


@pytest.fixture
def run(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for variable in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "SCENE_FILE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_call_prints_the_envelope_and_flags_override_variables(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SCENE_FILE", "ignored.json")
    added = run("--scene-file", "mine.json", "call", "add_primitive", '{"name": "桌子"}')
    assert (added.exit_code, json.loads(added.stdout)["data"]["name"]) == (0, "桌子")
    found = run("call", "query_scene", "--scene-file", "mine.json", "--debug")
    assert (json.loads(found.stdout)["data"]["total"], "-> query_scene" in found.stderr) == (1, True)
    assert not (tmp_path / "ignored.json").exists()


@pytest.mark.parametrize(
    "arguments", [("delete_object", '{"name": "x"}'), ("add_primitive", "{"), ("add_primitive", "[]")]
)
def test_a_failed_call_exits_1(run, arguments):
    result = run("call", *arguments, "--scene-file", "s.json")
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (1, False)


def test_check_exits_1_on_problems(run, monkeypatch):
    monkeypatch.setenv("SCENE_FILE", "s.json")
    assert run("check").exit_code == 2
    run("call", "add_primitive", '{"y": 0.5}')
    assert run("check").exit_code == 0
    run("call", "add_primitive", '{"name": "cloud", "y": 5}')
    result = run("check")
    assert (result.exit_code, "floating: cloud" in result.stdout) == (1, True)


def test_smoke_passes_and_explains_a_failure(run, monkeypatch):
    assert "The server works" in run("smoke").stdout
    monkeypatch.setattr(sys, "executable", "no-such-python")
    result = run("smoke")
    assert (result.exit_code, "Could not start the server" in result.stderr) == (1, True)


@pytest.mark.parametrize("client", CLIENTS)
def test_install_keeps_other_entries_and_a_backup(run, tmp_path, client):
    config = _config_of(client)
    is_toml = client == "codex"
    parse = tomllib.loads if is_toml else json.loads
    printed = parse(run("install", client, "--print").stdout)[config.section]["3d-world"]
    assert not config.path.exists()
    assert all(Path(path).is_absolute() for path in (printed["command"], printed["env"]["SCENE_FILE"]))

    before = json.dumps({"theme": "暗", config.section: {"other": {"command": "x"}}})
    before = '# mine\ntheme = "暗"\n[mcp_servers.other]\ncommand = "x"\n' if is_toml else before
    config.path.parent.mkdir(parents=True, exist_ok=True)
    config.path.write_text(before, encoding="utf-8")
    assert run("install", client, "--scene-file", "mine.json").exit_code == 0
    assert run("install", client).exit_code == 0
    text = config.path.read_text(encoding="utf-8")
    after = parse(text)
    assert (after["theme"], after[config.section]["other"], "# mine" in text) == ("暗", {"command": "x"}, is_toml)
    assert after[config.section]["3d-world"]["env"]["SCENE_FILE"] == str(tmp_path.resolve() / "mine.json")
    assert config.path.with_name(f"{config.path.name}.bak").read_text(encoding="utf-8") == before


def test_the_installed_entry_imports_nothing_from_the_clients_folder(run, tmp_path):
    entry = json.loads(run("install", "cursor", "--print").stdout)["mcpServers"]["3d-world"]
    for module in ("scenewright", "numpy", "click"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('the wrong module')", encoding="utf-8")
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}  # The checkout need not be installed.
    assert b"install" in subprocess.check_output([entry["command"], *entry["args"], "--help"], cwd=tmp_path, env=env)


@pytest.mark.parametrize("client", CLIENTS)
def test_install_replaces_a_remote_entry(run, client):
    config = _config_of(client)
    parse, write = (tomllib.loads, tomlkit.dumps) if client == "codex" else (json.loads, json.dumps)
    remote = {"type": "http", "url": "http://localhost/mcp", "headers": {"a": "b"}, "bearer_token_env_var": "T"}
    config.path.parent.mkdir(parents=True, exist_ok=True)
    config.path.write_text(write({config.section: {"3d-world": {"timeout": 9, **remote}}}), encoding="utf-8")
    assert run("install", client).exit_code == 0
    entry = parse(config.path.read_text(encoding="utf-8"))[config.section]["3d-world"]
    assert (entry.pop("type", "stdio"), set(entry)) == ("stdio", {"timeout", "command", "args", "env"})


def test_install_finds_the_microsoft_store_build(run, tmp_path):
    folder = tmp_path / "home/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"
    folder.mkdir(parents=True)
    run("install", "claude-desktop")
    assert "3d-world" in json.loads((folder / "claude_desktop_config.json").read_bytes())["mcpServers"]


def test_install_leaves_a_file_that_it_cannot_read(run):
    path = _config_of("cursor").path
    path.parent.mkdir(parents=True)
    path.write_text("{ // mine", encoding="utf-8")
    result = run("install", "cursor")
    assert (result.exit_code, "--print" in result.stderr, path.read_text(encoding="utf-8")) == (1, True, "{ // mine")


def test_install_among_dotted_toml_keys(run):
    path = _config_of("codex").path
    path.parent.mkdir(parents=True)
    path.write_text('mcp_servers.a.command = "b"\nmodel = "x"\n', encoding="utf-8")
    assert [run("install", "codex").exit_code for _ in range(2)] == [0, 0]
    after = tomllib.loads(path.read_text(encoding="utf-8"))
    assert (after["model"], list(after["mcp_servers"])) == ("x", ["a", "3d-world"])
