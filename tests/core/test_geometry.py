import random

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.primitives import PROPORTIONS, primitive_mesh


def test_rotations_agree_with_scipy_and_decompose_again():
    rng = random.Random(2)
    for _ in range(300):
        x, y, z = (rng.choice([rng.uniform(-400, 400), rng.randrange(-4, 5) * 90]) for _ in range(3))
        expected = Rotation.from_euler("zxy", [z, x, y], degrees=True).as_matrix()
        assert np.allclose(transform.to_array(transform.rotation_matrix((x, y, z)))[:3, :3], expected)
        scale = tuple(rng.choice([-1, 1]) * rng.uniform(0.1, 5) for _ in range(3))
        matrix = transform.compose((1, 2, 3), (x, y, z), scale)
        assert np.allclose(transform.compose(*transform.decompose(matrix)), matrix, atol=1e-8)
        assert np.allclose(transform.multiply(matrix, transform.invert(matrix)), transform.IDENTITY)


@pytest.mark.parametrize("kind", PROPORTIONS)
def test_bounds_of_turned_shapes_are_those_of_a_fine_mesh(scene, kind):
    rng = random.Random(kind)
    for _ in range(8):
        dimensions = [rng.uniform(0.2, 3) for _ in range(3)]
        rotation = [rng.uniform(-180, 180) for _ in range(3)]
        added = scene.add_primitive(None, kind, (1, 2, 3), dimensions=dimensions, rotation=rotation)
        store = scene.ledger.store
        node = store.require(added.name)
        points = node.shape(256).transformed(store.world.shape_matrix(node.id)).vertices
        assert np.allclose(added.bounds, [points.min(axis=0), points.max(axis=0)], atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "volume"),
    [
        ("cube", 1),
        ("wedge", 0.5),
        ("sphere", np.pi / 6),
        ("cylinder", np.pi / 4),
        ("cone", np.pi / 12),
        ("capsule", np.pi / 32 + np.pi / 48),
        ("torus", 2 * np.pi**2 * 0.375 * 0.125**2),
    ],
)
def test_solids_are_closed_and_have_their_volume_in_trimesh(kind, volume):
    mesh = primitive_mesh(kind, PROPORTIONS[kind], 128)
    checked = trimesh.Trimesh(mesh.vertices * PROPORTIONS[kind], mesh.faces)
    assert checked.is_watertight
    assert mesh.is_watertight
    assert checked.volume == pytest.approx(volume, rel=0.005)


def test_a_mesh_survives_its_bytes_and_refuses_bad_data():
    corners = np.eye(3)
    mesh = Mesh(corners, [[0, 1, 2]], corners, np.ones((3, 4)), [corners[:, :2]])
    assert Mesh.from_bytes(mesh.to_bytes()) == mesh
    with pytest.raises(ValueError, match="out of range"):
        Mesh(corners, [[0, 1, 3]])
    with pytest.raises(ValueError, match="NaN"):
        Mesh(corners * np.nan, [[0, 1, 2]])
