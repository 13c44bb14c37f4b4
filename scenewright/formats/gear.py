"""Cameras and lights, which nodes keep in their details as glTF spells them."""

import math
from collections.abc import Mapping
from typing import Any

_CAMERA_LENGTHS = ("znear", "zfar", "xmag", "ymag")


def spot_cone(inner: float, outer: float) -> dict[str, float]:
    """The half angles of a spot light, in radians, brought into the range that glTF allows."""
    outer = min(max(outer, 1e-4), math.pi / 2)
    return {"innerConeAngle": min(max(inner, 0.0), outer * (1 - 1e-6)), "outerConeAngle": outer}


def scaled_gear(details: Mapping[str, Any], factor: float) -> Mapping[str, Any]:
    """`details` with the lengths of its camera or light in another unit."""
    if factor == 1:
        return details
    if camera := details.get("camera"):
        lens = {
            key: value * factor if key in _CAMERA_LENGTHS else value for key, value in camera[camera["type"]].items()
        }
        return {**details, "camera": {**camera, camera["type"]: lens}}
    if (light := details.get("light")) and "range" in light:
        return {**details, "light": {**light, "range": light["range"] * factor}}
    return details
