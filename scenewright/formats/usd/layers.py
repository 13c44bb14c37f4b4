"""Opens a USD stage from bytes. Left alone, usd-core would open any path that a file names."""

import posixpath
import tempfile
from pathlib import Path
from typing import Any

from pxr import Sdf, Tf, Usd

from scenewright.core.errors import SceneError, shown
from scenewright.formats import zips
from scenewright.formats.limits import MAX_LAYER_DEPTH, check_limit
from scenewright.formats.source import SourceFile
from scenewright.formats.text import decode_text

_LAYER_ENDINGS = (".usd", ".usda", ".usdc")


class Layers:
    """Every layer is copied into memory, with its references to others rewritten to point at those copies."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._loaded: dict[tuple[int, str], Any] = {}
        self._homes: dict[str, tuple[SourceFile, str]] = {}
        self._stand_ins: dict[str, SceneError] = {}
        self.root = self._load(source, source.name, source.data, 0)
        self.stage = Usd.Stage.Open(self.root)
        for layer in self.stage.GetUsedLayers():
            if layer.identifier in self._stand_ins:
                raise self._stand_ins[layer.identifier]
        for error in self.stage.GetCompositionErrors()[:3]:
            source.warn(f"Part of the USD stage could not be put together: {' '.join(str(error).split())}")

    def locate(self, attribute: Any, time: Any) -> tuple[SourceFile, str] | None:
        """The file that an asset attribute names: whose neighbour it is, and its path from there."""
        asset = attribute.Get(time)
        if not isinstance(asset, Sdf.AssetPath) or not asset.path:
            return None
        stack = attribute.GetPropertyStack(time)
        layer = next((spec.layer for spec in stack if spec.HasDefaultValue()), stack[0].layer)
        home, folder = self._homes[layer.identifier]
        return home, _joined(folder, asset.path)

    def _load(self, home: SourceFile, path: str, data: bytes, depth: int) -> Any:
        check_limit(depth, MAX_LAYER_DEPTH, "levels of USD files within files", "Flatten the stage first.")
        key = (id(home), posixpath.normpath(path))
        if key in self._loaded:
            return self._loaded[key]
        if path.lower().endswith(".usdz"):
            archive = zips.Archive(home.inner(posixpath.basename(path), data, home.fetch))
            first = next(iter(archive.names), "")
            if not first.lower().endswith(_LAYER_ENDINGS):
                raise self._source.damaged("the first file in a USDZ must be a USD layer")
            inner = archive.open(first)
            self._loaded[key] = self._load(inner, inner.name, inner.data, depth + 1)
            return self._loaded[key]
        layer = self._loaded[key] = self._parse(path, data)
        folder = posixpath.dirname(path)
        self._homes[layer.identifier] = (home, folder)
        self._drop_clips(layer)
        for reference in filter(None, layer.GetCompositionAssetDependencies()):
            target = _joined(folder, reference)
            if not target.lower().endswith((*_LAYER_ENDINGS, ".usdz")):
                self._source.warn(f"The reference to {shown(reference)} was dropped: it is not a USD file.")
                layer.UpdateCompositionAssetDependency(reference, "")
                continue
            other = self._dependency(home, target, depth + 1)
            layer.UpdateCompositionAssetDependency(reference, other.identifier)
        if stray := set(layer.GetCompositionAssetDependencies()) - {"", *self._homes}:
            raise SceneError(f"{path} refers to {shown(min(stray))} in a way that cannot be followed.", "unsupported")
        return layer

    def _dependency(self, home: SourceFile, path: str, depth: int) -> Any:
        """An empty layer stands in for one that cannot be read, which matters only if the stage comes to use it."""
        try:
            found = home.find(path)
            return self._load(home, found, home.neighbour(found), depth)
        except SceneError as error:
            if error.code not in ("file_not_found", "outside_workspace", "bad_file"):
                raise
            empty = Sdf.Layer.CreateAnonymous(".usda")
            self._loaded[0, empty.identifier] = empty  # usd-core forgets a layer that nothing holds.
            self._homes[empty.identifier], self._stand_ins[empty.identifier] = (home, ""), error
            return empty

    def _parse(self, path: str, data: bytes) -> Any:
        layer = Sdf.Layer.CreateAnonymous(".usda")
        try:
            if not data.startswith(b"PXR-USDC"):
                layer.ImportFromString(decode_text(data))
                return layer
            # usd-core reads its binary form only from a file.
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                copy = Path(folder) / "layer.usdc"
                copy.write_bytes(data)
                binary = Sdf.Layer.OpenAsAnonymous(str(copy))
                if binary is None:
                    raise self._source.damaged(f"{shown(path)} is cut short or is not USD")
                layer.TransferContent(binary)
                del binary
            return layer
        except Tf.ErrorException as error:
            raise self._source.damaged(f"{shown(path)} is cut short or is not USD ({cause_of(error)})") from None

    def _drop_clips(self, layer: Any) -> None:
        """Value clips are animation, and name further files."""
        paths: list[Any] = []
        layer.Traverse(Sdf.Path.absoluteRootPath, paths.append)
        for path in paths:
            if (spec := layer.GetPrimAtPath(path)) and spec.HasInfo("clips"):
                spec.ClearInfo("clips")
                self._source.warn("Animation was dropped: objects are as they stand at its start.")


def cause_of(error: Exception) -> str:
    """The first line of usd-core's complaint, without its own source position."""
    text = getattr(error.args[0], "commentary", str(error)) if error.args else ""
    return text.strip().partition("\n")[0][:160]


def _joined(folder: str, reference: str) -> str:
    return reference if ":" in reference else posixpath.join(folder, reference.replace("\\", "/"))
