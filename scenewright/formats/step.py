"""STEP, which OpenCASCADE meshes into glTF. This runs in the process that `isolation` starts."""

import re
import struct
from dataclasses import replace

import cascadio
import orjson

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.formats.arrange import converted
from scenewright.formats.conventions import METRES, Convention
from scenewright.formats.forest import Forest
from scenewright.formats.gltf import read as gltf
from scenewright.formats.source import SourceFile
from scenewright.formats.step_text import exchange_text, without_words

# A facet strays at most this many millimetres from a curve, and turns at most this many radians.
_DEVIATION, _ANGLE = 0.02, 0.2
_OTHER_FILES = re.compile(rb"\b(DOCUMENT_FILE|DCMFL|PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS|PDWAD)\s*\(", re.I)
_UNITS = {
    "in": rb"CONVERSION_BASED_UNIT\s*\(\s*'INCH",
    "ft": rb"CONVERSION_BASED_UNIT\s*\(\s*'F(OO|EE)T",
    "mm": rb"\.MILLI\.\s*,\s*\.METRE\.",
    "cm": rb"\.CENTI\.\s*,\s*\.METRE\.",
}
_MADE_UP_NAME = re.compile(r"(=>.*|NAUO\d+|\d+|Open CASCADE STEP translator.*|SOLID|COMPOUND)?")
_JSON_START = 20


def read(source: SourceFile) -> Forest:
    data = _checked(source)
    progress.report(0.05, "Meshing")
    meshed = cascadio.load(data, tol_linear=_DEVIATION, tol_angular=_ANGLE, use_parallel=False)
    with progress.stage(0.8, 1):
        forest = (
            gltf.read(replace(source, name=f"{source.stem}.glb", data=_tidied(meshed))) if meshed else Forest(source)
        )
    if not any(node.mesh for node in forest.nodes.values()):
        raise source.damaged("it is damaged, or holds no solid or surface")
    # The glTF is in metres. Back in the file's own unit, a caller's `units` means what it does for other formats.
    unit = next((METRES[name] for name, stated in _UNITS.items() if re.search(stated, data, re.IGNORECASE)), 1.0)
    forest.nodes = {node.id: node for node in converted(forest, Convention(1 / unit), {})}
    forest.convention = Convention(unit, "z")
    return forest


def _checked(source: SourceFile) -> bytes:
    text = exchange_text(source, "STEP")
    if _OTHER_FILES.search(without_words(text)):  # OpenCASCADE would open them, wherever they are.
        raise SceneError(
            f"{source.name} keeps its parts in other files, which are not read. Export it as one STEP file.",
            "unsupported",
        )
    return text


def _tidied(glb: bytes) -> bytes:
    """OpenCASCADE numbers what has no name, and leaves its colours at glTF's default of bare metal."""
    end = _JSON_START + struct.unpack_from("<I", glb, 12)[0]
    document = orjson.loads(glb[_JSON_START:end].decode(errors="replace"))
    for named in (*document.get("nodes", ()), *document.get("meshes", ())):
        if _MADE_UP_NAME.fullmatch(named.get("name", "")):
            named.pop("name", None)
    for material in document.get("materials", ()):
        material.pop("name", None)
        material.setdefault("pbrMetallicRoughness", {}).update(metallicFactor=0, roughnessFactor=0.5)
    text = orjson.dumps(document)
    text += b" " * (-len(text) % 4)
    lengths = struct.pack("<II", _JSON_START + len(text) + len(glb) - end, len(text))
    return b"".join([glb[:8], lengths, b"JSON", text, glb[end:]])
