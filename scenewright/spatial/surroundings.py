"""What a shape would meet if it stood somewhere: the questions that placement and fixes ask of a trial position."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice

from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import between_heights, grown, separation
from scenewright.geometry.convex import scaled
from scenewright.geometry.tolerances import NOISE, PENETRATION, TOUCHING, is_grounded
from scenewright.geometry.transform import Vec3
from scenewright.spatial import balance, bodies, roles, terrain
from scenewright.spatial.heading import DOWN
from scenewright.spatial.index import Bodies

# Something that would settle by rocking this share of its width, or at most this far, counts as steady.
_ROCKING_SHARE = 0.06
_MOST_ROCKING = 0.1
_MOST_LOOKED_AT = 100


@dataclass(frozen=True, slots=True)
class Surroundings:
    index: Bodies
    body: int
    """Whose position is tried."""
    absent: Container[int]
    """The bodies to leave out: at least those that move."""

    def solids(self, box: Bounds) -> Iterator[int]:
        volumes = self.index.volumes
        return (other for other, _ in self.index.meeting(box) if other not in self.absent and other not in volumes)

    def barriers(self, box: Bounds) -> Iterator[int]:
        """Solids, and the volumes that the body must keep clear."""
        store, volumes = self.index.store, self.index.volumes
        for other, _ in self.index.meeting(box):
            if other not in self.absent and not (
                other in volumes
                and (not bodies.is_solid(store.nodes[self.body]) or bodies.may_enter(store, self.body, other))
            ):
                yield other

    def obstacle(self, shape: Assembly, solid_only: bool = False) -> int | None:
        """Something that the shape overlaps."""
        nearby = self.solids(shape.bounds) if solid_only else self.barriers(shape.bounds)
        return next((other for other in nearby if self.collides(shape, other)), None)

    def collides(self, shape: Assembly, other: int) -> bool:
        index = self.index
        if separation(shape.bounds, index.boxes[other]) >= -NOISE:  # Spares making the shape of each that it touches.
            return False
        nodes = index.store.nodes
        if terrain.may_join(nodes[self.body], nodes[other]) or terrain.stance_between(index, self.body, shape, other):
            return False
        return shape.overlaps(index.shape(other)) and not roles.share_the_floor(
            index, self.body, shape.bounds, other, index.boxes[other]
        )

    def onto_rugs(self, shape: Assembly) -> float:
        """How far a shape on the floor must rise to stand on the rugs that lie there."""
        index, bottom = self.index, shape.bounds[1]
        tops = (
            box[4]
            for other in self.solids(between_heights(shape.bounds, bottom, bottom + TOUCHING))
            if (box := index.boxes[other])[4] > bottom
            and roles.is_rug(index, other, box)
            and shape.is_within(PENETRATION, index.shape(other))
        )
        return max(tops, default=bottom) - bottom

    def grounds(self, box: Bounds) -> list[int]:
        """The widest bodies are met first, so there is no need to go through a pile."""
        return [other for other in islice(self.solids(box), _MOST_LOOKED_AT) if roles.is_ground(self.index, other)]

    def floor_below(self, box: Bounds) -> float:
        """The top of the floor under the middle of a box, whatever stands between."""
        x, y, z = centre(box)
        tops = (self.index.boxes[other][4] for other in self.grounds((x, min(y, 0.0), z, x, max(y, 0.0), z)))
        return max((top for top in tops if top <= box[4] + TOUCHING), default=0.0)

    def way_clear(self, shape: Assembly, direction: Vec3, tries: int, solid_only: bool = False) -> float:
        """How far along `direction` it must go to overlap nothing. Infinity if more than `tries` things are in turn."""
        moved = 0.0
        for _ in range(tries + 1):
            there = shape.moved(scaled(direction, moved))
            other = self.obstacle(there, solid_only)
            if other is None:
                return moved
            moved += there.escape(self.index.shape(other), direction)
        return math.inf

    def fall(self, shape: Assembly) -> tuple[float, int | None]:
        """How far it would drop, and onto what. The ground, None, also lifts what is partly below it."""
        bottom, top = shape.bounds[1], shape.bounds[4]
        underground = top < -PENETRATION
        boxes = self.index.boxes
        seat = self.seat(shape)
        if seat is not None and balance.is_flush_on(shape, self.index.shape(seat)):
            return 0.0, seat  # The commonest case, and in a tall stack it spares a look at all below.
        lowest = min((box[1] for box in boxes.values()), default=0.0) if underground else min(bottom, 0.0)
        distance, landing = bottom - lowest + underground, None
        column = between_heights(shape.bounds, lowest - PENETRATION, top)
        for other in sorted(self.solids(column), key=lambda other: (-boxes[other][4], other)):
            if bottom - boxes[other][4] > distance + 1e-6:
                break
            limit = distance + (1e-6 if landing is None else 0.0)  # A floor level with the ground is what it lands on.
            reach = shape.travel(self.index.shape(other), DOWN, limit)
            if reach < limit:
                distance, landing = reach, other
        return (bottom, None) if landing is None else (distance, landing)

    def touched(self, shape: Assembly) -> Iterator[int]:
        return (other for other in self.solids(grown(shape.bounds, TOUCHING)) if shape.touches(self.index.shape(other)))

    def seat(self, shape: Assembly) -> int | None:
        """The body that it plainly sits on, where a quick look finds one."""
        underside = between_heights(shape.bounds, shape.bounds[1] - TOUCHING, shape.bounds[1] + PENETRATION)
        return next(
            (one for one in self.solids(underside) if balance.plainly_sits_on(shape, self.index.shape(one))), None
        )

    def is_steady(self, shape: Assembly) -> bool:
        """False if it only rests from below, with its centre outside the area that carries it."""
        rocking = min(max(extent(shape.bounds)[::2]) * _ROCKING_SHARE, _MOST_ROCKING)
        if shape.bounds[1] <= rocking or is_grounded(shape.bounds) or self.seat(shape) is not None:
            return True
        supports = []
        for support in map(self.index.shape, self.touched(shape)):
            if not balance.touches_only_from_above(shape, support):
                return True
            supports.append(support)
        if not shape.is_convex and balance.has_level_footing(shape, supports):
            return True  # The centre of its box says too little about a lamp with a long arm.
        if balance.is_centred(shape, supports, TOUCHING):
            return True
        nearly = [self.index.shape(other) for other in self.solids(grown(shape.bounds, rocking))]
        return rocking > TOUCHING and balance.is_centred(shape, nearly, rocking)
