"""Bring the facts and retirements of formats 1 and 2 into line with what their sentences say.

This needs no model. What only the note reader can say waits for `operations.upkeep`.
"""

from __future__ import annotations

from collections.abc import Iterator
from sqlite3 import Connection

from hillock.english.wholeness import Triple, are_whole, is_whole_field
from hillock.store import entries, facts, passages, removal

_BLACKED_OUT = "█"
_HAS_SUCCESSOR = (
    "EXISTS (SELECT 1 FROM support u JOIN fact f ON f.id = u.fact_id JOIN support n"
    " ON n.fact_id = f.retired_by WHERE u.passage_id = old_id AND n.passage_id >= new_id)"
)
_BEFORE = (
    "UPDATE fact SET ends = held_until WHERE retired_at ISNULL"
    " OR retired_by ISNULL AND held_until < substr(recorded_at, 1, 10)"
    " OR id IN (SELECT fact_id FROM qualifier WHERE marker IN ('until', 'till'))",
    "UPDATE parked SET since = substr(at, 1, 10), settled = weight = 1 WHERE verdict NOTNULL",
    "UPDATE replacement SET since = substr(at, 1, 10),"
    f" settled = nullif(verdict = 'kept' OR confidence = 1 AND NOT {_HAS_SUCCESSOR}, 0)",
    # Until the reader has judged them again, the others only have two notes read together.
    "UPDATE replacement SET verdict = 'unsure' WHERE settled ISNULL AND new_id NOTNULL",
    # What a fact retired that is about to be dropped is left to the reader too.
    "CREATE TEMP TABLE succeeded AS SELECT id, retired_by FROM fact WHERE retired_by NOTNULL",
)
_OVERLAPS = "r.old_id = u.passage_id AND r.start < u.end AND u.start < r.end"
_NOT_OVER = "(ends ISNULL OR ends >= substr(recorded_at, 1, 10))"  # when it was told
_AFTER = (
    "CREATE TEMP TABLE doubted AS SELECT id FROM fact f"
    f" WHERE retired_at NOTNULL AND retired_by ISNULL AND {_NOT_OVER}"
    " AND NOT EXISTS (SELECT 1 FROM support u WHERE fact_id = f.id AND (cue = 'former' OR EXISTS"
    f" (SELECT 1 FROM replacement r WHERE {_OVERLAPS} AND verdict = 'replaced')))"
    " AND (id IN (SELECT id FROM succeeded) OR EXISTS (SELECT 1 FROM support u, replacement r"
    f" WHERE fact_id = f.id AND {_OVERLAPS}))",
    "UPDATE fact SET retired_at = NULL, held_until = ends, strength = 1 WHERE id IN doubted",
    "DELETE FROM replacement AS r WHERE settled ISNULL AND verdict = 'unsure' AND EXISTS (SELECT 1"
    f" FROM support u JOIN fact f ON f.id = fact_id WHERE {_OVERLAPS} AND retired_by NOTNULL)",
    "INSERT INTO replacement (old_id, start, end, new_id, verdict, confidence, at, since)"
    " SELECT passage_id, iif(value_start < value_end, value_start, start),"
    " iif(value_start < value_end, value_end, end),"
    " (SELECT min(passage_id) FROM support WHERE fact_id = retired_by), 'replaced', 1, retired_at,"
    " iif(held_until = ends, substr(retired_at, 1, 10), held_until)"
    " FROM fact f CROSS JOIN support u ON fact_id = f.id"
    f" WHERE retired_at NOTNULL AND cue != 'former' AND {_NOT_OVER}"
    f" AND NOT EXISTS (SELECT 1 FROM replacement r WHERE {_OVERLAPS} AND verdict = 'replaced')",
    "DROP TABLE succeeded",
    "DROP TABLE doubted",
)


def mark(c: Connection) -> None:
    """Tell the user's own verdicts from the rest. Call this first."""
    for statement in _BEFORE:
        c.execute(statement)


def drop_broken_facts(c: Connection) -> None:
    broken = list(_broken(c))
    removal.delete_supports(c, broken)
    bare = removal.unsupported(c, {fact_id for fact_id, _ in broken})
    used = list(removal.parts(c, bare))
    removal.delete_facts(c, bare)
    entity_ids = (id_ for parts in used for id_ in parts.entity_ids)
    removal.sweep(c, entity_ids, (parts.predicate_id for parts in used), spare=True)


def finish(c: Connection) -> None:
    """Give each retirement that stays its verdict."""
    for statement in _AFTER:
        c.execute(statement)
    entries.owe(c)


def _broken(c: Connection) -> Iterator[tuple[int, int]]:
    """Each fact with a passage that it does not give back whole."""
    rows = c.execute(
        "SELECT p.id, s.kind != 'file' OR p.kind LIKE '%turn', p.kind IS 'row', min(u.extractor)"
        " FROM source s CROSS JOIN passage p ON source_id = s.id"
        " CROSS JOIN support u ON passage_id = p.id WHERE s.kind != 'import' GROUP BY p.id"
    )
    for id_, told, is_row, extractor in rows.fetchall():
        (passage,) = passages.texts(c, [id_])
        stated = facts.stated_in(c, id_)
        fact_ids = [fact.id for fact, _ in stated]
        if _BLACKED_OUT in passage.text or extractor == "glirel" or is_row or " | " in passage.text:
            continue
        if extractor == "table":
            label, _, value = passage.text.partition(":")
            is_whole = stated[0][0].predicate.name != "is" or is_whole_field(
                label, value.strip(" .")
            )
        else:
            # A merge may have given a fact other names than its sentence has.
            others = (
                alias.key
                for one in removal.parts(c, fact_ids)
                for e in one.entity_ids
                for alias in removal.aliases(c, e)
            )
            triples = [
                Triple(
                    f.subject.name,
                    bool(f.subject.proper),
                    f.predicate.name,
                    f.values,
                    f.stance,
                    cue,
                )
                for f, cue in stated
            ]
            is_whole = extractor != "revision" and are_whole(
                passage.text, passage.glosses, triples, told=bool(told), aliases=" ".join(others)
            )
        yield from () if is_whole else ((fact_id, id_) for fact_id in fact_ids)
