"""What people sit on."""

import math

from scenewright.finishes import finished

from .kit import Kit, about, ends, middle, piece, span, split, within
from .looks import IRON, LEGS, OAK, WALNUT, Look

SOFA_FABRIC = Look(finished("fabric", "#5f7d8c"), "main", 0.03)
ARMCHAIR_FABRIC = Look(finished("fabric", "#b9a78e"), "main", 0.03)
OFFICE_FABRIC = Look(finished("fabric", "#3d4652"), "main", 0.04)


@piece(0.3, 0.5, 0.3)
def chair(kit: Kit) -> None:
    seat, post = kit.height * 0.45 / 0.88, 0.035
    back, front = ends(kit.depth, post)
    frame = WALNUT.soft(0.007)
    kit.add("seat", OAK.soft(0.012), kit.across, (seat - 0.035, seat), (back[1], front[1]))
    for x in ends(kit.width, post):
        kit.add("post", frame, x, (0, kit.height), back)
        kit.add("leg", frame, x, (0, seat - 0.035), (front[0] - 0.015, front[1] - 0.015))
        kit.add(
            "rail", WALNUT.soft(0), about(middle(x), 0.02), (seat - 0.08, seat - 0.035), (back[1], front[0] - 0.015)
        )
    for y in split((seat + (kit.height - seat) * 0.35, kit.height - 0.01), 2, 0.05):
        kit.add("back", OAK, about(0, kit.width - 2 * post), y, about(middle(back), 0.02))


def _upholstered(kit: Kit, fabric: Look, arm: float, seats: int) -> None:
    seat, back = kit.height * 0.53, -kit.depth / 2
    inner = about(0, kit.width - 2 * arm)
    sunk = within(inner, -0.03)  # Into the arms, so that no light shows between their rounded edges.
    kit.legs(LEGS.soft(0.012), 0.05, 0.11, inset=0.06)
    kit.add("base", fabric.soft(0.02), sunk, (0.1, seat - 0.14), (back + 0.1, kit.depth / 2 - 0.03))
    kit.add("back", fabric, sunk, (0.1, kit.height - 0.1), (back, back + 0.14))
    for x in ends(kit.width, arm):
        kit.add("arm", fabric.soft(0.05), x, (0.1, seat + 0.17), (back + 0.004, kit.depth / 2 - 0.02))
    for x in split(inner, seats):
        kit.add("seat", fabric.soft(0.05), x, (seat - 0.15, seat), (back + 0.14, kit.depth / 2))
        kit.add("cushion", fabric.soft(0.085), x, (seat - 0.02, kit.height), (back + 0.1, back + 0.3))


@piece(0.8, 0.6, 0.55)
def sofa(kit: Kit) -> None:
    _upholstered(kit, SOFA_FABRIC, 0.18, kit.count(kit.width - 0.36, 0.62, least=1 + (kit.width >= 1.2)))


@piece(0.6, 0.6, 0.55)
def armchair(kit: Kit) -> None:
    _upholstered(kit, ARMCHAIR_FABRIC, 0.14, 1)


@piece(0.25, 0.25, 0.25)
def stool(kit: Kit) -> None:
    under, leg = kit.height - 0.035, 0.03
    width, depth = kit.width * 0.68, kit.depth * 0.68
    rung = about(kit.height * 0.36, 0.02)
    kit.round("seat", OAK, 1, (under, kit.height))
    for x in ends(width, leg):
        kit.rod("rung", LEGS, about(middle(x), 0.02), rung, about(0, depth - leg))
        for z in ends(depth, leg):
            kit.add("leg", LEGS.soft(0.01), x, (0, under), z)
    for z in ends(depth, leg):
        kit.rod("rung", LEGS, about(0, width - leg), rung, about(middle(z), 0.02))


@piece(0.5, 0.8, 0.5)
def office_chair(kit: Kit) -> None:
    seat, back, castor = kit.height * 0.46, -kit.depth / 2, 0.05
    between_arms = about(0, kit.width - 0.13)
    for turn in (math.radians(72 * step) for step in range(5)):
        x, z = math.sin(turn) * (kit.width - castor) / 2, math.cos(turn) * (kit.depth - castor) / 2
        kit.rod("castor", IRON, about(x, castor * 0.8), (0, 0.06), about(z, castor))
        rotation = (0, math.degrees(math.atan2(x, z)), 0)
        kit.turned("spoke", IRON.soft(0.01), (x / 2, 0.07, z / 2), (0.04, 0.03, math.hypot(x, z)), rotation=rotation)
    kit.add("column", IRON, about(0, 0.055), (0.05, seat - 0.1), about(0, 0.055), "cylinder")
    kit.add("mount", IRON, about(0, 0.12), (seat - 0.11, seat - 0.07), (back, 0.1))
    kit.add("seat", OFFICE_FABRIC, between_arms, (seat - 0.08, seat), (back + 0.08, kit.depth / 2 - 0.05))
    kit.add("spine", IRON.soft(0.01), about(0, 0.08), (seat - 0.1, seat + 0.3), (back, back + 0.025))
    rest = about(0, span(between_arms) - 0.03)
    kit.add("back", OFFICE_FABRIC.soft(0.08), rest, (seat + 0.07, kit.height), (back + 0.015, back + 0.085))
    kit.add("arm_bar", IRON, about(0, kit.width - 0.04), (seat - 0.1, seat - 0.08), about(-0.03, 0.04))
    for side in ends(kit.width, 0.06):
        kit.add("arm_post", IRON, about(middle(side), 0.02), (seat - 0.08, seat + 0.16), about(-0.03, 0.04))
        kit.rod("arm", IRON, side, (seat + 0.16, seat + 0.19), (-0.14, 0.11))
