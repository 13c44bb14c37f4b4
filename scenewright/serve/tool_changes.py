"""Tells clients of both protocol eras when the list of tools has changed."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

import anyio
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ServerEvent, ToolsListChanged

from scenewright.tools.registry import ToolRegistry


class ToolChanges(InMemorySubscriptionBus):
    """The server's bus, which reaches 2026 clients that listen, and a middleware that reaches the older ones."""

    def __init__(self, registry: ToolRegistry) -> None:
        super().__init__()
        self._registry = registry

    def subscribe(self, listener: Callable[[ServerEvent], None]) -> Callable[[], None]:
        undo = contextlib.ExitStack()
        undo.callback(super().subscribe(listener))
        undo.callback(self._on_change(lambda: listener(ToolsListChanged())))
        return undo.close

    def _on_change(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Have `callback` called on this event loop, whichever thread changes the registry, until told to stop."""
        loop = asyncio.get_running_loop()

        def changed() -> None:
            with contextlib.suppress(RuntimeError):  # The loop has just closed.
                loop.call_soon_threadsafe(callback)

        self._registry.listeners.append(changed)
        return lambda: self._registry.listeners.remove(changed)

    async def __call__(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        result = await call_next(ctx)
        if ctx.method == "initialize" and isinstance(result, dict):  # The SDK has no setting for this.
            result["capabilities"].setdefault("tools", {})["listChanged"] = True
        elif ctx.method == "notifications/initialized" and ctx.session.can_send_request:
            await self._notify_until_closed(ctx)
        return result

    async def _notify_until_closed(self, ctx: ServerRequestContext[Any, Any]) -> None:
        """A notification's handler has a task of its own, which the SDK cancels when the connection ends."""
        changed = asyncio.Event()
        stop = self._on_change(changed.set)
        try:
            with contextlib.suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                while await changed.wait():
                    changed.clear()
                    await ctx.session.send_tool_list_changed()
        finally:
            stop()
