"""The caller's rules: which pieces they name, and afterwards which of them are not met, and why."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from scenewright.core import names
from scenewright.core.errors import SceneError
from scenewright.geometry.boxes import Floats
from scenewright.layout import measures, rects
from scenewright.layout.cast import matching
from scenewright.layout.habit import MACHINE
from scenewright.layout.piece import Piece, PieceReader
from scenewright.layout.request import Rule
from scenewright.layout.wishes import STATED, Brief, Wish, judged, over_targets
from scenewright.spatial import bodies
from scenewright.spatial.lengths import length_text
from scenewright.spatial.room import Face
from scenewright.spatial.zones import zone_as_room
from scenewright.usage.site import Site

_MOST_TARGETS = 300
_LACKS = {
    "against_wall": "with its back to it",
    "corner": "in a corner",
    "in_front_of": "where it was asked to be before it",
    "around": "at it and facing it",
    "on": "on it",
    "under": "under it",
    "aligned": "in line with it",
}


class Named(NamedTuple):
    """A rule for one piece."""

    rule: Rule
    piece: int
    targets: list[int]
    face: Face | None = None
    """The side of a room that the target stands for."""
    together: Sequence[int] = ()
    """All the pieces that the rule names."""


def resolve(site: Site, rules: Sequence[Rule], added: Mapping[str, list[int]], moving: set[int]) -> list[Named]:
    """A pattern stands for those of its matches that may move, if there are any."""
    store, found = site.store, []

    def meant(text: str, label: str) -> list[int]:
        key = names.lookup_key(text, label)
        return added[key] if key in added and not names.is_pattern(text) else matching(store, text, label)

    for number, rule in enumerate(rules):
        ids = meant(rule.name, f"rules[{number}].name")
        ids = [one for one in ids if one in moving] or ids
        side = site.rooms.named_side(names.lookup_key(rule.target)) if rule.target else None
        targets = [side[1].wall] if side else meant(rule.target, f"rules[{number}].target") if rule.target else []
        if len(ids) > _MOST_TARGETS or len(targets) > _MOST_TARGETS:
            raise SceneError(f"rules[{number}] matches more than {_MOST_TARGETS} objects. Send a narrower pattern.")
        if len(ids) == 1 and ids == targets:
            raise SceneError(f"rules[{number}]: {store.nodes[ids[0]].name!r} cannot be its own target.")
        if rule.rule == "aligned" and not targets and len(ids) == 1:
            raise SceneError(f"rules[{number}]: aligned needs a target, or a pattern that names several pieces.")
        for one in ids:
            others = ids if rule.rule == "aligned" and not targets else targets
            if (others := [other for other in others if other != one]) or not targets:
                found.append(Named(rule, one, others, side[1] if side else None, ids))
    return found


class Steering:
    def __init__(self, brief: Brief, reader: PieceReader, pieces: Mapping[int, Piece]) -> None:
        """`pieces` are those that may move, and what they carry, by id."""
        self._brief, self._reader, self._site = brief, reader, reader.site
        self._pieces = {**{piece.id: piece for piece in brief.plot.fixed}, **pieces}
        self._edges: dict[int, list[int]] = {}
        self._stated: list[tuple[Named, str, list[int | Piece]]] = []

    def state(self, named: Named) -> None:
        brief, piece, rule = self._brief, self._piece(named.piece), named.rule.rule
        targets = [target for one in named.targets for target in self._targets(named, one)]
        is_wall = bool(targets) and all(isinstance(one, int) and brief.is_on_a_wall(one) for one in targets)
        if rule == "on" and is_wall:
            rule = "against_wall"
        if not targets:
            if rule not in ("against_wall", "corner", "middle"):
                return  # On the floor, or near the room that it is in: that always holds.
            targets = [*brief.targets_for(rule)]
        elif rule in ("against_wall", "corner") and not is_wall:
            rule = "next_to"
        self._stated.append((named, rule, targets))
        rows = [self._row(one) for one in targets if isinstance(one, int) or one.base is not piece.base]
        is_stacking = rule in ("on", "under") and self._is_stacking(piece, rule, targets)
        if rows and not is_stacking and (piece.base.moves or piece.base in brief.pieces):
            distance = self._distance(named)
            if rule == "near" and (
                riders := [one for one in (piece, targets[0]) if isinstance(one, Piece) and one.carrier]
            ):
                # The search knows only what carries them, whose edge is nearer than they are.
                inset = sum(max(one.base.half) for one in riders)
                distance = max((measures.NEAR if distance is None else distance) - inset, 0.1)
            brief.state(piece.base, rule, rows, distance)

    def _distance(self, named: Named) -> float | None:
        """A row of machines is next to something when only their service clearance lies between.

        It is near a gate when it begins there, since its machines cannot all stand at the gate.
        """
        rule = named.rule
        if (
            rule.distance is not None
            or rule.rule not in ("next_to", "near")
            or self._piece(named.piece).sort != MACHINE
        ):
            return rule.distance
        reach = self._widest_clearance + (0.15 if rule.rule == "next_to" else measures.NEAR)
        if len(named.together) > 1 and all(target in self._brief.openings for target in named.targets):
            reach += sum(2 * (self._piece(one).half[0] + self._widest_clearance) for one in named.together)
        return reach

    @cached_property
    def _widest_clearance(self) -> float:
        depths = [depth for one in self._brief.movers for depth in one.item.needs.sides.values()]
        return max([self._brief.plot.walkway, *depths])

    def _row(self, target: int | Piece) -> int:
        if isinstance(target, int):
            return target
        return target.base.index if target.base in self._brief.pieces else self._brief.landmark(target.rect)

    def _piece(self, node_id: int) -> Piece:
        if node_id not in self._pieces:
            owner = bodies.body_of(self._site.store, node_id)
            above = next((one for one in self._site.store.ancestors(node_id) if one in self._pieces), None)
            if above is not None and self._pieces[above].base.moves:
                return self._pieces[above]
            self._pieces[node_id] = self._pieces.get(owner) or self._reader.read(node_id, self._brief.plot.floor, False)
        return self._pieces[node_id]

    def _targets(self, named: Named, node_id: int) -> Iterator[int | Piece]:
        """Pieces, or the rows of landmarks."""
        brief, store = self._brief, self._site.store
        plot = brief.plot
        faces = [face for room in plot.rooms for face in room.faces if face.wall == node_id]
        if node_id in (plot.area.id, plot.area.floor) or any(node_id in (one.id, one.floor) for one in plot.rooms):
            return
        if node_id in brief.openings:
            yield brief.openings[node_id]
        elif faces:
            for face in [named.face] if named.face in faces else faces:
                yield brief.landmark(np.array(rects.along_edge(face.start, face.end, 0, 0, plot.floor, plot.ceiling)))
        elif plot.conveyors.get(node_id) and named.rule.rule not in ("on", "under"):
            if node_id not in self._edges:
                self._edges[node_id] = [brief.landmark(edge) for edge in plot.conveyors[node_id]]
            yield from self._edges[node_id]
        elif area := zone_as_room(store, node_id) or self._site.rooms.by_id.get(node_id):
            envelope: Any = shapely.Polygon(area.outline).oriented_envelope
            a, b, c = ((x, z) for x, z in shapely.geometry.polygon.orient(envelope).exterior.coords[:3])
            yield brief.landmark(np.array(rects.along_edge(a, b, 0, math.dist(b, c), 0, 0)))
        elif node_id in self._pieces or bodies.solid_shapes_below(store, node_id):
            yield self._piece(node_id)
        else:
            x, y, z = store.world.position(node_id)
            yield brief.landmark(np.array(rects.rect(x, z, (0.01, 0.01), store.world.rotation(node_id)[1], y, y)))

    @staticmethod
    def _is_stacking(piece: Piece, rule: str, targets: Sequence[int | Piece]) -> bool:
        """Whether it takes resting on something or being tucked under it, and not only a place in plan."""
        return all(isinstance(one, Piece) and is_stacking(piece, rule, one) for one in targets)

    def unmet(self, poses: Floats) -> list[dict[str, Any]]:
        """Judged by where each piece now is in the scene."""
        found, walls = [], poses[self._brief.walls]
        for named, rule, targets in self._stated:
            piece = self._piece(named.piece)
            if rule in ("on", "under") and (piece.carrier in targets or any(one in piece.load for one in targets)):
                continue
            own = self._now(piece.base if rule in ("against_wall", "corner", "middle") else piece)
            rows = rects.table([poses[one] if isinstance(one, int) else self._now(one) for one in targets])
            if rule in ("on", "under") and self._is_stacking(piece, rule, targets):
                if not piece.moves and _is_stacked(own, rows, rule):
                    continue
                why = f"There is no free place for it {rule} {named.rule.target!r}, so it stands elsewhere."
            else:
                wish = Wish(piece, rule, [], self._distance(named), STATED)
                if not len(rows) or over_targets(wish, judged(wish, own[None], rows, walls)[0])[0] <= 1e-4:
                    continue
                why = f"{_how_it_is(rule, own, rows)} {self._cause(named, piece)}"
            if not piece.base.moves and piece.carrier is None:
                why = f"{_how_it_is(rule, own, rows)} It stays put, since it is not in names."
            given = {key: value for key, value in named.rule._asdict().items() if value is not None}
            found.append({**given, "name": piece.name, "why": why})
        return found

    def _now(self, piece: Piece) -> Floats:
        return self._reader.rect_of(self._reader.read(piece.id, 0.0, piece.moves).item, False)

    def _cause(self, named: Named, piece: Piece) -> str:
        others = [
            one.rule for one, _, _ in self._stated if one is not named and self._piece(one.piece).base is piece.base
        ]
        also = " and ".join(dict.fromkeys(" ".join(filter(None, (one.rule, one.target))) for one in others[:3]))
        keeps = "leaves doors, windows, walkways and the other pieces usable"
        return f"No place was found that meets this{f' together with {also},' if also else ''} and {keeps}."


def is_stacking(piece: Piece, rule: str, target: Piece) -> bool:
    if rule == "on":
        return target.habit.stance != "flat"
    is_overhead = target.habit.stance == "hung" or target.low > piece.high - 0.01
    return rule == "under" and piece.habit.stance != "flat" and not is_overhead


def _is_stacked(own: Floats, targets: Floats, rule: str) -> bool:
    is_level = (
        own[rects.LOW] > targets[:, rects.LOW] + 0.02 if rule == "on" else own[rects.HIGH] < targets[:, rects.HIGH]
    )
    return bool((is_level & (measures.on(own, targets, None)[0] == 0)).any())


def _how_it_is(rule: str, own: Floats, targets: Floats) -> str:
    gap = length_text(round(float(rects.gaps(own, targets).min()), 2))
    if rule == "facing":
        x, z, _, _ = rects.seen_from(own, targets)
        return f"It is turned {np.degrees(np.abs(np.arctan2(x, z))).min():.0f}° from its target, which is {gap} away."
    if rule == "middle":
        return f"Its centre is {length_text(round(math.dist(own[:2], targets[0, :2]), 2))} from the middle."
    place = "the wall" if rule in ("against_wall", "corner") else "its target"
    return f"It is {gap} from {place}" + (f", but not {_LACKS[rule]}." if rule in _LACKS else ".")
