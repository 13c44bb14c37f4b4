"""The add-on in real Blender, against a real server. Too heavy for every run: `pytest tests/blender/with_bpy.py`."""

from contextlib import ExitStack

import PIL.Image
import pytest
from pytest import approx

from scenewright.serve.client import launch
from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer
from scenewright.serve.viewer import Viewer
from tests.blender.rig import Blender
from tests.blender.support import assert_same_points, drawn_points
from tests.http.support import READ_TOKEN, TOKENS
from tests.viewer.scenes import add_pair, add_poster

NAMES = "sorted(each.name for each in bpy.context.scene.objects)"
COLOR = "objects[{!r}].active_material.diffuse_color[:3]"


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    with Blender(tmp_path_factory.mktemp("blender")) as blender:
        yield blender


@pytest.fixture
def blender(process):
    process("bpy.ops.wm.read_homefile(use_empty=True)")
    yield process
    process("session.leave()")


@pytest.fixture
def follow(tools, blender):
    Viewer(tools.service)
    return lambda: blender.follow(tools.call("open_viewer")["url"])


@pytest.fixture
def settle(tools, blender):
    """Waits until Blender has every edit so far."""

    def wait():
        name = tools.call("add_primitive", name=f"marker_{tools.scene.revision}", primitive="group")["name"]
        blender.until(f"{name!r} in objects")
        tools.call("delete_object", name=name)
        blender.until(f"{name!r} not in objects")

    return wait


def assert_in_place(tools, blender, name):
    """The vertices of an object and of all below it."""
    every = f"[objects[{name!r}], *objects[{name!r}].children_recursive]"
    points = blender(f"[o.matrix_world @ v.co for o in {every} if o.type == 'MESH' for v in o.data.vertices]")
    assert_same_points(points, drawn_points(tools, name))


def test_adds_moves_remakes_materials_and_deletions(tools, blender, follow, settle):
    add_pair(tools)
    follow()
    assert blender("sorted(bpy.data.collections['Scenewright'].objects.keys())") == ["ball", "crate"]
    assert blender("len(objects['crate'].data.vertices)") == 8
    tools.call("add_object", kind="table", name="table", position=[3, 0, 2])
    for tool, arguments in (
        ("transform_object", {"name": "table", "dx": 1, "rotate": [0, 30, 0]}),
        ("update_object", {"name": "table", "parameters": {"width": 2.4}}),
        ("update_object", {"name": "table", "parent": "crate"}),
        ("transform_object", {"name": "crate", "dz": 2, "rotate": [0, 0, 20]}),
        ("update_object", {"name": "table", "parent": ""}),
    ):
        tools.call(tool, **arguments)
        settle()
        assert_in_place(tools, blender, "table")
        assert_in_place(tools, blender, "crate")

    tools.call("set_material", name="ball", color="blue")
    tools.call("set_material", name="crate", finish="brick")
    tools.call("update_object", name="table", visible=False)
    settle()
    assert blender(COLOR.format("ball")) == [0, 0, 1]
    nodes = "objects['crate'].active_material.node_tree.nodes"
    assert blender(f"{nodes}['Image Texture'].image.size[0]") > 100
    assert blender("all(part.hide_render for part in objects['table'].children)")

    tools.call("update_object", name="ball", new_name="globe")
    blender.until("'globe' in objects and 'ball' not in objects")
    tools.call("delete_object", name="*")
    settle()
    assert blender("[len(each) for each in (objects, bpy.data.meshes, bpy.data.materials, bpy.data.images)]") == [0] * 4


def test_copies_share_a_mesh_whatever_their_turn_and_colour(tools, blender, follow):
    tools.call("add_primitive", name="post", x=3, dimensions=[0.2, 1, 0.3])
    tools.call("duplicate_object", name="post", count=6, center=[0, 0, 0])
    tools.call("set_material", name="post", color="red")
    follow()
    assert blender("[len(objects), len(bpy.data.meshes), len(bpy.data.materials)]") == [7, 1, 2]
    assert blender("objects['post'].scale") == approx([1, 1, 1])


