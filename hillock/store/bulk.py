"""Write imported rows many at a time."""

from __future__ import annotations

from collections.abc import Sequence
from sqlite3 import Connection


def last_id(c: Connection, table: str) -> int:
    """The highest id that "entity", "fact" or "passage" has given out."""
    return int(
        c.execute(
            f"SELECT max(coalesce((SELECT max(id) FROM {table}), 0),"
            " coalesce((SELECT seq FROM sqlite_sequence WHERE name = ?), 0))",
            (table,),
        ).fetchone()[0]
    )


def add_entities(c: Connection, rows: Sequence[tuple[int, str, str]]) -> None:
    """Add (id, name, kind) rows."""
    c.executemany("INSERT INTO entity (id, name, kind) VALUES (?, ?, ?)", rows)


def respell(c: Connection, rows: Sequence[tuple[str, int]]) -> None:
    """Give entities that were first met in lower case their (name, id) with capitals."""
    c.executemany("UPDATE entity SET name = ? WHERE id = ?", rows)


def add_triples(
    c: Connection, source_id: int, rows: Sequence[tuple[int, str, int, int, int, int]], at: str
) -> None:
    """Add (line, text, where its value starts, subject id, predicate id, object id) rows."""
    c.execute(
        "CREATE TEMP TABLE IF NOT EXISTS triple"
        " (n INTEGER PRIMARY KEY, line, text, value_start, s INTEGER, p INTEGER, o INTEGER)"
    )
    c.executemany("INSERT INTO triple VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
    same = (
        "subject_id = s AND predicate_id = p AND object_id = o"
        " AND stance = 'affirmed' AND retired_at IS NULL"
    )
    base = last_id(c, "passage")
    c.execute(
        "INSERT INTO passage (id, source_id, position, text, added_at)"
        " SELECT ? + n, ?, line, text, ? FROM triple",
        (base, source_id, at),
    )
    c.execute(
        "INSERT INTO fact (subject_id, predicate_id, object_id, recorded_at, confirmed_at)"
        " SELECT s, p, o, ?1, ?1 FROM triple"
        f" WHERE NOT EXISTS (SELECT 1 FROM fact INDEXED BY fact_by_subject WHERE {same})"
        " GROUP BY s, p, o ORDER BY min(n)",
        (at,),
    )
    c.execute(
        "INSERT INTO support SELECT fact.id, ? + n, 0, length(text), value_start, length(text),"
        f" '', 'import', 1.0 FROM triple CROSS JOIN fact INDEXED BY fact_by_subject ON {same}",
        (base,),
    )
    c.execute("DELETE FROM triple")


def joining_older(c: Connection, last_fact: int) -> list[int]:
    """The facts after `last_fact` that share an entity with an older one that was not imported."""
    rows = c.execute(
        "WITH stated AS MATERIALIZED (SELECT subject_id, object_id FROM source"
        " JOIN passage ON source_id = source.id JOIN support ON passage_id = passage.id"
        " JOIN fact ON fact.id = fact_id WHERE source.kind != 'import'),"
        " met AS MATERIALIZED (SELECT subject_id FROM stated UNION SELECT object_id FROM stated)"
        " SELECT id FROM fact WHERE id > ? AND (subject_id IN met OR object_id IN met)",
        (last_fact,),
    )
    return [fact_id for (fact_id,) in rows]
