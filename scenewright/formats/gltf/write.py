"""The scene as one self-contained glTF file, with a node for each of ours."""

import base64
from functools import cache, cached_property

import orjson

from scenewright import progress
from scenewright.components import Camera, Light
from scenewright.components.building import Fabric
from scenewright.core.errors import listed
from scenewright.core.node import KEEP_CLEAR, Node
from scenewright.formats import stamp
from scenewright.formats.conventions import NATIVE
from scenewright.formats.gltf import codes, poses
from scenewright.formats.gltf.tables import Json, Tables
from scenewright.formats.job import Job
from scenewright.formats.limits import check_limit
from scenewright.formats.node_names import hints_told
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import SHAPES, STAYING_ROUND
from scenewright.geometry.transform import ONE, ZERO, Vec3

_FIXED_SHAPES = SHAPES.keys() - STAYING_ROUND


def write_glb(job: Job) -> bytes:
    document, nodes, tables = _Writer(job).build(nodes_a_line=min(1 + len(job.nodes) // 100, 100))
    text = [orjson.dumps(document)]
    if nodes:  # They are most of the file, and this way are copied only once.
        text = [text[0][:-1], b',"nodes":', *nodes, b"}"]
    size = sum(map(len, text))
    pieces = [codes.GLB_CHUNK.pack(size + -size % 4, b"JSON"), *text, b" " * (-size % 4)]
    length = codes.GLB_HEADER.size + sum(map(len, pieces)) + (tables.size and codes.GLB_CHUNK.size + tables.size)
    check_limit(length, 2**32 - 1, "bytes in one GLB file", "Export a part with pattern.")
    if tables.size:
        pieces += [codes.GLB_CHUNK.pack(tables.size, b"BIN\0"), *tables.chunks]
    return b"".join([codes.GLB_HEADER.pack(b"glTF", 2, length), *pieces])


def write_gltf(job: Job) -> bytes:
    document, nodes, tables = _Writer(job).build(nodes_a_line=1)
    if nodes:
        document["nodes"] = orjson.Fragment(b"".join(nodes))
    for buffer in document.get("buffers", ()):
        buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(b"".join(tables.chunks)).decode()
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


class _Writer:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._tables = Tables(job.warn)
        self._lights: list[Json] = []
        self._baked = cache(_baked)
        self._bare_meshes: dict[tuple[str, int], int] = {}

    @cached_property
    def _place(self) -> dict[int, int]:
        return {node.id: place for place, node in enumerate(self._job.nodes)}

    def build(self, nodes_a_line: int) -> tuple[Json, list[bytes], Tables]:
        """The document without its nodes, and those as pieces of JSON, which the garbage collector need not walk."""
        job, tables = self._job, self._tables
        nodes: list[bytes] = []
        for start in progress.each(range(0, len(job.nodes), nodes_a_line), "Writing objects"):
            line = orjson.dumps(self._entries(job.nodes[start : start + nodes_a_line]))[1:-1]
            nodes += (b",\n" if start else b"[", line)
        nodes += [b"]"] if nodes else []
        roots = [place for place, node in enumerate(job.nodes) if node.parent is None]
        asset = {"version": "2.0", "generator": stamp.GENERATOR} | (
            {"copyright": job.copyright} if job.copyright else {}
        )
        document: Json = {"asset": asset, "scene": 0, "scenes": [{"nodes": roots} if roots else {}]}
        if job.store.definitions:
            document["extras"] = {stamp.KEY: stamp.stamp_of_file(job.store.definitions.values())}
        if self._lights:
            tables.extend(document, codes.LIGHTS, {"lights": self._lights})
        optional: Json = {"extensionsUsed": sorted(tables.extensions), **tables.tables}
        optional["buffers"] = [{"byteLength": tables.size}] if tables.size else []
        if job.convention != NATIVE:
            job.warn(
                f"glTF is defined in metres with Y up, and other programs will not know this has {job.convention}."
            )
        hidden = (job.store.nodes[node_id] for node_id in sorted(job.undrawn))
        drawn = (node for node in job.nodes if node.has_shape and node.id not in job.undrawn)
        job.summary = hints_told(job.store, drawn, job.request.labels)
        # Nobody misses the space that a building keeps clear for its doors.
        if undrawn := [
            node.name for node in hidden if node.has_shape and not (node.get(Fabric) and KEEP_CLEAR in node.tags)
        ]:
            job.warn(f"Hidden and keep_clear objects are empty nodes in other programs: {listed(undrawn)}.")
        return document | {key: entries for key, entries in optional.items() if entries}, nodes, tables

    def _entries(self, nodes: list[Node]) -> list[Json]:
        """Bare upright primitives, of which large scenes are made, get what `_node` would give them in fewer steps."""
        job, known = self._job, self._bare_meshes
        if job.request.labels or job.convention != NATIVE:
            return list(map(self._node, nodes))
        parents, undrawn, entries = job.store.children, job.undrawn, []
        for node in nodes:
            material, size, (pitch, yaw, roll) = node.material, node.dimensions, node.rotation
            if (
                (node.components or node.properties or node.tags or node.part or node.locked or node.mesh)
                or (node.primitive not in _FIXED_SHAPES or material.textures or material.tile_size)
                or (pitch or roll or not -180.0 < yaw <= 180.0 or node.scale != ONE or 0.0 in size)
                or (node.id in parents or node.id in undrawn)
            ):
                entries.append(self._node(node))
                continue
            if (mesh := known.get(key := (node.primitive, id(material)))) is None:
                mesh = known[key] = self._tables.mesh(node.name, node.shape(), material)
            entry = {"name": node.name, "mesh": mesh}
            if node.position != ZERO:
                entry["translation"] = node.position
            if yaw:
                entry["rotation"] = poses.quaternion(node.rotation)
            if size != ONE:
                entry["scale"] = size
            entry["extras"] = {stamp.KEY: {"primitive": node.primitive, "dimensions": size}}
            entries.append(entry)
        return entries

    def _node(self, node: Node) -> Json:
        job = self._job
        position, rotation, scale = job.pose(node)
        children = job.store.children.get(node.id)
        marks = stamp.stamp_of(node, not children)
        entry: Json = {"name": job.name_of(node)}
        if node.has_shape:
            (mesh, material), stretch = job.painted(node), node.stretch
            if children:  # They would inherit a scale, so the mesh itself takes the dimensions.
                mesh = self._baked(mesh, stretch)
            else:
                scale = stretch if scale == ONE else transform.times(scale, stretch)
            # Not every program can hide a node, but none draws one without a mesh.
            holder = marks if node.id in job.undrawn else entry
            holder["mesh"] = self._tables.mesh(entry["name"], mesh, material)
        elif node.components:
            self._add_gear(node, entry)
        if position != ZERO:
            entry["translation"] = position
        if rotation != ZERO:
            entry["rotation"] = poses.quaternion(rotation)
        if scale != ONE:
            entry["scale"] = scale
        if children:
            entry["children"] = [self._place[child] for child in sorted(children)]
        entry["extras"] = {**node.properties, stamp.KEY: marks} if node.properties else {stamp.KEY: marks}
        if node.properties and stamp.KEY in node.properties:
            marks["properties"] = {stamp.KEY: node.properties[stamp.KEY]}
        return entry

    def _add_gear(self, node: Node, entry: Json) -> None:
        if camera := node.get(Camera):
            entry["camera"] = self._tables.add("cameras", {**camera.to_json(), "name": node.name})
        if light := node.get(Light):
            self._tables.extend(entry, codes.LIGHTS, {"light": len(self._lights)})
            self._lights.append({**light.to_json(), "name": node.name})


def _baked(mesh: Mesh, stretch: Vec3) -> Mesh:
    return mesh if stretch == ONE else mesh.transformed(transform.compose(scale=stretch))
