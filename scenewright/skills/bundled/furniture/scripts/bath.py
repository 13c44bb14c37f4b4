"""What a bathroom has."""

from scenewright.core.material import Material
from scenewright.finishes import finished

from .fittings import FRONT_DEPTH, drain, drawers, mixer_tap
from .kit import Kit, about, ends, middle, piece, span, within
from .looks import CERAMIC, CHROME, LEGS, OAK, STEEL, Look
from .shells import Ring, bowl, lip

GLASS = Look(finished("glass"), "glass")
WATER = Look(Material("#b5d3dc", 0.05), "water")
RAILS = STEEL.of("rails")
_RAIL = 0.032


@piece(0.32, 0.65, 0.55)
def toilet(kit: Kit, accessible: bool) -> None:
    back, front, rim = -kit.depth / 2, kit.depth / 2, min(kit.height * 0.5, 0.46 / kit.scale)
    tank, seat = back + 0.17, CERAMIC.of("seat")
    outer = Ring(within(kit.across, 0.004), rim, (tank + 0.02, front - 0.004), 1.0)
    mouth = outer.at(rim, 0.045)
    foot = Ring(about(0, kit.width * 0.62), 0, (tank - 0.06, front - 0.12), 1.0)
    belly = Ring(about(0, kit.width * 0.9), rim * 0.62, (tank, front - 0.03), 1.0)
    sump = Ring(about(0, span(mouth.x) * 0.5), rim * 0.58, about(middle(mouth.z) - 0.02, span(mouth.z) * 0.45), 1.0)
    outside = [foot, foot.at(rim * 0.22), belly, outer.at(rim * 0.84)]
    kit.shell("bowl", CERAMIC, *outside, *lip(outer, mouth, 0.008), mouth.at(rim * 0.76, 0.02), sump)
    kit.add("water", WATER, sump.x, (sump.y, sump.y + 0.004), sump.z, "cylinder")
    ring = Ring(kit.across, rim + 0.022, (tank + 0.025, front), 1.0)
    hole = ring.at(ring.y, 0.06)
    kit.shell("seat", seat, ring.at(rim), *lip(ring, hole, 0.01), hole.at(rim), ring.at(rim))
    kit.add("trunk", CERAMIC, about(0, kit.width * 0.58), (0, rim), (back, tank + 0.06))
    kit.add("hinge", seat.soft(0.008), about(0, kit.width * 0.5), (rim, rim + 0.022), (tank, tank + 0.055))
    lid = kit.height - 0.004
    kit.add("cistern", CERAMIC, within(kit.across, 0.008), (rim - 0.02, lid - 0.015), (back, tank - 0.006))
    kit.add("cistern_lid", CERAMIC.soft(0.012), kit.across, (lid - 0.03, lid), (back, tank))
    kit.add("button", CHROME.of("button"), about(0, 0.05), (lid, kit.height), about(back + 0.085, 0.05), "cylinder")
    for x in ends(kit.width + 0.34, _RAIL) if accessible else ():
        kit.add("rail_post", RAILS, x, (0, rim + 0.34), (back, back + 0.05))
        kit.rod("rail", RAILS, x, about(rim + 0.3, _RAIL), (back + 0.02, front))
        kit.rod("rail", RAILS, x, about(rim + 0.16, _RAIL), (back + 0.02, front))
        kit.rod("rail_end", RAILS, x, about(rim + 0.23, 0.14 + _RAIL), (front - _RAIL, front))


@piece(0.35, 0.55, 0.33)
def basin(kit: Kit, tap: bool, accessible: bool) -> None:
    back, under, floor = -kit.depth / 2, kit.height - 0.13, kit.height - 0.11
    outer = Ring(kit.across, kit.height, kit.along, 0.02)
    mouth = Ring(
        about(0, min(kit.width - 0.08, 0.52)), kit.height, (back + 0.11, min(kit.depth / 2 - 0.035, back + 0.5)), 0.11
    )
    kit.shell("bowl", CERAMIC, outer.at(under), *lip(outer, mouth, 0.008), *bowl(mouth, floor, 0.008, 0.06))
    drain(kit, 0, floor, middle(mouth.z))
    face, x, wood = kit.depth / 2 - FRONT_DEPTH, within(kit.across, 0.008), OAK.of("cabinet")
    if accessible:
        kit.add("shroud", CERAMIC, about(0, 0.16), (0, under), (back, back + 0.14))
    else:
        kit.legs(LEGS, 0.03, 0.15, inset=0.045)
        kit.add("case", wood, x, (0.15, under), (back, face))
        drawers(kit, wood, x, (0.15, under - 0.006), face, 2, STEEL)
    if tap:
        mixer_tap(kit, 0, back + 0.055, 0.14, 0.13)


