"""Scenes and outside oracles that the spatial tests share."""

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold, Mesh64

from scenewright.core.create import add_node
from scenewright.core.node import Node
from scenewright.geometry.mesh import Mesh
from scenewright.spatial import bodies

CLOSED_KINDS = ("cube", "sphere", "cylinder", "cone", "torus", "capsule", "wedge")


def box(tools, name, dimensions, at=(0, 0, 0), **more):
    """Adds a shape with the middle of its underside `at` a point."""
    x, y, z = at
    return tools.call(
        "add_primitive", name=name, dimensions=list(dimensions), x=x, y=y + dimensions[1] / 2, z=z, **more
    )


def table(tools, name="table", width=1.6, depth=0.9, at=(0, 0, 0)):
    x, y, z = at
    box(tools, name, (width, 0.05, depth), (x, y + 0.7, z))
    for u in (-1, 1):
        for v in (-1, 1):
            foot = (x + u * (width / 2 - 0.05), y, z + v * (depth / 2 - 0.05))
            box(tools, f"{name}_leg", (0.06, 0.72, 0.06), foot, parent=name, part=True)


def chair(tools, name="chair", at=(0, 0, 0)):
    table(tools, name, 0.44, 0.44, at)
    tools.call("transform_object", name=name, dimensions=[0.44, 0.45, 0.44])
    tools.call("transform_object", name=name, dy=-tools.scene.get(name).bounds[0][1])
    box(tools, f"{name}_back", (0.44, 0.45, 0.04), (at[0], 0.45, at[2] - 0.2), parent=name, part=True)


def shelf(tools, name="shelf", at=(0, 0, 0)):
    """Boards whose tops are at 0.1, 0.6, 1.1 and 1.6."""
    x, _, z = at
    box(tools, name, (1, 1.6, 0.02), (x, 0, z - 0.16))
    for side in (-0.49, 0.49):
        box(tools, f"{name}_side", (0.02, 1.6, 0.3), (x + side, 0, z), parent=name, part=True)
    for top in (0.1, 0.6, 1.1, 1.6):
        box(tools, f"{name}_board", (1, 0.02, 0.3), (x, top - 0.02, z), parent=name, part=True)


def room(tools):
    """4 × 5 m inside. The front wall has a door in its middle, and the back wall a window."""
    tools.call("add_primitive", name="room", primitive="group")
    box(tools, "floor", (4.2, 0.1, 5.2), (0, -0.1, 0), parent="room", tags=["floor"])
    for side, length, at, yaw in (
        ("back", 4.2, (0, 0, -2.55), 0),
        ("front", 4.2, (0, 0, 2.55), 180),
        ("left", 5, (-2.05, 0, 0), 90),
        ("right", 5, (2.05, 0, 0), -90),
    ):
        box(tools, f"wall_{side}", (length, 2.5, 0.1), at, rotation=[0, yaw, 0], parent="room", tags=["wall"])
    for name, wall, (width, height), at in (
        ("door", "wall_front", (0.9, 2), (0, 0, 2.55)),
        ("window", "wall_back", (1.2, 1.2), (0, 0.9, -2.55)),
    ):
        box(tools, "cutter", (width, height, 0.3), at)
        tools.call("combine_objects", operation="subtract", names=[wall, "cutter"])
        box(tools, name, (width, height, 0.04), at, parent="room", tags=[name])
    box(tools, "swing", (0.9, 2, 0.95), (0, 0, 2.025), parent="door", tags=["keep_clear"])


def add_mesh(scene, name, vertices, faces, position=(0, 0, 0), yaw=0):
    mesh = Mesh(vertices, faces)
    with scene.transaction():
        node = Node(0, name, "mesh", position=position, rotation=(0, yaw, 0), dimensions=mesh.extent, mesh=mesh)
        add_node(scene.ledger.store, node)


def add_sample(scene, shared, sample, name=None, position=(0, 0, 0), yaw=0):
    mesh = trimesh.load(shared / "samples" / "kaykit_gltf" / f"{sample}.gltf", skip_materials=True).to_mesh()
    add_mesh(scene, name or sample.lower(), mesh.vertices, mesh.faces, position, yaw)


def shape(scene, name):
    store = scene.ledger.store
    return bodies.shape_of(store, store.require(name).id)


def as_trimesh(scene, name, segments=48):
    meshes = [piece.shape(segments).welded.transformed(piece.matrix) for piece in shape(scene, name).pieces]
    return trimesh.util.concatenate([trimesh.Trimesh(mesh.vertices, mesh.faces, process=False) for mesh in meshes])


def as_manifold(scene, name, segments=48):
    mesh = as_trimesh(scene, name, segments)
    return Manifold(Mesh64(np.array(mesh.vertices), np.array(mesh.faces, np.uint64)))


def add_random(scene, rng, name, spread=0.5, kinds=CLOSED_KINDS, tilted=True, lift=5):
    rotation = rng.uniform(-180, 180, 3) * (1 if tilted else (0, 1, 0))
    rotation = rotation if rng.random() < 0.7 else (rotation / 90).round() * 90
    position = rng.uniform(-spread, spread, 3) + np.array((0, lift, 0))
    scene.add_primitive(name, str(rng.choice(kinds)), position, dimensions=rng.uniform(0.2, 0.8, 3), rotation=rotation)


def near(value):
    return pytest.approx(value, abs=1e-5)


def cup(tools, name="cup", **more):
    return tools.call("add_primitive", name=name, primitive="cylinder", size=0.1, **{"x": 9, "y": 0.05, **more})


def place(tools, name, relation, target=None, **more):
    """A placement after which the whole scene must be free of problems."""
    data = tools.call("place_object", name=name, relation=relation, target=target, **more)
    assert data["problems"] == []
    assert tools.call("check_scene", pattern=name)["problems"] == []
    return data


def gap(tools, name, target):
    return tools.call("measure_scene", kind="distance", name=name, target=target)["distance"]


def low(record):
    return record["bounds"]["min"]


def high(record):
    return record["bounds"]["max"]


def kinds_and_names(data):
    return sorted((problem["kind"], *sorted(problem["objects"])) for problem in data["problems"])


def run_fix(tools, problem):
    return tools.call(problem["fix"]["tool"], **problem["fix"]["arguments"])


def add_hills(scene, name, width, cells=24):
    """An open sheet, with slopes of up to 15°, whose valleys lie below y = 0."""
    x, z = np.meshgrid(*[np.linspace(-width / 2, width / 2, cells + 1)] * 2)
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([corner + np.array((0, cells + 1, 1)), corner + np.array((1, cells + 1, cells + 2))])
    y = 4 - (x**2 + z**2) / width**2 * 10 + 0.5 * np.sin(x / 3) * np.cos(z / 4)
    add_mesh(scene, name, np.stack([x, y, z], axis=-1).reshape(-1, 3), faces)
