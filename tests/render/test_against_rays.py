"""What the rasteriser sees, checked against trimesh's ray casts."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from scenewright.core.node import Live, Node
from scenewright.core.store import Store
from scenewright.geometry.primitives import PROPORTIONS, primitive_mesh
from scenewright.geometry.transform import to_array
from scenewright.render.fast import raster
from scenewright.render.fast.exposure import shoot
from scenewright.render.request import PictureRequest
from scenewright.render.shapes import Shapes
from scenewright.render.stage import Stage
from tests.render.looks import render

WIDTH, HEIGHT = 96, 72


def jumble(seed, kinds):
    """Turned, stretched, mirrored and nested shapes, clear of the point (0, 0, 0)."""
    rng = random.Random(seed)

    def three(low, high):
        return tuple(rng.uniform(low, high) for _ in range(3))

    nodes = [Node(1, "holder", "group", rotation=three(-180, 180), scale=(1.2, -0.9, 1.0))]
    for node_id in range(2, 26):
        kind, away = rng.choice(kinds), np.array(three(-1, 1))
        width, height, depth = three(0.6, 1.8)
        nodes.append(
            Node(
                node_id,
                f"{kind}_{node_id}",
                kind,
                parent=rng.choice([None, 1]),
                position=tuple(away / np.linalg.norm(away) * rng.uniform(2, 3.5)),
                rotation=three(-180, 180),
                scale=(rng.choice([1, -1]), 1, 1),
                dimensions=(width, 0 if kind == "plane" else height, depth),
            )
        )
    return Store(nodes)


def cast(store, origins, directions):
    """The name of what each ray meets first, or None."""
    shapes = [node for node in store.nodes.values() if node.has_shape]
    meshes = [
        trimesh.Trimesh(node.shape().vertices, node.shape().faces, process=False).apply_transform(
            to_array(store.world.shape_matrix(node.id))
        )
        for node in shapes
    ]
    owners = [node.name for node, mesh in zip(shapes, meshes, strict=True) for _ in mesh.faces]
    faces = trimesh.util.concatenate(meshes).ray.intersects_first(origins, directions)
    return [owners[face] if face >= 0 else None for face in faces]


def rays_from(eye, look_at, x, y, width, height):
    """As docs/pictures.md describes the eye: level, with 55° across the shorter side."""
    ahead = trimesh.unitize(np.subtract(look_at, eye))
    right = trimesh.unitize(np.cross(ahead, (0, 1, 0)))
    step = math.tan(math.radians(27.5)) / (min(width, height) / 2)
    across, up = np.outer(x - width / 2, right), np.outer(height / 2 - y, np.cross(right, ahead))
    return np.tile(eye, (len(x), 1)), trimesh.unitize(ahead + step * (across + up))


@pytest.mark.parametrize(("seed", "eye"), [(1, (7, 4, 6)), (2, (-5, -6, 3)), (3, (0, 0, 0)), (4, (0, 0, 0))])
def test_every_sample_holds_the_object_that_a_ray_meets(seed, eye):
    store = jumble(seed, ["cube", "wedge", "plane"])
    store.put([Node(30, "slab", "cube", position=(0, -0.6, 0), dimensions=(9, 0.1, 9))])  # It reaches behind the eye.
    look_at = (0.3, -0.1, -1)
    stage = Stage(store, PictureRequest(cutaway=False))
    (owners,) = shoot(stage, stage.framing(WIDTH, HEIGHT).from_eye(eye, look_at)).owners
    samples = np.random.default_rng(seed).choice(owners.size, 1200, replace=False)
    x, y = raster.Grid(WIDTH, HEIGHT, (0.375, 0.875, 0.125, 0.625)).pixels(samples)
    seen = [store.nodes[stage.shapes.objects[each]].name if each >= 0 else None for each in owners.take(samples)]
    expected = cast(store, *rays_from(eye, look_at, x, y, WIDTH, HEIGHT))
    assert len(set(expected)) > 2
    assert sum(a != b for a, b in zip(seen, expected, strict=True)) <= 1


@pytest.mark.parametrize("seed", [5, 6])
def test_each_listed_pixel_shows_its_object(seed):
    store, eye = jumble(seed, list(PROPORTIONS)), (5, 4, 7)
    picture = render(store, eye=eye, look_at=(0, 0, 0), width=400, height=300)
    x, y = np.array([seen.pixel for seen in picture.visible[:15]]).T + 0.5
    assert cast(store, *rays_from(eye, (0, 0, 0), x, y, 400, 300)) == [seen.name for seen in picture.visible[:15]]
    assert len(x) == 15


def test_bulk_matrices_are_the_worlds_own():
    store = jumble(7, list(PROPORTIONS))
    mesh = primitive_mesh("wedge", (1, 1, 1))
    store.put([replace(store.nodes[5], primitive="mesh", mesh=mesh), replace(store.nodes[6], parent=5, part=True)])
    store.set_live({1: Live({}, position=(4, 5, 6)), 9: Live({}, rotation=(10, 20, 30))})
    shapes = Shapes(store)
    expected = [store.world.shape_matrix(node.id) for node in shapes.nodes]
    assert np.allclose(shapes.matrices.reshape(12, -1).T, expected)


def test_triangles_that_share_edges_cover_each_sample_once():
    rng = np.random.default_rng(8)
    grid = raster.Grid(40, 30, (0.5,))
    # Corners on the samples themselves are the hardest case.
    points = np.stack(np.meshgrid(np.arange(-6, 55, 6.0), np.arange(-6, 43, 6.0)), -1) + 0.5
    points += rng.integers(-1, 2, points.shape)
    a, b, c, d = (part.reshape(-1, 2) for part in (points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]))
    x, y = np.concatenate([np.stack([a, b, c]), np.stack([a, c, d])], axis=1).transpose(2, 0, 1)
    corners = np.stack([x, y, np.full_like(x, 0.5), np.ones_like(x)])
    batches = raster.fragments(raster.Triangles(corners, np.ones(x.shape[1], np.int64)), grid)
    assert np.bincount(np.concatenate([samples for samples, _ in batches])).tolist() == [1] * (40 * 30)
