"""Whether an object will print as it stands, with its lowest point on the bed."""

import math
from typing import Any

import numpy as np
from manifold3d import Manifold

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry import solids, triangles
from scenewright.geometry.bounds import centre, extent
from scenewright.geometry.boxes import Floats
from scenewright.geometry.convex import scaled
from scenewright.geometry.missing import MissingMesh
from scenewright.geometry.printable import as_one_mesh, printable_solid
from scenewright.geometry.thickness import thinnest_wall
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
_SPANS = [(math.cos(turn), 0.0, math.sin(turn)) for turn in np.radians([0, 90, 45, 135]).tolist()]


def check_print(store: Store, node_id: int) -> dict[str, Any]:
    """Of the node with all that moves with it. What needs an inside is None for an open surface."""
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
    middle = centre(whole.bounds)
    pieces = whole.moved(scaled(middle, -1)).pieces
    with progress.stage(0, 0.4):
        solid = printable_solid(pieces)

    surface = as_one_mesh(pieces) if solid is None else solids.bare_mesh(solid)
    corners = surface.vertices[surface.faces].T
    normals = triangles.area_normals(corners)
    areas = np.sqrt(triangles.dots(normals, normals)) / 2
    proper = areas > 1e-12 * areas.max()
    corners, normals, areas = corners[:, :, proper], normals[:, proper] / (2 * areas[proper]), areas[proper]
    bed = corners[1].min() + _ON_THE_BED
    hanging = (normals[1] < _OVERHANG) & (corners[1].max(axis=0) > bed)
    found: dict[str, Any] = {
        "watertight": solid is not None,
        "printable": False,
        **dict.fromkeys(("bodies", "volume", "min_wall", "min_wall_at", "support_area")),
        "overhang_area": _tidy(areas[hanging].sum()),
        "size": [_tidy(side) for side in extent(whole.bounds)],
    }
    if solid is None:
        return found | {"faults": ["Its surface is open, so it has no inside. Repair the file, or use closed solids."]}

    with progress.stage(0.4, 0.9):
        wall = thinnest_wall(solid, corners)
    separate = solids.bodies_of(solid)
    found |= {
        "bodies": len(separate),
        "volume": solid.volume(),
        "min_wall": _tidy(wall.thickness),
        "min_wall_at": ((wall.middle + middle).round(6) + 0.0).tolist(),
        "support_area": _tidy(_unbridged(solid, corners[:, :, hanging], areas[hanging])),
    }
    faults = _faults(found, sum(body.bounding_box()[1] > bed for body in separate), solids.has_bad_edge(solid))
    return found | {"printable": not faults, "faults": faults}


def _unbridged(solid: Manifold, corners: Floats, areas: Floats) -> float:
    """The area of these overhangs, less what lies between two walls that are near enough to bridge."""

    def gap(x: float, y: float, z: float, way: tuple[float, float, float], sign: int) -> float:
        reach = sign * LONGEST_BRIDGE
        hits = solid.ray_cast((x, y, z), (x + way[0] * reach, y, z + way[2] * reach))
        return float(hits[0].distance) if hits else math.inf

    tried = np.argsort(-areas)[:_MOST_BRIDGES_TRIED]
    starts = (corners[:, :, tried].mean(axis=1).T - (0, _ON_THE_BED, 0)).tolist()
    loose = [not any(gap(x, y, z, way, 1) + gap(x, y, z, way, -1) <= 1 for way in _SPANS) for x, y, z in starts]
    return float(areas.sum() * areas[tried][loose].sum() / areas[tried].sum()) if len(tried) else 0.0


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


def verdict(found: dict[str, Any]) -> str:
    """What `check_print` found, in millimetres."""
    size = " × ".join(map(_millimetres, found["size"]))
    if not found["watertight"]:
        return f"It will not print. {' '.join(found['faults'])} It is {size} mm."
    needs_support = found["support_area"] > _NEGLIGIBLE_AREA
    outcome = f"It will print{', with support' if needs_support else ' without support'}."
    place = ", ".join(map(_millimetres, found["min_wall_at"]))
    if not found["printable"]:
        outcome = " ".join(["It will not print well.", *found["faults"]])
    if max(found["size"]) > _LARGEST_USUAL_BED:
        outcome += " It is larger than most printers; check its units."
    count = "one body" if found["bodies"] == 1 else f"{found['bodies']:,} separate bodies"
    overhang = f"{found['overhang_area'] * 1e6:,.1f} mm² overhangs by more than 45°"
    if needs_support:
        overhang += f", and {found['support_area'] * 1e6:,.1f} mm² of that needs support; turning it may avoid that."
    else:
        overhang = f"{overhang}, in spans short enough to bridge." if found["overhang_area"] else "Nothing overhangs."
    return (
        f"{outcome} Watertight, {count}, {size} mm, {found['volume'] * 1e9:,.1f} mm³. The thinnest wall is "
        f"{_millimetres(found['min_wall'])} mm, at ({place}) mm. {overhang}"
    )


def _millimetres(metres: float) -> str:
    return f"{round(metres * 1000, 2 if abs(metres) > 1e-4 else 4) + 0.0:.10g}"


def _tidy(value: float) -> float:
    return float(f"{value:.6g}")
