"""Each fault strikes in the middle of the second of three documents, inside its transaction."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from hillock import StoreError
from hillock.store import passages

LOCKERS = 40

KILLED = """
import os, signal, sys
from hillock import Memory
from hillock.store import passages

def add(*arguments, text, **more):
    if text.startswith("Locker 120"):
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, text=text, **more)

real, passages.add = passages.add, add
Memory(sys.argv[1]).ingest(sys.argv[2])
"""
INGESTING = """
import sys
from hillock import Memory
with Memory(sys.argv[1]) as memory:
    sys.exit(len(memory.ingest(sys.argv[2], progress=lambda *_: print(flush=True)).failed))
"""


@pytest.fixture
def three(notes):
    for number in range(3):
        lines = (f"Locker {100 * number + n} holds skis." for n in range(LOCKERS))
        notes.write(f"{number}.txt", "\n\n".join(lines))
    return notes


def assert_whole_then_finished(memory, folder):
    assert memory.check() == []
    assert [source.sentences for source in memory.sources()] == [LOCKERS]
    assert [file.status for file in memory.ingest(folder).files] == ["unchanged", "read", "read"]
    assert [source.sentences for source in memory.sources()] == [LOCKERS] * 3


def strike(monkeypatch, fault):
    def add(c, *arguments, text, **more):
        if text.startswith("Locker 120"):
            fault(c)
        return real(c, *arguments, text=text, **more)

    real = passages.add
    monkeypatch.setattr(passages, "add", add)


def test_kill_9_leaves_each_document_wholly_in_or_out(open_memory, data_home, three):
    killed = subprocess.run([sys.executable, "-c", KILLED, data_home / "memory.db", three])
    assert killed.returncode == -signal.SIGKILL
    assert_whole_then_finished(open_memory(), three)


def test_ctrl_c_leaves_each_document_wholly_in_or_out(memory, three, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        strike(patch, lambda c: signal.raise_signal(signal.SIGINT))
        memory.ingest(three)
    assert_whole_then_finished(memory, three)


def test_a_full_disk_gets_a_clear_message_and_loses_nothing(memory, three, monkeypatch):
    def fill(c):
        c.execute("PRAGMA max_page_count = 1")  # SQLite then reports what it does for a full disk
        c.execute("INSERT INTO folder VALUES (zeroblob(1000000))")

    with monkeypatch.context() as patch, pytest.raises(StoreError, match=r"disk .* is full"):
        strike(patch, fill)
        memory.ingest(three)
    memory._db.connection.execute("PRAGMA max_page_count = 1000000")
    assert_whole_then_finished(memory, three)


def test_a_write_that_the_system_refuses_loses_nothing(memory, three):
    resource = pytest.importorskip("resource")
    memory.ingest(three / "0.txt")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(
        resource.RLIMIT_FSIZE, (Path(f"{memory.path}-wal").stat().st_size, limits[1])
    )
    try:
        with pytest.raises(StoreError, match="disk may be full"):
            memory.ingest(three)
        assert memory.ask("What does locker 7 hold?", llm=False).answers == ("skis",)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_whole_then_finished(memory, three)


def test_threads_tell_and_ask_during_another_process_s_ingest(memory, notes):
    def talk(first):
        for number in range(first, first + 10):
            memory.tell(f"Crate {number} holds rope.")
            heard.append(memory.ask(f"What does crate {number} hold?", llm=False).answers)

    for number in range(100):
        notes.write(f"{number}.txt", f"Locker {number} holds skis.")
    heard, threads = [], [threading.Thread(target=talk, args=(n,)) for n in (100, 200, 300)]
    memory.tell("Orla lives in Tarn.")
    command = [sys.executable, "-c", INGESTING, memory.path, notes]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as ingest:
        for _ in range(101):  # every file is planned, and the first is stored
            ingest.stdout.readline()
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        ingest.communicate()
    assert ingest.returncode == 0
    assert heard == [("rope",)] * 30
    assert memory.stats().facts == 131
    assert memory.check() == []


def test_check_names_damage_and_loose_permissions(memory):
    memory.tell("Orla lives in Tarn.")
    memory.path.chmod(0o644)
    memory._db.connection.executescript("PRAGMA foreign_keys = OFF; DELETE FROM source")
    damage, permissions = memory.check()
    assert "missing source" in damage and "chmod 600" in permissions
