"""The REPL at a terminal: keys, completion and history."""

import os
import stat
import subprocess
import sys
import sysconfig
import threading
from datetime import date, timedelta
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from hillock.cli import history
from hillock.cli.repl.terminal import LineCompleter
from hillock.cli.screen import Screen
from hillock.cli.session import Session
from hillock.memory import Memory
from hillock.settings import Settings, default_db

CTRL_C, CTRL_D = "\x03", "\x04"


@pytest.fixture
def type_in(hillock, monkeypatch):
    monkeypatch.setattr(Session, "load_in_background", lambda self: None)

    def run(keys):
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(keys + CTRL_D)
            return hillock("--no-llm", terminal=True)

    return run


def test_ctrl_c_drops_the_line_or_the_job_and_the_repl_goes_on(type_in, monkeypatch):
    def interrupted(self, **_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Memory, "sync", interrupted)

    run = type_in(f"Pim likes figs.{CTRL_C}/sync\rInes lives in Porto.\r/facts\r")

    assert (run.status, run.err) == (0, "Stopped.\n")
    assert "Porto" in run.out
    assert "figs" not in run.out


def test_history_is_private_and_holds_no_statement(type_in):
    type_in("Ines lives in Porto.\r/tell Pim likes figs.\rWhere does Ines live?\r/facts\r")

    (file,) = default_db().parent.glob("*-history")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert history.load(default_db()) == ["Where does Ines live?", "/facts"]


def test_a_scrap_is_stored_and_a_doubtful_line_stays_out_of_the_history(type_in, hillock, scripted):
    type_in("wifi pw hunter22\rwifi pw\rwifi pw sunflower\r/edit 1\r3\r/notes\r")

    assert [note["text"] for note in hillock("notes", "--json").rows] == ["wifi pw hunter223"]
    assert history.load(default_db()) == ["wifi pw", "/notes"]


@pytest.mark.parametrize("erasure", ["/forget Ines\ry\r", "/reset\ry\r", None])
def test_no_file_keeps_a_question_about_what_was_erased(type_in, hillock, erasure):
    type_in("Ines lives in Porto.\rDoes Ines live in Porto?\r" + (erasure or ""))
    if erasure is None:
        hillock("forget", "--entity", "Ines", "--yes")

    assert not [file for file in default_db().parent.iterdir() if b"Ines" in file.read_bytes()]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("/ing", "/ingest"),
        ("/gate ca", "/gate careful"),
        ("/ingest my n", "/ingest my notes.txt"),
        ("/history ines v", "/history Ines Varga"),
        ("where does tom", "where does Tomas Reed"),
    ],
)
def test_tab_completes_commands_choices_paths_and_entities(hillock, notes, typed, completed):
    hillock("ingest", notes)
    session = Session(default_db(), Settings(), Screen())

    (found,) = LineCompleter(session).get_completions(Document(typed), CompleteEvent())
    session.close()

    assert typed[: len(typed) + found.start_position] + found.text == completed


@pytest.mark.parametrize(("words", "completed"), [("ing", "ingest"), ("history In", "Ines Varga")])
def test_bash_completes_commands_and_entities(hillock, notes, words, completed):
    hillock("ingest", notes)
    script = hillock("completion", "bash").out + (
        f"\nCOMP_WORDS=(hillock {words}); COMP_CWORD={len(words.split())}"
        '\n_hillock_completion hillock; echo "${COMPREPLY[@]}"'
    )
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])

    done = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )

    assert done.stdout.strip() == completed


def test_the_first_question_is_answered_while_a_model_still_loads(hillock, monkeypatch):
    hillock("tell", "Ines lives in Porto.")
    answered, leave, statuses = threading.Event(), Session.close, []

    def warm(self):
        assert answered.wait(60)

    def close(self):
        answered.set()
        leave(self)

    monkeypatch.setattr(Memory, "warm", warm)
    monkeypatch.setattr(Session, "close", close)
    monkeypatch.setattr(os, "_exit", statuses.append)
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(f"Where does Ines live?\r{CTRL_D}")
        run = hillock("--no-llm", terminal=True)

    assert '"Ines lives in Porto."' in run.out
    assert statuses == [0]  # which is how it leaves only if they are loading yet


def test_the_repl_opens_with_what_is_due_and_runs_no_model_for_it(type_in, hillock, monkeypatch):
    days = [date.today() + timedelta(ahead) for ahead in range(3)]
    events = (
        f"BEGIN:VEVENT\nSUMMARY:{name}\nDTSTART:{day:%Y%m%d}T093000\nEND:VEVENT\n"
        for name, day in zip(("Vet", "Choir", "Opera"), days, strict=True)
    )
    Path("a.ics").write_text(f"BEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR\n")
    hillock("ingest", "a.ics")
    monkeypatch.setattr(Memory, "_catch_up", lambda _: pytest.fail("It waited for the reader."))

    assert type_in("").out.splitlines()[2:] == ["Today: Vet at 09:30. Tomorrow: Choir at 09:30."]


def test_leaving_while_the_models_load_is_clean():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "hillock", "--no-llm"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE) as child:
        os.close(theirs)
        shown = b""
        while b"hillock>" not in shown:
            shown += os.read(ours, 1024)
        os.write(ours, b"exit\r")
        assert (child.wait(60), child.stderr.read()) == (0, b"")
    os.close(ours)
