import pytest
from shapely import Point, box

from tests.layout.plans import assert_usable, degrees_off, footprint, gap, pieces, rules


def test_rules_about_the_room(room):
    scene = room(6, 5)
    asked = rules("desk against_wall room_wall_right", "armchair corner", "dresser middle", "shelf far_from door 4")
    assert scene.arrange_room("room", pieces("desk", "armchair", "dresser", "shelf"), rules=asked).unmet == ()
    assert_usable(scene)
    assert (footprint(scene, "desk").bounds[2], scene.nodes["desk"].rotation[1]) == pytest.approx((3, -90), abs=0.05)
    assert abs(scene.nodes["armchair"].position[0]) > 2.4
    assert abs(scene.nodes["armchair"].position[2]) > 1.9
    assert footprint(scene, "dresser").centroid.distance(Point(0, 0)) <= 0.5
    assert gap(scene, "shelf", "door") >= 3.95


def test_rules_between_pieces(room):
    scene = room(6, 5)
    asked = rules(
        "plant next_to sofa",
        "shelf near window 0.8",
        "armchair facing door",
        "stool in_front_of sofa 0.8",
        "cabinet* aligned",
    )
    add = pieces("sofa", "plant", "shelf", "armchair", "stool", cabinet=2)
    assert scene.arrange_room("room", add, rules=asked).unmet == ()
    assert_usable(scene)
    assert footprint(scene, "plant").distance(footprint(scene, "sofa")) <= 0.5
    assert gap(scene, "shelf", "window") <= 0.85
    assert degrees_off(scene, "armchair", "door") <= 30
    assert degrees_off(scene, "sofa", "stool") < 45
    assert footprint(scene, "stool").distance(footprint(scene, "sofa")) == pytest.approx(0.8, abs=0.1)
    first, second = scene.nodes["cabinet_1"].position, scene.nodes["cabinet_2"].position
    assert min(abs(first[axis] - second[axis]) for axis in (0, 2)) < 0.04


def test_around_on_and_under(room):
    scene = room(6, 5)
    asked = rules("chair around table", "lamp on table", "rug under table", "stool under desk", "desk under window")
    assert scene.arrange_room("room", pieces("table", "lamp", "rug", "desk", "stool", chair=6), rules=asked).unmet == ()
    assert_usable(scene)
    assert all(gap(scene, f"chair_{number}", "table") < 0.15 for number in range(1, 7))
    assert scene.nodes["lamp"].position[1] == pytest.approx(0.75)
    assert footprint(scene, "rug").contains(footprint(scene, "table").centroid)
    assert footprint(scene, "desk").contains(footprint(scene, "stool").centroid)
    assert footprint(scene, "desk").intersects(box(-0.3, -2.5, 0.3, -2.3))


def test_a_rule_that_cannot_hold_comes_back_with_why(room):
    scene = room()
    scene.add_object("plant", position=(2, 0, -1.8))
    asked = rules("shelf far_from door 20", "wardrobe on shelf", "plant middle", "shelf corner")
    unmet = scene.arrange_room("room", pieces("shelf", "wardrobe", "stool"), rules=asked).unmet
    assert_usable(scene)
    assert [(one["name"], one["rule"]) for one in unmet] == [
        ("shelf", "far_from"),
        ("wardrobe", "on"),
        ("plant", "middle"),
    ]
    assert " m from its target" in unmet[0]["why"]
    assert "not in names" in unmet[2]["why"]


def test_what_hangs_stays_on_a_wall_whatever_the_rule(room):
    scene = room()
    asked = rules("tv around plant", "stool on picture")
    unmet = scene.arrange_room("room", pieces("tv", "plant", "picture", "stool"), rules=asked).unmet
    assert_usable(scene)
    assert "stool" in [one["name"] for one in unmet]


def test_a_rule_for_what_stays_put_moves_its_target(room):
    scene = room()
    scene.add_object("sofa", position=(2.05, 0, 0), rotation=(0, -90, 0))
    assert scene.arrange_room("room", pieces("tv"), rules=rules("sofa facing tv")).unmet == ()
    assert degrees_off(scene, "sofa", "tv") < 30
    assert scene.nodes["sofa"].position == (2.05, 0, 0)


def test_a_tv_faces_a_sofa_that_stays_put_without_a_rule(room):
    scene = room()
    scene.add_object("sofa", position=(2.05, 0, 0), rotation=(0, -90, 0))
    scene.arrange_room("room", pieces("tv", "cabinet"))
    assert max(degrees_off(scene, "sofa", "tv"), degrees_off(scene, "tv", "sofa")) < 30
