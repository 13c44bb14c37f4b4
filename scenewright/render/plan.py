"""The floor plan as a picture."""

from dataclasses import replace

import numpy as np
import shapely
from PIL import Image

from scenewright.core.errors import SceneError, shown
from scenewright.drawing import legend as plan_legend
from scenewright.drawing.compose import compose, extent_of, scale_bar
from scenewright.drawing.ground import round_step
from scenewright.drawing.level import Level, Sort, level_of, levels_of
from scenewright.drawing.marks import PAPER, SHEET, Area, Box, Drawing, flush_left, grown, printable
from scenewright.drawing.notes import notes_for
from scenewright.drawing.plan import Plan, plan_of
from scenewright.drawing.trip import Trip
from scenewright.geometry.bounds import union
from scenewright.render.canvas import Captions, text_size
from scenewright.render.legend import draw_legend
from scenewright.render.picture import Picture, Sighting
from scenewright.render.plotter import plot
from scenewright.render.request import PictureRequest
from scenewright.render.stage import Stage
from scenewright.render.views import MOST_LISTED
from scenewright.spatial.rooms import rooms_of

_FOOT_MM = 8
_FEW, _TWO_ROWS_MM2 = 8, 110  # More pieces than that, with less room each, show only the first row of their labels.
_ROOMY_PIXELS = 560  # A smaller picture has no space for the dimensions of doors and windows.


