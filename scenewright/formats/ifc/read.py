"""From IFC to buildings, their storeys, and the objects and rooms on each. This runs in `isolation`'s process."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import ifcopenshell
import numpy as np
from ifcopenshell.util import element as elements
from ifcopenshell.util import placement, unit

from scenewright import progress
from scenewright.components import Label
from scenewright.components.exchange import STOREY, Element
from scenewright.components.notes import MAX_LABEL_LENGTH
from scenewright.core import names, values
from scenewright.core.component import Component
from scenewright.core.errors import SceneError, counted, listed, shown
from scenewright.core.limits import MAX_COORDINATE, MAX_DEPTH
from scenewright.formats.arrange import converted
from scenewright.formats.arrays import Array
from scenewright.formats.conventions import Convention
from scenewright.formats.forest import Forest
from scenewright.formats.ifc import read_plan
from scenewright.formats.ifc.read_properties import read_properties
from scenewright.formats.ifc.read_shapes import Shape, Shapes, box_of, upright
from scenewright.formats.ifc.read_tags import tag_rafters, tags_of
from scenewright.formats.ifc.vocabulary import OWN_SET
from scenewright.formats.meshes import PaintedMesh
from scenewright.formats.source import SourceFile
from scenewright.formats.step_text import exchange_text
from scenewright.geometry import transform
from scenewright.spatial import bodies

_SCHEMA = re.compile(rb"FILE_SCHEMA\s*\(\s*\(\s*'([^']*)'", re.IGNORECASE)
_ONE_OBJECT = ("IfcWall", "IfcCurtainWall", "IfcStair", "IfcDoor", "IfcWindow", "IfcFurnishingElement")
_BUILDING_PARTS = {bodies.WALL, bodies.FLOOR, bodies.ROOM, "roof", "column", "beam"}
_MAP_FIELDS = ("Eastings", "Northings", "OrthogonalHeight", "XAxisAbscissa", "XAxisOrdinate")
_LOWEST_HUNG = 0.15
_WORLD = np.identity(4)


def read(source: SourceFile) -> Forest:
    try:
        model = _opened(source)
        metres = float(unit.calculate_unit_scale(model))
        if not 1e-9 < metres < 1e9:
            raise source.damaged(f"its unit of length is {metres:g} m")
        with progress.stage(0.05, 0.85):
            shapes = Shapes(source, model)
        with progress.stage(0.85, 1):
            forest = _Reader(source, model, shapes, metres).read()
    except SceneError:
        raise
    except (ifcopenshell.Error, RuntimeError, AttributeError, TypeError, ValueError, LookupError, AssertionError):
        # ifcopenshell hands over whatever a record holds, be it of the wrong type or missing.
        raise source.damaged("some of its records are not what IFC requires") from None
    # Back in the file's own unit, a caller's `units` means what it does for other formats.
    forest.nodes = {node.id: node for node in converted(forest, Convention(1 / metres), {})}
    forest.convention = Convention(metres, "z")
    return forest


def _opened(source: SourceFile) -> Any:
    text = exchange_text(source, "IFC")
    stated = _SCHEMA.search(text)
    schema = stated[1].decode("latin-1") if stated else ""
    unknown = SceneError(
        f"{source.name} has the schema {shown(schema)}. Export it as IFC4 or IFC2X3.",
        "unsupported" if schema.upper().startswith("IFC") else "bad_file",
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "model.ifc")
        path.write_bytes(text if text.isascii() else _escaped(source.text(text)))
        try:
            return ifcopenshell.open(path)
        except ifcopenshell.SchemaError:
            raise unknown from None


def _escaped(text: str) -> bytes:
    """IFC is ASCII, but some programs write other letters as they are, and ifcopenshell would drop those."""
    return re.sub(r"[^\0-\x7f]+", lambda run: f"\\X4\\{run[0].encode('utf-32-be').hex().upper()}\\X0\\", text).encode()


class _Reader:
    def __init__(self, source: SourceFile, model: Any, shapes: Shapes, metres: float) -> None:
        self._source, self._model, self._shapes, self._metres = source, model, shapes, metres
        self._forest = Forest(source)
        self._groups: dict[int, tuple[int, Array]] = {}
        self._names: Counter[str] = Counter()
        self._taken: set[str] = set()
        self._storeys = sorted(model.by_type(STOREY), key=lambda storey: self._frame(storey)[2, 3])
        self._levels = self._number_storeys()

    def read(self) -> Forest:
        wholes: dict[int, list[Shape]] = defaultdict(list)
        for number, shape in self._shapes.by_id.items():
            wholes[_whole_of(self._model.by_id(number)).id()].append(shape)
        # Rooms come first, so that they keep their names.
        products = sorted(map(self._model.by_id, wholes), key=lambda product: not product.is_a("IfcSpace"))
        for product in progress.each(products, "Reading objects"):
            if product.is_a("IfcSpace"):
                self._add_room(product, wholes[product.id()])
            elif product.is_a("IfcOpeningElement"):
                self._add_doorway(product)
            elif not product.is_a("IfcFeatureElementSubtraction") and not product.is_a("IfcSpatialZone"):
                self._add_object(product, wholes[product.id()])
        self._warn_of_missing()
        forest = self._forest
        tag_rafters(forest)
        forest.is_building = any(not _BUILDING_PARTS.isdisjoint(node.tags) for node in forest.nodes.values())
        forest.is_building |= (
            sum(bool(node.has_shape or node.primitive == "model") and not node.part for node in forest.nodes.values())
            > 1
        )
        self._bring_within_reach()
        return forest

    def _frame(self, product: Any) -> Array:
        matrix = np.array(placement.get_local_placement(product.ObjectPlacement), np.float64)
        matrix[:3, 3] *= self._metres
        return upright(matrix)

    def _number_storeys(self) -> dict[int, int]:
        """Those with rooms count, from the one nearest its building's zero. Storeys at one height share a number."""
        with_rooms = {
            storey.id(): storey for space in self._model.by_type("IfcSpace") if (storey := _above(space, STOREY))
        }
        buildings: dict[int, dict[int, float]] = defaultdict(dict)
        for number, storey in with_rooms.items():
            building = _above(storey, "IfcBuilding")
            zero = self._frame(building)[2, 3] if building else 0.0
            buildings[building.id() if building else 0][number] = round(self._frame(storey)[2, 3] - zero, 2)
        levels: dict[int, int] = {}
        for heights in buildings.values():
            order = sorted(set(heights.values()))
            ground = order.index(min(order, key=abs))
            levels |= {number: order.index(height) - ground for number, height in heights.items()}
        return levels

    def _group(self, place: Any) -> tuple[int | None, Array]:
        """The node of a storey or building, and its frame."""
        if place is None:
            return None, _WORLD
        if place.id() not in self._groups:
            is_storey = place.is_a(STOREY)
            above, frame = _above(place, "IfcBuilding") if is_storey else None, self._frame(place)
            node = self._add(
                place, above, frame, ["storey" if is_storey else "building"], more={} if is_storey else self._map()
            )
            self._groups[place.id()] = (node, frame)
        return self._groups[place.id()]

    def _map(self) -> dict[str, Any]:
        """Where on a map the file's origin is."""
        for found in self._model.by_type("IfcMapConversion") if self._model.schema != "IFC2X3" else ():
            return {"ProjectedCRS": found.TargetCRS.Name, **{key: getattr(found, key) for key in _MAP_FIELDS}}
        return {}

    def _place_of(self, product: Any, frame: Array) -> Any:
        """Its storey. What is filed under a building alone goes to the storey at its height."""
        if storey := _above(product, STOREY):
            return storey
        building = _above(product, "IfcBuilding")
        storeys = [one for one in self._storeys if _above(one, "IfcBuilding") == building] if building else []
        below = [one for one in storeys if self._frame(one)[2, 3] <= frame[2, 3] + 0.5]
        return below[-1] if below else storeys[0] if storeys else building

    def _base(self, shapes: Sequence[Shape]) -> Array:
        """The frame under the middle of its shapes, so that it turns in place."""
        frame = upright(shapes[0].matrix)
        box = box_of(shapes, frame)
        frame[:3, 3] += frame[:3, :3] @ (*box.mean(axis=0)[:2], box[0, 2])
        return frame

    def _add_room(self, space: Any, shapes: list[Shape]) -> None:
        frame = self._base(shapes)
        place = self._place_of(space, frame)
        stated = elements.get_pset(space, OWN_SET, "Level")
        level = stated if type(stated) is int else self._levels.get(place.id(), 0) if place else 0
        if stated is None:  # Its own axes follow whichever edge was drawn first, and would give its sides odd names.
            frame[:3, :3] = self._group(place)[1][:3, :3]
        if outline := read_plan.space_of(shapes[0], frame, level):
            use = elements.get_pset(space, "Pset_SpaceOccupancyRequirements", "OccupancyType")
            is_numbered = space.LongName and space.Name and names.normalise(space.LongName) != space.Name
            more = {"use": use, "number": space.Name if is_numbered and space.Name != space.LongName else None}
            self._add(space, place, frame, [bodies.ROOM], [outline], more=more)

    def _add_doorway(self, opening: Any) -> None:
        wall = read_plan.host_of(opening)
        if opening.HasFillings or wall is None or not wall.is_a("IfcWall") or wall.id() not in self._shapes.by_id:
            return
        frame = upright(self._shapes.by_id[wall.id()].matrix)
        frame[:3, 3] = self._base([self._shapes.by_id[opening.id()]])[:3, 3]
        if hole := read_plan.doorway_of(
            opening, frame, self._shapes, [self._frame(one)[2, 3] for one in self._storeys]
        ):
            self._add(
                opening, self._place_of(wall, frame), frame, [bodies.DOOR, bodies.FIXED], [hole], fallback="doorway"
            )

    def _add_object(self, product: Any, shapes: list[Shape]) -> None:
        frame, tags = self._base(shapes), tags_of(product)
        components: list[Component] = []
        if tags[0] in (bodies.DOOR, bodies.WINDOW):
            kind = "doorway" if product.ObjectType == "doorway" else None
            components += filter(None, [read_plan.hole_of(product, shapes, frame, self._shapes, kind)])
        meshes = [mesh for shape in shapes for mesh in self._shapes.meshes(shown(product.Name), shape, frame)]
        place = self._place_of(product, frame)
        if bodies.FIXED not in tags and frame[2, 3] - self._group(place)[1][2, 3] > _LOWEST_HUNG:
            tags = (*tags, bodies.HUNG)
        self._add(product, place, frame, tags, components, meshes)

    def _add(
        self,
        product: Any,
        place: Any,
        frame: Array,
        tags: Sequence[str],
        components: Sequence[Component] = (),
        meshes: Sequence[PaintedMesh] = (),
        more: dict[str, Any] | None = None,
        fallback: str = "",
    ) -> int:
        parent, above = self._group(place)
        properties, own = read_properties(self._source, product)
        title = " ".join(str((product.is_a("IfcSpace") and product.LongName) or product.Name or "").split())
        name = self._unique(
            names.usable_name(str(own.get("Name", title)), fallback or names.normalise(product.is_a()[3:]))
        )
        # Plans print labels, and nobody wants one on each wall.
        label = str(own.get("Label", "")) if own else "" if title == name or bodies.FIXED in tags else title
        label = "".join(filter(str.isprintable, label))[:MAX_LABEL_LENGTH]
        if isinstance(stated := own.get("Tags"), list):
            tags = [*(tag for tag in tags if tag != bodies.FIXED or len(tags) > 1), *stated]
        matrix = frame[:3].copy()
        matrix[:, 3] -= above[:3, 3]
        pose = transform.decompose(tuple((above[:3, :3].T @ matrix).ravel().tolist()))
        extra = {key: value for key, value in (more or {}).items() if value is not None}
        node = self._forest.add(
            name,
            parent,
            pose._replace(scale=transform.ONE),
            meshes,
            tags=values.tags(tags),
            properties=self._forest.checked_properties(name, extra | properties),
        )
        element = Element(product.is_a(), str(product.GlobalId or ""), "" if own else str(product.Name or "")[:255])
        self._forest.nodes[node.id] = node.carrying(element, *components, *([Label(label)] if label else []))
        return node.id

    def _unique(self, stem: str) -> str:
        """Programs name elements after their type, so hundreds share a name, and that deserves no warning."""
        name = stem
        while name in self._taken:
            self._names[stem] += 1
            name = names.numbered(stem, self._names[stem] + 1)
        self._taken.add(name)
        return name

    def _warn_of_missing(self) -> None:
        lost = [
            product.Name or product.is_a()
            for product in (*self._model.by_type("IfcElement"), *self._model.by_type("IfcSpace"))
            if product.id() not in self._shapes.by_id
            and not product.is_a("IfcFeatureElement")
            and not product.is_a("IfcVirtualElement")
            and (product.Representation or product.is_a("IfcSpace"))
            and not product.IsDecomposedBy
        ]
        if lost:
            self._source.warn(f"Left out, for want of a solid shape: {counted(len(lost), 'element')} ({listed(lost)}).")

    def _bring_within_reach(self) -> None:
        """Some map coordinates start with the number of their zone, and are larger than a scene allows."""
        nodes = self._forest.nodes
        far = next((shape.matrix[:2, 3] for shape in self._shapes.by_id.values()), np.zeros(2))
        if np.abs(far).max() > 0.99 * MAX_COORDINATE:
            x, y = np.round(far, -3).tolist()
            for node in [node for node in nodes.values() if node.parent is None]:
                nodes[node.id] = replace(node, position=transform.subtract(node.position, (x, y, 0.0)))
            self._source.warn(f"Its map coordinates are too large for a scene, so X {x:.0f}, Y {y:.0f} is the origin.")


def _above(product: Any, ifc_class: str) -> Any:
    for _ in range(MAX_DEPTH):  # A damaged file may have a circle.
        product = elements.get_parent(product)
        if product is None or product.is_a(ifc_class):
            return product
    return None


def _whole_of(product: Any) -> Any:
    """A wall's layers and a stair's flights are its parts."""
    whole = elements.get_aggregate(product)
    if whole is None or not any(map(whole.is_a, _ONE_OBJECT)) or product.is_a("IfcDoor") or product.is_a("IfcWindow"):
        return product
    return whole
