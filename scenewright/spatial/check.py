"""The problems of a whole scene."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
import orjson

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.store import Store
from scenewright.geometry import boxtree
from scenewright.geometry.boxes import Floats, Mask, as_table, separations
from scenewright.geometry.tolerances import OVERLAPPING, PENETRATION, TOUCHING
from scenewright.spatial import bodies
from scenewright.spatial.fixes import described
from scenewright.spatial.index import BodyIndex
from scenewright.spatial.survey import CROWD, KINDS, Problem, Survey

_PAGE_BYTES = 20_000  # Leaves room in a reply for the message and the totals.
_FEW_BODIES = 200
_BATCH = 16_384


class Findings(NamedTuple):
    problems: list[Problem]
    survey: Survey


def find_problems(store: Store, ids: Iterable[int] | None = None, kinds: Collection[str] = KINDS) -> Findings:
    """All problems, in a stable order, or those that involve `ids` or what is in their groups."""
    for kind in kinds:
        if kind not in KINDS:
            raise SceneError(
                f"kinds: {shown(kind)} is unknown.{did_you_mean(str(kind), KINDS)} Choose from {', '.join(KINDS)}."
            )
    survey = Survey(store)
    index = survey.index
    chosen = index.boxes.keys() if ids is None else _bodies_meant(store, ids) & index.boxes.keys()
    colliding, loose = _suspects(index) if len(chosen) > _FEW_BODIES else (chosen, chosen)
    found: set[Problem] = set()
    if "overlap" in kinds or "blocked" in kinds:
        for body in sorted(chosen & colliding):
            found.update(survey.collisions(body))
    if "floating" in kinds or "unstable" in kinds:
        for body in sorted(chosen & loose):
            found.update(problem for problem in survey.lack_of_support(body) if problem.ids[0] in chosen)
    return Findings(sorted((problem for problem in found if problem.kind in kinds), key=lambda p: p.rank), survey)


def _bodies_meant(store: Store, ids: Iterable[int]) -> set[int]:
    meant: set[int] = set()
    for node_id in ids:
        meant.update(store.subtree(node_id) if store.nodes[node_id].primitive == "group" else ())
        meant.add(bodies.body_of(store, node_id))
    return meant


def _suspects(index: BodyIndex) -> tuple[set[int], set[int]]:
    """By bounds alone, all at once: the bodies that may collide, and those that may lack support."""
    ids = np.fromiter(index.boxes, np.int64, len(index.boxes))
    table = as_table(index.boxes.values())
    grounded = table[1] <= TOUCHING
    colliding, seated = np.zeros((2, len(ids)), bool)
    partners = np.zeros(len(ids), np.int64)

    def score(a: Floats, b: Floats) -> Floats:
        # Where everything on both sides is known to be crowded, there is nothing more to learn.
        return np.where(a[6] * b[6] > 0, np.inf, separations(a, b))

    crowded = np.zeros(len(ids), bool)
    tree = boxtree.BoxTree(np.vstack([table, crowded]))
    reach = -OVERLAPPING if grounded.all() else TOUCHING
    for i, j in boxtree.walk(tree, tree, score, lambda: reach, _BATCH):
        deep = separations(table[:, i], table[:, j]) < -OVERLAPPING
        colliding[i[deep]] = colliding[j[deep]] = True
        for upper, lower in ((i, j), (j, i)):
            np.add.at(partners, upper, 1)
            over = grounded[lower] & ~grounded[upper] & _lies_on_top(table[:, upper], table[:, lower])
            flat = [place for place in np.unique(lower[over]).tolist() if _is_plain_box(index, int(ids[place]))]
            seated[upper[over & np.isin(lower, flat)]] = True
        if np.count_nonzero(partners > CROWD) > np.count_nonzero(crowded) + len(ids) // 200:
            crowded = partners > CROWD
            tree.fit(np.vstack([table, crowded]))
    upright = np.array([_is_unturned(index.store, body) for body in ids[seated].tolist()], bool)
    seated[seated] = upright
    return set(ids[colliding | crowded].tolist()), set(ids[~grounded & ~seated].tolist())


def _lies_on_top(upper: Floats, lower: Floats) -> Mask:
    gap = upper[1] - lower[4]
    within = (upper[[0, 2]] >= lower[[0, 2]]) & (upper[[3, 5]] <= lower[[3, 5]])
    return np.asarray(within.all(axis=0) & (gap >= -PENETRATION) & (gap <= TOUCHING))


def _is_plain_box(index: BodyIndex, body: int) -> bool:
    return body not in index.volumes and index.shape(body).fills_bounds


def _is_unturned(store: Store, body: int) -> bool:
    """Turned about Y at most, so that it cannot be balancing on an edge."""
    x, _, z = store.world.rotation(body)
    return not x and not z


def check_page(
    store: Store, ids: Iterable[int] | None, kinds: Collection[str], limit: int, cursor: str | None
) -> dict[str, Any]:
    """One page of problems with their fixes. A cursor holds the last problem, so fixing between pages skips none."""
    after = _read_cursor(cursor) if cursor else ()
    problems, survey = find_problems(store, ids, kinds)
    rest = [problem for problem in problems if problem.rank > after]
    page: list[dict[str, Any]] = []
    room = _PAGE_BYTES
    for problem in rest[:limit]:
        entry = described(survey, problem)
        room -= len(orjson.dumps(entry))
        if page and room < 0:
            break
        page.append(entry)
    counts = Counter(problem.kind for problem in problems)
    more = len(page) < len(rest)
    return {
        "problems": page,
        "total": len(problems),
        "counts": {kind: counts[kind] for kind in KINDS if counts[kind]},
        "next_cursor": "-".join(map(str, rest[len(page) - 1].rank)) if more and page else None,
        **({"partial": pile_note(len(survey.crowded))} if survey.crowded else {}),
    }


def pile_note(count: int) -> str:
    return f"{count:,} in a pile: each has more overlaps than are listed, and its support was not checked."


def _read_cursor(cursor: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, cursor.split("-")))
    except ValueError:
        raise SceneError(
            f"cursor {shown(cursor)} is not a next_cursor of check_scene. Leave it out to start again."
        ) from None
