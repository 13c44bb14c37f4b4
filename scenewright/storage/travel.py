"""Going back and forth in a scene's history. Each move is a new commit, so none of them loses anything."""

from scenewright.core import names
from scenewright.core.change import Change, difference, invert
from scenewright.core.errors import SceneError, counted, did_you_mean, listed
from scenewright.core.history import Commit, Stacks
from scenewright.storage.ledger import Ledger
from scenewright.storage.replica import now

MAX_CHECKPOINTS = 200


def step(ledger: Ledger, steps: int, client: str, *, forward: bool, force: bool) -> list[Commit]:
    """Undo, or with `forward` redo, and return the commits that were taken back."""
    verb, log = "redo" if forward else "undo", ledger.log
    taken = []
    for done in range(steps):
        top = ledger.head.stacks.redo if forward else ledger.head.stacks.undo
        if top <= log.oldest():
            available = f"Only {counted(done, 'step')} can be {verb}ne" if done else f"There is nothing to {verb}"
            raise SceneError(f"{available}.", f"nothing_to_{verb}", available=done)
        (commit,) = log.commits(top - 1, top)
        if commit.client != client and not force:
            raise SceneError(
                f"Revision {top} ({commit.summary or commit.action}) was made by another client, {commit.client!r}. "
                f"To {verb} it all the same, send force=true.",
                "other_client",
                commit=commit.to_dict(),
            )
        below, revision = log.stacks(top - 1), ledger.head.revision + 1
        stacks = Stacks(undo=revision, redo=below.redo) if forward else Stacks(undo=below.undo, redo=revision)
        change = invert(commit.change)
        ledger.store.edit(change)
        ledger.append(change, verb, client, commit.summary or commit.action, stacks)
        taken.append(commit)
    return taken


def checkpoint(ledger: Ledger, name: str) -> str:
    """Keep the present scene under a name, in place of any checkpoint that had it."""
    name = names.new_name(name)
    existing = {entry["name"] for entry in ledger.log.checkpoints()}
    if name not in existing and len(existing) >= MAX_CHECKPOINTS:
        raise SceneError(f"A scene keeps {MAX_CHECKPOINTS} checkpoints. Reuse a name to replace one.", "limit_exceeded")
    ledger.log.save_checkpoint(name, ledger.head.revision, now())
    return name


def change_since(ledger: Ledger, past: int | str) -> Change:
    """What has changed since a revision or a checkpoint."""
    if isinstance(past, str):
        key = names.lookup_key(past)
        nodes = ledger.log.checkpoint_content(key)
        if nodes is None:
            known = [entry["name"] for entry in ledger.log.checkpoints()]
            hint = did_you_mean(key, known) or f" The checkpoints are: {listed(known, 20) or 'none yet'}."
            raise SceneError(f"No checkpoint is named {past!r}.{hint}", "not_found")
        return difference({node.id: node for node in nodes}, ledger.store.everything())
    change = ledger.change_since(past) if past <= ledger.head.revision else None
    if change is None:
        kept = f"{ledger.log.oldest()} to {ledger.head.revision}"
        raise SceneError(f"revision {past} is not in the history, which holds {kept}.", "not_found")
    return change


def restore(ledger: Ledger, past: int | str, client: str) -> Change:
    change = invert(change_since(ledger, past))
    if change:
        ledger.store.edit(change)
        ledger.append(
            change, "restore", client, f"Restored {'checkpoint' if isinstance(past, str) else 'revision'} {past}."
        )
    return change
