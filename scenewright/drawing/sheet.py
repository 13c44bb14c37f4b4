"""A plan on paper: the sheet and the true scale that suit it, its frame and its title block."""

import datetime
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

import shapely

from scenewright.components import Label
from scenewright.core.errors import SceneError
from scenewright.drawing import legend
from scenewright.drawing.compose import compose, extent_of, scale_bar
from scenewright.drawing.marks import SHEET, Box, Drawing, Lines, Mark, ems, flush_left, grown, printable
from scenewright.drawing.notes import Notes
from scenewright.drawing.plan import Plan

PAPERS = {"A4": (297, 210), "A3": (420, 297), "A2": (594, 420), "A1": (841, 594), "A0": (1189, 841)}
_SCALES = (1, 2, 5, 10, 20, 25, *(factor * 10**power for power in range(9) for factor in (50, 100, 200, 250)))
_BORDER_MM, _STRIP_MM, _CLEAR_MM = 10, 20, 3
_ENLARGED = {"A1": 1.3, "A0": 1.3}  # Such sheets are read from farther off, or printed at half size.
_LONGEST_TITLE = 120
_NARROWEST_MM = 297  # For the title block.

Pages = list[tuple[Plan, Notes]]


class Sheet(NamedTuple):
    paper: str
    width_mm: float
    height_mm: float
    scale: int

    @property
    def mm(self) -> float:
        return self.scale / 1000

    @property
    def lettering_mm(self) -> float:
        """What stands for a millimetre in the sizes of text, and of all that makes room for text."""
        return self.mm * _ENLARGED.get(self.paper, 1)

    def legend_height(self, entries: list[legend.Entry]) -> float:
        return legend.height_mm(entries, self.legend_width_mm) * self.lettering_mm

    @property
    def legend_width_mm(self) -> float:
        return (self.width_mm - 2 * _BORDER_MM) * self.mm / self.lettering_mm - 8

    def holds(self, pages: Pages, entries: list[legend.Entry]) -> bool:
        left, bottom, right, top = grown(joint_extent(pages, self.lettering_mm), (_BORDER_MM + _CLEAR_MM) * self.mm)
        foot = _STRIP_MM * self.lettering_mm + self.legend_height(entries)
        return right - left <= self.width_mm * self.mm and top - bottom + foot <= self.height_mm * self.mm


def _longest_legend(pages: Pages) -> list[legend.Entry]:
    return max((legend.entries_of(*page) for page in pages), key=lambda entries: sum(one.width_mm for one in entries))


def joint_extent(pages: Pages, mm: float) -> Box:
    """Levels share it, so that their sheets can be laid over one another."""
    left, bottom, right, top = zip(*(extent_of(plan, notes.sides, mm) for plan, notes in pages), strict=True)
    return min(left), min(bottom), max(right), max(top)


def project_of(pages: Pages) -> str | None:
    """The name of the one building that holds all the rooms, if there is one."""
    store = pages[0][0].level.store
    tops = {[room.id, *store.ancestors(room.id)][-1] for plan, _ in pages for room, _ in plan.rooms}
    if len(tops) != 1:
        return None
    top = store.nodes[tops.pop()]
    return label.text if (label := top.get(Label)) else top.name.replace("_", " ").capitalize()


def choose_sheet(pages: Pages, scale: int | None = None) -> Sheet:
    """The largest usual scale that fits A3, on the smallest paper that holds it.

    Larger paper is taken where rooms would be smaller than 1:100, or other scenes smaller than 1:500.
    """
    entries = _longest_legend(pages)

    def fitting(paper: str, scales: tuple[int, ...]) -> Sheet | None:
        sizes = [size for size in (PAPERS[paper], PAPERS[paper][::-1]) if size[0] >= _NARROWEST_MM]
        sheets = (Sheet(paper, *size, each) for each in scales for size in sizes)
        return next((sheet for sheet in sheets if sheet.holds(pages, entries)), None)

    if scale is None:
        smallest = 100 if any(plan.rooms and not plan.is_of_a_site for plan, _ in pages) else 500
        readable = tuple(each for each in _SCALES if each <= smallest)
        sheets = (fitting(paper, readable) for paper in ("A3", "A2", "A1"))
        sheet = next(filter(None, sheets), None) or fitting("A1", _SCALES)
        scale = sheet.scale if sheet else _SCALES[-1]
    sheet = next(filter(None, (fitting(paper, (scale,)) for paper in PAPERS)), None)
    if sheet is None:
        advice = f"Send scale {largest.scale} or more" if (largest := fitting("A0", _SCALES)) else "Send a pattern"
        raise SceneError(f"At 1:{scale} the plan is larger than an A0 sheet. {advice}.")
    return sheet


