"""Copies of objects, with all below them, in a row, a grid, a ring, a mirror, or scattered. Meshes are shared."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle

from scenewright import progress
from scenewright.components import Made
from scenewright.components.building import RoomPlan
from scenewright.core import limits, names, values
from scenewright.core.component import unbound
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import Node
from scenewright.core.pose import check_in_range, posed, position_after
from scenewright.core.store import Store
from scenewright.core.values import Triple
from scenewright.geometry import transform
from scenewright.geometry.bounds import extent
from scenewright.geometry.transform import ONE, ZERO, Matrix, Vec3
from scenewright.spatial.along import spread_along
from scenewright.spatial.scatter import scatter

_FLIPS: dict[str, Vec3] = {"x": (-1.0, 1.0, 1.0), "y": (1.0, -1.0, 1.0), "z": (1.0, 1.0, -1.0)}
_LARGEST_SEED = 2**53
_DEFAULT_STEP = 1.25  # Times the original's size, so that copies stand clear of it.


def duplicate(
    store: Store,
    ids: Sequence[int],
    *,
    count: int | None = None,
    offset: Triple | None = None,
    center: Triple | None = None,
    grid: Sequence[int] | None = None,
    spacing: Triple | None = None,
    mirror: str | None = None,
    on: int | None = None,
    along: int | None = None,
    avoid: Sequence[int] | None = None,
    gap: float | None = None,
    seed: int | None = None,
) -> list[int]:
    """Make the copies and return the ids of their tops."""
    tops = store.outermost(ids)
    store.check_unlocked(top for top in tops if store.nodes[top].part)
    given: dict[str, object] = {
        "count": count,
        "offset": offset,
        "center": center,
        "grid": grid,
        "spacing": spacing,
        "mirror": mirror,
    }
    given |= {"on": on, "along": along, "avoid": avoid, "gap": gap, "seed": seed}
    pivot = ZERO if center is None else values.point(center, "center")

    def allow(layout: str, *arguments: str) -> None:
        if stray := [label for label, value in given.items() if value is not None and label not in arguments]:
            taken = f"{', '.join(arguments[:-1])} and {arguments[-1]}"
            raise SceneError(f"{stray[0]} does not go with {layout}, which takes only {taken}.")

    def default_step() -> Vec3:
        box = store.world.bounds_of(tops)
        x, y, z = (side * _DEFAULT_STEP or 1.0 for side in (extent(box) if box else ONE))
        return (x, y, z)

    if mirror is not None:
        given["count"] = None if count == 1 else count
        allow("mirror", "mirror", "center")
        if mirror not in _FLIPS:
            raise SceneError(f"mirror must be 'x', 'y' or 'z', not {shown(mirror)}.")
        reflection = transform.about(pivot, transform.compose(scale=_FLIPS[mirror]))
        return _add_copies(store, tops, 1, _in_place(_mirrored(store, top, reflection) for top in tops))

    families = [_family(store, top) for top in tops]
    if grid is not None:
        allow("grid", "grid", "spacing")
        if not isinstance(grid, list | tuple) or len(grid) != 3:
            raise SceneError(f"grid must be three whole numbers, such as [4, 1, 3], not {shown(grid)}.")
        nx, ny, nz = (values.whole(cells, "grid", 1, limits.MAX_NODES) for cells in grid)
        if nx * ny * nz == 1:
            raise SceneError("grid [1, 1, 1] holds only the original. Its cells count the original: try [2, 1, 1].")
        step = default_step() if spacing is None else values.point(spacing, "spacing")
        cells = ((x, y, z) for z in range(nz) for y in range(ny) for x in range(nx) if x or y or z)
        _check_reach(store, families, [transform.compose(transform.times((nx - 1, ny - 1, nz - 1), step))])
        return _add_copies(store, tops, nx * ny * nz - 1, _shifted(store, families, cells, step))

    if spacing is not None:
        raise SceneError("spacing goes with grid. For a row, send count and offset.")
    copies = 1 if count is None else values.whole(count, "count", 1, limits.MAX_NODES)
    space = 0.0 if gap is None else values.number(gap, "gap", 0, limits.MAX_SIZE)
    if on is not None:
        allow("on", "on", "count", "avoid", "gap", "seed")
        moves = scatter(store, tops, copies, on, avoid or (), space, values.whole(seed or 0, "seed", 0, _LARGEST_SEED))
        return _add_copies(store, tops, copies, _moved(store, cycle(families), moves))
    if along is not None:
        allow("along", "along", "count", "offset", "gap")
        moves = spread_along(store, tops, copies, along, values.point(offset or ZERO, "offset"), space)
        return _add_copies(store, tops, copies, _moved(store, cycle(families), moves))
    if stray := [label for label in ("avoid", "gap", "seed") if given[label] is not None]:
        raise SceneError(f"{stray[0]} goes with on, the object to scatter the copies over.")
    if center is None:
        step = (default_step()[0], 0.0, 0.0) if offset is None else values.point(offset, "offset")
        _check_reach(store, families, [transform.compose(transform.times((copies, copies, copies), step))])
        return _add_copies(
            store, tops, copies, _shifted(store, families, ((i, i, i) for i in range(1, copies + 1)), step)
        )

    climb = ZERO if offset is None else values.point(offset, "offset")

    def move(number: int) -> Matrix:
        turn = transform.about(pivot, transform.rotation_matrix((0.0, 360 * number / (copies + 1), 0.0)))
        return transform.multiply(transform.compose(transform.times(climb, (number, number, number))), turn)

    _check_reach(store, families, map(move, range(copies, 0, -1 - copies // 16)))
    turns = (matrix for matrix in map(move, range(1, copies + 1)) for _ in families)
    return _add_copies(store, tops, copies, _moved(store, cycle(families), turns))


_Copy = tuple[list[Node], Vec3]
"""A subtree to copy, top first, and the position of the copy's top."""


