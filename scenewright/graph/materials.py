"""How objects look."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from scenewright.components import Made
from scenewright.components.building import Wall
from scenewright.components.recipe import MAIN_ROLE
from scenewright.core import update, values
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.material import Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.finishes import repaint
from scenewright.finishes.catalog import MAX_TILE_SIZE, MIN_TILE_SIZE, finish_name
from scenewright.formats.images import upright_image
from scenewright.graph.base import GraphBase
from scenewright.graph.results import Edited
from scenewright.kinds.maker import Maker
from scenewright.query.select import Where
from scenewright.spatial.sides import surfaces_meant
from scenewright.storage.sources import read_file
from scenewright.storage.workspace import PathLike

_BUILDING_ROLES = ("roof", "floor")
"""Tags that also serve as roles, so that one call reaches these in a whole building."""


class MaterialMethods(GraphBase):
    def set_material(
        self,
        name: str | None = None,
        color: str | None = None,
        roughness: float | None = None,
        *,
        metallic: float | None = None,
        opacity: float | None = None,
        emissive: str | None = None,
        where: Where | None = None,
        parts: bool = False,
        finish: str | None = None,
        texture: PathLike | None = None,
        tile_size: float | None = None,
        role: str | None = None,
    ) -> Edited:
        """A `finish`, or an image file as `texture`, brings its own values; those given here are laid over them."""
        fields = update.material_fields(color, roughness, metallic, opacity, emissive)
        if finish is not None and texture is not None:
            raise SceneError("A surface has a finish or a texture, not both. Send one of them.")
        finish = None if finish is None else finish_name(finish, (repaint.NO_FINISH,))
        if tile_size is not None:
            tile_size = values.number(tile_size, "tile_size", MIN_TILE_SIZE, MAX_TILE_SIZE)
        image = None if texture is None else upright_image(read_file(self.workspace, texture), str(texture))

        @cache  # So that nodes that shared a material still do.
        def changed(material: Material, follows_mesh: bool) -> Material:
            if finish:
                material = repaint.with_finish(material, finish)
            elif image:
                material = repaint.with_texture(material, image, follows_mesh)
            if tile_size and (material.finish or material.textures):
                material = replace(material, tile_size=tile_size)
            return update.painted(material, fields)

        with self._editing("set_material", name, where, parts) as targets:
            store = targets.store
            by_room = role is None or role == MAIN_ROLE
            ids = surfaces_meant(store, targets.ids, name, where) if by_room else None
            nodes = [store.nodes[each] for each in ids or update.reached_by_paint(store, targets.ids)]
            nodes = nodes if role is None else _in_role(Maker(store, self.kinds), nodes, role)
            store.check_unlocked(node.id for node in nodes)
            may_fit = image is not None and tile_size is None
            shapes = Counter(store.owner(node.id) for node in nodes if node.has_shape and may_fit)
            for place, node in enumerate(nodes):
                follows_mesh = may_fit and bool(node.mesh and node.mesh.uvs)
                material = changed(node.material, follows_mesh)
                if may_fit and not follows_mesh and shapes[store.owner(node.id)] == 1 and repaint.is_panel(store, node):
                    material = repaint.filling_front(store, node, material)
                nodes[place] = replace(node, material=material)
            if tile_size and not any(node.material.tile_size for node in nodes):
                raise SceneError("tile_size needs a pattern to size. Send finish or texture with it.")
            store.put(nodes)
            if role is None and (advice := _on_facades(store, targets.ids)):
                targets.edit.maker.note(advice)
            return targets.result()


def _on_facades(store: Store, ids: Sequence[int]) -> str:
    """For someone who paints a building or its walls, and may have meant what shows from outdoors."""
    for node in map(store.nodes.__getitem__, ids):
        if node.get(Wall) or "building" in node.tags:
            family = map(store.nodes.__getitem__, (node.id, *store.ancestors(node.id)))
            if building := next((one for one in family if "building" in one.tags), None):
                done = "That covers all of it, inside and out" if building is node else "A room's walls mean its inside"
                return (
                    f"{done}. For the façade send name={building.name!r} with role='outside', for the roof role='roof'."
                )
    return ""


def _in_role(maker: Maker, nodes: list[Node], role: str) -> list[Node]:
    """A shape that no kind made is `main`. A kind may have further words for its main parts."""
    roles = {node.id: made.role if (made := node.get(Made)) else MAIN_ROLE for node in nodes if node.has_shape}
    kind_of, owner = cache(maker.kind_of), maker.store.owner
    words = {one: kind.main for one in roles if roles[one] == MAIN_ROLE and (kind := kind_of(owner(one)))}
    for one, tags in ((one, maker.store.nodes[owner(one)].tags) for one in roles if roles[one] == MAIN_ROLE):
        words[one] = (*words.get(one, ()), *(tag for tag in tags if tag in _BUILDING_ROLES))
    wanted, known = "_".join(str(role).lower().split()), list(dict.fromkeys(chain(roles.values(), *words.values())))
    if wanted not in known:
        choice = f"Choose from {listed(known, 30)}" if known else "There is no shape to paint"
        raise SceneError(f"No part has the role {shown(role)}.{did_you_mean(wanted, known)} {choice}.")
    return [node for node in nodes if roles.get(node.id) == wanted or wanted in words.get(node.id, ())]
