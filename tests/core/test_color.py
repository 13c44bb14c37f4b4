import pytest

from scenewright import SceneError
from scenewright.core import color


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("#F00", "#ff0000"),
        ("f00", "#ff0000"),
        (" 3366CC ", "#3366cc"),
        ("Light Blue", "#add8e6"),
        ("rgb(255, 128, 0)", "#ff8000"),
        ("rgb(100% 0% 0%)", "#ff0000"),
        ("红", "#ff0000"),
        ("红色", "#ff0000"),
        ("紅色", "#ff0000"),
        ("深蓝色", "#00008b"),
        ("浅紫色", "#c080c0"),
    ],
)
def test_accepted_forms(typed, stored):
    assert color.parse_color(typed) == stored


@pytest.mark.parametrize("typed", ["#GGGGGG", "#12345", "#ff00008", "rgb(300,0,0)", "", "色", None, (1, 0), -1])
def test_anything_else_is_refused(typed):
    with pytest.raises(SceneError, match="is not a colour"):
        color.parse_color(typed)


def test_a_typo_gets_a_suggestion():
    with pytest.raises(SceneError, match="'purple'"):
        color.parse_color("purpel")


@pytest.mark.parametrize(
    "word", ["red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "black", "white", "gray"]
)
def test_each_family_holds_its_own_word(word):
    assert color.family(color.parse_color(word)) == word


def test_linear_light_round_trips():
    assert color.to_linear("#808080")[0] == pytest.approx(0.2159, abs=1e-4)
    for level in range(256):
        gray = "#" + f"{level:02x}" * 3
        assert color.from_linear(color.to_linear(gray)) == gray
