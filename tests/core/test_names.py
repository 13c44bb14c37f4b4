import random

import pytest

from scenewright import SceneError
from scenewright.core import names


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Red Cube", "red_cube"),
        ("RED-CUBE", "red_cube"),
        ("RedCube", "red_cube"),
        ("  __red   cube!! ", "red_cube"),
        ("HTTPServer", "http_server"),
        ("TVs", "tvs"),
        ("3D box", "3d_box"),
        ("Ｒｅｄ　Ｃｕｂｅ", "red_cube"),
        ("Straße", "strasse"),
        ("cafe\u0301", "café"),
        ("桌子", "桌子"),
        ("कुर्सी", "कुर्सी"),
        ("КрасныйКуб", "красный_куб"),
    ],
)
def test_normal_forms(typed, name):
    assert names.normalise(typed) == name


def test_normalising_twice_changes_nothing():
    rng = random.Random(1)
    for _ in range(5000):
        text = "".join(chr(rng.choice([rng.randrange(32, 127), rng.randrange(0x80, 0x3400)])) for _ in range(6))
        once = names.normalise(text)
        assert names.normalise(once) == once, text


def test_a_taken_name_gets_the_first_free_number(scene):
    added = [scene.add_primitive(name).name for name in ["table", "chair", "chair", "table", "chair", "chair"]]
    assert added == ["table", "chair", "chair_2", "table_2", "chair_3", "chair_4"]
    scene.delete("chair_2")
    assert [scene.add_primitive("chair").name for _ in range(2)] == ["chair_2", "chair_5"]


@pytest.mark.parametrize("name", ["", "!!!", "node_17", "Node 3", "a" * 5000, 7])
def test_unusable_names_are_refused(scene, name):
    with pytest.raises(SceneError, match="name"):
        scene.add_primitive(name)


def test_numbering_never_makes_a_name_that_looks_like_an_id(scene):
    made = [scene.add_primitive("node").name for _ in range(3)] + list(scene.duplicate("node", 2).names)
    assert len(set(made)) == 5
    assert all(names.parse_id(name) is None for name in made)


def test_the_longest_name_can_be_numbered_and_found(scene):
    scene.add_primitive("a" * 120)
    assert scene.exists(scene.add_primitive("a" * 120).name)


def test_ids_work_as_names_and_are_never_reused(scene):
    first = scene.add_primitive("a")
    assert scene.move(first.id, dx=1).name == "a"
    scene.undo(2)
    assert scene.add_primitive("a").id != first.id


@pytest.mark.parametrize(
    ("pattern", "count"),
    [("box_1", 1), ("Box_1?", 3), ("Box *", 12), ("[", 0), ("box_[12]", 1), (".*", 12), ("ox*", 0), ("*a" * 60, 0)],
)
def test_patterns_are_whole_name_globs(scene, pattern, count):
    for number in range(1, 13):
        scene.add_primitive(f"box_{number}")
    assert len(scene.query(pattern)) == count
