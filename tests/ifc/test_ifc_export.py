"""Exports as ifcopenshell reads them."""

import sys

import numpy as np
import pytest

from scenewright import SceneGraph
from tests.ifc.models import AWKWARD, PROPERTIES, build_house, rooms_in


def exported(tools, **arguments):
    import ifcopenshell

    return ifcopenshell.open(tools.call("export_scene", path="out.ifc", **arguments)["path"])


def named(model, name):
    return next(product for product in model.by_type("IfcProduct") if product.Name == name)


def mesh_of(product):
    """In the scene's axes."""
    import trimesh
    from ifcopenshell import geom

    settings = geom.settings()
    settings.set("use-world-coords", True)
    shape = geom.create_shape(settings, product)
    points = np.reshape(shape.geometry.verts, (-1, 3))[:, [0, 2, 1]] * (1, 1, -1)
    return trimesh.Trimesh(points, np.reshape(shape.geometry.faces, (-1, 3)))


def test_a_house_passes_validation_with_the_express_rules(tools):
    from ifcopenshell import validate
    from ifcopenshell.util import element

    build_house(tools)
    model, log = exported(tools, labels=True), validate.json_logger()
    validate.validate(model, log, express_rules=True)
    assert log.statements == []
    assert [storey.Elevation for storey in model.by_type("IfcBuildingStorey")] == [0, 2.7]
    living = named(model, "Living Room")
    assert (living.ObjectType, element.get_pset(living, "Qto_SpaceBaseQuantities", "NetFloorArea")) == ("living", 20)
    wall = named(model, "window").FillsVoids[0].RelatingOpeningElement.VoidsElements[0].RelatingBuildingElement
    assert wall.Name == "study_wall_back"
    assert mesh_of(wall).bounding_box.volume - mesh_of(wall).volume == pytest.approx(1.2 * 1.2 * 0.12, abs=0.03)
    chair, other = model.by_type("IfcFurniture")
    assert element.get_type(chair) == element.get_type(other)
    assert (chair.Name, element.get_pset(chair, "Scenewright_Properties", "it's")) == ("Reader's 椅", AWKWARD)
    assert element.get_container(named(model, "ball")).Name == "Level 1"


@pytest.mark.parametrize("units", ["mm", "ft"])
def test_shapes_keep_their_bounds_in_any_unit(tools, units):
    tools.call("add_room", name="shed", width=4, depth=3)
    tools.call("transform_object", name="shed", position=[7, 0, 2], rotation=[0, 25, 0])
    tools.call("add_primitive", name="cone", primitive="cone", position=[1, 2, 3], rotation=[20, 30, 40])
    tools.call("transform_object", name="cone", scale=[1, -2, 3])
    model, store = exported(tools, units=units), tools.scene.ledger.store
    for product in model.by_type("IfcElement"):
        assert mesh_of(product).bounds.ravel() == pytest.approx(
            store.world.bounds(store.find(product.Name).id), abs=5e-3
        )
        assert mesh_of(product).volume > 0
    assert mesh_of(named(model, "shed")).volume == pytest.approx(4 * 3 * 2.6)


def test_global_ids_outlast_edits_and_a_level_stands_alone(tools, tmp_path):
    build_house(tools)
    before = exported(tools)
    first = (tmp_path / "out.ifc").read_bytes()
    exported(tools)
    assert (tmp_path / "out.ifc").read_bytes() == first
    tools.call("delete_object", name="chair")
    tools.call("transform_object", name="ball", position=[1, 3.2, 0])
    upstairs = exported(tools, level=1)
    assert named(upstairs, "ball").GlobalId == named(before, "ball").GlobalId
    assert [space.Name for space in upstairs.by_type("IfcSpace")] == ["loft"]
    assert not upstairs.by_type("IfcFurniture")
    assert "Choose from 0, 1" in tools.fails("export_scene", path="x.ifc", level=4)["message"]
    assert "Z up" in tools.fails("export_scene", path="x.ifc", up="y")["message"]


def test_a_door_tagged_by_hand_opens_its_wall(tools):
    tools.call("add_primitive", name="w", position=[0, 1.5, 0], dimensions=[4, 3, 0.2], tags=["wall"])
    tools.call("add_primitive", name="d", position=[1, 1, 0.12], dimensions=[1, 2, 0.04], tags=["door"])
    assert mesh_of(named(exported(tools), "w")).volume == pytest.approx((12 - 2) * 0.2)


def test_our_export_comes_back_with_its_rooms(tools):
    def plan():
        return {
            name: (
                room.storey,
                room.use,
                sorted(room.outline),
                {(o.kind, o.centre, o.hinge, o.swing) for o in room.openings},
            )
            for name, room in rooms_in(tools).items()
        }

    build_house(tools)
    before = plan()
    exported(tools, units="mm")
    tools.call("delete_object", name="*")
    assert tools.call("import_file", path="out.ifc")["problems"] == []
    assert plan() == before
    assert tools.scene.nodes["chair"].properties == PROPERTIES
    assert tools.scene.nodes["ball"].color == "#ff0000"


def test_without_the_extra_both_directions_give_the_install_line(tools, tmp_path, monkeypatch):
    tools.call("add_primitive", name="box")
    (tmp_path / "in.ifc").write_text("ISO-10303-21;", encoding="ascii")
    for module in [name for name in sys.modules if name.startswith("scenewright.formats.ifc.")]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, "ifcopenshell", None)
    for tool, path in (("export_scene", "out.ifc"), ("import_file", "in.ifc")):
        assert 'pip install ".[ifc]"' in tools.fails(tool, path=path)["message"]


def test_a_room_of_tagged_boxes_is_a_space(tools):
    tools.call("add_primitive", name="den_floor", position=[0, -0.05, 0], dimensions=[4.2, 0.1, 3.2], tags=["floor"])
    for x, z, width, depth in ((0, -1.55, 4.2, 0.1), (0, 1.55, 4.2, 0.1), (-2.05, 0, 0.1, 3), (2.05, 0, 0.1, 3)):
        tools.call("add_primitive", name="wall", position=[x, 1.25, z], dimensions=[width, 2.5, depth], tags=["wall"])
    model = exported(tools)
    (space,) = model.by_type("IfcSpace")
    assert mesh_of(space).bounds.ravel() == pytest.approx([-2, 0, -1.5, 2, 2.5, 1.5])
    assert len(space.BoundedBy) == 5
    assert len(exported(tools, pattern="wall").by_type("IfcElement")) == 1


def test_global_ids_stay_with_their_scene_and_no_other_has_them(tmp_path, monkeypatch):
    import ifcopenshell

    def ids_in(folder):
        monkeypatch.chdir(folder)
        with SceneGraph(folder / "scene.json") as scene:
            scene.add_primitive("box", position=(scene.revision, 0, 0))
            scene.export_scene("out.ifc")
        return {one.GlobalId for one in ifcopenshell.open(folder / "out.ifc").by_type("IfcObject")}

    for name in ("first", "second"):
        (tmp_path / name).mkdir()
    first = ids_in(tmp_path / "first")
    assert first.isdisjoint(ids_in(tmp_path / "second"))
    assert first < ids_in((tmp_path / "first").rename(tmp_path / "moved"))
