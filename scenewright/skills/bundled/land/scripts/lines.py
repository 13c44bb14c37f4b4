"""Roads, fences and gates. The first two are built on their own path, and again with `ground` once that is known."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from scenewright import Part
from scenewright.components import Course
from scenewright.core.material import Material
from scenewright.finishes import finished
from scenewright.geometry import paths
from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.paths import CentreLine
from scenewright.geometry.sweeps import joined, rectangle, repeated, swept
from scenewright.kinds.kind import refusing
from scenewright.kinds.limits import check_spacing

Points = Sequence[Sequence[float]]
GroundHeights = Callable[[Floats, Floats], Floats]
"""The y of the ground at points given by x and z."""

# They differ so that, where two sorts of road cross, one lies cleanly over the other.
_ROAD_HEIGHTS = {"asphalt": 0.06, "concrete": 0.05, "stone": 0.04, "gravel": 0.03, "sand": 0.02}
_ROAD_STEP = 0.5
_MOST_ROAD_CELLS = 60_000
_ROAD_BED = 0.05
_SAME_LEVEL = 0.15
_LEVEL_DIP = 0.004
_POST_BED = 0.1
_MOST_BARS = 20_000
_TIMBER = finished("pine", "#9c7b55")
_PAINTED = Material("#ece8df", 0.7)
_GUARD_POSTS = Material("#f2c200", 0.5)
_GUARD_BARS = Material("#33363a", 0.5)


def road(
    path: Points,
    width: float,
    height: float | None,
    bend_radius: float | None,
    surface: str,
    drape: bool,
    ground: GroundHeights | None = None,
    crossed: GroundHeights | None = None,
) -> Iterator[Part]:
    """`crossed` gives the top of the roads that it passes under at junctions, and infinity elsewhere."""
    height = road_height(height, surface)
    with refusing():
        line = _line(path, bend_radius, width, 3 * width, ground)
        if ground:
            mesh, line = _draped_road(line, width, height, ground, crossed)
        else:
            top = height - min(_LEVEL_DIP, height / 5) if crossed else height
            mesh = swept(line, rectangle(-width / 2, width / 2, 0, top), plumb=True)
    yield Part("", mesh=mesh, material=finished(surface), components=[Course.of(line, width, ground is not None)])


def road_height(height: float | None, surface: str) -> float:
    return height or _ROAD_HEIGHTS[surface]


def _line(path: Points, radius: float | None, width: float, usual: float, ground: GroundHeights | None) -> CentreLine:
    corners = paths.corners_of(path, flat=ground is not None)
    steps = np.abs(np.diff(corners[:, ::2], axis=0)).max(axis=1)
    if steps.min() < 1e-6:
        place = paths.point_text(corners[steps.argmin()])
        raise ValueError(f"path runs straight up or down at {place}. Its points are [x, y, z] with y up, or [x, z]")
    return paths.bent(corners, radius, width, usual)


def _draped_road(
    line: CentreLine, width: float, height: float, ground: GroundHeights, crossed: GroundHeights | None
) -> tuple[Mesh, CentreLine]:
    step = max(_ROAD_STEP, math.sqrt(line.length * width / _MOST_ROAD_CELLS), line.length / _MOST_ROAD_CELLS)
    across = np.linspace(-width / 2, width / 2, math.ceil(width / step) + 1)
    section = [(x, -_ROAD_BED) for x in across] + [(x, height) for x in across[::-1]]
    stops = line.with_stops(line.stops(step))
    flat = swept(line, np.array(section), plumb=True, rings_at=stops)
    rings = flat.vertices[: len(stops) * len(section)].reshape(len(stops), len(section), 3)
    levels = _above_every_bump(rings[:, : len(across), ::2], ground)
    if crossed:
        tops = crossed(rings[:, : len(across), 0], rings[:, : len(across), 2])
        levels = _tucked_under(levels + height, tops, height) - height
    if line.is_loop:
        levels[0] = levels[-1] = np.maximum(levels[0], levels[-1])
    lifts = np.hstack([levels, levels[:, ::-1]])
    lifts = np.concatenate([lifts.ravel(), lifts[0], lifts[-1]])[: len(flat.vertices)]  # The caps repeat two rings.
    return Mesh(flat.vertices + lifts[:, None] * (0, 1, 0), flat.faces), _laid_on(line, stops, ground)


def _above_every_bump(grid: Floats, ground: GroundHeights) -> Floats:
    """Heights for a grid of [x, z] points, raised where the ground between them would show through."""

    def halved(values: Floats) -> Floats:
        for _ in range(2):
            finer = np.repeat(values, 2, axis=0)
            values = ((finer[1:] + finer[:-1]) / 2).swapaxes(0, 1)
        return values

    finer = halved(grid)
    found = ground(finer[..., 0], finer[..., 1])
    bumps = np.pad(found - halved(found[::2, ::2]), 1)
    nearby = np.lib.stride_tricks.sliding_window_view(bumps, (3, 3))[::2, ::2]
    return np.asarray(found[::2, ::2] + nearby.max(axis=(2, 3)))


def _tucked_under(own: Floats, tops: Floats, height: float) -> Floats:
    """Two surfaces at one level flicker. It dips only a little at the other's edge, so that no grass shows there."""
    covered = np.abs(tops - own) < _SAME_LEVEL
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(covered, 1, mode="edge"), (3, 3))
    depth = np.where(windows.all(axis=(2, 3)), _ROAD_BED, height / 2)
    return np.where(covered, np.minimum(own, tops - depth), own)


