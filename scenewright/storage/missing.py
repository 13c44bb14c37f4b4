"""Says which objects have a stand-in for a mesh or an image that the scene's folder lacks."""

from collections.abc import Callable, Mapping
from typing import Any

from scenewright.core.errors import listed
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.formats.assets import Assets, missing_from


class MissingAssets:
    """False while nothing is missing."""

    def __init__(self, assets: Assets, annotators: list[Callable[[Node], Mapping[str, Any]]]) -> None:
        self._assets = assets
        annotators.append(self._mark)

    def __bool__(self) -> bool:
        return bool(self._assets.missing)

    def _mark(self, node: Node) -> Mapping[str, Any]:
        return {"missing_assets": names} if self and (names := missing_from(node)) else {}

    def warning(self, store: Store) -> str | None:
        lacking = {node.id: names for node in store.nodes.values() if (names := missing_from(node))}
        if not lacking:
            return None
        objects = list(dict.fromkeys(store.nodes[store.owner(node_id)].name for node_id in lacking))
        files = sorted({name for names in lacking.values() for name in names})
        return (
            f"A mesh or image of {listed(objects)} is missing or damaged, so a magenta box or texture stands in for "
            f"it. It returns when the file is put back in the scene's .assets folder: {listed(files)}."
        )