def bare_drawing(plan: Plan, notes: Notes, sheet: Sheet, title: str | None = None) -> Drawing:
    """With a legend, a caption and a scale bar under it, and no frame."""
    mm, entries = sheet.mm, legend.entries_of(plan, notes)
    left, bottom, right, top = frame = grown(extent_of(plan, notes.sides, mm), 8 * mm)
    drawing = compose(plan, notes, mm, frame)
    drawing.title = ": ".join(filter(None, [printable(title or "", _LONGEST_TITLE), drawing.title]))
    least_mm = max(ems(drawing.title) * 4.2 + 90, 130, *(entry.width_mm + 16 for entry in entries))
    right = max(right, left + least_mm * mm)
    width_mm = (right - left) / mm - 16
    bottom -= legend.height_mm(entries, width_mm) * mm
    drawing.marks += legend.legend_marks(entries, left + 8 * mm, bottom + mm, width_mm, mm)
    drawing.marks.append(flush_left(drawing.title, left + 8 * mm, bottom - 4 * mm, 4.2 * mm))
    drawing.marks.append(flush_left(f"1:{sheet.scale}, dimensions in mm", left + 8 * mm, bottom - 9 * mm, 2.6 * mm))
    drawing.marks += scale_bar(right - 70 * mm, bottom - 9.5 * mm, 60 * mm, mm)
    drawing.bounds = (left, bottom - 16 * mm, right, top)
    return drawing


def framed_drawings(pages: Pages, sheet: Sheet, title: str) -> Iterator[Drawing]:
    """Each one's bounds are the edges of the paper."""
    mm = sheet.lettering_mm
    foot = _STRIP_MM * mm + sheet.legend_height(_longest_legend(pages))
    left, bottom, right, top = joint_extent(pages, mm)
    x, y = (left + right) / 2, (bottom + top - foot) / 2
    across, up = sheet.width_mm * sheet.mm / 2, sheet.height_mm * sheet.mm / 2
    paper = (x - across, y - up, x + across, y + up)
    left, bottom, right, top = grown(paper, -_BORDER_MM * sheet.mm)
    for number, (plan, notes) in enumerate(pages, 1):
        drawing = compose(plan, notes, mm, grown((left, bottom + foot, right, top), -mm), mm / sheet.mm)
        entries, above_strip = legend.entries_of(plan, notes), bottom + (_STRIP_MM + 1) * mm
        drawing.marks += legend.legend_marks(entries, left + 6 * mm, above_strip, sheet.legend_width_mm, mm)
        area = sum(room.area for room, _ in plan.rooms)
        cells = [
            ("Project", printable(title, _LONGEST_TITLE), 66),
            ("Drawing", drawing.title, 40),
            *([("Floor area", f"{area:.1f} m²", 26)] if area else []),
            ("Scale", f"1:{sheet.scale} on {sheet.paper}", 30),
            ("Date", datetime.date.today().isoformat(), 26),
            ("Sheet", f"{number} of {len(pages)}", 16),
        ]
        drawing.marks += _title_block((left, bottom, right, top), cells, mm)
        drawing.bounds, drawing.mm = paper, sheet.mm
        yield drawing


def _title_block(frame: Box, cells: list[tuple[str, str, int]], mm: float) -> Iterator[Mark]:
    left, bottom, right, _ = frame
    top = bottom + _STRIP_MM * mm
    yield Lines(SHEET._replace(pen_mm=0.5), shapely.box(*frame))
    yield Lines(SHEET, shapely.LineString([(left, top), (right, top)]))
    unit = min((right - left - 72 * mm) / sum(width for _, _, width in cells), 1.5 * mm)
    x = right - unit * sum(width for _, _, width in cells)
    yield from scale_bar(left + 7 * mm, bottom + 9.5 * mm, min(x - left - 16 * mm, 100 * mm), mm)
    yield flush_left("Dimensions in mm. Areas between the walls.", left + 6 * mm, bottom + 5 * mm, 2.4 * mm)
    for heading, text, width in cells:
        yield Lines(SHEET, shapely.LineString([(x, bottom), (x, top)]))
        yield flush_left(heading, x + 3 * mm, top - 4.5 * mm, 2.4 * mm)
        size, room = (5 if heading == "Project" else 4) * mm, width * unit - 6 * mm
        rows = [text]
        if ems(text) * size * 0.75 > room:
            rows, size = textwrap.wrap(text, len(text) * 3 // 5 + 1, break_long_words=" " not in text), 3.6 * mm
        size = min(size, room / (max(map(ems, rows)) or 1), 11 * mm / len(rows) / 1.2)
        for number, row in enumerate(rows):
            yield flush_left(row, x + 3 * mm, bottom + 7.5 * mm + ((len(rows) - 1) / 2 - number) * 1.2 * size, size)
        x += width * unit
