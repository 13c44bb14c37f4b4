"""What people eat and work at."""

from .fittings import drawers
from .kit import Kit, about, ends, piece
from .looks import IRON, OAK, PAINT

# Edges that are out of sight are left sharp, which saves their triangles.
_UNDERSIDE = OAK.soft(0)


@piece(0.4, 0.25, 0.4)
def table(kit: Kit) -> None:
    under = kit.height - 0.035
    kit.add("top", OAK.soft(0.008), kit.across, (under, kit.height), kit.along)
    kit.legs(OAK, 0.06, under, inset=0.05)
    apron = (under - 0.07, under)
    for z in ends(kit.depth - 0.13, 0.02):
        kit.add("apron", _UNDERSIDE, about(0, kit.width - 0.22), apron, z)
    for x in ends(kit.width - 0.13, 0.02):
        kit.add("apron", _UNDERSIDE, x, apron, about(0, kit.depth - 0.22))


@piece(0.3, 0.2, 0.3)
def coffee_table(kit: Kit, round: bool) -> None:
    under, legs = kit.height - 0.03, IRON.of("legs")
    kit.add("top", OAK.soft(0.01), kit.across, (under, kit.height), kit.along, "cylinder" if round else "cube")
    width, depth = (length * 0.66 if round else length - 0.1 for length in (kit.width, kit.depth))
    for x in ends(width, 0.025):
        for z in ends(depth, 0.025):
            kit.add("leg", legs, x, (0, under), z)
    if not round:
        kit.add("shelf", OAK, about(0, width - 0.01), about(under * 0.3, 0.018), about(0, depth - 0.01))


@piece(0.7, 0.45, 0.3)
def desk(kit: Kit) -> None:
    under, right, front = kit.height - 0.03, kit.width / 2 - 0.02, kit.depth / 2 - 0.04
    back = 0.02 - kit.depth / 2
    kit.add("top", OAK, kit.across, (under, kit.height), kit.along)
    kit.add("cabinet", OAK, (right - 0.38, right), (0, under), (back, front))
    drawers(kit, PAINT, (right - 0.365, right - 0.015), (0.06, under - 0.015), front, 3)
    kit.add("side", OAK, (-right, 0.03 - right), (0, under), (back, front))
    kit.add("panel", _UNDERSIDE, (0.03 - right, right - 0.38), (under - 0.3, under), (back, back + 0.02))
