"""The scene as a CSV file with a row for each object, which a spreadsheet opens safely and which imports back."""

import csv
import io
import itertools
from collections import Counter
from typing import Any

from scenewright.components import Access, Label
from scenewright.core.errors import listed
from scenewright.core.material import DEFAULT_MATERIAL
from scenewright.core.node import Node
from scenewright.core.record import main_material
from scenewright.core.store import Store
from scenewright.formats.conventions import SIDES
from scenewright.formats.job import Job
from scenewright.formats.tables.axes import pose_to_table
from scenewright.formats.tables.cells import spell_column, spell_text, spell_value, tidy
from scenewright.formats.tables.fields import FINISH, POSITION, TAG_SEPARATORS
from scenewright.formats.tables.grid import MAX_CELLS
from scenewright.formats.tables.header import Hints, columns_of
from scenewright.geometry.bounds import centre
from scenewright.geometry.primitives import PROPORTIONS
from scenewright.geometry.transform import ZERO

_ALWAYS = ("name", "primitive", *POSITION, *SIDES, "rotation", "color", "roughness")
_WHERE_USED = ("box_offset", "metallic", "opacity", "emissive", "parent", "tags")
_MOST_PROPERTY_COLUMNS = 200


def write(job: Job) -> bytes:
    objects = [node for node in job.nodes if not node.part]
    records = [_record(job, node) for node in job.each(objects)]
    unused = dict.fromkeys(_WHERE_USED, "") | {field: spell_value(getattr(DEFAULT_MATERIAL, field)) for field in FINISH}
    fields = [*_ALWAYS, *(f for f in _WHERE_USED if any(record.get(f, unused[f]) != unused[f] for record in records))]
    columns = {field: [record.get(field, "") for record in records] for field in fields} | _property_columns(objects)
    _warn_of_losses(job, objects)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads it in the system's own encoding.


def _record(job: Job, node: Node) -> dict[str, str]:
    """Names need no guarding: they hold only letters, digits and underscores."""
    store, unit = job.store, job.convention.unit
    position, rotation = pose_to_table(store.world.position(node.id), store.world.rotation(node.id), job.convention.up)

    def lengths(values: tuple[float, ...]) -> list[str]:
        return [_rounded(value / unit) for value in values]

    record = {"name": node.name, "primitive": node.primitive, **dict(zip(POSITION, lengths(position), strict=True))}
    record["rotation"] = f"[{', '.join(map(_rounded, rotation))}]"
    if node.has_shape or store.shapes(node.id):  # A group's size and colour are only those of what is in it.
        record.update(zip(SIDES, lengths(store.world.dimensions(node.id)), strict=True))
        offset = _box_offset(store, node)
        if any(round(length, 6) for length in offset):
            record["box_offset"] = f"[{', '.join(lengths(offset))}]"
        material = main_material(store, node.id)
        record.update((field, spell_value(getattr(material, field))) for field in FINISH)
    if node.parent is not None:
        record["parent"] = store.nodes[store.owner(node.parent)].name
    if node.tags:
        is_plain = not node.tags[0].startswith("[") and not any(map(TAG_SEPARATORS.search, node.tags))
        record["tags"] = spell_text(", ".join(node.tags) if is_plain else spell_value(node.tags), typed_on_import=False)
    return record


def _box_offset(store: Store, node: Node) -> tuple[float, ...]:
    """From the object's position to the middle of its box, along its own axes. Furniture stands on its position."""
    if node.mesh is None and node.id not in store.parts:
        return ZERO
    box = store.world.bounds_in(store.world.frame(node.id), store.shapes(node.id))
    return centre(box) if box else ZERO


def _rounded(value: float) -> str:
    return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


def _property_columns(objects: list[Node]) -> dict[str, list[str]]:
    """A column for each of the commonest properties. What no column would bring back goes into one of JSON."""
    uses = Counter(key for node in objects for key in node.properties)
    room = min(_MOST_PROPERTY_COLUMNS, MAX_CELLS // (len(objects) + 1) - len(_ALWAYS) - len(_WHERE_USED) - 1)
    commonest = (key for key, _ in uses.most_common() if key and tidy(key) == key and not _sets_a_field(key))
    own = set(itertools.islice(commonest, max(room, 0)))
    columns = {
        spell_text(key, typed_on_import=False): spell_column(
            value if _fits_a_cell(value := node.properties.get(key)) else None for node in objects
        )
        for key in uses
        if key in own
    }
    rest = [
        {key: value for key, value in node.properties.items() if key not in own or not _fits_a_cell(value)} or None
        for node in objects
    ]
    return columns | ({"properties": spell_column(rest)} if any(rest) else {})


def _sets_a_field(title: str) -> bool:
    return any(columns_of([*_ALWAYS, title], Hints(up=up))[-1].field for up in "yz")


def _fits_a_cell(value: Any) -> bool:
    """A spreadsheet keeps 15 digits, and so a longer whole number is read as a code."""
    return type(value) not in (int, float) or abs(value) < 1e15


def _warn_of_losses(job: Job, objects: list[Node]) -> None:
    parts = job.store.parts
    if detailed := [n.name for n in objects if n.id in parts or n.primitive not in (*PROPORTIONS, "group")]:
        job.warn(
            f"A table holds no meshes or parts: {listed(detailed)} can be updated from it in this scene, "
            "but would be boxes or plain shapes in another."
        )
    if described := [node.name for node in objects if node.get(Label) or node.get(Access)]:
        job.warn(f"A table leaves out labels and clearances: {listed(described)}. USD, glTF and JSON hold them.")
    if flagged := [node.name for node in objects if node.locked or not node.visible]:
        job.warn(f"A table does not say what is hidden or locked: {listed(flagged)}.")
