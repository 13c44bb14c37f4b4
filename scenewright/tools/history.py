"""The tools that go back and forth in a scene's history."""

from typing import Annotated, Literal

from scenewright.core.errors import SceneError, counted
from scenewright.core.history import Commit
from scenewright.storage.log import MAX_COMMITS
from scenewright.tools.arguments import doc
from scenewright.tools.define import tool
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Arguments, Call, Effect

_COMMITS_SHOWN = 20


def _stepped(verb: str, key: str, commits: list[Commit]) -> Reply:
    what = commits[0].summary or commits[0].action if len(commits) == 1 else f"{counted(len(commits), 'edit')}."
    return Reply(f"{verb}: {what}", {"count": len(commits), key: [c.to_dict() for c in commits[:_COMMITS_SHOWN]]})


@tool(Effect.HISTORY, destructive=True)
def undo_last(
    call: Call,
    steps: Annotated[int, doc("How many calls to take back.", ge=1, le=MAX_COMMITS)] = 1,
    force: Annotated[bool, doc("Undo another client's edit too; ask the user first.")] = False,
) -> Reply:
    """Take back the latest edits, also after a restart. A batch or an import counts as one. scene_history can redo."""
    return _stepped("Undid", "undone", call.scene.undo(steps, force=force))


def _history_effect(arguments: Arguments) -> Effect:
    return Effect.READ if arguments["action"] in ("list", "diff") else Effect.HISTORY


@tool(Effect.HISTORY, effect_of=_history_effect, destructive=True)
def scene_history(
    call: Call,
    action: Annotated[Literal["list", "diff", "redo", "checkpoint", "restore"], doc("What to do.")] = "list",
    name: Annotated[str | None, doc("A checkpoint's name.")] = None,
    revision: Annotated[int | None, doc("From an earlier reply, instead of name.", ge=0, le=2**53)] = None,
    cursor: Annotated[str | None, doc("The previous next_cursor.", pattern=r"^[0-9]{1,15}$")] = None,
    force: Annotated[bool, doc("Redo what another client undid.")] = False,
) -> Reply:
    """list: recent edits and the checkpoints. checkpoint: save the scene as `name`, e.g. before trying a variant.
    diff: what changed since a checkpoint or revision. restore: go back to one, which can itself be undone. redo: bring
    back the last undone edit."""
    scene = call.scene
    if action == "list":
        data = scene.history(until=int(cursor) if cursor else revision)
        return Reply(f"The scene is at revision {data['revision']}; the newest edits come first.", data)
    if action == "redo":
        return _stepped("Redid", "redone", scene.redo(force=force))
    if action == "checkpoint":
        if name is None:
            raise SceneError("name is missing. Send the checkpoint's name, such as 'before_lighting'.")
        saved = scene.checkpoint(name)
        return Reply(f"Saved checkpoint {saved!r}.", {"name": saved})
    past = revision if name is None else name
    if past is None or (name is not None and revision is not None):
        raise SceneError(f"{action} takes either a checkpoint's name or a revision. action='list' shows both.")
    changes = scene.diff(past) if action == "diff" else scene.restore(past)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in changes["counts"].items())
    since = f"checkpoint {name!r}" if name else f"revision {revision}"
    return Reply(f"{'Since' if action == 'diff' else 'Restored'} {since}: {counts}.", changes)
