"""Take back the last change."""

from __future__ import annotations

from datetime import datetime
from sqlite3 import Connection

from hillock.errors import InputError
from hillock.operations.withdrawal import withdraw_source
from hillock.store import journal


def undo(c: Connection, now: datetime) -> str:
    """Take back the newest batch of events, and say what it was."""
    events = journal.last(c)
    if not events:
        raise InputError("There is nothing to undo.")
    if events[0].kind == "barrier":
        raise InputError(
            f"Cannot undo {events[0].summary}, or anything before it: what it replaced is erased. "
            "Tell a fact again to bring it back."
        )
    for event in events:
        if event.source_id is None:
            journal.revert(c, event.id)
        else:
            withdraw_source(c, event.source_id, now)
        journal.drop(c, event.id)
    read = [event for event in events if event.source_id is not None]
    if len(read) > 1:
        return f"Took back the ingest of {len(read):,} files."
    return f"Took back {(read or events)[0].summary}."
