"""What factories, warehouses and levels are built of."""

from scenewright.core.material import Material
from scenewright.finishes import finished

from .fittings import drawers
from .kit import Kit, about, middle, piece, split, spread, within
from .looks import BLACK_GLASS, IRON, STEEL, Look

# Racks and pallets are copied by the thousand, so they have few parts, no finishes and sharp edges.
POSTS = Look(Material("#2f5fa3", 0.5), "frame")
DECKS = Look(Material("#e08a2e", 0.55), "main")
PINE = Look(Material("#d3b583", 0.85), "main")
BLOCKS = Look(Material("#b4935f", 0.9), "blocks")

CONCRETE = Look(finished("concrete", "#b9b6ae"), "main")
BEECH = Look(finished("pine", "#cfa972"), "main", 0.005)
HOUSING = Look(Material("#d5d9dc", 0.4), "main", 0.025)
GUARDS = Look(Material("#2f5fa3", 0.4), "doors", 0.006)
SIGNALS = [Look(Material(color, 0.3), "signals") for color in ("#2e9e4f", "#f0b323", "#d13b30")]


@piece(0.4, 0.6, 0.3)
def rack(kit: Kit) -> None:
    kit.legs(POSTS, 0.07, kit.height, name="post")
    for y in spread((0.1, kit.height - 0.1), kit.count(kit.height, 0.65, least=2), 0.07):
        kit.add("deck", DECKS, about(0, kit.width - 0.02), y, about(0, kit.depth - 0.02))


@piece(0.5, 0.1, 0.5)
def pallet(kit: Kit) -> None:
    board = 0.022
    for z in spread(kit.along, 3, 0.12):
        kit.add("runner", PINE, kit.across, (0, board), z)
    for x in spread(kit.across, 3, 0.12):
        kit.add("bearer", BLOCKS, x, (kit.height - 2 * board, kit.height - board), kit.along)
        for z in spread(kit.along, 3, 0.12):
            kit.add("block", BLOCKS, x, (board, kit.height - 2 * board), z)
    for z in split(kit.along, kit.count(kit.depth, 0.16, least=3), 0.035):
        kit.add("board", PINE, kit.across, (kit.height - board, kit.height), z)


@piece(0.1, 0.1, 0.1)
def stairs(kit: Kit) -> None:
    steps = kit.count(kit.height, 0.18, least=2, most=100)
    for number, z in enumerate(reversed(split(kit.along, steps)), 1):
        kit.add("step", CONCRETE, kit.across, (0, kit.height * number / steps), z)


@piece(0.05, 0.05, 0.05)
def column(kit: Kit, round: bool) -> None:
    kit.add("shaft", CONCRETE, kit.across, (0, kit.height), kit.along, "cylinder" if round else "cube")


@piece(0.6, 0.5, 0.35)
def workbench(kit: Kit) -> None:
    under, frame = kit.height - 0.045, POSTS.soft(0.004)
    inner, face = within(kit.across, 0.09), kit.depth / 2 - 0.06
    kit.add("top", BEECH, kit.across, (under, kit.height), kit.along)
    kit.legs(frame, 0.05, under, inset=0.04)
    kit.add("case", POSTS, inner, (under - 0.15, under), (0.05 - kit.depth / 2, face))
    for x in split(within(inner, 0.01), kit.count(kit.width, 0.6), 0.01):
        drawers(kit, frame.of("drawers"), x, (under - 0.14, under - 0.01), face, 1, STEEL)
    kit.add("shelf", IRON.of("shelf"), within(kit.across, 0.05), (0.17, 0.2), within(kit.along, 0.05))


@piece(1.0, 1.1, 0.6)
def machine(kit: Kit) -> None:
    """An enclosed machine tool, with sliding doors, a control panel on its right and a signal tower."""
    back, face, roof, right = -kit.depth / 2, kit.depth / 2 - 0.1, kit.height - 0.22, kit.width / 2
    base, dark = IRON.of("base"), IRON.of("controls")
    kit.add("base", base, within(kit.across, 0.03), (0, 0.16), (back + 0.03, face - 0.03))
    kit.add("housing", HOUSING, kit.across, (0.14, roof), (back, face))
    opening, y = (0.1 - right, right - 0.48), (roof * 0.36, roof - 0.1)
    for index, x in enumerate(split(opening, 2, 0.01)):
        kit.add("door", GUARDS, x, y, (face, face + 0.03))
        kit.add("window", BLACK_GLASS, within(x, 0.07), (y[0] + 0.2, y[1] - 0.08), (face + 0.03, face + 0.033))
        grip = about(x[0] + 0.035 if index else x[1] - 0.035, 0.02)
        kit.rod("handle", STEEL, grip, about(middle(y), 0.3), (face + 0.03, face + 0.07))
    panel, level, skin = (right - 0.42, right - 0.06), min(roof - 0.35, 1.35), kit.depth / 2 - 0.02
    kit.add("panel", dark.soft(0.012), panel, about(level, 0.5), (face - 0.01, skin))
    screen = Look(Material("#7fb2cf", 0.2), "controls")
    kit.add("screen", screen, within(panel, 0.035), (level - 0.02, level + 0.21), (skin, skin + 0.003))
    for look, x in zip(SIGNALS, spread(within(panel, 0.05), 3, 0.05), strict=True):
        kit.dial("button", look, x, about(level - 0.14, 0.05), (skin, kit.depth / 2))
    drive = about(0, kit.width * 0.6), (roof - 0.02, roof + 0.13), (back + 0.08, back + kit.depth * 0.3)
    kit.add("drive", base.soft(0.015), *drive)
    tower = about(right - 0.12, 0.06), about(face - 0.12, 0.06)
    kit.add("mast", dark, within(tower[0], 0.015), (roof, roof + 0.07), within(tower[1], 0.015), "cylinder")
    for look, level_of_light in zip(SIGNALS, split((roof + 0.07, kit.height), 3), strict=True):
        kit.add("signal", look, tower[0], level_of_light, tower[1], "cylinder")
