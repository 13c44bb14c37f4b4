"""A changing set of boxes in which a look-up costs the same however many lie elsewhere."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import frexp

from scenewright.geometry.bounds import Bounds

_Cell = tuple[int, int, int]
_SMALLEST_CELL = 2.0**-7


class BoxGrid:
    """One hash grid for each class of size. A box is filed by its lowest corner, in cells at least as large as it."""

    def __init__(self) -> None:
        self.boxes: dict[int, Bounds] = {}
        self._grids: dict[tuple[float, float], dict[_Cell, dict[int, Bounds]]] = {}

    def add(self, key: int, box: Bounds) -> None:
        self.boxes[key] = box
        size, cell = _address(box)
        if size not in self._grids:
            self._grids = dict(sorted([*self._grids.items(), (size, {})], reverse=True))
        self._grids[size].setdefault(cell, {})[key] = box

    def discard(self, key: int) -> None:
        box = self.boxes.pop(key, None)
        if box is not None:
            size, cell = _address(box)
            grid = self._grids[size]
            del grid[cell][key]
            if not grid[cell]:
                del grid[cell]
                if not grid:
                    del self._grids[size]

    def meeting(self, box: Bounds) -> Iterator[tuple[int, Bounds]]:
        """The boxes that touch or overlap `box`, which must be finite. Wider classes come first."""
        x0, y0, z0, x1, y1, z1 = box
        for (width, height), grid in self._grids.items():
            cells: Iterable[dict[int, Bounds]] = grid.values()
            if len(grid) > 8:
                xs = range(int(x0 // width) - 1, int(x1 // width) + 1)
                ys = range(int(y0 // height) - 1, int(y1 // height) + 1)
                zs = range(int(z0 // width) - 1, int(z1 // width) + 1)
                if len(xs) * len(ys) * len(zs) < 2 * len(grid):
                    cells = filter(None, map(grid.get, product(xs, ys, zs)))
            for cell in cells:
                for entry in cell.items():
                    left, bottom, back, right, top, front = entry[1]
                    if left <= x1 and right >= x0 and back <= z1 and front >= z0 and bottom <= y1 and top >= y0:
                        yield entry


def _address(box: Bounds) -> tuple[tuple[float, float], _Cell]:
    x0, y0, z0, x1, y1, z1 = box
    # Cells are twice the power of two below the size. Heights go by fours, which keeps the classes few.
    width = 2.0 ** frexp(max(x1 - x0, z1 - z0, _SMALLEST_CELL))[1]
    height = 2.0 ** (frexp(max(y1 - y0, _SMALLEST_CELL))[1] | 1)
    return (width, height), (int(x0 // width), int(y0 // height), int(z0 // width))
