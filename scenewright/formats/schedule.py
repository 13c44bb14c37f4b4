"""A schedule: equal pieces counted by room, as a CSV file that a spreadsheet opens safely."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import orjson
import shapely

from scenewright.components import Access, Label, Recipe
from scenewright.core.errors import SceneError, counted, listed
from scenewright.core.node import Node
from scenewright.core.record import main_material
from scenewright.drawing.level import Level, Sort, stated_sort
from scenewright.drawing.marks import on_plan
from scenewright.drawing.setting_out import axes_of, is_a_machine
from scenewright.drawing.walls import gap_of, kind_of
from scenewright.formats.job import Job
from scenewright.formats.tables.cells import spell_column, spell_text
from scenewright.geometry.bounds import centre
from scenewright.geometry.transform import transform_point, transform_vector
from scenewright.query.labels import label_or_name
from scenewright.spatial.bodies import MARKER
from scenewright.spatial.rooms import rooms_of

_PRICES = re.compile(r"(unit[_ ]?)?(price|cost)([_ ]\(?\w{3}\)?)?|单价|价格", re.IGNORECASE)
_PER_METRE = re.compile(r"[_ ]per[_ ](m|metre|meter)$", re.IGNORECASE)
_NUMBERING = re.compile(r"(_\d+)+$")
_UNCOUNTED = (Sort.WALL, Sort.FLOOR, Sort.ROOF, Sort.ZONE, Sort.TERRAIN)
_OF_PLACE = ("drape", "look_at", "mount")
_MOST_PROPERTIES, _MOST_NAMED = 200, 30
_HOW_TO_PRICE = (
    'For prices, send one run_batch with an update_object for each kind, such as {"where": {"kind": "table"}, '
    '"properties": {"price": 400}}, and export again. A key such as price_eur names the currency.'
)


class _Piece(NamedTuple):
    node: Node
    room: int | None
    kind: str
    size: tuple[float | None, ...]
    length: float | None
    look: str
    options: tuple[tuple[str, bool | str], ...]
    """Its kind's switches and choices, which make other goods of the same size."""


_Row = list[_Piece]


def write(job: Job) -> bytes:
    groups: dict[object, _Row] = defaultdict(list)
    for piece in _pieces(job):
        properties = orjson.dumps(dict(piece.node.properties), option=orjson.OPT_SORT_KEYS)
        is_labelled = piece.node.get(Label) is not None  # Or one's label would seem to be that of all.
        groups[piece.room, piece.kind, piece.size, piece.look, piece.options, properties, is_labelled].append(piece)
    if not groups:
        raise SceneError(
            "There is nothing to count: a schedule leaves out walls, floors and what is hidden.", "empty_scene"
        )
    rows = sorted(groups.values(), key=lambda row: (row[0].room or math.inf, row[0].kind))
    columns = _columns(job, rows)
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads it in the system's own encoding.


def _pieces(job: Job) -> Iterator[_Piece]:
    store, rooms = job.store, rooms_of(job.store)
    nodes = [node for node in job.nodes if not node.part and node.id not in job.undrawn and node.id not in rooms.by_id]
    if job.request.level is not None:
        level = Level(store, job.request.level)
        here = {one.id for members in level.members.values() for one in members if not level.arrives(one)}
        nodes = [node for node in nodes if node.id in here]
    for node in job.each(nodes):
        recipe, opening = node.get(Recipe), rooms.openings.get(node.id)
        is_fabric = stated_sort(node) in _UNCOUNTED and not (recipe and recipe.kind == "column")
        is_priced = any(map(_price_in, node.properties))
        if not store.shapes(node.id) or ((is_fabric or MARKER in node.tags) and not is_priced):
            continue
        fields: dict[str, Any] = {}
        for component in node.components:
            fields |= component.describe(store, node.id)
        size: tuple[float | None, ...] = store.world.dimensions(node.id)
        if (length := fields.get("length")) is not None:  # Runs of one cross-section are the same goods.
            across = fields.get("parameters", {})
            size = (*(across.get(side, across.get("diameter")) for side in ("width", "height")), None)
        elif opening:
            size = (opening.width, opening.height, gap_of(store, node.id).thickness)
        kind = kind_of(store, opening) if opening else recipe.kind if recipe else _NUMBERING.sub("", node.name)
        material = main_material(store, node.id)
        room = next((room.id for room in rooms.about(node.id)), None)
        rounded = tuple(round(side, 4) if isinstance(side, float | int) else None for side in size)
        look = f"{material.finish or ''} {material.color}".strip()
        given = recipe.parameters.items() if recipe and not opening else ()
        options = tuple((key, value) for key, value in given if isinstance(value, bool | str) and key not in _OF_PLACE)
        yield _Piece(node, room, kind, rounded, length, look, options)


def _options_text(row: _Row) -> str:
    """Those that someone chose. The rest are the kind's usual ones."""
    chosen = {key for piece in row if (recipe := piece.node.get(Recipe)) for key in recipe.own}
    shown = ((key, value) for key, value in row[0].options if key in chosen)
    return ", ".join(key if value is True else f"{key}: {value or 'no'}" for key, value in shown)


