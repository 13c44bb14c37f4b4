"""An element's property sets and quantities, as one flat map."""

import contextlib
import math
from typing import Any

import orjson
from ifcopenshell.util import element as elements

from scenewright.core.errors import shown
from scenewright.core.limits import MAX_PROPERTY_BYTES
from scenewright.formats.ifc.vocabulary import OWN_SET
from scenewright.formats.source import SourceFile


def read_properties(source: SourceFile, product: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its properties, and what an export of ours said besides. A name that two sets disagree on gets its set's too."""
    sets = elements.get_psets(product)
    own = {key: _parsed(value) for key, value in sets.pop(OWN_SET, {}).items()}
    structured = own.get("Structured")
    found: dict[str, Any] = {}
    room = MAX_PROPERTY_BYTES - 200  # The reader adds a few of its own.
    # The standard sets come first, since a program's own may run to hundreds of entries.
    for title in sorted(sets, key=lambda title: (not str(title).startswith(("Pset_", "Qto_")), str(title))):
        for key, given in sets[title].items():
            value = _plain(given)
            if key == "id" or not key or value is None or (key in found and found[key] == value):
                continue
            if isinstance(structured, list) and key in structured:
                value = _parsed(value)
            name = f"{title}.{key}" if key in found else key
            if (size := len(orjson.dumps({name: value}))) > room:
                source.warn(f"Properties past {MAX_PROPERTY_BYTES:,} bytes an object were left out of {shown(title)}.")
                continue
            found[name], room = value, room - size
    if "Id" in own:
        found["id"] = own["Id"]
    return found, own


def _parsed(value: Any) -> Any:
    if isinstance(value, str):
        with contextlib.suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value


def _plain(value: Any) -> Any:
    value = getattr(value, "wrappedValue", value)
    if isinstance(value, dict):
        kept = {str(key): _plain(item) for key, item in value.items() if key not in ("id", "type")}
        return {key: item for key, item in kept.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int) else None
