"""A plan at one scale: its marks, with names, areas, dimensions and a scale bar."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from scenewright import progress
from scenewright.drawing import ground
from scenewright.drawing.dimensions import Side, dimension_marks
from scenewright.drawing.door_dimensions import door_dimensions
from scenewright.drawing.lettering import Block, Lettering
from scenewright.drawing.level import Sort
from scenewright.drawing.marks import (
    DOORS,
    FURNITURE,
    GROUND,
    LABELS,
    PAPER,
    ROOM_NAMES,
    ROUTE_TINT,
    ROUTES,
    SHEET,
    STAIRS,
    SWEEPS,
    TURNING,
    ZONES,
    Arc,
    Area,
    Box,
    Drawing,
    Lines,
    Mark,
    Text,
    as_point,
    ems,
    left_of,
    on_plan,
    printable,
    strokes,
)
from scenewright.drawing.notes import Notes, title_of
from scenewright.drawing.plan import Figure, Plan
from scenewright.drawing.setting_out import setting_out
from scenewright.drawing.trip import Trip
from scenewright.query.labels import label_or_name
from scenewright.usage.request import TURNING_CIRCLE

_NAME_MM, _NOTE_MM, _LABEL_MM, _SMALLEST_MM = 3.4, 2.6, 2.4, 2.0
_MOST_LEADERS = 400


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


def compose(plan: Plan, notes: Notes, mm: float, frame: Box, enlarged: float = 1.0) -> Drawing:
    """Text stays within `frame`. Where `mm` is `enlarged` for large paper, labels may still shrink to fit."""
    drawing = Drawing(title_of(plan), mm, frame, [*plan.marks])
    lettering = Lettering(frame, mm, plan.walls)
    dimensions = list(dimension_marks(notes.sides, mm, lettering))
    drawing.marks += dimensions
    for dimension in dimensions:
        lettering.reserve(dimension.flattened(mm)[0].shape)
    drawing.marks += (mark for ends, _ in plan.flights for mark in ground.arrow(STAIRS, ends, 2.2 * mm))
    if notes.trip:
        _add_trip(drawing, plan, notes.trip)
    drawn = (mark for mark in drawing.flattened() if not isinstance(mark, Text) and mark.layer is not GROUND)
    lines = (mark for mark in drawn if isinstance(mark, Lines) or mark.layer is ROUTES)
    swings = [
        shapely.MultiPoint([arc.centre]).union(arc.flattened().shape).convex_hull
        for arc in plan.marks
        if isinstance(arc, Arc)
    ]
    areas = (mark for mark in plan.marks if isinstance(mark, Area))
    fills = [mark.shape for mark in areas if (mark.color == PAPER and mark.layer is not DOORS) or mark.layer is ZONES]
    lettering.avoid((mark.shape for mark in lines), [*fills, *swings])
    if notes.measures_inside:
        drawing.marks += door_dimensions(plan, mm, lettering)
        drawing.marks += setting_out(plan, mm, lettering)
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
            more = [text for text in map(printable, notes.texts.get(room.id, ())) if text and text != name]
            _name_area(drawing, lettering, room.id, area, _room_blocks(name, [*more, f"{room.area:.1f} m²"], area, mm))
    _label_figures(drawing, lettering, plan, notes, _SMALLEST_MM * mm / enlarged)
    return drawing


def _add_trip(drawing: Drawing, plan: Plan, trip: Trip) -> None:
    """Each middle line, over a band of the floor that is swept."""
    ways = ([*map(on_plan, dict.fromkeys(plan.level.stretch_of(route.points)))] for route in trip.routes)
    if drawn := [way for way in ways if len(way) > 1]:
        swept = shapely.MultiLineString(drawn).buffer(trip.width / 2, quad_segs=8).difference(plan.walls)
        drawing.marks.insert(plan.floor_marks, Area(SWEEPS, swept, ROUTE_TINT))
        drawing.marks.append(Lines(SWEEPS, swept))
        drawing.marks += (mark for way in drawn for mark in ground.arrow(ROUTES, way, 3.5 * drawing.mm))
    for middle in trip.circles_on(plan.level):
        drawing.marks.append(Lines(TURNING, shapely.Point(on_plan(middle)).buffer(TURNING_CIRCLE / 2)))


def _name_area(drawing: Drawing, lettering: Lettering, node_id: int, area: BaseGeometry, blocks: list[Block]) -> None:
    smallest = min(blocks, key=lambda block: (block.angle, block.half.prod()))
    marks = lettering.within(area, blocks, is_filled=blocks[0].layer is not ROOM_NAMES) or lettering.beside(
        area, [smallest]
    )
    drawing.marks += marks
    if marks:
        drawing.labelled[node_id] = blocks[0].rows[0][0]
    else:
        drawing.unlabelled.append(blocks[0].rows[0][0])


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


def _label_blocks(rows: Sequence[str], sizes: Sequence[float]) -> list[Block]:
    """Of several rows the first is an ID, which is written larger and in one piece."""
    *heads, last = rows
    blocks = []
    for size in dict.fromkeys(sizes):
        above = [(head, size * (1 if number else 1.2)) for number, head in enumerate(heads)]
        blocks += [Block(LABELS, [*above, *((line, size) for line in lines)]) for lines in ([last], *_wrapped(last))]
    return [*blocks, *(block._replace(angle=90) for block in blocks)]


def _label_figures(drawing: Drawing, lettering: Lettering, plan: Plan, notes: Notes, smallest: float) -> None:
    store, mm, outside = plan.level.store, drawing.mm, []
    sizes = (_LABEL_MM * mm, _SMALLEST_MM * mm, smallest)
    rooms, window = {room.id for room, _ in plan.rooms}, shapely.box(*drawing.bounds)
    figures = [figure for figure in plan.figures if figure.id not in rooms and figure.area.intersects(window)]
    things = shapely.STRtree([figure.area for figure in figures if figure.sort in (Sort.THING, Sort.STAIRS)])
    cleared: dict[int, BaseGeometry] = {}
    for figure in progress.each(sorted(figures, key=lambda figure: figure.area.area), "Labelling"):
        node_id, sort, area, hint, _ = figure
        is_wanted = node_id in notes.texts or sort is Sort.ZONE
        unasked = label_or_name(store.nodes[node_id]) if is_wanted else hint if notes.hints else ""
        if not (rows := [row for row in map(printable, notes.texts.get(node_id, [unasked])) if row]):
            continue
        if sort is Sort.ZONE:
            _name_area(drawing, lettering, node_id, area, _label_blocks(rows, (3.0 * mm, smallest)))
            continue
        blocks = _label_blocks(rows, sizes if is_wanted or not plan.rooms else sizes[1:])
        texts = []
        if area.area > sum(map(ems, rows)) * smallest**2:
            may_clear = is_wanted and figure.lines
            # In a row of machines every ID is in the same place, and matters more than the symbol.
            texts = [] if may_clear and rows[1:] else lettering.within(area, blocks, is_tight=True, is_filled=True)
            if may_clear and not texts:
                over = [one for one in things.geometries[things.query(area)[:50]] if one.area < area.area * 0.999]
                if texts := lettering.over_lines(area.difference(shapely.union_all(over)), blocks):
                    cleared[id(figure.lines)] = _cleared_for(texts, figure, mm)
        if texts:
            drawing.marks += texts
            drawing.labelled[node_id] = " ".join(rows)
        elif is_wanted or (not plan.rooms and len(figures) <= 60 and node_id not in store.parts):
            outside.append((node_id, area, rows, is_wanted))
    for index, mark in enumerate(drawing.marks):
        if isinstance(mark, Lines) and mark.layer is FURNITURE and id(mark.shape) in cleared:
            drawing.marks[index] = Lines(FURNITURE, cleared[id(mark.shape)])
    for number, (node_id, area, rows, is_wanted) in enumerate(progress.each(outside, "Labelling")):
        blocks = [block for block in _label_blocks(rows, sizes[:2]) if not block.angle]
        if number < _MOST_LEADERS and (marks := lettering.beside(area, blocks)):
            drawing.marks += marks
            drawing.labelled[node_id] = " ".join(rows)
        elif is_wanted:
            drawing.unlabelled.append(rows[0])


def _cleared_for(texts: list[Text], figure: Figure, mm: float) -> BaseGeometry:
    """A symbol's lines, with a gap for its label. An inner detail that it touches goes whole, so no stumps are left."""
    assert figure.lines is not None
    gap = shapely.union_all([text.outline() for text in texts]).envelope.buffer(0.3 * mm, join_style="mitre")
    lines = shapely.get_parts(figure.lines)
    gone, is_inner = np.zeros(len(lines), bool), ~shapely.dwithin(figure.area.boundary, lines, 0.1 * mm)
    found = is_inner & shapely.intersects(gap, lines)
    tree = shapely.STRtree(lines)
    while found.any():
        gone |= found
        near = tree.query(lines[found], "dwithin", 0.3 * mm)[1]
        found = np.isin(np.arange(len(lines)), near) & is_inner & ~gone
    kept = lines[~gone]
    crossing = shapely.intersects(gap, kept)
    return strokes(np.array([*kept[~crossing], *shapely.get_parts(shapely.difference(kept[crossing], gap))]))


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
