"""Ways to read a drawing or a schedule."""

import csv
from pathlib import Path

import shapely

from scenewright.drawing.level import Level
from scenewright.drawing.marks import Lines, Text
from scenewright.drawing.notes import notes_for
from scenewright.drawing.plan import plan_of
from scenewright.drawing.sheet import bare_drawing, choose_sheet


def drawn(scene, level=None, labels=False, scale=None):
    plan = plan_of(Level(scene.ledger.store, level))
    page = plan, notes_for(plan, labels, None)
    return bare_drawing(*page, choose_sheet([page], scale))


def lines(drawing, layer):
    shapes = [mark.shape for mark in drawing.flattened() if isinstance(mark, Lines) and mark.layer.name == layer]
    return shapely.union_all([shape.boundary if shape.area else shape for shape in shapes])


def texts(drawing):
    return [mark for mark in drawing.flattened() if isinstance(mark, Text)]


def words(space):
    return [entity.plain_text() for entity in space.query("TEXT MTEXT")]


def measurements(space):
    return [round(dimension.get_measurement()) for dimension in space.query("DIMENSION")]


def schedule(tools, **arguments):
    envelope = tools.envelope("export_scene", path="pieces.csv", schedule=True, **arguments)
    with Path(envelope["data"]["path"]).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), envelope
