"""What stands in rooms, and goes along when a wall, a room or the whole building moves."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

import shapely

from scenewright.core import pose
from scenewright.core.errors import listed
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.geometry import transform
from scenewright.geometry.bounds import Bounds, centre
from scenewright.geometry.boxes import grown, separation, shifted
from scenewright.geometry.tolerances import OVERLAPPING, TOUCHING
from scenewright.geometry.transform import ZERO, Matrix, Vec3
from scenewright.kinds.maker import Maker
from scenewright.spatial import balance, bodies, roles
from scenewright.spatial.index import body_index
from scenewright.usage.needs import DRAPES, KITCHEN, SEATS, TABLES
from scenewright.usage.request import TURNING_CIRCLE

from .follow import kind_of
from .lines import EXACT, Line, Point, box_of, dot, scaled
from .plan import Plan
from .sites import Site
from .spaces import Space

_AGAINST = 0.12
"""The widest gap behind something that stands against a wall."""
_SUNK = 0.05
_LOW_ENOUGH, _HIGH_ENOUGH = 0.03, 1.3
_WIDEST_SET = 0.8
_SETS = (
    (TABLES, SEATS, 0.35),
    (SEATS, {"table"}, 0.35),
    ({"bed"}, {"nightstand"}, 0.3),
    ({"nightstand"}, {"bed"}, 0.3),
    ({"sofa"}, {"coffee_table"}, _WIDEST_SET),
    ({"sofa"}, {"lamp"}, 0.2),
    ({"coffee_table"}, {"armchair"}, _WIDEST_SET),
    (KITCHEN, KITCHEN, 0.03),
)
"""The kinds that lead, those that go with them, and the widest gap in plan between the two."""
_ON_A_RUG = ("coffee_table", "table", "bed")


def matrix_of(axes: Line, y: float) -> Matrix:
    return transform.compose((axes.start[0], y, axes.start[1]), (0.0, axes.yaw, 0.0))


def standing_in(site: Site, frame: Matrix, space: Space) -> list[int]:
    """The objects in a room of a plan whose axes are `frame`. What the edit itself moved is where its user wants it."""
    store, index = site.store, body_index(site.store)
    corners = [
        transform.transform_point(frame, (x, space.y + y, z)) for x, z in space.points for y in (0, space.height)
    ]
    low, high = ([pick(corner[axis] for corner in corners) for axis in range(3)] for pick in (min, max))
    found = []
    for body, _ in sorted(index.grid.meeting((low[0], low[1], low[2], high[0], high[1], high[2]))):
        family = [store.nodes[one] for one in (body, *store.ancestors(body))]
        if any(not bodies.STRUCTURE.isdisjoint(node.tags) for node in family[: 1 + (body in index.volumes)]):
            continue
        if body in store.outlook or any(one.id in site.change and _was_moved(site, one.id) for one in family):
            continue
        box = store.world.bounds_in(frame, bodies.body_shapes(store, body))
        x0, z0, x1, z1 = box_of(space.points, 0.3)
        if box and x0 < box[0] and z0 < box[2] and box[3] < x1 and box[5] < z1:
            is_low = box[4] < space.y + space.height + 0.1 or kind_of(family[0]) == "stairs"
            is_level = space.y - _SUNK <= box[1] < space.y + space.height - TOUCHING
            if is_low and is_level and shapely.contains_xy(space.polygon, *centre(box)[::2]):
                found.append(body)
    return found


def _was_moved(site: Site, node_id: int) -> bool:
    return differ_in_space(*site.change[node_id])


def follow_rooms(site: Site, plan: Plan, rooms: Collection[int]) -> dict[int, Matrix]:
    """Where the things in these rooms go, now that the earlier plan has become `plan`."""
    store, earlier, targets = site.store, site.earlier, {}
    frame = store.world.parent_matrix(site.parent)
    for room in sorted(earlier.spaces.keys() & rooms):
        old, new = earlier.spaces[room], plan.spaces[room]
        if site.building is None and room in site.change and _was_moved(site, room):
            continue  # A room outside any building moves without its furniture.
        shifts = list(_face_shifts(old, new, (plan.thickness - earlier.thickness) / 2))
        if not shifts and (old.axes, old.y) == (new.axes, new.y):
            continue
        things = standing_in(site, frame, old)
        offsets = _offsets(store, frame, old, things, shifts, earlier.thickness / 2)
        start, end = (transform.multiply(frame, matrix_of(one.axes, one.y)) for one in (old, new))
        carry = transform.multiply(end, transform.invert(start))
        for thing in things if (old.axes, old.y) != (new.axes, new.y) else offsets:
            move = transform.multiply(carry, transform.compose(offsets.get(thing, ZERO)))
            targets[thing] = transform.multiply(move, store.world.matrix(thing))
    return targets


def _face_shifts(old: Space, new: Space, thickening: float) -> Iterator[tuple[int, float]]:
    """The edges whose faces moved within their room, and how far inward."""
    for index, edge in enumerate(old.edges):
        point = new.axes.at(*old.axes.locate(edge.middle))
        if (successor := new.successor_of(old, index, point)) is not None:
            lining = new.corners[successor].lining - old.corners[index].lining
            if abs(shift := thickening + lining - new.edges[successor].locate(point)[1]) > 1e-6:
                yield index, shift


def _offsets(
    store: Store, frame: Matrix, space: Space, things: list[int], shifts: list[tuple[int, float]], half: float
) -> dict[int, Vec3]:
    offsets: dict[int, Vec3] = {}
    taken: dict[int, list[Point]] = {}
    for index, shift in shifts:
        edge, face = space.edges[index], half + space.corners[index].lining
        axes = transform.multiply(frame, matrix_of(edge, 0.0))
        boxes = {one: box for one in things if (box := store.world.bounds_in(axes, bodies.body_shapes(store, one)))}
        gaps = {
            one: box[2] - face
            for one, box in boxes.items()
            if box[2] - face >= -_SUNK and box[3] > face + _SUNK and box[0] < edge.length - face - _SUNK
        }
        against = [
            one for one, gap in gaps.items() if gap <= _AGAINST and not _hangs_end_on(store.nodes[one], boxes[one])
        ]
        pushes = [(against, shift)]
        pushes += [
            ([one], shift - gaps[one] + _SUNK)
            for one in sorted(gaps, key=gaps.__getitem__)
            if one not in against and gaps[one] < shift
        ]
        for first, length in pushes:
            for thing in _with_followers(store, first, boxes, length):
                if all(abs(dot(edge.inward, other)) < 0.9 for other in taken.setdefault(thing, [])):
                    taken[thing].append(edge.inward)
                    x, z = scaled(edge.inward, length)
                    offset = transform.transform_vector(frame, (x, 0.0, z))
                    offsets[thing] = transform.add(offsets.get(thing, ZERO), offset)
    return offsets


def _hangs_end_on(node: Node, box: Bounds) -> bool:
    """Then it is on the next wall, and this one can only push it. The box is in this wall's axes."""
    return (_hangs(node) or kind_of(node) in DRAPES) and box[5] - box[2] > box[3] - box[0]


