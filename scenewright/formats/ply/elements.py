"""A PLY file's header and tables, text or binary."""

import re
import struct
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scenewright import progress
from scenewright.core.errors import shown
from scenewright.formats.arrays import Array, runs
from scenewright.formats.source import SourceFile

_TYPES = {
    "char": "b", "int8": "b", "uchar": "B", "uint8": "B", "short": "h", "int16": "h", "ushort": "H", "uint16": "H",
    "int": "i", "int32": "i", "uint": "I", "uint32": "I", "int64": "q", "uint64": "Q",
    "float": "f", "float32": "f", "double": "d", "float64": "d",
}  # fmt: skip
_BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_HEADER_END = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r|$)")
_LONGEST_HEADER = 2**20


class Property(NamedTuple):
    name: str
    code: str
    """The type of its values in the file, as struct spells it."""
    count_code: str = ""
    """For a list, the type of its length."""


@dataclass
class Element:
    name: str
    count: int
    properties: list[Property] = field(default_factory=list)
    values: dict[str, Array] = field(default_factory=dict)
    """By property. The lists of all rows are joined."""
    sizes: dict[str, Array] = field(default_factory=dict)
    """The length of each row's list."""


def read_elements(source: SourceFile) -> tuple[dict[str, Element], list[str]]:
    """The elements by name, and the header's comments."""
    end = _HEADER_END.search(source.data, 0, _LONGEST_HEADER)
    lines = source.text(source.data[: end.start()] if end else source.data[:3]).strip().splitlines()
    if not lines or lines[0].strip().lower() != "ply":
        raise source.damaged("it does not begin with 'ply' in ASCII")
    if end is None:
        raise source.damaged("its header has no end_header, so the file is cut short")
    order, elements, comments = _header(source, lines[1:])
    body = memoryview(source.data)[end.end() :]
    if not order:  # Text whose rows are not its lines becomes a binary file of doubles.
        try:
            text = bytes(body).rstrip(b"\0\x1a").replace(b",", b".")
            numbers = np.array(text.split(), "<f8")
        except ValueError as error:
            raise source.damaged(f"its data holds more than numbers ({shown(str(error), 80)})") from None
        if _fill_by_lines(elements, numbers, _line_starts(text)):
            return {element.name: element for element in elements}, comments
        body = memoryview(numbers.tobytes())
    offset = 0
    for element in progress.each(elements, "Reading tables"):
        stored = [p if order else Property(p.name, "d", p.count_code and "d") for p in element.properties]
        try:
            offset = _fill(element, stored, order or "<", body, offset)
        except (struct.error, ValueError, OverflowError):
            raise source.damaged(
                f"it counts {element.count:,} of the element {shown(element.name)} but holds fewer, so it is cut short"
            ) from None
    if len(body) - offset > 2:  # Some writers end binary data with a line break.
        raise source.damaged("it holds more data than its header counts")
    return {element.name: element for element in elements}, comments


def _header(source: SourceFile, lines: list[str]) -> tuple[str, list[Element], list[str]]:
    order, comments = None, []
    elements: list[Element] = []
    for line in lines:
        match line.split():
            case ["format", kind, *_] if kind in _BYTE_ORDERS:
                order = _BYTE_ORDERS[kind]
            case ["element", name, count] if count.isdecimal() and len(count) < 19:
                elements.append(Element(name, int(count)))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1].properties.append(Property(name, _TYPES[kind]))
            case ["property", "list", counter, kind, name] if elements and kind in _TYPES and counter in _TYPES:
                elements[-1].properties.append(Property(name, _TYPES[kind], _TYPES[counter]))
            case ["format" | "element" | "property", *_]:
                raise source.damaged(f"its header has the line {shown(line)}")
            case ["comment" | "obj_info" as keyword, *_]:
                comments.append(line.strip().removeprefix(keyword).strip())
    if order is None:
        raise source.damaged("its header names no format")
    return order, elements, comments


def _line_starts(text: bytes) -> Array:
    """How many words come before each line that has any, and last the number of all words."""
    letters = np.frombuffer(b"\n" + text + b"\n", np.uint8)
    blank = letters <= ord(" ")
    words = np.flatnonzero(blank[:-1] & ~blank[1:])
    return np.unique(np.searchsorted(words, np.flatnonzero((letters == ord("\n")) | (letters == ord("\r")))))


def _fill_by_lines(elements: list[Element], numbers: Array, lines: Array) -> bool:
    """Read a row from each line, passing over values that the header does not name. False if lines are not rows."""
    if sum(element.count for element in elements) != len(lines) - 1 or lines[-1] != len(numbers):
        return False
    row = 0
    for element in (element for element in elements if element.count):
        places, ends = lines[row : row + element.count], lines[row + 1 : row + element.count + 1]
        row += element.count
        for item in element.properties:
            if (places >= ends).any():
                return False
            values, places = numbers[places], places + 1
            if item.count_code:
                if not ((values >= 0) & (places + values <= ends)).all():
                    return False
                sizes = element.sizes[item.name] = values.astype(np.int64)
                values, places = numbers[runs(places, sizes)], places + sizes
            element.values[item.name] = values
    return True


def _fill(element: Element, properties: list[Property], order: str, body: memoryview, offset: int) -> int:
    """Read an element's rows at `offset`, and return where they end."""
    if not element.count or not properties:
        return offset
    if element.count > len(body) - offset:
        raise ValueError
    # Lists nearly always have one length throughout, and then the rows are one numpy record each.
    _, lengths, end = _walk(properties, order, body, offset, 1)
    if element.count * (end - offset) <= len(body) - offset:
        layout: list[tuple[str, str, tuple[int]]] = []
        for place, item in enumerate(properties):
            layout += [(f"n{place}", order + item.count_code, (1,))] if item.count_code else []
            layout.append((f"v{place}", order + item.code, (int(lengths[0, place]),)))
        rows = np.frombuffer(body, np.dtype(layout), element.count, offset)
        if all((rows[f"n{place}"] == lengths[0, place]).all() for place, p in enumerate(properties) if p.count_code):
            for place, item in enumerate(properties):
                element.values[item.name] = rows[f"v{place}"].reshape(-1)
                if item.count_code:
                    element.sizes[item.name] = np.full(element.count, lengths[0, place])
            return offset + rows.nbytes
    elif not any(item.count_code for item in properties):
        raise ValueError
    starts, lengths, end = _walk(properties, order, body, offset, element.count)
    for place, item in enumerate(properties):
        kind = np.dtype(order + item.code)
        picked = runs(starts[:, place], lengths[:, place] * kind.itemsize)
        element.values[item.name] = np.frombuffer(body, np.uint8)[picked].view(kind)
        if item.count_code:
            element.sizes[item.name] = lengths[:, place]
    return end


def _walk(properties: list[Property], order: str, body: memoryview, offset: int, rows: int) -> tuple[Array, Array, int]:
    """Where each property of each row starts, how many values it has, and where the rows end."""
    steps = [
        (p.count_code and struct.Struct(order + p.count_code), struct.calcsize(order + p.code)) for p in properties
    ]
    starts, lengths = [], []
    for _ in range(rows):
        progress.stop_if_cancelled()
        for counter, width in steps:
            length = 1
            if counter:
                length = int(counter.unpack_from(body, offset)[0])
                offset += counter.size
            starts.append(offset)
            lengths.append(length)
            offset += length * width
            if length < 0 or offset > len(body):
                raise ValueError
    return np.array(starts).reshape(rows, -1), np.array(lengths).reshape(rows, -1), offset
