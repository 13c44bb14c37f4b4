"""A model runs a fix without looking, and takes a quiet reply for a good one."""

import math
import random

import pytest

from benchmarks.usage import flat
from scenewright.spatial.rooms import rooms_of
from scenewright.spatial.survey import KINDS
from scenewright.usage.review import review_scene
from tests.usage.homes import run, told


def places(tools):
    store = tools.scene.ledger.store
    rooms = rooms_of(store)
    return {
        node.name: (store.world.position(node.id), store.world.rotation(node.id), rooms.around(node.id))
        for node in store.nodes.values()
        if not node.part
    }


def is_furniture(found):
    return found.to_dict().get("kind") in found.tags and {"room", "door", "window"}.isdisjoint(found.tags)


def disturbance(tools, chance, reach):
    piece = chance.choice([one for one in tools.scene.query() if is_furniture(one) and one.name != "cup"])
    (x, y, z), (_, yaw, _) = piece.position, piece.rotation
    position = [x + chance.uniform(-reach, reach), y, z + chance.uniform(-reach, reach)]
    return {"name": piece.name, "position": position, "rotation": [0, yaw + chance.choice([0, 0, 90, 180]), 0]}


def subjects(found):
    """A narrow gap may close between other things, and still be the same trouble."""
    return {(one["kind"], name) for one in found.get("advice", ()) for name in one.get("to", one["objects"][:1])}


@pytest.mark.parametrize("seed", [0])
def test_fixes_end_their_advice_and_do_no_harm(tools, seed):
    flat(tools.service)
    chance, first, mended, manual = random.Random(seed), places(tools), 0, 0
    while mended + manual < 6:
        tools.scene.transform(**disturbance(tools, chance, 1.2))
        found = tools.call("check_scene", limit=0 if tools.scene.check(kinds=KINDS, limit=0)["total"] else 50)
        before = places(tools)
        for one in found["advice"]:
            if one.get("manual"):
                manual += 1
                continue
            assert run(tools, one["fix"])["problems"] == []
            now = tools.call("check_scene")
            assert told({"advice": [one]})[0] not in told(now)
            assert subjects(now) <= subjects(found)
            mended += 1
        for name, (position, rotation, room) in places(tools).items():
            assert room == before[name][2], name
            assert math.dist(position, before[name][0]) <= 3.5
            assert (position, rotation) == before[name][:2] or is_furniture(tools.scene.get(name))
        for name, place in places(tools).items():
            if place[:2] != first[name][:2]:
                tools.scene.transform(name, position=first[name][0], rotation=first[name][1])
    assert mended >= 3 * manual


@pytest.mark.parametrize("seed", [1])
def test_an_edit_reports_all_that_a_check_finds_new(tools, seed):
    flat(tools.service)
    chance, before, caused = random.Random(seed), set(), 0
    for _ in range(40):
        move = disturbance(tools, chance, 0.7)
        with tools.scene.transaction(dry_run=True):
            tools.scene.transform(**move)
            if tools.scene.check(kinds=KINDS, limit=0)["total"]:
                continue
        reply = tools.call("transform_object", **move)
        after = {(one.kind, one.ids[0]) for one in review_scene(tools.scene.ledger.store, tools.scene.kinds).advice}
        kinds = {kind for kind, _ in after} - {kind for kind, _ in before}
        if after - before and kinds:
            assert reply["advice_total"] >= len(kinds), (after - before, reply["message"])
            caused += 1
        assert after or not reply["advice"]
        if len(after) > 1:
            tools.call("undo_last")
        else:
            before = after
    assert caused
