"""Tell a memory from any other file, and bring it to the current format."""

from __future__ import annotations

import re
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from importlib import resources
from itertools import groupby
from pathlib import Path
from typing import Literal

from hillock.errors import StoreError
from hillock.store import grids, journal, predicates, redrawing, sections, word_index

APPLICATION_ID = int.from_bytes(b"HLCK")
OLDEST_SQLITE = (3, 35)  # for RETURNING and MATERIALIZED

# A build of SQLite may leave these out.
_EXTENSIONS = {"FTS5": "CREATE VIRTUAL TABLE t USING fts5(x)", "JSON": "SELECT json_array()"}
# SQLite 3.44.0 to 3.45.0 check a full-text index by writing to it, and report it as a fault when
# they cannot: on a read-only connection, or while another one writes.
_UNCHECKED = re.compile(r"unable to validate the inverted index .*(readonly database|is locked)")


def _create(c: sqlite3.Connection) -> None:
    run_script(c, _script(1))
    predicates.seed(c)
    c.execute("INSERT INTO meta VALUES ('salt', ?), ('turn', 0)", (secrets.token_hex(16),))
    c.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _add_sections(c: sqlite3.Connection) -> None:
    run_script(c, _script(2))
    sections.from_paragraphs(c)
    number_notes(c)


def _add_entries(c: sqlite3.Connection) -> None:
    run_script(c, _script(3))
    redraw(c)
    word_index.refresh(c)
    grids.refresh(c)


def redraw(c: sqlite3.Connection) -> None:
    """Bring the rows of formats 1 and 2 into line with this one, and keep them fit for undo."""
    if c.execute("SELECT 1 FROM passage LIMIT 1").fetchone():
        redrawing.mark(c)
        with journal.purging(c, "a statement", datetime.now()):
            redrawing.drop_broken_facts(c)
        redrawing.finish(c)


def number_notes(c: sqlite3.Connection) -> None:
    """Make a note of each statement that format 1 stored."""
    rows = c.execute(
        "SELECT source_id, coalesce(block, position), id FROM passage WHERE note_id IS NULL"
        " AND source_id IN (SELECT id FROM source WHERE kind IN ('user', 'agent')) ORDER BY id"
    ).fetchall()
    for _, statement in groupby(rows, lambda row: row[:2]):
        note_id = c.execute("INSERT INTO note DEFAULT VALUES").lastrowid
        update = "UPDATE passage SET note_id = ? WHERE id = ?"
        c.executemany(update, ((note_id, row[2]) for row in statement))


def _script(number: int) -> str:
    return resources.files("hillock.store").joinpath(f"format-{number}.sql").read_text("utf-8")


# Step N takes a file from format N to N + 1; an empty file has format 0. Append, never edit.
MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_create, _add_sections, _add_entries]


def require_sqlite() -> None:
    """Raise unless the SQLite that Python was linked with can run the store's SQL."""
    fault = "is older" if sqlite3.sqlite_version_info < OLDEST_SQLITE else None
    with closing(sqlite3.connect(":memory:")) as c:
        for name, statement in _EXTENSIONS.items():
            try:
                c.execute(statement)
            except sqlite3.OperationalError:
                fault = fault or f"lacks {name}"
    if fault:
        raise StoreError(
            f"Hillock needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, with "
            f"{' and '.join(_EXTENSIONS)}. This Python's SQLite {sqlite3.sqlite_version} {fault}. "
            "Install Hillock with a Python that brings its own, such as conda-forge's or uv's."
        )


def damage(
    c: sqlite3.Connection, check: Literal["quick_check", "integrity_check"], limit: int
) -> list[str]:
    """The faults that one of SQLite's checks finds, up to `limit`."""
    lines = [line for (line,) in c.execute(f"PRAGMA {check}")]
    return [line for line in lines if line != "ok" and not _UNCHECKED.match(line)][:limit]


def version(c: sqlite3.Connection, path: Path) -> int:
    """The file's format. Raises if it is another program's, or newer than this code."""
    application, found, tables = c.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or found or tables):
        raise StoreError(
            f"{path} is another program's SQLite file, not a Hillock memory. "
            "The file is unchanged. Choose another path with --db."
        )
    if found > len(MIGRATIONS):
        raise StoreError(
            f"{path} has format {found}, newer than this Hillock's {len(MIGRATIONS)}. "
            "The file is unchanged. Upgrade Hillock to open it."
        )
    return int(found)


def step(c: sqlite3.Connection, path: Path) -> int:
    """Run the next migration, if any, inside the caller's write. Returns the format reached."""
    found = version(c, path)  # another process may have got there first
    if found == len(MIGRATIONS):
        return found
    MIGRATIONS[found](c)
    c.execute(f"PRAGMA user_version = {found + 1}")
    return found + 1


def run_script(c: sqlite3.Connection, script: str) -> None:
    """Like `executescript`, which cannot be used here because it commits first."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            c.execute(statement)
            statement = ""
