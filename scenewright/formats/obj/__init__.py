"""Wavefront OBJ with its MTL materials."""
