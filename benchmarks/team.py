"""Twenty clients edit one scene at once, through `scenewright serve --http` in a process of its own."""

import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import anyio
import httpx2
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.harness import Row, at_most, print_rows
from scenewright import SceneGraph

CLIENTS = 20


@contextmanager
def server(scene_file: Path, token: str) -> Iterator[str]:
    """Its address. It is killed at the end, so only what was on disk at each reply counts."""
    command = [sys.executable, "-m", "scenewright", "serve", "--http", "--port", "0"]
    env = os.environ | {"SCENE_FILE": str(scene_file), "SCENE_TOKEN": token}
    with subprocess.Popen(
        command, env=env, cwd=Path(__file__).parents[1], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(word for line in process.stderr or () for word in line.split() if word.endswith("/mcp"))
        finally:
            process.kill()


async def connect(stack: AsyncExitStack, url: str, token: str, number: int) -> Client:
    """In turn: protocol 2026-07-28, a session on streamable HTTP, and SSE."""
    headers = {"Authorization": f"Bearer {token}"}
    if number % 3 == 2:
        transport = sse_client(url.removesuffix("/mcp") + "/sse", headers)
    else:
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False))
        transport = streamable_http_client(url, http_client=http)
    return await stack.enter_async_context(Client(transport, mode="legacy" if number % 3 else "auto"))


async def edit_together(url: str, token: str, rounds: int) -> tuple[float, list[float]]:
    """Each round adds an object of the client's own and moves one that all share. Gives the seconds, all and each."""
    waits = []

    async def work(client: Client, number: int) -> None:
        for turn in range(rounds):
            for tool, arguments in (
                ("add_primitive", {"x": 2 * number, "y": 0.5, "z": 2 + 2 * turn}),
                ("transform_object", {"name": "counter", "dx": 1}),
            ):
                started = time.perf_counter()
                await client.call_tool(tool, arguments)
                waits.append(time.perf_counter() - started)

    async with AsyncExitStack() as stack:
        clients = [await connect(stack, url, token, number) for number in range(CLIENTS)]
        await clients[0].call_tool("add_primitive", {"name": "counter", "y": 0.5})
        started = time.perf_counter()
        async with anyio.create_task_group() as team:
            for number, client in enumerate(clients):
                team.start_soon(work, client, number)
        return time.perf_counter() - started, waits


async def edit_during_export(url: str, token: str, side: int) -> tuple[float, list[float]]:
    """One client exports side × side spheres while another goes on editing. Gives the same two figures."""
    waits = []
    async with AsyncExitStack() as stack:
        exporter, editor = [await connect(stack, url, token, number) for number in range(2)]
        await exporter.call_tool("add_primitive", {"name": "ball", "primitive": "sphere", "y": 0.5})
        await exporter.call_tool("duplicate_object", {"name": "ball", "grid": [side, 1, side]})

        exported = anyio.Event()

        async def keep_editing() -> None:
            while not exported.is_set():
                sent = time.perf_counter()
                await editor.call_tool("transform_object", {"name": "ball", "dx": -1})
                waits.append(time.perf_counter() - sent)

        async with anyio.create_task_group() as team:
            team.start_soon(keep_editing)
            started = time.perf_counter()
            if (result := await exporter.call_tool("export_scene", {"path": "balls.obj"})).is_error:
                raise RuntimeError(result.content)
            exported.set()
        return time.perf_counter() - started, waits


def run(quick: bool) -> list[Row]:
    rounds, token = 5 if quick else 50, secrets.token_urlsafe()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scene_file = Path(folder, "scene.json")
        with server(scene_file, token) as url:
            seconds, waits = anyio.run(edit_together, url, token, rounds)
        with SceneGraph(scene_file) as scene:
            kept = len(scene.nodes) - 1 + scene.get("counter").position[0]
        with server(Path(folder, "balls.json"), token) as url:
            export_seconds, waits_meanwhile = anyio.run(edit_during_export, url, token, 8 if quick else 30)
    return [
        at_most(f"Edits lost of {len(waits):,} by {CLIENTS} HTTP clients", len(waits) - kept, "edits", 0),
        Row("Their edits a second, with the clients on the same machine", len(waits) / seconds, "/s"),
        Row("Median wait for a reply, with all sending at once", 1000 * statistics.median(waits), "ms"),
        Row("A long export by one client", export_seconds, "s"),
        Row("Median wait for another's edits meanwhile", 1000 * statistics.median(waits_meanwhile), "ms"),
        Row("The longest of those waits", 1000 * max(waits_meanwhile), "ms"),
    ]


if __name__ == "__main__":
    print_rows(run(quick=False))
