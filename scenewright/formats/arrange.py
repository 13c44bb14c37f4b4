"""From a file's forest to the nodes that join a scene: in metres with Y up, at the wanted size and place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import dist
from typing import Any

from scenewright.components import Copyright
from scenewright.core.errors import SceneError, listed
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.formats.conventions import METRES, NATIVE, SIDES, Convention
from scenewright.formats.forest import AT_ORIGIN, Forest
from scenewright.formats.limits import MAX_PLACED_TRIANGLES, check_limit
from scenewright.formats.pivots import base_of, is_off_centre, on_their_bases
from scenewright.geometry import transform
from scenewright.geometry.bounds import Bounds, extent
from scenewright.geometry.transform import IDENTITY, ZERO, Matrix, Vec3
from scenewright.spatial.lengths import length_text

_SMALLEST_USUAL = 0.01
_LARGEST_USUAL = {"object": 25.0, "scene": 500.0}


def converted(forest: Forest, convention: Convention, fit: Mapping[str, float]) -> list[Node]:
    """The forest in the scene's units and axes, or scaled evenly to the largest size within the sides in `fit`."""
    nodes = list(forest.nodes.values())
    placed = sum(len(node.mesh.faces) for node in nodes if node.mesh)
    check_limit(placed, MAX_PLACED_TRIANGLES, "triangles, counting every instance")
    factor = convention.unit
    if forest.own and convention != NATIVE:  # Our writers convert at the top nodes, so that is where it is undone.
        back = transform.invert(convention.from_scene)
        nodes, factor = [node if node.parent else _reposed(node, back) for node in nodes], 1.0
    elif convention.up != NATIVE.up:
        nodes = _upright(forest.nodes, convention.turn)
    if fit:
        factor = _fitting_factor(nodes, fit)
    if factor != 1:
        moved = cache(lambda mesh: mesh.with_flat_sides_scaled((factor, factor, factor)))
        nodes = [_scaled(node, factor) for node in nodes]
        nodes = [replace(n, mesh=moved(n.mesh)) if n.mesh and not all(n.mesh.extent) else n for n in nodes]
    return nodes


def on_base(nodes: list[Node]) -> list[Node]:
    """The model with the middle of its underside at the origin, and each object's origin under that object."""
    store = Store(nodes)
    box = store.world.bounds_of(node.id for node in nodes if node.has_shape)
    if box is None:
        return nodes

    def centred(node: Node) -> Node:
        x, y, z = (round(length, 8) + 0.0 for length in transform.subtract(node.position, base_of(box)))
        return replace(node, position=(x, y, z))

    return [node if node.parent else centred(node) for node in on_their_bases(store)]


def as_object(forest: Forest, nodes: list[Node], name: str, position: Vec3) -> list[Node]:
    """One object, first in the list, at the file's origin, unturned and unscaled, with all else as its parts."""
    roots = [node for node in nodes if node.parent is None]
    top = roots[0]
    if len(roots) > 1 or (top.position, top.rotation, top.scale) != AT_ORIGIN or top.primitive in ("camera", "light"):
        top = Node(max(forest.nodes) + 1, name, "model")
    parts = [
        # A namesake would use up the "_2" that the next import of this file should get.
        replace(
            n, name=f"{name}_part" if n.name == name else n.name, parent=n.parent or top.id, part=True, locked=False
        )
        for n in nodes
        if n is not top
    ]
    kind = "model" if top.primitive == "group" else top.primitive
    return [_credited(forest, replace(top, name=name, primitive=kind, position=position, locked=False), True), *parts]


def as_scene(forest: Forest, nodes: list[Node], name: str | None, position: Vec3) -> list[Node]:
    """Separate objects, or with `name` a group of them, first in the list."""
    if name is not None:
        group = _credited(forest, Node(max(forest.nodes) + 1, name, "group", position=position), True)
        return [group, *(node if node.parent else replace(node, parent=group.id) for node in nodes)]
    if forest.properties:
        forest.source.warn("The extras of the file as a whole were dropped. With name, its group keeps them.")
    if position != ZERO:
        nodes = [
            n if n.parent else replace(n, position=transform.tidy(transform.add(n.position, position))) for n in nodes
        ]
    return [node if node.parent else _credited(forest, node, False) for node in nodes] if forest.copyright else nodes


