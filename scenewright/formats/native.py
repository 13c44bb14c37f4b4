"""Our own JSON, and the zip that holds it with its assets, as entries of the catalog."""

import posixpath
from dataclasses import replace

from scenewright import progress
from scenewright.components import Camera, Light, Unread
from scenewright.core.errors import SceneError, listed
from scenewright.formats import catalog, limits, scene_json, zips
from scenewright.formats.assets import Assets
from scenewright.formats.conventions import NATIVE
from scenewright.formats.forest import Forest
from scenewright.formats.job import Job
from scenewright.formats.source import SourceFile

SCENE_ENTRY = "scene.json"
_ASSET_FOLDER = "{}.assets"
_GEAR = (Camera.key, Light.key)


def read_json(source: SourceFile) -> Forest:
    folder = _ASSET_FOLDER.format(source.name)

    def fetch(name: str) -> bytes | None:
        try:
            return source.neighbour(f"{folder}/{name}")
        except SceneError as error:
            if error.code == "file_not_found":  # An archive that was made while an asset was missing must still open.
                return None
            raise

    assets = Assets(fetch)
    try:
        found = scene_json.load(source.data, assets)
    except SceneError as error:
        raise SceneError(f"{source.name} {error}", "bad_file" if error.code == "damaged_file" else error.code) from None
    if assets.missing:
        source.warn(f"Missing or damaged in {folder}, and shown in magenta: {listed(list(assets.missing))}.")
    nodes = found.nodes
    for node in nodes:
        if unread := next((one.key for one in node.components if type(one) is Unread and one.key in _GEAR), None):
            raise source.damaged(f"the {unread} of {node.name!r} is not one as glTF spells it")
    meshes = {node.mesh for node in nodes if node.mesh}
    limits.check_limit(sum(len(mesh.faces) for mesh in meshes), limits.MAX_TRIANGLES, "triangles")
    forest = Forest(source)
    forest.own = True
    forest.nodes = {node.id: node for node in nodes}
    forest.definitions = found.definitions
    return forest


def write_json(job: Job) -> bytes:
    if job.convention != NATIVE:
        raise SceneError("A .json scene is always in metres with Y up. Leave out units and up, or pick another format.")
    return scene_json.dump([*job.store.definitions.values(), *job.nodes])


def read_zip(source: SourceFile) -> Forest:
    """One of our archives, or a model that was zipped with its textures."""
    archive = zips.Archive(source)
    found = {name: rank for name in archive.names if (rank := _rank(name)) is not None}
    best = [name for name, rank in found.items() if rank == min(found.values())]
    if not best:
        raise SceneError(
            f"{source.name} holds no {SCENE_ENTRY} and no model ({', '.join(_model_endings())}).", "bad_file"
        )
    if len(best) > 1:
        message = f"{source.name} holds several models: {listed(best)}. Unpack it and import one of them."
        raise SceneError(message, "unsupported")
    if posixpath.basename(best[0]) != SCENE_ENTRY and (others := [name for name in found if name != best[0]]):
        source.warn(f"Only {best[0]} was imported from the zip, not {listed(others)}.")
    return catalog.read(archive.open(best[0]))


def _model_endings() -> list[str]:
    return [ending for ending, entry in catalog.FORMATS.items() if entry.read and ending not in (".json", ".zip")]


def _rank(name: str) -> int | None:
    """The catalog lists the formats that hold most first. JSON under another name is seldom a scene."""
    models = _model_endings()
    ending = posixpath.splitext(name)[1].lower()
    if posixpath.basename(name) == SCENE_ENTRY:
        return 0
    return 1 + models.index(ending) if ending in models else None


def write_zip(job: Job) -> bytes:
    """The scene as the server keeps it, and beside it an export for each ending that is asked for."""
    if job.convention != NATIVE:
        raise SceneError("A .zip has each format in its own units. Leave out units and up, or pick another format.")
    assets = Assets()
    files = {SCENE_ENTRY: scene_json.dump([*job.store.definitions.values(), *job.nodes], assets)}
    files |= {f"{_ASSET_FOLDER.format(SCENE_ENTRY)}/{name}": assets.files[name] for name in sorted(assets.files)}
    endings = job.request.archived
    for done, ending in enumerate(endings):
        with progress.stage(done / (len(endings) + 1), (done + 1) / (len(endings) + 1)):
            exported = catalog.write(job.store, f"scene{ending}", replace(job.request, units=None, up=None))
        files |= exported.files
        job.warnings.extend(exported.warnings)
    progress.report(len(endings) / (len(endings) + 1), "Packing")
    return zips.pack(files)
