"""What a reader returns: nodes built apart from any scene, in the file's own units and axes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scenewright.core import limits as scene_limits
from scenewright.core import names, values
from scenewright.core.change import Definition
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import EMPTY, Node
from scenewright.formats.conventions import Convention
from scenewright.formats.limits import MAX_NODES, check_limit
from scenewright.formats.meshes import PaintedMesh
from scenewright.formats.quick_node import quick_node
from scenewright.formats.source import SourceFile
from scenewright.formats.stamp import Restorer, Stamped
from scenewright.geometry import transform
from scenewright.geometry.transform import ONE, ZERO, Matrix, Pose

AT_ORIGIN = Pose(ZERO, ZERO, ONE)
_FLATTEST = 1e-6


class Forest:
    """Nodes with ids of their own, parents before children. Names are valid, but may repeat."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.nodes: dict[int, Node] = {}
        self.convention: Convention | None = None
        """The units and up axis, where the file itself states them."""
        self.own = False
        """Whether Scenewright wrote the file."""
        self.is_building = False
        """Whether its objects stay separate in any mode, since rooms are made of them."""
        self.definitions: Sequence[Definition] = ()
        """The kinds that the file defines."""
        self.copyright: str | None = None
        self.properties: Mapping[str, Any] = EMPTY
        """Those of the file as a whole."""
        self._depths: dict[int | None, int] = {None: 0}
        self._restorer = Restorer()

    def add(
        self,
        name: str,
        parent: int | None = None,
        pose: Pose = AT_ORIGIN,
        surfaces: Sequence[PaintedMesh] = (),
        primitive: str = "group",
        stamped: Stamped | None = None,
        **fields: Any,
    ) -> Node:
        """Add what the file calls `name`. A node has one material, so several surfaces become its parts."""
        node_id = len(self.nodes) + 1
        depth = self._depths[node_id] = self._depths[parent] + 1
        if node_id > MAX_NODES or depth > scene_limits.MAX_DEPTH:
            check_limit(node_id, MAX_NODES, "nodes in one file")
            check_limit(depth, scene_limits.MAX_DEPTH, "levels of nodes within nodes", "Flatten the hierarchy first.")
        position, rotation, scale = pose
        if len(surfaces) == 1:
            primitive, (mesh, material) = "mesh", surfaces[0]
            if stamped and (shape := self._restorer.bare_primitive(stamped, mesh, scale)):
                name, (kind, size) = names.usable_name(name, primitive), shape
                node = self.nodes[node_id] = quick_node(
                    node_id, name, kind, parent, False, position, rotation, ONE, size, None, material, **fields
                )
                return node
            fields["mesh"], fields["material"] = mesh, material
            fields["dimensions"] = transform.times(mesh.extent, stamped.stretch) if stamped else mesh.extent
        elif surfaces:
            primitive = "model"
        name = names.usable_name(name, primitive)
        if scale != ONE and min(abs(scale[0]), abs(scale[1]), abs(scale[2])) < scene_limits.MIN_SCALE:
            self._warn_flat(name)
            x, y, z = (factor if abs(factor) >= scene_limits.MIN_SCALE else _FLATTEST for factor in scale)
            scale = (x, y, z)
        fields["primitive"], fields["parent"] = primitive, parent
        fields["position"], fields["rotation"], fields["scale"] = position, rotation, scale
        if stamped:
            try:
                self._restorer.restore(fields, stamped)
            except SceneError as error:
                self.source.warn(f"The Scenewright data of {shown(name)} is damaged and was ignored: {error}")
        node = self.nodes[node_id] = quick_node(node_id, name, **fields)
        if len(surfaces) > 1:
            for number, surface in enumerate(surfaces, 1):
                self.add(f"{name}_{surface.material.name or f'part_{number}'}", node_id, surfaces=[surface], part=True)
        return node

    def placement(self, name: str, parent: int | None, matrix: Matrix) -> tuple[int | None, Pose]:
        """The parent and pose that put a node at `matrix`. No one pose can shear, so that takes a group above it."""
        if matrix == transform.IDENTITY:
            return parent, AT_ORIGIN
        if not all(abs(value) < 1e30 for value in matrix):
            raise self.source.damaged(f"the transform of {shown(name)} is not finite")
        if min(transform.axis_lengths(matrix)) >= scene_limits.MIN_SCALE and not transform.is_sheared(matrix):
            return parent, transform.decompose(matrix)
        outer, inner, collapsed = unsheared(matrix)
        if collapsed:
            self._warn_flat(name)
        return self.add(f"{name}_shear", parent, outer).id, inner

    def checked_properties(self, name: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
        if given:
            try:
                return values.properties(given)
            except SceneError as error:
                self.source.warn(f"The properties of {shown(name)} were dropped: {error}")
        return EMPTY

    def _warn_flat(self, name: str) -> None:
        self.source.warn(f"{shown(name)} has a scale of zero, which became {_FLATTEST:g}.")


def unsheared(matrix: Matrix) -> tuple[Pose, Pose, bool]:
    """An outer pose and a turn within it that together equal `matrix`, and whether that flattens space altogether."""
    left, lengths, right = np.linalg.svd(transform.to_array(matrix)[:3, :3])
    floor = max(lengths[0] * 1e-9, scene_limits.MIN_SCALE)
    if np.linalg.det(right) < 0:
        left[:, 0], right[0] = -left[:, 0], -right[0]
    outer = np.column_stack([left * np.where(lengths < floor, _FLATTEST, lengths), transform.origin(matrix)])
    inner = np.column_stack([right, ZERO])
    first, second = (transform.decompose(tuple(rows.ravel().tolist())) for rows in (outer, inner))
    return first, second._replace(scale=ONE), bool(lengths[2] < floor)
