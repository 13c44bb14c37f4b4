"""USD meshes as surfaces, one for each material."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
from pxr import UsdGeom, UsdShade

from scenewright.core.color import from_linear
from scenewright.core.errors import shown
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.formats.arrays import Array, flip_v, runs
from scenewright.formats.meshes import MeshMaker, PaintedMesh
from scenewright.formats.source import SourceFile
from scenewright.formats.usd.read_materials import Look, Materials
from scenewright.geometry.mesh import Mesh

_Primvar = tuple[str, Array]
"""An interpolation, and values with a row each."""


class Meshes:
    def __init__(self, source: SourceFile, materials: Materials, time: Any) -> None:
        self._source, self._materials, self._time = source, materials, time
        self._maker = MeshMaker(source)
        self._built: dict[bytes, Mesh] = {}

    def material(self, prim: Any, look: Look | None) -> Material:
        """That of `look`, or without one the display colour, where the whole prim has just one."""
        material = look.material if look else DEFAULT_MATERIAL
        if color_name := look.color_name if look else "displayColor":
            colors, alphas = (
                self._primvar(prim, color_name, 3),
                None if look else self._primvar(prim, "displayOpacity", 1),
            )
            if colors:
                color = from_linear(np.nan_to_num(colors[1][0]).tolist()) if len(colors[1]) == 1 else "#ffffff"
                material = replace(material, color=color)
            if alphas and (lowest := float(alphas[1].min())) < 1:
                material = replace(material, opacity=max(lowest, 0) if len(alphas[1]) == 1 else 1.0, alpha_mode="blend")
        return replace(material, double_sided=True) if UsdGeom.Gprim(prim).GetDoubleSidedAttr().Get() else material

    def surfaces(self, prim: Any) -> list[PaintedMesh]:
        given, label = UsdGeom.Mesh(prim), shown(prim.GetName())
        points = self._array(given.GetPointsAttr(), np.float32).reshape(-1, 3)
        sizes = self._array(given.GetFaceVertexCountsAttr(), np.int64)
        corners = self._array(given.GetFaceVertexIndicesAttr(), np.int64)
        if sizes.sum() != len(corners) or (sizes < 0).any():
            raise self._source.damaged(
                f"the faces of {label} count {sizes.sum():,} corners, but it has {len(corners):,}"
            )
        self._maker.check_indices(label, corners, len(points))
        scheme = given.GetSubdivisionSchemeAttr()
        if scheme.HasAuthoredValue() and scheme.Get() in ("catmullClark", "loop"):
            self._source.warn("Subdivision was dropped: meshes are their control cages.")

        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
        owner = np.where(sizes >= 3, 0, -1)
        for number, faces in [*enumerate(s.GetIndicesAttr() for s in subsets), (-2, given.GetHoleIndicesAttr())]:
            chosen = self._array(faces, np.int64)
            self._maker.check_indices(label, chosen, len(sizes), "faces")
            owner[chosen[owner[chosen] >= 0]] = number + 1
        return [
            self._surface(prim, self._materials.bound(holder), points, sizes, corners, faces)
            for number, holder in enumerate([prim, *(subset.GetPrim() for subset in subsets)])
            if len(faces := np.flatnonzero(owner == number))
        ]

    def _surface(
        self, prim: Any, look: Look | None, points: Array, sizes: Array, corners: Array, faces: Array
    ) -> PaintedMesh:
        given, label = UsdGeom.Mesh(prim), shown(prim.GetName())
        uv_sets = self._uv_sets(prim, look)
        material = self.material(prim, look)
        if look and material.textures:
            order = {name: place for place, name in enumerate(uv_sets)}
            textures = [replace(t, uv_set=order.get(look.uv_names[t.slot], 0)) for t in material.textures]
            material = replace(material, textures=tuple(textures))
        normals = self._primvar(prim, "normals", 3)
        if normals is None and len(values := self._array(given.GetNormalsAttr(), np.float32)):
            normals = (given.GetNormalsInterpolation(), values)
        if normals and normals[0] == "uniform":  # One for each face is flat shading, which needs none.
            normals = None
        color_name = look.color_name if look else "displayColor"
        colors, alphas = (self._primvar(prim, *wanted) for wanted in ((color_name, 3), ("displayOpacity", 1)))
        colors, alphas = (found if found and len(found[1]) > 1 else None for found in (colors, alphas))
        backward = given.GetOrientationAttr().Get() == "leftHanded"

        # References and instances repeat one mesh under many paths, which only its content shows.
        primvars = [normals, colors, alphas, *uv_sets.values()]
        content = hashlib.sha1(repr((backward, [p and p[0] for p in primvars])).encode(), usedforsecurity=False)
        for values in (points, sizes, corners, faces, *(primvar[1] for primvar in primvars if primvar)):
            content.update(repr(values.shape).encode() + values.tobytes())
        key = content.digest()
        if key not in self._built:
            places, face_of = runs((sizes.cumsum() - sizes)[faces], sizes[faces]), np.repeat(faces, sizes[faces])
            if backward:
                places, face_of, faces = places[::-1], face_of[::-1], faces[::-1]
            rows = {
                "constant": (0 * places, 1),
                "uniform": (face_of, len(sizes)),
                "faceVarying": (places, len(corners)),
            }

            def by_corner(primvar: _Primvar | None) -> Array | None:
                if primvar is None:
                    return None
                which, count = rows.get(primvar[0], (corners[places], len(points)))
                if len(primvar[1]) < count:
                    self._source.warn(f"A primvar of {label} has too few values and was dropped.")
                    return None
                result: Array = primvar[1][which]
                return result

            rgb, alpha = by_corner(colors), by_corner(alphas)
            rgba = rgb if rgb is None or alpha is None else np.column_stack([rgb, alpha])
            uvs = [flip_v(uv) for primvar in uv_sets.values() if (uv := by_corner(primvar)) is not None]
            shape = (points, sizes[faces], corners[places])
            self._built[key] = self._maker.polygons(label, *shape, by_corner(normals), rgba, uvs)
        return PaintedMesh(self._built[key], material)

    def _uv_sets(self, prim: Any, look: Look | None) -> dict[str, _Primvar]:
        names = {
            primvar.GetPrimvarName()
            for primvar in UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues()
            if primvar.GetTypeName().role == "TextureCoordinate" or primvar.GetPrimvarName() == "st"
        }
        names.update(look.uv_names.values() if look else ())
        ordered = sorted(names, key=lambda name: (name != "st", name))
        return {name: found for name in ordered if (found := self._primvar(prim, name, 2))}

    def _primvar(self, prim: Any, name: str | None, width: int) -> _Primvar | None:
        primvar = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name) if name else None
        if not primvar or (values := primvar.ComputeFlattened(self._time)) is None:
            return None
        rows = np.array(values, np.float32, ndmin=1)
        rows = rows.reshape(-1, 1) if width == 1 else np.atleast_2d(rows)
        return (primvar.GetInterpolation(), rows[:, :width]) if rows.size and rows.shape[1] >= width else None

    def _array(self, attribute: Any, kind: Any) -> Array:
        value = attribute.Get(self._time)
        return np.array(() if value is None else value, kind, ndmin=1)
