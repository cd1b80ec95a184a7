"""The two indexes over passages: FTS5 for their words, and sign vectors for their meaning."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TYPE_CHECKING

from hillock.english.text import terms

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MAX_SCORED = 3_000  # rows that BM25 may score for one question, whatever the memory's size
_HEADING_WEIGHT = 0.6


def add(c: Connection, rows: Iterable[tuple[int, str, str, bytes]]) -> None:
    """Index passages, given as (id, searchable text, heading, vector)."""
    rows = list(rows)
    headings = {heading: " ".join(terms(heading)) for heading in {row[2] for row in rows}}
    c.executemany(
        "INSERT INTO search_text (rowid, body, heading) VALUES (?, ?, ?)",
        ((id_, " ".join(terms(text)), headings[heading]) for id_, text, heading, _ in rows),
    )
    c.executemany(
        "INSERT INTO search_vector (passage_id, signs) VALUES (?, ?)",
        ((id_, signs) for id_, _, _, signs in rows),
    )
    c.execute("UPDATE search_state SET passages = passages + ?", (len(rows),))


def remove(c: Connection, ids: Iterable[int]) -> None:
    """Take passages out of both indexes. Deleting a passage does this by itself."""
    c.executemany("DELETE FROM search_vector WHERE passage_id = ?", ((id_,) for id_ in ids))


def scrub(c: Connection) -> None:
    """Rewrite the text index, which otherwise keeps deleted words until it next merges."""
    c.execute("INSERT INTO search_text (search_text) VALUES ('rebuild')")


def size(c: Connection) -> int:
    """How many passages are indexed."""
    return int(c.execute("SELECT passages FROM search_state").fetchone()[0])


def known_words(c: Connection, words: Iterable[str]) -> set[str]:
    """The words that occur, in some inflection, in a passage. Function words count as known."""
    sql = "SELECT 1 FROM search_text WHERE search_text MATCH ? LIMIT 1"
    return {
        word
        for word in words
        if all(c.execute(sql, (_quoted(term),)).fetchone() for term in terms(word))
    }


def frequencies(c: Connection, stems: Iterable[str]) -> dict[str, int]:
    """In how many passages each stem occurs."""
    sql = "SELECT coalesce(sum(doc), 0) FROM search_term WHERE term = ?"
    return {stem: c.execute(sql, (stem,)).fetchone()[0] for stem in stems}


def by_words(c: Connection, counts: Mapping[str, int], limit: int) -> list[int]:
    """The passages that BM25 ranks highest, given the `frequencies` of a question's stems."""
    stems = sorted((stem for stem in counts if counts[stem]), key=counts.__getitem__)
    rare, scored = [], 0
    for stem in stems:
        scored += counts[stem]
        if scored <= _MAX_SCORED:
            rare.append(stem)
    # Common words are too costly to look up one by one, but together they are selective.
    common = " AND ".join(map(_quoted, stems[len(rare) :]))
    found: dict[int, float] = {}
    for match in filter(None, (" OR ".join(map(_quoted, rare)), common)):
        rows = c.execute(
            "SELECT rowid, bm25(search_text, 1.0, ?) FROM search_text WHERE search_text MATCH ?"
            " ORDER BY rowid DESC LIMIT ?",
            (_HEADING_WEIGHT, match, _MAX_SCORED),
        )
        for id_, score in rows:
            found[id_] = found.get(id_, 0.0) + score
    return sorted(found, key=found.__getitem__)[:limit]


def by_meaning(c: Connection, signs: bytes, limit: int) -> list[int]:
    """The passages whose vectors differ from `signs` in the fewest bits."""
    import numpy as np

    wanted = np.frombuffer(signs, np.uint64)
    vectors = _vectors(c, len(wanted))
    distance = np.zeros(len(vectors.ids), np.uint16)
    for column, word in zip(vectors.columns, wanted, strict=True):
        distance += np.bitwise_count(column ^ word)
    nearest = np.argpartition(distance, limit)[:limit] if len(distance) > limit else slice(None)
    ranked = sorted(zip(distance[nearest].tolist(), vectors.ids[nearest].tolist(), strict=True))
    return [id_ for _, id_ in ranked]


def stems_around(c: Connection, passage_id: int, before: int, after: int) -> set[str]:
    """The stems of a passage, its heading and its neighbours in the same paragraph."""
    rows = c.execute(
        """SELECT t.body || ' ' || t.heading FROM passage p
        CROSS JOIN passage near ON near.source_id = p.source_id AND near.block IS p.block
            AND near.position BETWEEN p.position - ? AND p.position + ?
        CROSS JOIN search_text t ON t.rowid = near.id WHERE p.id = ?""",
        (before, after, passage_id),
    )
    return {stem for (text,) in rows for stem in text.split()}


def _quoted(stem: str) -> str:
    """A stem as an FTS5 string, in which nothing is an operator."""
    return '"' + stem.replace('"', '""') + '"'


@dataclass(frozen=True, slots=True)
class _Vectors:
    key: tuple[str, int]  # the file and its generation
    serial: int  # the last row loaded
    ids: NDArray[np.int64]
    columns: NDArray[np.uint64]  # [word, passage]: a scan then runs along contiguous memory


_loaded: _Vectors | None = None
_loading = threading.Lock()


def _vectors(c: Connection, width: int) -> _Vectors:
    """The vectors in this connection's snapshot, reading only the rows added since last time."""
    import numpy as np

    global _loaded
    generation, serial = c.execute(
        "SELECT generation, (SELECT coalesce(max(serial), 0) FROM search_vector) FROM search_state"
    ).fetchone()
    key = (c.execute("PRAGMA database_list").fetchone()[2], generation)
    with _loading:
        if _loaded is None or _loaded.key != key or _loaded.serial > serial:
            _loaded = _Vectors(key, 0, np.empty(0, np.int64), np.empty((width, 0), np.uint64))
        if _loaded.serial < serial:
            rows = c.execute(
                "SELECT passage_id, signs FROM search_vector WHERE serial > ? AND serial <= ?",
                (_loaded.serial, serial),
            ).fetchall()
            added = np.frombuffer(b"".join(row[1] for row in rows), np.uint64).reshape(-1, width)
            _loaded = _Vectors(
                key,
                serial,
                np.append(_loaded.ids, np.array([row[0] for row in rows], np.int64)),
                np.ascontiguousarray(np.hstack([_loaded.columns, added.T])),
            )
        return _loaded
