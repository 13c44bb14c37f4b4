"""Turns what a caller wants into the exact message for a device, if the twin's file allows it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.twin.config import Config
from scenewright.twin.devices import Device, Directory
from scenewright.twin.rules import spell_value


class Command(NamedTuple):
    device: Device
    spelling: str
    """The device's name in the topic."""
    state: dict[str, Any]
    broker: str
    topic: str
    payload: str


def compose(config: Config, device: Device, spelling: str, wanted: Mapping[str, Any]) -> Command:
    kind = config.devices[device.kind]
    if kind.command_topic is None:
        raise SceneError(f"Devices of the kind {device.kind!r} only report; they take no commands.", "not_allowed")
    allowed = "; ".join(f"{field}: {rule}" for field, rule in kind.commands.items())

    def refusal(problem: str) -> SceneError:
        return SceneError(f"{problem} Allowed for this {device.kind}: {allowed}.", "not_allowed")

    if not wanted:
        raise refusal("state is empty.")
    accepted = {}
    for field, given in wanted.items():
        if field not in kind.commands:
            raise refusal(f"state has {shown(field)}, which cannot be set.{did_you_mean(field, kind.commands)}")
        if (value := kind.commands[field].accept(given)) is None:
            raise refusal(f"state.{field} cannot be {shown(given)}.")
        accepted[field] = value
    state = {field: accepted[field] for field in kind.commands if field in accepted}
    field = next(iter(state))
    if "field" not in kind.command_topic.placeholders:
        payload = orjson.dumps(state).decode()
    elif len(state) == 1:
        payload = spell_value(state[field])
    else:
        raise refusal("This device takes one field at a time, so make a call for each.")
    return Command(device, spelling, state, config.broker.url, kind.command_topic.fill(spelling, field), payload)


def is_still_allowed(config: Config, command: Command) -> bool:
    """Whether the file, which may have changed or be another process's, would give this very command."""
    kind = config.devices.get(command.device.kind)
    if kind is None or Directory(config).kind_of(command.device.name, kind.key) != command.device.kind:
        return False
    try:
        return compose(config, command.device, command.spelling, command.state) == command
    except SceneError:
        return False
