"""A tinted area with a painted border."""

from collections.abc import Iterator, Sequence

import numpy as np
from manifold3d import CrossSection, JoinType

from scenewright import Part
from scenewright.components import Zone
from scenewright.core.material import Material
from scenewright.geometry import transform
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.profiles import closed_outline, prism_mesh
from scenewright.kinds.kind import refusing

_TINT_THICKNESS = 0.002
_BORDER_THICKNESS = 0.004
_BORDER_WIDTH = 0.08


def zone(
    outline: Sequence[Sequence[float]] | None, width: float, depth: float, keep_clear: bool, headroom: float, color: str
) -> Iterator[Part]:
    if outline is None:
        outline = [(x * width / 2, z * depth / 2) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    given = [(point[0], point[-1]) for point in outline if isinstance(point, Sequence)]
    with refusing():
        corners = [(x, z) for x, z in closed_outline(given, "outline", "[x, z]").tolist()]
    tint = prism_mesh(corners, _TINT_THICKNESS).transformed(transform.compose((0.0, _TINT_THICKNESS / 2, 0.0)))
    paint = Material(color, 0.8, opacity=0.3, alpha_mode="blend")
    yield Part("", mesh=tint, material=paint, components=[Zone(tuple(corners), headroom, keep_clear)])
    yield Part("border", mesh=_border(corners, min(tint.extent[::2])), material=Material(color, 0.8), role="main")


def _border(corners: Sequence[tuple[float, float]], narrowest: float) -> Mesh:
    area = CrossSection([np.array(corners[::-1]) * (1, -1)])
    band = area - area.offset(-min(_BORDER_WIDTH, narrowest / 10), JoinType.Miter)
    solid = band.extrude(_BORDER_THICKNESS).to_mesh64()
    return Mesh(np.asarray(solid.vert_properties)[:, [0, 2, 1]] * (1, 1, -1), solid.tri_verts)
