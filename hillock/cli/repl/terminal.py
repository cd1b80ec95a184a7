"""The prompt at a terminal, with its history and completion."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession, prompt
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import InMemoryHistory

from hillock.cli import history
from hillock.cli.repl.keystroke import yes_or_no
from hillock.cli.repl.readers import Reader
from hillock.cli.repl.table import COMMANDS
from hillock.cli.screen import inert
from hillock.cli.session import Session
from hillock.errors import HillockError
from hillock.settings import default_db

LONGEST_NAME = 4  # words before the cursor that may be the start of an entity's name


class Terminal(Reader):
    def __init__(self, session: Session) -> None:
        super().__init__(session.screen)
        self._session = session
        self.reload_history()

    def line(self) -> str:
        path = self._session.path
        name = "hillock" if path == default_db() else inert(path.stem)
        return self._prompt.prompt(FormattedText([("bold ansigreen", f"{name}> ")])).strip()

    def reply(self, question: str) -> str:
        return prompt(f"{question} ")

    def keystroke(self, question: str) -> bool | None:
        return yes_or_no(lambda: self._screen.prompt(question))

    def offer(self, question: str) -> bool | None:
        return self.keystroke(f"  {question} y keeps it, Enter does not")

    def revise(self, text: str) -> str:
        return prompt("edit> ", default=text)

    def remember(self, line: str) -> None:
        with suppress(OSError):  # a memory in a read-only folder can still be asked
            history.append(self._session.path, line)
        self._size = history.size(self._session.path)

    def is_history_erased(self) -> bool:
        return history.size(self._session.path) < self._size

    def reload_history(self) -> None:
        with suppress(OSError):  # even an empty file shows, by going, that something was forgotten
            history.append(self._session.path)
        self._size = history.size(self._session.path)
        self._prompt: PromptSession[str] = PromptSession(
            history=InMemoryHistory(history.load(self._session.path)),
            completer=LineCompleter(self._session),
            complete_while_typing=False,
            reserve_space_for_menu=4,
        )


class LineCompleter(Completer):
    """Completes commands and their arguments as the table says, and entities in a sentence."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.text_before_cursor.lstrip()
        name, space, argument = text.partition(" ")
        with suppress(HillockError):
            if text.split(" ")[-2:-1] == ["--source"]:
                yield from self._sources(text.rpartition(" ")[2])
            elif not text.startswith("/"):
                yield from self._entities(text)
            elif not space:
                for each in COMMANDS.values():
                    if each.name.startswith(name):
                        yield Completion(each.name, -len(name), display_meta=each.help)
            elif command := COMMANDS.get(name):
                argument = argument.lstrip()
                for choice in command.choices(self._session):
                    if choice.startswith(argument):
                        yield Completion(choice, -len(argument))
                if command.takes == "path":
                    paths = PathCompleter(expanduser=True)
                    yield from paths.get_completions(Document(argument), complete_event)
                elif command.takes == "entity":
                    yield from self._entities(argument)

    def _sources(self, typed: str) -> Iterator[Completion]:
        stored = [source.name for source in self._session.memory.sources()]
        names = stored if os.sep in typed else map(os.path.basename, stored)
        for name in sorted({name for name in names if name.startswith(typed)}):
            yield Completion(f'"{name}"' if " " in name else name, -len(typed))

    def _entities(self, text: str) -> Iterator[Completion]:
        words = text.split(" ")
        for start in range(max(0, len(words) - LONGEST_NAME), len(words)):
            prefix = " ".join(words[start:])
            if names := self._session.memory.entities(prefix):
                yield from (Completion(name, -len(prefix)) for name in names)
                return
