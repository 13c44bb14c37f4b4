"""Framing, cameras, what is drawn, and cutting rooms open."""

import numpy as np
import pytest

from scenewright import SceneError
from scenewright.components import Camera
from scenewright.core.node import Live, Node
from scenewright.core.store import Store
from scenewright.render.views import MOST_LISTED
from tests.render.looks import SMALL, color_of, hue, names, pixel_of, render


def red_box(picture):
    """The left, top, right and bottom of the red pixels."""
    pixels = np.asarray(picture.image).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] > pixels[..., 2] + 80)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def add_room(scene, name="room", at=(0, 0, 0), turned=True):
    """Four metres square, with a door in the front wall and a window in the back one, and a bed inside."""

    def add(what, tag, offset, dimensions, yaw=0, **options):
        if yaw and not turned:
            dimensions, yaw = dimensions[::-1] if yaw % 180 else dimensions, 0
        options = {"parent": name, "rotation": (0, yaw, 0), "tags": [tag] if tag else [], **options}
        scene.add_primitive(f"{name}_{what}", position=np.add(at, offset), dimensions=dimensions, **options)

    scene.add_primitive(name, "group", at)
    add("floor", "floor", (0, -0.05, 0), (4.2, 0.1, 4.2))
    add("ceiling", "ceiling", (0, 2.55, 0), (4.2, 0.1, 4.2))
    for side, x, z, yaw in (("back", 0, -1, 0), ("left", -1, 0, 90), ("front", 0, 1, 180), ("right", 1, 0, 270)):
        add(side, "wall", (2.05 * x, 1.25, 2.05 * z), (4.2, 2.5, 0.1), yaw)
    add("trim", None, (0, 2.3, 2.12), (4, 0.2, 0.04), parent=f"{name}_front", part=True)
    add("door", "door", (1, 1, 2.05), (0.9, 2, 0.14))
    add("window", "window", (0, 1.6, -2.05), (1, 1, 0.14))
    add("bed", None, (-0.5, 0.25, -0.5), (1.4, 0.5, 2), color="red")


@pytest.mark.parametrize(
    ("view", "right", "up"),
    [("front", "x", "y"), ("back", "-x", "y"), ("left", "z", "y"), ("right", "-z", "y"), ("top", "x", "-z")],
)
def test_axis_views_face_the_right_way(scene, view, right, up):
    scene.add_primitive("middle", size=0.5)
    for axis, offset in zip("xyz", np.eye(3), strict=True):
        if axis in right + up:
            scene.add_primitive(axis, position=offset, size=0.3)
    picture = scene.render(view, **SMALL)
    for axis, expected in ((right, (1, 0)), (up, (0, -1))):
        step = np.subtract(pixel_of(picture, axis[-1]), pixel_of(picture, "middle")) * (-1 if "-" in axis else 1)
        assert step / np.linalg.norm(step) == pytest.approx(expected, abs=0.05)


def test_axis_views_are_to_scale_at_any_depth(scene):
    scene.add_primitive("near", position=(0, 9, 40), dimensions=(1, 2, 1), color="red")
    scene.add_primitive("far", position=(2, 9, -40), dimensions=(1, 2, 1), color="red")
    picture = scene.render("front", **SMALL)
    left, top, right, bottom = red_box(picture)
    assert (right - left) / (bottom - top) == pytest.approx(1.5, abs=0.04)
    assert pixel_of(picture, "near")[1] == pytest.approx(pixel_of(picture, "far")[1], abs=1)


@pytest.mark.parametrize("view", ["iso", "top"])
@pytest.mark.parametrize(("size", "at"), [(1e-6, 0), (0.004, 0), (300, 0), (1e6, 0), (0.01, 9e6)])
def test_framing_is_the_same_at_any_scale(scene, view, size, at):
    scene.add_primitive("box", position=(at, size / 2, at), size=size, color="red")
    left, top, _, bottom = red_box(scene.render(view, **SMALL))
    assert (top, bottom) == pytest.approx((7, 105), abs=1)
    assert 10 < left < 30


