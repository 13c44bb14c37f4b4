"""Exporting and importing files."""

from scenewright.core.errors import SceneError
from scenewright.formats import scene_json
from scenewright.graph.base import GraphBase
from scenewright.storage.workspace import PathLike


class FileMethods(GraphBase):
    def export(self, path: PathLike = "scene.json", *, overwrite: bool = True) -> int:
        """Write the scene in the format that the ending names, and return the number of objects."""
        if self.workspace.is_scene_file(path):
            self.ledger.save(always=True)
            store = self._copy()
        else:
            target = self.workspace.writable(path)
            if target.suffix.lower() != ".json":
                raise SceneError("path must end in .json.", "unsupported_format")
            store = self._copy()
            self.workspace.write({target: scene_json.dump(store.nodes.values())}, overwrite)
        return sum(not node.part for node in store.nodes.values())
