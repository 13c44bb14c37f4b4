"""The pieces of .usda text, and the conventions that reading and writing share."""

import math
import re
from collections.abc import Iterable

from scenewright.formats.arrays import Array, rows_text

ROOT = "Scene"
SHAPE = "Shape"
"""The prim that holds the mesh of a node with children. Our names have no capitals, so none clashes with it."""
USER_PROPERTIES = "userProperties"
DETAILS = "scenewright"
"""The namespace, within USER_PROPERTIES, of what is ours. Blender shows only attributes below that one."""

LUMENS_A_WATT = 683.0
"""glTF's lights are in candela and lux. USD renderers take an intensity of 1 as white, which is about a watt."""

_UNSAFE = re.compile(r'["\\\x00-\x1f\x7f]')


def quoted(text: str) -> str:
    return '"' + _UNSAFE.sub(lambda match: _escape(match[0]), text) + '"'


def _escape(character: str) -> str:
    return f"\\{character}" if character in '"\\' else f"\\{ord(character):03o}"


def vector(values: Iterable[float]) -> str:
    return f"({', '.join(f'{value + 0.0:.15g}' for value in values)})"


def array(values: Array, number: str = "%.9g") -> str:
    item = number if values.ndim == 1 else f"({', '.join([number] * values.shape[1])})"
    return f"[{rows_text(f'{item}, ', values)[:-2]}]"


def block(head: str, lines: Iterable[str], metadata: Iterable[str] = ()) -> str:
    """A prim. `lines` may hold other blocks."""
    opening = "".join(f"    {entry}\n" for entry in metadata)
    body = "".join("    " + line.replace("\n", "\n    ") + "\n" for line in lines)
    return f"{head} (\n{opening})\n{{\n{body}}}" if opening else f"{head}\n{{\n{body}}}"


def uv_name(uv_set: int) -> str:
    return f"st{uv_set or ''}"


def flip_offset(offset: tuple[float, float], rotation: float, height: float) -> tuple[float, float]:
    """A texture's offset for UVs that start at the bottom. Called with the rotation negated, it goes back."""
    return (offset[0] + height * math.sin(rotation), 1 - offset[1] - height * math.cos(rotation))
