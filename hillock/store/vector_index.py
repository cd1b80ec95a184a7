"""The index of what passages mean: one sign vector each. A passage with none is never read."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TYPE_CHECKING, Literal

from hillock.store import sections

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Column = Literal["signs", "note"]

_SCANNED_BYTES = 256  # any part of a SimHash is a rougher SimHash, and this much finds candidates


def add(c: Connection, rows: Iterable[tuple[int, bytes]]) -> None:
    """Index passages, given as (id, vector)."""
    c.executemany("INSERT INTO search_vector (passage_id, signs) VALUES (?, ?)", rows)


def remove(c: Connection, ids: Iterable[int]) -> None:
    """Take passages out of both indexes. Deleting a passage does this by itself."""
    c.executemany("DELETE FROM search_vector WHERE passage_id = ?", ((id_,) for id_ in ids))


def set_note(c: Connection, passage_id: int, vector: bytes) -> None:
    """Give a note its vector, which is kept with its first passage."""
    c.execute("UPDATE search_vector SET note = ? WHERE passage_id = ?", (vector, passage_id))


def note_vector(c: Connection, key: int) -> bytes | None:
    query = (
        "SELECT max(note) FROM passage CROSS JOIN search_vector ON passage_id = id"
        " WHERE source_id = ? AND section = ?"
    )
    vector: bytes | None = c.execute(query, sections.split(key)).fetchone()[0]
    return vector


def notes_without_vector(c: Connection) -> list[int]:
    """The keys of the notes that came from an export or an older format."""
    rows = c.execute(
        "SELECT source_id << 32 | section FROM source s CROSS JOIN passage p ON source_id = s.id"
        " CROSS JOIN search_vector ON passage_id = p.id WHERE s.kind IN ('user', 'agent')"
        " GROUP BY source_id, section HAVING max(note) IS NULL"
    )
    return [key for (key,) in rows]


def drop_changed_notes(c: Connection) -> None:
    """A note that this transaction has changed must not keep the vector of what it said."""
    c.execute(
        "UPDATE search_vector SET note = NULL WHERE note NOTNULL AND passage_id IN (SELECT id"
        " FROM section_changed JOIN passage"
        " ON source_id = key >> 32 AND section = key & 0xFFFFFFFF)"
    )


def mark_changed(c: Connection) -> None:
    """Have every process load the vectors again."""
    c.execute("UPDATE search_state SET generation = random()")


def by_meaning(
    c: Connection,
    column: Column,
    vector: bytes,
    limit: int,
    source_ids: Collection[int] | None,
    after: int = 0,
) -> list[int]:
    """The keys of the sections whose vectors differ from this one in the fewest bits.

    Among named sources, only keys above `after` count.
    """
    import numpy as np

    wanted = np.frombuffer(vector[:_SCANNED_BYTES], np.uint64)
    vectors = _vectors(c, column, len(wanted))
    distance = np.zeros(len(vectors.keys), np.uint16)
    for words, word in zip(vectors.columns, wanted, strict=True):
        distance += np.bitwise_count(words ^ word)
    keys = vectors.keys
    if source_ids is not None:
        within = np.isin(keys >> 32, list(source_ids)) & (keys > after)
        keys, distance = keys[within], distance[within]
    nearest = np.argpartition(distance, limit)[:limit] if len(distance) > limit else slice(None)
    ranked = sorted(zip(distance[nearest].tolist(), keys[nearest].tolist(), strict=True))
    return list(dict.fromkeys(key for _, key in ranked))


@dataclass(frozen=True, slots=True)
class _Vectors:
    version: tuple[str, int]  # the file and its generation
    serial: int  # the last row loaded
    keys: NDArray[np.int64]  # of each passage's section
    columns: NDArray[np.uint64]  # [word, passage]: a scan then runs along contiguous memory


_loaded: dict[Column, _Vectors] = {}
_loading = threading.Lock()


def _vectors(c: Connection, column: Column, width: int) -> _Vectors:
    """The vectors in this connection's snapshot, reading only the rows added since last time."""
    import numpy as np

    generation, serial = c.execute(
        "SELECT generation, (SELECT coalesce(max(serial), 0) FROM search_vector) FROM search_state"
    ).fetchone()
    version = (c.execute("PRAGMA database_list").fetchone()[2], generation)
    with _loading:
        known = _loaded.get(column)
        if known is None or known.version != version or known.serial > serial:
            known = _Vectors(version, 0, np.empty(0, np.int64), np.empty((width, 0), np.uint64))
        if known.serial < serial:
            rows = c.execute(
                f"SELECT source_id << 32 | section, substr({column}, 1, {_SCANNED_BYTES})"
                " FROM search_vector CROSS JOIN passage ON id = passage_id"
                f" WHERE serial > ? AND serial <= ? AND {column} NOTNULL AND section NOTNULL",
                (known.serial, serial),
            ).fetchall()
            added = np.frombuffer(b"".join(row[1] for row in rows), np.uint64).reshape(-1, width)
            known = _Vectors(
                version,
                serial,
                np.append(known.keys, np.array([row[0] for row in rows], np.int64)),
                np.ascontiguousarray(np.hstack([known.columns, added.T])),
            )
        _loaded[column] = known
        return known
