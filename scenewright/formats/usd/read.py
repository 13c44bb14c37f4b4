"""A composed USD stage as a forest, at the start of its time."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import orjson
from pxr import Sdf, Tf, Usd, UsdGeom, UsdLux

from scenewright import progress
from scenewright.core.create import primitive_dimensions
from scenewright.core.errors import SceneError, shown
from scenewright.formats import stamp
from scenewright.formats.conventions import Convention
from scenewright.formats.forest import Forest
from scenewright.formats.limits import MAX_NODES, check_limit
from scenewright.formats.meshes import PaintedMesh
from scenewright.formats.source import SourceFile
from scenewright.formats.usd import read_gear
from scenewright.formats.usd.layers import Layers, cause_of
from scenewright.formats.usd.read_materials import Materials
from scenewright.formats.usd.read_meshes import Meshes
from scenewright.formats.usd.syntax import DETAILS, ROOT, SHAPE, USER_PROPERTIES
from scenewright.geometry import transform
from scenewright.geometry.transform import IDENTITY, ONE, Matrix, Vec3

_SOLIDS = ("Cube", "Sphere", "Cylinder", "Cone", "Capsule", "Plane")
_AXIS_TURNS = {"X": (0.0, 0.0, -90.0), "Y": (0.0, 0.0, 0.0), "Z": (90.0, 0.0, 0.0)}  # Our shapes stand along Y.
_SECONDS_BETWEEN_REPORTS = 0.2
# Unlike the default, this holds below an `over` or a `class` too, where instancers keep their prototypes.
_PRESENT = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimIsLoaded & Usd.PrimHasDefiningSpecifier)
_UNDRAWN_PURPOSES = ("guide", "proxy")


def read(source: SourceFile) -> Forest:
    try:
        return _Reader(source).read()
    except SceneError:
        raise
    except Tf.ErrorException as error:
        raise source.damaged(f"USD reports {shown(cause_of(error), 160)}") from None
    except (TypeError, ValueError) as error:  # A layer may give any attribute any type.
        raise source.damaged(f"a value in it has the wrong type ({str(error)[:100]})") from None


class _Reader:
    def __init__(self, source: SourceFile) -> None:
        self._source, self._forest = source, Forest(source)
        self._share = self._next_report = 0.0
        self._open_instancers = 0
        self._layers = Layers(source)
        self._stage = stage = self._layers.stage
        self._time = Usd.TimeCode(stage.GetStartTimeCode())
        self._materials = Materials(source, self._layers, self._time)
        self._meshes = Meshes(source, self._materials, self._time)

    def read(self) -> Forest:
        stage, forest = self._stage, self._forest
        unit = float(f"{UsdGeom.GetStageMetersPerUnit(stage):.7g}")
        if not 0 < unit < math.inf:
            raise self._source.damaged(f"its metersPerUnit is {unit}")
        forest.convention = Convention(unit, "z" if UsdGeom.GetStageUpAxis(stage) == "Z" else "y")
        about, default = self._layers.root.customLayerData, stage.GetDefaultPrim()
        forest.own = about.get("creator") == stamp.GENERATOR
        credit = about.get("copyright") or (default and default.GetCustomDataByKey("copyright"))
        forest.copyright = credit if isinstance(credit, str) else None
        tops = _children(stage.GetPseudoRoot())
        if forest.own and [top.GetName() for top in tops] == [ROOT] and self._matrix(tops[0]) == IDENTITY:
            tops = _children(tops[0])
        for done, prim in enumerate(tops):
            self._share = done / len(tops)
            self._add(prim, None)
        return forest

    def _add(self, prim: Any, parent: int | None, above: Matrix = IDENTITY) -> None:
        """`above` comes between the parent and the prim's own transform."""
        if not self._is_wanted(prim):
            return
        if time.monotonic() > self._next_report:
            self._next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            progress.report(self._share, "Reading objects")
        forest, kind = self._forest, prim.GetTypeName() if self._is_drawn(prim) else "Scope"
        name = prim.GetMetadata("displayName") or prim.GetName()
        marks = _stamp(prim)
        children = [] if kind == "PointInstancer" else _children(prim)
        matrix = transform.multiply(above, self._matrix(prim))
        if is_reset := _resets_transform(prim) and not self._open_instancers:
            parent = None
        surfaces: Sequence[PaintedMesh] = ()
        stretch = ONE
        fields: dict[str, Any] = {}
        if kind == "Mesh":
            surfaces = self._meshes.surfaces(prim)
        elif kind == "Xform" and (found := self._own_mesh(prim, children, marks is not None)):
            shape, stretch = found
            children.remove(shape)
            surfaces = self._meshes.surfaces(shape)
            fields["properties"] = _user_properties(shape)
        elif kind == "Camera":
            fields = {"primitive": "camera", "components": (read_gear.camera_of(prim, self._time),)}
        elif kind in read_gear.LIGHTS:
            fields = {"primitive": "light", "components": (read_gear.light_of(prim, self._time),)}
        elif kind not in (*_SOLIDS, "PointInstancer", "SkelRoot", "Scope") and (
            prim.IsA(UsdGeom.Boundable) or prim.HasAPI(UsdLux.LightAPI)
        ):
            self._source.warn(f"Prims of the type {kind} were dropped.")
            if not children:
                return
        fields["properties"] = forest.checked_properties(name, fields.get("properties", {}) | _user_properties(prim))
        fields["visible"] = (
            not prim.IsA(UsdGeom.Imageable) or prim.GetAttribute("visibility").Get(self._time) != "invisible"
        )
        if is_reset:  # It leaves its parent here, but is still hidden with it.
            fields["visible"] = UsdGeom.Imageable(prim).ComputeVisibility(self._time) != "invisible"
        if kind in _SOLIDS and not children:
            self._add_solid(prim, name, parent, matrix, fields)
            return
        parent, pose = forest.placement(name, parent, matrix)
        stamped = None if marks is None else stamp.Stamped(marks, bool(children), stretch)
        node = forest.add(name, parent, pose, surfaces, stamped=stamped, **fields)
        if kind in _SOLIDS:  # Its children must not turn with its axis.
            self._add_solid(prim, f"{name}_shape", node.id, IDENTITY, {"part": True})
        elif kind == "PointInstancer":
            self._add_instances(UsdGeom.PointInstancer(prim), node.id)
        for child in children:
            self._add(child, node.id)

    def _is_wanted(self, prim: Any) -> bool:
        """Materials and their scopes are not. A guide is, if something below it states another purpose."""
        if prim.IsA(UsdGeom.Xformable) and self._is_drawn(prim):
            return True
        return any(map(self._is_wanted, _children(prim)))

    def _is_drawn(self, prim: Any) -> bool:
        purpose = UsdGeom.Imageable(prim).ComputePurpose() if prim.IsA(UsdGeom.Imageable) else None
        if purpose not in _UNDRAWN_PURPOSES or _stamp(prim) is not None:
            return True
        self._source.warn(f"Prims with the purpose {purpose} were dropped.")
        return False

    def _own_mesh(self, prim: Any, children: list[Any], stamped: bool) -> tuple[Any, Vec3] | None:
        """The child that is no more than an Xform's mesh, and the scaling that it adds."""
        named = [child for child in children if child.GetName() == (SHAPE if stamped else prim.GetName())]
        candidates = named if stamped else named or children
        if len(candidates) != 1 or (shape := candidates[0]).GetTypeName() != "Mesh":
            return None
        if any(below.IsA(UsdGeom.Xformable) for below in _children(shape)):
            return None
        if shape.GetAttribute("visibility").Get(self._time) == "invisible" or _resets_transform(shape):
            return None
        if stamped and UsdGeom.Subset.GetAllGeomSubsets(UsdGeom.Imageable(shape)):
            return None  # Another program has split it among materials, and one stretch cannot follow several parts.
        matrix = self._matrix(shape)
        stretch = (matrix[0], matrix[5], matrix[10])
        if stamped and min(stretch) > 0 and matrix == transform.compose(scale=stretch):
            return shape, stretch
        return (shape, ONE) if matrix == IDENTITY and self._is_wanted(shape) else None

    def _matrix(self, prim: Any) -> Matrix:
        if not prim.IsA(UsdGeom.Xformable):
            return IDENTITY
        xformable = UsdGeom.Xformable(prim)
        points = prim.GetAttribute("points")
        if xformable.TransformMightBeTimeVarying() or (points and points.ValueMightBeTimeVarying()):
            self._source.warn("Animation was dropped: objects are as they stand at its start.")
        return _rows(xformable.GetLocalTransformation(self._time))

    def _add_solid(self, prim: Any, name: str, parent: int | None, matrix: Matrix, fields: dict[str, Any]) -> None:
        def given(attribute: str) -> Any:
            return prim.GetAttribute(attribute).Get(self._time)

        kind = prim.GetTypeName().lower()
        axis = "Y" if kind in ("cube", "sphere") else given("axis")
        if kind == "plane":
            width, length = given("width"), given("length")
            size = (length, 0.0, width) if axis == "X" else (width, 0.0, length)
        elif kind in ("cube", "sphere"):
            size = (given("size") if kind == "cube" else 2 * given("radius"),) * 3
        else:
            across = 2 * given("radius")
            size = (across, given("height") + (across if kind == "capsule" else 0), across)
        if axis not in _AXIS_TURNS or not all(0 <= length < math.inf for length in size):
            raise self._source.damaged(f"{shown(name)} has an impossible size or axis")
        matrix = transform.multiply(matrix, transform.rotation_matrix(_AXIS_TURNS[axis]))
        material = self._meshes.material(prim, self._materials.bound(prim))
        parent, pose = self._forest.placement(name, parent, matrix)
        dimensions = primitive_dimensions(kind, 1.0, size)
        self._forest.add(name, parent, pose, primitive=kind, dimensions=dimensions, material=material, **fields)

    def _add_instances(self, instancer: Any, parent: int) -> None:
        prototypes = [self._stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
        chosen = instancer.GetProtoIndicesAttr().Get(self._time) or ()
        check_limit(len(self._forest.nodes) + len(chosen), MAX_NODES, "nodes and instances in one file")
        places = instancer.ComputeInstanceTransformsAtTime(
            self._time, self._time, UsdGeom.PointInstancer.ExcludeProtoXform, UsdGeom.PointInstancer.IgnoreMask
        )
        if len(places) != len(chosen) or not all(prototypes):
            raise self._source.damaged(f"the instances of {shown(instancer.GetPrim().GetName())} do not add up")
        shown_flags = instancer.ComputeMaskAtTime(self._time) or [True] * len(chosen)
        self._open_instancers += 1
        for prototype, place, is_shown in zip(chosen, places, shown_flags, strict=True):
            if is_shown:
                self._add(prototypes[prototype], parent, _rows(place))
        self._open_instancers -= 1


def _children(prim: Any) -> list[Any]:
    return [child for child in prim.GetFilteredChildren(_PRESENT) if child.GetSpecifier() != Sdf.SpecifierClass]


def _resets_transform(prim: Any) -> bool:
    return bool(prim.IsA(UsdGeom.Xformable) and UsdGeom.Xformable(prim).GetResetXformStack())


def _rows(matrix: Any) -> Matrix:
    """USD's matrices act on rows, and ours on columns."""
    return tuple(np.array(matrix).T[:3].ravel().tolist())


def _stamp(prim: Any) -> object:
    text = prim.GetCustomDataByKey(stamp.KEY)
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text) if isinstance(text, str) else None
    return None


def _user_properties(prim: Any) -> dict[str, Any]:
    found = {}
    for attribute in prim.GetAuthoredPropertiesInNamespace(USER_PROPERTIES):
        key = attribute.GetName().partition(":")[2]
        if isinstance(attribute, Usd.Attribute) and not key.startswith(("blender:", f"{DETAILS}:")):
            key = attribute.GetCustomDataByKey(stamp.KEY) or key  # The key as typed, where it is no identifier.
            value = attribute.Get()
            found[str(key)] = value if isinstance(value, str | int | float | None) else np.array(value).tolist()
    return found
