"""The kinds that shape the ground or lie on it, and what keeps them together."""

from collections.abc import Callable, Iterable

import numpy as np

from scenewright import Part
from scenewright.components import Recipe
from scenewright.core.change import NodeChange
from scenewright.core.errors import counted, listed
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.geometry import relief, transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import Bounds, centre
from scenewright.geometry.boxes import Floats, between_heights, grown
from scenewright.geometry.piece import Piece
from scenewright.geometry.tolerances import TOUCHING
from scenewright.kinds.census import objects_by_kind
from scenewright.kinds.ground_riders import Ground, follow_ground
from scenewright.kinds.kind import refusing
from scenewright.kinds.maker import Maker
from scenewright.spatial import bodies, roles
from scenewright.spatial.index import body_index
from scenewright.spatial.terrain import is_draped, is_terrain, terrains_under

from .hills import terrain
from .lines import GroundHeights, fence, road, road_height

__all__ = ["fence", "keep_on_the_ground", "road", "terrain"]

_Rank = tuple[float, float, int]
_DRAPED: dict[str, Callable[..., Iterable[Part]]] = {"road": road, "fence": fence}


def keep_on_the_ground(maker: Maker, change: NodeChange) -> None:
    """Drape the roads and fences that an edit concerns, and move what stood on ground that is no longer there."""
    store = maker.store
    altered = {one for one, (before, after) in change.items() if _matters(before, after)}
    if not altered:
        return
    census = objects_by_kind(store)
    lines = sorted(one for name in _DRAPED.keys() - store.definitions.keys() for one in census.get(name, ()))
    earlier = {one: store.nodes[one] for one in lines} | {one: change[one][0] for one in altered}
    groups = (store.subtree(one) for one in altered if one in store.children and change[one][0])
    carried = altered.union(*groups)
    lands = [
        one for one in carried if any(node and is_terrain(node) for node in change.get(one, [store.nodes.get(one)]))
    ]
    roads = sorted((one for one in lines if _is_road(store.nodes[one])), key=lambda one: _rank(store.nodes[one]))
    touched = (node for one in carried for node in change.get(one, [store.nodes.get(one)]) if node and _is_road(node))
    changed_roads = [(_rank(node), _piece(store, node).bounds) for node in touched] if roads else []
    redone = []
    for one in (*roads, *sorted(set(lines) - set(roads))):
        if not store.nodes[one].locked and (lands or one in carried or _passes_under(store, one, changed_roads)):
            _drape(maker, one, earlier[one], roads[: roads.index(one)] if one in roads else [])
            redone.append(one)
    if lands or redone:
        _move_riders(maker, change, earlier, redone)


def _matters(before: Node | None, after: Node | None) -> bool:
    return before is None or after is None or differ_in_space(before, after) or bodies.changes_role(before, after)


def _is_road(node: Node) -> bool:
    recipe = node.get(Recipe)
    return bool(recipe and recipe.kind == "road" and node.mesh and "surface" in recipe.parameters)


def _rank(node: Node) -> _Rank:
    """At a junction the higher road lies on top, or else the wider, or else the older."""
    recipe = node.get(Recipe)
    assert recipe is not None
    given = recipe.parameters
    return (-road_height(given["height"], given["surface"]), -given["width"], node.id)


def _passes_under(store: Store, line: int, roads: list[tuple[_Rank, Bounds]]) -> bool:
    node = store.nodes[line]
    return _is_road(node) and any(rank < _rank(node) and _meet(box, _piece(store, node).bounds) for rank, box in roads)


def _meet(a: Bounds, b: Bounds) -> bool:
    return all(a[axis] < b[axis + 3] and b[axis] < a[axis + 3] for axis in (0, 2))


def _drape(maker: Maker, line: int, before: Node | None, higher_roads: list[int]) -> None:
    store = maker.store
    node, index = store.nodes[line], body_index(store)
    recipe, box = node.get(Recipe), store.world.bounds(line)
    assert recipe is not None and box is not None
    pieces = [piece for one in terrains_under(index, box) for piece in index.shape(one).pieces]
    is_held = not (before and is_draped(before)) and _stands_on_a_floor(store, line)
    ground = (
        _heights_for(store, line, Assembly(pieces)) if pieces and recipe.parameters["drape"] and not is_held else None
    )
    over = [piece for one in higher_roads if _meet((piece := _piece(store, store.nodes[one])).bounds, box)]
    junctions = {"crossed": _tops_for(store, line, Assembly(over))} if over else {}
    if ground or is_draped(node) or over:
        with refusing():
            maker.refit(line, _DRAPED[recipe.kind](**recipe.parameters, ground=ground, **junctions))


