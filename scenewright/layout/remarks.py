"""What a reply says of a layout that holds, but is not all that was hoped for."""

import math
from collections import defaultdict
from collections.abc import Iterator

import shapely

from scenewright.core.errors import listed
from scenewright.layout import turning
from scenewright.layout.piece import Piece, PieceReader
from scenewright.layout.plot import Plot
from scenewright.layout.search import Draft, Search
from scenewright.layout.walking import free_floor
from scenewright.usage.aisles import clearances_in_aisles
from scenewright.usage.request import TURNING_CIRCLE
from scenewright.usage.site import Site

_STILL_ITS_PLACE = 2.0
_AT_ITS_LEAD = ("around", "seat", "bar", "flank")
"""The ties of pieces that are of no use anywhere else."""


def on(search: Search, draft: Draft, site: Site) -> Iterator[str]:
    """`site` is the scene with the draft written into it."""
    brief, plot = search.brief, search.brief.plot
    if plot.walkway >= turning.WHEELCHAIR and not len(draft.ways.turns):
        floor = free_floor(Plot(site, plot.area, PieceReader(site), (), plot.walkway)).intersection(plot.shape)
        widest = 2 * shapely.maximum_inscribed_circle(floor, 0.002).length if floor.area else 0.0
        widest = math.floor(widest * 100 + 0.45) / 100
        if widest < TURNING_CIRCLE:
            yield (
                f"{plot.area.name!r} has no {TURNING_CIRCLE:g} m turning circle, only {widest:g} m: "
                f"{'drop or shrink a piece' if search.lacks_turning(draft) else 'it is too narrow'}."
            )
    if search.out_of_rows:
        yield f"{plot.area.name!r} is too small for these machines in straight rows, so they stand wherever they fit."
    stranded = defaultdict(list)
    for wish in search.misses(draft):
        if wish.rule == "elsewhere":
            yield f"No other good place was found for {wish.piece.name!r}."
        elif wish.rule == "view":
            yield (
                f"{wish.piece.name!r} does not face {brief.pieces[wish.targets[0]].name!r} squarely; "
                "fewer rules or another seed may let it."
            )
        elif wish.slots and wish.rule in _AT_ITS_LEAD and not _is_steered(search, wish.piece):
            stranded[brief.pieces[wish.targets[0]].name].append(repr(wish.piece.name))
    for lead, followers in stranded.items():
        yield f"There was no place at {lead!r} for {listed(followers)}: put elsewhere in the room."
    yield from _on_revised_machines(search, draft)
    if reaching := clearances_in_aisles(site, {piece.id for piece in brief.movers}):
        yield f"{reaching} There was no room to keep it out."


def _is_steered(search: Search, piece: Piece) -> bool:
    """Then the caller chose its place, or hears of the miss as an unmet rule."""
    return any(wish.is_stated for wish in search.brief.own[piece])


def _on_revised_machines(search: Search, draft: Draft) -> Iterator[str]:
    poses = draft.layout.poses
    moves = {one.name: math.dist(poses[one.index, :2], one.rect[:2]) for one in search.brief.homes}
    if moves:
        told = [f"{name!r} moved {far:.2f} m" if far >= 0.005 else f"{name!r} stayed" for name, far in moves.items()]
        yield f"{listed(told, 10)}."
    sent = {wish.piece.name for wish in search.brief.wishes if wish.is_stated}
    if far := [repr(name) for name, distance in moves.items() if distance > _STILL_ITS_PLACE and name not in sent]:
        yield f"There was no nearer place for {listed(far)}. Name the neighbours too, and they make room."