def test_what_the_person_made_is_left_alone(tools, blender, follow, settle):
    add_pair(tools)
    blender("mine = objects.new('ball', None); bpy.context.scene.collection.objects.link(mine)")
    follow()
    blender("""
        crate = objects['crate']
        crate.modifiers.new('soft', 'BEVEL').width = 0.07
        crate.material_slots[0].material = bpy.data.materials.new('mine')
        copy = crate.copy()
        copy.name = 'a_copy'
        bpy.data.collections['Scenewright'].objects.link(copy)
        mine.parent = objects['ball.001']
    """)
    tools.call("transform_object", name="crate", dx=-2, dimensions=[2, 1, 1])
    settle()
    assert_in_place(tools, blender, "crate")
    assert blender("[crate.modifiers['soft'].width, crate.active_material.name]") == [approx(0.07), "mine"]
    assert blender("copy.dimensions") == approx([1, 1, 1])

    place = blender("mine.matrix_world.translation")
    tools.call("delete_object", name="*")
    blender.until("'crate' not in objects")
    assert blender(NAMES) == ["a_copy", "ball"]
    assert blender("mine.matrix_world.translation") == approx(place)
    tools.call("undo_last")
    blender.until("'crate' in objects")
    assert blender(NAMES) == ["a_copy", "ball", "ball.001", "crate"]
    assert blender("objects['crate'].modifiers.keys()") == ["soft"]


def test_an_object_in_edit_mode_waits_and_one_deleted_in_blender_returns(tools, blender, follow, settle):
    add_pair(tools)
    follow()
    blender("bpy.context.view_layer.objects.active = objects['crate']; bpy.ops.object.mode_set(mode='EDIT')")
    blender("objects.remove(objects['ball'])")
    tools.call("transform_object", name="*", dimensions=[2, 2, 2])
    settle()
    assert blender("objects['crate'].dimensions") == approx([1, 1, 1])
    assert_in_place(tools, blender, "ball")
    blender("bpy.ops.object.mode_set(mode='OBJECT')")
    settle()
    assert_in_place(tools, blender, "crate")


def test_an_undo_in_blender_loses_nothing_of_the_servers(tools, blender, follow, settle):
    add_pair(tools)
    follow()
    blender("bpy.ops.ed.undo_push(message='before')")
    tools.call("delete_object", name="ball")
    tools.call("transform_object", name="crate", dx=4)
    settle()
    blender("bpy.ops.ed.undo_push(message='after'); bpy.ops.ed.undo()")
    assert blender(NAMES) == ["ball", "crate"]
    blender.until("'ball' not in objects")
    assert_in_place(tools, blender, "crate")


def test_it_catches_up_after_either_side_restarts(open_tools, tools, blender, settle, tmp_path):
    def serve(stack, port=0, **env):
        return stack.enter_context(HttpServer(SceneServer(open_tools(**TOKENS, **env).service), port=port))

    saved, counts = str(tmp_path / "work.blend"), "[len(bpy.data.meshes), len(bpy.data.materials)]"
    add_pair(tools)
    with ExitStack() as stack:
        port = serve(stack).port
        blender.follow(f"127.0.0.1:{port}", READ_TOKEN)
        blender("objects['crate'].modifiers.new('soft', 'BEVEL')")
    blender("until(lambda: 'Waiting' in session.status)")
    tools.call("delete_object", name="ball")
    tools.call("duplicate_object", name="crate", offset=[0, 0, 2])
    with ExitStack() as stack:
        serve(stack, port)
        blender.until("'ball' not in objects")
        assert blender(NAMES) == ["crate", "crate_2"]
        blender(f"bpy.ops.wm.save_as_mainfile(filepath={saved!r}, compress=False); bpy.ops.wm.save_userpref()")
        assert READ_TOKEN.encode() not in (tmp_path / "work.blend").read_bytes()

        tools.call("delete_object", name="crate_2")
        tools.call("add_primitive", name="box", color="lime")
        tools.call("transform_object", name="crate", dy=3)
        with Blender(blender("bpy.utils.resource_path('USER')")) as again:
            again(f"bpy.ops.wm.read_userpref(); bpy.ops.wm.open_mainfile(filepath={saved!r})")
            again.until("True")
            assert again(NAMES) == ["box", "crate"]
            assert again(counts) == [1, 1]
            assert again("[len(bpy.data.collections), objects['crate'].modifiers.keys()]") == [1, ["soft"]]
            assert_in_place(tools, again, "crate")
        settle()

    with ExitStack() as stack:
        serve(stack, port, SCENE_FILE=str(tmp_path / "other.json"))
        blender("until(lambda: session.is_another_scene)")
        assert blender(NAMES) == ["box", "crate"]
        blender("bpy.ops.scenewright.follow(accept_another_scene=True)")
        blender.until("not bpy.context.scene.objects")


