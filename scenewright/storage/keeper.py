"""Keeps the readable scene file and the log in step, in both directions."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.history import LOCAL_CLIENT, Commit
from scenewright.formats import scene_json
from scenewright.storage import hand_edit, modes
from scenewright.storage.asset_folder import AssetFolder
from scenewright.storage.atomic import prepared, sync_folder
from scenewright.storage.log import Head, Log, log_files, log_path
from scenewright.storage.replica import now
from scenewright.storage.snapshot import Signature, Snapshot, digest, is_being_written, signature_of
from scenewright.storage.writer import Writer

_NOTE = "snapshot"
_SIGNATURE_NOTE = "snapshot_signature"


class Draft(NamedTuple):
    """The next scene file, ready beside the present one."""

    file: Path
    head: Head
    digest: str
    replaces: tuple[Signature, str | None]
    """The present file's signature and hash."""


class SnapshotKeeper:
    def __init__(self, writer: Writer, path: Path) -> None:
        self.snapshot = Snapshot(path)
        self._writer = writer

    def noted(self) -> tuple[str | None, int]:
        """The hash of the file as we last wrote or read it, and the revision that it showed."""
        noted, revision = self._writer.log.note(_NOTE) or (None, 0)
        return noted, revision

    def take_in(self) -> None:
        """Take a file that we did not write last, edited by hand or by git, as one undoable commit."""
        self._restrict_companions()
        signature, data = self._outside_edit()
        if data is not None:
            with self._writer.writing(), progress.stage(0, 0):
                # Under the write lock, no other process is between writing the file and noting it.
                signature, data = self._outside_edit()
                if data is not None:
                    self._adopt(data)
        self.snapshot.accept(signature)

    def _outside_edit(self) -> tuple[Signature, bytes | None]:
        """A file that was put in place as a draft is large, and is known without being read."""
        signature, noted = self.snapshot.signature(), self.noted()[0]
        is_a_draft = signature and self._writer.log.note(_SIGNATURE_NOTE) == [noted, *signature]
        data = None if is_a_draft and self.snapshot.was_read else self.snapshot.read()
        return signature, None if data is None or digest(data) == noted else data

    def _restrict_companions(self) -> None:
        for file in log_files(log_path(self.snapshot.path)):
            modes.restrict(file, self.snapshot.path)
        if isinstance(self._writer.assets, AssetFolder):
            self._writer.assets.restrict()

    def _adopt(self, data: bytes) -> None:
        writer, store, log, path = self._writer, self._writer.store, self._writer.log, self.snapshot.path
        noted, written_at = self.noted()
        unwritten = (noted and writer.change_since(written_at)) or {}
        known_ids = {name: node_id for name, node_id in store.ids_by_name.items() if node_id not in unwritten}
        try:
            found = scene_json.load(data, writer.assets, store.next_id, known_ids)
        except SceneError as error:
            advice = "" if error.code == "newer_version" else " Mend it, or move it away to go on from the last edit."
            raise SceneError(f"The scene file {path} {error} It is left as it is.{advice}", error.code) from None
        store.next_id = found.next_id
        change = hand_edit.reconcile(store.everything(), unwritten, found.everything)
        store.edit(change)
        if writer.head.revision == 0 and noted is None:
            log.start_from(found.everything, found.next_id)
            writer.unannounced.append(Commit(0, now(), LOCAL_CLIENT, "open", "", change))
        elif change:
            writer.append(change, "file_edit", LOCAL_CLIENT, f"Took in an outside edit of {path.name}.")
        log.reserve_ids(found.next_id)
        writer.head = log.head()
        log.save_note(_NOTE, [digest(data), writer.head.revision])
        if unwritten and not writer.unwritable:  # The file lacks those edits, and the note must not say otherwise.
            self.write()

    def is_behind(self, even_if_never_edited: bool) -> bool:
        noted, written_at = self.noted()
        missing = not (signature := self.snapshot.signature()) or not signature[1]
        return written_at != self._writer.head.revision or (missing and (even_if_never_edited or noted is not None))

    def write(self, patient: bool = False) -> None:
        """For use under the write lock. If `patient`, a file that was just emptied is left to whoever emptied it."""
        log, head = self._writer.log, self._writer.head
        with self._draft_of(head, scene_json.assemble(log.lines(), head.next_id, version=log.version)) as draft:
            self._replace_with(draft, patient)

    @contextmanager
    def drafted(self) -> Iterator[Draft]:
        """The slow part of `write`, which needs no lock."""
        path = self.snapshot.path
        with closing(Log(log_path(path), self._writer.assets)) as log, log.transaction(write=False):
            head = log.head()
            data = scene_json.assemble(log.lines(), head.next_id, version=log.version)
        with self._draft_of(head, data) as draft:
            yield draft

    @contextmanager
    def _draft_of(self, head: Head, data: bytes) -> Iterator[Draft]:
        path = self.snapshot.path
        signature, present = self.snapshot.signature(), self.snapshot.read()
        with prepared(path, data, like=log_path(path)) as file:
            yield Draft(file, head, digest(data), (signature, digest(present) if present else None))

    def put_in_place(self, draft: Draft) -> None:
        """For use under the write lock. It does nothing if the scene or the file has changed since the draft."""
        signature = signature_of(draft.file) or ()
        if draft.head == self._writer.head and self._replace_with(draft, patient=True):
            self._writer.log.save_note(_SIGNATURE_NOTE, [draft.digest, *signature])

    def _replace_with(self, draft: Draft, patient: bool) -> bool:
        """Unless someone has edited the file. After a crash before the commit, it is taken in and changes nothing."""
        (found, content), path = draft.replaces, self.snapshot.path
        if content not in (None, self.noted()[0]) or (patient and is_being_written(found)):
            return False
        if found != self.snapshot.signature():  # Asked last, because an editor takes no lock.
            return False
        draft.file.replace(path)
        sync_folder(path.parent)
        self._writer.log.save_note(_NOTE, [draft.digest, draft.head.revision])
        return True
