"""A plan at one scale: its marks, with names, areas, dimensions and a scale bar."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright import progress
from scenewright.components import Label
from scenewright.drawing import ground
from scenewright.drawing.dimensions import Side, dimension_marks, sides_of
from scenewright.drawing.lettering import Block, Lettering
from scenewright.drawing.level import Sort
from scenewright.drawing.marks import (
    DOORS,
    GROUND,
    LABELS,
    PAPER,
    ROOM_NAMES,
    ROUTES,
    SHEET,
    STAIRS,
    Arc,
    Area,
    Box,
    Drawing,
    Layer,
    Lines,
    Mark,
    Point,
    Text,
    as_point,
    ems,
    left_of,
    on_plan,
    printable,
)
from scenewright.drawing.plan import Plan
from scenewright.query.labels import label_or_name, label_texts

_NAME_MM, _NOTE_MM, _LABEL_MM, _SMALLEST_MM = 3.4, 2.6, 2.4, 2.0
_MOST_LEADERS = 400


@dataclass(frozen=True)
class Notes:
    """What is written on a plan, beside the names of its rooms and zones."""

    texts: Mapping[int, str] = field(default_factory=dict)
    """By the id of an object."""
    hints: bool = True
    """Whether a mere box has its kind or name written in it, where that fits."""
    sides: Sequence[Side] = ()
    route: Sequence[Point] = ()
    """World [x, z]."""


def notes_for(plan: Plan, labels: bool, label_by: str | None, measure_openings: bool = True) -> Notes:
    """An object that has a label shows it unasked. Walls, floors and openings show no bare names."""
    store = plan.level.store
    if label_by is None:
        named = (Sort.THING, Sort.STAIRS) if labels else ()
        ids = [each for each, sort, *_ in plan.figures if sort in named or store.nodes[each].get(Label)]
    else:
        ids = [*(figure.id for figure in plan.figures), *(room.id for room, _ in plan.rooms)]
    return Notes(label_texts(store, ids, label_by), label_by is None, sides_of(plan, measure_openings))


def title_of(plan: Plan) -> str:
    level = f", level {plan.level.number}" if len(plan.level.levels) > 1 else ""
    return f"Site plan{level}, {plan.contour_step:g} m contours" if plan.contour_step else f"Floor plan{level}"


def extent_of(plan: Plan, sides: Sequence[Side], mm: float) -> Box:
    """With room for the dimensions."""
    points = [*np.reshape(plan.bounds or (-1, -1, 1, 1), (2, 2))]
    for side in sides:
        points += [
            point + side.outward * (side.outer_edge(mm) - point @ side.outward)
            for chain in side.chains
            for point in chain
        ]
    return (*as_point(np.min(points, axis=0) - 3 * mm), *as_point(np.max(points, axis=0) + 3 * mm))


def compose(plan: Plan, notes: Notes, mm: float, frame: Box) -> Drawing:
    """Text stays within `frame`."""
    drawing = Drawing(title_of(plan), mm, frame, [*plan.marks])
    lettering = Lettering(frame, mm, plan.walls)
    dimensions = list(dimension_marks(notes.sides, mm, lettering))
    drawing.marks += dimensions
    for dimension in dimensions:
        lettering.reserve(dimension.flattened(mm)[0].shape)
    drawing.marks += (mark for ends, _ in plan.flights for mark in ground.arrow(STAIRS, ends, 2.2 * mm))
    if len(route := list(dict.fromkeys(notes.route))) > 1:
        drawing.marks += ground.arrow(ROUTES, [*map(on_plan, route)], 3.5 * mm)
    lines = (mark for mark in drawing.flattened() if isinstance(mark, Lines) and mark.layer is not GROUND)
    swings = [
        shapely.MultiPoint([arc.centre]).union(arc.flattened().shape).convex_hull
        for arc in plan.marks
        if isinstance(arc, Arc)
    ]
    fills = [
        mark.shape for mark in plan.marks if isinstance(mark, Area) and mark.color == PAPER and mark.layer is not DOORS
    ]
    lettering.avoid((mark.shape for mark in lines), [*fills, *swings])
    for (start, end), word in plan.flights:
        back = (start - end) / np.linalg.norm(start - end)
        places = (
            start + np.array([back * 4, *(left_of(back) * side - back * on for side in (4, -4) for on in (1, 3))]) * mm
        )
        drawing.marks += lettering.at_one_of(places, Block(STAIRS, [(word, _SMALLEST_MM * mm)]))
    window = shapely.box(*frame)
    for room, area in progress.each(plan.rooms, "Naming rooms"):
        if area.intersects(window):
            name = printable(label_or_name(plan.level.store.nodes[room.id]))
            more = [printable(notes.texts[room.id])] if notes.texts.get(room.id, name) != name else []
            _name_area(drawing, lettering, room.id, area, _room_blocks(name, [*more, f"{room.area:.1f} m²"], area, mm))
    _label_figures(drawing, lettering, plan, notes)
    return drawing


def _name_area(drawing: Drawing, lettering: Lettering, node_id: int, area: BaseGeometry, blocks: list[Block]) -> None:
    marks = lettering.within(area, blocks) or lettering.beside(
        area, min(blocks, key=lambda block: (block.angle, block.half.prod()))
    )
    drawing.marks += marks
    drawing.unlabelled += not marks
    if marks:
        drawing.labelled[node_id] = blocks[0].rows[0][0]


def _room_blocks(name: str, notes: list[str], area: BaseGeometry, mm: float) -> list[Block]:
    """The fullest first. Only a rectangle has its sides written, since only there do two numbers tell the truth."""

    def block(lines: list[str], size: float, more: list[str]) -> Block:
        small = max(size * _NOTE_MM / _NAME_MM, _SMALLEST_MM)
        return Block(ROOM_NAMES, [*((line, size * mm) for line in lines), *((line, small * mm) for line in more)])

    blocks = [block([name], size, notes) for size in (_NAME_MM, 2.7)]
    rectangle = area.minimum_rotated_rectangle
    if area.area > 0.99 * rectangle.area:
        sides = sorted(
            np.diff(shapely.get_coordinates(rectangle)[:3], axis=0), key=lambda side: abs(side[1]) / np.hypot(*side)
        )
        size = " × ".join(f"{np.hypot(*side) * 1000:.0f}" for side in sides)
        blocks.insert(0, Block(ROOM_NAMES, [*blocks[0].rows, (size, 2.2 * mm)]))
    blocks += [block(lines, 2.7, notes) for lines in _wrapped(name)]
    return [*blocks, block([name], 2.2, notes), block([name], 2.7, notes)._replace(angle=90)]


def _wrapped(text: str) -> Iterator[list[str]]:
    if len(lines := textwrap.wrap(text, len(text) * 2 // 3 + 1, break_long_words=False)) > 1:
        yield lines


def _label_blocks(layer: Layer, text: str, size: float, mm: float) -> list[Block]:
    forms = [[text], *_wrapped(text)]
    blocks = [
        Block(layer, [(line, each * mm) for line in lines])
        for each in dict.fromkeys((size, _SMALLEST_MM))
        for lines in forms
    ]
    return [*blocks, *(block._replace(angle=90) for block in blocks)]


def _label_figures(drawing: Drawing, lettering: Lettering, plan: Plan, notes: Notes) -> None:
    store, mm, outside = plan.level.store, drawing.mm, []
    rooms, window = {room.id for room, _ in plan.rooms}, shapely.box(*drawing.bounds)
    figures = [figure for figure in plan.figures if figure.id not in rooms and figure.area.intersects(window)]
    for node_id, sort, area, hint in progress.each(sorted(figures, key=lambda figure: figure.area.area), "Labelling"):
        node = store.nodes[node_id]
        is_wanted = node_id in notes.texts or sort is Sort.ZONE
        text = (notes.texts.get(node_id) or label_or_name(node)) if is_wanted else hint if notes.hints else ""
        if not (text := printable(text)):
            continue
        if sort is Sort.ZONE:
            _name_area(drawing, lettering, node_id, area, _label_blocks(LABELS, text, 3.0, mm))
            continue
        size = _LABEL_MM if is_wanted or not plan.rooms else _SMALLEST_MM
        may_fit = area.area > ems(text) * (_SMALLEST_MM * mm) ** 2
        if may_fit and (texts := lettering.within(area, _label_blocks(LABELS, text, size, mm), is_tight=True)):
            drawing.marks += texts
            drawing.labelled[node_id] = text
        elif is_wanted or (not plan.rooms and len(figures) <= 60 and node_id not in store.parts):
            outside.append((node_id, area, text, is_wanted))
    for number, (node_id, area, text, is_wanted) in enumerate(progress.each(outside, "Labelling")):
        if number < _MOST_LEADERS and (marks := lettering.beside(area, Block(LABELS, [(text, _LABEL_MM * mm)]))):
            drawing.marks += marks
            drawing.labelled[node_id] = text
        else:
            drawing.unlabelled += is_wanted


def scale_bar(left: float, bottom: float, longest: float, mm: float) -> Iterator[Mark]:
    """It stands on `bottom`, and is 5 mm high with its figures."""
    length = ground.round_step(longest)
    count = 4 if f"{length:e}".startswith("2") else 5
    unit, factor = ("m", 1) if length >= 1 else ("mm", 1000)
    for index in range(count):
        cell = shapely.box(
            left + length * index / count, bottom, left + length * (index + 1) / count, bottom + 1.2 * mm
        )
        if index % 2 == 0:
            yield Area(SHEET, cell, SHEET.color)
        yield Lines(SHEET, cell)
    for index in range(0, count + 1, 1 if length / count > 9 * mm else count):
        text = f"{length * index / count * factor:g}" + (f" {unit}" if index == count else "")
        yield Text(SHEET, text, (left + length * index / count, bottom + 3.3 * mm), 2.4 * mm)


def flush_left(text: str, left: float, y: float, size: float) -> Text:
    return Text(SHEET, text, (left + ems(text) * size / 2, y), size)
