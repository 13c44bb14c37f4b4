"""A glTF file's default scene as a forest."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from scenewright import progress
from scenewright.components import read_components
from scenewright.core import limits as scene_limits
from scenewright.core.errors import SceneError, counted, shown
from scenewright.core.node import EMPTY
from scenewright.formats import stamp
from scenewright.formats.arrays import Array
from scenewright.formats.forest import AT_ORIGIN, Forest
from scenewright.formats.gear import spot_cone
from scenewright.formats.gltf import poses, schema
from scenewright.formats.gltf.document import File
from scenewright.formats.gltf.read_meshes import Meshes
from scenewright.formats.limits import MAX_NODES, check_limit
from scenewright.formats.meshes import PaintedMesh
from scenewright.formats.source import SourceFile
from scenewright.geometry import transform
from scenewright.geometry.transform import ONE, ZERO, Matrix, Pose
from scenewright.settings import collector_paused

_INSTANCE_PARTS = {"TRANSLATION": ("VEC3", ZERO), "ROTATION": ("VEC4", (0, 0, 0, 1)), "SCALE": ("VEC3", ONE)}
_NODES_A_REPORT = 1024
_Given = tuple[Sequence[PaintedMesh], str | None, Mapping[str, Any]]
"""The surfaces, name and properties that a mesh gives to each node that uses it."""


def read(source: SourceFile) -> Forest:
    with collector_paused():
        return _Reader(File(source)).read()


class _Reader:
    def __init__(self, file: File) -> None:
        self._file, self._source, self._document = file, file.source, file.document
        self._forest = Forest(file.source)
        self._meshes = Meshes(file)
        self._given_by_mesh: dict[int, _Given] = {}
        self._parents = self._find_parents()
        self._poses = _node_poses(file.document.nodes)

    def read(self) -> Forest:
        document, forest = self._document, self._forest
        forest.own = document.asset.generator == stamp.GENERATOR
        forest.copyright = document.asset.copyright
        try:
            forest.definitions = stamp.definitions_in(_as_object(document.extras).get(stamp.KEY))
        except SceneError as error:
            self._source.warn(f"Its kinds were ignored, since the file {error}")
        if document.animations:
            self._source.warn(f"{counted(len(document.animations), 'animation')} dropped: nodes keep their rest pose.")
        roots: Sequence[int] = [index for index in range(len(document.nodes)) if index not in self._parents]
        if document.scenes:
            scene = self._file.entry(document.scenes, document.scene, "scene")
            forest.properties = forest.checked_properties("the scene", _as_object(scene.extras))
            roots = self._roots(scene)
        if len(document.scenes) > 1:
            self._source.warn(f"The file has {len(document.scenes)} scenes; only its default one was imported.")
        if not document.nodes:  # A library of meshes that nothing places.
            for index, mesh in enumerate(document.meshes):
                forest.add(mesh.name or "", surfaces=self._meshes.surfaces(index))
        pending: list[tuple[int, int | None]] = [(index, None) for index in reversed(roots)]
        done, step = 0, _NODES_A_REPORT if len(document.nodes) >= _NODES_A_REPORT else 1
        while pending:
            if done % step == 0:
                progress.report(done / len(document.nodes), "Reading objects")
            index, parent = pending.pop()
            node_id = self._add(index, parent)
            if children := document.nodes[index].children:
                pending += [(child, node_id) for child in reversed(children)]
            done += 1
        return forest

    def _find_parents(self) -> dict[int, int]:
        nodes = self._document.nodes
        parents: dict[int, int] = {}
        for index, node in enumerate(nodes):
            for child in node.children:
                self._file.entry(nodes, child, "node")
                if child in parents:
                    raise self._source.damaged(f"node {child} has two parents, or lies in a cycle")
                parents[child] = index
        reached = [index for index in range(len(nodes)) if index not in parents]
        for index in reached:
            reached += nodes[index].children
        if len(reached) < len(nodes):
            raise self._source.damaged(f"node {min(set(parents) - set(reached))} lies in or below a cycle of nodes")
        return parents

    def _roots(self, scene: schema.Scene) -> list[int]:
        """Some exporters list every node of a scene, not just those at the top."""
        given = dict.fromkeys(scene.nodes)
        for index in given:
            self._file.entry(self._document.nodes, index, "node")
            if index in self._parents and self._parents[index] not in given:
                raise self._source.damaged(f"its scene starts at node {index}, which is another node's child")
        return [index for index in given if index not in self._parents]

    def _add(self, index: int, parent: int | None) -> int:
        given, forest = self._document.nodes[index], self._forest
        extras = given.extras if type(given.extras) is dict else _as_object(given.extras)
        marks = extras.pop(stamp.KEY, None)  # No node is read twice.
        mesh_index, name, properties = given.mesh, given.name, EMPTY
        if mesh_index is None and forest.own and isinstance(marks, dict) and type(marks.get("mesh")) is int:
            mesh_index = abs(marks["mesh"])
        surfaces: Sequence[PaintedMesh] = ()
        if mesh_index is not None:
            if mesh_index not in self._given_by_mesh:
                self._given_by_mesh[mesh_index] = self._read_mesh(mesh_index)
            surfaces, mesh_name, properties = self._given_by_mesh[mesh_index]
            name = name or mesh_name
            if given.skin is not None:
                surfaces = self._skinned(index, given.skin, surfaces)
        name = name or (self._source.stem if surfaces else "")
        if extras:
            properties = forest.checked_properties(name, {**properties, **extras})
        if (pose := self._poses[index]) is None:
            parent, pose = forest.placement(name, parent, self._local_matrix(index))

        fields: dict[str, Any] = {"properties": properties} if properties else {}
        if not given.visible:
            fields["visible"] = False
        gear = self._gear(given) if given.camera is not None or given.light is not None else {}
        instanced = bool(given.instances and surfaces)
        if len(gear) == 1 and not surfaces:
            fields |= {"primitive": next(iter(gear)), "components": read_components(gear)}
            gear = {}
        stamped = None if marks is None else stamp.Stamped(marks, bool(given.children or gear))
        node = forest.add(name, parent, pose, () if instanced else surfaces, stamped=stamped, **fields)
        for kind, details in gear.items():  # A node is one thing, so what else the file hangs on it goes below.
            forest.add(f"{node.name}_{kind}", node.id, primitive=kind, components=read_components({kind: details}))
        if instanced:
            for number, place in enumerate(self._instances(given.instances or EMPTY), 1):
                forest.add(f"{node.name}_{number}", node.id, place, surfaces)
        return node.id

    def _read_mesh(self, index: int) -> _Given:
        surfaces, mesh = self._meshes.surfaces(index), self._document.meshes[index]
        has_targets = any(primitive.targets for primitive in mesh.primitives)  # Its extras then only name those.
        extras = {} if has_targets else _as_object(mesh.extras)
        return surfaces, mesh.name, self._forest.checked_properties(mesh.name or f"mesh {index}", extras)

    def _local_matrix(self, index: int) -> Matrix:
        if (pose := self._poses[index]) is not None:
            return transform.compose(*pose)
        return self._affine(self._document.nodes[index].matrix or (), f"the matrix of node {index}")

    def _affine(self, columns: Sequence[float], label: str) -> Matrix:
        if not all(abs(value - expected) < 1e-4 for value, expected in zip(columns[3::4], (0, 0, 0, 1), strict=True)):
            raise self._source.damaged(f"{label} does not end in the row 0, 0, 0, 1")
        return (*columns[0::4], *columns[1::4], *columns[2::4])

    def _world_matrix(self, index: int) -> Matrix:
        matrix = self._local_matrix(index)
        for _ in range(scene_limits.MAX_DEPTH):
            if index in self._parents:
                index = self._parents[index]
                matrix = transform.multiply(self._local_matrix(index), matrix)
        return matrix

    def _skinned(self, index: int, skin_index: int, surfaces: Sequence[PaintedMesh]) -> Sequence[PaintedMesh]:
        """A skinned mesh ignores its node and follows its joints. Made rigid, it follows the first."""
        self._source.warn("Skins were dropped: skinned meshes are rigid, in the pose in which they were bound.")
        skin = self._file.entry(self._document.skins, skin_index, "skin")
        self._file.entry(self._document.nodes, skin.joints[0], "node")
        bound, own = self._world_matrix(skin.joints[0]), self._world_matrix(index)
        if skin.inverse_bind_matrices is not None:
            for columns in self._file.accessor(skin.inverse_bind_matrices, "a bind matrix", "MAT4")[:1].tolist():
                bound = transform.multiply(bound, self._affine(columns, f"a bind matrix of skin {skin_index}"))
        if not all(1e-30 < abs(transform.determinant(matrix)) < 1e30 for matrix in (bound, own)):
            raise self._source.damaged(f"skin {skin_index} collapses its mesh")
        shift = transform.multiply(transform.invert(own), bound)
        if np.allclose(shift, transform.IDENTITY, rtol=0, atol=1e-5):
            return surfaces
        return [self._meshes.moved(surface, shift) for surface in surfaces]

    def _instances(self, attributes: Mapping[str, int]) -> list[Pose]:
        arrays = {
            name: self._file.accessor(attributes[name], f"an instance's {name}", kind)
            for name, (kind, _) in _INSTANCE_PARTS.items()
            if name in attributes
        }
        if not arrays:
            return [AT_ORIGIN]
        count = max(map(len, arrays.values()))
        check_limit(len(self._forest.nodes) + count, MAX_NODES, "nodes and instances in one file")
        if not all(len(array) == count and np.isfinite(array).all() for array in arrays.values()):
            raise self._source.damaged("the transforms of its instances differ in count or are not finite")
        parts = (arrays.get(name, np.tile(default, (count, 1))) for name, (_, default) in _INSTANCE_PARTS.items())
        return poses.from_parts(*(part.astype(float) for part in parts))

    def _gear(self, given: schema.Node) -> dict[str, Any]:
        """The node's camera and light, with the values that exporters get wrong made valid."""
        gear: dict[str, Any] = {}
        if given.camera is not None:
            camera = self._file.entry(self._document.cameras, given.camera, "camera")
            lens = camera.perspective if camera.type == "perspective" else camera.orthographic
            if lens is None:
                raise self._source.damaged(f"camera {given.camera} lacks its {shown(camera.type)} values")
            values = {key: value for key, value in lens.model_dump(by_alias=True).items() if value}
            if camera.type == "perspective":
                values.setdefault("znear", 0.01)
            else:
                values = {"xmag": 1.0, "ymag": 1.0, "znear": 0.0} | values
            if values.get("zfar", math.inf) <= values["znear"]:
                values["zfar"] = values["znear"] * 1000
            gear["camera"] = {"type": camera.type, camera.type: values}
        if given.light is not None:
            light = self._file.entry(self._document.lights, given.light, "light")
            color = [min(max(channel, 0.0), 1.0) for channel in light.color]
            gear["light"] = {"type": light.type, "color": color, "intensity": light.intensity}
            if light.range and light.type != "directional":
                gear["light"]["range"] = light.range
            if light.type == "spot":
                spot = light.spot or schema.Spot.model_construct()
                gear["light"]["spot"] = spot_cone(spot.inner_cone_angle, spot.outer_cone_angle)
                if self._forest.own and isinstance(size := _as_object(light.extras).get("size"), float | int):
                    gear["light"]["extras"] = {"size": abs(size)}
        return gear


def _node_poses(nodes: Sequence[schema.Node]) -> list[Pose | None]:
    parts = _rows((node.translation + node.rotation + node.scale for node in nodes if not node.matrix), 10)
    by_parts = iter(poses.from_parts(parts[:, :3], parts[:, 3:7], parts[:, 7:]))
    by_matrix = iter(poses.from_matrices(_rows((node.matrix for node in nodes if node.matrix), 16)))
    return [next(by_matrix) if node.matrix else next(by_parts) for node in nodes]


def _rows(rows: Iterable[Sequence[float]], width: int) -> Array:
    return np.fromiter(chain.from_iterable(rows), float).reshape(-1, width)


def _as_object(extras: object) -> dict[str, Any]:
    return dict(extras) if isinstance(extras, dict) else {} if extras is None else {"extras": extras}
