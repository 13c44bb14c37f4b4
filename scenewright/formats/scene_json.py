"""Our own scene file: JSON with one node a line. A plain list of objects, as simple servers export, is read too."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, cast

import orjson

from scenewright.core import limits, names
from scenewright.core.change import Definition, Stored
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import EMPTY, Node
from scenewright.formats import node_json, stored_json
from scenewright.formats.assets import Assets

FORMAT = "scenewright"
VERSION = 2

_PLAIN_KEYS = node_json.KEYS - {"id", "parent", "part", "mesh", "material", "details"}


@dataclass(frozen=True)
class SceneFile:
    nodes: list[Node]
    next_id: int
    definitions: list[Definition]

    @property
    def everything(self) -> list[Stored]:
        return [*self.definitions, *self.nodes]


def assemble(
    lines: Sequence[bytes],
    next_id: int | None = None,
    embedded: Mapping[str, bytes] | None = None,
    version: int = VERSION,
) -> bytes:
    """A scene file from encoded lines in order of id, which puts the definitions first."""
    head = f'{{\n"format": "{FORMAT}",\n"version": {version},\n' + (f'"next_id": {next_id},\n' if next_id else "")
    kinds = list(takewhile(lambda line: line.startswith(stored_json.DEFINITION_START), lines))
    body = b",\n".join(lines[len(kinds) :])
    sections = [b'"kinds": [\n' + b",\n".join(reversed(kinds)) + b"\n]"] if kinds else []
    sections.append(b'"objects": [\n' + body + (b"\n]" if body else b"]"))
    if embedded:
        files = (b'"%s": "%s"' % (name.encode(), base64.b64encode(embedded[name])) for name in sorted(embedded))
        sections.append(b'"assets": {\n' + b",\n".join(files) + b"\n}")
    return head.encode() + b",\n".join(sections) + b"\n}\n"


def dump(everything: Iterable[Stored], assets: Assets | None = None) -> bytes:
    """The file for these nodes and definitions. Meshes and images go into `assets`, or else into the file itself."""
    kept = assets or Assets()
    lines = [stored_json.encode(one, kept) for one in sorted(everything, key=lambda one: one.id)]
    return assemble(lines, embedded=None if assets else kept.files)


def load(data: bytes, assets: Assets, first_free_id: int = 1, known_ids: Mapping[str, int] = EMPTY) -> SceneFile:
    """Read and check a scene file. An entry without an id gets the known one of its name, or else a new one.

    Raises SceneError with the code `damaged_file` or `newer_version`, and a message that can follow the file's name.
    """
    try:
        document = json.loads(data)  # Unlike orjson, this takes the BOMs and UTF-16 that Windows editors write.
    except (ValueError, RecursionError) as error:
        raise SceneError(f"is not valid JSON: {error}.", "damaged_file") from None
    entries, kinds, next_id = _entries(document, assets)
    used_ids = {abs(given) for entry in (*entries, *kinds) if type(given := entry.get("id")) is int}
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
            raise _bad_entry("object", number, entry, error) from None
    check_forest(nodes)
    for entry in kinds:
        if entry.get("id") is None:
            entry["id"], next_id = -next_id, next_id + 1
    return SceneFile(nodes, next_id, read_definitions(kinds, assets))


def read_definitions(entries: Sequence[object], assets: Assets) -> list[Definition]:
    decode = stored_json.decoder(assets)
    by_name: dict[str, Definition] = {}
    ids = set()
    for number, entry in enumerate(entries, 1):
        try:
            if not isinstance(entry, dict):
                raise TypeError("it must be an object")
            definition = cast(Definition, decode(stored_json.checked_definition(entry)))
            check_forest(definition.nodes)
            if definition.name in by_name or definition.id in ids:
                raise ValueError("another kind has its name or its id")
        except (ValueError, TypeError, KeyError) as error:
            raise _bad_entry("kind", number, entry, error) from None
        by_name[definition.name] = definition
        ids.add(definition.id)
    return list(by_name.values())


def _bad_entry(noun: str, number: int, entry: object, error: Exception) -> SceneError:
    cause = " ".join(str(error).split())[:300].rstrip(".")
    name = entry.get("name") if isinstance(entry, dict) else entry
    return SceneError(f"has a bad {noun} {number}, {shown(name)}: {cause}.", "damaged_file")


def _entries(document: Any, assets: Assets) -> tuple[list[dict[str, Any]], list[dict[str, Any]], int]:
    """The objects, the kinds and the next id. Version 1 is version 2 without kinds, so one reader serves both."""
    is_ours = isinstance(document, dict) and document.get("format") == FORMAT
    version = document.get("version") if is_ours else VERSION
    if type(version) is int and version > VERSION:
        message = f"has format version {version}, and this Scenewright reads up to {VERSION}. Upgrade Scenewright."
        raise SceneError(message, "newer_version")
    entries, kinds = (document.get("objects"), document.get("kinds", [])) if is_ours else (document, [])
    are_lists = all(isinstance(given, list) and all(isinstance(e, dict) for e in given) for given in (entries, kinds))
    if version not in range(1, VERSION + 1) or not are_lists:
        raise SceneError("is neither a Scenewright scene nor a JSON list of objects.", "damaged_file")
    if len(entries) > limits.MAX_NODES:
        raise SceneError(f"has more than {limits.MAX_NODES:,} objects.", "limit_exceeded")
    if not is_ours:
        return _from_plain_list(entries), [], 1
    for key in document.keys() - {"format", "version", "next_id", "kinds", "objects", "assets"}:
        raise SceneError(f"has an unknown key {shown(key)}.", "damaged_file")
    try:
        assets.files.update({name: base64.b64decode(text) for name, text in document.get("assets", {}).items()})
        return entries, kinds, min(int(document.get("next_id", 1)), 2**53)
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


def load_trusted(lines: Iterable[bytes], assets: Assets) -> list[Stored]:
    """The content of lines that we encoded and nobody else has touched."""
    decode = stored_json.decoder(assets)
    return [decode(orjson.loads(line)) for line in lines]
