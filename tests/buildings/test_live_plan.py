import math

import pytest

from tests.buildings.plans import FLAT, areas, assert_sound, hit, walls_between


@pytest.fixture
def flat(tools):
    tools.scene.add_building(**FLAT)
    return tools


def furnish(tools):
    tools.call("add_object", kind="nightstand")
    tools.call("place_object", name="nightstand", relation="against", target="bath_wall_left")
    tools.call("add_object", kind="lamp", on="nightstand")
    tools.call("add_object", kind="chair", position=[-1, 0, -6])


def xs(scene, *names):
    return [round(scene.get(name).position[0], 6) for name in names]


def test_what_stands_against_a_moved_wall_follows_in_one_undo(flat):
    scene = flat.scene
    furnish(flat)
    flat.call("add_object", kind="window", parent="flat", parameters={"room": "bath", "to": "bedroom"})
    before, wall = dict(scene.ledger.store.nodes), scene.get("bath_wall_left").id
    moved = flat.call("transform_object", name="bath_wall_left", dx=0.6)
    assert (moved["id"], moved["problems"]) == (wall, [])
    assert xs(scene, "nightstand", "lamp", "window", "chair") == [1.92, 1.92, 1.66, -1]
    assert scene.get("bath_door").bounds[0][0] == pytest.approx(1.72)
    assert_sound(scene, "flat")
    flat.call("undo_last")
    assert scene.ledger.store.nodes == before


def test_a_wall_does_not_pass_through_a_room(flat):
    message = flat.fails("transform_object", name="bedroom_wall_right", dx=2.5)["message"]
    assert ("through 'bath'" in message, "at most 0.9 m" in message) == (True, True)
    assert "only across" in flat.fails("transform_object", name="bedroom_wall_right", dz=1)["message"]


@pytest.mark.parametrize(
    ("room", "parameters", "changed"),
    [
        ("bedroom", {"width": 3.9}, {"bedroom": 14.04, "bath": 5.04}),
        ("bath", {"size": [2.2, 3.6]}, {"bath": 7.92, "bedroom": 11.16}),
        ("bedroom", {"width": 3.9, "side": "left"}, {"bedroom": 14.04}),
        ("bedroom", {"width": 4.5}, {"bedroom": 16.2}),  # The bath cannot spare a metre.
    ],
)
def test_a_room_gets_wider_in_one_call(flat, room, parameters, changed):
    before = areas(flat.scene)
    assert flat.call("update_object", name=room, parameters=parameters)["problems"] == []
    assert areas(flat.scene) == before | changed


def test_a_resize_says_who_gave_way_and_a_refusal_what_would_fit(flat):
    flat.scene.arrange_room("bath", [{"kind": "toilet"}])
    said = flat.scene.update("bedroom", parameters={"width": 3.9}).notes
    assert "'bath' gave way, from 6.48 to 5.04 m² (1.4 × 3.6 m)." in said
    assert any("turning circle no longer fits in bath" in note for note in said)
    refusal = flat.fails("update_object", name="bedroom", parameters={"width": 5.5, "side": "right"})["message"]
    most = float(refusal.split("That way it can be ")[1].split()[0])
    flat.call("update_object", name="bedroom", parameters={"width": most, "side": "right"})


@pytest.mark.parametrize("shift", [0.4, -0.4])
def test_what_belongs_together_follows_a_wall_together(scene, shift):
    scene.add_building(rooms=[{"name": "room", "size": [6, 7]}])
    scene.add_object("table", parameters={"width": 1.2, "depth": 0.8}, position=(-2.4, 0, 2))
    scene.add_object("chair", position=(-2.4, 0, 2.7), rotation=(0, 180, 0))
    scene.add_object("nightstand", parameters={"width": 0.4, "height": 0.5}, position=(-2.8, 0, -3.25))
    scene.add_object("lamp", position=(-2.8, 0.5, -3.25))
    scene.add_object("bed", parameters={"width": 1.6, "depth": 2}, position=(-1.75, 0, -2.5))
    scene.add_object("plant", position=(2, 0, 0))
    before = {name: scene.nodes[name].position[0] for name in ("table", "chair", "nightstand", "lamp", "bed", "plant")}
    scene.move("room_wall_left", dx=shift)
    moved = [scene.nodes[name].position[0] - x for name, x in before.items()]
    assert moved == pytest.approx([shift] * 5 + [0])


