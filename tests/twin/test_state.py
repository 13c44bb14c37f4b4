import json
import random
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from scenewright.twin import reports
from tests.support import eventually
from tests.twin.rig import Field, LossyLink, record, state, status, write_twin


def report(plant, field, topic, value, **options):
    """Publish, and wait until the scene shows whatever came of it."""
    field.report(topic, value, **options)
    marker = random.random()
    field.report("plant/pump_1/state", {"marker": str(marker)})
    eventually(lambda: (state(plant, "pump_1") or {}).get("marker") == str(marker))


def test_messages_merge_into_state(plant, field):
    report(plant, field, "plant/pump_3/state", {"mode": "running", "temp": 40, "alarm": "dry"})
    report(plant, field, "plant/Pump-3/state", b'\xef\xbb\xbf{"temp": 41.5, "alarm": null}\r\n')
    pump = record(plant, "pump_3")
    assert pump["state"] == {"mode": "running", "temp": 41.5}
    assert 0 <= pump["state_age"] < 20
    assert pump["state_stale"] is False
    assert {"state", "state_age", "commands"}.isdisjoint(record(plant, "wall"))


def test_a_topic_may_hold_one_plain_value(plant, field):
    for name, payload in {"open": b"true", "flow": b"2.5", "duty": b"ON", "code": b"007", "at": b"[1, 2]"}.items():
        report(plant, field, f"plant/valve_1/{name}", payload)
    assert state(plant, "valve_1") == {"open": True, "flow": 2.5, "duty": "ON", "code": "007", "at": [1, 2]}


def test_a_command_caught_by_a_wide_state_topic_is_not_state(tmp_path, broker, field, open_tools):
    kind = """[devices.lamp]
        names = "lamp"
        state_topic = "hall/{field}"
        command_topic = "hall/set"
        commands = { on = [true, false] }"""
    tools = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, rest=kind))
    tools.call("add_primitive", name="lamp")
    field.report("hall/set", {"on": True})
    field.report("hall/watts", 9)
    assert eventually(lambda: state(tools, "lamp")) == {"watts": 9}


def test_state_serves_where_sorting_groups_and_pictures(plant, field):
    report(plant, field, "plant/pump_3/state", {"temp": 80})
    report(plant, field, "plant/pump_1/state", {"temp": 20})
    hot = plant.call("query_scene", where={"property": [{"key": "temp", "op": "gt", "value": "60"}]})
    assert [found["name"] for found in hot["objects"]] == ["pump_3"]
    ranked = plant.call("query_scene", pattern="pump*", sort_by="-temp", fields=["temp", "state_stale"])["objects"]
    assert ranked == [
        {"name": "pump_3", "temp": 80, "state_stale": False},
        {"name": "pump_1", "temp": 20, "state_stale": False},
    ]
    assert plant.call("query_scene", group_by="state_stale")["groups"] == {"(none)": 4, "false": 2}

    def picture():
        return plant.service.dispatcher.call("render_scene", {"color_by": "temp", "width": 240, "height": 180}).image

    before = picture()
    report(plant, field, "plant/pump_1/state", {"temp": 140})
    assert before and picture() != before


def test_a_message_moves_its_object_and_what_it_carries(plant, field):
    plant.call("add_primitive", name="load", y=1.5, z=5, parent="cart")
    report(plant, field, "fleet/AGV-007/pose", {"east": 3000})
    assert record(plant, "cart")["position"] == [0, 0.5, 5]
    report(plant, field, "fleet/AGV-007/pose", {"north": 7000, "heading": 450})
    cart = record(plant, "cart")
    assert (cart["position"], cart["rotation"], cart["bounds"]["min"]) == ([3, 0.5, -7], [0, 90, 0], [2.5, 0, -7.5])
    assert record(plant, "load")["position"] == [3, 1.5, -7]
    assert plant.call("check_scene")["total"] == 0
    moved = plant.envelope("transform_object", name="cart", dx=1)
    assert moved["data"]["position"] == [3, 0.5, -7]
    assert "reported pose" in moved["message"]
    report(plant, field, "fleet/AGV-007/pose", {"east": 8000, "north": 0})
    assert {"cart", "wall"} in [set(problem["objects"]) for problem in plant.call("check_scene")["problems"]]


def test_an_object_made_after_its_message_stands_where_the_device_is(plant, field):
    def overlaps():
        return [set(problem["objects"]) for problem in plant.call("check_scene", kinds=["overlap"])["problems"]]

    assert overlaps() == []
    report(plant, field, "fleet/AGV-8/pose", {"east": 8000, "north": 0})
    late = {"name": "late", "y": 0.5, "z": 9, "properties": {"serial": "AGV-8"}}
    assert plant.call("add_primitive", **late, dry_run=True)["position"] == [8, 0.5, 0]
    assert overlaps() == []
    plant.call("add_primitive", **late)
    assert overlaps() == [{"late", "wall"}]
    plant.call("update_object", name="late", properties={"serial": None})
    assert (overlaps(), record(plant, "late")["position"]) == ([], [0, 0.5, 9])


