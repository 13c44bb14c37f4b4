"""The registry API, as a program uses it."""

import http.server
import json
import random
import shutil
import subprocess
import sys
import threading

import pytest

from scenewright import ToolDispatcher, ToolRegistry, ToolValidator, VersionedRegistry, success_result
from tests.support import NODE_TOOLS, ROOT, require

SPHERE = {
    "type": "object",
    "required": ["radius"],
    "$defs": {"length": {"type": "number", "minimum": 0.1}},
    "properties": {"radius": {"$ref": "#/$defs/length"}, "tags": {"type": "array", "default": []}},
}


@pytest.fixture
def registry():
    registry = ToolRegistry()
    registry.register("sphere", "A ball.", "geometry", ["create", "mesh"], "maya", "1.2.0", json.dumps(SPHERE))
    registry.register(name="light", category="lighting", tags=["create"], dcc="blender")
    return registry


def test_the_names_import_without_mcp_or_slow_libraries():
    code = """
import sys, scenewright
assert not {"scenewright.tools.registry", "yaml", "jsonschema"} & sys.modules.keys()
from scenewright import (ToolDispatcher, ToolRegistry, ToolValidator, VersionedRegistry,
                         create_skill_server, error_result, success_result)
assert not {"mcp", "yaml", "jsonschema"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_it_is_the_class_that_holds_the_built_in_tools(tools):
    registry = tools.service.registry
    assert type(registry) is ToolRegistry
    assert [action["name"] for action in registry.search_actions(tags=["architecture"])] == ["add_building", "add_room"]
    ok, (error,) = ToolValidator.from_action_registry(registry, "add_primitive").validate('{"colour": "red"}')
    assert not ok
    assert "'color'" in error
    with pytest.raises(ValueError, match="built-in"):
        registry.register("add_primitive")
    assert not registry.unregister("add_primitive")


def test_look_up_and_search(registry):
    def found(**conditions):
        return [action["name"] for action in registry.search_actions(**conditions)]

    assert registry.get_action("sphere") == {
        "name": "sphere",
        "description": "A ball.",
        "category": "geometry",
        "tags": ["create", "mesh"],
        "dcc": "maya",
        "version": "1.2.0",
        "input_schema": SPHERE,
    }
    assert found(tags=["create"]) == ["sphere", "light"]
    assert found(tags=["create", "mesh"]) == found(category="geometry") == found(dcc_name="maya") == ["sphere"]
    assert found(category="geometry", dcc_name="blender") == []
    assert registry.unregister("light")
    assert (len(registry), "light" in registry, registry.get_action("light")) == (1, False, None)


def test_each_application_has_its_own_tool_of_a_name(registry):
    registry.register("sphere", dcc="blender", input_schema={"required": ["size"]})
    verdicts = [
        ToolValidator.from_action_registry(registry, "sphere", dcc_name=dcc).validate('{"radius": 1}')[0]
        for dcc in ("maya", "blender")
    ]
    assert verdicts == [True, False]
    with pytest.raises(KeyError, match="houdini"):
        ToolValidator.from_action_registry(registry, "sphere", dcc_name="houdini")


def test_dispatch_validates_and_fills_fresh_defaults(registry):
    dispatcher = ToolDispatcher(registry)
    dispatcher.register_handler("sphere", lambda params: params["tags"].append("seen") or params)
    for _ in range(2):
        assert dispatcher.dispatch("sphere", '{"radius": 2}') == {
            "action": "sphere",
            "output": {"radius": 2, "tags": ["seen"]},
        }
    for name, words in (("light", "no handler"), ("spere", "Did you mean 'sphere'")):
        with pytest.raises(ValueError, match=words):
            dispatcher.dispatch(name, "{}")


@pytest.mark.parametrize(
    "text", ["{}", '{"radius": 0}', '{"radius": "1"}', '{"radius": NaN}', '{"radius": 1e999}', "[1]", "{", "[" * 10**5],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_bad_input_is_refused_by_validator_and_dispatcher(registry, text):
    ok, errors = ToolValidator.from_action_registry(registry, "sphere").validate(text)
    assert (ok, len(errors)) == (False, 1)
    dispatcher = ToolDispatcher(registry)
    dispatcher.register_handler("sphere", pytest.fail)
    with pytest.raises(ValueError) as raised:
        dispatcher.dispatch("sphere", text)
    assert str(raised.value) == errors[0]


@pytest.mark.parametrize("schema", ["{", "[]", {"type": "objct"}, {"properties": {"a": {"maximum": "x"}}}])
def test_a_bad_schema_is_refused_when_registered(registry, schema):
    with pytest.raises(ValueError):
        registry.register("bad", input_schema=schema)
    assert "bad" not in registry


def test_a_remote_reference_is_never_fetched():
    fetched = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            fetched.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        schema = {"properties": {"a": {"$ref": f"http://127.0.0.1:{server.server_port}/a.json"}}}
        ok, errors = ToolValidator(schema).validate('{"a": 1}')
        server.shutdown()
    assert (ok, fetched) == (False, [])
    assert "nothing is fetched" in errors[0]


def test_a_schema_that_refers_to_itself_is_enforced_and_published_in_bounds():
    validator = ToolValidator({"properties": {"n": {"type": "integer"}, **{k: {"$ref": "#"} for k in "abcdefgh"}}})
    assert validator.validate('{"a": {"b": {"n": "x"}}}') == (False, ["a.b.n: 'x' is not of type 'integer'."])
    assert len(json.dumps(validator.published)) < 500
    assert not ToolValidator({"$ref": "#"}).validate("{}")[0]


def test_a_result_reads_as_keys_and_as_attributes():
    result = success_result("done", context={"a": 1}, b=2)
    assert (result.success, result["message"], result.to_dict()["context"]) == (True, "done", {"a": 1, "b": 2})


def test_resolve_gives_the_highest_match():
    versions = VersionedRegistry()
    for version in ("1.0.0", "1.10.0", "1.9.0", "2.0.0", "2.1.0-rc.1"):
        versions.register_versioned("sphere", dcc="maya", version=version, description=f"v{version}")
    assert versions.resolve("sphere", "maya", "^1.0.0")["description"] == "v1.10.0"
    assert versions.resolve("sphere", "maya", "*")["version"] == "2.0.0"
    assert versions.resolve("sphere", "maya", "^3.0.0") is None
    assert versions.resolve("sphere", "blender", "*") is None
    with pytest.raises(ValueError, match="range"):
        versions.resolve("sphere", "maya", "one")


def test_ranges_agree_with_npms_own_semver():
    node, semver = shutil.which("node"), NODE_TOOLS / "node_modules" / "semver"
    require(node and semver.is_dir(), "Node and the npm tools in tests/node are needed")
    rng = random.Random(7)

    def version(pieces=3):
        return ".".join(str(rng.randrange(3)) for _ in range(pieces))

    def simple():
        sign = rng.choice(["^", "~", ">", ">=", ">= ", "<", "<=", "=", "", "v", "^v"])
        return sign + rng.choice([version(), version(), version(2), version(1), f"{version(2)}.x", f"{version()}-rc.1"])

    forms = [simple, lambda: f"{simple()} {simple()}", lambda: f"{simple()} || {simple()}"]
    ranges = ["", "*", "1.0.0 - 2", *(rng.choice(forms)() for _ in range(400))]
    present = sorted({version() + rng.choice(["", "", "", "-rc.2"]) for _ in range(25)})
    script = (
        "const [v, r] = JSON.parse(process.argv[2]);"
        "console.log(JSON.stringify(r.map(x => require(process.argv[1]).maxSatisfying(v, x))))"
    )
    expected = json.loads(subprocess.check_output([node, "-e", script, semver, json.dumps([present, ranges])]))
    versions = VersionedRegistry()
    for one in present:
        versions.register_versioned("tool", version=one)
    found = {text: (versions.resolve("tool", range=text) or {}).get("version") for text in ranges}
    assert found == dict(zip(ranges, expected, strict=True))
