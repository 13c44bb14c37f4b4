"""The scene as .usda text: a prim for each node, and each distinct mesh once, as a class that they refer to."""

import math
import re
from collections.abc import Iterator

import numpy as np
import orjson

from scenewright import progress
from scenewright.components import Access, Camera, Label, Light, Recipe
from scenewright.core.color import to_linear
from scenewright.core.errors import listed, shown
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.formats import stamp
from scenewright.formats.arrays import face_normals, flip_v
from scenewright.formats.job import Job
from scenewright.formats.usd.syntax import (
    DETAILS,
    LUMENS_A_WATT,
    ROOT,
    SHAPE,
    USER_PROPERTIES,
    array,
    block,
    quoted,
    uv_name,
    vector,
)
from scenewright.formats.usd.write_materials import material_text
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ONE, ZERO, Vec3, times

_FILM_HEIGHT = 0.24  # 24 mm: lenses are measured in tenths of a unit.
_LAMP_RADIUS = 0.05


def write(job: Job) -> bytes:
    if keys := list(dict.fromkeys(key for node in job.nodes for key in node.properties)):
        named = listed(list(map(shown, keys)), 10)
        job.summary = f"Each prim has its object's label, kind, parameters, clearances and properties: {named}."
    return b"".join(piece.encode() for piece in _Writer(job).pieces())


class _Writer:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._meshes: dict[Mesh, str] = {}
        self._materials: dict[tuple[Material, bool], str] = {}
        self._renamed = _labelled_prims(job) if job.request.labels else {}

    def pieces(self) -> Iterator[str]:
        """The text of a large mesh is never joined or indented as a whole, which could not be cancelled."""
        job = self._job
        prims = [self._prim(node) for node in job.each([node for node in job.nodes if node.parent is None])]
        if self._materials:
            looks = [material_text(job, path, *key) for key, path in self._materials.items()]
            prims.append(block('def Scope "Materials"', looks))
        credit = f"\n        string copyright = {quoted(job.copyright)}" if job.copyright else ""
        head = (
            f'#usda 1.0\n(\n    customLayerData = {{\n        string creator = "{stamp.GENERATOR}"{credit}\n    }}\n'
            f'    defaultPrim = "{ROOT}"\n    metersPerUnit = {job.convention.unit:g}\n'
            f'    upAxis = "{job.convention.up.upper()}"\n)'
        )
        yield head + "\n\n" + block(f'def Xform "{ROOT}"', prims, ['kind = "component"']) + "\n"
        if self._meshes:
            yield '\nclass Scope "Shapes"\n{\n'
            for mesh, name in self._meshes.items():
                yield f'    def Mesh "{name}"\n    {{\n'
                for line in _mesh_lines(mesh):
                    yield from ("        ", line, "\n")
                yield "    }\n"
            yield "}\n"

    def _prim(self, node: Node) -> str:
        progress.stop_if_cancelled()
        job, marks = self._job, stamp.stamp_of(node)
        position, rotation, scale = job.pose(node)
        children = sorted(job.store.children.get(node.id, ()))
        is_mesh = (
            node.has_shape and not children
        )  # USD forbids a mesh below a mesh, and children would stretch with it.
        lines = _pose_lines(position, rotation, times(scale, node.stretch) if is_mesh else scale)
        if not node.visible:
            lines.append('token visibility = "invisible"')
        taken = set(node.properties)
        for key, value in job.typed_properties(node).items():
            if attribute := _user_property(key, value, taken):
                lines.append(attribute)
            else:
                marks.setdefault("properties", {})[key] = node.properties[key]
        lines += _details(node) if node.components else ()
        kind = "Xform"
        metadata: list[str] = []
        if is_mesh:
            kind, (own_lines, metadata) = "Mesh", self._shape(node)
            lines += own_lines
        elif node.has_shape:
            own_lines, references = self._shape(node)
            lines.append(block(f'def Mesh "{SHAPE}"', [*_pose_lines(ZERO, ZERO, node.stretch), *own_lines], references))
        elif camera := node.get(Camera):
            kind = "Camera"
            lines += _camera_lines(camera)
        elif light := node.get(Light):
            kind = "DistantLight" if light.type == "directional" else "RectLight" if light.size else "SphereLight"
            lines += _light_lines(light)
            metadata += ['prepend apiSchemas = ["ShapingAPI"]'] if light.type == "spot" and not light.size else []
            if light.range:
                job.warn("USD's lights have no range, so they reach any distance.")
        lines += [self._prim(job.store.nodes[child]) for child in children]
        name = self._renamed.get(node.id) or _identifier(node.name)
        if name != job.name_of(node):
            metadata.append(f"displayName = {quoted(job.name_of(node))}")
        metadata.append(f"customData = {{ string {stamp.KEY} = {quoted(orjson.dumps(marks).decode())} }}")
        return block(f'def {kind} "{name}"', lines, metadata)

    def _shape(self, node: Node) -> tuple[list[str], list[str]]:
        """The lines and the metadata of the Mesh prim that draws the node."""
        mesh, material = self._job.painted(node)
        shape = self._meshes.setdefault(mesh, f"{node.primitive}_{len(self._meshes) + 1}")
        key = (material, mesh.colors is not None)
        if key not in self._materials:
            label = material.name if material.name.isascii() and material.name.isidentifier() else "material"
            self._materials[key] = f"/{ROOT}/Materials/{label}_{len(self._materials) + 1}"
        lines = [f"rel material:binding = <{self._materials[key]}>"]
        if mesh.colors is None:
            lines.append(f"color3f[] primvars:displayColor = [{vector(to_linear(node.material.color))}]")
        if material.double_sided:
            lines.append("uniform bool doubleSided = 1")
        if node.id in self._job.undrawn and self._job.store.is_visible(node.id):
            lines.append('uniform token purpose = "guide"')
        metadata = ['prepend apiSchemas = ["MaterialBindingAPI"]', f"prepend references = </Shapes/{shape}>"]
        return lines, metadata


