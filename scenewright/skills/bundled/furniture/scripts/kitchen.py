"""Kitchen units and appliances.

Base units share one section, and their worktops and plinths run square to both ends, so a row reads as one run.
"""

from scenewright.core.material import Material
from scenewright.finishes import finished

from .fittings import FRONT_DEPTH, doors, drain, mixer_tap
from .fittings import drawers as drawer_stack
from .kit import Kit, about, ends, middle, piece, span, split, within
from .looks import BLACK_GLASS, CHROME, ENAMEL, IRON, STEEL, Look
from .shells import Range, Ring, bowl

FRONTS = Look(Material("#dfe2dc", 0.45), "main", 0.002)
CASE = FRONTS.soft(0)
# Its grain is too fine to show where one unit ends and the next begins.
WORKTOP = Look(finished("granite", "#a9a49b"), "worktop")
PLINTH = Look(Material("#45484b", 0.6), "plinth")
APPLIANCE = Look(finished("steel", "#cfd2d5", metallic=0.6), "main", 0.004)
CONTROLS = BLACK_GLASS.of("controls")
MARKINGS = Look(Material("#9a9da2", 0.4), "hob")
PLATES = Look(Material("#202226", 0.3), "hob")

_PLINTH, _WORKTOP, _GAP, _REVEAL = 0.1, 0.035, 0.006, 0.002
_LEAST = (0.25, 0.5, 0.3)


def _base(kit: Kit, pit: Ring | None = None) -> tuple[Range, float]:
    """The plinth and the case, which is hollow down to `pit`. Gives the fronts' heights and plane."""
    back, face, under = -kit.depth / 2, kit.depth / 2 - FRONT_DEPTH, kit.height - _WORKTOP
    kit.add("plinth", PLINTH, kit.across, (0, _PLINTH), (back, face - 0.04))
    _reveal(kit, (_PLINTH, under), face)
    case = Ring(kit.across, _PLINTH, (back, face - _REVEAL))
    if pit is None:
        kit.add("case", CASE, case.x, (_PLINTH, under), case.z)
    else:
        kit.shell("case", CASE, case, case.at(under), pit.at(under), pit)
    return (_PLINTH, under - _GAP), face


def _open_base(kit: Kit) -> None:
    """Two gables and an apron, with room for knees between them."""
    back, face, under = -kit.depth / 2, kit.depth / 2 - FRONT_DEPTH, kit.height - _WORKTOP
    left, right = ends(kit.width, 0.018)
    for x in left, right:
        kit.add("gable", CASE, x, (0, under), (back, face))
    kit.add("back", CASE, (left[1], right[0]), (0, under), (back, back + 0.018))
    kit.add("apron", FRONTS, within(kit.across, _GAP / 2), (under - 0.14 - _GAP, under - _GAP), (face, face + 0.015))


def _reveal(kit: Kit, y: Range, face: float) -> None:
    """A dark sheet behind the fronts, so that the gaps between them show in any light."""
    kit.add("reveal", PLINTH.of("reveal"), within(kit.across, 0.0005), y, (face - _REVEAL, face))


def _worktop(kit: Kit, hole: Ring | None = None) -> None:
    under = kit.height - _WORKTOP
    if hole is None:
        kit.add("worktop", WORKTOP, kit.across, (under, kit.height), kit.along)
    else:
        edge = Ring(kit.across, under, kit.along)
        kit.shell("worktop", WORKTOP, edge, edge.at(kit.height), hole.at(kit.height), hole.at(under), edge)


def _bays(kit: Kit, pitch: float = 0.55) -> list[Range]:
    """Half a gap is left at each end, so that the gap between two units is like any other."""
    return split(within(kit.across, _GAP / 2), kit.count(kit.width, pitch, most=40), _GAP)


@piece(*_LEAST)
def counter(kit: Kit, drawers: bool, accessible: bool) -> None:
    _worktop(kit)
    if accessible:
        _open_base(kit)
        return
    (bottom, top), face = _base(kit)
    for x in _bays(kit):
        drawer_stack(kit, FRONTS, x, (bottom if drawers else top - 0.14, top), face, 3 if drawers else 1, STEEL)
    if not drawers:
        doors(kit, FRONTS, _bays(kit), (bottom, top - 0.14 - _GAP), face, (top - 0.33, top - 0.19), STEEL)


