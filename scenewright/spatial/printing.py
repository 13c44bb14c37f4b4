"""Whether an object will print as it stands, with its lowest point on the bed."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from manifold3d import Manifold

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry import solids, transform, triangles
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import Floats, Indices
from scenewright.geometry.convex import scaled
from scenewright.geometry.missing import MissingMesh
from scenewright.geometry.printable import as_one_mesh, printable_solid
from scenewright.geometry.thickness import thinnest_wall
from scenewright.geometry.transform import ZERO, Vec3
from scenewright.spatial import bodies
from scenewright.spatial.combine import MOST_TRIANGLES

LEAST_WALL = 0.0008
"""Two lines from the usual 0.4 mm nozzle."""
LONGEST_BRIDGE = 0.015
_LARGEST_USUAL_BED = 0.4
_OVERHANG = -math.sin(math.radians(45.01))
_ON_THE_BED = 1e-5
_NEGLIGIBLE_AREA = 1e-6
_MOST_BRIDGES_TRIED = 1500
_TURNS: tuple[Vec3, ...] = ((180, 0, 0), (90, 0, 0), (-90, 0, 0), (0, 0, 90), (0, 0, -90))
_SPANS = [(math.cos(turn), 0.0, math.sin(turn)) for turn in np.radians([0, 90, 45, 135]).tolist()]


class _Surface(NamedTuple):
    """A part about its own middle. `solid` is None if it is open."""

    solid: Manifold | None
    corners: Floats
    normals: Floats
    areas: Floats
    bounds: Bounds
    """In the world."""


def _surface_of(store: Store, node_id: int) -> _Surface:
    shapes = bodies.solid_shapes_below(store, node_id) or bodies.shapes_meant(store, node_id)
    shapes = [shape for shape in shapes if store.is_visible(shape)] or shapes
    name, meshes = store.nodes[node_id].name, [store.nodes[shape].mesh for shape in shapes]
    if not shapes:
        raise SceneError(f"{name!r} has no shape to measure.")
    if any(isinstance(mesh, MissingMesh) for mesh in meshes):
        raise SceneError(f"A mesh file of {name!r} is missing. Put it back in the .assets folder.", "missing_asset")
    if (count := sum(len(mesh.faces) for mesh in meshes if mesh)) > MOST_TRIANGLES:
        raise SceneError(f"{name!r} has {count:,} triangles; the most is {MOST_TRIANGLES:,}.", "limit_exceeded")
    whole = bodies.assemble(store, shapes)
    pieces = whole.moved(scaled(centre(whole.bounds), -1)).pieces
    solid = printable_solid(pieces)
    surface = as_one_mesh(pieces) if solid is None else solids.bare_mesh(solid)
    corners = surface.vertices[surface.faces].T
    normals = triangles.area_normals(corners)
    areas = np.sqrt(triangles.dots(normals, normals)) / 2
    proper = areas > 1e-12 * areas.max()
    return _Surface(solid, corners[:, :, proper], normals[:, proper] / (2 * areas[proper]), areas[proper], whole.bounds)


def check_print(store: Store, node_id: int) -> dict[str, Any]:
    """Of the node with all that moves with it. What needs an inside is None for an open surface."""
    with progress.stage(0, 0.4):
        surface = _surface_of(store, node_id)
    solid, standing = surface.solid, _Stance(surface, ZERO)
    found: dict[str, Any] = {
        "watertight": solid is not None,
        "printable": False,
        **dict.fromkeys(("bodies", "volume", "min_wall", "min_wall_at", "support_area")),
        "overhang_area": _tidy(standing.overhang),
        "size": [_tidy(side) for side in extent(surface.bounds)],
    }
    if solid is None:
        return found | {"faults": ["Its surface is open, so it has no inside. Repair the file, or use closed solids."]}

    with progress.stage(0.4, 0.9):
        wall = thinnest_wall(solid, surface.corners)
    separate = solids.bodies_of(solid)
    found |= {
        "bodies": len(separate),
        "volume": solid.volume(),
        "min_wall": _tidy(wall.thickness),
        "min_wall_at": ((wall.middle + centre(surface.bounds)).round(6) + 0.0).tolist(),
        **standing.needs(),
    }
    if better := _better_than(standing):
        found["better_turned"] = {"rotate": list(better.turn), **better.needs()}
    in_the_air = sum(body.bounding_box()[1] > standing.bed for body in separate)
    faults = _faults(found, in_the_air, solids.has_bad_edge(solid))
    return found | {"printable": not faults, "faults": faults}


def best_turn(store: Store, node_id: int) -> Vec3 | None:
    """The turn about the world's axes after which it needs least support. None if it is best as it stands."""
    better = _better_than(_Stance(_surface_of(store, node_id), ZERO))
    return better.turn if better else None


