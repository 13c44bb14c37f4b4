"""Adding buildings. Their plans are kept by the kinds of the bundled package `rooms`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from scenewright.core import names, values
from scenewright.core.node import Node
from scenewright.core.values import Triple
from scenewright.geometry.transform import ZERO
from scenewright.graph.kinds import KindMethods
from scenewright.graph.results import SceneObject


class BuildingMethods(KindMethods):
    def add_building(
        self,
        name: str = "building",
        rooms: Sequence[Mapping[str, Any]] = (),
        openings: Sequence[Mapping[str, Any]] = (),
        height: float = 2.6,
        wall_thickness: float = 0.12,
        position: Triple = ZERO,
        roof: Literal["none", "flat", "gable"] = "none",
        *,
        on: str | None = None,
    ) -> SceneObject:
        """A floor plan of rooms that share walls. Its record has `rooms`, each with its `name` and `area`.

        `on` sets it down on that object, such as a terrain, where it stands in plan.
        """
        plan = {"rooms": rooms, "openings": openings, "height": height, "wall_thickness": wall_thickness, "roof": roof}
        with self._making("add_building") as edit:
            support = None if on is None else edit.store.require(on, "on").id
            draft = Node(0, names.new_name(name), "group", position=values.point(position))
            building = edit.maker.add(self.kinds.require(edit.store, "building"), draft, plan)
            edit.transaction.summary = f"add_building: {edit.store.nodes[building].name}"
            if support is None:
                return edit.object(building)
            return self._complete_and_set_on(edit, building, support, is_located=True)
