"""A problem as a caller sees it: names, how bad it is, and a call that ends it."""

import math
from collections.abc import Container, Sequence
from itertools import islice
from typing import Any

from scenewright.core.store import Store
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import between_heights, grown, separation, shifted
from scenewright.geometry.convex import scaled
from scenewright.geometry.piece import Piece
from scenewright.geometry.tolerances import CONTACT, PENETRATION
from scenewright.geometry.transform import ZERO, Vec3, add
from scenewright.spatial import bodies, spots
from scenewright.spatial.heading import DOWN, UP, Heading
from scenewright.spatial.slides import is_supported, slide_to_rest
from scenewright.spatial.surroundings import Surroundings
from scenewright.spatial.survey import Problem, Survey

Call = dict[str, Any]

_MOST_STEPS = 12
_MOST_DROPPED = 500
_MOST_PUSHES = 6
_MOST_AVOIDED = 200
_FARTHEST_ASIDE = 10  # widths


def described(survey: Survey, problem: Problem, edited: Container[int] = ()) -> dict[str, Any]:
    """The first of `objects` is the one that the fix moves. Given the choice, that is one of `edited`."""
    ids, measure = problem.ids, {}
    if problem.kind == "floating":
        gap, fix = _land(survey, ids[0])
        measure = {"gap": round(gap, 6)}
    elif problem.kind == "unstable":
        fix = _steady(survey, ids[0])
    else:
        ids = tuple(sorted(ids, key=lambda body: _reluctance(survey, body, ids, edited)))
        depth, offset = _parting(survey, ids[0], ids[1])
        measure = {"depth": round(depth, 6)}
        fix = _as_one(survey.store, ids[:1], [_move(survey.store, ids[0], offset)])
    return {"kind": problem.kind, "objects": [survey.store.nodes[body].name for body in ids], **measure, "fix": fix}


def _reluctance(survey: Survey, body: int, pair: Sequence[int], edited: Container[int]) -> tuple[float, ...]:
    """Lowest for the one of a pair that should give way."""
    store = survey.store
    node, box = store.nodes[body], survey.index.boxes[body]
    other = pair[0] if pair[1] == body else pair[1]
    return (
        body in store.ancestors(other),  # It would carry the other along.
        body in survey.index.volumes,
        body in store.live and store.live[body].position is not None,
        any(store.nodes[member].locked for member in store.subtree(body)),
        not bodies.STRUCTURE.isdisjoint(node.tags),
        body not in edited,
        round(math.dist(box[:3], box[3:]), 6),
        -body,
    )


def _carried(survey: Survey, body: int) -> tuple[Surroundings, Assembly]:
    """The rest of the scene, and the body with all that moves with it."""
    store = survey.store
    members = set(store.subtree(body))
    alone = len(members) == 1
    shape = survey.index.shape(body) if alone else bodies.assemble(store, bodies.solid_shapes_below(store, body))
    return Surroundings(survey.index, body, members), shape


def _parting(survey: Survey, body: int, other: int) -> tuple[float, Vec3]:
    """How deep two overlap, and a move of the first that ends it. In a pile, both go by their outlines alone."""
    own, fixed = survey.index.shape(body), survey.index.shape(other)
    survey.neighbours(body)
    if body not in survey.crowded:
        return own.depth(fixed), _aside(survey, body, other) or _way_out(survey, body, other)
    length, way = min((own.clearance(fixed, way), way) for way in Heading.of(survey.store, other).ways)
    depth = own.depth(fixed) if own.is_convex and fixed.is_convex else -separation(own.bounds, fixed.bounds)
    return depth, scaled(way, length)


def _aside(survey: Survey, body: int, other: int) -> Vec3 | None:
    """For models added at one point, which is no hint of where they belong: the nearest free place, by boxes alone."""
    store, index = survey.store, survey.index
    position = store.world.position(body)
    if position != store.world.position(other) or (index.shape(body).is_convex and index.shape(other).is_convex):
        return None
    if body not in survey.set_aside:
        rest, whole = _carried(survey, body)
        (x, _, z), (width, _, depth) = centre(box := whole.bounds), extent(box)
        offered = [shifted(_carried(survey, one)[1].bounds, move) for one, move in survey.set_aside.items() if move]

        def taken(window: Bounds) -> list[Bounds]:
            return [*offered, *islice((index.boxes[one] for one in rest.barriers(window)), _MOST_AVOIDED)]

        region = between_heights(grown(box, _FARTHEST_ASIDE * max(width, depth, 1.0)), box[1] + CONTACT, box[4])
        spot = next(spots.candidates(spots.Search((x, z), region, (width / 2, depth / 2), taken)))
        offset = (spot[0] - x, 0.0, spot[1] - z)
        there = whole.moved(offset)
        stands = not _needs_support(survey, body) or is_supported(survey, rest, there)
        survey.set_aside[body] = offset if stands and rest.obstacle(there) is None else None
    return survey.set_aside[body]


def _needs_support(survey: Survey, body: int) -> bool:
    return not bodies.is_fixed(survey.store, body) and survey.is_held(body)


