"""A request as the person who decides it reads it. No name or value can add a line, hide one or pass for another."""

import json
from datetime import datetime

from scenewright.twin.requests import Request

_MARKUP = frozenset("<>[]*`&~|")
_LONGEST_NAME = 60


def question(request: Request) -> str:
    """The message itself comes first, and the names that a caller chose come last, in quotes."""
    command = request.command
    return "\n".join(
        [
            "Send this command to a real device? It cannot be undone.",
            *_lines("Topic", command.topic),
            *_lines("Payload", command.payload),
            f"Broker: {command.broker}",
            f"Request: {request.id}, expires at {_clock(request.expires)}",
            *_lines("Object", _quoted(request.object)),
            *_lines("Asked by", _quoted(request.client)),
        ]
    )


def summary(request: Request) -> str:
    """One line for a list."""
    message = f"{_escaped(request.command.topic)}  {_escaped(request.command.payload)}"
    return f"{request.id}  {request.status}  {_clock(request.created)}  {message}"


def _lines(label: str, text: str) -> list[str]:
    """Other scripts are shown as they are, then by code point, where no letter is invisible or like another."""
    readable = _escaped(text)
    exact = "".join(c if c.isascii() else _code(c) for c in readable)
    return [f"{label}: {readable}", *([f"{label}, spelled out: {exact}"] if exact != readable else [])]


def _escaped(text: str) -> str:
    """Without what a terminal, or a client that renders Markdown, would act on."""
    return "".join(c if c.isprintable() and c not in _MARKUP else _code(c) for c in text)


def _code(character: str) -> str:
    point = ord(character)
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"


def _quoted(name: str) -> str:
    return json.dumps(name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}...", ensure_ascii=False)


def _clock(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "seconds")
