"""Whatever a release accepted is still accepted, and means the same."""

import json
import math

import pytest

from tests.released import surface

PRESENT = surface.present()
RELEASES = {path.stem: json.loads(path.read_bytes()) for path in sorted(surface.FOLDER.glob("*.json"))}
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")

each_release = pytest.mark.parametrize("released", RELEASES.values(), ids=RELEASES)


def narrowed(old, new, path):
    """Each way in which the schema `new` refuses or rereads something that `old` took."""
    if new is None:
        yield f"{path} is gone"
        return
    if old["type"] != new["type"] and (old["type"], new["type"]) != ("integer", "number"):
        yield f"{path} has another type"
    if "default" in old and new.get("default", old["default"]) != old["default"]:
        yield f"{path} has another default"
    if "enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]):
        yield f"{path} lost a choice"
    if not set(new.get("required", ())) <= set(old.get("required", ())):
        yield f"{path} requires more"
    yield from (f"{path} has a higher {key}" for key in ("minimum", "minItems") if bound(new, key) > bound(old, key))
    for key in ("maximum", "maxItems", "maxLength"):
        if new.get(key, math.inf) < old.get(key, math.inf):
            yield f"{path} has a lower {key}"
    if "items" in old:
        yield from narrowed(old["items"], new.get("items"), f"{path}[]")
    for name, inner in old.get("properties", {}).items():
        yield from narrowed(inner, new.get("properties", {}).get(name), f"{path}.{name}")


def bound(schema, key):
    return schema.get(key, -math.inf)


def broken_calls(old, new):
    """Each way in which a call that fitted the parameters `old` no longer fits `new`, or means something else."""
    by_name = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    for place, (name, kind, default) in enumerate(old):
        if name not in by_name:
            yield f"{name} is gone"
        elif kind in POSITIONAL and by_name[name][:2] != (place, kind):
            yield f"{name} has moved"
        elif default != "required" and by_name[name][2] != default:
            yield f"{name} has another default"
    known = {name for name, _, _ in old}
    yield from (
        f"{name} is new and required"
        for name, kind, default in new
        if name not in known and default == "required" and not kind.startswith("VAR_")
    )


@each_release
def test_tools_take_what_they_took(released):
    tools = released["tools"].items()
    assert [fault for name, old in tools for fault in narrowed(old, PRESENT["tools"].get(name), name)] == []


@each_release
def test_prompts_and_resources_remain(released):
    assert set(released["resources"]) <= set(PRESENT["resources"])
    for name, old in released["prompts"].items():
        new = PRESENT["prompts"][name]
        assert old.keys() <= new.keys(), name
        assert all(old.get(argument) for argument, required in new.items() if required), name


@each_release
def test_commands_take_what_they_took(released):
    for path, old in released["commands"].items():
        new = PRESENT["commands"][path]
        pairs = [(was, new["options"][flag]) for flag, was in old["options"].items()]
        pairs += [(was, new["arguments"][place]) for place, was in enumerate(old["arguments"])]
        for was, now in pairs:
            assert was["flag"] == now["flag"] and now["required"] <= was["required"], path
            assert not now["choices"] or (was["choices"] and set(was["choices"]) <= set(now["choices"])), path
        added = [now for flag, now in new["options"].items() if flag not in old["options"]]
        assert not any(now["required"] for now in added + new["arguments"][len(old["arguments"]) :]), path


@each_release
def test_python_calls_still_fit(released):
    assert released["python"].keys() - PRESENT["python"].keys() == set()
    callables = {name: old for name, old in released["python"].items() if old is not None}
    faults = [
        f"{name}: {fault}" for name, old in callables.items() for fault in broken_calls(old, PRESENT["python"][name])
    ]
    assert faults == []


def test_the_comparisons_notice_a_break():
    old = {"type": "object", "properties": {"a": {"type": "string", "enum": ["x", "y"]}, "b": {"type": "number"}}}
    new = {"type": "object", "required": ["a"], "properties": {"a": {"type": "string", "enum": ["x"]}}}
    assert list(narrowed(old, new, "t")) == ["t requires more", "t.a lost a choice", "t.b is gone"]
    first, second = ["a", POSITIONAL[1], "1"], ["b", POSITIONAL[1], "required"]
    assert list(broken_calls([first], [second, first])) == ["a has moved", "b is new and required"]
