"""What the drawing model holds."""

import itertools
import random

import numpy as np
import pytest
import shapely
import trimesh

from scenewright.core.node import Node
from scenewright.drawing.marks import Arc, Area, Dimension
from scenewright.drawing.projection import PlanMesh
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import primitive_mesh
from tests.drawing.marks import drawn, lines, texts


def add_mesh(scene, name, mesh):
    with scene.transaction():
        store = scene.ledger.store
        store.put([Node(store.new_ids(1)[0], name, "mesh", dimensions=mesh.extent, mesh=mesh)])


def test_a_table_hides_a_seat_but_not_a_back(room):
    room.call("add_object", kind="table")
    room.call("add_object", kind="chair", position=[0, 0, -0.4])
    furniture = lines(drawn(room.scene), "FURNITURE")
    assert not furniture.intersects(shapely.box(-0.7, -0.4, 0.7, 0.4))
    assert furniture.intersects(shapely.box(-0.3, 0.5, 0.3, 0.7))
    assert furniture.buffer(1e-3).covers(shapely.LineString([(-0.3, 0.45), (0.3, 0.45)]))


def test_what_hangs_above_the_cut_is_dashed_and_hides_nothing(room):
    room.scene.add_primitive("base", "cube", (0, 0.45, 0), dimensions=(1, 0.9, 1))
    room.scene.add_primitive("duct", "cube", (0, 2, 0), dimensions=(3, 0.2, 0.4))
    drawing = drawn(room.scene)
    assert lines(drawing, "FURNITURE").length == pytest.approx(4)
    assert lines(drawing, "OVERHEAD").bounds == pytest.approx((-1.5, -0.2, 1.5, 0.2))


@pytest.mark.parametrize("kind", ["bed", "stove", "bathtub", "wardrobe"])
def test_a_symbol_is_more_than_an_outline_and_turns_with_its_object(tools, kind):
    tools.call("add_object", kind=kind, name="piece")
    straight = lines(drawn(tools.scene), "FURNITURE")
    assert straight.length > 1.3 * straight.convex_hull.length
    tools.call("transform_object", name="piece", position=[3, 0, 2], rotation=[0, 30, 0])
    expected = shapely.affinity.translate(shapely.affinity.rotate(straight, 30, (0, 0)), 3, -2)
    assert lines(drawn(tools.scene), "FURNITURE").hausdorff_distance(expected) < 2e-3


@pytest.mark.parametrize("seed", range(4))
def test_footprints_and_edges_agree_with_shapely_and_rays(seed):
    draw, parts = random.Random(seed), []
    for primitive in ("cube", "torus", "wedge", "cylinder", "plane"):
        pose = [tuple(draw.uniform(*span) for _ in range(3)) for span in ((-0.6, 0.6), (0, 360), (0.5, 1.5))]
        matrix = transform.stretched(transform.compose(*pose), (draw.choice([1, -1]), 1, 1))
        parts.append(PlanMesh.placed(primitive_mesh(primitive, (1, 0.25, 1), 12), matrix))
    surface = PlanMesh.joined(parts)
    expected = shapely.union_all(shapely.make_valid(shapely.polygons(surface.points[surface.faces, :2])))
    assert surface.footprint().symmetric_difference(expected).area < 1e-3
    assert surface.visible_edges().buffer(5e-3).covers(surface.footprint().boundary)
    places = np.random.default_rng(seed).uniform(-1, 1, (30, 2))
    mesh = trimesh.Trimesh(surface.points, surface.faces, process=False)
    hits, rays, _ = mesh.ray.intersects_location(np.c_[places, np.full(30, 9)], np.tile([0, 0, -1], (30, 1)))
    heights = [hits[rays == ray, 2].max(initial=-np.inf) for ray in range(30)]
    assert [surface.top().height_at(place) for place in places] == pytest.approx(heights, abs=1e-3)


def test_a_window_above_the_cut_still_shows_and_a_doorway_has_no_arc(tools):
    openings = [{"kind": "window", "sill": 1.7, "height": 0.5}, {"kind": "doorway"}]
    tools.call("add_room", name="bath", openings=openings)
    drawing = drawn(tools.scene)
    assert lines(drawing, "WINDOWS").bounds == pytest.approx((-0.6, 2, 0.6, 2.12))
    (walls,) = (mark.shape for mark in drawing.marks if isinstance(mark, Area) and mark.layer.name == "WALLS")
    assert walls.area == pytest.approx(4.24**2 - 4**2 - 0.12 * (1.2 + 0.9), abs=1e-3)
    assert not [mark for mark in drawing.marks if isinstance(mark, Arc)]


@pytest.mark.parametrize("turn", [90, 200])
def test_a_turned_room_is_measured_along_its_own_walls(room, turn):
    room.call("transform_object", name="study", rotation=[0, turn, 0])
    drawing = drawn(room.scene)
    figures = [mark.figure for mark in drawing.marks if isinstance(mark, Dimension)]
    assert {"5240", "4240", "5000", "4000", "900", "1200"} <= {figure.text for figure in figures}
    assert all(-80 < figure.angle <= 100 for figure in figures)
    (arc,) = (mark for mark in drawing.marks if isinstance(mark, Arc))
    assert shapely.affinity.rotate(shapely.box(-2.51, -2.01, 2.51, 2.01), turn).covers(arc.flattened().shape)


