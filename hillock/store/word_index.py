"""The index of the words in sections and notes: SQLite's FTS5, over stems."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from sqlite3 import Connection

from hillock.english.text import index_terms, terms
from hillock.store import sections

_MAX_SCORED = 3_000  # rows that BM25 may score for one question, whatever the memory's size
_HEADING_WEIGHT = 2.0
_MATCH = "FROM section_text WHERE section_text MATCH ?"


def refresh(c: Connection) -> None:
    """Index the sections that this transaction has changed."""
    changed = c.execute("DELETE FROM section_changed RETURNING key").fetchall()
    growth = 0
    for (key,) in sorted(changed):
        growth -= c.execute("DELETE FROM section_text WHERE rowid = ?", (key,)).rowcount
        rows = c.execute(
            "SELECT text, glosses, heading, iif(s.kind = 'file', s.name, '')"
            " FROM passage p INDEXED BY passage_by_section"
            " CROSS JOIN searchable ON passage_id = p.id CROSS JOIN source s ON s.id = source_id"
            " WHERE source_id = ? AND section = ?",
            sections.split(key),
        ).fetchall()
        if rows:
            glosses = {gloss for row in rows for _, _, gloss in json.loads(row[1] or "[]")}
            body = "\n".join([*(row[0] for row in rows), *sorted(glosses)])
            heading = f"{PurePath(rows[0][3]).stem} {rows[0][2]}"
            growth += c.execute(
                "INSERT INTO section_text (rowid, body, heading) VALUES (?, ?, ?)",
                (key, " ".join(index_terms(body)), " ".join(dict.fromkeys(index_terms(heading)))),
            ).rowcount
    if growth:
        c.execute("UPDATE search_state SET sections = sections + ?", (growth,))


def scrub(c: Connection) -> None:
    """Rewrite the index, which otherwise keeps deleted words until it next merges."""
    refresh(c)
    c.execute("INSERT INTO section_text (section_text) VALUES ('rebuild')")


def size(c: Connection) -> int:
    """How many sections and notes are indexed."""
    return int(c.execute("SELECT sections FROM search_state").fetchone()[0])


def known_words(c: Connection, words: Iterable[str]) -> set[str]:
    """The words that occur, in some inflection, in a section. Function words count as known."""
    sql = f"SELECT 1 {_MATCH} LIMIT 1"
    return {
        word
        for word in words
        if all(c.execute(sql, (_quoted(term),)).fetchone() for term in terms(word))
    }


def frequencies(c: Connection, stems: Iterable[str]) -> dict[str, int]:
    """In how many sections each stem occurs. Counting stops where it is too common to score."""
    sql = f"SELECT count(*) FROM (SELECT 1 {_MATCH} LIMIT {_MAX_SCORED + 1})"
    return {stem: c.execute(sql, (_quoted(stem),)).fetchone()[0] for stem in stems}


def starting(c: Connection, letter: str) -> list[str]:
    """The stems that start with a letter."""
    sql = "SELECT term FROM section_term WHERE term >= ? AND term < ?"
    return [term for (term,) in c.execute(sql, (letter, chr(ord(letter) + 1)))]


def best(
    c: Connection,
    counts: Mapping[str, int],
    limit: int,
    source_ids: Iterable[int] | None = None,
    after: int = 0,
) -> dict[int, float]:
    """The keys that BM25 scores highest, given the `frequencies` of a question's stems.

    Of equal sections, and of more than can be scored, the newest are taken. Only keys
    above `after` count.
    """
    stems = sorted((stem for stem in counts if counts[stem]), key=counts.__getitem__)
    rare, scored = [], 0
    for stem in stems:
        scored += counts[stem]
        if scored <= _MAX_SCORED:
            rare.append(stem)
    # Common words are too costly to look up one by one, but together they are selective.
    common = " AND ".join(map(_quoted, stems[len(rare) :]))
    within = None if source_ids is None else json.dumps(list(source_ids))
    found: dict[int, float] = {}
    for match in filter(None, (" OR ".join(map(_quoted, rare)), common)):
        rows = c.execute(
            f"SELECT rowid, -bm25(section_text, 1.0, {_HEADING_WEIGHT}) {_MATCH}"
            " AND rowid > ?3 AND (?2 IS NULL OR rowid >> 32 IN (SELECT value FROM json_each(?2)))"
            f" ORDER BY rowid DESC LIMIT {_MAX_SCORED}",
            (match, within, after),
        )
        for key, score in rows:
            found[key] = found.get(key, 0.0) + score
    return dict(sorted(found.items(), key=lambda item: (-item[1], -item[0]))[:limit])


def _quoted(stem: str) -> str:
    """A stem as an FTS5 string, in which nothing is an operator."""
    return '"' + stem.replace('"', '""') + '"'
