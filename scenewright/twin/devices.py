"""Which device an object stands for, and which device a topic speaks of."""

from typing import NamedTuple

from scenewright.core import names
from scenewright.core.node import Node
from scenewright.twin.config import Config, Kind


class Device(NamedTuple):
    kind: str
    name: str
    """An object's name or, for a kind with a `key`, the exact text of that property."""


class Sender(NamedTuple):
    """What a topic says about its message."""

    device: Device
    spelling: str
    """The device's name as the topic has it: `Pump-3` for `pump_3`."""
    field: str | None


class Directory:
    def __init__(self, config: Config) -> None:
        self.kinds = config.devices

    def device_of(self, node: Node) -> Device | None:
        for label, kind in self.kinds.items():
            name = node.name if kind.key is None else _key_text(node.properties.get(kind.key))
            if name and self.kind_of(name, kind.key) == label:
                return Device(label, name)
        return None

    def kind_of(self, name: str, key: str | None) -> str | None:
        """The first kind, of those that go by `key`, that has a device of this name."""
        normal = names.normalise(name)
        return next((label for label, k in self.kinds.items() if k.key == key and names.matcher(k.names)(normal)), None)

    def sender_of(self, topic: str) -> Sender | None:
        for label, kind in self.kinds.items():
            for pattern in kind.state_topic:
                if (found := pattern.read(topic)) is None or _is_command(kind, topic):
                    continue
                spelling = found.get("name", kind.names)
                if self.kind_of(spelling, kind.key) == label:
                    name = spelling if kind.key else names.normalise(spelling)
                    return Sender(Device(label, name), spelling, found.get("field"))
        return None


def _is_command(kind: Kind, topic: str) -> bool:
    """A wide state topic such as plant/{name}/{field} also catches plant/{name}/set, which no device has reported."""
    found = kind.command_topic.read(topic) if kind.command_topic else None
    return found is not None and ("field" not in found or found["field"] in kind.commands)


def _key_text(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():  # As a spreadsheet holds a serial number.
        value = int(value)
    return str(value) if type(value) in (str, int) else None
