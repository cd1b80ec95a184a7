"""The user's word on a replacement: by a key or a command, and never by accident."""

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from hillock.cli.screen import Screen
from hillock.cli.session import Session
from hillock.memory import Memory
from hillock.results import Citation, Learned, Replacement

FIRST = "bank pin: 9911"
UNSURE = Replacement(3, "4821", Citation("bank pin 4821", "user", told="2026-01-02"), False)


@pytest.fixture
def calls(monkeypatch):
    """What reached the memory: each statement, and each verdict."""
    made = []

    def tell(self, text, day):
        made.append(text)
        return Learned(replacements=(UNSURE,) if text == FIRST else ())

    monkeypatch.setattr(Memory, "tell", tell)
    monkeypatch.setattr(Memory, "settle", lambda self, *verdict: made.append(verdict))
    monkeypatch.setattr(Session, "load_in_background", lambda self: None)
    return made


@pytest.fixture
def type_around(hillock, monkeypatch):
    """Types `ahead` with the statement, and `after` once the question is on the screen."""

    def run(ahead="", after=""):
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            monkeypatch.setattr(Screen, "prompt", lambda *_: keyboard.send_text(after + "\x04"))
            keyboard.send_text(f"{FIRST}\r{ahead}")
            return hillock("--no-llm", terminal=True)

    return run


@pytest.mark.parametrize(
    ("keys", "then"),
    [
        ("y\r", [(3, True)]),
        ("No\r", [(3, False)]),
        ("\r", []),
        ("\x03", []),
        ("nadia left.\r", ["nadia left."]),
        ("yesterday was wet.\rPim likes figs.\r", ["yesterday was wet.", "Pim likes figs."]),
    ],
)
def test_only_a_reply_settles_and_other_words_reach_the_prompt(type_around, calls, keys, then):
    run = type_around(after=keys)

    assert calls == [FIRST, *then]
    assert ("/settle 3 yes" in run.out) == ("Settled" not in run.out)


def test_one_key_is_enough(hillock, calls, monkeypatch):
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        monkeypatch.setattr(Screen, "prompt", lambda *_: keyboard.send_text("n"))
        monkeypatch.setattr("hillock.cli.display.changes.settled", lambda *_: keyboard.close())
        keyboard.send_text(f"{FIRST}\r")
        hillock("--no-llm", terminal=True)

    assert calls == [FIRST, (3, False)]


def test_a_line_typed_ahead_is_not_the_reply(type_around, calls):
    type_around(ahead="nadia left.\r\x04", after="y\r")

    assert calls == [FIRST, "nadia left."]


def test_piped_input_is_never_asked_and_settles_by_command(repl, hillock, calls):
    run = repl(FIRST, "/tell y", "/settle 3 no", "/settle 3 maybe")
    hillock("settle", 3, "yes")

    assert calls == [FIRST, "y", (3, False), (3, True)]
    assert run.err.startswith("Error: Give a replacement's number")
