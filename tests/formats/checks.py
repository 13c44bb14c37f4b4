"""What a scene or a file holds, in forms that can be compared."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh

from scenewright import SceneError, SceneGraph
from scenewright.geometry import transform
from tests.support import NODE_TOOLS, require


def imported(path, **options):
    """A new scene with the file in it, and the warnings as one text."""
    scene = SceneGraph()
    return scene, " ".join(scene.import_file(path, **options).warnings)


def refusal(path, **options):
    scene = SceneGraph()
    with pytest.raises(SceneError) as caught:
        scene.import_file(path, **options)
    assert not scene.nodes
    return caught.value


def node(scene, name):
    return scene.ledger.store.require(name)


def triangles(scene):
    """All that is drawn, in world space, shaped (N, 3, 3)."""
    store = scene.ledger.store
    found = []
    for item in store.nodes.values():
        if item.has_shape and store.is_visible(item.id) and "keep_clear" not in item.tags:
            matrix, mesh = store.world.shape_matrix(item.id), item.shape()
            corners = trimesh.transform_points(mesh.vertices, transform.to_array(matrix))[mesh.faces]
            found.append(corners if transform.determinant(matrix) > 0 else corners[:, ::-1])
    return np.concatenate(found)


def read_by_trimesh(path):
    """Without the materials, since `dump` would copy a texture for each mesh."""
    scene = trimesh.load_scene(path, process=False)
    for mesh in scene.geometry.values():
        mesh.visual = trimesh.visual.ColorVisuals()
    return np.concatenate([mesh.triangles for mesh in scene.dump()])


def assert_same_surface(found, expected, tolerance=1e-5):
    """The same triangles facing the same way, in any order."""
    from scipy.spatial import KDTree

    def described(corners):
        areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        return np.hstack([corners.mean(axis=1), corners.min(axis=1), areas / max(1, np.abs(expected).max())])

    assert len(found) == len(expected)
    for one, other in ((found, expected), (expected, found)):
        assert KDTree(described(one)).query(described(other))[0].max() < tolerance


def khronos_errors(paths):
    installed = shutil.which("node") and (NODE_TOOLS / "node_modules" / "gltf-validator").is_dir()
    require(installed, "the Khronos validator needs Node and `npm install` in tests/node")
    script = Path(__file__).with_name("validate_gltf.cjs")
    command = [shutil.which("node"), script, NODE_TOOLS, *paths]
    return json.loads(subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout)


def usd_errors(path):
    from pxr import Usd, UsdValidation

    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    return [error.GetErrorAsString() for error in context.Validate(Usd.Stage.Open(str(path)))]
