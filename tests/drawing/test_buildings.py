"""Plans of buildings, whose room model states its openings."""

import itertools
from pathlib import Path

import pytest
import shapely

from scenewright.drawing.marks import Arc
from tests.drawing.marks import drawn, lines, measurements, texts, words

HALL = {"name": "hall", "outline": [[0, 0], [7, 0], [7, 3], [4, 3], [4, 6], [0, 6]]}
STUDIO = {"name": "studio", "outline": [[7, 0], [11, 0], [8, 4], [7, 3]]}


@pytest.mark.parametrize("into", ["hall", "studio"])
def test_an_arc_is_on_the_hinged_jamb_and_in_the_room_that_the_door_opens_into(tools, into):
    jambs = []
    for hinge in ("left", "right"):
        door = {"kind": "door", "room": "hall", "to": "studio", "hinge": hinge, "opens_into": into}
        tools.call("add_building", name="house", rooms=[HALL, STUDIO], openings=[door])
        (arc,) = (mark for mark in drawn(tools.scene).marks if isinstance(mark, Arc))
        left, bottom, right, top = arc.flattened().shape.bounds
        assert (left, right) == pytest.approx((7.06, 7.96) if into == "studio" else (6.04, 6.94))
        assert (bottom, top) == pytest.approx((-1.95, -1.05))
        jambs.append(arc.centre[1])
        tools.call("undo_last")
    assert sorted(jambs) == pytest.approx([-1.95, -1.05])


def test_slanted_and_l_shaped_rooms(tools, dxf):
    window = {"kind": "window", "room": "studio", "at": [9.5, 2], "width": 1.4}
    sliding = {"kind": "sliding_door", "room": "hall", "wall": "left", "width": 2}
    rooms = tools.call("add_building", name="house", rooms=[HALL, STUDIO], openings=[window, sliding])["rooms"]
    space = dxf()
    assert {f"{room['area']:.1f} m²" for room in rooms} <= set(words(space))
    assert {1400, 2000, 6880, 6120} <= set(measurements(space))
    assert not space.query("ARC")
    outlines = [shapely.Polygon(line.get_points("xy")) for line in space.query('*[layer=="ROOM_OUTLINES"]')]
    assert sorted(one.area / 1e6 for one in outlines) == pytest.approx(sorted(room["area"] for room in rooms), abs=1e-3)
    drawing = drawn(tools.scene)
    outlines = [text.outline() for text in texts(drawing)]
    assert not any(one.intersects(other) for one, other in itertools.combinations(outlines, 2))
    assert not lines(drawing, "WALLS").intersects(outlines).any()


def test_walls_have_no_seams_when_turned_and_an_open_boundary_is_dotted(tools):
    tools.call("add_building", name="house", rooms=[HALL | {"open_to": ["studio"]}, STUDIO], roof="gable")
    straight = drawn(tools.scene)
    assert lines(straight, "ROOMS").bounds[::2] == pytest.approx((7, 7), abs=0.07)
    assert lines(straight, "OVERHEAD").is_empty
    tools.call("transform_object", name="house", rotation=[0, 33, 0])
    assert lines(drawn(tools.scene), "WALLS").length == pytest.approx(lines(straight, "WALLS").length, abs=0.01)


def test_a_door_that_stands_open_is_drawn_and_counted_as_a_closed_one(tools):
    door = {"kind": "door", "name": "entry", "room": "hall", "wall": "left"}
    tools.call("add_building", name="house", rooms=[HALL], openings=[door])

    def handed_over():
        path = tools.call("export_scene", path="pieces.csv", schedule=True)["path"]
        return lines(drawn(tools.scene), "DOORS").normalize().wkt, Path(path).read_bytes()

    closed = handed_over()
    tools.call("update_object", name="entry", parameters={"open": 80})
    assert handed_over() == closed
