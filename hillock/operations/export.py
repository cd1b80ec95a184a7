"""Export a whole memory as JSON Lines, and load an export into a new one."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection

from hillock.errors import InputError
from hillock.operations import upkeep
from hillock.results import FileReport
from hillock.store import dump, journal, overview, passages
from hillock.store.database import Database
from hillock.store.format import MIGRATIONS

_HEADER_BYTES = 1_000


def export(db: Database) -> Iterator[str]:
    """One snapshot, a record a line. The last line lets `load` tell when some are missing."""
    with db.stream() as c:
        yield json.dumps({"record": "hillock", **dump.header(c)})
        count = 0
        for record in dump.records(c):
            count += 1
            yield json.dumps(record)
        yield json.dumps({"record": "end", "records": count})


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        first = file.readline(_HEADER_BYTES)
    try:
        return _record(first).get("record") == "hillock"
    except ValueError:
        return False


def load(db: Database, path: Path) -> FileReport:
    """Copy an export into a memory that is still empty, wholly or not at all."""
    with db.write() as c:
        if not dump.is_new(c):
            raise InputError(
                f"{path} is the export of a whole memory, and {db.path} is already in use. "
                f"Nothing was changed. Import it into a new one: hillock --memory NAME import FILE"
            )
        passages.show(c, _copy(c, path))
        journal.barrier(c, "the import of a whole memory", db.now())
        held = overview.stats(c, str(db.path), 0)
    upkeep.catch_up(db, db.write)
    return FileReport(str(path), "read", "", held.sentences, held.facts)


def _copy(c: Connection, path: Path) -> list[int]:
    """Insert the export's rows. Returns the passages that belong in the search index."""
    searchable, count, number, promised = [], 0, 1, None
    try:
        with path.open("rb") as file:
            head = _record(file.readline())
            if head.get("format") not in range(1, len(MIGRATIONS) + 1):
                raise InputError(
                    f"{path} is an export in format {head.get('format')!r}, which this Hillock "
                    "cannot read. Upgrade Hillock to import it."
                )
            loader = dump.Loader(c, head)
            for line in file:
                number += 1
                if not line.strip():
                    continue
                record = _record(line)
                if record.get("record") == "end":
                    promised = record.get("records")
                    continue
                loader.add(record)
                count += 1
                if record["record"] == "passage" and record.get("searchable"):
                    searchable.append(record.get("id", 0))
        if promised != count:
            raise ValueError("the export is cut short or has lost lines")
        loader.finish()
    except ValueError as error:
        raise InputError(
            f"{path}, line {number}: {error}. Nothing was imported. Export the memory again."
        ) from error
    return searchable


def _record(line: bytes) -> dump.Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not valid JSON") from error
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    return record
