"""Open a memory's file, and hand out connections and transactions on it.

Readers never wait for a writer. Writers queue, so a transaction must hold no parsing and no
model call. SQLite's own errors leave this module as `StoreError`.
"""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path, PurePath
from urllib.parse import quote

from hillock.errors import InputError, StoreError
from hillock.store import copying, grids, word_index
from hillock.store import format as file_format

Clock = Callable[[], datetime]

WRITE_PATIENCE = 1800.0  # seconds; the longest honest write is a file of the largest size allowed
SCRUB_PATIENCE = 30.0
_READ_WAIT_MS = 30_000  # a reader waits only while the log is recovered after a crash
_SLICE_MS = 50  # SQLite's own wait is deaf to Ctrl-C, so it is taken in slices
_CHECKED_BYTES = 20_000_000  # a file up to this size is verified on opening, within about 0.1 s

_DAMAGED = (
    "{path} is damaged or is not a Hillock memory ({error}). The file is unchanged. "
    "Restore a backup, or choose another path with --db."
)
_DENIED = "Cannot write to {path} ({error}). Check the permissions of the file and its folder."
_MESSAGES = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _DENIED,
    sqlite3.SQLITE_PERM: _DENIED,
    sqlite3.SQLITE_CANTOPEN: "Cannot open {path}. Check that it is a file that you may write to.",
    sqlite3.SQLITE_FULL: (
        "The disk that holds {path} is full. Nothing stored was lost. "
        "Free some space and run the command again."
    ),
    sqlite3.SQLITE_IOERR: (
        "Cannot read or write {path} ({error}); the disk may be full. Nothing stored was lost. "
        "Free some space or check the disk, and run the command again."
    ),
    sqlite3.SQLITE_BUSY: "Another program is holding on to {path}. Close it and try again.",
}


def uri(path: PurePath) -> str:
    """`Path.as_uri` makes the server of a Windows share the URI's host, which SQLite refuses."""
    written = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{written}" if written.startswith("/") else f"file:///{written}"


