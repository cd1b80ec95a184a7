"""What the REPL keeps between lines."""

from __future__ import annotations

from dataclasses import dataclass

from hillock.cli.repl.readers import Reader
from hillock.cli.session import Session
from hillock.results import Answer


@dataclass
class Repl:
    session: Session
    reader: Reader
    last: Answer | None = None  # for /why

    def start_afresh(self) -> None:
        """After an erasure or a change of memory, nothing typed or shown before may come back."""
        self.last = None
        self.reader.reload_history()
