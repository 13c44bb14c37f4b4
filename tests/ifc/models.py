"""A house of ours, and a small building as another program writes it."""

import numpy as np

from scenewright.spatial.rooms import rooms_of

AWKWARD = "椅子');#1=X(😀\n\\X2\\"
PROPERTIES = {"price": 12, "id": "A-1", "it's": AWKWARD, "sizes": [1, {"a": 2.5}], "big": 2**40, "new": True}


def build_house(tools):
    rooms = [
        {"name": "Living Room", "size": [5, 4], "use": "living"},
        {"name": "study", "size": [3, 4], "beside": "living_room", "side": "right"},
        {"name": "loft", "size": [5, 4], "level": 1},
    ]
    openings = [
        {"kind": "door", "room": "living_room", "to": "study", "name": "door"},
        {"kind": "doorway", "room": "living_room", "wall": "left", "name": "arch"},
        {"kind": "window", "room": "study", "wall": "back", "name": "window"},
    ]
    tools.call("add_building", name="house", rooms=rooms, openings=openings, roof="gable")
    tools.call("add_object", kind="chair", name="chair", position=[0, 0, 1])
    tools.call("add_object", kind="chair", name="other_chair", position=[1, 0, 1], rotation=[0, 30, 0])
    tools.call("update_object", name="chair", properties=PROPERTIES, label="Reader's 椅")
    tools.call("add_primitive", name="ball", primitive="sphere", position=[0, 3.2, 0], color="#ff0000")


def rooms_in(tools):
    return {room.name: room for room in rooms_of(tools.scene.ledger.store).by_id.values()}


def foreign_building(schema="IFC4", prefix="MILLI", east=0.0):
    """A cellar under a 4 × 3 m office. One wall runs through both storeys, and has an empty opening upstairs."""
    import ifcopenshell
    from ifcopenshell import guid

    model = ifcopenshell.file(schema=schema)
    new, unit = model.create_entity, {"MILLI": 1000.0, None: 1.0}[prefix]

    def axes(*point):
        return new("IfcAxis2Placement3D", new("IfcCartesianPoint", [float(n * unit) for n in point]))

    def rooted(ifc_class, **attributes):
        return new(ifc_class, GlobalId=guid.compress(f"{len(list(model)):032x}"), **attributes)

    context = new("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, axes(0, 0, 0))

    def product(ifc_class, name, low, high=None, **attributes):
        if high:
            width, depth, height = (np.subtract(high, low) * unit).tolist()
            middle = new("IfcAxis2Placement2D", new("IfcCartesianPoint", (width / 2, depth / 2)))
            profile = new("IfcRectangleProfileDef", "AREA", None, middle, width, depth)
            solid = new("IfcExtrudedAreaSolid", profile, axes(0, 0, 0), new("IfcDirection", (0.0, 0.0, 1.0)), height)
            body = new("IfcShapeRepresentation", context, "Body", "SweptSolid", [solid])
            attributes["Representation"] = new("IfcProductDefinitionShape", Representations=[body])
        placement = new("IfcLocalPlacement", None, axes(low[0] + east, *low[1:]))
        return rooted(ifc_class, Name=name, ObjectPlacement=placement, **attributes)

    units = new("IfcUnitAssignment", [new("IfcSIUnit", UnitType="LENGTHUNIT", Prefix=prefix, Name="METRE")])
    project = rooted("IfcProject", Name="Job", RepresentationContexts=[context], UnitsInContext=units)
    building = product("IfcBuilding", "Block", (0, 0, 0))
    cellar, ground = (product("IfcBuildingStorey", name, (0, 0, z)) for name, z in (("Cellar", -3), ("Ground", 0)))
    store = product("IfcSpace", "001", (0, 0, -3), (4, 3, -0.2), LongName="Store")
    office = product("IfcSpace", "101", (0, 0, 0), (4, 3, 2.6), LongName="Main Office")
    for whole, parts in ((project, [building]), (building, [cellar, ground]), (cellar, [store]), (ground, [office])):
        rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=parts)
    tall = product("IfcWall", "Wall", (-0.2, 3, -3), (4.2, 3.2, 2.6))
    side = product("IfcWall", "Wall", (-0.2, 0, 0), (0, 3.2, 2.6))
    slab = product("IfcSlab", "Slab", (-0.2, 0, -0.2), (4.2, 3.2, 0))
    for storey, members in ((cellar, [tall, slab]), (ground, [side])):
        rooted("IfcRelContainedInSpatialStructure", RelatingStructure=storey, RelatedElements=members)
    opening = product("IfcOpeningElement", None, (1, 2.5, 0), (2, 4, 2.1))
    rooted("IfcRelVoidsElement", RelatingBuildingElement=tall, RelatedOpeningElement=opening)
    for title, rating in (("Pset_WallCommon", "F90"), ("Maker", "F30")):
        values = [new("IfcPropertySingleValue", "FireRating", None, new("IfcLabel", rating))]
        found = rooted("IfcPropertySet", Name=title, HasProperties=values)
        rooted("IfcRelDefinesByProperties", RelatedObjects=[tall], RelatingPropertyDefinition=found)
    return model.to_string()
