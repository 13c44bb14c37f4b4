"""What is left of a door when it stands open."""

from collections.abc import Sequence

from scenewright.components import Made
from scenewright.core.store import Store
from scenewright.geometry.piece import Piece
from scenewright.spatial import bodies
from scenewright.spatial.heading import Heading


def frame_of(store: Store, door: int, shapes: Sequence[int]) -> list[int]:
    """The jambs, head and sill among a door's shapes. Where no kind has named them, they are told by their place."""
    if named := [one for one in shapes if (made := store.nodes[one].get(Made)) and made.part.startswith("frame")]:
        return named
    heading, whole = Heading.of(store, door), bodies.assemble(store, shapes)
    x0, bottom, z0, x1, top, z1 = heading.box(whole)
    along, left, right = (heading.right, x0, x1) if x1 - x0 >= z1 - z0 else (heading.front, z0, z1)
    width, height = right - left, top - bottom

    def is_frame(piece: Piece) -> bool:
        low, high = piece.span(along)
        is_jamb = high - low <= width / 5 and piece.bounds[4] - piece.bounds[1] >= 0.7 * height
        is_at_an_end = high <= left + width / 4 or low >= right - width / 4
        return (
            (is_jamb and is_at_an_end) or piece.bounds[1] >= top - height / 5 or piece.bounds[4] <= bottom + height / 20
        )

    return [shape for shape, piece in zip(shapes, whole.pieces, strict=True) if is_frame(piece)]