@pytest.mark.parametrize("turn", [0, 30])
def test_curtains_and_radiators_stay_at_their_window(scene, turn):
    window = {"kind": "window", "name": "window", "room": "room", "wall": "back", "offset": 1.0, "width": 1.5}
    scene.add_building(rooms=[{"name": "room", "size": [4, 4]}], openings=[window])
    scene.add_object("radiator", position=(1, 0.15, -1.95))
    scene.add_object("curtain", position=(1, 0.02, -1.8))
    scene.add_object("picture", position=(-1.55, 1.25, -1.985))
    scene.transform("building", rotation=(0, turn, 0))

    def away_from_the_window():
        at = scene.get("window").position
        return [math.dist(scene.get(name).position, at) for name in ("curtain", "radiator")]

    before, picture = away_from_the_window(), scene.get("picture").position
    for side, width in (("right", 4.4), ("left", 4.8)):
        assert not scene.update("room", parameters={"width": width, "side": side}).notes
    assert scene.get("picture").position == picture
    assert "Moved with the window: radiator, curtain." in scene.update("window", parameters={"offset": 0}).notes
    assert away_from_the_window() == pytest.approx(before)


def test_a_wall_pushes_what_it_reaches(scene):
    scene.add_building(rooms=[{"name": "room", "size": [6, 4]}])
    scene.add_object("table", parameters={"width": 1.2}, position=(-2.1, 0, 0))
    scene.move("room_wall_left", dx=0.5)
    assert scene.nodes["table"].bounds[0][0] == pytest.approx(-2.45)


@pytest.mark.parametrize(
    ("size", "height", "finish"), [([1.5, 4], 2.6, "planks"), ([40, 20], 3, "concrete"), ([8, 6], 6, "concrete")]
)
def test_a_hall_of_industrial_size_or_height_gets_concrete(scene, size, height, finish):
    scene.add_building(rooms=[{"name": "hall", "size": size}], height=height)
    assert finish in str(scene.get("hall_floor").to_dict())


def test_the_hole_follows_its_window(flat):
    def seen(x):
        return hit(flat, [x, 1.5, -5], [0, 0, -1])

    wall, window = "bedroom_wall_back", "bedroom_window"
    flat.call("transform_object", name=window, dx=1)
    assert (seen(-1), seen(0.5)) == (wall, window)
    flat.call("update_object", name=window, parameters={"width": 3, "offset": 0})
    assert (seen(-2), seen(0.9)) == (window, wall)
    assert "must be from" in flat.fails("transform_object", name=window, dx=0.5)["message"]
    flat.call("delete_object", name=window)
    assert seen(-2) == wall


def test_rooms_are_added_renamed_opened_and_deleted_in_a_batch(flat):
    pantry = {"size": [2, 2], "beside": "kitchen", "side": "right"}
    steps = [
        ("add_object", {"kind": "room", "name": "pantry", "parent": "flat", "parameters": pantry}),
        ("add_object", {"kind": "door", "parent": "flat", "parameters": {"room": "kitchen", "to": "pantry"}}),
        ("update_object", {"name": "pantry", "new_name": "larder"}),
        ("delete_object", {"name": "bath"}),
        ("update_object", {"name": "kitchen", "parameters": {"open_to": []}}),
    ]
    assert flat.call("run_batch", steps=[{"tool": tool, "arguments": given} for tool, given in steps])["problems"] == []
    scene = flat.scene
    assert (scene.get("door")["rooms"], scene.exists("larder_floor")) == (["kitchen", "larder"], True)
    assert (scene.get("study_wall_left")["rooms"], scene.exists("bath_door")) == (["study"], False)
    assert len(walls_between(scene, "living", "kitchen")) == 1
    assert_sound(scene, "flat")


