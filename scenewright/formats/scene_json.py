"""Our own scene file: JSON with one node a line. A plain list of objects, as simple servers export, is read too."""

import base64
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from scenewright.core import limits, names
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import EMPTY, Node
from scenewright.formats import node_json
from scenewright.formats.assets import Assets

FORMAT = "scenewright"
VERSION = 1

_PLAIN_KEYS = node_json.KEYS - {"id", "parent", "part", "mesh", "material", "details"}


@dataclass(frozen=True)
class SceneFile:
    nodes: list[Node]
    next_id: int


def assemble(lines: Iterable[bytes], next_id: int | None = None, embedded: Mapping[str, bytes] | None = None) -> bytes:
    """A scene file from encoded nodes."""
    head = f'{{\n"format": "{FORMAT}",\n"version": {VERSION},\n' + (f'"next_id": {next_id},\n' if next_id else "")
    body = b",\n".join(lines)
    sections = [b'"objects": [\n' + body + (b"\n]" if body else b"]")]
    if embedded:
        files = (b'"%s": "%s"' % (name.encode(), base64.b64encode(embedded[name])) for name in sorted(embedded))
        sections.append(b'"assets": {\n' + b",\n".join(files) + b"\n}")
    return head.encode() + b",\n".join(sections) + b"\n}\n"


def dump(nodes: Iterable[Node], assets: Assets | None = None) -> bytes:
    """The file for these nodes. Meshes and images go into `assets`, or without it into the file itself."""
    kept = assets or Assets()
    lines = [node_json.encode(node, kept) for node in sorted(nodes, key=lambda node: node.id)]
    return assemble(lines, embedded=None if assets else kept.files)


def load(data: bytes, assets: Assets, first_free_id: int = 1, known_ids: Mapping[str, int] = EMPTY) -> SceneFile:
    """Read and check a scene file. An entry without an id gets the known one of its name, or else a new one.

    Raises SceneError with the code `damaged_file` or `newer_version`, and a message that can follow the file's name.
    """
    try:
        document = json.loads(data)  # Unlike orjson, this takes the BOMs and UTF-16 that Windows editors write.
    except (ValueError, RecursionError) as error:
        raise SceneError(f"is not valid JSON: {error}.", "damaged_file") from None
    entries, next_id = _entries(document, assets)
    used_ids = {node_id for entry in entries if type(node_id := entry.get("id")) is int}
    next_id = max(next_id, first_free_id, max(used_ids, default=0) + 1)
    decode = node_json.decoder(assets)
    nodes = []
    for number, entry in enumerate(entries, 1):
        if entry.get("id") is None:
            entry["id"] = known_ids.get(str(entry.get("name")))
            if entry["id"] is None or entry["id"] in used_ids:
                entry["id"], next_id = next_id, next_id + 1
            used_ids.add(entry["id"])
        try:
            nodes.append(decode(node_json.checked(entry)))
        except (ValueError, TypeError, KeyError) as error:
            cause = " ".join(str(error).split())[:300].rstrip(".")
            raise SceneError(
                f"has a bad object {number}, {shown(entry.get('name'))}: {cause}.", "damaged_file"
            ) from None
    check_forest(nodes)
    return SceneFile(nodes, next_id)


def _entries(document: Any, assets: Assets) -> tuple[list[dict[str, Any]], int]:
    is_ours = isinstance(document, dict) and document.get("format") == FORMAT
    version = document.get("version") if is_ours else VERSION
    if type(version) is int and version > VERSION:
        message = f"has format version {version}, and this Scenewright reads up to {VERSION}. Upgrade Scenewright."
        raise SceneError(message, "newer_version")
    entries = document.get("objects") if is_ours else document
    if version != VERSION or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise SceneError("is neither a Scenewright scene nor a JSON list of objects.", "damaged_file")
    if len(entries) > limits.MAX_NODES:
        raise SceneError(f"has more than {limits.MAX_NODES:,} objects.", "limit_exceeded")
    if not is_ours:
        return _from_plain_list(entries), 1
    for key in document.keys() - {"format", "version", "next_id", "objects", "assets"}:
        raise SceneError(f"has an unknown key {shown(key)}.", "damaged_file")
    try:
        assets.files.update({name: base64.b64decode(text) for name, text in document.get("assets", {}).items()})
        return entries, min(int(document.get("next_id", 1)), 2**53)
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise SceneError("has damaged assets or a damaged next_id.", "damaged_file") from None


def _from_plain_list(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Names are made valid and distinct, and keys that we do not know become properties, so nothing is dropped."""
    entries = []
    taken: dict[str, int] = {}
    for item in items:
        entry = {key: value for key, value in item.items() if key in _PLAIN_KEYS}
        for key, value in entry.items():
            if isinstance(value, dict) and value.keys() == {"x", "y", "z"} and key != "properties":
                entry[key] = [value["x"], value["y"], value["z"]]
        if isinstance(entry.get("size"), list):
            entry["dimensions"] = entry.pop("size")
        others = {key: value for key, value in item.items() if key not in _PLAIN_KEYS and value not in (None, [])}
        if others and isinstance(known := entry.get("properties") or {}, dict):
            entry["properties"] = others | known
        name = wanted = names.usable_name(str(item.get("name") or item.get("primitive") or "cube"), "object")
        while name in taken:
            taken[wanted] += 1
            name = names.numbered(wanted, taken[wanted])
        taken[name] = 1
        entries.append(entry | {"name": name})
    return entries


def check_forest(nodes: Iterable[Node]) -> None:
    """Refuse nodes that cannot be one scene: a repeated id or name, a missing parent, a cycle, too great a depth."""
    by_id: dict[int, Node] = {}
    seen_names: set[str] = set()
    children: dict[int | None, list[int]] = {}
    for node in nodes:
        if node.id in by_id or node.name in seen_names:
            repeated = f"name {node.name!r}" if node.name in seen_names else f"id {node.id}"
            raise SceneError(f"uses the {repeated} twice. A new line needs its own name, and no id.", "damaged_file")
        if node.part and node.parent is None:
            raise SceneError(f"has a part, {node.name!r}, without a parent.", "damaged_file")
        by_id[node.id] = node
        seen_names.add(node.name)
        children.setdefault(node.parent, []).append(node.id)
    level = children.pop(None, [])
    for _ in range(limits.MAX_DEPTH - 1):
        level = [child for parent in level for child in children.pop(parent, ())]
    for parent, (child, *_) in children.items():
        cause = "lies in a cycle or too deep" if parent in by_id else f"has a parent, {parent}, that is not there"
        raise SceneError(f"has an object, {by_id[child].name!r}, that {cause}.", "damaged_file")


def load_trusted(lines: Iterable[bytes], assets: Assets) -> list[Node]:
    """The nodes of lines that `node_json.encode` wrote and nobody else has touched."""
    decode = node_json.decoder(assets)
    return [decode(orjson.loads(line)) for line in lines]
