"""STL: bare triangles for slicers."""
