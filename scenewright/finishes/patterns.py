"""What each finish looks like, apart from its colour. Every pattern is a square that repeats without a seam."""

from typing import NamedTuple

import numpy as np

from scenewright.finishes.noise import Field, cells, each, noise, places, read


class Pattern(NamedTuple):
    shade: Field
    """The logarithm of each pixel's brightness; only differences count."""
    warmth: float = 0.0
    """How much the darker pixels are also redder, as in wood."""
    joints: Field | None = None
    """The share of each pixel that is mortar or grout, which keeps `joint_color` under any tint."""
    joint_color: str = "#bdb8ae"


def _line(distance: Field, width: float, side: int) -> Field:
    """The share of each pixel that lies in a line. Both lengths are shares of the image."""
    covered: Field = np.clip((width / 2 - distance) * side + 0.5, 0, 1)
    return covered


def _to_edge(place: Field, count: float) -> Field:
    """How far a place is from the nearest of `count` evenly spaced lines."""
    distance: Field = np.abs(place * count - np.rint(place * count)) / count
    return distance


def _wood(seed: int, side: int, rings: int, contrast: float) -> Field:
    """Growth rings that run along u and wander, with pores and broad streaks."""
    _, v = places(side)
    age = v * rings + 0.9 * noise(seed, side, 1.1, rings / 8, 0.02)
    late = np.square(age - np.floor(age))
    streaks = noise(seed + 1, side, 2, rings / 3, 0.6)
    shade: Field = contrast * (0.07 * streaks - 0.26 * late + 0.045 * noise(seed + 2, side, 12, side / 3))
    return shade


def oak() -> Pattern:
    return Pattern(_wood(1, 512, 42, 0.8), 0.3)


def walnut() -> Pattern:
    return Pattern(_wood(4, 512, 30, 1.2) + 0.1 * noise(7, 512, 1.5, 7), 0.2)


def pine() -> Pattern:
    return Pattern(_wood(8, 512, 24, 0.9), 0.6)


def _boards(along: Field, across: Field, board: Field, gaps: Field) -> Pattern:
    """Each board is cut from its own place in one piece of wood."""
    grain = read(_wood(11, 512, 64, 0.9), along + each(1, board), 2 * across + each(2, board))
    return Pattern(grain + 0.15 * each(3, board) - 0.75 * gaps, 0.25)


def planks() -> Pattern:
    """Boards a sixteenth of the image wide and half of it long."""
    side, rows = 1024, 16
    u, v = places(side)
    row = np.floor(v * rows)
    along = (u + (row * 3 % 8) / 16 + 0.02 * each(4, row)) % 1
    gaps = np.maximum(_line(_to_edge(v, rows), 0.0013, side), _line(_to_edge(along, 2), 0.001, side))
    return _boards(along, v, row * 2 + np.floor(along * 2), gaps)


def parquet() -> Pattern:
    """Herringbone, of blocks five times as long as they are wide."""
    side, length, count = 1024, 5, 10
    u, v = places(side)
    x, y = (u + v) * count, (v - u) * count
    column, row = np.floor(x), np.floor(y)
    step = (column - row) % (2 * length)
    lying = step < length
    along = np.where(lying, step + x - column, 2 * length - 1 - step + y - row)
    across = np.where(lying, y - row, x - column)
    # A block is known by its first square, in terms that repeat with the image.
    column, row = column - step * lying, row - (2 * length - 1 - step) * ~lying
    board = ((column + row) % (2 * count) * 2 * count + (column - row) % (2 * count)) * 2 + lying
    edge = np.minimum(_to_edge(across, 1), _to_edge(along, 1 / length)) / count / np.sqrt(2)
    return _boards(along / 20, across / 30, board, _line(edge, 0.0013, side))


def tiles() -> Pattern:
    side, count = 512, 4
    u, v = places(side)
    edge = np.minimum(_to_edge(u, count), _to_edge(v, count))
    tile = np.floor(u * count) + count * np.floor(v * count)
    shade = 0.03 * each(5, tile) + 0.015 * noise(12, side, 8, roughness=0.6) - 0.12 * _line(edge, 0.009, side)
    return Pattern(shade, joints=_line(edge, 0.0048, side), joint_color="#a5a29b")


