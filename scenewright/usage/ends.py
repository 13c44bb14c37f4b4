"""What it means to start at, or get to, a room, a door, a platform or an object."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import shapely

from scenewright.components import Recipe
from scenewright.geometry.bounds import Bounds, centre, extent
from scenewright.geometry.boxes import Floats
from scenewright.spatial import bodies, slopes
from scenewright.spatial.heading import Heading
from scenewright.spatial.rooms import Room
from scenewright.spatial.zones import zone_as_room
from scenewright.usage.footing import Footing, Patch
from scenewright.usage.lanes import Lanes, Spots
from scenewright.usage.needs import STAIRS, is_zone, words_of
from scenewright.usage.projection import areas_of, covered_by, merged
from scenewright.usage.request import Walker
from scenewright.usage.site import Site

_PLATFORMS = frozenset(
    {"platform", "stage", "deck", "landing", "mezzanine", "dock", "floor", "terrace", "bridge", "road"}
)
_GATE = "gate"
_SMALLEST_PLATFORM = 1.2
_REACH, _ARM = (0.02, 0.15, 0.3), (0.45, 0.6, 0.8)
"""How far beyond a walker's side a thing may be: one that stands on the floor, and one that is on a table too."""
_LEAST_SHARE_OF_A_ROOM = 0.25
_ON_SLOPES = 1.5


@dataclass(frozen=True)
class End:
    id: int
    manner: Literal["within", "through", "beside"]
    shape: Any
    level: float
    """The height of the floor there."""
    own: frozenset[int] = frozenset()
    """Its bodies."""
    is_small: bool = False
    """If so, it stands for the walker or marks a place, and is no obstacle."""
    is_raised: bool = False
    room: Room | None = None

    @property
    def middle(self) -> Floats:
        point = self.shape.centroid
        return np.array(
            (
                point
                if self.manner != "within" or self.shape.covers(point)
                else shapely.Point(shapely.maximum_inscribed_circle(self.shape).coords[0])
            ).coords[0]
        )

    def _tolerance(self, patch: Patch, step: float) -> float:
        return min(step, 0.3) + 0.05 if patch.surface.is_level else 0.3 + min(_ON_SLOPES, 0.15 * self.shape.length)

    def patches(self, footing: Footing) -> list[Patch]:
        walker = footing.walker
        reach = walker.width / 2 + _ARM[-1] if self.manner == "beside" else 0.01
        return [
            patch
            for patch in footing.patches_near(
                self.shape, reach, self.level - walker.step - _ON_SLOPES, self.level + walker.step + _ON_SLOPES
            )
            if patch.surface.low - (tolerance := self._tolerance(patch, walker.step))
            <= self.level
            <= patch.surface.high + tolerance
            and (self.manner != "beside" or not self.own.issuperset(patch.surface.owners))
            and patch.free.dwithin(self.shape, reach)
        ]

    def spots(self, footing: Footing, lanes: Lanes) -> list[Spots]:
        patches = self.patches(footing)
        if self.manner == "within":
            return self._middles(patches, lanes)
        if self.manner == "through":
            shares = np.linspace(0, 1, 201)
            points = shapely.get_coordinates(shapely.line_interpolate_point(self.shape, shares, normalized=True))
            return self._among(patches, lanes, points, 2 * np.abs(shares - 0.5) * self.shape.length)
        found = self._among(patches, lanes, self.middle[None], np.zeros(1)) if self.is_small else []
        radius = lanes.radius
        rings = [
            *((radius / 3, 2 * radius / 3) if self.is_small else ()),
            *(radius + one for one in _REACH + _ARM * self.is_raised),
        ]
        for distance in rings:
            if found and not self.is_raised:
                break
            ring = self.shape.buffer(distance, quad_segs=4).exterior
            points = shapely.get_coordinates(ring.segmentize(max(0.08, ring.length / 600)))
            if self.room:
                points = points[shapely.contains_xy(shapely.Polygon(self.room.outline), points)]
            costs = 2 * distance + 0.3 * np.hypot(*(points - self.middle).T)
            found += [
                one
                for spots in self._among(patches, lanes, points, costs)
                if len((one := self._in_reach(footing, spots)).points)
            ]
        return found

    def _among(self, patches: list[Patch], lanes: Lanes, points: Floats, costs: Floats) -> list[Spots]:
        found = []
        for patch in patches:
            fits = lanes.holds(patch, points)
            fits[fits] = np.abs(patch.heights(points[fits]) - self.level) <= self._tolerance(patch, lanes.step)
            found += [Spots(patch, points[fits], costs[fits])] if fits.any() else []
        return found

    def _in_reach(self, footing: Footing, spots: Spots) -> Spots:
        """An arm reaches over a table to what is on it, but not through a wall or a fence."""
        arms = shapely.shortest_line(shapely.points(spots.points), self.shape)
        if self.is_raised:
            height = self.level + 0.8 * footing.walker.height
            solids = (footing.solids[one] for one in footing.tree.query(shapely.multilinestrings(arms)).tolist())
            shapes = [solid.outline(height, height + 0.1) for solid in solids if solid.id not in self.own]
        else:
            owners, cuts = spots.patch.cuts
            shapes = [
                cuts[one]
                for one in np.flatnonzero(shapely.intersects(cuts, shapely.envelope(shapely.multilinestrings(arms))))
                if owners[one] not in self.own
            ]
        clear = ~shapely.intersects(merged(shapes).difference(self.shape.buffer(0.01)), arms)
        return Spots(spots.patch, spots.points[clear], spots.costs[clear])

    def _middles(self, patches: list[Patch], lanes: Lanes) -> list[Spots]:
        """The points nearest its middle. A pocket by the door does not count as being in a room."""
        parts = [(patch, part) for patch in patches for part in areas_of(lanes.area(patch).intersection(self.shape))]
        sizes = [part.area + part.length * lanes.radius for _, part in parts]
        middle, found = shapely.Point(self.middle), []
        for (patch, part), size in zip(parts, sizes, strict=True):
            if size >= _LEAST_SHARE_OF_A_ROOM * max(sizes):
                inner = part.buffer(-5e-4)
                line = shapely.shortest_line(part.representative_point() if inner.is_empty else inner, middle)
                found += self._among([patch], lanes, np.array(line.coords[:1]), np.array([2 * line.length]))
        return found


