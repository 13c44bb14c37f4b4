"""Reading 3MF with the format's own library."""

import trimesh

from tests.support import require


def strictly(path):
    """lib3mf's model, and its meshes by name as trimesh solids."""
    try:
        import lib3mf
    except (ImportError, OSError):
        require(False, "lib3mf is not installed")
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    assert reader.GetWarningCount() == 0
    meshes, found = {}, model.GetMeshObjects()
    while found.MoveNext():
        mesh = found.GetCurrentMeshObject()
        assert mesh.IsManifoldAndOriented()
        vertices = [list(vertex.Coordinates) for vertex in mesh.GetVertices()]
        meshes[mesh.GetName()] = trimesh.Trimesh(vertices, [list(face.Indices) for face in mesh.GetTriangleIndices()])
    return model, meshes
