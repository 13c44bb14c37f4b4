"""3MF out, checked by lib3mf in strict mode, and in, from files written here and by others."""

import zipfile

import numpy as np
import pytest

from scenewright import SceneGraph
from tests.prints.checks import strictly

MM = 0.001
CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
SPACES = (
    f'xmlns="{CORE}" xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" '
    'xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"'
)


def outbox(model):
    box = model.GetOutbox()
    return [*box.MinCoordinate, *box.MaxCoordinate]


@pytest.mark.parametrize(("units", "factor"), [(None, 1000), ("m", 1), ("in", 1 / 0.0254)])
def test_it_lies_on_the_bed_with_z_up_and_comes_back_to_its_place(tools, tmp_path, units, factor):
    tools.call("add_primitive", name="块", position=[-1, 0.5, 2], dimensions=[0.01, 0.02, 0.03], rotation=[0, 90, 0])
    tools.call("set_material", name="块", color="#3366cc", opacity=0.6)
    tools.call("export_scene", path="a.3mf", units=units)
    model, meshes = strictly(tmp_path / "a.3mf")
    assert list(meshes) == ["块"]
    assert outbox(model) == pytest.approx(np.array([0, 0, 0, 0.03, 0.01, 0.02]) * factor, abs=1e-4)

    scene = SceneGraph(workspace=tmp_path)
    scene.import_file("a.3mf", mode="scene")
    (node,) = scene.ledger.store.nodes.values()
    assert (node.name, node.material.color, node.material.opacity) == ("块", "#3366cc", 0.6)
    assert (*node.position, *node.dimensions, *node.rotation) == pytest.approx((-1, 0.5, 2, 0.01, 0.02, 0.03, 0, 90, 0))


def crossing(tools, color):
    def bar(name, dimensions, color):
        arguments = {"name": name, "y": 5, "dimensions": dimensions, "color": color}
        return {"tool": "add_primitive", "arguments": arguments}

    steps = [bar("long", [40, 10, 10], "red"), bar("short", [10, 10, 20], color)]
    tools.call("define_kind", name="cross", steps=steps, units="mm")
    tools.call("add_object", kind="cross")


def test_overlapping_parts_of_one_colour_become_one_solid(tools, tmp_path):
    crossing(tools, "red")
    tools.call("duplicate_object", name="cross", mirror="x")
    tools.call("export_scene", path="a.3mf")
    meshes = strictly(tmp_path / "a.3mf")[1]
    assert {name: (mesh.body_count, round(mesh.volume)) for name, mesh in meshes.items()} == {
        "cross": (1, 5000),
        "cross_2": (1, 5000),
    }


def test_colours_become_components_that_do_not_overlap(tools, tmp_path):
    crossing(tools, "blue")
    tools.call("export_scene", path="a.3mf")
    model, meshes = strictly(tmp_path / "a.3mf")
    assert model.GetBuildItems().Count() == 1
    assert {name: round(mesh.volume) for name, mesh in meshes.items()} == {"cross_long": 3000, "cross_short": 2000}
    tools.call("import_file", path="a.3mf", name="back", position=[1, 0, 0])
    found = tools.call("measure_scene", kind="print", name="back")
    assert (found["bodies"], found["volume"]) == (1, pytest.approx(5000 * MM**3))


def test_copies_share_a_mesh_in_a_large_file(tools, tmp_path, monkeypatch):
    monkeypatch.setattr("scenewright.formats.three_mf.write._MOST_TRIANGLES_UNSHARED", 0)
    crossing(tools, "red")
    tools.call("duplicate_object", name="cross", count=3, offset=[0.05, 0, 0])
    tools.call("export_scene", path="a.3mf")
    model, meshes = strictly(tmp_path / "a.3mf")
    assert (model.GetBuildItems().Count(), len(meshes), outbox(model)[3]) == (4, 1, pytest.approx(190))


def test_labels_stay_text(tools, tmp_path):
    crossing(tools, "red")
    tools.call("update_object", name="cross", label='A <b> & "c"')
    tools.call("export_scene", path="a.3mf", labels=True)
    assert list(strictly(tmp_path / "a.3mf")[1]) == ['A <b> & "c"']


def test_what_a_slicer_would_misread_gets_a_warning(tools):
    tools.call("add_primitive", name="sheet", primitive="plane")
    tools.call("add_primitive", name="high", y=3)
    warnings = " ".join(tools.call("export_scene", path="a.3mf")["warnings"])
    assert "misread them: sheet" in warnings and "Above the bed: high" in warnings


def tetrahedron(number, attributes="", paints=("",) * 4):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in ((0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)))
    faces = zip(((0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)), paints, strict=True)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}" {paint}/>' for (a, b, c), paint in faces)
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"
    return f'<object id="{number}" {attributes}>{mesh}</object>'


def model(resources, build='<item objectid="1"/>', attributes=""):
    return f"<model {SPACES} {attributes}><resources>{resources}</resources><build>{build}</build></model>"


