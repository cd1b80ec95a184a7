"""Fixtures that keep every test away from the user's own memories and Ollama."""

import os
import signal
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import hillock


class Clock:
    """A clock that moves only when told to: set `now`, or call `advance(days=...)`."""

    def __init__(self):
        self.now = datetime(2026, 6, 15, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


@pytest.fixture(scope="session")
def dead_host():
    """A port that this process holds and never listens on, so a call to it is refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session", autouse=True)
def _sealed_environment(dead_host, tmp_path_factory):
    """Also covers fixtures that outlive one test. The model caches stay where they are."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HILLOCK_DB", "HILLOCK_MODEL", "HILLOCK_TOKEN", "HILLOCK_DEBUG"):
            patch.delenv(name, raising=False)
        patch.setenv("OLLAMA_HOST", dead_host)
        patch.setenv(
            "XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        )
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A background job starts with Ctrl-C ignored, and the tests that send it would then hang."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """An empty data folder for this test alone."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return folder


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_memory(data_home, clock, dead_host):
    """Opens memories by name or path on the test's clock, and closes them afterwards."""
    opened = []

    def open_(name="memory.db"):
        settings = hillock.Settings(ollama_host=dead_host)
        opened.append(hillock.Memory(data_home / name, settings=settings, clock=clock))
        return opened[-1]

    yield open_
    for memory in opened:
        memory.close()


@pytest.fixture
def memory(open_memory):
    return open_memory()


@pytest.fixture
def scripted(monkeypatch):
    """Quick stand-ins for the readers, which know only notes such as "bank pin 4821"."""
    from bench.scripted import readers

    with readers():
        yield
        monkeypatch.undo()  # or a test's own patch would later put a stand-in back


@pytest.fixture
def in_bytes():
    """Which of some words are anywhere in a memory's file, or in those beside it."""

    def found(memory, *words):
        files = memory.path.parent.glob(f"{memory.path.name}*")
        held = b"".join(file.read_bytes() for file in files).lower()
        return [word for word in words if word.lower().encode() in held]

    return found
