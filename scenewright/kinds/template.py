"""What a builder made, ready to be given to any number of objects: in metres, with each part marked."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import Any

from scenewright.components import Made, Recipe
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core import create, names, values
from scenewright.core.color import parse_color
from scenewright.core.errors import SceneError, shown
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.core.node import SHAPELESS_PRIMITIVES, Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.geometry.bounds import extent
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ONE, ZERO, Vec3
from scenewright.kinds.kind import Part
from scenewright.kinds.limits import MAX_PARTS
from scenewright.spatial.duplicate import mirrored_within

TOP = Node(1, "top", "model")
_DETAIL_ROLE = "detail"
ROLES_BY_SIZE = frozenset({MAIN_ROLE, _DETAIL_ROLE})


@dataclass(frozen=True, eq=False)
class Template:
    top: Node
    parts: tuple[Node, ...]
    """Parents first. Each has a Made component, and ids that mean something only here."""

    @classmethod
    def of(cls, nodes: Sequence[Node], factor: float = 1.0) -> "Template":
        """From what a builder returns, with its lengths times `factor`."""
        top, *parts = nodes if factor == 1 else _scaled(nodes, factor)
        shapes = [part for part in parts if part.has_shape]
        has_main = any(_role(part) == MAIN_ROLE for part in shapes)
        unassigned = [] if has_main else [part for part in shapes if not _role(part)]
        main = max(unassigned, key=_surface).material if unassigned else None

        def marked(part: Node) -> Node:
            role = _role(part) or (MAIN_ROLE if part.material == main else _DETAIL_ROLE)
            named = bool((made := part.get(Made)) and made.named)
            return part.carrying(Made(part.name, shape_hash(part), look_hash(part.material), role, named))

        return cls(top, tuple(map(marked, parts)))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(part.name for part in self.parts)

    @cached_property
    def dimensions(self) -> Vec3:
        store = Store((self.top, *self.parts))
        box = store.world.bounds(self.top.id)
        return extent(box) if box else ZERO

    @cached_property
    def flipped(self) -> "Template":
        by_id = {node.id: node for node in (self.top, *self.parts)}
        return Template(self.top, tuple(mirrored_within(by_id[part.parent or 0], part) for part in self.parts))

    @property
    def roles(self) -> list[str]:
        return list(dict.fromkeys(_role(part) for part in self.parts if part.has_shape))


def _role(part: Node) -> str:
    return made.role if (made := part.get(Made)) else ""


def _surface(part: Node) -> float:
    width, height, depth = map(abs, transform.times(part.dimensions, part.scale))
    return width * height + height * depth + depth * width


def _scaled(nodes: Sequence[Node], factor: float) -> list[Node]:
    by = (factor, factor, factor)
    scaled_mesh = cache(lambda mesh: mesh and mesh.transformed(transform.compose(scale=by)))
    return [
        replace(
            node,
            position=transform.tidy(transform.times(node.position, by)),
            dimensions=transform.tidy_factors(transform.times(node.dimensions, by)),
            mesh=scaled_mesh(node.mesh),
            components=tuple(component.scaled(factor) for component in node.components),
        )
        for node in nodes
    ]


def shape_hash(part: Node) -> str:
    """Rounded and without signs, so that a trip through a file or a mirror does not look like an edit by hand."""
    return _shape_hash(part.position, part.rotation, transform.times(part.dimensions, part.scale))


@lru_cache(maxsize=4096)
def _shape_hash(position: Vec3, rotation: Vec3, size: Vec3) -> str:
    turn = () if rotation == ZERO else transform.rotation_matrix(rotation)
    # The nudge keeps round numbers, which are common, away from the point where rounding tips over.
    return _hashed([round(abs(value) * 1e5 + 0.0137) for value in (*position, *size, *turn)])


@lru_cache(maxsize=1024)
def look_hash(material: Material) -> str:
    images = [texture.image.digest for texture in material.textures]
    fractions = [round(value * 1000) for value in (material.roughness, material.metallic, material.opacity)]
    pattern = [material.finish, round(material.tile_size * 1e5)] if material.tile_size else []
    return _hashed([material.color, material.emissive, fractions, images, *pattern])


def _hashed(value: object) -> str:
    return f"{zlib.crc32(repr(value).encode()):08x}"


def nodes_of_parts(given: Iterable[Part | Mapping[str, Any]]) -> list[Node]:
    """What a Python builder returned, checked."""
    parts = [part if isinstance(part, Part) else Part(**part) for part in islice(given, MAX_PARTS + 1)]
    if len(parts) > MAX_PARTS:
        raise SceneError(f"It has over {MAX_PARTS:,} parts.", "limit_exceeded")
    keys = [part.name and names.new_name(part.name, "A part's name") for part in parts]
    totals, seen = Counter(keys), Counter[str]()
    nodes = [TOP]
    ids: dict[str | None, int] = {None: TOP.id}
    for part, key in zip(parts, keys, strict=True):
        try:
            if not key:
                nodes[0] = _node(part, TOP.id, TOP.name, None)
                continue
            if part.parent not in ids:
                raise SceneError(f"its parent {shown(part.parent)} must be an earlier part.")
            name = key
            while totals[key] > 1 and name in totals:
                seen[key] += 1
                name = names.numbered(key, seen[key])
            node = _node(part, len(nodes) + 1, name, ids[part.parent])
        except SceneError as error:
            raise SceneError(f"part {key!r}: {error}", error.code) from None
        nodes.append(node.carrying(Made(name, "", "", part.role, part.named)))
        ids[part.name] = node.id
    return nodes


def _node(part: Part, node_id: int, name: str, parent: int | None) -> Node:
    dimensions = None if part.dimensions is None else values.lengths(part.dimensions)
    mesh: Mesh | None = part.mesh
    if part.mesh is not None:
        primitive, dimensions = "mesh", dimensions or part.mesh.extent
    elif part.primitive in SHAPELESS_PRIMITIVES:
        primitive, dimensions = part.primitive, ZERO
    else:
        primitive = create.primitive_kind(part.primitive)
        mesh, dimensions = create.primitive_shape(primitive, 1.0, dimensions, part.outline, part.profile)
    material = replace(part.material, color=parse_color(part.color)) if part.color else part.material
    pose = (values.point(part.position), values.angles(part.rotation), ONE) if parent else (ZERO, ZERO, ONE)
    is_part = parent is not None and not part.separate
    node = Node(node_id, name, primitive, parent, is_part, *pose, dimensions, mesh, material, values.tags(part.tags))
    return node.carrying(*part.components) if part.components else node


def nodes_as_parts(store: Store, ids: Sequence[int], rename: Mapping[int, str] | None = None) -> list[Node]:
    """Nodes of a scene, parents first, as the parts of one new object. Those whose parent is left out go to the top."""
    new_id: dict[int | None, int] = {old: new for new, old in enumerate(ids, TOP.id + 1)}
    nodes = [TOP]
    for node in (store.nodes[node_id] for node_id in ids):
        made = node.get(Made)
        part = replace(
            node.without(Recipe),
            id=new_id[node.id],
            name=(rename or {}).get(node.id, node.name),
            primitive="model" if node.primitive == "group" else node.primitive,
            material=node.material if node.has_shape else DEFAULT_MATERIAL,
            parent=new_id.get(node.parent, TOP.id),
            part=True,
            locked=False,
        )
        nodes.append(part.carrying(Made(part.name, "", "", made.role)) if made else part)
    return nodes
