"""Taking away the walls and ceilings that stand between a viewer and the inside of their room.

A viewer is (x, y, z, 1) for a point, or (x, y, z, 0) for one infinitely far off that way. A box is shaped (2, 3).
"""

from functools import cached_property

import numpy as np

from scenewright.components import Recipe
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import centre, extent, union
from scenewright.kinds.registry import KindRegistry
from scenewright.render.vectors import Array
from scenewright.spatial.bodies import HUNG, STRUCTURE
from scenewright.spatial.rooms import rooms_of
from scenewright.spatial.stated_rooms import plan_root

_SCREENS = frozenset({"wall", "ceiling"})
_OPENINGS = frozenset({"door", "window"})
_EDGE_ON = 1e-3
_SLAB = 0.05
_HUNG_REACH = 0.35


class Cutaway:
    """A wall need not be turned any particular way. A partition stays unless it hides the focus.

    So does a building with a roof, unless one `level` of it is shown.
    """

    def __init__(self, store: Store, kinds: KindRegistry, level: int | None = None) -> None:
        self._store, self._kinds, self._rooms = store, kinds, rooms_of(store)
        nodes, world = store.nodes, store.world
        shaped = (each for each in sorted(self._rooms.fabric) if world.bounds(each))
        self.fabric = {each for each in shaped if not STRUCTURE.isdisjoint(nodes[each].tags)}
        """What rooms are made of."""
        self.openings = [each for each in sorted(self.fabric) if not _OPENINGS.isdisjoint(nodes[each].tags)]
        self._opening_centres = np.array([centre(box) for box in map(world.bounds, self.openings) if box])
        roofs = (nodes[each] for each in self.fabric if "roof" in nodes[each].tags and store.is_visible(each))
        closed = {plan_root(store, roof) for roof in roofs if level is None} - {None}
        self._under_roofs = {each for each in self.fabric if closed and plan_root(store, nodes[each]) in closed}
        self._screens = [
            _Screen(store, each, None if each in self._under_roofs else self._inside(each))
            for each in sorted(self.fabric.difference(self.openings))
            if not _SCREENS.isdisjoint(nodes[each].tags) and store.is_visible(each)
        ]

    def _inside(self, screen: int) -> Array | None:
        """A point on the side that it screens. A wall between two rooms has none, and one alone has only the scene."""
        rooms = self._rooms.bounded_by(screen)
        faces = [face for room in rooms if (face := room.face_of(screen))]
        # An outer wall may run along several rooms, which then all lie on one side of it.
        if len(rooms) > 1 and not (faces and all(np.dot(face.inward, faces[0].inward) > 0.9 for face in faces)):
            return None
        if rooms and (face := rooms[0].face_of(screen)):
            x, z = np.add(face.middle, np.multiply(face.inward, face.length))
            return np.array([x, centre(rooms[0].bounds)[1], z])
        x, y, z = middle = centre(box := self._store.world.bounds(screen) or (0,) * 6)
        if "ceiling" in self._store.nodes[screen].tags:
            return np.array([x, y - extent(box)[1] - 1, z])
        room = self._rooms.at(middle)
        return np.array(centre(room.bounds) if room else self._scene.mean(axis=0))

    @cached_property
    def _scene(self) -> Array:
        return np.reshape(self._store.world.bounds_of(self._store.nodes) or (), (2, 3))

    def floored(self, points: Array) -> Array:
        """Which of `points`, shaped (3, N), are in a room that has a floor."""
        inside = np.zeros(points.shape[1], bool)
        floors = ((room, self._store.world.bounds(room.floor)) for room in self._rooms.by_id.values() if room.floor)
        for low, high in (np.reshape(union([room.bounds, floor]) or (), (2, 3)) for room, floor in floors):
            inside |= ((low[:, None] <= points) & (points <= high[:, None])).all(axis=0)
        return inside

    def in_the_way(self, viewer: Array, focus: Array | None, opens_houses: bool = True) -> list[int]:
        """What hides the `focus` box, and for a viewer who is not in a room, what hides the middle of any."""
        indoors = viewer[3] and self._rooms.at((viewer[0], viewer[1], viewer[2])) is not None
        gone: list[int] = []
        for screen in self._screens:
            shuts_out = not indoors and screen.inside is not None and screen.separates(screen.inside, viewer)
            may_open = opens_houses or screen.id not in self._under_roofs
            if shuts_out or (may_open and screen.hides(focus, viewer)):
                gone.append(screen.id)
                if self.openings:
                    held = (self.openings[index] for index in screen.holds(self._opening_centres))
                    # The box of a pitched roof reaches down to windows that are set in walls.
                    gone += [each for each in held if not (screen.is_ceiling and each in self._rooms.openings)]
                hung, middles, fronts = self._hung
                if hung and not screen.is_ceiling:
                    gone += [hung[index] for index in screen.carries(middles, fronts)]
        return list(dict.fromkeys(gone))

    @cached_property
    def _hung(self) -> tuple[list[int], Array, Array]:
        """What hangs on walls: the ids, their middles and the ways that they face."""
        store, world = self._store, self._store.world
        made = {
            node.id: recipe.kind for node in store.nodes.values() if node.components and (recipe := node.get(Recipe))
        }
        raised = {name for name in set(made.values()) if (kind := self._kinds.get(store, name)) and kind.elevation}
        hung = (node.id for node in store.nodes.values() if HUNG in node.tags or made.get(node.id) in raised)
        boxes = {each: box for each in hung if (box := world.bounds(each))}
        fronts = [world.frame(each)[2::4] for each in boxes]
        return [*boxes], np.array([centre(box) for box in boxes.values()]), np.array(fronts)

    def lintels(self) -> list[int]:
        """The parts that lie wholly in the upper half of a wall, door or window, and on a plan hide the rest."""
        world = self._store.world
        levels = {screen.id: screen.level for screen in self._screens if not screen.is_ceiling}
        levels.update((each, middle[1]) for each, middle in zip(self.openings, self._opening_centres, strict=True))
        return [part for each, y in levels.items() for part in world.covered(each) if world.shape_bounds(part)[1] > y]

    def top_of(self, level: int) -> float:
        """A height just under the ceilings of a storey, from which up everything belongs to the next."""
        rooms = self._rooms.by_id.values()
        if heights := [room.ceiling_height for room in rooms if room.storey == level]:
            return min(heights) - _SLAB
        levels = ", ".join(map(str, sorted({room.storey for room in rooms})))
        choice = f"Choose from {levels}" if levels else "The scene has no rooms, so leave level out"
        raise SceneError(f"No room is on level {shown(level)}. {choice}.", "not_found")

    def storey_above(self, viewer: Array, focus: Array) -> float:
        """The height of the lowest ceiling that hides the `focus` box, or infinity."""
        ceilings = [screen for screen in self._screens if screen.is_ceiling and screen.hides(focus, viewer)]
        return min((screen.underside for screen in ceilings if screen.underside > focus[:, 1].mean()), default=np.inf)