def size_warning(size: Vec3, convention: Convention, mode: str) -> str | None:
    """A hint where a model's size suggests that it was drawn in other units."""
    longest = max(size)
    if not longest or _SMALLEST_USUAL <= longest <= _LARGEST_USUAL[mode]:
        return None
    others = [
        f"{longest / convention.unit * METRES[name]:.3g} m with units='{name}'" for name in ("m", "cm", "mm", "in")
    ]
    return (
        f"Suspicious size: it is {length_text(longest, 3)} across, read with {convention}. "
        f"It would be {', '.join(others)}. "
        "If that is wrong, undo and import again with units, or with width, height or depth."
    )


def origin_warning(box: Bounds, origin: Vec3) -> str | None:
    """A hint where a model would swing away when it is turned. `box` and `origin` are in the world."""
    (x0, y0, z0), (x1, y1, z1) = transform.subtract(box[:3], origin), transform.subtract(box[3:], origin)
    if not is_off_centre((x0, y0, z0, x1, y1, z1)):
        return None
    base = base_of(box)
    gap = dist(base, origin)
    away = f"{gap:,.2f} m" if gap >= 0.1 else length_text(gap, 3)
    return (
        f"The model is far from its origin, {away}, and turns and scales about that origin. "
        f"To turn it in place, undo and import with origin='base'; position={[round(n, 6) for n in base]} "
        "then keeps it where it is."
    )


def renaming_warning(nodes: list[Node], given: Sequence[str]) -> str | None:
    """Says which of the objects among `nodes` did not get their own names."""
    wanted = (node.name for node in nodes if not node.part)
    changes = [f"{old} is {new}" for old, new in zip(wanted, given, strict=True) if old != new]
    return f"Some names were taken, so {listed(changes)}." if changes else None


def _credited(forest: Forest, node: Node, whole: bool) -> Node:
    """`node` with the file's copyright, and its properties too if it stands for the `whole` file."""
    fields: dict[str, Any] = {}
    if forest.copyright and not forest.own:  # Our own files say whose each node is.
        node = node.carrying(Copyright(forest.copyright[:2000]))
    if whole and forest.properties:
        fields["properties"] = forest.checked_properties(node.name, {**forest.properties, **node.properties})
    return replace(node, **fields) if fields else node


def _reposed(node: Node, before: Matrix, after: Matrix = IDENTITY) -> Node:
    matrix = transform.multiply(
        transform.multiply(before, transform.compose(node.position, node.rotation, node.scale)), after
    )
    position, rotation, scale = transform.decompose(matrix, node.scale if after == IDENTITY else transform.ONE)
    return replace(node, position=position, rotation=rotation, scale=scale)


def _upright(nodes: Mapping[int, Node], turn: Matrix) -> list[Node]:
    """Meshes take the turn themselves, so that what stood upright in the file has no rotation in the scene."""
    turned = cache(lambda mesh: mesh.transformed(turn))

    def frame(node: Node) -> Matrix:
        """Primitives, cameras and lights have axes with a meaning, which stay."""
        return turn if node.mesh or node.primitive in ("group", "model") else IDENTITY

    result = []
    for node in nodes.values():
        node = _reposed(node, turn if node.parent is None else frame(nodes[node.parent]), transform.invert(frame(node)))
        if node.mesh:
            width, depth, height = node.dimensions
            node = replace(node, mesh=turned(node.mesh), dimensions=(width, height, depth))
        result.append(node)
    return result


def _fitting_factor(nodes: list[Node], fit: Mapping[str, float]) -> float:
    store = Store(nodes)
    box = store.world.bounds_of(node.id for node in nodes if node.has_shape)
    if box is None:
        raise SceneError(f"The file has no shape to fit. Leave out {' and '.join(fit)}.")
    size = dict(zip(SIDES, extent(box), strict=True))
    factors = [wanted / size[side] for side, wanted in fit.items() if size[side] > 1e-9 * max(size.values())]
    if not factors:
        raise SceneError(f"The model is flat and has no {' or '.join(fit)} to fit. Send another side.")
    return min(factors)


def _scaled(node: Node, factor: float) -> Node:
    """Lengths take the factor, not the scale, which anything attached later would inherit."""
    by = (factor, factor, factor)
    position, dimensions = transform.tidy(transform.times(node.position, by)), transform.times(node.dimensions, by)
    components = tuple(component.scaled(factor) for component in node.components)
    return replace(node, position=position, dimensions=dimensions, components=components)
