"""Which triangles of closed surfaces face the wrong way. Open surfaces have no inside, and are left as they are."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenewright import progress

_Array = NDArray[Any]

_MOST_CONTAINERS = 1000
_MOST_TRIANGLE_TESTS = 20_000_000  # After so many, a shell counts as inside any whose box holds it.


class Misfacing(NamedTuple):
    faces: NDArray[np.bool_]
    """The triangles to turn over."""
    is_inside_out: bool
    """Whether that is all of them, as an outline, a sky or a cavity kept in a mesh of its own is meant to be."""


class _Survey(NamedTuple):
    proper: _Array
    """The triangles with three different corners, of which the next two speak."""
    shell: _Array
    odd: _Array
    """Whether it disagrees with most of a closed shell."""
    volumes: _Array
    """Of each shell, with a sign. Zero for an open one."""


def misfacing(points: _Array, faces: _Array) -> Misfacing | None:
    """None if all is well. `points` must be distinct. A shell that faces inward within a solid is a cavity."""
    survey = _survey(points, faces)
    if survey is None:
        return None
    proper, shell, odd, volumes = survey
    corners = points[np.where(odd[:, None], faces[proper, ::-1], faces[proper])].astype(float)
    turn = np.zeros(len(faces), bool)
    turn[proper] = odd ^ _inverted(corners, shell, volumes)[shell]
    return Misfacing(turn, bool(turn[proper].all())) if turn.any() else None


def suspects(points: _Array, faces: _Array) -> _Array:
    """The numbers of the triangles that face inward, be it wrongly or around a cavity. Shells may overlap here."""
    survey = _survey(points, faces)
    return np.empty(0, int) if survey is None else survey.proper[survey.odd | (survey.volumes < 0)[survey.shell]]


def _survey(points: _Array, faces: _Array) -> _Survey | None:
    """None if every closed shell faces outward."""
    proper = np.flatnonzero((faces[:, 0] != faces[:, 1]) & (faces[:, 1] != faces[:, 2]) & (faces[:, 2] != faces[:, 0]))
    if len(proper) < 4:
        return None
    kept = faces if len(proper) == len(faces) else faces[proper]
    shell, odd, closed = _shells(kept, len(points))
    if not closed.any():
        return None
    member = np.empty(len(closed), np.int64)
    member[shell] = kept[:, 0]
    anchor = member[shell]  # Measured from a corner of its own, a shell at map coordinates keeps its digits.
    a, b, c = ([axis[corner] - axis[anchor] for corner in kept.T] for axis in np.ascontiguousarray(points.T, float))
    cones = a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0])
    volumes = np.bincount(shell, np.where(odd, -cones, cones))
    closed &= np.abs(volumes) > 1e-9 * np.bincount(shell, np.abs(cones))  # A sheet with two sides encloses nothing.
    odd &= closed[shell]
    if not odd.any() and (volumes[closed] > 0).all():
        return None
    return _Survey(proper, shell, odd, np.where(closed, volumes, 0))


def _shells(faces: _Array, count: int) -> tuple[_Array, _Array, _Array]:
    """Each triangle's shell, whether it disagrees with most of that shell, and which shells are closed."""
    total = len(faces)
    starts = np.ascontiguousarray(faces.T, np.int64).ravel()
    ends = np.roll(starts, -total)
    keys = np.minimum(starts, ends) * count + np.maximum(starts, ends)
    order = keys.argsort()
    keys, owner, rising = keys[order], order % total, (starts < ends)[order]
    progress.stop_if_cancelled()
    firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    uses = np.diff(firsts, append=len(keys))
    pairs = firsts[uses == 2]  # Only these edges join: bodies that touch along an edge stay separate shells.
    left, right, clash = owner[pairs], owner[pairs + 1], rising[pairs] == rising[pairs + 1]
    if clash.any():  # Each triangle stands twice, as it is and turned over, joined to the neighbours that agree.
        sides = _components(
            2 * total, np.append(left, left + total), np.append(right + total * clash, right + total * ~clash)
        )
        roots, odd, one_sided = (test(sides[:total], sides[total:]) for test in (np.minimum, np.greater, np.equal))
    else:
        roots, odd, one_sided = _components(total, left, right), np.zeros(total, bool), np.zeros(total, bool)
    shell = (np.cumsum(roots == np.arange(total)) - 1)[roots]
    sizes = np.bincount(shell)
    odd ^= (2 * np.bincount(shell, odd) > sizes)[shell]
    closed = np.ones(len(sizes), bool)
    closed[shell[one_sided]] = False
    loose = np.flatnonzero(np.repeat(uses != 2, uses))
    edge = np.repeat(np.arange(len(uses)), uses)[loose]
    runs, run_of = np.unique(edge * len(sizes) + shell[owner[loose]], return_inverse=True)
    balance = np.bincount(run_of, np.where(rising[loose] ^ odd[owner[loose]], 1, -1), len(runs))
    closed[runs[balance != 0] % len(sizes)] = False
    return shell, odd, closed


def _components(count: int, left: _Array, right: _Array) -> _Array:
    """For each of `count` items, the lowest that the links from `left` to `right` join it to."""
    roots = np.arange(count)
    while len(left):
        progress.stop_if_cancelled()
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        left, right = roots[left], roots[right]
        apart = left != right
        left, right = left[apart], right[apart]
    return roots


def _inverted(corners: _Array, shell: _Array, volumes: _Array) -> _Array:
    """Which shells to turn over as a whole. Those without a volume are passed by."""
    order = shell.argsort(kind="stable")
    corners, starts = corners[order], np.searchsorted(shell[order], np.arange(len(volumes) + 1))
    lows = np.minimum.reduceat(corners.min(axis=1), starts[:-1])
    highs = np.maximum.reduceat(corners.max(axis=1), starts[:-1])
    by_size = np.argsort(-np.abs(volumes), kind="stable")[: np.count_nonzero(volumes)]
    largest = by_size[:_MOST_CONTAINERS]
    boxes = np.column_stack([lows[largest], -highs[largest]]).T.copy()
    inverted, tests = np.zeros(len(volumes), bool), 0
    for rank, inner in enumerate(by_size.tolist()):
        inverted[inner] = volumes[inner] < 0
        if not (inverted[inner] or inverted[largest].any()):
            continue
        progress.stop_if_cancelled()
        around = (boxes[:, :rank] <= np.append(lows[inner], -highs[inner])[:, None]).all(axis=0)
        for outer in largest[:rank][around][::-1].tolist():
            own, walls = (corners[starts[each] : starts[each + 1]] for each in (inner, outer))
            tests += 6 * len(walls)
            if tests > _MOST_TRIANGLE_TESTS or _encloses(walls, own.reshape(-1, 3)):
                if (volumes[outer] > 0) != inverted[outer]:  # Within a solid. One wholly inside out has its cavity so.
                    inverted[inner] = inverted[outer] and volumes[inner] > 0
                break
    return inverted


def _encloses(walls: _Array, points: _Array) -> bool:
    """Whether the outermost of `points` along each axis lie within or on `walls`, by the solid angle around them."""
    for point in points[np.unique([points.argmin(axis=0), points.argmax(axis=0)])]:
        rays = walls - point
        a, b, c = (rays / np.linalg.norm(rays, axis=2, keepdims=True).clip(1e-300)).swapaxes(0, 1)
        angles = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
        if abs(angles.sum()) < 0.1:
            return False
    return True
