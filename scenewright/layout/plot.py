"""The area to be furnished, with its walls, its openings and all that stays put."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from scenewright.core.errors import SceneError, listed
from scenewright.geometry.boxes import Floats, grown, separation
from scenewright.layout import rects
from scenewright.layout.piece import Piece, PieceReader
from scenewright.layout.rects import HALF_WIDTH, HIGH, LOW
from scenewright.spatial import bodies, roles
from scenewright.spatial.room import Opening, Point, Room, edges_of
from scenewright.spatial.zones import zone_as_room
from scenewright.usage.access import Strip, strip_at
from scenewright.usage.advice import window_strips
from scenewright.usage.projection import areas_of, merged
from scenewright.usage.site import Site

WALL, EDGE, KEPT_CLEAR, SWING, DAYLIGHT, PANE = range(-6, 0)
"""The owners of boxes that belong to no piece. An `EDGE` is a side of the area that has no wall."""

_SKIN = 0.02
_SURROUNDINGS = 2.0
_DOORSTEP = 0.6
_DOOR_FRAME = 0.02
_ANY_HEIGHT = 1e4
_HEADROOM = 2.05
_SMALLEST_FLOOR = 0.25
_SHORTEST_AISLE = 4.0


def area_named(site: Site, node_id: int) -> Room:
    """A room or zone, or the room of a floor, or the top of anything level."""
    store, rooms = site.store, site.rooms
    node = store.nodes[node_id]
    if zone := zone_as_room(store, node_id):
        if bodies.is_kept_clear(node):
            raise SceneError(f"{node.name!r} is kept clear, so nothing may stand in it. Name the room around it.")
        return zone
    if node_id in rooms.by_id:
        return rooms.by_id[node_id]
    within = [room for room in rooms.by_id.values() if node_id == room.floor or node_id in store.ancestors(room.id)]
    if len(within) == 1:
        return within[0]
    if within:
        raise SceneError(f"{node.name!r} has several rooms. Name one: {listed([room.name for room in within], 20)}.")
    item = site.item(node_id)
    if item and (item.role == "ground" or roles.own_size(site.index, node_id)[1] <= min(item.hull.area**0.5 / 4, 0.5)):
        top = item.bounds[4]
        surface = max(areas_of(item.outline(top - 0.005, top + 1)), key=lambda part: part.area, default=None)
        if surface is not None and surface.area >= _SMALLEST_FLOOR:
            ring: Any = shapely.geometry.polygon.orient(surface.simplify(0.002)).exterior.coords[:-1]
            return Room(node_id, node.name, tuple(ring), top, top + _ANY_HEIGHT, floor=node_id)
    known = f" The rooms are {listed([room.name for room in rooms.by_id.values()], 20)}." if rooms.by_id else ""
    raise SceneError(f"{node.name!r} is not a room, a zone or a level floor.{known}")


class Plot:
    def __init__(self, site: Site, area: Room, reader: PieceReader, moving: Collection[int], walkway: float) -> None:
        """`moving` are the bodies that are not to be counted where they now are."""
        self.site, self.area, self.walkway, self.floor = site, area, walkway, area.floor_height
        self.shape: Any = shapely.make_valid(shapely.Polygon(area.outline))
        x0, _, z0, x1, _, z1 = grown(area.bounds, _SURROUNDINGS)
        self._reach = (x0, self.floor + 0.005, z0, x1, self.floor + 50, z1)
        level = [room for room in site.rooms.by_id.values() if abs(room.floor_height - self.floor) <= 0.25]
        self._nearby = [room for room in level if separation(room.bounds, self._reach) <= 0]
        self.rooms = [
            room for room in self._nearby if shapely.Polygon(room.outline).buffer(-0.01).intersects(self.shape)
        ]
        """The room that it is, or those that it lies in."""
        self.ceiling = min((room.ceiling_height for room in self.rooms), default=self.floor + _ANY_HEIGHT)
        self._reach = (x0, self.floor + 0.005, z0, x1, self.ceiling - 0.005, z1)
        walls = {wall for room in self._nearby for wall in room.walls}
        self.fixed = [
            reader.read(item.id, self.floor, False)
            for item in site.near(self._reach)
            if item.id not in moving and item.id not in walls and item.role != "ground" and self._bears_on(item.hull)
        ]
        self._volumes = [one for one, _ in site.index.meeting(self._reach) if one in site.index.volumes]
        self._volumes = [one for one in self._volumes if one not in moving]
        self.openings = [
            (opening, room)
            for room in self.rooms
            for opening in room.openings
            if self.shape.dwithin(shapely.Point(opening.centre), 1.0 + opening.width / 2)
        ]
        self.faces = rects.table(list(self._faces()))
        """The stretches of wall that a piece can stand against, each facing into the area."""
        shapely.prepare(self.shape)

    def _bears_on(self, hull: Any) -> bool:
        """What stands behind a wall does not."""
        return bool(self.surroundings.dwithin(hull, 0.001))

    @cached_property
    def surroundings(self) -> Any:
        """The area, and the floor beyond those of its sides that have no wall."""
        if self.area.floor is not None and not self.rooms:
            return self.shape
        beyond = self.shape.buffer(_SURROUNDINGS + self.walkway, join_style="mitre")
        if self.rooms:
            indoors = merged([shapely.make_valid(shapely.Polygon(room.outline)) for room in self._nearby])
            beyond = beyond.intersection(indoors.buffer(0.005, join_style="mitre").buffer(-0.005, join_style="mitre"))
        inner = self.shape.buffer(-0.01)
        return merged([self.shape, *(part for part in areas_of(beyond) if part.intersects(inner))])

    def _faces(self) -> Iterator[list[float]]:
        rim = self.shape.buffer(0.12, join_style="mitre")
        for face in (face for room in self.rooms for face in room.faces):
            for part in shapely.get_parts(shapely.LineString([face.start, face.end]).intersection(rim)):
                if part.length > 0.15:
                    start, end = sorted((part.coords[0], part.coords[-1]), key=lambda point: face.locate(point)[0])
                    yield rects.along_edge(start, end, 0, 0, self.floor, self.ceiling)
        for piece in self.fixed:
            if piece.id not in self.site.rooms.openings and roles.is_wall(self.site.index, piece.id):
                for start, end in self._edges(rects.polygon_of(piece.rect), outward=True):
                    before = rects.along_edge(start, end, 0, 0.4, 0, 0)
                    if before[HALF_WIDTH] > 0.3 and self.shape.intersects(
                        rects.polygon_of(np.array(before)).buffer(-0.1)
                    ):
                        yield rects.along_edge(start, end, 0, 0, self.floor, float(piece.rect[HIGH]))

    @cached_property
    def sides(self) -> Floats:
        """All sides of the outline, walled or not."""
        return rects.table(
            [rects.along_edge(*edge, 0, 0, self.floor, self.ceiling) for edge in self._edges(self.shape)]
        )

    @cached_property
    def backings(self) -> Floats:
        """What pieces turn their backs to: the walls, and in a zone or on a bare floor also its edges."""
        return self.faces if self.area.faces else np.vstack([self.faces, self.sides])

    @cached_property
    def kept_clear(self) -> list[Any]:
        """The outlines of the zones in which nothing may stand."""
        zones = filter(None, (zone_as_room(self.site.store, volume) for volume in self._volumes))
        return [shapely.Polygon(zone.outline) for zone in zones]

    @cached_property
    def aisles(self) -> list[Floats]:
        """The long edges of the zones that are kept clear, each facing away from its zone."""
        edges = [edge for zone in self.kept_clear for edge in self._edges(zone, outward=True)]
        befores = [np.array(rects.along_edge(*edge, 0, 2, 0, 0)) for edge in edges]
        return [
            np.array(rects.along_edge(*edge, 0, 0, self.floor, self.floor))
            for edge, before in zip(edges, befores, strict=True)
            if before[HALF_WIDTH] >= _SHORTEST_AISLE / 2 and self.shape.intersection(rects.polygon_of(before)).area > 4
        ]

    @cached_property
    def conveyors(self) -> dict[int, list[Floats]]:
        """By id, the long edges of each, facing away from it."""
        found = {}
        for piece in self.fixed:
            if "conveyor" in piece.item.sorts:
                belt = piece.item.outline(self.floor, self.floor + _ANY_HEIGHT)
                belt = belt.buffer(0.1, join_style="mitre").buffer(-0.1, join_style="mitre").simplify(1e-5)
                edges = [edge for edge in self._edges(belt, outward=True) if math.dist(*edge) >= _SHORTEST_AISLE]
                found[piece.id] = [np.array(rects.along_edge(*edge, 0, 0, self.floor, self.floor)) for edge in edges]
        return found

    @cached_property
    def open_sides(self) -> list[Any]:
        """The lines across which one walks in from the surroundings."""
        beyond = self.surroundings.difference(self.shape.buffer(0.02, join_style="mitre")).buffer(0.03)
        lines: Any = (
            shapely.get_parts(shapely.line_merge(self.shape.boundary.intersection(beyond))) if beyond.area else []
        )
        return [line for line in lines if line.length >= self.walkway]

    @cached_property
    def middle(self) -> Floats:
        """The centre of gravity, or where that is near a wall, as in an L, the point that is farthest from any."""
        centre, deepest = self.shape.centroid, shapely.maximum_inscribed_circle(self.shape, 0.02)
        is_central = self.shape.contains(centre) and self.shape.boundary.distance(centre) >= 0.7 * deepest.length
        x, z = centre.coords[0] if is_central else deepest.coords[0]
        longest = self.sides[self.sides[:, HALF_WIDTH].round(6).argmax()]
        return np.array([x, z, 0, 0, *longest[rects.SIN : LOW], self.floor, self.floor])

    def rect_at(self, opening: Opening, room: Room, depth: float = 0.0, wider: float = 0.0) -> list[float]:
        strip = strip_at(self.site, opening, room, depth, opening.sill, opening.sill + opening.height + wider)
        row = _rect_of(strip)
        row[HALF_WIDTH] += wider
        return row

    def obstacles(self) -> tuple[Floats, list[int], Any]:
        """The boxes of all that stays put, their owners, and the shapes of which only the rims are among them."""
        floor, top = self.floor - 1, self.floor + _ANY_HEIGHT
        found = [(rects.along_edge(*edge, -_SKIN, 0, floor, top), EDGE) for edge in self._edges(self.shape)]
        for face in (face for room in self._nearby for face in room.faces if face.length > 1e-6):
            found.append((rects.along_edge(face.start, face.end, -_SKIN, 0, floor, top), WALL))
        if self.surroundings is self.shape:
            found += [(row, WALL) for row, owner in found if owner == EDGE]
        for opening, room in self.openings:
            if opening.kind == "window":
                daylight = window_strips(self.site, opening)[opening.rooms.index(room.id)]
                found += [(_rect_of(daylight), DAYLIGHT), (self.rect_at(opening, room, 0.25), PANE)]
            else:
                found.append((self.rect_at(opening, room, _DOORSTEP, _DOOR_FRAME), KEPT_CLEAR))
        hollow = []
        for owner, shape, low, high in self._irregular():
            found += [(rects.along_edge(*edge, 0, _SKIN, low, high), owner) for edge in self._edges(shape)]
            hollow += [shape] if low < self.floor + 0.5 else []
        for piece in self.fixed:
            if self.footprint(piece) is None:
                found += [(row, piece.index) for row in rects.carried(piece.rect[None], piece.parts)[0].tolist()]
            if piece.item.kind == "stairs" or "stairs" in piece.item.sorts:
                found += [(row, KEPT_CLEAR) for row in self._landing(piece)]
        return rects.table([row for row, _ in found]), [owner for _, owner in found], merged(hollow)

    def _landing(self, stairs: Piece) -> list[list[float]]:
        """The floor at the end of a flight that is level with this one."""
        width, depth = stairs.half
        tread = stairs.item.outline(self.floor + 0.3, self.floor + _ANY_HEIGHT)
        is_going_up = not tread.is_empty and stairs.rect[HIGH] > self.floor + 1.2
        end = stairs.item.outline(stairs.rect[HIGH] - 0.15, stairs.rect[HIGH])
        if end.is_empty:
            return []
        way = np.sign(stairs.to_own(end.centroid.coords[0])[1]) * (-1 if is_going_up else 1)
        local = rects.rect(0, way * (depth + 0.45), (width, 0.45), 0, self.floor, self.floor + 2)
        return list(rects.carried(stairs.rect[None], rects.table([local]))[0].tolist())

    def footprint(self, piece: Piece) -> Any:
        """The plan of a large piece that a box describes badly, such as a winding conveyor. None for any other."""
        width, depth = piece.half
        if "roof" in piece.item.sorts:  # Under a slope, only what is too low to stand in is taken.
            low = piece.item.outline(self.floor, self.floor + _HEADROOM)
            if not low.is_empty:
                return low.buffer(0.01, join_style="mitre").simplify(0.01)
        if width * depth < 0.5:
            return None
        outline = piece.item.outline(self.floor, min(self.ceiling, self.floor + 3.0))
        return outline.buffer(0.01, join_style="mitre").simplify(0.01) if outline.area < 2.8 * width * depth else None

    def _irregular(self) -> Iterator[tuple[int, Any, float, float]]:
        for piece in self.fixed:
            if (shape := self.footprint(piece)) is not None:
                yield piece.index, shape, float(piece.rect[LOW]), float(piece.rect[HIGH])
        for stairwell in (ring for room in self.rooms for ring in room.stairwells):
            yield KEPT_CLEAR, shapely.Polygon(stairwell), self.floor, self.ceiling
        for volume in self._volumes:
            shape = self.site.index.shape(volume)
            if zone := zone_as_room(self.site.store, volume):
                plan = shapely.make_valid(shapely.Polygon(zone.outline))
            else:
                plan = merged(
                    [shapely.MultiPoint(one.facets()[::2].reshape(2, -1).T).convex_hull for one in shape.pieces]
                )
            yield KEPT_CLEAR if zone else SWING, plan, shape.bounds[1], shape.bounds[4]

    @staticmethod
    def _edges(shape: Any, outward: bool = False) -> Iterator[tuple[Point, Point]]:
        """With the shape on their inner side, or with `outward` on their outer."""
        for part in areas_of(shape):
            part = shapely.geometry.polygon.orient(part, -1 if outward else 1)
            for ring in (part.exterior, *part.interiors):
                yield from (edge for edge in edges_of([(x, z) for x, z in ring.coords[:-1]]) if math.dist(*edge) > 1e-6)


def _rect_of(strip: Strip) -> list[float]:
    end = (strip.start[0] + strip.along[0] * strip.length, strip.start[1] + strip.along[1] * strip.length)
    return rects.along_edge(strip.start, end, 0, strip.depth, strip.low, strip.high)
