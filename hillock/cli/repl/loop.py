"""Read a line, act on it, and survive whatever goes wrong."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from datetime import date, timedelta
from difflib import get_close_matches

from hillock.cli.display import agenda, answers
from hillock.cli.repl import handlers
from hillock.cli.repl.arguments import option
from hillock.cli.repl.readers import Reader
from hillock.cli.repl.state import Repl
from hillock.cli.repl.table import COMMANDS
from hillock.cli.screen import at_terminal
from hillock.cli.session import Session
from hillock.cli.typed import checked
from hillock.english.utterance import is_plain_question, is_question, is_small_talk
from hillock.errors import InputError
from hillock.settings import MAX_QUESTION_CHARS

BARE_WORDS = {"exit": "/exit", "quit": "/exit", "/quit": "/exit", "help": "/help", "?": "/help"}


def run(session: Session) -> int:
    """Run until the input ends. With piped input, the status says whether any line failed."""
    empty = next(session.memory.facts(limit=1), None) is None and not session.memory.sources()
    if not at_terminal():
        return _loop(session, Reader(session.screen))
    from hillock.cli.repl.terminal import Terminal

    screen = session.screen
    screen.line(
        ("Hillock", "bold"), " answers from evidence or not at all. ", (str(session.path), "dim")
    )
    screen.line(("Type a statement or a question. /help lists the commands; Ctrl-D leaves.", "dim"))
    if empty:
        screen.line(
            ("Nothing is kept yet: /ingest reads your files, and /demo loads a sample.", "dim")
        )
    today = date.today()
    agenda.at_a_glance(
        screen, session.memory.agenda(today, today + timedelta(1), wait=False), today
    )
    reader = Terminal(session)
    session.load_in_background()
    _loop(session, reader)
    if session.loading:
        # Python's shutdown can abort a thread that is loading a model, and waiting takes a while.
        session.close()
        sys.stdout.flush()
        os._exit(0)
    return 0


def _loop(session: Session, reader: Reader) -> int:
    repl, status = Repl(session, reader), 0
    session.reply = reader.reply
    with suppress(EOFError):
        while True:
            line = ""
            try:
                line = reader.line()
                if reader.is_history_erased():
                    repl.start_afresh()
                _act(repl, checked(line))
            except KeyboardInterrupt:
                if not at_terminal():
                    raise
                if line:
                    session.screen.notice("Stopped.")
            except (EOFError, BrokenPipeError):
                raise
            except Exception as error:
                if not line:
                    raise  # the input itself has failed, and would fail for ever
                session.screen.failure(error)
                status = 1
    return status


def _act(repl: Repl, line: str) -> None:
    line = BARE_WORDS.get(line.lower(), line)
    if not line:
        return
    rest, source = option(line, "--source")
    if line.startswith("/"):
        _dispatch(repl, line)
    elif is_small_talk(line):
        answers.pointer(repl.session.screen)
    elif (is_question(rest) and (source or is_plain_question(rest))) or (
        source and line.startswith("--source")
    ):
        repl.reader.remember(line)
        handlers.ask(repl, line)
    elif is_question(line) and len(line) <= MAX_QUESTION_CHARS:
        handlers.ask_or_keep(repl, line)
    else:  # a statement stays out of the history file, which an edit or an undo does not reach
        handlers.tell_unless_chat(repl, line)


def _dispatch(repl: Repl, line: str) -> None:
    name = line.split()[0]
    argument = line.removeprefix(name).strip()
    command = COMMANDS.get(name.lower())
    if command is None:
        is_path = "/" in name[1:]  # a file dragged into the terminal
        close = [f"/ingest {line}"] if is_path else get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean {close[0]}?" if close else "/help lists them."
        raise InputError(f"There is no command {name}. {hint}")
    if command.remembered:
        repl.reader.remember(line)
    if not command.accepts(argument):
        raise InputError(f"Usage: {command.usage}")
    command.run(repl, argument)
