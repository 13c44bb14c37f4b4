"""Which endings can be read and written, and by what. A new format is one module and one line here."""

import importlib
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

import numpy as np

from scenewright import progress
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store
from scenewright.formats.conventions import NATIVE, Convention
from scenewright.formats.facing import face_outward
from scenewright.formats.forest import Forest
from scenewright.formats.job import Job
from scenewright.formats.pivots import near_their_meshes
from scenewright.formats.requests import ExportRequest
from scenewright.formats.source import SourceFile, missing_extra
from scenewright.formats.stl import layout as stl_layout
from scenewright.formats.three_mf import schema as three_mf_schema

Direction = Literal["read", "write"]


class Format(NamedTuple):
    """Functions are named as "module:function" below this package, so that each is imported only when used."""

    read: str | None = None
    """Takes a SourceFile and returns a Forest."""
    write: str | None = None
    """Takes a Job and returns the file's bytes."""
    convention: Convention = NATIVE
    is_table: bool = False
    """Its rows update a scene, which `tables` sees to, so it has no `read`."""


FORMATS = {
    ".json": Format("native:read_json", "native:write_json"),
    ".glb": Format("gltf.read:read", "gltf.write:write_glb"),
    ".gltf": Format("gltf.read:read", "gltf.write:write_gltf"),
    ".usdz": Format("isolation:read_usd", "usd.package:write_usdz"),
    ".usd": Format("isolation:read_usd", "usd.write:write"),
    ".usdc": Format("isolation:read_usd", "usd.package:write_usdc"),
    ".usda": Format("isolation:read_usd", "usd.write:write"),
    ".obj": Format("obj.read:read", "obj.write:write"),
    ".ply": Format("ply.read:read", "ply.write:write"),
    ".stl": Format("stl.read:read", "stl.write:write", stl_layout.USUAL),
    ".3mf": Format("three_mf.read:read", "three_mf.write:write", three_mf_schema.USUAL),
    ".step": Format("isolation:read_step"),
    ".stp": Format("isolation:read_step"),
    ".ifc": Format("isolation:read_ifc", "ifc.write:write", Convention(1.0, "z")),
    ".ifczip": Format("ifc.zipped:read"),
    ".csv": Format(write="tables.inventory:write", is_table=True),
    ".tsv": Format(is_table=True),
    ".xlsx": Format(is_table=True),
    ".html": Format(write="html:write"),
    ".svg": Format(write="drawings.svg:write"),
    ".pdf": Format(write="drawings.pdf:write"),
    ".dxf": Format(write="drawings.dxf:write"),
    ".zip": Format("native:read_zip", "native:write_zip"),
}

_EXTRAS = {"usd": "usd-core", "ifc": "ifcopenshell"}
"""The folders that need the extra of their name, and its library."""

_ZIP_READERS = ("native:read_zip", "ifc.zipped:read")
"""What these unpack goes through `read` itself."""

_SINGLE_PRECISION = ("gltf.", "usd.")
"""The writers whose vertices have 32 bits, while the positions of their nodes have 64."""

# How files begin, to tell whoever has one under the wrong ending what it is.
_SIGNATURES = {
    rb"glTF": (".glb",),
    rb'\W{0,9}\{.*"asset"\s*:': (".gltf",),
    rb"ply\s": (".ply",),
    rb"\s*solid\b": (".stl",),
    rb"PXR-USDC": (".usdc", ".usd", ".usda"),
    rb"#usda": (".usda", ".usd", ".usdc"),
    rb"PK\x03\x04": (".zip", ".usdz", ".xlsx", ".3mf", ".ifczip"),
    rb"\W{0,9}ISO-10303-21;(?!.*IFC)": (".step", ".stp"),
    rb"\W{0,9}ISO-10303-21;.*FILE_SCHEMA\W*IFC": (".ifc",),
    rb"(?:[^\0]*\n)?v -?[0-9]": (".obj",),
    rb"\x89PNG": (".png",),
    rb"\xff\xd8\xff": (".jpg",),
    rb"Kaydara FBX": (".fbx",),
    rb"BLENDER": (".blend",),
    rb"(?i)\s*<(!doctype html|html)": (".html",),
}


