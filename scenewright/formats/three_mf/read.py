"""3MF's build items as objects, and their components as parts."""

import posixpath
import re
from dataclasses import replace
from functools import cache, cached_property
from urllib.parse import unquote

import numpy as np

from scenewright import progress
from scenewright.core import limits as scene_limits
from scenewright.core.errors import shown
from scenewright.core.material import Material
from scenewright.formats.arrays import Array, decode_srgb
from scenewright.formats.conventions import Convention
from scenewright.formats.forest import Forest
from scenewright.formats.limits import MAX_NODES, check_limit
from scenewright.formats.meshes import TWO_SIDED, MeshMaker, PaintedMesh
from scenewright.formats.source import SourceFile
from scenewright.formats.three_mf import schema
from scenewright.formats.three_mf.parts import Attributes, Model, Paint, Shape, Use, parse, parser_for
from scenewright.formats.zips import Archive
from scenewright.geometry import transform

_COLOR = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")
_UNPAINTED = Paint(TWO_SIDED.color)
_NOT_PRINTED = ("support", "solidsupport", "other")
_SLICER_SETTINGS = ("metadata/model_settings.config", "metadata/slic3r_pe_model.config")


def read(source: SourceFile) -> Forest:
    return _Reader(source).forest()


class _Reader:
    def __init__(self, source: SourceFile) -> None:
        self._source, self._archive = source, Archive(source)
        self._forest, self._maker = Forest(source), MeshMaker(source)
        self._entries = {_key(name): name for name in self._archive.names}
        self._models: dict[str, Model] = {}
        self._surface, self._nodes_in = cache(self._surface_of), cache(self._count)
        self._open: set[tuple[str, int]] = set()

    def forest(self) -> Forest:
        with progress.stage(0, 0.7):
            root = self._model(self._root_path())
        if not root.items:
            raise self._source.damaged("its build is empty, as in a file that holds only a sliced print")
        check_limit(sum(self._nodes_in(item.path, item.id) for item in root.items), MAX_NODES, "nodes in one file")
        self._forest.convention = Convention(root.unit, "z")
        self._forest.copyright = root.metadata.get("Copyright")
        shift = re.fullmatch(" ".join([r"(-?\d{1,15}\.\d{1,15})"] * 3), root.metadata.get(schema.SHIFT, ""), re.ASCII)
        x, y, z = (-float(word) for word in shift.groups()) if shift else transform.ZERO
        back = transform.compose((x, y, z))
        for item in progress.each(root.items, "Reading objects", 0.7):
            self._add(item._replace(matrix=transform.multiply(back, item.matrix)), None, self._source.stem)
        return self._forest

    def _file(self, path: str) -> SourceFile:
        if _key(path) not in self._entries:
            raise self._source.damaged(f"its part {shown(path, 120)} is missing")
        return replace(self._archive.open(self._entries[_key(path)]), name=self._source.name)

    def _root_path(self) -> str:
        targets = []

        def start(name: str, given: Attributes) -> None:
            if given.get("Type") == schema.START_PART:
                targets.append(given["Target"])

        if schema.RELATIONSHIPS_PATH in self._entries:
            parse(self._file(schema.RELATIONSHIPS_PATH), parser_for(start))
        return targets[0] if targets else schema.MODEL_PATH

    def _model(self, path: str) -> Model:
        if _key(path) not in self._models:
            self._models[_key(path)] = Model(self._file(path), path)
        return self._models[_key(path)]

    def _shape(self, path: str, number: int) -> Shape:
        with progress.stage(0.7, 0.7):
            shape = self._model(path).shapes.get(number)
        if shape is None:
            raise self._source.damaged(f"it uses an object {number} that it does not have")
        return shape

    def _count(self, path: str, number: int) -> int:
        """Before any is made, since a few lines of components within components can ask for billions."""
        if (path, number) in self._open:
            raise self._source.damaged(f"its object {number} contains itself")
        self._open.add((path, number))
        check_limit(len(self._open), scene_limits.MAX_DEPTH, "levels of components", "Flatten the hierarchy first.")
        count = 1 + sum(self._nodes_in(use.path, use.id) for use in self._shape(path, number).components)
        self._open.remove((path, number))
        return count

    def _add(self, use: Use, parent: int | None, usual_name: str, is_part: bool = False) -> None:
        shape = self._shape(use.path, use.id)
        name = shape.name or self._slicer_names.get(str(use.id)) or usual_name
        if shape.type in _NOT_PRINTED:
            self._source.warn(f"Left out {shown(name)}: it is a slicer's aid of type {shape.type!r}, not a model.")
        elif shape.corners or shape.components:
            parent, pose = self._forest.placement(name, parent, use.matrix)
            surfaces = [self._surface(use.path, use.id)] if shape.corners else []
            node = self._forest.add(name, parent, pose, surfaces, "model", part=is_part)
            for component in shape.components:
                self._add(component, node.id, f"{name}_part", True)

    @cached_property
    def _slicer_names(self) -> dict[str, str]:
        """Bambu Studio, OrcaSlicer and PrusaSlicer keep the names of objects in their own settings."""
        found: dict[str, str] = {}
        owners = [""]

        def start(name: str, given: Attributes) -> None:
            if name != "metadata":
                owners[0] = given.get("id", "") if name in ("object", "part") else ""
            elif given.get("key") == "name" and owners[0]:
                found[owners[0]] = re.sub(r"(?i)\.(stl|obj|ste?p|3mf)$", "", given.get("value", ""))

        for path in self._entries.keys() & _SLICER_SETTINGS:
            with progress.stage(0.7, 0.7):
                parse(self._file(path), parser_for(start))
        return found

    def _surface_of(self, path: str, number: int) -> PaintedMesh:
        """A mesh of several colours stays one closed surface, with its colours on its vertices."""
        model, shape = self._model(path), self._shape(path, number)
        label = shown(shape.name) if shape.name else f"object {number}"
        points, corners = np.array(shape.coordinates).reshape(-1, 3), np.array(shape.corners)
        paints, paint_of = self._paints(model, shape)
        if len({paint.color for paint in paints}) == 1:
            return PaintedMesh(self._maker.mesh(label, points, corners.reshape(-1, 3)), _material(paints[0]))
        colors = np.array([list(bytes.fromhex(f"{paint.color[1:]}ff"[:8])) for paint in paints]) / 255
        colors = decode_srgb(colors)
        mesh = self._maker.polygons(label, points, np.full(len(corners) // 3, 3), corners, colors=colors[paint_of])
        is_clear = colors[:, 3].min() < 1
        return PaintedMesh(mesh, replace(TWO_SIDED, color="#ffffff", alpha_mode="blend" if is_clear else "opaque"))

    def _paints(self, model: Model, shape: Shape) -> tuple[list[Paint], Array]:
        """Those that it uses, and which of them each corner has."""
        own = np.array(shape.painted, np.int64).reshape(-1, 5)
        keys = np.full((len(shape.corners) // 3 if len(own) else 1, 3), shape.group % 2**31 << 32 | shape.index % 2**32)
        keys[own[:, 0]] = own[:, 1:2] % 2**31 << 32 | own[:, 2:] % 2**32
        used, paint_of = np.unique(keys.ravel(), return_inverse=True)
        return [self._paint(model, *divmod(key, 2**32)) for key in used.tolist()], paint_of

    def _paint(self, model: Model, group: int, index: int) -> Paint:
        paints = model.paints.get(group, ())
        if index < len(paints) and _COLOR.fullmatch(paints[index].color):
            return paints[index]
        if group != 2**31 - 1:
            self._source.warn("Textures, mixed materials and damaged colours were dropped. Plain colours are read.")
        return _UNPAINTED


def _key(path: str) -> str:
    """Parts are named as in a web address, and their case does not count."""
    return posixpath.normpath(f"/{unquote(path)}").lstrip("/").lower()


def _material(paint: Paint) -> Material:
    opacity = round(int(paint.color[7:] or "ff", 16) / 255, 3) or 1.0  # Some writers leave 00 for no alpha at all.
    plain = replace(
        TWO_SIDED, color=paint.color[:7].lower(), name="" if paint.name == paint.color else paint.name[:200]
    )
    return replace(plain, opacity=opacity, alpha_mode="blend") if opacity < 1 else plain
