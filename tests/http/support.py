"""Real clients of a server on loopback."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from scenewright.serve.client import connect

TOKEN, READ_TOKEN = "full-0123456789abcdef", "read-0123456789abcdef"
TOKENS = {"SCENE_TOKEN": TOKEN, "SCENE_READ_TOKEN": READ_TOKEN}
TRANSPORTS = ("modern", "legacy", "sse")
ACCEPT = {"Accept": "application/json, text/event-stream"}
INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}},
}


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


@asynccontextmanager
async def _streamable(url, headers):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False, verify=False) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def client_of(url, transport="modern", token=None, name="tester", headers=None):
    headers = bearer(token) | (headers or {})
    streams = sse_client(url.replace("/mcp", "/sse"), headers) if transport == "sse" else _streamable(url, headers)
    mode = "auto" if transport == "modern" else "legacy"
    return connect(
        Client(streams, mode=mode, client_info=Implementation(name=name, version="1"), read_timeout_seconds=60)
    )


def request(method, url, **options):
    return httpx2.request(method, url, trust_env=False, verify=False, timeout=60, **options)


def bare_call(url, tool, arguments, name="bare", headers=None):
    """One call of protocol 2026-07-28 on a connection of its own, with no discovery before it and no cookie."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": name, "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    routing = {"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": tool}
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    response = request("POST", url, json=body, headers=ACCEPT | routing | (headers or {}))
    return response.json()["result"]["structuredContent"]
