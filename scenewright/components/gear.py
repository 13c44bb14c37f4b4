"""Cameras and lights. Both look along their node's -Z, and are stored as glTF spells them."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from scenewright.core.component import Component
from scenewright.geometry.transform import ONE, Vec3


@dataclass(frozen=True)
class Camera(Component, key="camera"):
    """A perspective camera has `yfov`, in radians. An orthographic one has `xmag` and `ymag`, half its view's sides."""

    built = True

    znear: float
    zfar: float | None = None
    yfov: float | None = None
    aspect_ratio: float | None = None
    xmag: float | None = None
    ymag: float | None = None

    def __post_init__(self) -> None:
        is_orthographic = self.xmag is not None and self.ymag is not None and self.zfar is not None
        if not (is_orthographic if self.yfov is None else self.yfov > 0) or self.znear < 0:
            raise ValueError("a camera needs yfov, or xmag, ymag and zfar")

    def to_json(self) -> dict[str, Any]:
        projection = "orthographic" if self.yfov is None else "perspective"
        lens = {"yfov": self.yfov, "aspectRatio": self.aspect_ratio, "xmag": self.xmag, "ymag": self.ymag}
        lens |= {"znear": self.znear, "zfar": self.zfar}
        return {"type": projection, projection: {key: value for key, value in lens.items() if value is not None}}

    @classmethod
    def from_json(cls, value: Any) -> Self:
        lens = value[value["type"]]
        return super().from_json({key.replace("aspectRatio", "aspect_ratio"): lens[key] for key in lens})

    def scaled(self, factor: float) -> Self:
        zfar, xmag, ymag = (length and length * factor for length in (self.zfar, self.xmag, self.ymag))
        return replace(self, znear=self.znear * factor, zfar=zfar, xmag=xmag, ymag=ymag)


@dataclass(frozen=True)
class Light(Component, key="light"):
    """`color` is linear. `intensity` is in candela, or in lux for a directional light."""

    built = True

    type: Literal["directional", "point", "spot"]
    color: Vec3 = ONE
    intensity: float = 1.0
    range: float | None = None
    inner_cone: float = 0.0
    outer_cone: float = math.pi / 4
    """The half angles of a spot light, in radians."""
    size: float = 0.0
    """The side of a square panel. glTF has no such light, so it is a spot light there, as wide as can be."""

    def __post_init__(self) -> None:
        if min(self.size, self.intensity, self.range or 0, self.inner_cone) < 0 or self.outer_cone <= 0:
            raise ValueError("a light's intensity, range and cone must not be negative")

    def to_json(self) -> dict[str, Any]:
        spelled: dict[str, Any] = {"type": self.type, "color": list(self.color), "intensity": self.intensity}
        if self.range is not None:
            spelled["range"] = self.range
        if self.type == "spot":
            spelled["spot"] = {"innerConeAngle": self.inner_cone, "outerConeAngle": self.outer_cone}
        if self.size:
            spelled["extras"] = {"size": self.size}
        return spelled

    @classmethod
    def from_json(cls, value: Any) -> Self:
        given = dict(value)
        extras = given.pop("extras", {})
        cone = {f"{key.removesuffix('ConeAngle')}_cone": angle for key, angle in given.pop("spot", {}).items()}
        return super().from_json(given | cone | extras)

    def scaled(self, factor: float) -> Self:
        return replace(self, range=self.range and self.range * factor, size=self.size * factor)