@pytest.mark.parametrize("turn", [0, 90])
def test_the_arrow_of_stairs_points_up_them(tools, turn):
    tools.call("add_object", kind="stairs", rotation=[0, turn, 0])
    drawing = drawn(tools.scene)
    _, head = (mark.shape for mark in drawing.marks if isinstance(mark, Area) and mark.layer.name == "STAIRS")
    assert shapely.affinity.rotate(head, -turn, (0, 0)).centroid.y > 1


@pytest.mark.parametrize("seed", range(2))
def test_texts_never_meet(room, seed):
    draw = random.Random(seed)
    for number in range(40):
        place, size = (draw.uniform(-2.3, 2.3), 0.3, draw.uniform(-1.8, 1.8)), draw.uniform(0.1, 0.8)
        room.scene.add_primitive(f"{'box_' * draw.randint(1, 3)}{number}", "cube", place, dimensions=(size, 0.6, 0.3))
    drawing = drawn(room.scene, labels=True, scale=50)
    assert len(drawing.labelled) + len(drawing.unlabelled) == 41
    assert len(drawing.labelled) > 25
    for one, other in itertools.combinations([text.outline() for text in texts(drawing)], 2):
        assert not one.intersects(other)


def test_a_hall_of_plain_boxes(scene):
    scene.add_primitive("slab", "cube", (0, -0.1, 0), dimensions=(40, 0.2, 20))
    scene.add_primitive("cover", "cube", (0, 6.1, 0), dimensions=(40, 0.2, 20))
    scene.add_primitive("north_wall", "cube", (0, 3, -9.85), dimensions=(40, 6, 0.3))
    scene.add_primitive("press", "cube", (5, 1.5, 0), dimensions=(4, 3, 3))
    scene.add_primitive("stock", "cube", (-9, 0.005, 3), dimensions=(8, 0.01, 5), tags=["zone"])
    scene.add_primitive("kept_free", "cube", (0, 1, 0), tags=["keep_clear"])
    drawing = drawn(scene)
    assert lines(drawing, "WALLS").bounds == pytest.approx((-20, 9.7, 20, 10))
    assert lines(drawing, "FURNITURE").bounds == pytest.approx((3, -1.5, 7, 1.5))
    assert lines(drawing, "ZONES").bounds == pytest.approx((-13, -5.5, -5, -0.5))
    written = {text.text for text in texts(drawing)}
    assert {"press", "stock", "40000", "20000"} <= written
    assert not {"slab", "cover", "kept_free"} & written


def test_land_has_contours_and_what_stands_on_a_hill_is_not_overhead(scene):
    x, z = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-20, 20, 21)] * 2))
    corners = [row * 21 + column for row in range(20) for column in range(20)]
    faces = [face for a in corners for face in ((a, a + 21, a + 1), (a + 1, a + 21, a + 22))]
    add_mesh(scene, "survey", Mesh(np.c_[x, 10.1 - np.hypot(x, z) / 3, z], faces))
    scene.add_primitive("hut", "cube", (0, 11, 0), dimensions=(2, 2, 2))
    drawing = drawn(scene)
    assert lines(drawing, "GROUND").distance(shapely.Point(15.3, 0)) < 0.05  # The contour at 5 m.
    assert lines(drawing, "FURNITURE").length == pytest.approx(8)


def test_a_house_in_one_mesh_is_drawn_without_its_roof(scene):
    cube = primitive_mesh("cube", (1, 1, 1))
    shells = [cube.transformed(transform.compose((0, 1.5, 0), scale=size)) for size in ((8, 3, 6), (7.6, 2.8, 5.6))]
    faces = np.vstack([shells[0].faces, shells[1].faces[:, ::-1] + len(cube.vertices)])
    add_mesh(scene, "house", Mesh(np.vstack([shell.vertices for shell in shells]), faces))
    assert lines(drawn(scene), "FURNITURE").distance(shapely.Point(3.8, 0)) < 1e-3


def test_a_tangle_of_triangles_is_only_outlined(scene):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 3000)
    points = np.c_[np.cos(angles), angles / 10, np.sin(angles)]
    add_mesh(scene, "foliage", Mesh(points, np.arange(3000).reshape(-1, 3)))
    assert lines(drawn(scene), "FURNITURE").hausdorff_distance(shapely.Point(0, 0).buffer(1).boundary) < 0.03


def test_a_road_over_hills_is_neither_land_nor_overhead(tools):
    tools.call("add_object", kind="terrain", parameters={"width": 40, "depth": 40, "height": 8})
    tools.call("add_object", kind="road", parameters={"path": [[-18, 0, -3], [0, 0, 5], [18, 0, -3]], "width": 8})
    drawing = drawn(tools.scene)
    assert drawing.title.endswith("m contours")
    assert lines(drawing, "FURNITURE").length > 80
    assert lines(drawing, "OVERHEAD").is_empty
