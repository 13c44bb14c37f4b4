"""Which objects take part: those that are added, those that may move, and those that rules name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import shapely

from scenewright import progress
from scenewright.components import Label, Light, Recipe
from scenewright.core import names, pose
from scenewright.core.errors import SceneError, shown
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.bounds import centre
from scenewright.geometry.units import METRES
from scenewright.kinds.kind import Kind
from scenewright.kinds.maker import Maker
from scenewright.layout.habits import WIDENED_FOR
from scenewright.layout.request import Addition
from scenewright.query import select
from scenewright.spatial import bodies
from scenewright.spatial.loads import load_of
from scenewright.spatial.room import Room
from scenewright.spatial.survey import Survey
from scenewright.usage.advice import home_of
from scenewright.usage.needs import DRAPES
from scenewright.usage.site import Site

_BESIDE_A_WINDOW = 0.3
_BELOW_THE_CEILING, _LIGHTS_IN_THE_OPEN = 0.2, 2.5


def matching(store: Store, pattern: str, label: str) -> list[int]:
    if not names.is_pattern(pattern):
        return [store.require(pattern, label).id]
    if found := select.matching(store, pattern, False):
        return list(found)
    raise SceneError(
        f"{label}: nothing matches {shown(pattern)}.{store.nearest(names.lookup_key(pattern))}", "not_found"
    )


def is_within(site: Site, area: Room, node_id: int) -> bool:
    box = site.store.world.bounds(node_id)
    return box is not None and area.floor_height - 0.5 < box[1] < area.ceiling_height and area.holds(centre(box)[::2])


def may_move(site: Site, area: Room, patterns: Iterable[str]) -> list[int]:
    """A name is taken at its word. A pattern passes over the building, what is fixed, and other rooms' furniture."""
    store, found = site.store, []
    for pattern in patterns:
        ids = matching(store, pattern, "names")
        if not names.is_pattern(pattern):
            if not _is_furniture(site, area, ids[0]):
                raise SceneError(
                    f"{store.nodes[ids[0]].name!r} is a part or belongs to the building, so it cannot be arranged. "
                    "Name furniture, or send '*' for all that stands there."
                )
            found += ids
            continue
        loose = [one for one in ids if _is_loose(site, area, one)]
        here = [one for one in loose if is_within(site, area, one) or _sticks_out_of(site, area, one)]
        if pattern.strip("*＊ "):
            here += [one for one in loose if one not in here and site.rooms.around(one) is None]
            if not here and not loose:
                raise SceneError(f"names: {shown(pattern)} matches nothing that can move.", "not_found")
            here = here or loose
        found += here
    tops = store.outermost(sorted(set(found)))
    store.check_unlocked(member for top in tops for member in store.subtree(top))
    return list(tops)


def _sticks_out_of(site: Site, area: Room, node_id: int) -> bool:
    item = site.item(node_id)
    return item is not None and (home := home_of(site, item)) is not None and home.id == area.id


def _is_furniture(site: Site, area: Room, node_id: int) -> bool:
    store = site.store
    members = list(store.subtree(node_id))
    is_fabric = any(one in site.rooms.fabric or one in site.rooms.by_id or one == area.id for one in members)
    return not is_fabric and not store.nodes[node_id].part


def _is_loose(site: Site, area: Room, node_id: int) -> bool:
    store = site.store
    node, item = store.nodes[node_id], site.item(node_id)
    if node.locked or bodies.is_fixed(store, node_id) or not _is_furniture(site, area, node_id):
        return False
    if item is None:  # A group of furniture is arranged piece by piece, and a model of several objects as a whole.
        shapes = bodies.solid_shapes_below(store, node_id)
        return bool(shapes) and all(
            site.catalog.kind_of(store.nodes[bodies.body_of(store, one)]) is None for one in shapes
        )
    return item.role == "loose" and item.sorts.isdisjoint(("conveyor", "pipe", "road", "fence"))


def loads_of(site: Site, ids: Sequence[int]) -> dict[int, list[int]]:
    """For each that stands or hangs by itself, what rests on it."""
    store, survey = site.store, Survey(site.store)

    def may_go(body: int) -> bool:
        item = site.item(body)
        return item is not None and item.role == "loose" and not store.nodes[body].locked

    loads = {}
    for top in ids:
        own = set(store.subtree(top))
        solid = [one for one in sorted(own) if one in site.index.boxes and one not in site.index.volumes]
        riders = [rider for body in solid[:20] if survey.is_held(body) for rider in load_of(survey, body, may_go)]
        loads[top] = [rider for rider in dict.fromkeys(riders) if rider not in own]
    return loads


