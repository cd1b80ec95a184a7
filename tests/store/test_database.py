import os
import signal
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from hillock import InputError, StoreError
from hillock.store import copying, database, overview
from hillock.store import format as file_format
from hillock.store.database import Database


@pytest.fixture
def db(tmp_path):
    with closing(Database(tmp_path / "memory.db")) as opened:
        yield opened


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as c:
        c.executescript(script)


def contents(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mode) for file in folder.iterdir()}


def folders(db):
    with db.read() as c:
        return [path for (path,) in c.execute("SELECT path FROM folder")]


def follow(db, name):
    with db.write() as c:
        c.execute("INSERT INTO folder VALUES (?)", (name,))


def test_every_thread_gets_a_connection_with_the_safety_settings(db):
    def settings():
        names = ("journal_mode", "foreign_keys", "secure_delete")
        seen[db.connection] = [db.connection.execute(f"PRAGMA {n}").fetchone()[0] for n in names]

    seen = {}
    settings()
    thread = threading.Thread(target=settings)
    thread.start()
    thread.join()
    assert list(seen.values()) == [["wal", 1, 1]] * 2


def test_the_file_its_log_and_its_backup_are_for_the_owner_only(tmp_path):
    previous = os.umask(0)
    try:
        with closing(Database(tmp_path / "new" / "what? #1.db")) as db:
            db.backup(tmp_path / "new" / "copy.db")
            modes = {f.name: stat.S_IMODE(f.stat().st_mode) for f in db.path.parent.iterdir()}
    finally:
        os.umask(previous)
    names = ["copy.db", "what? #1.db", "what? #1.db-shm", "what? #1.db-wal"]
    assert modes == dict.fromkeys(names, 0o600)


def newer(path):
    Database(path).close()
    run_sql(path, "PRAGMA user_version = 99")


def truncated(path):
    Database(path).close()
    path.write_bytes(path.read_bytes()[:20_000])


def overwritten(path):
    Database(path).close()
    data = path.read_bytes()
    path.write_bytes(data[:-8192] + b"\xff" * 8192)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: run_sql(path, "CREATE TABLE recipe (name)"), "another program's"),
        (lambda p: run_sql(p, "PRAGMA journal_mode = WAL; CREATE TABLE t (x)"), "another program"),
        (lambda path: path.write_text("Dear diary,\n" * 100), "not a Hillock memory"),
        (lambda path: path.write_text("x"), "not a Hillock memory"),
        (newer, "Upgrade Hillock"),
        (truncated, "damaged"),
        (overwritten, "damaged"),
    ],
)
def test_a_file_that_is_not_a_sound_memory_is_refused_and_left_untouched(tmp_path, make, message):
    make(tmp_path / "file.db")
    before = contents(tmp_path)
    with pytest.raises(StoreError, match=message):
        Database(tmp_path / "file.db")
    assert contents(tmp_path) == before


def test_an_old_sqlite_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35 or later.* is older"):
        Database(tmp_path / "memory.db")
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("cause", "sound"),
    [
        ("attempt to write a readonly database", True),
        ("database is locked", True),
        ("disk I/O error", False),
    ],
)
def test_an_index_that_sqlite_3_44_may_not_write_to_is_not_damage(db, cause, sound):
    said = f"unable to validate the inverted index for FTS5 table main.section_text: {cause}"

    class AsIn344(sqlite3.Connection):
        def execute(self, statement):
            return [(said,), *super().execute(statement)]

    with closing(sqlite3.connect(db.path, factory=AsIn344)) as c:
        assert file_format.damage(c, "quick_check", 1) == ([] if sound else [said])


def test_a_memory_is_sound_while_another_program_writes_to_it(db):
    with db.write(), closing(Database(db.path)) as other, other.read() as c:
        assert overview.problems(c) == []


def test_an_index_that_another_program_has_changed_is_not_damage(db):
    """SQLite 3.45.1 checks it against the layout that this connection last saw."""
    with closing(Database(db.path)) as other:
        for word in ("figs", "pears"):
            with other.write() as c:
                c.execute("INSERT INTO section_text (body) VALUES (?)", (word,))
            with db.read() as c:
                assert not [line for line in overview.problems(c) if "damaged" in line]


