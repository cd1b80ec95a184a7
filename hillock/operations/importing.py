"""Import a table of triples or an export, wholly or not at all."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from hillock.documents.triples import Triple, read_triples
from hillock.errors import InputError
from hillock.learn.tabular import import_triples, row_text
from hillock.operations import export
from hillock.operations.forget import markers
from hillock.operations.forget.guard import FORGOTTEN_FILE, Guard
from hillock.operations.ingest import fingerprints
from hillock.operations.inputs import is_storable
from hillock.operations.withdrawal import withdraw_source, withdrawing
from hillock.results import FileReport
from hillock.store import journal, passages, sources
from hillock.store.database import Database
from hillock.store.erased import Erased


def import_file(db: Database, path: Path, restore: bool) -> FileReport:
    if not is_storable(str(path)):
        raise InputError(f"The name {str(path)!a} is not valid Unicode. Rename the file.")
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file. Give the path of a table or export.")
        if export.is_export(path):
            return export.load(db, path)
        signature, digest = fingerprints.signature(path), fingerprints.of_file(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    rows = read_triples(path)
    with db.write() as c:
        now, name, before = db.now(), str(path), sources.named(c, str(path))
        if restore:
            Erased(c).lift([markers.of_content(digest), markers.of_path(name)])
        elif before and (before.kind, before.digest) == ("import", digest):
            return FileReport(name, "unchanged")
        elif not before and markers.of_content(digest) in Erased(c):
            return FileReport(name, "skipped", FORGOTTEN_FILE)
        if before and before.kind != "import":  # it was ingested as a document until now
            withdraw_source(c, before.id, now)
        source_id, guard = sources.ensure(c, "import", name, now), Guard(c, restore)
        sources.locate(c, source_id, name, digest, signature)
        _store(c, source_id, rows, guard, now)
        if before or restore:
            journal.barrier(c, f"the re-reading of {name}", now)
        else:
            journal.added_source(c, source_id, f"the import of {name}", now, journal.new_batch())
        return FileReport(name, "read", guard.notice(), *sources.size(c, source_id))


def _store(
    c: Connection, source_id: int, rows: Iterable[Triple], guard: Guard, now: datetime
) -> None:
    """Leave the rows that an earlier import stored, so that their facts keep their history."""
    leaving = set(passages.ids(c, source_id))
    if stored := {passage.text: passage.id for passage in passages.texts(c, leaving)}:
        new, moves = [], []
        for row in rows:
            if (passage_id := stored.get(row_text(*row[1:]))) is None:
                new.append(row)
            elif passage_id in leaving:
                leaving.remove(passage_id)
                moves.append((passage_id, passages.Place(row[0])))
        passages.move(c, moves)
        rows = new
    if guard.is_needed:
        rows = (row for row in rows if guard.admits_row(*row[1:]))
    with withdrawing(c, list(leaving), now):
        import_triples(c, source_id, rows, now)
