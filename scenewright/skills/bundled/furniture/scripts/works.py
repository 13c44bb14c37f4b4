"""What warehouses and levels are built of. These are copied by the thousand, so they have few parts."""

from scenewright.core.material import Material

from .kit import PINE, Kit, about, piece, split, spread

POSTS = Material("#2f5fa3", 0.5)
DECKS = Material("#e08a2e", 0.55)
CONCRETE = Material("#b9b6ae", 0.9)
BLOCKS = Material("#b4935f", 0.9)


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
