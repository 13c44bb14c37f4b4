"""The tools that write and read files."""

from pathlib import Path
from typing import Annotated, Any

from scenewright.core import limits, names
from scenewright.core.errors import SceneError, counted, listed
from scenewright.formats.conventions import Units, Up
from scenewright.formats.requests import ImportMode, ImportOrigin
from scenewright.graph.files import Export, Import
from scenewright.graph.results import SceneObject
from scenewright.graph.tables import is_table
from scenewright.spatial.lengths import size_text
from scenewright.storage.sources import is_folder
from scenewright.tools.arguments import Triple, doc
from scenewright.tools.define import tool
from scenewright.tools.objects import name_note
from scenewright.tools.reply import Reply
from scenewright.tools.tables import Columns, Create, Key, RowKind, peeks, refuse_model_arguments, table_reply
from scenewright.tools.tool import Call, Effect, Tool

_FILES_LISTED = 200
_SIZE = {"ge": limits.MIN_SIZE, "le": limits.MAX_SIZE}

Overwrite = Annotated[bool, doc("Replace a file that is not ours.")]
FileUnits = Annotated[Units | None, doc("Default: the file's own, else m; mm for STL, 3MF.")]
FileUp = Annotated[Up | None, doc("Default: the file's own, else y; z for STL, 3MF.")]


def _warned(reply: Reply, warnings: list[str]) -> Reply:
    """Models read the message first, so the first warning goes there too."""
    reply.data["warnings"] = warnings
    if warnings:
        more = f" See data.warnings for {len(warnings) - 1} more." if len(warnings) > 1 else ""
        reply.message += f" Warning: {warnings[0]}{more}"
    return reply


def _exported(export: Export) -> Reply:
    message = f"Exported {counted(export.count, 'object')} to {export.path}. {export.summary}".rstrip()
    reply = Reply(message, {"path": export.path, "count": export.count})
    if export.side_files:
        reply.data["files"] = export.side_files
        reply.message += f" Keep it together with {listed(export.side_files, 3)}."
    return _warned(reply, export.warnings)


def _imported(imported: Import, wanted_name: str) -> Reply:
    added, box = imported.added, imported.bounds
    reply = Reply(f"Imported {added}.", added.to_dict())
    if isinstance(added, SceneObject):
        reply.message += f" Its width, height and depth are {size_text(added.dimensions)}."
        reply.message += name_note(names.usable_name(wanted_name, "model"), added.name)
    else:
        reply.data["bounds"] = box and {"min": box[:3], "max": box[3:]}
    return _warned(reply, imported.warnings)


def _listing(files: list[str], tables: dict[str, list[list[str]]]) -> Reply:
    advice = " Send a subfolder to see the rest." if len(files) > _FILES_LISTED else ""
    message = f"Nothing was imported: that is a folder, with {counted(len(files), 'importable file')}.{advice}"
    data = {"files": files[:_FILES_LISTED], "total": len(files)}
    return _warned(Reply(message, data | ({"tables": tables} if tables else {})), [])


@tool(Effect.OUTSIDE, destructive=True, idempotent=True, heavy=True)
def export_scene(
    call: Call,
    path: Annotated[str, doc("Relative to the workspace. The ending picks the format.")] = "scene.json",
    overwrite: Overwrite = False,
    pattern: Annotated[str, doc("Only this name or glob, with children.")] = "*",
    units: FileUnits = None,
    up: FileUp = None,
    level: Annotated[int | None, doc("Only this storey, in a plan or schedule.")] = None,
    labels: Annotated[bool, doc("Write IDs and labels on a plan or schedule, or labels as node names.")] = False,
    label_by: Annotated[str | None, doc("These properties instead: 'a,b'.")] = None,
    scale: Annotated[int | None, doc("Of a plan: 50 is 1:50.")] = None,
    title: Annotated[str | None, doc("Of a plan: project and option.")] = None,
    route: Annotated[dict[str, Any] | None, doc("On a plan, as in render_scene.")] = None,
    schedule: Annotated[
        bool, doc("With .csv: pieces by room, machines' places, totals of the property price or price_eur.")
    ] = False,
    lay_flat: Annotated[bool, doc("To print: parts on their best side, apart, and checked.")] = False,
) -> Reply:
    """Write a file for the user: .glb (Blender, engines, web), .gltf, .obj, .3mf or .stl (printing), .ply,
    .usdz or .usda, .ifc, .html (a 3D page), .csv, .json, or a floor plan as .pdf, .svg or .dxf. Edits are saved without
    this."""
    export = call.scene.export_scene(
        path,
        pattern=pattern,
        units=units,
        up=up,
        overwrite=overwrite,
        level=level,
        labels=labels,
        label_by=label_by,
        scale=scale,
        title=title,
        route=route,
        schedule=schedule,
        lay_flat=lay_flat,
    )
    return _exported(export)


