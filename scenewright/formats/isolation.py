"""Reads USD, STEP and IFC in a process of their own: their libraries abort on damaged files, and cannot be stopped."""

from importlib.util import find_spec
from typing import NamedTuple

from scenewright import progress
from scenewright.child import Channel, Child, ChildDiedError
from scenewright.core.errors import SceneError
from scenewright.formats import limits
from scenewright.formats.forest import Forest
from scenewright.formats.source import SourceFile, missing_extra

# It is kept, since the libraries take a second to load. The stack of each thread counts toward its limit on memory.
_WORKER = Child(f"{__package__}.worker", {"PXR_WORK_THREAD_LIMIT": "4", "OPENBLAS_NUM_THREADS": "1"})


class _Reader(NamedTuple):
    function: str
    """As the catalog names one."""
    library: str
    patience: float
    """The seconds that it may go without progress. Each megabyte of the files adds a fifth."""


def _read(source: SourceFile, reader: _Reader) -> Forest:
    try:
        with _WORKER.conversation() as worker:
            outcome = _converse(source, reader, worker)
    except ChildDiedError:
        raise source.damaged(f"{reader.library} crashed or stalled on it, so it is damaged or too complex") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _converse(source: SourceFile, reader: _Reader, worker: Channel) -> Forest | Exception:
    """Sends the file, then serves the worker's needs until it answers."""
    send, receive = worker
    send((source.name, source.data, reader.function, reader.patience))
    while True:
        match receive():
            case ("fetch", path):
                try:
                    send(source.fetch(path))
                except SceneError as error:
                    send(error)
            case ("list",):
                send(source.list_neighbours())
            case ("progress", share, doing):
                progress.report(share, doing)
            case ("failed", Exception() as failure):
                return failure
            case ("read", fields, warnings):
                forest = Forest(source)
                vars(forest).update(fields)
                source.warnings.extend(warnings)
                return forest


def read_usd(source: SourceFile) -> Forest:
    if find_spec("pxr") is None:
        raise missing_extra(source.name, "usd", "usd-core")
    return _read(source, _Reader("usd.read:read", "usd-core", limits.USD_PATIENCE_SECONDS))


def read_ifc(source: SourceFile) -> Forest:
    if find_spec("ifcopenshell") is None:
        raise missing_extra(source.name, "ifc", "ifcopenshell")
    return _read(source, _Reader("ifc.read:read", "ifcopenshell", limits.IFC_PATIENCE_SECONDS))


def read_step(source: SourceFile) -> Forest:
    if find_spec("cascadio") is None:
        raise missing_extra(source.name, "step", "cascadio")
    return _read(source, _Reader("step:read", "OpenCASCADE", limits.STEP_PATIENCE_SECONDS))
