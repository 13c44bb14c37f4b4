"""What a writer is given: the scene, the file's convention, and places for side files and warnings."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from scenewright import progress
from scenewright.components import Copyright
from scenewright.core.errors import SceneError, listed
from scenewright.core.material import Image, Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.finishes import with_coordinates
from scenewright.formats.arrays import Array
from scenewright.formats.conventions import NATIVE, Convention
from scenewright.formats.limits import MAX_TRIANGLES, check_limit
from scenewright.formats.node_names import labelled_name
from scenewright.formats.requests import ExportRequest
from scenewright.formats.source import Warnings
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import SEGMENTS
from scenewright.geometry.transform import Matrix, Vec3

_FEATURES: dict[str, Callable[[Node], object]] = {
    "names": lambda node: True,
    "hierarchy": lambda node: node.parent is not None,
    "colours and materials": lambda node: node.has_shape,
    "roughness, metal and glow": lambda node: _gloss(node.material) != _gloss(Material()),
    "textures": lambda node: node.material.textures or node.material.finish,
    "vertex colours": lambda node: node.mesh and node.mesh.colors is not None,
    "cameras": lambda node: node.primitive == "camera",
    "lights": lambda node: node.primitive == "light",
    "tags": lambda node: node.tags,
    "properties": lambda node: node.properties,
    "copyright": lambda node: node.get(Copyright),
}


@dataclass
class Job:
    store: Store
    """A copy that nobody changes."""
    stem: str = "scene"
    """The file's name without its ending."""
    convention: Convention = NATIVE
    request: ExportRequest = field(default_factory=ExportRequest)
    warnings: Warnings = field(default_factory=Warnings)
    side_files: dict[str, bytes] = field(default_factory=dict)
    """Further files to write, by paths relative to the main file's folder."""
    summary: str = ""
    """What the caller should know of the file, such as a plan's scale."""

    def warn(self, message: str) -> None:
        self.warnings.add(message)

    def name_of(self, node: Node) -> str:
        """What the file calls it."""
        return labelled_name(self.store, node) if self.request.labels else node.name

    def attach(self, image: Image) -> str:
        """Add an image to the side files, and return its path. Named by its content, it displaces no other."""
        path = f"textures/{image.digest[:16]}{image.suffix}"
        self.side_files[path] = image.data
        return path

    def typed_properties(self, node: Node) -> Mapping[str, Any]:
        """For formats that type each value: a 5 is a real number too where another object has 5.5."""
        return {
            key: float(value) if type(value) is int and key in self._fractional and abs(value) < 2**53 else value
            for key, value in node.properties.items()
        }

    @cached_property
    def _fractional(self) -> set[str]:
        return {key for node in self.nodes for key, value in node.properties.items() if isinstance(value, float)}

    @cached_property
    def nodes(self) -> list[Node]:
        """In order of id, so that the same scene gives the same bytes."""
        nodes = self.store.nodes
        return [nodes[node_id] for node_id in sorted(nodes)]

    @cached_property
    def undrawn(self) -> set[int]:
        return self.store.undrawn()

    @cached_property
    def copyright(self) -> str:
        return "; ".join(
            dict.fromkeys(owner.text for node in self.nodes if node.components and (owner := node.get(Copyright)))
        )

    @cached_property
    def _from_scene(self) -> Matrix | None:
        return None if self.convention == NATIVE else self.convention.from_scene

    def pose(self, node: Node) -> tuple[Vec3, Vec3, Vec3]:
        """The node's position, rotation and scale in the file. Those at the top carry the change of units and axes."""
        pose = (node.position, node.rotation, node.scale)
        if self._from_scene is None or node.parent is not None:
            return pose
        return transform.decompose(transform.multiply(self._from_scene, transform.compose(*pose)), node.scale)

    def shape_matrix(self, node: Node) -> Matrix:
        """From the vertices of `node.shape()` to the file's coordinates."""
        matrix = self.store.world.shape_matrix(node.id)
        return matrix if self._from_scene is None else transform.multiply(self._from_scene, matrix)

    def placed(self, node: Node, mesh: Mesh) -> tuple[Array, Array]:
        """The vertices and faces of a form of the node's shape, in the file's coordinates and still facing outward."""
        matrix = self.shape_matrix(node)
        rows = np.array(matrix).reshape(3, 4)
        faces = mesh.faces if transform.determinant(matrix) > 0 else mesh.faces[:, ::-1]
        return mesh.vertices @ rows[:, :3].T + rows[:, 3], faces

    def painted(self, node: Node) -> tuple[Mesh, Material]:
        """A node's shape and material, with a finish as a texture. Formats forbid one that has no coordinates."""
        if not (node.material.textures or node.material.tile_size):
            return node.shape(), node.material
        mesh, material = with_coordinates(self.store, node)
        if all(texture.uv_set < len(mesh.uvs) for texture in material.textures):
            return mesh, material
        self.warn("Textures were left off meshes that have no coordinates for them.")
        return mesh, replace(material, textures=tuple(t for t in material.textures if t.uv_set < len(mesh.uvs)))

    def each(self, nodes: list[Node]) -> Iterator[Node]:
        """`nodes`, reporting progress on the way."""
        return progress.each(nodes, "Writing objects")

    def drawn_shapes(self, label: str, lacks: Iterable[str]) -> list[Node]:
        """What goes into a format of bare geometry, with warnings for the features of this scene that it `lacks`."""
        shapes = [node for node in self.nodes if node.has_shape and node.id not in self.undrawn]
        if not shapes:
            raise SceneError(f"There is no visible shape to write, and {label} holds nothing else.", "empty_scene")
        advice = "Export a part with pattern, or use .glb, which shares meshes."
        check_limit(triangle_count(shapes), MAX_TRIANGLES, f"triangles in one {label} file", advice)
        if lost := [feature for feature in lacks if any(map(_FEATURES[feature], self.nodes))]:
            self.warn(f"{label} cannot hold: {'; '.join(lost)}. Use .glb to keep them.")
        if left_out := [node.name for node in self.nodes if node.has_shape and node.id in self.undrawn]:
            self.warn(f"Left out because they are hidden or keep_clear: {listed(left_out)}.")
        return shapes


def triangle_count(shapes: Iterable[Node], segments: int = SEGMENTS) -> int:
    return sum(len(node.shape(segments).faces) for node in shapes)


def one_line(text: str) -> str:
    """Text made safe for a comment: it cannot start a line of its own, or swallow the next."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split()).replace("\\", "/")


def _gloss(material: Material) -> tuple[float, float, str]:
    return (material.roughness, material.metallic, material.emissive)
