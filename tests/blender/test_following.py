"""The part of the add-on that needs no Blender, against a real server."""

import ast
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import scenewright.blender
from scenewright.blender.feed import Address, Feed, FeedError
from scenewright.blender.follower import Follower
from scenewright.blender.geometry import laid_flat, split
from scenewright.blender.replica import Replica
from scenewright.blender.targets import Targets
from scenewright.finishes.projection import coordinates
from scenewright.serve.client import launch
from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer
from scenewright.serve.viewer import Viewer
from scenewright.serve.viewer import feed as server_feed
from tests.blender.support import assert_same_points, drawn_points
from tests.http.support import READ_TOKEN, TOKENS
from tests.support import eventually
from tests.viewer.conftest import built  # noqa: F401
from tests.viewer.scenes import add_pair, add_poster

pytestmark = pytest.mark.usefixtures("built")


class Reader:
    def __init__(self, feed):
        self.feed, self.replica, self.held = feed, Replica(), {}
        self._targets = Targets(self.replica)

    def read(self):
        """Every target by name, once the last edit has come."""
        self.held |= self._targets.of(eventually(lambda: self.replica.advance(self.feed))[0])
        return {target.name: target for target in self.held.values() if target}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The add-on leaves a note in the home folder."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return tmp_path


@pytest.fixture
def reader(tools):
    Viewer(tools.service)
    feed = Feed(Address.parse(tools.call("open_viewer")["url"]))
    yield Reader(feed)
    feed.close()


def world_points(target):
    return target.geometry.vertices @ target.matrix[:3, :3].T + target.matrix[:3, 3]


def test_it_imports_only_what_blender_ships():
    imported = set()
    for path in Path(scenewright.blender.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 11))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"bpy", "mathutils", "numpy"}


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (" http://127.0.0.1:5000/viewer/a-B_1/\n", (False, "127.0.0.1", 5000, "/viewer/a-B_1")),
        ('"https://Scene.Example.com/mcp"', (True, "scene.example.com", 443, "")),
        ("localhost:8000", (False, "localhost", 8000, "")),
        ("<http://[::1]:8000/viewer/key>", (False, "::1", 8000, "/viewer/key")),
    ],
)
def test_an_address_as_people_paste_it(text, address):
    assert Address.parse(text) == address


@pytest.mark.parametrize("text", ["", "file:///scene.json", "http://localhost:port", "my scene", "http://["])
def test_what_is_no_address_gets_an_example(text):
    with pytest.raises(FeedError, match="such as"):
        Address.parse(text)


def test_turned_sheared_and_mirrored_shapes_are_in_place_and_face_outward(tools, reader, monkeypatch):
    monkeypatch.setattr(server_feed, "ROWS_A_PIECE", 2)
    monkeypatch.setattr(server_feed, "BYTES_A_PIECE", 5_000)
    tools.call("add_primitive", name="holder", primitive="group")
    for shape in ("cube", "sphere", "cone"):
        tools.call("add_primitive", name=shape, primitive=shape, x=2, dimensions=[1, 2, 3])
        tools.call("transform_object", name=shape, rotation=[20, 30, 40])
        tools.call("update_object", name=shape, parent="holder")
    for scale in ([1], [1, 3, 0.5], [-1, 2, 1]):
        tools.call("transform_object", name="holder", scale=scale, dx=1)
        targets = reader.read()
        for shape in ("cube", "sphere", "cone"):
            target = targets[shape]
            assert_same_points(world_points(target), drawn_points(tools, shape))
            assert target.matrix[:3, :3] @ target.matrix[:3, :3].T == approx(np.identity(3))
            assert np.linalg.det(world_points(target)[target.geometry.faces]).sum() > 0
            assert target.parent == targets["holder"].id
    assert (len(targets["cube"].geometry.vertices), targets["cube"].geometry.normals) == (8, None)
    sphere = targets["sphere"].geometry
    assert ((sphere.normals * sphere.vertices[sphere.faces]).sum(axis=2) > 0).all()


def test_copies_share_geometry_and_a_model_does_at_any_size(tools, reader, tmp_path):
    tools.call("add_primitive", name="post", x=3, dimensions=[0.2, 1, 0.3])
    tools.call("duplicate_object", name="post", count=6, center=[0, 0, 0])
    add_poster(tools, tmp_path)
    tools.call("duplicate_object", name="poster", offset=[3, 0, 0])
    tools.call("transform_object", name="poster_2", scale=[2, 3, 4])
    targets = reader.read()
    assert len({target.geometry for target in targets.values() if target.geometry}) == 2
    assert_same_points(world_points(targets["poster_2"]), drawn_points(tools, "poster_2"))
    poster = targets["poster"]
    assert [image.data[:4] for image in poster.surface.images.values()] == [b"\x89PNG"]
    heights = world_points(poster)[poster.geometry.faces][..., 2]
    assert poster.geometry.uv_sets[0][..., 1] == approx(heights - heights.min())


def test_hiding_and_deleting_reach_all_below(tools, reader):
    tools.call("add_object", kind="table", name="table")
    tools.call("add_primitive", name="aisle", x=5, tags=["keep_clear"])
    assert [name for name, target in reader.read().items() if not target.is_drawn] == ["aisle"]
    tools.call("update_object", name="table", visible=False)
    assert not any(target.is_drawn for target in reader.read().values())
    tools.call("delete_object", name="table")
    assert list(reader.read()) == ["aisle"]


