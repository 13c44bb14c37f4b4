import math

import numpy as np
import pytest
import trimesh

from scenewright.geometry.rounded import rounded_box, unit_rounded_box
from scenewright.geometry.transform import compose


@pytest.mark.parametrize("steps", [1, 2, 5])
@pytest.mark.parametrize(("size", "radius"), [((2, 1, 0.5), 0.1), ((1, 0.2, 0.6), 0.1), ((1, 0.1, 1), 0.7)])
def test_a_rounded_box_is_a_closed_convex_solid_that_fills_its_size(size, radius, steps):
    mesh = rounded_box(size, radius, steps)
    solid = trimesh.Trimesh(mesh.vertices, mesh.faces)
    assert solid.is_volume
    assert solid.volume == pytest.approx(solid.convex_hull.volume)
    assert solid.area_faces.min() > 0
    assert mesh.extent == pytest.approx(size)
    assert ((mesh.normals[mesh.faces] * solid.face_normals[:, None]).sum(axis=2) > 0).all()
    stretched = unit_rounded_box(size, radius, steps).transformed(compose(scale=size))
    assert np.allclose(stretched.vertices, mesh.vertices)
    assert np.allclose(stretched.normals, mesh.normals, atol=1e-6)


def test_its_volume_is_that_of_a_box_swept_by_a_ball():
    mesh = rounded_box((3, 2, 1.5), 0.5, 32)
    a, b, c, r = 2, 1, 0.5, 0.5
    exact = a * b * c + 2 * r * (a * b + b * c + c * a) + math.pi * r**2 * (a + b + c) + 4 / 3 * math.pi * r**3
    assert trimesh.Trimesh(mesh.vertices, mesh.faces).volume == pytest.approx(exact, rel=1e-3)
