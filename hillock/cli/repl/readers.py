"""Where the REPL's lines come from, unless there is a `Terminal`."""

from __future__ import annotations

import re

from hillock.cli.forgetting import NUMBERS
from hillock.cli.screen import Screen
from hillock.cli.session import YES
from hillock.cli.typed import stdin_lines
from hillock.errors import InputError


class Reader:
    """Lines from a file or another program. It shows no prompt and keeps no history."""

    REPLIES = frozenset(
        {"y", "yes", "n", "no", "c", "confirm", "f", "forget", "s", "skip", "q", "quit"}
    )

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._lines = stdin_lines()
        self._unread: str | None = None

    def line(self) -> str:
        """The next line. Raises EOFError after the last."""
        line, self._unread = self._unread, None
        if line is None and (line := next(self._lines, None)) is None:
            raise EOFError
        return line

    def reply(self, question: str) -> str:
        """The answer to a question of the REPL's own."""
        self._screen.notice(question)
        try:
            line = self.line()
        except EOFError:  # the command in hand is finished first
            return ""
        if line.lower() in self.REPLIES or re.fullmatch(f"keep +{NUMBERS}", line.lower()):
            return line
        self._unread = line  # the script did not expect a question, and its line must not be lost
        return ""

    def keystroke(self, question: str) -> bool | None:
        """Yes or no, from someone who is there and has seen the question; otherwise None."""
        return None

    def offer(self, question: str) -> bool | None:
        """Yes or no, or None if the next line comes instead."""
        reply = self.reply(f"{question} [y/N]").lower()
        return reply in YES if reply else None

    def revise(self, text: str) -> str:
        """A new wording, for which `text` is the starting point."""
        raise InputError("Give the new text after the note's id, as in: /edit 3 bank pin 4821")

    def is_history_erased(self) -> bool:
        """Whether another program has forgotten something since the history was read."""
        return False

    def remember(self, line: str) -> None:
        """Keep a line for the arrow keys of later runs."""

    def reload_history(self) -> None:
        """Drop this run's lines, and read the current memory's."""