class _Stance:
    """A part as it would lie on the bed after a turn."""

    def __init__(self, surface: _Surface, turn: Vec3) -> None:
        self.surface, self.turn = surface, turn
        self._axes = transform.to_array(transform.rotation_matrix(turn))[:3, :3]
        up = self._axes[1]
        heights = np.tensordot(up, surface.corners, 1)
        self.bed = heights.min() + _ON_THE_BED
        downward, raised = up @ surface.normals < _OVERHANG, heights.max(axis=0) > self.bed
        self._hanging = np.flatnonzero(downward & raised)
        self.overhang = float(surface.areas[self._hanging].sum())
        self.footing = float(surface.areas[downward & ~raised].sum())

    @cached_property
    def _unbridged(self) -> tuple[Indices, float]:
        """The overhanging triangles, largest first, that lie between no two near walls, and their share of all."""
        solid, areas = self.surface.solid, self.surface.areas
        if solid is None or not self.overhang:
            return self._hanging, 1.0

        def gap(start: Vec3, reach: Vec3, sign: int) -> float:
            hits = solid.ray_cast(start, transform.add(start, scaled(reach, sign)))
            return float(hits[0].distance) if hits else math.inf

        tried = self._hanging[np.argsort(-areas[self._hanging])[:_MOST_BRIDGES_TRIED]]
        starts = (self.surface.corners[:, :, tried].mean(axis=1).T - self._axes[1] * _ON_THE_BED).tolist()
        spans = (np.array(_SPANS) @ self._axes * LONGEST_BRIDGE).tolist()
        loose = [not any(gap(start, span, 1) + gap(start, span, -1) <= 1 for span in spans) for start in starts]
        return tried[loose], float(areas[tried][loose].sum() / areas[tried].sum())

    @property
    def support(self) -> float:
        """The area of its overhangs, less what can be bridged."""
        return self.overhang * self._unbridged[1]

    @property
    def support_at(self) -> list[float]:
        """A point on the largest face that needs it, in the world before the turn."""
        middle = self.surface.corners[:, :, self._unbridged[0][0]].mean(axis=1)
        return list(((middle + centre(self.surface.bounds)).round(6) + 0.0).tolist())

    def needs(self) -> dict[str, Any]:
        where = {"support_at": self.support_at} if self.support > _NEGLIGIBLE_AREA else {}
        return {"support_area": _tidy(self.support), **where}


def _better_than(standing: _Stance) -> _Stance | None:
    """The best of its five other sides, if that has a flat to stand on and saves a good share of the support."""
    if standing.support <= _NEGLIGIBLE_AREA:
        return None
    others = [_Stance(standing.surface, turn) for turn in _TURNS]
    widest = max(one.footing for one in others)
    steady = sorted((one for one in others if one.footing > widest / 10), key=lambda one: -one.footing)
    best = min(steady, key=lambda one: max(one.support, _NEGLIGIBLE_AREA), default=None)
    return best if best and best.support < standing.support / 2 else None


def _faults(found: dict[str, Any], in_the_air: int, has_bad_edge: bool) -> list[str]:
    faults = []
    if in_the_air:
        faults.append(
            f"Of its {found['bodies']:,} separate bodies, {in_the_air:,} would start in the air. Let them overlap the "
            "rest, or lay them on the bed."
        )
    if has_bad_edge:
        faults.append("It meets itself along a mere line (a non-manifold edge). Let the pieces overlap there.")
    if found["min_wall"] < LEAST_WALL * 0.99:
        faults.append(f"A wall is too thin: a 0.4 mm nozzle needs {_millimetres(LEAST_WALL)} mm.")
    return faults


def short_verdict(found: dict[str, Any]) -> str:
    """What `check_print` found, as the rest of a sentence about the part."""
    if not found["printable"]:
        return " ".join(["fails the print check.", *found["faults"]])
    support = f"with {found['support_area'] * 1e6:,.1f} mm² of" if "support_at" in found else "without"
    return f"passes the print check, {support} support; its thinnest wall is {_millimetres(found['min_wall'])} mm."


def verdict(found: dict[str, Any]) -> str:
    """What `check_print` found, in millimetres."""
    size = " × ".join(map(_millimetres, found["size"]))
    if not found["watertight"]:
        return f"It will not print. {' '.join(found['faults'])} It is {size} mm."
    needs_support = "support_at" in found
    outcome = f"It will print{', with support' if needs_support else ' without support'}."
    better = found.get("better_turned")
    if not found["printable"]:
        outcome = " ".join(["It will not print well.", *found["faults"]])
    if better:
        support = "no support"
        if "support_at" in better:
            support = f"only {better['support_area'] * 1e6:,.1f} mm² of support, as at {_place(better['support_at'])}"
        outcome += (
            f" Turned by rotate={[round(angle) for angle in better['rotate']]}, it needs "
            f"{support}. Leave it where it is: export_scene with lay_flat=true turns it so in the file."
        )
    if max(found["size"]) > _LARGEST_USUAL_BED:
        outcome += " It is larger than most printers; check its units."
    count = "one body" if found["bodies"] == 1 else f"{found['bodies']:,} separate bodies"
    overhang = f"{found['overhang_area'] * 1e6:,.1f} mm² overhangs by more than 45°"
    if needs_support:
        overhang += f", and {found['support_area'] * 1e6:,.1f} mm² of that needs support"
        overhang += f", as at {_place(found['support_at'])}"
        overhang += ". No other side is much better." if better is None else "."
    else:
        overhang = f"{overhang}, in spans short enough to bridge." if found["overhang_area"] else "Nothing overhangs."
    return (
        f"{outcome} Watertight, {count}, {size} mm, {found['volume'] * 1e9:,.1f} mm³. The thinnest wall is "
        f"{_millimetres(found['min_wall'])} mm, at {_place(found['min_wall_at'])}. {overhang}"
    )


def _place(point: list[float]) -> str:
    return f"({', '.join(map(_millimetres, point))}) mm"


def _millimetres(metres: float) -> str:
    return f"{round(metres * 1000, 2 if abs(metres) > 1e-4 else 4) + 0.0:.10g}"


def _tidy(value: float) -> float:
    return float(f"{value:.6g}")
