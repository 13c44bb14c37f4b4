import json
import subprocess
import sys

import pytest

from examples.plant.mosquitto import find_program
from scenewright.tools.tool import Caller
from tests.support import ROOT, eventually, require
from tests.twin.rig import PATIENCE, RUN, record, state, status


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() there would leave the example's broker running")
def test_the_example_plant_reports_moves_and_obeys(tmp_path, open_tools):
    require(find_program(), "mosquitto is not installed")
    command = [sys.executable, "-m", "examples.plant", tmp_path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as example:
        try:
            invitation = "".join(iter(lambda: example.stdout.readline() or "}\n", "}\n")) + "}"
            tools = open_tools(**json.loads(invitation[invitation.index("{") :])["mcpServers"]["plant"]["env"])
            assert state(tools, "pump_3")["mode"] == "stopped"
            assert tools.call("query_scene", group_by="state_stale")["groups"]["false"] == 7
            start = record(tools, "cart")["position"]
            for command in (RUN, {"name": "valve_1", "state": {"open": False}}):
                request = tools.call("set_device_state", **command)["request"]
                assert tools.service.twin.approvals.approve(request, Caller(), "test").ok
            eventually(lambda: state(tools, "pump_3")["flow"] > 0 and state(tools, "valve_1") == {"open": False})
            eventually(lambda: record(tools, "cart")["position"] != start)
            assert tools.call("check_scene")["problems"] == []
            assert status(tools)["bad_messages"] == 0
        finally:
            example.terminate()
            example.wait(PATIENCE)
    eventually(lambda: not status(tools)["connected"])
