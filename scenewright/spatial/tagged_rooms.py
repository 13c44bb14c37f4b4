"""Reads rooms from objects tagged `wall`, `floor` and `ceiling` that share a parent, and openings from their tags."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType, OpType

from scenewright.components.building import placed_point
from scenewright.components.exchange import Hole
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading
from scenewright.spatial.room import Face, Opening, Point, Room, edges_of

_USUAL_HEIGHT = 2.6
_CRACK = 1 / 100  # of the walls' height: a gap that narrow between two walls does not open a room
_SAME_LEVEL = 1 / 4  # of a wall's height
_THINNEST = 2e-5
_ON_LINE = 5e-6
_MOST_TRIANGLES = 20_000
_NEARLY_CLOSED = 0.8  # of the way round
_PARALLEL = math.cos(math.radians(10))


class _Slab(NamedTuple):
    """A wall or a floor, seen from above."""

    id: int
    plan: CrossSection
    bounds: Bounds
    thickness: float


class _Plan:
    """Axes in which a turned room is square and near the origin, so that rounding keeps its corners exact."""

    def __init__(self, store: Store, anchor: int) -> None:
        self._store, self._axes = store, Heading.of(store, anchor)
        self._origin = store.world.position(anchor)

    def to_world(self, point: Point) -> Point:
        x, _, z = self._axes.to_world((point[0], 0.0, point[1]))
        return (round(x + self._origin[0], 9) + 0.0, round(z + self._origin[2], 9) + 0.0)

    def slab(self, node_id: int, is_wall: bool) -> _Slab:
        shape, own = bodies.shape_of(self._store, node_id), Heading.of(self._store, node_id)
        width, _, depth = extent(box := own.box(shape))
        if _is_rectangle(shape, is_wall and max(width, depth) >= 3 * min(width, depth)):
            (x, _, z), u, v = centre(box), max(width, _THINNEST) / 2, max(depth, _THINNEST) / 2
            corners = [own.to_world((x + i * u, 0.0, z + j * v)) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
            outlines = np.array([corners])
        else:
            outlines = np.concatenate([piece.facets() for piece in shape.pieces], axis=2).transpose(2, 1, 0)
        flat = ((outlines - self._origin) @ np.array([self._axes.right, self._axes.front]).T).round(7)
        (ax, az), (bx, bz) = (flat[:, 1] - flat[:, 0]).T, (flat[:, 2] - flat[:, 0]).T
        turned = np.where((ax * bz < az * bx)[:, None, None], flat[:, ::-1], flat)
        plan = CrossSection(list(turned))
        thickness = min(width, depth) if len(flat) == 1 else 2 * plan.area() / (_perimeter(plan) or 1.0)
        return _Slab(node_id, plan, shape.bounds, thickness)


def _is_rectangle(shape: Assembly, is_thin: bool) -> bool:
    if len(shape.pieces) == 1 and shape.pieces[0].is_box:
        return True
    if is_thin and all(piece.is_box for piece in shape.pieces):
        return True
    return sum(len(piece.shape().faces) for piece in shape.pieces) > _MOST_TRIANGLES


def read_rooms(store: Store, parent: int | None, members: Sequence[int]) -> list[Room]:
    """The rooms that these children of `parent` make. One alone goes by the parent, and several by their floors."""
    nodes = store.nodes
    if parent is not None and bodies.FLOOR in nodes[parent].tags:  # Walls may be the children of their floor.
        members = [parent, *members]
    wall_ids, floor_ids, ceiling_ids = (
        [one for one in members if tag in nodes[one].tags and bodies.shapes_meant(store, one)]
        for tag in (bodies.WALL, bodies.FLOOR, bodies.CEILING)
    )
    if not wall_ids and not (floor_ids and parent is not None and bodies.ROOM in nodes[parent].tags):
        return []
    plan = _Plan(store, (floor_ids or wall_ids)[0])
    walls, floors = [plan.slab(one, True) for one in wall_ids], [plan.slab(one, False) for one in floor_ids]
    found = [cell for level in _levels(walls, floors) for cell in _cells(*level)]
    ceilings = [bodies.shape_of(store, one).bounds for one in ceiling_ids]
    rooms = []
    for region, floor, standing in found:
        faces = [
            Face(wall.id, plan.to_world(start), plan.to_world(end), wall.thickness)
            for wall in standing
            for start, end in _shared_edges(region, wall.plan)
        ]
        bounding = [wall.bounds for wall in standing if any(face.wall == wall.id for face in faces)]
        if not bounding and wall_ids:
            continue
        outline = tuple(map(plan.to_world, _outline(region, standing)))
        bottom = floor.bounds[4] if floor else min(box[1] for box in bounding)
        top = max((box[4] for box in bounding), default=bottom + _USUAL_HEIGHT)
        top = min([top, *(box[1] for box in ceilings if box[1] > (bottom + top) / 2)])
        node = nodes[parent if parent is not None and len(found) == 1 else floor.id if floor else faces[0].wall]
        use = node.properties.get("use")
        front = Heading.of(store, parent).front if parent is not None else Heading().front
        rooms.append(
            Room(
                node.id,
                node.name,
                outline,
                round(bottom, 9) + 0.0,
                round(top, 9),
                floor.id if floor else None,
                tuple(faces),
                use=use if isinstance(use, str) else None,
                front=front[::2],
            )
        )
    return rooms


def _levels(walls: list[_Slab], floors: list[_Slab]) -> Iterator[tuple[list[_Slab], list[_Slab]]]:
    """The walls that stand at one height, with the floors there."""
    if not walls:
        yield [], floors
    walls = sorted(walls, key=lambda wall: wall.bounds[1])
    while walls:
        low = walls[0].bounds[1]
        height = max(wall.bounds[4] for wall in walls if wall.bounds[1] <= low + _THINNEST) - low + _THINNEST
        top = low + height * (1 - _CRACK)  # A lintel starts high up, and still belongs to the walls beside it.
        level = sorted((wall for wall in walls if centre(wall.bounds)[1] <= top), key=lambda wall: wall.id)
        walls = [wall for wall in walls if centre(wall.bounds)[1] > top]
        yield level, [floor for floor in floors if abs(floor.bounds[4] - low) <= _SAME_LEVEL * height]


def _cells(walls: list[_Slab], floors: list[_Slab]) -> Iterator[tuple[CrossSection, _Slab | None, list[_Slab]]]:
    """Each room's free area, with its floor. What walls enclose on one floor is one room, partitions or not."""
    solid = _joined([wall.plan for wall in walls])
    crack = _CRACK * max((extent(wall.bounds)[1] for wall in walls), default=0.0)
    holes = [outline[::-1] for outline in _grown(solid, crack / 2).to_polygons()]
    enclosed = [CrossSection([hole]) for hole in holes]
    cells = [_largest(_grown(cell, crack / 2) - solid) for cell in enclosed if cell.area() > (10 * crack) ** 2]
    if not cells and len(walls) > 1:
        hull = solid.hull()
        if not floors or _perimeter(solid) / 2 >= _NEARLY_CLOSED * _perimeter(hull):
            cells = [_largest(hull - solid)]
    by_floor: dict[int, list[CrossSection]] = {}
    for cell in cells:
        below = max(floors, key=lambda floor: round((floor.plan ^ cell).area(), 6), default=None)
        if below is not None and (below.plan ^ cell).area() > 0:
            by_floor.setdefault(below.id, []).append(cell)
        elif cell.area() > (10 * crack) ** 2:
            yield cell, None, walls
    yield from ((_joined(by_floor[floor.id]), floor, walls) for floor in floors if floor.id in by_floor)
    closed = _joined(cells)
    open_floors = [floor for floor in floors if not (floor.plan ^ closed).area()]
    for area in _joined([floor.plan for floor in open_floors]).decompose():
        floor = max(open_floors, key=lambda floor: round((floor.plan ^ area).area(), 6))
        if (region := _largest(area - solid)).area():
            yield region, floor, walls


