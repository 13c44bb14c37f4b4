"""An .ifczip, which is a zip around one IFC file."""

from scenewright.core.errors import SceneError, listed
from scenewright.formats import catalog, zips
from scenewright.formats.forest import Forest
from scenewright.formats.source import SourceFile


def read(source: SourceFile) -> Forest:
    archive = zips.Archive(source)
    models = [name for name in archive.names if name.lower().endswith(".ifc")]
    if len(models) > 1:
        message = f"{source.name} holds several models: {listed(models)}. Unpack it and import one of them."
        raise SceneError(message, "unsupported")
    if not models:
        raise SceneError(f"{source.name} holds no .ifc file. Export it as IFC, and not as ifcXML.", "bad_file")
    return catalog.read(archive.open(models[0]))
