"""Where a wall's openings go, and the blocks that are left around them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from scenewright import SceneError

_USUAL = {"door": ("front", 0.9, 2.1, 0.0), "doorway": ("front", 0.9, 2.1, 0.0), "window": ("back", 1.2, 1.2, 0.9)}
_LINTEL = 0.1
_SLACK = 1e-6


class Span(NamedTuple):
    """A rectangle on a wall, measured from its middle at the floor."""

    left: float
    right: float
    bottom: float
    top: float

    def overlaps(self, other: "Span") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        return min(across, min(self.top, other.top) - max(self.bottom, other.bottom)) > _SLACK

    def inset(self, margin: float) -> "Span":
        return Span(self.left + margin, self.right - margin, self.bottom + margin, self.top - margin)

    def mirrored(self) -> "Span":
        return self._replace(left=-self.right, right=-self.left)


class Opening(NamedTuple):
    kind: str
    wall: str
    span: Span


def lay_out(wanted: Sequence[Mapping[str, Any]], lengths: Mapping[str, float], height: float) -> list[Opening]:
    openings = [_fitted(given, f"openings[{index}]", lengths, height) for index, given in enumerate(wanted)]
    for (i, first), (j, second) in combinations(enumerate(openings), 2):
        if first.wall == second.wall and first.span.overlaps(second.span):
            apart = (first.span.right - first.span.left + second.span.right - second.span.left) / 2
            raise SceneError(
                f"openings[{i}] and openings[{j}] overlap in the {first.wall} wall. Give them offsets at least "
                f"{apart:g} m apart, such as {-apart / 2 - 0.1:g} and {apart / 2 + 0.1:g}, or use another wall."
            )
    return openings


def _fitted(given: Mapping[str, Any], label: str, lengths: Mapping[str, float], room_height: float) -> Opening:
    """A usual size gives way to a small room, but one that was asked for does not."""
    kind = given["kind"]
    wall, width, height, sill = _USUAL[kind]
    wall = given.get("wall", wall)
    width = given.get("width", min(width, lengths[wall] - 2 * _LINTEL))
    sill = given.get("sill", max(0.0, min(sill, room_height - _LINTEL - given.get("height", 0.6))))
    height = given.get("height", max(0.2, min(height, room_height - _LINTEL - sill)))
    offset, play = given.get("offset", 0.0), (lengths[wall] - width) / 2
    if play < -_SLACK:
        raise SceneError(f"{label}.width must be at most {lengths[wall]:g} m, the length of the {wall} wall.")
    if abs(offset) > play + _SLACK:
        raise SceneError(
            f"{label}.offset is from the middle of the {wall} wall, so for this {kind} it must be from {-play:g} to "
            f"{play:g}, not {offset:g}."
        )
    if sill + height > room_height + _SLACK:
        raise SceneError(f"{label}: sill plus height is {sill + height:g} m, but the walls are {room_height:g} m high.")
    return Opening(kind, wall, Span(offset - width / 2, offset + width / 2, sill, sill + height))


def blocks(wall: Span, holes: Sequence[Span]) -> Iterator[Span]:
    """Upright strips that cover the wall and none of its holes."""
    edges = sorted({wall.left, wall.right, *(edge for hole in holes for edge in (hole.left, hole.right))})
    for left, right in pairwise(edges):
        crossed = sorted((hole.bottom, hole.top) for hole in holes if hole.left < (left + right) / 2 < hole.right)
        levels = [wall.bottom, *(level for pair in crossed for level in pair), wall.top]
        for bottom, top in zip(levels[::2], levels[1::2], strict=True):
            if min(right - left, top - bottom) > 10 * _SLACK:
                yield Span(left, right, bottom, top)
