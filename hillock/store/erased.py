"""Markers for what was forgotten: salted digests, from which no text can be read."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b
from sqlite3 import Connection

Key = tuple[str, ...]  # what a marker stands for: its kind, then its folded parts


class Erased:
    """The markers in one transaction."""

    def __init__(self, c: Connection) -> None:
        self._c = c
        salt = c.execute("SELECT value FROM meta WHERE key = 'salt'").fetchone()[0]
        self._salted = blake2b(str(salt).encode(), digest_size=8)
        self._any = c.execute("SELECT 1 FROM erased LIMIT 1").fetchone() is not None

    def __bool__(self) -> bool:
        return self._any

    def __contains__(self, key: object) -> bool:
        if not self._any or not isinstance(key, tuple):
            return False
        query = "SELECT 1 FROM erased WHERE digest = ?"
        return self._c.execute(query, self._row(key)).fetchone() is not None

    def add(self, keys: Iterable[Key]) -> None:
        self._c.executemany("INSERT OR IGNORE INTO erased VALUES (?)", map(self._row, keys))
        self._any = True

    def lift(self, keys: Iterable[Key]) -> None:
        self._c.executemany("DELETE FROM erased WHERE digest = ?", map(self._row, keys))

    def digest(self, key: Key) -> int:
        digest = self._salted.copy()
        digest.update("\0".join(key).encode(errors="surrogatepass"))
        return int.from_bytes(digest.digest(), signed=True)

    def _row(self, key: Key) -> tuple[int]:
        return (self.digest(key),)
