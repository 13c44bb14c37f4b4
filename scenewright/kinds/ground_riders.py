"""What stands on terrain or a road, and rises or sinks with it."""

import math
from collections.abc import Container, Iterable
from typing import NamedTuple

from scenewright import progress
from scenewright.core import pose
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre, extent, union
from scenewright.geometry.boxes import between_heights, grown
from scenewright.geometry.tolerances import TOUCHING
from scenewright.spatial import bodies, terrain
from scenewright.spatial.index import body_index
from scenewright.spatial.terrain import whole_of

_NEARLY_STANDING = 0.02


class Ground(NamedTuple):
    """The terrain and the roads on it, at one moment."""

    land: Assembly
    roads: Assembly | None

    def for_something(self, is_rooted: bool) -> Assembly:
        return self.land if is_rooted or self.roads is None else Assembly([*self.land.pieces, *self.roads.pieces])


def follow_ground(store: Store, before: Ground, after: Ground, staying: Container[int]) -> list[int]:
    """Move what stood on the ground as it was, with all that it carries, and return those. A building moves as one."""
    rises = _rises(store, before, after, staying)
    crews = _Crews(store, rises, staying)
    # Where several things that move together stood on the ground, the highest ground carries them all.
    wanted: dict[int, float] = {}
    for body, rise in rises.items():
        crew = crews.leader(whole_of(store, body))
        wanted[crew] = max(rise, wanted.get(crew, -math.inf))
    by_unit = {unit: wanted[crews.leader(unit)] for unit in crews.units}
    moved = []
    for unit, rise in by_unit.items():
        inherited = next((by_unit[above] for above in store.ancestors(unit) if above in by_unit), 0.0)
        if abs(rise - inherited) > 1e-9 and not store.nodes[unit].locked:
            moved.append(pose.moved_by(store, store.nodes[unit], (0.0, rise - inherited, 0.0)))
    store.put(moved)
    return [node.id for node in moved]


def _rises(store: Store, before: Ground, after: Ground, staying: Container[int]) -> dict[int, float]:
    """For each body or marker that stood on the ground, how far it must rise to stand there again."""
    index = body_index(store)
    area = union([before.land.bounds, after.land.bounds])
    assert area is not None
    nearby = index.meeting(between_heights(area, min(area[1], 0.0) - 1, area[4] + 1))
    solids = (one for one, _ in nearby if one not in index.volumes)
    markers = (node.id for node in store.nodes.values() if bodies.MARKER in node.tags and not node.part)
    rises = {}
    for body in progress.each(sorted({*solids, *markers}), "Moving what stands on the ground"):
        node = store.nodes[body]
        may_move = body not in staying and not terrain.is_terrain(node) and not terrain.is_draped(node)
        if not may_move or _is_on_a_floor(store, body):
            continue
        # A road may run up to a house and under it, but does not carry it.
        is_built = not bodies.STRUCTURE.isdisjoint(node.tags)
        grounds = (ground._replace(roads=None) if is_built else ground for ground in (before, after))
        if (rise := _rise(node, bodies.shape_of(store, body), *grounds)) is not None:
            rises[body] = rise
    return rises


def _is_on_a_floor(store: Store, body: int) -> bool:
    """Then that carries it, even where it is level with the land."""
    index = body_index(store)
    if (box := index.boxes.get(body)) is None:
        return False
    x, _, z = centre(box)
    under = index.meeting((x, box[1] - TOUCHING, z, x, box[1], z))
    return any(one != body and bodies.FLOOR in store.nodes[one].tags and top[1] < box[1] for one, top in under)


def _rise(node: Node, shape: Assembly, before: Ground, after: Ground) -> float | None:
    """None if it did not stand on the ground. Beyond the edge of the land, the ground is y = 0."""
    is_rooted, sole, bottom = terrain.is_rooted(node), terrain.sole(node, shape), shape.bounds[1]
    was = terrain.stance(node, shape, before.for_something(is_rooted))
    if was is None and before.roads:  # It may have stood on the land with a road under one edge.
        was = terrain.stance(node, shape, before.land)
    if was and was.gap > _NEARLY_STANDING:
        return None
    gaps = terrain.gaps_under(sole, after.for_something(is_rooted))
    if was is None:
        was_beside = abs(bottom) <= _NEARLY_STANDING and terrain.gaps_under(sole, before.land).min() == math.inf
        if not was_beside or gaps.max() == math.inf:
            return None
    if gaps.min() == math.inf:
        return -bottom
    rise = float(terrain.rise_to_stand(node, extent(shape.bounds)[1], gaps))
    return rise if is_rooted or was is None else rise + min(was.gap, 0.0)


class _Crews:
    """Which units move together: those that stand, and whatever touches them without standing itself."""

    def __init__(self, store: Store, standing: Iterable[int], staying: Container[int]) -> None:
        self._led_by = {(unit := whole_of(store, body)): unit for body in standing}
        index, grounded = body_index(store), set(self._led_by)
        pending = list(grounded)
        for unit in pending:
            for body in (one for one in store.subtree(unit) if one in index.boxes and one not in index.volumes):
                for other, _ in index.meeting(grown(index.boxes[body], TOUCHING)):
                    node, carried = store.nodes[other], whole_of(store, other)
                    if carried in grounded or other in staying or other in index.volumes:
                        continue
                    if terrain.is_terrain(node) or terrain.is_draped(node):
                        continue
                    is_new = carried not in self._led_by
                    if (is_new or self.leader(carried) != self.leader(unit)) and index.shape(other).touches(
                        index.shape(body)
                    ):
                        self._led_by.setdefault(carried, carried)
                        self._led_by[self.leader(carried)] = self.leader(unit)
                        pending += [carried] * is_new
        self._add_what_is_indoors(store, grounded)

    def _add_what_is_indoors(self, store: Store, grounded: set[int]) -> None:
        """A lamp or a camera in a house may touch nothing, and still belongs there."""
        houses = [(one, box) for one in grounded if not store.nodes[one].has_shape and (box := store.world.bounds(one))]
        houses = [(one, box) for one, box in houses if one not in body_index(store).boxes]
        for node in store.nodes.values() if houses else ():
            if node.part or node.id in self._led_by or node.primitive == "group" or whole_of(store, node.id) != node.id:
                continue
            if terrain.is_terrain(node) or terrain.is_draped(node):
                continue
            x, y, z = store.world.position(node.id)
            for house, (x0, y0, z0, x1, y1, z1) in houses:
                if x0 <= x <= x1 and y0 <= y <= y1 and z0 <= z <= z1:
                    self._led_by[node.id] = house

    @property
    def units(self) -> Iterable[int]:
        return self._led_by

    def leader(self, unit: int) -> int:
        while self._led_by[unit] != unit:
            unit = self._led_by[unit]
        return unit
