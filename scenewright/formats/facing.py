"""Turns over the triangles of imported solids that face inward, which spoil volumes, booleans and prints."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from scenewright import progress
from scenewright.core.errors import counted, listed
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.formats.arrays import Array, distinct_rows, face_normals
from scenewright.formats.forest import Forest
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.winding import misfacing, suspects

_Meshes = tuple[Mesh, ...]
_Key = tuple[int, ...]

_MOST_COMPARED = 1000
# The check takes many times as long as reading a binary file. Larger meshes are repaired when they become solids.
_MOST_TRIANGLES_CHECKED = 200_000


def face_outward(forest: Forest) -> None:
    bodies = _bodies(forest)
    # By identity, which saves hashing all that the meshes hold.
    keys = [tuple([id(node.mesh) for node in body]) for body in bodies]
    shapes = {key: _meshes(body) for key, body in dict(zip(keys, bodies, strict=True)).items()}
    doubtful = progress.each(_doubtful(shapes), "Checking surfaces")
    faults = {key: wrong for key in doubtful if (wrong := misfacing(*_joined([shapes[key]])))}
    found = [(body, shapes[key], faults[key]) for body, key in zip(bodies, keys, strict=True) if key in faults]
    turned = cache(_turned)
    is_nested = _Nesting(forest) if any(wrong.is_inside_out for *_, wrong in found) else None
    names, count = [], 0
    for body, meshes, wrong in progress.each(found, "Repairing surfaces"):
        if is_nested and wrong.is_inside_out and is_nested(body):
            continue
        shares = np.split(wrong.faces, np.cumsum([len(mesh.faces) for mesh in meshes[:-1]], dtype=int))
        for node, mesh, share in zip(body, meshes, shares, strict=True):
            forest.nodes[node.id] = replace(node, mesh=turned(mesh, share.tobytes()))
        names.append(body[0].name)
        count += int(wrong.faces.sum())
    if names:
        forest.source.warn(f"Repaired {listed(names)}: flipped {counted(count, 'triangle')} that faced inward.")


def _bodies(forest: Forest) -> list[list[Node]]:
    """The parts that materials split a mesh into close only together. One-sided parts may be outlines, so not those."""
    bodies: dict[int | None, list[Node]] = {}
    for node in forest.nodes.values():
        if node.mesh:
            bodies.setdefault(node.parent if node.part and node.material.double_sided else -node.id, []).append(node)
    return list(bodies.values())


def _meshes(body: list[Node]) -> _Meshes:
    return tuple(node.mesh for node in body if node.mesh)


def _doubtful(shapes: Mapping[_Key, _Meshes]) -> list[_Key]:
    """Those that have a triangle facing inward, among the smallest. All at once, since a file may hold thousands."""
    sizes = {key: sum([len(mesh.faces) for mesh in meshes]) for key, meshes in shapes.items()}
    keys = sorted(sizes, key=sizes.__getitem__)
    ends = np.cumsum([sizes[key] for key in keys])
    del keys[np.searchsorted(ends, _MOST_TRIANGLES_CHECKED, "right") :]
    if not keys:
        return []
    inward = suspects(*_joined([shapes[key] for key in keys]))
    return [keys[place] for place in sorted(set(np.searchsorted(ends, inward, "right").tolist()))]


def _joined(shapes: Sequence[_Meshes]) -> tuple[Array, Array]:
    """Points and faces. The points at one place are merged within each shape, and never between two."""
    meshes = [mesh for shape in shapes for mesh in shape]
    counts = np.array([len(mesh.vertices) for mesh in meshes])
    points = np.concatenate([mesh.vertices for mesh in meshes]) + 0.0
    starts = np.repeat(counts.cumsum() - counts, [len(mesh.faces) for mesh in meshes])
    faces = np.concatenate([mesh.faces for mesh in meshes]) + starts[:, None]
    owners = np.arange(len(shapes), dtype="u8").repeat([len(shape) for shape in shapes]).repeat(counts)
    first, place_of = distinct_rows(np.column_stack([owners, points.view("u8")]))
    return points[first], place_of[faces]


def _turned(mesh: Mesh, flags: bytes) -> Mesh:
    turn = np.frombuffer(flags, bool)
    faces = np.where(turn[:, None], mesh.faces[:, ::-1], mesh.faces)
    normals = mesh.normals
    if normals is not None:  # Some exporters turn the normals with the faces, and some do not.
        outward = np.zeros(normals.shape)
        np.add.at(outward, faces[turn], face_normals(mesh.vertices[faces[turn]])[:, None])
        normals = np.where((normals * outward).sum(axis=1, keepdims=True) < 0, -normals, normals)
    return Mesh(mesh.vertices, faces, normals, mesh.colors, mesh.uvs)


class _Nesting:
    """Tells whether a body is inside out on purpose: one-sided around another, as a sky is, or a cavity within one."""

    def __init__(self, forest: Forest) -> None:
        self._store = Store(forest.nodes.values())
        shapes = [node.id for node in forest.nodes.values() if node.has_shape]
        boxes = np.array([self._box([shape]) for shape in shapes])
        by_size = boxes[np.argsort(boxes.sum(axis=1))]
        self._largest, self._smallest = by_size[:_MOST_COMPARED], by_size[-_MOST_COMPARED:]

    def _box(self, ids: Sequence[int]) -> Array:
        """With the upper corner negated, so that one comparison tells whether a box holds another."""
        box: Array = np.array(self._store.world.bounds_of(ids)) * (1, 1, 1, -1, -1, -1)
        return box

    def __call__(self, body: list[Node]) -> bool:
        box = self._box([node.id for node in body])
        if body[0].material.double_sided:
            return bool((self._largest < box).all(axis=1).any())
        return bool((self._smallest > box).all(axis=1).any())