def _stands_on_a_floor(store: Store, line: int) -> bool:
    """As a guard in a hall does, or a railing on a roof."""
    index = body_index(store)
    if (box := index.boxes.get(line)) is None:
        return False
    x, _, z = centre(box)
    under = index.meeting(grown(between_heights((x, 0, z, x, 0, z), box[1], box[1]), TOUCHING))
    return any(
        one != line
        and abs(top[4] - box[1]) <= TOUCHING
        and roles.plan_area(top) >= roles.plan_area(box) / 2
        and not is_terrain(store.nodes[one])
        and bodies.ROOTED not in store.nodes[one].tags
        for one, top in under
    )


def _heights_for(store: Store, line: int, land: Assembly) -> GroundHeights:
    """In the line's own space. Past the edge of the land, the ground is taken to go on level."""
    matrix = transform.to_array(store.world.matrix(line))
    x0, _, z0, x1, _, z1 = land.bounds

    def heights(x: Floats, z: Floats) -> Floats:
        across, level, along = (row[0] * x + row[2] * z + row[3] for row in matrix[:3])
        found = relief.heights(land, across.clip(x0, x1), along.clip(z0, z1)).ravel()
        known = np.flatnonzero(np.isfinite(found))
        if not len(known):
            return np.zeros(x.shape)
        filled = np.interp(np.arange(len(found)), known, found[known]).reshape(x.shape)
        return np.asarray((filled - level) / (matrix[1, 1] or 1.0))

    return heights


def _tops_for(store: Store, line: int, roads: Assembly) -> GroundHeights:
    matrix = transform.to_array(store.world.matrix(line))

    def tops(x: Floats, z: Floats) -> Floats:
        across, level, along = (row[0] * x + row[2] * z + row[3] for row in matrix[:3])
        return np.asarray((relief.heights(roads, across, along).reshape(x.shape) - level) / (matrix[1, 1] or 1.0))

    return tops


def _move_riders(maker: Maker, change: NodeChange, earlier: dict[int, Node | None], redone: list[int]) -> None:
    """Only for ground that changed its shape. Moving it takes nothing along but its children."""
    store, index = maker.store, body_index(maker.store)
    grounds = [
        node
        for node in map(store.nodes.__getitem__, index.boxes)
        if node.mesh and (is_terrain(node) or (bodies.ROAD in node.tags and node.id in earlier))
    ]
    were = [earlier.get(node.id, node) for node in grounds]
    pairs = [(was, node) for was, node in zip(were, grounds, strict=True) if was and was.mesh]
    if any(is_terrain(node) and (was.position, was.rotation) != (node.position, node.rotation) for was, node in pairs):
        return
    if not any(differ_in_space(was, node) for was, node in pairs):
        return
    before, after = _ground(store, [was for was, _ in pairs]), _ground(store, grounds)
    scaled = (store.subtree(node.id) for was, node in pairs if was.scale != node.scale)
    placed = {one for one, (was, now) in change.items() if not was or not now or was.position != now.position}
    if not (before and after and (moved := follow_ground(store, before, after, placed.union(redone, *scaled)))):
        return
    maker.note(f"{counted(len(moved), 'object')} followed the ground.")
    x, _, z = np.array([store.world.position(one) for one in moved]).T
    if beyond := np.array(moved)[np.isinf(relief.heights(after.land, x, z))].tolist():
        maker.note(f"The land no longer reaches under {listed([store.nodes[one].name for one in beyond])}.")


def _piece(store: Store, node: Node) -> Piece:
    """Also of a node as it was before the edit."""
    assert node.mesh is not None
    own = transform.stretched(transform.compose(node.position, node.rotation, node.scale), node.stretch)
    plain = Piece("mesh", node.dimensions, node.mesh, transform.IDENTITY, node.mesh.bounds)
    parent = node.parent if node.parent in store.nodes else None
    return plain.transformed(transform.multiply(store.world.parent_matrix(parent), own))


def _ground(store: Store, nodes: list[Node]) -> Ground | None:
    lands = [_piece(store, node) for node in nodes if is_terrain(node)]
    roads = [_piece(store, node) for node in nodes if is_draped(node)]
    return Ground(Assembly(lands), Assembly(roads) if roads else None) if lands else None