@piece(0.6, 0.3, 0.55)
def bathtub(kit: Kit, tap: bool) -> None:
    back, floor = -kit.depth / 2, kit.height * 0.24
    outer = Ring(kit.across, kit.height, kit.along, 0.02)
    mouth = Ring(within(kit.across, 0.08), kit.height, (back + 0.1, kit.depth / 2 - 0.065), 0.26)
    apron = [outer.at(0, 0.012), outer.at(kit.height - 0.045, 0.012), outer.at(kit.height - 0.045)]
    kit.shell("tub", CERAMIC, *apron, *lip(outer, mouth, 0.014), *bowl(mouth, floor, 0.04, 0.1))
    drain(kit, 0, floor, middle(mouth.z))
    if tap:
        mixer_tap(kit, 0, back + 0.048, 0.13, 0.14)


@piece(0.6, 1.3, 0.6)
def shower(kit: Kit, screens: str, accessible: bool) -> None:
    back, top = -kit.depth / 2, kit.height
    if accessible:
        _wet_floor(kit)
    else:
        _cubicle(kit, screens)
    mixer, head = top * 0.53, back + 0.3
    kit.rod("mixer", CHROME, about(0, 0.28), about(mixer, 0.045), (back, back + 0.055))
    kit.rod("riser", CHROME, about(0, 0.022), (mixer, top), about(back + 0.03, 0.022))
    kit.rod("arm", CHROME, about(0, 0.022), (top - 0.022, top), (back + 0.019, head + 0.011))
    kit.add("head", CHROME, about(0, 0.22), (top - 0.034, top - 0.02), about(head, 0.22), "cylinder")


def _wet_floor(kit: Kit) -> None:
    """Level enough to wheel onto, with a rail and a seat that is folded up."""
    back, left, floor, grip = -kit.depth / 2, -kit.width / 2, 0.008, kit.height * 0.4
    kit.add("tray", CERAMIC.soft(0), kit.across, (0, floor), kit.along)
    drain(kit, 0, floor, 0, 0.09)
    kit.rod("rail", RAILS, within(kit.across, 0.05), about(grip, _RAIL), about(back + 0.05, _RAIL))
    for x in within(kit.across, 0.09):
        kit.add("rail_post", RAILS, about(x, 0.02), about(grip, 0.02), (back, back + 0.05))
    kit.add("seat", CERAMIC.of("seat"), (left + 0.06, left + 0.44), (grip * 0.53, grip - 0.04), (back, back + 0.06))


def _cubicle(kit: Kit, screens: str) -> None:
    back, front, tray, top = -kit.depth / 2, kit.depth / 2, 0.06, kit.height
    outer = Ring(kit.across, tray, kit.along, 0.015)
    mouth = Ring(within(kit.across, 0.06), tray, within(kit.along, 0.06), 0.06)
    kit.shell("tray", CERAMIC, outer.at(0), *lip(outer, mouth, 0.006), mouth.at(0.03, 0.025))
    drain(kit, 0, 0.03, 0, 0.09)
    frame, pane, y = CHROME.of("frame"), about(front - 0.03, 0.008), (tray, top - 0.05)
    for side, x in zip(("left", "right"), ends(kit.width - 0.052, 0.008), strict=True):
        if screens in (side, "both"):
            kit.add("screen", GLASS, x, y, (back + 0.02, pane[0]))
            kit.add("post", frame, within(x, -0.006), y, (back, back + 0.02))
            kit.add("rail", frame, within(x, -0.006), (y[1], y[1] + 0.02), (back, pane[0] - 0.006))
    if screens != "none":
        kit.add("door", GLASS, within(kit.across, 0.04), y, pane)
        for x in ends(kit.width - 0.04, 0.02):
            kit.add("post", frame, x, y, within(pane, -0.006))
        kit.add("rail", frame, within(kit.across, 0.02), (y[1], y[1] + 0.02), within(pane, -0.006))
        kit.rod("handle", frame, about(kit.width / 2 - 0.11, 0.016), about(top * 0.52, 0.3), (pane[1], front))
