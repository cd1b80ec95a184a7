"""Take back the last change."""

from __future__ import annotations

from datetime import datetime
from sqlite3 import Connection

from hillock.errors import InputError
from hillock.learn import verdicts
from hillock.operations.withdrawal import withdraw_source
from hillock.store import journal, removal, replacements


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
            _revert(c, event.id, now)
        else:
            withdraw_source(c, event.source_id, now)
        journal.drop(c, event.id)
    read = [event for event in events if event.source_id is not None]
    if len(read) > 1:
        return f"Took back the ingest of {len(read):,} files."
    return f"Took back {(read or events)[0].summary}."


def _revert(c: Connection, event_id: int, now: datetime) -> None:
    """An agent may since have erased a note that first gave a fact or a name which this one used.

    Those then rest on this event alone, though it did not add them.
    """
    passage_ids = journal.inserted(c, event_id, "passage")
    stated = removal.facts_in(c, passage_ids)
    used = list(removal.parts(c, stated))
    verdicts.retract(c, replacements.by(c, passage_ids), now)  # an upgrade may have given some
    journal.revert(c, event_id)
    removal.delete_facts(
        c, removal.unsupported(c, {*stated, *journal.deleted(c, event_id, "fact")})
    )
    entity_ids = [id_ for parts in used for id_ in parts.entity_ids]
    entity_ids += journal.deleted(c, event_id, "entity")  # by a merge
    removal.sweep(c, entity_ids, (parts.predicate_id for parts in used), spare=True)
    removal.owe_scrub(c)
