import math
import random

import pytest

from scenewright import SceneError
from scenewright.kinds.expressions import Expression

PARAMETERS = {"w": 60, "h": 2.5, "lid": True, "paint": "red", "宽": 4}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=w/2 - 5", 25),
        ("= -2**2 + 7 // 2 + 7 % 4", 2),
        ("=h if lid and not w < 10 else 0", 2.5),
        ("=1 < h <= 2", False),
        ("=min(w, h, 3) + max(1, 2) + abs(-1)", 5.5),
        ("=round(h) + round(pi, 2) + floor(0.3 / 0.1) + ceil(0.1)", 10.14),
        ("=sin(30) + cos(90) + tan(45) + sqrt(宽)", 3.5),
        ("=0 if lid else 1/0", 0),
        ("=paint", "red"),
    ],
)
def test_values(text, expected):
    assert Expression(text).value(PARAMETERS) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("=", "=1 +", "=w.real", "=[1]", "='a' * 9", "=paint * 9", "=lambda: 1", "=(x := 1)", "=open('f')", "=2^3"),
        *(
            "=9**9**9",
            "=1e308 * 10",
            "=1e999",
            "=sqrt(-1)",
            "=(-8) ** 0.5",
            "=1 % 0",
            "=round(1, 999)",
            "=min()",
            "=1j",
        ),
        *("=" + "(" * 240 + "1" + ")" * 240, "=" + "-" * 400 + "1", "=" + "1+" * 5000 + "1", "=1\0", "=" + "9" * 400),
    ],
)
def test_all_else_is_refused(text):
    with pytest.raises(SceneError):
        Expression(text).value(PARAMETERS)


def test_any_text_gives_a_finite_value_or_a_clear_error():
    rng = random.Random(1)
    pieces = [*"()+-*/%<>=,.[]'\\\n\ud800_", "**", "//", "w", "h", "lid", "paint", "0", "9", "1e300", " if ", " else "]
    pieces += [" and ", " not ", "min(", "sqrt(", "round(", "tan(", "pi", "__class__"]
    values = 0
    for _ in range(6000):
        try:
            value = Expression("=" + "".join(rng.choices(pieces, k=rng.randint(1, 7)))).value(PARAMETERS)
        except SceneError:
            continue
        values += 1
        assert value == "red" or math.isfinite(value)
    assert values > 100


def test_arithmetic_agrees_with_python():
    rng = random.Random(2)

    def term(depth):
        if not depth:
            return rng.choice(["w", "h", str(rng.randint(1, 9))])
        a, b, c = (term(depth - 1) for _ in range(3))
        return rng.choice(
            [f"{a} {rng.choice('+-*')} {b}", f"({a}) / 4", f"max({a}, -{b})", f"({a} if {b} > {c} else 1)"]
        )

    for text in (term(rng.randint(1, 3)) for _ in range(300)):
        assert Expression(f"={text}").value(PARAMETERS) == pytest.approx(eval(text, {}, PARAMETERS))
