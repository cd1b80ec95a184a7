"""No mistake gives a traceback, and users' text stays text."""

import os
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.cli import main
from hillock.cli.screen import inert
from hillock.memory import Memory

COMMAND = [sys.executable, "-m", "hillock"]


@pytest.mark.parametrize(
    "args",
    [
        ["nonsense"],
        ["agenda", "--since", "whenever"],
        ["agenda", "--since", "2030-01-02", "--until", "2030-01-01"],
        ["agenda", "--json", "--ics"],
        ["done", "99"],
        ["done", "first"],
        ["ask"],
        ["ask", " "],
        ["ask", "why " * 600],
        ["ask", "--as-of", "soon", "Who?"],
        ["ask", "Who is Zo\udceb?"],
        ["ask", "--source", "absent.md", "Who?"],
        ["search"],
        ["search", " "],
        ["search", "--limit", "0", "figs"],
        ["search", "--source", "", "figs"],
        ["settle", "99", "yes"],
        ["settle", "1", "maybe"],
        ["--gate", "lax", "stats"],
        ["--db", ".", "stats"],
        ["--db", "", "stats"],
        ["--db", "a.db", "--memory", "b", "stats"],
        ["import", "absent.csv"],
        ["extract", "absent.txt"],
        ["facts", "Nobody"],
        ["forget", "--yes"],
        ["forget", "--fact", "99", "--yes"],
        ["forget", "--fact", "9" * 30, "--yes"],
        ["forget", "--entity", "", "--yes"],
        ["forget", "--source", "", "--yes"],
        ["graph"],
        ["graph", "--out", "picture.png"],
    ],
    ids=lambda args: ascii(" ".join(args))[1:40],
)
def test_a_mistake_gives_one_message_on_standard_error(hillock, args):
    run = hillock(*args)

    assert run.status in (1, 2)
    assert run.out == ""
    assert run.err.startswith("Error: ")
    assert len(run.err.splitlines()) == 1


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [(KeyboardInterrupt, 130, "Interrupted."), (ZeroDivisionError, 1, "HILLOCK_DEBUG=1")],
)
def test_ctrl_c_and_a_bug_end_in_a_message(hillock, monkeypatch, fault, status, message):
    def stats(self):
        raise fault

    monkeypatch.delenv("HILLOCK_DEBUG")
    monkeypatch.setattr(Memory, "stats", stats)

    run = hillock("stats")

    assert (run.status, message in run.err) == (status, True)


@pytest.mark.parametrize("args", [["facts"], ["facts", "--json"], ["export"], ["stats"]])
def test_a_closed_pipe_ends_the_command_in_silence(hillock, args):
    hillock("tell", "Ines lives in Porto.")

    with subprocess.Popen(
        [*COMMAND, *args], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize("args", [["--help"], ["facts"], ["stats"], ["agenda"], ["todo"]])
def test_quick_commands_import_no_heavy_library(args):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *args],
        capture_output=True,
        text=True,
        check=True,
    )

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "spacy", "transformers", "requests", "pypdf", "prompt_toolkit"}


def test_escapes_and_markup_in_stored_text_stay_text(repl, tmp_path, monkeypatch):
    name = "[/bold][link=x]Ines"
    table = tmp_path / "[red]\x1b[2J.csv"
    table.write_text(f"subject,predicate,object\n{name},lives in,Porto\x1b]0;title\x07\x9b2J\n")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "300")

    views = ["/facts", f"/history {name}", f"/graph {name}", f"Where does {name} live?", "/why"]
    run = repl(f"/import {table}", *views, "/sources", "/\x1b[2J")

    assert run.out.count(name) >= len(views)
    assert "[red]\\x1b[2J.csv" in run.out
    assert not any(code in run.out + run.err for code in ("\x1b]", "\x07", "\x9b", "\x1b[2J"))


@settings(derandomize=True)
@given(st.text(st.characters()))
def test_any_text_becomes_one_line_that_can_be_encoded(text):
    line = inert(text)

    assert len(line.splitlines()) <= 1
    assert min(line.encode(), default=32) >= 32
    assert line == text or not text.isprintable()


def test_windows_arguments_are_taken_as_typed(monkeypatch, capsys):
    monkeypatch.setenv("SECRET", "changed")
    monkeypatch.setattr(sys, "argv", ["hillock", "nonsense$SECRET"])
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    main()
    assert "nonsense$SECRET" in capsys.readouterr().err


def test_the_ingest_says_what_it_left_out(hillock, tmp_path):
    (tmp_path / "a.md").write_text("The pier is ~~open~~ shut.\n\n<!-- ask Bo -->\n<!-- soon -->")
    assert "a.md: 1 struck-out passage (1 word), 2 comments (3 words)" in " ".join(
        hillock("ingest", "a.md").out.split()
    )


def test_a_long_chain_of_possessives_is_refused_unread(hillock):
    assert "over 8 possessives" in hillock("ask", "Who is Bo's " + "friend's " * 118 + "vet?").out
