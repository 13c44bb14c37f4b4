"""USD cameras and lights."""

import math
from typing import Any

from pxr import UsdGeom, UsdLux

from scenewright.components import Camera, Light
from scenewright.formats.gear import spot_cone
from scenewright.formats.usd.syntax import LUMENS_A_WATT

LIGHTS = ("DistantLight", "SphereLight", "RectLight", "DiskLight")


def camera_of(prim: Any, time: Any) -> Camera:
    camera = UsdGeom.Camera(prim).GetCamera(time)
    width, height = _positive(camera.horizontalAperture), _positive(camera.verticalAperture)
    near = _positive(camera.clippingRange.min)
    far = max(_positive(camera.clippingRange.max), 2 * near)
    if prim.GetAttribute("projection").Get(time) == "orthographic":  # Apertures are in tenths of a unit.
        return Camera(near, far, xmag=width / 20, ymag=height / 20)
    angle = 2 * math.atan(height / 2 / _positive(camera.focalLength))
    return Camera(near, far, angle, width / height)


def light_of(prim: Any, time: Any) -> Light:
    def given(name: str) -> Any:
        older = prim.GetAttribute(name)  # Before 2021, these had no prefix.
        return (older if older and older.HasAuthoredValue() else prim.GetAttribute(f"inputs:{name}")).Get(time)

    intensity = _positive(given("intensity")) * 2 ** min(given("exposure"), 64) * LUMENS_A_WATT
    light: dict[str, Any] = {"type": "directional", "color": [min(_positive(c, 0), 1.0) for c in given("color")]}
    if prim.GetTypeName() == "SphereLight":
        light["type"] = "point"
        intensity *= 1 / 4 if given("normalize") else math.pi * _positive(given("radius")) ** 2
        if prim.HasAPI(UsdLux.ShapingAPI) and (angle := _positive(given("shaping:cone:angle"))) < 90:
            outer = math.radians(angle)
            light |= {
                "type": "spot",
                "spot": spot_cone(outer * (1 - _positive(given("shaping:cone:softness"), 0)), outer),
            }
    elif prim.GetTypeName() != "DistantLight":
        is_disk = prim.GetTypeName() == "DiskLight"
        area = math.pi * _positive(given("radius")) ** 2 if is_disk else _positive(given("width") * given("height"))
        intensity *= 1 if given("normalize") else area
        light |= {"type": "spot", "spot": spot_cone(0, math.pi / 2), "extras": {"size": float(f"{area**0.5:.6g}")}}
    return Light.from_json(light | {"intensity": _positive(intensity, 0)})


def _positive(value: float, least: float = 1e-9) -> float:
    """Without the noise of single precision, and `least` in place of anything smaller or not finite."""
    return float(f"{value:.7g}") if least < value < math.inf else least
