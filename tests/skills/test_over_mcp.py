"""Skills as a real client sees them, in both protocol eras."""

import json
import threading
from contextlib import contextmanager
from functools import partial

import anyio
import pytest
from mcp import Client
from mcp.extensions.skills.client import SkillsClientExtension
from mcp.types import ToolListChangedNotification

from scenewright import create_skill_server, success_result
from scenewright.serve.client import connect, launch
from tests.skills.packages import answering, write, write_package
from tests.support import eventually


class Ears:
    """Hears that the list of tools has changed, in the way of the client's era."""

    def __init__(self, mode):
        self.options = {"mode": mode, "message_handler": self._on_message}
        self._heard = threading.Event()

    async def _on_message(self, message):
        if isinstance(message, ToolListChangedNotification):
            self._heard.set()

    @contextmanager
    def expecting_a_change(self, connection, repeat=lambda: None):
        """Over HTTP an older client hears nothing until its event stream is open, so `repeat` changes it again."""
        assert connection.client.server_capabilities.tools.list_changed
        if self.options["mode"] == "legacy":
            self._heard.clear()
            yield
            eventually(lambda: self._heard.wait(0.5) or repeat())
            return

        async def first(events):
            with anyio.fail_after(20):
                await anext(events)

        with connection.portal.wrap_async_context_manager(connection.client.listen(tools_list_changed=True)) as events:
            yield
            connection.portal.call(first, events)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_over_stdio_a_new_package_is_announced_and_no_script_breaks_the_wire(tmp_path, root, mode):
    ears = Ears(mode)
    wild = (
        "import sys\ndef main(scene):\n    scene.add_primitive()\n    print('noise', sys.stdin.read())\n    sys.exit()"
    )
    with launch(tmp_path / "scene.json", {"SCENE_SKILL_PATHS": str(root)}, **ears.options) as connection:
        assert "wild" not in connection.tool_names()
        with ears.expecting_a_change(connection):
            write_package(tmp_path, wild=wild).rename(root / "kit")
        assert "wild" in connection.tool_names()
        assert connection.envelope("wild")["data"]["error"] == "script_error"
        assert connection.call("query_scene")["total"] == 0


@pytest.fixture
def server(tmp_path, root, monkeypatch):
    monkeypatch.setenv("SCENE_FILE", str(tmp_path / "scene.json"))
    monkeypatch.setenv("DCC_MCP_MY_APP_SKILL_PATHS", str(root))
    write_package(root, hello=answering(1))
    with create_skill_server("my-app") as server:
        yield server


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_program_adds_a_tool_to_its_running_server(server, mode):
    ears, listeners = Ears(mode), len(server.registry.listeners)
    assert server.url.startswith("http://127.0.0.1:")
    schema = {"type": "object", "properties": {"n": {"type": "integer", "default": 2}}}
    with connect(Client(server.url, **ears.options)) as connection:
        assert connection.call("hello")["answer"] == 1
        server.dispatcher.register_handler("double", fn=lambda params: success_result("Doubled.", n=params["n"] * 2))
        declare = partial(server.registry.register, "double", "Doubles n.", tags=None, input_schema=json.dumps(schema))
        with ears.expecting_a_change(connection, repeat=declare):
            declare()
        assert "double" in connection.tool_names()
        assert connection.envelope("double") == {"ok": True, "message": "Doubled.", "data": {"n": 4}}
        assert connection.call("run_skill", tool="double", arguments={"n": 5}, version="^1") == {"n": 10}
        assert connection.envelope("run_skill", tool="double", version="^2")["data"]["error"] == "no_such_version"
        assert connection.envelope("double", n="x")["data"]["error"] == "invalid_argument"
    eventually(lambda: len(server.registry.listeners) == listeners)


def test_a_servers_dispatcher_calls_every_tool(server):
    assert server.dispatcher.dispatch("add_furniture", '{"kind": "cup"}')["output"]["data"]["name"] == "cup"
    assert server.scene.exists("cup")
    with pytest.raises(ValueError, match="kind"):
        server.dispatcher.dispatch("add_furniture", "{}")
    with pytest.raises(ValueError, match="built-in"):
        server.dispatcher.register_handler("delete_object", print)


def test_the_skills_extension_serves_every_package_that_loaded(server, root):
    write(root / "nested" / "SKILL.md", "---\nname: Maya_Geo\nmetadata: {dcc-mcp: {dcc: maya}}\n---\nModel it.")
    write(root / "nested" / "references" / "guide.md", "The guide.")
    write(root / "nested" / ".env", "SECRET=1")
    write(root / "broken" / "SKILL.md", "---\nname: [\n---")
    write_package(root, version="2.0.0", folder="kit2", hello=answering(2))
    with connect(Client(server.url, extensions=[SkillsClientExtension()])) as connection:
        connection.call("list_skills")
        client, ask = connection.client.extension(SkillsClientExtension), connection.portal.call
        skills = {skill.name: skill for skill in ask(client.list_skills).skills}
        assert skills.keys() >= {"furniture", "rooms", "kit", "kit-2", "maya-geo"}

        def read(name, path):
            return ask(partial(client.read_file, skills[name], f"skill://{name}/{path}")).content

        assert read("kit", "SKILL.md") == (root / "kit" / "SKILL.md").read_bytes()
        assert read("maya-geo", "SKILL.md").endswith(b"Model it.\n")
        assert read("maya-geo", "references/guide.md") == b"The guide."
        assert len(skills["maya-geo"].resources) == 2
