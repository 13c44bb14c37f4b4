"""An opened glTF file: its checked JSON, its buffers, and its accessors as arrays."""

import base64
from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
import orjson
from pydantic import ValidationError

from scenewright.core.errors import SceneError, listed, shown
from scenewright.formats.arrays import Array
from scenewright.formats.gltf import codes, schema
from scenewright.formats.limits import MAX_BYTES, MAX_NODES, MAX_VERTICES, check_limit
from scenewright.formats.memo import remembered
from scenewright.formats.source import SourceFile

_T = TypeVar("_T")


class File:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        is_binary = source.name.lower().endswith(".glb")
        text, self._binary = _chunks(source) if is_binary else (memoryview(source.data), None)
        self.document = _parse(source, text)
        self._unpacked_bytes = 0

    def entry(self, entries: Sequence[_T], index: int, noun: str) -> _T:
        if index >= len(entries):
            raise self.source.damaged(f"it refers to {noun} {index}, which is out of range: it has {len(entries)}")
        return entries[index]

    def uri(self, uri: str) -> bytes:
        if uri[:5].lower() != "data:":
            return self.source.neighbour(self.source.find(unquote(uri)))
        kind, _, payload = uri.partition(",")
        try:
            return base64.b64decode(payload + "==") if kind.endswith(";base64") else unquote_to_bytes(payload)
        except ValueError:
            raise self.source.damaged("a data URI in it is not valid base64") from None

    def view(self, index: int) -> memoryview:
        view = self.entry(self.document.buffer_views, index, "bufferView")
        buffer, end = self._buffer(view.buffer), view.byte_offset + view.byte_length
        if end > len(buffer):
            raise self.source.damaged(f"bufferView {index} ends at byte {end:,} of a buffer of {len(buffer):,}")
        return buffer[view.byte_offset : end]

    def accessor(self, index: int, role: str, *types: str) -> Array:
        """The accessor's values, a row for each element. Normalised integers come as fractions."""
        accessor = self.entry(self.document.accessors, index, "accessor")
        if accessor.type not in types:
            raise self.source.damaged(f"accessor {index} is {shown(accessor.type)}, but {role} is {' or '.join(types)}")
        return self._values(index)

    @remembered
    def _buffer(self, index: int) -> memoryview:
        buffer = self.entry(self.document.buffers, index, "buffer")
        data = memoryview(self.uri(buffer.uri)) if buffer.uri else self._binary if index == 0 else None
        if data is None:
            raise self.source.damaged(f"buffer {index} has neither a uri nor a binary chunk")
        if len(data) < buffer.byte_length:
            label = shown(buffer.uri) if buffer.uri and not buffer.uri.startswith("data:") else index
            cause = f"buffer {label} is cut short: it has {len(data):,} of its {buffer.byte_length:,} bytes"
            raise self.source.damaged(cause)
        return data[: buffer.byte_length]

    @remembered
    def _values(self, index: int) -> Array:
        accessor = self.document.accessors[index]
        kind, width = np.dtype(codes.COMPONENTS[accessor.component_type]), codes.WIDTHS[accessor.type]
        label = f"accessor {index}"
        if accessor.buffer_view is not None:
            values = self._rows(label, accessor.buffer_view, accessor.byte_offset, accessor.count, kind, width)
        check_limit(accessor.count, MAX_VERTICES, f"as the count of {label}")
        self._unpacked_bytes += accessor.count * width * kind.itemsize
        check_limit(self._unpacked_bytes, 2 * MAX_BYTES, "bytes in all accessors")
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), kind)
        if (sparse := accessor.sparse) and sparse.count:
            label, place_kind = f"sparse {label}", np.dtype(codes.COMPONENTS[sparse.indices.component_type])
            places = self._rows(label, sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, place_kind)
            if places.max() >= accessor.count:
                raise self.source.damaged(f"{label} has an index out of range for its {accessor.count:,} elements")
            values = values.copy()
            changed = sparse.values
            values[places[:, 0]] = self._rows(
                label, changed.buffer_view, changed.byte_offset, sparse.count, kind, width
            )
        return as_fractions(values) if accessor.normalized else values

    def _rows(self, label: str, view: int, offset: int, count: int, kind: np.dtype[Any], width: int = 1) -> Array:
        data, size = self.view(view), kind.itemsize * width
        stride = self.document.buffer_views[view].byte_stride or size
        if not count:
            return np.zeros((0, width), kind)
        if stride < size:
            raise self.source.damaged(f"the byteStride of bufferView {view} is less than one element of {label}")
        if (end := offset + stride * (count - 1) + size) > len(data):
            cause = f"{label} has a count of {count:,}, which takes {end:,} bytes, but its data has {len(data):,}"
            raise self.source.damaged(cause)
        return np.ndarray((count, width), kind, data, offset, (stride, kind.itemsize))


