"""The plant's devices. They speak plain MQTT and know nothing of Scenewright."""

import json
import math
import time

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

STEP_SECONDS = 0.25
_TRACK_RADIUS_MM = 5_000


class Plant:
    def __init__(self, host: str, port: int) -> None:
        self._pumps = {f"pump_{n}": {"mode": "running" if n == 1 else "stopped", "speed": 1500} for n in (1, 2, 3)}
        self._temperatures = dict.fromkeys(self._pumps, 20.0)
        self._valve_open = True
        self._level = 70.0
        self._lap_degrees = 0.0
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_message = self._obey
        self._client.connect(host, port)
        self._client.subscribe([("plant/+/set", 1), ("plant/valve_1/open/set", 1)])

    def step(self) -> None:
        """Report, then take commands for one step of time."""
        self._advance()
        self._report()
        until = time.monotonic() + STEP_SECONDS
        while (left := until - time.monotonic()) > 0:
            if self._client.loop(left):
                raise ConnectionError("The broker has gone.")

    def _obey(self, client: Client, userdata: object, message: MQTTMessage) -> None:
        print(f"received {message.topic} {message.payload.decode()}", flush=True)
        name, wanted = message.topic.split("/")[1], json.loads(message.payload)
        if name in self._pumps:
            self._pumps[name] |= wanted
        elif name == "valve_1":
            self._valve_open = wanted

    def _flow(self, name: str) -> float:
        """In litres a second."""
        pump = self._pumps[name]
        return pump["speed"] / 300 if pump["mode"] == "running" and self._level > 0 else 0.0

    def _advance(self) -> None:
        back = (100 - self._level) / 8 if self._valve_open else 0.0
        self._level = min(100.0, max(0.0, self._level + 0.02 * (back - sum(map(self._flow, self._pumps)))))
        for name, temperature in self._temperatures.items():
            self._temperatures[name] += 0.05 * (20 + 6 * self._flow(name) - temperature)
        self._lap_degrees = (self._lap_degrees + 2) % 360

    def _report(self) -> None:
        angle = math.radians(self._lap_degrees)
        messages = {
            "plant/tank_1/state": {"level": round(self._level, 1)},
            "plant/tank_2/state": {"level": round(100 - self._level, 1)},
            "plant/valve_1/open": self._valve_open,
            "fleet/AGV-007/pose": {
                "east": round(_TRACK_RADIUS_MM * math.sin(angle)),
                "north": round(-_TRACK_RADIUS_MM * math.cos(angle)),
                "heading": self._lap_degrees + 90,
            },
        }
        for name, pump in self._pumps.items():
            measured = {"flow": round(self._flow(name), 2), "temperature": round(self._temperatures[name], 1)}
            messages[f"plant/{name}/state"] = pump | measured
        for topic, value in messages.items():
            self._client.publish(topic, json.dumps(value), retain=True)
