"""Asks the person at an MCP client to approve a command, by elicitation in either era of the protocol."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from scenewright.core.errors import SceneError
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Caller
from scenewright.twin.approvals import Approvals
from scenewright.twin.requests import Status
from scenewright.twin.wording import question

_KEY = "approval"
_BY = "elicitation"
_TERMINAL_POLL_SECONDS = 0.5

# A form without fields would do, but some clients accept those without showing them to anyone.
_FORM: dict[str, Any] = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Send this command"}},
    "required": ["approve"],
}


async def call_with_approval(
    approvals: Approvals, context: Context[Any, Any], caller: Caller, dispatch: Callable[[], Awaitable[Reply]]
) -> Reply | InputRequiredResult:
    """Serve one call of set_device_state. Only `dispatch`, which makes the request, takes a turn or a lock."""
    if not approvals.config.approval.elicitation or not _can_show_forms(context):
        return await dispatch()
    is_modern = context.protocol_version in MODERN_PROTOCOL_VERSIONS
    if is_modern and context.request_state is not None:
        # The SDK seals this state and binds it to the call's arguments, so it is the id of a request that we showed.
        return await _decide(approvals, context.request_state, (context.input_responses or {}).get(_KEY), caller)
    reply = await dispatch()
    if not reply.ok or reply.data["status"] != Status.PENDING:
        return reply
    try:
        request = await anyio.to_thread.run_sync(approvals.requests.get, reply.data["request"])
    except SceneError as error:
        return Reply.failure(error)
    if is_modern:
        form = ElicitRequest(params=ElicitRequestFormParams(message=question(request), requested_schema=_FORM))
        return InputRequiredResult(input_requests={_KEY: form}, request_state=request.id)
    return await _decide(
        approvals, request.id, await _elicit(approvals, context, request.id, question(request)), caller
    )


def _can_show_forms(context: Context[Any, Any]) -> bool:
    """A bare `elicitation: {}` is from before there were modes, and means forms."""
    modes = context.client_capabilities.elicitation if context.client_capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


async def _elicit(approvals: Approvals, context: Context[Any, Any], request_id: str, text: str) -> ElicitResult | None:
    """The person's answer. None if the client fails, or if the request expires or is decided at a terminal first."""
    answer = None
    async with anyio.create_task_group() as tasks:

        async def ask() -> None:
            nonlocal answer
            with contextlib.suppress(MCPError, ValidationError):
                answer = await context.session.elicit_form(text, _FORM, context.request_context.request_id)
            tasks.cancel_scope.cancel()

        tasks.start_soon(ask)
        while (await anyio.to_thread.run_sync(approvals.report, request_id)).data.get("status") == Status.PENDING:
            await anyio.sleep(_TERMINAL_POLL_SECONDS)
        tasks.cancel_scope.cancel()
    return answer


async def _decide(approvals: Approvals, request_id: str, answer: object, caller: Caller) -> Reply:
    """Only an explicit yes sends. A form that was dismissed or came back empty leaves the request pending."""
    if isinstance(answer, ElicitResult):
        ticked = (answer.content or {}).get("approve") if answer.action == "accept" else None
        if ticked is True:
            return await anyio.to_thread.run_sync(approvals.approve, request_id, caller, _BY)
        if ticked is False or answer.action == "decline":
            return await anyio.to_thread.run_sync(approvals.decline, request_id, caller, _BY)
    return await anyio.to_thread.run_sync(approvals.report, request_id)
