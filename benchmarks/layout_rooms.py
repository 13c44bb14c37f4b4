"""Seeded rooms, each with one valid layout found by throwing furniture at its walls, and rules that hold in that."""

import itertools
import math
import random
from typing import NamedTuple

from shapely import Polygon

from benchmarks.layout_check import Shell, Thing, faults, holds
from scenewright import SceneGraph

SIZES = {
    "bed": (1.6, 1, 2.1),
    "nightstand": (0.45, 0.55, 0.4),
    "wardrobe": (1.2, 2, 0.6),
    "dresser": (1.2, 0.8, 0.45),
    "desk": (1.3, 0.75, 0.65),
    "chair": (0.45, 0.88, 0.5),
    "office_chair": (0.62, 1.02, 0.62),
    "shelf": (0.8, 1.8, 0.3),
    "sofa": (2.1, 0.85, 0.9),
    "armchair": (0.85, 0.85, 0.85),
    "coffee_table": (1.1, 0.42, 0.6),
    "cabinet": (0.9, 0.8, 0.42),
    "table": (1.2, 0.75, 0.8),
    "counter": (0.6, 0.9, 0.6),
    "sink": (0.8, 0.9, 0.6),
    "stove": (0.6, 0.9, 0.6),
    "dishwasher": (0.6, 0.9, 0.6),
    "fridge": (0.6, 1.85, 0.65),
    "toilet": (0.38, 0.8, 0.66),
    "basin": (0.6, 0.85, 0.46),
    "shower": (0.9, 2.1, 0.9),
    "bathtub": (1.7, 0.58, 0.75),
    "washing_machine": (0.6, 0.85, 0.6),
}
FURNITURE = {
    "bedroom": "bed wardrobe desk dresser wardrobe armchair shelf shelf",
    "living": "sofa table cabinet armchair armchair shelf shelf dresser cabinet",
    "kitchen": "sink stove fridge counter counter dishwasher table counter counter",
    "bathroom": "bathtub toilet basin shower washing_machine cabinet",
    "office": "desk desk desk desk shelf shelf cabinet cabinet armchair",
}
COMPANY = {
    "bed": [("nightstand", side * 1.05, -0.85, 0, "next_to") for side in (-1, 1)],
    "desk": [("office_chair", 0, 0.66, 180, "in_front_of")],
    "sofa": [("coffee_table", 0, 1.17, 0, "in_front_of")],
    "table": [("chair", x, 0.68, 180, "around") for x in (-0.3, 0.3)],
}
OUTLINES = ("rectangular", "L-shaped", "slanted")
_THROWS = 120


class Case(NamedTuple):
    use: str
    building: dict
    shell: Shell
    things: list[Thing]
    rules: list[dict]

    @property
    def covered(self):
        return sum(thing.size[0] * thing.size[2] for thing in self.things) / self.shell.floor.area

    def empty_scene(self):
        scene = SceneGraph()
        scene.add_building(**self.building)
        return scene


