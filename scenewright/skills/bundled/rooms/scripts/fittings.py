"""The parts of doors and windows. While shut, all of it stays within the wall, so furniture can stand flush."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from scenewright import Part
from scenewright.core.material import Material
from scenewright.finishes import finished

_FRAME = 0.05
_LEAF = 0.04
_TRIM = Material("#fafaf7")
_WOOD = finished("oak", "#9a6b43")
_BRASS = Material("#d4b668", roughness=0.35, metallic=1.0)
_GLASS = Material("#a9d3ea", roughness=0.1, opacity=0.35, alpha_mode="blend")

Range = tuple[float, float]


def _mounted(build: Callable[..., Iterable[Part]]) -> Callable[..., list[Part]]:
    """In a wall its position is the middle of the hole. On its own it stands on its position, as furniture does."""

    def parts(**given: Any) -> list[Part]:
        lift = given["height"] / 2 if given["mount"] == "free" else 0.0
        return [replace(part, position=(x, y + lift, z)) for part in build(**given) for x, y, z in [part.position]]

    return parts


def _block(name: str, x: Range, y: Range, depth: float, material: Material, role: str, z: float = 0.0) -> Part:
    return Part(
        name, "cube", (sum(x) / 2, sum(y) / 2, z), (x[1] - x[0], y[1] - y[0], depth), material=material, role=role
    )


def _framed(width: float, height: float, depth: float, has_sill: bool, role: str) -> tuple[list[Part], Range, Range]:
    """The frame that lines the hole, and the width and height that it leaves."""
    x, y = width / 2, height / 2
    across, up = (_FRAME - x, x - _FRAME), (has_sill * _FRAME - y, y - _FRAME)
    blocks = [((-x, across[0]), (-y, y)), (across, (up[1], y)), ((across[1], x), (-y, y))]
    blocks += [(across, (-y, up[0]))] if has_sill else []
    return [_block("frame", *block, depth, _TRIM, role) for block in blocks], across, up


@_mounted
def doorway(width: float, height: float, depth: float, **_: Any) -> list[Part]:
    return _framed(width, height, depth, False, "main")[0]


@_mounted
def door(width: float, height: float, depth: float, hinge: str, open: float, mount: str, **_: Any) -> Iterator[Part]:
    frame, (left, right), (bottom, top) = _framed(width, height, depth, False, "frame")
    yield from frame
    toward, facing = 1 if hinge == "left" else -1, -1 if mount == "outward" else 1
    span, thickness, angle = right - left, min(_LEAF, depth / 2), math.radians(open)
    # An open leaf turns about the edge of its frame, and so clears the wall at any angle.
    pivot = (left if hinge == "left" else right, facing * (depth if open else thickness) / 2)

    def on_leaf(name: str, along: float, y: float, size: tuple[float, ...], material: Material, role: str) -> Part:
        x = pivot[0] + toward * (along * math.cos(angle) + thickness / 2 * math.sin(angle))
        z = pivot[1] + facing * (along * math.sin(angle) - thickness / 2 * math.cos(angle))
        return Part(name, "cube", (x, y, z), size, (0, -toward * facing * open, 0), material=material, role=role)

    yield on_leaf("leaf", span / 2, (bottom + top) / 2, (span, top - bottom, thickness), _WOOD, "main")
    handle = (0.16 * span, 0.024, min(depth - 0.01, 0.11))
    yield on_leaf("handle", 0.86 * span, (bottom + top) / 2, handle, _BRASS, "handle")


@_mounted
def sliding_door(width: float, height: float, depth: float, hinge: str, open: float, **_: Any) -> Iterator[Part]:
    """Two glazed panels, of which one slides before the other, toward the `hinge` side."""
    frame, (left, right), up = _framed(width, height, depth, False, "main")
    yield from frame
    side, half, thickness = -1 if hinge == "left" else 1, (right - left) / 2, min(_LEAF, depth / 3)
    rail = min(_FRAME, half / 4)
    for name, middle, z in (("fixed", side * half / 2, -1), ("panel", side * half * (min(open / 90, 1) - 0.5), 1)):
        x, y = (middle - half / 2, middle + half / 2), (up[0] + rail, up[1] - rail)
        pane = (x[0] + rail, x[1] - rail)
        for block in (((x[0], pane[0]), up), ((pane[1], x[1]), up), (pane, (up[0], y[0])), (pane, (y[1], up[1]))):
            yield _block(name, *block, thickness, _TRIM, "main", z * thickness / 2)
        yield _block("glass", pane, y, thickness / 4, _GLASS, "glass", z * thickness / 2)


@_mounted
def window(width: float, height: float, depth: float, **_: Any) -> Iterator[Part]:
    frame, (left, right), up = _framed(width, height, depth, True, "main")
    yield from frame
    yield _block("glass", (left, right), up, 0.01, _GLASS, "glass")
    panes = min(max(1, round((right - left) / 0.65)), 12)
    for number in range(1, panes):
        middle = left + (right - left) * number / panes
        yield _block(f"bar_{number}", (middle - 0.02, middle + 0.02), up, min(0.05, depth), _TRIM, "main")
