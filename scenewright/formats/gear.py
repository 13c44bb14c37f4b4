"""What the readers of cameras and lights share."""

import math


def spot_cone(inner: float, outer: float) -> dict[str, float]:
    """The half angles of a spot light, in radians, brought into the range that glTF allows."""
    outer = min(max(outer, 1e-4), math.pi / 2)
    return {"innerConeAngle": min(max(inner, 0.0), outer * (1 - 1e-6)), "outerConeAngle": outer}
