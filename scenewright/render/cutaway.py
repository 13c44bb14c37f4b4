"""Taking away the walls and ceilings that stand between a viewer and the inside of their room."""

from collections import defaultdict

import numpy as np

from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import centre, extent
from scenewright.render.vectors import Array

_SHELL = frozenset({"wall", "ceiling", "floor"})
_OPENINGS = frozenset({"door", "window"})
_EDGE_ON = 1e-3


class Rooms:
    """A room is the walls, floors and ceilings that share a parent. A wall need not be turned any particular way."""

    def __init__(self, store: Store) -> None:
        self._store = store
        world = store.world
        tagged = [node for node in store.nodes.values() if node.tags]
        rooms: dict[int | None, list[int]] = defaultdict(list)
        for node in tagged:
            if not _SHELL.isdisjoint(node.tags) and world.bounds(node.id):
                rooms[node.parent].append(node.id)
        self._openings = [node.id for node in tagged if not _OPENINGS.isdisjoint(node.tags) and world.bounds(node.id)]
        self._opening_centres = np.array([centre(box) for box in map(world.bounds, self._openings) if box])
        self._screens: list[_Screen] = []
        for members in rooms.values():
            # A wall that stands alone has no room but the scene.
            box = np.array(world.bounds_of(members if len(members) > 1 else store.nodes)).reshape(2, 3)
            self._screens += [_Screen(store, each, box) for each in members if "floor" not in store.nodes[each].tags]
        self.fabric = {screen.id for screen in self._screens} | set(self._openings)
        """Every object that might be taken away."""

    def surround(self, point: Array) -> bool:
        return any((screen.room[0] < point).all() and (point < screen.room[1]).all() for screen in self._screens)

    def in_the_way(self, viewer: Array, focus: Array | None = None) -> list[int]:
        """The objects to take away. `viewer` is (x, y, z, 1) for a point, or (x, y, z, 0) for one far off that way."""
        gone: list[int] = []
        for screen in self._screens:
            if screen.hides(screen.room.mean(axis=0), viewer) or (focus is not None and screen.hides(focus, viewer)):
                gone.append(screen.id)
                if self._openings and not screen.is_ceiling:
                    gone += [self._openings[index] for index in screen.holds(self._opening_centres)]
        return list(dict.fromkeys(gone))


class _Screen:
    """A wall or a ceiling, as a slab."""

    def __init__(self, store: Store, node_id: int, room: Array) -> None:
        self.id = node_id
        self.room = room
        self.is_ceiling = "ceiling" in store.nodes[node_id].tags
        frame = transform.IDENTITY if self.is_ceiling else store.world.frame(node_id)
        box = store.world.bounds_in(frame, store.world.covered(node_id))
        assert box is not None
        self._axes = np.array(transform.axes(frame))
        self._centre = np.array(transform.transform_point(frame, centre(box)))
        self._half = np.array(extent(box)) / 2
        self._thin = 1 if self.is_ceiling else int(np.argmin(self._half))

    def hides(self, inside: Array, viewer: Array) -> bool:
        normal, half = self._axes[self._thin], self._half[self._thin]
        inward = float(normal @ (inside - self._centre))
        outward = -np.sign(inward) * float(normal @ (viewer[:3] - self._centre * viewer[3]))
        return bool(abs(inward) > half and outward > (-half if viewer[3] else _EDGE_ON))

    def holds(self, points: Array) -> Array:
        """Which of `points` lie in the wall, or as near to it as a door hung on its face."""
        reach = self._half.copy()
        reach[self._thin] += 0.06 * self._half[1] + reach[self._thin]
        return np.flatnonzero((np.abs((points - self._centre) @ self._axes.T) <= reach).all(axis=1))
