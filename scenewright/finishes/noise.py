"""Square random fields whose opposite edges meet. The same seed always gives the same field."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = NDArray[Any]


def noise(seed: int, side: int, across: float, down: float | None = None, roughness: float = 0.0) -> Field:
    """Blotches, about `across` to a row and `down` to a column, with a deviation of 1.

    `roughness`, from 0 to 1, adds ever finer ones.
    """
    rows, columns = np.fft.fftfreq(side, 1 / side).astype(np.float32), np.arange(side // 2 + 1, dtype=np.float32)
    squared = np.square(columns / across) + np.square(rows / (down or across))[:, None]
    gain = (1 + squared) ** (roughness - 2) if roughness else np.exp(-np.minimum(squared, 30))
    gain[0, 0] = 0
    waves = np.random.default_rng(seed).random((*gain.shape, 2), np.float32) - 0.5
    field = np.fft.irfft2(waves.view(np.complex64)[..., 0] * gain, (side, side))
    scaled: Field = field / field.std()
    return scaled


def places(side: int) -> tuple[Field, Field]:
    """A row of u and a column of v, from 0 to 1."""
    steps = (np.arange(side, dtype=np.float32) + 0.5) / side
    return steps[None], steps[:, None]


def each(seed: int, numbers: Field) -> Field:
    """For each whole number, its own value from -1 to 1."""
    values: Field = (np.random.default_rng(seed).random(1021, np.float32) * 2 - 1).take(numbers.astype(int) % 1021)
    return values


def read(field: Field, u: Field, v: Field) -> Field:
    """The field at these places, repeated without end."""
    side = len(field)
    values: Field = field.take(np.floor(v * side).astype(int) % side * side + np.floor(u * side).astype(int) % side)
    return values


def cells(seed: int, side: int, count: int) -> tuple[Field, Field]:
    """Irregular cells, `count` to a row: each pixel's cell, and about how far inside it the pixel is, in cells."""
    u, v = (place * count for place in places(side))
    centres = np.random.default_rng(seed).uniform(0.1, 0.9, (2, count * count)).astype(np.float32)
    nearest, second = np.full((2, side, side), 9, np.float32)
    cell = np.zeros((side, side), int)
    for down, across in np.ndindex(3, 3):
        column, row = np.floor(u) + across - 1, np.floor(v) + down - 1
        number = row.astype(int) % count * count + column.astype(int) % count
        distance = np.hypot(column + centres[0].take(number) - u, row + centres[1].take(number) - v)
        cell = np.where(distance < nearest, number, cell)
        nearest, second = np.minimum(nearest, distance), np.clip(distance, nearest, second)
    return cell, (second - nearest) / 2
