import math

import numpy as np
import pytest
import shapely

from scenewright.usage import footing, groundwork
from scenewright.usage.margins import margin_of
from scenewright.usage.projection import edges_of
from tests.usage.homes import block
from tests.usage.test_routes import land, marks, route


def hill(x, z):
    return 3 + 0.1 * x + 0.3 * math.sin(z / 3)


@pytest.fixture
def fenced(tools, tmp_path):
    """A picket fence across a hillside, with a way round it from x = 8 on."""
    land(tools, tmp_path, hill)
    tools.call("update_object", name="land", add_tags=["terrain", "ground"])
    tools.call("add_object", kind="fence", parameters={"style": "pickets", "height": 1.6, "path": [[-19, 0], [8, 0]]})
    marks(tools, (0, hill(0, -6), -6), (0, hill(0, 6), 6))
    return tools


def calls_of(monkeypatch, owner, name):
    calls, plain = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or plain(*given))
    return calls


def test_the_tops_of_pickets_are_not_worked_out(fenced, monkeypatch):
    patches = calls_of(monkeypatch, footing.Patch, "__init__")
    found = route(fenced)
    assert max(x for x, _, _ in found["points"]) == pytest.approx(8.35, abs=0.05)
    assert len(patches) < 10


def test_one_of_many_levels_is_stepped_on_where_it_is_near_the_ground(tools, tmp_path):
    land(tools, tmp_path, lambda x, z: 3 + 0.1 * x)
    for number in range(40):
        block(tools, f"slab_{number}", number - 19.5, 0, [1.02, 0.5, 1], 0.65 + 0.1 * number + (number != 25))
    tools.call("combine_objects", operation="union", names=["slab_*"], name="wall")
    marks(tools, (0, 3, -4), (0, 3, 4))
    crossing = [x for x, _, z in route(tools)["points"] if abs(z) < 0.6]
    assert crossing
    assert all(5 < x < 6 for x in crossing)


def test_only_what_an_edit_changed_is_worked_out_again(fenced, monkeypatch):
    first = route(fenced)
    slopes, shadows = calls_of(monkeypatch, footing, "slopes_of"), calls_of(monkeypatch, footing.Patch, "_shadow")
    assert route(fenced) == first
    assert all(patch.surface.is_level for patch, _, _ in shadows)
    block(fenced, "shed", 4, -3, [1, 3, 1], 3)
    assert route(fenced)["length"] > first["length"] + 0.05
    assert slopes == []
    assert len({solid.id for patch, solid, _ in shadows if not patch.surface.is_level}) == 1


def test_kept_work_does_not_outlast_what_it_was_made_from(fenced):
    first = route(fenced)
    fenced.call("update_object", name="fence", parameters={"path": [[-19, 0], [4, 0]]})
    assert route(fenced)["length"] < first["length"] - 4
    fenced.call("transform_object", name="fence", position=[-6, -0.6, 0])
    assert route(fenced)["length"] < 12.2
    for name, y in (("land", 1), ("a", hill(0, -6) + 1.1), ("b", hill(0, 6) + 1.1)):
        x, before, z = fenced.scene.get(name).position
        fenced.call("transform_object", name=name, position=[x, before + 1 if name == "land" else y, z])
    assert all(abs(y - 1 - hill(x, z)) < 0.05 for x, y, z in route(fenced)["points"])


def test_kept_work_is_not_used_for_a_walker_of_another_height(fenced):
    block(fenced, "beam", 14, 0, [12, 0.2, 0.4], hill(8, 0) + 1.7)
    assert route(fenced, height=1)["length"] < 22
    found = route(fenced, height=2.5)
    assert not found["reachable"] or found["length"] > 22


def test_work_that_is_not_asked_for_is_dropped():
    kept = groundwork.Groundwork()
    for key in ("used", "idle"):
        kept.get(key, lambda: "old")
    for _ in range(3):
        kept.begin()
        assert kept.get("used", lambda: "new") == "old"
    assert kept.get("idle", lambda: "new") == "new"


def test_two_routes_at_once_share_nothing():
    with groundwork.borrowed() as first, groundwork.borrowed() as second:
        assert first is not second
    with groundwork.borrowed() as later:
        assert later is first


@pytest.mark.parametrize("radius", [0.02, 0.3, 1.0])
@pytest.mark.parametrize("pitch", [0.15, 0.4])
def test_the_margin_round_pickets_keeps_its_distance(radius, pitch):
    pickets = [shapely.box(x, -0.05, x + 0.08, 0.05) for x in np.arange(0, 6, pitch)]
    fence = shapely.union_all([shapely.box(0, -0.02, 6, 0.02), *pickets])
    margin = margin_of(edges_of(shapely.box(-5, -5, 11, 5) - fence), radius)
    rim = (margin | fence).intersection(shapely.box(-2, -2, 8, 2)).exterior.segmentize(0.01)
    distances = shapely.distance(shapely.points(rim.coords), fence)
    assert radius - 0.01 < distances.min() <= distances.max() < radius + 0.004


def test_the_steepest_ground_is_told_only_where_it_slopes(tools, tmp_path):
    marks(tools, (0, 0, -4), (0, 0, 4))
    assert "steepest" not in route(tools)
    tools.call("delete_object", name="?")
    land(tools, tmp_path, lambda x, z: 8 + 0.1 * z + 0.2 * max(z, 0) + 0.5 * max(z - 8, 0))
    marks(tools, (0, 7.6, -4), (0, 9.2, 4))
    assert route(tools)["steepest"] == pytest.approx(math.degrees(math.atan(0.3)), abs=0.1)
    assert "slopes of up to 16.7°" in message(tools)
    assert "The steepest slope is 16.7°, on the way to 'b'" in message(tools, target="b*")


def message(tools, target="b", **walker):
    return tools.service.dispatcher.call(
        "measure_scene", {"kind": "route", "name": "a", "target": target, **walker}
    ).message


def test_a_pass_between_steep_slopes_is_not_called_a_gap(tools, tmp_path):
    land(tools, tmp_path, lambda x, z: 1 + (3 if abs(x) > 1.5 and abs(z) < 3.5 else 0))
    marks(tools, (0, 1, -8), (0, 1, 8))
    assert route(tools)["too_steep"] == ["land"]
    assert "The narrowest strip that is not too steep is" in message(tools)
