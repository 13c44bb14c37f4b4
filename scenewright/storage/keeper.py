"""Keeps the readable scene file and the log in step, in both directions."""

from pathlib import Path

from scenewright import progress
from scenewright.core.errors import SceneError
from scenewright.core.history import LOCAL_CLIENT, Commit
from scenewright.formats import scene_json
from scenewright.storage import hand_edit, modes
from scenewright.storage.asset_folder import AssetFolder
from scenewright.storage.atomic import write_atomically
from scenewright.storage.log import log_files, log_path
from scenewright.storage.replica import now
from scenewright.storage.snapshot import Snapshot, digest
from scenewright.storage.writer import Writer

_NOTE = "snapshot"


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
        snapshot = self.snapshot
        self._restrict_companions()
        signature, data = snapshot.signature(), snapshot.read()
        if data is not None and digest(data) != self.noted()[0]:
            with self._writer.writing(), progress.stage(0, 0):
                # Under the write lock, no other process is between writing the file and noting it.
                signature, data = snapshot.signature(), snapshot.read()
                if data is not None and digest(data) != self.noted()[0]:
                    self._adopt(data)
        snapshot.accept(signature)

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

    def write(self) -> None:
        """For use under the write lock. After a crash before the commit, the file is taken in and changes nothing."""
        log, head, path = self._writer.log, self._writer.head, self.snapshot.path
        data = scene_json.assemble(log.lines(), head.next_id, version=log.version)
        present = self.snapshot.read()
        if present is None or digest(present) == self.noted()[0]:  # Else someone has just edited it.
            write_atomically(path, data, like=log_path(path))
            log.save_note(_NOTE, [digest(data), head.revision])
