# /// script
# requires-python = "==3.11.*"
# dependencies = ["bpy==5.0.1"]
# ///
"""Renders a GLB with Cycles and its denoiser, once with each of two seeds. The files are written beside the GLB."""

import json
import sys
import time
from pathlib import Path

import bpy

glb, (width, height, samples) = Path(sys.argv[1]), map(int, sys.argv[2:])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=str(glb), loglevel=50)
scene = bpy.context.scene
scene.camera = next(each for each in scene.objects if each.type == "CAMERA")
scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", width, height
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 5, True
scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 4
times = []
for seed in (0, 1):
    scene.cycles.seed, scene.render.filepath = seed, str(glb.with_name(f"{seed}.png"))
    elapsed, processor = time.perf_counter(), time.process_time()
    bpy.ops.render.render(write_still=True)
    times.append((time.perf_counter() - elapsed, time.process_time() - processor))
glb.with_name("seconds.json").write_text(json.dumps(min(times)), encoding="utf-8")
