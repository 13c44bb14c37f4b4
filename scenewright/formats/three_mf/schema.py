"""The names that reading and writing 3MF share."""

from scenewright.formats.conventions import Convention

USUAL = Convention(0.001, "z")
UNITS = {"micron": 1e-6, "millimeter": 0.001, "centimeter": 0.01, "inch": 0.0254, "foot": 0.3048, "meter": 1.0}

CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
MATERIALS = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
PRODUCTION = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
START_PART = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"

MODEL_PATH = "3D/3dmodel.model"
RELATIONSHIPS_PATH = "_rels/.rels"
SHIFT = "scenewright:shift"
"""In our metadata, how far everything was moved to lie on the bed."""
