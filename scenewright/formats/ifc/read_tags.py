"""The tags that tell the rest of Scenewright what an imported element is."""

from dataclasses import replace
from typing import Any

import numpy as np
from ifcopenshell.util import element as elements

from scenewright.core.store import Store
from scenewright.formats.arrange import converted
from scenewright.formats.conventions import Convention
from scenewright.formats.forest import Forest
from scenewright.formats.ifc.vocabulary import FITTINGS, FURNITURE, READ_AS
from scenewright.geometry.bounds import centre
from scenewright.geometry.relief import heights
from scenewright.spatial import bodies

_ROOF_DEPTH = 0.6


def tags_of(product: Any) -> tuple[str, ...]:
    predefined = elements.get_predefined_type(product)
    whole: Any = elements.get_aggregate(product)
    if product.is_a("IfcSlab") and whole is not None and whole.is_a("IfcRoof"):
        predefined = "ROOF"
    for (ifc_class, wanted), word in READ_AS.items():
        if wanted in (None, predefined) and product.is_a(ifc_class):
            return (word, bodies.CEILING, bodies.FIXED) if word == "roof" else (word, bodies.FIXED)
    words = [word for word, sort in FITTINGS.items() if sort.predefined == predefined != "NOTDEFINED"][:1]
    if product.is_a("IfcFurnishingElement"):
        return (FURNITURE, *words)
    return (*words, bodies.FIXED) if product.is_a("IfcFlowTerminal") else (bodies.FIXED,)


def tag_rafters(forest: Forest) -> None:
    """Beams close under a roof go with it, in cutaways and plans."""
    beams, roofs = ([node.id for node in forest.nodes.values() if tag in node.tags] for tag in ("beam", "roof"))
    if not (beams and roofs):
        return
    store = Store(converted(forest, Convention(1.0, "z"), {}))
    x, y, z = np.array([centre(bodies.shape_of(store, beam).bounds) for beam in beams]).T
    under = np.zeros(len(beams), bool)
    for roof in roofs:
        under |= np.abs(heights(bodies.shape_of(store, roof), x, z) - y) < _ROOF_DEPTH
    for beam in (forest.nodes[one] for one in np.array(beams)[under].tolist()):
        forest.nodes[beam.id] = replace(beam, tags=tuple(dict.fromkeys((*beam.tags, "roof", bodies.CEILING))))
