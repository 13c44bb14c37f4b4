"""Saying what does not fit, and what would."""

import math
from collections.abc import Sequence
from dataclasses import replace

from scenewright.core.errors import SceneError, counted, listed
from scenewright.layout.piece import Piece
from scenewright.layout.plot import Plot
from scenewright.layout.rects import HALF_WIDTH
from scenewright.layout.search import Attempt, Draft, Search
from scenewright.spatial.lengths import length_text
from scenewright.usage.needs import kind_needs

_MOST_COVERED = 0.45
_MOST_TRIED_AGAIN = 25


def loss(draft: Draft) -> float:
    """How much a draft leaves out. A room had better lose two chairs than its bed."""
    return sum((100 / max(piece.habit.rank, 10)) ** 2 for piece in draft.left_out)


def check_sizes(plot: Plot, movers: Sequence[Piece]) -> None:
    """Refuse at once what no search could place. What hangs too high for the ceiling is lowered."""
    name, headroom = plot.area.name, plot.ceiling - plot.floor
    for piece in movers:
        height = piece.high - piece.low
        if height > headroom + 1e-6:
            message = f"{piece.name!r} is {length_text(height)} high, and {name!r} only {length_text(headroom)}."
            raise SceneError(f"{message} Shrink it, or drop it.", "no_room", drop=[piece.name])
        piece.low = min(piece.low, plot.ceiling - height)
    if not len(plot.faces) and (hung := [piece.name for piece in movers if piece.habit.stance == "hung"]):
        raise SceneError(f"{name!r} has no wall on which to hang {listed(hung)}. Drop that.", "no_room", drop=hung)
    standing = sorted((one for one in movers if one.habit.stance in ("wall", "free")), key=_area, reverse=True)
    if (covered := sum(map(_area, standing))) > plot.shape.area and len(standing) > 30:
        drop: list[str] = []
        while sum(map(_area, standing[len(drop) :])) > _MOST_COVERED * plot.shape.area:
            drop.append(standing[len(drop)].name)
        raise SceneError(
            f"The pieces cover {covered:.1f} m², and {name!r} has {plot.shape.area:.1f}. About half of a floor can be "
            f"furnished: drop or shrink {counted(len(drop), 'piece')}, such as {listed(drop)}.",
            "no_room",
            drop=drop,
        )


def _area(piece: Piece) -> float:
    return 4 * piece.half[0] * piece.half[1]


def no_room(search: Search, draft: Draft) -> SceneError:
    plot, names = search.brief.plot, [piece.name for piece in draft.left_out]
    piece = max(draft.left_out, key=_area)
    size = f"{2 * piece.half[0]:.2f} × {2 * piece.half[1]:.2f} m"
    width = _widest_that_fits(search, draft, piece)
    shrink = f"{piece.name!r} would fit at a width of {width:g} m" if width else f"{piece.name!r} takes {size}"
    needs = ", ".join(f"{depth:g} m at its {side}" for side, depth in piece.item.needs.sides.items())
    message = (
        f"{plot.area.name!r} has no room for {listed(names, 12)} with doors clear, access to each piece and ways of "
        f"{plot.walkway:g} m. {shrink}{f', and needs {needs}' if needs and not width else ''}. "
        f"Drop or shrink {'it' if len(names) == 1 else 'those'}"
    )
    rest = ": the rest fits." if len(names) < len(search.brief.movers) else "."
    return SceneError(message + rest, "no_room", drop=names, **({"shrink": {piece.name: width}} if width else {}))


def _widest_that_fits(search: Search, draft: Draft, piece: Piece) -> float | None:
    """A width at which it finds a place without ousting another piece. This spoils the piece for further use."""
    if piece.load or len(search.brief.movers) > _MOST_TRIED_AGAIN:
        return None
    full = 2 * piece.half[0]
    for share in (0.88, 0.75, 0.6):
        width = math.floor(full * share * 20) / 20
        if width >= 0.3:
            _narrow(piece, width)
            again = Search(search.brief, search.seed).run(Attempt(2, 8, False, 0.5, (piece,)))[0]
            if set(again.left_out) <= set(draft.left_out) - {piece}:
                return width
    return None


def _narrow(piece: Piece, width: float) -> None:
    left, back, right, front = piece.item.box
    cut, needs = piece.half[0] - width / 2, piece.item.needs
    piece.item = replace(
        piece.item, needs=needs if needs.stated else kind_needs(piece.item.kind or "", needs.sides, width)
    )
    vars(piece.item)["box"] = (left + cut, back, right - cut, front)
    vars(piece).pop("parts", None)
    piece.rect[HALF_WIDTH] = width / 2
