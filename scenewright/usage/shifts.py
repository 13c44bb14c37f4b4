"""Sliding and turning an object with what it carries, and whether that would do harm."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.boxes import grown
from scenewright.geometry.tolerances import is_grounded
from scenewright.spatial import balance, bodies, roles
from scenewright.spatial.fixes import Fixer, Relocation
from scenewright.spatial.remedies import Remedies
from scenewright.spatial.rooms import Face, Room
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Survey
from scenewright.usage.free_floor import suites_of
from scenewright.usage.needs import rooms_near
from scenewright.usage.projection import merged
from scenewright.usage.site import Item, Site


class Shift(NamedTuple):
    cost: float
    dx: float
    dz: float
    turn: float
    body: int


def along(face: Face, item: Item) -> Iterator[tuple[float, float, float]]:
    """The shifts and turns that put its back to a wall. At its own wall, it keeps its distance."""
    left, back, right, _ = item.box
    (ax, az), (ix, iz) = face.along, face.inward
    turn = round((math.degrees(math.atan2(ix, iz)) - item.heading.yaw + 180) % 360 - 180, 6)
    here, out = face.locate(item.position)
    out = out if not turn and -1e-3 <= out + back <= 0.15 else -back
    first, last = -left, face.length - right
    if first <= last:
        for place in sorted(
            {first, last, *(here + step / 20 for step in range(-80, 81) if first < here + step / 20 < last)}
        ):
            x, z = face.start[0] + ax * place + ix * out, face.start[1] + az * place + iz * out
            yield round(x - item.position[0], 9), round(z - item.position[1], 9), turn


@dataclass(frozen=True)
class _Either:
    first: Container[int]
    second: Container[int]

    def __contains__(self, body: object) -> bool:
        return body in self.first or body in self.second


class Load:
    """An item, its children and, unless it goes `alone`, what rests on it. It stays in `room`, or out of all."""

    def __init__(self, survey: Survey, site: Site, item: Item, room: Room | None, alone: bool = False) -> None:
        self._site, self.item, self.room = site, item, room
        self._tops = [item.id] if alone else Remedies(survey, item.id, Fixer(survey).may_move).tops
        self._members = {member for top in self._tops for member in site.store.subtree(top)}
        self.items = [item, *filter(None, map(site.item, sorted(self._members - {item.id})))]

    def moved(self, shift: Shift) -> list[Item]:
        return [one.moved(shift.dx, shift.dz, shift.turn, self.item.position) for one in self.items]

    def fitting(self, states: Iterable[Site], shifts: Sequence[Shift]) -> list[Shift]:
        """Those that, seen in plan, keep it in its room and out of everything else."""
        item, site = self.item, self._site
        if not shifts:
            return []
        around = grown(item.bounds, max(math.hypot(one.dx, one.dz) for one in shifts) + item.hull.length / 4)
        low, high = item.bounds[1] + 0.06, item.bounds[4] - 0.002
        box = (around[0], min(low, high), around[2], around[3], high, around[5])
        nearby = {one for state in states for one in state.near(box) if one.id not in self._members}
        taken = merged([one.outline(low, high) for one in nearby if one.role != "ground"])
        shapely.prepare(taken)
        shapes = self._placed(item.hull.buffer(-0.003, join_style="mitre"), shifts)
        fits = ~shapely.intersects(taken, shapes)
        if self.room:
            suite = suites_of(site, [self.room])[0]
            middles = shapely.get_coordinates(self._placed(item.hull.centroid, shifts))
            fits &= shapely.covers(suite.indoors, shapes) & shapely.contains_xy(suite.outlines[self.room.id], middles)
        for room in () if self.room else rooms_near(site.rooms, [box]):
            fits &= ~shapely.intersects(shapely.Polygon(room.outline), shapes)
        return [shift for shift, fit in zip(shifts, fits.tolist(), strict=True) if fit]

    def _placed(self, shape: Any, shifts: Sequence[Shift]) -> Any:
        copies, pivot = np.full(len(shifts), shape, object), self.item.position
        points, which = shapely.get_coordinates(copies, return_index=True)
        _, dx, dz, turn, _ = np.array(shifts)[which].T
        (x, z), sin, cos = (points - pivot).T, np.sin(np.radians(turn)), np.cos(np.radians(turn))
        return shapely.set_coordinates(
            copies, np.stack([dx + x * cos + z * sin, dz + z * cos - x * sin], axis=1) + pivot
        )

    def is_safe(self, shift: Shift, absent: Container[int] = ()) -> bool:
        """By real shapes: it would be in nothing, be held as it is now, and leave nothing behind unheld."""
        index, store, body = self._site.index, self._site.store, self.item.id
        rest, matrix = Surroundings(index, body, _Either(self._members, absent)), self._matrix(shift)
        own = index.shape(body)
        there = own.transformed(matrix)
        whole = Assembly([piece for item in self.items for piece in index.shape(item.id).transformed(matrix).pieces])
        if rest.obstacle(whole) is not None or not all(self._may_leave(item.id, rest) for item in self.items):
            return False
        if is_grounded(there.bounds) or bodies.is_fixed(store, body):
            return True
        if bodies.HUNG in store.nodes[body].tags or rest.fall(own)[0] > 0.01:
            return any(roles.is_wall(index, other) for other in rest.touched(there))
        return rest.fall(there)[0] <= 0.004 and rest.is_steady(there)

    def _may_leave(self, body: int, rest: Surroundings) -> bool:
        index = self._site.index
        own = index.shape(body)
        return roles.is_flat(index.store.nodes[body], own.bounds) or not any(
            index.boxes[other][1] > own.bounds[1] + 0.03
            and balance.rests_on(index.shape(other), own)
            and not bodies.is_fixed(index.store, other)
            for other in rest.touched(own)
        )

    def relocations(self, shift: Shift) -> tuple[Relocation, ...]:
        world, matrix = self._site.store.world, self._matrix(shift)

        def turned(x: float, y: float, z: float) -> transform.Vec3 | None:
            return (x, 180 - (180 - y - shift.turn) % 360, z) if shift.turn else None

        return tuple(
            Relocation(top, transform.transform_point(matrix, world.position(top)), turned(*world.rotation(top)))
            for top in self._tops
        )

    def _matrix(self, shift: Shift) -> transform.Matrix:
        x, z = self.item.position
        turn = transform.about((x, 0.0, z), transform.rotation_matrix((0.0, shift.turn, 0.0)))
        return transform.multiply(transform.compose((shift.dx, 0.0, shift.dz)), turn)