def test_lights_and_cameras_look_where_they_were_aimed_and_a_shade_lets_light_out(tools, reader):
    aim = {"look_at": [0, 1, 0]}
    tools.call("add_object", kind="camera", name="eye", position=[0, 1, 5], parameters=aim | {"fov": 90})
    tools.call("add_object", kind="light", name="spot", position=[0, 4, 0], parameters=aim | {"type": "spot"})
    tools.call("add_object", kind="lamp", name="lamp", position=[3, 0, 0])
    targets = reader.read()
    assert -targets["eye"].matrix[:3, 2] == approx([0, 1, 0])
    assert targets["eye"].settings["lens"] == approx(targets["eye"].settings["sensor_height"] / 2)
    assert -targets["spot"].matrix[:3, 2] == approx([0, 0, -1])
    assert targets["spot"].settings["spot_size"] == approx(np.radians(60))
    assert [name for name, target in targets.items() if not target.casts_shadow] == ["lamp_shade"]


def test_a_mesh_that_is_replaced_while_it_is_fetched_is_asked_for_again(tools, reader, monkeypatch):
    tools.call("add_primitive", name="ball", primitive="sphere")
    fetch = reader.feed.assets

    def fetch_late(users):
        monkeypatch.setattr(reader.feed, "assets", fetch)
        tools.call("delete_object", name="ball")
        tools.call("add_primitive", name="crate")
        return fetch(users)

    monkeypatch.setattr(reader.feed, "assets", fetch_late)
    assert list(reader.read()) == ["crate"]


def test_a_finish_is_laid_as_in_the_servers_pictures():
    random = np.random.default_rng(7)
    for radius in (0, 0.4):
        triangles, projection = random.normal(size=(2000, 3, 3)), [*random.normal(size=3), True, False, True, radius]
        rows = np.repeat(np.array([1, 1, 1, *projection])[:, None], len(triangles), 1)
        assert np.allclose(laid_flat(triangles, projection), coordinates(triangles.T, rows).T)


def test_any_matrix_splits_into_a_rotation_and_the_rest():
    random = np.random.default_rng(3)
    for linear in random.normal(size=(50, 3, 3)) * 10.0 ** random.integers(-4, 4, (50, 1, 1)):
        rotation, stretch = split(linear)
        assert np.linalg.det(rotation) == approx(1)
        assert rotation @ stretch == approx(linear, abs=np.abs(linear).max() * 1e-5)


def test_with_the_token_it_gets_a_new_key_after_a_restart(open_tools, tmp_path, caplog):
    tools = open_tools(**TOKENS)
    add_pair(tools)
    with ExitStack() as stack:
        with HttpServer(SceneServer(tools.service)) as first:
            with pytest.raises(FeedError, match="wants its token"):
                Feed(Address.parse(first.url)).changes("")
            follower = Follower(Feed(Address.parse(first.url), READ_TOKEN))
            stack.callback(follower.stop)
            before = follower.updates.get(timeout=60)
        eventually(lambda: "Waiting" in follower.trouble)
        tools.call("delete_object", name="ball")
        stack.enter_context(HttpServer(SceneServer(open_tools(**TOKENS).service), port=first.port))
        after = follower.updates.get(timeout=60)
        assert (after.is_whole, after.source) == (True, before.source)
        assert [target.name for target in after.targets.values()] == ["crate"]
    with HttpServer(SceneServer(open_tools(SCENE_FILE=str(tmp_path / "other.json")).service)) as other:
        assert Feed(Address.parse(other.url)).changes("")["source"] != before.source
    assert "graceful shutdown" not in caplog.text


def test_a_viewers_address_leads_to_the_next_server_on_stdio_which_it_can_only_read(tools, tmp_path, home):
    add_pair(tools)
    viewer = Viewer(tools.service)
    viewer.meet_blender()
    assert viewer._listener is None  # No Blender has asked yet.
    pasted = Address.parse(tools.call("open_viewer")["url"])
    with closing(Feed(pasted)) as feed:
        assert not feed.changes("")["read_only"]
        viewer.close()
        with pytest.raises(FeedError, match="Waiting"):
            feed.changes("")
        (folder,) = home.glob(".scenewright/blender/*")
        (folder / "1.url").write_text(f"127.0.0.1:{pasted.port}/viewer/of_a_killed_server", encoding="utf-8")
        with launch(tmp_path / "scene.json") as client, closing(Feed(pasted)) as of_a_restarted_blender:
            client.call("delete_object", name="ball")
            for changes in (feed.changes(""), of_a_restarted_blender.changes("")):
                assert ([row[1] for row in changes["nodes"]["rows"]], changes["read_only"]) == (["crate"], True)
            assert sys.platform == "win32" or not folder.stat().st_mode & 0o077
        with pytest.raises(FeedError, match="Waiting"):
            feed.changes("")
    assert not list(folder.glob("*.url"))


def test_an_old_viewers_address_says_what_to_do(tools, reader):
    address = Address.parse(tools.call("open_viewer")["url"])._replace(viewer_path="/viewer/old")
    with pytest.raises(FeedError, match="Open the viewer again"):
        Feed(address).changes("")