def _labelled_prims(job: Job) -> dict[int, str]:
    """As near to each label as a prim's name can be: an identifier that differs from its siblings'."""
    labels = {node.id: label for node in job.nodes if (label := job.name_of(node)) != node.name}
    taken = {(node.parent, _identifier(node.name)) for node in job.nodes if node.id not in labels}
    numbers: dict[str, int] = {}
    renamed = {}
    for node_id, label in labels.items():
        parent = job.store.nodes[node_id].parent
        stem = "".join(c if f"_{c}".isidentifier() else "_" for c in label)
        name = stem = stem if stem.isidentifier() else f"_{stem}"
        while (parent, name) in taken or name in (SHAPE, "Materials"):
            numbers[stem] = numbers.get(stem, 1) + 1
            name = f"_{numbers[stem]}_{stem}"  # In front, since engines read the ending.
        taken.add((parent, name))
        renamed[node_id] = name
    if changed := [f"{labels[one]!r} is {name}" for one, name in renamed.items() if name != labels[one]]:
        job.warn(
            "A USD prim's name holds only letters, digits and _, and differs from its siblings', so "
            f"{listed(changed)}. Each label is kept whole as displayName."
        )
    return renamed


def _identifier(name: str) -> str:
    """Our names never begin with an underscore or hold a capital, so distinct ones stay distinct."""
    if name.isidentifier():
        return name
    return "_" + "".join(c if f"_{c}".isidentifier() else f"U{ord(c):06x}" for c in name)


def _pose_lines(position: Vec3, rotation: Vec3, scale: Vec3) -> list[str]:
    steps = {"translate": (position, ZERO), "rotateZXY": (rotation, ZERO), "scale": (scale, ONE)}
    used = {f"xformOp:{step}": value for step, (value, plain) in steps.items() if value != plain}
    order = [f"uniform token[] xformOpOrder = [{', '.join(map(quoted, used))}]"] if used else []
    return [*(f"double3 {name} = {vector(value)}" for name, value in used.items()), *order]


def _user_property(key: str, value: object, taken: set[str]) -> str | None:
    """A plain value as the attribute that Blender and others show as a custom property."""
    if "\0" in key or (typed := _typed(value)) is None:
        return None
    if key.isidentifier():
        return f"custom {typed[0]} {USER_PROPERTIES}:{key} = {typed[1]}"
    name = re.sub(r"[^A-Za-z0-9]+", "_", key).strip("_")
    while not name.isidentifier() or name in taken:
        name = f"_{name}"
    taken.add(name)
    about = f"displayName = {quoted(key)}; customData = {{ string {stamp.KEY} = {quoted(key)} }}"
    return f"custom {typed[0]} {USER_PROPERTIES}:{name} = {typed[1]} ({about})"


