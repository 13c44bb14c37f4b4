"""Retained messages, and how old each value is."""

import json
from pathlib import Path

import pytest

from scenewright.twin import config, subscription
from scenewright.twin.connection import Connection
from tests.support import eventually
from tests.twin.rig import record, state, status, write_twin
from tests.twin.test_state import report


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_an_empty_retained_message_clears_the_state_and_the_pose(tmp_path, broker, field, open_tools, protocol):
    field.report("fleet/A/pose", {"east": 2000, "north": 0, "heading": 0}, retain=True)
    tools = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, f'protocol = "{protocol}"'))
    assert tools.call("add_primitive", name="cart", x=7, properties={"serial": "A"})["position"][0] == 2
    field.report("fleet/A/pose", b"", retain=True)
    eventually(lambda: state(tools, "cart") is None)
    assert record(tools, "cart")["position"][0] == 7
    assert (status(tools)["bad_messages"], status(tools)["devices_without_state"]) == (0, 1)


def test_it_clears_only_what_its_topic_said(plant, field):
    field.report("plant/valve_1/open", True, retain=True)
    field.report("plant/valve_1/flow", 3, retain=True)
    field.report("plant/pump_9/state", {"temp": 1}, retain=True)
    field.report("plant/pump_9/state", b"", retain=True)
    report(plant, field, "plant/valve_1/flow", b"", retain=True)
    assert state(plant, "valve_1") == {"open": True}
    assert "state" not in plant.call("add_primitive", name="pump_9")


def test_each_value_has_its_own_age_and_stale_devices_are_named(plant, field):
    report(plant, field, "plant/meter_1/state", {"at": 1000, "volts": 230})
    reply = plant.envelope("query_scene", fields=["name"])
    assert "1 device is stale" in reply["message"] and "meter_1" in reply["message"]
    assert reply["data"]["twin"]["stale_devices"] == ["meter_1"]
    assert "stale" in plant.envelope("check_scene")["message"]
    assert "state_ages" not in record(plant, "meter_1")

    report(plant, field, "plant/meter_1/state", {"at": None, "amps": 2})
    meter = record(plant, "meter_1")
    assert (meter["state_stale"], meter["stale_fields"]) == (False, ["volts"])
    assert meter["state_ages"]["amps"] < 60 < meter["state_ages"]["volts"]
    assert plant.call("query_scene", pattern="meter_1", fields=["stale_fields"])["objects"][0]["stale_fields"]
    assert "stale_devices" not in status(plant)


def test_a_flood_of_retained_messages_arrives_whole(field, twin_file):
    """It is more than the sockets and the broker's queue hold together."""
    count, payload = 6000, json.dumps({"padding": "x" * 1500})
    field.retain_all({f"plant/pump_{number}/state": payload for number in range(count)})
    heard = []
    with Connection(config.load(Path(twin_file)).broker) as connection:
        subscribed = subscription.Subscription(connection, heard.append).subscribe(["plant/#"])
    assert subscribed.has_gaps or len({message.topic for message in heard}) == count
    assert {message.payload.decode() for message in heard} == {payload}


def test_a_broker_that_drops_packets_is_asked_again_and_reported(tmp_path, broker, open_tools, monkeypatch):
    dropped = []
    handle = subscription.Subscription._handle

    def lose_the_first_unsuback(self, head, body):
        if head == 0xB0 and not dropped:
            dropped.append(body)
        else:
            handle(self, head, body)

    monkeypatch.setattr(subscription.Subscription, "_handle", lose_the_first_unsuback)
    monkeypatch.setattr(subscription, "_ASK_AGAIN_SECONDS", 0.05)
    twin = status(open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port)))
    assert (twin["connected"], twin["retained_incomplete"]) == (True, True)


def test_a_backlog_is_handled_in_order_and_in_turns_that_leave_room_for_pings(field, twin_file):
    heard, count = [], 4 * subscription._PACKETS_BETWEEN_READS
    with Connection(config.load(Path(twin_file)).broker) as link:
        feed = subscription.Subscription(link, heard.append)
        feed.subscribe(["plant/#"])
        for number in range(count):
            field.report("plant/pump_3/state", number)
        eventually(lambda: feed.poll() or heard)
        assert len(heard) < count
        eventually(lambda: feed.poll() or len(heard) == count)
    assert [int(message.payload) for message in heard] == list(range(count))
