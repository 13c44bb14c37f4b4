"""Transforms, meshes and primitive shapes. Nothing here knows about a scene."""
