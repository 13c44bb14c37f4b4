"""What a kind may ask for. docs/kinds.md states the same numbers."""

import math

from scenewright.core.errors import SceneError

MAX_PARAMETERS = 100
MAX_PARAMETER_BYTES = 500_000
MAX_DESCRIPTION_LENGTH = 2_000
MAX_STEPS = 1_000
MAX_NESTED_STEPS = 5_000
"""For one object, counting the steps of the kinds that it contains."""
MAX_PARTS = 10_000
MAX_NESTING = 8
MAX_EXPRESSION_LENGTH = 500
MAX_EXPRESSION_DEPTH = 40


def check_spacing(spacing: float, length: float, parts_each: int, others: int = 0) -> None:
    """For parts that repeat along a line, with `others` besides."""
    least = length * parts_each / (MAX_PARTS - others - 10)
    if spacing < least:
        raise SceneError(
            f"a spacing of {spacing:g} m over {length:.4g} m makes over {MAX_PARTS:,} parts. "
            f"Use at least {math.ceil(least * 100) / 100:g} m.",
            "limit_exceeded",
        )
