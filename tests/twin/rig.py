"""The devices' side of a test, and a twin's file for it."""

import json
import queue
import socket
import threading
from contextlib import suppress

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion

from examples.plant.mosquitto import HOST

PATIENCE = 20
_PUBACK, _PINGRESP = 0x40, 0xD0
RUN = {"name": "pump_3", "state": {"mode": "running"}}
RUN_MESSAGE = ("plant/pump_3/set", '{"mode":"running"}')

DEVICES = """
[devices.pump]
names = "pump_*"
state_topic = "plant/{name}/state"
command_topic = "plant/{name}/set"
commands = { mode = ["running", "stopped"], speed = { min = 0, max = 3000, integer = true, unit = "rpm" } }

[devices.valve]
names = "valve_*"
state_topic = "plant/{name}/{field}"
command_topic = "plant/{name}/{field}/set"
commands = { open = [true, false], duty = ["ON", "OFF"] }

[devices.meter]
names = "meter_*"
state_topic = "plant/{name}/state"
time_field = "at"
stale_after = 60

[devices.cart]
key = "serial"
names = "*"
state_topic = "fleet/{name}/pose"
command_topic = "fleet/{name}/set"
commands = { halt = [true] }
position = ["east", 0.5, "-north"]
position_scale = 0.001
rotation = [0, "heading", 0]
"""


def write_twin(folder, port, broker="", rest=DEVICES):
    path = folder / "twin.toml"
    path.write_text(f'[broker]\nhost = "{HOST}"\nport = {port}\n{broker}\n{rest}', encoding="utf-8")
    return str(path)


def record(tools, name):
    (found,) = tools.call("query_scene", pattern=name)["objects"]
    return found


def state(tools, name):
    return record(tools, name).get("state")


def status(tools):
    return tools.call("query_scene", limit=0)["twin"]


def audited(folder, *events):
    entries = map(json.loads, (folder / "audit.log").read_text(encoding="utf-8").splitlines())
    return [entry for entry in entries if entry["tool"] in events]


class Field:
    """Reports as devices do, and hears every command. It is paho's own client, with none of our code."""

    def __init__(self, port, prepare=lambda client: None):
        self.messages = []
        self._arrived = queue.SimpleQueue()
        self._client = client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        subscribed = threading.Event()
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _, __, message: self._arrived.put(message)
        prepare(client)
        client.connect(HOST, port)
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.subscribe("#", 1)
        client.loop_start()
        assert subscribed.wait(PATIENCE)

    def report(self, topic, value, retain=False):
        payload = value if isinstance(value, bytes) else json.dumps(value)
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(PATIENCE)

    def retain_all(self, payloads):
        """It stops listening first, or it would hear them all itself."""
        self._client.unsubscribe("#")
        for topic, payload in payloads.items():
            self._client.publish(topic, payload, retain=True)
        self.report("marker", b"")

    def commands(self):
        """All that the broker has taken so far: a marker sent now arrives behind them."""
        self.report("marker", b"")
        while (message := self._arrived.get(timeout=PATIENCE)).topic != "marker":
            if message.topic.endswith("/set"):
                self.messages.append(message)
        return [(message.topic, message.payload.decode()) for message in self.messages]

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()


class LossyLink:
    """A failing network before a broker: it cuts a connection at the first PUBACK and, if silent, loses pings."""

    def __init__(self, port):
        self._listener = socket.create_server((HOST, 0))
        self.is_silent = False
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._serve, args=(port,), daemon=True).start()

    def _serve(self, port):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection((HOST, port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with source, suppress(OSError):
            while (data := source.recv(65536)) and data[0] != _PUBACK:
                target.sendall(b"" if self.is_silent and data[0] == _PINGRESP else data)
            target.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