def test_state_is_neither_history_nor_saved(tmp_path, plant, field, open_tools):
    plant.call("set_material", name="cart", color="red")
    revision = plant.scene.revision
    report(plant, field, "fleet/AGV-007/pose", {"east": 3000, "north": 0, "battery": 81})
    assert plant.scene.revision == revision
    plant.call("undo_last")
    cart = record(plant, "cart")
    assert (cart["color"], cart["state"]["battery"], cart["position"]) == ("#cccccc", 81, [3, 0.5, 0])
    plant.call("export_scene")
    assert "battery" not in (tmp_path / "scene.json").read_text(encoding="utf-8")
    assert record(open_tools(), "cart")["position"] == [0, 0.5, 5]


@pytest.mark.parametrize(
    ("topic", "payload", "reason"),
    [
        ("fleet/AGV-007/pose", b'{"east": 1', "not valid JSON"),
        ("fleet/AGV-007/pose", b'{"battery": NaN}', "not valid JSON"),
        ("fleet/AGV-007/pose", b"\xff\xfe", "not UTF-8"),
        ("fleet/AGV-007/pose", b"", "empty"),
        ("fleet/AGV-007/pose", b"42", "not a JSON object"),
        ("fleet/AGV-007/pose", b'{"battery": 1, "east": "far"}', "'east' must hold numbers"),
        ("fleet/AGV-007/pose", b'{"east": 1e300}', "position must be a number"),
        ("fleet/AGV-007/pose", b'{"a":' + b"[" * 900 + b"]" * 900 + b"}", "nest"),
        ("fleet/AGV-007/pose", json.dumps({"note": "x" * 500_000}).encode(), "the most is 12,000"),
        ("plant/valve_1/" + "x" * 2000, b"1", "topic has over"),
        ("plant/meter_1/state", b'{"at": "2026-01-01T12:00:00"}', "time zone"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_message_is_counted_and_skipped(plant, field, topic, payload, reason):
    report(plant, field, "fleet/AGV-007/pose", {"east": 1000, "north": 0})
    report(plant, field, topic, payload)
    assert state(plant, "cart") == {"east": 1000, "north": 0}
    assert state(plant, "valve_1") is state(plant, "meter_1") is None
    twin = status(plant)
    assert (twin["connected"], twin["messages"], twin["bad_messages"]) == (True, 4, 1)
    assert reason in twin["last_bad_message"]["reason"]


def test_a_device_that_keeps_adding_fields_reaches_a_limit(plant, field):
    for number in range(4):
        report(plant, field, "plant/pump_3/state", {f"field_{number}": "x" * 5000})
    assert (len(state(plant, "pump_3")), status(plant)["bad_messages"]) == (2, 2)


def test_state_follows_creation_renaming_deletion_and_undo(plant, field):
    report(plant, field, "plant/pump_9/state", {"temp": 9})
    assert status(plant)["devices_without_object"] == 1
    assert plant.call("add_primitive", name="pump_9", z=9, dry_run=True)["state"] == {"temp": 9}
    assert "state" not in plant.call("add_primitive", name="crate", z=9)  # It has the id that the dry run had.
    assert plant.call("update_object", name="crate", new_name="pump_9")["state"] == {"temp": 9}
    assert "state" not in plant.call("update_object", name="pump_9", new_name="spare")
    plant.call("undo_last")
    assert state(plant, "pump_9") == {"temp": 9}
    plant.call("delete_object", name="pump_9")
    report(plant, field, "plant/pump_9/state", {"temp": 10})
    plant.call("undo_last")
    assert state(plant, "pump_9") == {"temp": 10}


def test_a_keyed_device_keeps_its_state_under_any_name(plant, field, open_tools):
    report(plant, field, "fleet/AGV-007/pose", {"east": 3000, "north": 0})
    report(plant, field, "fleet/12/pose", {"battery": 5})
    assert plant.call("update_object", name="cart", new_name="trolley")["position"] == [3, 0.5, 0]
    open_tools().call("update_object", name="trolley", properties={"serial": 12})
    trolley = record(plant, "trolley")
    assert (trolley["state"], trolley["position"]) == ({"battery": 5}, [0, 0.5, 5])


def test_state_stays_with_the_right_objects_through_random_edits(plant, field):
    for number in range(4, 8):
        report(plant, field, f"plant/pump_{number}/state", {"number": number})
    chance = random.Random(8)
    names = [*(f"pump_{number}" for number in range(4, 8)), "crate", "spare"]

    def edit():
        name, other = chance.sample(names, 2)
        return chance.choice(
            [
                {"tool": "add_primitive", "arguments": {"name": name}},
                {"tool": "update_object", "arguments": {"name": name, "new_name": other}},
                {"tool": "delete_object", "arguments": {"name": name}},
            ]
        )

    plant.call("add_primitive", name="crate")
    for _ in range(150):
        plant.envelope("run_batch", steps=[edit() for _ in range(chance.randint(1, 3))], dry_run=chance.random() < 0.2)
        if chance.random() < 0.2 and plant.envelope("undo_last")["ok"] and chance.random() < 0.5:
            plant.call("scene_history", action="redo")
        store = plant.scene.ledger.store
        shown = {store.nodes[node_id].name: live.state.get("number") for node_id, live in store.live.items()}
        shown.pop("pump_1", None)
        assert shown == {name: int(name[-1]) for name in names[:4] if name in store.ids_by_name}


def test_reports_without_an_object_are_held_in_bounded_memory(plant, field, monkeypatch):
    monkeypatch.setattr(reports, "MAX_UNCLAIMED_BYTES", 5_000)
    field.report("plant/pump_3/state", {"temp": 3})
    for number in range(100, 140):
        field.report(f"plant/pump_{number}/state", {"temp": number})
    report(plant, field, "plant/boiler/state", {"temp": 0})
    twin = status(plant)
    assert 5 < twin["devices_without_object"] < 15
    assert twin["ignored_messages"] >= 1
    assert state(plant, "pump_3") == {"temp": 3}
    assert plant.call("add_primitive", name="pump_139")["state"] == {"temp": 139}
    assert "state" not in plant.call("add_primitive", name="pump_100")


def test_messages_are_taken_in_while_the_scene_is_busy(plant, field):
    with plant.scene.transaction():
        for number in range(50):
            field.report("plant/pump_3/state", {"number": number})
        eventually(lambda: plant.service.twin.status()["messages"] >= 50)
        assert state(plant, "pump_3") is None
    eventually(lambda: state(plant, "pump_3") == {"number": 49})


@pytest.mark.parametrize(
    "written", [lambda at: at, lambda at: int(at * 1000), lambda at: datetime.fromtimestamp(at, UTC).isoformat()]
)
def test_age_comes_from_the_devices_own_time(plant, field, written):
    report(plant, field, "plant/meter_1/state", {"at": written(time.time() - 3600)})
    meter = record(plant, "meter_1")
    assert 3600 <= meter["state_age"] < 3630
    assert meter["state_stale"] is True
    report(plant, field, "plant/meter_1/state", {"at": written(time.time() + 3600)})
    assert record(plant, "meter_1")["state_stale"] is False


def test_the_first_query_has_retained_state(plant, field, twin_file, open_tools):
    field.report("plant/pump_3/state", {"mode": "running"}, retain=True)
    assert state(open_tools(SCENE_TWIN=twin_file, SCENE_READ_ONLY="1"), "pump_3") == {"mode": "running"}


def test_a_lost_broker_is_reported_and_reconnected(plant, broker):
    with closing(Field(broker.port)) as field:
        report(plant, field, "plant/pump_3/state", {"temp": 40})
    broker.stop()
    lost = eventually(lambda: not (twin := status(plant))["connected"] and twin)
    assert lost["error"] and lost["since"]
    assert "broker" in plant.envelope("query_scene")["message"]
    pump = record(plant, "pump_3")
    assert (pump["state"], pump["state_stale"]) == ({"temp": 40}, True)
    broker.start()
    eventually(lambda: status(plant)["connected"])
    assert record(plant, "pump_3")["state_stale"] is True
    with closing(Field(broker.port)) as field:
        report(plant, field, "plant/pump_3/state", {"temp": 41})
    assert record(plant, "pump_3")["state_stale"] is False


def test_a_broker_that_falls_silent_is_lost_and_its_retained_messages_get_no_younger(
    tmp_path, broker, field, open_tools
):
    field.report("plant/pump_3/state", {"temp": 40}, retain=True)
    with closing(LossyLink(broker.port)) as link:
        tools = open_tools(SCENE_TWIN=write_twin(tmp_path, link.port, "keepalive = 1"))
        tools.call("add_primitive", name="pump_3")
        link.is_silent = True
        eventually(lambda: record(tools, "pump_3")["state_stale"])
        link.is_silent = False
        age = record(tools, "pump_3")["state_age"]
        eventually(lambda: not record(tools, "pump_3")["state_stale"])
        assert record(tools, "pump_3")["state_age"] >= age >= 1
        tools.service.close()


def test_the_server_starts_while_the_broker_is_down(broker, twin_file, open_tools):
    broker.stop()
    tools = open_tools(SCENE_TWIN=twin_file)
    tools.call("add_primitive", name="pump_1")
    assert status(tools)["connected"] is False
    broker.start()
    eventually(lambda: status(tools)["connected"])


def test_without_a_twin_there_is_no_trace_of_one(tools):
    assert "twin" not in tools.call("query_scene")
    assert tools.fails("set_device_state", name="a", state={})["data"]["error"] == "unknown_tool"
