"""Finds the pairs of boxes worth a closer look, without trying every pair."""

from collections.abc import Callable, Iterator

import numpy as np

from scenewright.geometry.boxes import Floats, Indices

Score = Callable[[Floats, Floats], Floats]
"""Rates pairs of boxes. A pair may not score higher than a pair of boxes inside them."""

_FAN = 4
_FEW_PAIRS = 32_768
_FEW_BOXES = 64
_BATCH = 1024


class BoxTree:
    """Boxes in Morton order, with a level of enclosing boxes above every four. Rows past the sixth keep their least."""

    def __init__(self, table: Floats, sort: bool = True) -> None:
        self.order = _morton_order(table) if sort else np.arange(table.shape[1])
        self.fit(table)

    def fit(self, table: Floats) -> None:
        """Take new values for the same boxes. A walk under way sees them."""
        self.levels = [table.take(self.order, axis=1)]
        while (below := self.levels[-1]).shape[1] > 1:
            level = below[:, ::_FAN].copy()
            for child in (below[:, place::_FAN] for place in range(1, _FAN)):
                for rows, keep in ((slice(3), np.minimum), (slice(3, 6), np.maximum), (slice(6, None), np.minimum)):
                    parents = level[rows, : child.shape[1]]
                    keep(parents, child[rows], out=parents)
            self.levels.append(level)


def _morton_order(table: Floats) -> Indices:
    centres = table[:3] + table[3:6]
    centres -= centres.min(axis=1, keepdims=True)
    bits = (centres * ((2**21 - 1) / (centres.max() or 1.0))).astype(np.uint64)
    for shift, mask in (
        (32, 0x1F00000000FFFF),
        (16, 0x1F0000FF0000FF),
        (8, 0x100F00F00F00F00F),
        (4, 0x10C30C30C30C30C3),
        (2, 0x1249249249249249),
    ):
        bits = (bits | bits << np.uint64(shift)) & np.uint64(mask)
    return np.argsort(bits[0] | bits[1] << np.uint64(1) | bits[2] << np.uint64(2), kind="stable")


def walk(
    a: BoxTree, b: BoxTree, score: Score, cutoff: Callable[[], float], batch: int = _BATCH
) -> Iterator[tuple[Indices, Indices]]:
    """Batches of the pairs that score below `cutoff()`, low scores early. A tree against itself gives each pair once.

    The caller may lower the cutoff between batches, which makes this a branch-and-bound search.
    """
    root = np.zeros(1, np.intp)
    stack = [(len(a.levels) - 1, len(b.levels) - 1, root, root, score(a.levels[-1], b.levels[-1]))]
    while stack:
        level_a, level_b, i, j, scores = stack.pop()
        alive = scores < cutoff()
        i, j = i[alive], j[alive]
        if not len(i):
            continue
        if level_a == level_b == 0:
            yield a.order[i], b.order[j]
            continue
        higher = max(level_a, level_b)
        if level_a == higher:
            level_a -= 1
            i, j = _children(i, j, a.levels[level_a].shape[1])
        if level_b == higher:
            level_b -= 1
            j, i = _children(j, i, b.levels[level_b].shape[1])
        if a is b:
            once = i <= j if level_a else i < j
            i, j = i[once], j[once]
        scores = score(a.levels[level_a].take(i, axis=1), b.levels[level_b].take(j, axis=1))
        stack += [
            (level_a, level_b, i[part], j[part], scores[part]) for part in _batches(scores, cutoff(), batch)[::-1]
        ]


def _children(parents: Indices, partners: Indices, count: int) -> tuple[Indices, Indices]:
    children = (parents[:, None] * _FAN + np.arange(_FAN)).ravel()
    present = children < count
    return children[present], partners.repeat(_FAN)[present]


def _batches(scores: Floats, cutoff: float, size: int) -> list[Indices]:
    kept = np.flatnonzero(scores < cutoff)
    if len(kept) > size:
        kept = kept[np.argsort(scores[kept], kind="stable")]
    return [kept[start : start + size] for start in range(0, len(kept), size)]


def pairs(a: Floats, b: Floats, score: Score, cutoff: Callable[[], float]) -> Iterator[tuple[Indices, Indices]]:
    """As `walk`, for two tables used once: trees are built only over what lies near the other side, if that is much."""
    if not a.size or not b.size:
        return
    near_a = np.flatnonzero(score(a, _around(b)) < cutoff())
    if not len(near_a):
        return
    a = a.take(near_a, axis=1)
    near_b = np.flatnonzero(score(_around(a), b) < cutoff())
    b = b.take(near_b, axis=1)
    if len(near_a) * len(near_b) > _FEW_PAIRS and min(len(near_a), len(near_b)) > 2:
        # Against a few boxes, sorting costs more than it saves: a mesh lists neighbours together well enough.
        sort = min(len(near_a), len(near_b)) > _FEW_BOXES
        for i, j in walk(BoxTree(a, sort), BoxTree(b, sort), score, cutoff):
            yield near_a[i], near_b[j]
        return
    scores = score(a[:, :, None], b[:, None, :]).ravel()
    for part in _batches(scores, cutoff(), _BATCH // 4):
        i, j = np.divmod(part[scores[part] < cutoff()], len(near_b))
        if not len(i):
            return
        yield near_a[i], near_b[j]


def _around(table: Floats) -> Floats:
    return np.concatenate([table[:3].min(axis=1), table[3:].max(axis=1)])[:, None]


def least(
    a: Floats, b: Floats, score: Score, exact: Callable[[Indices, Indices], Floats], limit: float, enough: float
) -> float:
    """The least exact value of a pair, or `limit` if none is lower. The search ends on finding `enough` or less."""
    best = limit

    def cutoff() -> float:
        return best - 1e-10  # Thousands of pairs tie where flat faces meet.

    for i, j in pairs(a, b, score, cutoff):
        best = min(best, float(exact(i, j).min()))
        if best <= enough:
            break
    return best
