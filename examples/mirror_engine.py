"""Mirror a scene into another engine with `subscribe`. Here the engine is trimesh's scene graph.

The same listener works on `SceneGraph("path/to/scene.json")` while an AI client edits that file from another process.
"""

import numpy as np
import trimesh

from scenewright import Commit, SceneGraph


class Mirror:
    """Keeps one trimesh for each object and part, keyed by id, which survives a rename."""

    def __init__(self, scene: SceneGraph) -> None:
        self.scene = scene
        self.engine = trimesh.Scene()
        scene.subscribe(self.follow)
        for found in scene.query(parts=True):
            self.redraw(found.id)

    def follow(self, commit: Commit) -> None:
        for node in commit.removed:
            self.engine.delete_geometry(f"node_{node.id}")
        for node in commit.added + commit.changed:
            # Commits from another process can arrive several at once, so a later one may have deleted this node.
            if self.scene.exists(f"node_{node.id}"):
                self.redraw(f"node_{node.id}")

    def redraw(self, name: str) -> None:
        found = self.scene.get(name)
        object_id = found.id
        for child in found.children:  # A commit names only what was edited, and children move along with that.
            self.redraw(child)
        self.engine.delete_geometry(object_id)
        if (shape := self.scene.mesh(object_id)) is not None:
            self.engine.add_geometry(trimesh.Trimesh(*shape), node_name=object_id, geom_name=object_id)


def main() -> None:
    scene = SceneGraph()
    mirror = Mirror(scene)
    with scene.transaction():
        scene.add_primitive("cart", position=(0, 0.25, 0), dimensions=(2, 0.5, 1))
        scene.add_primitive("crate", position=(0.5, 0.75, 0), size=0.5, parent="cart")
    scene.transform("cart", dx=5, rotate=(0, 90, 0))
    scene.delete("crate")
    scene.undo()
    bounds = scene.page()["bounds"]
    assert np.allclose(mirror.engine.bounds, [bounds["min"], bounds["max"]])
    print(f"trimesh holds {len(mirror.engine.geometry)} meshes within {mirror.engine.bounds.round(3).tolist()}")


if __name__ == "__main__":
    main()
