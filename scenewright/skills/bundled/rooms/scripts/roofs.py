"""Roofs. What has a storey on or beside it gets a flat one, and a gable's ridge runs the longer way."""

import math
from collections.abc import Iterator
from typing import Any

import shapely
from manifold3d import Manifold, OpType
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from scenewright.components.building import Fabric, wall_parts
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.finishes import finished

from .lines import Line
from .plan import Plan, polygons_of, without_slivers
from .sites import Site
from .solids import extruded, rings_in, solid_of
from .spaces import SLAB
from .walls import OUTSIDE_ROLE, PLASTER
from .writer import Piece, Writer

CEILING = Material("#f6f4ef", roughness=0.95)
CEILING_THICKNESS = 0.01
_EAVES = 0.3
_COVER = 0.12
_PLAN_AXES = Line((0.0, 0.0), (1.0, 0.0))
_LOOKS = {
    "tiles": (MAIN_ROLE, finished("roof_tiles")),
    "deck": (MAIN_ROLE, finished("concrete")),
    "gable": (OUTSIDE_ROLE, PLASTER),
    "ceiling": ("ceiling", CEILING),
}


def write_roofs(writer: Writer, site: Site, plan: Plan, style: str) -> None:
    """One object for each level that has any roof, the highest first."""
    assert site.building is not None
    store, old = site.store, [node for node, _ in site.members(site.building.id, Fabric)]
    for number, (y, bodies) in enumerate(_roofs(site, plan, style) if style != "none" else (), 1):
        was = old.pop(0) if old else None
        painted = {key: store.nodes[part].material for key, part in wall_parts(store, was.id).items()} if was else {}
        pieces = [
            Piece(key, role, solid_of(Manifold.batch_boolean(bodies[key], OpType.Add)), painted.get(key, material))
            for key, (role, material) in _LOOKS.items()
            if bodies[key]
        ]
        suffix = "roof" if number == 1 else f"roof_{number}"
        name = was.name if was else f"{site.building.name}_{suffix}"
        top = Node(0, name, "model", site.building.id, position=(0.0, y, 0.0), tags=("roof", "ceiling"))
        writer.put_pieces(was, top, pieces, Fabric(suffix))
    for node in old:
        writer.remove(node.id)


def _roofs(site: Site, plan: Plan, style: str) -> Iterator[tuple[float, dict[str, list[Any]]]]:
    higher: dict[int, BaseGeometry] = {}
    for level in sorted({space.level for space in plan.spaces.values()}, reverse=True):
        rooms = without_slivers(shapely.union_all([one.polygon for one in plan.spaces.values() if one.level == level]))
        outline = shapely.buffer(rooms, plan.thickness / 2, join_style="mitre", mitre_limit=8)
        above, bodies = shapely.union_all(list(higher.values())), {key: list[Any]() for key in _LOOKS}
        for wing in polygons_of(outline):
            eaves = shapely.buffer(wing, _EAVES, join_style="mitre")
            bare = without_slivers(shapely.difference(wing, higher.get(level + 1, Polygon())))
            if not polygons_of(bare):
                continue
            lined = rings_in(_PLAN_AXES, without_slivers(shapely.intersection(bare, rooms)))
            ceiling = extruded(lined, 0.0, CEILING_THICKNESS)
            bodies["ceiling"].append(ceiling)
            if style == "gable" and not shapely.intersects(eaves, above):
                attic, cover = _gable(wing, eaves, site.settings["roof_pitch"])
                bodies["gable"].append(attic - ceiling)
                bodies["tiles"].append(cover)
            else:
                bodies["deck"].append(extruded(rings_in(_PLAN_AXES, bare), 0.0, SLAB) - ceiling)
        higher[level] = outline
        if any(bodies.values()):
            yield round(site.floor_height(level + 1) - SLAB, 6), bodies


def _gable(wing: Polygon, eaves: BaseGeometry, pitch: float) -> tuple[Any, Any]:
    """The solid that closes the attic, and the cover on it."""
    x0, z0, x1, z1 = wing.bounds
    ridge = Line(((x0 + x1) / 2, (z0 + z1) / 2), (1.0, 0.0) if x1 - x0 >= z1 - z0 - 1e-6 else (0.0, 1.0))
    span, length = sorted(((x1 - x0) / 2, (z1 - z0) / 2))
    slope, reach = math.tan(math.radians(pitch)), span + 10 * _EAVES

    def under(lift: float) -> Any:
        section = ((-reach, (span - reach) * slope), (reach, (span - reach) * slope), (0.0, span * slope))
        corners = ((ridge.at(end * (length + reach), across), y) for end in (-1, 1) for across, y in section)
        return Manifold.hull_points([(x, -z, y + lift) for (x, z), y in corners])

    top = span * slope + 1
    attic = under(0.0) ^ extruded(rings_in(_PLAN_AXES, wing), 0.0, top)
    return attic, (under(_COVER) ^ extruded(rings_in(_PLAN_AXES, eaves), -2 * _EAVES * slope, top)) - under(0.0)
