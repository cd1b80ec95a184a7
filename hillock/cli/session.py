"""What one run of `hillock` holds: its settings, its screen and the memory once it is needed."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from hillock.cli import downloads
from hillock.cli.screen import Screen, at_terminal
from hillock.errors import InputError, ModelError
from hillock.settings import Settings

if TYPE_CHECKING:
    from hillock.memory import Memory

T = TypeVar("T")

YES = ("y", "yes")


def read_reply(question: str) -> str:
    """Ask at the terminal. With nobody there, nothing may be assumed."""
    if not at_terminal():
        raise InputError("Nothing was erased. Add --yes to erase without being asked.")
    print(question, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline()


class Session:
    """Shared by the commands and the REPL."""

    def __init__(self, path: Path, settings: Settings, screen: Screen, *, llm: bool = True) -> None:
        self.path = path
        self.settings = settings
        self.screen = screen
        self.llm = llm
        self.reply: Callable[[str], str] = read_reply  # the REPL puts its own prompt here
        self._memory: Memory | None = None
        self._has_models = False
        self._loaded = threading.Event()  # clear while models load in the background
        self._loaded.set()
        self._notices: set[str] = set()

    @property
    def memory(self) -> Memory:
        if self._memory is None:
            self._memory = self._open(self.path)
        return self._memory

    def switch(self, path: Path) -> None:
        """Move to another memory, or stay with this one if that cannot be opened."""
        memory = self._open(path)
        self.close()
        self.path, self._memory = path, memory

    def change(self, settings: Settings) -> None:
        self.settings = settings
        self._notices.clear()
        if self._memory is not None:
            self._memory.settings = settings

    @property
    def loading(self) -> bool:
        return not self._loaded.is_set()

    def load_in_background(self) -> None:
        memory = self.memory

        def load() -> None:
            # Whatever fails here fails again when it is needed, where it can be reported.
            with suppress(Exception):
                memory.warm()
            self._loaded.set()

        self._loaded.clear()
        threading.Thread(target=load, name="models", daemon=True).start()

    def need_models(self) -> None:
        """Call before anything that uses a model. Whatever needs one waits for that one alone."""
        if not self._has_models:
            if at_terminal():
                downloads.fetch_missing(self.screen, self.settings, self.agrees)
            else:  # GLiREL's size and licence are no matter to settle unasked; `setup` fetches it
                plain = replace(self.settings, extractor="parser")
                downloads.fetch_missing(self.screen, plain, None)
            self._has_models = True

    def with_models(self, job: Callable[[], T]) -> T:
        """Run a job that seldom needs more than one model, and fetch them only if it does."""
        try:
            return job()
        except ModelError:
            self.need_models()
            return job()

    def agrees(self, question: str) -> bool:
        return self.reply(f"{question} [y/N]").strip().lower() in YES

    def notice_once(self, notice: str | None) -> None:
        if notice and notice not in self._notices:
            self._notices.add(notice)
            self.screen.notice(notice)

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()
            self._memory = None

    def _open(self, path: Path) -> Memory:
        from hillock.memory import Memory

        return Memory(path, settings=self.settings)


pass_session = click.make_pass_decorator(Session)
