"""Turns over the triangles of imported solids that face inward, which spoil volumes, booleans and prints."""

from collections.abc import Sequence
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
from scenewright.geometry.winding import Misfacing, misfacing

_MOST_COMPARED = 1000


def face_outward(forest: Forest) -> None:
    judged, turned = cache(_misfacing), cache(_turned)
    found: list[tuple[list[Node], tuple[Mesh, ...], Misfacing]] = []
    for body in progress.each(_bodies(forest), "Checking surfaces"):
        meshes = tuple(node.mesh for node in body if node.mesh)
        if wrong := judged(_Same(meshes)):
            found.append((body, meshes, wrong))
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


class _Same:
    """Meshes as a key that is equal for the very same ones, which saves hashing all that they hold."""

    def __init__(self, meshes: tuple[Mesh, ...]) -> None:
        self.meshes = meshes

    def __hash__(self) -> int:
        return hash(tuple(map(id, self.meshes)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and list(map(id, self.meshes)) == list(map(id, other.meshes))


def _bodies(forest: Forest) -> list[list[Node]]:
    """The parts that materials split a mesh into close only together. One-sided parts may be outlines, so not those."""
    bodies: dict[int | None, list[Node]] = {}
    for node in forest.nodes.values():
        if node.mesh:
            bodies.setdefault(node.parent if node.part and node.material.double_sided else -node.id, []).append(node)
    return list(bodies.values())


def _misfacing(body: _Same) -> Misfacing | None:
    points = np.concatenate([mesh.vertices for mesh in body.meshes]) + 0.0
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in body.meshes[:-1])])
    faces = np.concatenate([mesh.faces + start for mesh, start in zip(body.meshes, starts, strict=True)])
    first, place_of = distinct_rows(points.view("u8"))
    progress.stop_if_cancelled()
    return misfacing(points[first], place_of[faces])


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
