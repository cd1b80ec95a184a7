"""The index of what passages mean: one sign vector each. A passage with none is never read."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def add(c: Connection, rows: Iterable[tuple[int, str, str, bytes]]) -> None:
    """Index passages, given as (id, searchable text, heading, vector)."""
    c.executemany(
        "INSERT INTO search_vector (passage_id, signs) VALUES (?, ?)",
        ((id_, signs) for id_, _, _, signs in rows),
    )


def remove(c: Connection, ids: Iterable[int]) -> None:
    """Take passages out of both indexes. Deleting a passage does this by itself."""
    c.executemany("DELETE FROM search_vector WHERE passage_id = ?", ((id_,) for id_ in ids))


def by_meaning(
    c: Connection, signs: bytes, limit: int, source_ids: Collection[int] | None = None
) -> list[int]:
    """The keys of the sections whose passages differ from `signs` in the fewest bits."""
    import numpy as np

    wanted = np.frombuffer(signs, np.uint64)
    vectors = _vectors(c, len(wanted))
    keys, columns = vectors.keys, vectors.columns
    if source_ids is not None:
        within = np.isin(keys >> 32, list(source_ids))
        keys, columns = keys[within], columns[:, within]
    distance = np.zeros(len(keys), np.uint16)
    for column, word in zip(columns, wanted, strict=True):
        distance += np.bitwise_count(column ^ word)
    nearest = np.argpartition(distance, limit)[:limit] if len(distance) > limit else slice(None)
    ranked = sorted(zip(distance[nearest].tolist(), keys[nearest].tolist(), strict=True))
    return list(dict.fromkeys(key for _, key in ranked))


@dataclass(frozen=True, slots=True)
class _Vectors:
    version: tuple[str, int]  # the file and its generation
    serial: int  # the last row loaded
    keys: NDArray[np.int64]  # of each passage's section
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
    version = (c.execute("PRAGMA database_list").fetchone()[2], generation)
    with _loading:
        if _loaded is None or _loaded.version != version or _loaded.serial > serial:
            _loaded = _Vectors(version, 0, np.empty(0, np.int64), np.empty((width, 0), np.uint64))
        if _loaded.serial < serial:
            rows = c.execute(
                "SELECT source_id << 32 | section, signs FROM search_vector"
                " CROSS JOIN passage ON id = passage_id"
                " WHERE serial > ? AND serial <= ? AND section IS NOT NULL",
                (_loaded.serial, serial),
            ).fetchall()
            added = np.frombuffer(b"".join(row[1] for row in rows), np.uint64).reshape(-1, width)
            _loaded = _Vectors(
                version,
                serial,
                np.append(_loaded.keys, np.array([row[0] for row in rows], np.int64)),
                np.ascontiguousarray(np.hstack([_loaded.columns, added.T])),
            )
        return _loaded