@piece(0.4, 0.5, 0.45)
def sink(kit: Kit, tap: bool, accessible: bool) -> None:
    floor, back = kit.height - (0.15 if accessible else 0.19), -kit.depth / 2
    z = (back + 0.11, min(kit.depth / 2 - 0.075, back + 0.55))
    mouth = Ring(about(0, min(kit.width - 0.12, 0.7)), kit.height - _WORKTOP, z, 0.06)
    _worktop(kit, mouth)
    outside = mouth.at(floor - 0.01, -0.008)
    inside = bowl(mouth, floor, 0.004, 0.03)
    kit.shell("bowl", APPLIANCE.of("bowl"), outside, outside.at(mouth.y), mouth, *inside)
    drain(kit, 0, floor, middle(z), 0.08)
    if tap:
        mixer_tap(kit, 0, back + 0.06, 0.25, 0.18)
    if accessible:
        _open_base(kit)
        return
    (bottom, top), face = _base(kit, outside)
    leaves = _bays(kit, 0.45)
    kit.add("apron", FRONTS, within(kit.across, _GAP / 2), (top - 0.14, top), (face, face + 0.015))
    doors(kit, FRONTS, leaves, (bottom, top - 0.14 - _GAP), face, (top - 0.33, top - 0.19), STEEL)


def _bar(kit: Kit, x: Range, y: float, face: float) -> None:
    """A long handle on two posts."""
    kit.rod("handle", STEEL, x, about(y, 0.016), (face + 0.022, face + FRONT_DEPTH))
    for end in within(x, 0.03):
        kit.add("handle_post", STEEL.soft(0), about(end, 0.01), about(y, 0.01), (face + 0.015, face + 0.026))


@piece(0.45, 0.6, 0.45)
def stove(kit: Kit, accessible: bool) -> None:
    glass = kit.height - 0.002
    hob = Ring(within(kit.across, 0.025), kit.height, within(kit.along, 0.05))
    _worktop(kit, hob)
    kit.add("hob", BLACK_GLASS.of("hob"), hob.x, (kit.height - _WORKTOP, glass), hob.z)
    for column, across in enumerate(split(hob.x, kit.count(kit.width, 0.3, least=2, most=4))):
        for row, along in enumerate(split(hob.z, 2)):
            size = min(span(across), span(along), 0.26) * (0.8 if (row + column) % 2 else 0.6)
            ring = about(middle(across), size), about(middle(along), size)
            kit.add("ring", MARKINGS, ring[0], (glass, glass + 0.001), ring[1], "cylinder")
            kit.add("plate", PLATES, within(ring[0], 0.006), (glass, kit.height), within(ring[1], 0.006), "cylinder")
    if accessible:
        _open_base(kit)
    else:
        _oven(kit)


def _oven(kit: Kit) -> None:
    (bottom, top), face = _base(kit)
    x, front = within(kit.across, _GAP / 2), (face, face + 0.015)
    oven, panel = (max(top - 0.59, bottom + 0.1), top - 0.11 - _GAP), (top - 0.11, top)
    kit.add("panel", APPLIANCE.of("oven"), x, panel, front)
    kit.add("clock", CONTROLS, about(0, 0.1), about(middle(panel), 0.035), (front[1], front[1] + 0.002))
    for at in -0.38, -0.25, 0.25, 0.38:
        knob = about(at * kit.width, 0.036), about(middle(panel), 0.036), (front[1], face + FRONT_DEPTH)
        kit.dial("knob", IRON.of("controls"), *knob)
    kit.add("door", APPLIANCE.of("oven"), x, oven, front)
    kit.add("window", BLACK_GLASS, within(x, 0.04), (oven[0] + 0.04, oven[1] - 0.09), (front[1], front[1] + 0.002))
    _bar(kit, within(x, 0.05), oven[1] - 0.045, face)
    kit.add("drawer", FRONTS, x, (bottom, oven[0] - _GAP), front)