def draw_plan(stage: Stage, request: PictureRequest) -> Picture:
    width, height = request.width, request.height
    image, captions = Image.new("RGB", (width, height), "white"), Captions()
    if stage.coloring:
        strip = draw_legend(stage.coloring.legend, width, height // 3, text_size(width, height), captions)
        height -= strip.height
        image.paste(strip, (0, height))
    side = width // 2 if stage.past else width
    number = request.level
    if number is None and stage.focus:
        number = level_of(stage.store, stage.focus[0])
    plan = plan_of(Level(stage.store, number, stage.zones_left_out), stage.coloring.colors if stage.coloring else None)
    focus = _focus_box(stage)
    drawing = _fitted(plan, request, side, height, focus, "now" if stage.past else None, trip=stage.trip)
    image.paste(plot(drawing, side, height, captions), (width - side, 0))
    if stage.past:
        levels = levels_of(stage.past.store)
        number = plan.level.number if plan.level.number in levels else None
        before = plan_of(Level(stage.past.store, number, stage.past.zones_left_out))
        past = _fitted(before, request, side, height, focus, str(request.compare), drawing)
        image.paste(plot(past, side, height, captions))
    visible, total = _sightings(stage, plan, drawing, side, width - side)
    warnings = []
    if request.level is None and len(plan.level.levels) > 1:
        others = ", ".join(str(each) for each in plan.level.levels if each != plan.level.number)
        warnings.append(f"This is level {plan.level.number}; send level for another ({others}).")
    if drawing.is_abridged:
        warnings.append("Labels are cut to their first row. A larger picture or a .pdf has room for all.")
    if drawing.unlabelled:
        warnings.append(f"{drawing.left_out} Use focus or a larger picture.")
    legend = stage.coloring.legend if stage.coloring else None
    numbers = {number: text for text, number in captions.numbers.items()}
    return Picture(image, "plan", visible, total, legend=legend, numbers=numbers, warnings=warnings)


def _focus_box(stage: Stage) -> Box | None:
    if not stage.focus:
        return None
    rooms = rooms_of(stage.store).by_id
    box = union(rooms[each].bounds if each in rooms else stage.store.world.bounds(each) for each in stage.focus)
    if box is None:
        raise SceneError(f"focus {shown(stage.request.focus)} has no shape. Name another object, or leave focus out.")
    return grown((box[0], -box[5], box[3], -box[2]), 0.12 * max(box[3] - box[0], box[5] - box[2], 0.01))


def _fitted(
    plan: Plan,
    request: PictureRequest,
    width: int,
    height: int,
    focus: Box | None,
    when: str | None,
    like: Drawing | None = None,
    trip: Trip | None = None,
) -> Drawing:
    """A drawing whose bounds are the picture's edges, or those of the drawing `like`."""
    least = min(width, height)
    pixels_in_a_mm = min(max(4.0, least / 230), least / 70)
    notes = notes_for(plan, request.labels, request.label_by, least >= _ROOMY_PIXELS, trip)
    if focus or not request.overlays or (when and least < _ROOMY_PIXELS):
        notes = replace(notes, sides=(), measures_inside=notes.measures_inside and request.overlays)
    paper = np.array([width, height]) / pixels_in_a_mm
    entries = plan_legend.entries_of(plan, notes, in_full=False) if request.overlays else []
    entries = [entry for entry in entries if entry.width_mm < paper[0] and paper[1] > 100]
    foot = _FOOT_MM * request.overlays + plan_legend.height_mm(entries, paper[0])
    mm, box = 0.0, np.zeros((2, 2))
    for _ in range(12):  # The dimensions' margin depends on the scale, and the scale on the margin.
        box = np.reshape(focus or extent_of(plan, notes.sides, mm), (2, 2))
        mm = max(float(((box[1] - box[0]) / (paper - (2, 2 + foot))).max()), 1e-9)
    x, y = box.mean(axis=0) - (0, foot * mm / 2)
    across, up = paper * mm / 2
    left, bottom, right, top = bounds = like.bounds if like else (x - across, y - up, x + across, y + up)
    mm = like.mm if like else mm
    tops = [figure.area.area for figure in plan.figures if len(notes.texts.get(figure.id, ())) > 1]
    if is_crowded := len(tops) > _FEW and np.median(tops) < _TWO_ROWS_MM2 * mm**2:
        notes = replace(notes, texts={each: rows[:1] for each, rows in notes.texts.items()})
    drawing = compose(plan, notes, mm, (left, bottom + foot * mm, right, top))
    drawing.is_abridged = bool(is_crowded)
    drawing.bounds = bounds
    if request.overlays:
        drawing.marks.append(Area(SHEET, shapely.box(left, bottom, right, bottom + foot * mm), PAPER))
        drawing.marks += plan_legend.legend_marks(entries, left + 3 * mm, bottom + _FOOT_MM * mm, paper[0], mm)
        title = flush_left(
            printable(", ".join(filter(None, [drawing.title, when]))), left + 3 * mm, bottom + 4 * mm, 3.2 * mm
        )
        longest = min(45 * mm, (right - left) / 4)
        drawing.marks += scale_bar(right - round_step(longest) - 7 * mm, bottom + 2 * mm, longest, mm)
        if title.width + longest + 14 * mm < right - left:
            drawing.marks.append(title)
    return drawing


def _sightings(stage: Stage, plan: Plan, drawing: Drawing, width: int, shift: int) -> tuple[list[Sighting], int]:
    left, _, right, top = drawing.bounds
    window, zoom, focus = shapely.box(*grown(drawing.bounds, -drawing.mm)), width / (right - left), set(stage.focus)
    areas = {figure.id: figure.area for figure in plan.figures} | {room.id: area for room, area in plan.rooms}
    things = shapely.STRtree([figure.area for figure in plan.figures if figure.sort in (Sort.THING, Sort.STAIRS)])
    walls = {figure.id for figure in plan.figures if figure.sort in (Sort.WALL, Sort.FLOOR)}
    ids = [each for each, area in areas.items() if window.intersects(area)]
    ids.sort(key=lambda each: (each not in focus, each not in drawing.labelled, each in walls, -areas[each].area))
    visible = []
    for each in ids[:MOST_LISTED]:
        area = areas[each].intersection(window)
        smaller = [one for one in things.geometries[things.query(area)[:200]] if 0 < one.area < area.area * 0.999]
        spot = (area.difference(shapely.union_all(smaller)) or area).point_on_surface()
        pixel = (shift + int((spot.x - left) * zoom), int((top - spot.y) * zoom))
        visible.append(Sighting(stage.store.nodes[each].name, pixel, drawing.labelled.get(each)))
    return visible, len(ids)
