"""What a plan's lines and tints mean, in rows under it. It lists only what the plan shows."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from scenewright.components import Zone
from scenewright.drawing.level import Sort
from scenewright.drawing.marks import (
    CLEARANCES,
    OVERHEAD,
    ROOMS,
    ROUTE_TINT,
    ROUTES,
    SHEET,
    TURNING,
    ZONES,
    Area,
    Layer,
    Lines,
    Mark,
    ems,
    flush_left,
    printable,
)
from scenewright.drawing.notes import Notes
from scenewright.drawing.plan import SHORT_FORMS, Plan
from scenewright.usage.request import TURNING_CIRCLE

_ROW_MM, _TEXT_MM, _SAMPLE_MM = 5.5, 2.6, 9.0


class Entry(NamedTuple):
    text: str
    layer: Layer | None = None
    fill: str | None = None

    @property
    def width_mm(self) -> float:
        return (_SAMPLE_MM + 2 if self.layer else 0) + ems(self.text) * _TEXT_MM + 7


def entries_of(plan: Plan, notes: Notes, in_full: bool = True) -> list[Entry]:
    """Unless `in_full`, it leaves out what every reader of plans knows."""
    entries, nodes = [], plan.level.store.nodes
    drawn = {mark.layer.name for mark in plan.marks if isinstance(mark, Lines) and not mark.shape.is_empty}
    if notes.trip and any(plan.level.stretch_of(route.points) for route in notes.trip.routes):
        entries.append(Entry(printable(notes.trip.caption, 90), ROUTES, ROUTE_TINT))
    if notes.trip and notes.trip.circles_on(plan.level):
        entries.append(Entry(f"Turning circle of {TURNING_CIRCLE:g} m, with doors shut", TURNING))
    if CLEARANCES.name in drawn:
        entries.append(Entry("Service clearance", CLEARANCES))
    fills = (mark.color for mark in plan.marks if isinstance(mark, Area) and mark.layer is ZONES)
    zones: dict[str, set[str]] = {}
    for figure, fill in zip((one for one in plan.figures if one.sort is Sort.ZONE), fills, strict=True):
        is_clear = (zone := nodes[figure.id].get(Zone)) and zone.keep_clear
        zones.setdefault("Zone, to be kept clear" if is_clear else "Zone", set()).add(fill)
    entries += (Entry(text, ZONES, min(colors) if len(colors) == 1 else None) for text, colors in zones.items())
    if in_full:
        lines = (("Overhead", OVERHEAD), ("Room boundary, no wall", ROOMS))
        entries += (Entry(text, layer) for text, layer in lines if layer.name in drawn)
        hints = {figure.hint for figure in plan.figures if notes.hints and figure.id not in notes.texts}
        entries += (
            Entry(f"{short}: {kind.replace('_', ' ')}") for kind, short in SHORT_FORMS.items() if short in hints
        )
    return entries


def _rows(entries: list[Entry], width_mm: float) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    for entry in entries:
        if not rows or sum(one.width_mm for one in (*rows[-1], entry)) > width_mm:
            rows.append([])
        rows[-1].append(entry)
    return rows


def height_mm(entries: list[Entry], width_mm: float) -> float:
    return _ROW_MM * len(_rows(entries, width_mm))


def legend_marks(entries: list[Entry], left: float, bottom: float, width_mm: float, mm: float) -> Iterator[Mark]:
    """Samples have layers of their own, so that a CAD program does not count them with what they stand for."""
    for number, row in enumerate(reversed(_rows(entries, width_mm))):
        x, y = left, bottom + (number + 0.5) * _ROW_MM * mm
        for entry in row:
            if entry.layer:
                layer, end = entry.layer._replace(name=f"{SHEET.name}_{entry.layer.name}"), x + _SAMPLE_MM * mm
                box = shapely.box(x, y - 1.7 * mm, end, y + 1.7 * mm)
                if entry.fill:
                    yield Area(layer, box, entry.fill)
                yield Lines(
                    layer, box if entry.layer in (ZONES, CLEARANCES) else shapely.LineString([(x, y), (end, y)])
                )
            yield flush_left(entry.text, x + (_SAMPLE_MM + 2) * mm * bool(entry.layer), y, _TEXT_MM * mm)
            x += entry.width_mm * mm
