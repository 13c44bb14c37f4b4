"""Placing, checking, measuring and combining objects by their real shapes."""

from collections.abc import Iterable
from typing import Any

import orjson

from scenewright import progress
from scenewright.core import names, values
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.core.values import Triple
from scenewright.graph.base import GraphBase
from scenewright.graph.problems import check_page
from scenewright.graph.results import Edited, SceneObject
from scenewright.graph.usage import advice_page
from scenewright.kinds.maker import Maker
from scenewright.query.select import Where
from scenewright.spatial import measure
from scenewright.spatial.combine import combine
from scenewright.spatial.placement import place
from scenewright.spatial.printing import check_print
from scenewright.spatial.rooms import rooms_of
from scenewright.spatial.survey import KINDS
from scenewright.usage.request import ADVICE_KINDS, WALKWAY, WALKWAY_RANGE
from scenewright.usage.review import prefer_usable_spots

MAX_PROBLEMS = 1000
_CHECK_BYTES = 22_000


class SpaceMethods(GraphBase):
    def place(
        self,
        name: str | None,
        relation: str | None = None,
        target: str | None = None,
        *,
        gap: float | None = None,
        align: str | None = None,
        elevation: float | None = None,
        offset: Triple | None = None,
        facing: str | None = None,
        level: int | None = None,
        attach: bool = False,
        where: Where | None = None,
        notes: list[str] | None = None,
        carry: bool = False,
    ) -> Edited:
        """Put objects `on`, `against` or in another relation to `target`, overlapping nothing, or fail and say why.

        `notes` receives a sentence for each thing done otherwise than asked, such as a shift to avoid something.
        With `carry`, what rests on the objects goes along.
        """
        with self._editing("place_object", name, where) as targets:
            store = targets.store
            maker = Maker(store, self.kinds)
            with targets.carrying(carry):
                placed = place(
                    store,
                    targets.ids,
                    relation,
                    store.require(target, "target").id if target else None,
                    gap=gap,
                    align=align,
                    elevation=elevation,
                    offset=offset,
                    facing=store.require(facing, "facing").id if facing else None,
                    level=level,
                    attach=attach,
                    room=side[0].id
                    if target and (side := rooms_of(store).named_side(names.lookup_key(target)))
                    else None,
                    usual_elevation=lambda one: kind.elevation if (kind := maker.kind_of(one)) else 0.0,
                )
                if target and align is None and offset is None and facing is None:
                    placed.notes.extend(
                        prefer_usable_spots(store, self.kinds, placed.ids, relation, store.require(target).id)
                    )
            if notes is not None:
                notes += placed.notes
            return targets._replace(ids=placed.ids).result()

    def check(
        self,
        pattern: str = "*",
        kinds: Iterable[str] | None = None,
        *,
        limit: int = 50,
        cursor: str | None = None,
        walkway: float = WALKWAY,
    ) -> dict[str, Any]:
        """One page of `problems`, each with a fix, and `total`, `counts` and `next_cursor`, as check_scene gives.

        Apart from those stand `advice` and `advice_total`, for people who need ways `walkway` metres wide.
        """
        walkway = values.number(walkway, "walkway", *WALKWAY_RANGE)
        limit = values.whole(limit, "limit", 0, MAX_PROBLEMS)
        wanted = [kinds] if isinstance(kinds, str) else list(kinds or (*KINDS, *ADVICE_KINDS))
        with self.ledger.reading() as store:
            ids = None if pattern == "*" else self._named(store, pattern, "pattern")
            with progress.stage(0, 0.7):
                page = check_page(store, ids, [kind for kind in wanted if kind not in ADVICE_KINDS], limit, cursor)
            asked, room = set(wanted).intersection(ADVICE_KINDS), _CHECK_BYTES - len(orjson.dumps(page))
            with progress.stage(0.7, 1):
                page |= advice_page(store, self.kinds, ids, asked, walkway, 0 if cursor else limit, room)
            return {**page, "revision": self.ledger.head.revision}

    def measure_distance(self, name: str, target: str) -> dict[str, Any]:
        """The `distance` between two surfaces, a `verdict`, and the `depth` of an overlap."""
        with self.ledger.reading() as store:
            return measure.distance(store, store.require(name).id, store.require(target, "target").id)

    def measure_ray(self, origin: Triple, direction: Triple) -> dict[str, Any]:
        """The `name` of the first object on a ray, with `point`, `normal` and `distance`; `clear` if there is none."""
        start, heading = values.point(origin, "origin"), values.point(direction, "direction")
        with self.ledger.reading() as store:
            return measure.ray(store, start, heading)

    def measure_sight_line(self, name: str, target: str) -> dict[str, Any]:
        """As `measure_ray`, from the centre of one object to that of another, and ignoring both."""
        with self.ledger.reading() as store:
            return measure.sight_line(store, store.require(name).id, store.require(target, "target").id)

    def measure_solid(self, name: str) -> dict[str, Any]:
        """An object's `volume` and `area`, and whether it is `watertight`. If it is not, its volume is None."""
        with self.ledger.reading() as store:
            return measure.solid(store, store.require(name).id)

    def measure_print(self, name: str) -> dict[str, Any]:
        """Whether an object is `printable` as it stands, and if not its `faults`. All in metres.

        Also `watertight`, `bodies`, `volume`, `size`, `min_wall` with `min_wall_at`, and `overhang_area`, of which
        `support_area` is too wide to bridge.
        """
        with self.ledger.reading() as store:
            return check_print(store, store.require(name).id)

    def combine(
        self,
        operation: str,
        names: Iterable[str],
        name: str | None = None,
        *,
        keep: bool = False,
        notes: list[str] | None = None,
    ) -> SceneObject:
        """One mesh from the `union` of solids, what they have in common (`intersect`), or the first minus the rest.

        `notes` receives a sentence for each thing to know of the result, such as that it is in several pieces.
        """
        with self._making("combine_objects") as edit:
            store = edit.store
            given = [names] if isinstance(names, str) else names
            ids = [node_id for pattern in given for node_id in self._named(store, pattern, "names")]
            warn = ([] if notes is None else notes).append
            result = edit.object(combine(store, operation, ids, name, keep, warn))
            for note in result.notes:
                warn(note)
            edit.transaction.summary = f"combine_objects: {result.name}"
            return result

    def _named(self, store: Store, pattern: str, label: str) -> list[int]:
        """What a name or pattern stands for. Nothing is an error, or a mistyped name would pass a check."""
        ids = self._select(store, pattern) if names.is_pattern(pattern) else [store.require(pattern, label).id]
        if not ids:
            raise SceneError(self._explain_no_match(store, pattern, None, parts=True), "not_found")
        return ids