def _family(store: Store, top_id: int) -> list[Node]:
    top, *below = (store.nodes[member] for member in store.subtree(top_id))
    return [replace(top, components=unbound(top.components)) if top.components else top, *below]


def _check_reach(store: Store, families: list[list[Node]], moves: Iterable[Matrix]) -> None:
    """Tries the farthest copies before a million nearer ones are made."""
    for move in moves:
        for node in (node for family in families for node in family):
            if max(map(abs, transform.transform_point(move, store.world.position(node.id)))) > limits.MAX_COORDINATE:
                message = f"A copy of {node.name!r} would be over {limits.MAX_COORDINATE:g} m from the origin."
                raise SceneError(message, "limit_exceeded")


def _shifted(store: Store, families: list[list[Node]], cells: Iterable[Vec3], step: Vec3) -> Iterator[_Copy]:
    for cell in cells:
        offset = transform.times(cell, step)
        for family in families:
            yield family, position_after(store, family[0], offset)


def _moved(store: Store, families: Iterable[list[Node]], moves: Iterable[Matrix]) -> Iterator[_Copy]:
    return _in_place(
        [posed(store, top, transform.multiply(move, store.world.matrix(top.id))), *below]
        for (top, *below), move in zip(families, moves, strict=False)
    )


def _in_place(families: Iterable[list[Node]]) -> Iterator[_Copy]:
    return ((family, family[0].position) for family in families)


def _mirrored(store: Store, top_id: int, reflection: Matrix) -> list[Node]:
    top, *below = _family(store, top_id)
    world = transform.stretched(transform.multiply(reflection, store.world.matrix(top_id)), _flip(top))
    top = replace(posed(store, top, world), components=tuple(one.mirrored() for one in top.components))
    return [top, *(mirrored_within(store.nodes[node.parent or top_id], node) for node in below)]


def mirrored_within(parent: Node, node: Node) -> Node:
    """`node` as it is in the mirror image of its parent."""
    local = transform.stretched(transform.compose(node.position, node.rotation, node.scale), _flip(node))
    pose = transform.decompose(transform.multiply(transform.compose(scale=_flip(parent)), local), node.scale)
    return replace(node, **pose._asdict(), components=tuple(one.mirrored() for one in node.components))


def _flip(node: Node) -> Vec3:
    """Built-in shapes are symmetric in X, so flipping that axis too leaves only meshes with a negative scale."""
    return ONE if node.mesh else _FLIPS["x"]


def _add_copies(store: Store, tops: Sequence[int], count: int, copies: Iterable[_Copy]) -> list[int]:
    """The ids are drawn before any copy is made, which checks the scene's limit."""
    ids = store.new_ids(count * sum(len(store.subtree(top)) for top in tops))
    fresh_ids = progress.each(ids, "Copying", 0, 0.7)
    next_name = _Namer(store)
    added: list[Node] = []
    new_tops = []
    for (top, *below), position in copies:
        new_id: dict[int | None, int] = {top.id: next(fresh_ids)}
        new_tops.append(new_id[top.id])
        added.append(top.placed(new_id[top.id], next_name(top.name), top.parent, position, locked=False))
        owners: dict[int | None, str] = {top.id: added[-1].name}
        for node in below:
            new_id[node.id] = next(fresh_ids)
            within = next(filter(None, (one.name_within(owners[node.parent]) for one in node.components)), None)
            if node.get(RoomPlan) and node.parent is not None and "building" in store.nodes[node.parent].tags:
                within = f"{owners[node.parent]}_{node.name.removeprefix(f'{store.nodes[node.parent].name}_')}"
            name = next_name.preferably(within) if within else next_name(node.name)
            owners[node.id] = owners[node.parent] if within and node.get(Made) else name
            added.append(node.placed(new_id[node.id], name, new_id[node.parent], node.position, False))
    store.put(added)
    check_in_range(store, progress.each(ids, "Checking the copies", 0.9, 1))
    return new_tops


class _Namer:
    """`rack` goes on to `rack_2`, `rack_7` to `rack_8` and `rack_007` to `rack_008`, passing over taken names."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._given: set[str] = set()
        self._last: dict[str, int] = {}

    def preferably(self, wanted: str) -> str:
        name = names.shortened(wanted)
        if name in self._store.ids_by_name or name in self._given:
            return self(name)
        self._given.add(name)
        return name

    def __call__(self, original: str) -> str:
        stem, digits = names.split_number(original)
        width = len(digits) if digits.startswith("0") else 0
        if stem not in self._last:
            self._last[stem] = 0 if width else self._store.first_free_number(stem) - 1
        number = max(self._last[stem], int(digits or 1))
        while True:
            number += 1
            name = names.numbered(stem, number, width)
            if name not in self._store.ids_by_name and name not in self._given:
                self._last[stem] = number
                self._given.add(name)
                return name