class Exported(NamedTuple):
    files: dict[str, bytes]
    """By paths relative to one folder. The main file is last, so that it is never there before what it refers to."""
    warnings: list[str]
    summary: str = ""


def endings(direction: Direction) -> list[str]:
    if direction == "write":
        return [ending for ending, entry in FORMATS.items() if entry.write]
    return [ending for ending, entry in FORMATS.items() if entry.read or entry.is_table]


def archived_endings(formats: Iterable[str]) -> tuple[str, ...]:
    """The endings of formats named as "glb" or ".glb", without the JSON that every archive has."""
    choices = [ending for ending in endings("write") if ending != ".zip"]
    given = [formats] if isinstance(formats, str) else formats
    chosen = dict.fromkeys(f".{str(name).strip().lstrip('.').lower()}" for name in given)
    for ending in chosen:
        if ending not in choices:
            known = ", ".join(choice[1:] for choice in choices)
            raise SceneError(f"formats: {shown(ending[1:])} is unknown. Choose from {known}.", "unsupported_format")
    return tuple(ending for ending in chosen if ending != ".json")


def format_of(name: str, direction: Direction) -> Format:
    ending = PurePath(name).suffix.lower()
    if ending not in endings(direction):
        verb = "imported" if direction == "read" else "exported"
        subject = f"Files that end in {shown(ending)}" if ending else f"Files with no ending, as {shown(name)} has,"
        choices = ", ".join(endings(direction))
        raise SceneError(f"{subject} cannot be {verb}. The path must end in one of {choices}.", "unsupported_format")
    return FORMATS[ending]


def read(source: SourceFile) -> Forest:
    entry = format_of(source.name, "read")
    if entry.is_table:
        raise SceneError(f"{source.name} is a table. Use import_table for it.", "unsupported_format")
    if not source.data or source.data.isspace():
        raise source.damaged("it is empty")
    if source.data.startswith(b"version https://git-lfs"):
        raise SceneError(f"{source.name} is only a Git LFS pointer. Fetch the file with `git lfs pull`.", "bad_file")
    try:
        with (
            np.errstate(all="ignore"),
            progress.stage(0, 0.8),
        ):  # Any number may be in a file; those that matter are checked.
            forest: Forest = function(source.name, entry.read)(source)
    except SceneError as error:
        if error.code == "bad_file":
            _check_ending(source)
        raise
    if not forest.nodes:
        raise SceneError(" ".join([f"{source.name} holds no objects.", *source.warnings.to_list()[:3]]), "bad_file")
    if not forest.own and entry.read not in _ZIP_READERS:
        with np.errstate(all="ignore"), progress.stage(0.8, 1):
            face_outward(forest)
    forest.convention = forest.convention or entry.convention
    return forest


def write(store: Store, name: str, request: ExportRequest) -> Exported:
    """The file called `name`, and those that go beside it."""
    entry = format_of(name, "write")
    if request.schedule:
        entry = entry._replace(write="schedule:write")
    if str(entry.write).startswith(_SINGLE_PRECISION):
        store = near_their_meshes(store)
    job = Job(store, PurePath(name).stem, entry.convention.overridden(request.units, request.up), request)
    data = function(name, entry.write)(job)
    return Exported({**job.side_files, name: data}, job.warnings.to_list(), job.summary)


def function(name: str, reference: str | None) -> Any:
    """The function that an entry names, for the file called `name`."""
    module, _, attribute = str(reference).partition(":")
    try:
        return getattr(importlib.import_module(f"{__package__}.{module}"), attribute)
    except ImportError:
        if (extra := module.partition(".")[0]) not in _EXTRAS:
            raise
        raise missing_extra(name, extra, _EXTRAS[extra]) from None


def _check_ending(source: SourceFile) -> None:
    start = source.data[:4096]
    fitting = next((found for pattern, found in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL)), None)
    if fitting and PurePath(source.name).suffix.lower() not in fitting:
        advice = (
            f"Rename it to {source.stem}{fitting[0]}." if fitting[0] in endings("read") else "That is not imported."
        )
        message = f"{source.name} has the wrong ending: its content is that of a {fitting[0]} file. {advice}"
        raise SceneError(message, "bad_file") from None
