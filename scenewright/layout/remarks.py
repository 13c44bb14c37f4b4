"""What a reply says of a layout that holds, but is not all that was hoped for."""

import math
from collections.abc import Iterator

import shapely

from scenewright.core.errors import listed
from scenewright.layout import rects, turning
from scenewright.layout.habit import MACHINE
from scenewright.layout.piece import PieceReader
from scenewright.layout.plot import Plot
from scenewright.layout.search import Draft, Search
from scenewright.layout.walking import free_floor
from scenewright.usage.request import TURNING_CIRCLE
from scenewright.usage.site import Site

_STILL_ITS_PLACE = 2.0
_A_GRAZE = 0.01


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
    for wish in search.misses(draft):
        if wish.rule == "elsewhere":
            yield f"No other good place was found for {wish.piece.name!r}."
        elif wish.rule == "view":
            yield f"{wish.piece.name!r} could not be put square to {brief.pieces[wish.targets[0]].name!r}."
    yield from _on_revised_machines(search, draft)
    yield from _on_clearances_in_aisles(search, draft)


def _on_revised_machines(search: Search, draft: Draft) -> Iterator[str]:
    poses = draft.layout.poses
    moves = {one.name: math.dist(poses[one.index, :2], poses[home, :2]) for one, home in search.brief.homes.items()}
    if moves:
        told = [f"{name!r} moved {far:.2f} m" if far >= 0.005 else f"{name!r} stayed" for name, far in moves.items()]
        yield f"{listed(told, 10)}."
    if far := [repr(name) for name, distance in moves.items() if distance > _STILL_ITS_PLACE]:
        yield f"There was no nearer place for {listed(far)}. Name the neighbours too, and they make room."


def _on_clearances_in_aisles(search: Search, draft: Draft) -> Iterator[str]:
    """The checks allow it, since the floor is free, but a planner would want to know."""
    plot, reaching = search.brief.plot, []
    for piece in search.brief.movers:
        if piece.sort == MACHINE and plot.kept_clear:
            strips = piece.strips(plot.site, plot.floor, False)
            laid = rects.carried(draft.layout.poses[piece.index][None], strips.rects[strips.needed > 0])[0]
            floors = [rects.polygon_of(strip).buffer(-_A_GRAZE) for strip in laid]
            if any(floor.intersects(aisle) for floor in floors for aisle in plot.kept_clear):
                reaching.append(repr(piece.name))
    if reaching:
        yield f"For lack of room, the service clearance of {listed(reaching)} reaches into an aisle."
