"""Small things that stand on floors and tables."""

import math

from scenewright import Part
from scenewright.components import Light
from scenewright.core.material import Material

from .kit import Kit, about, piece
from .looks import BRASS, Look

SHADE = Look(Material("#f4e3bd", 0.9), "main")
TERRACOTTA = Look(Material("#b9653f", 0.85), "main")
SOIL = Look(Material("#3f2e22", 1.0), "soil")
BARK = Look(Material("#7a5236", 0.6), "stem")
GREENS = [Look(Material(color, 0.45), "leaves") for color in ("#3f7d3c", "#5a9a48", "#2f6a39")]
GLAZE = Look(Material("#4f8fb8", 0.25), "main")

_WARM_WHITE = (1.0, 0.74, 0.48)  # Linear.
_GOLDEN_ANGLE = 137.5


@piece(0.1, 0.15, 0.1)
def lamp(kit: Kit, lumens: float) -> None:
    rim = kit.height - min(kit.height * 0.42, kit.width * 0.75)
    kit.round("base", BRASS.of("base"), 0.6, (0, 0.02))
    kit.round("stem", BRASS.of("base"), 0.07, (0.02, rim + 0.01))
    # It is open at both ends, or in other programs it would shut the light in.
    kit.round("shade", SHADE, 1, (rim, kit.height), [(1, 0), (0.62, 1), (0.6, 1), (0.98, 0), (1, 0)])
    kit.add("spoke", BRASS.of("base"), about(0, kit.width * 0.97), (rim + 0.002, rim + 0.005), about(0, 0.003))
    if lumens:
        bulb = (0, kit.scale * (rim + kit.height) / 2, 0)
        light = Light("point", _WARM_WHITE, lumens / (4 * math.pi))
        kit.parts.append(Part("light", "light", bulb, components=(light,)))


@piece(0.6, 1.1, 0.6)
def plant(kit: Kit) -> None:
    """Leaves spiral up the stem. Four level ones reach the sides of the box, and an upright one its top."""
    rim = kit.height * 0.3
    kit.round("pot", TERRACOTTA, 0.56, (0, rim), [(0.7, 0), (0.92, 0.85), (1, 0.85), (1, 1), (0.88, 1), (0.86, 0.9)])
    kit.round("soil", SOIL, 0.485, (rim * 0.88, rim * 0.94))
    kit.round("stem", BARK, 0.04, (rim * 0.9, kit.height * 0.84))
    reach, crown = min(kit.width, kit.depth) / 2, kit.height - rim
    broad, thin = reach * 0.48, reach * 0.07
    for index, sign in enumerate((-1, 1)):
        low, high = about(rim + crown * (0.2 + 0.05 * index), thin), about(rim + crown * (0.3 + 0.05 * index), thin)
        kit.add("leaf", GREENS[index], (0, sign * kit.width / 2), low, about(0, broad), "sphere")
        kit.add("leaf", GREENS[2 - index], about(0, broad), high, (0, sign * kit.depth / 2), "sphere")
    length, leaves = min(reach * 1.02, crown * 0.4), 13
    for index in range(leaves):
        rise = index / (leaves - 1)
        pitch, yaw = 22 + 36 * rise, 45 + index * _GOLDEN_ANGLE % 360
        out, up = (length / 2 * wave(math.radians(pitch)) for wave in (math.cos, math.sin))
        x, z = (out * wave(math.radians(yaw)) for wave in (math.sin, math.cos))
        center = (x, rim + crown * (0.22 + 0.42 * rise) + up, z)
        kit.turned("leaf", GREENS[index % 3], center, (broad, thin, length), "sphere", rotation=(-pitch, yaw, 0))
    kit.add("leaf", GREENS[1], about(0, broad * 0.8), (kit.height * 0.74, kit.height), about(0, thin), "sphere")


@piece(0.11, 0.095, 0.08)
def cup(kit: Kit) -> None:
    left, wall = -kit.width / 2, kit.width * 0.23
    hollow = [(0.8, 0), (0.95, 0.05), (1, 0.16), (1, 1), (0.9, 1), (0.9, 0.16), (0.8, 0.07)]
    kit.add("body", GLAZE, (left, wall), (0, kit.height), kit.along, "lathe", profile=hollow)
    # Half a ring, whose ends are sunk in the wall without coming through it.
    arc = [(math.sin(math.pi * step / 12), math.cos(math.pi * step / 12)) for step in range(13)]
    outline = [(x - 0.5, z) for x, z in arc] + [(0.7 * x - 0.5, 0.72 * z) for x, z in reversed(arc)]
    start = wall - kit.width * 0.018
    center = ((start + kit.width / 2) / 2, kit.height * 0.55, 0)
    size = (kit.width / 2 - start, kit.depth * 0.15, kit.height * 0.64)
    kit.turned("handle", GLAZE, center, size, "prism", rotation=(90, 0, 0), outline=outline)