def as_fractions(values: Array) -> Array:
    """Normalised integers from -1 or 0 to 1. Floats stay as they are."""
    return values if values.dtype.kind == "f" else np.maximum(values / np.iinfo(values.dtype).max, -1.0)


def _chunks(source: SourceFile) -> tuple[memoryview, memoryview | None]:
    """The JSON and the binary chunk of a GLB."""
    data = memoryview(source.data)
    if not b"glTF".startswith(data[:4]):
        raise source.damaged("it does not begin with 'glTF', so it is not a GLB file")
    if len(data) < codes.GLB_HEADER.size + codes.GLB_CHUNK.size:
        raise source.damaged("it is cut short within its header")
    _, version, length = codes.GLB_HEADER.unpack_from(data)
    if version != 2:
        raise _other_version(source, version)
    if length > len(data):
        raise source.damaged(f"it is cut short: it has {len(data):,} of its {length:,} bytes")
    found: dict[bytes, memoryview] = {}
    offset = codes.GLB_HEADER.size
    for _ in range(2):  # Any further chunks belong to extensions.
        if offset + codes.GLB_CHUNK.size <= length:
            size, kind = codes.GLB_CHUNK.unpack_from(data, offset)
            offset += codes.GLB_CHUNK.size + size
            if offset > length:
                raise source.damaged(f"it is cut short: a chunk ends at byte {offset:,} of {length:,}")
            found[kind] = data[offset - size : offset]
    if b"JSON" not in found:
        raise source.damaged("it has no JSON chunk")
    return found[b"JSON"], found.get(b"BIN\0")


def _parse(source: SourceFile, text: memoryview) -> schema.Document:
    try:
        raw = orjson.loads(str(text, "utf-8-sig").rstrip("\0"))
    except ValueError as error:
        raise source.damaged(f"it is cut short, or is not JSON in UTF-8 ({error})") from None
    if not isinstance(raw, dict) or not isinstance(asset := raw.get("asset"), dict):
        raise source.damaged("it is JSON, but has no 'asset', as glTF must")
    if not str(asset.get("version")).startswith("2") or str(asset.get("minVersion", "2.0")) != "2.0":
        raise _other_version(source, asset.get("minVersion", asset.get("version")))
    required = raw.get("extensionsRequired") or []
    if lacking := [n for n in map(str, required if isinstance(required, list) else [required]) if _lacks(n)]:
        raise SceneError(
            f"{source.name} requires the glTF extension {listed([name[:80] for name in lacking])}, which Scenewright "
            "cannot read. Export it again without that, from Blender for example.",
            "unsupported",
        )
    check_limit(len(nodes) if isinstance(nodes := raw.get("nodes"), list) else 0, MAX_NODES, "nodes in one file")
    try:
        document = schema.Document.model_validate(raw)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        place = "/".join(map(str, first["loc"]))[:120]
        raise source.damaged(f"at {place}, {first['msg'][:1].lower()}{first['msg'][1:]}") from None
    if ignored := list(filter(_lacks, document.extensions_used)):
        source.warn(f"These optional glTF extensions were ignored: {listed(ignored, 10)}.")
    return document


def _lacks(extension: str) -> bool:
    return extension not in codes.READ_EXTENSIONS


def _other_version(source: SourceFile, version: object) -> SceneError:
    return SceneError(f"{source.name} is glTF version {shown(version)}; only 2.0 is read. Convert it.", "unsupported")