def _laid_on(line: CentreLine, stops: Floats, ground: GroundHeights) -> CentreLine:
    points = line.at(stops)[0]
    points[:, 1] = ground(points[:, 0], points[:, 2])
    laid = CentreLine.through(points)
    return replace(laid, length=laid.length * line.length / line.distances[-1])


def fence(
    path: Points,
    height: float,
    width: float,
    bend_radius: float,
    spacing: float,
    style: str,
    drape: bool,
    ground: GroundHeights | None = None,
) -> Iterator[Part]:
    with refusing():
        plan = _line(path, bend_radius, width, 0, ground)
    stops = plan.stops(spacing, at_corners=True)
    check_spacing(spacing, plan.length, 1, int(plan.flares.any(axis=1).sum()))
    line = _laid_on(plan, plan.with_stops(stops), ground) if ground else plan
    spots, ways = plan.at(stops)
    if ground:
        spots[:, 1] = ground(spots[:, 0], spots[:, 2])
    panels = {"rails": _TIMBER, "pickets": _PAINTED, "guard": _GUARD_BARS}[style]
    course = Course.of(line, width, ground is not None)
    yield Part("", mesh=_panels(line, height, width, style), material=panels, components=[course])
    bed, material = _POST_BED if ground else 0.0, _GUARD_POSTS if style == "guard" else panels
    for (x, y, z), (dx, _, dz) in zip(spots.tolist(), ways.tolist(), strict=True):
        turn = (0, math.degrees(math.atan2(dx, dz)), 0)
        size = (width, height + bed, width)
        yield Part("post", "cube", (x, y + (height - bed) / 2, z), size, turn, material=material, role="posts")


def gate(width: float, height: float, depth: float) -> Iterator[Part]:
    pier, beam = min(depth, width / 4), min(0.6 * depth, height / 6)
    for side in (-1, 1):
        spot, size = (side * (width - pier) / 2, (height - beam) / 2, 0), (pier, height - beam, depth)
        yield Part("pier", "cube", spot, size, material=finished("stone"), role="main")
    yield Part("beam", "cube", (0, height - beam / 2, 0), (width, beam, 0.7 * depth), material=_TIMBER, role="beam")


def _panels(line: CentreLine, height: float, width: float, style: str) -> Mesh:
    levels = {"rails": (0.3, 0.58, 0.86), "pickets": (0.25, 0.72), "guard": (0.08, 0.52, 0.96)}[style]
    half = min(height / 24, 0.015 if style == "guard" else 0.05)
    rails = (rectangle(-width / 5, width / 5, height * share - half, height * share + half) for share in levels)
    meshes = [swept(line, section, plumb=True) for section in rails]
    if style != "rails":
        pitch, broad, thick, top = (0.15, 0.08, 0.3, 0.93) if style == "pickets" else (0.08, 0.01, 0.06, 0.96)
        pitch = max(pitch, line.length / _MOST_BARS)
        board = CentreLine.through(np.array([(0, 0, -broad / 2), (0, 0, broad / 2)]))
        bar = swept(board, rectangle(-thick * width, thick * width, 0.08 * height, top * height))
        meshes.append(repeated(bar, *line.at(line.stops(pitch, pitch))))
    return joined(meshes)
