"""Floor plans as SVG, PDF and DXF. `scenewright.drawing` decides everything; these only spell it out."""
