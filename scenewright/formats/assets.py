"""Meshes and images under names made from their content, so that each is stored once."""

import io
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

from scenewright.core.errors import shown
from scenewright.core.material import Image
from scenewright.core.node import Node
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.missing import MissingMesh
from scenewright.geometry.transform import ONE, Vec3

_Asset = TypeVar("_Asset", Mesh, Image)
_SUFFIXES = (".mesh", ".png", ".jpg")


@dataclass(frozen=True)
class MissingImage(Image):
    """Plain magenta, in place of the image in the file `name`."""

    name: str

    @classmethod
    def named(cls, name: str) -> "MissingImage":
        import PIL.Image

        data = io.BytesIO()
        PIL.Image.new("RGB", (2, 2), "magenta").save(data, "PNG")
        return cls(data.getvalue(), name)


def missing_from(node: Node) -> list[str]:
    """The files that a node has stand-ins for."""
    used = (node.mesh, *(texture.image for texture in node.material.textures))
    return [asset.name for asset in used if isinstance(asset, MissingMesh | MissingImage)]


class Assets:
    """Keeps assets in `files`. Those that it lacks are asked of `fetch`, by a name that is safe as a file name.

    One that is missing or damaged gets a stand-in, which is saved under its name, so the reference is never lost.
    """

    def __init__(self, fetch: Callable[[str], bytes | None] = lambda name: None) -> None:
        self.files: dict[str, bytes] = {}
        self.missing: dict[str, Mesh | Image] = {}
        """The stand-ins, by name."""
        self._fetch = fetch
        self._in_use: WeakValueDictionary[str, Mesh | Image] = WeakValueDictionary()

    def save(self, asset: Mesh | Image) -> str:
        if isinstance(asset, MissingMesh | MissingImage):
            self.missing.setdefault(asset.name, asset)
            return asset.name
        name = _name(asset)
        if not self._holds(name):
            self._write(name, asset.to_bytes() if isinstance(asset, Mesh) else asset.data)
        self._in_use.setdefault(name, asset)
        return name

    def load(self, name: str, kind: type[_Asset], dimensions: Vec3 = ONE) -> _Asset:
        """`dimensions` shape a mesh's stand-in. Raises ValueError for what is not the name of such an asset."""
        asset = self.missing.get(name) or self._in_use.get(name)
        if asset is None:
            digest, dot, ending = name.partition(".")
            if len(digest) != 32 or not digest.isalnum() or dot + ending not in _SUFFIXES:
                raise ValueError(f"{shown(name)} is not the name of an asset")
            if (asset := self._intact(name)) is None:
                stand_in = MissingMesh(name, dimensions) if ending == "mesh" else MissingImage.named(name)
                asset = self.missing[name] = stand_in
        if not isinstance(asset, kind):
            raise ValueError(f"{name} is not a {kind.__name__.lower()}")
        return asset

    def _intact(self, name: str) -> Mesh | Image | None:
        if (data := self.files.get(name) or self._fetch(name)) is None:
            return None
        try:
            asset = Mesh.from_bytes(data) if name.endswith(".mesh") else Image(data)
        except ValueError:
            return None
        return self._in_use.setdefault(name, asset) if _name(asset) == name else None

    def recover(self) -> bool:
        """Whether any missing asset is back. Nodes that were loaded without it must then be loaded again."""
        returned = [name for name in list(self.missing) if self._is_worth_trying(name) and self._intact(name)]
        for name in returned:
            del self.missing[name]
        return bool(returned)

    def _is_worth_trying(self, name: str) -> bool:
        return True

    def adding(self) -> AbstractContextManager[None]:
        """Files that are written inside are removed at its end, unless `keep_added` has been called."""
        return nullcontext()

    def keep_added(self) -> None:
        pass

    def _holds(self, name: str) -> bool:
        return name in self.files

    def _write(self, name: str, data: bytes) -> None:
        self.files[name] = data


def _name(asset: Mesh | Image) -> str:
    return asset.digest + (".mesh" if isinstance(asset, Mesh) else asset.suffix)
