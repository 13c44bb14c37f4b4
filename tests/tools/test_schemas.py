"""What clients are told about the tools. After a deliberate change, run `python -m tests.tools.reference`."""

import json

import pytest

from tests.tools import reference

TOOLS = reference.listed_tools()
BREAKS_CLIENTS = {"$ref", "$defs", "anyOf", "oneOf", "allOf", "const", "prefixItems", "additionalProperties"}
BREAKS_CLIENTS |= {"exclusiveMinimum", "exclusiveMaximum", "title"}


def lint(schema, path):
    assert schema.get("type") in ("object", "array", "string", "number", "integer", "boolean"), path
    assert not BREAKS_CLIENTS & schema.keys(), path
    assert schema.get("default", "") is not None, path
    if schema["type"] == "array":
        lint(schema["items"], f"{path}[]")
    for name, inner in schema.get("properties", {}).items():
        assert inner.get("description"), f"{path}.{name}"
        lint(inner, f"{path}.{name}")


@pytest.mark.parametrize("name", TOOLS)
def test_each_tool_is_plain_described_and_as_in_its_snapshot(name):
    tool = TOOLS[name]
    lint(tool["inputSchema"], name)
    assert 40 < len(tool["description"].encode()) < 2000
    assert not (tool["annotations"]["readOnlyHint"] and "dry_run" in tool["inputSchema"]["properties"])
    assert tool == json.loads((reference.SNAPSHOTS / f"{name}.json").read_bytes())


def test_no_tool_has_gone():
    assert {path.stem for path in reference.SNAPSHOTS.glob("*.json")} == TOOLS.keys()


def test_the_whole_list_is_small():
    assert len(TOOLS) <= 28
    assert (
        len(json.dumps(list(TOOLS.values()), ensure_ascii=False).encode()) <= 43_250
    )  # Leaves room in 44,000 for a twin's.


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(TOOLS)