def _hangs(node: Node) -> bool:
    return bodies.HUNG in node.tags or kind_of(node) in bodies.MADE_FOR_A_WALL


def _with_followers(store: Store, first: list[int], boxes: Mapping[int, Bounds], shift: float) -> list[int]:
    """These, and in turn what rests on them, belongs with them, or stands where they would run into it."""
    index, found = body_index(store), list(first)
    for leader in found:
        if roles.is_flat(store.nodes[leader], boxes[leader]):
            continue
        for other, box in boxes.items():
            if other in found or separation(grown(boxes[leader], max(_WIDEST_SET, shift)), box) > 0:
                continue
            if _belongs_with(store.nodes[leader], boxes[leader], store.nodes[other], box):
                found.append(other)
                continue
            is_in_the_way = any(separation(shifted(boxes[leader], (0, 0, z)), box) < -OVERLAPPING for z in (0, shift))
            if (is_in_the_way and not roles.is_flat(store.nodes[other], box)) or (
                box[1] > boxes[leader][1] + TOUCHING and balance.rests_on(index.shape(other), index.shape(leader))
            ):
                found.append(other)
    return found


def _belongs_with(leader: Node, at: Bounds, other: Node, box: Bounds) -> bool:
    kinds = kind_of(leader), kind_of(other)
    gap = max(max(at[axis] - box[axis + 3], box[axis] - at[axis + 3]) for axis in (0, 2))
    x, _, z = centre(at)
    if kinds[1] == "rug":
        return kinds[0] in _ON_A_RUG and box[0] < x < box[3] and box[2] < z < box[5]
    if _hangs(other) and box[1] >= at[4] - TOUCHING:
        return gap < -TOUCHING and kinds[1] not in DRAPES
    return any(gap <= most and kinds[0] in leaders and kinds[1] in others for leaders, others, most in _SETS)


def watch_turning(maker: Maker, site: Site, plan: Plan, rooms: Collection[int]) -> Callable[[], None]:
    """Call this before the furniture moves, and what it returns after, to name rooms that lost their turning circle."""
    store, frame, earlier = site.store, site.store.world.parent_matrix(site.parent), site.earlier

    def can_turn(of: Plan, room: int, things: list[int]) -> bool:
        floor, y = of.free_floor(room), of.spaces[room].y
        for box in filter(None, (store.world.bounds_in(frame, bodies.body_shapes(store, one)) for one in things)):
            if box[4] > y + _LOW_ENOUGH and box[1] < y + _HIGH_ENOUGH:
                floor = floor.difference(shapely.box(box[0], box[2], box[3], box[5]))
        return not floor.buffer(EXACT - TURNING_CIRCLE / 2).is_empty

    could = {}
    for room in sorted(earlier.spaces.keys() & rooms):
        space = plan.spaces[room]
        is_closed = not any(one.is_open for one in plan.stretches(room))
        if space.polygon.area < earlier.spaces[room].polygon.area - EXACT and is_closed:
            things = [
                one for one in standing_in(site, frame, earlier.spaces[room]) if one not in body_index(store).volumes
            ]
            if things and can_turn(earlier, room, things):
                could[room] = things

    def tell() -> None:
        if lost := [plan.spaces[room].name for room, things in could.items() if not can_turn(plan, room, things)]:
            maker.note(
                f"A {TURNING_CIRCLE:g} m turning circle no longer fits in {listed(lost)}; arrange_room may find one."
            )

    return tell


def move(maker: Maker, targets: Mapping[int, Matrix], cause: str) -> None:
    store = maker.store
    locked = [one for one in targets if store.nodes[one].locked]
    moved = sorted(targets.keys() - locked, key=lambda one: (sum(1 for _ in store.ancestors(one)), one))
    for node_id in moved:  # Parents first.
        node, now, target = store.nodes[node_id], store.world.matrix(node_id), targets[node_id]
        if max(abs(a - b) for index, (a, b) in enumerate(zip(now, target, strict=True)) if index % 4 < 3) < 1e-9:
            store.put([pose.moved_to(store, node, transform.origin(target))])
        else:
            store.put([replace(pose.posed(store, node, target), scale=node.scale)])
    if moved:
        maker.note(f"Moved with {cause}: {listed([store.nodes[one].name for one in moved], 10)}.")
    if locked:
        maker.note(f"Left behind, since locked: {listed([store.nodes[one].name for one in locked])}.")
