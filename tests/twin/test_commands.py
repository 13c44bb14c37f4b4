import json
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from scenewright.tools.tool import Caller
from scenewright.twin import connection, requests
from scenewright.twin.wording import question, summary
from tests.support import eventually
from tests.twin.rig import DEVICES, RUN, RUN_MESSAGE, LossyLink, audited, record, state, status, write_twin


def ask(tools, **arguments):
    return tools.call("set_device_state", **(RUN | arguments))["request"]


def approve(tools, request):
    return tools.service.twin.approvals.approve(request, Caller(), "test").envelope


def test_nothing_is_sent_until_a_person_approves(tmp_path, plant, field):
    revision = plant.scene.revision
    pump = record(plant, "pump_3")
    assert pump["commands"] == {
        "mode": ["running", "stopped"],
        "speed": {"min": 0, "max": 3000, "integer": True, "unit": "rpm"},
    }
    assert pump["last_request"] is None
    asked = plant.envelope("set_device_state", name="Pump 3", state={"mode": "running"})
    request = asked["data"]["request"]
    assert asked["data"]["status"] == record(plant, "pump_3")["last_request"]["status"] == "pending"
    assert f"scenewright approve {request}" in asked["message"]
    assert field.commands() == []

    assert approve(plant, request)["data"]["status"] == "sent"
    assert field.commands() == [RUN_MESSAGE]
    assert 0 < field.messages[0].properties.MessageExpiryInterval <= 300
    last = record(plant, "pump_3")["last_request"]
    assert (last["request"], last["status"], last["state"]) == (request, "sent", {"mode": "running"})
    assert state(plant, "pump_3") is None  # Only the device says what its state is.
    assert plant.scene.revision == revision
    asking, approval, sending = audited(tmp_path, "set_device_state", "approve", "send")
    assert request in asking["result"]["message"]
    assert (approval["arguments"]["by"], approval["arguments"]["payload"]) == ("test", RUN_MESSAGE[1])
    assert sending["result"]["ok"]


@pytest.mark.parametrize(
    ("name", "wanted", "message"),
    [
        ("pump_3", {"speed": "1500", "mode": "Running"}, ("plant/pump_3/set", '{"mode":"running","speed":1500}')),
        ("pump_3", '{"speed": 1500.0}', ("plant/pump_3/set", '{"speed":1500}')),
        ("valve_1", {"open": "true"}, ("plant/valve_1/open/set", "true")),
        ("valve_1", {"duty": "on"}, ("plant/valve_1/duty/set", "ON")),
        ("cart", {"halt": True}, ("fleet/AGV-007/set", '{"halt":true}')),
    ],
)
def test_what_is_shown_is_what_is_sent_in_the_operators_spelling(plant, field, name, wanted, message):
    request = ask(plant, name=name, state=wanted)
    shown = question(plant.service.twin.approvals.requests.get(request)).splitlines()
    assert shown[1:3] == [f"Topic: {message[0]}", f"Payload: {message[1]}"]
    plant.call("delete_object", name=name)
    approve(plant, request)
    assert field.commands() == [message]


def test_a_command_goes_to_the_name_as_the_device_spells_it(plant, field):
    field.report("plant/Pump-3/state", {"mode": "stopped"})
    eventually(lambda: state(plant, "pump_3"))
    assert plant.call("set_device_state", **RUN)["topic"] == "plant/Pump-3/set"


def test_only_allowed_commands_become_requests(plant):
    for name, wanted, code, words in [
        ("pump_3", {"mode": "reverse"}, "not_allowed", '"running", "stopped"'),
        ("pump_3", {"mod": "running"}, "not_allowed", "Did you mean 'mode'"),
        ("pump_3", {"mode": "running", "approved": True}, "not_allowed", "'approved'"),
        ("pump_3", {"mode": ["running"]}, "not_allowed", "state.mode"),
        ("pump_3", {"mode": None}, "not_allowed", "state.mode"),
        ("pump_3", {}, "not_allowed", "empty"),
        *(("pump_3", {"speed": v}, "not_allowed", "0 to 3000 rpm") for v in (3001, -1, 1.5, True, "NaN", 10**400)),
        ("pump_3", '{"speed": NaN}', "not_allowed", "state.speed"),
        ("valve_1", {"open": 1}, "not_allowed", "true, false"),
        ("valve_1", {"open": True, "duty": "ON"}, "not_allowed", "one field at a time"),
        ("meter_1", {"mode": "running"}, "not_allowed", "only report"),
        ("wall", {"mode": "running"}, "not_a_device", "pump_1, pump_3"),
        ("pump_*", {"mode": "running"}, "invalid_argument", "one device"),
        ("pump_4", {"mode": "running"}, "not_found", "pump_3"),
    ]:
        refusal = plant.fails("set_device_state", name=name, state=wanted)
        assert (refusal["data"]["error"], words in refusal["message"]) == (code, True), refusal
    assert plant.service.twin.approvals.requests.latest(1) == []


