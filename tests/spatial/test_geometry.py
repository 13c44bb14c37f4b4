"""The contact tests against brute force, manifold3d and trimesh."""

import numpy as np
import pytest
import trimesh

from scenewright.geometry import boxtree
from scenewright.geometry.boxes import separations
from scenewright.geometry.boxgrid import BoxGrid
from tests.spatial.shapes import add_mesh, add_random, add_sample, as_manifold, as_trimesh, shape


def random_boxes(rng, count):
    corners = rng.uniform(-20, 20, (3, count))
    return np.vstack([corners, corners + 10 ** rng.uniform(-3, 1.3, (3, count))])


@pytest.mark.parametrize("count", [1, 5, 700])
def test_the_tree_finds_the_pairs_that_brute_force_does(count):
    rng = np.random.default_rng(count)
    a, b = random_boxes(rng, count), random_boxes(rng, 300)

    def listed(batches):
        return sorted(pair for i, j in batches for pair in zip(i.tolist(), j.tolist(), strict=True))

    def brute(a, b):
        return listed([np.nonzero(separations(a[:, :, None], b[:, None]) < 0.5)])

    assert listed(boxtree.pairs(a, b, separations, lambda: 0.5)) == brute(a, b)
    tree = boxtree.BoxTree(b)
    own = sorted(tuple(sorted(pair)) for pair in listed(boxtree.walk(tree, tree, separations, lambda: 0.5)))
    assert own == [(i, j) for i, j in brute(b, b) if i < j]


def test_the_grid_finds_the_boxes_that_brute_force_does():
    rng = np.random.default_rng(1)
    table, grid = random_boxes(rng, 3000), BoxGrid()
    for key, box in enumerate(table.T.tolist()):
        grid.add(key, tuple(box))
    for key in range(0, 3000, 3):
        grid.discard(key)
    for query in random_boxes(rng, 200).T:
        expected = [key for key in np.flatnonzero(separations(table, query[:, None]) <= 0) if key % 3]
        assert sorted(key for key, _ in grid.meeting(tuple(query.tolist()))) == expected


def as_open_mesh(scene, name):
    """Swaps a primitive for its triangles, less one, so that only the triangle tests apply."""
    mesh = as_trimesh(scene, name, 16)
    scene.delete(name)
    add_mesh(scene, name, mesh.vertices, mesh.faces)
    solid = as_manifold(scene, name)
    scene.delete(name)
    add_mesh(
        scene,
        name,
        mesh.vertices,
        np.delete(mesh.faces, mesh.area_faces.argmin(), axis=0) if len(mesh.faces) > 99 else mesh.faces,
    )
    return solid


@pytest.mark.parametrize("meshes", [False, True])
@pytest.mark.parametrize("seed", range(18))
def test_verdict_distance_and_depth_agree_with_manifold(scene, seed, meshes):
    rng = np.random.default_rng(seed)
    add_random(scene, rng, "a", 0.35)
    add_random(scene, rng, "b", 0.35)
    a, b = (as_open_mesh(scene, name) if meshes else as_manifold(scene, name) for name in "ab")
    found, shared = scene.measure_distance("a", "b"), (a ^ b).volume()
    if shared > 1e-5:
        assert found["verdict"] in ("overlapping", "contained")
        assert found["depth"] > 0.001
    elif shared == 0:
        assert found["distance"] == pytest.approx(a.min_gap(b, 3), abs=1e-6 if meshes else 4e-3)
        assert found["depth"] < 0.003


@pytest.mark.parametrize("seed", range(25))
def test_the_depth_of_boxes_and_wedges_is_the_shortest_way_out(scene, seed):
    rng = np.random.default_rng(seed)
    for name in "ab":
        add_random(scene, rng, name, 0.08, kinds=("cube", "wedge"))
    a, b = (as_trimesh(scene, name).vertices for name in "ab")
    moves = trimesh.convex.convex_hull((b[:, None] - a).reshape(-1, 3))
    shortest = (moves.face_normals * moves.triangles[:, 0]).sum(axis=1).min()
    assert scene.measure_distance("a", "b")["depth"] == pytest.approx(max(shortest, 0), abs=1e-5)


@pytest.mark.parametrize("meshes", [False, True])
@pytest.mark.parametrize("seed", range(14))
def test_travel_ends_at_the_first_touch(scene, seed, meshes):
    rng = np.random.default_rng(seed)
    for name in "ab":
        add_random(scene, rng, name, 0.05)
    direction = rng.normal(size=3) if seed % 2 else np.array([0.0, -1.0, 0.0])
    direction /= np.linalg.norm(direction)
    scene.move("a", *(-2 * direction))
    a, b = (as_open_mesh(scene, name) if meshes else as_manifold(scene, name) for name in "ab")
    reach = shape(scene, "a").travel(shape(scene, "b"), tuple(direction.tolist()), 4)
    assert all((a.translate(direction * reach * share) ^ b).volume() < 1e-6 for share in (0.5, 0.8, 0.9, 1))
    assert reach == 4 or a.translate(direction * reach).min_gap(b, 1) < (1e-6 if meshes else 4e-3)


@pytest.mark.parametrize("seed", range(4))
def test_rays_agree_with_trimesh(scene, shared, seed):
    rng = np.random.default_rng(seed)
    for number in range(4):
        add_random(scene, rng, f"shape_{number}", 1, kinds=("cube", "wedge", "torus"), lift=0.5)
    add_sample(scene, shared, "chair_A", yaw=40)
    meshes = {name: as_trimesh(scene, name) for name in scene.nodes}
    hits = 0
    for origin, goal in zip(rng.uniform(-2, 2, (30, 3)), rng.uniform(-0.6, 0.9, (30, 3)), strict=True):
        found = scene.measure_ray(origin, goal - origin)
        expected = min(
            (
                (np.linalg.norm(point - origin), name, tuple(mesh.face_normals[face]))
                for name, mesh in meshes.items()
                for point, _, face in zip(*mesh.ray.intersects_location([origin], [goal - origin]), strict=True)
            ),
            default=None,
        )
        assert found["name"] == (expected and expected[1])
        if expected:
            hits += 1
            assert found["distance"] == pytest.approx(expected[0], abs=1e-7)
            assert np.dot(found["normal"], goal - origin) < 0
            assert abs(np.dot(found["normal"], expected[2])) == pytest.approx(1, abs=1e-5)
    assert hits > 5


def test_the_distance_from_a_point_to_an_open_mesh_agrees_with_trimesh(scene, shared):
    add_sample(scene, shared, "chair_A", yaw=70)
    points = np.random.default_rng(0).uniform(0.7, 2, (12, 3)) * (1, 1, -1)
    for point, expected in zip(
        points, trimesh.proximity.closest_point(as_trimesh(scene, "chair_a"), points)[1], strict=True
    ):
        name = scene.add_primitive("spot", "group", point).name
        assert scene.measure_distance(name, "chair_a")["distance"] == pytest.approx(expected, abs=1e-6)
