"""Curtains and radiators, which keep their place at a window that moves along its wall."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from scenewright.components.building import WallOpening
from scenewright.geometry import transform
from scenewright.geometry.transform import Matrix
from scenewright.kinds.census import objects_by_kind
from scenewright.usage.needs import DRAPES

from .contents import standing_in
from .follow import kind_of
from .lines import EXACT, scaled
from .openings import Hole
from .sites import Site

_KINDS = DRAPES | {"radiator"}
_REACH = 0.4
"""From the wall's centre line."""


class Dressing(NamedTuple):
    thing: int
    window: int
    along: float
    """From the window's middle."""


def at_windows(site: Site, rooms: Collection[int]) -> list[Dressing]:
    """As they were before the edit."""
    store, found = site.store, []
    if _KINDS.isdisjoint(objects_by_kind(store)):
        return []
    frame = store.world.parent_matrix(site.parent)
    for room in sorted(site.earlier.spaces.keys() & rooms):
        things = standing_in(site, frame, site.earlier.spaces[room])
        for node, opening in site.members(room, WallOpening):
            before = site.before(node.id)
            if opening.kind != "window" or not (before and before.get(WallOpening) and before.parent == room):
                continue
            window = site.hole_of(before, site.earlier)
            for thing in (one for one in things if kind_of(store.nodes[one]) in _KINDS):
                along = _along(site, thing, window)
                if along is not None and abs(along) < window.width / 2:
                    found.append(Dressing(thing, node.id, along))
    return found


def follow_windows(site: Site, dressings: Iterable[Dressing], holes: Iterable[Hole]) -> dict[int, Matrix]:
    """Where they go. One whose window has gone, or has left the wall, stays."""
    world, windows, targets = site.store.world, {hole.id: hole for hole in holes}, {}
    for thing, window_id, wanted in dressings:
        if (window := windows.get(window_id)) is None or (along := _along(site, thing, window)) is None:
            continue
        if abs(wanted - along) > EXACT:
            x, z = scaled(window.stretch.line.along, wanted - along)
            shift = transform.transform_vector(world.parent_matrix(site.parent), (x, 0.0, z))
            targets[thing] = transform.multiply(transform.compose(shift), world.matrix(thing))
    return targets


def _along(site: Site, thing: int, window: Hole) -> float | None:
    """None unless it is at the window's wall."""
    world = site.store.world
    x, _, z = transform.transform_point(transform.invert(world.parent_matrix(site.parent)), world.position(thing))
    along, off = window.stretch.line.locate((x, z))
    return along - window.along if abs(off) < _REACH else None