def _columns(job: Job, rows: list[_Row]) -> dict[str, list[str]]:
    def lengths(values: list[float | None]) -> list[str]:
        return spell_column(None if value is None else _plain(value / job.convention.unit, 4) for value in values)

    def texts(values: list[str]) -> list[str]:
        return [value and spell_text(value, typed_on_import=False) for value in values]

    firsts, nodes = [row[0] for row in rows], job.store.nodes
    columns = {
        "room": texts([label_or_name(nodes[first.room]) if first.room else "" for first in firsts]),
        "kind": texts([first.kind for first in firsts]),
        "count": [str(len(row)) for row in rows],
    }
    for axis, side in enumerate(("width", "height", "depth")):
        columns[side] = lengths([first.size[axis] for first in firsts])
    keys = list(dict.fromkeys(key for first in firsts for key in first.node.properties))
    if keys[_MOST_PROPERTIES:]:
        job.warn(f"Only {_MOST_PROPERTIES} properties have columns. Left out: {listed(keys[_MOST_PROPERTIES:])}.")
    keys, more = keys[:_MOST_PROPERTIES], {}
    if any(first.length is not None for first in firsts):
        more["length"] = lengths([None if row[0].length is None else _length(row) for row in rows])
    if len({first[1:4] for first in firsts}) < len({(*first[1:4], first.look) for first in firsts}):
        more["color"] = [first.look for first in firsts]
    if any(options := list(map(_options_text, rows))):
        more["options"] = texts(options)
    labelled = ([piece.node for piece in row if job.request.labels or piece.node.get(Label)] for row in rows)
    labels = [dict.fromkeys(map(label_or_name, nodes)) for nodes in labelled]
    if any(labels):
        more["label"] = texts([", ".join(each) for each in labels])
    places = [_place_of(job, row) for row in rows]
    for title in dict.fromkeys(title for place in places for title in place):
        more[title] = spell_column(place.get(title) for place in places)
    unit = job.convention.unit_name
    job.summary = f"{counted(sum(map(len, rows)), 'piece')} in {counted(len(rows), 'row')}, with lengths in {unit}."
    if not job.request.labels and not all(labels):
        job.summary += " labels=true names the pieces of every row, as a plan does."
    for price in dict.fromkeys(filter(None, map(_price_in, keys))):
        more |= _totals(job, rows, price)
    if not any(map(_price_in, keys)):
        job.summary += f" Nothing has a price. {_HOW_TO_PRICE}"
    for key in keys:
        title = f"{key} (property)" if key in columns or key in more else spell_text(key, typed_on_import=False)
        columns[title] = spell_column(first.node.properties.get(key) for first in firsts)
    return columns | more


def _place_of(job: Job, row: _Row) -> dict[str, float]:
    """For a machine that has a row to itself, as one with an ID has, what its installers need."""
    store, node, room = job.store, row[0].node, row[0].room
    if row[1:] or room is None or not is_a_machine(node):
        return {}
    frame = store.world.frame(node.id)
    middle = transform_point(frame, centre(store.world.bounds_in(frame, store.shapes(node.id)) or (0.0,) * 6))
    corners = np.array([on_plan(corner) for corner in rooms_of(store).by_id[room].outline])
    axes = axes_of(shapely.Polygon(corners))
    left, back = axes @ on_plan(middle[::2]) - (corners @ axes.T).min(axis=0)
    right, front = axes @ on_plan(transform_vector(frame, (0.0, 0.0, 1.0))[::2])
    needed = access.sides if (access := node.get(Access)) else {}
    lengths = {"centre_from_left": left, "centre_from_back": back} | {
        f"clearance_{side}": needed[side] for side in needed
    }
    turn = round(math.degrees(math.atan2(right, front)), 1) % 360
    place = {title: _plain(round(float(value), 3) / job.convention.unit, 4) for title, value in lengths.items()}
    return {"turn": _plain(turn, 1)} | place


def _length(row: _Row) -> float:
    return sum(piece.length or 0 for piece in row)


def _price_in(key: str) -> str | None:
    """`price` for the properties `price` and `price_per_m`, and None for one that is no price."""
    return stem if _PRICES.fullmatch(stem := _PER_METRE.sub("", key)) else None


def _totals(job: Job, rows: list[_Row], price: str) -> dict[str, list[str]]:
    """Sums have columns and not rows, so that every row is one of goods and every column adds up to the truth."""
    totals, odd = [], []
    for row in rows:
        amounts = []
        for key, value in row[0].node.properties.items():
            if _price_in(key) != price:
                continue
            quantity = len(row) if key == price else _length(row)
            if type(value) in (int, float) and quantity:
                amounts.append(value * quantity)
            else:
                odd.append(row[0].node.name)
        totals.append(_plain(sum(amounts), 2) if amounts else None)
    by_room: dict[int | None, float] = defaultdict(float)
    for row, total in zip(rows, totals, strict=True):
        by_room[row[0].room] += total or 0
    last_rows = {row[0].room: number for number, row in enumerate(rows)}
    of_rooms = {number: _plain(by_room[room], 2) for room, number in last_rows.items()}
    grand = _plain(sum(by_room.values()), 2)
    job.summary += f" total_{price} adds up to {grand:,.2f}."
    if odd:
        job.warn(f"The total leaves out {listed(odd)}: the {price} is not a number, or is per metre of no length.")
    if unpriced := [row for row in rows if not any(map(_price_in, row[0].node.properties))]:
        counts = Counter(piece.kind for row in unpriced for piece in row)
        kinds = ", ".join(f"{count} {kind}" for kind, count in counts.most_common(_MOST_NAMED))
        job.warn(f"Not in the total, for want of a price: {kinds}{' and more' * (len(counts) > _MOST_NAMED)}.")
    columns = {f"total_{price}": spell_column(totals)}
    if len(by_room) > 1:
        columns[f"room_total_{price}"] = spell_column(map(of_rooms.get, range(len(rows))))
    return columns | {f"grand_total_{price}": spell_column([*[None] * (len(rows) - 1), grand])}


def _plain(value: float, decimals: int) -> float:
    rounded = round(value, decimals)
    return int(rounded) if rounded % 1 == 0 else rounded