class Database:
    """One memory's file, with a connection for each thread that uses it."""

    def __init__(self, path: str | os.PathLike[str], clock: Clock | None = None) -> None:
        self.path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111
        self._clock = clock or datetime.now
        self._connections: dict[threading.Thread, sqlite3.Connection] = {}
        self._lock = threading.Lock()
        self._closed = False
        try:
            with self._explained():
                self._open()
        except BaseException:
            self.close()
            raise

    def now(self) -> datetime:
        """The clock's time, always with a zone."""
        now = self._clock()
        return now if now.tzinfo else now.astimezone()

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's connection, in autocommit mode."""
        thread = threading.current_thread()
        if (c := self._connections.get(thread)) is None:
            with self._lock:
                for gone in [other for other in self._connections if not other.is_alive()]:
                    self._connections.pop(gone).close()
                c = self._connections[thread] = self._connect()
        return c

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One snapshot. Inside another transaction, it is that transaction."""
        with self._explained():
            c = self.connection
            if c.in_transaction:
                yield c
                return
            with c:
                c.execute("BEGIN")
                yield c

    @contextmanager
    def stream(self) -> Iterator[sqlite3.Connection]:
        """A snapshot on a connection of its own, for a generator whose caller may write."""
        with self._explained(), closing(self._connect()) as c:
            c.execute("BEGIN")
            yield c

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction, begun when the other writers are done and on disk when it ends."""
        with self._explained(), self.connection as c:
            _persist(c, "BEGIN IMMEDIATE", WRITE_PATIENCE)
            yield c
            word_index.refresh(c)
            grids.refresh(c)

    @contextmanager
    def jot(self) -> Iterator[sqlite3.Connection]:
        """A write that a power cut may lose. It fails at once if another writer is busy."""
        with self._explained():
            c = self.connection
            try:
                c.execute("PRAGMA synchronous = NORMAL")
                with c:
                    _persist(c, "BEGIN IMMEDIATE", 0)
                    yield c
            finally:
                c.execute("PRAGMA synchronous = FULL")

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or its log.

        `secure_delete` clears a deleted row, but not the copies left behind when pages were
        rebalanced, so the file is rebuilt.
        """
        with self._explained():
            c = self.connection
            _persist(c, "VACUUM", WRITE_PATIENCE)
            deadline = time.monotonic() + SCRUB_PATIENCE
            while _persist(c, "PRAGMA wal_checkpoint(TRUNCATE)", SCRUB_PATIENCE)[0][0]:
                if time.monotonic() > deadline:
                    raise StoreError(f"Another program is still reading {self.path}.")
                time.sleep(_SLICE_MS / 1000)

    def backup(self, target: Path) -> None:
        """Copy one snapshot to a new owner-only file, which appears whole or not at all."""
        if target.exists():
            raise InputError(f"{target} already exists. Give the backup a new name.")
        try:
            with self.read() as c, self._explained(target), copying.to(target) as copy:
                c.execute("SELECT count(*) FROM meta").fetchall()  # pins the snapshot
                c.backup(copy, pages=4096, progress=lambda *_: None)  # hears Ctrl-C
        except OSError as error:
            raise StoreError(
                f"Cannot write the backup {target}: {error.strerror}. Choose another place."
            ) from error

    def size(self) -> int:
        with self.read() as c:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(c.execute(query).fetchone()[0])

    def exposure(self) -> list[str]:
        """A warning, if someone has opened the file up to other users."""
        if os.name != "posix" or not self.path.stat().st_mode & 0o077:
            return []
        return [f"Other users can read {self.path}. Run `chmod 600` on it."]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._connections:
                self._connections.popitem()[1].close()

    def _open(self) -> None:
        file_format.require_sqlite()
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # An existing file is never opened outside SQLite: closing it would drop this
            # process's locks on it. SQLite gives the -wal and -shm files the same mode.
            if not self.path.exists():
                self.path.touch(mode=0o600)
            found = self._inspect()
            if found == 0:
                self.path.chmod(0o600)
        except OSError as error:
            raise StoreError(
                f"Cannot create {self.path}: {error.strerror}. Choose another path with --db."
            ) from error
        _persist(self.connection, "PRAGMA journal_mode = WAL", WRITE_PATIENCE)
        while found < len(file_format.MIGRATIONS):
            with self.connection as c:
                _persist(c, "BEGIN IMMEDIATE", WRITE_PATIENCE)
                found = file_format.step(c, self.path)

    def _inspect(self) -> int:
        """The file's format, found without changing a byte of it."""
        size = self.path.stat().st_size
        if size == 1:  # SQLite takes such a file for an empty one, and would overwrite it
            raise StoreError(_DAMAGED.format(path=self.path, error="file is not a database"))
        # On closing, a writable connection folds a log that it finds into the file, and a
        # read-only one leaves behind a log that it made.
        logged = Path(f"{self.path.resolve()}-wal").exists()
        with closing(self._connect("ro" if logged else "rw")) as c:
            found = file_format.version(c, self.path)
            if size <= _CHECKED_BYTES and file_format.damage(c, "quick_check", 1):
                raise StoreError(_DAMAGED.format(path=self.path, error="its pages are corrupt"))
        return found

    def _connect(self, mode: str = "rw") -> sqlite3.Connection:
        if self._closed:
            raise StoreError(f"The memory {self.path} was closed. Open it again.")
        c = sqlite3.connect(
            f"{uri(self.path)}?mode={mode}",
            uri=True,
            timeout=_READ_WAIT_MS / 1000,
            isolation_level=None,
            check_same_thread=False,  # so that `close` can end every thread's connection
            cached_statements=512,
        )
        c.create_function("today", 0, lambda: self.now().date().isoformat())
        try:
            c.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;"
                "PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 16000000"
            )
        except BaseException:
            c.close()
            raise
        return c

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if (message := _MESSAGES.get(_code(error))) is None:
                raise
            raise StoreError(message.format(path=path or self.path, error=error)) from error


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _persist(c: sqlite3.Connection, statement: str, patience: float) -> list[tuple[int, ...]]:
    """Run a statement that needs the write lock, trying for `patience` seconds."""
    deadline = time.monotonic() + patience
    c.execute(f"PRAGMA busy_timeout = {_SLICE_MS if patience else 0}")
    try:
        while True:
            try:
                return c.execute(statement).fetchall()
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise
                time.sleep(0.001)  # some refusals come back without SQLite's wait
    finally:
        c.execute(f"PRAGMA busy_timeout = {_READ_WAIT_MS}")
