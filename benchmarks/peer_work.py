# /// script
# requires-python = "==3.11.*"
# dependencies = ["bpy==5.0.1"]
# ///
"""The same work in one program: make a grid of cubes that share a mesh, export a GLB, import it, and take a picture.

It writes its seconds to a JSON file. The header gives Blender an environment of its own, since `bpy` needs numpy 1.
"""

import json
import math
import sys
import time
from pathlib import Path

SPACING = 2


def spots(count):
    """The squarest grid of `count` cells."""
    across = next(n for n in range(math.isqrt(count), count + 1) if count % n == 0)
    return across, count // across


def scenewright_steps(count, glb):
    from scenewright import SceneGraph
    from scenewright.settings import tune_collector

    tune_collector()
    scene = SceneGraph()
    across, deep = spots(count)

    def make():
        scene.add_primitive("box", position=(0, 0.5, 0))
        scene.duplicate("box", grid=(across, 1, deep), spacing=(SPACING, 0, SPACING))

    return {
        "make": make,
        "GLB export": lambda: scene.export(glb),
        "picture": lambda: scene.render(path=glb.with_suffix(".png"), overwrite=True),
        "GLB import": lambda: SceneGraph().import_file(glb, mode="scene"),
    }


def trimesh_steps(count, glb):
    import trimesh

    scene = trimesh.Scene()
    across, _ = spots(count)

    def make():
        scene.geometry["box"] = trimesh.creation.box()
        for i in range(count):
            matrix = trimesh.transformations.translation_matrix((i % across * SPACING, 0.5, i // across * SPACING))
            scene.graph.update(f"box_{i}", matrix=matrix, geometry="box")

    return {"make": make, "GLB export": lambda: scene.export(glb), "GLB import": lambda: trimesh.load_scene(glb)}


def blender_steps(count, glb):
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    across, deep = spots(count)

    def make():
        bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.5))
        mesh = bpy.context.object.data
        for i in range(1, count):
            box = bpy.data.objects.new(f"box_{i}", mesh)
            box.location = (i % across * SPACING, -(i // across) * SPACING, 0.5)
            bpy.context.scene.collection.objects.link(box)
        bpy.context.view_layer.update()

    def picture():
        """Cycles is Blender's one renderer that needs no GPU. 16 samples, without denoising."""
        scene, reach = bpy.context.scene, max(across, deep) * SPACING
        bpy.ops.object.light_add(type="SUN", rotation=(0.6, 0.3, 0))
        eye = (across * SPACING / 2 + reach, -deep * SPACING / 2 - reach, reach)
        bpy.ops.object.camera_add(location=eye, rotation=(math.radians(55), 0, math.radians(45)))
        scene.camera = bpy.context.object
        scene.camera.data.clip_end = 10 * reach
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
        scene.render.resolution_x, scene.render.resolution_y = 800, 600
        scene.render.filepath = str(glb.with_suffix(".png"))
        bpy.ops.render.render(write_still=True)

    def load():
        bpy.context.window.scene = bpy.data.scenes.new("imported")
        bpy.ops.import_scene.gltf(filepath=str(glb), loglevel=50)

    return {
        "make": make,
        "GLB export": lambda: bpy.ops.export_scene.gltf(filepath=str(glb), export_loglevel=-1),
        "picture": picture,
        "GLB import": load,
    }


if __name__ == "__main__":
    program, objects, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    steps = {"Scenewright": scenewright_steps, "trimesh": trimesh_steps, "Blender": blender_steps}[program]
    seconds = {}
    for what, step in steps(objects, folder / f"{program}.glb").items():
        started = time.perf_counter()
        step()
        seconds[what] = time.perf_counter() - started
    (folder / "seconds.json").write_text(json.dumps(seconds), encoding="utf-8")