def _joined(plans: list[CrossSection]) -> CrossSection:
    return CrossSection.batch_boolean(plans, OpType.Add)


def _grown(plan: CrossSection, margin: float) -> CrossSection:
    return plan.offset(margin, JoinType.Miter, 20)


def _largest(plan: CrossSection) -> CrossSection:
    return max(plan.decompose(), key=lambda part: part.area(), default=plan)


def _polygons(plan: CrossSection) -> list[list[Point]]:
    return [[(x, z) for x, z in outline.round(7).tolist()] for outline in plan.simplify(1e-6).to_polygons()]


def _perimeter(plan: CrossSection) -> float:
    return sum(math.dist(a, b) for outline in _polygons(plan) for a, b in edges_of(outline))


def _outline(region: CrossSection, walls: list[_Slab]) -> list[Point]:
    if len(region.decompose()) > 1:  # Closed over its partitions.
        margin = 0.51 * max(wall.thickness for wall in walls)
        region = _largest(_grown(_grown(region, margin), -margin))
    outline = max(_polygons(region), key=lambda corners: CrossSection([corners]).area())
    first = outline.index(min(outline, key=lambda corner: (round(corner[1], 5), corner[0])))
    return outline[first:] + outline[:first]


def _shared_edges(region: CrossSection, wall: CrossSection) -> Iterator[tuple[Point, Point]]:
    """The stretches of the region's boundary that are the wall's boundary too, running as the region's does."""
    sides = [side for outline in _polygons(wall) for side in edges_of(outline)]
    for start, end in (edge for outline in _polygons(region) for edge in edges_of(outline) if edge[0] != edge[1]):
        edge = Face(0, start, end, 0.0)
        u, v = edge.along
        for a, b in sides:
            (high, off_a), (low, off_b) = edge.locate(a), edge.locate(b)
            low, high = max(low, 0.0), min(high, edge.length)
            if max(abs(off_a), abs(off_b)) <= _ON_LINE and high - low > 10 * _THINNEST:
                yield (start[0] + low * u, start[1] + low * v), (start[0] + high * u, start[1] + high * v)