def _way_out(survey: Survey, body: int, other: int) -> Vec3:
    """The shortest move out of `other`; if there is one, the shortest that also makes no new problem."""
    store = survey.store
    own, fixed = survey.index.shape(body), survey.index.shape(other)
    rest, whole = _carried(survey, body)
    ways = Heading.of(store, other).ways
    ways += [] if other in survey.index.volumes else [UP, DOWN] if own.bounds[1] > 0 else [UP]
    escapes: list[tuple[float, Vec3]] = []
    limit = math.inf
    for way in sorted(ways, key=lambda way: own.clearance(fixed, way)):
        length = own.escape(fixed, way, limit)
        if length < math.inf and (way != DOWN or length <= own.bounds[1] + PENETRATION):
            escapes.append((length, way))
            limit = min(limit, 4 * length + math.dist(own.bounds[:3], own.bounds[3:]))
    escapes.sort(key=lambda escape: _cost(*escape))
    best = (math.inf, scaled(escapes[0][1], escapes[0][0]))
    for length, way in escapes:
        if _cost(length, way) >= best[0]:
            break
        length += rest.way_clear(whole.moved(scaled(way, length)), way, _MOST_PUSHES)
        if _cost(length, way) < best[0] and (way != DOWN or length <= own.bounds[1] + PENETRATION):
            offset = scaled(way, length)
            if not _needs_support(survey, body) or is_supported(survey, rest, own.moved(offset)):
                best = (_cost(length, way), offset)
    return best[1]


def _cost(length: float, way: Vec3) -> float:
    """Down counts double: what is half sunk in a surface belongs on top of it."""
    return round(length * (2 if way == DOWN else 1), 6)


def _land(survey: Survey, body: int) -> tuple[float, Call]:
    """How far it floats, and a drop that takes along what floats with it, and what it lands on if that floats too."""
    store, index = survey.store, survey.index
    gap = 0.0
    drops: dict[int, float] = {}
    falling: list[Piece] = []
    joined: list[Piece] = []  # Those of them that the body is in contact with.
    absent: set[int] = set()
    landing: int | None = body
    while landing is not None and not (landing != body and survey.is_held(landing)):
        tops = _floating_with(survey, landing)
        members = {member for top in tops for member in store.subtree(top)}
        if len(drops) + len(tops) > _MOST_STEPS or not absent.isdisjoint(members):
            return gap, _anchor(store, body)
        absent |= members
        falling += [piece for top in tops for piece in _carried(survey, top)[1].pieces]
        rest = Surroundings(index, body, absent)
        distance, cause = rest.fall(Assembly(falling))
        gap = gap or max(distance, 0.0)
        joined += [
            piece
            for one in survey.clusters.get(landing, [landing])
            if one in members
            for piece in index.shape(one).pieces
        ]
        if len(joined) < len(falling) and rest.fall(Assembly(joined))[0] > distance + CONTACT:
            return gap, _anchor(store, body)  # A child that it does not touch would land first.
        landing = cause
        falling, joined = ([piece.moved((0.0, -distance, 0.0)) for piece in pieces] for pieces in (falling, joined))
        drops = {top: drop + distance for top, drop in {**drops, **dict.fromkeys(tops, 0.0)}.items()}
    moving = {top: drop for top, drop in drops.items() if drop > 0}
    return gap, _drop(survey, body, moving) if moving else _anchor(store, body)


def _floating_with(survey: Survey, body: int) -> list[int]:
    """The few nodes to move so that its cluster falls: their group if it holds nothing else. Of many, just the body."""
    store, index = survey.store, survey.index
    survey.is_held(body)
    cluster = survey.clusters.get(body, [body])
    if len(cluster) > _MOST_DROPPED:
        return [body]
    for above in store.ancestors(body) if len(cluster) > 1 else ():
        if len(store.children[above]) > _MOST_DROPPED:
            break
        if sorted((index.boxes.keys() & store.subtree(above)) - index.volumes) == cluster:
            return [above]
    tops = store.outermost(cluster)
    return tops if len(tops) <= _MOST_STEPS // 2 else [body]


def _drop(survey: Survey, body: int, drops: dict[int, float]) -> Call:
    store = survey.store
    if list(drops) == [body]:
        rest, whole = _carried(survey, body)
        if rest.obstacle(whole, solid_only=True) is None:
            return _as_one(store, [body], [_call(store, "place_object", body, relation="ground")])
    return _as_one(store, list(drops), [_move(store, top, (0.0, -drop, 0.0)) for top, drop in drops.items()])


def _steady(survey: Survey, body: int) -> Call:
    rest, whole = _carried(survey, body)
    slide = slide_to_rest(survey, rest, survey.index.shape(body), whole)
    if slide is None or slide == ZERO:
        return _anchor(survey.store, body)
    return _as_one(survey.store, [body], [_move(survey.store, body, slide)])


def _call(store: Store, tool: str, node_id: int, **arguments: Any) -> Call:
    return {"tool": tool, "arguments": {"name": store.nodes[node_id].name, **arguments}}


def _move(store: Store, body: int, offset: Vec3) -> Call:
    """To a position and not by a distance, so that running it twice, or after a fix that did the same, is harmless."""
    position = [round(value, 6) + 0.0 for value in add(store.world.position(body), offset)]
    return _call(store, "transform_object", body, position=position)


def _anchor(store: Store, body: int) -> Call:
    """The last resort, for what no simple move would settle: say that it is meant to be there."""
    return _as_one(store, [body], [_call(store, "update_object", body, add_tags=[bodies.FIXED])])


def _as_one(store: Store, tops: Sequence[int], calls: list[Call]) -> Call:
    """One call that makes these, lifting the locks that would refuse them and putting those back."""
    locked = [member for top in tops for member in store.subtree(top) if store.nodes[member].locked]
    unlock, lock = ([_call(store, "update_object", one, locked=flag) for one in locked] for flag in (False, True))
    steps = [*unlock, *calls, *lock]
    return steps[0] if len(steps) == 1 else {"tool": "run_batch", "arguments": {"steps": steps}}