@pytest.mark.parametrize("serial", ["a/b", "+", "#", "$SYS", "a\nPayload: {}", "a\x00", "a\u202eb", "x" * 500])
def test_a_name_stays_one_level_of_its_topic(plant, serial):
    plant.call("update_object", name="cart", properties={"serial": serial})
    assert "cannot stand in a topic" in plant.fails("set_device_state", name="cart", state={"halt": True})["message"]


def test_names_cannot_disguise_a_request(plant):
    plant.call("update_object", name="cart", new_name="this is a test " * 7, properties={"serial": "<!--а\u3164`"})
    caller = Caller(client='me"\nPayload: {"halt":false}\x1b[2K\u202e')
    reply = plant.service.dispatcher.call("set_device_state", {"name": "node_6", "state": {"halt": True}}, caller)
    request = plant.service.twin.approvals.requests.get(reply.data["request"])
    lines = question(request).split("\n")
    assert lines[2:4] == [r"Topic, spelled out: fleet/\u003c!--\u0430\u3164\u0060/set", 'Payload: {"halt":true}']
    assert [line.partition(":")[0] for line in lines[4:]] == ["Broker", "Request", "Object", "Asked by"]
    assert all(line.isprintable() and "<" not in line for line in [*lines, summary(request)])
    assert max(map(len, lines)) < 90


def test_a_command_is_no_part_of_a_batch_a_skill_a_transaction_a_dry_run_or_read_only_use(plant, twin_file, open_tools):
    batch = plant.fails("run_batch", steps=[{"tool": "set_device_state", "arguments": RUN}])
    assert batch["data"]["error"] == "not_batchable"
    assert plant.fails("run_skill", tool="set_device_state", arguments=RUN)["data"]["error"] == "not_a_skill"
    with plant.scene.transaction():
        assert plant.fails("set_device_state", **RUN)["data"]["error"] == "not_batchable"
    plant.fails("set_device_state", **RUN, dry_run=True)
    reader = open_tools(SCENE_TWIN=twin_file, SCENE_READ_ONLY="1")
    assert reader.fails("set_device_state", **RUN)["data"]["error"] == "read_only"
    assert plant.service.twin.approvals.requests.latest(1) == []
    assert approve(reader, ask(plant))["data"]["error"] == "read_only"


def test_undo_and_redo_leave_commands_alone(plant, field):
    plant.call("set_material", name="pump_3", color="red")
    approve(plant, ask(plant))
    plant.call("undo_last")
    assert record(plant, "pump_3")["color"] == "#cccccc"
    plant.call("scene_history", action="redo")
    assert field.commands() == [RUN_MESSAGE]
    assert record(plant, "pump_3")["last_request"]["status"] == "sent"


def test_no_tool_reaches_the_requests_or_the_twins_file(plant, twin_file):
    ask(plant)
    path = plant.service.twin.approvals.requests.path
    assert not plant.scene.workspace.may_read(path)
    for target in (path, f"{path}-journal", twin_file):
        with pytest.raises(ValueError, match="belongs to the server"):
            plant.scene.workspace.writable(target)


def test_a_retry_joins_the_waiting_request_and_a_later_call_needs_its_own_approval(plant, field):
    request = ask(plant)
    assert ask(plant) == request
    approve(plant, request)
    assert approve(plant, request)["data"]["status"] == "sent"
    assert ask(plant) != request
    assert field.commands() == [RUN_MESSAGE]


def test_a_request_outlasts_a_restart_and_is_sent_once(plant, field, twin_file, open_tools):
    request = ask(plant)
    plant.service.close()
    for _ in range(2):
        again = open_tools(SCENE_TWIN=twin_file)
        assert approve(again, request)["data"]["status"] == "sent"
        again.service.close()
    assert field.commands() == [RUN_MESSAGE]


def test_servers_that_approve_at_once_send_once(tmp_path, plant, field, twin_file, open_tools):
    servers = [plant, open_tools(SCENE_TWIN=twin_file), open_tools(SCENE_TWIN=twin_file)] * 2
    together = threading.Barrier(len(servers))

    def race(server, request):
        together.wait()
        return approve(server, request)["data"]["status"]

    with ThreadPoolExecutor(len(servers)) as pool:
        for speed in range(5):
            request = ask(plant, state={"speed": speed})
            assert set(pool.map(race, servers, [request] * len(servers))) == {"sent"}
    assert [json.loads(payload)["speed"] for _, payload in field.commands()] == list(range(5))
    assert len(audited(tmp_path, "approve")) == 5


def test_a_declined_request_cannot_be_approved(tmp_path, plant, field):
    request = ask(plant)
    assert plant.service.twin.approvals.decline(request, Caller(), "test").data["status"] == "declined"
    assert approve(plant, request)["data"]["status"] == "declined"
    assert field.commands() == []
    assert len(audited(tmp_path, "decline")) == 1


