"""A flat to edit, and what must hold for every plan. Shapes are read from the meshes, and compared by shapely."""

from itertools import combinations

import pytest
import shapely

FLAT = {
    "name": "flat",
    "rooms": [
        {"name": "living", "size": [5, 4], "use": "living"},
        {"name": "kitchen", "size": [3, 4], "beside": "living", "side": "right", "open_to": ["living"]},
        {"name": "hall", "size": [8, 1.3], "beside": "living", "side": "back", "align": "left"},
        {"name": "bedroom", "size": [3.5, 3.6], "beside": "hall", "side": "back", "align": "left"},
        {"name": "bath", "size": [1.8, 3.6], "beside": "bedroom", "side": "right"},
        {"name": "study", "size": [2.46, 3.6], "beside": "bath", "side": "right"},
    ],
    "openings": [
        *(
            {"kind": "door", "name": f"{to}_door", "room": "hall", "to": to}
            for to in ("living", "bedroom", "bath", "study")
        ),
        {"kind": "door", "name": "entrance", "room": "hall", "wall": "right"},
        {"kind": "window", "name": "bedroom_window", "room": "bedroom", "wall": "back"},
    ],
}


def areas(scene, building="flat"):
    return {room["name"]: room["area"] for room in scene.get(building)["rooms"]}


def hit(tools, origin, direction):
    return tools.call("measure_scene", kind="ray", origin=origin, direction=direction)["name"]


def walls_between(scene, *rooms):
    return [wall for wall in scene.query(where={"tag": "wall"}) if set(wall["rooms"]) == set(rooms)]


def footprint(scene, thing):
    """The union of all its triangles, seen from above."""
    meshes = filter(None, (scene.mesh(name) for name in (thing.name, *thing.children)))
    triangles = [one for vertices, faces in meshes for one in shapely.polygons(vertices[faces][:, :, ::2])]
    return shapely.union_all([one for one in triangles if one.area > 1e-10], grid_size=1e-7)


def assert_sound(scene, building):
    """On one level: no two walls or floors overlap, and each room is what its walls leave of its centre lines."""
    below = {"under": building}
    walls, floors = (
        [footprint(scene, one) for one in scene.query(where=below | {"tag": tag})] for tag in ("wall", "floor")
    )
    for shapes in (walls, floors):
        assert all(a.intersection(b).area < 2e-5 for a, b in combinations(shapes, 2) if a.intersects(b))
    solid = shapely.union_all(walls)
    assert solid.difference(shapely.union_all(floors)).area < 1e-3
    for room in scene.query(where=below | {"tag": "room"}):
        centre_lines, inner = shapely.Polygon(room["parameters"]["outline"]), shapely.Polygon(room["outline"])
        assert room["area"] == pytest.approx(inner.area, abs=1e-4)
        assert centre_lines.difference(solid).symmetric_difference(inner).area < 1e-3
        if not room["parameters"]["open_to"]:
            assert inner.area == pytest.approx(centre_lines.buffer(-0.06, join_style="mitre").area, abs=5e-3)
