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
        ("bedroom", {"width": 3.9}, {"bedroom": 14.04}),
        ("bath", {"size": [2.2, 3.6]}, {"bath": 7.92}),
        ("bedroom", {"width": 3.9, "side": "right"}, {"bedroom": 14.04, "bath": 5.04}),
    ],
)
def test_a_room_gets_wider_in_one_call(flat, room, parameters, changed):
    before = areas(flat.scene)
    assert flat.call("update_object", name=room, parameters=parameters)["problems"] == []
    assert areas(flat.scene) == before | changed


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
    assert flat.call("transform_object", name=f"bath_2_wall_{side}", dx=dx)["problems"] == []
    assert (areas(flat.scene)["bath"], areas(flat.scene, "flat_2")["bath_2"]) == (6.48, 5.04)
    assert flat.scene.get("kitchen_2")["parameters"]["open_to"] == ["living_2"]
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
