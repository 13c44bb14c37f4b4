"""Short ways to ask for a layout and to measure one."""

import math

from benchmarks.layout_check import Thing


def pieces(*kinds, **counts):
    return [{"kind": kind} for kind in kinds] + [{"kind": kind, "count": count} for kind, count in counts.items()]


def rules(*texts):
    split = [text.split() for text in texts]
    keys = ("name", "rule", "target", "distance")
    return [dict(zip(keys, [*words[:3], *map(float, words[3:])], strict=False)) for words in split]


def assert_usable(scene, walkway=0.6):
    checked = scene.check(walkway=walkway)
    assert checked["problems"] + checked["advice"] == []


def gap(scene, first, second):
    return scene.measure_distance(first, second)["distance"]


def footprint(scene, name):
    node = scene.nodes[name]
    return Thing(name, node.kind, node.dimensions, node.position[0], node.position[2], node.rotation[1]).footprint


def degrees_off(scene, name, target):
    """The angle between a piece's front and the way to its target."""
    (x, _, z), (u, _, v) = scene.nodes[name].position, scene.nodes[target].position
    return abs((math.degrees(math.atan2(u - x, v - z)) - scene.nodes[name].rotation[1] + 180) % 360 - 180)


def poses(scene, names):
    return [(scene.nodes[name].position, scene.nodes[name].rotation) for name in names]
