"""What a living room has besides seats and tables."""

from scenewright.core.material import Material
from scenewright.finishes import finished

from .fittings import FRONT_DEPTH, doors
from .kit import Kit, about, ends, piece, split, spread, within
from .looks import BLACK_GLASS, BRASS, IRON, LEGS, OAK, Look

PILE = Look(finished("carpet", "#cfc5b4"), "main")
BORDER = Look(finished("carpet", "#8d8576"), "border")
PLASTIC = Look(Material("#1d1f22", 0.4), "main", 0.004)


@piece(0.2, 0.25, 0.1)
def shelf(kit: Kit) -> None:
    board, back, wood = 0.022, 0.01 - kit.depth / 2, OAK.soft(0)
    inner = about(0, kit.width - 2 * board)
    for x in ends(kit.width, board):
        kit.add("side", OAK.soft(0.002), x, (0, kit.height), kit.along)
    kit.add("back", wood, inner, (0, kit.height), (-kit.depth / 2, back))
    kit.add("plinth", wood, inner, (0, 0.06), (back, kit.depth / 2 - 0.015))
    for y in spread((0.06, kit.height), kit.count(kit.height, 0.36) + 1, board):
        kit.add("board", OAK.soft(0.002), inner, y, (back, kit.depth / 2))


@piece(0.25, 0.35, 0.2)
def cabinet(kit: Kit) -> None:
    under, face = kit.height - 0.025, kit.depth / 2 - FRONT_DEPTH
    kit.legs(LEGS, 0.035, 0.12, inset=0.04)
    kit.add("case", OAK, about(0, kit.width - 0.01), (0.12, under), (-kit.depth / 2, face))
    kit.add("top", OAK, kit.across, (under, kit.height), kit.along)
    leaves = split(about(0, kit.width - 0.03), kit.count(kit.width, 0.45), 0.006)
    doors(kit, OAK, leaves, (0.13, under - 0.008), face, about(min(under - 0.1, 1.05), 0.11), BRASS)


@piece(0.3, 0.2, 0.04)
def tv(kit: Kit) -> None:
    """Its foot is a sound bar, so it looks right both standing and on a wall."""
    back, face = -kit.depth / 2, min(kit.depth / 2 - 0.004, 0.015)
    panel = (0.05, kit.height)
    kit.add("foot", IRON.of("foot").soft(0.01), about(0, kit.width * 0.6), (0, 0.04), kit.along)
    kit.add("back", PLASTIC, about(0, kit.width * 0.4), (0.03, kit.height * 0.7), (back, face - 0.02))
    kit.add("panel", PLASTIC, kit.across, panel, (face - 0.025, face))
    kit.add("screen", BLACK_GLASS.of("screen"), within(kit.across, 0.01), within(panel, 0.01), (face, face + 0.002))


@piece(0.4, 0.001, 0.4)
def rug(kit: Kit, border: bool) -> None:
    y, band = (0, kit.height), 0.08 * border
    kit.add("pile", PILE, within(kit.across, band), y, within(kit.along, band))
    if border:
        for z in ends(kit.depth, band):
            kit.add("border", BORDER, kit.across, y, z)
        for x in ends(kit.width, band):
            kit.add("border", BORDER, x, y, within(kit.along, band))