@tool(Effect.EDIT)
def import_file(
    call: Call,
    path: Annotated[str, doc("In the workspace or an asset folder. '.' lists files and tables' columns.")],
    name: Annotated[str | None, doc("Default: the file's. With mode scene, of a group.")] = None,
    position: Annotated[Triple | None, doc("[x, y, z] of the file's origin, often the model's base.")] = None,
    width: Annotated[float | None, doc("Scale it evenly to this size along X, in metres.", **_SIZE)] = None,
    height: Annotated[float | None, doc("The same along Y.", **_SIZE)] = None,
    depth: Annotated[float | None, doc("The same along Z. Given several, it fits within all.", **_SIZE)] = None,
    units: FileUnits = None,
    up: FileUp = None,
    mode: Annotated[ImportMode, doc("scene: separate objects, as for reopening an export.")] = "object",
    origin: Annotated[ImportOrigin, doc("base: put its origin under its middle, so it turns in place.")] = "file",
    key: Key = None,
    create: Create = True,
    columns: Columns = None,
    kind: RowKind = None,
    encoding: Annotated[str | None, doc("If guessed wrong, e.g. cp1252 or gbk.")] = None,
) -> Reply:
    """Add a model or a saved scene: .glb, .gltf, .obj, .stl, .3mf, .step, .ifc, .ply, .usd(a/c/z), .json or .zip. Check
    the size and `warnings`: models come in any unit, so send `height` if you know it. A table (.csv, .tsv, .xlsx)
    updates or adds an object for each row: columns named like add_primitive's arguments, width, height and depth set
    those, `template` copies an object, and others become properties. For plan X and Y send up='z'."""
    scene = call.scene
    if is_folder(scene.workspace, path):
        files = scene.importable_files(path)
        return _listing(files, peeks(scene, files))
    if is_table(path):
        refuse_model_arguments(name=name, position=position, width=width, height=height, depth=depth)
        rows = scene.import_table(
            path, key, create=create, units=units, up=up, encoding=encoding, columns=columns, kind=kind
        )
        return _warned(table_reply(rows), rows.warnings)
    if key is not None or not create or columns or kind:
        raise SceneError("key, create, columns and kind go with a table: .csv, .tsv or .xlsx. Leave them out.")
    imported = scene.import_file(
        path,
        name,
        position or (0, 0, 0),
        width=width,
        height=height,
        depth=depth,
        units=units,
        up=up,
        mode=mode,
        origin=origin,
        encoding=encoding,
    )
    return _imported(imported, name or Path(path).stem)


@tool(Effect.OUTSIDE, destructive=True, idempotent=True, heavy=True)
def export_and_archive(
    call: Call,
    path: Annotated[str, doc("A .zip in the workspace.")] = "scene.zip",
    formats: Annotated[list[str] | None, doc('E.g. ["glb","stl"]. Default: glb.')] = None,
    overwrite: Overwrite = False,
) -> Reply:
    """Pack the scene, its assets and exports into one zip. import_file with mode scene opens it again."""
    chosen = ["glb"] if formats is None else formats
    return _exported(call.scene.export_and_archive(path, chosen, overwrite=overwrite))


TOOLS: tuple[Tool, ...] = (export_scene, import_file, export_and_archive)
