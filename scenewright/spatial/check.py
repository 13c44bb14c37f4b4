"""The problems of a whole scene."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.store import Store
from scenewright.geometry import boxtree
from scenewright.geometry.boxes import Floats, Mask, as_table, separations
from scenewright.geometry.tolerances import CONTACT, FINEST, FULL_SIZE, NOISE, PENETRATION, TOUCHING
from scenewright.spatial import bodies
from scenewright.spatial.index import BodyIndex, body_index
from scenewright.spatial.survey import CROWD, KINDS, Problem, Survey

_FEW_BODIES = 200
_BATCH = 4096  # Larger arrays leave the cache, and a pile is noticed later.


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
    index = body_index(store)
    chosen = index.boxes.keys() if ids is None else _bodies_meant(store, ids) & index.boxes.keys()
    colliding, loose = _suspects(index) if len(chosen) > _FEW_BODIES else (chosen, chosen)
    found: set[Problem] = set()
    if "overlap" in kinds or "blocked" in kinds:
        with progress.stage(0.1, 0.6):
            for body in progress.each(sorted(chosen & colliding), "Looking for overlaps"):
                found.update(survey.collisions(body))
    if "floating" in kinds or "unstable" in kinds:
        with progress.stage(0.6, 1):
            for body in progress.each(sorted(chosen & loose), "Checking what holds things up"):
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
    size = (table[3:] - table[:3]).max(axis=0)
    fine = np.clip(size / FULL_SIZE, FINEST, 1)
    grounded = table[1] <= CONTACT * fine + NOISE
    colliding, seated = np.zeros((2, len(ids)), bool)
    partners = np.zeros(len(ids), np.int64)

    def score(a: Floats, b: Floats) -> Floats:
        # Where everything on both sides is known to be crowded, there is nothing more to learn.
        return np.where(a[6] * b[6] > 0, np.inf, separations(a, b))

    crowded = np.zeros(len(ids), bool)
    tree = boxtree.BoxTree(np.vstack([table, crowded]))
    reach = -PENETRATION * fine.min() - NOISE if grounded.all() else TOUCHING
    for i, j in boxtree.walk(tree, tree, score, lambda: reach, _BATCH):
        progress.stop_if_cancelled()
        finer = np.minimum(fine[i], fine[j])
        deep = separations(table[:, i], table[:, j]) < -PENETRATION * finer - NOISE
        colliding[i[deep]] = colliding[j[deep]] = True
        for upper, lower in ((i, j), (j, i)):
            np.add.at(partners, upper, 1)
            over = grounded[lower] & ~grounded[upper] & _lies_on_top(table[:, upper], table[:, lower], finer)
            flat = [place for place in np.unique(lower[over]).tolist() if _is_plain_box(index, int(ids[place]))]
            seated[upper[over & np.isin(lower, flat)]] = True
        if np.count_nonzero(partners > CROWD) > np.count_nonzero(crowded) + len(ids) // 200:
            crowded = partners > CROWD
            tree.fit(np.vstack([table, crowded]))
    upright = np.array([_is_unturned(index.store, body) for body in ids[seated].tolist()], bool)
    seated[seated] = upright
    return set(ids[colliding | crowded].tolist()), set(ids[~grounded & ~seated].tolist())


def _lies_on_top(upper: Floats, lower: Floats, fine: Floats) -> Mask:
    gap = upper[1] - lower[4]
    within = (upper[[0, 2]] >= lower[[0, 2]]) & (upper[[3, 5]] <= lower[[3, 5]])
    return np.asarray(within.all(axis=0) & (gap >= -PENETRATION * fine) & (gap <= CONTACT * fine + NOISE))


def _is_plain_box(index: BodyIndex, body: int) -> bool:
    return body not in index.volumes and index.shape(body).fills_bounds


def _is_unturned(store: Store, body: int) -> bool:
    """Turned about Y at most, so that it cannot be balancing on an edge."""
    x, _, z = store.world.rotation(body)
    return not x and not z


def pile_note(count: int) -> str:
    return f"{count:,} in a pile: each has more overlaps than are listed, and its support was not checked."
