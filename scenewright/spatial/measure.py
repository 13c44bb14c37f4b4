"""Distances, rays and the size of solids."""

import math
from collections.abc import Container
from typing import Any

import numpy as np

from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry import solids, transform
from scenewright.geometry.assembly import Assembly
from scenewright.geometry.booleans import Boolean, OpenPiece
from scenewright.geometry.bounds import centre
from scenewright.geometry.boxes import as_table, ray_entries
from scenewright.geometry.convex import scaled
from scenewright.geometry.transform import Vec3, add, subtract, tidy
from scenewright.spatial import bodies
from scenewright.spatial.index import body_index


def distance(store: Store, first: int, second: int) -> dict[str, Any]:
    """Between the real surfaces. A group that holds the other is measured without it."""
    a, b = _without(store, first, second), _without(store, second, first)
    depth = a.depth(b)
    gap = 0.0 if depth else a.distance(b)
    if depth:
        verdict = "contained" if a.contains(b) or b.contains(a) else "overlapping"
    else:
        verdict = "touching" if gap <= a.contact_gap(b) else "apart"
    return {"distance": round(gap, 7), "verdict": verdict, "depth": round(depth, 7)}


def _without(store: Store, node_id: int, other: int) -> Assembly:
    if node_id == other:
        raise SceneError(f"name and target are both {store.nodes[node_id].name!r}. Name two objects.")
    theirs = set(store.subtree(other)) if node_id in store.ancestors(other) else set()
    shapes = [shape for shape in bodies.shapes_meant(store, node_id) if shape not in theirs]
    return bodies.assemble(store, shapes) if shapes else bodies.shape_of(store, node_id)


def ray(
    store: Store, origin: Vec3, direction: Vec3, length: float = math.inf, ignored: Container[int] = ()
) -> dict[str, Any]:
    """The first solid, visible object on a ray."""
    if math.hypot(*direction) < 1e-12:
        raise SceneError("direction must not be zero. [0, -1, 0] points down.")
    direction = transform.unit(direction)
    index = body_index(store)
    ids = list(index.boxes)
    entries = ray_entries(as_table(index.boxes.values()), origin, direction)
    passed = np.flatnonzero(entries < length)
    found: dict[str, Any] = {"name": None, "point": None, "normal": None, "distance": None, "clear": True}
    for place in passed[np.argsort(entries[passed], kind="stable")].tolist():
        body = ids[place]
        if entries[place] >= length:
            break
        if body in ignored or body in index.volumes or not store.is_visible(body):
            continue
        hit = index.shape(body).ray_hit(origin, direction)
        if hit and hit[0] < length:
            length, normal = hit
            found = {
                "name": store.nodes[body].name,
                "point": list(tidy(add(origin, scaled(direction, length)))),
                "normal": [round(value, 6) + 0.0 for value in normal],
                "distance": length,
                "clear": False,
            }
    return found


def sight_line(store: Store, first: int, second: int) -> dict[str, Any]:
    """A ray from the centre of one to the centre of the other that ignores both. If clear, `distance` is its length."""
    start, end = (centre(_without(store, one, other).bounds) for one, other in ((first, second), (second, first)))
    length = math.dist(start, end)
    if length < 1e-9:
        raise SceneError("name and target have the same centre, so there is no line between them.")
    ignored = {bodies.body_of(store, shape) for one in (first, second) for shape in bodies.shapes_meant(store, one)}
    found = ray(store, start, subtract(end, start), length, ignored)
    return {**found, "distance": length} if found["clear"] else found


def solid(store: Store, node_id: int) -> dict[str, Any]:
    """Where parts overlap, the shared volume counts once. An open surface has no volume."""
    shapes = bodies.shapes_meant(store, node_id)
    if not shapes:
        raise SceneError(f"{store.nodes[node_id].name!r} has no shape to measure.")
    shape = bodies.assemble(store, shapes)
    pieces = shape.moved(scaled(centre(shape.bounds), -1)).pieces
    try:
        whole = Boolean("union", [pieces], exact=True).solid()
    except OpenPiece:
        return {"volume": None, "area": sum(map(solids.surface_area, pieces)), "watertight": False}
    found = {"volume": whole.volume(), "area": whole.surface_area(), "watertight": True}
    return found | ({"warnings": [warning]} if (warning := solids.slicer_warning(whole)) else {})
