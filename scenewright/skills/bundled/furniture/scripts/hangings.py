"""What hangs on the wall of any room."""

import math
from functools import cache

from scenewright.core.material import Material
from scenewright.finishes import finished
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.profiles import prism_mesh

from .kit import Kit, about, ends, piece, span, split, spread, within
from .looks import CHROME, ENAMEL, IRON, OAK, Look

MOUNT = Look(Material("#f6f3ec", 0.9), "mount")
SKY, SUN, HILL, SHORE = (Look(Material(color, 0.9), "art") for color in ("#e4d5bd", "#c8703f", "#7f9486", "#35505c"))
SILVERED = Look(Material("#e9f0f2", 0.02, 1.0), "glass")
DRAPE = Look(finished("fabric", "#d8cfc0"), "main")


@piece(0.2, 0.2, 0.015)
def picture(kit: Kit) -> None:
    face, y = kit.depth / 2 - 0.01, (0, kit.height)
    kit.frame("frame", OAK.soft(0.002), kit.across, y, kit.along, 0.02)
    kit.add("mount", MOUNT, within(kit.across, 0.02), within(y, 0.02), (-kit.depth / 2, face))
    margin = 0.02 + 0.09 * min(kit.width, kit.height)
    x, (bottom, top) = within(kit.across, margin), within(y, margin)
    tall, art = top - bottom, (face, face + 0.002)
    for look, low, high in (SHORE, 0, 0.2), (HILL, 0.2, 0.38), (SKY, 0.38, 1):
        kit.add("art", look, x, (bottom + tall * low, bottom + tall * high), art)
    sun = 0.32 * min(span(x), tall)
    kit.dial("sun", SUN, about(span(x) * 0.18, sun), about(bottom + tall * 0.66, sun), (art[1], art[1] + 0.002))


@piece(0.1, 0.1, 0.01)
def mirror(kit: Kit, round: bool) -> None:
    face, y, frame = kit.depth / 2 - 0.002, (0, kit.height), IRON.of("main")
    shape = kit.dial if round else kit.add
    shape("frame", frame, kit.across, y, (-kit.depth / 2, face))
    shape("glass", SILVERED, within(kit.across, 0.012), within(y, 0.012), (face, kit.depth / 2))


@cache
def _pleats(count: int) -> Mesh:
    wave = [(step / 12, math.cos(step * math.pi / 6) / 4) for step in range(12 * count + 1)]
    return prism_mesh([(x - count / 2, z + side * 0.015) for side in (1, -1) for x, z in wave[::side]], 1)


@piece(0.4, 0.3, 0.08)
def curtain(kit: Kit, open: float) -> None:
    """The cloth hangs clear of the wall, and only the brackets reach it."""
    cloth = (max(kit.depth / 2 - 0.08, 0.02 - kit.depth / 2), kit.depth / 2)
    rail, pole = IRON.of("rail"), about(sum(cloth) / 2, 0.024)
    kit.rod("pole", rail, kit.across, (kit.height - 0.024, kit.height), pole)
    for x in ends(kit.width - 0.06, 0.016):
        kit.add("bracket", rail, x, (kit.height - 0.02, kit.height - 0.004), (-kit.depth / 2, pole[0] + 0.01))
    reach = kit.width - 0.1
    panel = reach / 2 * max(1 - open, 0.12)
    for x in ends(reach, panel):
        mesh = _pleats(kit.count(panel, 0.1, least=2, most=30))
        kit.add("cloth", DRAPE, x, (0, kit.height - 0.02), cloth, "mesh", mesh=mesh)


@piece(0.25, 0.2, 0.06)
def radiator(kit: Kit) -> None:
    back, left, right = -kit.depth / 2, -kit.width / 2, kit.width / 2 - 0.05
    body = (back + 0.025, kit.depth / 2)
    pipe = about(sum(body) / 2, 0.028)
    count = kit.count(right - left, 0.06, least=2, most=40)
    for x in split((left, right), count, (right - left) / count * 0.25):
        kit.add("section", ENAMEL.soft(0.019), x, (0, kit.height), body)
    for y in spread((0.03, kit.height - 0.03), 2, 0.028):
        kit.rod("pipe", ENAMEL, (left + 0.01, right - 0.005), y, pipe)
    for at in within((left, right), 0.06):
        kit.add("bracket", ENAMEL.soft(0), about(at, 0.02), (0.03, kit.height - 0.03), (back, pipe[0] + 0.005))
    kit.rod("valve", CHROME.of("valve"), (right - 0.01, kit.width / 2), (kit.height - 0.06, kit.height - 0.028), pipe)
