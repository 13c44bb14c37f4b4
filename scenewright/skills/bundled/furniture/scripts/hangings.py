"""What hangs on the wall of any room."""

import io
import math
from functools import cache

import PIL.Image
import PIL.ImageDraw

from scenewright.core.material import Image, Material, Texture
from scenewright.finishes import finished
from scenewright.formats.images import upright_image
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import primitive_mesh
from scenewright.geometry.profiles import prism_mesh
from scenewright.geometry.transform import ONE

from .kit import Kit, about, ends, piece, span, split, spread, within
from .looks import CHROME, ENAMEL, IRON, OAK, Look

MOUNT = Look(Material("#f6f3ec", 0.9), "mount")
SILVERED = Look(Material("#e9f0f2", 0.02, 1.0), "glass")
DRAPE = Look(finished("fabric", "#d8cfc0"), "main")


@cache
def _sunset() -> Image:
    side = 768
    canvas = PIL.Image.new("RGB", (side, side), "#e4d5bd")
    pen = PIL.ImageDraw.Draw(canvas)
    pen.circle((side * 0.62, side * 0.42), side * 0.11, "#c8703f")
    for color, level, phase in ("#b7b39a", 0.56, 0.5), ("#7f9486", 0.65, 3.2), ("#35505c", 0.75, 5.4):
        ridge = [(x, side * (level + 0.04 * math.sin(phase + 6 * x / side))) for x in range(0, side + 1, 8)]
        pen.polygon([*ridge, (side, side), (0, side)], color)
    saved = io.BytesIO()
    canvas.save(saved, "PNG")
    return Image(saved.getvalue())


def _canvas(image: Image, proportion: float) -> Mesh:
    """A box whose front, which is `proportion` times wider than high, shows as much of the image as it can."""
    with PIL.Image.open(io.BytesIO(image.data)) as opened:
        wider = proportion * opened.height / opened.width
    box = primitive_mesh("cube", ONE)
    shown = (min(wider, 1), -min(1 / wider, 1))
    return Mesh(box.vertices, box.faces, box.normals, uvs=[0.5 + box.vertices[:, :2] * shown])


@piece(0.2, 0.2, 0.015)
def picture(kit: Kit, image: bytes) -> None:
    face, y = kit.depth / 2 - 0.01, (0, kit.height)
    kit.frame("frame", OAK.soft(0.002), kit.across, y, kit.along, 0.02)
    kit.add("mount", MOUNT, within(kit.across, 0.02), within(y, 0.02), (-kit.depth / 2, face))
    margin = 0.02 + 0.08 * min(kit.width, kit.height)
    across, up = within(kit.across, margin), within(y, margin)
    art = upright_image(image, "image") if image else _sunset()
    look = Look(Material("#ffffff", 0.8, textures=(Texture("color", art),)), "art")
    kit.add("art", look, across, up, (face, face + 0.003), "mesh", mesh=_canvas(art, span(across) / span(up)))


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
    count = kit.count(right - left, 0.075, least=2, most=40)
    for x in split((left, right), count, (right - left) / count * 0.25):
        kit.add("section", ENAMEL.soft(0.019), x, (0, kit.height), body)
    for y in spread((0.03, kit.height - 0.03), 2, 0.028):
        kit.rod("pipe", ENAMEL, (left + 0.01, right - 0.005), y, pipe)
    for at in within((left, right), 0.06):
        kit.add("bracket", ENAMEL.soft(0), about(at, 0.02), (0.03, kit.height - 0.03), (back, pipe[0] + 0.005))
    kit.rod("valve", CHROME.of("valve"), (right - 0.01, kit.width / 2), (kit.height - 0.06, kit.height - 0.028), pipe)
