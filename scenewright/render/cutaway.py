"""Taking away the walls and ceilings that stand between a viewer and the inside of their room.

A viewer is (x, y, z, 1) for a point, or (x, y, z, 0) for one infinitely far off that way. A box is shaped (2, 3).
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import centre, extent
from scenewright.render.vectors import Array

_SCREENS = frozenset({"wall", "ceiling"})
_OPENINGS = frozenset({"door", "window"})
_EDGE_ON = 1e-3


class Rooms:
    """A room is the walls, floors and ceilings that share a parent. A wall need not be turned any particular way."""

    def __init__(self, store: Store) -> None:
        self._store = store
        shells: dict[int | None, list[int]] = defaultdict(list)
        openings = {}
        for node in store.nodes.values():
            if not node.tags:
                continue
            if not _OPENINGS.isdisjoint(node.tags) and (box := store.world.bounds(node.id)):
                openings[node.id] = centre(box)
            elif ("floor" in node.tags or not _SCREENS.isdisjoint(node.tags)) and store.world.bounds(node.id):
                shells[node.parent].append(node.id)
        self._openings, self._opening_centres = list(openings), np.array(list(openings.values()))
        self._screens: list[_Screen] = []
        self._rooms: list[Array] = []
        self._floored: list[Array] = []
        for members in shells.values():
            # A wall that stands alone has no room but the scene.
            room = np.reshape(store.world.bounds_of(members) or (), (2, 3)) if len(members) > 1 else self._scene
            screens = [each for each in members if not _SCREENS.isdisjoint(store.nodes[each].tags)]
            if len(members) > 1:
                self._rooms.append(room)
            if 0 < len(screens) < len(members):
                self._floored.append(room)
            self._screens += [_Screen(store, each, room.mean(axis=0)) for each in screens if store.is_visible(each)]
        self.fabric = set(openings).union(*shells.values())
        """What rooms are made of."""

    @cached_property
    def _scene(self) -> Array:
        return np.reshape(self._store.world.bounds_of(self._store.nodes) or (), (2, 3))

    def floored(self, points: Array) -> Array:
        """Which of `points`, shaped (3, N), are in a room that has a floor."""
        inside = np.zeros(points.shape[1], bool)
        for low, high in self._floored:
            inside |= ((low[:, None] <= points) & (points <= high[:, None])).all(axis=0)
        return inside

    def in_the_way(self, viewer: Array, focus: Array | None) -> list[int]:
        """What hides the `focus` box, and for a viewer who is not in a room, what hides the middle of any."""
        indoors = viewer[3] and any((low < viewer[:3]).all() and (viewer[:3] < high).all() for low, high in self._rooms)
        gone: list[int] = []
        for screen in self._screens:
            if (not indoors and screen.separates(screen.inside, viewer)) or screen.hides(focus, viewer):
                gone.append(screen.id)
                if self._openings:
                    gone += [self._openings[index] for index in screen.holds(self._opening_centres)]
        return list(dict.fromkeys(gone))

    def lintels(self) -> list[int]:
        """The parts that lie wholly in the upper half of a wall, door or window, and on a plan hide the rest."""
        world = self._store.world
        levels = {screen.id: screen.level for screen in self._screens if not screen.is_ceiling}
        levels.update((each, middle[1]) for each, middle in zip(self._openings, self._opening_centres, strict=True))
        return [part for each, y in levels.items() for part in world.covered(each) if world.shape_bounds(part)[1] > y]

    def storey_above(self, viewer: Array, focus: Array) -> float:
        """The height of the lowest ceiling that hides the `focus` box, or infinity."""
        ceilings = [screen for screen in self._screens if screen.is_ceiling and screen.hides(focus, viewer)]
        return min((screen.underside for screen in ceilings if screen.underside > focus[:, 1].mean()), default=np.inf)


class _Screen:
    """A wall or a ceiling, as a slab."""

    def __init__(self, store: Store, node_id: int, inside: Array) -> None:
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

    def holds(self, points: Array) -> Array:
        """Which of `points` lie in the slab, or as near to it as a door hung on a wall's face."""
        reach = self._half.copy()
        reach[self._thin] += 0.06 * self._half[1] + reach[self._thin]
        return np.flatnonzero((np.abs((points - self._centre) @ self._axes.T) <= reach).all(axis=1))
