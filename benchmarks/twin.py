"""State messages from a real broker, while an MCP client queries the server without a pause."""

import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.harness import Row, at_least, at_most, print_rows
from examples.plant.mosquitto import HOST, Mosquitto, find_program
from scenewright import SceneGraph
from scenewright.serve.client import Connection, launch

RATE = 2_000
DEVICES = 2_000
RETAINED = 20_000
_HOT = {"property": [{"key": "temperature", "op": "gt", "value": "60"}]}
_TWIN = """
[broker]
host = "{host}"
port = {port}

[devices.pump]
names = "pump_*"
state_topic = "plant/{{name}}/state"
position = "at"
"""


def _publish(port: int, first: int, count: int) -> None:
    """Each message moves its device. This runs in a process of its own, as devices do."""
    client = Client(CallbackAPIVersion.VERSION2)
    client.connect(HOST, port)
    client.loop()
    started = time.perf_counter()
    for number in range(first, first + count):
        if (early := started + (number - first) / RATE - time.perf_counter()) > 0:
            time.sleep(early)
        device = number % DEVICES
        state = {"number": number, "temperature": number % 97, "mode": "running", "at": [device * 2, 0.5, number % 7]}
        sent = client.publish(f"plant/pump_{device}/state", orjson.dumps(state))
    while not sent.is_published():
        client.loop()
    client.disconnect()


def _query_while_publishing(server: Connection, port: int, first: int, count: int) -> list[float]:
    """Each query's milliseconds."""
    publisher = multiprocessing.get_context("spawn").Process(target=_publish, args=(port, first, count))
    publisher.start()
    times = []
    while publisher.is_alive():
        started = time.perf_counter()
        server.call("query_scene", where=_HOT, sort_by="-temperature", limit=20)
        times.append(1000 * (time.perf_counter() - started))
    return times


def _server_megabytes() -> float:
    """The resident memory of the server, which is our only child that runs scenewright."""
    table = subprocess.run(["ps", "-A", "-ww", "-o", "ppid=,rss=,args="], capture_output=True, text=True, check=True)
    rows = (line.split(None, 2) for line in table.stdout.splitlines())
    own = str(multiprocessing.current_process().pid)
    return next(int(rss) for parent, rss, command in rows if parent == own and "-m scenewright" in command) / 1024


def _start_on_retained(count: int) -> Row:
    with tempfile.TemporaryDirectory() as name, Mosquitto(folder := Path(name)) as broker:
        client = Client(CallbackAPIVersion.VERSION2)
        client.connect(HOST, broker.port)
        for device in range(count):
            state = {"at": [device * 2, 0.5, 0], "log": "x" * 300}
            client.publish(f"plant/pump_{device}/state", orjson.dumps(state), retain=True)
        last = client.publish("end", qos=1)
        while not last.is_published():
            client.loop()
        client.disconnect()
        rows = "".join(f"pump_{device}\n" for device in range(count))
        (folder / "pumps.csv").write_text(f"name\n{rows}", encoding="utf-8")
        with SceneGraph(folder / "scene.json") as scene:
            scene.import_table(folder / "pumps.csv")
        (folder / "twin.toml").write_text(_TWIN.format(host=HOST, port=broker.port), encoding="utf-8")
        started = time.perf_counter()
        with launch(folder / "scene.json", {"SCENE_TWIN": str(folder / "twin.toml")}) as server:
            while "devices_without_state" in server.call("query_scene", limit=0)["twin"]:
                if time.perf_counter() > started + 60:
                    break
            seconds = time.perf_counter() - started
    return at_most(f"From a server's start until {count:,} devices show their retained state", seconds, "s", 10)


def run(quick: bool) -> list[Row]:
    if not find_program() or sys.platform == "win32":
        print("Live state is not measured: that needs mosquitto and ps.", file=sys.stderr)
        return []
    seconds = 4 if quick else 30
    warm_up, count = 2 * RATE, seconds * RATE
    with tempfile.TemporaryDirectory() as name, Mosquitto(folder := Path(name)) as broker:
        with SceneGraph(folder / "scene.json") as scene, scene.transaction():
            for device in range(DEVICES):
                scene.add_primitive(f"pump_{device}", "cube", (device * 2, 0.5, 0), properties={"temperature": 20})
        (folder / "twin.toml").write_text(_TWIN.format(host=HOST, port=broker.port), encoding="utf-8")
        with launch(folder / "scene.json", {"SCENE_TWIN": str(folder / "twin.toml")}) as server:
            _query_while_publishing(server, broker.port, 0, warm_up)
            memory = _server_megabytes()
            times = _query_while_publishing(server, broker.port, warm_up, count)
            ended = time.perf_counter()
            last = {"property": [{"key": "number", "value": str(warm_up + count - 1)}]}
            while not (data := server.call("query_scene", where=last))["total"] and time.perf_counter() < ended + 30:
                pass
            lag = time.perf_counter() - ended
            growth = _server_megabytes() - memory
    taken = data["twin"]["messages"] - data["twin"]["bad_messages"] - warm_up
    return [
        at_least(f"State messages taken in, {DEVICES:,} moving devices for {seconds} s", taken / seconds, "/s", RATE),
        at_most("From the publisher's end until its last message shows in a query", 1000 * lag, "ms", 1000),
        at_most("Growth of the server's memory meanwhile", growth, "MB", 10),
        Row("A query by state meanwhile, median", statistics.median(times), "ms"),
        at_most("A query by state meanwhile, slowest", max(times), "ms", 1000),
        _start_on_retained(RETAINED // 10 if quick else RETAINED),
    ]


if __name__ == "__main__":
    print_rows(run(quick="--quick" in sys.argv))
