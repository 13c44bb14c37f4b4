"""An IFC4 file being written. It is given lengths in metres, with Z up."""

import uuid
from collections.abc import Mapping
from typing import Any

import ifcopenshell
import ifcopenshell.guid
import numpy as np
import orjson

from scenewright.core.errors import SceneError
from scenewright.formats.arrays import Array
from scenewright.formats.conventions import METRES
from scenewright.formats.job import Job

LONGEST_LABEL = 255
_NAMESPACE = uuid.UUID("5f1d7c0e-8a53-4b7e-9d0b-2f6c1a94e3b8")
_PREFIXES = {METRES["m"]: None, METRES["cm"]: "CENTI", METRES["mm"]: "MILLI"}
_IMPERIAL = {METRES["in"]: "inch", METRES["ft"]: "foot"}


class Entities:
    def __init__(self, job: Job) -> None:
        if job.convention.up != "z":
            raise SceneError("IFC always has Z up. Leave out up.")
        self._file: Any = ifcopenshell.file(schema="IFC4")
        self._unit, self._stem = job.convention.unit, job.stem
        self._identity = job.request.identity
        self._taken: set[str] = set()
        self.new = self._file.create_entity
        self.origin = self.axes(np.identity(4))
        self.context = self.new("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5 / self._unit, self.origin)
        self.body = self.new(
            "IfcGeometricRepresentationSubContext",
            ContextIdentifier="Body",
            ContextType="Model",
            ParentContext=self.context,
            TargetView="MODEL_VIEW",
        )

    def units(self) -> Any:
        length = self.new("IfcSIUnit", UnitType="LENGTHUNIT", Prefix=_PREFIXES.get(self._unit), Name="METRE")
        if self._unit in _IMPERIAL:
            factor = self.new("IfcMeasureWithUnit", self.new("IfcLengthMeasure", self._unit), length)
            exponents = self.new("IfcDimensionalExponents", 1, 0, 0, 0, 0, 0, 0)
            length = self.new("IfcConversionBasedUnit", exponents, "LENGTHUNIT", _IMPERIAL[self._unit], factor)
        others = {"AREAUNIT": "SQUARE_METRE", "VOLUMEUNIT": "CUBIC_METRE", "PLANEANGLEUNIT": "RADIAN"}
        made = [self.new("IfcSIUnit", UnitType=sort, Name=name) for sort, name in others.items()]
        return self.new("IfcUnitAssignment", [length, *made])

    def lengths(self, metres: Any) -> Any:
        return ((np.asarray(metres, np.float64) / self._unit).round(8) + 0.0).tolist()

    def direction(self, vector: Any) -> Any:
        return self.new("IfcDirection", (np.asarray(vector, np.float64).round(12) + 0.0).tolist())

    def axes(self, frame: Array) -> Any:
        point = self.new("IfcCartesianPoint", self.lengths(frame[:3, 3]))
        if frame[0, 0] == 1:
            return self.new("IfcAxis2Placement3D", point)
        return self.new("IfcAxis2Placement3D", point, self.direction((0, 0, 1)), self.direction(frame[:3, 0]))

    def placement(self, frame: Array, above: Any = None, frame_above: Array | None = None) -> Any:
        """`frame` and `frame_above` are in the world."""
        own = frame if frame_above is None else np.linalg.solve(frame_above, frame)
        return self.new("IfcLocalPlacement", above.ObjectPlacement if above else None, self.axes(own))

    def rooted(self, ifc_class: str, key: str, global_id: str = "", **attributes: Any) -> Any:
        """Its GlobalId follows from `key`, unless it brings a valid one that no copy of it has used."""
        if global_id in self._taken or not _is_global_id(global_id):
            global_id = _global_id(f"{self._identity} {key}")
            while global_id in self._taken:
                global_id = _global_id(global_id)
        self._taken.add(global_id)
        texts = {name: value[:LONGEST_LABEL] for name, value in attributes.items() if isinstance(value, str)}
        return self.new(ifc_class, GlobalId=global_id, **(attributes | texts))

    def relate(self, ifc_class: str, owner: Any, **attributes: Any) -> None:
        self.rooted(ifc_class, f"{ifc_class} {owner.GlobalId}", **attributes)

    def describe(self, product: Any, title: str, properties: Mapping[str, Any]) -> None:
        """Lists and maps become JSON text."""
        named = {key[:LONGEST_LABEL]: value for key, value in properties.items() if key and value is not None}
        if named:
            made = [self.new("IfcPropertySingleValue", key, None, self._value(value)) for key, value in named.items()]
            self._define(product, "IfcPropertySet", title, HasProperties=made)

    def measure(self, product: Any, title: str, lengths: Mapping[str, float], areas: Mapping[str, float]) -> None:
        made = [self.new("IfcQuantityLength", key, LengthValue=self.lengths(value)) for key, value in lengths.items()]
        made += [self.new("IfcQuantityArea", key, AreaValue=round(value, 6)) for key, value in areas.items()]
        self._define(product, "IfcElementQuantity", title, Quantities=made)

    def _define(self, product: Any, ifc_class: str, title: str, **content: Any) -> None:
        made = self.rooted(ifc_class, f"{title} {product.GlobalId}", Name=title, **content)
        self.relate("IfcRelDefinesByProperties", made, RelatedObjects=[product], RelatingPropertyDefinition=made)

    def _value(self, value: Any) -> Any:
        if isinstance(value, bool):
            return self.new("IfcBoolean", value)
        if isinstance(value, float):
            return self.new("IfcReal", value)
        if not is_structured(value) and isinstance(value, int):
            return self.new("IfcInteger", value)
        text = as_json(value) if is_structured(value) else value
        return self.new("IfcLabel" if len(text) <= LONGEST_LABEL else "IfcText", text)

    def to_bytes(self) -> bytes:
        header = self._file.header
        header.file_description.description = ("ViewDefinition [DesignTransferView]",)
        header.file_name.name = f"{self._stem}.ifc"[-LONGEST_LABEL:]
        header.file_name.time_stamp = "1970-01-01T00:00:00"  # The same scene gives the same bytes.
        header.file_name.originating_system = "Scenewright"
        return str(self._file.to_string()).encode()


def is_structured(value: Any) -> bool:
    """Whether it is written as JSON. Many programs read integers into 32 bits."""
    return abs(value) >= 2**31 if isinstance(value, int) else not isinstance(value, str | float)


def as_json(value: Any) -> str:
    return orjson.dumps(value).decode()


def _global_id(key: str) -> str:
    return str(ifcopenshell.guid.compress(uuid.uuid5(_NAMESPACE, key).hex))


def _is_global_id(text: str) -> bool:
    return len(text) == 22 and text[0] in "0123" and all(c.isascii() and (c.isalnum() or c in "_$") for c in text)