def read_opening(store: Store, node_id: int) -> Opening:
    """A door or window that belongs to no room yet, so its sill is a world y."""
    if hole := store.nodes[node_id].get(Hole):
        return _stated_opening(node_id, hole, store.world.matrix(node_id))
    shape, axes = bodies.shape_of(store, node_id), Heading.of(store, node_id)
    width, height, depth = extent(box := axes.box(shape))
    x, _, z = axes.to_world(centre(box))
    kind = bodies.DOOR if bodies.DOOR in store.nodes[node_id].tags else bodies.WINDOW
    along = axes.right if width >= depth else axes.front
    return Opening(
        node_id, kind, (round(x, 9), round(z, 9)), along[::2], round(max(width, depth), 9), round(height, 9), box[1], ()
    )


def _stated_opening(node_id: int, hole: Hole, matrix: transform.Matrix) -> Opening:
    (x, z), (across, up, deep), (right, _, front) = hole.centre, transform.axis_lengths(matrix), transform.axes(matrix)
    return Opening(
        node_id,
        hole.kind,
        placed_point(matrix, hole.centre),
        (right[0] / across, right[2] / across),
        round(hole.width * across, 9),
        round(hole.height * up, 9),
        transform.transform_point(matrix, (x, hole.bottom, z))[1],
        (),
        hinge=placed_point(matrix, (x + hole.hinge * hole.width / 2, z)) if hole.hinge else None,
        swing=(-front[0] / deep + 0.0, -front[2] / deep + 0.0) if hole.hinge else None,
    )


def face_with(room: Room, opening: Opening) -> Face | None:
    """The face that an opening is set in, or hangs on. In a gap between two walls, the nearer of them."""
    if not room.floor_height <= opening.sill + opening.height / 2 <= room.ceiling_height:
        return None

    def holds(face: Face) -> bool:
        (u, v), (along, out) = face.along, face.locate(opening.centre)
        slack = opening.height / 20
        return (
            abs(u * opening.along[0] + v * opening.along[1]) >= _PARALLEL
            and -face.thickness - slack / 4 <= out <= slack
            and -opening.width / 2 - slack <= along <= face.length + opening.width / 2 + slack
            and (0 <= along <= face.length or room.holds(opening.centre, face.thickness / 2 + slack))
        )

    return min(filter(holds, room.faces), key=lambda face: face.distance(opening.centre), default=None)