def add_all(maker: Maker, area: Room, additions: Sequence[Addition]) -> dict[str, list[int]]:
    """Make them in the middle of the area. Returns their ids by the name that each was asked for under."""
    store, made = maker.store, dict[str, list[int]]()
    x, z = shapely.Polygon(area.outline).centroid.coords[0]
    windows = [opening for opening in area.openings if opening.kind == "window"]
    curtains = 0
    for addition in progress.each(additions, "Making pieces"):
        kind = maker.registry.require(store, addition.kind)
        stem, number = addition.name or kind.name, 0
        for _ in range(addition.copies):
            name, parameters = stem, addition.parameters
            while addition.copies > 1 and (name == stem or store.find(name)):
                name = names.numbered(stem, number := number + 1)
            if kind.name in DRAPES and curtains < len(windows) and isinstance(parameters, Mapping):
                parameters, curtains = {**_to_cover(area, curtains, kind), **parameters}, curtains + 1
            position = (x, area.floor_height + kind.elevation, z)
            draft = Node(id=0, name=name, primitive="model", position=position, properties=addition.properties)
            piece = store.nodes[maker.add(kind, draft, parameters)]
            if addition.label:
                store.put([piece.carrying(Label.for_object(addition.label, piece.name))])
            made.setdefault(stem, []).append(piece.id)
    _widen_carriers(maker, [one for ids in made.values() for one in ids])
    return made


def spread_lights(store: Store, area: Room, ids: Sequence[int]) -> list[int]:
    """Those that are only a light have no footprint to arrange, and go under the ceiling at even steps."""
    lights = [one for one in ids if store.nodes[one].get(Light) and not bodies.solid_shapes_below(store, one)]
    x0, floor, z0, x1, ceiling, z1 = area.bounds
    outline = shapely.make_valid(shapely.Polygon(area.outline))
    height = ceiling - _BELOW_THE_CEILING if area.faces else floor + _LIGHTS_IN_THE_OPEN
    for number, light in enumerate(lights):
        start, end = number / len(lights), (number + 1) / len(lights)
        if x1 - x0 >= z1 - z0:
            share = outline.intersection(shapely.box(x0 + start * (x1 - x0), z0, x0 + end * (x1 - x0), z1))
        else:
            share = outline.intersection(shapely.box(x0, z0 + start * (z1 - z0), x1, z0 + end * (z1 - z0)))
        spot = share.centroid if share.contains(share.centroid) else share.representative_point()
        pose.transform_nodes(store, [light], position=(round(spot.x, 3), height, round(spot.y, 3)))
    return lights


def _widen_carriers(maker: Maker, ids: Sequence[int]) -> None:
    recipes = {one: recipe for one in ids if (recipe := maker.store.nodes[one].get(Recipe))}
    for carrying, carried in WIDENED_FOR.items():
        carriers, loads = ([one for one in recipes if recipes[one].kind == kind] for kind in (carrying, carried))
        if any("width" in recipes[one].own for one in carriers):
            continue
        for carrier, load in zip(carriers, loads, strict=False):
            present, needed = (recipes[one].parameters.get("width", 0) for one in (carrier, load))
            if 0 < present < needed:
                maker.set_parameters([carrier], {"width": (width := round(needed + 0.07, 1))})
                both = [maker.store.nodes[one].name for one in (carrier, load)]
                maker.note(f"Made {both[0]!r} {width:g} m wide, for {both[1]!r}.")


def _to_cover(area: Room, number: int, kind: Kind) -> dict[str, Any]:
    """The size of a curtain for one of the room's windows."""
    window = [opening for opening in area.openings if opening.kind == "window"][number]
    face = min(area.faces, key=lambda face: face.distance(window.centre))
    along = face.locate(window.centre)[0]
    width = min(window.width + 2 * _BESIDE_A_WINDOW, 2 * along - 0.02, 2 * (face.length - along) - 0.02)
    top = min(window.sill + window.height + 0.25, area.ceiling_height - area.floor_height - 0.02)
    sides = {"width": width, "height": top - kind.elevation}
    return {side: round(length / METRES[kind.units], 3) for side, length in sides.items() if side in kind.parameters}
