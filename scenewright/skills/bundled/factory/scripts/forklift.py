"""A counterbalance truck, with its forks toward +Z."""

from collections.abc import Iterator

from scenewright import Part
from scenewright.core.material import Material

_PAINT = Material("#e8a317", 0.45)
_STEEL = Material("#33363a", 0.5)
_RUBBER = Material("#1c1c1e", 0.9)

Span = tuple[float, float]


def forklift(width: float, height: float, depth: float) -> Iterator[Part]:
    def block(name: str, x: Span, y: Span, z: Span, material: Material, role: str = "frame") -> Part:
        """Each span is a share: of the width from the middle, of the height, and of the depth from the back."""
        middle = (sum(x) / 2 * width, sum(y) / 2 * height, (sum(z) / 2 - 0.5) * depth)
        size = (abs(x[1] - x[0]) * width, (y[1] - y[0]) * height, (z[1] - z[0]) * depth)
        return Part(name, "cube", middle, size, material=material, role=role)

    yield block("body", (-0.46, 0.46), (0.07, 0.33), (0.02, 0.6), _PAINT, "main")
    yield block("counterweight", (-0.48, 0.48), (0.28, 0.52), (0, 0.17), _PAINT, "main")
    yield block("bonnet", (-0.44, 0.44), (0.33, 0.44), (0.17, 0.38), _PAINT, "main")
    yield block("seat", (-0.2, 0.2), (0.44, 0.49), (0.22, 0.36), _RUBBER, "seat")
    yield block("backrest", (-0.2, 0.2), (0.44, 0.68), (0.19, 0.22), _RUBBER, "seat")
    yield block("console", (-0.3, 0.3), (0.33, 0.58), (0.51, 0.57), _STEEL)
    yield block("guard", (-0.45, 0.45), (0.94, 0.965), (0.14, 0.58), _STEEL)
    yield block("carriage", (-0.42, 0.42), (0.06, 0.28), (0.65, 0.665), _STEEL)
    yield block("crossbar", (-0.24, 0.24), (0.95, 0.99), (0.615, 0.645), _STEEL)
    wheel = min(0.27 * height, 0.2 * depth)
    for side in (-1, 1):
        for z in ((0.145, 0.165), (0.555, 0.575)):
            yield block("post", (side * 0.39, side * 0.44), (0.33, 0.94), z, _STEEL)
        yield block("mast", (side * 0.24, side * 0.32), (0.05, 1), (0.61, 0.65), _STEEL)
        yield block("fork", (side * 0.2, side * 0.3), (0.04, 0.06), (0.65, 1), _STEEL, "forks")
        for along in (0.13, 0.5):
            spot, size = (side * 0.41 * width, wheel / 2, (along - 0.5) * depth), (wheel, 0.18 * width, wheel)
            yield Part("wheel", "cylinder", spot, size, (0, 0, 90), material=_RUBBER, role="wheels")
