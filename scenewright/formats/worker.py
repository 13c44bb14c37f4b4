"""The process that `isolation` starts. It opens no file that a stage names, but asks its parent for each."""

import copyreg
import faulthandler
import sys
from types import MappingProxyType
from typing import Any

from scenewright import progress
from scenewright.child import Channel, serve_parent
from scenewright.core.errors import SceneError
from scenewright.formats import catalog
from scenewright.formats.source import SourceFile
from scenewright.geometry.mesh import Mesh

_MEMORY = 3 * 2**30
_MEMORY_FOR_EACH_BYTE = 40


class _Reading:
    """One file, read within a time and a memory that grow with its size."""

    def __init__(self, parent: Channel) -> None:
        self._parent = parent
        self._name, self._data, self._reader, self._patience = parent.receive()
        self._bytes = len(self._data)

    def run(self) -> None:
        source = SourceFile(self._name, self._data, self._fetch, list_neighbours=self._list)
        try:
            read = catalog.function(self._name, self._reader)
            self._allow_more()
            with progress.watched(self._progress):
                forest = read(source)
            fields = {key: value for key, value in vars(forest).items() if key != "source" and key[0] != "_"}
            outcome: tuple[Any, ...] = ("read", fields, source.warnings.to_list())
        except SceneError as error:
            outcome = ("failed", error)
        except MemoryError:
            outcome = ("failed", source.damaged("it asks for far more memory than its size explains"))
        except Exception as error:
            outcome = ("failed", RuntimeError(repr(error)))
        faulthandler.cancel_dump_traceback_later()
        self._send(*outcome)

    def _allow_more(self) -> None:
        # This timer needs no interpreter lock, and also ends a stalled worker whose parent is gone.
        faulthandler.dump_traceback_later(self._patience * (1 + self._bytes / 5e6), exit=True)
        if sys.platform == "linux":
            import resource

            wanted, hard = _MEMORY + _MEMORY_FOR_EACH_BYTE * self._bytes, resource.getrlimit(resource.RLIMIT_DATA)[1]
            resource.setrlimit(resource.RLIMIT_DATA, (wanted if hard < 0 else min(wanted, hard), hard))

    def _send(self, *message: Any) -> None:
        self._parent.send(message)

    def _progress(self, share: float, doing: str) -> None:
        self._send("progress", share, doing)
        self._allow_more()

    def _list(self) -> list[str]:
        self._send("list")
        paths: list[str] = self._parent.receive()
        return paths

    def _fetch(self, path: str) -> bytes:
        self._send("fetch", path)
        answer: bytes | SceneError = self._parent.receive()
        if isinstance(answer, SceneError):
            raise answer
        self._bytes += len(answer)
        self._allow_more()
        return answer


def _as_dict(mapping: Any) -> Any:
    return dict, (dict(mapping),)


if __name__ == "__main__":
    copyreg.pickle(MappingProxyType, _as_dict)
    copyreg.pickle(Mesh, lambda mesh: (Mesh.from_bytes, (mesh.to_bytes(),)))
    serve_parent(lambda parent: _Reading(parent).run())