def holding(number, *inner):
    components = "".join(f'<component objectid="{one}"/>' for one in inner)
    return f'<object id="{number}"><components>{components}</components></object>'


@pytest.fixture
def packed(tmp_path):
    def pack(root, **others):
        with zipfile.ZipFile(tmp_path / "in.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in {"3D/3dmodel.model": root, **others}.items():
                archive.writestr(name, text)
        return "in.3mf"

    return pack


def test_components_in_other_files_with_transforms_and_a_slicers_names(tools, packed):
    turned = '<component p:path="/3D/Objects/A%20b.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/>'
    root = model(
        f'<object id="2"><components>{turned}</components></object>',
        '<item objectid="2" transform="2 0 0 0 2 0 0 0 2 0 0 5"/>',
        'unit="centimeter" requiredextensions="p"',
    )
    settings = '<config><object id="2"><metadata key="name" value="Hook.stl"/></object></config>'
    others = {"3D/Objects/a b.model": model(tetrahedron(1), ""), "Metadata/model_settings.config": settings}
    tools.call("import_file", path=packed(root, **others), mode="scene")
    store = tools.scene.ledger.store
    assert store.world.bounds(store.require("hook").id) == pytest.approx([0.16, 0.05, -0.02, 0.2, 0.11, 0])


def test_a_mesh_of_several_colours_stays_closed_and_keeps_them(tools, packed, tmp_path):
    group = '<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#0080FFFF"/></m:colorgroup>'
    shape = tetrahedron(1, 'pid="5" pindex="0"', ("", 'p1="1"', "", 'pid="5" p1="0" p2="1" p3="0"'))
    tools.call("import_file", path=packed(model(group + shape)), name="first")
    assert tools.call("measure_scene", kind="print", name="first")["volume"] == pytest.approx(MM**3)
    tools.call("export_scene", path="out.3mf")
    strictly(tmp_path / "out.3mf")
    tools.call("import_file", path="out.3mf", name="second")
    for node in tools.scene.ledger.store.nodes.values():
        blues = node.mesh.colors[node.mesh.faces][:, :, 2]
        assert blues.sum(axis=1).tolist() == [0, 3, 0, 1]


@pytest.mark.parametrize(
    ("root", "said"),
    [
        ('<!DOCTYPE m [<!ENTITY a "aa">]>' + model(tetrahedron(1, 'name="&a;"')), "DOCTYPE"),
        (model(tetrahedron(1))[:-30], "XML is damaged"),
        (model(tetrahedron(1).replace('v3="3"', 'v3="4"')), "out of range"),
        (model(tetrahedron(1).replace('z="3"', 'z="nan"')), "NaN"),
        (model(tetrahedron(1).replace('z="3"', "")), "'z' is missing"),
        (model(tetrahedron(1), '<item objectid="1" transform="1 0"/>'), "not 12"),
        (model(tetrahedron(1), '<item objectid="1" p:path="/../other.model"/>'), "is missing"),
        (model(tetrahedron(2)), "does not have"),
        (model(tetrahedron(1), ""), "build is empty"),
        (model(tetrahedron(1), attributes='unit="furlong"'), "furlong"),
        (model(tetrahedron(1), attributes='xmlns:b="urn:beamlattice" requiredextensions="b"'), "beamlattice"),
        (model(holding(1, 2) + holding(2, 1)), "contains itself"),
        (model("".join(holding(n, n + 1, n + 1) for n in range(1, 60)) + tetrahedron(60)), "the most is 500,000"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_damaged_file_is_refused(tools, packed, root, said):
    assert said in tools.fails("import_file", path=packed(root))["message"]


def test_it_has_the_limits_of_other_archives(tools, packed, monkeypatch):
    assert "leaves its folder" in tools.fails("import_file", path=packed("", **{"../a": ""}))["message"]
    monkeypatch.setattr("scenewright.formats.zips.MAX_BYTES", 10_000)
    assert "once unpacked" in tools.fails("import_file", path=packed(" " * 20_000))["message"]


@pytest.mark.parametrize("name", ["box", "box_prod", "multiple_cylinders", "rhombicuboctahedron_color"])
def test_public_files_measure_as_lib3mf_has_them(open_tools, shared, tmp_path, name):
    path = shared / "samples" / "3mf" / f"{name}.3mf"
    tools = open_tools(SCENE_ASSET_DIRS=str(path.parent))
    x0, y0, z0, x1, y1, z1 = outbox(strictly(path)[0])
    added = tools.call("import_file", path=str(path))
    assert np.array(added["dimensions"]) / MM == pytest.approx([x1 - x0, z1 - z0, y1 - y0], abs=1e-3)
    tools.call("export_scene", path="out.3mf")
    assert outbox(strictly(tmp_path / "out.3mf")[0])[3:] == pytest.approx([x1, y1, z1 - z0], abs=0.01)
