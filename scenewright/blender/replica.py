"""The server's nodes, kept up to date from its feed. scenewright/formats/page_data.py writes what is read here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from .feed import Feed, FeedError

_PART, _HIDDEN, _ALWAYS_DRAWN = 1, 2, 16


@dataclass(frozen=True, eq=False)
class Asset:
    name: str
    """The hash of its content."""
    data: bytes


class Look(NamedTuple):
    shape: str
    finish: dict[str, Any]
    color: str

    @property
    def textures(self) -> list[dict[str, Any]]:
        return list(self.finish["pattern"] or self.finish["textures"])

    @property
    def asset_names(self) -> list[str]:
        return [self.shape, *(texture["image"] for texture in self.textures)]


@dataclass
class Node:
    id: int
    name: str
    primitive: str
    parent: int | None
    flags: int
    tags: list[str]
    matrix: list[float]
    """The top three rows of the matrix from its mesh to the world."""
    look: Look | None
    details: dict[str, Any]
    assets: dict[str, Asset]

    @property
    def is_part(self) -> bool:
        return bool(self.flags & _PART)


class Replica:
    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.source = ""
        """Stands for the scene's file, and so stays the same when the server restarts."""
        self.title = ""
        self._children: defaultdict[int | None, set[int]] = defaultdict(set)
        self._assets: WeakValueDictionary[str, Asset] = WeakValueDictionary()
        self._cursor = ""
        self._arrived: dict[int, Node | None] = {}
        """Read, but not taken in until the last piece and all assets are here. None is a removal."""
        self._is_fresh = False

    def advance(self, feed: Feed) -> tuple[set[int], bool] | None:
        """Read one piece. Once nothing is missing: the ids that it affects, and whether those are the whole scene."""
        changes = feed.changes(self._cursor)
        if changes["fresh"]:
            self._arrived, self._is_fresh = {}, True
        self._cursor, self.source, self.title = changes["cursor"], changes["source"], changes["title"]
        self._arrived |= dict.fromkeys(changes["nodes"]["removed"]) | _nodes_in(changes["nodes"])
        if changes["more"]:
            return None
        try:
            self._fetch_assets(feed)
        except FeedError as error:
            if error.code == "stale":  # The node has changed again, which the next piece tells.
                return None
            raise
        return self._take_in()

    def start_over(self) -> None:
        """After a failure. With the old cursor, the server would say nothing until the next edit."""
        self._cursor = ""

    def lineage(self, node: Node | None) -> Iterator[Node]:
        """The node and all above it."""
        while node:
            yield node
            node = None if node.parent is None else self.nodes.get(node.parent)

    def children(self, node_id: int) -> list[Node]:
        return [self.nodes[child] for child in self._children.get(node_id, ())]

    def is_drawn(self, node: Node) -> bool:
        """Not if it or anything above it is hidden, nor if it is a volume to keep clear or a part of one."""
        if any(each.flags & _HIDDEN for each in self.lineage(node)):
            return False
        for each in self.lineage(node):
            if "keep_clear" in each.tags and not each.flags & _ALWAYS_DRAWN:
                return False
            if not each.is_part:
                break
        return True

    def _fetch_assets(self, feed: Feed) -> None:
        looks = [(node, node.look.asset_names) for node in self._arrived.values() if node and node.look]
        held = dict(self._assets)
        missing = {name: node.id for node, names in looks for name in names if name not in held}
        held |= {name: Asset(name, data) for name, data in feed.assets(missing)}
        self._assets.update(held)
        for node, names in looks:
            node.assets = {name: held[name] for name in names}

    def _take_in(self) -> tuple[set[int], bool]:
        arrived, is_fresh, self._arrived, self._is_fresh = self._arrived, self._is_fresh, {}, False
        if is_fresh:
            self.nodes.clear()
            self._children.clear()
        touched = set(arrived)
        for node_id, node in arrived.items():
            if before := self.nodes.pop(node_id, None):
                self._children[before.parent].discard(node_id)
            if node:
                self.nodes[node_id] = node
                self._children[node.parent].add(node_id)
            for each in (before, node):  # A bulb makes the shade beside it glow.
                if each and each.is_part and each.parent is not None and "light" in each.details:
                    touched.add(each.parent)
        return self._with_all_below(touched), is_fresh

    def _with_all_below(self, ids: Iterable[int]) -> set[int]:
        found, waiting = set(), list(ids)
        while waiting:
            if (node_id := waiting.pop()) not in found:
                found.add(node_id)
                waiting += self._children.get(node_id, ())
        return found


def _nodes_in(piece: Any) -> dict[int, Node | None]:
    nodes: dict[int, Node | None] = {}
    for node_id, name, primitive, parent, flags, tags, matrix, look, *_ in piece["rows"]:
        look = look and Look(piece["shapes"][look[0]][0], piece["finishes"][look[1]], look[2])
        details = piece["details"].get(str(node_id), {})
        nodes[node_id] = Node(node_id, name, primitive, parent, flags, tags, matrix, look, details, {})
    return nodes