def end_of(site: Site, node_id: int, walker: Walker) -> End:
    store, rooms = site.store, site.rooms
    node = store.nodes[node_id]
    within = (one for one in rooms.by_id.values() if one.building == node_id)  # A building stands for its lowest room.
    if room := rooms.by_id.get(node_id) or min(within, key=lambda one: one.floor_height, default=None):
        return End(node_id, "within", shapely.make_valid(shapely.Polygon(room.outline)), room.floor_height)
    shapes = bodies.shapes_meant(store, node_id) or [
        one for one in store.subtree(node_id) if store.nodes[one].has_shape
    ]
    own = frozenset(bodies.body_of(store, shape) for shape in shapes)
    whole = bodies.assemble(store, shapes) if shapes else bodies.shape_of(store, node_id)
    box, heading = whole.bounds, Heading.of(store, node_id)
    x0, _, z0, x1, _, z1 = heading.box(whole)

    def placed(*corners: tuple[float, float]) -> list[tuple[float, ...]]:
        return [heading.to_world((x, 0.0, z))[::2] for x, z in corners]

    if bodies.DOOR in node.tags or (_GATE in node.tags and node.get(Recipe)):
        x, z = (x0 + x1) / 2, (z0 + z1) / 2
        line = placed((x0, z), (x1, z)) if x1 - x0 >= z1 - z0 else placed((x, z0), (x, z1))
        if door := rooms.openings.get(node_id):
            line = [tuple(np.add(door.centre, np.multiply(door.along, side * door.width / 2))) for side in (-1, 1)]
        # A gate's piers go into the ground.
        level = box[1] if bodies.DOOR in node.tags else _floor_under(site, box, own)
        return End(node_id, "through", shapely.LineString(line), level, own)
    hull = shapely.MultiPoint(placed((x0, z0), (x1, z0), (x1, z1), (x0, z1))).convex_hull
    item = site.item(node_id)
    hull = item.hull if item else hull
    width, height, narrow = max(x1 - x0, z1 - z0), extent(box)[1], min(x1 - x0, z1 - z0)
    is_platform = (item is not None and item.role == "ground" and (height <= narrow / 4 or not whole.is_convex)) or (
        narrow >= _SMALLEST_PLATFORM
        and height <= narrow
        and node.name.rstrip("_0123456789").rpartition("_")[2] in _PLATFORMS
    )
    is_area = shapes and (is_zone(node) or not bodies.is_solid(node)) and narrow > 2 * walker.width
    if is_platform:
        upward = np.flatnonzero(item.solid.form.upward > 0.5) if item else np.empty(0, np.intp)
        end = End(
            node_id, "within", covered_by(item.solid.triangles(upward)) if item and len(upward) else hull, box[4], own
        )
        return replace(end, level=float(max(slopes.heights([whole], end.middle[:, None])[0], box[1])))
    if is_area:
        zone = zone_as_room(store, node_id)
        return End(
            node_id, "within", shapely.Polygon(zone.outline) if zone else hull, _floor_under(site, box, own), own
        )
    floor = _floor_under(site, box, own)
    room = rooms.around(node_id)
    if box[1] - floor > walker.height + 0.5 and room is None:
        floor = box[1]
    is_furniture = item is not None and item.kind is not None and node.primitive == "model"
    is_small = width <= max(walker.width, 0.6) + 0.1 and not is_furniture
    return End(node_id, "beside", hull, floor, own, is_small, box[1] - floor > 0.3, room)


def grounds_under(site: Site, box: Bounds, own: frozenset[int]) -> dict[int, float]:
    """The floors, platforms and stairs under the middle of a box, with their heights there. A table is none."""
    x, _, z = centre(box)
    highest = box[1] + max(0.06, extent(box)[1] / 2)
    found = {}
    for item in site.near((x, min(box[1], 0.0) - 100, z, x, highest, z)):
        is_floor = item.role == "ground" or not item.sorts.isdisjoint(STAIRS)
        if item.id in own or not (
            is_floor
            or (
                item.kind is None
                and min(extent(item.bounds)[::2]) >= _SMALLEST_PLATFORM
                and words_of(site.store.nodes[item.id]).isdisjoint(("table", "desk", "bed"))
            )
        ):
            continue
        height = float(slopes.heights([site.index.shape(item.id)], np.array([[x], [z]]), highest)[0])
        if np.isfinite(height):
            found[item.id] = height
    return found


def _floor_under(site: Site, box: Bounds, own: frozenset[int]) -> float:
    return max(grounds_under(site, box, own).values(), default=min(0.0, box[4]))
