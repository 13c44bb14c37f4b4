"""Many calls as one commit."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Required

import orjson
from typing_extensions import TypedDict

from scenewright import progress
from scenewright.core.change import Change
from scenewright.core.errors import SceneError, counted, listed
from scenewright.core.history import describe
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.lookahead import Lookahead
from scenewright.tools.reply import Reply, plain
from scenewright.tools.schema import mend
from scenewright.tools.tool import Arguments, Call, Effect

MAX_STEPS = 10_000
_RESULT_BYTES = 14_000  # Leaves room in a reply for the problems and their fixes.
_MOST_RESULTS = 200


class Step(TypedDict, total=False):
    tool: Required[Annotated[str, doc("A tool's name.")]]
    arguments: Annotated[dict[str, Any], doc("Its arguments.")]


@tool(Effect.EDIT, destructive=True, batchable=False)
def run_batch(
    call: Call,
    steps: Annotated[list[Step], doc("Run in order.", min_length=1, max_length=MAX_STEPS)],
    expect_revision: Annotated[int | None, doc("Fail if the scene's revision is no longer this.", ge=0)] = None,
    request_id: Annotated[str | None, doc("Unique; a retry with it is applied once.", max_length=200)] = None,
    brief: Annotated[bool, doc("Best: answer with only the names made, remarks and problems.")] = False,
) -> Reply:
    """Run many edits, checks and measures as one call and one undo, all or nothing: use it for two steps or more.
    Later steps can name what earlier ones made. No exports, pictures, history or batch."""
    ledger = call.scene.ledger
    fingerprint = hashlib.sha256(orjson.dumps(plain(steps, rounded=False), option=orjson.OPT_SORT_KEYS)).hexdigest()
    if request_id and (earlier := ledger.log.request(request_id)):
        return _replay(request_id, fingerprint, *earlier)
    if expect_revision is not None and expect_revision != ledger.head.revision:
        raise _stale(call, expect_revision)
    with call.scene.transaction() as transaction:
        replies = _run_steps(call, steps)
    kinds = [f"{count} {name}" for name, count in Counter(step["tool"] for step in steps).items()]
    data: dict[str, Any]
    data = _briefly(call, steps, replies, transaction.change) if brief else {"results": _results(steps, replies)}
    data["total"] = len(steps)
    reply = Reply(f"Ran {counted(len(steps), 'step')}: {listed(kinds)}.", data)
    if request_id:
        call.dispatcher.report_problems(reply, transaction)
        outcome = Reply(reply.message, reply.data | {"revision": ledger.head.revision + bool(transaction.change)})
        ledger.log.save_request(request_id, fingerprint, outcome.text.encode())
    return reply


def _validate_counting_steps(
    arguments: Arguments, validate: Callable[[Arguments], Arguments] = run_batch.validate
) -> Arguments:
    """A step of the wrong shape is a failed step like any other, with its number."""
    try:
        return validate(arguments)
    except SceneError:
        steps = mend(arguments.get("steps", []), {"type": "array"}, "steps")
        for number, step in enumerate(steps if isinstance(steps, list) and len(steps) <= MAX_STEPS else (), 1):
            try:
                validate({"steps": [step]})
            except SceneError as error:
                message = str(error).replace("steps[0].", "").replace("steps[0]", "A step")
                raise _step_failure(number, "", Reply(message, {"error": error.code})) from None
        raise


run_batch = replace(run_batch, validate=_validate_counting_steps)


def _step_failure(number: int, label: str, reply: Reply) -> SceneError:
    code = str(reply.data.get("error", "step_failed"))
    error = SceneError(f"Step {number}{label} failed, so nothing was applied. {reply.message}", code)
    error.details = reply.data | {"failed_step": number}
    return error


def _replay(request_id: str, fingerprint: str, earlier_fingerprint: str, envelope: bytes) -> Reply:
    if fingerprint != earlier_fingerprint:
        raise SceneError(f"request_id {request_id!r} was used for other steps. Send a new one.", "request_id_reused")
    earlier = orjson.loads(envelope)
    return Reply(
        f"{earlier['message']} This request was applied before, and not again.", earlier["data"] | {"replayed": True}
    )


def _stale(call: Call, expected: int) -> SceneError:
    revision = call.scene.revision
    try:
        changes = call.scene.diff(expected)
    except SceneError:
        changes = {}
    since = "; ".join(
        f"{kind} {listed(changes[kind])}" for kind in ("added", "removed", "changed") if changes.get(kind)
    )
    return SceneError(
        f"The scene is at revision {revision}, not {expected}.{f' Since then: {since}.' if since else ''} "
        f"Check that the steps still make sense, then send expect_revision={revision}.",
        "stale_revision",
        revision=revision,
        changes=changes,
    )


def _run_steps(call: Call, steps: list[Step]) -> list[Reply]:
    lookahead = Lookahead(call.scene.ledger.store, steps)
    replies = []
    with lookahead.applied():
        for number, step in enumerate(steps, 1):
            with progress.stage((number - 1) / len(steps), number / len(steps)):
                progress.report(0, "Running the steps")
                reply = call.dispatcher.step(step["tool"], step.get("arguments"), call.caller)
            if not reply.ok:
                raise _step_failure(number, f" ({step['tool'][:80]})", reply)
            replies.append(reply)
            lookahead.step_done()
    return replies


def _results(steps: list[Step], replies: list[Reply]) -> list[dict[str, Any]]:
    """Each step's answer. A record shrinks to its name where a later step outdates it, or where they do not all fit."""
    last_about = {reply.data["id"]: reply for reply in replies if _is_record(reply)}
    shown = replies[:_MOST_RESULTS]
    all_fit = len(shown) <= 100 and len(orjson.dumps(plain([reply.data for reply in shown]))) <= _RESULT_BYTES
    return [
        {
            "tool": step["tool"],
            "ok": True,
            "message": reply.message,
            "data": reply.data
            if not _is_record(reply) or (all_fit and last_about[reply.data["id"]] is reply)
            else {"id": reply.data["id"], "name": reply.data["name"]},
        }
        for step, reply in zip(steps, shown, strict=False)
    ]


def _briefly(call: Call, steps: list[Step], replies: list[Reply], change: Change) -> dict[str, Any]:
    """What the caller could not know already: the new names, what steps did besides, and the answers to questions."""
    remarks, answers, unmet = [], [], []
    for number, (step, reply) in enumerate(zip(steps, replies, strict=True), 1):
        if call.dispatcher.only_reads(step["tool"]):
            answers.append({"step": number, "message": reply.message, "data": reply.data})
        elif remark := reply.message.partition(". ")[2]:  # The first sentence only confirms what was asked.
            remarks.append(f"Step {number}: {remark}")
        unmet += [{"step": number} | rule for rule in reply.data.get("unmet", ())]
    changes, find = describe(change), call.scene.ledger.store.find
    added = [name for name in changes["added"] if not ((node := find(name)) and node.part)]  # Of a remade object.
    found = {"added": added, "remarks": remarks, "unmet": unmet, "answers": answers}
    return {key: items[:_MOST_RESULTS] for key, items in found.items() if items} | {"counts": changes["counts"]}


def _is_record(reply: Reply) -> bool:
    return "bounds" in reply.data and "name" in reply.data and isinstance(reply.data.get("id"), str)
