"""What is asked of an arrangement, checked before the scene is touched."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from scenewright.core import limits, names, values
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.node import EMPTY

RULES = (
    "against_wall",
    "corner",
    "middle",
    "next_to",
    "near",
    "far_from",
    "facing",
    "in_front_of",
    "around",
    "on",
    "under",
    "aligned",
)
WITHOUT_TARGET = frozenset({"against_wall", "corner", "middle", "aligned"})
MOST_PIECES = 300
MOST_RULES = 300


class Addition(NamedTuple):
    kind: str
    name: str | None
    copies: int
    parameters: Mapping[str, Any]
    properties: Mapping[str, Any]
    label: str | None


class Rule(NamedTuple):
    name: str
    rule: str
    target: str | None = None
    distance: float | None = None


def read_additions(entries: Iterable[Mapping[str, Any]]) -> list[Addition]:
    found = []
    for label, entry in _entries(entries, "add", ("kind",), ("name", "count", "parameters", "properties", "label")):
        name = names.new_name(entry["name"], f"{label}.name") if "name" in entry else None
        copies = values.whole(entry.get("count", 1), f"{label}.count", 1, MOST_PIECES)
        properties = values.properties(entry["properties"]) if "properties" in entry else EMPTY
        found.append(Addition(entry["kind"], name, copies, entry.get("parameters", {}), properties, entry.get("label")))
    check_count(sum(addition.copies for addition in found))
    return found


def check_count(pieces: int) -> None:
    if pieces > MOST_PIECES:
        raise SceneError(
            f"One call arranges at most {MOST_PIECES} pieces, not {pieces:,}. Mark zones and arrange each in turn."
        )


def read_rules(entries: Iterable[Mapping[str, Any]]) -> list[Rule]:
    found = []
    for label, entry in _entries(entries, "rules", ("name", "rule"), ("target", "distance")):
        rule = names.lookup_key(entry["rule"], f"{label}.rule")
        if rule not in RULES:
            raise SceneError(
                f"{label}.rule {shown(entry['rule'])} is unknown.{did_you_mean(rule, RULES)} "
                f"Choose from {', '.join(RULES)}."
            )
        if not entry.get("target") and rule not in WITHOUT_TARGET:
            raise SceneError(f"{label}: {rule} needs a target, such as another piece, a door or a window.")
        distance = entry.get("distance")
        if distance is not None:
            distance = values.number(distance, f"{label}.distance", 0, limits.MAX_SIZE)
        found.append(Rule(entry["name"], rule, entry.get("target") or None, distance))
    if len(found) > MOST_RULES:
        raise SceneError(f"rules holds at most {MOST_RULES}. A pattern such as 'chair*' names many pieces at once.")
    return found


def _entries(
    entries: Iterable[Mapping[str, Any]], label: str, required: tuple[str, ...], optional: tuple[str, ...]
) -> Iterable[tuple[str, dict[str, Any]]]:
    keys = (*required, *optional)
    for number, entry in enumerate([entries] if isinstance(entries, Mapping | str) else entries):
        if not isinstance(entry, Mapping):
            raise SceneError(f"{label}[{number}] must be an object with {', '.join(keys)}, not {shown(entry)}.")
        given = {key: value for key, value in entry.items() if value is not None}
        if unknown := [key for key in given if key not in keys]:
            raise SceneError(f"{label}[{number}] has no {shown(unknown[0])}. It takes {', '.join(keys)}.")
        if missing := [key for key in required if key not in given]:
            raise SceneError(f"{label}[{number}].{missing[0]} is missing.")
        yield f"{label}[{number}]", given
