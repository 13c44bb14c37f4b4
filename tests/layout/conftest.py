import pytest


@pytest.fixture
def room(scene):
    """Makes the scene's one room, with a door at the front left and a window at the back."""

    def make(width=5, depth=4.5, **building):
        openings = [
            {"kind": "door", "name": "door", "room": "room", "wall": "front", "offset": 0.6 - width / 2, "width": 0.8},
            {"kind": "window", "name": "window", "room": "room", "wall": "back"},
        ]
        scene.add_building(rooms=[{"name": "room", "size": [width, depth]}], openings=openings, **building)
        return scene

    return make