def _details(node: Node) -> Iterator[str]:
    """Its label, kind, parameters and clearances for other programs. We read them back from the stamp."""
    found: dict[str, object] = {"label": label.text} if (label := node.get(Label)) else {}
    if recipe := node.get(Recipe):
        found |= {"kind": recipe.kind} | {f"parameters:{key}": value for key, value in recipe.parameters.items()}
    if access := node.get(Access):
        found |= {f"access:{side}": depth for side, depth in access.sides.items()}
    for key, value in found.items():
        # A width of 2 has the same type as one of 2.5.
        typed = _typed(float(value) if type(value) is int else value) or _typed_points(value)
        if typed and all(word.isidentifier() for word in key.split(":")):
            yield f"custom {typed[0]} {USER_PROPERTIES}:{DETAILS}:{key} = {typed[1]}"


def _typed_points(value: object) -> tuple[str, str] | None:
    """A path or an outline."""
    if not (isinstance(value, list | tuple) and all(isinstance(point, list | tuple) for point in value)):
        return None
    lengths = {len(point) for point in value}
    if lengths not in ({2}, {3}) or not all(isinstance(number, int | float) for point in value for number in point):
        return None
    return f"double{min(lengths)}[]", f"[{', '.join(map(vector, value))}]"


def _typed(value: object) -> tuple[str, str] | None:
    """USD's type for a plain value, and its spelling."""
    if isinstance(value, bool):
        return "bool", f"{value:d}"
    if isinstance(value, int) and abs(value) < 2**63:
        return "int" if abs(value) < 2**31 else "int64", str(value)
    if isinstance(value, float):
        return "double", repr(value)
    if isinstance(value, str) and "\0" not in value:
        return "string", quoted(value)
    return None


def _mesh_lines(mesh: Mesh) -> Iterator[str]:
    by_vertex = ' (interpolation = "vertex")'
    yield f"float3[] extent = {array(np.array(mesh.bounds).reshape(2, 3))}"
    yield f"int[] faceVertexCounts = {array(np.full(len(mesh.faces), 3), '%d')}"
    yield f"int[] faceVertexIndices = {array(mesh.faces.ravel(), '%d')}"
    yield f"point3f[] points = {array(mesh.vertices)}"
    yield 'uniform token subdivisionScheme = "none"'
    if mesh.normals is not None:
        yield f"normal3f[] normals = {array(mesh.normals, '%.7g')}{by_vertex}"
    else:  # Without normals, Blender would shade it smooth.
        flat = face_normals(mesh.vertices.take(mesh.faces, axis=0))
        yield f'normal3f[] normals = {array(flat, "%.5g")} (interpolation = "uniform")'
    if mesh.colors is not None:
        yield f"color3f[] primvars:displayColor = {array(mesh.colors[:, :3], '%.7g')}{by_vertex}"
        if mesh.colors[:, 3].min() < 1:
            yield f"float[] primvars:displayOpacity = {array(mesh.colors[:, 3], '%.7g')}{by_vertex}"
    for uv_set, uv in enumerate(mesh.uvs):
        yield f"texCoord2f[] primvars:{uv_name(uv_set)} = {array(flip_v(uv))}{by_vertex}"


def _camera_lines(camera: Camera) -> list[str]:
    lines = [f"float2 clippingRange = {vector((camera.znear, camera.zfar or 1e6))}"]
    if camera.yfov is None:
        width, height = 20 * (camera.xmag or 0), 20 * (camera.ymag or 0)
        lines.append('token projection = "orthographic"')
    else:
        width, height = _FILM_HEIGHT * (camera.aspect_ratio or 4 / 3), _FILM_HEIGHT
        lines.append(f"float focalLength = {height / 2 / math.tan(camera.yfov / 2):.9g}")
    return [*lines, f"float horizontalAperture = {width:.9g}", f"float verticalAperture = {height:.9g}"]


def _light_lines(light: Light) -> list[str]:
    intensity = light.intensity / LUMENS_A_WATT
    lines = [f"color3f inputs:color = {vector(light.color)}", "bool inputs:normalize = 1"]
    if light.size:
        lines += [f"float inputs:{side} = {light.size:.9g}" for side in ("width", "height")]
    elif light.type != "directional":
        intensity *= 4  # A normalised sphere spreads it over its surface, which is four times its outline.
        lines += [f"float inputs:radius = {_LAMP_RADIUS}", "bool treatAsPoint = 1"]
    if light.type == "spot" and not light.size:
        inner, outer = light.inner_cone, light.outer_cone
        lines.append(f"float inputs:shaping:cone:angle = {math.degrees(outer):.9g}")
        lines.append(f"float inputs:shaping:cone:softness = {1 - inner / outer:.9g}")
    return [*lines, f"float inputs:intensity = {intensity:.9g}"]
