"""Moving the origins of nodes while all that is drawn stays where it is."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ZERO, Vec3

FARTHEST_SINGLE = 100.0
"""Metres from the origin up to which 32-bit coordinates are exact to a hundredth of a millimetre."""


def base_of(box: Bounds) -> Vec3:
    """The middle of its underside."""
    return ((box[0] + box[3]) / 2, box[1], (box[2] + box[5]) / 2)


def gaps(box: Bounds) -> Vec3:
    """How far the origin lies outside `box` along each axis."""
    x, y, z = (max(low, -high, 0.0) for low, high in zip(box[:3], box[3:], strict=True))
    return x, y, z


def is_off_centre(box: Bounds) -> bool:
    """Whether turning about the origin would carry it away. A lamp drawn at its height still turns in place."""
    x, y, z = gaps(box)
    return max(x, y / 20, z) > max(extent(box))


def loses_digits(box: Bounds, metres: float = 1.0) -> bool:
    """Whether 32-bit coordinates would be markedly finer about another origin. A unit of `box` is `metres` long."""
    return max(gaps(box)) > max(*extent(box), FARTHEST_SINGLE / metres)


def near_their_meshes(store: Store) -> Store:
    """For formats with 32-bit vertices and 64-bit positions: a mesh at map coordinates hands them to its node."""
    pivots = {
        node.id: transform.times(base_of(node.mesh.bounds), node.stretch)
        for node in store.nodes.values()
        if node.mesh and loses_digits(node.mesh.bounds, max(node.stretch) * _largest_scale(store, node))
    }
    return Store(with_pivots(store.nodes.values(), pivots)) if pivots else store


def _largest_scale(store: Store, node: Node) -> float:
    return max(transform.axis_lengths(store.world.matrix(node.id))) if node.mesh and any(gaps(node.mesh.bounds)) else 1


def on_their_bases(store: Store) -> list[Node]:
    """Top nodes, and others that are off centre, get their origins at their bases."""
    corners: dict[int | None, list[Vec3]] = {}
    pivots = {}
    nodes = list(store.nodes.values())
    members = [member for top in nodes if top.parent is None for member in store.subtree(top.id)]
    for node in (store.nodes[member] for member in reversed(members)):
        points = corners.pop(node.id, [])
        if node.has_shape:
            own = node.shape().bounds
            points += [transform.times(own[:3], node.stretch), transform.times(own[3:], node.stretch)]
        if not points:
            continue
        (x0, y0, z0), (x1, y1, z1) = np.min(points, axis=0).tolist(), np.max(points, axis=0).tolist()
        box = (x0, y0, z0, x1, y1, z1)
        if (node.mesh or not node.has_shape) and (node.parent is None or is_off_centre(box)):
            pivots[node.id] = base_of(box)
        pose = transform.compose(node.position, node.rotation, node.scale)
        placed = [transform.transform_point(pose, (x, y, z)) for x in (x0, x1) for y in (y0, y1) for z in (z0, z1)]
        corners.setdefault(node.parent, []).extend(placed)
    return with_pivots(nodes, pivots)


def with_pivots(nodes: Iterable[Node], pivots: Mapping[int, Vec3]) -> list[Node]:
    """`pivots` has the new origins by id, each on its node's own axes."""

    @cache
    def shifted(mesh: Mesh, offset: Vec3) -> Mesh:
        return Mesh(mesh.vertices - offset, mesh.faces, mesh.normals, mesh.colors, mesh.uvs)

    def moved(node: Node) -> Node:
        pivot, above = pivots.get(node.id, ZERO), pivots.get(node.parent or 0, ZERO)
        if pivot == above == ZERO:
            return node
        position = transform.transform_point(transform.compose(node.position, node.rotation, node.scale), pivot)
        node = replace(node, position=transform.tidy(transform.subtract(position, above)))
        if node.mesh is None or pivot == ZERO:
            return node
        x, y, z = (length / factor for length, factor in zip(pivot, node.stretch, strict=True))
        mesh = shifted(node.mesh, (x, y, z))
        return replace(node, mesh=mesh, dimensions=transform.times(mesh.extent, node.stretch))

    return [moved(node) for node in nodes]
