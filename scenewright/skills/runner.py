"""Makes a Tool of what a package declares, whose calls run its script."""

import inspect
import logging
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.graph import SceneGraph
from scenewright.skills.lease import Interrupted, Lease, OutOfTime
from scenewright.skills.package import Declaration, Skill
from scenewright.skills.restriction import restricted
from scenewright.skills.scripts import Entry, Scripts, problem_from
from scenewright.storage.ledger import Transaction
from scenewright.tools.define import DRY_RUN
from scenewright.tools.reply import Reply
from scenewright.tools.results import as_error, to_reply
from scenewright.tools.tool import Arguments, Call, Effect, Tool

logger = logging.getLogger(__name__)


def skill_tool(skill: Skill, declared: Declaration, scripts: Scripts) -> Tool:
    """A tool whose script has never loaded is not listed, and a call of it says why."""
    entry = scripts.entries.get(declared.name)
    effect = _effect(declared, entry)
    schema = declared.validator.published
    if effect is Effect.EDIT:
        schema = schema | {
            "properties": {**schema["properties"], "dry_run": schema["properties"].get("dry_run", DRY_RUN)}
        }
    broken = None if entry else scripts.unreadable[declared.name]

    def validate(arguments: Arguments) -> Arguments:
        if broken:
            raise SceneError(f"{declared.name} cannot run. {broken}", "broken_skill", where=broken.to_dict())
        validated = declared.validator.for_call(arguments)
        if effect is Effect.EDIT and validated["params"].get("dry_run") is True:
            validated["dry_run"] = True
        return validated

    def run(call: Call, arguments: Arguments) -> Reply:
        assert entry is not None
        return _Run(declared, scripts, entry, effect, call, arguments["params"]).reply()

    return Tool(
        name=declared.name,
        description=declared.description or skill.description or declared.name,
        input_schema=schema,
        validate=validate,
        run=run,
        effect=effect,
        destructive=declared.destructive,
        idempotent=declared.idempotent,
        open_world=effect is Effect.OUTSIDE,
        listed=entry is not None,
        category=skill.name,
        tags=skill.tags,
        dcc=skill.dcc,
        version=skill.version,
        declared=declared.validator,
    )


def _wants_scene(declared: Declaration, has_parameter: bool) -> bool:
    """Where the schema has a `scene` of its own, that is what the parameter means."""
    return has_parameter and "scene" not in declared.validator.published["properties"]


def _effect(declared: Declaration, entry: Entry | None) -> Effect:
    if entry is None or declared.effect is Effect.READ:
        return Effect.READ
    if entry.takes_scene is None:
        return declared.effect or Effect.OUTSIDE
    return (declared.effect or Effect.EDIT) if _wants_scene(declared, entry.takes_scene) else Effect.OUTSIDE


@dataclass(frozen=True)
class _Run:
    declared: Declaration
    scripts: Scripts
    entry: Entry
    effect: Effect
    call: Call
    params: dict[str, Any]

    def reply(self) -> Reply:
        """The dispatcher has opened an edit's transaction. Other tools hold the scene once they use it."""
        name, scene = self.declared.name, self.call.scene
        transactions: list[Transaction] = []
        with ExitStack() as held:

            def hold() -> None:
                if self.effect is Effect.READ:
                    held.enter_context(scene.ledger.reading())
                elif self.effect is Effect.OUTSIDE:
                    transactions.append(held.enter_context(scene.transaction(name, client=self.call.caller.client)))

            reply = self._in_time(Lease(self._allowed_scene(), hold))
            for transaction in transactions:
                transaction.summary = reply.message
                self.call.dispatcher.report_problems(reply, transaction)
        if transactions:
            reply.data["revision"] = scene.revision
        return reply

    def _allowed_scene(self) -> SceneGraph:
        name, scene = self.declared.name, self.call.scene
        if self.effect is Effect.READ:
            message = f"{name} is declared to only read, so it cannot edit or write files."
            return restricted(scene, SceneError(message, "read_only"), may_edit=False)
        if self.call.tentative:
            message = f"{name} writes a file, which a dry run or a batch could not take back. Call it alone."
            return restricted(scene, SceneError(message, "not_batchable"), may_edit=True)
        return scene

    def _in_time(self, lease: Lease) -> Reply:
        try:
            return lease.run(lambda: self._script(lease.lent), self.declared.timeout)
        except progress.Cancelled:
            self.scripts.forget()
            raise
        except OutOfTime:
            self.scripts.forget()
            raise SceneError(
                f"{self.declared.name} did not finish in its time limit of {self.declared.timeout:g} s, and its edits "
                "were taken back. Ask it for less, or have its author raise its timeout.",
                "timeout",
            ) from None

    def _script(self, scene: SceneGraph) -> Reply:
        """Runs on the script's thread, like everything that could run the script's code."""
        name = self.declared.name
        try:
            function, stale = self.scripts.function(name, self.entry)
            returned = function(**self._keywords(inspect.signature(function), scene))
            if inspect.iscoroutine(returned):
                import asyncio

                returned = asyncio.run(returned)
            reply = to_reply(name, returned)
        except (SceneError, progress.Cancelled, Interrupted):
            raise
        except BaseException as error:
            logger.warning("The script of %s failed", name, exc_info=True)
            problem = problem_from(error, self.entry.file, self.scripts.folder)
            raise SceneError(f"{name} failed. {problem}", "script_error", where=problem.to_dict()) from None
        if stale:
            logger.warning("A skill is broken: %s", stale)
            reply.message += f" This ran the last version of the script that loaded, because of {stale}"
        if not reply.ok:
            raise as_error(reply)
        return reply

    def _keywords(self, signature: inspect.Signature, scene: SceneGraph) -> dict[str, Any]:
        name = self.declared.name
        keywords = dict(self.params)
        if _wants_scene(self.declared, "scene" in signature.parameters):
            keywords["scene"] = scene
        elif self.call.tentative and self.effect is Effect.EDIT:  # The script has changed, or hid this from view.
            raise SceneError(f"{name} takes no scene, so no dry run or batch can run it.", "not_batchable")
        try:
            signature.bind(**keywords)
        except TypeError as error:
            takes = ", ".join(parameter for parameter in signature.parameters if parameter != "scene") or "nothing"
            raise SceneError(f"The arguments do not fit the script of {name}: {error}. It takes {takes}.") from None
        return keywords
