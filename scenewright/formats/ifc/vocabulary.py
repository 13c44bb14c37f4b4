"""Which IFC classes the scene's tags and kinds stand for, in both directions."""

from typing import NamedTuple

OWN_SET = "Scenewright_Object"
"""The property set for what IFC has no words for, so that an export comes back as it was."""
PROPERTY_SET = "Scenewright_Properties"
FURNITURE = "furniture"
HINGES = {"SINGLE_SWING_LEFT": -1, "SINGLE_SWING_RIGHT": 1}
"""The end of a door's X axis where it hangs, given that it opens toward its +Y."""


class Sort(NamedTuple):
    ifc_class: str
    predefined: str = "NOTDEFINED"


_FURNISHINGS = (
    "nightstand", "wardrobe", "dresser", "cabinet", "wall_cabinet", "counter", "stove", "fridge", "dishwasher",
    "washing_machine", "tv", "rug", "picture", "mirror", "curtain", "lamp", "plant", "rack", "workbench",
)  # fmt: skip

PROXY = Sort("IfcBuildingElementProxy")

# The first entry that fits counts.
FABRIC = {
    "door": Sort("IfcDoor", "DOOR"),
    "window": Sort("IfcWindow", "WINDOW"),
    "wall": Sort("IfcWall"),
    "beam": Sort("IfcBeam"),
    "roof": Sort("IfcRoof"),
    "floor": Sort("IfcSlab", "FLOOR"),
    "ceiling": Sort("IfcCovering", "CEILING"),
    "stairs": Sort("IfcStair"),
    "column": Sort("IfcColumn"),
    "railing": Sort("IfcRailing"),
    "terrain": Sort("IfcGeographicElement", "TERRAIN"),
}
FITTINGS = {
    **{word: Sort("IfcFurniture", word.upper()) for word in ("bed", "chair", "desk", "sofa", "table", "shelf")},
    **dict.fromkeys(("armchair", "office_chair", "stool"), Sort("IfcFurniture", "CHAIR")),
    "coffee_table": Sort("IfcFurniture", "TABLE"),
    "bookshelf": Sort("IfcFurniture", "SHELF"),
    "toilet": Sort("IfcSanitaryTerminal", "TOILETPAN"),
    "basin": Sort("IfcSanitaryTerminal", "WASHHANDBASIN"),
    "bathtub": Sort("IfcSanitaryTerminal", "BATH"),
    "shower": Sort("IfcSanitaryTerminal", "SHOWER"),
    "sink": Sort("IfcSanitaryTerminal", "SINK"),
    **dict.fromkeys((FURNITURE, *_FURNISHINGS), Sort("IfcFurniture")),
}

READ_AS: dict[tuple[str, str | None], str] = {
    ("IfcSlab", "ROOF"): "roof",
    ("IfcSlab", "LANDING"): "stairs",
    ("IfcSlab", None): "floor",
    ("IfcCovering", "FLOORING"): "floor",
    ("IfcCovering", "ROOFING"): "roof",
    ("IfcCovering", "CEILING"): "ceiling",
    ("IfcCurtainWall", None): "wall",
    ("IfcStairFlight", None): "stairs",
    ("IfcRamp", None): "stairs",
    ("IfcRampFlight", None): "stairs",
    ("IfcMember", None): "beam",
    ("IfcSite", None): "terrain",
    ("IfcGeographicElement", "TERRAIN"): "terrain",
    **{(sort.ifc_class, None): word for word, sort in FABRIC.items() if word not in ("ceiling", "terrain")},
}
"""What is read as each tag, by class and predefined type. None stands for any."""
