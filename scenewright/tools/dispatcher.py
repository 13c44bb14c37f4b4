"""The one path of a call: permission, validation, lock, catch up, transaction, commit, audit, envelope."""

import logging
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import orjson

from scenewright import progress
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.graph import SceneGraph
from scenewright.graph.problems import problems_caused
from scenewright.graph.usage import advice_caused
from scenewright.storage.audit import AuditLog
from scenewright.storage.ledger import Transaction
from scenewright.storage.replica import now
from scenewright.tools import heavy
from scenewright.tools.registry import ToolRegistry
from scenewright.tools.reply import Reply, plain
from scenewright.tools.tool import Arguments, Call, Caller, Effect, Tool

logger = logging.getLogger(__name__)

LOCAL = Caller()
_AUDITED_ARGUMENT_BYTES = 16_000


class _Failed(Exception):
    """Carries a tool's own failure out through its transaction, which rolls that back."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Dispatcher:
    """Serves MCP, the command line, batches, skills and the viewer alike. Safe to call from several threads."""

    def __init__(
        self, scene: SceneGraph, registry: ToolRegistry, audit: AuditLog | None = None, debug: bool = False
    ) -> None:
        self.scene = scene
        self.registry = registry
        self.query_extras: list[Callable[[Caller], Mapping[str, Any]]] = []
        """Each gives more fields for query_scene, such as the viewer's selection. `note` joins the message."""
        self.caveats: list[Callable[[str], str]] = []
        """Each is given the name of a tool that only looked, and may have a sentence for its message."""
        self._audit = audit
        self._debug = debug

    def is_read_only(self, caller: Caller) -> bool:
        return caller.read_only or self.scene.ledger.read_only

    def listed(self, caller: Caller = LOCAL) -> list[Tool]:
        read_only = self.is_read_only(caller)
        return [tool for tool in self.registry.tools() if tool.listed and (tool.can_read_only or not read_only)]

    def call(self, name: str, arguments: object = None, caller: Caller = LOCAL) -> Reply:
        """Never raises: whatever goes wrong comes back as a failure, with the scene unchanged."""
        try:
            reply = self._guarded(name, lambda: self._run(name, arguments, caller))
        except progress.Cancelled:
            reply = Reply.failure(SceneError(f"{name} was cancelled, and nothing was changed.", "cancelled"))
        self.record(name, arguments, caller, reply)
        return reply

    def step(self, name: str, arguments: object, caller: Caller) -> Reply:
        """Run a call inside the transaction of a batch, which reports the problems and is audited as a whole."""
        return self._guarded(name, lambda: self._run(name, arguments, caller, in_batch=True))

    def only_reads(self, name: str) -> bool:
        return self.registry.require(name).effect is Effect.READ

    def _guarded(self, name: str, run: Callable[[], Reply]) -> Reply:
        try:
            return run()
        except _Failed as failed:
            return failed.reply
        except SceneError as error:
            return Reply.failure(error)
        except (Exception, SystemExit) as error:
            logger.exception("%s crashed", shown(name))
            message = f"{name} failed inside the server ({type(error).__name__}: {error}). Nothing was changed."
            return Reply.failure(SceneError(message, "internal_error"))

    def _run(self, name: str, given: object, caller: Caller, in_batch: bool = False) -> Reply:
        progress.stop_if_cancelled()
        tool = self._find(name, caller)
        refusal = SceneError(f"This connection is read-only, so this {name} call is not allowed.", "read_only")
        if self.is_read_only(caller) and not tool.can_read_only:
            raise refusal
        if not isinstance(given, dict | None):
            raise SceneError(f"arguments must be an object, not {shown(given)}.")
        arguments = tool.validate(given or {})
        effect = tool.effect_of(arguments) if tool.effect_of else tool.effect
        if self.is_read_only(caller) and effect is not Effect.READ:
            raise refusal
        if in_batch and (effect not in (Effect.READ, Effect.EDIT) or not tool.batchable):
            raise SceneError(
                f"This {name} call cannot be part of a batch, which must be undoable. Call it alone.", "not_batchable"
            )
        dry_run = bool(arguments.pop("dry_run", False))
        call = Call(self.scene, caller, self, tentative=dry_run or in_batch)
        if effect in (Effect.EDIT, Effect.HISTORY):
            return self._change(tool, call, arguments, effect, dry_run, in_batch)
        if dry_run and effect is Effect.OUTSIDE:
            raise SceneError(f"{name} acts outside the scene, so it has no dry_run. Nothing was run.", "no_dry_run")
        run = partial(tool.run, call, arguments)
        # A program's open transaction belongs to its thread.
        reply = heavy.in_turn(run) if tool.heavy and not self.scene.ledger.is_locked_here else run()
        if not in_batch and reply.ok and (effect is Effect.READ or tool.heavy) and self.scene.ledger.missing_assets:
            self._warn_of_missing_assets(reply)
        if reply.ok:
            reply.message += "".join(f" {sentence}" for caveat in self.caveats if (sentence := caveat(tool.name)))
        return reply

    def _warn_of_missing_assets(self, reply: Reply) -> None:
        ledger = self.scene.ledger
        with progress.unwatched(), ledger.reading() as store:
            if warning := ledger.missing_assets.warning(store):
                reply.message += f" {warning}"
                reply.data["warnings"] = [*reply.data.get("warnings", ()), warning]

    def _find(self, name: str, caller: Caller) -> Tool:
        tool = self.registry.tool(name)
        if tool is None:
            known = [tool.name for tool in self.listed(caller)]
            hint = did_you_mean(name, known) or f" The tools are {', '.join(known)}."
            raise SceneError(f"No tool is named {shown(name)}.{hint}", "unknown_tool")
        return tool

    def _change(
        self, tool: Tool, call: Call, arguments: Arguments, effect: Effect, dry_run: bool, in_batch: bool
    ) -> Reply:
        ledger = self.scene.ledger
        with ledger.locked():
            travels = effect is Effect.HISTORY
            with ledger.transaction(tool.name, call.caller.client, not dry_run, travels) as transaction:
                with progress.stage(0, 1 if in_batch else 0.75):
                    reply = tool.run(call, arguments)
                if not reply.ok:
                    raise _Failed(reply)
                transaction.summary = plain(reply.message)
                if not in_batch and (held := ledger.store.held_by_devices(transaction.change)):
                    reply.message += f" A device's reported pose still decides where this stands: {listed(held)}."
                if not in_batch and "problems" not in reply.data:
                    with progress.stage(0.75, 0.85):
                        self.report_problems(reply, transaction)
            if not in_batch:
                reply.data.setdefault("revision", ledger.head.revision)
        if dry_run:
            reply.message = f"Dry run, so nothing was changed. {reply.message}"
        return reply

    def report_problems(self, reply: Reply, transaction: Transaction) -> None:
        """Add what the transaction has caused so far, to the data and, since models read that first, the message."""
        store = self.scene.ledger.store
        reply.data |= problems_caused(store, transaction.change) if transaction.change else {"problems": []}
        if problems := reply.data["problems"]:
            first = f"{problems[0]['kind']} ({', '.join(problems[0]['objects'][:3])})"
            others = " and more" if len(problems) > 1 else ""
            reply.message += f" This caused a problem: {first}{others}. Each of data.problems has a fix to call."
            reply.message += next((f" {problem['message']}" for problem in problems if problem.get("manual")), "")
        if transaction.change:
            reply.data |= advice_caused(store, self.scene.kinds, transaction.change)
        if advice := reply.data.get("advice"):
            first = f"{advice[0]['kind']} ({', '.join(advice[0]['objects'][:3])})"
            reply.message += f" Advice: {first}{' and more' if len(advice) > 1 else ''}. See data.advice for a fix."
        remark = reply.data.pop("remark", "")
        if remark.partition(". ")[0] not in reply.message:  # arrange_room says so itself, and why.
            reply.message += f" {remark}"

    def record(self, name: str, arguments: object, caller: Caller, reply: Reply) -> None:
        """Write a call to the audit log."""
        if self._audit is None and not self._debug:
            return
        sent = orjson.dumps(plain(arguments or {}, rounded=False))
        if self._debug:
            print(f"-> {plain(name)} {sent.decode()}\n<- {reply.text}", file=sys.stderr, flush=True)
        if self._audit is not None:
            cut = {"truncated": sent[:_AUDITED_ARGUMENT_BYTES].decode(errors="ignore"), "bytes": len(sent)}
            error = {} if reply.ok else {"error": plain(reply.data.get("error"))}
            entry = {
                "time": now(),
                "client": caller.client,
                "tool": plain(name[:200]),
                "arguments": orjson.Fragment(sent) if len(sent) <= _AUDITED_ARGUMENT_BYTES else cut,
                "result": {"ok": reply.ok, "message": reply.envelope["message"], **error},
                "revision": max(0, self.scene.ledger.head.revision),
            }
            if type(revision := reply.data.get("revision")) is int:  # Another thread may have committed since.
                entry["revision"] = revision
            self._audit.write(orjson.dumps(entry))
