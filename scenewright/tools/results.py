"""What a skill's script or a program's handler returns, and how that becomes a reply."""

import re
from collections.abc import Mapping
from typing import Any

from scenewright.core.errors import SceneError
from scenewright.tools.reply import Reply, plain

_CODE = re.compile(r"[a-z][a-z0-9_]{0,63}")


class ToolResult(dict[str, Any]):
    """`success`, `message`, `prompt`, `error` and `context`. dcc-mcp's scripts read them as keys or attributes."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None

    def to_dict(self) -> dict[str, Any]:
        return dict(self)


def success_result(
    message: str, context: Mapping[str, Any] | str | None = None, prompt: str | None = None, **more: Any
) -> ToolResult:
    """The reply's `data` is `context` with any further keywords. `prompt` suggests the model's next step."""
    if isinstance(context, str):  # dcc-mcp-core's second argument is the prompt.
        context, prompt = None, context
    return ToolResult(success=True, message=message, prompt=prompt, error=None, context={**(context or {}), **more})


def error_result(
    message: str,
    error: str | None = None,
    prompt: str | None = None,
    context: Mapping[str, Any] | None = None,
    **more: Any,
) -> ToolResult:
    """Fails the call and takes back its edits. `error` is a code such as 'too_big', or further words on the cause."""
    return ToolResult(success_result(message, context, prompt, **more), success=False, error=error)


def to_reply(tool: str, returned: object) -> Reply:
    """A result of ours or of dcc-mcp-core's, an envelope, a message, a mapping of data, any other value or nothing."""
    value = plain(returned)
    if isinstance(value, str):
        return Reply(value)
    if not isinstance(value, dict):
        return Reply(f"Ran {tool}.", {} if value is None else {"result": value})
    for verdict, payload in (("success", "context"), ("ok", "data")):
        if isinstance(value.get(verdict), bool):
            return _from_result(tool, value.pop(verdict), value.pop(payload, None), value)
    return Reply(f"Ran {tool}.", value)


def _from_result(tool: str, ok: bool, payload: object, rest: dict[str, Any]) -> Reply:
    data: dict[str, Any] = payload if isinstance(payload, dict) else {} if payload is None else {"result": payload}
    if isinstance(data.get("context"), dict):  # dcc-mcp-core takes `context={...}` for one more keyword.
        data = data.pop("context") | data
    message = str(rest.pop("message", None) or (f"Ran {tool}." if ok else f"{tool} failed."))
    cause = str(rest.pop("error", None) or data.get("error") or "")
    data = {key: item for key, item in rest.items() if item is not None and key != "_meta"} | data
    if ok:
        return Reply(message, data)
    if _CODE.fullmatch(cause):
        return Reply(message, data | {"error": cause}, ok=False)
    return Reply(message if cause in message else f"{message} ({cause})", data | {"error": "skill_failed"}, ok=False)


def as_error(failure: Reply) -> SceneError:
    error = SceneError(failure.message, failure.data["error"])
    error.details = {key: item for key, item in failure.data.items() if key != "error"}
    return error
