import json
import random
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters

from scenewright import SceneGraph
from scenewright.serve.client import connect, launch
from tests.serve.wire import Wire
from tests.support import ROOT, launch_here

SIX = ["add_primitive", "transform_object", "set_material", "query_scene", "delete_object", "export_scene"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_newcomers_first_chat(tmp_path, mode):
    scene_file = tmp_path / "scene.json"
    with launch(scene_file, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, mode=mode) as server:
        assert server.client.server_info.name == "3d-world-server"
        assert server.tool_names()[:6] == SIX
        result = server.result("add_primitive", name="桌子", color="红色")
        (block,) = result.content
        assert "桌子" in block.text
        assert json.loads(block.text) == result.structured_content
        assert (list(result.structured_content), result.is_error) == (["ok", "message", "data"], False)
        assert server.call("transform_object", name="桌子", dx=-2)["position"] == [-2, 0, 0]
        for tool, arguments in (("add_primitive", {"x": True}), ("nonsense", {})):
            failure = server.result(tool, **arguments)
            assert (failure.is_error, failure.structured_content["ok"]) == (True, False)
        summary, one = (
            json.loads(server.portal.call(server.client.read_resource, uri).contents[0].text)
            for uri in ("scene://summary", "scene://object/%E6%A1%8C%E5%AD%90")
        )
        assert (summary["total"], one["color"]) == (1, "#ff0000")
    assert "桌子" in scene_file.read_text(encoding="utf-8")
    with launch_here(scene_file, {"SCENE_TOOLS": "core"}, mode=mode) as server:
        assert server.tool_names() == SIX
        assert server.call("delete_object", name="桌子")["names"] == ["桌子"]


def test_config_json_launches_from_any_folder(tmp_path):
    entry = json.loads((ROOT / "config.json").read_bytes())["mcpServers"]["3d-world"]
    checkout = tmp_path / "checkout"
    checkout.mkdir()
    shutil.copy(ROOT / entry["args"][0], checkout)
    env = entry["env"] | {"PYTHONPATH": str(ROOT), "MCP_DEBUG": "1"}
    parameters = StdioServerParameters(
        command=sys.executable, args=[str(checkout / entry["args"][0])], env=env, cwd=tmp_path
    )
    with connect(Client(parameters)) as server:
        server.call("add_primitive")
    assert (checkout / "workspace" / "scene.json").is_file()


def test_calls_sent_without_waiting_apply_in_order_and_survive_a_kill(tmp_path):
    with Wire(tmp_path / "scene.json").ready() as server:
        server.call("add_primitive", name="step_0")

        def send_all():
            for i in range(500):
                server.send_call("update_object", name=f"step_{i}", new_name=f"step_{i + 1}")

        sender = threading.Thread(target=send_all)
        sender.start()
        assert not any(server.receive()["isError"] for _ in range(500))
        sender.join()
    with SceneGraph(tmp_path / "scene.json") as scene:
        assert list(scene.nodes) == ["step_500"]


def test_two_servers_writing_at_once_lose_nothing_when_killed(tmp_path):
    scene_file = tmp_path / "scene.json"

    def work(writer):
        rng, acknowledged = random.Random(writer), []
        for life in range(3):
            with Wire(scene_file).ready() as server:
                for i in range(rng.randrange(40, 80)):
                    acknowledged.append(server.call("add_primitive", name=f"w{writer}_{life}_{i}", x=2 * i)["name"])
                    if i % 20 == 0:
                        server.call("export_scene")
                pair = [{"tool": "add_primitive", "arguments": {"name": "pair"}}] * 2
                for _ in range(20):  # The kill lands among these.
                    server.send_call("run_batch", steps=pair)
                server.receive()
        return acknowledged

    with ThreadPoolExecutor(2) as pool:
        acknowledged = [name for names in pool.map(work, range(2)) for name in names]
    with SceneGraph(scene_file) as scene:
        assert {found.name for found in scene.query("w*")} == set(acknowledged)
        assert len(scene.query("pair*")) % 2 == 0


def test_a_stray_print_never_reaches_the_wire(tmp_path):
    program = (
        "import server\n"
        "server.mcp.service.dispatcher.query_extras.append(lambda caller: print('noise', end='') or {})\n"
        "server.mcp.run()"
    )
    with Wire(tmp_path / "scene.json", ("-c", program), PYTHONUNBUFFERED="").ready() as server:
        server.call("query_scene")
        assert server.process.communicate(timeout=60)[0] == b""
        assert server.process.returncode == 0
