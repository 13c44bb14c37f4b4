"""Putting pieces on and under others. It is done first, so that the search moves each stack as one."""

from collections.abc import Sequence
from dataclasses import dataclass

from scenewright.core import pose
from scenewright.core.errors import SceneError
from scenewright.core.store import Store
from scenewright.geometry.transform import Vec3
from scenewright.layout.habits import ALIGNED_ON
from scenewright.layout.piece import Piece, PieceReader
from scenewright.layout.rects import HIGH, LOW
from scenewright.spatial.index import body_index
from scenewright.spatial.move import Wish
from scenewright.spatial.placement import find_pose
from scenewright.spatial.room import Room

_MOST_TRIED = 6


@dataclass(frozen=True)
class _AllBut:
    ids: frozenset[int]

    def __contains__(self, node_id: object) -> bool:
        return node_id not in self.ids


class Stacker:
    def __init__(self, reader: PieceReader, moving: set[int], area: Room) -> None:
        self._reader, self._store, self._moving, self._area = reader, reader.site.store, moving, area

    def by_habit(self, piece: Piece, others: Sequence[Piece]) -> bool:
        for tie in piece.habit.ties:
            leads = [one for one in others if one.sort == tie.lead and self._count(one, piece, others) < tie.most]
            if tie.way == "on" and self.onto_any(piece, leads, others):
                return True
        return False

    def onto_any(self, piece: Piece, carriers: Sequence[Piece], others: Sequence[Piece], relation: str = "on") -> bool:
        """On the one that has fewest of its sort, and has room."""
        ranked = sorted(carriers, key=lambda one: self._count(one, piece, others))
        ranked = [one for one in ranked if one.base is not piece and not _is_a_panel(one)]
        return any(self._put(piece, one, relation) for one in ranked[:_MOST_TRIED])

    def _count(self, carrier: Piece, piece: Piece, others: Sequence[Piece]) -> int:
        count = sum(one.sort == piece.sort for one in carrier.load)
        if not carrier.moves:
            staying = (one for one in others if one.sort == piece.sort and not one.moves and one.low > carrier.low)
            count += sum(carrier.item.hull.intersects(one.item.hull) for one in staying)
        return count

    def _put(self, piece: Piece, carrier: Piece, relation: str) -> bool:
        store = self._store
        stack = [carrier.base]
        for member in stack:
            stack += member.load
        present = frozenset(one for member in stack for one in store.subtree(member.id))
        is_moving = carrier.base.moves
        floor = frozenset(() if self._area.floor is None else (self._area.floor,))
        absent = _AllBut(present | floor) if is_moving else self._moving - present
        before = store.nodes[piece.id]
        turn_by(store, piece.id, carrier.item.heading.yaw - piece.item.heading.yaw, store.world.position(piece.id))
        for align in dict.fromkeys((ALIGNED_ON.get((piece.sort, carrier.sort)) if relation == "on" else None, None)):
            try:
                found = find_pose(store, piece.id, Wish(relation, carrier.id, align=align), absent)
            except SceneError:
                continue
            top = piece.rect[HIGH] + found.position[1] - store.world.position(piece.id)[1]
            if top + carrier.base.low - carrier.base.rect[LOW] > self._area.ceiling_height:
                continue
            pose.transform_nodes(store, [piece.id], position=found.position, rotation=found.rotation)
            body_index(store)
            piece.item = self._reader.read(piece.id, 0.0, True).item
            piece.rect = self._reader.rect_of(piece.item)
            if is_moving:
                carrier.take(piece)
            else:
                piece.carrier, piece.moves = carrier, False
                carrier.load.append(piece)
            return True
        store.put([before])
        body_index(store)
        return False


def _is_a_panel(piece: Piece) -> bool:
    return piece.habit.stance == "hung" and piece.half[1] < 0.075


def turn_by(store: Store, node_id: int, turn: float, position: Vec3) -> None:
    """About Y, and to a new position. What is upright keeps a plain [0, y, 0] as its rotation."""
    x, y, z = store.world.rotation(node_id)
    if not x and not z:
        yaw = round(180 - (180 - y - turn) % 360, 6) + 0.0
        pose.transform_nodes(store, [node_id], rotation=(0.0, yaw, 0.0), position=position)
    else:
        pose.transform_nodes(store, [node_id], rotate=(0.0, turn, 0.0), position=position)
