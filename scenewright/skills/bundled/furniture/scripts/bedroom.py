"""Beds, and what stands around them."""

from scenewright.finishes import finished

from .fittings import FRONT_DEPTH, drawers
from .kit import Kit, about, ends, piece, split
from .looks import IRON, LEGS, OAK, PAINT, WALNUT, Look

DUVET = Look(finished("fabric", "#6f8fb3"), "main", 0.07)
SHEETS = Look(finished("fabric", "#f7f5f0"), "sheets", 0.05)
PILLOWS = SHEETS.of("pillows").soft(0.14)


@piece(0.6, 0.65, 1.2)
def bed(kit: Kit) -> None:
    top, head, foot = min(kit.height * 0.55, 0.6 / kit.scale), 0.06 - kit.depth / 2, kit.depth / 2
    rail = top * 0.55
    kit.add("headboard", WALNUT.soft(0.015), kit.across, (0, kit.height), (-foot, head))
    kit.add("footboard", WALNUT.soft(0.008), kit.across, (0, rail + 0.05), (foot - 0.04, foot))
    for x in ends(kit.width, 0.03):
        kit.add("rail", WALNUT, x, (rail - 0.16, rail), (head, foot - 0.04))
    fold, low = head + 0.55, rail - 0.1
    kit.add("mattress", SHEETS, about(0, kit.width - 0.06), (low, top - 0.04), (head, fold + 0.1))
    kit.add("duvet", DUVET, about(0, kit.width - 0.02), (low, top), (fold + 0.18, foot - 0.035))
    kit.add("fold", SHEETS.soft(0.06), about(0, kit.width - 0.01), (low, top), (fold, fold + 0.28))
    for x in split(about(0, kit.width - 0.16), 1 if kit.width * kit.scale < 1.2 else 2, 0.04):
        kit.add("pillow", PILLOWS, x, (top - 0.06, top + 0.1), (head + 0.02, head + 0.48))


def _chest(kit: Kit, columns: int, rows: int) -> None:
    under, face = kit.height - 0.02, kit.depth / 2 - FRONT_DEPTH
    kit.legs(LEGS, 0.035, 0.14, inset=0.04)
    kit.add("case", OAK, about(0, kit.width - 0.02), (0.14, under), (-kit.depth / 2, face))
    kit.add("top", OAK, kit.across, (under, kit.height), kit.along)
    for x in split(about(0, kit.width - 0.06), columns, 0.006):
        drawers(kit, PAINT, x, (0.16, under - 0.015), face, rows)


@piece(0.25, 0.3, 0.2)
def nightstand(kit: Kit) -> None:
    _chest(kit, 1, 2)


@piece(0.3, 0.35, 0.2)
def dresser(kit: Kit) -> None:
    _chest(kit, kit.count(kit.width, 0.65), kit.count(kit.height - 0.2, 0.21))


@piece(0.3, 0.6, 0.25)
def wardrobe(kit: Kit) -> None:
    under, back, face = kit.height - 0.03, -kit.depth / 2, kit.depth / 2 - 0.045
    kit.add("plinth", WALNUT.soft(0), about(0, kit.width - 0.06), (0, 0.08), (back, face - 0.02))
    kit.add("case", OAK, about(0, kit.width - 0.02), (0.08, under), (back, face))
    kit.add("top", WALNUT, kit.across, (under, kit.height), kit.along)
    for index, x in enumerate(split(about(0, kit.width - 0.05), kit.count(kit.width, 0.6), 0.008)):
        kit.add("door", OAK, x, (0.1, under - 0.015), (face, face + 0.02))
        grip = about(x[0] + 0.05 if index % 2 else x[1] - 0.05, 0.014)
        kit.rod("handle", IRON.of("handles"), grip, about(kit.height * 0.52, 0.26), (face + 0.02, face + 0.045))
