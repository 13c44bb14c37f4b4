"""The drawings that an export asks for."""

from collections.abc import Sequence

from scenewright import progress
from scenewright.core.errors import SceneError, counted
from scenewright.drawing.level import Level, levels_of
from scenewright.drawing.marks import Drawing
from scenewright.drawing.notes import notes_for
from scenewright.drawing.plan import plan_of
from scenewright.drawing.sheet import Pages, bare_drawing, choose_sheet, framed_drawings, project_of
from scenewright.formats.job import Job


def one_drawing(job: Job) -> Drawing:
    """Of the level that was asked for, or else the lowest."""
    pages, levels = _pages(job, [job.request.level]), levels_of(job.store)
    if job.request.level is None and len(levels) > 1:
        others = ", ".join(map(str, levels[1:]))
        job.warn(f"This is level {levels[0]}. Send level for another ({others}), or use .pdf, which holds them all.")
    sheet = choose_sheet(pages, job.request.scale)
    job.summary = f"The plan is laid out for 1:{sheet.scale}."
    with progress.stage(0.6, 0.9):
        return _checked(job, bare_drawing(*pages[0], sheet, job.request.title))


def sheets(job: Job) -> list[Drawing]:
    """For the level that was asked for, or else for each."""
    pages = _pages(job, levels_of(job.store) if job.request.level is None else [job.request.level])
    sheet = choose_sheet(pages, job.request.scale)
    job.summary = f"{counted(len(pages), 'sheet')} of {sheet.paper}, at 1:{sheet.scale} when printed at 100%."
    with progress.stage(0.6, 0.9):
        title = job.request.title or project_of(pages) or job.stem
        return [_checked(job, one) for one in framed_drawings(pages, sheet, title)]


def _pages(job: Job, levels: Sequence[int | None]) -> Pages:
    request = job.request
    if request.units not in (None, "mm") or request.up not in (None, "z"):
        job.warn("A plan is always in millimetres with Y = -Z, so units and up were not used.")
    with progress.stage(0, 0.6):
        plans = [plan for level in levels if (plan := plan_of(Level(job.store, level))).bounds]
    if not plans:
        raise SceneError("There is no visible shape to draw a plan of.", "empty_scene")
    if request.trip and not request.trip.is_met:
        job.warn(request.trip.sentence)
    return [(plan, notes_for(plan, request.labels, request.label_by, trip=request.trip)) for plan in plans]


def _checked(job: Job, drawing: Drawing) -> Drawing:
    if drawing.unlabelled:
        job.warn(f"{drawing.left_out} Send a smaller number as scale, or a pattern.")
    return drawing
