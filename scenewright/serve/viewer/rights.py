"""The tool calls that a viewer's key allows: those that the page makes, and no others."""

import re

ALLOWED = "move, turn, add, delete one by id, set parameters and labels, measure, check, undo and redo"

_MOVES = ("transform_object", "place_object")
"""A drag is the first, and a problem's fix is either."""
_READS = ("check_scene", "list_kinds")
_ADDING = {"kind", "name", "parameters", "position", "parent"}
_UPDATING = {"name", "parameters", "label"}


def is_the_pages(name: object, arguments: object) -> bool:
    match name, arguments:
        case "run_batch", {"steps": list(steps)}:
            return all(isinstance(step, dict) and _is_edit(step.get("tool"), step.get("arguments")) for step in steps)
        case "scene_history", {"action": "list" | "redo"}:
            return True
        case "measure_scene", {"kind": "route" | "distance"}:
            return True
    return name in (*_READS, "undo_last") or _is_edit(name, arguments)


def _is_edit(name: object, arguments: object) -> bool:
    match name, arguments:
        case "add_object", dict(given):
            return given.keys() <= _ADDING
        case "update_object", dict(given):
            return given.keys() <= _UPDATING and _is_one_id(given.get("name"))
        case "delete_object", dict(given):
            return given.keys() == {"name"} and _is_one_id(given["name"])
    return name in _MOVES


def _is_one_id(name: object) -> bool:
    return isinstance(name, str) and re.fullmatch(r"node_[0-9]+", name) is not None
