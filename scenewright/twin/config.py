"""The twin's TOML file: a broker, how approval works, and the kinds of device."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError, ValidationInfo, model_validator

from scenewright.core import names
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.twin.rules import Rule, is_number, read_rule
from scenewright.twin.topics import Topic

Axes = str | tuple[str | float, ...]
"""A field that holds three numbers, or for each axis a field, a field after a minus sign, or a constant."""

_HOST = re.compile(r"[\w.-]+|[0-9a-fA-F.]*:[0-9a-fA-F.]*:[0-9a-fA-F.:]*")


def _host(written: object) -> str:
    if not isinstance(written, str) or not _HOST.fullmatch(written):
        raise SceneError('must be a bare host name or address, such as "broker.plant.example"; port and tls are keys')
    return written


def _file(written: object, info: ValidationInfo) -> Path:
    if not isinstance(written, str):
        raise SceneError(f"must be the path of a file, not {shown(written)}")
    assert isinstance(info.context, Path)
    path = (info.context / Path(written).expanduser()).resolve()
    if not path.is_file():
        raise SceneError(f"names {path}, which is not a file")
    return path


def _topics(written: object) -> tuple[Topic, ...]:
    return tuple(map(Topic, written if isinstance(written, list) else [written]))


def _axes(written: object) -> Axes:
    if isinstance(written, str):
        return written
    if isinstance(written, list) and len(written) == 3 and all(isinstance(v, str) or is_number(v) for v in written):
        return tuple(written)
    raise SceneError('must name a field that holds [x, y, z], or be three fields or numbers, such as ["x", 0, "y"]')


_Text = Annotated[str, Field(min_length=1)]
_File = Annotated[Path | None, PlainValidator(_file)]
_Axes = Annotated[Axes | None, PlainValidator(_axes)]


class _Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, arbitrary_types_allowed=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, written: Any) -> Any:
        for key in written if isinstance(written, dict) else ():
            if key not in cls.model_fields:
                hint = did_you_mean(key, cls.model_fields) or f" The keys are {', '.join(cls.model_fields)}."
                if f"{key}_env" in cls.model_fields:
                    hint = f" Credentials stay out of the file: set {key}_env to the name of an environment variable."
                raise SceneError(f"has no key {shown(key)}.{hint}")
        return written


class Broker(_Table):
    host: Annotated[str, PlainValidator(_host)]
    port: Annotated[int, Field(ge=1, le=65_535)] | None = None
    protocol: Literal["5", "3.1.1"] = "5"
    keepalive: Annotated[int, Field(ge=1, le=65_535)] = 15
    tls: bool = False
    ca_file: _File = None
    cert_file: _File = None
    key_file: _File = None
    username_env: _Text | None = None
    password_env: _Text | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.files and not self.tls:
            raise SceneError("names certificate files, so it needs tls = true")
        if self.key_file and not self.cert_file:
            raise SceneError("has key_file, so it needs cert_file")
        if self.password_env and not self.username_env:
            raise SceneError("has password_env, so it needs username_env")
        return self

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.ca_file, self.cert_file, self.key_file) if path]

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.port or (8883 if self.tls else 1883)

    @property
    def url(self) -> str:
        host, port = self.endpoint
        return f"{'mqtts' if self.tls else 'mqtt'}://{f'[{host}]' if ':' in host else host}:{port}"

    def credentials(self) -> tuple[str | None, str | None]:
        """Read when needed, so that listing and declining requests works without them."""

        def read(key: str, variable: str | None) -> str | None:
            if variable and not os.environ.get(variable):  # Not echoed: it may be the password, put there by mistake.
                raise SceneError(f"The environment variable that broker.{key} names is not set.", "invalid_twin")
            return variable and os.environ[variable]

        return read("username_env", self.username_env), read("password_env", self.password_env)


class Approval(_Table):
    expires_after: Annotated[float, Field(gt=0, le=86_400)] = 300.0
    elicitation: bool = True


class Kind(_Table):
    """Chosen by a device's name in topics alone, so no edit of the scene can give a device another kind's commands."""

    names: Annotated[str, Field(min_length=1, max_length=120)]
    key: _Text | None = None
    state_topic: Annotated[tuple[Topic, ...], PlainValidator(_topics)] = ()
    command_topic: Annotated[Topic | None, PlainValidator(Topic)] = None
    commands: dict[str, Annotated[Rule, PlainValidator(read_rule)]] = {}
    stale_after: Annotated[float, Field(gt=0)] | None = None
    time_field: _Text | None = None
    position: _Axes = None
    position_scale: Annotated[float, Field(gt=0)] = 1.0
    rotation: _Axes = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        command = self.command_topic
        if not names.normalise(self.names, keep="*?"):
            raise SceneError('needs names to be a name or a pattern, such as "pump_*"')
        if not self.state_topic and not command:
            raise SceneError("needs a state_topic or a command_topic")
        if bool(command) != bool(self.commands):
            raise SceneError("needs command_topic and commands together")
        if command and command.has_wildcards:
            raise SceneError("may have neither + nor # in command_topic")
        if command and any(topic.template == command.template for topic in self.state_topic):
            raise SceneError("needs a command_topic other than its state_topic, or a command would pass for state")
        for key, topics in (("state_topic", self.state_topic), ("command_topic", [command] if command else [])):
            if names.is_pattern(self.names) and any("name" not in topic.placeholders for topic in topics):
                raise SceneError(f"needs {{name}} in {key}, since names is a pattern")
        return self


class Config(_Table):
    broker: Broker
    approval: Approval = Approval()
    devices: Annotated[dict[str, Kind], Field(min_length=1)]

    @model_validator(mode="after")
    def _refuse_hidden_kinds(self) -> Self:
        earlier: dict[str, Kind] = {}
        for label, kind in self.devices.items():
            own = names.normalise(kind.names, keep="*?")
            for other_label, other in earlier.items():
                # A pattern that matches another's text, wildcards and all, covers it unless its ? stood for a *.
                if other.key == kind.key and "?" not in other.names and names.matcher(other.names)(own):
                    raise SceneError(
                        f"never uses devices.{label}: an object is of the first kind that fits, and "
                        f"devices.{other_label}.names covers all of its names. Put the narrower kind first"
                    )
            earlier[label] = kind
        return self


def load(path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")), context=path.parent)
    except OSError as error:
        reason = f"cannot be read: {error.strerror}."
    except UnicodeDecodeError:
        reason = "must be saved as UTF-8."
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        reason = f"is not valid TOML: {error}."
    except ValidationError as error:
        reason = f"needs mending. {' '.join(map(_explain, error.errors()[:5]))}"
    raise SceneError(f"The twin's file {path} {reason}", "invalid_twin")


def _explain(detail: Any) -> str:
    if detail["type"] == "missing":
        problem = "is missing"
    elif detail["type"] in ("model_type", "dict_type", "too_short"):
        problem = "must be a table with at least one key"
    elif detail["type"] == "value_error":
        problem = str(detail["ctx"]["error"])
    else:
        problem = f"{re.sub('^(Input|String) should', 'must', detail['msg'])}, not {shown(detail['input'])}"
    return f"{'.'.join(map(str, detail['loc'])) or 'It'} {problem}{'' if problem[-1] in '.?' else '.'}"
