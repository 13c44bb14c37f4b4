"""Reads a package's YAML into values that know their file and line.

Values are typed as in YAML 1.2, and only when asked for: `on` stays a word, and the version 1.10 does not become 1.1.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from scenewright.formats.text import decode_text
from scenewright.skills.problem import Place, Problem

BUNDLED = Path(__file__).resolve().with_name("bundled")
MAX_BYTES = 1_000_000
_MAX_DEPTH = 40
_MAX_VALUES = 100_000

_FRONT_MATTER = re.compile(r"(\s*?)^---[ \t]*(\n.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_NUMBER = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_QUOTE_IT = 'If a value holds ": " or " #", or starts with a sign, quote it.'


@dataclass(frozen=True)
class Value:
    content: "str | list[Value] | dict[str, Value]"
    place: Place
    quoted: bool = False
    size: int = 1
    """How many values it holds, with aliases spelled out."""

    def problem(self, message: str) -> Problem:
        return Problem(self.place, message)

    def fields(self, label: str) -> dict[str, "Value"]:
        """A mapping's entries that are not null. `source-file`, `sourceFile` and `source_file` are one key."""
        if not isinstance(self.content, dict):
            raise self.problem(f"{label} must be a mapping, with one `key: value` on each line.")
        return {
            re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", key).lower(): value
            for key, value in self.content.items()
            if not isinstance(value.content, str) or value.data() is not None
        }

    def items(self, label: str) -> list["Value"]:
        if not isinstance(self.content, list):
            raise self.problem(f"{label} must be a list, with `- ` before each item.")
        return self.content

    def text(self, label: str) -> str:
        if not isinstance(self.content, str):
            raise self.problem(f"{label} must be text. {_QUOTE_IT}")
        return self.content.strip()

    def texts(self, label: str) -> tuple[str, ...]:
        """A list of texts, or one text with commas."""
        if isinstance(self.content, str):
            return tuple(filter(None, map(str.strip, self.content.split(","))))
        return tuple(item.text(label) for item in self.items(label))

    def data(self) -> Any:
        """As plain JSON values."""
        content = self.content
        if isinstance(content, dict):
            return {key: value.data() for key, value in content.items()}
        if isinstance(content, list):
            return [value.data() for value in content]
        if self.quoted or len(content) > 100:
            return content
        if _NUMBER.fullmatch(content):
            return int(content) if content.lstrip("+-").isdigit() else float(content)
        return _WORDS.get(content.lower(), content)


def read_front_matter(file: Path) -> tuple[Value, str]:
    """The YAML at the top of a SKILL.md, and the instructions below it."""
    text = _read(file)
    block = _FRONT_MATTER.match(text)
    if block is None:
        raise Problem(Place(file), "The file must start with YAML front matter between two lines of ---.")
    return _Reader(file, block[1] + block[2]).document(), text[block.end() :].strip()


def read_yaml(file: Path) -> Value:
    return _Reader(file, _read(file)).document()


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Problem(Place(file), f"The file is over {MAX_BYTES:,} bytes.")
        encoding = "utf-8" if file.is_relative_to(BUNDLED) else None  # Guessing would slow every start.
        return re.sub(r"\r\n?", "\n", decode_text(file.read_bytes(), encoding))
    except OSError as error:
        raise Problem(Place(file), f"The file cannot be read: {error.strerror}.") from None


class _Reader:
    def __init__(self, file: Path, text: str) -> None:
        self._file = file
        # Text copied from a web page is indented with no-break spaces, which YAML would take into the keys.
        self._text = re.sub(r"(?m)^[- \xa0]+|:\xa0", lambda found: found[0].replace("\xa0", " "), text)
        self._lines = [*text.splitlines(), "", ""]
        self._anchors: dict[str, Value] = {}

    def document(self) -> Value:
        try:
            documents = self._children(yaml.parse(self._text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), 0)
        except yaml.YAMLError as error:
            raise self._not_yaml(error) from None
        return documents[0] if documents else Value({}, Place(self._file))

    def _not_yaml(self, error: yaml.YAMLError) -> Problem:
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            return Problem(Place(self._file), f"This is not valid YAML: {str(error).splitlines()[0]}.")
        line = min(error.problem_mark.line, len(self._lines) - 3)
        indent = self._lines[line].removesuffix(self._lines[line].lstrip())
        advice = "Indent with spaces, not tabs." if "\t" in indent else _QUOTE_IT
        began = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        return Problem(Place(self._file, line + 1), f"This is not valid YAML: {error.problem}{began}. {advice}")

    def _children(self, events: Iterator[Any], depth: int, keyed: bool = False) -> list[Value]:
        values: list[Value] = []
        for event in events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            if isinstance(event, yaml.NodeEvent):
                key = values[-1].content if keyed and len(values) % 2 else None
                values.append(self._value(event, events, depth, key))
        return values

    def _value(self, event: Any, events: Iterator[Any], depth: int, key: object) -> Value:
        place = Place(self._file, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Problem(place, f"*{event.anchor} refers to no anchor. {_QUOTE_IT}")
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            self._check_uncut(event, key)
            value = Value(event.value, place, quoted=bool(event.style))
        else:
            if depth >= _MAX_DEPTH:
                raise Problem(place, f"Values may nest at most {_MAX_DEPTH} levels.")
            keyed = isinstance(event, yaml.MappingStartEvent)
            inner = self._children(events, depth + 1, keyed)
            value = Value(_paired(inner) if keyed else inner, place, size=1 + sum(item.size for item in inner))
            if value.size > _MAX_VALUES:
                raise Problem(place, f"This holds over {_MAX_VALUES:,} values.")
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _check_uncut(self, event: Any, key: object) -> None:
        """YAML takes ` #` for the start of a comment, and would silently cut `paint it #ff0000` short."""
        rest = self._lines[event.end_mark.line][event.end_mark.column :].strip()
        is_prose = key == "description" and event.value
        if not event.style and (rest.startswith("#") if is_prose else re.match(r"#[0-9a-fA-F]{3,8}\b", rest)):
            raise Problem(
                Place(self._file, event.end_mark.line + 1),
                f"YAML reads {rest[:40]!r} as a comment. If it belongs to the value, quote it; "
                "if not, put it on a line of its own.",
            )


def _paired(values: list[Value]) -> dict[str, Value]:
    inherited: dict[str, Value] = {}
    own: dict[str, Value] = {}
    for key, value in zip(values[::2], values[1::2], strict=True):
        name = key.text("A key")
        if name == "<<" and isinstance(value.content, dict):
            inherited |= value.content
        elif name in own:
            raise key.problem(f"{name} is given twice. Remove one.")
        else:
            own[name] = value
    return inherited | own
