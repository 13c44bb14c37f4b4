"""A call and a start-up over real stdio, beside the bare SDK."""

import itertools
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.harness import Row, at_most, interleaved, print_rows
from scenewright import SceneGraph
from scenewright.serve.client import connect, launch

CALLS_A_TURN = 20


def launch_floor():
    script = Path(__file__).with_name("floor_server.py")
    return connect(Client(StdioServerParameters(command=sys.executable, args=[str(script)])))


def seconds_a_call(calls, runs):
    """`calls` maps a label to a connection and a function that gives the next (tool, arguments).

    Each turn runs inside the client's event loop, so the hop from this thread is not counted into every call.
    """

    def turn(connection, next_call):
        async def run():
            for _ in range(CALLS_A_TURN):
                result = await connection.client.call_tool(*next_call())
                assert not result.is_error, result

        return lambda: connection.portal.call(run)

    jobs = {label: turn(*call) for label, call in calls.items()}
    interleaved(jobs, 2)
    return {label: seconds / CALLS_A_TURN for label, seconds in interleaved(jobs, runs).items()}


def stock(scene, count):
    """`count` boxes, a multiple of 100, standing apart on one floor."""
    scene.add_primitive("floor", position=(0, -0.05, 0), dimensions=(100_000, 0.1, 100_000))
    scene.add_primitive("box", position=(0, 0.5, 0), properties={"load": 1})
    scene.duplicate("box", grid=(100, 1, count // 100), spacing=(2, 0, 2))


def edits(folder, sizes, runs):
    with ExitStack() as stack:
        calls = {"floor": (stack.enter_context(launch_floor()), lambda: ("empty", {}))}
        for count in sizes:
            with SceneGraph(folder / f"{count}.json") as scene:
                stock(scene, count)
            steps = itertools.cycle((0.1, -0.1))
            server = stack.enter_context(launch(folder / f"{count}.json"))
            calls[count] = (server, lambda steps=steps: ("transform_object", {"name": "box_555", "dx": next(steps)}))
        seconds = seconds_a_call(calls, runs)
    rows = [Row("an empty tool on the bare SDK (the floor)", seconds["floor"] * 1e3, "ms")]
    rows += [
        Row(f"a durable move with its problem report, {count:,} objects", seconds[count] * 1e3, "ms") for count in sizes
    ]
    small, large = seconds[sizes[0]], seconds[sizes[-1]]
    return [
        *rows,
        at_most(f"that move at {sizes[0]:,} objects, over the floor", small / seconds["floor"], "×", 2),
        at_most(f"that move at {sizes[-1]:,} objects, over {sizes[0]:,}", large / small, "×", 1.5),
    ]


def start_up(folder, runs):
    def time_to_list(start):
        def job():
            stack.enter_context(start()).tool_names()

        return job

    with ExitStack() as stack:  # Closed afterwards, so that stopping is not timed.
        jobs = {"floor": time_to_list(launch_floor), "ours": time_to_list(lambda: launch(folder / "new.json"))}
        seconds = interleaved(jobs, runs)
    return [
        Row("start to tools/list, bare SDK", seconds["floor"], "s"),
        Row("start to tools/list", seconds["ours"], "s"),
        at_most("start, over the floor", seconds["ours"] / seconds["floor"], "×", 1.3),
    ]


def run(quick):
    with tempfile.TemporaryDirectory() as folder:
        sizes = (1000, 10_000) if quick else (1000, 10_000, 100_000)
        return edits(Path(folder), sizes, 10 if quick else 40) + start_up(Path(folder), 3 if quick else 7)


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
