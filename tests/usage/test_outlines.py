"""Outlines in plan stay valid wherever a piece is put, since every overlay relies on that."""

import random

import shapely

from scenewright.drawing.level import Level
from scenewright.drawing.plan import plan_of
from scenewright.usage.forms import place_all
from scenewright.usage.site import Site


def test_furniture_has_a_valid_outline_at_any_place_and_turn(scene):
    chance, kinds = random.Random(1), ("chair", "bed", "toilet", "sink", "shower", "office_chair", "plant", "sofa")
    for kind in kinds * 6:
        place = (round(chance.uniform(-20, 20), 3), 0, round(chance.uniform(-20, 20), 3))
        scene.add_object(kind, position=place, rotation=(0, chance.choice((0, 90, 180, 270, 37)), 0))
    items = Site(scene.ledger.store, scene.kinds).near((-30, 0, -30, 30, 2, 30))
    assert len(items) == 48
    assert shapely.is_valid([item.outline(0.202, 1.8) for item in items]).all()
    assert shapely.is_valid(place_all([(item.solid, item.solid.own_outline(0.02, 1.4)) for item in items])).all()
    assert shapely.is_valid([figure.area for figure in plan_of(Level(scene.ledger.store, None)).figures]).all()
