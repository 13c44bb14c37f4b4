"""A living room from real models, fitted to real sizes and placed by relation.

python examples/living_room.py FOLDER ASSETS

ASSETS holds the glTF files of Kay Lousberg's KayKit Furniture Bits (CC0), whose sizes are a cartoon's.
"""

import sys
from pathlib import Path

from scenewright.serve.client import launch

MODELS = {
    "armchair": ("armchair", {"height": 0.8}),
    "table": ("table_medium", {"height": 0.5}),
    "chair": ("chair_A", {"height": 0.85}),
    "shelf": ("shelf_B_large", {"width": 1.2}),
    "lamp": ("lamp_table", {"height": 0.35}),
    "cactus": ("cactus_small_A", {"height": 0.2}),
    "book": ("book_single", {"height": 0.22}),
}

steps = [
    (
        "add_room",
        {
            "name": "living",
            "width": 4,
            "depth": 3.6,
            "openings": [{"kind": "door"}, {"kind": "window", "wall": "left"}],
        },
    )
]
steps += [("import_file", {"path": f"{file}.gltf", "name": name, **fit}) for name, (file, fit) in MODELS.items()]
steps += [
    ("duplicate_object", {"name": "armchair"}),
    ("duplicate_object", {"name": "book", "count": 2}),
    ("place_object", {"name": "armchair", "relation": "against", "target": "living_wall_back"}),
    ("place_object", {"name": "table", "relation": "in_front_of", "target": "armchair", "gap": 0.3}),
    ("place_object", {"name": "armchair_2", "relation": "left_of", "target": "table", "gap": 0.3, "facing": "table"}),
    ("place_object", {"name": "chair", "relation": "right_of", "target": "table", "gap": 0.2, "facing": "table"}),
    ("place_object", {"name": "shelf", "relation": "against", "target": "living_wall_back", "elevation": 1.3}),
    ("place_object", {"name": "book*", "relation": "on", "target": "shelf", "attach": True}),
    ("place_object", {"name": "lamp", "relation": "on", "target": "table"}),
    ("place_object", {"name": "cactus", "relation": "on", "target": "table", "gap": 0.05}),
]

with launch(Path(sys.argv[1], "scene.json"), {"SCENE_ASSET_DIRS": str(Path(sys.argv[2]).resolve())}) as server:
    server.envelope("delete_object", name="*")  # So that a second run starts afresh.
    server.call("run_batch", steps=[{"tool": tool, "arguments": arguments} for tool, arguments in steps])
    assert server.call("check_scene")["problems"] == []
    assert server.call("query_scene", pattern="armchair")["objects"][0]["dimensions"][1] == 0.8
    print(server.call("render_scene", path="living_room.png")["path"])
    print(server.call("export_scene", path="living_room.glb")["path"])
