"""PLY: one mesh with vertex colours, as scanners write it."""