def _courses(side: int, rows: int, columns: int) -> tuple[Field, Field, Field]:
    """Running bond: each pixel's unit, and its distances to an upright and to a level joint."""
    u, v = places(side)
    row = np.floor(v * rows)
    along = (u + row % 2 / columns / 2) % 1
    return row * columns + np.floor(along * columns), _to_edge(along, columns), _to_edge(v, rows)


def brick() -> Pattern:
    """225 by 75 mm with the joint, at the usual size."""
    side = 768
    unit, upright, level = _courses(side, 24, 8)
    rough = noise(13, side, 50, roughness=0.8)
    edge = np.minimum(upright, level) + 0.0004 * rough
    shade = 0.28 * each(6, unit) + 0.09 * rough + 0.06 * noise(14, side, 10) - 0.3 * _line(edge, 0.009, side)
    return Pattern(shade, -0.15, _line(edge, 0.0052, side), "#b3aca0")


def roof_tiles() -> Pattern:
    side, rows = 512, 8
    unit, upright, _ = _courses(side, rows, 8)
    lap = np.exp(-7 * (places(side)[1] * rows % 1))
    shade = 0.16 * each(7, unit) + 0.06 * noise(15, side, 20, roughness=0.8)
    return Pattern(shade - 0.9 * lap - 0.8 * _line(upright, 0.005, side))


def stone() -> Pattern:
    side, count = 512, 6
    cell, inside = cells(16, side, count)
    rough = noise(17, side, 14, roughness=0.8)
    edge = inside / count + 0.0007 * rough
    shade = 0.25 * each(8, cell) + 0.09 * rough - 0.3 * np.exp(-110 * edge)
    return Pattern(shade, 0.1, _line(edge, 0.006, side), "#77726a")


def marble() -> Pattern:
    side = 512
    u, v = places(side)
    clouds, drift = noise(18, side, 4, roughness=0.7), noise(19, side, 2, roughness=0.4)
    bold = np.exp(-np.abs(np.sin(np.pi * (u + 2 * v + 0.28 * drift))) * 15) * np.clip(0.6 + 0.4 * clouds, 0, 1.4)
    fine = np.exp(-np.abs(np.sin(np.pi * (3 * u + 2 * v + 0.45 * noise(20, side, 3, roughness=0.5)))) * 11)
    return Pattern(0.025 * clouds - 0.55 * bold - 0.16 * fine, -0.05)


def _mottled(seed: int, blotches: float, specks: float, warmth: float = 0.0) -> Pattern:
    return Pattern(blotches * noise(seed, 512, 6, roughness=0.8) + specks * noise(seed + 1, 512, 170), warmth)


def concrete() -> Pattern:
    pores = np.maximum(noise(21, 512, 130) - 2.6, 0)
    return Pattern(_mottled(22, 0.07, 0.03).shade - 0.7 * pores)


def plaster() -> Pattern:
    return _mottled(24, 0.007, 0.01)


def carpet() -> Pattern:
    return _mottled(26, 0.035, 0.13)


def sand() -> Pattern:
    return _mottled(28, 0.045, 0.07, 0.2)


def asphalt() -> Pattern:
    return _mottled(30, 0.06, 0.2)


def granite() -> Pattern:
    return Pattern(0.4 * np.round(noise(32, 256, 60, roughness=0.5)).clip(-2, 2))


def fabric() -> Pattern:
    side, threads = 256, 64
    u, v = places(side)
    weave = np.sin(2 * np.pi * threads * u) * np.sin(2 * np.pi * threads * v)
    return Pattern(0.08 * weave + 0.045 * (noise(33, side, 10, 70) + noise(34, side, 70, 10)))


def leather() -> Pattern:
    _, inside = cells(35, 256, 64)
    return Pattern(0.07 * noise(36, 256, 5, roughness=0.7) - 0.16 * np.exp(-12 * inside), 0.2)


def brushed() -> Pattern:
    return Pattern(0.04 * noise(37, 256, 2, 90) + 0.015 * noise(38, 256, 1.5, 6))


def water() -> Pattern:
    return Pattern(0.25 * np.exp(-3 * np.abs(noise(39, 256, 6, 10))), 0.3)


def grass() -> Pattern:
    blades = noise(40, 512, 190, 90) + noise(41, 512, 90, 190)
    return Pattern(0.15 * blades + 0.11 * noise(42, 512, 12, roughness=0.8), -0.15)


def gravel() -> Pattern:
    cell, inside = cells(43, 384, 30)
    return Pattern(0.35 * each(9, cell) - 0.9 * np.exp(-11 * inside), 0.1)