@piece(0.3, 0.5, 0.3)
def dishwasher(kit: Kit) -> None:
    (bottom, top), face = _base(kit)
    _worktop(kit)
    x, front = within(kit.across, _GAP / 2), (face, face + 0.015)
    kit.add("door", APPLIANCE, x, (bottom, top - 0.08), front)
    kit.add("panel", CONTROLS.soft(0.002), x, (top - 0.08, top), front)
    for at in split(about(0, 0.2), 4, 0.035):
        kit.add("button", STEEL.of("controls").soft(0), at, about(top - 0.04, 0.01), (front[1], front[1] + 0.002))
    _bar(kit, within(x, 0.05), top - 0.13, face)


@piece(0.2, 0.25, 0.12)
def wall_cabinet(kit: Kit) -> None:
    face = kit.depth / 2 - FRONT_DEPTH
    kit.add("case", CASE, kit.across, (0, kit.height), (-kit.depth / 2, face - _REVEAL))
    _reveal(kit, (0, kit.height), face)
    doors(kit, FRONTS, _bays(kit), (0, kit.height), face, (0.04, 0.18), STEEL)


@piece(0.3, 0.15, 0.3)
def hood(kit: Kit) -> None:
    back = -kit.depth / 2
    kit.add("canopy", APPLIANCE, kit.across, (0.004, 0.07), kit.along)
    kit.add("filter", PLINTH.of("filter"), within(kit.across, 0.04), (0, 0.004), within(kit.along, 0.04))
    kit.add("chimney", APPLIANCE, about(0, 0.26), (0.07, kit.height), (back, back + 0.24))


@piece(0.35, 0.5, 0.35)
def fridge(kit: Kit) -> None:
    """A low one has one door, and a wide one has two side by side."""
    back, face, skin = -kit.depth / 2, kit.depth / 2 - 0.09, kit.depth / 2 - 0.04
    kit.add("plinth", PLINTH, within(kit.across, 0.01), (0, 0.04), (back + 0.01, face))
    kit.add("case", APPLIANCE, kit.across, (0.04, kit.height), (back, face))
    kit.add("seal", PLINTH, within(kit.across, 0.012), (0.05, kit.height - 0.012), (face, face + 0.008))
    is_wide, parting = kit.width * kit.scale >= 0.8, kit.height * 0.38
    has_freezer = kit.height * kit.scale >= 1.2 and not is_wide
    for index, x in enumerate(split(kit.across, 1 + is_wide, 0.008)):
        side = about(x[1] - 0.05 if is_wide and not index else x[0] + 0.05, 0.02)
        for y in [(0.04, parting - 0.01), (parting, kit.height)] if has_freezer else [(0.04, kit.height)]:
            kit.add("door", APPLIANCE.soft(0.012), x, y, (face + 0.008, skin))
            length = min(span(y) * 0.45, 0.5)
            grip = about(min(max(1.05, y[0] + length / 2 + 0.06), y[1] - length / 2 - 0.06), length)
            kit.rod("handle", STEEL, side, grip, (skin + 0.022, kit.depth / 2))
            for end in within(grip, 0.03):
                kit.add("handle_post", STEEL.soft(0), within(side, 0.004), about(end, 0.012), (skin, skin + 0.028))


@piece(0.45, 0.6, 0.3)
def washing_machine(kit: Kit) -> None:
    face, right, panel = kit.depth / 2 - 0.04, kit.width / 2, kit.height - 0.075
    kit.legs(PLINTH, 0.04, 0.015, inset=0.05, name="foot")
    kit.add("case", ENAMEL.soft(0.012), kit.across, (0.012, kit.height), (-kit.depth / 2, face))
    door, hub = min(kit.width * 0.76, kit.height * 0.55), kit.height * 0.47
    kit.dial("door", CHROME.of("door"), about(0, door), about(hub, door), (face - 0.01, kit.depth / 2), "torus")
    kit.dial("window", BLACK_GLASS, about(0, door - 0.06), about(hub, door - 0.06), (face, face + 0.025))
    kit.add("drawer", ENAMEL.soft(0.003), (0.03 - right, -0.08), about(panel, 0.08), (face - 0.003, face + 0.006))
    kit.dial("knob", STEEL.of("controls"), about(0, 0.065), about(panel, 0.065), (face, face + 0.025))
    kit.add("display", CONTROLS, (0.08, right - 0.04), about(panel, 0.05), (face, face + 0.002))
