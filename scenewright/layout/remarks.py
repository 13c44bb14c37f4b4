"""What a reply says of a layout that holds, but is not all that was hoped for."""

import math
from collections.abc import Iterator

import shapely

from scenewright.layout import turning
from scenewright.layout.piece import PieceReader
from scenewright.layout.plot import Plot
from scenewright.layout.search import Draft, Search
from scenewright.layout.walking import free_floor
from scenewright.usage.request import TURNING_CIRCLE
from scenewright.usage.site import Site

_STILL_ITS_PLACE = 2.0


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
    for piece, home in brief.homes.items():
        moved = math.dist(draft.layout.poses[piece.index, :2], draft.layout.poses[home, :2])
        if moved > _STILL_ITS_PLACE:
            yield f"{piece.name!r} moved {moved:.1f} m for lack of room. To keep it nearer, name its neighbours too."