def test_it_finds_a_restarted_server_on_stdio_also_after_its_own_restart(blender, tmp_path):
    file, saved = tmp_path / "scene.json", str(tmp_path / "work.blend")
    with launch(file, blender.home) as client:
        client.call("add_primitive", name="crate")
        blender.follow(client.call("open_viewer")["url"])
        blender(f"bpy.ops.wm.save_as_mainfile(filepath={saved!r}); bpy.ops.wm.save_userpref()")
    blender("until(lambda: 'Waiting' in session.status)")
    with launch(file, blender.home) as client:
        client.call("add_primitive", name="box")
        blender.until("'box' in objects")
        with Blender(blender.home["HOME"]) as again:
            again(f"bpy.ops.wm.read_userpref(); bpy.ops.wm.open_mainfile(filepath={saved!r})")
            again.until("'box' in objects")
            assert again(NAMES) == ["box", "crate"]


def test_a_render_through_the_scenes_camera_shows_its_texture_in_its_light(tools, blender, follow, tmp_path):
    add_poster(tools, tmp_path)
    aim = {"look_at": [0, 0.5, -2]}
    tools.call("add_object", kind="camera", name="eye", position=[0, 0.5, -1], parameters=aim | {"fov": 40})
    lamp = aim | {"type": "spot", "color": "white"}
    tools.call("add_object", kind="light", name="spot", position=[0, 0.5, 2], parameters=lamp)
    follow()
    blender(f"""
        scene = bpy.context.scene
        scene.camera, scene.render.engine, scene.cycles.samples = objects['eye'], 'CYCLES', 4
        scene.cycles.use_denoising, scene.view_settings.view_transform = False, 'Standard'
        scene.render.resolution_x = scene.render.resolution_y = 32
        scene.render.filepath = {str(tmp_path / "render.png")!r}
        bpy.ops.render.render(write_still=True)
    """)
    picture = PIL.Image.open(tmp_path / "render.png").convert("RGB")
    (red, green, blue), below = picture.getpixel((10, 8)), picture.getpixel((10, 24))
    assert min(red, green) > 100 + blue
    assert min(below[1:]) > 100 + below[0]

    tools.call("update_object", name="spot", parameters={"type": "area", "size": 0.7})
    blender.until("objects['spot'].data.type == 'AREA'")
    assert blender("objects['spot'].data.size") == approx(0.7)


def test_the_panel_offers_what_fits_and_says_why_an_address_is_refused(blender):
    drawn = blender("""
        from unittest.mock import Mock
        session.start('my scene', '')
        layout, context = Mock(), Mock(**{'region.width': 300, 'preferences.system.ui_scale': 1})
        panel._draw(layout, context)
        [layout.operator.call_args.args, ' '.join(call.kwargs['text'] for call in layout.column().label.call_args_list)]
    """)
    assert drawn[0] == ["scenewright.follow"]
    assert "such as http://127.0.0.1:8000" in drawn[1]


def test_it_can_be_switched_off_and_on(blender):
    blender("panel.unregister()")
    assert not blender("bpy.app.timers.is_registered(panel.tick)")
    blender("panel.register()")
    assert blender("bpy.app.timers.is_registered(panel.tick)")
