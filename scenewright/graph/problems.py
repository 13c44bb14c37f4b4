"""Problems as callers get them: by name, each with its fix worded as a tool call."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import orjson

from scenewright import progress
from scenewright.core.change import Change
from scenewright.core.errors import SceneError, shown
from scenewright.core.store import Store
from scenewright.spatial.check import find_problems, pile_note
from scenewright.spatial.fixes import Finding, Fix, Fixer
from scenewright.spatial.report import report_on
from scenewright.spatial.survey import KINDS

_PAGE_BYTES = 20_000  # Leaves room in a reply for the message and the totals.


def worded(store: Store, finding: Finding) -> dict[str, Any]:
    names = [store.nodes[body].name for body in finding.ids]
    entry = {"kind": finding.kind, "objects": names, **finding.measures}
    if finding.fix.moves:
        return {**entry, "fix": _as_call(store, finding.fix)}
    look_again = {"tool": "check_scene", "arguments": {"pattern": names[0]}, "manual": True}
    return {**entry, "fix": look_again, "manual": True, "message": finding.fix.question}


def _as_call(store: Store, fix: Fix) -> dict[str, Any]:
    """One call that makes the moves, lifting the locks that would refuse them and putting those back."""

    def call(tool: str, node_id: int, **arguments: Any) -> dict[str, Any]:
        return {"tool": tool, "arguments": {"name": store.nodes[node_id].name, **arguments}}

    def rounded(vector: Iterable[float]) -> list[float]:
        return [round(value, 6) + 0.0 for value in vector]

    moves = [
        call("place_object", top, relation="ground")
        if fix.is_drop
        else call("transform_object", top, position=rounded(position), **({"rotation": rounded(turn)} if turn else {}))
        for top, position, turn in fix.moves
    ]
    locked = [member for top, *_ in fix.moves for member in store.subtree(top) if store.nodes[member].locked]
    unlock, lock = ([call("update_object", one, locked=flag) for one in locked] for flag in (False, True))
    steps = [*unlock, *moves, *lock]
    return steps[0] if len(steps) == 1 else {"tool": "run_batch", "arguments": {"steps": steps}}


def problems_caused(store: Store, change: Change) -> dict[str, Any]:
    """The reply fields for a change that has just been applied."""
    report = report_on(store, change)
    optional = {
        "problems_partial": report.partial,
        "problems_total": report.total if report.total > len(report.listed) else 0,
        "problems_older": report.older,
    }
    problems = [worded(store, finding) for finding in report.listed]
    return {"problems": problems, **{key: value for key, value in optional.items() if value}}


def check_page(
    store: Store, ids: Iterable[int] | None, kinds: Collection[str], limit: int, cursor: str | None
) -> dict[str, Any]:
    """One page of problems with their fixes. A cursor holds the last problem, so fixing between pages skips none."""
    after = _read_cursor(cursor) if cursor else ()
    with progress.stage(0, 0.7):
        problems, survey = find_problems(store, ids, kinds)
    rest = [problem for problem in problems if problem.rank > after]
    page: list[dict[str, Any]] = []
    room, fixer = _PAGE_BYTES, Fixer(survey)
    with progress.stage(0.7, 1):
        for problem in progress.each(rest[:limit], "Working out fixes"):
            entry = worded(store, fixer.finding(problem))
            room -= len(orjson.dumps(entry))
            if page and room < 0:
                break
            page.append(entry)
    counts = Counter(problem.kind for problem in problems)
    more = len(page) < len(rest)
    return {
        "problems": page,
        "total": len(problems),
        "counts": {kind: counts[kind] for kind in KINDS if counts[kind]},
        "next_cursor": "-".join(map(str, rest[len(page) - 1].rank)) if more and page else None,
        **({"partial": pile_note(len(survey.crowded))} if survey.crowded else {}),
    }


def _read_cursor(cursor: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, cursor.split("-")))
    except ValueError:
        raise SceneError(
            f"cursor {shown(cursor)} is not a next_cursor of check_scene. Leave it out to start again."
        ) from None