def test_a_request_expires(tmp_path, plant, broker, field, open_tools):
    hasty = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, "[approval]\nexpires_after = 0.05"))
    request = ask(hasty)
    eventually(lambda: record(plant, "pump_3")["last_request"]["status"] == "expired")
    assert not plant.service.twin.approvals.requests.claim(request, requests.Status.UNCONFIRMED)
    assert approve(plant, request)["data"]["error"] == "request_expired"
    assert field.commands() == []
    assert [entry["arguments"]["request"] for entry in eventually(lambda: audited(tmp_path, "expire"))] == [request]


def test_a_broker_that_is_down_costs_no_request_and_nothing_is_queued(plant, broker):
    broker.stop()
    eventually(lambda: not status(plant)["connected"])
    asked = plant.envelope("set_device_state", **RUN)
    assert "not connected" in asked["message"]
    assert approve(plant, asked["data"]["request"])["data"]["error"] == "broker_unreachable"
    broker.start()
    eventually(lambda: status(plant)["connected"])
    assert record(plant, "pump_3")["last_request"]["status"] == "pending"
    assert approve(plant, asked["data"]["request"])["data"]["status"] == "sent"


def test_a_lost_acknowledgement_does_not_send_again(tmp_path, plant, broker, field, open_tools):
    with closing(LossyLink(broker.port)) as link:
        remote = open_tools(SCENE_TWIN=write_twin(tmp_path, link.port))
        request = ask(remote)
        for _ in range(2):
            assert approve(remote, request)["data"]["error"] == "request_unconfirmed"
        remote.service.close()
    assert field.commands() == [RUN_MESSAGE]


def test_a_crash_while_sending_leaves_a_request_that_is_never_sent(plant, field, monkeypatch):
    request = ask(plant)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(connection.Connection, "publish", lambda *_: sys.exit(1))
        approve(plant, request)
    assert not plant.service.twin.approvals.requests.claim(request, requests.Status.UNCONFIRMED)
    assert record(plant, "pump_3")["last_request"]["status"] == "unconfirmed"
    assert field.commands() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"running", ', ""),
        ("{name}/set", "{name}/do/set"),
        ("pump_*", "pump_1"),
        ("[devices.pump]", "[devices.idle]\nnames = 'pump_3'\nstate_topic = 'idle'\n[devices.pump]"),
    ],
)
def test_a_request_is_not_sent_under_a_file_that_no_longer_gives_it(
    tmp_path, plant, broker, field, open_tools, old, new
):
    request = ask(plant)
    changed = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, rest=DEVICES.replace(old, new)))
    assert approve(changed, request)["data"]["error"] == "not_allowed"
    assert field.commands() == []


def test_a_request_is_not_sent_to_another_broker(tmp_path, plant, start_broker, open_tools):
    request = ask(plant)
    elsewhere = open_tools(SCENE_TWIN=write_twin(tmp_path, start_broker().port))
    assert approve(elsewhere, request)["data"]["error"] == "not_allowed"


def test_requests_are_bounded(plant, monkeypatch):
    monkeypatch.setattr(requests, "MAX_PENDING", 2)
    monkeypatch.setattr(requests, "MAX_KEPT", 3)
    approvals = plant.service.twin.approvals
    oldest = ask(plant)
    for speed in range(6):
        request = ask(plant, state={"speed": speed})
        assert plant.fails("set_device_state", name="cart", state={"halt": True})["data"]["error"] == "limit_exceeded"
        approvals.decline(request, Caller(), "test")
    kept = approvals.requests.latest(100)
    assert (len(kept), kept[0].id) == (4, oldest)


def test_a_damaged_or_newer_file_of_requests_stops_commands_only(plant):
    path = plant.service.twin.approvals.requests.path
    path.write_bytes(b"not a database" * 100)
    assert plant.fails("set_device_state", **RUN)["data"]["error"] == "storage_failed"
    assert str(path) in record(plant, "pump_3")["last_request"]["error"]
    newer = path.with_name("newer")
    with closing(sqlite3.connect(newer)) as db:
        db.execute("PRAGMA user_version = 2")
    newer.replace(path)
    assert plant.fails("set_device_state", **RUN)["data"]["error"] == "newer_version"


def test_a_command_that_nobody_is_subscribed_to_is_not_called_sent(tmp_path, broker, open_tools):
    plant = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, rest=DEVICES.partition("[devices.valve]")[0]))
    plant.call("add_primitive", name="pump_3")
    reply = approve(plant, ask(plant))
    assert (reply["ok"], reply["data"]["error"]) == (False, "request_undelivered")
    assert "nobody is subscribed" in reply["message"]
    assert record(plant, "pump_3")["last_request"]["status"] == "undelivered"
