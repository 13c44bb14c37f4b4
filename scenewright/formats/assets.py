"""Meshes and images under names made from their content, so that each is stored once."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from scenewright.core.errors import shown
from scenewright.core.material import Image
from scenewright.geometry.mesh import Mesh

_Asset = TypeVar("_Asset", Mesh, Image)
_SUFFIXES = (".mesh", ".png", ".jpg")


class Assets:
    """Keeps assets in `files`. Those that it lacks are asked of `fetch`, by a name that is safe as a file name."""

    def __init__(self, fetch: Callable[[str], bytes | None] = lambda name: None) -> None:
        self.files: dict[str, bytes] = {}
        self._fetch = fetch
        self._in_use: WeakValueDictionary[str, Mesh | Image] = WeakValueDictionary()

    def save(self, asset: Mesh | Image) -> str:
        name = _name(asset)
        if not self._holds(name):
            self._write(name, asset.to_bytes() if isinstance(asset, Mesh) else asset.data)
        self._in_use.setdefault(name, asset)
        return name

    def load(self, name: str, kind: type[_Asset]) -> _Asset:
        """Raises ValueError for an asset that is missing or is not what its name says."""
        asset = self._in_use.get(name)
        if asset is None:
            digest, dot, ending = name.partition(".")
            if len(digest) != 32 or not digest.isalnum() or dot + ending not in _SUFFIXES:
                raise ValueError(f"{shown(name)} is not the name of an asset")
            data = self.files.get(name) or self._fetch(name)
            if data is None:
                raise ValueError(f"its asset {name} is missing")
            asset = Mesh.from_bytes(data) if ending == "mesh" else Image(data)
            if _name(asset) != name:
                raise ValueError(f"its asset {name} is damaged")
            self._in_use[name] = asset
        if not isinstance(asset, kind):
            raise ValueError(f"{name} is not a {kind.__name__.lower()}")
        return asset

    def _holds(self, name: str) -> bool:
        return name in self.files

    def _write(self, name: str, data: bytes) -> None:
        self.files[name] = data


def _name(asset: Mesh | Image) -> str:
    return asset.digest + (".mesh" if isinstance(asset, Mesh) else asset.suffix)