def test_a_path_that_cannot_hold_a_file_gets_a_clear_message(tmp_path):
    (tmp_path / "file").write_text("text")
    for path in (tmp_path, tmp_path / "file" / "memory.db"):
        with pytest.raises(StoreError, match="Cannot"):
            Database(path)


def test_a_migration_commits_with_its_version_or_not_at_all(db, monkeypatch):
    def add_table(c):
        file_format.run_script(c, "CREATE TABLE added (x); INSERT INTO added VALUES (';');")

    def fail_midway(c):
        add_table(c)
        raise KeyboardInterrupt

    follow(db, "kept")
    current = list(file_format.MIGRATIONS)
    monkeypatch.setattr(file_format, "MIGRATIONS", [*current, fail_midway])
    with pytest.raises(KeyboardInterrupt):
        Database(db.path)
    assert db.connection.execute("PRAGMA user_version").fetchone() == (len(current),)

    monkeypatch.setattr(file_format, "MIGRATIONS", [*current, add_table])
    Database(db.path).close()
    assert db.connection.execute("PRAGMA user_version").fetchone() == (len(current) + 1,)
    assert db.connection.execute("SELECT x FROM added").fetchall() == [(";",)]
    assert folders(db) == ["kept"]


def test_a_writer_waits_its_turn_while_readers_go_on(db):
    with db.write() as c:
        c.execute("INSERT INTO folder VALUES ('first')")
        waiting = threading.Thread(target=follow, args=(db, "second"))
        waiting.start()
        waiting.join(0.3)
        assert waiting.is_alive()
        with closing(Database(db.path)) as reader:
            assert folders(reader) == []
    waiting.join()
    assert folders(db) == ["first", "second"]


def test_ctrl_c_reaches_a_writer_that_is_waiting(db):
    with closing(Database(db.path)) as other, other.write():
        threading.Timer(0.2, signal.raise_signal, (signal.SIGINT,)).start()
        with pytest.raises(KeyboardInterrupt):
            follow(db, "dropped")
    follow(db, "later")
    assert folders(db) == ["later"]


def test_many_openers_of_a_new_file_all_succeed(tmp_path):
    def open_and_write(number):
        gate.wait()
        with closing(Database(tmp_path / "shared.db")) as db:
            follow(db, str(number))

    gate = threading.Barrier(6)
    threads = [threading.Thread(target=open_and_write, args=(n,)) for n in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    with closing(Database(tmp_path / "shared.db")) as db:
        assert folders(db) == list("012345")


def test_a_backup_during_a_write_holds_what_was_committed(db, tmp_path):
    follow(db, "committed")
    with closing(Database(db.path)) as other, other.write() as c:
        c.execute("INSERT INTO folder VALUES ('pending')")
        db.backup(tmp_path / "copy.db")
    with closing(Database(tmp_path / "copy.db")) as copy:
        assert folders(copy) == ["committed"]


def test_a_backup_overwrites_nothing(db, tmp_path):
    with pytest.raises(InputError, match="already exists"):
        db.backup(db.path)
    with pytest.raises(StoreError, match="Cannot write the backup"):
        db.backup(tmp_path / "no such folder" / "copy.db")


def test_a_closed_memory_says_so(db):
    db.close()
    with pytest.raises(StoreError, match="closed"):
        folders(db)


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="only Linux has nameless files")
def test_a_backup_has_no_name_until_it_is_whole(db, tmp_path):
    (folder := tmp_path / "out").mkdir()
    with copying.to(folder / "copy.db") as copy:
        db.connection.backup(copy)
        assert list(folder.iterdir()) == []
    assert [file.name for file in folder.iterdir()] == ["copy.db"]


def test_a_backup_clears_what_a_killed_one_left_and_nothing_else(db, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (folder := tmp_path / "out").mkdir()
    for ending in ("ab12cd34.partial", "zz_9y8x7", "zz_9y8x7-journal", "original"):
        (folder / f".copy.db.{ending}").touch()
    db.backup(folder / "copy.db")
    assert sorted(file.name for file in folder.iterdir()) == [".copy.db.original", "copy.db"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\nas\home\my notes.db", "file:////nas/home/my%20notes.db"),
        (r"C:\a#1.db", "file:///C:/a%231.db"),
    ],
)
def test_a_windows_path_gives_sqlite_a_uri_with_no_host(path, uri):
    assert database.uri(PureWindowsPath(path)) == uri
