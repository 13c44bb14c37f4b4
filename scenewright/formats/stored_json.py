"""Nodes and definitions alike as lines of JSON, for scene files and the commit log."""

from collections.abc import Callable

import orjson

from scenewright.core import limits, names, values
from scenewright.core.change import Definition, Stored
from scenewright.core.errors import SceneError
from scenewright.core.node import Node
from scenewright.formats import node_json
from scenewright.formats.assets import Assets
from scenewright.formats.node_json import Entry

DEFINITION_START = b'{"id":-'


def encode(stored: Stored, assets: Assets) -> bytes:
    if isinstance(stored, Node):
        return node_json.encode(stored, assets)
    nodes = (
        {"nodes": [orjson.Fragment(node_json.encode(node, assets)) for node in stored.nodes]} if stored.nodes else {}
    )
    return orjson.dumps({"id": stored.id, "name": stored.name, **orjson.loads(stored.body), **nodes})


def decoder(assets: Assets) -> Callable[[Entry], Stored]:
    """Reads entries that `encode` wrote, or that were checked."""
    decode_node = node_json.decoder(assets)

    def decode(entry: Entry) -> Stored:
        if entry["id"] > 0:
            return decode_node(entry)
        body = {key: value for key, value in entry.items() if key not in ("id", "name", "nodes")}
        nodes = tuple(map(decode_node, entry.get("nodes", ())))
        return Definition(entry["id"], entry["name"], orjson.dumps(body), nodes)

    return decode


def checked_definition(entry: Entry) -> Entry:
    """A definition that a person may have written. Its steps are checked when it is used. Raises SceneError."""
    nodes = entry.get("nodes") or []
    if not isinstance(nodes, list) or not all(isinstance(node, dict) for node in nodes):
        raise SceneError("nodes must be a list of objects.")
    body = {key: value for key, value in entry.items() if key != "nodes"}
    return values.properties(body, "a kind", limits.MAX_COMPONENT_BYTES) | {
        "id": values.whole(entry["id"], "id", -(2**53), -1),
        "name": names.stored_name(entry.get("name")),
        "nodes": list(map(node_json.checked, nodes)),
    }
