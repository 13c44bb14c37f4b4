"""Reads the rooms of an imported building, whose outlines are stated, and finds the walls and floors along them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright.components.building import placed_ring
from scenewright.components.exchange import Space
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.boxes import Floats, grown
from scenewright.geometry.boxgrid import BoxGrid
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.spatial.room import Face, Point, Room, edges_of

_LINING = 0.1  # An outline may stop this far short of a wall, for plaster that was not drawn.
_SCREED = 0.3  # The same above or below a floor.
_SEAM = 1e-4
_SHORTEST_FACE = 0.02
_SMALLEST_STAIRWELL = 0.5  # m²
_PARALLEL = math.cos(math.radians(10))


def shadow_of(triangles: Floats) -> BaseGeometry:
    """The area that flat triangles, shaped (N, 3, 2), cover."""
    polygons = np.asarray(shapely.polygons(triangles))
    whole = shapely.union_all(polygons[shapely.area(polygons) > 1e-9], grid_size=1e-6)
    closed = whole.buffer(_SEAM / 10, join_style="mitre").buffer(-_SEAM / 10, join_style="mitre")
    # Simplifying keeps a ring's first point, which only after normalising is sure to be a corner.
    return shapely.orient_polygons(closed.normalize().simplify(_SEAM))


class _Member:
    """A wall or a floor, seen from above."""

    def __init__(self, store: Store, node_id: int) -> None:
        self.id, self.shape = node_id, bodies.shape_of(store, node_id)

    @cached_property
    def plan(self) -> BaseGeometry:
        facets = np.concatenate([piece.facets() for piece in self.shape.pieces], axis=2)
        return shadow_of(facets.transpose(2, 1, 0)[:, :, ::2])

    @cached_property
    def thickness(self) -> float:
        """That of the rectangle that has its area and perimeter, unless it is straight."""
        box = self.plan.oriented_envelope
        plan = box if self.plan.area > 0.7 * box.area else self.plan
        return float(plan.length / 4 - math.sqrt(max(plan.length**2 / 16 - plan.area, 0.0)))

    @cached_property
    def sides(self) -> list[Face]:
        """Each as the room before it would see it."""
        rings = shapely.get_rings(shapely.get_parts(self.plan))
        edges = (edge for ring in rings for edge in edges_of([(x, z) for x, z in ring.coords[:0:-1]]))
        return [Face(self.id, start, end, round(self.thickness, 6)) for start, end in edges if start != end]


def read_rooms(store: Store, spaces: Sequence[int], structure: Iterable[int]) -> list[Room]:
    """Their walls and floors are among `structure`."""
    grid, members = BoxGrid(), {}
    for child in structure:
        if not {bodies.WALL, bodies.FLOOR}.isdisjoint(store.nodes[child].tags) and bodies.shapes_meant(store, child):
            members[child] = _Member(store, child)
            grid.add(child, members[child].shape.bounds)
    return [_room(store, space, grid, members) for space in spaces]


def _room(store: Store, room_id: int, grid: BoxGrid, members: dict[int, _Member]) -> Room:
    node, matrix = store.nodes[room_id], store.world.matrix(room_id)
    space = node.get(Space)
    assert space is not None
    outline = placed_ring(matrix, space.corners)
    area = shapely.make_valid(shapely.Polygon(outline))
    bottom, top = (transform.transform_point(matrix, (0.0, y, 0.0))[1] for y in (0.0, space.height))
    x0, z0, x1, z1 = area.bounds
    nearby = [members[one] for one, _ in sorted(grid.meeting(grown((x0, bottom, z0, x1, top, z1), _SCREED)))]
    floors = [
        one
        for one in nearby
        if bodies.FLOOR in store.nodes[one.id].tags
        and abs(one.shape.bounds[4] - bottom) <= _SCREED
        and one.plan.intersection(area).area > area.area / 20
    ]
    floor = max(
        floors,
        key=lambda one: (round(2 * one.plan.intersection(area).area / area.area), one.shape.bounds[4]),
        default=None,
    )
    bottom = floor.shape.bounds[4] if floor else bottom
    low = bottom + min(_SCREED, (top - bottom) / 4)
    walls = [
        one
        for one in nearby
        if bodies.WALL in store.nodes[one.id].tags and one.shape.bounds[1] < low < one.shape.bounds[4]
    ]
    gaps = shapely.get_parts(area.difference(shapely.union_all([one.plan for one in floors]))) if floors else ()
    use = node.properties.get("use")
    return Room(
        room_id,
        node.name,
        outline,
        round(bottom, 6) + 0.0,
        round(top, 6) + 0.0,
        floor.id if floor else None,
        tuple(face for edge in edges_of(outline) if edge[0] != edge[1] for face in _faces_along(edge, walls)),
        use=use if isinstance(use, str) else None,
        storey=space.level,
        front=Heading.of(store, room_id).front[::2],
        stated=True,
        building=node.parent,
        stairwells=tuple(
            tuple((x, z) for x, z in shapely.orient_polygons(gap).exterior.coords[:-1])
            for gap in gaps
            if gap.area > _SMALLEST_STAIRWELL
        ),
    )


def _faces_along(ends: tuple[Point, Point], walls: Sequence[_Member]) -> Iterator[Face]:
    """Some programs draw an outline on the walls' centre lines, so a face may lie within it."""
    edge = Face(0, *ends, 0.0)
    for side in (side for wall in walls for side in wall.sides):
        (u, v), (x, z) = side.along, side.start
        if u * edge.along[0] + v * edge.along[1] < _PARALLEL:
            continue
        (first, start_off), (last, end_off) = map(side.locate, ends)
        first, last = max(first, 0.0), min(last, side.length)
        if last - first > _SHORTEST_FACE and -0.51 * side.thickness <= (start_off + end_off) / 2 <= _LINING:
            start, end = ((round(x + u * at, 6) + 0.0, round(z + v * at, 6) + 0.0) for at in (first, last))
            yield Face(side.wall, start, end, side.thickness)