def test_each_room_keeps_the_colour_of_its_own_face(flat):
    flat.call("set_material", name="bath_wall_*", color="#0000ff")
    flat.call("set_material", name="bedroom_wall_right", color="#00ff00")
    flat.call("set_material", name="bath_floor", color="#ff0000")
    flat.call("transform_object", name="bedroom_wall_right", dx=0.2)
    scene = flat.scene
    assert scene.get("bath_wall_left")["face_colors"] == {"bedroom": "#00ff00", "bath": "#0000ff"}
    assert (scene.get("bath_wall_back_core").color, scene.get("bath_floor").color) == ("#ece6da", "#ff0000")
    flat.call("delete_object", name="bedroom")
    assert scene.get("bath_wall_left").color == "#0000ff"


def test_a_turned_building_takes_its_furniture_and_stays_live(flat):
    furnish(flat)
    assert flat.call("transform_object", name="flat", rotate=[0, 90, 0], dx=20)["problems"] == []
    assert flat.scene.get("chair").position == pytest.approx((14, 0, 1))
    flat.call("transform_object", name="bath_wall_left", dz=-0.4)
    assert (areas(flat.scene)["bath"], flat.scene.get("lamp").position[2]) == (5.04, pytest.approx(-1.72))


@pytest.mark.parametrize(("how", "dx"), [({"offset": [20, 0, 0]}, 0.4), ({"mirror": "x", "center": [10, 0, 0]}, -0.4)])
def test_a_copy_is_a_plan_of_its_own(flat, how, dx):
    assert flat.call("duplicate_object", name="flat", **how)["problems"] == []
    side = "left" if dx > 0 else "right"
    assert flat.call("transform_object", name=f"flat_2_bath_wall_{side}", dx=dx)["problems"] == []
    assert (areas(flat.scene)["bath"], areas(flat.scene, "flat_2")["flat_2_bath"]) == (6.48, 5.04)
    assert flat.scene.get("flat_2_kitchen")["parameters"]["open_to"] == ["flat_2_living"]
    assert flat.scene.get("bath_door_2")["parameters"]["hinge"] == ("left" if dx > 0 else "right")


@pytest.mark.parametrize("suffix", ["json", "zip", "glb"])
def test_a_plan_stays_live_through_a_file(flat, suffix):
    flat.call("export_scene", path=f"flat.{suffix}")
    flat.call("delete_object", name="flat")
    flat.call("import_file", path=f"flat.{suffix}", mode="scene")
    building = flat.scene.get("bath").parent
    assert flat.call("transform_object", name="bath_wall_left", dx=0.4)["problems"] == []
    assert areas(flat.scene, building)["bath"] == pytest.approx(5.04, abs=1e-3)
    assert len(walls_between(flat.scene, "bedroom", "bath")) == 1


@pytest.mark.parametrize(("below", "above"), [("counter", "wall_cabinet"), ("basin", "mirror"), ("sofa", "picture")])
def test_what_hangs_over_a_piece_follows_it_along_the_wall(scene, below, above):
    scene.add_building(rooms=[{"name": "room", "size": [4, 4]}])
    scene.add_object(below, parameters={"width": 1.2, "depth": 0.6}, position=(-1.4, 0, -1.7))
    scene.add_object(above, parameters={"width": 0.5, "depth": 0.1}, position=(-1.2, 1.45, -1.95))
    scene.move("room_wall_left", dx=0.4)
    assert xs(scene, below, above) == [-1, -0.8]


@pytest.mark.parametrize(
    ("use", "finish"), [("kitchen", "tiles"), ("living room and kitchen", "planks"), ("Kitchen/Living", "planks")]
)
def test_a_kitchen_has_tiles_unless_it_is_the_living_room_too(scene, use, finish):
    scene.add_building(rooms=[{"name": "main", "size": [5, 4], "use": use}])
    assert finish in str(scene.get("main_floor").to_dict())
