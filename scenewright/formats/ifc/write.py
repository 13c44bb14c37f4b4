"""The scene as IFC4: one building, with its rooms as spaces and each object on a storey."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import shapely

from scenewright import progress
from scenewright.components import Label, Recipe
from scenewright.components.building import FACE, wall_parts
from scenewright.components.exchange import STOREY, Element
from scenewright.core import names
from scenewright.core.node import Node
from scenewright.formats.arrays import Array
from scenewright.formats.ifc.entities import Entities, as_json, is_structured
from scenewright.formats.ifc.members import Member, Members, Void
from scenewright.formats.ifc.vocabulary import FABRIC, HINGES, OWN_SET, PROPERTY_SET, PROXY
from scenewright.formats.ifc.write_shapes import Piece, Prism, Shapes, frame_at, prism_of
from scenewright.formats.job import Job
from scenewright.query.labels import label_or_name
from scenewright.spatial.heading import Heading
from scenewright.spatial.room import Opening, Room
from scenewright.spatial.rooms import rooms_of

_EXTRUDED = {"IfcWall", "IfcSlab", "IfcColumn", "IfcCovering"}
_TYPED = {
    "IfcFurniture": {"AssemblyPlace": "NOTDEFINED"},
    "IfcSanitaryTerminal": {},
    "IfcDoor": {"OperationType": "NOTDEFINED"},
    "IfcWindow": {"PartitioningType": "NOTDEFINED"},
    PROXY.ifc_class: {},
}
"""The classes whose equal pieces share a type and its shape, and what else such a type must state."""
_OVERCUT = 0.01  # An opening stands this far proud of its wall, so that no skin is left.


def write(job: Job) -> bytes:
    return _Writer(job).write()


class _Writer:
    def __init__(self, job: Job) -> None:
        self._job, self._store, self._members = job, job.store, Members(job)
        self._entities = Entities(job)
        self._shapes = Shapes(self._entities)
        self._storeys: dict[int, tuple[Any, Array]] = {}
        self._products: dict[int, tuple[Any, Array]] = {}
        self._types: dict[Hashable, tuple[Any, list[Any]]] = {}
        self._voids: dict[int | None, list[Void]] = defaultdict(list)
        self._extruded: set[int] = set()
        for void in self._members.voids.values():
            self._voids[void.opening.wall].append(void)

    def write(self) -> bytes:
        members, entities = self._members, self._entities
        self._add_places()
        contents: dict[int, list[Any]] = defaultdict(list)
        for member in progress.each(members.objects, "Writing objects", 0, 0.9):
            if member.shapes:
                contents[member.level].append(self._add_object(member))
        for wall, voids in self._voids.items():
            for void in voids if wall in self._products else ():
                self._add_opening(void)
        for level, (storey, _) in self._storeys.items():
            self._aggregate(storey, [self._add_space(room) for room in members.rooms if room.storey == level])
            if products := contents[level]:
                entities.relate(
                    "IfcRelContainedInSpatialStructure", storey, RelatedElements=products, RelatingStructure=storey
                )
        for shared, products in self._types.values():
            entities.relate("IfcRelDefinesByType", shared, RelatedObjects=products, RelatingType=shared)
        if any(self._store.nodes[one].material.textures for member in members.objects for one in member.shapes):
            self._job.warn("IFC gets plain colours, without textures. Use .glb to keep them.")
        progress.report(0.9, "Writing the file")
        return entities.to_bytes()

    def _aggregate(self, whole: Any, parts: list[Any]) -> None:
        if parts:
            self._entities.relate("IfcRelAggregates", whole, RelatingObject=whole, RelatedObjects=parts)

    def _add_places(self) -> None:
        entities, nodes, world = self._entities, self._store.nodes, np.identity(4)
        project = entities.rooted(
            "IfcProject",
            "project",
            Name=self._job.stem,
            RepresentationContexts=[entities.context],
            UnitsInContext=entities.units(),
        )
        site = entities.rooted(
            "IfcSite", "site", Name="Site", ObjectPlacement=entities.placement(world), CompositionType="ELEMENT"
        )
        buildings = [node for node in self._job.nodes if "building" in node.tags and node.primitive == "group"]
        building = self._place("IfcBuilding", buildings[0] if len(buildings) == 1 else None, "Building", site, world)
        for level, elevation in self._members.elevations.items():
            parents = (nodes.get(nodes[room.id].parent or 0) for room in self._members.rooms if room.storey == level)
            node = next((one for one in parents if one and _class_of(one) == STOREY), None)
            frame = frame_at((0, elevation, 0), (1, 0))
            storey = self._place(STOREY, node, f"Level {level}", building, frame, Elevation=entities.lengths(elevation))
            self._storeys[level] = (storey, frame)
        self._aggregate(project, [site])
        self._aggregate(site, [building])
        self._aggregate(building, [storey for storey, _ in self._storeys.values()])

    def _place(self, ifc_class: str, node: Node | None, name: str, above: Any, frame: Array, **attributes: Any) -> Any:
        attributes |= {"ObjectPlacement": self._entities.placement(frame, above), "CompositionType": "ELEMENT"}
        if node is None:
            return self._entities.rooted(ifc_class, name, Name=name, **attributes)
        return self._named(ifc_class, node, **attributes)

    def _named(self, ifc_class: str, node: Node, own: Mapping[str, Any] = {}, **attributes: Any) -> Any:
        """The product that stands for a node, with its properties."""
        element, label, entities = node.get(Element), node.get(Label), self._entities
        name = label_or_name(node) if self._job.request.labels else node.name
        if element and element.name and not self._job.request.labels and _is_named_after(node, element):
            name = element.name
        key = f"{'space' if ifc_class == 'IfcSpace' else 'object'} {node.id}"
        product = entities.rooted(ifc_class, key, element.global_id if element else "", Name=name, **attributes)
        entities.describe(product, PROPERTY_SET, self._job.typed_properties(node))
        stated = {
            "Name": node.name,
            "Label": label and label.text,
            "Tags": node.tags,
            "Structured": [key for key, value in node.properties.items() if is_structured(value)] or None,
            "Id": node.properties.get("id"),  # ifcopenshell reads a set's own number under that name.
        }
        entities.describe(
            product, OWN_SET, {key: as_json(value) for key, value in stated.items() if value is not None} | dict(own)
        )
        return product

    def _shape(self, representation: Any) -> Any:
        return self._entities.new("IfcProductDefinitionShape", Representations=[representation])

    def _add_space(self, room: Room) -> Any:
        entities, node = self._entities, self._store.nodes[room.id]
        frame = frame_at((room.outline[0][0], room.floor_height, room.outline[0][1]), (room.front[1], -room.front[0]))
        plan = shapely.Polygon((np.multiply(room.outline, (1, -1)) - frame[:2, 3]) @ frame[:2, :2])
        height = max(room.ceiling_height - room.floor_height, _OVERCUT)
        space = self._named(
            "IfcSpace",
            node if room.id not in self._products else Node(node.id, f"{node.name}_room", "group"),
            {"Level": room.storey},
            LongName=label_or_name(node),
            ObjectType=room.use,
            CompositionType="ELEMENT",
            PredefinedType="INTERNAL",
            ObjectPlacement=entities.placement(frame, *self._storeys[room.storey]),
            Representation=self._shape(self._shapes.extruded(Prism(plan, 0.0, height))),
        )
        entities.describe(space, "Pset_SpaceOccupancyRequirements", {"OccupancyType": room.use})
        lengths = {"Height": height, "NetPerimeter": plan.length}
        entities.measure(space, "Qto_SpaceBaseQuantities", lengths, {"NetFloorArea": room.area})
        for one in (*room.walls, *(opening.id for opening in room.openings), room.floor):
            if one is not None and one in self._products:
                entities.rooted(
                    "IfcRelSpaceBoundary",
                    f"boundary {room.id} {one}",
                    RelatingSpace=space,
                    RelatedBuildingElement=self._products[one][0],
                    PhysicalOrVirtualBoundary="PHYSICAL",
                    InternalOrExternalBoundary="NOTDEFINED"
                    if one == room.floor
                    else "EXTERNAL"
                    if self._is_external(one)
                    else "INTERNAL",
                )
        return space

    def _is_external(self, node_id: int) -> bool:
        stated = self._store.nodes[node_id].properties.get("IsExternal")
        if isinstance(stated, bool):
            return stated
        rooms = rooms_of(self._store).bounded_by(node_id)
        faces = [face for room in rooms for face in room.faces if face.wall == node_id]
        if not faces:
            return len(rooms) < 2
        return all(np.dot(face.inward, faces[0].inward) > -0.9 for face in faces)

    def _add_object(self, member: Member) -> Any:
        node, sort, store, entities = member.node, member.sort, self._store, self._entities
        recipe, void = node.get(Recipe), self._members.voids.get(node.id)
        attributes: dict[str, Any] = {"PredefinedType": sort.predefined, "ObjectType": recipe.kind if recipe else None}
        frame = frame_at(store.world.position(node.id), Heading.of(store, node.id).right[::2])
        if void:
            opening, frame = void.opening, _frame_of(void.opening)
            attributes["ObjectType"] = opening.kind
            attributes["OverallWidth"], attributes["OverallHeight"] = entities.lengths(
                [max(length, _OVERCUT) for length in (opening.width, opening.height)]
            )
            attributes |= {"OperationType": _operation(opening)} if sort == FABRIC["door"] else {}
        pieces = [Piece.of(store, store.nodes[shape], frame) for shape in member.shapes]
        cuts = [_prism(void, frame) for void in self._voids.get(node.id, ())]
        users: list[Any] = []
        if sort.ifc_class in _EXTRUDED and (prism := prism_of(pieces, cuts)):
            self._extruded.add(node.id)
            largest = max(member.shapes, key=lambda shape: np.prod(store.world.own_dimensions(shape)))
            body = self._shapes.extruded(prism, store.nodes[wall_parts(store, node.id).get(FACE, largest)].material)
        elif sort.ifc_class in _TYPED:
            shared, users = self._type(member, pieces, attributes.get("OperationType"))
            body = self._shapes.mapped(shared.RepresentationMaps[0])
        else:
            body = self._shapes.tessellated(pieces)
        placement = entities.placement(frame, *self._storeys[member.level])
        product = self._named(
            sort.ifc_class, node, ObjectPlacement=placement, Representation=self._shape(body), **attributes
        )
        if (void or sort == FABRIC["wall"]) and rooms_of(store).bounded_by(node.id):
            entities.describe(product, f"Pset_{sort.ifc_class[3:]}Common", {"IsExternal": self._is_external(node.id)})
        users.append(product)
        self._products[node.id] = (product, frame)
        return product

    def _type(self, member: Member, pieces: list[Piece], operation: str | None) -> tuple[Any, list[Any]]:
        """What equal pieces share, and the list of those pieces."""
        sort, recipe, entities = member.sort, member.node.get(Recipe), self._entities
        key = (sort, operation, recipe and recipe.kind, *(piece.key for piece in pieces))
        if key not in self._types:
            shared = entities.rooted(
                f"{sort.ifc_class}Type",
                f"type {member.node.id}",
                Name=recipe.kind if recipe else member.node.name,
                PredefinedType=sort.predefined,
                RepresentationMaps=[
                    entities.new("IfcRepresentationMap", entities.origin, self._shapes.tessellated(pieces))
                ],
                **_TYPED[sort.ifc_class] | ({"OperationType": operation} if operation else {}),
            )
            self._types[key] = (shared, [])
        return self._types[key]

    def _add_opening(self, void: Void) -> None:
        opening, entities = void.opening, self._entities
        assert opening.wall is not None
        (wall, wall_frame), frame = self._products[opening.wall], _frame_of(opening)
        # A wall of triangles has its holes already, and they may be round. IFC cuts nothing for a "Reference".
        purpose = "Body" if opening.wall in self._extruded else "Reference"
        attributes = {
            "PredefinedType": "OPENING",
            "ObjectPlacement": entities.placement(frame, wall, wall_frame),
            "Representation": self._shape(self._shapes.extruded(_prism(void, frame), purpose=purpose)),
        }
        node = self._store.nodes[opening.id]
        if opening.id in self._products:
            made = entities.rooted("IfcOpeningElement", f"opening {node.id}", Name=f"{node.name}_opening", **attributes)
            filling = self._products[opening.id][0]
            entities.relate("IfcRelFillsElement", made, RelatingOpeningElement=made, RelatedBuildingElement=filling)
        else:
            made = self._named("IfcOpeningElement", node, **attributes)
        entities.relate("IfcRelVoidsElement", made, RelatingBuildingElement=wall, RelatedOpeningElement=made)


def _class_of(node: Node) -> str | None:
    return element.ifc_class if (element := node.get(Element)) else None


def _is_named_after(node: Node, element: Element) -> bool:
    """Whether it has not been renamed since its import. A room's Name is its number, which renaming leaves."""
    imported = names.usable_name(element.name, "")
    return element.ifc_class == "IfcSpace" or imported in (node.name, names.split_number(node.name)[0])


def _frame_of(opening: Opening) -> Array:
    """Under the middle of the hole. IFC's doors open toward their +Y."""
    x, z = opening.swing or (opening.along[1], -opening.along[0])
    return frame_at((opening.centre[0], opening.sill, opening.centre[1]), (-z, x))


def _operation(opening: Opening) -> str:
    if not (opening.hinge and opening.swing):
        return "SLIDING_TO_LEFT" if opening.kind == "sliding_door" else "NOTDEFINED"
    end = np.subtract(opening.hinge, opening.centre) @ (-opening.swing[1], opening.swing[0])
    return max(HINGES, key=lambda operation: HINGES[operation] * end)


def _prism(void: Void, frame: Array) -> Prism:
    """The hole, on the axes of `frame`."""
    own = np.linalg.solve(frame, _frame_of(void.opening))
    u, v = max(void.opening.width, _OVERCUT) / 2, void.thickness / 2 + _OVERCUT
    corners = np.array([(-u, -v), (u, -v), (u, v), (-u, v)]) @ own[:2, :2].T + own[:2, 3]
    return Prism(shapely.Polygon(corners), own[2, 3], own[2, 3] + max(void.opening.height, _OVERCUT))
