"""Exporting and importing files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from scenewright.core import names, values
from scenewright.core.create import graft
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store
from scenewright.drawing.trip import trip_for
from scenewright.formats import arrange, catalog
from scenewright.formats.conventions import NATIVE, SIDES, Units, Up
from scenewright.formats.excerpt import excerpt
from scenewright.formats.requests import ExportRequest, ImportMode, ImportOrigin, ImportRequest
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.transform import ZERO
from scenewright.graph.base import GraphBase
from scenewright.graph.results import SceneObject, Selection
from scenewright.kinds.adoption import adopt
from scenewright.progress import no_progress, overheard, report, stage, stop_if_cancelled
from scenewright.spatial import bed
from scenewright.storage import sources
from scenewright.storage.workspace import PathLike


@dataclass(frozen=True, slots=True)
class Export:
    path: Path
    count: int
    """Objects, not counting parts."""
    warnings: list[str] = field(default_factory=list)
    side_files: list[str] = field(default_factory=list)
    """What was written beside the file and belongs with it, such as textures."""
    summary: str = ""
    """What to know of the file, such as the scale of a plan."""


@dataclass(frozen=True, slots=True)
class Import:
    added: SceneObject | Selection
    """The object, or for a scene all of its objects."""
    bounds: Bounds | None
    warnings: list[str]


class FileMethods(GraphBase):
    def export(self, path: PathLike = "scene.json", *, overwrite: bool = True) -> int:
        """Write the scene in the format that the ending names, and return the number of objects."""
        return self.export_scene(path, overwrite=overwrite).count

    def export_scene(
        self,
        path: PathLike = "scene.json",
        *,
        pattern: str = "*",
        units: Units | None = None,
        up: Up | None = None,
        overwrite: bool = True,
        level: int | None = None,
        labels: bool = False,
        label_by: str | None = None,
        scale: int | None = None,
        title: str | None = None,
        route: Mapping[str, Any] | None = None,
        schedule: bool = False,
        lay_flat: bool = False,
        progress: Callable[[float, str], None] = no_progress,
    ) -> Export:
        """As `export`, for the objects that match `pattern` with all below them, and with a report of what was lost.

        `units` and `up` default to the format's convention. Without `overwrite`, only our own exports are replaced.
        `level`, `labels`, `label_by`, `scale` (50 for 1:50), `title` and `route` (the arguments of `measure_route`) are
        for plans. `schedule` counts equal pieces by room.
        `lay_flat` turns each part onto the side that prints best, and sets them apart on the bed, in the file only.
        """
        request = ExportRequest(
            pattern=pattern,
            units=units,
            up=up,
            overwrite=overwrite,
            level=level,
            labels=labels,
            label_by=label_by,
            scale=scale,
            title=title,
            schedule=schedule,
            lay_flat=lay_flat,
        )
        if schedule and Path(path).suffix.lower() != ".csv":
            raise SceneError(f"A schedule's path must end in .csv, not {shown(Path(path).name)}.", "unsupported_format")
        if route is not None and Path(path).suffix.lower() not in (".pdf", ".svg", ".dxf"):
            raise SceneError("route is drawn on a plan: .pdf, .svg or .dxf. Leave it out for other files.")
        snapshot = self.ledger.snapshot
        if snapshot and self.workspace.is_scene_file(path):
            if pattern != "*" or lay_flat or NATIVE.overridden(units, up) != NATIVE:
                message = f"{snapshot.path.name} is the live scene, whole and in metres."
                raise SceneError(f"{message} Send another path with pattern, units, up or lay_flat.", "protected")
            self.ledger.save(always=True)
            return Export(snapshot.path, _objects(self._copy()))
        with overheard(progress):
            return self._export(path, request, route)

    def export_and_archive(
        self,
        path: PathLike = "scene.zip",
        formats: Iterable[str] = ("glb",),
        *,
        overwrite: bool = True,
        progress: Callable[[float, str], None] = no_progress,
    ) -> Export:
        """Write one zip with the scene, its meshes and textures, and an export in each of `formats`."""
        if Path(path).suffix.lower() != ".zip":
            raise SceneError(f"path must end in .zip, not {shown(Path(path).name)}.", "unsupported_format")
        with overheard(progress):
            return self._export(path, ExportRequest(archived=catalog.archived_endings(formats), overwrite=overwrite))

    def _export(self, path: PathLike, request: ExportRequest, route: Mapping[str, Any] | None = None) -> Export:
        target = self.workspace.writable(path)
        if ".ifc" in (target.suffix.lower(), *request.archived):
            request = replace(request, identity=self.ledger.identity())
        store = self._copy()
        store.set_live(dict.fromkeys(store.live))  # What devices report is no part of the scene.
        if route is not None:  # What a pattern leaves off the plan is still in the way.
            request = replace(request, trip=trip_for(store, self.kinds, route))
        if (pattern := request.pattern) != "*":
            ids = self._select(store, pattern, parts=not names.is_pattern(pattern))
            if not ids:
                raise SceneError(self._explain_no_match(store, pattern, None, True), "not_found")
            store = excerpt(store, ids)
        with stage(0, 0.3):
            laid = bed.lay_flat(store) if request.lay_flat else ""
        with stage(0.3 if laid else 0, 0.9):
            files, warnings, summary = catalog.write(store, target.name, request)
        report(0.9, "Saving")
        self.workspace.write({target.parent / name: data for name, data in files.items()}, request.overwrite)
        return Export(target, _objects(store), warnings, list(files)[:-1], f"{summary} {laid}".strip())

    def importable_files(self, folder: PathLike = ".") -> list[str]:
        """Paths for `import_file` in and below a folder. The default covers the workspace and the asset folders."""
        return sources.importable_files(self.workspace, folder)

    def import_file(
        self,
        path: PathLike,
        name: str | None = None,
        position: values.Triple = ZERO,
        *,
        width: float | None = None,
        height: float | None = None,
        depth: float | None = None,
        units: Units | None = None,
        up: Up | None = None,
        mode: ImportMode = "object",
        origin: ImportOrigin = "file",
        encoding: str | None = None,
        progress: Callable[[float, str], None] = no_progress,
    ) -> Import:
        """Add a file's content with its origin at `position`, as one object with parts or as separate objects.

        `width`, `height` or `depth` scales it evenly to that size; with several, to the largest that fits them all.
        With `mode="scene"`, `name` puts the objects in a group. `encoding` names that of OBJ, MTL, STL or PLY text,
        for when it is guessed wrong. With `origin="base"` the middle of its underside becomes its origin.
        """
        sides = zip(SIDES, (width, height, depth), strict=True)
        request = ImportRequest(
            name=None if name is None else names.new_name(name),
            position=values.point(position),
            fit={side: values.length(length, side) for side, length in sides if length is not None},
            units=units,
            up=up,
            mode=mode,
            origin=origin,
            encoding=encoding,
        )
        with overheard(progress):
            return self._import(path, request)

    def _import(self, path: PathLike, request: ImportRequest) -> Import:
        wanted, position, fit = request.name, request.position, request.fit
        source = sources.open_source(self.workspace, path, request)
        with stage(0, 0.8):
            forest = catalog.read(source)
        mode = "scene" if forest.is_building else request.mode
        convention = (forest.convention or NATIVE).overridden(request.units, request.up)
        nodes = arrange.converted(forest, convention, fit)
        if request.origin == "base":
            nodes = arrange.on_base(nodes)
        if mode == "object":
            wanted = wanted or names.usable_name(source.stem, "model")
            nodes = arrange.as_object(forest, nodes, wanted, position)
        else:
            nodes = arrange.as_scene(forest, nodes, wanted, position)
        report(0.8, "Adding to the scene")
        with self.transaction("import_file") as transaction:
            transaction.summary = f"import_file: {source.name}"
            store = self.ledger.store
            if wanted:
                nodes[0] = replace(nodes[0], name=store.claim_name(wanted))
            new_id = graft(store, nodes)
            adopt(store, forest.definitions, list(new_id.values()), source.warn)
            objects = [new_id[node.id] for node in nodes if not node.part]
            added = SceneObject.of(store, objects[0]) if mode == "object" else Selection.of(store, objects)
            bounds = store.world.bounds_of(objects)
            stop_if_cancelled()
        if mode == "scene" and (warning := arrange.renaming_warning(nodes, added.names)):
            source.warn(warning)
        is_unsized = not (fit or forest.own)
        if bounds and is_unsized and (warning := arrange.size_warning(extent(bounds), convention, mode)):
            source.warn(warning)
        is_reopened = forest.own and mode == "scene"
        if bounds and not is_reopened and (warning := arrange.origin_warning(bounds, position)):
            source.warn(warning)
        return Import(added, bounds, source.warnings.to_list())


def _objects(store: Store) -> int:
    return len(store.nodes) - sum(map(len, store.parts.values()))
