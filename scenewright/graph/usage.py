"""Advice and routes as callers get them."""

from collections.abc import Collection, Iterable
from typing import Any

import orjson

from scenewright import progress
from scenewright.core.change import Change
from scenewright.core.store import Store
from scenewright.graph.problems import worded
from scenewright.kinds.registry import KindRegistry
from scenewright.usage.request import WALKWAY
from scenewright.usage.review import Review, review_edit, review_scene, with_fixes

_MOST_IN_A_REPLY = 5
_MOST_BEYOND = 5
_REPLY_BYTES = 4_000


def advice_page(
    store: Store,
    kinds: KindRegistry,
    ids: Iterable[int] | None,
    wanted: Collection[str],
    walkway: float,
    limit: int,
    room: int,
) -> dict[str, Any]:
    """The fields that a check adds, in about `room` bytes."""
    review = review_scene(store, kinds, walkway, ids) if wanted else Review()
    review = review._replace(advice=[advice for advice in review.advice if advice.kind in wanted])
    fields = {"advice": _listed(store, kinds, review, walkway, limit, room), "advice_total": len(review.advice)}
    return fields | ({"advice_partial": review.partial} if review.partial else {})


def advice_caused(store: Store, kinds: KindRegistry, change: Change) -> dict[str, Any]:
    """The reply fields for a change that has just been applied. There are none where no advice could arise."""
    review = review_edit(store, kinds, change)
    if not review.edited:
        return {"advice_partial": review.partial} if review.partial else {}
    listed = _listed(store, kinds, review, WALKWAY, _MOST_IN_A_REPLY, _REPLY_BYTES)
    return {"advice": listed} | ({"advice_total": len(review.advice)} if review.advice else {})


def _listed(
    store: Store, kinds: KindRegistry, review: Review, walkway: float, limit: int, room: int
) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = []
    for advice, finding in with_fixes(store, kinds, review, walkway, review.advice[:limit]):
        progress.stop_if_cancelled()
        details = dict(advice.details)
        if "to" in details:
            details["to"] = [store.nodes[one].name for one in details["to"][:_MOST_BEYOND]]
        entry = worded(store, finding._replace(measures=details))
        room -= len(orjson.dumps(entry))
        if entries and room < 0:
            break
        entries.append(entry)
    return entries
