"""What people sit, sleep and work on, and keep things in."""

from scenewright.core.material import Material

from .kit import BRASS, IRON, LINEN, OAK, PAINT, WALNUT, Kit, Range, about, ends, piece, split, spread

FABRIC = Material("#5f7d8c", 0.95)
DUVET = Material("#6f8fb3", 0.95)


@piece(0.4, 0.25, 0.4)
def table(kit: Kit) -> None:
    under = kit.height - 0.035
    kit.add("top", OAK, kit.across, (under, kit.height), kit.along)
    kit.legs(OAK, 0.06, under, inset=0.05)
    apron = (under - 0.07, under)
    for z in ends(kit.depth - 0.13, 0.02):
        kit.add("apron", OAK, about(0, kit.width - 0.22), apron, z)
    for x in ends(kit.width - 0.13, 0.02):
        kit.add("apron", OAK, x, apron, about(0, kit.depth - 0.22))


def _drawers(kit: Kit, material: Material, x: Range, y: Range, face: float, count: int) -> None:
    """Fronts and handles, which stand 0.035 m out from `face`."""
    for level in split(y, count, 0.012):
        kit.add("drawer", material, x, level, (face, face + 0.015))
        kit.add("handle", BRASS, about(sum(x) / 2, 0.11), about(sum(level) / 2, 0.014), (face + 0.015, face + 0.035))


@piece(0.7, 0.45, 0.3)
def desk(kit: Kit) -> None:
    under, right, front = kit.height - 0.03, kit.width / 2 - 0.02, kit.depth / 2 - 0.04
    back = 0.02 - kit.depth / 2
    kit.add("top", OAK, kit.across, (under, kit.height), kit.along)
    kit.add("cabinet", OAK, (right - 0.38, right), (0, under), (back, front))
    _drawers(kit, PAINT, (right - 0.365, right - 0.015), (0.06, under - 0.015), front, 3)
    kit.add("side", OAK, (-right, 0.03 - right), (0, under), (back, front))
    kit.add("panel", OAK, (0.03 - right, right - 0.38), (under - 0.3, under), (back, back + 0.02))


@piece(0.3, 0.5, 0.3)
def chair(kit: Kit) -> None:
    seat, post = kit.height * 0.45 / 0.88, 0.035
    back, front = ends(kit.depth, post)
    kit.add("seat", OAK, kit.across, (seat - 0.035, seat), (back[1], front[1]))
    for x in ends(kit.width, post):
        kit.add("post", WALNUT, x, (0, kit.height), back)
        kit.add("leg", WALNUT, x, (0, seat - 0.035), (front[0] - 0.015, front[1] - 0.015))
        kit.add("rail", WALNUT, about(sum(x) / 2, 0.02), (seat - 0.08, seat - 0.035), (back[1], front[0] - 0.015))
    for y in split((seat + (kit.height - seat) * 0.35, kit.height - 0.01), 2, 0.05):
        kit.add("back", OAK, about(0, kit.width - 2 * post), y, about(sum(back) / 2, 0.02))


@piece(0.8, 0.6, 0.55)
def sofa(kit: Kit) -> None:
    seat, arm, back = kit.height * 0.53, 0.18, -kit.depth / 2
    inner = about(0, kit.width - 2 * arm)
    kit.legs(WALNUT, 0.06, 0.1, inset=0.05)
    kit.add("base", FABRIC, inner, (0.1, seat - 0.15), (back + 0.14, kit.depth / 2 - 0.03))
    kit.add("back", FABRIC, inner, (0.1, kit.height - 0.08), (back, back + 0.14))
    for x in ends(kit.width, arm):
        kit.add("arm", FABRIC, x, (0.1, seat + 0.17), (back, kit.depth / 2 - 0.02))
    for x in split(inner, kit.count(inner[1] * 2, 0.62), 0.015):
        kit.add("seat", FABRIC, x, (seat - 0.15, seat), (back + 0.14, kit.depth / 2))
        kit.add("cushion", FABRIC, x, (seat, kit.height), (back + 0.14, back + 0.3))


@piece(0.6, 0.65, 1.2)
def bed(kit: Kit) -> None:
    top, head, foot = min(kit.height * 0.55, 0.6 / kit.scale), 0.06 - kit.depth / 2, kit.depth / 2
    rail = top * 0.55
    kit.add("headboard", WALNUT, kit.across, (0, kit.height), (-foot, head))
    kit.add("footboard", WALNUT, kit.across, (0, rail + 0.05), (foot - 0.04, foot))
    for x in ends(kit.width, 0.03):
        kit.add("rail", WALNUT, x, (rail - 0.16, rail), (head, foot - 0.04))
    sheet, fold = about(0, kit.width - 0.06), head + 0.55
    kit.add("mattress", LINEN, sheet, (rail - 0.1, top - 0.03), (head, fold))
    kit.add("duvet", DUVET, about(0, kit.width - 0.02), (rail - 0.1, top), (fold + 0.18, foot - 0.04))
    kit.add("fold", LINEN, about(0, kit.width - 0.02), (rail - 0.1, top), (fold, fold + 0.18))
    for x in split(about(0, kit.width - 0.2), 1 if kit.width * kit.scale < 1.2 else 2, 0.06):
        kit.add("pillow", LINEN, x, (top - 0.07, top + 0.1), (head + 0.04, head + 0.48), "sphere")


@piece(0.25, 0.3, 0.2)
def nightstand(kit: Kit) -> None:
    under, face = kit.height - 0.02, kit.depth / 2 - 0.035
    kit.legs(WALNUT, 0.035, 0.14, inset=0.04)
    kit.add("case", OAK, about(0, kit.width - 0.02), (0.14, under), (-kit.depth / 2, face))
    kit.add("top", OAK, kit.across, (under, kit.height), kit.along)
    _drawers(kit, PAINT, about(0, kit.width - 0.06), (0.16, under - 0.015), face, 2)


@piece(0.3, 0.6, 0.25)
def wardrobe(kit: Kit) -> None:
    under, back, face = kit.height - 0.03, -kit.depth / 2, kit.depth / 2 - 0.045
    kit.add("plinth", WALNUT, about(0, kit.width - 0.06), (0, 0.08), (back, face - 0.02))
    kit.add("case", OAK, about(0, kit.width - 0.02), (0.08, under), (back, face))
    kit.add("top", WALNUT, kit.across, (under, kit.height), kit.along)
    doors = split(about(0, kit.width - 0.05), kit.count(kit.width, 0.6), 0.014)
    for index, x in enumerate(doors):
        kit.add("door", OAK, x, (0.1, under - 0.015), (face, face + 0.02))
        grip = x[0] + 0.05 if index % 2 else x[1] - 0.05
        kit.add("handle", IRON, about(grip, 0.016), about(kit.height * 0.52, 0.26), (face + 0.02, face + 0.045))


@piece(0.2, 0.25, 0.1)
def shelf(kit: Kit) -> None:
    board, back = 0.022, 0.01 - kit.depth / 2
    inner = about(0, kit.width - 2 * board)
    for x in ends(kit.width, board):
        kit.add("side", OAK, x, (0, kit.height), kit.along)
    kit.add("back", OAK, inner, (0, kit.height), (-kit.depth / 2, back))
    kit.add("plinth", OAK, inner, (0, 0.06), (back, kit.depth / 2 - 0.015))
    for y in spread((0.06, kit.height), kit.count(kit.height, 0.36) + 1, board):
        kit.add("board", OAK, inner, y, (back, kit.depth / 2))