def test_focus_frames_a_speck_in_a_hall_and_lists_it_first(scene):
    scene.add_primitive("slab", position=(0, -0.5, 0), dimensions=(400, 1, 400))
    scene.add_primitive("Tiny Bolt", position=(150, 0.002, 150), size=0.004, color="red")
    for focus in ("TinyBolt", "tiny*"):
        picture = scene.render(focus=focus, **SMALL)
        assert [seen.name for seen in picture.visible] == ["tiny_bolt", "slab"]
        assert red_box(picture)[1::2] == pytest.approx((7, 105), abs=1)


def test_a_hidden_focus_is_reported(scene):
    scene.add_primitive("pearl", size=0.1)
    scene.add_primitive("shell", size=0.2)
    assert "The focus does not show" in scene.render(focus="pearl", **SMALL).warnings[0]


def test_look_at_alone_centres_the_view_and_keeps_all_in_it(scene):
    scene.add_primitive("a", position=(0, 1, 0))
    scene.add_primitive("b", position=(4, 1, 0), color="red")
    for view in ("iso", "front"):
        picture = scene.render(view, look_at=(0, 1, 0), **SMALL)
        assert pixel_of(picture, "a") == pytest.approx((72, 56), abs=2)
        assert red_box(picture)[2] < 140


def test_a_sheet_points_each_object_out_in_a_panel_that_shows_it(scene):
    scene.add_primitive("mat", "plane", (0, 0.1, 0), size=3, color="red")
    scene.add_primitive("screen", position=(0, 1, -1.5), dimensions=(3, 2, 0.01), color="lime")
    scene.add_primitive("door", position=(-1.5, 1, 0), dimensions=(0.01, 2, 3), color="blue")
    picture = scene.render("sheet", width=400, height=300)
    found = {s.name: (s.pixel[0] // 200, s.pixel[1] // 150, hue(color_of(picture, s.name))) for s in picture.visible}
    assert found == {"mat": (0, 0, "red"), "screen": (0, 1, "green"), "door": (1, 1, "blue")}


@pytest.mark.parametrize("lens", [Camera(0.1, yfov=2 * np.arctan(1 / 4.5)), Camera(0, 100, xmag=1, ymag=1)])
def test_a_camera_node_looks_along_its_minus_z_with_its_own_lens(scene, lens):
    scene.add_primitive("box", position=(0, 3, 0), color="red")
    scene.add_primitive("behind", position=(7, 3, 0), size=3)
    store = scene.ledger.store.copy()
    store.put([Node(9, "cam", "camera", position=(5, 3, 0), rotation=(0, 90, 0), components=(lens,))])
    picture = render(store, camera="cam", **SMALL)
    assert red_box(picture) == pytest.approx((44, 28, 100, 84), abs=1)
    with pytest.raises(SceneError, match="Choose from cam"):
        render(store, camera="box")


def test_hidden_things_and_volumes_are_not_drawn_and_parts_go_by_their_object(scene):
    scene.add_primitive("table", position=(0, 1, 0))
    scene.add_primitive("leg", position=(2, 1, 0), parent="table", part=True)
    scene.add_primitive("cup", position=(4, 1, 0), parent="table")
    scene.add_primitive("swing", position=(6, 1, 0), tags=["keep_clear"])
    scene.add_primitive("shed", "group")
    scene.add_primitive("spade", position=(8, 1, 0), parent="shed")
    scene.update("shed", visible=False)
    assert names(scene.render(**SMALL)) == {"table", "cup"}


def test_a_live_pose_is_drawn(scene):
    scene.add_primitive("post", position=(0, 1, 0))
    scene.add_primitive("robot", position=(-3, 1, 0))
    store = scene.ledger.store.copy()
    store.set_live({store.require("robot").id: Live({}, position=(3, 1, 0))})
    picture = render(store, "front", **SMALL)
    assert pixel_of(picture, "robot")[0] > pixel_of(picture, "post")[0]


def test_the_list_stays_short_and_counts_the_rest(scene):
    scene.add_primitive("crate", position=(0, 0.5, 0))
    scene.duplicate("crate", grid=(30, 1, 30), spacing=(2, 0, 2))
    picture = scene.render("top", width=140, height=140)
    assert (len(picture.visible), picture.total) == (MOST_LISTED, 900)


def test_a_pile_of_copies_is_drawn_once_and_a_pile_too_deep_is_refused():
    def pile(step):
        return Store(
            Node(i, f"box_{i}", "cube", position=(i * step, 0, 0), dimensions=(1, 1, 1)) for i in range(1, 9000)
        )

    assert render(pile(0), **SMALL).total == 1
    with pytest.raises(SceneError, match="smaller width") as refusal:
        render(pile(1e-5))
    assert refusal.value.code == "limit_exceeded"


@pytest.mark.parametrize("turned", [True, False])
@pytest.mark.parametrize(
    ("view", "gone"),
    [
        ("iso", {"ceiling", "front", "right", "door"}),
        ("top", {"ceiling"}),
        ("back", {"back", "window"}),
        ("left", {"left"}),
    ],
)
def test_what_hides_a_room_is_cut_away_with_its_doors(scene, turned, view, gone):
    add_room(scene, at=(10, 0, -7), turned=turned)
    picture = scene.render(view, **SMALL)
    assert set(picture.cut_away) == {f"room_{name}" for name in gone}
    assert names(picture).isdisjoint(picture.cut_away)
    assert hue(color_of(picture, "room_bed")) == "red"


def test_a_turned_room_is_cut_by_where_its_walls_now_stand(scene):
    add_room(scene)
    scene.transform("room", rotation=(0, 180, 0))
    assert set(scene.render(focus="room", **SMALL).cut_away) == {
        "room_ceiling",
        "room_back",
        "room_left",
        "room_window",
    }


def test_a_room_stays_whole_on_request_or_for_an_eye_inside_where_it_is_bright(scene):
    add_room(scene)
    assert "room_bed" not in names(scene.render(cutaway=False, **SMALL))
    inside = scene.render(eye=(1.7, 1.6, 1.7), look_at=(-1, 1.2, -1), **SMALL)
    assert not inside.cut_away
    assert {"room_bed", "room_ceiling", "room_back", "room_left", "room_window"} <= names(inside)
    assert color_of(inside, "room_floor").min() > 170


def test_a_plan_shows_a_door_under_its_lintel(scene):
    scene.add_primitive("wall", position=(-1, 1.25, 0), dimensions=(1, 2.5, 0.2), tags=["wall"])
    scene.add_primitive("lintel", position=(0, 2.25, 0), dimensions=(1, 0.5, 0.2), parent="wall", part=True)
    scene.add_primitive("door", position=(0, 1, 0), dimensions=(1, 2, 0.1), tags=["door"])
    assert names(scene.render("top", **SMALL)) == {"wall", "door"}
    assert names(scene.render("top", cutaway=False, **SMALL)) == {"wall"}


def test_the_bundled_room_opens_to_show_its_furniture(tools):
    openings = [{"kind": "door", "wall": "front"}, {"kind": "window", "wall": "back"}]
    tools.call("add_room", name="den", width=4, depth=4, openings=openings)
    tools.call("add_furniture", kind="chair")
    data = tools.call("render_scene", **SMALL)
    assert set(data["cut_away"]) == {"den_wall_front", "den_wall_right", "den_door_1"}
    assert {"chair", "den_window_1", "den_wall_back"} <= {seen["name"] for seen in data["visible"]}


def test_a_wall_in_focus_stays(scene):
    add_room(scene)
    assert "room_door" in names(scene.render("front", focus="room_door", **SMALL))
    assert "room_front" in names(scene.render(focus="room_front", **SMALL))


def test_a_focus_is_seen_through_the_next_room_and_the_storey_above(scene):
    add_room(scene, "ours")
    add_room(scene, "next", at=(0, 0, 4.3))
    add_room(scene, "upper", at=(0, 2.7, 0))
    scene.delete("next_bed")
    for view in ("front", "top", "iso"):
        assert scene.render(view, focus="ours_bed", **SMALL).visible[0].name == "ours_bed"


def test_a_lone_wall_goes_only_when_something_is_behind_it(scene):
    scene.add_primitive("screen", position=(0, 1, 1), dimensions=(3, 2, 0.1), tags=["wall"])
    assert names(scene.render("front", **SMALL)) == {"screen"}
    scene.add_primitive("chair", position=(0, 0.5, 0))
    assert names(scene.render("front", **SMALL)) == {"chair"}
    assert names(scene.render("back", **SMALL)) == {"chair", "screen"}
