"""glTF 2.0, as .glb and .gltf."""
