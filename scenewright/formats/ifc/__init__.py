"""IFC, in which buildings pass between architects' programs. It needs ifcopenshell."""
