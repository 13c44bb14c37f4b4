"""A box with rounded edges, solid or hollow."""

from collections.abc import Iterator

from manifold3d import CrossSection, Manifold

from scenewright import Part, SceneError
from scenewright.geometry import rounded, solids
from scenewright.spatial.lengths import length_text

_STEPS_A_QUARTER = 24
_SLACK = 1 + 1e-9


def rounded_box(
    width: float, height: float, depth: float, radius: float | None, edges: str, wall: float
) -> Iterator[Part]:
    radius = min(width, height, depth) / 10 if radius is None else radius
    thickest = min(width / 2, depth / 2, height)
    if wall * _SLACK >= thickest:
        raise SceneError(
            f"a wall of {length_text(wall)} leaves no room inside. Make wall less than {_amount(thickest)}, "
            "or 0 for a solid box."
        )
    flat_sided = min(width, depth) / 2
    largest = min(flat_sided, height if wall else height / 2) if edges == "all" else flat_sided
    if radius > largest * _SLACK:
        other = f" With edges 'vertical' it can be {length_text(flat_sided)}." if flat_sided > largest else ""
        raise SceneError(
            f"a radius of {length_text(radius)} does not fit. Make radius at most {_amount(largest)}.{other}"
        )
    radius = min(radius, largest)
    if not wall:
        solid = _block(width, height, depth, radius, edges)
    else:
        # Both are made too tall and cut off, for a level rim. Their roundings share centres, for an even wall.
        tall = 2 * height + 2 * radius
        inside = _block(width - 2 * wall, tall, depth - 2 * wall, radius - wall, edges).translate((0, wall, 0))
        solid = (_block(width, tall, depth, radius, edges) - inside).trim_by_plane((0, -1, 0), -height)
    yield Part("body", mesh=solids.to_mesh(solid))


def _block(width: float, height: float, depth: float, radius: float, edges: str) -> Manifold:
    """With the middle of its underside at the origin."""
    if radius <= 1e-6 * min(width, depth):
        return Manifold.cube((width, height, depth)).translate((-width / 2, 0, -depth / 2))
    if edges == "all":
        mesh = rounded.rounded_box((width, height, depth), radius, _STEPS_A_QUARTER)
        return solids.of_triangles(mesh.vertices, mesh.faces).translate((0, height / 2, 0))
    corner = CrossSection.circle(radius, 4 * _STEPS_A_QUARTER)
    centres = [(x * (width / 2 - radius), z * (depth / 2 - radius)) for x in (-1, 1) for z in (-1, 1)]
    return CrossSection.batch_hull([corner.translate(centre) for centre in centres]).extrude(height).rotate((-90, 0, 0))


def _amount(metres: float) -> str:
    """The caller may be writing metres, or a recipe's millimetres."""
    text, plain = length_text(metres), f"{metres:.6g} m"
    return text if text == plain else f"{text} ({plain})"