class _Screen:
    """A wall or a ceiling, as a slab."""

    def __init__(self, store: Store, node_id: int, inside: Array | None) -> None:
        self.id = node_id
        self.inside = inside
        self.is_ceiling = "ceiling" in store.nodes[node_id].tags
        frame = transform.IDENTITY if self.is_ceiling else store.world.frame(node_id)
        box = store.world.bounds_in(frame, store.world.covered(node_id))
        assert box is not None
        self._axes = np.array(transform.axes(frame))
        self._centre = np.array(transform.transform_point(frame, centre(box)))
        self._half = np.array(extent(box)) / 2
        self._thin = 1 if self.is_ceiling else int(np.argmin(self._half))
        self.level = float(self._centre[1])
        self.underside = float(self._centre[1] - self._half[1])

    def separates(self, point: Array, viewer: Array) -> bool:
        """Whether the slab's plane lies between the two."""
        normal, half = self._axes[self._thin], self._half[self._thin]
        inward = float(normal @ (point - self._centre))
        outward = -np.sign(inward) * float(normal @ (viewer[:3] - self._centre * viewer[3]))
        return bool(abs(inward) > half and outward > (-half if viewer[3] else _EDGE_ON))

    def hides(self, box: Array | None, viewer: Array) -> bool:
        """Whether the slab itself lies before some of `box`, roughly."""
        if box is None or not self.separates(middle := box.mean(axis=0), viewer):
            return False
        start, way = self._axes @ (middle - self._centre), self._axes @ (viewer[:3] - middle * viewer[3])
        crossing = start - way * start[self._thin] / way[self._thin]
        return bool((np.abs(crossing) <= self._half + np.linalg.norm(box[1] - middle)).all())

    def carries(self, middles: Array, fronts: Array) -> Array:
        """Which things have their backs to the slab and are near it."""
        offsets, reach = (middles - self._centre) @ self._axes.T, self._half.copy()
        reach[self._thin] += _HUNG_REACH
        facing = fronts @ self._axes[self._thin] * np.sign(offsets[:, self._thin])
        return np.flatnonzero((np.abs(offsets) <= reach).all(axis=1) & (facing > 0.7))

    def holds(self, points: Array) -> Array:
        """Which of `points` lie in the slab, or as near to it as a door hung on a wall's face."""
        reach = self._half.copy()
        reach[self._thin] += 0.06 * self._half[1] + reach[self._thin]
        return np.flatnonzero((np.abs((points - self._centre) @ self._axes.T) <= reach).all(axis=1))
