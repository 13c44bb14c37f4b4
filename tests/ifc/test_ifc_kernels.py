"""Shapes on which ifcopenshell's faster kernels go wrong."""

import pytest
import trimesh


def test_a_concave_face_and_a_product_of_mixed_items_keep_their_area(tools, tmp_path):
    from ifcopenshell.api import run
    from ifcopenshell.util.shape_builder import ShapeBuilder

    model = run("project.create_file")
    run("root.create_entity", model, ifc_class="IfcProject")
    run("unit.assign_unit", model, length={"is_metric": True, "raw": "METERS"})
    context, build = run("context.add_context", model, context_type="Model"), ShapeBuilder(model)
    dart = [(x, y, z) for z in (0.0, 1.0) for x, y in ((0.0, 0.0), (2.0, 1.0), (4.0, 0.0), (2.0, 3.0))]
    faces = [[3, 2, 1, 0], [4, 5, 6, 7], *([i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4] for i in range(4))]
    shapes = {
        "dart": [build.polygonal_face_set(dart, faces)],
        "mixed": [build.extrude(build.rectangle((2.0, 2.0)), 1.0), build.extrude(build.circle((5.0, 5.0), 1.0), 1.0)],
    }
    for name, items in shapes.items():
        product = run("root.create_entity", model, ifc_class="IfcFurniture", name=name)
        run("geometry.edit_object_placement", model, product=product)
        body = model.createIfcShapeRepresentation(context, "Body", "SweptSolid", items)
        run("geometry.assign_representation", model, product=product, representation=body)
    model.write(tmp_path / "in.ifc")

    tools.call("import_file", path="in.ifc")
    for name, area in (("dart", 19.68), ("mixed", 28.56)):
        path = tools.call("export_scene", path=f"{name}.stl", pattern=name, units="m")["path"]
        assert trimesh.load(path).area == pytest.approx(area, abs=0.02)
