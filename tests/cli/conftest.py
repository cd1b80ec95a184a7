import io
import json
import os
import sys
from dataclasses import dataclass

import pytest

from hillock.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def own_environment(tmp_path, monkeypatch):
    """Shut out the user's settings, and let a bug fail the test with its traceback."""
    for name in list(os.environ):
        if name.startswith("HILLOCK_") and name != "HILLOCK_PARSER":
            monkeypatch.delenv(name)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("HILLOCK_DEBUG", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def hillock(capsys, monkeypatch):
    """Run the command in this process, where the models are loaded only once."""

    def run(*args, stdin="", config=None, terminal=False):
        stream = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
        stream.isatty = lambda: terminal
        monkeypatch.setattr(sys, "stdin", stream)
        status = main([str(arg) for arg in args], config)
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def repl(hillock):
    def run(*lines):
        return hillock("--no-llm", stdin="\n".join(lines) + "\n")

    return run


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "my notes.txt"
    path.write_text("Ines Varga lives in Porto. Tomas Reed works at Brimco.\n")
    return path