def case(number):
    """The first room of its seed whose layout also passes check_scene, so that it is known to be solvable."""
    luck, use = random.Random(number), list(FURNITURE)[number % len(FURNITURE)]
    kinds = FURNITURE[use].split()
    members = [one for kind in kinds for one in (kind, *(other[0] for other in COMPANY.get(kind, ())))]
    area = sum(SIZES[kind][0] * SIZES[kind][2] for kind in members) / (0.2 + 0.4 * (number * 37 % 100) / 99)
    while True:
        building = _building(luck, OUTLINES[number // len(FURNITURE) % len(OUTLINES)], area)
        scene = SceneGraph()
        scene.add_building(**building)
        shell = _shell(scene)
        things, rules = _thrown(luck, shell, kinds)
        for thing in things:
            scene.add_object(
                thing.kind, thing.name, parameters(thing), (thing.x, 0, thing.z), rotation=(0, thing.yaw, 0)
            )
        checked = scene.check(limit=0)
        if len(things) >= 3 and things[0].kind == kinds[0] and not checked["total"] + checked["advice_total"]:
            return Case(use, building, shell, things, rules + _true_rules(luck, shell, things))


def parameters(thing):
    return dict(zip(("width", "height", "depth"), thing.size, strict=True))


def _building(luck, outline, area):
    area /= {"rectangular": 1, "L-shaped": 0.86, "slanted": 0.88}[outline]
    width = math.sqrt(area * luck.uniform(0.7, 1.45))
    width, depth = round(width + 0.12, 2), round(area / width + 0.12, 2)
    corners = {
        "rectangular": [(width, 0), (width, depth)],
        "L-shaped": [(width, 0), (width, 0.62 * depth), (0.63 * width, 0.62 * depth), (0.63 * width, depth)],
        "slanted": [(width, 0), (0.76 * width, depth)],
    }[outline]
    openings = [
        {"kind": "door", "name": "door", "room": "room", "at": [0, luck.uniform(0.55, depth - 0.55)], "width": 0.8},
        {"kind": "window", "name": "window", "room": "room", "at": [luck.uniform(0.7, width - 0.8), 0], "width": 1.0},
    ]
    return {"rooms": [{"name": "room", "outline": [[0, 0], *map(list, corners), [0, depth]]}], "openings": openings}


def _shell(scene):
    floor = Polygon(scene.nodes["room"]["outline"])
    left, back = floor.bounds[:2]
    door = Thing("door", "door", (0.7, 2, 0), left, scene.nodes["door"].position[2], 90)
    return Shell(floor, [door], [Thing("window", "window", (1.0, 1.2, 0), scene.nodes["window"].position[0], back)])


def _thrown(luck, shell, kinds):
    edges = list(itertools.pairwise(shell.floor.exterior.coords))
    sign = 1 if shell.floor.exterior.is_ccw else -1
    things, rules, ends = [], [], {edge: [] for edge in edges}
    for kind in kinds:
        width, _, depth = SIZES[kind]
        for _ in range(_THROWS):
            edge = luck.choice(edges)
            (x0, z0), (x1, z1), length = *edge, math.dist(*edge)
            margin = width / 2 + {"bed": 0.62, "toilet": 0.16}.get(kind, 0.002)
            flush = [margin, length - margin, *(end + side * margin for end, side in ends[edge])]
            along = luck.choice(flush) if luck.random() < 0.7 else luck.uniform(0, length)
            u, v = (x1 - x0) / length, (z1 - z0) / length
            sin, cos = -v * sign, u * sign
            x, z, yaw = x0 + u * along + sin * depth / 2, z0 + v * along + cos * depth / 2, math.atan2(sin, cos)
            group = [Thing(f"{kind}_{len(things)}", kind, SIZES[kind], x, z, math.degrees(yaw))]
            for other, dx, dz, turn, _ in COMPANY.get(kind, ()):
                place = (x + dx * cos + dz * sin, z + dz * cos - dx * sin, group[0].yaw + turn)
                group.append(Thing(f"{other}_{len(things) + len(group)}", other, SIZES[other], *place))
            if shell.floor.buffer(0.003).contains(group[0].footprint) and not any(faults(shell, things + group, 1)):
                things += group
                ends[edge] += [(along - margin, -1), (along + margin, 1)]
                company = zip(group[1:], COMPANY.get(kind, ()), strict=True)
                rules += [{"name": one.name, "rule": entry[4], "target": group[0].name} for one, entry in company]
                break
    return things, rules


def _true_rules(luck, shell, things):
    possible = [({"name": one.name, "rule": rule}, one, None) for one in things for rule in ("against_wall", "corner")]
    pairs = itertools.permutations([*things, *shell.doors, *shell.windows], 2)
    for (one, other), rule in itertools.product(pairs, ("near", "next_to", "facing", "far_from")):
        if one in things:
            distance = {"distance": 2.0} if rule == "far_from" else {}
            possible.append(({"name": one.name, "rule": rule, "target": other.name, **distance}, one, other))
    true = [rule for rule, one, other in possible if holds(rule, one, other, shell)]
    by_rule = [[rule for rule in true if rule["rule"] == word] for word in sorted({rule["rule"] for rule in true})]
    return [luck.choice(rules) for rules in luck.sample(by_rule, min(4, len(by_rule)))]
