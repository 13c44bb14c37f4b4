"""Judges a furnished room from footprints alone. It imports nothing of the product."""

import math
from typing import NamedTuple

from shapely import LineString, Point, Polygon, affinity, box, union_all

FRONT_CLEARANCE = {
    **dict.fromkeys(("wardrobe", "shelf", "dresser", "cabinet", "toilet", "basin", "shower", "bathtub"), 0.6),
    **dict.fromkeys(("counter", "sink", "stove", "fridge", "dishwasher"), 0.9),
    **{"desk": 0.75, "washing_machine": 0.7, "sofa": 0.35, "armchair": 0.35},
}
SEATS = {"chair", "office_chair"}
WELCOME = {"desk": SEATS, "bed": {"nightstand"}, "sofa": {"coffee_table"}, "armchair": {"coffee_table"}}
WELCOME["counter"] = SEATS | {"counter", "sink", "stove", "fridge", "dishwasher"}
WALKWAY = 0.6


class Thing(NamedTuple):
    name: str
    kind: str
    size: tuple[float, float, float]
    x: float = 0.0
    z: float = 0.0
    yaw: float = 0.0

    def region(self, left, back, right, front):
        """A rectangle given in its own axes."""
        turned = affinity.rotate(box(left, back, right, front), -self.yaw, origin=(0, 0))
        return affinity.translate(turned, self.x, self.z)

    @property
    def footprint(self):
        return self.region(-self.size[0] / 2, -self.size[2] / 2, self.size[0] / 2, self.size[2] / 2)

    def before(self, depth):
        return self.region(-self.size[0] / 2, self.size[2] / 2, self.size[0] / 2, self.size[2] / 2 + depth)

    def needed(self, short=0.0):
        """The rectangles of floor that it needs."""
        width, depth = self.size[0] / 2, self.size[2] / 2
        if self.kind == "bed":
            sides = (-width - 0.6 + short, -width), (width, width + 0.6 - short)
            return [self.region(left, 0.55 - depth, right, depth) for left, right in sides]
        return [self.before(FRONT_CLEARANCE[self.kind] - short)] if self.kind in FRONT_CLEARANCE else []


class Shell(NamedTuple):
    """Doors and windows are things without depth that face into the room."""

    floor: Polygon
    doors: list[Thing]
    windows: list[Thing]


def faults(shell, things, free_share=0.39):
    """Yields what is wrong, the quickest tests first. `free_share` of the floor that a thing needs must be free."""
    shapes = [thing.footprint for thing in things]
    indoors = shell.floor.buffer(0.003)
    for number, (thing, shape) in reversed(list(enumerate(zip(things, shapes, strict=True)))):
        if not indoors.contains(shape):
            yield f"{thing.name} is outside"
        inner = shape.buffer(-0.003, join_style="mitre")
        yield from (f"{thing.name} overlaps" for other in shapes[:number] if inner.intersects(other))
        yield from (f"{thing.name} is in a door" for door in shell.doors if inner.intersects(door.before(door.size[0])))
        if thing.size[1] > 1.35 and thing.kind != "shower":
            hidden = (inner.intersection(window.before(0.45)) for window in shell.windows)
            yield from (f"{thing.name} hides a window" for part in hidden if part.area > 0.3 * 0.25)
    for thing in things:
        for needed in thing.needed(short=0.06 if free_share < 1 else 0):
            welcome = WELCOME.get(thing.kind, ())
            others = [shape for other, shape in zip(things, shapes, strict=True) if other.kind not in welcome]
            free = needed.intersection(indoors).difference(union_all([one for one in others if one.intersects(needed)]))
            if free.area < free_share * needed.area - 1e-4:
                yield f"{thing.name} lacks access"
    standing = [shape for thing, shape in zip(things, shapes, strict=True) if thing.kind not in SEATS]
    middles = shell.floor.difference(union_all(standing)).buffer(0.005 - WALKWAY / 2)
    parts = getattr(middles, "geoms", [middles])
    reached = union_all([part for part in parts if all(part.intersects(door.before(0.4)) for door in shell.doors)])
    if reached.is_empty:
        yield "the doors are cut off"
        return
    for thing in things:
        if thing.needed() and union_all(thing.needed()).distance(reached) > WALKWAY / 2 + 0.35:
            yield f"{thing.name} is out of reach"


def holds(rule, thing, target, shell):
    """Whether a rule is met, with next_to up to 0.5 m, near up to 1.5 m and facing within 30°."""
    shape, corners = thing.footprint, shell.floor.exterior.coords
    walls = [LineString(corners[number : number + 2]) for number in range(len(corners) - 1)]
    back = thing.region(-0.01, -thing.size[2] / 2, 0.01, 0.001 - thing.size[2] / 2)
    if rule["rule"] in ("against_wall", "corner"):
        touched = sum(wall.distance(shape) <= 0.25 for wall in walls)
        return back.distance(shell.floor.exterior) <= 0.1 and (rule["rule"] != "corner" or touched >= 2)
    gap = shape.distance(target.footprint if target.size[2] else target.before(0.001))
    if rule["rule"] == "facing":
        bearing = math.degrees(math.atan2(target.x - thing.x, target.z - thing.z))
        return abs((bearing - thing.yaw + 180) % 360 - 180) <= 30
    if rule["rule"] == "in_front_of":
        return target.before(1.5).buffer(0.1).contains(Point(thing.x, thing.z))
    if rule["rule"] == "far_from":
        return gap >= rule["distance"] - 1e-3
    return gap <= {"next_to": 0.5, "around": 0.5, "near": 1.5}[rule["rule"]] + 1e-3
