"""The helpers of dcc_mcp_core.skill, for scripts that import them."""

import json
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from scenewright.tools.results import ToolResult, error_result, success_result, to_reply

_Function = TypeVar("_Function", bound=Callable[..., Any])

skill_success = success_result
skill_error = error_result


def skill_exception(
    exc: BaseException, *, message: str | None = None, include_traceback: bool = False, **context: Any
) -> ToolResult:
    """`include_traceback` is accepted and ignored: a reply is read by a model, and the cause is enough for it."""
    return error_result(message or f"Error: {exc}", f"{type(exc).__name__}: {exc}", **context)


def skill_entry(function: _Function) -> _Function:
    """Has nothing to add, since the server turns any exception into a failure."""
    return function


def run_main(main: Callable[..., Any], argv: list[str] | None = None) -> None:
    """Run a script from a shell: arguments as JSON on stdin, the envelope on stdout, and exit code 1 on failure."""
    try:
        result = main(**json.loads(("" if sys.stdin.isatty() else sys.stdin.read().strip()) or "{}"))
    except Exception as error:
        result = skill_exception(error)
    reply = to_reply(main.__name__, result)
    print(reply.text)
    sys.exit(0 if reply.ok else 1)
