"""Furnishing and rearranging a room."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from scenewright.core import values
from scenewright.core.errors import SceneError, counted
from scenewright.graph.base import GraphBase
from scenewright.layout.request import read_additions, read_rules
from scenewright.usage.request import WALKWAY, WALKWAY_RANGE


@dataclass(frozen=True)
class Arrangement:
    placed: tuple[str, ...]
    unmet: tuple[dict[str, Any], ...]
    """The rules that could not be met, one entry for each piece, with `why`."""
    notes: tuple[str, ...] = ()
    """Sentences on what was done besides."""

    def to_dict(self) -> dict[str, Any]:
        return {"placed": list(self.placed), "unmet": [dict(rule) for rule in self.unmet]}


class LayoutMethods(GraphBase):
    def arrange_room(
        self,
        room: str,
        add: Iterable[Mapping[str, Any]] = (),
        names: Iterable[str] = (),
        rules: Iterable[Mapping[str, Any]] = (),
        *,
        walkway: float = WALKWAY,
        seed: int = 0,
    ) -> Arrangement:
        """Lay out new pieces, and those that `names` lets move, in a room or zone or on a floor, or raise `no_room`.

        An entry of `add` has `kind`, `name`, `count`, `parameters`, `properties` and `label`. A rule has `name`,
        `rule`, `target` and `distance`.
        """
        additions, steering = read_additions(add or ()), read_rules(rules or ())
        patterns = [names] if isinstance(names, str) else list(names or ())
        walkway = values.number(walkway, "walkway", *WALKWAY_RANGE)
        seed = values.whole(seed, "seed", -(2**63), 2**63) % 2**63
        if not additions and not patterns:
            raise SceneError("Send add to furnish it, or names for what may move: ['*'] is all that stands there.")
        from scenewright.layout.arrange import arrange

        with self._making("arrange_room") as edit:
            store = edit.store
            area = store.require(room, "room")
            arranged = arrange(edit.maker, area.id, additions, patterns, steering, walkway, seed)
            edit.transaction.summary = f"arrange_room: {counted(len(arranged.ids), 'piece')} in {area.name}"
            placed = edit.selection(arranged.ids)
            return Arrangement(placed.names, tuple(arranged.unmet), placed.notes)
