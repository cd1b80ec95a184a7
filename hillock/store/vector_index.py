"""The index of what sections and notes mean: one sign vector each."""

from __future__ import annotations

import threading
from collections.abc import Collection
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SCANNED_BYTES = 256  # any part of a SimHash is a rougher SimHash, and this much finds candidates
_MANY_ROWS = 1_000  # a file with more has its rows found by their words alone


def put(c: Connection, key: int, vector: bytes) -> None:
    c.execute("INSERT OR REPLACE INTO section_vector (key, vector) VALUES (?, ?)", (key, vector))


def get(c: Connection, key: int) -> bytes | None:
    row = c.execute("SELECT vector FROM section_vector WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def waiting(c: Connection, limit: int = -1) -> dict[int, int]:
    """The keys of the sections that have changed since they were embedded, each with a serial."""
    query = "SELECT key, serial FROM section_vector WHERE vector IS NULL ORDER BY serial LIMIT ?"
    return dict(c.execute(query, (limit,)))


def claim(c: Connection, serial: int) -> bool:
    """End a section's wait. False if it has changed again, or another process was quicker."""
    return bool(c.execute("DELETE FROM section_vector WHERE serial = ?", (serial,)).rowcount)


def pass_over_rows(c: Connection) -> None:
    """End the wait of the sections that hold nothing but the rows of a long table."""
    c.execute(
        "DELETE FROM section_vector WHERE vector IS NULL AND key >> 32 IN (SELECT source_id"
        " FROM passage WHERE kind = 'row' AND source_id IN (SELECT key >> 32 FROM section_vector"
        " WHERE vector IS NULL) GROUP BY 1 HAVING count(*) > ?) AND NOT EXISTS (SELECT 1"
        " FROM passage INDEXED BY passage_by_section WHERE source_id = key >> 32"
        " AND section = key & 0xFFFFFFFF AND kind IS NOT 'row')",
        (_MANY_ROWS,),
    )


def by_meaning(
    c: Connection, vector: bytes, limit: int, source_ids: Collection[int] | None, after: int = 0
) -> list[int]:
    """The keys of the sections whose vectors differ from this one in the fewest bits.

    Among named sources, only keys above `after` count.
    """
    import numpy as np

    wanted = np.frombuffer(vector[:_SCANNED_BYTES], np.uint64)
    vectors = _vectors(c, len(wanted))
    distance = np.zeros(len(vectors.keys), np.uint16)
    for words, word in zip(vectors.columns, wanted, strict=True):
        distance += np.bitwise_count(words ^ word)
    keys = vectors.keys
    if source_ids is not None:
        within = np.isin(keys >> 32, list(source_ids)) & (keys > after)
        keys, distance = keys[within], distance[within]
    nearest = np.argpartition(distance, limit)[:limit] if len(distance) > limit else slice(None)
    ranked = sorted(zip(distance[nearest].tolist(), keys[nearest].tolist(), strict=True))
    return [key for _, key in ranked]


@dataclass(frozen=True, slots=True)
class _Vectors:
    version: tuple[str, int]  # the file and its generation
    serial: int  # the last row loaded
    keys: NDArray[np.int64]
    columns: NDArray[np.uint64]  # [word, section]: a scan then runs along contiguous memory


_loaded: list[_Vectors] = []  # the latest
_loading = threading.Lock()


def _vectors(c: Connection, width: int) -> _Vectors:
    """The vectors in this connection's snapshot, reading only the rows added since last time."""
    import numpy as np

    generation, serial = c.execute(
        "SELECT generation, (SELECT coalesce(max(serial), 0) FROM section_vector) FROM search_state"
    ).fetchone()
    version = (c.execute("PRAGMA database_list").fetchone()[2], generation)
    with _loading:
        known = _loaded[0] if _loaded else None
        if known is None or known.version != version or known.serial > serial:
            known = _Vectors(version, 0, np.empty(0, np.int64), np.empty((width, 0), np.uint64))
        if known.serial < serial:
            rows = c.execute(
                f"SELECT key, substr(vector, 1, {_SCANNED_BYTES}) FROM section_vector"
                " WHERE serial > ? AND serial <= ? AND vector NOTNULL",
                (known.serial, serial),
            ).fetchall()
            added = np.frombuffer(b"".join(row[1] for row in rows), np.uint64).reshape(-1, width)
            known = _Vectors(
                version,
                serial,
                np.append(known.keys, np.array([row[0] for row in rows], np.int64)),
                np.ascontiguousarray(np.hstack([known.columns, added.T])),
            )
        _loaded[:] = [known]
        return known
