"""Take back sentences as if they had never been read. Unlike forgetting, this leaves no marker."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from sqlite3 import Connection

from hillock.learn.precedence import release
from hillock.operations import nicknames
from hillock.store import parking, passages, removal, sources


@contextmanager
def withdrawing(
    c: Connection, passage_ids: Sequence[int], now: datetime, spare: bool = True
) -> Iterator[None]:
    """Delete passages with the facts that rest on them alone, and revive what those retired.

    Entities left unused go only when the block ends, so that one which the block learns about
    again keeps the aliases and associations that it had. With `spare`, those that the user has
    merged or given an alias stay for the day that their sentences return.
    """
    if not passage_ids:
        yield
        return
    entity_ids: set[int] = set()
    predicate_ids: set[int] = set()
    fact_ids = removal.facts_only_in(c, passage_ids)
    for parts in removal.parts(c, fact_ids):
        entity_ids.update(parts.entity_ids)
        predicate_ids.add(parts.predicate_id)
    aliases = nicknames.given(c, passage_ids)
    parking.park(c, passage_ids, fact_ids)
    release(c, passage_ids, now)
    passages.delete(c, passage_ids)
    yield
    nicknames.drop_unused(c, aliases)
    removal.sweep(c, entity_ids, predicate_ids, spare)
    removal.owe_scrub(c)


def withdraw_source(c: Connection, source_id: int, now: datetime) -> None:
    with withdrawing(c, passages.ids(c, source_id), now):
        sources.delete(c, source_id)
